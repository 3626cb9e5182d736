/* Folds a scenario's checks into its result: the first one of the worst status. */
#include "base/json.h"
#include "run/runner.h"

#include <stdlib.h>
#include <string.h>

enum { SHOWN_VALUE_LIMIT = 2000 };

static const char *printable(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    text_add_printable(&text, string);
    return text_string(&text);
}

static const char *shown(Arena *arena, const Value *value)
{
    if (!value)
        return NULL;
    const char *json = json_compact(arena, value);
    if (strlen(json) > SHOWN_VALUE_LIMIT)
        json = arena_format(arena, "%.*s ...", (int)utf8_check(json, SHOWN_VALUE_LIMIT), json);
    return printable(arena, json);
}

/* True if this check is now the result. */
static bool record(Run *run, Status status)
{
    if (status == STATUS_FAILED && run->options->stops_at_first_failure)
        run->is_stopped = true;
    run->result.lacks_only_held_clock = false;
    if (status <= run->result.status)
        return false;
    run->result =
        (ScenarioResult){.status = status, .step = run->index, .steps_run = run->result.steps_run};
    return true;
}

/* True if the result is now this check, with its message. */
__attribute__((format(printf, 3, 0))) static bool explain(Run *run, Status status,
                                                          const char *format, va_list arguments)
{
    if (!record(run, status) || !run->options->explains)
        return false;
    run->result.message = printable(run->arena, arena_vformat(run->arena, format, arguments));
    return true;
}

void check_failed(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(run, STATUS_FAILED, format, arguments);
    va_end(arguments);
}

void check_differs(Run *run, const Value *expected, const Value *actual, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* The values may hold a one-time secret. */
    if (explain(run, STATUS_FAILED, format, arguments) && !run->scenario->one_time_response) {
        run->result.expected = shown(run->arena, expected);
        run->result.actual = shown(run->arena, actual);
    }
    va_end(arguments);
}

void check_undecidable(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(run, STATUS_ERROR, format, arguments);
    va_end(arguments);
}

void check_broken(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(run, STATUS_ERROR, format, arguments);
    va_end(arguments);
    run->is_stopped = true;
}

void check_unsupported(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    explain(run, STATUS_UNSUPPORTED, format, arguments);
    va_end(arguments);
    run->is_stopped = true;
}

/* A fault may not happen twice, so it is explained whether or not that was asked for. */
static void record_fault(Run *run, const char *detail, bool timed_out)
{
    run->is_stopped = run->target_is_lost = true;
    if (!record(run, STATUS_ERROR))
        return;
    run->result.timed_out = timed_out;
    run->result.crashed = !timed_out;
    run->result.message = arena_string(run->arena, detail);
}

bool check_reply(Run *run, const char *operation, TargetReply reply)
{
    const char *detail = reply.detail ? reply.detail : "no reason given";
    switch (reply.status) {
    case TARGET_OK:
        return true;
    case TARGET_UNSUPPORTED:
        check_unsupported(run, "the target does not support %s: %s", operation, detail);
        return false;
    case TARGET_UNAVAILABLE:
        check_broken(run, "the target could not answer %s: %s", operation, detail);
        return false;
    case TARGET_NOT_GRANTED:
        check_broken(run, "the target answered not_granted to %s, which needs no grant", operation);
        return false;
    case TARGET_FAULT:
        record_fault(run, detail, reply.timed_out);
        return false;
    }
    abort();
}
