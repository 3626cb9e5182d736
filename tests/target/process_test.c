/* The process target against small shell adapters, and its serving end against a script. */
#include "support/scripted.h"
#include "support/suites.h"
#include "support/unit.h"

#include "base/child.h"
#include "base/file.h"
#include "target/process.h"
#include "target/serve.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SEND "{step: execute_command, command: a.C}"
#define ACCEPTS(extension) "accepts=',\"extensions\":[\"" extension "\"]'"

/* Logs each request, and leaves a grandchild. $1 is what it does about the first command ever sent,
 * and $2 what it does on each start. */
static const char adapter[] =
    "sleep 600 >/dev/null </dev/null &\n"
    "id=0 version=1 speaks=ess-conformance-target/1\n"
    "ok() { printf '{\"id\":%s,\"ok\":%s}\\n' $id \"$1\"; }\n"
    "refuse() { printf '{\"id\":%s,\"target_error\":%s}\\n' $id \"$1\"; }\n"
    "eval \"$2\"\n"
    "while read -r line; do\n"
    "  printf '%s\\n' \"$line\" >>requests\n"
    "  case $line in\n"
    "  *handshake*) ok '{\"speaks\":\"'$speaks'\",\"implementation\":"
    "{\"name\":\"mock\",\"version\":\"'$version'\"}'$accepts'}' ;;\n"
    "  *execute_command*) if [ -e asked ]; then ok '{\"consistency\":\"t\"}';\n"
    "    else : >asked; eval \"$1\"; fi ;;\n"
    "  *query_view*) ok '{\"rows\":[],\"total\":20.0}' ;;\n"
    "  *observe_elapsed*) ok '{\"elapsed_ms\":2000,\"published\":0}' ;;\n"
    "  *observe_events*) ok '[{\"event\":\"a.Other\",\"payload\":{}},"
    "{\"event\":\"a.E\",\"payload\":{},\"sequence\":null}]' ;;\n"
    "  *fixture_values*) ok '{}' ;;\n"
    "  *) ok null ;;\n"
    "  esac\n"
    "  id=$((id + 1))\n"
    "done\n";

typedef struct Mock {
    Arena *arena;
    const char *folder;
    const Suite *suite;
    Target *target;
    Failure failure;
    int lifeline[2]; /* every process that the adapter starts inherits its writing end */
} Mock;

static Mock mock_open(Arena *arena, const char *steps, const char *on_command, const char *on_start,
                      ProcessOptions options)
{
    Mock mock = {.arena = arena,
                 .folder = unit_folder(arena),
                 .suite = suite_from_text(arena, suite_text_of_steps(arena, 50, steps, "")),
                 .failure = {.arena = arena}};
    assert_int_equal(pipe(mock.lifeline), 0);
    const char *argv[] = {"sh", "-c", adapter, "adapter", on_command, on_start, NULL};
    options.argv = arena_copy(arena, (const void *)argv, sizeof argv);
    options.folder = mock.folder;
    mock.target = process_open(arena, &options, mock.suite, &mock.failure);
    return mock;
}

static ScenarioResult mock_run(const Mock *mock)
{
    assert_non_null(mock->target);
    return run_scenario(mock->arena, mock->target, mock->suite->scenarios.items[0],
                        &(RunOptions){.explains = true});
}

/* Fails unless every process is gone. */
static void mock_close(const Mock *mock)
{
    if (mock->target)
        mock->target->ops->close(mock->target);
    close(mock->lifeline[1]);
    assert_int_equal(poll(&(struct pollfd){.fd = mock->lifeline[0], .events = POLLIN}, 1, 30000),
                     1);
    close(mock->lifeline[0]);
}

static const char *mock_requests(Mock *mock)
{
    size_t length;
    return file_read(mock->arena, path_join(mock->arena, mock->folder, "requests"),
                     SOURCE_FILE_LIMIT, &length, &mock->failure);
}

