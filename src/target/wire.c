#include "target/wire.h"

#include "base/instant.h"
#include "suite/members.h"

#include <stdlib.h>
#include <string.h>

typedef enum WireKind {
    WIRE_NULL,
    WIRE_TEXT,
    WIRE_NAME, /* non-empty text */
    WIRE_COUNT,
    WIRE_BOOL,
    WIRE_VALUES, /* any object */
    WIRE_RECORD, /* a closed one */
    WIRE_LIST,
} WireKind;

/* One member of a record; a list of them ends at a NULL key. A list's `inner` is its item. */
typedef struct WireForm {
    const char *key;
    WireKind kind;
    bool is_optional;
    const struct WireForm *inner;
} WireForm;

/* clang-format off */
#define MUST(key, kind) {key, WIRE_##kind, false, NULL}
#define MAY(key, kind) {key, WIRE_##kind, true, NULL}
#define MUST_HOLD(key, kind, inner) {key, WIRE_##kind, false, inner}
#define MAY_HOLD(key, kind, inner) {key, WIRE_##kind, true, inner}
#define RECORD(name, ...) static const WireForm name[] = {__VA_ARGS__, {0}}

RECORD(implementation, MUST("name", TEXT), MUST("version", TEXT));
RECORD(names, MUST("", NAME));
RECORD(greeting, MUST("speaks", TEXT), MUST_HOLD("implementation", RECORD, implementation),
       MAY_HOLD("extensions", LIST, names));
RECORD(event, MUST("event", NAME), MUST("payload", VALUES), MAY("correlation", TEXT),
       MAY("sequence", COUNT));
RECORD(events, MUST_HOLD("", RECORD, event));
RECORD(outcome, MUST("command", NAME), MUST("outcome", NAME));
RECORD(error, MUST("error", NAME), MUST("fields", VALUES));
RECORD(result_form, MAY_HOLD("outcome", RECORD, outcome), MAY_HOLD("error", RECORD, error),
       MAY("consistency", NAME), MAY_HOLD("direct_events", LIST, events), MAY("response", VALUES));
RECORD(objects, MUST("", VALUES));
RECORD(rows, MUST_HOLD("rows", LIST, objects), MAY("total", COUNT));
RECORD(invocation, MUST("binding", NAME), MUST("command", NAME), MUST("input", VALUES));
RECORD(invocations, MUST_HOLD("", RECORD, invocation));
RECORD(elapsed, MUST("elapsed_ms", COUNT), MUST("published", COUNT));
RECORD(scanned, MUST("produced", COUNT), MUST("halted", BOOL));
RECORD(reached, MUST("answer", TEXT), MUST_HOLD("result", RECORD, result_form),
       MUST("input", VALUES), MAY("elapsed_ms", COUNT));
RECORD(not_issued, MUST("answer", TEXT), MAY("elapsed_ms", COUNT));
RECORD(scope, MUST("correlation", TEXT), MUST("binding", NAME), MUST("lifetime", TEXT));
RECORD(opened, MUST_HOLD("scope", RECORD, scope), MUST("anchor_ms", COUNT),
       MUST("context", VALUES));
RECORD(fact, MUST_HOLD("scope", RECORD, scope), MUST("fact", VALUES));
RECORD(facts, MUST_HOLD("", RECORD, fact));
RECORD(observed, MUST("elapsed_ms", COUNT), MUST("complete_through_ms", COUNT),
       MUST("cursor", COUNT), MUST_HOLD("records", LIST, facts));
RECORD(closed, MUST_HOLD("scope", RECORD, scope), MUST("at_ms", COUNT));
RECORD(clock_source, MUST("process_instance", TEXT), MUST("epoch", TEXT));
RECORD(evidence, MUST("correlation", TEXT), MUST("occurrence", TEXT),
       MAY_HOLD("source", RECORD, clock_source), MUST("origin", TEXT), MUST("formatter", VALUES));
RECORD(unsupported, MUST("kind", TEXT), MUST("observation", TEXT), MUST("why", TEXT));
RECORD(unavailable, MUST("kind", TEXT), MUST("operation", TEXT), MUST("detail", TEXT));
RECORD(not_granted, MUST("kind", TEXT), MAY("actor", NAME));

/* By the start of the operation's name. Every other operation answers null. */
RECORD(answers,
       MUST_HOLD("execute_command", RECORD, result_form),
       MUST_HOLD("query_view", RECORD, rows),
       MUST_HOLD("observe_events", LIST, events),
       MUST_HOLD("observe_invocations", LIST, invocations),
       MUST_HOLD("handshake", RECORD, greeting),
       MUST_HOLD("observe_elapsed", RECORD, elapsed),
       MUST_HOLD("scan_view", RECORD, scanned),
       MUST("fixture_values", VALUES),
       MUST_HOLD("open_periodic", RECORD, opened),
       MUST_HOLD("observe_periodic", RECORD, observed),
       MUST_HOLD("close_periodic", RECORD, closed),
       MUST_HOLD("observe_clock_reading", RECORD, evidence));
/* By the value of their tag. */
RECORD(await_answers, MUST_HOLD("reached", RECORD, reached),
       MUST_HOLD("not_issued", RECORD, not_issued));
RECORD(target_errors, MUST_HOLD("unsupported", RECORD, unsupported),
       MUST_HOLD("unavailable", RECORD, unavailable),
       MUST_HOLD("not_granted", RECORD, not_granted));
/* clang-format on */

