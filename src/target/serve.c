#include "target/serve.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/instant.h"
#include "base/json.h"
#include "suite/members.h"
#include "target/wire.h"

#include <errno.h>
#include <string.h>

typedef struct Server {
    Target *target;
    FILE *input;
    Arena scenario; /* the target may keep what a request holds, so requests are copied here */
    Arena exchange;
    bool is_in_scenario;
    Text answers; /* held until a request says that no more follow */
} Server;

typedef struct Request {
    const char *operation;
    const Value *members;
    const Value *ok; /* set by the handler; NULL is null */
    const Value *published;
} Request;

static const Value *object_at(const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    return value && value->kind == VALUE_OBJECT ? value : NULL;
}

static const Value *or_empty(Arena *arena, const Value *object)
{
    return object ? object : value_object(arena, (Members){0});
}

static TargetReply unavailable(const char *detail)
{
    return (TargetReply){.status = TARGET_UNAVAILABLE, .detail = detail};
}

/* None behind a relay, which may depend on the requests that they replace. */
static Strings accepted_extensions(Server *server, const Value *greeting)
{
    Arena *arena = &server->exchange;
    Strings accepted = {0};
    if (!value_equal(value_get(greeting, "stdin_inode"),
                     value_integer(arena, file_inode(fileno(server->input)))))
        return accepted;
    Values offered = list_at(greeting, "extensions");
    EACH (offer, offered) {
        const char *name = (*offer)->kind == VALUE_TEXT ? (*offer)->text : NULL;
        if (string_equal(name, WIRE_BEGINS) || string_equal(name, WIRE_MORE) ||
            (string_equal(name, WIRE_WATCH) && server->target->ops->start_watch))
            PUSH(arena, accepted, name);
    }
    return accepted;
}

static TargetReply handshake(Server *server, Request *request)
{
    Arena *arena = &server->exchange;
    Members implementation = {0};
    members_add_text(arena, &implementation, "name", server->target->name);
    members_add_text(arena, &implementation, "version", server->target->version);
    Members ok = {0};
    members_add_text(arena, &ok, "speaks", WIRE_PROTOCOL);
    members_add(arena, &ok, "implementation", value_object(arena, implementation));
    Strings accepted = accepted_extensions(server, request->members);
    if (accepted.count)
        members_add(arena, &ok, "extensions", value_strings(arena, accepted));
    request->ok = value_object(arena, ok);
    return (TargetReply){.status = TARGET_OK};
}

static TargetReply begin(Server *server, const char *scenario)
{
    arena_reset(&server->scenario);
    const char *id = arena_string(&server->scenario, scenario);
    TargetReply reply = TARGET_CALL(server->target, begin_scenario, &server->scenario, id);
    server->is_in_scenario = reply.status == TARGET_OK;
    return reply;
}

static TargetReply begin_scenario(Server *server, Request *request)
{
    return begin(server, text_at(request->members, "scenario"));
}

static TargetReply end_scenario(Server *server, Request *request)
{
    server->is_in_scenario = false;
    return TARGET_CALL(server->target, end_scenario, text_at(request->members, "scenario"));
}

static TargetReply execute_command(Server *server, Request *request)
{
    CommandCall call = {.command = wire_name(request->members, "command"),
                        .actor = wire_name(request->members, "actor"),
                        .caller = object_at(request->members, "caller"),
                        .now_ms = clock_epoch_ms()};
    if (string_equal(request->operation, "execute_command"))
        call.input = or_empty(&server->scenario, object_at(request->members, "input"));
    CommandResult result = {0};
    TargetReply reply = TARGET_CALL(server->target, execute_command, &call, &result);
    request->ok = wire_result(&server->exchange, &result);
    return reply;
}

static TargetReply query_view(Server *server, Request *request)
{
    Arena *arena = &server->exchange;
    ViewCall call = {.view = wire_name(request->members, "view"),
                     .params = or_empty(arena, object_at(request->members, "params")),
                     .token = text_at(value_get(request->members, "consistency"), "token"),
                     .now_ms = clock_epoch_ms(),
                     .deadline_ms = integer_at(request->members, "deadline", 0)};
    if (string_ends_with(request->operation, "_anonymous"))
        call.reader = READER_ANONYMOUS;
    if (string_ends_with(request->operation, "_as")) {
        call.reader = READER_ACTOR;
        call.actor = wire_name(request->members, "reader");
    }
    ViewResult result = {0};
    TargetReply reply = TARGET_CALL(server->target, query_view, &call, &result);
    Members ok = {0};
    members_add(arena, &ok, "rows", value_list(arena, result.rows));
    if (result.has_total)
        members_add(arena, &ok, "total", value_integer(arena, result.total));
    request->ok = value_object(arena, ok);
    return reply;
}

/* Each value under `key`, beside the names that the request asked about. */
static const Value *observations(Arena *arena, Members names, const char *key, Values values)
{
    Values items = {0};
    EACH (value, values) {
        Members item = names;
        UNSHARE(arena, item);
        members_add(arena, &item, key, or_empty(arena, *value));
        PUSH(arena, items, value_object(arena, item));
    }
    return value_list(arena, items);
}

