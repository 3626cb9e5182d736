#include "target/service.h"

#include <inttypes.h>

typedef struct Invocation {
    const char *binding;
    const char *command;
    const Value *input;
} Invocation;

/* Everything that a scenario leaves behind. */
typedef struct Session {
    Arena *arena;
    void *state;
    Occurrences log;
    uint32_t delivered; /* how much of the log the bindings have seen */
    LIST(Invocation) invocations;
    uint32_t provider_failures;
    uint32_t uuids;
    uint32_t commands;
} Session;

struct Service {
    Target target; /* first, so that a Target is its Service */
    const ServiceDefinition *definition;
    Session session;
};

static const TargetReply done = {.status = TARGET_OK};

static TargetReply unavailable(Service *service, const char *problem, const char *name)
{
    return (TargetReply){
        .status = TARGET_UNAVAILABLE,
        .detail = arena_format(service->session.arena, "the %s target %s `%s`",
                               service->definition->name, problem, name),
    };
}

const Value *record_of(Arena *arena, const Cell *cells, size_t count)
{
    Members members = {0};
    for (const Cell *cell = cells; cell < cells + count; cell++)
        members_add(arena, &members, cell->key,
                    cell->text ? value_text(arena, cell->text)
                               : value_integer(arena, cell->integer));
    return value_object(arena, members);
}

const char *request_text(const Request *request, const char *key)
{
    return arena_string(request->arena, value_get(request->input, key)->text);
}

int64_t request_integer(const Request *request, const char *key)
{
    return (int64_t)value_get(request->input, key)->number.units;
}

bool request_provider_fails(Request *request)
{
    Session *session = &request->service->session;
    if (!session->provider_failures)
        return false;
    session->provider_failures--;
    return true;
}

void request_accept(Request *request, const char *outcome)
{
    request->result->outcome = name_intern(outcome);
}

void request_refuse(Request *request, const char *outcome, const char *error, const Value *fields)
{
    request->result->outcome = name_intern(outcome);
    request->result->error = name_intern(error);
    request->result->error_fields = fields ? fields : value_object(request->arena, (Members){0});
}

void request_emit(Request *request, const char *event, const Value *payload)
{
    PUSH(request->arena, request->result->events, (Occurrence){name_intern(event), payload});
    service_publish(request->service, event, payload);
}

Arena *service_arena(const Service *service)
{
    return service->session.arena;
}

void *service_state(const Service *service)
{
    return service->session.state;
}

/* Scattered like real ones, so that no scenario can rely on identities rising. */
const char *service_new_uuid(Service *service)
{
    uint32_t scattered = ++service->session.uuids * UINT32_C(2654435761);
    return arena_format(service->session.arena, "%08" PRIx32 "-5e71-4ce0-9a3b-%012" PRIx32,
                        scattered, service->session.uuids);
}

void service_publish(Service *service, const char *event, const Value *payload)
{
    PUSH(service->session.arena, service->session.log, (Occurrence){name_intern(event), payload});
}

static const Route *find_route(const Service *service, const char *command)
{
    for (size_t i = 0; i < service->definition->route_count; i++)
        if (string_equal(service->definition->routes[i].command, command))
            return &service->definition->routes[i];
    return NULL;
}

static void handle(Service *service, const Route *route, const Value *input, CommandResult *result)
{
    *result = (CommandResult){.command = name_intern(route->command)};
    route->handle(&(Request){service, service->session.arena, input, result});
}

bool service_invoke(Service *service, const char *binding, const char *command, const Value *input)
{
    PUSH(service->session.arena, service->session.invocations,
         (Invocation){binding, command, input});
    CommandResult result;
    handle(service, find_route(service, command), input, &result);
    return !result.error;
}

static void deliver_new_events(Service *service)
{
    Session *session = &service->session;
    while (session->delivered < session->log.count)
        service->definition->react(service, session->log.items[session->delivered++]);
}

static bool is_text(const Value *value)
{
    return value && value->kind == VALUE_TEXT;
}

static bool is_integer(const Value *value)
{
    int64_t integer;
    return value && value->kind == VALUE_NUMBER && number_to_int64(value->number, &integer);
}

