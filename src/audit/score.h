/* The one scorer (A27 to A32). Every route hands it the same evidence. */
#pragma once

#include "audit/baseline.h"

/* What the models say should become of a scenario. */
typedef enum Prediction {
    PREDICTS_NOTHING, /* the interpreter cannot run it, or was never asked */
    PREDICTS_PASS,
    PREDICTS_FAILURE,
} Prediction;

typedef struct Observation {
    Status status;
    bool crashed;
    bool timed_out;
    uint32_t steps_run;      /* on a model */
    const FailingStep *step; /* kept unless it passed or failed as predicted; may be NULL */
} Observation;

/* One scenario for which the baseline's result does not stand. */
typedef struct Trial {
    const char *scenario;
    const Scenario *body; /* NULL once nothing needs it */
    bool is_fixed;        /* it ran on the mutant's interpreter, and is not for the target */
    bool is_unchanged;    /* from the baseline's copy, and run again all the same */
    Prediction prediction;
    Observation observed;
} Trial;

typedef LIST(Trial) Trials;

typedef struct Evidence {
    Trials trials;   /* in byte order of id */
    Strings removed; /* the baseline's ids that the mutant's suite lacks, in byte order */
    bool has_unlisted_refusals; /* a manifest /1 only counts them */
    const char *unscored;       /* why its report could not be used */
    Cause unscored_cause;
} Evidence;

/* A28, and what this tool adds to it. */
typedef struct Facts {
    bool is_unscored;
    bool killed;         /* K */
    bool erred;          /* E */
    bool hidden;         /* H */
    bool refused;        /* R */
    bool equivalent;     /* Q */
    bool has_no_witness; /* W */
    bool unchanged;      /* U */
    bool disagrees;      /* the target failed what the original's model passes */
    bool is_unsupported; /* it rests on a construct that no scenario can drive */
} Facts;

/* A29, from row c on. */
Verdict verdict_of(Facts facts);
/* Completes a live mutant that holds what the models say of it: its added refusals, its proof and
 * its cause. What it adds lives in `keep` or is shared with the baseline. */
void score_mutant(Arena *keep, Arena *scratch, const Baseline *baseline, const Evidence *evidence,
                  MutantResult *mutant);
void trials_sort(Trials *trials);
/* `*next` starts at 0 and walks the removed ids, so the ids asked about must rise. */
bool evidence_removes(const Evidence *evidence, uint32_t *next, const char *id);
