/* A team's own checks of its YAML (`--gate` and `--tests`), run on private copies of the checkout
 * that each hold one mutant. */
#pragma once

#include "audit/audit.h"

typedef struct CheckOptions {
    const char *path; /* of the specification */
    Strings gates;    /* lines for the shell, as is `tests` */
    const char *tests;
    unsigned gate_jobs;
    unsigned test_jobs;
    int64_t least_limit_ms;
} CheckOptions;

typedef struct Checks Checks;

/* Copies the checkout, and has each command pass on the unedited copy. If one does not, `*output`
 * is what it printed. NULL, leaving no copy, on any failure. */
Checks *checks_open(Arena *arena, const Spec *spec, CheckOptions options, const char **output,
                    Failure *failure);
/* Runs them on the mutants of a scored audit that are neither killed, equivalent nor accepted. */
bool checks_run(Checks *checks, Audit *audit, Failure *failure);
bool checks_close(Checks *checks, Failure *failure);
