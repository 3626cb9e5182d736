/* A quick proof that two guards never hold together, for commands with too many branches to ask the
 * solver about every pair. */
#pragma once

#include "model/pred.h"

typedef struct Bound {
    const Value *value; /* NULL is none */
    bool is_excluded;
} Bound;

typedef struct Range {
    const Path *path;
    Bound low;
    Bound high;
} Range;

typedef LIST(Range) Ranges;

/* Wherever the predicate is true, each of these inputs is present and in its range; wherever one
 * is present and outside it, the predicate is false. NULL has none. */
Ranges ranges_of(Arena *arena, const Pred *pred);
/* If so, each predicate is false wherever the other is true. */
bool ranges_are_apart(Ranges left, Ranges right);
