/* The SHA-256 of what an accepted site depends on: its edit, the declaration that it lies in, all
 * that this names, and the views and outcomes that read or write the same fields. */
#pragma once

#include "gate/graph.h"

/* The graph holds the site's specification as its present revision, and no other. */
const char *stamp_of(Arena *arena, const Graph *graph, const Spec *spec, const Site *site);
