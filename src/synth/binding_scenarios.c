/* `<binding>/binding/...`: an event causes a command. */
#include "synth/probes.h"
#include "synth/units.h"

enum { TRIGGER_LIMIT = 4, QUIET_EVENT_LIMIT = 8, FORCING_LIMIT = 64 };

typedef struct Trigger {
    const Binding *binding;
    const Outcome *wanted; /* what the invoked command is to answer; NULL is any acceptance */
    Forcing forcing;
    bool is_silent; /* the condition is to be false */
    /* Found. */
    Script script;
    World before;
    const Dispatch *dispatch;
    const Value *payload;
    const Invocation *invocation; /* the first */
    uint32_t invocation_count;
} Trigger;

static bool is_as_wanted(Trigger *trigger)
{
    trigger->invocation = NULL;
    trigger->invocation_count = 0;
    if (!trigger->dispatch)
        return false;
    EACH (invocation, trigger->dispatch->invocations)
        if (invocation->binding == trigger->binding && trigger->invocation_count++ == 0)
            trigger->invocation = invocation;
    EACH (stalled, trigger->dispatch->stalled)
        if (*stalled == trigger->binding)
            return false;
    if (trigger->is_silent || !trigger->invocation)
        return trigger->is_silent && !trigger->invocation;
    const Outcome *answered = trigger->invocation->outcome;
    return answered && (trigger->wanted ? answered == trigger->wanted : !answered->is_refusal);
}

static const Formula *condition_is_false(Terms *terms, const Goal *goal)
{
    return formula_pred(terms_solver(terms), goal->data, terms_event_scope(terms), TRUTH_FALSE);
}

static bool fire_by(const Script *script, Trigger *trigger, const Outcome *emitter,
                    const Outcome *invoked)
{
    Goal goal = goal_of_outcome(emitter);
    goal.binding = trigger->binding;
    goal.invoked = invoked;
    goal.forcing = trigger->forcing;
    goal.condition = trigger->is_silent ? condition_is_false : NULL;
    goal.data = model_reaction(&script->work->model, trigger->binding)->where;
    Reached reached;
    if (!goal_reach(script, &goal, &reached))
        return false;
    const Sent *sent = reached.after.sent;
    trigger->before = sent->before;
    trigger->dispatch = sent->dispatch;
    trigger->payload = NULL;
    EACH (published, sent->answer.events)
        if (!trigger->payload && published->event == trigger->binding->event)
            trigger->payload = published->payload;
    if (!trigger->payload || !is_as_wanted(trigger))
        return false;
    observe_reached(&trigger->script, &reached, DEPTH_ANSWER);
    return true;
}

static const Value *sample_record(Work *work, Fields fields, uint32_t first)
{
    Members members = {0};
    EACH (field, fields) {
        const Value *value =
            value_sample(work->arena, field->type, field->name, first + field->index);
        if (value)
            PUSH(work->arena, members, (Member){field->name, value});
    }
    return value_object(work->arena, members);
}

static bool deliver(const Script *script, Trigger *trigger)
{
    Work *work = script->work;
    const Binding *binding = trigger->binding;
    Dispatch *dispatch = NEW(work->arena, Dispatch);
    dispatch->now = work->catalog->now;
    dispatch->authority = binding->context_authority;
    dispatch->context = sample_record(work, binding->context_fields, binding->event->fields.count);
    if (trigger->forcing.outcome)
        PUSH(work->arena, dispatch->forcings, trigger->forcing);
    Published published = {binding->event, sample_record(work, binding->event->fields, 0)};
    Interp interp = script_interp(script);
    trigger->script = *script;
    trigger->before = script->world;
    trigger->dispatch = dispatch;
    trigger->payload = published.payload;
    script_force(&trigger->script, trigger->forcing);
    script_add(&trigger->script, (Step){.kind = STEP_DELIVER_EVENT,
                                        .subject = binding->event->name,
                                        .qualifier = binding->context_authority,
                                        .values = published.payload,
                                        .extra = dispatch->context});
    script_absorb(
        &trigger->script, dispatch,
        interp_dispatch(&interp, script->world, (Publications){&published, 1, 1}, dispatch));
    /* Counts add up the sends, and this was none. */
    trigger->script.events_are_murky = true;
    return is_as_wanted(trigger);
}

