/* Each operation as a request of the adapter protocol. */
#include "target/process.h"

#include "suite/members.h"
#include "target/process_link.h"
#include "target/wire.h"

typedef struct Process {
    Target target;
    /* Its own, so that the targets of several threads can be opened from one arena. */
    Arena arena;
    Link link;
    const char *correlation_prefix;
    uint64_t scenario_count;
    /* Of the running scenario. */
    Arena *scenario_arena;
    const Value *correlation;
    Hash fixtures_for; /* the scenario that has its correlation, and has not begun */
} Process;

static Process *process_of(Target *target)
{
    return (Process *)target;
}

static void make_correlation(Process *process)
{
    const ProcessOptions *options = &process->link.options;
    unsigned long long number =
        (process->scenario_count - 1) * options->worker_count + options->worker + 1;
    process->correlation =
        value_text(process->scenario_arena, arena_format(process->scenario_arena, "%s-%06llu",
                                                         process->correlation_prefix, number));
}

static const Value *correlated(const Process *process, Members members)
{
    members_add(process->scenario_arena, &members, "correlation", process->correlation);
    return value_object(process->scenario_arena, members);
}

static TargetReply ask(Process *process, const char *operation, Members request, const Value **ok)
{
    return link_ask(&process->link, process->scenario_arena, operation,
                    correlated(process, request), 0, ok);
}

static TargetReply tell(Process *process, const char *operation, Members request)
{
    const Value *ok;
    return ask(process, operation, request, &ok);
}

static Members naming(const Process *process, const char *key, const char *name)
{
    Members request = {0};
    members_add_text(process->scenario_arena, &request, key, name);
    return request;
}

static Hash scenario_key(const char *scenario)
{
    Hash key = {0};
    hash_string(&key, scenario);
    return key;
}

static TargetReply begin_scenario(Target *target, Arena *arena, const char *scenario)
{
    Process *process = process_of(target);
    process->scenario_arena = arena;
    bool has_fixtures = hash_equal(process->fixtures_for, scenario_key(scenario));
    if (!has_fixtures)
        process->scenario_count++;
    make_correlation(process);
    process->fixtures_for = (Hash){0};
    Link *link = &process->link;
    TargetReply reply = link_connect(link, arena);
    target->settles_after = link->is_settled;
    target->takes_batches = link->accepts_more && link->accepts_watch && !link->has_faulted;
    if (reply.status != TARGET_OK)
        return reply;
    /* `begins` may be sent twice, and a second beginning would lose what the fixtures provided. */
    if (!link->accepts_begins || has_fixtures)
        return tell(process, "begin_scenario", naming(process, "scenario", scenario));
    link->begins = scenario;
    return reply;
}

static TargetReply end_scenario(Target *target, const char *scenario)
{
    Process *process = process_of(target);
    process->link.watches = false;
    while (link_awaits(&process->link)) {
        const Value *unwanted;
        TargetReply reply = link_receive(&process->link, process->scenario_arena, &unwanted);
        if (reply.status == TARGET_FAULT)
            return reply;
    }
    if (process->link.accepts_begins)
        return (TargetReply){.status = TARGET_OK};
    return tell(process, "end_scenario", naming(process, "scenario", scenario));
}

static Members command_request(const Process *process, const CommandCall *call)
{
    Arena *arena = process->scenario_arena;
    Members request = naming(process, "command", call->command);
    members_add(arena, &request, "actor", text_or_null(arena, call->actor));
    members_add(arena, &request, "caller", call->caller ? call->caller : value_null());
    members_add(arena, &request, "input", call->input);
    return request;
}

static void send_request(Process *process, const Forthcoming *forthcoming, bool is_last)
{
    static const char *const reads[] = {
        [READER_DEFAULT] = "query_view",
        [READER_ANONYMOUS] = "query_view_anonymous",
        [READER_ACTOR] = "query_view_as",
    };
    const CommandCall *command = &forthcoming->command;
    const char *operation = !command->command ? reads[forthcoming->view.reader]
                            : command->input  ? "execute_command"
                                              : "execute_command_without_input";
    Members request = command->command
                          ? command_request(process, command)
                          : wire_view_request(process->scenario_arena, &forthcoming->view);
    link_send(&process->link, operation, correlated(process, request), forthcoming->is_watched,
              is_last);
}

static void send_ahead(Target *target, Forthcomings requests)
{
    for (uint32_t i = 0; i < requests.count; i++)
        send_request(process_of(target), &requests.items[i], i + 1 == requests.count);
}

