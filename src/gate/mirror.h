/* Copies of a checkout. */
#pragma once

#include "base/diag.h"

/* Makes the folder `to` equal to `from`, touching only what differs in size, time or mode. Both
 * are absolute, with links resolved. `.git`, the folder `skipped` (which may be NULL), sockets and
 * devices are left out. A link into `from` leads into the copy, and any other where it did. */
bool mirror_tree(const char *from, const char *to, const char *skipped, Failure *failure);
/* The part of `path` below `folder`: "" for the folder itself, and NULL if it lies outside. */
const char *path_below(const char *folder, const char *path);
