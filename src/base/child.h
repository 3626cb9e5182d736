/* Child processes. Each leads a process group of its own, which is killed whole when the child is
 * stopped, and when we are interrupted or run out of memory. */
#pragma once

#include "base/diag.h"

typedef struct Child Child;

typedef enum ChildOutput {
    CHILD_OUTPUT_TO_STDERR, /* so that our stdout holds results alone */
    CHILD_OUTPUT_DISCARDED,
    CHILD_OUTPUT_CAPTURED,     /* stdout; stderr is discarded */
    CHILD_OUTPUT_CAPTURED_ALL, /* stdout and stderr, interleaved */
} ChildOutput;

typedef struct ChildOptions {
    const char *const *argv; /* NULL-terminated, run without a shell */
    const char *shell;       /* or else a line for `sh -c` */
    const char *folder;      /* NULL is ours */
    Strings environment;     /* NAME=value is added to ours, and NAME is taken out */
    ChildOutput output;      /* for child_run */
} ChildOptions;

typedef enum ChildEnd { CHILD_EXITED, CHILD_SIGNALLED, CHILD_TIMED_OUT } ChildEnd;

typedef struct ChildResult {
    ChildEnd end;
    int status; /* the exit status or the signal */
    int64_t milliseconds;
    const char *output;
    size_t output_length;
} ChildResult;

/* Runs to the end with no input. A limit of 0 is none. False if it could not be started. */
bool child_run(Arena *arena, const ChildOptions *options, int64_t limit_ms, ChildResult *result,
               Failure *failure);

typedef enum ChildIo {
    CHILD_IO_DONE,
    CHILD_IO_CLOSED,
    CHILD_IO_TIMEOUT,
    CHILD_IO_TOO_LONG
} ChildIo;

/* A conversation over the child's stdin and stdout; stderr is ours. Deadlines are clock_ms(). */
Child *child_start(const ChildOptions *options, Failure *failure);
/* The inode of the pipe that is its stdin. */
uint64_t child_input_inode(const Child *child);
ChildIo child_write(Child *child, const char *bytes, size_t length, int64_t deadline);
/* Without its LF, NUL-terminated, and valid until the next read. */
ChildIo child_read_line(Child *child, size_t limit, int64_t deadline, const char **line,
                        size_t *length);
/* Closes its stdin, waits up to `grace_ms`, kills the group, reaps and frees it. */
ChildResult child_stop(Child *child, int64_t grace_ms);

/* On SIGINT, SIGTERM or SIGHUP: say so, kill every group, remove the paths registered below, and
 * die by that signal. Also turns SIGPIPE into a failed write. Called once, before any thread. */
void child_guard_signals(void);
/* A temporary file or folder of ours that must not outlive an interrupted run. */
void cleanup_add(const char *path);
void cleanup_forget(const char *path);
