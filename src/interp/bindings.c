/* Drains events through the bindings. A step that gives false has stalled its binding. */
#include <stdlib.h>

#include "interp/execution.h"
#include "model/conform.h"

/* Past these, bindings are taken to trigger each other, or to retry, for ever. */
enum {
    CAUSAL_DEPTH_LIMIT = 256,
    DELIVERY_LIMIT = 4096,
    DELIVERIES_PER_DIRECT_EVENT = 16,
    ATTEMPT_LIMIT = 65536,
};

typedef struct Queued {
    Published published;
    uint32_t depth;
} Queued;

typedef struct Drain {
    const Interp *interp;
    Dispatch *dispatch;
    World world;
    LIST(Queued) queue;
    uint32_t depth; /* of the event being delivered */
    uint64_t deliveries_left;
} Drain;

/* The element that a selection took. */
typedef struct Taken {
    const Path *list;
    uint32_t index;
} Taken;

const Outcome *forcings_take(Forcings forcings, const Command *command)
{
    EACH (forcing, forcings) {
        if (forcing->times && forcing->outcome->command == command) {
            forcing->times--;
            return forcing->outcome;
        }
    }
    return NULL;
}

static void enqueue(Drain *drain, Published published)
{
    PUSH(drain->interp->arena, drain->dispatch->events, published);
    if (published.event->bindings.count)
        PUSH(drain->interp->arena, drain->queue, (Queued){published, drain->depth + 1});
}

static bool is_excluded(const ListSelection *selection, const Taken *taken, uint32_t index)
{
    EACH (other, selection->others)
        if (taken[*other].index == index && path_equal(taken[*other].list, selection->list))
            return true;
    return false;
}

static bool select_first(const Env *env, const ListSelection *selection, const Taken *taken,
                         Taken *place, const Value **element)
{
    const Value *list = eval_path(env, selection->list);
    if (!list)
        return true;
    if (list->origin != ORIGIN_KNOWN || list->kind != VALUE_LIST)
        return false;
    Binder item = {.name = name_intern("item")};
    Env inner = *env;
    inner.binders = &item;
    for (uint32_t i = 0; i < list->list.count; i++) {
        item.value = list->list.items[i];
        if (value_is_surely_absent(item.value) || is_excluded(selection, taken, i))
            continue;
        Truth matches = eval_selects(&inner, selection->where);
        if (matches == TRUTH_FALSE)
            continue;
        *place = (Taken){selection->list, i};
        *element = item.value;
        return matches == TRUTH_TRUE;
    }
    return true;
}

static bool make_selections(Execution *execution, const Binding *binding)
{
    uint32_t count = binding->selections.count;
    if (!count)
        return true;
    const Value **elements = NEW_ARRAY(execution->arena, const Value *, count);
    Taken *taken = NEW_ARRAY(execution->arena, Taken, count);
    for (uint32_t i = 0; i < count; i++) {
        const ListSelection *selection = &binding->selections.items[i];
        if (selection->list) {
            if (!select_first(&execution->env, selection, taken, &taken[i], &elements[i]))
                return false;
            continue;
        }
        EACH (other, selection->others) {
            if (!elements[i]) {
                elements[i] = elements[*other];
                taken[i] = taken[*other];
            }
        }
    }
    execution->selected = elements;
    return true;
}

static const Value *map_input(Execution *execution, const Binding *binding, Assignments mapping)
{
    if (!make_selections(execution, binding))
        return NULL;
    execution->maps_input = true;
    Members record = record_start(execution->arena, binding->command->input);
    EACH (assignment, mapping) {
        const Value *value = source_value(execution, assignment->source, assignment->target, NULL);
        if (!value)
            return NULL;
        record_add(execution->arena, &record, assignment->target, value);
    }
    const Value *input = value_object(execution->arena, record);
    return record_misfit(execution->arena, binding->command->input, input) ? NULL : input;
}

