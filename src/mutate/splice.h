/* From an edited copy of a file's tree (draft.h) to edits of its text. */
#pragma once

#include "base/yaml.h"
#include "mutate/mutate.h"

/* Adds the edits, in order of offset, after which the file reads as `root`. Aliases of a node that
 * changes are spelled out, so that they keep their meaning. */
void splice_file(Arena *arena, const SourceFile *file, const Yaml *root, SourceEdits *edits);
