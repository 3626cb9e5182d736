#include "target/wire.h"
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
RECORD(greeting, MUST("speaks", TEXT), MUST_HOLD("implementation", RECORD, implementation));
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

static bool fits(const WireForm *form, const Value *value);

static bool record_fits(const WireForm *members, const Value *record)
{
    uint32_t known = 0;
    for (const WireForm *member = members; member->key; member++) {
        const Value *value = value_get(record, member->key);
        known += value != NULL;
        if (value_is_absent(value) ? !member->is_optional : !fits(member, value))
            return false;
    }
    return known == record->object.count;
}

static bool fits(const WireForm *form, const Value *value)
{
    int64_t count;
    switch (form->kind) {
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
        return value->kind == VALUE_OBJECT;
    case WIRE_RECORD:
        return value->kind == VALUE_OBJECT && record_fits(form->inner, value);
    case WIRE_LIST:
        if (value->kind != VALUE_LIST)
            return false;
        EACH (item, value->list)
            if (!fits(form->inner, *item))
                return false;
        return true;
    }
    abort();
}

static bool variant_fits(const WireForm *variants, const char *tag, const Value *value)
{
    for (const WireForm *variant = variants; variant->key; variant++)
        if (string_equal(variant->key, text_at(value, tag)))
            return fits(variant, value);
    return false;
}

bool wire_answer_fits(const char *operation, const Value *ok)
{
    if (string_equal(operation, "await_outcome"))
        return variant_fits(await_answers, "answer", ok);
    const WireForm *answer = answers;
    while (answer->key && !string_starts_with(operation, answer->key))
        answer++;
    return fits(answer, ok);
}

bool wire_error_fits(const Value *target_error)
{
    return variant_fits(target_errors, "kind", target_error);
}

Name wire_name(const Value *object, const char *key)
{
    const char *text = text_at(object, key);
    return text ? name_intern(text) : NULL;
}

bool wire_read_result(Arena *arena, const Value *document, CommandResult *result)
{
    if (!document || !wire_answer_fits("execute_command", document))
        return false;
    const Value *taken = value_get(document, "outcome");
    const Value *reported = value_get(document, "error");
    const Value *response = value_get(document, "response");
    *result = (CommandResult){.command = wire_name(taken, "command"),
                              .outcome = wire_name(taken, "outcome"),
                              .error = wire_name(reported, "error"),
                              .error_fields = value_get(reported, "fields"),
                              .consistency = text_at(document, "consistency"),
                              .response = value_is_absent(response) ? NULL : response};
    Values published = list_at(document, "direct_events");
    EACH (item, published)
        PUSH(arena, result->events,
             (Occurrence){wire_name(*item, "event"), value_get(*item, "payload")});
    return true;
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
