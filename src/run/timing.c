/* A scenario's clocks: polling, the anchor of `now`, and the steps about elapsed time. */
#include "base/clock.h"
#include "run/runner.h"

#define LOGICAL_EPOCH_MS 1700000000000LL

enum {
    LOGICAL_TICK_MS = 100,
    EVENTUAL_WINDOW_MS = 5000,
    POLL_BUDGET = EVENTUAL_WINDOW_MS / LOGICAL_TICK_MS,
    POLLS_WITHOUT_PAUSE = 3,
    PAUSE_DOUBLINGS = 7,
};

int64_t run_now_ms(void)
{
    return LOGICAL_EPOCH_MS;
}

int64_t run_anchor(Run *run)
{
    if (!run->anchor)
        run->anchor =
            ((run->target->runs_in_real_time ? clock_epoch_ms() : run_now_ms()) + 999) / 1000;
    return run->anchor;
}

int64_t run_deadline(Run *run)
{
    run->clock_ms += LOGICAL_TICK_MS;
    return LOGICAL_EPOCH_MS + run->clock_ms + EVENTUAL_WINDOW_MS;
}

Poll poll_start(Run *run)
{
    return (Poll){.deadline_ms = run_deadline(run)};
}

/* False once the real time to wait is used up. */
static bool back_off(const Run *run, Poll *poll)
{
    int64_t now = clock_ms();
    if (!poll->waiting_since)
        poll->waiting_since = now;
    int64_t timeout = run->options->eventual_timeout_ms;
    int64_t left = poll->waiting_since + (timeout ? timeout : EVENTUAL_WINDOW_MS) - now;
    if (left <= 0)
        return false;
    if (poll->asked >= POLLS_WITHOUT_PAUSE) {
        uint32_t doublings = poll->asked - POLLS_WITHOUT_PAUSE;
        int64_t pause = doublings < PAUSE_DOUBLINGS ? 1 << doublings : LOGICAL_TICK_MS;
        clock_sleep_ms(pause < left ? pause : left);
    }
    return true;
}

/* The whole budget of polls is spent even after the real time is, since an adapter may lag by a
 * number of requests and not by the clock. */
bool poll_again(Run *run, Poll *poll, bool is_waiting)
{
    poll->asked++;
    run->clock_ms += LOGICAL_TICK_MS;
    if (run->target->settles_after)
        return poll->asked < run->target->settles_after;
    if (is_waiting && run->target->runs_in_real_time && back_off(run, poll))
        return true;
    return poll->asked < POLL_BUDGET;
}

void step_hold_now(Run *run, const Step *step)
{
    bool was_passing = run->result.status == STATUS_PASSED;
    TargetReply reply = call_hold_now(run, run_anchor(run) + step->number);
    check_reply(run, "hold_now", reply);
    run->result.lacks_only_held_clock = was_passing && reply.status == TARGET_UNSUPPORTED;
}

void step_mark_instant(Run *run, const Step *step)
{
    Members request = {0};
    members_add(run->arena, &request, "instant", value_text(run->arena, step->qualifier));
    const Value *answer;
    if (check_reply(run, "mark_instant", call_other(run, "mark_instant", request, &answer)))
        map_put(run->arena, &run->instants, step->qualifier, step);
}

void step_expect_elapsed(Run *run, const Step *step)
{
    if (!map_get(&run->instants, step->qualifier)) {
        check_broken(run, "no earlier step marks the instant `%s`", step->qualifier);
        return;
    }
    Arena *arena = run->arena;
    bool is_upper_bound = step->kind == STEP_EXPECT_WITHIN;
    Members request = {0};
    members_add(arena, &request, "instant", value_text(arena, step->qualifier));
    members_add(arena, &request, "hold", value_integer(arena, is_upper_bound ? 0 : step->number));
    members_add(arena, &request, "watching", text_or_null(run->arena, step->subject));
    const Value *answer;
    if (!check_reply(run, "observe_elapsed", call_other(run, "observe_elapsed", request, &answer)))
        return;

    long long elapsed = integer_at(answer, "elapsed_ms", 0);
    long long bound = step->number * 1000;
    if (is_upper_bound ? elapsed > bound : elapsed < bound)
        check_failed(run, "%lld ms passed since `%s`, and at %s %lld ms should have", elapsed,
                     step->qualifier, is_upper_bound ? "most" : "least", bound);
    else if (step->kind == STEP_EXPECT_QUIET && integer_at(answer, "published", 0))
        check_failed(run, "%s was published within %lld ms of `%s`", step->subject, bound,
                     step->qualifier);
}
