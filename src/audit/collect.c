#include "audit/collect.h"

#include "audit/emitted_suite.h"
#include "base/file.h"
#include "base/sha256.h"

#include <string.h>

/* How one suite's scenarios ended, or why that is not known. */
typedef struct SuiteRun {
    const Suite *suite;
    ScenarioStatuses outcomes;
    const char *unusable;
    const char *altered; /* the suite itself is not the one that was emitted */
} SuiteRun;

typedef struct Collecting {
    const Collection *collection;
    SuiteRun *packed;     /* by Placement.suite */
    Strings *packed_ids;  /* the same */
    const char **altered; /* by mutant, or by packed suite */
} Collecting;

static bool refuse_unbound(AuditRefusal *refusal, const char *path, const char *why)
{
    fail_with(&refusal->failure, "known-failures.unbound: %s %s", path, why);
    return audit_refuse(refusal, STOP_DECLARATION);
}

static const char *difference(Arena *arena, FileBytes declaration, const char *bound)
{
    return arena_format(arena, "is not, byte for byte, the declaration that the emission binds%s",
                        sha256_line_endings_remark(declaration, bound));
}

bool collect_declaration(Collection *collection, const KnownFailures *given, AuditRefusal *refusal)
{
    Arena *arena = collection->arena;
    const char *bound = collection->emission->declaration_digest;
    if (given && !string_equal(given->digest, bound))
        return refuse_unbound(
            refusal, given->path,
            bound ? difference(arena, (FileBytes){given->bytes, given->length}, bound)
                  : "was not given to `--emit`, which binds a declaration");
    if (!bound)
        return true;
    const char *path = path_join(arena, collection->folder, DECLARATION_FILE);
    size_t length = 0;
    const char *bytes = file_read_below(arena, collection->folder, DECLARATION_FILE,
                                        DOCUMENT_FILE_LIMIT, &length, &(Failure){.arena = arena});
    if (!bytes || !string_equal(sha256_label(arena, bytes, length), bound))
        return refuse_unbound(refusal, path,
                              bytes ? difference(arena, (FileBytes){bytes, length}, bound)
                                    : "cannot be read");
    collection->known = known_failures_parse(arena, path, bytes, length, &refusal->failure);
    return (collection->known &&
            known_failures_bind(collection->known, collection->emission->declared,
                                &refusal->failure)) ||
           audit_refuse(refusal, STOP_DECLARATION);
}

/* D33. A context that cannot be read is an unusable file, and any mismatch refuses the declaration.
 */
static bool check_build(const Collection *collection, Arena *arena, const char *dir,
                        const RunReport *report, AuditRefusal *refusal)
{
    if (!collection->known)
        return true;
    Failure *failure = &refusal->failure;
    ExecutionContext context = execution_context_of(report, collection->build);
    JsonFile file;
    if (!collection->build &&
        !(emission_read_json(arena, collection->folder, dir, CONTEXT_FILE, &file, failure) &&
          execution_context_read(&file, &context, failure)))
        return false;
    RunIdentity identity = {.implementation = report->implementation, .build = context.build};
    return (execution_context_matches(&context, report, failure) &&
            known_failures_bind(collection->known, identity, failure)) ||
           audit_refuse(refusal, STOP_DECLARATION);
}

bool collect_baseline(Collection *collection, AuditRefusal *refusal)
{
    Arena *arena = collection->arena;
    const SuiteEmission *emission = collection->emission;
    const char *dir = emission->baseline.dir;
    const Suite *suite =
        emitted_baseline_read(arena, collection->folder, emission, &refusal->failure);
    RunReport report;
    if (!suite ||
        !emitted_report_read(arena, collection->folder, dir, suite, &report, &refusal->failure) ||
        !check_build(collection, arena, dir, &report, refusal))
        return false;
    if (collection->known &&
        !known_failures_bind(collection->known, run_identity(&report, NULL), &refusal->failure))
        return audit_refuse(refusal, STOP_DECLARATION);
    emission->result->implementation = report.implementation;
    BaselineRun run = {suite, emission->baseline.refused, report.outcomes,
                       .known = collection->known};
    if (collection->audit)
        run = audit_baseline_run(collection->audit, report.outcomes);
    collection->baseline = baseline_admit(arena, run, emission->result, refusal);
    return collection->baseline != NULL;
}

