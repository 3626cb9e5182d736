/* Everything that the two models say about one mutant, whatever the target. */
#pragma once

#include "audit/audit.h"

/* It lives in the worker's `item` arena. */
typedef struct Examination {
    const Model *model;
    SuiteDelta delta;
    Evidence evidence; /* each trial as it ended on the interpreter */
} Examination;

/* Fills in the result's mutant of this index, short of scoring it. False if there is nothing to
 * score, because it is stillborn or out of scope. */
bool examine_mutant(const Audit *audit, Worker *worker, size_t index, Examination *examination);
