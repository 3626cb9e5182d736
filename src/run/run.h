/* Runs one scenario on one target. */
#pragma once

#include "suite/suite.h"
#include "target/target.h"

/* From best to worst. A runner of ours never skips. */
typedef enum Status {
    STATUS_PASSED,
    STATUS_SKIPPED,
    STATUS_UNSUPPORTED,
    STATUS_ERROR,
    STATUS_FAILED,
} Status;

typedef struct RunOptions {
    Names events; /* the suite's catalog, in name order, for the steps that speak of all events */
    bool stops_at_first_failure;
    bool explains; /* fills in the texts of ScenarioResult, which costs time */
    bool ignores_outcome_names;
    uint32_t foreseen_steps;     /* 0, or how many will likely run: no batch reaches past them */
    int64_t eventual_timeout_ms; /* 0 is 5 s */
    void (*trace)(void *context, const char *line); /* each request and answer */
    void *trace_context;
} RunOptions;

/* The first check with the scenario's status. */
typedef struct ScenarioResult {
    Status status;
    bool crashed; /* a fault of the target, other than: */
    bool timed_out;
    bool lacks_only_held_clock; /* unsupported, without failing a run */
    uint32_t step;
    uint32_t steps_run;
    const char *message;
    const char *expected;
    const char *actual;
} ScenarioResult;

/* Everything, the result's texts included, is allocated in `arena`. */
ScenarioResult run_scenario(Arena *arena, Target *target, const Scenario *scenario,
                            const RunOptions *options);
const char *status_name(Status status);
bool status_parse(const char *name, Status *status);
