/* Where a branch stands in the order of selection. These are facts, so that moving two branches
 * leaves the work on all the others standing. */
#pragma once

#include "synth/work.h"

/* The guarded branch that selection consults just before (-1) or after (1) this one, or NULL. */
const Outcome *neighbour_branch(Work *work, const Outcome *outcome, int direction);
bool branch_comes_before(Work *work, const Outcome *first, const Outcome *second);
/* The branches that selection consults before this one (NULL is after them all), in name order. */
Outcomes earlier_branches(Work *work, const Command *command, const Outcome *outcome);
/* The patch changes one guard, and so nothing of the order. */
bool edits_one_guard_in_place(const Model *mutant);
