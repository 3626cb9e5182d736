/* Scores the reports that stand beside an emission's suites (A56 to A58). */
#pragma once

#include "audit/audit.h"
#include "audit/emission.h"

typedef struct Collection {
    Arena *arena;
    const char *folder;
    SuiteEmission *emission;
    const KnownFailures *known; /* the one that the emission binds */
    unsigned jobs;
    Progress progress;
    /* These three when we ran the runner ourselves. The build then needs no execution context. */
    const Audit *audit;
    const char *build;
    const bool *timed_out;    /* by packed suite */
    const Baseline *baseline; /* from collect_baseline on */
} Collection;

/* A66: finds the declaration that the emission binds. `given` may be NULL. */
bool collect_declaration(Collection *collection, const KnownFailures *given, AuditRefusal *refusal);
bool collect_baseline(Collection *collection, AuditRefusal *refusal);
/* An unusable report leaves its mutants unscored. Only a suite that was altered refuses. */
bool collect_mutants(Collection *collection, AuditRefusal *refusal);
