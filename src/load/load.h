/* Files to a validated specification. */
#pragma once

#include "model/model.h"

/* `path` is a file or a folder. NULL after any error; every error is reported in one pass. */
const Spec *load_spec(Arena *arena, const char *path, unsigned jobs, Diags *diags);

/* A file's bytes, for a specification that is not on disk as it stands: a past revision, an
 * edited copy, or a test's. */
typedef struct SourceText {
    const char *relative;
    const char *bytes;
    size_t length;
} SourceText;

const Spec *load_spec_texts(Arena *arena, const SourceText *texts, size_t count, Diags *diags);

/* A predicate over the members of one row of data (ROOT_VALUE), as a suite's `satisfies` holds it.
 * With no fields nothing is typed: any path is allowed and values decide. NULL after an error. */
const Pred *load_row_predicate(Arena *arena, const Value *document, const Fields *fields,
                               Diags *diags);
/* The files of the `scenarios` list, if `folder` holds a manifest. False if it holds none. */
bool load_manifest_scenarios(Arena *arena, const char *folder, Strings *paths, Diags *diags);
