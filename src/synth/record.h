/* What a baseline keeps so that its mutants can reuse it. */
#pragma once

#include "synth/units.h"

/* A unit that read a rule: plainly, or within a fact. */
typedef struct RuleReader {
    uint32_t unit;
    const Fact *fact;
} RuleReader;

typedef struct SynthRecord {
    SynthOptions options;
    const Catalog *catalog;
    LIST(Unit) units;
    UnitOutput *outputs;
    /* The readers of rule r are readers[first_reader[r]] up to readers[first_reader[r + 1]], in
     * order of unit. NULL if the baseline is not reusable. */
    size_t *first_reader;
    RuleReader *readers;
} SynthRecord;

/* The reads that the result holds last until the bench's next use. */
Work unit_write(const SynthRecord *record, uint32_t unit, const Model *model, Arena *arena,
                Bench *bench, bool records);