static const char *first_bad_input(const Route *route, const Value *input)
{
    for (size_t i = 0; i < ROUTE_MAX_INPUTS; i++) {
        if (route->texts[i] && !is_text(value_get(input, route->texts[i])))
            return route->texts[i];
        if (route->integers[i] && !is_integer(value_get(input, route->integers[i])))
            return route->integers[i];
    }
    return NULL;
}

/* A request that names no actor comes from inside the system. */
static bool is_granted(const Route *route, const char *actor)
{
    return !actor || !route->actor || string_equal(actor, route->actor);
}

static TargetReply begin_scenario(Target *target, Arena *arena, const char *scenario)
{
    (void)scenario;
    Service *service = (Service *)target;
    service->session = (Session){
        .arena = arena,
        .state = arena_alloc(arena, service->definition->state_size),
    };
    return done;
}

static TargetReply end_scenario(Target *target, const char *scenario)
{
    (void)scenario;
    ((Service *)target)->session = (Session){0};
    return done;
}

static TargetReply execute_command(Target *target, const CommandCall *call, CommandResult *result)
{
    Service *service = (Service *)target;
    const Route *route = find_route(service, call->command);
    if (!route)
        return unavailable(service, "has no command", call->command);
    if (!is_granted(route, call->actor))
        return (TargetReply){.status = TARGET_NOT_GRANTED, .detail = call->actor};
    const char *bad_input = first_bad_input(route, call->input);
    if (bad_input)
        return unavailable(service, "needs a well-typed input", bad_input);

    handle(service, route, call->input, result);
    deliver_new_events(service);
    result->consistency =
        arena_format(service->session.arena, "write-%" PRIu32, ++service->session.commands);
    return done;
}

static TargetReply query_view(Target *target, const ViewCall *call, ViewResult *result)
{
    Service *service = (Service *)target;
    *result = (ViewResult){0};
    if (!service->definition->read_view(service, call, &result->rows))
        return unavailable(service, "has no view", call->view);
    return done;
}

static TargetReply observe_events(Target *target, Name event, int64_t deadline_ms, Values *payloads)
{
    (void)deadline_ms;
    Session *session = &((Service *)target)->session;
    *payloads = (Values){0};
    EACH (occurrence, session->log)
        if (occurrence->event == event)
            PUSH(session->arena, *payloads, occurrence->payload);
    return done;
}

static TargetReply observe_invocations(Target *target, Name binding, Name command,
                                       int64_t deadline_ms, Values *inputs)
{
    (void)deadline_ms;
    Session *session = &((Service *)target)->session;
    *inputs = (Values){0};
    EACH (invocation, session->invocations)
        if (string_equal(invocation->binding, binding) &&
            string_equal(invocation->command, command))
            PUSH(session->arena, *inputs, invocation->input);
    return done;
}

static TargetReply force_outcome(Target *target, Name command, Name outcome, uint32_t times)
{
    Service *service = (Service *)target;
    const Route *route = find_route(service, command);
    if (!route || !string_equal(route->external_outcome, outcome))
        return unavailable(service, "cannot force the outcome", outcome);
    service->session.provider_failures = times ? times : 1;
    return done;
}

static TargetReply redeliver_event(Target *target, Name event)
{
    Service *service = (Service *)target;
    for (uint32_t i = service->session.log.count; i-- > 0;) {
        if (service->session.log.items[i].event != event)
            continue;
        service->definition->react(service, service->session.log.items[i]);
        deliver_new_events(service);
        return done;
    }
    return unavailable(service, "has not yet published", event);
}

static void close_service(Target *target)
{
    (void)target; /* it holds nothing outside its arenas */
}

Target *service_open(Arena *arena, const ServiceDefinition *definition)
{
    static const TargetOps ops = {
        .begin_scenario = begin_scenario,
        .end_scenario = end_scenario,
        .execute_command = execute_command,
        .query_view = query_view,
        .observe_events = observe_events,
        .observe_invocations = observe_invocations,
        .force_outcome = force_outcome,
        .redeliver_event = redeliver_event,
        .close = close_service,
    };
    Service *service = NEW(arena, Service);
    service->definition = definition;
    service->target = (Target){
        .ops = &ops,
        .name = definition->name,
        .version = "1.0.0",
        .settles_after = definition->settles_after,
    };
    return &service->target;
}
