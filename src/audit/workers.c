#include "audit/workers.h"

#include "base/threads.h"

#include <stdatomic.h>

enum { LARGEST_GROUP = 64, GROUPS_PER_WORKER = 16, PREPARED_BYTE_LIMIT = 8 << 20 };

typedef struct Crew {
    Work work;
    size_t group_size;
    Worker *workers;
    atomic_size_t done;
} Crew;

static void report(const Work *work, size_t done)
{
    if (work->progress.report)
        work->progress.report(work->progress.context, work->noun, done, work->count);
}

/* Returns the first item that it left for later. */
static size_t prepare_items(const Work *work, Worker *worker, size_t index, size_t end)
{
    arena_reset(&worker->item);
    bench_tidy(&worker->bench);
    if (!work->prepare)
        return end;
    while (index < end && arena_size(&worker->item) < PREPARED_BYTE_LIMIT)
        work->prepare(work->context, worker, index++);
    return index;
}

static void perform_group(void *context, unsigned worker, size_t group)
{
    Crew *crew = context;
    const Work *work = &crew->work;
    size_t index = group * crew->group_size, prepared = index;
    size_t end = work->count - index < crew->group_size ? work->count : index + crew->group_size;
    for (; index < end; index++) {
        if (index == prepared)
            prepared = prepare_items(work, &crew->workers[worker], index, end);
        work->perform(work->context, &crew->workers[worker], index);
        size_t done = atomic_fetch_add_explicit(&crew->done, 1, memory_order_relaxed) + 1;
        if (worker == 0 && done < work->count)
            report(work, done);
    }
}

/* Small enough that several workers end together. */
static size_t group_size(const Work *work)
{
    size_t share = work->jobs > 1 ? 1 + work->count / work->jobs / GROUPS_PER_WORKER : SIZE_MAX;
    return !work->prepare ? 1 : share < LARGEST_GROUP ? share : LARGEST_GROUP;
}

void workers_perform(Arena *arena, Work work)
{
    Crew crew = {.work = work,
                 .group_size = group_size(&work),
                 .workers = NEW_ARRAY(arena, Worker, work.jobs)};
    for (unsigned i = 0; i < work.jobs; i++)
        crew.workers[i].index = i;
    report(&work, 0);
    threads_for_each(work.jobs, (work.count + crew.group_size - 1) / crew.group_size, perform_group,
                     &crew);
    report(&work, work.count);
    for (Worker *worker = crew.workers; worker < crew.workers + work.jobs; worker++) {
        bench_close(&worker->bench, &worker->item);
        arena_free(&worker->item);
        arena_free(&worker->scenario);
        arena_adopt(arena, &worker->keep);
    }
}
