#include "support/play.h"

#include "target/interpreted.h"

static const char jobs[] = PLAY_HEADER(
    36) "types: [{name: t.d.Id, kind: newtype, of: String}]\n"
        "errors: [{name: t.d.No}]\n"
        "events: [{name: t.d.Made, fields: [{name: id, type: t.d.Id}]}, {name: t.d.Done}]\n"
        "actors:\n"
        "- {name: t.d.Clerk, may: [t.d.Make, t.d.Jobs]}\n"
        "- {name: t.d.Timer, system: true, may: [t.d.Finish]}\n"
        "entities:\n"
        "- name: t.d.Job\n"
        "  identity: {name: id, type: t.d.Id}\n"
        "  fields: [{name: n, type: Integer}]\n"
        "  invariants: [n <= 9]\n"
        "  lifecycle: {initial: New, states: [New, Over], terminal: [Over],\n"
        "              transitions: [{name: finish, from: [New], to: Over}]}\n"
        "views: [{name: t.d.Jobs, source: t.d.Job, fields: [{name: id, type: t.d.Id}]}]\n"
        "commands:\n"
        "- name: t.d.Make\n"
        "  input: [{name: id, type: t.d.Id}, {name: n, type: Integer},\n"
        "          {name: due, type: Optional<Timestamp>}]\n"
        "  outcomes:\n"
        "  - {name: late, when: [defined(due), due < now], error: t.d.No}\n"
        "  - {name: down, external: offline, error: t.d.No}\n"
        "  - {name: made, creates: t.d.Job, instance: id, sets: {n: input.n}, emits: [t.d.Made],\n"
        "     payload: {t.d.Made: {id: input.id}}}\n"
        "- name: t.d.Finish\n"
        "  input: [{name: id, type: t.d.Id}]\n"
        "  outcomes: [{name: over, moves: t.d.Job.finish, instance: id, emits: [t.d.Done]}]\n"
        "- name: t.d.Refuse\n"
        "  outcomes: [{name: never, error: t.d.No}]\n"
        "bindings:\n"
        "- {name: endless, when: {event: t.d.Made}, invoke: {command: t.d.Refuse},\n"
        "   delivery: at_least_once, on_failure: retry}\n";

typedef struct Bench {
    Arena *arena;
    Target *target;
    CommandResult result;
} Bench;

static Bench open_bench(Arena *arena, Choices choices)
{
    Target *target = interpreted_open(arena, &play_open(arena, jobs, choices)->model, choices);
    assert_int_equal(target->ops->begin_scenario(target, arena, "first").status, TARGET_OK);
    return (Bench){.arena = arena, .target = target};
}

static TargetStatus make(Bench *bench, const char *input)
{
    CommandCall call = {.command = play_name("Make"), .input = play_value(bench->arena, input)};
    return bench->target->ops->execute_command(bench->target, &call, &bench->result).status;
}

/* The number of rows, or minus the status. */
static int read_jobs(const Bench *bench, ViewCall call)
{
    ViewResult result;
    call.view = play_name("Jobs");
    TargetStatus status = bench->target->ops->query_view(bench->target, &call, &result).status;
    return status == TARGET_OK ? (int)result.rows.count : -(int)status;
}

static const Value *other(const Bench *bench, const char *operation, const char *request)
{
    const Value *answer;
    TargetReply reply = bench->target->ops->other(bench->target, bench->arena, operation,
                                                  play_value(bench->arena, request), &answer);
    return reply.status == TARGET_OK ? answer : NULL;
}

static void an_eventual_view_lags_by_one_read_without_a_token(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    make(&bench, "{id: a, n: 1}");
    assert_int_equal(read_jobs(&bench, (ViewCall){.token = bench.result.consistency}), 1);
    assert_int_equal(read_jobs(&bench, (ViewCall){0}), 0);
    assert_int_equal(read_jobs(&bench, (ViewCall){0}), 1);
    assert_int_equal(bench.target->settles_after, 2);
    bench = open_bench(*state, CHOICES_CONTRARY);
    make(&bench, "{id: a, n: 1}");
    assert_int_equal(read_jobs(&bench, (ViewCall){0}), 1);
}

static void a_granted_view_is_closed_to_others(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    ViewCall call = {.reader = READER_ACTOR, .actor = play_name("Clerk")};
    assert_int_equal(read_jobs(&bench, call), 0);
    call.actor = play_name("Timer");
    assert_int_equal(read_jobs(&bench, call), -TARGET_NOT_GRANTED);
    assert_int_equal(read_jobs(&bench, (ViewCall){.reader = READER_ANONYMOUS}),
                     -TARGET_NOT_GRANTED);
}

