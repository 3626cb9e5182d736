#include "audit/workers.h"

#include "base/threads.h"

#include <stdatomic.h>

typedef struct Crew {
    Work work;
    Worker *workers;
    atomic_size_t done;
} Crew;

static void report(const Work *work, size_t done)
{
    if (work->progress.report)
        work->progress.report(work->progress.context, work->noun, done, work->count);
}

static void perform_item(void *context, unsigned worker, size_t index)
{
    Crew *crew = context;
    arena_reset(&crew->workers[worker].item);
    bench_tidy(&crew->workers[worker].bench);
    crew->work.perform(crew->work.context, &crew->workers[worker], index);
    size_t done = atomic_fetch_add_explicit(&crew->done, 1, memory_order_relaxed) + 1;
    if (worker == 0 && done < crew->work.count)
        report(&crew->work, done);
}

void workers_perform(Arena *arena, Work work)
{
    Crew crew = {.work = work, .workers = NEW_ARRAY(arena, Worker, work.jobs)};
    for (unsigned i = 0; i < work.jobs; i++)
        crew.workers[i].index = i;
    report(&work, 0);
    threads_for_each(work.jobs, work.count, perform_item, &crew);
    report(&work, work.count);
    for (Worker *worker = crew.workers; worker < crew.workers + work.jobs; worker++) {
        bench_close(&worker->bench, &worker->item);
        arena_free(&worker->item);
        arena_free(&worker->scenario);
        arena_adopt(arena, &worker->keep);
    }
}
