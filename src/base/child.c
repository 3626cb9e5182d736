#define _GNU_SOURCE /* pipe2, posix_spawn_file_actions_addchdir_np, environ */
#include "base/child.h"

#include "base/cleanup.h"
#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CAPTURE_LIMIT ((size_t)256 << 20)
enum { READ_SIZE = 64 << 10, CLOSED = -1, LONGEST_PAUSE_MS = 20 };

struct Child {
    pid_t leader;
    int input; /* our ends of its stdin and stdout, both non-blocking */
    int output;
    int64_t started;
    Arena arena;
    Text received;
    size_t consumed; /* how much of `received` was handed out as lines */
};

typedef struct Launch {
    const char *const *argv;
    const char *const *environment;
    const char *folder;
    int streams[3]; /* what becomes its stdin, stdout and stderr; CLOSED gives /dev/null */
    int error;
} Launch;

static void close_end(int *descriptor)
{
    if (*descriptor != CLOSED)
        close(*descriptor);
    *descriptor = CLOSED;
}

static bool is_overridden(const char *variable, Strings added)
{
    size_t length = strcspn(variable, "=");
    EACH (entry, added)
        if (strcspn(*entry, "=") == length && strncmp(*entry, variable, length) == 0)
            return true;
    return false;
}

static const char *const *environment_with(Arena *arena, Strings added)
{
    Strings all = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_overridden(*variable, added))
            PUSH(arena, all, *variable);
    EACH (variable, added)
        if (strchr(*variable, '='))
            PUSH(arena, all, *variable);
    PUSH(arena, all, NULL);
    return all.items;
}

static int arrange_files(posix_spawn_file_actions_t *actions, const Launch *launch)
{
    int error = 0;
    for (int stream = STDIN_FILENO; !error && stream <= STDERR_FILENO; stream++) {
        if (launch->streams[stream] == CLOSED)
            error = posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
        else if (launch->streams[stream] != STDERR_FILENO || stream != STDERR_FILENO)
            error = posix_spawn_file_actions_adddup2(actions, launch->streams[stream], stream);
    }
    if (!error && launch->folder)
        error = posix_spawn_file_actions_addchdir_np(actions, launch->folder);
    return error;
}

/* A group of its own, and none of the signals that we block or ignore. */
static void arrange_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setpgroup(attributes, 0);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                             POSIX_SPAWN_SETSIGDEF);
}

static pid_t spawn(void *context)
{
    Launch *launch = context;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    arrange_signals(&attributes);
    /* A child that stops reading must not kill us, and an inherited SIG_IGN would lose statuses. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    pid_t leader = -1;
    launch->error = arrange_files(&actions, launch);
    if (!launch->error)
        launch->error =
            posix_spawnp(&leader, launch->argv[0], &actions, &attributes,
                         (char *const *)launch->argv, (char *const *)launch->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return launch->error ? -1 : leader;
}

/* Close-on-exec from the start, or another thread's child could hold the pipe open. */
static void open_pipe(Launch *launch, int stream, int *ours)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        launch->error = errno;
        return;
    }
    int theirs = stream == STDIN_FILENO ? 0 : 1;
    launch->streams[stream] = ends[theirs];
    *ours = ends[1 - theirs];
    fcntl(*ours, F_SETFL, O_NONBLOCK);
}

static void open_streams(Child *child, Launch *launch, ChildOutput output, bool converses)
{
    int *streams = launch->streams;
    streams[STDIN_FILENO] = streams[STDOUT_FILENO] = streams[STDERR_FILENO] = CLOSED;
    if (converses) {
        open_pipe(launch, STDIN_FILENO, &child->input);
        open_pipe(launch, STDOUT_FILENO, &child->output);
        streams[STDERR_FILENO] = STDERR_FILENO;
        return;
    }
    switch (output) {
    case CHILD_OUTPUT_TO_STDERR:
        streams[STDOUT_FILENO] = streams[STDERR_FILENO] = STDERR_FILENO;
        break;
    case CHILD_OUTPUT_DISCARDED:
        break;
    case CHILD_OUTPUT_CAPTURED:
        open_pipe(launch, STDOUT_FILENO, &child->output);
        break;
    case CHILD_OUTPUT_CAPTURED_ALL:
        open_pipe(launch, STDOUT_FILENO, &child->output);
        streams[STDERR_FILENO] = streams[STDOUT_FILENO];
        break;
    }
}

static void release(Child *child)
{
    close_end(&child->input);
    close_end(&child->output);
    arena_free(&child->arena);
    free(child);
}

static const char *title_of(const ChildOptions *options)
{
    return options->argv ? options->argv[0] : options->shell;
}

static Child *start(const ChildOptions *options, bool converses, Failure *failure)
{
    if (!title_of(options)) {
        fail_with(failure, "cannot start an empty command");
        return NULL;
    }
    Child *child = allocated(malloc(sizeof *child));
    *child = (Child){.input = CLOSED, .output = CLOSED, .started = clock_ms()};
    child->received.arena = &child->arena;
    const char *const shell[] = {"/bin/sh", "-c", options->shell, NULL};
    Launch launch = {.argv = options->argv ? options->argv : shell,
                     .environment = environment_with(&child->arena, options->environment),
                     .folder = options->folder};
    open_streams(child, &launch, options->output, converses);
    if (!launch.error)
        child->leader = cleanup_start_group(spawn, &launch);
    if (child->input != CLOSED)
        close_end(&launch.streams[STDIN_FILENO]);
    if (child->output != CLOSED)
        close_end(&launch.streams[STDOUT_FILENO]);
    if (!launch.error)
        return child;
    bool lacks_folder = options->folder && file_kind(options->folder) != FILE_FOLDER;
    fail_with(failure, "cannot start `%s`%s%s: %s", title_of(options), lacks_folder ? " in " : "",
              lacks_folder ? options->folder : "", strerror(launch.error));
    release(child);
    return NULL;
}

