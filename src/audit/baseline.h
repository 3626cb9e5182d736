/* The unedited suite as the target ran it: what every mutant is scored against. */
#pragma once

#include "audit/result.h"

typedef enum AuditStop {
    STOP_UNUSABLE_FILE,
    STOP_DECLARATION,
    STOP_RED_BASELINE,
    STOP_NOTHING_SCORED,
    STOP_MISWIRED_RUNNER,
} AuditStop;

/* Why an audit ends with no score. Start with (AuditRefusal){.failure.arena = arena}. */
typedef struct AuditRefusal {
    AuditStop stop;
    Failure failure;
    ScenarioStatuses scenarios; /* the red ones, or those that were not scored */
} AuditRefusal;

/* Marks a refusal whose message is set already. Always false. */
bool audit_refuse(AuditRefusal *refusal, AuditStop stop);

typedef struct BaselineRun {
    const Suite *suite;
    Refusals refusals;
    ScenarioStatuses outcomes; /* in the suite's order */
    const KnownFailures *known;
    /* Its scenarios were not synthesized, so every one of them runs on the mutants' interpreters,
     * as an authored one does. */
    bool is_fixed;
} BaselineRun;

typedef struct Baseline {
    BaselineRun run; /* whatever failed in it is declared */
    uint32_t passed_count;
    Strings excluded;        /* A24 */
    Exclusions declared;     /* A68 */
    bool ran_fixed;          /* an authored scenario ran, so no mutant's suite is unchanged */
    const char *unrun_fixed; /* one that did not (A51) */
    Map refusals_by_site;    /* A31: what keeps an outcome, transition or sort key unwitnessed */
} Baseline;

/* A67, then A23 and A25. Records the baseline in `result`. NULL on a refusal. */
const Baseline *baseline_admit(Arena *arena, BaselineRun run, AuditResult *result,
                               AuditRefusal *refusal);
/* A31, from the mutant's id alone, which is all that a manifest holds. */
Refusals baseline_refusals_at(Arena *scratch, const Baseline *baseline, const char *id);
/* It can kill: the baseline passed it, or lacks it while no declaration is bound. */
bool baseline_admits(const Baseline *baseline, const char *scenario);
