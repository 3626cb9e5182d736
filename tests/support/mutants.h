/* Every site of a specification, and every specification that the tests can mutate. */
#pragma once

#include "mutate/mutate.h"

Sites sites_of(Arena *arena, const Spec *spec, bool default_classes_only);
/* Fails the running test if there is none. */
const Site *site_named(Sites sites, const char *id);
/* The specifications of the corpus and of the cases. Skips the running test without them. */
Strings shared_spec_paths(Arena *arena);
/* Those under tests/mutate/specs, and the examples. */
Strings own_spec_paths(Arena *arena);
