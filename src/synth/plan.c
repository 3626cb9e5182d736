/* Builds and changes a plan's acts. */
#include "synth/plan.h"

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

static Pin *find_pin(const Act *act, uint32_t slot)
{
    EACH (pin, act->pins)
        if (pin->slot == slot)
            return pin;
    return NULL;
}

void act_pin(Plan *plan, Act *act, Pin pin)
{
    Pin *held = find_pin(act, pin.slot);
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
    Arena *arena = plan->script->work->arena;
    uint32_t n = act->first_sample + input->index;
    if (names_a_row(act, input)) {
        if (type_is_number(type_base(input->type)))
            *sample = value_sample(arena, input->type, input->name, n + UNUSED_IDENTITY_SAMPLE);
    } else {
        *sample = input->example;
    }
    if (!*sample)
        *sample = value_sample(arena, input->type, input->name, n);
    return *sample;
}

static States only(Arena *arena, const State *state)
{
    return (States){arena_copy(arena, (const void *)&state, sizeof(const State *)), 1, 1};
}

static Act new_act(Plan *plan, ActKind kind, Fields inputs)
{
    Act act = {.kind = kind,
               .inputs = inputs,
               .samples = NEW_ARRAY(plan->arena, const Value *, inputs.count),
               .first_sample = plan->samples,
               .subject = NO_SLOT,
               .route_of = NO_SLOT,
               .repeat = 1};
    /* An odd stride, so that a Boolean differs from the one in the same command's last use. */
    plan->samples += inputs.count | 1;
    return act;
}

static Act new_send(Plan *plan, const Command *command, const Outcome *outcome)
{
    Act act = new_act(plan, ACT_SEND, command->input);
    act.command = command;
    act.outcome = outcome;
    act.guide = outcome && outcome->selector == SELECTOR_UNKNOWN_INSTANCE
                    ? goal_acting_branch(command)
                    : outcome;
    act.sender = route_sender(plan->script->work, command);
    act.caller = script_caller(plan->script, act.sender.actor);
    return act;
}

static void insert(Plan *plan, uint32_t time, Act act)
{
    PUSH(plan->arena, plan->acts, act);
    Act *place = &plan->acts.items[time];
    memmove(place + 1, place, (plan->acts.count - 1 - time) * sizeof *place);
    *place = act;
}

static uint32_t new_slot(Plan *plan, const Entity *entity, const Row *adopted)
{
    PUSH(plan->arena, plan->slots, (Slot){.entity = entity, .adopted = adopted});
    return plan->slots.count - 1;
}

static bool act_uses(const Act *act, uint32_t slot)
{
    EACH (bound, act->bounds)
        if (bound->slot == slot)
            return true;
    return act->subject == slot || find_pin(act, slot) || act_touch(act, slot);
}

bool plan_adopts(const Plan *plan, const Row *row)
{
    EACH (slot, plan->slots)
        if (slot->adopted == row)
            return true;
    return false;
}

/* The newest row that the scenario can name and that is in one of the states, if any is. */
static const Row *row_to_adopt(const Plan *plan, const Entity *entity, States states)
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

static bool lead(Plan *plan, uint32_t slot, uint32_t *time, States wanted);

/* Arranges a row before `*time`, which moves on with the acts that this inserts. */
static bool arrange_row(Plan *plan, const Entity *entity, States states, uint32_t *time,
                        uint32_t *slot)
{
    const Row *adopted = row_to_adopt(plan, entity, states);
    *slot = new_slot(plan, entity, adopted);
    plan->is_too_deep |= ++plan->depth > REFERENCE_DEPTH_LIMIT;
    bool is_arranged = !plan->is_too_deep && lead(plan, *slot, time, states);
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
    if (parent == NO_SLOT && !arrange_row(plan, entity, (States){0}, time, &parent))
        return false;
    PUSH(plan->arena, act->bounds, (Bound){input, parent});
    return true;
}

static const Field *input_at(const Command *command, const Path *path)
{
    bool is_whole_input = path && path->root == ROOT_INPUT && path->segments.count == 0;
    return is_whole_input ? &command->input.items[path->index] : NULL;
}

