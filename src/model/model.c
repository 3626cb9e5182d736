#include "model/model.h"

#include <stdlib.h>
#include <string.h>

static void patch_set(Arena *arena, Patch *patch, const Rule *rule, const void *replacement)
{
    for (uint32_t i = 0; i < patch->count; i++) {
        if (patch->items[i].rule == rule) {
            UNSHARE(arena, *patch);
            patch->items[i].replacement = replacement;
            return;
        }
    }
    PUSH(arena, *patch, (Edit){rule, replacement});
}

static void overlay_arrivals(Arena *arena, Patch *patch, const Entity *entity, const State *state)
{
    Model model = {.patch = *patch};
    Transitions *arrivals = NEW(arena, Transitions);
    EACH (transition, entity->transitions)
        if (model_move(&model, *transition)->to == state)
            PUSH(arena, *arrivals, *transition);
    patch_set(arena, patch, &state->arrivals, arrivals);
}

bool result_emits(const Result *result, const Event *event)
{
    EACH (emission, result->emits)
        if (emission->event == event)
            return true;
    return false;
}

static void overlay_emitters(Arena *arena, Patch *patch, const Event *event, const Outcome *outcome,
                             bool emits)
{
    Model model = {.patch = *patch};
    Outcomes before = model_emitters(&model, event);
    Outcomes *after = NEW(arena, Outcomes);
    EACH (emitter, before) {
        if (emits && outcome_compare(outcome, *emitter) <= 0) {
            PUSH(arena, *after, outcome);
            emits = false;
        }
        if (*emitter != outcome)
            PUSH(arena, *after, *emitter);
    }
    if (emits)
        PUSH(arena, *after, outcome);
    patch_set(arena, patch, &event->emitters, after);
}

void patch_add(Arena *arena, Patch *patch, const Rule *rule, const void *replacement)
{
    const void *replaced = model_read(&(Model){.patch = *patch}, rule);
    patch_set(arena, patch, rule, replacement);
    if (rule->kind == RULE_MOVE) {
        const Transition *transition = rule->owner;
        const Move *before = replaced;
        const Move *after = replacement;
        if (before->to != after->to) {
            overlay_arrivals(arena, patch, transition->entity, before->to);
            overlay_arrivals(arena, patch, transition->entity, after->to);
        }
    } else if (rule->kind == RULE_RESULT) {
        const Result *before = replaced;
        const Result *after = replacement;
        EACH (emission, before->emits)
            if (!result_emits(after, emission->event))
                overlay_emitters(arena, patch, emission->event, rule->owner, false);
        EACH (emission, after->emits)
            if (!result_emits(before, emission->event))
                overlay_emitters(arena, patch, emission->event, rule->owner, true);
    }
}

Creation result_creation(const Result *result, const Outcome *outcome)
{
    EACH (emission, result->emits) {
        const Field *field = fields_find(emission->event->fields, outcome->instance);
        if (!field)
            continue;
        const Assignment *assignment = assignments_find(emission->payload, field->name);
        return (Creation){emission->event, field, assignment ? assignment->source : NULL};
    }
    return (Creation){0};
}

Creation model_creation(const Model *model, const Outcome *outcome)
{
    return result_creation(model_result(model, outcome), outcome);
}

bool model_admits_state(const Model *model, const Outcome *outcome, const Guard *guard,
                        const State *state)
{
    if (guard->held.count && !states_contain(guard->held, state))
        return false;
    if (guard->state_change == STATE_CHANGE_ANY)
        return true;
    if (!outcome->transition)
        return false;
    const Move *move = model_move(model, outcome->transition);
    return states_contain(move->from, state) &&
           (state != move->to) == (guard->state_change == STATE_CHANGE_YES);
}

bool model_held_states(Arena *arena, const Model *model, const Outcome *outcome, States *states)
{
    const Guard *guard = model_guard(model, outcome);
    if (guard->state_change == STATE_CHANGE_ANY) {
        *states = guard->held;
        states->capacity = states->count;
        return guard->held.count > 0;
    }
    *states = (States){0};
    if (!outcome->transition)
        return true;
    States from = model_move(model, outcome->transition)->from;
    EACH (state, from)
        if (model_admits_state(model, outcome, guard, *state))
            PUSH(arena, *states, *state);
    return true;
}

static int compare_to_holder(const void *actor, const void *item)
{
    const Actor *holder = *(const Actor *const *)item;
    return actor == holder ? 0 : strcmp(((const Actor *)actor)->name, holder->name);
}

bool model_grants(const Model *model, const Actor *actor, const Command *command)
{
    Actors holders = model_holders(model, command);
    return actor && holders.count &&
           bsearch(actor, holders.items, holders.count, sizeof *holders.items, compare_to_holder);
}

bool model_is_system_issued(const Model *model, const Command *command)
{
    Actors holders = model_holders(model, command);
    EACH (holder, holders)
        if (!(*holder)->is_system)
            return false;
    return holders.count > 0;
}

static bool only_answers(const Model *model, const Outcome *outcome)
{
    if (outcome->action != ACTION_NONE && outcome->action != ACTION_PRESERVES)
        return false;
    const Effect *effect = model_effect(model, outcome);
    return !outcome->replays && !effect->sets.count && !effect->affects.count &&
           !model_result(model, outcome)->emits.count;
}

static bool binding_tells_apart(const Model *model, const Binding *binding, const Outcome *first,
                                const Outcome *second)
{
    const Reaction *reaction = model_reaction(model, binding);
    const Policy *policy = reaction_policy(reaction, first);
    if (policy != reaction_policy(reaction, second))
        return true;
    return policy &&
           outcomes_contain(policy->final, first) != outcomes_contain(policy->final, second);
}

bool model_answer_alike(const Model *model, const Outcome *first, const Outcome *second)
{
    /* A branch that preserves its subject refuses when the row is missing; one without does not. */
    if (first->instance_input != second->instance_input || first->entity != second->entity ||
        first->returns != second->returns)
        return false;
    if (!only_answers(model, first) || !only_answers(model, second))
        return false;
    const Result *one = model_result(model, first);
    const Result *other = model_result(model, second);
    if (one->error != other->error || !assignments_equal(one->error_payload, other->error_payload))
        return false;
    if (!one->error)
        return true;
    EACH (binding, first->command->invoked_by)
        if (binding_tells_apart(model, *binding, first, second))
            return false;
    return true;
}

Outcomes model_moved_branches(const Model *model, const Command *command)
{
    Outcomes before = model_branches(&(Model){.spec = model->spec}, command);
    Outcomes after = model_branches(model, command);
    uint32_t first = 0;
    uint32_t end = after.count;
    while (first < end && before.items[first] == after.items[first])
        first++;
    while (first < end && before.items[end - 1] == after.items[end - 1])
        end--;
    return (Outcomes){after.items + first, end - first, end - first};
}
