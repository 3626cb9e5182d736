/* What follows a command and is only seen by polling: events, and the commands that they invoke. */
#include "run/runner.h"

static bool observe(Run *run, Name event, const Poll *poll, Values *payloads)
{
    return check_reply(run, "observe_events", call_events(run, event, poll->deadline_ms, payloads));
}

/* The log holds the direct events too, so only its tail is news. */
static void remember(Run *run, Name event, Values payloads)
{
    uint32_t known = 0;
    EACH (occurrence, run->seen)
        known += occurrence->event == event;
    for (uint32_t i = known; i < payloads.count; i++)
        PUSH(run->arena, run->seen, (Occurrence){event, payloads.items[i]});
}

void step_eventually_event(Run *run, const Step *step)
{
    const Value *fields = run_resolve_fields(run, step->values);
    if (!fields)
        return;
    Poll poll = poll_start(run);
    Values payloads;
    do {
        if (!observe(run, step->subject, &poll, &payloads))
            return;
        EACH (payload, payloads) {
            if (fields_mismatch(fields, *payload))
                continue;
            remember(run, step->subject, payloads);
            check_shape(run, step->shape, *payload, step->subject);
            return;
        }
    } while (poll_again(run, &poll, true));
    check_differs(run, fields, value_list(run->arena, payloads), "%s was not published%s",
                  step->subject, payloads.count ? " with this payload" : "");
}

void step_expect_publication_count(Run *run, const Step *step)
{
    Poll poll = poll_start(run);
    Values payloads;
    do {
        if (!observe(run, step->subject, &poll, &payloads))
            return;
    } while (payloads.count <= step->number &&
             poll_again(run, &poll, payloads.count < step->number));
    if (payloads.count != step->number)
        check_differs(run, value_integer(run->arena, step->number),
                      value_integer(run->arena, payloads.count), "%s was published too %s times",
                      step->subject, payloads.count < step->number ? "few" : "many");
}

void step_redeliver_event(Run *run, const Step *step)
{
    check_reply(run, "redeliver_event", call_redeliver(run, step->subject));
}

void step_deliver_event(Run *run, const Step *step)
{
    const Value *payload = run_resolve_fields(run, step->values);
    const Value *context = run_resolve_fields(run, step->extra);
    if (payload && context &&
        check_reply(run, "deliver_event",
                    call_deliver(run, step->subject, step->qualifier, payload, context)))
        PUSH(run->arena, run->seen, (Occurrence){step->subject, payload});
}

/* Many targets cannot show invocations, and the steps that follow are still worth running. */
static bool invocations_answered(Run *run, TargetReply reply)
{
    bool answered = check_reply(run, "observe_invocations", reply);
    if (reply.status == TARGET_UNSUPPORTED)
        run->is_stopped = false;
    return answered;
}

static bool observe_invocations(Run *run, const Step *step, const Poll *poll, Values *inputs)
{
    return invocations_answered(run, call_invocations(run, step, poll->deadline_ms, inputs));
}

void step_expect_invocation(Run *run, const Step *step)
{
    const Value *fields = run_resolve_fields(run, step->values);
    if (!fields)
        return;
    Poll poll = poll_start(run);
    Values inputs;
    const Value *input;
    int64_t count;
    do {
        if (!observe_invocations(run, step, &poll, &inputs))
            return;
        count = rows_matching(inputs, fields, &input);
    } while (count <= step->number && poll_again(run, &poll, !count || count < step->number));
    if (!count)
        check_differs(run, fields, value_list(run->arena, inputs), "`%s` did not invoke %s%s",
                      step->qualifier, step->subject, inputs.count ? " with this input" : "");
    else if (step->number && count != step->number)
        check_differs(run, value_integer(run->arena, step->number),
                      value_integer(run->arena, count), "`%s` invoked %s too %s times",
                      step->qualifier, step->subject, count < step->number ? "few" : "many");
}

void step_expect_every_invocation(Run *run, const Step *step)
{
    const Value *fields = run_resolve_fields(run, step->values);
    const Value *selecting = run_resolve_fields(run, step->extra);
    if (!fields || !selecting)
        return;
    Poll poll = poll_start(run);
    Values inputs;
    bool any_selected = false;
    do {
        if (!observe_invocations(run, step, &poll, &inputs))
            return;
        EACH (input, inputs) {
            if (fields_mismatch(selecting, *input))
                continue;
            any_selected = true;
            if (fields_mismatch(fields, *input)) {
                check_differs(run, fields, *input, "`%s` invoked %s with another input",
                              step->qualifier, step->subject);
                return;
            }
        }
    } while (poll_again(run, &poll, !any_selected));
    if (!any_selected)
        check_differs(run, selecting, value_list(run->arena, inputs), "`%s` did not invoke %s",
                      step->qualifier, step->subject);
}

/* With `obligation`, the binding cannot be carried out, and the target must say so. */
void step_expect_no_invocation(Run *run, const Step *step)
{
    Poll poll = poll_start(run);
    Values inputs;
    do {
        if (!observe_invocations(run, step, &poll, &inputs))
            return;
    } while (!inputs.count && poll_again(run, &poll, false));
    if (inputs.count)
        check_differs(run, NULL, inputs.items[0], "`%s` invoked %s, and should not have",
                      step->qualifier, step->subject);
    else if (step->flag)
        check_failed(run, "`%s` cannot be carried out, and the target did not report that",
                     step->qualifier);
}
