#include "audit/diagnose.h"

/* Which of the baseline's scenarios run on the mutant. The fixed ones always do. */
typedef enum Sweep { SWEEP_FIXED, SWEEP_ALTERED, SWEEP_ALL } Sweep;

/* A scenario that the mutant's own suite holds unchanged was written to pass on it. */
static bool is_swept(const Diagnosis *diagnosis, Sweep sweep, const Scenario *scenario)
{
    return sweep == SWEEP_ALL ||
           (sweep == SWEEP_ALTERED && (scenarios_find(diagnosis->delta->changed, scenario->id) ||
                                       scenarios_find(diagnosis->delta->removed, scenario->id)));
}

/* The scenarios that fail on the mutant. One that ends otherwise without passing is no catch, but a
 * fixed one still counts against a clean score, so it is added to `trials`. */
static Scenarios find_catches(const Diagnosis *diagnosis, const Watch *watch, Sweep sweep,
                              Trials *trials)
{
    const Audit *audit = diagnosis->audit;
    Worker *worker = diagnosis->worker;
    Scenarios readers = audit->request.forgoes_reuse
                            ? watch_passed(&worker->item, watch)
                            : watch_readers(&worker->item, watch, diagnosis->site->patch);
    Scenarios catches = {0};
    EACH (each, readers) {
        const Scenario *reader = *each;
        bool is_fixed = trials && audit_is_fixed(audit, reader);
        if (!is_fixed && !is_swept(diagnosis, sweep, reader))
            continue;
        Observation observed = {0};
        if (is_fixed)
            observed = observe_on_model(worker, diagnosis->model, reader, audit->run_options);
        else
            observed.status =
                interpret_scenario(worker, diagnosis->model, reader, audit->run_options).status;
        if (observed.status == STATUS_FAILED)
            PUSH(&worker->item, catches, reader);
        else if (observed.status != STATUS_PASSED && is_fixed)
            PUSH(&worker->item, *trials,
                 (Trial){reader->id, reader, .is_fixed = true, .observed = observed});
    }
    return catches;
}

static bool fails_beyond_names(const Diagnosis *diagnosis, const Scenario *scenario)
{
    RunOptions options = diagnosis->audit->run_options;
    options.ignores_outcome_names = true;
    return interpret_scenario(diagnosis->worker, diagnosis->model, scenario, options).status ==
           STATUS_FAILED;
}

static bool any_fails_beyond_names(const Diagnosis *diagnosis, Scenarios catches)
{
    EACH (scenario, catches)
        if (fails_beyond_names(diagnosis, *scenario))
            return true;
    return false;
}

static Scenarios without_name_failures(const Diagnosis *diagnosis, Scenarios catches)
{
    Scenarios kept = {0};
    EACH (scenario, catches)
        if (fails_beyond_names(diagnosis, *scenario))
            PUSH(&diagnosis->worker->item, kept, *scenario);
    return kept;
}

static Strings kept_strings(Worker *worker, Strings strings)
{
    UNSHARE(&worker->keep, strings);
    EACH (string, strings)
        *string = kept_string(worker, *string);
    return strings;
}

static Proof kept_proof(Worker *worker, Proof proof)
{
    UNSHARE(&worker->keep, proof.overlap_taken_by);
    return (Proof){kept_string(worker, proof.kind),
                   kept_string(worker, proof.text),
                   kept_string(worker, proof.unsatisfiable_guard),
                   kept_string(worker, proof.identical_answer),
                   proof.overlap_taken_by,
                   proof.yields_to_a_catch};
}

/* A scenario that tells the two apart outweighs any wider proof. The three named proofs stand even
 * then, as A29 has it, except when a given suite is scored: a rule that it could catch and does not
 * is the very thing to report. */
static Proof find_proof(const Diagnosis *diagnosis, bool suite_fails, Scenarios leads)
{
    Arena *arena = &diagnosis->worker->item;
    const AuditRequest *request = &diagnosis->audit->request;
    if (!suite_fails && !any_fails_beyond_names(diagnosis, leads))
        return prove_equivalent(arena, diagnosis->audit->prover, diagnosis->site);
    Proof named = prove_named(arena, diagnosis->audit->prover, diagnosis->site);
    return request->scored_suite || (!suite_fails && named.yields_to_a_catch) ? (Proof){0} : named;
}

static void record_trace(const Diagnosis *diagnosis, Trace trace)
{
    Worker *worker = diagnosis->worker;
    if (trace.scenario)
        trace.scenario = scenario_deep_copy(&worker->keep, trace.scenario);
    trace.requests = kept_strings(worker, trace.requests);
    trace.original = kept_string(worker, trace.original);
    trace.mutant = kept_string(worker, trace.mutant);
    diagnosis->mutant->trace = trace;
}

static void record_cause(const Diagnosis *diagnosis, Cause cause, const char *detail)
{
    diagnosis->mutant->cause = cause;
    diagnosis->mutant->cause_detail = kept_string(diagnosis->worker, detail);
}

