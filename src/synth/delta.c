/* A mutant's suite, as a difference from the baseline's. */
#include "synth/record.h"

#include <string.h>

static int compare_units(const void *left, const void *right, void *context)
{
    (void)context;
    uint32_t first = *(const uint32_t *)left;
    uint32_t second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

static bool still_holds(const Fact *fact, const Model *mutant, Bench *bench)
{
    arena_reset(&bench->scratch);
    return fact && fact->holds(fact, mutant, &bench->scratch);
}

/* The units that read an edited rule plainly, or in a fact that no longer holds. */
static Indexes stale_units(Arena *arena, const SynthRecord *record, const Model *mutant,
                           Bench *bench)
{
    Indexes stale = {0};
    EACH (edit, mutant->patch) {
        uint32_t known = 0;
        uint32_t known_count = stale.count;
        const RuleReader *end = record->readers + record->first_reader[edit->rule->id + 1];
        for (const RuleReader *reader = record->readers + record->first_reader[edit->rule->id];
             reader < end; reader++) {
            while (known < known_count && stale.items[known] < reader->unit)
                known++;
            bool is_known =
                (known < known_count && stale.items[known] == reader->unit) ||
                (stale.count > known_count && stale.items[stale.count - 1] == reader->unit);
            if (!is_known && !still_holds(reader->fact, mutant, bench))
                PUSH(arena, stale, reader->unit);
        }
        if (known_count)
            SORT(stale, compare_units, NULL);
    }
    return stale;
}

static void compare_scenarios(Arena *arena, Scenarios before, Scenarios after, SuiteDelta *delta)
{
    uint32_t old = 0;
    uint32_t new = 0;
    while (old < before.count || new < after.count) {
        int order = old == before.count  ? 1
                    : new == after.count ? -1
                                         : strcmp(before.items[old]->id, after.items[new]->id);
        if (order < 0)
            PUSH(arena, delta->removed, before.items[old]);
        else if (order > 0 || !hash_equal(before.items[old]->content, after.items[new]->content) ||
                 !string_equal(before.items[old]->purpose, after.items[new]->purpose))
            PUSH(arena, delta->changed, after.items[new]);
        old += order <= 0;
        new += order >= 0;
    }
}

static void compare_refusals(Arena *arena, Refusals before, Refusals after, SuiteDelta *delta)
{
    uint32_t old = 0;
    uint32_t new = 0;
    while (old < before.count || new < after.count) {
        int order = old == before.count  ? 1
                    : new == after.count ? -1
                                         : refusal_compare(&before.items[old], &after.items[new]);
        if (order < 0)
            PUSH(arena, delta->removed_refusals, before.items[old]);
        else if (order > 0)
            PUSH(arena, delta->added_refusals, after.items[new]);
        old += order <= 0;
        new += order >= 0;
    }
}

static void add_output(Arena *arena, UnitOutput *all, const UnitOutput *output)
{
    EACH (scenario, output->scenarios)
        PUSH(arena, all->scenarios, *scenario);
    EACH (refusal, output->refusals)
        PUSH(arena, all->refusals, *refusal);
}

static void redo_stale_units(Arena *arena, const SynthRecord *record, const Model *mutant,
                             Bench *bench, UnitOutput *before, UnitOutput *after)
{
    Indexes stale = stale_units(arena, record, mutant, bench);
    EACH (unit, stale) {
        Work work = unit_write(record, *unit, mutant, arena, bench, false);
        add_output(arena, before, &record->outputs[*unit]);
        add_output(arena, after, &work.output);
    }
    scenarios_sort(&before->scenarios);
    scenarios_sort(&after->scenarios);
    refusals_sort(&before->refusals);
    refusals_sort(&after->refusals);
}

SuiteDelta synth_delta(Arena *arena, const Synthesis *baseline, const Model *mutant, Bench *bench)
{
    Model unrecorded = {mutant->spec, mutant->patch, NULL};
    UnitOutput before = {0};
    UnitOutput after = {0};
    if (baseline->record->first_reader) {
        redo_stale_units(arena, baseline->record, &unrecorded, bench, &before, &after);
    } else {
        const Synthesis *afresh = synth_suite(arena, &unrecorded, baseline->record->options, 1);
        before =
            (UnitOutput){.scenarios = baseline->suite.scenarios, .refusals = baseline->refusals};
        after = (UnitOutput){.scenarios = afresh->suite.scenarios, .refusals = afresh->refusals};
    }
    SuiteDelta delta = {0};
    compare_scenarios(arena, before.scenarios, after.scenarios, &delta);
    compare_refusals(arena, before.refusals, after.refusals, &delta);
    return delta;
}