/* Only the two reasons outlive the item. With a forecast, `ids` are those of the suite. */
static SuiteRun read_run(const Collection *collection, Worker *worker, const EmittedSuite *emitted,
                         Strings ids)
{
    Arena *arena = &worker->item;
    AuditRefusal refusal = {.failure.arena = &worker->keep};
    SuiteRun run = {
        .suite = collection->emission->has_forecast
                     ? emitted_suite_outline(arena, collection->folder, emitted,
                                             collection->emission->result, ids, &refusal.failure)
                     : emitted_suite_read(arena, collection->folder, emitted, &refusal.failure)};
    if (!run.suite)
        return (SuiteRun){.altered = refusal.failure.message};
    const char *implementation = collection->emission->result->implementation;
    RunReport report;
    if (emitted_report_read(arena, collection->folder, emitted->dir, run.suite, &report,
                            &refusal.failure) &&
        check_build(collection, arena, emitted->dir, &report, &refusal)) {
        if (string_equal(report.implementation, implementation))
            run.outcomes = report.outcomes;
        else
            fail_with(&refusal.failure, "%s is from `%s`, and the baseline's is from `%s`",
                      report.path, report.implementation, implementation);
    }
    run.unusable = refusal.failure.message;
    return run;
}

/* Without a forecast, what changed is found by comparing the suites, and any failure kills. */
static Evidence compare_suites(Arena *arena, const Suite *baseline, const Suite *suite,
                               Evidence evidence)
{
    EACH (scenario, suite->scenarios) {
        const Scenario *before = scenarios_find(baseline->scenarios, (*scenario)->id);
        if (!before || !hash_equal(before->content, (*scenario)->content))
            PUSH(arena, evidence.trials, (Trial){.scenario = (*scenario)->id});
    }
    EACH (scenario, baseline->scenarios)
        if (!scenarios_find(suite->scenarios, (*scenario)->id))
            PUSH(arena, evidence.removed, (*scenario)->id);
    return evidence;
}

/* An unchanged scenario matters only if it did not pass this time. */
static Trials observed_trials(Arena *arena, Trials changed, ScenarioStatuses outcomes,
                              Prediction for_unchanged)
{
    Trials trials = {0};
    uint32_t next = 0;
    EACH (outcome, outcomes) {
        while (next < changed.count && strcmp(changed.items[next].scenario, outcome->scenario) < 0)
            next++;
        Trial trial = {outcome->scenario, .is_unchanged = true, .prediction = for_unchanged};
        if (next < changed.count && string_equal(changed.items[next].scenario, outcome->scenario))
            trial = changed.items[next];
        trial.observed.status = outcome->status;
        if (!trial.is_unchanged || outcome->status != STATUS_PASSED)
            PUSH(arena, trials, trial);
    }
    return trials;
}

static Strings ids_of_mutant_suite(Arena *arena, const Baseline *baseline, const Evidence *evidence)
{
    Strings ids = {0};
    uint32_t next = 0;
    EACH (outcome, baseline->run.outcomes)
        if (!evidence_removes(evidence, &next, outcome->scenario))
            PUSH(arena, ids, outcome->scenario);
    EACH (trial, evidence->trials)
        PUSH(arena, ids, trial->scenario);
    return ids;
}

static void collect_whole_mutant(void *context, Worker *worker, size_t index)
{
    const Collecting *collecting = context;
    const Collection *collection = collecting->collection;
    const SuiteEmission *emission = collection->emission;
    MutantResult *mutant = &emission->result->mutants.items[index];
    if (!mutant_is_live(mutant))
        return;
    Evidence evidence = emission->mutants[index].evidence;
    SuiteRun run = read_run(collection, worker, &emission->mutants[index].suite,
                            ids_of_mutant_suite(&worker->item, collection->baseline, &evidence));
    collecting->altered[index] = run.altered;
    if (!run.suite)
        return;
    if (!emission->has_forecast)
        evidence =
            compare_suites(&worker->item, collection->baseline->run.suite, run.suite, evidence);
    evidence.unscored = run.unusable;
    evidence.unscored_cause = CAUSE_NO_REPORT;
    if (!run.unusable)
        evidence.trials =
            observed_trials(&worker->item, evidence.trials, run.outcomes,
                            emission->has_forecast ? PREDICTS_PASS : PREDICTS_NOTHING);
    score_mutant(&worker->keep, &worker->item, collection->baseline, &evidence, mutant);
}

