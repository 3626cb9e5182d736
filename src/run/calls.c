/* The runner's only way to the target, which is why tracing lives here. */
#include "base/json.h"
#include "run/runner.h"
#include "target/wire.h"

/* A macro, so that the arguments cost nothing unless someone is listening. */
#define TRACE(run, ...) ((run)->options->trace ? trace_line((run), __VA_ARGS__) : (void)0)
#define CALL(run, ...) TARGET_CALL((run)->target, __VA_ARGS__)

CHECK_FORMAT(2) static void trace_line(Run *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text line = {.arena = run->arena};
    text_add_printable(&line, arena_vformat(run->arena, format, arguments));
    va_end(arguments);
    run->options->trace(run->options->trace_context, text_string(&line));
}

static const char *json(Run *run, const Value *value)
{
    return value ? json_compact(run->arena, value) : "";
}

/* ` <label><text>`, or nothing without the text. */
static const char *part(Run *run, const char *label, const char *text)
{
    return text && *text ? arena_format(run->arena, " %s%s", label, text) : "";
}

static const char *describe_reply(Run *run, TargetReply reply, const char *answer)
{
    static const char *const words[] = {
        [TARGET_OK] = "ok",
        [TARGET_UNSUPPORTED] = "unsupported",
        [TARGET_UNAVAILABLE] = "unavailable",
        [TARGET_NOT_GRANTED] = "not_granted",
        [TARGET_FAULT] = "fault",
    };
    if (reply.status == TARGET_OK && *answer)
        return answer;
    return arena_format(run->arena, "%s%s", words[reply.status], part(run, "", reply.detail));
}

static const char *describe_result(Run *run, const CommandResult *result)
{
    Text text = {.arena = run->arena};
    text_add(&text, result->outcome ? result->outcome : "no outcome");
    if (result->error)
        text_format(&text, ", error %s%s", result->error,
                    part(run, "", json(run, result->error_fields)));
    EACH (event, result->events)
        text_format(&text, ", event %s %s", event->event, json(run, event->payload));
    if (result->response)
        text_format(&text, ", response %s", json(run, result->response));
    return text_string(&text);
}

static TargetReply answered(Run *run, TargetReply reply)
{
    TRACE(run, "< %s", describe_reply(run, reply, ""));
    return reply;
}

static TargetReply answered_list(Run *run, TargetReply reply, const Values *list)
{
    TRACE(run, "< %s", describe_reply(run, reply, json(run, value_list(run->arena, *list))));
    return reply;
}

TargetReply call_begin(Run *run)
{
    TRACE(run, "> begin_scenario %s", run->scenario->id);
    return answered(run, CALL(run, begin_scenario, run->arena, run->scenario->id));
}

TargetReply call_end(Run *run)
{
    TRACE(run, "> end_scenario %s", run->scenario->id);
    return answered(run, CALL(run, end_scenario, run->scenario->id));
}

TargetReply call_command(Run *run, const CommandCall *call, CommandResult *result)
{
    TRACE(run, "> execute_command%s %s%s%s%s", call->input ? "" : "_without_input", call->command,
          part(run, "", json(run, call->input)), part(run, "as ", call->actor),
          part(run, "with caller ", json(run, call->caller)));
    *result = (CommandResult){0};
    TargetReply reply = CALL(run, execute_command, call, result);
    TRACE(run, "< %s", describe_reply(run, reply, describe_result(run, result)));
    return reply;
}

TargetReply call_query(Run *run, ViewCall call, ViewResult *result)
{
    TRACE(run, "> query_view%s %s%s%s%s", call.reader == READER_ANONYMOUS ? "_anonymous" : "",
          call.view, part(run, "", json(run, call.params)), part(run, "as ", call.actor),
          part(run, "at least at ", call.token));
    *result = (ViewResult){0};
    TargetReply reply = answered_list(run, CALL(run, query_view, &call, result), &result->rows);
    if (reply.status != TARGET_UNSUPPORTED || call.reader == READER_DEFAULT)
        return reply;
    call.reader = READER_DEFAULT;
    call.actor = NULL;
    return call_query(run, call, result);
}

TargetReply call_events(Run *run, Name event, int64_t deadline_ms, Values *payloads)
{
    TRACE(run, "> observe_events %s", event);
    *payloads = (Values){0};
    return answered_list(run, CALL(run, observe_events, event, deadline_ms, payloads), payloads);
}

TargetReply call_invocations(Run *run, const Step *step, int64_t deadline_ms, Values *inputs)
{
    TRACE(run, "> observe_invocations %s by %s", step->subject, step->qualifier);
    *inputs = (Values){0};
    return answered_list(
        run, CALL(run, observe_invocations, step->qualifier, step->subject, deadline_ms, inputs),
        inputs);
}

TargetReply call_force(Run *run, const Step *step)
{
    TRACE(run, "> configure_external_outcome %s/%s%s", step->subject, step->qualifier,
          step->number ? part(run, "times ", json(run, value_integer(run->arena, step->number)))
                       : "");
    return answered(
        run, CALL(run, force_outcome, step->subject, step->qualifier, (uint32_t)step->number));
}

TargetReply call_redeliver(Run *run, Name event)
{
    TRACE(run, "> redeliver_event %s", event);
    return answered(run, CALL(run, redeliver_event, event));
}

TargetReply call_deliver(Run *run, Name event, Name authority, const Value *payload,
                         const Value *context)
{
    TRACE(run, "> deliver_event %s %s from %s with context %s", event, json(run, payload),
          authority, json(run, context));
    return answered(run, CALL(run, deliver_event, event, authority, payload, context));
}

TargetReply call_establish(Run *run, const Step *step, const Value *identity, const Value *fields)
{
    TRACE(run, "> establish_entity %s %s %s in %s", step->subject, json(run, identity),
          json(run, fields), step->qualifier);
    return answered(run,
                    CALL(run, establish_entity, step->subject, identity, fields, step->qualifier));
}

TargetReply call_hold_now(Run *run, int64_t epoch_seconds)
{
    TRACE(run, "> hold_now %s", wire_instant(run->arena, epoch_seconds));
    return answered(run, CALL(run, hold_now, epoch_seconds));
}

TargetReply call_other(Run *run, const char *operation, Members request, const Value **answer)
{
    const Value *document = value_object(run->arena, request);
    TRACE(run, "> %s %s", operation, json(run, document));
    *answer = NULL;
    TargetReply reply = CALL(run, other, run->arena, operation, document, answer);
    TRACE(run, "< %s", describe_reply(run, reply, json(run, *answer)));
    return reply;
}
