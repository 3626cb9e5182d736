#include "audit/watch.h"

typedef struct Watching {
    const Spec *spec;
    RunOptions options;
    Watch *watch;
    Indexes *rules_read;  /* by scenario, without repeats */
    size_t **last_reader; /* by worker, then by rule id: a scenario's index plus one */
} Watching;

static void watch_scenario(void *context, Worker *worker, size_t index)
{
    Watching *watching = context;
    Reads reads = {.arena = &worker->item};
    Model model = {.spec = watching->spec, .reads = &reads};
    Observation observed = observe_on_model(worker, &model, watching->watch->scenarios.items[index],
                                            watching->options);
    watching->watch->observed[index] = observed;
    if (observed.status != STATUS_PASSED)
        return;
    size_t *last_reader = watching->last_reader[worker->index];
    Indexes distinct = {0};
    EACH (rule, reads.rules) {
        if (last_reader[*rule] != index + 1)
            PUSH(&worker->item, distinct, *rule);
        last_reader[*rule] = index + 1;
    }
    UNSHARE(&worker->keep, distinct);
    watching->rules_read[index] = distinct;
}

static void index_readers(Arena *arena, Watch *watch, const Indexes *rules_read,
                          uint32_t rule_count)
{
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, rule_count + 1);
    for (uint32_t i = 0; i < watch->scenarios.count; i++)
        EACH (rule, rules_read[i])
            ends[*rule]++;
    for (uint32_t rule = 1; rule <= rule_count; rule++)
        ends[rule] += ends[rule - 1];
    watch->readers = NEW_ARRAY(arena, uint32_t, ends[rule_count]);
    /* Filling each run from its end leaves its start behind. */
    for (uint32_t i = watch->scenarios.count; i-- > 0;)
        EACH (rule, rules_read[i])
            watch->readers[--ends[*rule]] = i;
    watch->first_reader = ends;
}

const Watch *watch_scenarios(Arena *arena, const Spec *spec, Scenarios scenarios,
                             RunOptions options, unsigned jobs)
{
    Watch *watch = CLONE(arena, Watch, &(Watch){.scenarios = scenarios});
    watch->observed = NEW_ARRAY(arena, Observation, scenarios.count);
    Watching watching = {spec, options, watch, NEW_ARRAY(arena, Indexes, scenarios.count),
                         NEW_ARRAY(arena, size_t *, jobs)};
    for (unsigned i = 0; i < jobs; i++)
        watching.last_reader[i] = NEW_ARRAY(arena, size_t, spec->rule_count);
    workers_perform(arena, (Work){jobs, scenarios.count, watch_scenario, .context = &watching});
    index_readers(arena, watch, watching.rules_read, spec->rule_count);
    return watch;
}

static int compare_indexes(const void *left, const void *right, void *context)
{
    (void)context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

Scenarios watch_readers(Arena *arena, const Watch *watch, Patch patch)
{
    Indexes indexes = {0};
    EACH (edit, patch)
        for (uint32_t i = watch->first_reader[edit->rule->id];
             i < watch->first_reader[edit->rule->id + 1]; i++)
            PUSH(arena, indexes, watch->readers[i]);
    SORT(indexes, compare_indexes, NULL);
    Scenarios readers = {0};
    EACH (index, indexes)
        if (index == indexes.items || *index != index[-1])
            PUSH(arena, readers, watch->scenarios.items[*index]);
    return readers;
}

Scenarios watch_passed(Arena *arena, const Watch *watch)
{
    Scenarios passed = {0};
    for (uint32_t i = 0; i < watch->scenarios.count; i++)
        if (watch->observed[i].status == STATUS_PASSED)
            PUSH(arena, passed, watch->scenarios.items[i]);
    return passed;
}
