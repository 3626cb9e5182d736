/* Which files a specification consists of. */
#pragma once

#include "base/diag.h"

/* The specification's files below `folder`, in byte order: those that its manifest lists, or those
 * that a scan finds. False after an error. */
bool files_of_folder(Arena *arena, const char *folder, Strings *relatives, bool *was_scanned,
                     Diags *diags);