static TargetReply observe_events(Server *server, Request *request)
{
    Name event = wire_name(request->members, "event");
    Values payloads = {0};
    TargetReply reply = TARGET_CALL(server->target, observe_events, event,
                                    integer_at(request->members, "deadline", 0), &payloads);
    Members names = {0};
    members_add_text(&server->exchange, &names, "event", event);
    request->ok = observations(&server->exchange, names, "payload", payloads);
    return reply;
}

static TargetReply observe_invocations(Server *server, Request *request)
{
    Name binding = wire_name(request->members, "binding");
    Name command = wire_name(request->members, "command");
    Values inputs = {0};
    TargetReply reply = TARGET_CALL(server->target, observe_invocations, binding, command,
                                    integer_at(request->members, "deadline", 0), &inputs);
    Members names = {0};
    members_add_text(&server->exchange, &names, "binding", binding);
    members_add_text(&server->exchange, &names, "command", command);
    request->ok = observations(&server->exchange, names, "input", inputs);
    return reply;
}

static TargetReply force_outcome(Server *server, Request *request)
{
    const Value *force = value_get(request->members, "force");
    Name command = wire_name(force, "command");
    Name outcome = wire_name(force, "outcome");
    int64_t times = integer_at(request->members, "times", 0);
    if (!command || !outcome || times < 0 || times > UINT32_MAX)
        return unavailable("`force` must name a command and an outcome, and `times` be a count");
    return TARGET_CALL(server->target, force_outcome, command, outcome, (uint32_t)times);
}

static TargetReply redeliver_event(Server *server, Request *request)
{
    return TARGET_CALL(server->target, redeliver_event, wire_name(request->members, "event"));
}

static TargetReply deliver_event(Server *server, Request *request)
{
    const Value *members = request->members;
    return TARGET_CALL(server->target, deliver_event, wire_name(members, "event"),
                       wire_name(members, "authority"),
                       or_empty(&server->scenario, object_at(members, "payload")),
                       or_empty(&server->scenario, object_at(members, "context")));
}

static TargetReply establish_entity(Server *server, Request *request)
{
    const Value *members = request->members;
    const Value *identity = value_get(members, "identity");
    return TARGET_CALL(server->target, establish_entity, wire_name(members, "entity"),
                       identity ? identity : value_null(),
                       or_empty(&server->scenario, object_at(members, "fields")),
                       wire_name(members, "state"));
}

static TargetReply hold_now(Server *server, Request *request)
{
    const char *text = text_at(request->members, "instant");
    Number instant;
    int64_t seconds;
    if (!instant_parse(text, strlen(text), &instant) || !number_to_int64(instant, &seconds))
        return unavailable("`instant` must be an RFC 3339 instant in whole seconds");
    return TARGET_CALL(server->target, hold_now, seconds);
}

static TargetReply other(Server *server, Request *request)
{
    Arena *arena = server->is_in_scenario ? &server->scenario : &server->exchange;
    return TARGET_CALL(server->target, other, arena, request->operation, request->members,
                       &request->ok);
}

typedef struct Handler {
    const char *operation;
    TargetReply (*answer)(Server *server, Request *request);
    const char *texts[2]; /* the members that must be strings */
    bool precedes_scenario;
} Handler;

static const Handler handlers[] = {
    {"handshake", handshake, {NULL}, true},
    {"fixture_values", other, {NULL}, true},
    {"begin_scenario", begin_scenario, {"scenario"}, true},
    {"end_scenario", end_scenario, {"scenario"}, false},
    {"execute_command", execute_command, {"command"}, false},
    {"execute_command_without_input", execute_command, {"command"}, false},
    {"query_view", query_view, {"view"}, false},
    {"query_view_anonymous", query_view, {"view"}, false},
    {"query_view_as", query_view, {"view", "reader"}, false},
    {"observe_events", observe_events, {"event"}, false},
    {"observe_invocations", observe_invocations, {"binding", "command"}, false},
    {"configure_external_outcome", force_outcome, {NULL}, false},
    {"configure_external_outcome_repeatedly", force_outcome, {NULL}, false},
    {"redeliver_event", redeliver_event, {"event"}, false},
    {"deliver_event", deliver_event, {"event", "authority"}, false},
    {"establish_entity", establish_entity, {"entity", "state"}, false},
    {"hold_now", hold_now, {"instant"}, false},
    {"mark_instant", other, {"instant"}, false},
    {"observe_elapsed", other, {"instant"}, false},
    {"scan_view", other, {"view"}, false},
    {"scan_view_anonymous", other, {"view"}, false},
    {"scan_view_as", other, {"view", "reader"}, false},
    {"await_outcome", other, {"command"}, false},
    {"open_periodic", other, {NULL}, false},
    {"observe_periodic", other, {NULL}, false},
    {"close_periodic", other, {NULL}, false},
    {"observe_clock_reading", other, {NULL}, false},
};