static void assert_fault(Arena *arena, const char *misbehaviour, const char *kind, int64_t timeout)
{
    Mock mock =
        mock_open(arena, SEND, misbehaviour, "", (ProcessOptions){.timeout_seconds = timeout});
    ScenarioResult result = mock_run(&mock);
    assert_int_equal(result.status, STATUS_ERROR);
    assert_contains(result.message, arena_format(arena, "%s: request 2 (execute_command)", kind));
    assert_null(strstr(result.message, "secret"));
    assert_int_equal(result.timed_out, string_equal(kind, "timeout"));
    assert_int_equal(result.crashed, !result.timed_out);
    assert_null(strstr(mock_requests(&mock), "end_scenario"));
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    mock_close(&mock);
}

static void test_each_fault_is_an_error_and_the_next_scenario_starts_afresh(void **state)
{
    static const char *const faults[][2] = {
        {"exit 3", "exited"},
        {"kill -KILL $$", "exited"},
        {"printf '{\"id\":2,\"ok\":{}}'; exit", "exited"},
        {"exec >&-; sleep 600", "closed-stdout"},
        {"yes secret | tr -d '\\n'", "line-too-long"},
        {"printf 'secret\\377\\n'", "not-utf8"},
        {"echo secret", "not-json"},
        {"echo", "not-json"},
        {"echo '[\"secret\"]'", "not-an-answer"},
        {"ok '{},\"target_error\":null'", "not-an-answer"},
        {"ok '{\"secret\":1}'", "not-an-answer"},
        {"ok '{\"consistency\":\"\"}'", "not-an-answer"},
        {"ok '{\"direct_events\":[{\"event\":\"secret\"}]}'", "not-an-answer"},
        {"ok '{\"response\":{\"secret\":1,\"secret\":2}}'", "not-an-answer"},
        {"ok $(printf %0200d 0 | tr 0 '[')", "not-an-answer"},
        {"refuse '{\"kind\":\"secret\"}'", "not-an-answer"},
        {"ok '{},\"published\":[]'", "not-an-answer"},
        {"id=7; ok '{}'", "wrong-id"},
        {"ok '{\"response\":{\"n\":1e600}}'", "number-out-of-range"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_fault(*state, faults[i][0], faults[i][1], 0);
    assert_fault(*state, "sleep 600", "timeout", 1);
}

static void test_an_answer_out_of_turn_is_a_fault(void **state)
{
    Mock mock = mock_open(*state, SEND, "ok '{}'; ok '{}'", "", (ProcessOptions){0});
    assert_contains(mock_run(&mock).message, "wrong-id: request 3 (end_scenario)");
    mock_close(&mock);
}

static void test_a_target_error_keeps_the_process(void **state)
{
    static const struct {
        const char *error;
        Status status;
        const char *message;
    } cases[] = {
        {"'{\"kind\":\"unsupported\",\"observation\":\"o\",\"why\":\"no\\u001b[2J\\u005c\"}'",
         STATUS_UNSUPPORTED, "no\\u{1b}[2J\\\\"},
        {"'{\"kind\":\"unavailable\",\"operation\":\"o\",\"detail\":\"'$(printf %05000d 0)'\"}'",
         STATUS_ERROR, "0 … (904 bytes more)"},
        {"'{\"kind\":\"not_granted\",\"actor\":\"a.U\"}'", STATUS_FAILED, "not granted to a.U"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mock mock = mock_open(*state, SEND, arena_format(*state, "refuse %s", cases[i].error), "",
                              (ProcessOptions){0});
        ScenarioResult result = mock_run(&mock);
        assert_int_equal(result.status, cases[i].status);
        assert_false(result.crashed);
        assert_contains(result.message, cases[i].message);
        assert_contains(mock_requests(&mock), "\"id\":3,\"op\":\"end_scenario\"");
        mock_close(&mock);
    }
}

static void test_a_failed_restart_is_not_tried_again(void **state)
{
    static const char *const restarts[][2] = {
        {"echo >>starts; [ -e asked ] && version=2", "came back as `mock 2`"},
        {"echo >>starts; [ -e asked ] && exit 1", "exited"},
    };
    for (size_t i = 0; i < COUNT_OF(restarts); i++) {
        Mock mock = mock_open(*state, SEND, "exit", restarts[i][0], (ProcessOptions){0});
        mock_run(&mock);
        for (int later = 0; later < 2; later++) {
            ScenarioResult result = mock_run(&mock);
            assert_int_equal(result.status, STATUS_ERROR);
            assert_contains(result.message, "not-started: ");
            assert_contains(result.message, restarts[i][1]);
        }
        size_t starts;
        file_read(*state, path_join(*state, mock.folder, "starts"), 99, &starts, &mock.failure);
        assert_int_equal(starts, 2);
        mock_close(&mock);
    }
}

static void test_a_failed_handshake_opens_nothing(void **state)
{
    static const char *const starts[][2] = {
        {"speaks=ess-conformance-target/2", "speaks `ess-conformance-target/2`"},
        {"version=$(printf %0257d 0)", "over 256 bytes"},
        {"echo listening", "not-json"},
        {"exit 4", "status 4"},
        {ACCEPTS("levitate"), "an extension that was not offered"},
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        Mock mock = mock_open(*state, SEND, "", starts[i][0], (ProcessOptions){0});
        assert_null(mock.target);
        assert_contains(mock.failure.message, starts[i][1]);
        mock_close(&mock);
    }
}

static void test_requests_are_spelled_as_the_protocol_says(void **state)
{
#define CORRELATION "\"correlation\":\"a-abcdefabcdefabcd-000002\""
    static const char *const lines[] = {
        "{\"id\":0,\"op\":\"handshake\",\"limit_ms\":30000,\"request\":{\"extensions\":"
        "[\"begins\",\"watch\",\"more\",\"settled\"],\"reads\":[\"ess-conformance-target/1\"],"
        "\"stdin_inode\":",
        ",\"suite\":{\"spec_digest\":\"abcdefabcdefabcd\",",
        "\"scenario\":{" CORRELATION ",\"scenario\":\"a.C/outcome/ok\"}}}\n"
        "{\"id\":2,\"op\":\"begin_scenario\",\"limit_ms\":30000,\"request\":{" CORRELATION,
        "{\"actor\":null,\"caller\":null,\"command\":\"a.C\"," CORRELATION ",\"input\":{\"n\":1}}",
        "\"op\":\"query_view_as\",\"limit_ms\":30000,\"request\":{\"consistency\":{\"consistency\":"
        "\"at_least\",\"token\":\"t\"}," CORRELATION
        ",\"deadline\":1700000005100,\"reader\":\"a.U\","
        "\"view\":\"a.V\"}",
        "\"op\":\"configure_external_outcome_repeatedly\"",
        "\"op\":\"observe_elapsed\",\"limit_ms\":32000,",
        "a-abcdefabcdefabcd-000005",
    };
    Mock mock = mock_open(
        *state,
        "{step: resolve_fixtures, fixtures: {fields: [], declarations: {}}}, "
        "{step: execute_command, command: a.C, input: {n: {kind: literal, value: 1.0}}}, "
        "{step: read_as, actor: a.U}, {step: query_view, view: a.V}, "
        "{step: configure_external_outcome, force: {command: a.C, outcome: o}, times: 2}, "
        "{step: mark_instant, instant: t}, {step: expect_not_before, instant: t, elapsed: 2}, "
        "{step: expect_publication_count, event: a.E, count: 1}",
        "ok '{\"consistency\":\"t\"}'", "", (ProcessOptions){.worker = 1, .worker_count = 3});
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_string_equal(mock.target->name, "mock");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(mock_requests(&mock), lines[i]);
    mock_close(&mock);
}

static size_t times_sent(Mock *mock, const char *text)
{
    size_t count = 0;
    for (const char *at = mock_requests(mock); (at = strstr(at, text)); at++)
        count++;
    return count;
}

static void test_the_first_request_may_begin_a_scenario(void **state)
{
    Mock mock =
        mock_open(*state, SEND ", " SEND, "ok '{}'", ACCEPTS("begins"), (ProcessOptions){0});
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(times_sent(&mock, "_scenario"), 0);
    assert_int_equal(times_sent(&mock, "\"begins\":"), 2);
    assert_contains(mock_requests(&mock), "{\"id\":3,\"op\":\"execute_command\",\"limit_ms\":30000,"
                                          "\"begins\":\"a.C/outcome/ok\",");
    mock_close(&mock);
}

static void test_a_beginning_that_may_have_failed_is_sent_again(void **state)
{
    Mock mock = mock_open(
        *state, "{step: read_as, actor: a.U}, {step: query_view, view: a.V}", "",
        ACCEPTS("begins") "; ok() { if [ $id = 1 ]; then refuse "
                          "'{\"kind\":\"unsupported\",\"observation\":\"o\",\"why\":\"no\"}'; "
                          "else printf '{\"id\":%s,\"ok\":%s}\\n' $id \"$1\"; fi; }",
        (ProcessOptions){0});
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(times_sent(&mock, "\"begins\":"), 2);
    mock_close(&mock);
}

static void test_a_scenario_with_fixtures_is_begun_by_itself(void **state)
{
    Mock mock = mock_open(
        *state, "{step: resolve_fixtures, fixtures: {fields: [], declarations: {}}}, " SEND,
        "ok '{}'", ACCEPTS("begins"), (ProcessOptions){0});
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(times_sent(&mock, "begin_scenario"), 1);
    assert_int_equal(times_sent(&mock, "\"begins\":"), 0);
    mock_close(&mock);
}

static void test_a_watched_denial_lists_what_it_published(void **state)
{
    static const struct {
        const char *published;
        Status status;
        const char *message;
    } cases[] = {
        {",\"published\":[]", STATUS_PASSED, NULL},
        {",\"published\":[\"a.Other\"]", STATUS_PASSED, NULL},
        {",\"published\":[\"a.Other\",\"a.E\"]", STATUS_FAILED, "a.E was published"},
        {"", STATUS_ERROR, "`published` is missing"},
        {",\"published\":null", STATUS_ERROR, "`published` is missing"},
        {",\"published\":[1]", STATUS_ERROR, "`published` is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mock mock = mock_open(
            *state, SEND ", {step: expect_not_granted, actor: a.U, unpublished: [a.E]}, " SEND,
            arena_format(*state, "refuse '{\"kind\":\"not_granted\",\"actor\":\"a.U\"}%s'",
                         cases[i].published),
            ACCEPTS("watch"), (ProcessOptions){0});
        ScenarioResult result = mock_run(&mock);
        assert_int_equal(result.status, cases[i].status);
        if (cases[i].message)
            assert_contains(result.message, cases[i].message);
        assert_int_equal(times_sent(&mock, "\"watch\":true"), 1);
        assert_int_equal(times_sent(&mock, "observe_events"), 0);
        mock_close(&mock);
    }
}

static void test_only_a_settled_adapter_is_polled_once(void **state)
{
    for (int is_settled = 0; is_settled < 2; is_settled++) {
        Mock mock = mock_open(*state, "{step: expect_publication_count, event: a.E, count: 1}", "",
                              is_settled ? ACCEPTS("settled") : "", (ProcessOptions){0});
        assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
        assert_int_equal(times_sent(&mock, "observe_events"), is_settled ? 1 : 50);
        mock_close(&mock);
    }
}

#define BATCHES ACCEPTS("watch\",\"more")
#define READ "{step: query_view, view: a.V}"

static void test_a_batch_ends_where_a_request_needs_an_answer(void **state)
{
#define CAPTURE "{step: capture_instance, instance: i, entity: a.T, event: a.E, field: id}"
#define SEND_IT "{step: execute_command, command: a.C, input: {id: {kind: instance, instance: i}}}"
    static const struct {
        const char *accepts, *steps;
        size_t held;
    } cases[] = {
        {BATCHES, SEND ", {step: expect_no_error}, " SEND ", " SEND, 2},
        {ACCEPTS("more"), SEND ", " SEND, 0},
        {BATCHES, SEND ", " CAPTURE ", " SEND_IT ", " SEND_IT, 1},
        {BATCHES, READ ", " READ ", " SEND, 2},
        {BATCHES, SEND ", " READ, 0},
        {ACCEPTS("watch\",\"more\",\"settled"), SEND ", " READ, 1},
        {BATCHES, "{step: read_as, actor: a.U}, " READ ", " READ, 0},
        {BATCHES, SEND ", {step: mark_instant, instant: t}, " SEND, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mock mock = mock_open(*state, cases[i].steps,
                              "ok '{\"consistency\":\"t\",\"direct_events\":"
                              "[{\"event\":\"a.E\",\"payload\":{\"id\":1}}]}'",
                              cases[i].accepts, (ProcessOptions){0});
        assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
        assert_int_equal(times_sent(&mock, "\"more\":true"), cases[i].held);
        mock_close(&mock);
    }
}

static void test_a_batch_may_outrun_a_failure_unless_that_is_foreseen(void **state)
{
    for (uint32_t foreseen = 0; foreseen <= 2; foreseen += 2) {
        Mock mock = mock_open(*state, SEND ", {step: expect_error, error: a.Bad}, " SEND, "ok '{}'",
                              BATCHES, (ProcessOptions){0});
        RunOptions options = {.stops_at_first_failure = true, .foreseen_steps = foreseen};
        for (int round = 0; round < 2; round++) {
            ScenarioResult result =
                run_scenario(*state, mock.target, mock.suite->scenarios.items[0], &options);
            assert_int_equal(result.status, STATUS_FAILED);
        }
        assert_int_equal(times_sent(&mock, "handshake"), 1);
        assert_int_equal(times_sent(&mock, "execute_command"), foreseen ? 2 : 4);
        mock_close(&mock);
    }
}

static void test_a_fault_in_a_batch_stands_and_ends_the_batches(void **state)
{
    Mock mock = mock_open(*state, SEND ", " SEND, "exit", BATCHES, (ProcessOptions){0});
    ScenarioResult result = mock_run(&mock);
    assert_int_equal(result.status, STATUS_ERROR);
    assert_true(result.crashed);
    assert_int_equal(mock_run(&mock).status, STATUS_PASSED);
    assert_int_equal(times_sent(&mock, "handshake"), 2);
    assert_int_equal(times_sent(&mock, "\"more\":true"), 1);
    mock_close(&mock);
}

static void test_a_fault_in_a_batch_yields_to_a_failure_before_its_end(void **state)
{
    Mock mock = mock_open(*state, SEND ", {step: expect_error, error: a.Bad}, " SEND, "exit",
                          BATCHES, (ProcessOptions){0});
    ScenarioResult result = run_scenario(*state, mock.target, mock.suite->scenarios.items[0],
                                         &(RunOptions){.stops_at_first_failure = true});
    assert_int_equal(result.status, STATUS_FAILED);
    mock_close(&mock);
}

static const char *served(Arena *arena, const char *script, const char *requests, Failure *failure)
{
    char *answers = NULL;
    size_t length = 0;
    FILE *input = fmemopen(arena_string(arena, requests), strlen(requests), "r");
    FILE *output = open_memstream(&answers, &length);
    serve_target(&scripted_open(arena, script)->target, input, output, failure);
    assert_int_equal(fclose(input), 0);
    assert_int_equal(fclose(output), 0);
    const char *copy = arena_string(arena, answers);
    free(answers);
    return copy;
}

static void test_serving_answers_every_request(void **state)
{
#define ASK(id, op, members)                                                                       \
    "{\"id\":" #id ",\"op\":\"" op "\",\"new\":1,\"request\":{" members "}}\n"
    Failure failure = {.arena = *state};
    const char *answers =
        served(*state, "command: [{error: {error: a.Bad}}, {denied: a.U}], a.E: [[{n: 1}]]",
               ASK(0, "handshake", "") ASK(1, "query_view", "\"view\":\"a.V\"")
                   ASK(2, "begin_scenario", "\"scenario\":\"s\"")
                       ASK(3, "execute_command", "\"command\":\"a.C\"")
                           ASK(4, "execute_command", "\"command\":\"a.C\"")
                               ASK(5, "observe_events", "\"event\":\"a.E\"") ASK(6, "levitate", "")
                                   ASK(7, "execute_command", ""),
               &failure);
    assert_null(failure.message);
    assert_string_equal(
        answers,
        "{\"id\":0,\"ok\":{\"implementation\":{\"name\":\"scripted\",\"version\":\"1\"},"
        "\"speaks\":\"ess-conformance-target/1\"}}\n"
        "{\"id\":1,\"target_error\":{\"detail\":\"no scenario has begun\",\"kind\":\"unavailable\","
        "\"operation\":\"query_view\"}}\n"
        "{\"id\":2,\"ok\":null}\n"
        "{\"id\":3,\"ok\":{\"direct_events\":[],\"error\":{\"error\":\"a.Bad\",\"fields\":{}}}}\n"
        "{\"id\":4,\"target_error\":{\"actor\":\"a.U\",\"kind\":\"not_granted\"}}\n"
        "{\"id\":5,\"ok\":[{\"event\":\"a.E\",\"payload\":{\"n\":1}}]}\n"
        "{\"id\":6,\"target_error\":{\"kind\":\"unsupported\",\"observation\":\"levitate\","
        "\"why\":\"there is no such operation\"}}\n"
        "{\"id\":7,\"target_error\":{\"detail\":\"`command` must be a string\","
        "\"kind\":\"unavailable\",\"operation\":\"execute_command\"}}\n");
}

static void test_serving_accepts_extensions_only_from_its_own_stdin(void **state)
{
#define OFFER(inode)                                                                               \
    ASK(0, "handshake", "\"extensions\":[\"begins\",\"new\"],\"stdin_inode\":" #inode)
    Failure failure = {.arena = *state};
    assert_contains(served(*state, "", OFFER(0), &failure), "\"extensions\":[\"begins\"]");
    assert_null(strstr(served(*state, "", OFFER(7), &failure), "extensions"));
}

static void test_serving_stops_at_a_line_that_is_no_request(void **state)
{
    static const char *const lines[] = {"hello\n", "{\"id\":0}\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Failure failure = {.arena = *state};
        assert_string_equal(served(*state, "", lines[i], &failure), "");
        assert_contains(failure.message, "a request");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_each_fault_is_an_error_and_the_next_scenario_starts_afresh),
        ARENA_TEST(test_an_answer_out_of_turn_is_a_fault),
        ARENA_TEST(test_a_target_error_keeps_the_process),
        ARENA_TEST(test_a_failed_restart_is_not_tried_again),
        ARENA_TEST(test_a_failed_handshake_opens_nothing),
        ARENA_TEST(test_requests_are_spelled_as_the_protocol_says),
        ARENA_TEST(test_the_first_request_may_begin_a_scenario),
        ARENA_TEST(test_a_beginning_that_may_have_failed_is_sent_again),
        ARENA_TEST(test_a_scenario_with_fixtures_is_begun_by_itself),
        ARENA_TEST(test_a_watched_denial_lists_what_it_published),
        ARENA_TEST(test_only_a_settled_adapter_is_polled_once),
        ARENA_TEST(test_a_batch_ends_where_a_request_needs_an_answer),
        ARENA_TEST(test_a_batch_may_outrun_a_failure_unless_that_is_foreseen),
        ARENA_TEST(test_a_fault_in_a_batch_stands_and_ends_the_batches),
        ARENA_TEST(test_a_fault_in_a_batch_yields_to_a_failure_before_its_end),
        ARENA_TEST(test_serving_answers_every_request),
        ARENA_TEST(test_serving_accepts_extensions_only_from_its_own_stdin),
        ARENA_TEST(test_serving_stops_at_a_line_that_is_no_request),
    };
    child_guard_signals();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
