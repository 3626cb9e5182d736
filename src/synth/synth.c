/* Writes every unit of a model, and indexes what each one read. */
#include "synth/record.h"

#include "base/threads.h"

static void (*const families[])(UnitList *) = {
    list_outcome_units, list_lifecycle_units, list_invariant_units,
    list_view_units,    list_grant_units,     list_binding_units,
};

Work unit_write(const SynthRecord *record, uint32_t unit, const Model *model, Arena *arena,
                Bench *bench, bool records)
{
    Work work = work_begin(bench, arena, model, record->catalog);
    work.options = record->options;
    if (records)
        work.model.reads = CLONE(work.scratch, Reads, (&(Reads){.arena = work.scratch}));
    record->units.items[unit].write(&work, &record->units.items[unit]);
    return work;
}

typedef LIST(Dependency) Dependencies;

typedef struct Writer {
    Arena arena;
    Arena dependencies; /* only until they are indexed */
    Bench bench;
    uint32_t *read_plainly_by; /* per rule: the last unit that did, plus one */
    const Fact **read_within;  /* per rule: the last fact that did */
    char apart[64];            /* keeps two threads off one cache line */
} Writer;

typedef struct Writing {
    const Model *model;
    SynthRecord *record;
    Writer *writers;
    Dependencies *dependencies;
} Writing;

static Dependencies distinct_dependencies(Writer *writer, uint32_t unit, Work *work)
{
    Dependencies kept = {0};
    EACH (rule, work->model.reads->rules) {
        if (writer->read_plainly_by[*rule] != unit + 1)
            PUSH(work->scratch, kept, (Dependency){*rule, NULL});
        writer->read_plainly_by[*rule] = unit + 1;
    }
    EACH (read, work->facts) {
        if (writer->read_plainly_by[read->rule] != unit + 1 &&
            writer->read_within[read->rule] != read->fact)
            PUSH(work->scratch, kept, *read);
        writer->read_within[read->rule] = read->fact;
    }
    UNSHARE(&writer->dependencies, kept);
    return kept;
}

static void write_one(void *context, unsigned worker, size_t index)
{
    Writing *writing = context;
    Writer *writer = &writing->writers[worker];
    uint32_t unit = (uint32_t)index;
    bool records = writing->record->options.is_reusable;
    Work work =
        unit_write(writing->record, unit, writing->model, &writer->arena, &writer->bench, records);
    writing->record->outputs[unit] = work.output;
    if (!records)
        return;
    if (!writer->read_within) {
        uint32_t rules = writing->model->spec->rule_count;
        writer->read_plainly_by = NEW_ARRAY(&writer->dependencies, uint32_t, rules);
        writer->read_within = NEW_ARRAY(&writer->dependencies, const Fact *, rules);
    }
    writing->dependencies[unit] = distinct_dependencies(writer, unit, &work);
}

static void index_readers(Arena *arena, const Writing *writing)
{
    SynthRecord *record = writing->record;
    uint32_t rules = writing->model->spec->rule_count;
    size_t *ends = NEW_ARRAY(arena, size_t, rules + 2);
    for (uint32_t unit = 0; unit < record->units.count; unit++)
        EACH (read, writing->dependencies[unit])
            ends[read->rule + 2]++;
    for (uint32_t rule = 0; rule < rules; rule++)
        ends[rule + 2] += ends[rule + 1];
    record->readers = NEW_ARRAY(arena, RuleReader, ends[rules + 1]);
    for (uint32_t unit = 0; unit < record->units.count; unit++)
        EACH (read, writing->dependencies[unit])
            record->readers[ends[read->rule + 1]++] = (RuleReader){unit, read->fact};
    record->first_reader = ends;
}

static SynthRecord *list_units(Arena *arena, const Model *model, SynthOptions options)
{
    Model unrecorded = {model->spec, model->patch, NULL};
    UnitList list = {.arena = arena,
                     .spec = model->spec,
                     .catalog = catalog_build(arena, &unrecorded, options.component),
                     .options = options};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        families[i](&list);
    SynthRecord *record = NEW(arena, SynthRecord);
    record->options = options;
    record->catalog = list.catalog;
    record->units.items = list.units.items;
    record->units.count = list.units.count;
    record->outputs = NEW_ARRAY(arena, UnitOutput, list.units.count);
    return record;
}

static Synthesis *gather(Arena *arena, const Spec *spec, SynthRecord *record)
{
    Synthesis *synthesis = NEW(arena, Synthesis);
    Suite *suite = &synthesis->suite;
    synthesis->record = record;
    suite->system = spec->system;
    suite->specification_version = spec->version;
    suite->component = record->options.component ? record->options.component->name : NULL;
    EACH (event, spec->events)
        PUSH(arena, suite->events, (*event)->name);
    for (uint32_t unit = 0; unit < record->units.count; unit++) {
        const UnitOutput *output = &record->outputs[unit];
        EACH (scenario, output->scenarios)
            PUSH(arena, suite->scenarios, *scenario);
        EACH (refusal, output->refusals)
            PUSH(arena, synthesis->refusals, *refusal);
        EACH (omission, output->omissions)
            PUSH(arena, synthesis->omissions, *omission);
    }
    scenarios_sort(&suite->scenarios);
    refusals_sort(&synthesis->refusals);
    return synthesis;
}

const Synthesis *synth_suite(Arena *arena, const Model *model, SynthOptions options, unsigned jobs)
{
    Arena transient = {0};
    SynthRecord *record = list_units(arena, model, options);
    Writing writing = {model, record, NEW_ARRAY(&transient, Writer, jobs),
                       NEW_ARRAY(&transient, Dependencies, record->units.count)};
    threads_for_each(jobs, record->units.count, write_one, &writing);
    if (options.is_reusable)
        index_readers(arena, &writing);
    for (unsigned worker = 0; worker < jobs; worker++) {
        arena_adopt(arena, &writing.writers[worker].arena);
        arena_free(&writing.writers[worker].dependencies);
        bench_close(&writing.writers[worker].bench, arena);
    }
    arena_free(&transient);
    return gather(arena, model->spec, record);
}