/* The specification gives an escalation's fields no source, so copying is only the usual choice. */
static bool escalate(Drain *drain, const Event *event, const Value *input)
{
    Arena *arena = drain->interp->arena;
    Execution execution = {.interp = drain->interp, .arena = arena, .world = drain->world};
    Members record = record_start(arena, event->fields);
    EACH (field, event->fields) {
        const Value *value = value_member(input, field->name);
        if (drain->interp->choices != CHOICES_USUAL || !value ||
            value_misfit(arena, field->type, value))
            value = source_value(&execution, NULL, field, NULL);
        if (!value)
            return false;
        record_add(arena, &record, field, value);
    }
    drain->world = execution.world;
    enqueue(drain, (Published){event, value_object(arena, record)});
    return true;
}

/* False if the model has no answer. */
static bool attempt(Drain *drain, const Binding *binding, const Request *request, Answer *answer)
{
    interp_execute(drain->interp, drain->world, request, answer);
    PUSH(drain->interp->arena, drain->dispatch->invocations,
         (Invocation){binding, request->input, answer->outcome});
    if (answer->broken_invariant ||
        (answer->kind != ANSWER_OUTCOME && answer->kind != ANSWER_UNDECLARED))
        return false;
    drain->world = answer->world;
    EACH (published, answer->events)
        enqueue(drain, *published);
    return true;
}

static bool invoke(Drain *drain, const Binding *binding, const Reaction *reaction,
                   const Value *input)
{
    Request request = {.command = binding->command,
                       .input = input,
                       .is_well_typed = true,
                       .now = drain->dispatch->now};
    for (int64_t attempts = 1; attempts <= ATTEMPT_LIMIT; attempts++) {
        Answer answer;
        request.forced = forcings_take(drain->dispatch->forcings, binding->command);
        if (!attempt(drain, binding, &request, &answer))
            return false;
        if (answer.outcome && !answer.error)
            return true;
        const Policy *policy = reaction_policy(reaction, answer.outcome);
        if (!policy || (!answer.outcome && !reaction->is_per_refusal))
            return false;
        switch (policy->kind) {
        case POLICY_DROP:
            return true;
        case POLICY_ESCALATE:
            return escalate(drain, policy->escalation, input);
        case POLICY_RETRY:
            if (outcomes_contain(policy->final, answer.outcome) ||
                (policy->attempts && attempts >= policy->attempts))
                return true;
            /* A refusal that was not forced changes nothing, so it would repeat for ever. */
            if (!policy->attempts && !request.forced)
                return false;
            break;
        }
    }
    return false;
}

static bool deliver(Drain *drain, const Binding *binding, const Value *payload)
{
    const Interp *interp = drain->interp;
    const Dispatch *dispatch = drain->dispatch;
    if (binding->context_authority &&
        (drain->depth > 0 || binding->context_authority != dispatch->authority))
        return true;
    if (drain->depth >= CAUSAL_DEPTH_LIMIT || !drain->deliveries_left)
        return false;
    drain->deliveries_left--;
    const Reaction *reaction = model_reaction(interp->model, binding);
    Execution execution = {
        .interp = interp,
        .arena = interp->arena,
        .env = {.arena = interp->arena, .event = payload, .context = dispatch->context},
    };
    Truth applies = eval_pred(&execution.env, reaction->where);
    if (applies != TRUTH_TRUE)
        return applies == TRUTH_FALSE;
    const Value *input = map_input(&execution, binding, reaction->mapping);
    return input && invoke(drain, binding, reaction, input);
}

static void deliver_to_all(Drain *drain, Queued queued)
{
    Dispatch *dispatch = drain->dispatch;
    drain->depth = queued.depth;
    EACH (binding, queued.published.event->bindings)
        if (!deliver(drain, *binding, queued.published.payload) &&
            !bindings_contain(dispatch->stalled, *binding))
            PUSH(drain->interp->arena, dispatch->stalled, *binding);
}

World interp_dispatch(const Interp *interp, World world, Publications events, Dispatch *dispatch)
{
    Drain drain = {
        .interp = interp,
        .dispatch = dispatch,
        .world = world,
        .deliveries_left = DELIVERY_LIMIT + (uint64_t)DELIVERIES_PER_DIRECT_EVENT * events.count,
    };
    EACH (published, events) {
        drain.queue.count = 0;
        deliver_to_all(&drain, (Queued){*published, 0});
        for (uint32_t next = 0; next < drain.queue.count; next++)
            deliver_to_all(&drain, drain.queue.items[next]);
    }
    return drain.world;
}
