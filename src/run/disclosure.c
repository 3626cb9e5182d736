/* `one_time_response`: a secret is shown in its own response field, and never anywhere else. */
#include "run/runner.h"

#include <string.h>

static bool shows(const Value *value, const char *secret)
{
    if (value && value->kind == VALUE_LIST)
        EACH (item, value->list)
            if (shows(*item, secret))
                return true;
    if (value && value->kind == VALUE_OBJECT)
        EACH (member, value->object)
            if (strstr(member->name, secret) || shows(member->value, secret))
                return true;
    return value && value->kind == VALUE_TEXT && strstr(value->text, secret);
}

static void check_hidden(Run *run, const Value *value, const char *place)
{
    EACH (secret, run->secrets)
        if (shows(value, *secret))
            check_failed(run, "a one-time value is disclosed again in %s", place);
}

static bool is_outcome(const Value *reference, const CommandResult *result)
{
    return result->outcome && string_equal(text_at(reference, "command"), result->command) &&
           string_equal(text_at(reference, "outcome"), result->outcome);
}

/* The fields that this outcome discloses, and the type of its response: from the scenario, or from
 * /52 on from the suite's catalog. */
static Values marked_fields(const Scenario *scenario, const CommandResult *result,
                            const Value **contract)
{
    Values origins = list_at(scenario->one_time_response, "origins");
    EACH (origin, origins) {
        *contract = value_get(*origin, "response");
        if (is_outcome(value_get(*origin, "outcome"), result))
            return list_at(*origin, "fields");
    }
    Values commands = list_at(scenario->one_time_catalog, "commands");
    EACH (command, commands) {
        *contract = value_get(*command, "response");
        Values outcomes = list_at(*command, "outcomes");
        EACH (outcome, outcomes)
            if (result->outcome && string_equal(text_at(*command, "command"), result->command) &&
                string_equal(text_at(*outcome, "outcome"), result->outcome))
                return list_at(*outcome, "fields");
    }
    return (Values){0};
}

static void take_secret(Run *run, const Value *response, const char *field)
{
    const char *secret = text_at(response, field);
    if (!secret || !*secret) {
        check_failed(run, "the one-time field `%s` is missing or empty", field);
        return;
    }
    EACH (member, response->object)
        if (!string_equal(member->name, field) && shows(member->value, secret))
            check_failed(run, "the one-time field `%s` is disclosed again in its response", field);
    PUSH(run->arena, run->secrets, secret);
}

void disclosure_check_result(Run *run, const CommandResult *result)
{
    check_hidden(run, result->response, "a response");
    const Value *contract = NULL;
    Values fields = marked_fields(run->scenario, result, &contract);
    if (fields.count && contract_misfit(contract, result->response, true))
        check_failed(run, "the response of %s is not of its declared type", result->command);
    EACH (field, fields)
        if ((*field)->kind == VALUE_TEXT)
            take_secret(run, result->response, (*field)->text);
    Values required = list_at(run->scenario->one_time_response, "required_origins");
    EACH (origin, required)
        if (is_outcome(*origin, result))
            map_put(run->arena, &run->origins_seen, *origin, *origin);
    check_hidden(run, result->error_fields, "an error");
    EACH (event, result->events)
        check_hidden(run, event->payload, event->event);
}

void disclosure_check_rows(Run *run, Name view, Values rows)
{
    EACH (row, rows)
        check_hidden(run, *row, view);
}

static bool scan_log(Run *run, Names events, int64_t deadline_ms)
{
    EACH (event, events) {
        Values payloads;
        if (!check_reply(run, "observe_events", call_events(run, *event, deadline_ms, &payloads)))
            return false;
        disclosure_check_rows(run, *event, payloads);
    }
    return run->result.status == STATUS_PASSED;
}

/* The log only grows, so one look at the end covers the window after every step. */
void disclosure_finish(Run *run)
{
    const Value *trace = run->scenario->one_time_response;
    if (run->origins_seen.count < list_at(trace, "required_origins").count)
        check_failed(run, "an outcome that discloses a one-time value was never taken");
    Names events = value_get(trace, "events") ? (Names){0} : run->options->events;
    bool waits = integer_at(trace, "within_ms", 0) > 0;
    Values stated = list_at(trace, "events");
    EACH (event, stated) {
        if (text_at(*event, "event"))
            PUSH(run->arena, events, name_intern(text_at(*event, "event")));
        waits = waits || integer_at(*event, "within_ms", 0) > 0;
    }
    Poll poll = poll_start(run);
    while (scan_log(run, events, poll.deadline_ms) && waits && poll_again(run, &poll, false))
        continue;
}