/* The goal's own branch may be the one that answers for a reference that names no row. */
static bool must_dangle(const Plan *plan, const Act *act, const Field *input)
{
    if (!act->is_last || !act->guide || act->guide->selector != SELECTOR_RELATED)
        return false;
    EACH (test, model_guard(&plan->script->work->model, act->guide)->related)
        if (!test->predicate && input_at(act->command, test->via.path) == input)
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
                             ? input_at(act->command, write->source->path)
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

/* Inserts the act at `*time`, after whatever its references need, and moves `*time` past it. */
static bool place(Plan *plan, Act act, uint32_t *time)
{
    if (act.kind == ACT_SEND) {
        const CommandEntry *entry = &plan->script->work->catalog->commands[act.command->index];
        bool is_optional = act.is_last && plan->goal->subject == SUBJECT_NOTHING;
        EACH (via, entry->references) {
            const Field *input = input_at(act.command, via->path);
            if (!is_optional && !must_dangle(plan, &act, input) &&
                !bind_parent(plan, &act, input, via->entity, time))
                return false;
        }
        if (!bind_owner(plan, &act, time))
            return false;
    }
    insert(plan, (*time)++, act);
    return plan->acts.count <= ARRANGEMENT_LIMIT;
}

static void address(Plan *plan, Act *act, const Outcome *branch, uint32_t slot)
{
    const Field *input =
        branch && branch->instance_input ? branch->instance_input : act->command->subject_input;
    act->subject = slot;
    if (input && act->kind == ACT_SEND)
        PUSH(plan->arena, act->bounds, (Bound){input, slot});
}

/* The outcome acts on the slot's row, from one of the states that it can. */
static void act_on(Plan *plan, Act *act, const Outcome *outcome, uint32_t slot)
{
    const Move *move =
        outcome->transition ? model_move(&plan->script->work->model, outcome->transition) : NULL;
    States from = move ? move->from : (States){0};
    address(plan, act, outcome, slot);
    act_pin(plan, act, (Pin){slot, from, from});
    PUSH(plan->arena, act->touches,
         (Touch){.slot = slot,
                 .affect = OWN_EFFECT,
                 .arrives = move ? move->to : NULL,
                 .deletes = outcome->action == ACTION_DELETES});
}

static States acting_states(const Plan *plan, const Outcome *outcome)
{
    if (!outcome || !outcome->transition || !outcome->instance_input)
        return (States){0};
    return model_move(&plan->script->work->model, outcome->transition)->from;
}

static bool add_leg(Plan *plan, uint32_t slot, Leg leg, uint32_t *time)
{
    const Outcome *outcome = leg.outcome;
    Act act = new_send(plan, outcome->command, outcome);
    bool is_of_set = leg.affect != OWN_EFFECT || (leg.from && !outcome->instance_input);
    act.route_of = slot;
    PUSH(plan->arena, act.touches, (Touch){slot, leg.affect, is_of_set, !leg.from, leg.to, false});
    if (leg.from)
        act_pin(plan, &act, (Pin){slot, only(plan->arena, leg.from), only(plan->arena, leg.from)});
    if (leg.from && !is_of_set)
        address(plan, &act, outcome, slot);
    const Chain *creating = plan->creating;
    plan->creating = chain_add(plan->arena, creating, plan->slots.items[slot].entity);
    bool is_placed = true;
    if (is_of_set && outcome->instance_input) {
        uint32_t subject = NO_SLOT;
        is_placed =
            !chain_contains(creating, plan->slots.items[slot].entity) &&
            arrange_row(plan, outcome->entity, acting_states(plan, outcome), time, &subject);
        if (is_placed)
            plan->slots.items[subject].is_incidental = leg.from == NULL;
        act_on(plan, &act, outcome, subject);
    }
    is_placed = is_placed && place(plan, act, time);
    plan->creating = creating;
    return is_placed;
}

static bool only_the_system_sends(Work *work, Outcomes outcomes)
{
    EACH (outcome, outcomes) {
        Sender sender = route_sender(work, (*outcome)->command);
        if (sender.is_withheld && (sender.is_system || (*outcome)->command->invoked_by.count))
            return true;
    }
    return false;
}

static bool may_establish(Work *work, const Entity *entity)
{
    if (!entity->creators.count || entity->is_provided || work->options.component ||
        only_the_system_sends(work, entity->creators))
        return true;
    EACH (transition, entity->transitions)
        if (only_the_system_sends(work, (*transition)->performers))
            return true;
    return false;
}

/* A row that no command of ours can make is handed to the implementation instead. */
static bool establish(Plan *plan, uint32_t slot, States wanted, uint32_t *time)
{
    const Entity *entity = plan->slots.items[slot].entity;
    Act act = new_act(plan, ACT_ESTABLISH, entity->slots);
    bool starts_there = wanted.count == 0 || states_contain(wanted, entity->initial);
    act.route_of = slot;
    PUSH(plan->arena, act.touches,
         (Touch){.slot = slot,
                 .creates = true,
                 .arrives = starts_there ? entity->initial : wanted.items[0]});
    return place(plan, act, time);
}

/* Brings the row into being, and into one of the states, by `*time`. */
static bool lead(Plan *plan, uint32_t slot, uint32_t *time, States wanted)
{
    const State *state = plan_state(plan, slot, *time);
    if (state && (wanted.count == 0 || states_contain(wanted, state)))
        return true;
    Slot row = plan->slots.items[slot];
    Legs legs;
    if (!route_find(plan->script->work,
                    (RouteQuery){row.entity, state, row.creator, wanted, plan->banned}, &legs))
        return !state && may_establish(plan->script->work, row.entity) &&
               establish(plan, slot, wanted, time);
    EACH (leg, legs)
        if (!add_leg(plan, slot, *leg, time))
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
        const Pin *pin = find_pin(act, slot);
        if (act_uses(act, slot) && !(touch && touch->creates) &&
            !lead(plan, slot, &time, pin ? pin->wanted : (States){0}))
            return false;
    }
    return true;
}

