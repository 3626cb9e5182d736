/* Sends a request: the interpreter answers, the answer is kept as a fact, and steps are written. */
#include "synth/capture.h"

static bool has_listener(Publications events)
{
    EACH (published, events)
        if (published->event->bindings.count)
            return true;
    return false;
}

static void execute(const Interp *interp, Sent *sent)
{
    interp_execute(interp, sent->before, &sent->request, &sent->answer);
    sent->after = sent->answer.world;
    sent->dispatch = NULL;
    if (sent->answer.broken_invariant || !has_listener(sent->answer.events))
        return;
    Dispatch *dispatch = NEW(interp->arena, Dispatch);
    dispatch->now = sent->request.now;
    if (sent->forcing.outcome)
        PUSH(interp->arena, dispatch->forcings, sent->forcing);
    sent->after = interp_dispatch(interp, sent->after, sent->answer.events, dispatch);
    sent->dispatch = dispatch;
}

static bool same_spelling(const Value *left, const Value *right)
{
    if (!left || !right)
        return left == right;
    Hash first = {0};
    Hash second = {0};
    value_hash(&first, left);
    value_hash(&second, right);
    return hash_equal(first, second) && value_equal(left, right);
}

static bool same_events(Publications left, Publications right)
{
    if (left.count != right.count)
        return false;
    for (uint32_t i = 0; i < left.count; i++)
        if (left.items[i].event != right.items[i].event ||
            !same_spelling(left.items[i].payload, right.items[i].payload))
            return false;
    return true;
}

static bool same_dispatch(const Dispatch *left, const Dispatch *right)
{
    if (!left || !right)
        return left == right;
    if (left->invocations.count != right->invocations.count ||
        left->stalled.count != right->stalled.count)
        return false;
    for (uint32_t i = 0; i < left->invocations.count; i++) {
        Invocation first = left->invocations.items[i];
        Invocation second = right->invocations.items[i];
        if (first.binding != second.binding || first.outcome != second.outcome ||
            !same_spelling(first.input, second.input))
            return false;
    }
    for (uint32_t i = 0; i < left->stalled.count; i++)
        if (left->stalled.items[i] != right->stalled.items[i])
            return false;
    return same_events(left->events, right->events);
}

static bool same_world(World left, World right)
{
    return left.minted == right.minted && left.births == right.births &&
           store_equal(left.store, right.store);
}

static bool same_row(const Row *left, const Row *right)
{
    return left && right ? left->birth == right->birth : left == right;
}

uint32_t publications_count(Publications events, const Event *event)
{
    uint32_t count = 0;
    EACH (published, events)
        count += published->event == event;
    return count;
}

static bool moved_branches_are_false(const Sent *sent, const Interp *original, const Interp *mutant)
{
    Outcomes moved = model_moved_branches(mutant->model, sent->request.command);
    EACH (each, moved) {
        const Outcome *branch = *each;
        if (branch->selector != SELECTOR_WHEN || branch == sent->request.watched ||
            interp_guard(original, sent->before, &sent->request, branch) != TRUTH_FALSE)
            return false;
    }
    return true;
}

/* Evaluates just the edited node on the recorded request. False leaves the question open. */
static bool edit_is_idle(const Sent *sent, const Model *model, Arena *arena)
{
    if (model->patch.count != 1 || sent->dispatch || !sent->request.input)
        return false;
    const Rule *rule = model->patch.items[0].rule;
    Interp original = {arena, &(Model){.spec = model->spec}, CHOICES_TRACKED};
    Interp mutant = {arena, model, CHOICES_TRACKED};
    if (edits_one_guard_in_place(model))
        return interp_guard(&original, sent->before, &sent->request, rule->owner) ==
               interp_guard(&mutant, sent->before, &sent->request, rule->owner);
    return rule->kind == RULE_BRANCHES && moved_branches_are_false(sent, &original, &mutant);
}