static const Handler *find_handler(const char *operation)
{
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (strcmp(handlers[i].operation, operation) == 0)
            return &handlers[i];
    return NULL;
}

static TargetReply dispatch(Server *server, Request *request)
{
    const Handler *handler = find_handler(request->operation);
    if (!handler)
        return (TargetReply){.status = TARGET_UNSUPPORTED, .detail = "there is no such operation"};
    for (size_t i = 0; i < COUNT_OF(handler->texts); i++)
        if (handler->texts[i] && !text_at(request->members, handler->texts[i]))
            return unavailable(
                arena_format(&server->exchange, "`%s` must be a string", handler->texts[i]));
    if (!handler->precedes_scenario) {
        if (!server->is_in_scenario)
            return unavailable("no scenario has begun");
        request->members = value_deep_copy(&server->scenario, request->members);
    }
    return handler->answer(server, request);
}

static TargetReply dispatch_extended(Server *server, const Value *envelope, Request *request)
{
    Target *target = server->target;
    const char *scenario = text_at(envelope, WIRE_BEGINS);
    TargetReply reply = scenario ? begin(server, scenario) : (TargetReply){.status = TARGET_OK};
    if (reply.status != TARGET_OK)
        return reply;
    bool watches =
        server->is_in_scenario && flag_at(envelope, WIRE_WATCH) && target_start_watch(target);
    reply = dispatch(server, request);
    if (watches)
        request->published = value_strings(&server->exchange, target->ops->end_watch(target));
    return reply;
}

static const Value *error_document(Arena *arena, const char *operation, TargetReply reply)
{
    const char *detail = reply.detail ? reply.detail : "";
    Members error = {0};
    if (reply.status == TARGET_NOT_GRANTED) {
        members_add_text(arena, &error, "kind", "not_granted");
        members_add(arena, &error, "actor", text_or_null(arena, reply.detail));
    } else if (reply.status == TARGET_UNSUPPORTED) {
        members_add_text(arena, &error, "kind", "unsupported");
        members_add_text(arena, &error, "observation", operation);
        members_add_text(arena, &error, "why", detail);
    } else {
        members_add_text(arena, &error, "kind", "unavailable");
        members_add_text(arena, &error, "operation", operation);
        members_add_text(arena, &error, "detail", detail);
    }
    return value_object(arena, error);
}

static bool answer_line(Server *server, Text *line, FILE *output, Failure *failure)
{
    Arena *arena = &server->exchange;
    const char *bytes = text_string(line);
    JsonFault fault;
    const Value *envelope = json_parse(arena, bytes, line->length, &fault);
    if (!envelope)
        return fail_with(failure, "a request is not JSON: %s at byte %zu", fault.message,
                         fault.offset);
    Request request = {text_at(envelope, "op"), .members = object_at(envelope, "request")};
    if (integer_at(envelope, "id", -1) < 0 || !request.operation || !request.members)
        return fail_with(failure, "a request must have `id`, `op` and `request`");

    TargetReply reply = dispatch_extended(server, envelope, &request);
    Members answer = {0};
    members_add(arena, &answer, "id", value_get(envelope, "id"));
    if (reply.status == TARGET_OK)
        members_add(arena, &answer, "ok", request.ok ? request.ok : value_null());
    else
        members_add(arena, &answer, "target_error",
                    error_document(arena, request.operation, reply));
    members_add(arena, &answer, "published", request.published);
    Text *text = &server->answers;
    json_write(text, value_object(arena, answer), JSON_COMPACT);
    text_add_char(text, '\n');
    if (flag_at(envelope, WIRE_MORE))
        return true;
    size_t length = text->length;
    text->length = 0;
    return (fwrite(text->bytes, 1, length, output) == length && fflush(output) == 0) ||
           fail_with(failure, "cannot write an answer: %s", strerror(errno));
}

/* False at the end of the input. It stops one byte past the limit. */
static bool read_line(FILE *input, Text *line)
{
    int byte = getc_unlocked(input);
    for (; byte != EOF && byte != '\n' && line->length <= WIRE_LINE_LIMIT;
         byte = getc_unlocked(input))
        text_add_char(line, (char)byte);
    return byte != EOF || line->length > 0;
}

bool serve_target(Target *target, FILE *input, FILE *output, Failure *failure)
{
    Arena held = {0};
    Server server = {.target = target, .input = input, .answers = {.arena = &held}};
    bool is_sound = true;
    while (is_sound) {
        arena_reset(&server.exchange);
        Text line = {.arena = &server.exchange};
        if (!read_line(input, &line))
            break;
        is_sound = line.length <= WIRE_LINE_LIMIT
                       ? answer_line(&server, &line, output, failure)
                       : fail_with(failure, "a request is over %zu bytes", WIRE_LINE_LIMIT);
    }
    arena_free(&held);
    arena_free(&server.scenario);
    arena_free(&server.exchange);
    return is_sound;
}
