/* Requests that must be refused for want of a grant, and must publish nothing. */
#include "run/runner.h"

bool is_other_event(const Run *run, Names except, Name event)
{
    return !strings_contain(except, event) && names_contain_sorted(run->options->events, event);
}

static bool is_watched(const Run *run, const Step *step, Name event)
{
    return step->flag ? is_other_event(run, step->names, event)
                      : strings_contain(step->names, event);
}

/* One count for each of `events`; an unwatched one is not asked about. */
static bool count_events(Run *run, const Step *step, Names events, Indexes *counts)
{
    int64_t deadline_ms = run_deadline(run);
    EACH (event, events) {
        Values payloads = {0};
        if ((!step->flag || is_watched(run, step, *event)) &&
            !check_reply(run, "observe_events", call_events(run, *event, deadline_ms, &payloads)))
            return false;
        PUSH(run->arena, *counts, payloads.count);
    }
    return true;
}

static Names candidates(const Run *run, const Step *step)
{
    return step->flag ? run->options->events : step->names;
}

bool log_mark(Run *run, const Step *step)
{
    run->log_mark = (LogMark){.step = step, .target_watches = target_start_watch(run->target)};
    return run->log_mark.target_watches ||
           count_events(run, step, candidates(run, step), &run->log_mark.counts);
}

static void report_published(Run *run, Name event)
{
    check_failed(run, "%s was published, and nothing should have been", event);
}

void log_check_unpublished(Run *run, const Step *step)
{
    if (run->log_mark.target_watches) {
        Names published = run->target->ops->end_watch(run->target);
        EACH (event, published)
            if (is_watched(run, step, *event))
                report_published(run, *event);
        return;
    }
    Names events = candidates(run, step);
    Indexes counts = {0};
    if (count_events(run, step, events, &counts))
        for (uint32_t i = 0; i < counts.count; i++)
            if (counts.items[i] > run->log_mark.counts.items[i])
                report_published(run, events.items[i]);
}

static bool needs_grant(StepKind kind)
{
    return kind == STEP_EXECUTE_COMMAND || kind == STEP_QUERY_VIEW ||
           kind == STEP_EVENTUALLY_VIEW || kind == STEP_EXPECT_HALT || kind == STEP_EVENTUALLY_HALT;
}

const Step *denial_after(Steps steps, uint32_t index)
{
    for (uint32_t i = index + 1; i < steps.count && !needs_grant(steps.items[i].kind); i++)
        if (steps.items[i].kind == STEP_EXPECT_NOT_GRANTED)
            return &steps.items[i];
    return NULL;
}

bool grant_before_request(Run *run)
{
    run->was_denied = false;
    run->log_mark.step = NULL;
    const Step *denial = denial_after(run->scenario->steps, run->index);
    return !denial || log_mark(run, denial);
}

bool grant_after_request(Run *run, const char *operation, TargetReply reply)
{
    if (reply.status != TARGET_NOT_GRANTED)
        return check_reply(run, operation, reply);
    run->was_denied = true;
    run->denied_actor = reply.detail;
    if (!run->log_mark.step)
        check_failed(run, "%s was not granted to %s",
                     run->scenario->steps.items[run->index].subject,
                     reply.detail ? reply.detail : "a caller that is no actor");
    return false;
}

void step_expect_not_granted(Run *run, const Step *step)
{
    if (run->log_mark.step != step)
        check_broken(run, "no command or read comes just before this step");
    else if (!run->was_denied)
        check_failed(run, "the request was granted, and should have been refused to %s",
                     step->qualifier ? step->qualifier : "a caller that is no actor");
    else if (!string_equal(run->denied_actor, step->qualifier))
        check_differs(run, text_or_null(run->arena, step->qualifier),
                      text_or_null(run->arena, run->denied_actor),
                      "the refusal names another actor");
    else
        log_check_unpublished(run, step);
}

void step_read_as(Run *run, const Step *step)
{
    run->reader = step->qualifier ? READER_ACTOR : READER_ANONYMOUS;
    run->reader_actor = step->qualifier;
}
