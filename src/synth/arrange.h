/* The pieces that plans are built from. */
#pragma once

#include "synth/plan.h"

Pin *act_find_pin(const Act *act, uint32_t slot);
States states_of_one(Arena *arena, const State *state);
Act *act_new(Plan *plan, ActKind kind, Fields inputs);
Act *act_new_send(Plan *plan, const Command *command, const Outcome *outcome);
uint32_t plan_new_slot(Plan *plan, const Entity *entity, const Row *adopted);
/* The newest row that the scenario can name and that is in one of the states, if any is. */
const Row *plan_row_to_adopt(const Plan *plan, const Entity *entity, States states);
/* Arranges a row before `*time`, which moves on with the acts that this inserts. */
bool plan_arrange_row(Plan *plan, const Entity *entity, States states, uint32_t *time,
                      uint32_t *slot);
const Field *command_input_at(const Command *command, const Path *path);
/* Inserts the act at `*time`, after whatever its references need, and moves `*time` past it. */
bool plan_place(Plan *plan, Act *act, uint32_t *time);
void act_address(Plan *plan, Act *act, const Outcome *branch, uint32_t slot);
/* The outcome acts on the slot's row, from one of the states that it can. */
void act_change_row(Plan *plan, Act *act, const Outcome *outcome, uint32_t slot);
States plan_acting_states(const Plan *plan, const Outcome *outcome);
/* A row that no command of ours can make is handed to the implementation instead. */
bool plan_establish(Plan *plan, uint32_t slot, States wanted, uint32_t *time);
/* Brings the row into being, and into one of the states, by `*time`. */
bool plan_lead(Plan *plan, uint32_t slot, uint32_t *time, States wanted);
