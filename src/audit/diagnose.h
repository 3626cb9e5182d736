/* The other direction: the baseline's scenarios on the mutant's interpreter. Then, for a mutant
 * that nothing kills, a proof, or a cause and a trace. */
#pragma once

#include "audit/audit.h"

typedef struct Diagnosis {
    const Audit *audit;
    Worker *worker;
    const Site *site;
    const Model *model;
    MutantResult *mutant;
    const SuiteDelta *delta;
} Diagnosis;

/* `suite_fails` if the mutant's own suite fails on the original. Adds a trial for each fixed
 * scenario that does not pass on the mutant. */
void diagnose_mutant(const Diagnosis *diagnosis, bool suite_fails, Trials *trials);
