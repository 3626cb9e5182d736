/* Specifications for tests: written inline, or read in place from the shared folder. */
#pragma once

#include "load/load.h"

/* Each fails the running test, printing the diagnostics, unless the specification loads. */
const Spec *spec_from_text(Arena *arena, const char *yaml);
const Spec *spec_from_path(Arena *arena, const char *path);

/* `../shared/corpus/<name>` and `../shared/cases/<name>`. Each skips the running test when that is
 * missing. */
const char *corpus_path(Arena *arena, const char *name);
const char *case_path(Arena *arena, const char *name);

/* Every diagnostic, as the command line would print it. */
const char *diags_as_text(const Diags *diags);
