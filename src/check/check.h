/* The validation rules that need no source text, for the original and for mutants alike. */
#pragma once

#include "model/model.h"

/* The formats at which the meaning of a valid document changed. */
enum {
    FORMAT_SOURCED_EVENTS = 4,
    FORMAT_GENERATED_WRITES = 14,
    FORMAT_PRESENT_INPUTS = 16,
    FORMAT_ONE_PRECEDENCE = 27,
    FORMAT_DECLARED_PRECEDENCE = 29,
};

/* Every rule, over every declaration. */
void check_model(const Model *model, Diags *diags);
/* Only the rules that the patch can break, given that the unedited model is valid. The first error
 * is the one that check_model would give first. */
void check_patch(const Model *model, Diags *diags);

/* By state index: whether transitions lead to it from the initial state. */
const bool *lifecycle_reachable(Arena *arena, const Model *model, const Entity *entity);
/* Every path that the outcome's predicates and value sources read. */
void outcome_collect_paths(Arena *arena, const Model *model, const Outcome *outcome, Paths *paths);
