#include "synth/trigger.h"

enum { EMITTER_LIMIT = 4, CHAIN_LIMIT = 3 };

Trigger trigger_answered_by(const Binding *binding, const Outcome *outcome, uint32_t times)
{
    Trigger trigger = {.binding = binding, .wanted = outcome};
    if (outcome->selector == SELECTOR_EXTERNAL)
        trigger.forcing = (Forcing){outcome, times};
    return trigger;
}

static const Value *first_payload(Publications events, const Event *event)
{
    EACH (published, events)
        if (published->event == event)
            return published->payload;
    return NULL;
}

static bool is_as_wanted(Trigger *trigger)
{
    trigger->invocation = NULL;
    trigger->invocation_count = 0;
    if (!trigger->payload || !trigger->dispatch ||
        bindings_contain(trigger->dispatch->stalled, trigger->binding))
        return false;
    EACH (invocation, trigger->dispatch->invocations)
        if (invocation->binding == trigger->binding && trigger->invocation_count++ == 0)
            trigger->invocation = invocation;
    if (trigger->is_silent || !trigger->invocation)
        return trigger->is_silent && !trigger->invocation;
    const Outcome *answered = trigger->invocation->outcome;
    return answered && (trigger->wanted ? answered == trigger->wanted
                                        : trigger->takes_any_answer || !answered->is_refusal);
}

typedef struct Firing {
    const Trigger *trigger;
    const Pred *where;
} Firing;

static const Formula *event_is_as_wanted(Terms *terms, const Goal *goal)
{
    const Firing *firing = goal->data;
    const Trigger *trigger = firing->trigger;
    Solver *solver = terms_solver(terms);
    const TermScope *scope = terms_event_scope(terms);
    /* A delivery sends every field, whether or not a rule reads it. */
    EACH (param, goal->params)
        terms_param(terms, param);
    const Formula *formula =
        trigger->near_miss ? near_miss_differs(solver, firing->where, *trigger->near_miss, scope)
        : firing->where ? formula_pred(solver, firing->where, scope, truth_of(!trigger->is_silent))
                        : formula_constant(true);
    return trigger->variations.count
               ? formula_and(solver, formula, variations_sought(terms, trigger->variations, scope))
               : formula;
}

static Name context_param(Work *work, const Field *field)
{
    return name_intern(work_join(work, "context.", field->name, NULL));
}

static Fields delivery_params(Work *work, const Binding *binding)
{
    Fields params = binding->event->fields;
    UNSHARE(work->scratch, params);
    EACH (field, binding->context_fields) {
        Field param = {
            .name = context_param(work, field), .type = field->type, .index = params.count};
        PUSH(work->scratch, params, param);
    }
    return params;
}

static const Value *delivered_record(Work *work, const Value *params, Fields fields,
                                     bool is_context)
{
    Members members = {0};
    EACH (field, fields) {
        const Value *value =
            value_member(params, is_context ? context_param(work, field) : field->name);
        if (value)
            PUSH(work->arena, members, (Member){field->name, value});
    }
    return value_object(work->arena, members);
}

/* The format has room for plain values alone here. */
static bool deliver(Trigger *trigger, const Reached *reached)
{
    Script *script = &trigger->script;
    *script = reached->after;
    Work *work = script->work;
    const Binding *binding = trigger->binding;
    if (reached->params && !reached->params->is_plain)
        return false;
    Dispatch *dispatch = NEW(work->arena, Dispatch);
    dispatch->now = work->catalog->now;
    dispatch->authority = binding->context_authority;
    dispatch->context = delivered_record(work, reached->params, binding->context_fields, true);
    if (trigger->forcing.outcome)
        PUSH(work->arena, dispatch->forcings, trigger->forcing);
    trigger->before = script->world;
    trigger->dispatch = dispatch;
    trigger->payload = delivered_record(work, reached->params, binding->event->fields, false);
    Published published = {binding->event, trigger->payload};
    Interp interp = script_interp(script);
    script_force(script, trigger->forcing);
    *script_add(script) = (Step){.kind = STEP_DELIVER_EVENT,
                                 .subject = binding->event->name,
                                 .qualifier = binding->context_authority,
                                 .values = trigger->payload,
                                 .extra = dispatch->context};
    script_absorb(
        script, dispatch,
        interp_dispatch(&interp, script->world, (Publications){&published, 1, 1}, dispatch));
    /* Counts add up the sends, and this was none. */
    script->events_are_murky = true;
    return is_as_wanted(trigger);
}

