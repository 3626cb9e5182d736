#include "audit/examine.h"

#include "audit/diagnose.h"

static void record_replacements(Worker *worker, const Spec *spec, const Site *site,
                                MutantResult *mutant)
{
    SourceEdits edits = mutant_source_edits(&worker->item, spec, site);
    EACH (edit, edits)
        PUSH(&worker->keep, mutant->replacements,
             (Replacement){location_of(edit->span), kept_string(worker, edit->text)});
}

static void record_refusals(Worker *worker, const SuiteDelta *delta, MutantResult *mutant)
{
    mutant->refusal_count += delta->added_refusals.count - delta->removed_refusals.count;
    mutant->added_refusals = delta->added_refusals;
    UNSHARE(&worker->keep, mutant->added_refusals);
    EACH (refusal, mutant->added_refusals)
        *refusal =
            (Refusal){kept_string(worker, refusal->code), kept_string(worker, refusal->scenario),
                      kept_string(worker, refusal->subject), kept_string(worker, refusal->reason)};
}

static Observation observe_on_original(const Audit *audit, Worker *worker, const Scenario *scenario)
{
    bool reuses = !audit->request.forgoes_reuse;
    Observation observed;
    if (reuses && memo_recall(audit->on_original, scenario->content, &observed))
        return observed;
    observed = observe_on_model(worker, &audit->original, scenario, audit->run_options);
    if (reuses)
        memo_record(audit->on_original, scenario->content, observed);
    return observed;
}

/* Runs the mutant's suite on the original's interpreter, and tells whether it failed there. */
static bool try_mutant_suite(const Audit *audit, Worker *worker, Examination *examination,
                             MutantResult *mutant)
{
    const Suite *baseline = &audit->synthesis->suite;
    const SuiteDelta *delta = &examination->delta;
    Evidence *evidence = &examination->evidence;
    bool is_afresh = audit->request.forgoes_reuse;
    Scenarios scenarios =
        is_afresh ? suite_with_delta(&worker->item, baseline, delta).scenarios : delta->changed;
    bool fails = false;
    EACH (each, scenarios) {
        const Scenario *scenario = *each;
        const Scenario *before = scenarios_find(baseline->scenarios, scenario->id);
        Trial trial = {.scenario = before ? before->id : scenario->id,
                       .body = scenario,
                       .is_unchanged = before && hash_equal(before->content, scenario->content)};
        mutant->scenario_count += !before;
        if (trial.is_unchanged && !is_afresh)
            continue;
        trial.observed = observe_on_original(audit, worker, scenario);
        trial.prediction = prediction_of(trial.observed.status);
        fails |= trial.prediction == PREDICTS_FAILURE && !trial.is_unchanged;
        PUSH(&worker->item, evidence->trials, trial);
    }
    EACH (removed, delta->removed)
        PUSH(&worker->item, evidence->removed, (*removed)->id);
    mutant->scenario_count -= delta->removed.count;
    return fails;
}

/* The step at which the first killer fails, on the model that it runs against. */
static void record_failing_step(const Audit *audit, Worker *worker, const Examination *examination,
                                MutantResult *mutant)
{
    EACH (trial, examination->evidence.trials) {
        if (trial->prediction != PREDICTS_FAILURE)
            continue;
        RunOptions options = audit->run_options;
        options.explains = true;
        const Model *model = trial->is_fixed ? examination->model : &audit->original;
        mutant->failing_step =
            *failing_step_of(worker, interpret_scenario(worker, model, trial->body, options));
        mutant->failing_step.scenario = kept_string(worker, trial->scenario);
        return;
    }
}

bool examine_mutant(const Audit *audit, Worker *worker, size_t index, Examination *examination)
{
    const AuditRequest *request = &audit->request;
    const Site *site = audit->mutants.items[index];
    MutantResult *mutant = &audit->result->mutants.items[index];
    if (request->shows_source)
        record_replacements(worker, request->spec, site, mutant);
    if (mutant->verdict == VERDICT_OUT_OF_SCOPE)
        return false;
    const Diag *refusal = mutant_refusal(&worker->item, request->spec, site);
    if (refusal) {
        mutant->verdict = VERDICT_STILLBORN;
        mutant->stillborn_code = kept_string(worker, refusal->code);
        mutant->stillborn_message = kept_string(worker, refusal->message);
        return false;
    }
    Model model = {.spec = request->spec, .patch = site->patch};
    *examination = (Examination){.model = CLONE(&worker->item, Model, &model)};
    mutant->scenario_count = audit->suite.scenarios.count;
    mutant->refusal_count = audit->refusals.count;
    bool suite_fails = false;
    if (!request->scored_suite) {
        examination->delta =
            synth_delta(&worker->item, audit->synthesis, examination->model, &worker->bench);
        record_refusals(worker, &examination->delta, mutant);
        suite_fails = try_mutant_suite(audit, worker, examination, mutant);
    }
    diagnose_mutant(
        &(Diagnosis){audit, worker, site, examination->model, mutant, &examination->delta},
        suite_fails, &examination->evidence.trials);
    if (request->shows_catches)
        record_failing_step(audit, worker, examination, mutant);
    return true;
}
