/* Finds what stands in the way of a plan that no inputs satisfy: a missing row, or a stored value.
 */
#pragma once

#include "synth/plan.h"

typedef struct Finding {
    bool is_shortage;
    Shortage shortage;
    uint32_t place; /* of the shortage, among those of the terms */
    Slack slack;
    const Value *held;
    const Value *wanted;
} Finding;

typedef struct Diagnosis {
    const Plan *plan;
    Terms *terms;
    LIST(Finding) findings;
    bool is_undecided;
} Diagnosis;

/* The least that would have to change, if none of the earlier findings can. NULL if nothing is
 * left. */
const Finding *diagnosis_next(Diagnosis *diagnosis);
