/* Claims about a command's answer. */
#include "synth/observe.h"

static const Value *claims_of(const Script *script, Fields fields, const Value *record,
                              bool may_refer)
{
    Members claims = {0};
    EACH (field, fields) {
        const Value *value = value_member(record, field->name);
        if (value && (may_refer || value->is_plain))
            script_claim(script, &claims, field, value, false);
    }
    return value_object(script->work->arena, claims);
}

static bool is_guarded(const Outcome *outcome)
{
    return outcome->selector != SELECTOR_DEFAULT && outcome->selector < SELECTOR_EXTERNAL;
}

const Outcome *neighbour_branch(Work *work, const Outcome *outcome, int direction)
{
    if (!is_guarded(outcome))
        return NULL;
    Outcomes order = work_selection_order(work, outcome->command);
    uint32_t place = 0;
    while (order.items[place] != outcome)
        place++;
    for (place += (uint32_t)direction; place < order.count; place += (uint32_t)direction)
        if (is_guarded(order.items[place]))
            return order.items[place];
    return NULL;
}

/* Where two adjacent branches hold and answer alike, nothing says which of them speaks (A37). */
static bool name_is_open(const Script *script, const Sent *sent)
{
    const Outcome *outcome = sent->answer.outcome;
    if ((outcome->action != ACTION_NONE && outcome->action != ACTION_PRESERVES) ||
        sent->answer.events.count)
        return false;
    Interp interp = script_interp(script);
    for (int direction = -1; direction <= 1; direction += 2) {
        const Outcome *neighbour = neighbour_branch(script->work, outcome, direction);
        if (neighbour && model_answer_alike(interp.model, outcome, neighbour) &&
            interp_guard(&interp, sent->before, &sent->request, neighbour) == TRUTH_TRUE)
            return true;
    }
    return false;
}

static void claim_events(Script *script, Publications events)
{
    Work *work = script->work;
    const Component *scope = work->options.component;
    Names names = {0};
    EACH (published, events) {
        const Event *event = published->event;
        if (!strings_contain(names, event->name))
            PUSH(work->arena, names, event->name);
        if (!scope || component_sees(scope, event))
            script_add(script,
                       (Step){.kind = STEP_EXPECT_EVENT,
                              .subject = event->name,
                              .values = claims_of(script, event->fields, published->payload, true),
                              .shape = work->catalog->event_shapes[event->index]});
    }
    strings_sort(&names);
    script_add(script,
               (Step){.kind = names.count ? STEP_EXPECT_NO_OTHER_EVENT : STEP_EXPECT_NO_EVENTS,
                      .names = names});
}

static Members response_members(Work *work, const Outcome *outcome)
{
    Arena *arena = work->arena;
    Members reference = {0};
    members_add(arena, &reference, "command", value_text(arena, outcome->command->name));
    members_add(arena, &reference, "outcome", value_text(arena, outcome->name));
    Members members = work->catalog->commands[outcome->command->index].response_contract->object;
    UNSHARE(arena, members);
    members_add(arena, &members, "command", value_text(arena, outcome->command->name));
    members_add(arena, &members, "outcome", value_object(arena, reference));
    return members;
}

static void add_response_step(Script *script, StepKind kind, const Command *command,
                              Members members)
{
    Arena *arena = script->work->arena;
    Members detail = {0};
    members_add(arena, &detail, "response", value_object(arena, members));
    script_add(
        script,
        (Step){.kind = kind, .subject = command->name, .detail = value_object(arena, detail)});
}

static void claim_response_payload(Script *script, const Outcome *outcome, const Emission *emission)
{
    Arena *arena = script->work->arena;
    Members mappings = {0};
    Fields targets = {0};
    EACH (field, emission->payload) {
        const Path *path = field->source->kind == SOURCE_PATH ? field->source->path : NULL;
        if (!path || path->root != ROOT_RESPONSE || path->segments.count ||
            path->type != field->target->type)
            continue;
        PUSH(arena, mappings, (Member){field->target->name, value_text(arena, path->head)});
        PUSH(arena, targets, *field->target);
    }
    if (targets.count == 0)
        return;
    Members members = response_members(script->work, outcome);
    members_add(arena, &members, "event", value_text(arena, emission->event->name));
    members_add(arena, &members, "mappings", value_object(arena, mappings));
    members_add(arena, &members, "targets",
                value_get(value_object(arena, contract_of_fields(arena, targets)), "fields"));
    add_response_step(script, STEP_EXPECT_RESPONSE_PAYLOAD, outcome->command, members);
}

static void claim_response(Script *script, const Outcome *outcome)
{
    const Command *command = outcome->command;
    if (command->response.count == 0 || command->response_ignores_undeclared || outcome->is_refusal)
        return;
    if (outcome->returns)
        add_response_step(script, STEP_EXPECT_DIRECT_RESPONSE, command,
                          response_members(script->work, outcome));
    EACH (emission, model_result(&script->work->model, outcome)->emits)
        claim_response_payload(script, outcome, emission);
}

