/* A mutant's suite, as a difference from the baseline's. */
#include "synth/record.h"

#include "synth/capture.h"

#include <string.h>

/* A unit that read an edited rule plainly, or in a fact that no longer holds. */
typedef struct Stale {
    uint32_t unit;
    const Fact *capture; /* if only its captures have to be redirected */
} Stale;

typedef LIST(Stale) StaleUnits;

static int compare_units(const void *left, const void *right, void *context)
{
    (void)context;
    uint32_t first = ((const Stale *)left)->unit;
    uint32_t second = ((const Stale *)right)->unit;
    return (first > second) - (first < second);
}

static bool still_holds(const Fact *fact, const Model *mutant, Bench *bench)
{
    arena_reset(&bench->scratch);
    return fact && fact->holds(fact, mutant, &bench->scratch);
}

static bool is_of_unit(StaleUnits stale, uint32_t place, uint32_t unit)
{
    return place < stale.count && stale.items[place].unit == unit;
}

/* `stale` holds those of the earlier edits, in order. Only the first edit may redirect captures, as
 * a unit keeps one redirection. */
static StaleUnits add_stale_units(Arena *arena, StaleUnits stale, const SynthRecord *record,
                                  const Model *mutant, const Edit *edit, Bench *bench)
{
    uint32_t known = 0;
    uint32_t known_count = stale.count;
    const RuleReader *end = record->readers + record->first_reader[edit->rule->id + 1];
    for (const RuleReader *reader = record->readers + record->first_reader[edit->rule->id];
         reader < end; reader++) {
        while (known < known_count && stale.items[known].unit < reader->unit)
            known++;
        uint32_t place = is_of_unit(stale, known, reader->unit) ? known : stale.count - 1;
        Stale *found = is_of_unit(stale, place, reader->unit) ? &stale.items[place] : NULL;
        if ((found && !found->capture) || still_holds(reader->fact, mutant, bench))
            continue;
        bool redirects =
            edit == mutant->patch.items && capture_can_be_redirected(reader->fact, mutant);
        if (!found)
            PUSH(arena, stale, (Stale){reader->unit, redirects ? reader->fact : NULL});
        else if (!redirects)
            found->capture = NULL;
    }
    if (known_count)
        SORT(stale, compare_units, NULL);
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
    StaleUnits units = {0};
    EACH (edit, mutant->patch)
        units = add_stale_units(arena, units, record, mutant, edit, bench);
    EACH (stale, units) {
        UnitOutput output = record->outputs[stale->unit];
        add_output(arena, before, &output);
        if (stale->capture)
            output.scenarios = capture_redirect(arena, stale->capture, mutant, output.scenarios);
        else
            output = unit_write(record, stale->unit, mutant, arena, bench, false).output;
        add_output(arena, after, &output);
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
