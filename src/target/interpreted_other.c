/* The interpreted target's rarer operations, which come in the protocol's own spelling. */
#include "model/conform.h"
#include "target/interpreted_state.h"
#include "target/wire.h"

/* Apart from the samples of a suite, and from those that the interpreter chooses. */
enum { FIXTURE_SAMPLES = 2000000, ISSUED_SAMPLES = 2500000, CONTRARY_SAMPLES = 250001 };

typedef struct Operation {
    Interpreted *self;
    Arena *arena;
    const Value *request;
    Members answer;
} Operation;

static const TargetReply done = {.status = TARGET_OK};

static int64_t count_at(const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    int64_t count = 0;
    if (!value || value->kind != VALUE_NUMBER || !number_to_int64(value->number, &count))
        return 0;
    return count < 0 ? 0 : (count > UINT32_MAX ? UINT32_MAX : count);
}

static void answer_count(Operation *operation, const char *key, int64_t count)
{
    members_add(operation->arena, &operation->answer, key, value_integer(operation->arena, count));
}

static uint32_t first_sample(const Interpreted *self, uint32_t usual)
{
    return self->interp.choices == CHOICES_CONTRARY ? usual + CONTRARY_SAMPLES : usual;
}

static TargetReply mark_instant(Operation *operation)
{
    Playthrough *play = &operation->self->play;
    PUSH(
        operation->self->interp.arena, play->marks,
        (InstantMark){wire_name(operation->request, "instant"), play->elapsed_ms, play->log.count});
    return done;
}

static TargetReply observe_elapsed(Operation *operation)
{
    Playthrough *play = &operation->self->play;
    Name instant = wire_name(operation->request, "instant");
    const InstantMark *mark = NULL;
    EACH (candidate, play->marks)
        if (candidate->name == instant)
            mark = candidate;
    if (!mark)
        return interpreted_reply(TARGET_UNAVAILABLE, "that instant has not been marked");
    int64_t until = mark->elapsed_ms + count_at(operation->request, "hold") * 1000;
    if (play->elapsed_ms < until)
        play->elapsed_ms = until;
    Name watched = wire_name(operation->request, "watching");
    int64_t published = 0;
    for (uint32_t i = mark->events_before; i < play->log.count; i++)
        published += play->log.items[i].event == watched;
    answer_count(operation, "elapsed_ms", play->elapsed_ms - mark->elapsed_ms);
    answer_count(operation, "published", published);
    return done;
}

static TargetReply scan(Operation *operation, Reader reader)
{
    const Value *request = operation->request;
    Target *target = &operation->self->target;
    ViewCall call = {.view = wire_name(request, "view"),
                     .params = value_get(request, "params"),
                     .token = wire_name(value_get(request, "consistency"), "token"),
                     .reader = reader,
                     .actor = wire_name(request, "reader"),
                     .now_ms = operation->self->play.now_ms};
    ViewResult result;
    TargetReply reply = target->ops->query_view(target, &call, &result);
    int64_t limit = count_at(request, "stop_after");
    bool halts = result.rows.count >= limit;
    answer_count(operation, "produced", halts ? limit : result.rows.count);
    members_add(operation->arena, &operation->answer, "halted", value_bool(halts));
    return reply;
}

static TargetReply scan_view(Operation *operation)
{
    return scan(operation, READER_DEFAULT);
}

static TargetReply scan_view_anonymous(Operation *operation)
{
    return scan(operation, READER_ANONYMOUS);
}

static TargetReply scan_view_as(Operation *operation)
{
    return scan(operation, READER_ACTOR);
}

static const Value *provided_identity(Arena *arena, const ProvidedRow *provided)
{
    const Field *identity = &provided->entity->slots.items[SLOT_IDENTITY];
    return value_sample(arena, identity->type, identity->name, provided->sample);
}

static TargetReply provide_row(Interpreted *self, const ProvidedRow *provided)
{
    Arena *arena = self->interp.arena;
    const Entity *entity = provided->entity;
    Row *row = row_new(arena, entity, 0);
    row->slots[SLOT_IDENTITY] = provided_identity(arena, provided);
    row_set_state(row, provided->state);
    Members fields = {0};
    for (uint32_t i = SLOT_FIRST_FIELD; i < entity->slots.count; i++) {
        row->slots[i] = value_sample_slot(arena, row, &entity->slots.items[i], provided->sample);
        if (row->slots[i])
            PUSH(arena, fields, (Member){entity->slots.items[i].name, row->slots[i]});
    }
    const char *reason =
        interp_establish(&self->interp, &self->play.world, entity, row->slots[SLOT_IDENTITY],
                         value_object(arena, fields), provided->state);
    if (!reason)
        return done;
    return interpreted_reply(
        TARGET_UNSUPPORTED, arena_format(arena, "no %s can be provided: %s", entity->name, reason));
}

TargetReply interpreted_provide_rows(Interpreted *self, const char *scenario)
{
    uint32_t count = self->provided_count;
    self->provided_count = 0;
    Hash id = {0};
    hash_string(&id, scenario);
    TargetReply reply = done;
    if (hash_equal(id, self->provided_for))
        for (uint32_t i = 0; i < count && reply.status == TARGET_OK; i++)
            reply = provide_row(self, &self->provided[i]);
    self->play.last_read = self->play.world;
    return reply;
}

