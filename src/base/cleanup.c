#include "base/cleanup.h"

#include "base/child.h"

#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Duty {
    struct Duty *next;
    pid_t leader; /* 0 for a path */
    char path[];
} Duty;

/* Signals and memory belong to the whole process, so this list does too. Nothing allocates while
 * it holds the lock, since running out of memory takes it. */
static pthread_mutex_t duties_lock = PTHREAD_MUTEX_INITIALIZER;
static Duty *duties;

void cleanup_hold(void)
{
    pthread_mutex_lock(&duties_lock);
}

void cleanup_release(void)
{
    pthread_mutex_unlock(&duties_lock);
}

static Duty *new_duty(const char *path)
{
    size_t size = strlen(path) + 1;
    Duty *duty = allocated(calloc(1, sizeof *duty + size));
    memcpy(duty->path, path, size);
    return duty;
}

static void drop_duty(pid_t leader, const char *path)
{
    cleanup_hold();
    for (Duty **link = &duties; *link; link = &(*link)->next) {
        Duty *duty = *link;
        if (duty->leader == leader && strcmp(duty->path, path) == 0) {
            *link = duty->next;
            free(duty);
            break;
        }
    }
    cleanup_release();
}

void cleanup_add(const char *path)
{
    Duty *duty = new_duty(path);
    cleanup_hold();
    duty->next = duties;
    duties = duty;
    cleanup_release();
}

void cleanup_forget(const char *path)
{
    drop_duty(0, path);
}

pid_t cleanup_start_group(pid_t (*start)(void *context), void *context)
{
    Duty *duty = new_duty("");
    cleanup_hold();
    pid_t leader = start(context);
    if (leader > 0) {
        duty->leader = leader;
        duty->next = duties;
        duties = duty;
    } else {
        free(duty);
    }
    cleanup_release();
    return leader;
}

void cleanup_kill_group(pid_t leader)
{
    kill(-leader, SIGKILL);
    kill(leader, SIGKILL); /* in case it moved to another group */
    drop_duty(leader, "");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool cleanup_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

/* Other threads may still be adding files. */
static void remove_persistently(const char *path)
{
    enum { ATTEMPTS = 20 };
    for (int attempt = 0; attempt < ATTEMPTS; attempt++)
        if (cleanup_remove_tree(path))
            return;
}

void cleanup_abandon(const char *message)
{
    cleanup_hold();
    for (const Duty *duty = duties; duty; duty = duty->next)
        if (duty->leader)
            kill(-duty->leader, SIGKILL);
    for (const Duty *duty = duties; duty; duty = duty->next)
        if (!duty->leader)
            remove_persistently(duty->path);
    /* Last, because a stderr that nobody reads can block. */
    ssize_t written = write(STDERR_FILENO, message, strlen(message));
    (void)written;
}

/* A signal that we were started with ignored, as under nohup, stays ignored. */
static sigset_t guarded_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

/* A thread and not a handler, because removing a tree is not safe in a handler. */
static void *await_signal(void *unused)
{
    sigset_t signals = guarded_signals();
    int number;
    if (sigwait(&signals, &number) != 0)
        return unused;
    cleanup_abandon(number == SIGINT    ? "specmut: interrupted by SIGINT\n"
                    : number == SIGTERM ? "specmut: interrupted by SIGTERM\n"
                                        : "specmut: interrupted by SIGHUP\n");
    signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    raise(number);
    _Exit(128 + number); /* a container's first process cannot be killed by its own signal */
}

void child_guard_signals(void)
{
    enum { STACK_SIZE = 256 << 10 };
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigset_t signals = guarded_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, await_signal, NULL) != 0)
        pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    pthread_attr_destroy(&attributes);
}
