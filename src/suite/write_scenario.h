#pragma once

#include "suite/suite.h"

/* Adds the scenario as a member of a suite's `scenarios`. It resets the writer's scratch. */
void scenario_write(Text *out, SuiteWriter *writer, Names events, bool uses_shorthand,
                    const Scenario *scenario);
