/* The parts are an adapter's answers to a suite, which is the last part. No process is started:
 * the functions here take the place of base/child.c. */
#include "base/child.h"
#include "fuzz/fuzz.h"
#include "target/process.h"

struct Child {
    Parts answers;
    uint32_t next;
};

static Child adapter;

Child *child_start(const ChildOptions *options, Failure *failure)
{
    (void)options, (void)failure;
    return &adapter;
}

uint64_t child_input_inode(const Child *child)
{
    (void)child;
    return 0;
}

ChildIo child_write(Child *child, const char *bytes, size_t length, int64_t deadline)
{
    (void)child, (void)deadline;
    fuzz_require(length && bytes[length - 1] == '\n', "a request ends its line", NULL);
    return CHILD_IO_DONE;
}

ChildIo child_read_line(Child *child, size_t limit, int64_t deadline, const char **line,
                        size_t *length)
{
    (void)limit, (void)deadline;
    if (child->next == child->answers.count)
        return CHILD_IO_CLOSED;
    SourceText answer = child->answers.items[child->next++];
    *line = answer.bytes;
    *length = answer.length;
    return CHILD_IO_DONE;
}

ChildResult child_stop(Child *child, int64_t grace_ms)
{
    (void)child, (void)grace_ms;
    return (ChildResult){0};
}

void fuzz_one(Arena *arena, Parts parts)
{
    Failure failure = {.arena = arena};
    SourceText last = parts.items[--parts.count];
    const Suite *suite = suite_read_bytes(arena, "suite.json", last.bytes, last.length, &failure);
    adapter = (Child){.answers = parts};
    Target *target = suite ? process_open(arena, &(ProcessOptions){0}, suite, &failure) : NULL;
    if (!target)
        return;
    target->runs_in_real_time = false; /* or a poll would sleep */
    EACH (scenario, suite->scenarios)
        fuzz_run(arena, target, *scenario, suite->events);
    target->ops->close(target);
}
