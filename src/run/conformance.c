#include "run/conformance.h"

#include "base/document.h"
#include "base/members.h"
#include "base/sha256.h"

#include <string.h>

#define REPORT_1 "ess-conformance-report/1"
#define REPORT_2 "ess-conformance-report/2"
#define POLICY "complete-selection/1"
#define DIGEST_PROFILE "sha256-json-bytes/1"
#define EXTERNAL_PRODUCER "external-scenario-status/1"
#define RUNNER_PART ";runner="
#define CONTEXT_FORMAT "ess-conformance-execution/1"

static const Status ACCOUNTING_ORDER[] = {STATUS_PASSED, STATUS_FAILED, STATUS_ERROR,
                                          STATUS_UNSUPPORTED, STATUS_SKIPPED};

StatusCounts status_counts(ScenarioStatuses outcomes)
{
    StatusCounts counts = {0};
    EACH (outcome, outcomes)
        counts.of[outcome->status]++;
    return counts;
}

const Value *status_counts_document(Arena *arena, ScenarioStatuses outcomes)
{
    StatusCounts counts = status_counts(outcomes);
    Members members = {0};
    members_add(arena, &members, "total", value_integer(arena, outcomes.count));
    for (size_t i = 0; i < COUNT_OF(ACCOUNTING_ORDER); i++)
        members_add(arena, &members, status_name(ACCOUNTING_ORDER[i]),
                    value_integer(arena, counts.of[ACCOUNTING_ORDER[i]]));
    return value_object(arena, members);
}

const char *execution_status(ScenarioStatuses outcomes)
{
    StatusCounts counts = status_counts(outcomes);
    if (counts.of[STATUS_FAILED] || counts.of[STATUS_UNSUPPORTED])
        return "failed";
    return counts.of[STATUS_ERROR] || counts.of[STATUS_SKIPPED] ? "inconclusive" : "passed";
}

static int compare_statuses(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const ScenarioStatus *)left)->scenario,
                  ((const ScenarioStatus *)right)->scenario);
}

void scenario_statuses_sort(ScenarioStatuses *outcomes)
{
    SORT(*outcomes, compare_statuses, NULL);
}

