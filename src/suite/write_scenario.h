#pragma once

#include "suite/suite.h"

/* Adds the scenario as a member of a suite's `scenarios`. It resets `scratch`. */
void scenario_write(Text *out, Arena *scratch, Names events, bool uses_shorthand,
                    const Scenario *scenario);
