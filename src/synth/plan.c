/* Builds and changes a plan's acts. */
#include "synth/arrange.h"

#include <string.h>

/* Far beyond what an implementation that numbers its rows will have reached. */
enum { UNUSED_IDENTITY_SAMPLE = 1048576 };

Plan plan_copy(const Plan *plan)
{
    Plan copy = *plan;
    UNSHARE(copy.arena, copy.acts);
    UNSHARE(copy.arena, copy.slots);
    UNSHARE(copy.arena, copy.mended);
    UNSHARE(copy.arena, copy.added);
    EACH (act, copy.acts) {
        UNSHARE(copy.arena, act->pins);
        act->refuted.capacity = act->refuted.count;
        act->decided.capacity = act->decided.count;
    }
    return copy;
}

uint32_t plan_last(const Plan *plan)
{
    uint32_t index = plan->acts.count - 1;
    while (!plan->acts.items[index].is_last)
        index--;
    return index;
}

static bool ages_rows(const Model *model, const Act *act)
{
    if (act->kind == ACT_SEND)
        EACH (outcome, act->command->outcomes) {
            Guard stored = *model_guard(model, *outcome);
            stored.when = NULL;
            if (guard_reads_now(&stored) &&
                (act->is_last || act->outcome->action != ACTION_CREATES))
                return true;
        }
    return false;
}

int64_t plan_clock(const Plan *plan, uint32_t time)
{
    for (uint32_t i = 0; plan->wait && i <= time; i++)
        if (ages_rows(&plan->script->work->model, &plan->acts.items[i]))
            return plan->script->clock + plan->wait;
    return plan->script->clock;
}

const Touch *act_touch(const Act *act, uint32_t slot)
{
    EACH (touch, act->touches)
        if (touch->slot == slot)
            return touch;
    return NULL;
}

const Bound *act_bound(const Act *act, const Field *input)
{
    EACH (bound, act->bounds)
        if (bound->input == input)
            return bound;
    return NULL;
}

Pin *act_find_pin(const Act *act, uint32_t slot)
{
    EACH (pin, act->pins)
        if (pin->slot == slot)
            return pin;
    return NULL;
}

void act_pin(Plan *plan, Act *act, Pin pin)
{
    Pin *held = act_find_pin(act, pin.slot);
    if (held)
        held->wanted = pin.wanted;
    else
        PUSH(plan->arena, act->pins, pin);
}

const State *plan_state(const Plan *plan, uint32_t slot, uint32_t time)
{
    while (time-- > 0) {
        const Touch *touch = act_touch(&plan->acts.items[time], slot);
        if (touch && (touch->arrives || touch->deletes))
            return touch->arrives;
    }
    const Row *adopted = plan->slots.items[slot].adopted;
    return adopted ? adopted->state : NULL;
}

static bool names_a_row(const Act *act, const Field *input)
{
    const Type *type = type_required(input->type);
    return (act->command && input == act->command->subject_input) ||
           (type->kind == TYPE_NEWTYPE && type->identity_of.count);
}

const Value *plan_sample(const Plan *plan, const Act *act, const Field *input)
{
    const Value **sample = &act->samples[input->index];
    if (*sample)
        return *sample;
    Work *work = plan->script->work;
    uint32_t n = act->first_sample + input->index;
    if (names_a_row(act, input)) {
        if (type_is_number(type_base(input->type)))
            *sample = work_sample(work, input, n + UNUSED_IDENTITY_SAMPLE);
    } else {
        *sample = input->example;
    }
    if (!*sample)
        *sample = work_sample(work, input, n);
    return *sample;
}

States states_of_one(Arena *arena, const State *state)
{
    return (States){arena_copy(arena, (const void *)&state, sizeof(const State *)), 1, 1};
}

Act *act_new(Plan *plan, ActKind kind, Fields inputs)
{
    Act *act = NEW(plan->arena, Act);
    act->kind = kind;
    act->inputs = inputs;
    /* A list of inputs belongs to one command, so acts that share these would sample alike. */
    act->samples = samples_of_record(&plan->script->work->bench->samples, inputs, plan->samples);
    act->first_sample = plan->samples;
    act->subject = act->route_of = NO_SLOT;
    act->repeat = 1;
    /* An odd stride, so that a Boolean differs from the one in the same command's last use. */
    plan->samples += inputs.count | 1;
    return act;
}