static bool kind_fits(WireKind kind, const Value *value)
{
    int64_t count;
    switch (kind) {
    case WIRE_NULL:
        return value->kind == VALUE_NULL;
    case WIRE_TEXT:
        return value->kind == VALUE_TEXT;
    case WIRE_NAME:
        return value->kind == VALUE_TEXT && value->length && strlen(value->text) == value->length;
    case WIRE_COUNT:
        return value->kind == VALUE_NUMBER && number_to_int64(value->number, &count) && count >= 0;
    case WIRE_BOOL:
        return value->kind == VALUE_BOOL;
    case WIRE_VALUES:
    case WIRE_RECORD:
        return value->kind == VALUE_OBJECT;
    case WIRE_LIST:
        return value->kind == VALUE_LIST;
    }
    abort();
}

static const char *misfit(const WireForm *form, const Value *value, const char *name)
{
    if (form->is_optional && value_is_absent(value))
        return NULL;
    if (!value || !kind_fits(form->kind, value))
        return name;
    const char *found = NULL;
    if (form->kind == WIRE_LIST)
        for (uint32_t i = 0; i < value->list.count && !found; i++)
            found = misfit(form->inner, value->list.items[i], name);
    if (form->kind != WIRE_RECORD)
        return found;
    uint32_t known = 0;
    for (const WireForm *member = form->inner; member->key && !found; member++) {
        const Value *held = value_get(value, member->key);
        known += held != NULL;
        found = misfit(member, held, member->key);
    }
    return found || known == value->object.count ? found : name;
}

static const char *variant_misfit(const WireForm *variants, const char *tag, const Value *value,
                                  const char *name)
{
    for (const WireForm *variant = variants; variant->key; variant++)
        if (string_equal(variant->key, text_at(value, tag)))
            return misfit(variant, value, name);
    return tag;
}

const char *wire_answer_misfit(const char *operation, const Value *ok)
{
    if (string_equal(operation, "await_outcome"))
        return variant_misfit(await_answers, "answer", ok, "ok");
    const WireForm *answer = answers;
    while (answer->key && !string_starts_with(operation, answer->key))
        answer++;
    return misfit(answer, ok, "ok");
}

const char *wire_error_misfit(const Value *target_error)
{
    return variant_misfit(target_errors, "kind", target_error, "target_error");
}

const char *wire_published_misfit(const Value *published)
{
    return misfit(&(WireForm)MUST_HOLD("published", LIST, names), published, "published");
}

Name wire_name(const Value *object, const char *key)
{
    const char *text = text_at(object, key);
    return text ? name_intern(text) : NULL;
}

const Value *wire_outcome(Arena *arena, Name command, Name name)
{
    Members members = {0};
    members_add_text(arena, &members, "command", command);
    members_add_text(arena, &members, "outcome", name);
    return value_object(arena, members);
}

const char *wire_instant(Arena *arena, int64_t epoch_seconds)
{
    Text text = {.arena = arena};
    instant_print(&text, number_of(epoch_seconds));
    return text_string(&text);
}

static const Value *named_values(Arena *arena, const char *name_key, Name name,
                                 const char *values_key, const Value *values)
{
    Members members = {0};
    members_add_text(arena, &members, name_key, name);
    members_add(arena, &members, values_key, values ? values : value_object(arena, (Members){0}));
    return value_object(arena, members);
}

const Value *wire_result(Arena *arena, const CommandResult *result)
{
    Members members = {0};
    if (result->outcome)
        members_add(arena, &members, "outcome",
                    wire_outcome(arena, result->command, result->outcome));
    if (result->error)
        members_add(arena, &members, "error",
                    named_values(arena, "error", result->error, "fields", result->error_fields));
    members_add_text(arena, &members, "consistency", result->consistency);
    Values published = {0};
    EACH (item, result->events)
        PUSH(arena, published, named_values(arena, "event", item->event, "payload", item->payload));
    members_add(arena, &members, "direct_events", value_list(arena, published));
    members_add(arena, &members, "response", result->response);
    return value_object(arena, members);
}

CommandResult wire_read_result(Arena *arena, const Value *document)
{
    const Value *taken = value_get(document, "outcome");
    const Value *reported = value_get(document, "error");
    const Value *response = value_get(document, "response");
    CommandResult result = {.command = wire_name(taken, "command"),
                            .outcome = wire_name(taken, "outcome"),
                            .error = wire_name(reported, "error"),
                            .error_fields = value_get(reported, "fields"),
                            .consistency = text_at(document, "consistency"),
                            .response = value_is_absent(response) ? NULL : response};
    Values published = list_at(document, "direct_events");
    EACH (item, published)
        PUSH(arena, result.events,
             (Occurrence){wire_name(*item, "event"), value_get(*item, "payload")});
    return result;
}

Members wire_view_request(Arena *arena, const ViewCall *call)
{
    Members consistency = {0};
    members_add(arena, &consistency, "consistency",
                value_text(arena, call->token ? "at_least" : "current"));
    if (call->token)
        members_add(arena, &consistency, "token", value_text(arena, call->token));
    Members request = {0};
    members_add(arena, &request, "view", value_text(arena, call->view));
    if (call->params && call->params->object.count)
        members_add(arena, &request, "params", call->params);
    members_add(arena, &request, "consistency", value_object(arena, consistency));
    members_add(arena, &request, "deadline", value_integer(arena, call->deadline_ms));
    if (call->reader == READER_ACTOR)
        members_add(arena, &request, "reader", value_text(arena, call->actor));
    return request;
}