static bool fire(Work *work, Trigger *trigger)
{
    const Binding *binding = trigger->binding;
    Script script = script_begin(work);
    if (binding->context_authority)
        return deliver(&script, trigger);
    Outcomes emitters = model_emitters(&work->model, binding->event);
    for (uint32_t i = 0; i < emitters.count && i < TRIGGER_LIMIT; i++) {
        if (trigger->forcing.outcome && emitters.items[i]->command == binding->command)
            continue;
        if (fire_by(&script, trigger, emitters.items[i], NULL))
            return true;
        EACH (invoked, binding->command->outcomes) {
            bool is_wanted = trigger->wanted ? *invoked == trigger->wanted
                                             : !(*invoked)->is_refusal &&
                                                   (*invoked)->selector < SELECTOR_EXTERNAL;
            if (is_wanted && !trigger->is_silent &&
                fire_by(&script, trigger, emitters.items[i], *invoked))
                return true;
        }
    }
    return false;
}

static void await_consequences(Script *script, const Dispatch *dispatch)
{
    const Component *scope = script->work->options.component;
    EACH (published, dispatch->events)
        if (!scope || (component_sees(scope, published->event) && !script->murky))
            script_await_event(script, published);
}

static bool was_published_before(Script *script, const Event *event)
{
    bool was_published = false;
    for (Sent *sent = script->sent ? script->sent->earlier : NULL; sent; sent = sent->earlier) {
        sent->is_observed = true;
        was_published |= publications_count(sent->answer.events, event) ||
                         (sent->dispatch && publications_count(sent->dispatch->events, event));
    }
    return was_published;
}

/* A value that the implementation picked can still be named, as what the event was seen to carry.
 */
static void expect_invocation(Script *script, const Trigger *trigger, uint32_t count)
{
    Work *work = script->work;
    const Binding *binding = trigger->binding;
    bool is_first = !was_published_before(script, binding->event);
    Members claims = {0};
    EACH (mapping, model_reaction(&work->model, binding)->mapping) {
        const Value *value = value_member(trigger->invocation->input, mapping->target->name);
        const Path *path = mapping->source->kind == SOURCE_PATH ? mapping->source->path : NULL;
        if (value && value->origin == ORIGIN_OPEN && is_first && path && path->root == ROOT_EVENT &&
            path->segments.count == 0 && !type_is_optional(path->type)) {
            Reference seen = {
                .kind = REFERENCE_OBSERVED, .name = binding->event->name, .field = path->head};
            PUSH(work->arena, claims,
                 (Member){mapping->target->name, value_reference(work->arena, seen)});
        } else {
            script_claim(script, &claims, mapping->target, value, false);
        }
    }
    script_add(script, (Step){.kind = STEP_EXPECT_INVOCATION,
                              .subject = binding->command->name,
                              .qualifier = binding->name,
                              .values = value_object(work->arena, claims),
                              .number = is_first ? count : 0});
}

/* What the command emits when it succeeds, and what a policy could publish in its place. */
static void count_possible_events(Script *script, const Binding *binding)
{
    Work *work = script->work;
    Events events = {0};
    EACH (outcome, binding->command->outcomes)
        EACH (emission, model_result(&work->model, *outcome)->emits)
            PUSH(work->scratch, events, emission->event);
    uint32_t limit = events.count + QUIET_EVENT_LIMIT;
    EACH (event, work->catalog->commands[binding->command->index].domain_events)
        if (events.count < limit && model_emitters(&work->model, *event).count == 0)
            PUSH(work->scratch, events, *event);
    for (uint32_t i = 0; i < events.count; i++) {
        bool is_repeated = false;
        for (uint32_t j = 0; j < i; j++)
            is_repeated |= events.items[j] == events.items[i];
        if (!is_repeated)
            observe_publications(script, events.items[i]);
    }
}

static const char *clause_id(Work *work, const Binding *binding, const char *clause)
{
    return work_join(work, binding->name, "/binding/", clause, NULL);
}

static void finish_clause(const Script *script, const Binding *binding, const char *clause,
                          const char *purpose)
{
    Work *work = script->work;
    script_finish(script, clause_id(work, binding, clause),
                  work_join(work, "`", binding->name, "` ", purpose, NULL),
                  (Subject){SUBJECT_BINDING, binding->name, NULL});
}

static void refuse_clause(Work *work, const Binding *binding, const char *clause,
                          const char *reason)
{
    if (work->options.component)
        work_omit(work, clause_id(work, binding, clause), reason);
    else
        work_refuse(work, "ESS-SYNTH-010", clause_id(work, binding, clause),
                    work_join(work, "binding ", binding->name, NULL), reason);
}

static void write_delivery(Work *work, const Trigger *trigger)
{
    const Binding *binding = trigger->binding;
    if (!binding->at_least_once) {
        refuse_clause(work, binding, "delivery",
                      "an event that comes at most once is not redelivered");
        return;
    }
    Script script = trigger->script;
    script_add(&script, (Step){.kind = STEP_REDELIVER_EVENT, .subject = binding->event->name});
    await_consequences(&script, trigger->dispatch);
    expect_invocation(&script, trigger, 0);
    finish_clause(&script, binding, "delivery", "still has its effect when its event comes twice");
}