Act *act_new_send(Plan *plan, const Command *command, const Outcome *outcome)
{
    Act *act = act_new(plan, ACT_SEND, command->input);
    act->command = command;
    act->outcome = outcome;
    act->guide = outcome && outcome->selector == SELECTOR_UNKNOWN_INSTANCE
                     ? goal_acting_branch(command)
                     : outcome;
    act->sender = route_sender(plan->script->work, command);
    act->caller = script_caller(plan->script, act->sender.actor);
    return act;
}

static void insert(Plan *plan, uint32_t time, const Act *act)
{
    PUSH(plan->arena, plan->acts, *act);
    if (time + 1 == plan->acts.count)
        return;
    Act *place = &plan->acts.items[time];
    memmove(place + 1, place, (plan->acts.count - 1 - time) * sizeof *place);
    *place = *act;
}

uint32_t plan_new_slot(Plan *plan, const Entity *entity, const Row *adopted)
{
    PUSH(plan->arena, plan->slots, (Slot){.entity = entity, .adopted = adopted});
    return plan->slots.count - 1;
}

static bool act_uses(const Act *act, uint32_t slot)
{
    EACH (bound, act->bounds)
        if (bound->slot == slot)
            return true;
    return act->subject == slot || act_find_pin(act, slot) || act_touch(act, slot);
}

bool plan_adopts(const Plan *plan, const Row *row)
{
    EACH (slot, plan->slots)
        if (slot->adopted == row)
            return true;
    return false;
}

const Row *plan_row_to_adopt(const Plan *plan, const Entity *entity, States states)
{
    Rows rows = store_rows(plan->script->world.store, entity);
    const Row *newest = NULL;
    for (uint32_t i = rows.count; plan->adopts && i-- > 0;) {
        const Row *row = rows.items[i];
        if (plan_adopts(plan, row) || !script_spell(plan->script, row->slots[SLOT_IDENTITY]))
            continue;
        if (states.count == 0 || states_contain(states, row->state))
            return row;
        newest = newest ? newest : row;
    }
    return newest;
}

bool plan_arrange_row(Plan *plan, const Entity *entity, States states, uint32_t *time,
                      uint32_t *slot)
{
    const Row *adopted = plan_row_to_adopt(plan, entity, states);
    *slot = plan_new_slot(plan, entity, adopted);
    plan->is_too_deep |= ++plan->depth > REFERENCE_DEPTH_LIMIT;
    bool is_arranged = !plan->is_too_deep && plan_lead(plan, *slot, time, states);
    plan->depth--;
    return is_arranged;
}

static bool bind_parent(Plan *plan, Act *act, const Field *input, const Entity *entity,
                        uint32_t *time)
{
    if (act_bound(act, input) || input->fixture || act->sender.is_system)
        return true;
    uint32_t parent = NO_SLOT;
    bool shares = plan->shares_parents && entity != plan->renewed_parent;
    if (entity == plan->renewed_parent)
        plan->renewed_parent = NULL;
    for (uint32_t slot = plan->slots.count; shares && parent == NO_SLOT && slot--;)
        if (plan->slots.items[slot].entity == entity && !plan->slots.items[slot].is_incidental &&
            !act_uses(act, slot) && plan_state(plan, slot, *time))
            parent = slot;
    plan->has_shared_parent |= parent != NO_SLOT;
    if (parent == NO_SLOT && chain_contains(plan->creating, entity))
        return true;
    if (parent == NO_SLOT && !plan_arrange_row(plan, entity, (States){0}, time, &parent))
        return false;
    PUSH(plan->arena, act->bounds, (Bound){input, parent});
    return true;
}

const Field *command_input_at(const Command *command, const Path *path)
{
    bool is_whole_input = path && path->root == ROOT_INPUT && path->segments.count == 0;
    return is_whole_input ? &command->input.items[path->index] : NULL;
}

/* The goal's own branch may be the one that answers for a reference that names no row. */
static bool must_dangle(const Plan *plan, const Act *act, const Field *input)
{
    const Outcome *branches[] = {act->guide, plan->goal->rival};
    for (size_t i = 0; act->is_last && i < COUNT_OF(branches); i++)
        if (branches[i] && branches[i]->selector == SELECTOR_RELATED)
            EACH (test, model_guard(&plan->script->work->model, branches[i])->related)
                if (!test->predicate && command_input_at(act->command, test->via.path) == input)
                    return true;
    return false;
}