static bool reach_trigger(const Script *script, Trigger *trigger, Goal goal)
{
    Firing firing = {trigger, model_reaction(&script->work->model, trigger->binding)->where};
    goal.binding = trigger->binding;
    goal.forcing = trigger->forcing;
    goal.condition = firing.where || goal.params.count ? event_is_as_wanted : NULL;
    goal.data = &firing;
    goal.wants_fresh_rows = true;
    Reached reached;
    if (!goal_reach(script, &goal, &reached))
        return false;
    if (!goal.command)
        return deliver(trigger, &reached);
    const Sent *sent = reached.after.sent;
    trigger->before = sent->before;
    trigger->dispatch = sent->dispatch;
    trigger->payload = first_payload(sent->answer.events, trigger->binding->event);
    if (!is_as_wanted(trigger))
        return false;
    observe_reached(&trigger->script, &reached, DEPTH_ANSWER);
    return true;
}

/* First as it comes, and then planned for each answer that would do. */
static bool fire_by(const Script *script, Trigger *trigger, Goal goal)
{
    if (reach_trigger(script, trigger, goal))
        return true;
    EACH (invoked, trigger->binding->command->outcomes) {
        bool accepts = !(*invoked)->is_refusal && (*invoked)->selector < SELECTOR_EXTERNAL;
        /* A retry after a forced refusal has to end somewhere. */
        bool is_wanted = *invoked == trigger->wanted ||
                         (accepts && (!trigger->wanted || trigger->forcing.outcome));
        goal.invoked = *invoked;
        if (is_wanted && !trigger->is_silent && reach_trigger(script, trigger, goal))
            return true;
    }
    return false;
}

static bool fire_by_delivery(const Script *script, Trigger *trigger)
{
    Goal goal = {.params = delivery_params(script->work, trigger->binding)};
    if (fire_by(script, trigger, goal))
        return true;
    goal.establishes_invoked_row = true;
    return trigger->binding->command->subject_entity && fire_by(script, trigger, goal);
}

/* The event comes of another binding's work, and is taken as it comes. */
static bool fire_through(const Script *script, Trigger *trigger, Trigger cause)
{
    if (!cause.binding->event || trigger->near_miss || trigger->variations.count ||
        trigger->depth == CHAIN_LIMIT || (cause.forcing.outcome && trigger->forcing.outcome))
        return false;
    cause.depth = trigger->depth + 1;
    cause.forcing = cause.forcing.outcome ? cause.forcing : trigger->forcing;
    if (!trigger_fire(script, &cause))
        return false;
    trigger->script = cause.script;
    trigger->before = cause.before;
    trigger->dispatch = cause.dispatch;
    trigger->payload = first_payload(cause.dispatch->events, trigger->binding->event);
    if (!is_as_wanted(trigger))
        return false;
    script_await_event(&trigger->script, &(Published){trigger->binding->event, trigger->payload});
    return true;
}

static bool fire_by_escalation(const Script *script, Trigger *trigger)
{
    const Model *model = &script->work->model;
    EACH (binding, script->work->catalog->escalators[trigger->binding->event->index])
        EACH (refusal, (*binding)->command->outcomes)
            if ((*refusal)->is_refusal &&
                reaction_policy(model_reaction(model, *binding), *refusal)->escalation ==
                    trigger->binding->event &&
                fire_through(script, trigger, trigger_answered_by(*binding, *refusal, 1)))
                return true;
    return false;
}

bool trigger_fire(const Script *script, Trigger *trigger)
{
    const Binding *binding = trigger->binding;
    if (!binding->event)
        return false;
    if (binding->context_authority)
        return fire_by_delivery(script, trigger);
    Outcomes emitters = model_emitters(&script->work->model, binding->event);
    emitters.count = emitters.count < EMITTER_LIMIT ? emitters.count : EMITTER_LIMIT;
    EACH (emitter, emitters)
        if (!(trigger->forcing.outcome && (*emitter)->command == binding->command) &&
            fire_by(script, trigger, goal_of_outcome(*emitter)))
            return true;
    EACH (emitter, emitters)
        EACH (cause, (*emitter)->command->invoked_by)
            if (fire_through(script, trigger, trigger_answered_by(*cause, *emitter, 1)))
                return true;
    return fire_by_escalation(script, trigger);
}
