/* A goal's first plan: its last request, and the rows that this needs. */
#include "synth/arrange.h"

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
    if (!plan_arrange_row(plan, act->guide->entity, (States){0}, time, &holder))
        return false;
    const Source *source = work_identity_source(plan->script->work, act->guide);
    const Field *input =
        source && source->kind == SOURCE_PATH ? command_input_at(act->command, source->path) : NULL;
    act_pin(plan, act, (Pin){.slot = holder});
    act->taken = holder;
    act->lessons |= input ? 0 : LESSON_TAKEN_IDENTITY;
    if (input)
        PUSH(plan->arena, act->bounds, (Bound){input, holder});
    return true;
}

/* The creation is taken out of the row's route, so that no repair replaces it. */
static bool arrange_creating_prelude(Plan *plan, uint32_t slot, uint32_t *time)
{
    plan->slots.items[slot].creator = plan->goal->prelude;
    if (!plan_lead(plan, slot, time, (States){0}))
        return false;
    EACH (act, plan->acts)
        if (act->route_of == slot && act->outcome == plan->goal->prelude) {
            act->route_of = NO_SLOT;
            act->is_prelude = true;
            return true;
        }
    return false;
}

static bool arrange_prelude(Plan *plan, uint32_t slot, uint32_t *time)
{
    const Outcome *outcome = plan->goal->prelude;
    if (outcome->action == ACTION_CREATES)
        return arrange_creating_prelude(plan, slot, time);
    Act *act = act_new_send(plan, outcome->command, outcome);
    act->is_prelude = true;
    act_change_row(plan, act, outcome, slot);
    return plan_lead(plan, slot, time, plan_acting_states(plan, outcome)) &&
           plan_place(plan, act, time);
}

static bool arrange_subject(Plan *plan, Act *act, uint32_t *time)
{
    const Goal *goal = plan->goal;
    const Outcome *guide = act->guide;
    bool acts = guide && guide->instance_input;
    const Entity *entity = acts ? guide->entity : act->command->subject_entity;
    if (goal->subject == SUBJECT_TAKEN)
        return guide && arrange_taken_identity(plan, act, time);
    if (goal->subject != SUBJECT_ARRANGED || !entity || (guide && guide->action == ACTION_CREATES))
        return true;
    /* A refusal shows most against a row that the command would otherwise have changed. */
    const Outcome *acting = acts ? guide : goal_acting_branch(act->command);
    States wanted =
        goal->state ? states_of_one(plan->arena, goal->state) : plan_acting_states(plan, acting);
    Pin pin = {.wanted = wanted, .allowed = goal->state || acts ? wanted : (States){0}};
    pin.slot = plan_new_slot(plan, entity,
                             goal->row ? goal->row : plan_row_to_adopt(plan, entity, wanted));
    if (goal->prelude && !goal->other_count && !arrange_prelude(plan, pin.slot, time))
        return false;
    if (!plan_lead(plan, pin.slot, time, wanted)) {
        pin.wanted = (States){0};
        if (pin.allowed.count || !plan_lead(plan, pin.slot, time, pin.wanted))
            return false;
    }
    act_address(plan, act, guide, pin.slot);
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

static Act *last_act(Plan *plan)
{
    const Goal *goal = plan->goal;
    Act *act = goal->command ? act_new_send(plan, goal->command, goal->outcome)
                             : act_new(plan, ACT_PAUSE, (Fields){0});
    act->guide = goal->guide;
    act->only_reaches = goal->only_reaches;
    act->is_last = true;
    if (goal->overrides_actor) {
        act->sender = (Sender){.actor = goal->actor};
        act->caller = script_caller(plan->script, goal->actor);
    }
    return act;
}

/* A row of the plan's own if there is one, as the event most likely names that. */
static bool arrange_invoked_row(Plan *plan, const Entity *entity, uint32_t *trigger, uint32_t *slot)
{
    States states = plan_acting_states(plan, plan->goal->invoked);
    *slot = plan->slots.count;
    while ((*slot)-- > 0 && plan->slots.items[*slot].entity != entity)
        continue;
    if (*slot != NO_SLOT && (act_touch(&plan->acts.items[*trigger], *slot) ||
                             act_find_pin(&plan->acts.items[*trigger], *slot)))
        return true;
    if (*slot == NO_SLOT)
        *slot = plan_new_slot(plan, entity, plan_row_to_adopt(plan, entity, states));
    if (plan->goal->establishes_invoked_row && !plan_state(plan, *slot, *trigger) &&
        !plan_establish(plan, *slot, states, trigger))
        return false;
    if (!plan_lead(plan, *slot, trigger, states))
        return false;
    act_pin(plan, &plan->acts.items[*trigger], (Pin){.slot = *slot, .wanted = states});
    return true;
}

static bool add_invocation(Plan *plan, uint32_t time)
{
    const Outcome *outcome = plan->goal->invoked;
    Act *act = act_new(plan, ACT_INVOKED, outcome->command->input);
    act->command = outcome->command;
    act->outcome = act->guide = outcome;
    const Entity *entity = outcome->instance_input ? outcome->entity : act->command->subject_entity;
    uint32_t trigger = time - 1;
    if (entity && outcome->action != ACTION_CREATES &&
        !arrange_invoked_row(plan, entity, &trigger, &act->subject))
        return false;
    time = trigger + 1;
    return plan_place(plan, act, &time);
}

bool plan_start(Plan *plan)
{
    const Goal *goal = plan->goal;
    uint32_t time = 0;
    Act *act = last_act(plan);
    if (act->sender.is_withheld || (act->command && !arrange_subject(plan, act, &time)))
        return false;
    for (uint32_t i = 0; i < goal->other_count; i++) {
        const Row *adopted = i == 0 && goal->other_row
                                 ? goal->other_row
                                 : plan_row_to_adopt(plan, goal->others, goal->other_states);
        uint32_t slot = plan_new_slot(plan, goal->others, adopted);
        if ((i == 0 && goal->prelude && !arrange_prelude(plan, slot, &time)) ||
            !plan_lead(plan, slot, &time, goal->other_states))
            return false;
        act_pin(plan, act, (Pin){.slot = slot, .wanted = goal->other_states});
        PUSH(plan->arena, plan->others, slot);
    }
    if (act->outcome && act->outcome->action == ACTION_CREATES && !act->only_reaches)
        PUSH(plan->arena, act->touches,
             (Touch){.slot = plan_new_slot(plan, act->outcome->entity, NULL),
                     .affect = OWN_EFFECT,
                     .creates = true,
                     .arrives = model_effect(&plan->script->work->model, act->outcome)->into});
    return plan_place(plan, act, &time) && (!goal->invoked || add_invocation(plan, time));
}
