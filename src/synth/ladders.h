/* Refusals that bound one number from the same side are the rungs of a ladder, and a request that
 * passes the widest passes them all. That the others are narrower is a fact, so moving one of their
 * bounds leaves the scenarios of the later branches standing. */
#pragma once

#include "synth/work.h"

/* earlier_branches, with each ladder's widest rung in place of its first, and no narrower one. */
Outcomes branches_to_pass(Work *work, const Command *command, const Outcome *outcome);