static bool bind_owner(Plan *plan, Act *act, uint32_t *time)
{
    const Outcome *outcome = act->outcome;
    if (!plan->arranges_owners || !outcome || outcome->action != ACTION_CREATES ||
        !outcome->entity->owned_by)
        return true;
    const Relation *relation = outcome->entity->owned_by;
    const Effect *effect = model_effect(&plan->script->work->model, outcome);
    const Assignment *write = assignments_find(effect->sets, relation->via->name);
    const Field *input = write && write->source->kind == SOURCE_PATH
                             ? command_input_at(act->command, write->source->path)
                             : NULL;
    if (!input || relation->source->creators.count == 0 || must_dangle(plan, act, input))
        return true;
    plan->has_owner = true;
    return bind_parent(plan, act, input, relation->source, time);
}

bool entity_has_parents(const Work *work, const Entity *entity)
{
    EACH (creator, entity->creators)
        if (work->catalog->commands[(*creator)->command->index].references.count)
            return true;
    return entity->owned_by != NULL;
}

bool plan_place(Plan *plan, Act *act, uint32_t *time)
{
    if (act->kind == ACT_SEND) {
        const CommandEntry *entry = &plan->script->work->catalog->commands[act->command->index];
        bool is_optional = act->is_last && plan->goal->subject == SUBJECT_NOTHING;
        EACH (via, entry->references) {
            const Field *input = command_input_at(act->command, via->path);
            if (!is_optional && !must_dangle(plan, act, input) &&
                !bind_parent(plan, act, input, via->entity, time))
                return false;
        }
        if (!bind_owner(plan, act, time))
            return false;
    }
    insert(plan, (*time)++, act);
    return plan->acts.count <= ARRANGEMENT_LIMIT;
}

void act_address(Plan *plan, Act *act, const Outcome *branch, uint32_t slot)
{
    const Field *input =
        branch && branch->instance_input ? branch->instance_input : act->command->subject_input;
    act->subject = slot;
    if (input && act->kind == ACT_SEND)
        PUSH(plan->arena, act->bounds, (Bound){input, slot});
}

void act_change_row(Plan *plan, Act *act, const Outcome *outcome, uint32_t slot)
{
    const Move *move =
        outcome->transition ? model_move(&plan->script->work->model, outcome->transition) : NULL;
    States from = move ? move->from : (States){0};
    act_address(plan, act, outcome, slot);
    act_pin(plan, act, (Pin){slot, from, from});
    PUSH(plan->arena, act->touches,
         (Touch){.slot = slot,
                 .affect = OWN_EFFECT,
                 .arrives = move ? move->to : NULL,
                 .deletes = outcome->action == ACTION_DELETES});
}

States plan_acting_states(const Plan *plan, const Outcome *outcome)
{
    if (!outcome || !outcome->transition || !outcome->instance_input)
        return (States){0};
    return model_move(&plan->script->work->model, outcome->transition)->from;
}

static bool add_leg(Plan *plan, uint32_t slot, Leg leg, bool is_of_route, uint32_t *time)
{
    const Outcome *outcome = leg.outcome;
    Act *act = act_new_send(plan, outcome->command, outcome);
    bool is_of_set = leg.affect != OWN_EFFECT || (leg.from && !outcome->instance_input);
    act->route_of = is_of_route ? slot : NO_SLOT;
    PUSH(plan->arena, act->touches, (Touch){slot, leg.affect, is_of_set, !leg.from, leg.to, false});
    if (leg.from)
        act_pin(plan, act,
                (Pin){slot, states_of_one(plan->arena, leg.from),
                      states_of_one(plan->arena, leg.from)});
    if (leg.from && !is_of_set)
        act_address(plan, act, outcome, slot);
    const Chain *creating = plan->creating;
    plan->creating = chain_add(plan->arena, creating, plan->slots.items[slot].entity);
    bool is_placed = true;
    if (is_of_set && outcome->instance_input) {
        uint32_t subject = NO_SLOT;
        is_placed = !chain_contains(creating, plan->slots.items[slot].entity) &&
                    plan_arrange_row(plan, outcome->entity, plan_acting_states(plan, outcome), time,
                                     &subject);
        if (is_placed)
            plan->slots.items[subject].is_incidental = leg.from == NULL;
        act_change_row(plan, act, outcome, subject);
    }
    is_placed = is_placed && plan_place(plan, act, time);
    plan->creating = creating;
    return is_placed;
}

