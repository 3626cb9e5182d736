/* `check_periodic`: runs a host's timer for four periods on the target's own clock, stops it, and
 * holds the facts that it reports to the fixture that the check names. */
#include "base/instant.h"
#include "run/runner.h"

#include <string.h>

#define PERIODIC_MARK "periodic-anchor"

/* Ticks count from 1. A fifth may fall due while the timer is being stopped. */
enum { WATCHED_TICKS = 4, LAST_TICK = 5 };

#define LATEST_MS ((int64_t)UINT32_MAX * 1000)

typedef enum TickState {
    TICK_UNSEEN,
    TICK_DROPPED,
    TICK_RECEIVED,
    TICK_ATTEMPTED, /* invoked, or excused: not eligible, or its read failed */
    TICK_COMPLETED,
} TickState;

typedef struct Timer {
    Run *run;
    const Value *check;
    const Value *opened;
    int64_t period_ms;
    int64_t anchor_ms;
    int64_t stopped_ms; /* 0 while it runs */
    int64_t known_through_ms;
    int64_t cursor;
    int64_t busy_tick; /* 0 while idle */
    TickState ticks[LAST_TICK + 1];
    Map invocations;
} Timer;

static bool is_fixture(const Timer *timer, const char *name)
{
    return string_equal(text_at(timer->check, "fixture"), name);
}

static int64_t due_ms(const Timer *timer, int64_t tick)
{
    return timer->anchor_ms + tick * timer->period_ms;
}

/* The slow first read keeps the host busy while these fall due. */
static bool is_missed(const Timer *timer, int64_t tick)
{
    return is_fixture(timer, "slow_first_read") && (tick == 2 || tick == 3);
}

static const char *on_received(Timer *timer, const Value *fact, int64_t tick, int64_t at)
{
    int64_t due = due_ms(timer, tick);
    bool is_eligible = tick != 1 || !is_fixture(timer, "initially_inactive");
    if (timer->busy_tick || timer->ticks[tick] != TICK_UNSEEN)
        return "a tick was received twice, or while another was running";
    if (integer_at(fact, "due_ms", -1) != due || at < due || (at > due && !is_missed(timer, tick)))
        return "a tick was not received when it fell due";
    if (flag_at(fact, "eligible") != is_eligible)
        return "a tick's eligibility contradicts the fixture";
    timer->busy_tick = tick;
    timer->ticks[tick] = is_eligible ? TICK_RECEIVED : TICK_ATTEMPTED;
    return NULL;
}

static const char *on_invocation(Timer *timer, const Value *fact)
{
    const char *id = text_at(fact, "invocation");
    if (!id || !*id || map_get_string(&timer->invocations, id) ||
        !string_equal(text_at(fact, "command"), text_at(timer->check, "command")))
        return "an invocation is repeated, or is of another command";
    map_put_string(timer->run->arena, &timer->invocations, id, id);
    return NULL;
}

static bool is_mapped(const Timer *timer, const Value *fact)
{
    const Value *input = value_get(fact, "input");
    const Value *mapping = value_get(timer->check, "mapping");
    EACH (entry, mapping->object) {
        const char *field = text_at(entry->value, "field");
        const Value *from = string_equal(text_at(entry->value, "kind"), "context")
                                ? value_get(timer->opened, "context")
                                : value_get(fact, "read");
        const Value *value = field ? value_get(from, field) : NULL;
        if (!value || !value_equal(value, value_member(input, entry->name)))
            return false;
    }
    return input && input->kind == VALUE_OBJECT && input->object.count == mapping->object.count;
}

static const char *on_attempt(Timer *timer, const Value *fact, int64_t tick, bool read_failed)
{
    if (timer->ticks[tick] != TICK_RECEIVED)
        return "work was done twice, or for a tick that should do none";
    if (read_failed != (tick == 1 && is_fixture(timer, "first_read_fails")))
        return "a read's result contradicts the fixture";
    timer->ticks[tick] = TICK_ATTEMPTED;
    if (read_failed)
        return NULL;
    return is_mapped(timer, fact) ? on_invocation(timer, fact)
                                  : "an input is not what the mapping gives for that tick";
}

