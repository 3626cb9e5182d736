/* job PATH [all]: the size of a specification's job, as JSON. A unit of work is a step run or a
 * guard evaluated, when a scenario runs to its end on the model that it was synthesized from. */
#include "audit/observe.h"
#include "base/threads.h"
#include "load/load.h"
#include "mutate/mutate.h"
#include "synth/synth.h"

#include <stdatomic.h>
#include <stdio.h>

typedef struct Counting {
    const Spec *spec;
    const bool *is_guard; /* by rule id */
    const Synthesis *baseline;
    Sites sites;
    atomic_ullong mutants;
    atomic_ullong suite_units;
    atomic_ullong changed_units;
} Counting;

static unsigned long long units_of(Counting *counting, Worker *worker, Patch patch,
                                   const Scenario *scenario)
{
    ArenaMark mark = arena_mark(&worker->item);
    Reads reads = {.arena = &worker->item};
    Model model = {counting->spec, patch, &reads};
    RunOptions options = {.events = counting->baseline->suite.events};
    unsigned long long units = interpret_scenario(worker, &model, scenario, options).steps_run;
    EACH (rule, reads.rules)
        units += counting->is_guard[*rule];
    arena_rewind(&worker->item, mark);
    return units;
}

static void count_scenario(void *context, Worker *worker, size_t index)
{
    Counting *counting = context;
    counting->suite_units +=
        units_of(counting, worker, (Patch){0}, counting->baseline->suite.scenarios.items[index]);
}

static void count_mutant(void *context, Worker *worker, size_t index)
{
    Counting *counting = context;
    const Site *site = counting->sites.items[index];
    if (site->kind != SITE_MUTANT)
        return;
    counting->mutants++;
    if (mutant_refusal(&worker->item, counting->spec, site))
        return;
    Model mutant = {.spec = counting->spec, .patch = site->patch};
    SuiteDelta delta = synth_delta(&worker->item, counting->baseline, &mutant, &worker->bench);
    EACH (scenario, delta.changed)
        counting->changed_units += units_of(counting, worker, site->patch, *scenario);
}

static void print_job(Arena *arena, const Spec *spec, bool has_every_class)
{
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        if (has_every_class || mutation_class_at(i)->is_default)
            PUSH(arena, classes, mutation_class_at(i));
    bool *is_guard = NEW_ARRAY(arena, bool, spec->rule_count);
    EACH (outcome, spec->outcomes)
        is_guard[(*outcome)->guard.id] = true;
    unsigned jobs = threads_available();
    Counting counting = {
        spec, is_guard,
        synth_suite(arena, &(Model){.spec = spec}, (SynthOptions){.is_reusable = true}, jobs),
        .sites = mutate_sites(arena, spec, classes, jobs)};
    uint32_t scenarios = counting.baseline->suite.scenarios.count;
    workers_perform(arena, (Work){jobs, scenarios, count_scenario, .context = &counting});
    workers_perform(arena, (Work){jobs, counting.sites.count, count_mutant, .context = &counting});
    printf("{\"outcomes\": %u, \"scenarios\": %u, \"mutants\": %llu, \"suite_units\": %llu, "
           "\"changed_units\": %llu}\n",
           spec->outcomes.count, scenarios, counting.mutants, counting.suite_units,
           counting.changed_units);
}

int main(int count, char **arguments)
{
    Arena arena = {0};
    const Spec *spec =
        count > 1 ? load_spec(&arena, arguments[1], 1, &(Diags){.arena = &arena}) : NULL;
    if (spec)
        print_job(&arena, spec, count > 2);
    else
        fputs("usage: job VALID-SPECIFICATION [all]\n", stderr);
    arena_free(&arena);
    return !spec;
}