static bool sent_holds(const Fact *fact, const Model *model, Arena *arena)
{
    const Sent *kept = (const Sent *)fact;
    if (edit_is_idle(kept, model, arena))
        return true;
    Sent again = *kept;
    execute(&(Interp){arena, model, CHOICES_TRACKED}, &again);
    const Answer *then = &kept->answer;
    const Answer *now = &again.answer;
    if (now->kind != then->kind || now->outcome != then->outcome ||
        now->selected != then->selected || now->guard_was_unknown != then->guard_was_unknown ||
        now->watched_was_reached != then->watched_was_reached ||
        now->broken_invariant != then->broken_invariant ||
        !same_row(now->subject_after, then->subject_after) ||
        !same_row(now->subject_before, then->subject_before) ||
        !same_world(now->world, then->world) || !same_dispatch(again.dispatch, kept->dispatch) ||
        (kept->dispatch && !same_world(again.after, kept->after)))
        return false;
    EACH (event, kept->counted)
        if (publications_count(now->events, *event) != publications_count(then->events, *event))
            return false;
    return !kept->is_observed ||
           (now->error == then->error && same_spelling(now->error_fields, then->error_fields) &&
            same_spelling(now->response, then->response) && same_events(now->events, then->events));
}

static void mark_entities(Script *script, const Chain **marked, const Command *command)
{
    Work *work = script->work;
    EACH (outcome, command->outcomes) {
        if ((*outcome)->entity && !chain_contains(*marked, (*outcome)->entity))
            *marked = chain_add(work->scratch, *marked, (*outcome)->entity);
        EACH (affect, model_effect(&work->model, *outcome)->affects)
            if (!chain_contains(*marked, affect->entity))
                *marked = chain_add(work->scratch, *marked, affect->entity);
    }
}

/* Whatever a binding that we cannot follow invokes, and whatever that starts in turn. */
static void mark_murky(Script *script, const Command *first, Map *seen)
{
    Work *work = script->work;
    LIST(const Command *) pending = {0};
    PUSH(work->scratch, pending, first);
    script->events_are_murky = true;
    while (pending.count) {
        const Command *command = pending.items[--pending.count];
        if (map_get(seen, command))
            continue;
        map_put(work->scratch, seen, command, command);
        mark_entities(script, &script->murky, command);
        EACH (outcome, command->outcomes)
            EACH (emission, model_result(&work->model, *outcome)->emits)
                EACH (binding, emission->event->bindings)
                    PUSH(work->scratch, pending, (*binding)->command);
    }
}

void script_absorb(Script *script, const Dispatch *dispatch, World after)
{
    const Component *scope = script->work->options.component;
    Map seen = {0};
    script->world = after;
    if (!dispatch)
        return;
    EACH (invocation, dispatch->invocations) {
        const Command *command = invocation->binding->command;
        mark_entities(script, &script->lagging, command);
        if (scope && !component_handles(scope, command))
            mark_murky(script, command, &seen);
    }
    EACH (binding, dispatch->stalled)
        mark_murky(script, (*binding)->command, &seen);
}

static void await_bindings(Script *script, const Sent *sent)
{
    const Component *scope = script->work->options.component;
    EACH (published, sent->dispatch->events)
        if (!scope || component_sees(scope, published->event))
            script_await_event(script, published);
}

void script_drain(Script *script)
{
    for (const Sent *sent = script->sent; sent && sent != script->drained; sent = sent->earlier)
        if (sent->dispatch && !script->events_are_murky &&
            store_equal(sent->answer.world.store, sent->after.store))
            await_bindings(script, sent);
    script->drained = script->sent;
}

void script_force(Script *script, Forcing forcing)
{
    const Outcome *outcome = forcing.outcome;
    if (outcome && outcome->command->invoked_by.count)
        script_drain(script);
    if (outcome)
        *script_add(script) = (Step){.kind = STEP_CONFIGURE_EXTERNAL_OUTCOME,
                                     .subject = outcome->command->name,
                                     .qualifier = outcome->name,
                                     .number = forcing.times > 1 ? forcing.times : 0};
}

