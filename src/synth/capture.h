/* How a scenario learns the identity that the implementation minted for a new row. */
#pragma once

#include "synth/script.h"

/* The source of model_creation, as a fact. */
const Source *work_identity_source(Work *work, const Outcome *outcome);
void capture_identity(Script *script, const Answer *answer);

/* Nothing that a unit does depends on which event tells it an identity. So where this fact alone
 * has failed, and the answer is true, the unit need not be written again: only its captures change.
 */
bool capture_can_be_redirected(const Fact *fact, const Model *mutant);
Scenarios capture_redirect(Arena *arena, const Fact *fact, const Model *mutant,
                           Scenarios scenarios);
