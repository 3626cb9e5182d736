/* Has a runner run only the scenarios of an emitted suite that the journal lacks, and leaves the
 * whole suite's report where the runner would have. */
#pragma once

#include "audit/emission.h"
#include "audit/journal.h"

typedef struct Resumption {
    const Journal *journal;
    const char *folder;
    const char *dir;
    unsigned max_version;
    const char *implementation; /* as the runner names it; if NULL, nothing is recalled */
    const Map *foreseen;        /* the ids that should fail; may be NULL */
    const KnownFailures *known; /* what it declares is always asked; may be NULL */
    /* From resume_begin on. */
    const char *asked_dir; /* of the suite for the runner; NULL if there is nothing to ask */
    ScenarioStatuses recalled;
    const Suite *whole;
    const Suite *asked;
} Resumption;

bool resume_begin(Arena *arena, Resumption *resumption, Failure *failure);
/* Once the runner has ended. If it left no usable report, neither does this. */
bool resume_finish(Arena *arena, const Resumption *resumption, Failure *failure);
/* For each packed suite, the ids that should fail. */
Map *resume_foreseen(Arena *arena, const SuiteEmission *emission);
