/* The route that runs scenarios itself: on the interpreter, a built-in target or a process. */
#pragma once

#include "audit/audit.h"

/* Instances of one implementation, each driven by a thread of its own. None is the interpreter. */
typedef LIST(Target *) Targets;

typedef struct DirectRoute {
    Targets targets;
    const char *build; /* needed under a declaration */
    int64_t eventual_timeout_ms;
} DirectRoute;

/* `<name> <version>` (D8). */
const char *target_label(Arena *arena, const Target *target);
/* Scores every mutant of a prepared audit. */
bool audit_directly(Audit *audit, DirectRoute route, AuditRefusal *refusal);
