/* From an edited rule to the YAML that spells it, keeping as much of the user's as it can. In each,
 * `node` spells `old`, and the result spells `new`. */
#pragma once

#include "model/model.h"
#include "mutate/draft.h"

const Yaml *respell_predicate(Arena *arena, const Yaml *node, const Pred *old, const Pred *new);
/* `node` is the outcome. */
const Yaml *respell_guard(Arena *arena, const Yaml *node, const Guard *old, const Guard *new);
const Yaml *respell_effect(Arena *arena, const Yaml *node, const Effect *old, const Effect *new);
const Yaml *respell_result(Arena *arena, const Yaml *node, const Result *old, const Result *new);
const Yaml *respell_move(Arena *arena, const Yaml *node, const Move *old, const Move *new);
/* `node` is the view. */
const Yaml *respell_ranking(Arena *arena, const Yaml *node, SortKeys old, SortKeys new);
/* `node` is the command. */
const Yaml *respell_branches(Arena *arena, const Yaml *node, Outcomes old, Outcomes new);
/* `node` is the binding. */
const Yaml *respell_reaction(Arena *arena, const Yaml *node, const Reaction *old,
                             const Reaction *new);
