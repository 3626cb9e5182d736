/* Work spread over threads, each with arenas of its own. */
#pragma once

#include "synth/bench.h"

typedef struct Worker {
    unsigned index;
    Arena keep;     /* joins the run's arena when the work is done */
    Arena item;     /* reset before each item */
    Arena scenario; /* for one scenario's run */
    Bench bench;    /* tidied before each item */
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
} Work;

void workers_perform(Arena *arena, Work work);
