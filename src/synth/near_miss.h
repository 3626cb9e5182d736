/* A predicate is covered when the suite tells it from each of its near misses: the predicates that
 * differ from it at one boundary, in one child, or in one listed value. */
#pragma once

#include "synth/work.h"

typedef enum Side { SIDE_EITHER, SIDE_TRUE, SIDE_FALSE } Side;

typedef struct NearMiss {
    const Pred *pred;
    Side side; /* the original's truth where the two are to differ */
    /* Only an exact instant tells these apart: the comparison with `now`. Else NULL. */
    const Pred *clock_leaf;
} NearMiss;

typedef LIST(NearMiss) NearMisses;

NearMisses near_misses(Arena *arena, const Pred *pred);

/* The original is decided, and the near miss does not agree. */
const Formula *near_miss_differs(Solver *solver, const Pred *original, NearMiss near_miss,
                                 const TermScope *scope);
/* Whether any values at all tell the two apart. Asking first saves a search for rows that do. */
bool near_miss_is_possible(Work *work, const Pred *original, NearMiss near_miss);
bool pred_reads_other_rows(Arena *arena, const Pred *pred);

/* The formulas for something being true and false, indexed by Truth. */
typedef struct Truths {
    const Formula *is[2];
} Truths;

Truths truths_of(Solver *solver, const Pred *pred, const TermScope *scope);
const Formula *truths_differ(Solver *solver, Truths original, Truths near_miss, Side side);
bool truth_differs(Truth original, Truth near_miss, Side side);
