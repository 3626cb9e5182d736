#include "audit/observe.h"

#include "target/interpreted.h"

const char *kept_string(Worker *worker, const char *text)
{
    return text ? arena_string(&worker->keep, text) : NULL;
}

FailingStep *failing_step_of(Worker *worker, ScenarioResult result)
{
    FailingStep step = {.step = result.step + 1,
                        .message = kept_string(worker, result.message),
                        .expected = kept_string(worker, result.expected),
                        .actual = kept_string(worker, result.actual)};
    return CLONE(&worker->keep, FailingStep, &step);
}

Prediction prediction_of(Status on_original)
{
    if (on_original == STATUS_PASSED)
        return PREDICTS_PASS;
    return on_original == STATUS_FAILED ? PREDICTS_FAILURE : PREDICTS_NOTHING;
}

ScenarioResult interpret_scenario(Worker *worker, const Model *model, const Scenario *scenario,
                                  RunOptions options)
{
    arena_reset(&worker->scenario);
    options.stops_at_first_failure = true;
    Target *target = interpreted_open(&worker->scenario, model, CHOICES_USUAL);
    return run_scenario(&worker->scenario, target, scenario, &options);
}

Observation observe_on_model(Worker *worker, const Model *model, const Scenario *scenario,
                             RunOptions options)
{
    ScenarioResult result = interpret_scenario(worker, model, scenario, options);
    Observation observed = {.status = result.status, .steps_run = result.steps_run};
    if (prediction_of(observed.status) == PREDICTS_NOTHING) {
        options.explains = true;
        observed.step =
            failing_step_of(worker, interpret_scenario(worker, model, scenario, options));
    }
    return observed;
}

Observation observe_on_target(Worker *worker, Target *target, const Scenario *scenario,
                              RunOptions options, Prediction prediction)
{
    arena_reset(&worker->scenario);
    options.stops_at_first_failure = true;
    options.explains = true;
    ScenarioResult result = run_scenario(&worker->scenario, target, scenario, &options);
    Observation observed = {result.status, result.crashed, result.timed_out, .step = NULL};
    bool is_foreseen = result.status == STATUS_FAILED && prediction == PREDICTS_FAILURE;
    if (result.status != STATUS_PASSED && !is_foreseen)
        observed.step = failing_step_of(worker, result);
    return observed;
}