static void collect_packed_suite(void *context, Worker *worker, size_t index)
{
    const Collecting *collecting = context;
    const Collection *collection = collecting->collection;
    SuiteRun run = read_run(collection, worker, &collection->emission->packed.items[index],
                            collecting->packed_ids[index + 1]);
    run.suite = NULL;
    UNSHARE(&worker->keep, run.outcomes);
    collecting->altered[index] = run.altered;
    collecting->packed[index + 1] = run;
}

static void observe_placed(const Collecting *collecting, Placement placement, Trial *trial,
                           Evidence *evidence)
{
    const SuiteRun *run = &collecting->packed[placement.suite];
    const bool *timed_out = collecting->collection->timed_out;
    const ScenarioStatus *outcome = scenario_statuses_find(run->outcomes, placement.scenario);
    if (placement.suite && timed_out && timed_out[placement.suite - 1]) {
        evidence->unscored =
            "the runner did not end in time on a suite that holds one of its scenarios";
        evidence->unscored_cause = CAUSE_TIMED_OUT;
    } else if (outcome) {
        trial->observed.status = outcome->status;
    } else if (!evidence->unscored) {
        evidence->unscored = run->unusable ? run->unusable : "the pack lacks one of its scenarios";
        evidence->unscored_cause = CAUSE_NO_REPORT;
    }
}

static void collect_packed_mutant(void *context, Worker *worker, size_t index)
{
    const Collecting *collecting = context;
    const Collection *collection = collecting->collection;
    MutantResult *mutant = &collection->emission->result->mutants.items[index];
    if (!mutant_is_live(mutant))
        return;
    EmittedMutant *emitted = &collection->emission->mutants[index];
    Evidence *evidence = &emitted->evidence;
    for (uint32_t i = 0; i < evidence->trials.count; i++) {
        Trial *trial = &evidence->trials.items[i];
        if (!trial->is_fixed && baseline_admits(collection->baseline, trial->scenario))
            observe_placed(collecting, emitted->placements[i], trial, evidence);
    }
    score_mutant(&worker->keep, &worker->item, collection->baseline, evidence, mutant);
}

static Strings *ids_of_packed_suites(Arena *arena, const SuiteEmission *emission)
{
    Strings *ids = NEW_ARRAY(arena, Strings, emission->packed.count + 1);
    for (uint32_t i = 0; emission->is_pack && i < emission->result->mutants.count; i++) {
        const EmittedMutant *mutant = &emission->mutants[i];
        for (uint32_t j = 0; j < mutant->evidence.trials.count; j++)
            if (mutant->placements[j].suite)
                PUSH(arena, ids[mutant->placements[j].suite], mutant->placements[j].scenario);
    }
    return ids;
}

bool collect_mutants(Collection *collection, AuditRefusal *refusal)
{
    Arena *arena = collection->arena;
    const SuiteEmission *emission = collection->emission;
    uint32_t mutant_count = emission->result->mutants.count;
    uint32_t suite_count = emission->is_pack ? emission->packed.count : mutant_count;
    Collecting collecting = {collection, NEW_ARRAY(arena, SuiteRun, emission->packed.count + 1),
                             ids_of_packed_suites(arena, emission),
                             NEW_ARRAY(arena, const char *, suite_count)};
    collecting.packed[0].outcomes = collection->baseline->run.outcomes;
    workers_perform(arena, (Work){collection->jobs, suite_count,
                                  emission->is_pack ? collect_packed_suite : collect_whole_mutant,
                                  &collecting, collection->progress, .noun = "report(s)"});
    for (uint32_t i = 0; i < suite_count; i++)
        if (collecting.altered[i])
            return fail_with(&refusal->failure, "%s", collecting.altered[i]);
    if (emission->is_pack)
        workers_perform(arena, (Work){collection->jobs, mutant_count, collect_packed_mutant,
                                      .context = &collecting});
    return true;
}
