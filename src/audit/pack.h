/* Deals the distinct scenarios of all mutants into suites in which no id comes twice. */
#pragma once

#include "audit/emission.h"

typedef LIST(Scenarios) PackedScenarios;

/* Sets the placements of each mutant, whose trials hold their bodies. A content that the baseline
 * has stays there, and any other goes under the first id that it came with. So there are as many
 * suites as the most versions that one id has. */
PackedScenarios pack_scenarios(Arena *arena, const Suite *baseline, SuiteEmission *emission);