/* Only the system, a binding or another component can send one of them. */
static bool is_out_of_our_hands(Work *work, Outcomes outcomes)
{
    const Component *scope = work->options.component;
    EACH (outcome, outcomes) {
        const Command *command = (*outcome)->command;
        Sender sender = route_sender(work, command);
        if (sender.is_withheld && (sender.is_system || command->invoked_by.count ||
                                   (scope && !component_handles(scope, command))))
            return true;
    }
    return false;
}

static bool may_establish(Work *work, const Entity *entity)
{
    if (!entity->creators.count || entity->is_provided ||
        is_out_of_our_hands(work, entity->creators))
        return true;
    EACH (transition, entity->transitions)
        if (is_out_of_our_hands(work, (*transition)->performers))
            return true;
    return false;
}

bool plan_establish(Plan *plan, uint32_t slot, States wanted, uint32_t *time)
{
    const Entity *entity = plan->slots.items[slot].entity;
    Act *act = act_new(plan, ACT_ESTABLISH, entity->slots);
    bool starts_there = wanted.count == 0 || states_contain(wanted, entity->initial);
    act->route_of = slot;
    PUSH(plan->arena, act->touches,
         (Touch){.slot = slot,
                 .creates = true,
                 .arrives = starts_there ? entity->initial : wanted.items[0]});
    return plan_place(plan, act, time);
}

bool plan_lead(Plan *plan, uint32_t slot, uint32_t *time, States wanted)
{
    const State *state = plan_state(plan, slot, *time);
    if (state && (wanted.count == 0 || states_contain(wanted, state)))
        return true;
    Slot row = plan->slots.items[slot];
    Legs legs;
    if (!route_find(plan->script->work,
                    (RouteQuery){row.entity, state, row.creator, wanted, plan->banned}, &legs))
        return !state && may_establish(plan->script->work, row.entity) &&
               plan_establish(plan, slot, wanted, time);
    EACH (leg, legs)
        if (!add_leg(plan, slot, *leg, true, time))
            return false;
    return true;
}

bool plan_reroute(Plan *plan, uint32_t slot, bool keeps_creation)
{
    uint32_t kept = 0;
    EACH (act, plan->acts)
        if (act->route_of != slot || (keeps_creation && act_touch(act, slot)->creates))
            plan->acts.items[kept++] = *act;
    plan->acts.count = kept;
    for (uint32_t time = 0; time < plan->acts.count; time++) {
        const Act *act = &plan->acts.items[time];
        const Touch *touch = act_touch(act, slot);
        const Pin *pin = act_find_pin(act, slot);
        if (act_uses(act, slot) && !(touch && touch->creates) &&
            !plan_lead(plan, slot, &time, pin ? pin->wanted : (States){0}))
            return false;
    }
    return true;
}

bool plan_add_row(Plan *plan, const Entity *entity, uint32_t time, uint32_t *slot)
{
    *slot = plan_new_slot(plan, entity, NULL);
    if (!plan_lead(plan, *slot, &time, (States){0}))
        return false;
    /* A new route is laid before the first act that uses the row, so one has to. */
    Act *anchor = act_new(plan, ACT_PAUSE, (Fields){0});
    act_pin(plan, anchor, (Pin){.slot = *slot});
    return plan_place(plan, anchor, &time);
}

bool plan_add_set_writer(Plan *plan, Leg leg, uint32_t slot, uint32_t time)
{
    return !route_sender(plan->script->work, leg.outcome->command).is_withheld &&
           add_leg(plan, slot, leg, false, &time);
}

bool plan_add_writer(Plan *plan, const Outcome *writer, uint32_t slot, uint32_t time,
                     Repetition repetition, const State *state)
{
    uint32_t repeat = repetition.runs;
    enum { SEPARATE_RUN_LIMIT = 4 };
    /* An act that is often repeated stands as its first run and its last, and the solver guards
     * both. */
    for (uint32_t left = repeat; left > 0;) {
        Act *act = act_new_send(plan, writer->command, writer);
        if (act->sender.is_withheld)
            return false;
        act_change_row(plan, act, writer, slot);
        if (state)
            act_pin(plan, act, (Pin){.slot = slot, .wanted = states_of_one(plan->arena, state)});
        act->repeat = left > 1 && repeat > SEPARATE_RUN_LIMIT ? left - 1 : 1;
        act->lessons = repeat > 1 ? LESSON_GUIDE | LESSON_ALL_EARLIER : 0;
        act->counts_by_one = repetition.counts_by_one;
        left -= act->repeat;
        if (!plan_place(plan, act, &time))
            return false;
    }
    return true;
}
