#include "run/runner.h"

#include <string.h>

/* clang-format off */
static StepRunner *const step_runners[STEP_UNKNOWN + 1] = {
    [STEP_EXECUTE_COMMAND] = step_execute_command,
    [STEP_CONFIGURE_EXTERNAL_OUTCOME] = step_configure_external_outcome,
    [STEP_EXPECT_OUTCOME] = step_expect_outcome,
    [STEP_EXPECT_ERROR] = step_expect_error,
    [STEP_EXPECT_NO_ERROR] = step_expect_no_error,
    [STEP_EXPECT_EVENT] = step_expect_event,
    [STEP_EXPECT_NO_EVENT] = step_expect_no_event,
    [STEP_EXPECT_NO_EVENTS] = step_expect_no_events,
    [STEP_EXPECT_NO_OTHER_EVENT] = step_expect_no_other_event,
    [STEP_CAPTURE_INSTANCE] = step_capture_instance,
    [STEP_ESTABLISH_ENTITY] = step_establish_entity,
    [STEP_EXPECT_NOT_GRANTED] = step_expect_not_granted,
    [STEP_READ_AS] = step_read_as,
    [STEP_QUERY_VIEW] = step_query_view,
    [STEP_EXPECT_VIEW] = step_expect_view,
    [STEP_EVENTUALLY_VIEW] = step_eventually_view,
    [STEP_EVENTUALLY_EVENT] = step_eventually_event,
    [STEP_SNAPSHOT_SUBJECT] = step_snapshot_subject,
    [STEP_EXPECT_SUBJECT_UNCHANGED] = step_expect_subject_unchanged,
    [STEP_SNAPSHOT_COMPLETE_SUBJECT] = step_snapshot_subject,
    [STEP_EXPECT_COMPLETE_SUBJECT_UNCHANGED] = step_expect_subject_unchanged,
    [STEP_EXPECT_SUBJECT_ABSENT] = step_expect_subject_absent,
    [STEP_SNAPSHOT_VIEW] = step_snapshot_view,
    [STEP_EXPECT_VIEW_UNCHANGED] = step_expect_view_unchanged,
    [STEP_REDELIVER_EVENT] = step_redeliver_event,
    [STEP_DELIVER_EVENT] = step_deliver_event,
    [STEP_EXPECT_INVOCATION] = step_expect_invocation,
    [STEP_EXPECT_EVERY_INVOCATION] = step_expect_every_invocation,
    [STEP_EXPECT_NO_INVOCATION] = step_expect_no_invocation,
    [STEP_EXPECT_NO_PUBLICATION] = step_expect_publication_count,
    [STEP_EXPECT_PUBLICATION_COUNT] = step_expect_publication_count,
    [STEP_MARK_INSTANT] = step_mark_instant,
    [STEP_EXPECT_NOT_BEFORE] = step_expect_elapsed,
    [STEP_EXPECT_WITHIN] = step_expect_elapsed,
    [STEP_EXPECT_QUIET] = step_expect_elapsed,
    [STEP_EXPECT_HALT] = step_expect_halt,
    [STEP_EVENTUALLY_HALT] = step_eventually_halt,
    [STEP_EXPECT_DIRECT_RESPONSE] = step_expect_direct_response,
    [STEP_EXPECT_RESPONSE_PAYLOAD] = step_expect_response_payload,
    [STEP_CAPTURE_COMMAND_RESULT] = step_capture_command_result,
    [STEP_EXPECT_REPLAY_RESULT] = step_expect_replay_result,
    [STEP_RESOLVE_FIXTURES] = step_resolve_fixtures,
    [STEP_HOLD_NOW] = step_hold_now,
    [STEP_AWAIT_OUTCOME] = step_await_outcome,
    [STEP_EXPECT_NOT_ISSUED] = step_expect_not_issued,
    [STEP_CHECK_PERIODIC] = step_check_periodic,
    [STEP_EXPECT_READING_ORDER] = step_expect_reading_order,
};
/* clang-format on */

/* Half a scenario proves nothing, so one that we cannot finish is not begun. */
static bool is_runnable(Run *run)
{
    Steps steps = run->scenario->steps;
    for (uint32_t i = 0; i < steps.count; i++) {
        if (step_runners[steps.items[i].kind])
            continue;
        run->index = i;
        check_unsupported(run, "specmut does not know the step `%s`", step_name(&steps.items[i]));
        return false;
    }
    return true;
}

static void run_steps_before(Run *run, uint32_t end)
{
    while (run->result.steps_run < end && !run->is_stopped) {
        run->index = run->result.steps_run++;
        /* A trace shows each answer after its request, and so keeps to that order. */
        if (run->target->takes_batches && !run->options->trace)
            run_send_ahead(run);
        const Step *step = &run->scenario->steps.items[run->index];
        step_runners[step->kind](run, step);
    }
}

ScenarioResult run_scenario(Arena *arena, Target *target, const Scenario *scenario,
                            const RunOptions *options)
{
    Run run = {.arena = arena, .target = target, .scenario = scenario, .options = options};
    if (!is_runnable(&run))
        return run.result;
    /* The protocol asks for fixtures before the scenario begins. */
    if (scenario->steps.count && scenario->steps.items[0].kind == STEP_RESOLVE_FIXTURES)
        run_steps_before(&run, 1);
    if (run.is_stopped || !check_reply(&run, "begin_scenario", call_begin(&run)))
        return run.result;
    run_steps_before(&run, scenario->steps.count);
    if (scenario->one_time_response && !run.is_stopped)
        disclosure_finish(&run);
    if (!run.target_is_lost)
        check_reply(&run, "end_scenario", call_end(&run));
    if (!run.target_is_lost || !run.has_sent_ahead)
        return run.result;
    /* The fault stands, unless it may lie with a request that the scenario does not reach. */
    ScenarioResult again = run_scenario(arena, target, scenario, options);
    return again.steps_run < run.planned_until ? again : run.result;
}

static const char *const status_names[] = {
    [STATUS_PASSED] = "passed", [STATUS_SKIPPED] = "skipped", [STATUS_UNSUPPORTED] = "unsupported",
    [STATUS_ERROR] = "error",   [STATUS_FAILED] = "failed",
};

const char *status_name(Status status)
{
    return status_names[status];
}

bool status_parse(const char *name, Status *status)
{
    for (size_t i = 0; i < COUNT_OF(status_names); i++) {
        if (strcmp(name, status_names[i]) == 0) {
            *status = (Status)i;
            return true;
        }
    }
    return false;
}