static const char *on_completed(Timer *timer, int64_t tick, int64_t at)
{
    if (timer->ticks[tick] != TICK_ATTEMPTED)
        return "a tick completed without its work";
    if (tick == 1 && is_fixture(timer, "slow_first_read") && at <= due_ms(timer, 3))
        return "the slow first read ended too early";
    timer->ticks[tick] = TICK_COMPLETED;
    timer->busy_tick = 0;
    return NULL;
}

/* Of the two missed ticks one waits and the other is dropped. */
static const char *on_dropped(Timer *timer, const Value *fact, int64_t at)
{
    int64_t tick = integer_at(fact, "first", 0);
    if (!is_missed(timer, tick) || integer_at(fact, "last", 0) != tick || !timer->busy_tick ||
        at < due_ms(timer, tick) || timer->ticks[tick] != TICK_UNSEEN)
        return "a tick was dropped that should have run";
    timer->ticks[tick] = TICK_DROPPED;
    return NULL;
}

static const char *on_fact(Timer *timer, const Value *fact, int64_t at)
{
    const char *kind = text_at(fact, "kind");
    if (string_equal(kind, "independent"))
        return on_invocation(timer, fact);
    if (timer->stopped_ms && at >= timer->stopped_ms)
        return "the timer went on after it was stopped";
    if (string_equal(kind, "dropped"))
        return on_dropped(timer, fact, at);
    int64_t tick = integer_at(fact, "ordinal", 0);
    if (tick < 1 || tick > LAST_TICK)
        return "a fact is about a tick that cannot have fallen due";
    if (string_equal(kind, "received"))
        return on_received(timer, fact, tick, at);
    if (string_equal(kind, "invoked") || string_equal(kind, "read_failed"))
        return on_attempt(timer, fact, tick, string_equal(kind, "read_failed"));
    return string_equal(kind, "completed") ? on_completed(timer, tick, at)
                                           : "a fact is of no known kind";
}

static const char *overdue_work(const Timer *timer)
{
    int64_t through = timer->stopped_ms ? timer->stopped_ms - 1 : timer->known_through_ms;
    int64_t due = (through - timer->anchor_ms) / timer->period_ms;
    if (due > LAST_TICK)
        return "the timer ran for more periods than were asked for";
    bool is_slow = is_fixture(timer, "slow_first_read");
    if (is_slow && due < WATCHED_TICKS)
        return due && timer->ticks[1] == TICK_UNSEEN ? "the first tick was not received" : NULL;
    unsigned completed = 0;
    unsigned dropped = 0;
    for (int64_t tick = 1; tick <= due; tick++) {
        completed += timer->ticks[tick] == TICK_COMPLETED;
        dropped += timer->ticks[tick] == TICK_DROPPED;
    }
    return dropped == is_slow && completed + dropped == due
               ? NULL
               : "a tick that fell due was not carried out, or a missed one was not dropped";
}

static const char *on_observation(Timer *timer, const Value *observation, int64_t hold_ms)
{
    Values records = list_at(observation, "records");
    int64_t through = integer_at(observation, "complete_through_ms", 0);
    timer->cursor += records.count;
    if (through < hold_ms || through < timer->known_through_ms || through > LATEST_MS ||
        through > integer_at(observation, "elapsed_ms", 0) ||
        timer->cursor != integer_at(observation, "cursor", -1))
        return "the window was not observed completely";
    int64_t earliest = timer->known_through_ms + 1;
    EACH (record, records) {
        const Value *fact = value_get(*record, "fact");
        int64_t at = integer_at(fact, "at_ms", -1);
        if (!value_equal(value_get(*record, "scope"), value_get(timer->opened, "scope")) ||
            at < earliest || at > through)
            return "a fact is of another timer, or out of order";
        const char *problem = on_fact(timer, fact, at);
        if (problem)
            return problem;
        earliest = at;
    }
    timer->known_through_ms = through;
    return overdue_work(timer);
}

