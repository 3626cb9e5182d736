/* `specmut-emission/1`: a whole emission, bound by digest to the suites and the manifest beside it.
 * A pack has no manifest, so its digest is NULL and its bytes are zero. */
#pragma once

#include "audit/emission.h"

const Value *forecast_document(Arena *arena, const SuiteEmission *emission,
                               const char *manifest_digest);
SuiteEmission *forecast_read(Arena *arena, const JsonFile *file, FileBytes manifest,
                             Failure *failure);