static void claim_answer(Script *script, Sent *sent)
{
    const Answer *answer = &sent->answer;
    sent->is_observed = true;
    sent->names_its_outcome = answer->outcome && !name_is_open(script, sent);
    if (sent->names_its_outcome)
        script_add(script, (Step){.kind = STEP_EXPECT_OUTCOME,
                                  .subject = answer->outcome->command->name,
                                  .qualifier = answer->outcome->name});
    if (answer->broken_invariant)
        return;
    if (answer->error)
        script_add(script, (Step){.kind = STEP_EXPECT_ERROR,
                                  .subject = answer->error->name,
                                  .values = claims_of(script, answer->error->fields,
                                                      answer->error_fields, false)});
    else if (answer->outcome)
        script_add(script, (Step){.kind = STEP_EXPECT_NO_ERROR});
    claim_events(script, answer->events);
    if (answer->outcome)
        claim_response(script, answer->outcome);
    script_settle(script);
}

typedef LIST(const Entity *) Entities;

static void note_entity(Arena *arena, Entities *entities, const Entity *entity)
{
    EACH (known, *entities)
        if (*known == entity)
            return;
    if (entity)
        PUSH(arena, *entities, entity);
}

static int compare_places(const Row *left, const Row *right)
{
    if (left->entity != right->entity)
        return left->entity->index < right->entity->index ? -1 : 1;
    return (left->birth > right->birth) - (left->birth < right->birth);
}

/* As they are now, or as they were if they are gone. */
static Rows changed_rows(Arena *arena, Rows before, Rows after)
{
    Rows changed = {0};
    uint32_t old = 0;
    uint32_t new = 0;
    while (old < before.count || new < after.count) {
        int order = old == before.count  ? 1
                    : new == after.count ? -1
                                         : compare_places(before.items[old], after.items[new]);
        if (order < 0)
            PUSH(arena, changed, before.items[old]);
        else if (order > 0 || !row_equal(before.items[old], after.items[new]))
            PUSH(arena, changed, after.items[new]);
        old += order <= 0;
        new += order >= 0;
    }
    return changed;
}

static Rows focus_on(const Script *script, const Entity *entity, Rows rows)
{
    Rows focus = {0};
    EACH (row, rows) {
        bool is_new = (*row)->entity == entity && focus.count < FOCUS_LIMIT;
        EACH (known, focus)
            is_new &= (*known)->birth != (*row)->birth;
        const Row *current =
            is_new ? store_find_birth(script->world.store, entity, (*row)->birth) : NULL;
        if (is_new)
            PUSH(script->work->scratch, focus, current ? current : *row);
    }
    return focus;
}

void observe_rows(Script *script, World before, const Request *request, Depth depth, Rows also)
{
    Arena *scratch = script->work->scratch;
    Rows rows = changed_rows(scratch, before.store.rows, script->world.store.rows);
    if (depth == DEPTH_ANSWER || (depth == DEPTH_CHANGES && rows.count == 0 && also.count == 0))
        return;
    const Command *command = request ? request->command : NULL;
    const Value *identity = command && command->subject_input
                                ? value_member(request->input, command->subject_input->name)
                                : NULL;
    const Row *subject =
        identity ? store_find(before.store, command->subject_entity, identity) : NULL;
    if (subject)
        PUSH(scratch, rows, subject);
    EACH (row, also)
        PUSH(scratch, rows, *row);
    Entities entities = {0};
    EACH (row, rows)
        note_entity(scratch, &entities, (*row)->entity);
    if (command && depth != DEPTH_CHANGES)
        EACH (outcome, command->outcomes)
            note_entity(scratch, &entities, (*outcome)->entity);
    EACH (entity, entities)
        observe_entity(script, *entity, focus_on(script, *entity, rows),
                       request ? request->input : NULL, depth == DEPTH_ALL_VIEWS);
}

void observe_sent(Script *script, Depth depth, Rows also)
{
    Sent *sent = script->sent;
    claim_answer(script, sent);
    if (!script->is_over)
        observe_rows(script, sent->before, &sent->request, depth, also);
}

void observe_reached(Script *script, const Reached *reached, Depth depth)
{
    *script = reached->after;
    observe_sent(script, depth, reached->others);
}

void observe_publications(Script *script, const Event *event)
{
    Work *work = script->work;
    const Component *scope = work->options.component;
    if (script->events_are_murky || script->is_over || (scope && !component_sees(scope, event)))
        return;
    uint32_t count = 0;
    for (Sent *sent = script->sent; sent; sent = sent->earlier) {
        if (work_records(work))
            PUSH(work->arena, sent->counted, event);
        count += publications_count(sent->answer.events, event);
        count += sent->dispatch ? publications_count(sent->dispatch->events, event) : 0;
    }
    script_add(script,
               (Step){.kind = count ? STEP_EXPECT_PUBLICATION_COUNT : STEP_EXPECT_NO_PUBLICATION,
                      .subject = event->name,
                      .number = count});
}
