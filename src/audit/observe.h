/* Runs one scenario as an audit does: to its first failure, keeping only what scoring needs. */
#pragma once

#include "audit/score.h"
#include "audit/workers.h"

ScenarioResult interpret_scenario(Worker *worker, const Model *model, const Scenario *scenario,
                                  RunOptions options);
/* The same. The step is kept if the interpreter could not carry the scenario through. */
Observation observe_on_model(Worker *worker, const Model *model, const Scenario *scenario,
                             RunOptions options);
Observation observe_on_target(Worker *worker, Target *target, const Scenario *scenario,
                              RunOptions options, Prediction prediction);
/* A copy in the worker's lasting arena, naming no scenario. */
FailingStep *failing_step_of(Worker *worker, ScenarioResult result);
Prediction prediction_of(Status on_original);
/* NULL stays NULL. */
const char *kept_string(Worker *worker, const char *text);