Child *child_start(const ChildOptions *options, Failure *failure)
{
    return start(options, true, failure);
}

uint64_t child_input_inode(const Child *child)
{
    return file_inode(child->input);
}

/* False once the deadline has passed. */
static bool await_ready(int descriptor, short events, int64_t deadline)
{
    for (;;) {
        int64_t left = deadline - clock_ms();
        if (left <= 0)
            return false;
        struct pollfd watched = {.fd = descriptor, .events = events};
        if (poll(&watched, 1, left > INT_MAX ? INT_MAX : (int)left) > 0)
            return true;
    }
}

/* Takes what is there without waiting, and says whether there was any. */
static bool receive(Child *child)
{
    if (child->output == CLOSED)
        return false;
    ssize_t count = read(child->output, text_reserve(&child->received, READ_SIZE), READ_SIZE);
    if (count > 0)
        child->received.length += (size_t)count;
    else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        close_end(&child->output);
    return count > 0;
}

ChildIo child_write(Child *child, const char *bytes, size_t length, int64_t deadline)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = write(child->input, bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EAGAIN && errno != EINTR)
            return CHILD_IO_CLOSED;
        else if (!await_ready(child->input, POLLOUT, deadline))
            return CHILD_IO_TIMEOUT;
    }
    return CHILD_IO_DONE;
}

static void drop_consumed(Child *child)
{
    Text *received = &child->received;
    received->length -= child->consumed;
    if (child->consumed)
        memmove(received->bytes, received->bytes + child->consumed, received->length);
    child->consumed = 0;
}

ChildIo child_read_line(Child *child, size_t limit, int64_t deadline, const char **line,
                        size_t *length)
{
    const Text *received = &child->received;
    for (size_t searched = 0;;) {
        size_t held = received->length - child->consumed;
        if (held > searched) {
            char *begin = received->bytes + child->consumed;
            char *end = memchr(begin + searched, '\n', held - searched);
            searched = end ? (size_t)(end - begin) : held;
            if (searched > limit)
                return CHILD_IO_TOO_LONG;
            if (end) {
                *end = '\0';
                *line = begin;
                *length = searched;
                child->consumed += searched + 1;
                return CHILD_IO_DONE;
            }
        }
        if (child->output == CLOSED)
            return CHILD_IO_CLOSED;
        drop_consumed(child);
        bool is_in_time = await_ready(child->output, POLLIN, deadline);
        if (!receive(child) && !is_in_time && child->output != CLOSED)
            return CHILD_IO_TIMEOUT;
    }
}

/* Leaves the leader unreaped, so that the group's id stays ours until we have killed it. */
static bool has_ended(const Child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->leader, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

/* A tenth of the wait so far: prompt for a quick child, and idle for a slow one. */
static void pause_briefly(const Child *child, int64_t waited_ms)
{
    if (child->output != CLOSED && waited_ms >= 10) {
        await_ready(child->output, POLLIN, clock_ms() + LONGEST_PAUSE_MS);
        return;
    }
    int64_t tenths =
        waited_ms < 10 * (int64_t)LONGEST_PAUSE_MS ? waited_ms + 1 : 10 * (int64_t)LONGEST_PAUSE_MS;
    nanosleep(&(struct timespec){.tv_nsec = tenths * 100000}, NULL);
}

static int64_t deadline_after(int64_t milliseconds)
{
    int64_t now = clock_ms();
    return milliseconds > INT64_MAX - now ? INT64_MAX : now + milliseconds;
}

/* Keeps reading, or a child with a full pipe would never end. The end of its output is no sign of
 * its own end, nor the reverse: a grandchild can hold the pipe. */
static bool await_end(Child *child, int64_t deadline, bool keeps_output)
{
    int64_t began = clock_ms();
    while (!has_ended(child)) {
        int64_t now = clock_ms();
        if (now >= deadline || child->received.length > CAPTURE_LIMIT)
            return false;
        if (!keeps_output)
            child->received.length = 0;
        if (!receive(child))
            pause_briefly(child, now - began);
    }
    return true;
}

static ChildResult finish(Child *child, int64_t deadline, bool keeps_output)
{
    bool ended = await_end(child, deadline, keeps_output);
    ChildResult result = {.milliseconds = clock_ms() - child->started, .output = ""};
    cleanup_kill_group(child->leader);
    int status = 0;
    while (waitpid(child->leader, &status, 0) < 0 && errno == EINTR)
        continue;
    result.end = !ended ? CHILD_TIMED_OUT : WIFEXITED(status) ? CHILD_EXITED : CHILD_SIGNALLED;
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    return result;
}

ChildResult child_stop(Child *child, int64_t grace_ms)
{
    close_end(&child->input);
    ChildResult result = finish(child, deadline_after(grace_ms), false);
    release(child);
    return result;
}

bool child_run(Arena *arena, const ChildOptions *options, int64_t limit_ms, ChildResult *result,
               Failure *failure)
{
    Child *child = start(options, false, failure);
    if (!child)
        return false;
    *result = finish(child, deadline_after(limit_ms ? limit_ms : INT64_MAX), true);
    while (child->received.length <= CAPTURE_LIMIT && receive(child))
        continue;
    bool fits = child->received.length <= CAPTURE_LIMIT;
    if (fits) {
        result->output = arena_substring(arena, child->received.bytes, child->received.length);
        result->output_length = child->received.length;
    }
    release(child);
    return fits || fail_with(failure, "`%s` printed more than the limit of %zu MiB",
                             title_of(options), CAPTURE_LIMIT >> 20);
}