bool plan_add_row(Plan *plan, const Entity *entity, uint32_t time, uint32_t *slot)
{
    *slot = new_slot(plan, entity, NULL);
    if (!lead(plan, *slot, &time, (States){0}))
        return false;
    /* A new route is laid before the first act that uses the row, so one has to. */
    Act anchor = new_act(plan, ACT_PAUSE, (Fields){0});
    act_pin(plan, &anchor, (Pin){.slot = *slot});
    return place(plan, anchor, &time);
}

bool plan_add_writer(Plan *plan, const Outcome *writer, uint32_t slot, uint32_t time,
                     Repetition repetition, const State *state)
{
    uint32_t repeat = repetition.runs;
    enum { SEPARATE_RUN_LIMIT = 4 };
    /* An act that is often repeated stands as its first run and its last, and the solver guards
     * both. */
    for (uint32_t left = repeat; left > 0;) {
        Act act = new_send(plan, writer->command, writer);
        if (act.sender.is_withheld)
            return false;
        act_on(plan, &act, writer, slot);
        if (state)
            act_pin(plan, &act, (Pin){.slot = slot, .wanted = only(plan->arena, state)});
        act.repeat = left > 1 && repeat > SEPARATE_RUN_LIMIT ? left - 1 : 1;
        act.lessons = repeat > 1 ? LESSON_GUIDE | LESSON_ALL_EARLIER : 0;
        act.counts_by_one = repetition.counts_by_one;
        left -= act.repeat;
        if (!place(plan, act, &time))
            return false;
    }
    return true;
}

const Outcome *goal_acting_branch(const Command *command)
{
    const Outcome *acting = NULL;
    EACH (outcome, command->outcomes) {
        if ((*outcome)->is_refusal || !(*outcome)->instance_input)
            continue;
        if (!acting || (acting->action == ACTION_PRESERVES) ||
            (acting->selector == SELECTOR_EXTERNAL && (*outcome)->action != ACTION_PRESERVES))
            acting = *outcome;
    }
    return acting;
}

static bool arrange_taken_identity(Plan *plan, Act *act, uint32_t *time)
{
    uint32_t holder;
    if (!arrange_row(plan, act->guide->entity, (States){0}, time, &holder))
        return false;
    const Source *source = work_creation(plan->script->work, act->guide).source;
    const Field *input =
        source && source->kind == SOURCE_PATH ? input_at(act->command, source->path) : NULL;
    act_pin(plan, act, (Pin){.slot = holder});
    act->taken = holder;
    act->lessons |= input ? 0 : LESSON_TAKEN_IDENTITY;
    if (input)
        PUSH(plan->arena, act->bounds, (Bound){input, holder});
    return true;
}

static bool arrange_prelude(Plan *plan, uint32_t slot, uint32_t *time)
{
    const Outcome *outcome = plan->goal->prelude;
    Act act = new_send(plan, outcome->command, outcome);
    act.is_prelude = true;
    act_on(plan, &act, outcome, slot);
    return lead(plan, slot, time, acting_states(plan, outcome)) && place(plan, act, time);
}

