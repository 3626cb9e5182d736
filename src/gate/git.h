/* What we ask of git. Nothing here writes to a repository. */
#pragma once

#include "model/spec.h"

/* The top of the working tree that holds `folder`, or NULL. */
const char *git_top(Arena *arena, const char *folder);
/* The commit at which HEAD left `reference`. */
const char *git_merge_base(Arena *arena, const char *folder, const char *reference,
                           Failure *failure);
/* The specification at `path` as it was in `commit`. `*past` is NULL if it was not there, or does
 * not load. */
bool git_load_spec(Arena *arena, const char *path, const char *commit, const Spec **past,
                   Failure *failure);
/* The folder that `--path` is, or lies in. */
const char *spec_folder(Arena *arena, const char *path);
/* A hook exports these for its own folder. A child that runs in another must not inherit them, or
 * its git takes that folder for the top of the user's repository. */
Strings git_hook_variables(void);