/* Sends it, unless it went ahead. */
static TargetReply answer_to(Process *process, Forthcoming request, const Value **ok)
{
    request.is_watched = process->link.watches;
    if (!link_awaits(&process->link))
        send_request(process, &request, true);
    return link_receive(&process->link, process->scenario_arena, ok);
}

static TargetReply execute_command(Target *target, const CommandCall *call, CommandResult *result)
{
    Process *process = process_of(target);
    const Value *ok;
    TargetReply reply = answer_to(process, (Forthcoming){.command = *call}, &ok);
    if (reply.status == TARGET_OK)
        *result = wire_read_result(process->scenario_arena, ok);
    return reply;
}

static TargetReply query_view(Target *target, const ViewCall *call, ViewResult *result)
{
    const Value *ok;
    TargetReply reply = answer_to(process_of(target), (Forthcoming){.view = *call}, &ok);
    if (reply.status == TARGET_OK) {
        int64_t total = integer_at(ok, "total", -1);
        *result = (ViewResult){list_at(ok, "rows"), total >= 0, total};
    }
    return reply;
}

/* Takes `key` of each item that repeats the request's names: an adapter may list others too. */
static TargetReply observe(Process *process, const char *operation, Members names,
                           int64_t deadline_ms, const char *key, Values *found)
{
    Arena *arena = process->scenario_arena;
    Members request = names;
    members_add(arena, &request, "deadline", value_integer(arena, deadline_ms));
    const Value *ok;
    TargetReply reply = ask(process, operation, request, &ok);
    if (reply.status != TARGET_OK)
        return reply;
    *found = (Values){0};
    EACH (item, ok->list) {
        bool is_asked_for = true;
        EACH (name, names)
            is_asked_for =
                is_asked_for && value_equal(name->value, value_member(*item, name->name));
        if (is_asked_for)
            PUSH(arena, *found, value_get(*item, key));
    }
    return reply;
}

static TargetReply observe_events(Target *target, Name event, int64_t deadline_ms, Values *payloads)
{
    Process *process = process_of(target);
    return observe(process, "observe_events", naming(process, "event", event), deadline_ms,
                   "payload", payloads);
}

static bool start_watch(Target *target)
{
    Link *link = &process_of(target)->link;
    link->published = (Names){0};
    link->watches = link->accepts_watch;
    return link->watches;
}

static Names end_watch(Target *target)
{
    Link *link = &process_of(target)->link;
    link->watches = false;
    return link->published;
}

static TargetReply observe_invocations(Target *target, Name binding, Name command,
                                       int64_t deadline_ms, Values *inputs)
{
    Process *process = process_of(target);
    Members names = naming(process, "binding", binding);
    members_add_text(process->scenario_arena, &names, "command", command);
    return observe(process, "observe_invocations", names, deadline_ms, "input", inputs);
}

static TargetReply force_outcome(Target *target, Name command, Name outcome, uint32_t times)
{
    Process *process = process_of(target);
    Arena *arena = process->scenario_arena;
    Members request = {0};
    members_add(arena, &request, "force", wire_outcome(arena, command, outcome));
    if (!times)
        return tell(process, "configure_external_outcome", request);
    members_add(arena, &request, "times", value_integer(arena, times));
    return tell(process, "configure_external_outcome_repeatedly", request);
}

static TargetReply redeliver_event(Target *target, Name event)
{
    Process *process = process_of(target);
    return tell(process, "redeliver_event", naming(process, "event", event));
}

static TargetReply deliver_event(Target *target, Name event, Name authority, const Value *payload,
                                 const Value *context)
{
    Process *process = process_of(target);
    Arena *arena = process->scenario_arena;
    Members request = naming(process, "event", event);
    members_add_text(arena, &request, "authority", authority);
    members_add(arena, &request, "payload", payload);
    members_add(arena, &request, "context", context);
    return tell(process, "deliver_event", request);
}

static TargetReply establish_entity(Target *target, Name entity, const Value *identity,
                                    const Value *fields, Name state)
{
    Process *process = process_of(target);
    Arena *arena = process->scenario_arena;
    Members request = naming(process, "entity", entity);
    members_add(arena, &request, "identity", identity);
    members_add(arena, &request, "fields", fields);
    members_add_text(arena, &request, "state", state);
    return tell(process, "establish_entity", request);
}