static void a_forced_outcome_and_a_held_clock_last_one_command(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    const TargetOps *ops = bench.target->ops;
    assert_int_equal(ops->force_outcome(bench.target, play_name("Make"), "made", 0).status,
                     TARGET_UNAVAILABLE);
    ops->force_outcome(bench.target, play_name("Make"), "down", 0);
    ops->hold_now(bench.target, 2000000000);
    make(&bench, "{id: a, n: 1, due: '2030-01-01T00:00:00Z'}");
    assert_string_equal(bench.result.outcome, "late");
    make(&bench, "{id: a, n: 1, due: '2030-01-01T00:00:00Z'}");
    assert_string_equal(bench.result.outcome, "made");
}

static void a_broken_invariant_ends_only_its_own_scenario(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    assert_int_equal(make(&bench, "{id: a, n: 10}"), TARGET_OK);
    assert_string_equal(bench.result.outcome, "made");
    assert_int_equal(make(&bench, "{id: b, n: 1}"), TARGET_UNAVAILABLE);
    bench.target->ops->begin_scenario(bench.target, *state, "second");
    assert_int_equal(make(&bench, "{id: b, n: 1}"), TARGET_OK);
}

static void a_stalled_binding_shows_only_in_its_invocations(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    assert_int_equal(make(&bench, "{id: a, n: 1}"), TARGET_OK);
    Values inputs;
    TargetReply reply = bench.target->ops->observe_invocations(bench.target, name_intern("endless"),
                                                               play_name("Refuse"), 0, &inputs);
    assert_int_equal(reply.status, TARGET_UNSUPPORTED);
}

static void the_system_issues_a_command_only_for_a_row_that_can_take_it(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    make(&bench, "{id: a, n: 1}");
    const char *request = "{command: t.d.Finish, instance: a, within: 5}";
    assert_value(value_get(other(&bench, "await_outcome", request), "input"), "{id: a}");
    assert_value(other(&bench, "await_outcome", request), "{answer: not_issued, elapsed_ms: 5000}");
}

static void time_passes_without_sleeping_and_scans_halt(void **state)
{
    Bench bench = open_bench(*state, CHOICES_CONTRARY);
    other(&bench, "mark_instant", "{instant: start}");
    make(&bench, "{id: a, n: 1}");
    make(&bench, "{id: b, n: 1}");
    assert_value(other(&bench, "observe_elapsed", "{instant: start, hold: 60, watching: t.d.Made}"),
                 "{elapsed_ms: 60000, published: 2}");
    assert_value(other(&bench, "scan_view", "{view: t.d.Jobs, stop_after: 1}"),
                 "{produced: 1, halted: true}");
    assert_value(other(&bench, "scan_view", "{view: t.d.Jobs, stop_after: 3}"),
                 "{produced: 2, halted: false}");
    assert_null(other(&bench, "open_periodic", "{}"));
}

static void a_fixture_of_an_entity_is_a_row_when_its_scenario_begins(void **state)
{
    Bench bench = open_bench(*state, CHOICES_USUAL);
    const Value *values = other(&bench, "fixture_values",
                                "{scenario: {scenario: second}, contract: {fields: ["
                                "{name: job, type: t.d.Id, entity: t.d.Job, state: Over},"
                                "{name: size, type: Integer}]}}");
    assert_int_equal(value_get(values, "size")->kind, VALUE_NUMBER);
    bench.target->ops->begin_scenario(bench.target, *state, "second");
    assert_int_equal(read_jobs(&bench, (ViewCall){0}), 1);
    bench.target->ops->begin_scenario(bench.target, *state, "third");
    assert_int_equal(read_jobs(&bench, (ViewCall){.token = "seq:0"}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(an_eventual_view_lags_by_one_read_without_a_token),
        ARENA_TEST(a_granted_view_is_closed_to_others),
        ARENA_TEST(a_forced_outcome_and_a_held_clock_last_one_command),
        ARENA_TEST(a_broken_invariant_ends_only_its_own_scenario),
        ARENA_TEST(a_stalled_binding_shows_only_in_its_invocations),
        ARENA_TEST(the_system_issues_a_command_only_for_a_row_that_can_take_it),
        ARENA_TEST(time_passes_without_sleeping_and_scans_halt),
        ARENA_TEST(a_fixture_of_an_entity_is_a_row_when_its_scenario_begins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
