#pragma once

#include "solve/problem.h"

/* Equal for problems that are stated alike, and then their terms correspond by place. */
typedef struct Fingerprint {
    Hash hash;
    LIST(Term *) terms;
} Fingerprint;

Fingerprint problem_fingerprint(Solver *solver);
/* *witness is set only with SOLVE_WITNESS. */
bool answers_recall(Solver *solver, const Fingerprint *print, SolveAnswer *answer,
                    Changes *witness);
void answers_record(Solver *solver, const Fingerprint *print, SolveAnswer answer, Changes witness);