static TargetReply hold_now(Target *target, int64_t epoch_seconds)
{
    Process *process = process_of(target);
    return tell(process, "hold_now",
                naming(process, "instant", wire_instant(process->scenario_arena, epoch_seconds)));
}

/* Some requests carry their correlation one level down, and a scope has its own. */
static const Value *correlated_request(const Process *process, const char *operation,
                                       const Value *request)
{
    static const char *const nested[][2] = {
        {"fixture_values", "scenario"},
        {"open_periodic", "mark"},
        {"observe_periodic", "elapsed"},
        {"close_periodic", ""},
    };
    for (size_t i = 0; i < COUNT_OF(nested); i++) {
        if (!string_equal(operation, nested[i][0]))
            continue;
        Members members = request->object;
        UNSHARE(process->scenario_arena, members);
        EACH (member, members)
            if (string_equal(member->name, nested[i][1]))
                member->value = correlated(process, member->value->object);
        return value_object(process->scenario_arena, members);
    }
    return correlated(process, request->object);
}

static TargetReply other(Target *target, Arena *arena, const char *operation, const Value *request,
                         const Value **answer)
{
    Process *process = process_of(target);
    bool precedes_scenario = string_equal(operation, "fixture_values");
    TargetReply reply = {.status = TARGET_OK};
    if (precedes_scenario) {
        process->scenario_arena = arena;
        process->scenario_count++;
        make_correlation(process);
        reply = link_connect(&process->link, arena);
    }
    int64_t wait = integer_at(request, "hold", 0) + integer_at(request, "within", 0) +
                   integer_at(value_get(request, "elapsed"), "hold", 0);
    if (reply.status == TARGET_OK)
        reply = link_ask(&process->link, arena, operation,
                         correlated_request(process, operation, request), wait, answer);
    if (precedes_scenario)
        process->fixtures_for = scenario_key(text_at(value_get(request, "scenario"), "scenario"));
    return reply;
}

static void close_process(Target *target)
{
    Process *process = process_of(target);
    link_close(&process->link);
    arena_free(&process->arena);
}

static const TargetOps process_ops = {
    .begin_scenario = begin_scenario,
    .end_scenario = end_scenario,
    .execute_command = execute_command,
    .query_view = query_view,
    .observe_events = observe_events,
    .start_watch = start_watch,
    .end_watch = end_watch,
    .send_ahead = send_ahead,
    .observe_invocations = observe_invocations,
    .force_outcome = force_outcome,
    .redeliver_event = redeliver_event,
    .deliver_event = deliver_event,
    .establish_entity = establish_entity,
    .hold_now = hold_now,
    .other = other,
    .close = close_process,
};

static const Value *suite_identity(Arena *arena, Suite suite)
{
    Arena scratch = {0};
    if (!suite.digest)
        suite_take_digest(&scratch, &suite, 0);
    Members named = {0};
    members_add_text(arena, &named, "system", suite.system);
    members_add_text(arena, &named, "specification_version", suite.specification_version);
    members_add_text(arena, &named, "suite_version",
                     arena_format(arena, SUITE_VERSION_PREFIX "%u", suite.version));
    members_add_text(arena, &named, "spec_digest", suite.spec_digest);
    members_add_text(arena, &named, "suite_digest", suite.digest);
    members_add_text(arena, &named, "component", suite.component);
    const Value *identity = value_deep_copy(arena, value_object(arena, named));
    arena_free(&scratch);
    return identity;
}

Target *process_open(Arena *arena, const ProcessOptions *options, const Suite *suite,
                     Failure *failure)
{
    Process *process = NEW(arena, Process);
    Arena *own = &process->arena;
    process->correlation_prefix =
        arena_format(own, "%s-%s", suite->system, suite->spec_digest ? suite->spec_digest : "0");
    Link *link = &process->link;
    *link = (Link){.arena = own,
                   .options = *options,
                   .suite = suite_identity(own, *suite),
                   .line = {.arena = own}};
    if (!link->options.timeout_seconds)
        link->options.timeout_seconds = PROCESS_DEFAULT_TIMEOUT;
    if (!link->options.worker_count)
        link->options.worker_count = 1;
    TargetReply reply = link_connect(link, own);
    if (reply.status != TARGET_OK) {
        fail_with(failure, "%s", reply.detail);
        arena_free(own);
        return NULL;
    }
    process->target = (Target){.ops = &process_ops,
                               .name = arena_string(arena, link->name),
                               .version = arena_string(arena, link->version),
                               .runs_in_real_time = true};
    return &process->target;
}