/* An edit can leave a guard undecided, as when it drops the test that a value is there. */
static const char *find_unanswered(const Diagnosis *diagnosis)
{
    Worker *worker = diagnosis->worker;
    const Audit *audit = diagnosis->audit;
    Scenarios readers = watch_readers(&worker->item, audit->watch, diagnosis->site->patch);
    EACH (reader, readers)
        if (interpret_scenario(worker, diagnosis->model, *reader, audit->run_options).status ==
            STATUS_UNSUPPORTED)
            return arena_format(&worker->item,
                                "the mutant has no answer to a request of `%s`, and the search "
                                "found none that it answers otherwise; keep that scenario, which "
                                "holds a target to the original's answer",
                                (*reader)->id);
    return NULL;
}

static void find_cause(const Diagnosis *diagnosis, Scenarios leads)
{
    Arena *arena = &diagnosis->worker->item;
    const Prover *prover = diagnosis->audit->prover;
    const char *remedy = leads.count ? NULL : prove_unobserved(arena, prover, diagnosis->site);
    if (remedy) {
        record_cause(diagnosis, CAUSE_UNOBSERVED, remedy);
        return;
    }
    const char *obstacle = prove_unsupported(arena, prover, diagnosis->site);
    if (obstacle && !leads.count) {
        record_cause(diagnosis, CAUSE_UNSUPPORTED, obstacle);
        return;
    }
    Trace trace = prove_trace(arena, prover, diagnosis->site, leads);
    record_trace(diagnosis, trace);
    /* A looser rule excuses the mutant's own suite, but not a given one that could catch it. */
    bool may_be_looser = !diagnosis->audit->request.scored_suite || !trace.scenario;
    const char *loosened = may_be_looser ? prove_looser(arena, prover, diagnosis->site) : NULL;
    if (!loosened && !trace.scenario)
        loosened = find_unanswered(diagnosis);
    obstacle = prove_unsupported_rows(arena, prover, diagnosis->site);
    if (loosened)
        record_cause(diagnosis, CAUSE_LOOSER_RULE, loosened);
    else if (trace.scenario)
        record_cause(diagnosis, CAUSE_SYNTHESIS_GAP,
                     "the trace tells it from the original, and the suite does not; keep the trace "
                     "as a scenario with `--write-scenarios DIR`");
    else if (obstacle)
        record_cause(diagnosis, CAUSE_UNSUPPORTED, obstacle);
    else
        record_cause(diagnosis, CAUSE_SEARCH_LIMIT,
                     "the search found neither a proof that it is equivalent nor a trace; write a "
                     "scenario that tells it from the original, or accept it with a reason");
}

/* Tells whether a fixed scenario is among them. */
static bool record_catches(const Diagnosis *diagnosis, Scenarios catches, Trials *trials)
{
    Worker *worker = diagnosis->worker;
    Strings ids = {0};
    bool has_fixed = false;
    EACH (scenario, catches) {
        PUSH(&worker->item, ids, (*scenario)->id);
        if (!audit_is_fixed(diagnosis->audit, *scenario))
            continue;
        has_fixed = true;
        PUSH(&worker->item, *trials,
             (Trial){(*scenario)->id, *scenario, .is_fixed = true, .prediction = PREDICTS_FAILURE,
                     .observed.status = STATUS_FAILED});
    }
    if (diagnosis->audit->request.shows_catches) {
        UNSHARE(&worker->keep, ids);
        diagnosis->mutant->caught_by = ids;
    }
    return has_fixed;
}

void diagnose_mutant(const Diagnosis *diagnosis, bool suite_fails, Trials *trials)
{
    const Audit *audit = diagnosis->audit;
    const AuditRequest *request = &audit->request;
    uint32_t synthesized_trials = trials->count;
    /* Where a proof or a cause hangs on the catches, nothing is taken on trust. */
    Sweep sweep = !suite_fails              ? SWEEP_ALL
                  : !request->shows_catches ? SWEEP_FIXED
                  : request->forgoes_reuse  ? SWEEP_ALL
                                            : SWEEP_ALTERED;
    Scenarios catches = {0};
    if (sweep != SWEEP_FIXED || request->authored.count)
        catches = find_catches(diagnosis, audit->watch, sweep, trials);
    Scenarios leads = catches;
    if (request->scored_suite && !any_fails_beyond_names(diagnosis, catches))
        leads = find_catches(diagnosis, audit->synthesized, SWEEP_ALL, NULL);
    Proof proof = find_proof(diagnosis, suite_fails, leads);
    diagnosis->mutant->proof = kept_proof(diagnosis->worker, proof);
    if (proof.kind)
        catches = without_name_failures(diagnosis, catches);
    bool fixed_fails = record_catches(diagnosis, catches, trials);
    if (trials->count > synthesized_trials)
        trials_sort(trials);
    if (!suite_fails && !fixed_fails && !proof.kind)
        find_cause(diagnosis, leads);
}
