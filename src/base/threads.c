#define _GNU_SOURCE /* sched_getaffinity */
#include "base/threads.h"

#include "base/arena.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* As much as a main thread usually has, so that what works with one job works with many. */
#define STACK_SIZE ((size_t)8 << 20)

static long cores_allowed(void)
{
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

/* A container sees every core of its host, and is held to a share of their time. 0 is no limit. */
static long cores_in_quota(void)
{
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return 0;
    char line[64];
    bool was_read = fgets(line, sizeof line, file);
    fclose(file);
    if (!was_read)
        return 0;
    char *rest;
    long quota = strtol(line, &rest, 10);
    long period = strtol(rest, NULL, 10);
    return quota > 0 && period > 0 ? (quota + period - 1) / period : 0;
}

unsigned threads_available(void)
{
    long cores = cores_allowed(), quota = cores_in_quota();
    if (quota && quota < cores)
        cores = quota;
    return cores > 0 ? (unsigned)cores : 1;
}

unsigned threads_worthwhile(unsigned jobs, size_t size, size_t share)
{
    return size / share < jobs ? 1 + (unsigned)(size / share) : jobs;
}

/* Under a cap on address space, threads may reserve a quarter of it. Each takes its stack, and the
 * 64 MiB that the C library sets aside for its allocations. */
static size_t threads_affordable(size_t wanted)
{
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) != 0)
        return wanted;
    rlim_t affordable = 1 + cap.rlim_cur / 4 / (STACK_SIZE + ((size_t)64 << 20));
    return affordable < wanted ? (size_t)affordable : wanted;
}

enum { RUNS_PER_THREAD = 16 };

typedef struct Crew {
    void (*work)(void *context, unsigned worker, size_t index);
    void *context;
    size_t count;
    size_t run_share;
    atomic_size_t next_index;
    atomic_uint next_worker;
} Crew;

/* Neighbours tend to read the same data, so a thread takes a run of them. Runs shrink as the work
 * runs out, so that the threads end together. */
static void work_through(Crew *crew, unsigned worker)
{
    for (size_t index = crew->next_index; index < crew->count; index = crew->next_index) {
        size_t length = 1 + (crew->count - index) / crew->run_share;
        index = atomic_fetch_add(&crew->next_index, length);
        for (size_t end = index + length; index < end && index < crew->count; index++)
            crew->work(crew->context, worker, index);
    }
}

static void *join_crew(void *argument)
{
    Crew *crew = argument;
    work_through(crew, crew->next_worker++);
    return NULL;
}

void threads_for_each(unsigned jobs, size_t count,
                      void (*work)(void *context, unsigned worker, size_t index), void *context)
{
    Crew crew = {work, context, count, (size_t)jobs * RUNS_PER_THREAD, 0, 1};
    size_t wanted = threads_affordable(jobs < count ? jobs : count), started = 0;
    pthread_t *threads = allocated(calloc(wanted + 1, sizeof(pthread_t)));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    /* If the system has no more threads, those that started do all the work. */
    while (started + 1 < wanted &&
           pthread_create(&threads[started], &attributes, join_crew, &crew) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work_through(&crew, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}
