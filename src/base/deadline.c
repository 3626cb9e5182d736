#include "base/deadline.h"

#include "base/cleanup.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct Deadline {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t cancelled;
    bool is_cancelled;
    struct timespec due;
    int status;
    DeadlineMessage *message;
    void *context;
};

static void *await_deadline(void *context)
{
    Deadline *deadline = context;
    pthread_mutex_lock(&deadline->lock);
    int error = 0;
    while (!deadline->is_cancelled && !error)
        error = pthread_cond_timedwait(&deadline->cancelled, &deadline->lock, &deadline->due);
    if (!deadline->is_cancelled) {
        Text line = {.arena = &(Arena){0}};
        deadline->message(deadline->context, &line);
        cleanup_abandon(text_string(&line));
        _Exit(deadline->status);
    }
    pthread_mutex_unlock(&deadline->lock);
    return NULL;
}

Deadline *deadline_start(Arena *arena, uint32_t seconds, int status, DeadlineMessage *message,
                         void *context)
{
    enum { STACK_SIZE = 256 << 10 };
    Deadline *deadline = NEW(arena, Deadline);
    *deadline = (Deadline){.status = status, .message = message, .context = context};
    clock_gettime(CLOCK_MONOTONIC, &deadline->due);
    deadline->due.tv_sec += seconds;
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&deadline->cancelled, &clock);
    pthread_condattr_destroy(&clock);
    pthread_mutex_init(&deadline->lock, NULL);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int error = pthread_create(&deadline->thread, &attributes, await_deadline, deadline);
    pthread_attr_destroy(&attributes);
    return error ? NULL : deadline;
}

void deadline_cancel(Deadline *deadline)
{
    pthread_mutex_lock(&deadline->lock);
    deadline->is_cancelled = true;
    pthread_cond_signal(&deadline->cancelled);
    pthread_mutex_unlock(&deadline->lock);
    pthread_join(deadline->thread, NULL);
    pthread_cond_destroy(&deadline->cancelled);
    pthread_mutex_destroy(&deadline->lock);
}
