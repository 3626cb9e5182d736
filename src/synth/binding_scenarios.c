/* `<binding>/binding/...`: an event causes a command. */
#include "synth/obstacles.h"
#include "synth/trigger.h"
#include "synth/units.h"

enum { QUIET_EVENT_LIMIT = 8, FORCING_LIMIT = 64 };

static bool fire(Work *work, Trigger *trigger)
{
    Script script = script_begin(work);
    return trigger_fire(&script, trigger);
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
    *script_add(script) = (Step){.kind = STEP_EXPECT_INVOCATION,
                                 .subject = binding->command->name,
                                 .qualifier = binding->name,
                                 .values = value_object(work->arena, claims),
                                 .number = is_first ? count : 0};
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
    Obstacle obstacle = binding_obstacle(binding);
    reason = obstacle.what ? work_join(work, "it is ", obstacle.what, NULL) : reason;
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
    *script_add(&script) = (Step){.kind = STEP_REDELIVER_EVENT, .subject = binding->event->name};
    await_consequences(&script, trigger->dispatch);
    expect_invocation(&script, trigger, 0);
    finish_clause(&script, binding, "delivery", "still has its effect when its event comes twice");
}

/* What no scenario can send is seen only through its binding, so each branch is taken that way. */
static void flow_through_branches(Script *script, const Trigger *first)
{
    const Binding *binding = first->binding;
    if (!route_sender(script->work, binding->command).is_withheld)
        return;
    EACH (outcome, binding->command->outcomes) {
        Trigger trigger = trigger_answered_by(binding, *outcome, 1);
        if (*outcome != first->invocation->outcome && !(*outcome)->is_refusal &&
            trigger_fire(script, &trigger)) {
            *script = trigger.script;
            await_consequences(script, trigger.dispatch);
            observe_changes(script, trigger.before);
        }
    }
}

typedef struct Hearing {
    Script script;
    const Binding *binding;
    const Pred *where;
    Side side;
    Values payloads; /* of the scenario's events so far */
} Hearing;

static bool was_invoked(const Script *script, const Binding *binding)
{
    for (const Sent *sent = script->sent; sent; sent = sent->earlier)
        for (uint32_t i = 0; sent->dispatch && i < sent->dispatch->invocations.count; i++)
            if (sent->dispatch->invocations.items[i].binding == binding)
                return true;
    return false;
}

static bool hear(Hearing *hearing, Trigger trigger, Preds *variations)
{
    Work *work = hearing->script.work;
    trigger.binding = hearing->binding;
    trigger.is_silent = hearing->side == SIDE_FALSE;
    trigger.takes_any_answer = true;
    if (!trigger_fire(&hearing->script, &trigger) ||
        (trigger.is_silent && was_invoked(&trigger.script, trigger.binding)) ||
        (variations && !variations_drop_seen(
                           variations, &(Env){.arena = work->scratch, .event = trigger.payload})))
        return false;
    hearing->script = trigger.script;
    PUSH(work->scratch, hearing->payloads, trigger.payload);
    if (!trigger.is_silent)
        expect_invocation(&hearing->script, &trigger, 0);
    return true;
}

static void hear_near_misses(Hearing *hearing)
{
    Work *work = hearing->script.work;
    NearMisses misses = near_misses(work->scratch, hearing->where);
    EACH (miss, misses) {
        bool is_covered = miss->side != SIDE_EITHER && miss->side != hearing->side;
        miss->side = hearing->side;
        EACH (payload, hearing->payloads) {
            Env env = {.arena = work->scratch, .event = *payload};
            is_covered |= truth_differs(eval_pred(&env, hearing->where),
                                        eval_pred(&env, miss->pred), miss->side);
        }
        if (!is_covered && near_miss_is_possible(work, hearing->where, *miss))
            hear(hearing, (Trigger){.near_miss = miss}, NULL);
    }
}

static Hearing hearing_begin(Work *work, const Binding *binding, Side side)
{
    return (Hearing){
        script_begin(work), binding, model_reaction(&work->model, binding)->where, side, {0}};
}

static void write_mapping(Work *work, const Binding *binding, const Trigger *accepted)
{
    Hearing hearing = hearing_begin(work, binding, SIDE_TRUE);
    if (accepted) {
        hearing.script = accepted->script;
        PUSH(work->scratch, hearing.payloads, accepted->payload);
        expect_invocation(&hearing.script, accepted, 0);
    } else if (hear(&hearing, (Trigger){0}, NULL)) {
        count_possible_events(&hearing.script, binding);
    } else {
        refuse_clause(work, binding, "mapping",
                      "nothing that can be sent starts it with a known end");
        return;
    }
    hear_near_misses(&hearing);
    /* A condition that lacks a part looks complete from inside, so the events that meet it vary. */
    Preds variations =
        hearing.where ? variations_of(work, ROOT_EVENT, binding->event->fields, 0) : (Preds){0};
    while (variations.count && hear(&hearing, (Trigger){.variations = variations}, &variations))
        continue;
    finish_clause(&hearing.script, binding, "mapping", "fills its command's input as it is mapped");
}

static void write_success(Work *work, const Unit *unit)
{
    static const char unstarted[] = "no command that can be sent starts it and has it accepted";
    Trigger trigger = {.binding = unit->subject};
    bool is_accepted = fire(work, &trigger);
    write_mapping(work, trigger.binding, is_accepted ? &trigger : NULL);
    if (!is_accepted) {
        refuse_clause(work, trigger.binding, "flow", unstarted);
        refuse_clause(work, trigger.binding, "delivery", unstarted);
        return;
    }
    Script flow = trigger.script;
    await_consequences(&flow, trigger.dispatch);
    observe_changes(&flow, trigger.before);
    flow_through_branches(&flow, &trigger);
    finish_clause(&flow, trigger.binding, "flow", "leads from its event to its command's effect");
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

/* A forced refusal is tried before one that the input has to bring about. */
static bool write_first_failure(Work *work, const Binding *binding, uint32_t times,
                                const char *clause)
{
    for (int is_forced = 1; is_forced >= 0; is_forced--)
        EACH (outcome, binding->command->outcomes)
            if ((*outcome)->is_refusal &&
                ((*outcome)->selector == SELECTOR_EXTERNAL) == is_forced &&
                write_failure(work, trigger_answered_by(binding, *outcome, times), clause))
                return true;
    return false;
}

static void write_failures(Work *work, const Unit *unit)
{
    const Binding *binding = unit->subject;
    const Reaction *reaction = model_reaction(&work->model, binding);
    if (!write_first_failure(work, binding, 1, "on-failure")) {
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
            write_failure(work, trigger_answered_by(binding, *outcome, times),
                          work_join(work, "refusal/", (*outcome)->name, NULL));
}

static void write_condition(Work *work, const Unit *unit)
{
    const Binding *binding = unit->subject;
    if (!model_reaction(&work->model, binding)->where)
        return;
    Hearing hearing = hearing_begin(work, binding, SIDE_FALSE);
    if (!hear(&hearing, (Trigger){0}, NULL)) {
        refuse_clause(work, binding, "condition-false", "its condition cannot be made false");
        return;
    }
    hear_near_misses(&hearing);
    *script_add(&hearing.script) = (Step){.kind = STEP_EXPECT_NO_INVOCATION,
                                          .subject = binding->command->name,
                                          .qualifier = binding->name};
    finish_clause(&hearing.script, binding, "condition-false",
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
