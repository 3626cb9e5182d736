/* The route that emits a pack, has the user's command run each suite, collects, and cleans up. */
#pragma once

#include "audit/audit.h"

typedef struct RunnerRoute {
    const char *command; /* a line for the shell */
    const char *folder;  /* where it starts; NULL is ours */
    const char *build;   /* may be NULL without a declaration */
    unsigned jobs;       /* how many run at once */
} RunnerRoute;

enum { COMMAND_LEAST_LIMIT_MS = 60000 };

/* How long a user's command may take, given how long it took on the original. */
int64_t command_limit_ms(int64_t baseline_ms, int64_t least_ms);
/* Scores every mutant of a prepared audit. */
bool audit_by_runner(Audit *audit, RunnerRoute route, AuditRefusal *refusal);
