#include "support/unit.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/threads.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AMPLE_MS = 60000 };

static ChildResult run(Arena *arena, ChildOptions options, int64_t limit_ms)
{
    ChildResult result;
    assert_true(child_run(arena, &options, limit_ms, &result, &(Failure){.arena = arena}));
    return result;
}

static Child *start(Arena *arena, const char *shell)
{
    return child_start(&(ChildOptions){.shell = shell}, &(Failure){.arena = arena});
}

static void a_child_gets_its_folder_and_environment(void **state)
{
    ChildOptions options = {.shell = "cat a -; echo $HOME; echo e >&2; exit 3",
                            .folder = unit_folder(*state),
                            .environment = strings_of((const char *[]){"HOME=a b", NULL}),
                            .output = CHILD_OUTPUT_CAPTURED};
    unit_file(*state, options.folder, "a", "here ");
    ChildResult result = run(*state, options, 0);
    assert_int_equal(result.end, CHILD_EXITED);
    assert_int_equal(result.status, 3);
    assert_string_equal(result.output, "here a b\n");
    options.output = CHILD_OUTPUT_CAPTURED_ALL;
    assert_string_equal(run(*state, options, 0).output, "here a b\ne\n");
}

static void each_way_to_end_is_told_apart(void **state)
{
    assert_int_equal(run(*state, (ChildOptions){.shell = "sleep 99"}, 20).end, CHILD_TIMED_OUT);
    ChildResult result = run(*state, (ChildOptions){.shell = "kill -PIPE $$"}, 0);
    assert_int_equal(result.end, CHILD_SIGNALLED);
    assert_int_equal(result.status, SIGPIPE);
    Failure failure = {.arena = *state};
    assert_null(
        child_start(&(ChildOptions){.argv = (const char *[]){"./missing", NULL}}, &failure));
    assert_contains(failure.message, "cannot start `./missing`: No such file");
}

static void a_grandchild_that_holds_the_pipe_does_not_hold_us(void **state)
{
    ChildOptions options = {.shell = "sleep 999 & yes | head -c 300000",
                            .output = CHILD_OUTPUT_CAPTURED};
    ChildResult result = run(*state, options, AMPLE_MS);
    assert_int_equal(result.end, CHILD_EXITED);
    assert_int_equal(result.output_length, 300000);
}

static void lines_are_read_whole_and_within_the_limit(void **state)
{
    int64_t deadline = clock_ms() + AMPLE_MS;
    const char *line;
    size_t length;
    Child *child = start(*state, "printf 'abc\\n\\nabcd\\nrest'");
    assert_int_equal(child_read_line(child, 3, deadline, &line, &length), CHILD_IO_DONE);
    assert_string_equal(line, "abc");
    assert_int_equal(child_read_line(child, 3, deadline, &line, &length), CHILD_IO_DONE);
    assert_int_equal(length, 0);
    assert_int_equal(child_read_line(child, 3, deadline, &line, &length), CHILD_IO_TOO_LONG);
    assert_int_equal(child_read_line(child, 4, deadline, &line, &length), CHILD_IO_DONE);
    assert_int_equal(child_read_line(child, 4, deadline, &line, &length), CHILD_IO_CLOSED);
    assert_int_equal(child_write(child, arena_alloc(*state, 1 << 20), 1 << 20, deadline),
                     CHILD_IO_CLOSED);
    assert_int_equal(child_stop(child, AMPLE_MS).end, CHILD_EXITED);
}

static void a_deaf_child_blocks_nothing(void **state)
{
    const char *line;
    size_t length;
    Child *child = start(*state, "sleep 99");
    assert_int_equal(child_write(child, arena_alloc(*state, 1 << 20), 1 << 20, clock_ms() + 10),
                     CHILD_IO_TIMEOUT);
    assert_int_equal(child_read_line(child, 9, clock_ms() + 10, &line, &length), CHILD_IO_TIMEOUT);
    assert_int_equal(child_stop(child, 0).end, CHILD_TIMED_OUT);
}

static void converse(void *successes, unsigned worker, size_t index)
{
    (void)worker;
    Arena arena = {0};
    const char *line;
    size_t length;
    Child *child = start(&arena, "cat");
    bool echoed = child_write(child, "hi\n", 3, INT64_MAX) == CHILD_IO_DONE &&
                  child_read_line(child, 9, INT64_MAX, &line, &length) == CHILD_IO_DONE &&
                  string_equal(line, "hi");
    ((bool *)successes)[index] = child_stop(child, AMPLE_MS).end == CHILD_EXITED && echoed;
    arena_free(&arena);
}

static void threads_start_children_at_once(void **state)
{
    bool *successes = NEW_ARRAY(*state, bool, 24);
    threads_for_each(8, 24, converse, successes);
    assert_null(memchr(successes, false, 24));
}

/* A copy of this process starts a child and ends early. Its stderr reaches its end only when the
 * child's whole group, which shares it, is dead. */
static int end_early(Arena *arena, void (*end)(void), const char *message)
{
    const char *folder = unit_folder(arena);
    unit_file(arena, folder, "a/b", "");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t copy = fork();
    if (!copy) {
        dup2(ends[1], STDERR_FILENO);
        signal(SIGTERM, SIG_DFL);
        child_guard_signals();
        cleanup_add(folder);
        start(arena, "sleep 999 & sleep 999");
        end();
        clock_sleep_ms(AMPLE_MS);
        _Exit(0);
    }
    close(ends[1]);
    Text said = {.arena = arena};
    for (char byte; read(ends[0], &byte, 1) == 1;)
        text_add_char(&said, byte);
    close(ends[0]);
    int status;
    waitpid(copy, &status, 0);
    assert_contains(text_string(&said), message);
    assert_int_equal(file_kind(folder), FILE_MISSING);
    return status;
}

static void terminate(void)
{
    kill(getpid(), SIGTERM);
}

static void a_signal_ends_children_and_removes_temporary_paths(void **state)
{
    int status = end_early(*state, terminate, "interrupted by SIGTERM");
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
}

static void exhaust_memory(void)
{
    arena_array(&(Arena){0}, SIZE_MAX / 2, 4);
}

static void so_does_running_out_of_memory(void **state)
{
    int status = end_early(*state, exhaust_memory, "out of memory");
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_child_gets_its_folder_and_environment),
        ARENA_TEST(each_way_to_end_is_told_apart),
        ARENA_TEST(a_grandchild_that_holds_the_pipe_does_not_hold_us),
        ARENA_TEST(lines_are_read_whole_and_within_the_limit),
        ARENA_TEST(a_deaf_child_blocks_nothing),
        ARENA_TEST(threads_start_children_at_once),
        ARENA_TEST(a_signal_ends_children_and_removes_temporary_paths),
        ARENA_TEST(so_does_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