const ScenarioStatus *scenario_statuses_find(ScenarioStatuses outcomes, const char *scenario)
{
    for (uint32_t low = 0, high = outcomes.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(scenario, outcomes.items[middle].scenario);
        if (order == 0)
            return &outcomes.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static bool is_text(const Value *value, const char *text)
{
    return value && value->kind == VALUE_TEXT && string_equal(value->text, text);
}

static const Value *coverage_summary(Arena *arena, const Suite *suite)
{
    static const char *const COPIED[] = {"counts", "knowledge", "refused", "selection"};
    Members members = {0};
    if (!suite->coverage)
        members_add(arena, &members, "knowledge", value_text(arena, "unknown"));
    for (size_t i = 0; i < COUNT_OF(COPIED); i++)
        members_add(arena, &members, COPIED[i], value_get(suite->coverage, COPIED[i]));
    return value_object(arena, members);
}

static const char *conformance_status(ScenarioStatuses outcomes, const Value *coverage)
{
    const char *execution = execution_status(outcomes);
    if (!string_equal(execution, "passed"))
        return execution;
    bool is_complete =
        outcomes.count && is_text(value_get(coverage, "knowledge"), "complete_inventory");
    const Value *refused = value_get(coverage, "refused");
    if (refused && refused->kind == VALUE_LIST)
        EACH (refusal, refused->list)
            is_complete &= !is_text(value_get(*refusal, "scope"), "in_scope");
    return is_complete ? "passed" : "inconclusive";
}

RunReport run_report_new(Arena *arena, const Suite *suite, const char *implementation,
                         ScenarioStatuses outcomes)
{
    return (RunReport){
        .version = 2,
        .implementation = implementation,
        .producer = OWN_PRODUCER,
        .specification = arena_format(arena, "%s/%s", suite->system, suite->specification_version),
        .spec_digest = suite->spec_digest,
        .suite_version = arena_format(arena, "ess-conformance/%u", suite->version),
        .suite_digest = suite->digest,
        .coverage = coverage_summary(arena, suite),
        .total = outcomes.count,
        .outcomes = outcomes,
    };
}

static const Value *outcomes_document(Arena *arena, ScenarioStatuses outcomes)
{
    Members members = {0};
    for (size_t i = 0; i < COUNT_OF(ACCOUNTING_ORDER); i++) {
        Strings ids = {0};
        EACH (outcome, outcomes)
            if (outcome->status == ACCOUNTING_ORDER[i])
                PUSH(arena, ids, outcome->scenario);
        members_add(arena, &members, status_name(ACCOUNTING_ORDER[i]), value_strings(arena, ids));
    }
    return value_object(arena, members);
}

void run_report_write(Text *out, RunReport *report)
{
    Arena *arena = out->arena;
    Members suite = {0};
    members_add_text(arena, &suite, "digest", report->suite_digest);
    members_add_text(arena, &suite, "digest_profile", DIGEST_PROFILE);
    members_add_text(arena, &suite, "version", report->suite_version);
    Members members = {0};
    members_add(arena, &members, "completed_at", value_integer(arena, report->completed_at));
    members_add_text(arena, &members, "conformance_status",
                     conformance_status(report->outcomes, report->coverage));
    members_add(arena, &members, "counts", status_counts_document(arena, report->outcomes));
    members_add(arena, &members, "coverage", report->coverage);
    members_add_text(arena, &members, "execution_status", execution_status(report->outcomes));
    members_add_text(arena, &members, "format", REPORT_2);
    members_add_text(arena, &members, "implementation", report->implementation);
    members_add(arena, &members, "outcomes", outcomes_document(arena, report->outcomes));
    members_add_text(arena, &members, "policy", POLICY);
    members_add_text(arena, &members, "producer_profile", report->producer);
    members_add_text(arena, &members, "spec_digest", report->spec_digest);
    members_add_text(arena, &members, "specification", report->specification);
    members_add(arena, &members, "suite", value_object(arena, suite));
    size_t start = out->length;
    json_write(out, value_object(arena, members), JSON_CANONICAL);
    report->digest = sha256_label(arena, out->bytes + start, out->length - start);
}

static bool check_member(Document document, const char *key, const char *expected)
{
    const char *found = document_text(document, key, REQUIRED);
    return document_ok(document) &&
           (string_equal(found, expected) ||
            fail_with(document.failure, "%s: `%s` is `%s`, but must be `%s`", document.place, key,
                      found, expected));
}

static bool check_count(Document document, const char *key, uint64_t expected)
{
    uint64_t found = document_unsigned(document, key, REQUIRED);
    return document_ok(document) &&
           (found == expected ||
            fail_with(document.failure, "%s: `%s` is %llu, but the report lists %llu",
                      document.place, key, (unsigned long long)found,
                      (unsigned long long)expected));
}

/* Sorts them, and gives one whose id is there twice, or NULL. */
static const ScenarioStatus *find_repeat(ScenarioStatuses *outcomes)
{
    scenario_statuses_sort(outcomes);
    for (uint32_t i = 1; i < outcomes->count; i++)
        if (string_equal(outcomes->items[i - 1].scenario, outcomes->items[i].scenario))
            return &outcomes->items[i];
    return NULL;
}

static bool check_distinct(RunReport *report, Failure *failure)
{
    const ScenarioStatus *repeat = find_repeat(&report->outcomes);
    return !repeat ||
           fail_with(failure, "%s: `%s` is listed twice", report->path, repeat->scenario);
}

static bool read_first_version(Arena *arena, Document document, RunReport *report)
{
    report->suite_version = document_text(document, "suite_version", REQUIRED);
    report->total = document_unsigned(document, "scenarios_total", REQUIRED);
    Strings entries = document_strings(document, "failed_scenarios", REQUIRED);
    EACH (entry, entries) {
        size_t length = strcspn(*entry, " ");
        Status status = STATUS_PASSED;
        if (!(*entry)[length] || !status_parse(arena_substring(arena, *entry, length), &status) ||
            status == STATUS_PASSED)
            return fail_with(document.failure,
                             "%s: `%s` in `failed_scenarios` is not a status other than `passed`, "
                             "a space and an id",
                             report->path, *entry);
        PUSH(arena, report->outcomes, (ScenarioStatus){*entry + length + 1, status});
    }
    return check_count(document, "scenarios_failed", entries.count) &&
           check_distinct(report, document.failure) &&
           check_member(document, "status", execution_status(report->outcomes));
}

bool runner_label_is_valid(const char *runner)
{
    const char *at = strrchr(runner, '@');
    for (const char *cursor = runner; *cursor; cursor++)
        if ((unsigned char)*cursor <= ' ' || *cursor == '\x7f' || *cursor == ';')
            return false;
    return at && at != runner && at[1];
}

/* D29. */
static bool check_producer(const RunReport *report, Failure *failure)
{
    const char *producer = report->producer;
    StatusCounts counts = status_counts(report->outcomes);
    bool is_external = string_equal(producer, EXTERNAL_PRODUCER) ||
                       (string_starts_with(producer, EXTERNAL_PRODUCER RUNNER_PART) &&
                        runner_label_is_valid(producer + strlen(EXTERNAL_PRODUCER RUNNER_PART)));
    uint32_t impossible = 0;
    if (is_external || string_equal(producer, OWN_PRODUCER))
        impossible = counts.of[STATUS_SKIPPED];
    else if (string_equal(producer, "go-scenario-status/1"))
        impossible = counts.of[STATUS_ERROR] + counts.of[STATUS_UNSUPPORTED];
    else if (!string_equal(producer, "go-scenario-status/2"))
        return fail_with(failure, "%s: `%s` is no known `producer_profile`", report->path,
                         producer);
    return !impossible || fail_with(failure, "%s: it holds a status that `%s` never reports",
                                    report->path, producer);
}

static bool read_outcomes(Arena *arena, Document document, RunReport *report)
{
    static const char *const COUNTS[] = {"total",   "error",       "failed", "passed",
                                         "skipped", "unsupported", NULL};
    Document counts = document_child(document, "counts", REQUIRED, COUNTS);
    Document outcomes = document_child(document, "outcomes", REQUIRED, COUNTS + 1);
    for (size_t i = 0; i < COUNT_OF(ACCOUNTING_ORDER); i++) {
        const char *name = status_name(ACCOUNTING_ORDER[i]);
        Strings ids = document_strings(outcomes, name, REQUIRED);
        EACH (id, ids) {
            if (id > ids.items && strcmp(id[-1], *id) > 0)
                return fail_with(document.failure, "%s: `%s` is not sorted", outcomes.place, name);
            PUSH(arena, report->outcomes, (ScenarioStatus){*id, ACCOUNTING_ORDER[i]});
        }
        if (!check_count(counts, name, ids.count))
            return false;
    }
    report->total = report->outcomes.count;
    return check_count(counts, "total", report->total) && check_distinct(report, document.failure);
}

static bool read_second_version(Arena *arena, Document document, RunReport *report)
{
    static const char *const SUITE[] = {"digest", "digest_profile", "version", NULL};
    Document suite = document_child(document, "suite", REQUIRED, SUITE);
    report->suite_digest = document_text(suite, "digest", REQUIRED);
    report->suite_version = document_text(suite, "version", REQUIRED);
    report->producer = document_text(document, "producer_profile", REQUIRED);
    report->coverage = document_object(document, "coverage", REQUIRED);
    return check_member(suite, "digest_profile", DIGEST_PROFILE) &&
           check_member(document, "policy", POLICY) && read_outcomes(arena, document, report) &&
           check_producer(report, document.failure) &&
           check_member(document, "execution_status", execution_status(report->outcomes)) &&
           check_member(document, "conformance_status",
                        conformance_status(report->outcomes, report->coverage));
}

bool run_report_read(Arena *arena, const JsonFile *file, RunReport *report, Failure *failure)
{
    static const char *const FIRST[] = {"format",
                                        "specification",
                                        "spec_digest",
                                        "implementation",
                                        "status",
                                        "scenarios_total",
                                        "scenarios_failed",
                                        "suite_version",
                                        "failed_scenarios",
                                        "completed_at",
                                        NULL};
    static const char *const SECOND[] = {
        "completed_at", "conformance_status", "counts",   "coverage", "execution_status",
        "format",       "implementation",     "outcomes", "policy",   "producer_profile",
        "spec_digest",  "specification",      "suite",    NULL};
    const char *format =
        document_text(document_open(file->root, file->path, NULL, failure), "format", REQUIRED);
    if (!format)
        return false;
    bool is_first = string_equal(format, REPORT_1);
    if (!is_first && !string_equal(format, REPORT_2))
        return fail_with(failure, "%s: it is `%s`, not " REPORT_1 " or /2", file->path, format);
    Document document = document_open(file->root, file->path, is_first ? FIRST : SECOND, failure);
    *report = (RunReport){.version = is_first ? 1 : 2, .path = file->path};
    report->digest = sha256_label(arena, file->bytes, file->length);
    report->read_from = (FileBytes){file->bytes, file->length};
    report->implementation = document_text(document, "implementation", REQUIRED);
    report->specification = document_text(document, "specification", REQUIRED);
    report->spec_digest = document_text(document, "spec_digest", REQUIRED);
    report->completed_at = document_unsigned(document, "completed_at", REQUIRED);
    return is_first ? read_first_version(arena, document, report)
                    : read_second_version(arena, document, report);
}

static bool check_same(const RunReport *report, const char *what, const char *reported,
                       const char *expected, Failure *failure)
{
    return string_equal(reported, expected) ||
           fail_with(failure, "%s is for another suite: its %s is `%s`, and the suite's is `%s`",
                     report->path, what, reported, expected);
}

static const ScenarioStatus *find_stranger(ScenarioStatuses outcomes, const Suite *suite)
{
    EACH (outcome, outcomes)
        if (!scenarios_find(suite->scenarios, outcome->scenario))
            return outcome;
    return NULL;
}

bool run_report_tie(Arena *arena, RunReport *report, const Suite *suite, Failure *failure)
{
    RunReport expected = run_report_new(arena, suite, NULL, (ScenarioStatuses){0});
    if (!check_same(report, "specification", report->specification, expected.specification,
                    failure) ||
        !check_same(report, "spec_digest", report->spec_digest, expected.spec_digest, failure) ||
        !check_same(report, "suite version", report->suite_version, expected.suite_version,
                    failure))
        return false;
    if (report->version == 2 && !string_equal(report->suite_digest, suite->digest))
        return fail_with(
            failure, "%s is for another suite: its suite digest is `%s`, and the suite's is `%s`%s",
            report->path, report->suite_digest, suite->digest,
            sha256_line_endings_remark(suite->read_from, report->suite_digest));
    if (report->version == 2 && !value_equal(report->coverage, expected.coverage))
        return fail_with(failure, "%s is for another suite: its coverage differs", report->path);
    const ScenarioStatus *stranger = find_stranger(report->outcomes, suite);
    if (stranger)
        return fail_with(failure, "%s is for another suite: this one has no `%s`", report->path,
                         stranger->scenario);
    if (report->total != suite->scenarios.count)
        return fail_with(failure, "%s is for another suite: it covers %llu scenario(s) of %u",
                         report->path, (unsigned long long)report->total, suite->scenarios.count);
    ScenarioStatuses outcomes = {0};
    EACH (scenario, suite->scenarios) {
        const ScenarioStatus *listed = scenario_statuses_find(report->outcomes, (*scenario)->id);
        PUSH(arena, outcomes,
             (ScenarioStatus){(*scenario)->id, listed ? listed->status : STATUS_PASSED});
    }
    report->outcomes = outcomes;
    return true;
}

static bool read_results(Arena *arena, Document document, ScenarioStatuses *outcomes)
{
    static const char *const RESULT[] = {"message", "scenario_id", "status", NULL};
    Values results = document_list(document, "results", REQUIRED);
    for (uint32_t i = 0; i < results.count; i++) {
        Document result = document_item(document, "results", i, RESULT);
        ScenarioStatus outcome = {.scenario = document_text(result, "scenario_id", REQUIRED)};
        const char *status = document_text(result, "status", REQUIRED);
        document_text(result, "message", OPTIONAL);
        if (!document_ok(result))
            return false;
        if (!status_parse(status, &outcome.status) || outcome.status == STATUS_SKIPPED)
            return fail_with(document.failure,
                             "%s: UnknownStatus: `%s` is not passed, failed, error or unsupported",
                             result.place, status);
        PUSH(arena, *outcomes, outcome);
    }
    return document_ok(document);
}

static bool check_results(ScenarioStatuses *outcomes, const Suite *suite, const char *path,
                          Failure *failure)
{
    const ScenarioStatus *repeat = find_repeat(outcomes);
    if (repeat)
        return fail_with(failure, "%s: DuplicateResult: `%s` has two results", path,
                         repeat->scenario);
    const ScenarioStatus *stranger = find_stranger(*outcomes, suite);
    if (stranger)
        return fail_with(failure, "%s: UnknownScenario: the suite has no `%s`", path,
                         stranger->scenario);
    EACH (scenario, suite->scenarios)
        if (!scenario_statuses_find(*outcomes, (*scenario)->id))
            return fail_with(failure, "%s: MissingResult: `%s` has no result", path,
                             (*scenario)->id);
    return true;
}

bool run_report_from_results(Arena *arena, const JsonFile *results, const Suite *suite,
                             const char *implementation, const char *runner, RunReport *report,
                             Failure *failure)
{
    static const char *const MEMBERS[] = {"completed_at", "format", "results", "suite_digest",
                                          NULL};
    if (!is_text(value_get(results->root, "format"), "ess-conformance-results/1"))
        return fail_with(failure,
                         "%s: UnsupportedResultsFormat: `format` is not ess-conformance-results/1",
                         results->path);
    Document document = document_open(results->root, results->path, MEMBERS, failure);
    uint64_t completed_at = document_unsigned(document, "completed_at", REQUIRED);
    const char *digest = document_text(document, "suite_digest", OPTIONAL);
    if (digest && !string_equal(digest, suite->digest))
        return fail_with(failure, "%s: SuiteDigestMismatch: it is for %s, and the suite is %s%s",
                         results->path, digest, suite->digest,
                         sha256_line_endings_remark(suite->read_from, digest));
    ScenarioStatuses outcomes = {0};
    if (!read_results(arena, document, &outcomes) ||
        !check_results(&outcomes, suite, results->path, failure))
        return false;
    *report = run_report_new(arena, suite, implementation, outcomes);
    report->completed_at = completed_at;
    report->producer = runner ? arena_format(arena, EXTERNAL_PRODUCER RUNNER_PART "%s", runner)
                              : EXTERNAL_PRODUCER;
    return true;
}

ExecutionContext execution_context_of(const RunReport *report, const char *build)
{
    return (ExecutionContext){report->path, report->implementation, build, report->digest,
                              report->suite_digest};
}

void execution_context_write(Text *out, const RunReport *report, const char *build)
{
    Members members = {0};
    members_add_text(out->arena, &members, "format", CONTEXT_FORMAT);
    members_add_text(out->arena, &members, "implementation", report->implementation);
    members_add_text(out->arena, &members, "implementation_build", build);
    members_add_text(out->arena, &members, "report_digest", report->digest);
    members_add_text(out->arena, &members, "suite_digest", report->suite_digest);
    json_write(out, value_object(out->arena, members), JSON_CANONICAL);
}

bool execution_context_read(const JsonFile *file, ExecutionContext *context, Failure *failure)
{
    static const char *const MEMBERS[] = {"format",        "implementation", "implementation_build",
                                          "report_digest", "suite_digest",   NULL};
    if (!check_member(document_open(file->root, file->path, NULL, failure), "format",
                      CONTEXT_FORMAT))
        return false;
    Document document = document_open(file->root, file->path, MEMBERS, failure);
    context->path = file->path;
    context->implementation = document_text(document, "implementation", REQUIRED);
    context->build = document_text(document, "implementation_build", REQUIRED);
    context->report_digest = document_text(document, "report_digest", REQUIRED);
    context->suite_digest = document_text(document, "suite_digest", REQUIRED);
    return document_ok(document) &&
           (sha256_is_label(context->build) ||
            fail_with(failure, "%s: `implementation_build` is not a sha256: digest", file->path));
}

bool execution_context_matches(const ExecutionContext *context, const RunReport *report,
                               Failure *failure)
{
    const char *differing = NULL;
    const char *remark = "";
    if (report->version != 2)
        return fail_with(
            failure, "known-failures.identity: %s is " REPORT_1 ", which binds no suite; write /2",
            report->path);
    if (!string_equal(context->report_digest, report->digest)) {
        differing = "report_digest";
        remark = sha256_line_endings_remark(report->read_from, context->report_digest);
    } else if (!string_equal(context->suite_digest, report->suite_digest)) {
        differing = "suite_digest";
    } else if (!string_equal(context->implementation, report->implementation)) {
        differing = "implementation";
    }
    return !differing ||
           fail_with(failure, "known-failures.identity: the `%s` of %s is not that of %s%s",
                     differing, context->path, report->path, remark);
}
