/* Work spread over threads, each with arenas of its own. */
#pragma once

#include "synth/bench.h"

typedef struct Worker {
    unsigned index;
    Arena keep;     /* joins the run's arena when the work is done */
    Arena item;     /* lasts until the item is performed */
    Arena scenario; /* for one scenario's run */
    Bench bench;    /* tidied when `item` is reset */
    char gap[128];  /* so that no two workers write to one cache line */
} Worker;

/* Told of each item that is done, by one thread at a time. A NULL `report` tells nobody. */
typedef struct Progress {
    void (*report)(void *context, const char *noun, size_t done, size_t total);
    void *context;
} Progress;

typedef struct Work {
    unsigned jobs;
    size_t count;
    void (*perform)(void *context, Worker *worker, size_t index);
    void *context;
    Progress progress;
    const char *noun; /* of the items, for the progress */
    /* May be NULL. It comes before `perform`, on the same worker, and for several items at a time:
     * where `perform` waits for another process, each wait leaves the processor's caches cold. */
    void (*prepare)(void *context, Worker *worker, size_t index);
} Work;

void workers_perform(Arena *arena, Work work);
