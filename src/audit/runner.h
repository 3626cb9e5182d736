/* The route that emits a pack, has the user's command run each suite, collects, and cleans up. */
#pragma once

#include "audit/audit.h"

typedef struct RunnerRoute {
    const char *command; /* a line for the shell */
    const char *folder;  /* where it starts; NULL is ours */
    const char *build;   /* may be NULL without a declaration */
    unsigned jobs;       /* how many run at once */
} RunnerRoute;

/* Scores every mutant of a prepared audit. */
bool audit_by_runner(Audit *audit, RunnerRoute route, AuditRefusal *refusal);
