/* Sending a command, and the claims about its own answer. */
#include "run/runner.h"

const Sent *run_last(Run *run)
{
    if (run->last.call.command)
        return &run->last;
    check_broken(run, "no command was sent before this step");
    return NULL;
}

void run_take_result(Run *run, const CommandCall *call, const CommandResult *result)
{
    run->last = (Sent){.call = *call, .result = *result};
    run->commands_sent++;
    run->token = result->consistency;
    run->lacks_token = !result->consistency;
    EACH (event, result->events)
        PUSH(run->arena, run->seen, *event);
    if (run->scenario->one_time_response)
        disclosure_check_result(run, result);
}

const Value *sent_event(const Sent *sent, const char *event)
{
    EACH (occurrence, sent->result.events)
        if (string_equal(occurrence->event, event))
            return occurrence->payload;
    return NULL;
}

bool sent_took(const Run *run, const Sent *sent, const char *command, const char *outcome)
{
    return sent->result.outcome && string_equal(sent->result.command, command) &&
           (run->options->ignores_outcome_names || string_equal(sent->result.outcome, outcome));
}

CommandCall command_call(Run *run, const Step *step)
{
    CommandCall call = {.command = step->subject, .actor = step->qualifier, .now_ms = run_now_ms()};
    if (step->values)
        call.input = run_resolve(run, step->values);
    if (step->extra && step->extra->object.count)
        call.caller = run_resolve(run, step->extra);
    return call;
}

void step_execute_command(Run *run, const Step *step)
{
    CommandCall call = command_call(run, step);
    if (run->is_stopped || !grant_before_request(run))
        return;
    CommandResult result;
    if (grant_after_request(run, "execute_command", call_command(run, &call, &result))) {
        run_take_result(run, &call, &result);
    } else if (run->was_denied) {
        /* Nothing was written, so the token that later reads need is still the previous one. */
        run->last = (Sent){.call = call};
        run->commands_sent++;
    }
}

void step_configure_external_outcome(Run *run, const Step *step)
{
    check_reply(run, "configure_external_outcome", call_force(run, step));
}

void step_expect_outcome(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    if (!sent || sent_took(run, sent, step->subject, step->qualifier))
        return;
    const CommandResult *result = &sent->result;
    if (result->outcome && result->command != step->subject)
        check_differs(run, text_or_null(run->arena, step->subject),
                      text_or_null(run->arena, result->command),
                      "the outcome is one of another command");
    else
        check_differs(run, text_or_null(run->arena, step->qualifier),
                      text_or_null(run->arena, result->outcome), "%s did not answer `%s`",
                      step->subject, step->qualifier);
}

void step_expect_error(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    const Value *fields = run_resolve_fields(run, step->values);
    if (!sent || !fields)
        return;
    if (sent->result.error != step->subject) {
        check_differs(run, text_or_null(run->arena, step->subject),
                      text_or_null(run->arena, sent->result.error), "%s did not report %s",
                      sent->call.command, step->subject);
        return;
    }
    const char *field = fields_mismatch(fields, sent->result.error_fields);
    if (field)
        check_differs(run, fields, sent->result.error_fields, "`%s` of %s differs", field,
                      step->subject);
}

void step_expect_no_error(Run *run, const Step *step)
{
    (void)step;
    const Sent *sent = run_last(run);
    if (sent && sent->result.error)
        check_failed(run, "%s reported %s, and should have reported no error", sent->call.command,
                     sent->result.error);
}

static const Value *event_names(Run *run, Occurrences events)
{
    Strings names = {0};
    EACH (occurrence, events)
        PUSH(run->arena, names, occurrence->event);
    return value_strings(run->arena, names);
}

/* Takes the first unclaimed occurrence that fits, or else the first unclaimed one. */
static const Occurrence *claim(Run *run, const Step *step, const Value *fields, bool *fits)
{
    Occurrences events = run->last.result.events;
    if (!run->last.claimed)
        run->last.claimed = NEW_ARRAY(run->arena, bool, events.count);
    const Occurrence *taken = NULL;
    *fits = false;
    for (uint32_t i = 0; i < events.count && !*fits; i++) {
        const Occurrence *occurrence = &events.items[i];
        if (occurrence->event != step->subject || run->last.claimed[i])
            continue;
        *fits = !fields_mismatch(fields, occurrence->payload) &&
                !shape_misfit(step->shape, occurrence->payload);
        if (step->flag)
            return occurrence;
        if (*fits || !taken)
            taken = occurrence;
    }
    if (taken)
        run->last.claimed[taken - events.items] = true;
    return taken;
}

void step_expect_event(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    const Value *fields = run_resolve_fields(run, step->values);
    if (!sent || !fields)
        return;
    bool fits;
    const Occurrence *occurrence = claim(run, step, fields, &fits);
    if (fits)
        return;
    if (!occurrence) {
        check_differs(run, text_or_null(run->arena, step->subject),
                      event_names(run, sent->result.events), "%s did not emit %s%s",
                      sent->call.command, step->subject,
                      sent_event(sent, step->subject) ? " once more" : "");
        return;
    }
    const char *field = fields_mismatch(fields, occurrence->payload);
    if (field)
        check_differs(run, fields, occurrence->payload, "`%s` of %s differs", field, step->subject);
    else
        check_shape(run, step->shape, occurrence->payload, step->subject);
}

static void report_surplus(Run *run, Name event)
{
    check_failed(run, "%s emitted %s, and should not have", run->last.call.command, event);
}

void step_expect_no_event(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    if (sent && sent_event(sent, step->subject))
        report_surplus(run, step->subject);
}

void step_expect_no_events(Run *run, const Step *step)
{
    (void)step;
    const Sent *sent = run_last(run);
    if (sent && sent->result.events.count)
        report_surplus(run, sent->result.events.items[0].event);
}

void step_expect_no_other_event(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    if (sent)
        EACH (occurrence, sent->result.events)
            if (is_other_event(run, step->names, occurrence->event))
                report_surplus(run, occurrence->event);
}

void step_capture_instance(Run *run, const Step *step)
{
    const Sent *sent = run_last(run);
    if (!sent)
        return;
    const Value *identity = field_at(sent_event(sent, step->subject), step->qualifier);
    if (value_is_absent(identity))
        check_broken(run, "%s emitted no %s with a `%s` to capture as `%s`", sent->call.command,
                     step->subject, step->qualifier, step->instance);
    else
        map_put_string(run->arena, &run->instances, step->instance, identity);
}

void step_establish_entity(Run *run, const Step *step)
{
    const Value *identity = run_resolve(run, step->extra);
    const Value *fields = run_resolve_fields(run, step->values);
    if (!identity || !fields)
        return;
    Hash row = {0};
    hash_string(&row, step->subject);
    value_hash(&row, identity);
    if (map_get_string(&run->instances, step->instance) || map_get_hash(&run->established, row)) {
        check_broken(run, "the name or the identity of `%s` is already in use", step->instance);
    } else if (check_reply(run, "establish_entity", call_establish(run, step, identity, fields))) {
        map_put_string(run->arena, &run->instances, step->instance, identity);
        map_put_hash(run->arena, &run->established, row, step);
    }
}
