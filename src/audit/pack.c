#include "audit/pack.h"

typedef struct Packing {
    Arena *arena;
    Map placements; /* by content */
    Map versions;   /* by id: how many of the suites hold it */
    PackedScenarios suites;
} Packing;

static const Placement *remember(Packing *packing, const Scenario *scenario, uint32_t suite)
{
    const Placement *placement =
        CLONE(packing->arena, Placement, (&(Placement){suite, scenario->id}));
    map_put_hash(packing->arena, &packing->placements, scenario->content, placement);
    return placement;
}

static const Placement *place(Packing *packing, const Scenario *scenario)
{
    const Placement *placement = map_get_hash(&packing->placements, scenario->content);
    if (placement)
        return placement;
    uint32_t *versions = map_get_string(&packing->versions, scenario->id);
    if (!versions) {
        versions = NEW(packing->arena, uint32_t);
        map_put_string(packing->arena, &packing->versions, scenario->id, versions);
    }
    if (*versions >= packing->suites.count)
        PUSH(packing->arena, packing->suites, (Scenarios){0});
    PUSH(packing->arena, packing->suites.items[*versions], scenario);
    return remember(packing, scenario, ++*versions);
}

PackedScenarios pack_scenarios(Arena *arena, const Suite *baseline, SuiteEmission *emission)
{
    Packing packing = {.arena = arena};
    /* An authored scenario's status may be the interpreter's, so it answers for no other. */
    EACH (scenario, baseline->scenarios)
        if (!(*scenario)->is_authored && !map_get_hash(&packing.placements, (*scenario)->content))
            remember(&packing, *scenario, 0);
    for (uint32_t i = 0; i < emission->result->mutants.count; i++) {
        EmittedMutant *mutant = &emission->mutants[i];
        Trials trials = mutant->evidence.trials;
        mutant->placements = NEW_ARRAY(arena, Placement, trials.count);
        for (uint32_t j = 0; j < trials.count; j++)
            if (!trials.items[j].is_fixed)
                mutant->placements[j] = *place(&packing, trials.items[j].body);
    }
    EACH (scenarios, packing.suites)
        scenarios_sort(scenarios);
    return packing.suites;
}
