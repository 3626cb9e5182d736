/* What a runner says about one run of one suite: `ess-conformance-report/1` and `/2`, the plain
 * results that convert to one, and the execution context that names the build behind it. */
#pragma once

#include "base/json.h"
#include "run/run.h"

typedef struct ScenarioStatus {
    const char *scenario;
    Status status;
} ScenarioStatus;

typedef LIST(ScenarioStatus) ScenarioStatuses; /* in byte order of id */

typedef struct RunReport {
    unsigned version;
    const char *path;
    const char *digest; /* of the bytes that it was read from or last written as */
    FileBytes read_from;
    const char *implementation;
    const char *producer;
    const char *specification;
    const char *spec_digest;
    const char *suite_version;
    const char *suite_digest; /* /1 has none */
    const Value *coverage;
    uint64_t completed_at;
    uint64_t total;
    ScenarioStatuses outcomes; /* a /1 lacks the passes until it is tied to its suite */
} RunReport;

#define OWN_PRODUCER "rust-scenario-status/1"

/* A report /2 of a suite whose digests are set. `outcomes` covers the suite. */
RunReport run_report_new(Arena *arena, const Suite *suite, const char *implementation,
                         ScenarioStatuses outcomes);
/* Sets `digest`. */
void run_report_write(Text *out, RunReport *report);
/* Either version, checked for agreeing with itself. */
bool run_report_read(Arena *arena, const JsonFile *file, RunReport *report, Failure *failure);
/* D26 and D28. Afterwards `outcomes` holds exactly the suite's scenarios, in its order. */
bool run_report_tie(Arena *arena, RunReport *report, const Suite *suite, Failure *failure);
/* D30 and D31. `runner` is `<name>@<version>`, or NULL. */
bool run_report_from_results(Arena *arena, const JsonFile *results, const Suite *suite,
                             const char *implementation, const char *runner, RunReport *report,
                             Failure *failure);
bool runner_label_is_valid(const char *runner);

/* Each status, by its own number. */
typedef struct StatusCounts {
    uint32_t of[STATUS_FAILED + 1];
} StatusCounts;

StatusCounts status_counts(ScenarioStatuses outcomes);
/* In the order of the accounting (D37). */
const Value *status_counts_document(Arena *arena, ScenarioStatuses outcomes);
/* D23: `passed`, `failed` or `inconclusive`. */
const char *execution_status(ScenarioStatuses outcomes);
void scenario_statuses_sort(ScenarioStatuses *outcomes);
const ScenarioStatus *scenario_statuses_find(ScenarioStatuses outcomes, const char *scenario);

typedef struct ExecutionContext {
    const char *path;
    const char *implementation;
    const char *build;
    const char *report_digest;
    const char *suite_digest;
} ExecutionContext;

/* The context that this report has, coming from this build. */
ExecutionContext execution_context_of(const RunReport *report, const char *build);
void execution_context_write(Text *out, const RunReport *report, const char *build);
bool execution_context_read(const JsonFile *file, ExecutionContext *context, Failure *failure);
/* D33, the build aside. */
bool execution_context_matches(const ExecutionContext *context, const RunReport *report,
                               Failure *failure);
