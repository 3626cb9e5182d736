/* The specifications that property tests run over. */
#pragma once

#include "base/list.h"

/* The paths of the seeded ones that `make test` generates: "mixed", or "small" for those that an
 * exhaustive search can cover. Fails the running test if there are none. */
Strings generated_specs(Arena *arena, const char *kind);
/* Every specification of the corpus and the cases. Skips the running test if they are missing. */
Strings shared_specs(Arena *arena);
/* Those in tests/specs, which use what the corpus does not. */
Strings own_specs(Arena *arena);