static bool ask(Run *run, const char *operation, Members request, const Value **answer)
{
    return check_reply(run, operation, call_other(run, operation, request, answer));
}

static bool stands(const Timer *timer, const char *problem)
{
    if (problem)
        check_failed(timer->run, "`%s`: %s", text_at(timer->check, "binding"), problem);
    return !problem;
}

static bool observe_until(Timer *timer, int64_t until_ms)
{
    Arena *arena = timer->run->arena;
    int64_t hold = (until_ms + 999) / 1000;
    Members elapsed = {0};
    members_add_text(arena, &elapsed, "instant", PERIODIC_MARK);
    members_add(arena, &elapsed, "hold", value_integer(arena, hold));
    members_add(arena, &elapsed, "watching", value_null());
    Members request = {0};
    members_add(arena, &request, "scope", value_get(timer->opened, "scope"));
    members_add(arena, &request, "elapsed", value_object(arena, elapsed));
    members_add(arena, &request, "after", value_integer(arena, timer->cursor));
    const Value *observation;
    return ask(timer->run, "observe_periodic", request, &observation) &&
           stands(timer, on_observation(timer, observation, hold * 1000));
}

static bool open_timer(Timer *timer)
{
    Arena *arena = timer->run->arena;
    Members mark = {0};
    members_add_text(arena, &mark, "instant", PERIODIC_MARK);
    Members request = {0};
    members_add(arena, &request, "check", timer->check);
    members_add(arena, &request, "mark", value_object(arena, mark));
    const Value *marked;
    if (!ask(timer->run, "mark_instant", mark, &marked) ||
        !ask(timer->run, "open_periodic", request, &timer->opened))
        return false;
    timer->anchor_ms = timer->known_through_ms = integer_at(timer->opened, "anchor_ms", 0);
    return true;
}

static bool watch(Timer *timer)
{
    if (timer->anchor_ms % 1000 || timer->anchor_ms > LATEST_MS) {
        check_unsupported(timer->run, "the timer did not start on a whole second of its clock");
        return false;
    }
    bool is_asked_for = string_equal(text_at(value_get(timer->opened, "scope"), "binding"),
                                     text_at(timer->check, "binding"));
    return stands(timer, is_asked_for ? NULL : "the target opened another timer") &&
           observe_until(timer, due_ms(timer, 1) - 1000) &&
           observe_until(timer, due_ms(timer, 1)) && observe_until(timer, due_ms(timer, 2)) &&
           observe_until(timer, due_ms(timer, WATCHED_TICKS));
}

static int64_t period_ms(const Value *check)
{
    const char *every = text_at(value_get(check, "periodic"), "every");
    Number number;
    int64_t seconds;
    return every && duration_parse(every, strlen(every), &number) &&
                   number_to_int64(number, &seconds) && seconds > 0 && seconds <= UINT32_MAX
               ? seconds * 1000
               : 0;
}

void step_check_periodic(Run *run, const Step *step)
{
    Timer timer = {.run = run, .check = value_get(step->detail, "check")};
    timer.period_ms = period_ms(timer.check);
    if (!timer.period_ms)
        check_broken(run, "the check states no period");
    if (!timer.period_ms || !open_timer(&timer))
        return;
    bool is_sound = watch(&timer);
    /* Closed whatever was seen, so that no timer is left running. */
    const Value *scope = value_get(timer.opened, "scope");
    const Value *closed;
    if (run->target_is_lost || !ask(run, "close_periodic", scope->object, &closed) || !is_sound)
        return;
    timer.stopped_ms = integer_at(closed, "at_ms", 0);
    bool is_stopped = value_equal(scope, value_get(closed, "scope")) &&
                      timer.stopped_ms >= timer.known_through_ms && timer.stopped_ms <= LATEST_MS;
    if (stands(&timer, is_stopped ? NULL : "the target did not acknowledge the stop"))
        observe_until(&timer, timer.stopped_ms + timer.period_ms);
}
