/* Seeded solver problems: guards of every kind over one fixed list of inputs. */
#pragma once

#include "solve/solve.h"

/* The guard evaluates to `truth`, or with `is_denied` to anything else. */
typedef struct Claim {
    const Pred *guard;
    Truth truth;
    bool is_denied;
} Claim;

/* At least `need` of the claims hold. */
typedef struct Puzzle {
    LIST(Claim) claims;
    uint32_t need;
    Fields inputs; /* those that the guards read */
} Puzzle;

Fields puzzle_inputs(Arena *arena);
Puzzle puzzle_generate(Arena *arena, Fields inputs, uint64_t seed);
const char *puzzle_display(Arena *arena, const Puzzle *puzzle);
/* `terms` has one per input, by the field's index. */
const Formula *puzzle_formula(Solver *solver, Arena *arena, const Puzzle *puzzle,
                              const Term **terms);
/* Starts each path at the term with its head's index. */
TermScope scope_of_terms(const Term **terms);
/* Below `bound`. */
uint32_t seeded_number(uint64_t *state, uint32_t bound);
/* From $SPECMUT_GUARDS. */
uint32_t puzzle_count(uint32_t otherwise);