static void write_success(Work *work, const Unit *unit)
{
    static const char *const clauses[] = {"flow", "mapping", "delivery"};
    Trigger trigger = {.binding = unit->subject};
    if (!trigger.binding->event || !fire(work, &trigger)) {
        for (size_t i = 0; i < COUNT_OF(clauses); i++)
            refuse_clause(work, trigger.binding, clauses[i],
                          trigger.binding->event
                              ? "no command that can be sent starts it and has it accepted"
                              : "a periodic binding is not synthesized");
        return;
    }
    Script flow = trigger.script;
    await_consequences(&flow, trigger.dispatch);
    observe_changes(&flow, trigger.before);
    finish_clause(&flow, trigger.binding, "flow", "leads from its event to its command's effect");
    Script mapping = trigger.script;
    expect_invocation(&mapping, &trigger, 0);
    finish_clause(&mapping, trigger.binding, "mapping",
                  "fills its command's input as it is mapped");
    write_delivery(work, &trigger);
}

static bool write_failure(Work *work, Trigger trigger, const char *clause)
{
    if (!fire(work, &trigger))
        return false;
    Script *script = &trigger.script;
    await_consequences(script, trigger.dispatch);
    expect_invocation(script, &trigger, trigger.invocation_count);
    count_possible_events(script, trigger.binding);
    finish_clause(script, trigger.binding, clause,
                  "follows its policy when its command is refused");
    return true;
}

static Trigger refused_by(const Binding *binding, const Outcome *refusal, uint32_t times)
{
    Trigger trigger = {.binding = binding, .wanted = refusal};
    if (refusal->selector == SELECTOR_EXTERNAL)
        trigger.forcing = (Forcing){refusal, times};
    return trigger;
}

/* A forced refusal is tried before one that the input has to bring about. */
static bool write_first_failure(Work *work, const Binding *binding, uint32_t times,
                                const char *clause)
{
    for (int is_forced = 1; is_forced >= 0; is_forced--)
        EACH (outcome, binding->command->outcomes)
            if ((*outcome)->is_refusal &&
                ((*outcome)->selector == SELECTOR_EXTERNAL) == is_forced &&
                write_failure(work, refused_by(binding, *outcome, times), clause))
                return true;
    return false;
}

static void write_failures(Work *work, const Unit *unit)
{
    const Binding *binding = unit->subject;
    const Reaction *reaction = model_reaction(&work->model, binding);
    if (!binding->event || !write_first_failure(work, binding, 1, "on-failure")) {
        refuse_clause(work, binding, "on-failure", "its command cannot be made to refuse");
        return;
    }
    int64_t attempts = 0;
    bool tells_refusals_apart = reaction->is_per_refusal;
    bool retries = false;
    EACH (policy, reaction->policies) {
        attempts = policy->attempts > attempts ? policy->attempts : attempts;
        tells_refusals_apart |= policy->final.count > 0;
        retries |= policy->kind == POLICY_RETRY;
    }
    /* One refusal more than a bounded retry takes shows that it gives up. */
    uint32_t times = attempts < FORCING_LIMIT ? (uint32_t)attempts + 1 : 1;
    if (retries && attempts)
        write_first_failure(work, binding, times, "final-failure");
    EACH (outcome, binding->command->outcomes)
        if (tells_refusals_apart && (*outcome)->is_refusal)
            write_failure(work, refused_by(binding, *outcome, times),
                          work_join(work, "refusal/", (*outcome)->name, NULL));
}

static void write_condition(Work *work, const Unit *unit)
{
    Trigger trigger = {.binding = unit->subject, .is_silent = true};
    if (!model_reaction(&work->model, trigger.binding)->where)
        return;
    if (!fire(work, &trigger) || was_published_before(&trigger.script, trigger.binding->event)) {
        refuse_clause(work, trigger.binding, "condition-false",
                      "its condition cannot be made false");
        return;
    }
    script_add(&trigger.script, (Step){.kind = STEP_EXPECT_NO_INVOCATION,
                                       .subject = trigger.binding->command->name,
                                       .qualifier = trigger.binding->name});
    finish_clause(&trigger.script, trigger.binding, "condition-false",
                  "invokes nothing when its condition is false");
}

void list_binding_units(UnitList *list)
{
    EACH (binding, list->spec->bindings) {
        if (!units_cover(list, (*binding)->command))
            continue;
        PUSH(list->arena, list->units, (Unit){write_success, *binding, NULL});
        PUSH(list->arena, list->units, (Unit){write_failures, *binding, NULL});
        PUSH(list->arena, list->units, (Unit){write_condition, *binding, NULL});
    }
}