static const Value *fixture_value(Operation *operation, const Value *field, uint32_t sample)
{
    Interpreted *self = operation->self;
    const Spec *spec = self->interp.model->spec;
    const Entity *entity = spec_entity(spec, wire_name(field, "entity"));
    if (!entity) {
        const Type *type = spec_type(spec, wire_name(field, "type"));
        return type ? value_sample(operation->arena, type, wire_name(field, "name"), sample) : NULL;
    }
    Name state = wire_name(field, "state");
    ProvidedRow provided = {entity, state ? entity_state(entity, state) : entity->initial, sample};
    if (!provided.state || self->provided_count == PROVIDED_ROW_LIMIT)
        return NULL;
    self->provided[self->provided_count++] = provided;
    return provided_identity(operation->arena, &provided);
}

static TargetReply fixture_values(Operation *operation)
{
    Interpreted *self = operation->self;
    const Value *scenario = value_get(value_get(operation->request, "scenario"), "scenario");
    const Value *fields = value_get(value_get(operation->request, "contract"), "fields");
    if (!scenario || scenario->kind != VALUE_TEXT || !fields || fields->kind != VALUE_LIST)
        return interpreted_reply(TARGET_UNAVAILABLE, "the request lacks its scenario or contract");
    self->provided_count = 0;
    self->provided_for = (Hash){0};
    hash_string(&self->provided_for, scenario->text);
    uint32_t sample = first_sample(self, FIXTURE_SAMPLES);
    EACH (field, fields->list) {
        Name name = wire_name(*field, "name");
        const Value *value = name ? fixture_value(operation, *field, sample++) : NULL;
        if (!value)
            return interpreted_reply(TARGET_UNSUPPORTED,
                                     arena_format(operation->arena,
                                                  "no value can be made for the fixture `%s`",
                                                  name ? name : ""));
        members_add(operation->arena, &operation->answer, name, value);
    }
    return done;
}

/* The instance, what the scenario says of the input, and samples for the rest. */
static const Value *issued_input(const Operation *operation, const Command *command)
{
    Arena *arena = operation->self->interp.arena;
    const Value *stated = value_get(operation->request, "compared");
    uint32_t sample =
        first_sample(operation->self, ISSUED_SAMPLES) + operation->self->play.sequence;
    Members input = {0};
    EACH (field, command->input) {
        const Value *value = field == command->subject_input
                                 ? value_get(operation->request, "instance")
                                 : value_member(stated, field->name);
        if (!value)
            value = field->example;
        if (!value)
            value = value_sample(arena, field->type, field->name, sample + field->index);
        if (value)
            PUSH(arena, input, (Member){field->name, value});
    }
    return value_object(arena, input);
}

static TargetReply await_outcome(Operation *operation)
{
    Interpreted *self = operation->self;
    Arena *arena = operation->arena;
    Name name = wire_name(operation->request, "command");
    Request request = {.command = spec_command(self->interp.model->spec, name)};
    if (!request.command)
        return interpreted_undeclared(arena, "command", name);
    Answer answer = {.kind = ANSWER_UNDECLARED};
    if (model_is_system_issued(self->interp.model, request.command)) {
        request.input = issued_input(operation, request.command);
        interpreted_try(self, &request, self->play.now_ms, &answer);
    }
    if (!answer_is_issued(&answer)) {
        int64_t waited = count_at(operation->request, "within") * 1000;
        self->play.elapsed_ms += waited;
        members_add(arena, &operation->answer, "answer", value_text(arena, "not_issued"));
        answer_count(operation, "elapsed_ms", waited);
        return done;
    }
    CommandResult result = {0};
    TargetReply reply = interpreted_commit(self, &request, &answer, &result);
    members_add(arena, &operation->answer, "answer", value_text(arena, "reached"));
    members_add(arena, &operation->answer, "result", wire_result(arena, &result));
    members_add(arena, &operation->answer, "input", request.input);
    answer_count(operation, "elapsed_ms", 0);
    return reply;
}

TargetReply interpreted_other(Target *target, Arena *arena, const char *name, const Value *request,
                              const Value **answer)
{
    static const struct {
        const char *name;
        TargetReply (*serve)(Operation *operation);
    } operations[] = {
        {"await_outcome", await_outcome}, {"fixture_values", fixture_values},
        {"mark_instant", mark_instant},   {"observe_elapsed", observe_elapsed},
        {"scan_view", scan_view},         {"scan_view_anonymous", scan_view_anonymous},
        {"scan_view_as", scan_view_as},
    };
    Operation operation = {(Interpreted *)target, arena, request, {0}};
    *answer = value_null();
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (!string_equal(name, operations[i].name))
            continue;
        /* Fixtures are asked for before their scenario begins. */
        if (operations[i].serve != fixture_values && operation.self->play.broken)
            return interpreted_reply(TARGET_UNAVAILABLE, operation.self->play.broken);
        TargetReply reply = operations[i].serve(&operation);
        if (operations[i].serve != mark_instant)
            *answer = value_object(arena, operation.answer);
        return reply;
    }
    return interpreted_reply(TARGET_UNSUPPORTED,
                             arena_format(arena, "the interpreter has no `%s`", name));
}
