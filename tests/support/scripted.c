#include "support/scripted.h"

#include "suite/members.h"
#include "support/suites.h"
#include "target/wire.h"

uint32_t scripted_count(const Scripted *scripted, const char *key)
{
    uint32_t count = 0;
    EACH (asked, scripted->asked)
        count += string_equal(*asked, key);
    return count;
}

static TargetReply next(Target *target, const char *key, const Value **answer)
{
    Scripted *scripted = (Scripted *)target;
    Values answers = list_at(scripted->script, key);
    uint32_t index = scripted_count(scripted, key);
    PUSH(scripted->arena, scripted->asked, key);
    *answer = answers.count ? answers.items[index < answers.count ? index : answers.count - 1]
                            : value_list(scripted->arena, answers);
    if (value_get(*answer, "denied"))
        return (TargetReply){TARGET_NOT_GRANTED, text_at(*answer, "denied"), false};
    if ((*answer)->kind != VALUE_TEXT)
        return (TargetReply){.status = TARGET_OK};
    const char *word = (*answer)->text;
    if (string_equal(word, "fault"))
        return (TargetReply){TARGET_FAULT, word, false};
    return (TargetReply){
        string_equal(word, "unsupported") ? TARGET_UNSUPPORTED : TARGET_UNAVAILABLE, word, false};
}

static TargetReply next_list(Target *target, const char *key, Values *values)
{
    const Value *answer;
    TargetReply reply = next(target, key, &answer);
    *values = answer->kind == VALUE_LIST ? answer->list : list_at(answer, "rows");
    return reply;
}

static TargetReply acknowledge(Target *target, const char *key)
{
    const Value *answer;
    return next(target, key, &answer);
}

static TargetReply begin_scenario(Target *target, Arena *arena, const char *scenario)
{
    (void)arena, (void)scenario;
    return acknowledge(target, "begin_scenario");
}

static TargetReply end_scenario(Target *target, const char *scenario)
{
    (void)scenario;
    return acknowledge(target, "end_scenario");
}

static TargetReply execute_command(Target *target, const CommandCall *call, CommandResult *result)
{
    Scripted *scripted = (Scripted *)target;
    scripted->last_input = call->input;
    const Value *answer;
    TargetReply reply = next(target, "command", &answer);
    *result = wire_read_result(scripted->arena, answer);
    return reply;
}

static TargetReply query_view(Target *target, const ViewCall *call, ViewResult *result)
{
    const Value *answer;
    TargetReply reply = next(target, call->reader == READER_DEFAULT ? "view" : "view_as", &answer);
    int64_t total = integer_at(answer, "total", -1);
    *result = (ViewResult){answer->kind == VALUE_LIST ? answer->list : list_at(answer, "rows"),
                           total >= 0, total};
    return reply;
}

static TargetReply observe_events(Target *target, Name event, int64_t deadline_ms, Values *payloads)
{
    (void)deadline_ms;
    return next_list(target, event, payloads);
}

static TargetReply observe_invocations(Target *target, Name binding, Name command,
                                       int64_t deadline_ms, Values *inputs)
{
    (void)binding, (void)command, (void)deadline_ms;
    return next_list(target, "invocations", inputs);
}

static TargetReply establish_entity(Target *target, Name entity, const Value *identity,
                                    const Value *fields, Name state)
{
    (void)entity, (void)identity, (void)fields, (void)state;
    return acknowledge(target, "establish_entity");
}

static TargetReply deliver_event(Target *target, Name event, Name authority, const Value *payload,
                                 const Value *context)
{
    (void)event, (void)authority, (void)payload, (void)context;
    return acknowledge(target, "deliver_event");
}

static TargetReply hold_now(Target *target, int64_t epoch_seconds)
{
    ((Scripted *)target)->held = epoch_seconds;
    return acknowledge(target, "hold_now");
}

static TargetReply other(Target *target, Arena *arena, const char *operation, const Value *request,
                         const Value **answer)
{
    (void)request;
    return next(target, arena_string(arena, operation), answer);
}

Scripted *scripted_open(Arena *arena, const char *script)
{
    static const TargetOps ops = {.begin_scenario = begin_scenario,
                                  .end_scenario = end_scenario,
                                  .execute_command = execute_command,
                                  .query_view = query_view,
                                  .observe_events = observe_events,
                                  .observe_invocations = observe_invocations,
                                  .establish_entity = establish_entity,
                                  .deliver_event = deliver_event,
                                  .hold_now = hold_now,
                                  .other = other};
    Scripted *scripted = NEW(arena, Scripted);
    *scripted = (Scripted){.target = {.ops = &ops, .name = "scripted", .version = "1"},
                           .arena = arena,
                           .script = value_from_yaml(arena, arena_format(arena, "{%s}", script))};
    return scripted;
}