static bool arrange_subject(Plan *plan, Act *act, uint32_t *time)
{
    const Goal *goal = plan->goal;
    const Outcome *guide = act->guide;
    bool acts = guide && guide->instance_input;
    const Entity *entity = acts ? guide->entity : act->command->subject_entity;
    if (goal->subject == SUBJECT_TAKEN)
        return arrange_taken_identity(plan, act, time);
    if (goal->subject != SUBJECT_ARRANGED || !entity || (guide && guide->action == ACTION_CREATES))
        return true;
    /* A refusal shows most against a row that the command would otherwise have changed. */
    const Outcome *acting = acts ? guide : goal_acting_branch(act->command);
    States wanted = goal->state ? only(plan->arena, goal->state) : acting_states(plan, acting);
    Pin pin = {.wanted = wanted, .allowed = goal->state || acts ? wanted : (States){0}};
    pin.slot = new_slot(plan, entity, goal->row ? goal->row : row_to_adopt(plan, entity, wanted));
    if (goal->prelude && !goal->other_count && !arrange_prelude(plan, pin.slot, time))
        return false;
    if (!lead(plan, pin.slot, time, wanted)) {
        pin.wanted = (States){0};
        if (pin.allowed.count || !lead(plan, pin.slot, time, pin.wanted))
            return false;
    }
    address(plan, act, guide, pin.slot);
    act_pin(plan, act, pin);
    if (acts && guide == act->outcome && !act->only_reaches)
        PUSH(plan->arena, act->touches,
             (Touch){.slot = pin.slot,
                     .affect = OWN_EFFECT,
                     .arrives = guide->transition
                                    ? model_move(&plan->script->work->model, guide->transition)->to
                                    : NULL});
    return true;
}

static Act last_act(Plan *plan)
{
    const Goal *goal = plan->goal;
    Act act = goal->command ? new_send(plan, goal->command, goal->outcome)
                            : new_act(plan, ACT_PAUSE, (Fields){0});
    act.guide = goal->guide;
    act.only_reaches = goal->only_reaches;
    act.is_last = true;
    if (goal->overrides_actor) {
        act.sender = (Sender){.actor = goal->actor};
        act.caller = script_caller(plan->script, goal->actor);
    }
    return act;
}

/* A row of the plan's own if there is one, as the event most likely names that. */
static bool arrange_invoked_row(Plan *plan, const Entity *entity, uint32_t *trigger, uint32_t *slot)
{
    States states = acting_states(plan, plan->goal->invoked);
    *slot = plan->slots.count;
    while ((*slot)-- > 0 && plan->slots.items[*slot].entity != entity)
        continue;
    if (*slot != NO_SLOT && (act_touch(&plan->acts.items[*trigger], *slot) ||
                             find_pin(&plan->acts.items[*trigger], *slot)))
        return true;
    if (*slot == NO_SLOT)
        *slot = new_slot(plan, entity, row_to_adopt(plan, entity, states));
    if (plan->goal->establishes_invoked_row && !plan_state(plan, *slot, *trigger) &&
        !establish(plan, *slot, states, trigger))
        return false;
    if (!lead(plan, *slot, trigger, states))
        return false;
    act_pin(plan, &plan->acts.items[*trigger], (Pin){.slot = *slot, .wanted = states});
    return true;
}

static bool add_invocation(Plan *plan, uint32_t time)
{
    const Outcome *outcome = plan->goal->invoked;
    Act act = new_act(plan, ACT_INVOKED, outcome->command->input);
    act.command = outcome->command;
    act.outcome = act.guide = outcome;
    const Entity *entity = outcome->instance_input ? outcome->entity : act.command->subject_entity;
    uint32_t trigger = time - 1;
    if (entity && outcome->action != ACTION_CREATES &&
        !arrange_invoked_row(plan, entity, &trigger, &act.subject))
        return false;
    time = trigger + 1;
    return place(plan, act, &time);
}

bool plan_start(Plan *plan)
{
    const Goal *goal = plan->goal;
    uint32_t time = 0;
    Act act = last_act(plan);
    if (act.sender.is_withheld || (act.command && !arrange_subject(plan, &act, &time)))
        return false;
    for (uint32_t i = 0; i < goal->other_count; i++) {
        const Row *adopted = i == 0 && goal->other_row
                                 ? goal->other_row
                                 : row_to_adopt(plan, goal->others, goal->other_states);
        uint32_t slot = new_slot(plan, goal->others, adopted);
        if ((i == 0 && goal->prelude && !arrange_prelude(plan, slot, &time)) ||
            !lead(plan, slot, &time, goal->other_states))
            return false;
        act_pin(plan, &act, (Pin){.slot = slot, .wanted = goal->other_states});
        PUSH(plan->arena, plan->others, slot);
    }
    if (act.outcome && act.outcome->action == ACTION_CREATES && !act.only_reaches)
        PUSH(plan->arena, act.touches,
             (Touch){.slot = new_slot(plan, act.outcome->entity, NULL),
                     .affect = OWN_EFFECT,
                     .creates = true,
                     .arrives = model_effect(&plan->script->work->model, act.outcome)->into});
    return place(plan, act, &time) && (!goal->invoked || add_invocation(plan, time));
}