static bool add_await(Script *script, const Request *request)
{
    const Command *command = request->command;
    const Value *identity = value_member(request->input, command->subject_input->name);
    const Value *instance = identity ? script_spell(script, identity) : NULL;
    *script_add(script) = (Step){.kind = STEP_AWAIT_OUTCOME,
                                 .subject = command->name,
                                 .qualifier = command->subject_input->name,
                                 .extra = instance,
                                 .number = command->await_seconds};
    return instance != NULL;
}

static bool add_execution(Script *script, const Request *request)
{
    const Value *input = request->input ? script_spell_record(script, request->input) : NULL;
    if (script->holds_clock && request->input)
        *script_add(script) = (Step){.kind = STEP_HOLD_NOW, .number = script->clock};
    *script_add(script) = (Step){.kind = STEP_EXECUTE_COMMAND,
                                 .subject = request->command->name,
                                 .qualifier = request->actor ? request->actor->name : NULL,
                                 .values = input,
                                 .extra = request->caller};
    return (input || !request->input) && (!request->caller || request->caller->is_plain);
}

Sent *script_send(Script *script, const Request *request, Forcing forcing, bool is_awaited)
{
    Work *work = script->work;
    script_force(script, (Forcing){request->forced, 1});
    script_force(script, forcing);
    if (!(is_awaited ? add_await(script, request) : add_execution(script, request)))
        return NULL;

    Sent *sent = NEW(work_records(work) ? work->arena : work->scratch, Sent);
    sent->fact.holds = sent_holds;
    sent->request = *request;
    sent->request.now =
        script->clock ? clock_value(work->arena, script->clock) : work->catalog->now;
    sent->forcing = forcing;
    sent->before = script->world;
    sent->earlier = script->sent;
    Interp interp = script_interp(script);
    uint32_t begun = work_begin_fact(work);
    execute(&interp, sent);
    work_end_fact(work, begun, &sent->fact);
    script->sent = sent;
    script->lacks_token = sent->answer.kind != ANSWER_OUTCOME;
    script->is_over = sent->answer.broken_invariant != NULL;
    script_absorb(script, sent->dispatch, sent->after);
    return sent;
}

void script_settle(Script *script)
{
    const Sent *sent = script->sent;
    capture_identity(script, &sent->answer);
    /* A real system runs its bindings later, and the next command may need their work done. */
    if (sent->dispatch && !script->events_are_murky &&
        !store_equal(sent->answer.world.store, sent->after.store))
        await_bindings(script, sent);
}

void script_confirm(Script *script)
{
    const Outcome *outcome = script->sent->answer.outcome;
    script->sent->names_its_outcome = true;
    *script_add(script) = (Step){
        .kind = STEP_EXPECT_OUTCOME, .subject = outcome->command->name, .qualifier = outcome->name};
    script_settle(script);
}

void script_await_event(Script *script, const Published *published)
{
    Work *work = script->work;
    Members claims = {0};
    EACH (field, published->event->fields) {
        const Value *value = value_member(published->payload, field->name);
        if (value && value->is_plain)
            script_claim(script, &claims, field, value, false);
    }
    *script_add(script) = (Step){.kind = STEP_EVENTUALLY_EVENT,
                                 .subject = published->event->name,
                                 .values = value_object(work->arena, claims),
                                 .shape = work->catalog->event_shapes[published->event->index]};
}

const Row *script_establish(Script *script, const Entity *entity, const Value *identity,
                            const Value *fields, const State *state)
{
    Interp interp = script_interp(script);
    if (!identity->is_plain || !fields->is_plain ||
        interp_establish(&interp, &script->world, entity, identity, fields, state))
        return NULL;
    *script_add(script) = (Step){.kind = STEP_ESTABLISH_ENTITY,
                                 .subject = entity->name,
                                 .qualifier = state->name,
                                 .instance = script_name_instance(script, entity, 0),
                                 .values = fields,
                                 .extra = identity};
    return store_find(script->world.store, entity, identity);
}
