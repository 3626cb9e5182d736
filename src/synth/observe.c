/* Claims about a command's answer. */
#include "synth/observe.h"

static const Value *claims_of(const Script *script, Fields fields, const Value *record,
                              bool may_refer)
{
    Members claims = {0};
    EACH (field, fields) {
        const Value *value = value_member_near(record, field->name, field->index);
        if (value && (may_refer || value->is_plain))
            script_claim(script, &claims, field, value, false);
    }
    return value_object(script->work->arena, claims);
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
            *script_add(script) =
                (Step){.kind = STEP_EXPECT_EVENT,
                       .subject = event->name,
                       .values = claims_of(script, event->fields, published->payload, true),
                       .shape = work->catalog->event_shapes[event->index]};
    }
    strings_sort(&names);
    *script_add(script) = (Step){
        .kind = names.count ? STEP_EXPECT_NO_OTHER_EVENT : STEP_EXPECT_NO_EVENTS, .names = names};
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
    *script_add(script) =
        (Step){.kind = kind, .subject = command->name, .detail = value_object(arena, detail)};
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
        *script_add(script) = (Step){.kind = STEP_EXPECT_OUTCOME,
                                     .subject = answer->outcome->command->name,
                                     .qualifier = answer->outcome->name};
    if (answer->broken_invariant)
        return;
    if (answer->error)
        *script_add(script) =
            (Step){.kind = STEP_EXPECT_ERROR,
                   .subject = answer->error->name,
                   .values = claims_of(script, answer->error->fields, answer->error_fields, false)};
    else if (answer->outcome)
        *script_add(script) = (Step){.kind = STEP_EXPECT_NO_ERROR};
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

/* The identity, the state, and each slot that the outcome writes or that differs from before. */
static const bool *written_slots(Work *work, const Sent *sent, const Entity *entity, Rows focus)
{
    bool *is_written = NEW_ARRAY(work->scratch, bool, entity->slots.count);
    is_written[SLOT_IDENTITY] = is_written[SLOT_STATE] = true;
    EACH (row, focus) {
        const Row *old = store_find_birth(sent->before.store, entity, (*row)->birth);
        for (uint32_t slot = SLOT_FIRST_FIELD; slot < entity->slots.count; slot++)
            is_written[slot] |= !old || !value_equal(old->slots[slot], (*row)->slots[slot]);
    }
    const Outcome *outcome = sent->answer.outcome;
    if (outcome && outcome->entity == entity)
        EACH (write, model_effect(&work->model, outcome)->sets)
            is_written[write->target->index] = true;
    return is_written;
}

/* Looks at the entities of these rows, and at any that the command could have touched. `writer`
 * narrows the claims to what it wrote. */
static void look_at(Script *script, Look look, Rows rows, const Command *command,
                    const Sent *writer)
{
    Arena *scratch = script->work->scratch;
    Entities entities = {0};
    EACH (row, rows)
        note_entity(scratch, &entities, (*row)->entity);
    if (command)
        EACH (outcome, command->outcomes)
            note_entity(scratch, &entities, (*outcome)->entity);
    EACH (entity, entities) {
        look.entity = *entity;
        look.focus = focus_on(script, *entity, rows);
        look.claimed = writer ? written_slots(script->work, writer, *entity, look.focus) : NULL;
        observe_entity(script, &look);
    }
}

static void add_subject(Arena *arena, Rows *rows, Store store, const Request *request)
{
    const Command *command = request->command;
    const Value *identity =
        command->subject_input ? value_member(request->input, command->subject_input->name) : NULL;
    const Row *subject = identity ? store_find(store, command->subject_entity, identity) : NULL;
    if (subject)
        PUSH(arena, *rows, subject);
}

Snapshots observe_snapshots(Script *script, const Request *request)
{
    Snapshots snapshots = {0};
    Rows rows = {0};
    add_subject(script->work->scratch, &rows, script->world.store, request);
    look_at(script,
            (Look){.manner = MANNER_SNAPSHOT, .hints = request->input, .snapshots = &snapshots},
            rows, request->command, NULL);
    return snapshots;
}

void observe_changes(Script *script, World before)
{
    Rows rows = changed_rows(script->work->scratch, before.store.rows, script->world.store.rows);
    look_at(script, (Look){.manner = MANNER_CLAIM}, rows, NULL, NULL);
}

/* The planner's last request, sent after the reads that `prepared` has added to its arrangement. */
static Script resume(const Reached *reached, const Script *prepared)
{
    Script script = reached->after;
    uint32_t count = script.step_count - reached->before.step_count;
    if (prepared->step_count == reached->before.step_count)
        return script;
    const Step **steps = NEW_ARRAY(script.work->scratch, const Step *, count);
    const Chain *link = script.steps;
    for (uint32_t i = count; i-- > 0; link = link->earlier)
        steps[i] = link->item;
    script.steps = prepared->steps;
    script.step_count = prepared->step_count;
    script.reader = prepared->reader;
    for (uint32_t i = 0; i < count; i++)
        *script_add(&script) = *steps[i];
    return script;
}

void observe_reached(Script *script, const Reached *reached, Depth depth)
{
    Sent *sent = reached->after.sent;
    Arena *scratch = reached->after.work->scratch;
    Rows rows = changed_rows(scratch, sent->before.store.rows, sent->after.store.rows);
    bool looks = depth != DEPTH_ANSWER && !reached->after.is_over;
    bool expects_no_change = looks && depth != DEPTH_WRITES && rows.count == 0;
    Script prepared = reached->before;
    Snapshots snapshots =
        expects_no_change ? observe_snapshots(&prepared, &sent->request) : (Snapshots){0};
    Rows leaving = {0};
    EACH (row, rows)
        if (looks && store_find_birth(sent->before.store, (*row)->entity, (*row)->birth))
            PUSH(scratch, leaving, *row);
    look_at(&prepared, (Look){.manner = MANNER_CATCH_UP, .uses_all_views = true}, leaving, NULL,
            NULL);
    *script = resume(reached, &prepared);
    claim_answer(script, sent);
    observe_unchanged(script, snapshots);
    if (!looks || (expects_no_change && depth == DEPTH_ROWS && reached->others.count == 0))
        return;
    if (depth != DEPTH_WRITES ||
        (sent->answer.outcome && sent->answer.outcome->action != ACTION_NONE))
        add_subject(scratch, &rows, sent->before.store, &sent->request);
    EACH (row, reached->others)
        PUSH(scratch, rows, *row);
    look_at(script,
            (Look){.hints = sent->request.input, .uses_all_views = depth == DEPTH_ALL_VIEWS}, rows,
            depth == DEPTH_ALL_VIEWS ? sent->request.command : NULL,
            depth == DEPTH_WRITES ? sent : NULL);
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
    *script_add(script) =
        (Step){.kind = count ? STEP_EXPECT_PUBLICATION_COUNT : STEP_EXPECT_NO_PUBLICATION,
               .subject = event->name,
               .number = count};
}
