/* A suite's run on the original's interpreter, indexed by the rules that each scenario read. A
 * scenario that read no rule of a patch runs on that mutant exactly as it did here. */
#pragma once

#include "audit/observe.h"

typedef struct Watch {
    Scenarios scenarios;
    Observation *observed;  /* by scenario */
    uint32_t *first_reader; /* by rule id, into `readers`, with one more for the end */
    uint32_t *readers;      /* of the scenarios that passed */
} Watch;

const Watch *watch_scenarios(Arena *arena, const Spec *spec, Scenarios scenarios,
                             RunOptions options, unsigned jobs);
/* The scenarios that pass on the original and read the patch, in order. */
Scenarios watch_readers(Arena *arena, const Watch *watch, Patch patch);
/* Every scenario that passes on the original. */
Scenarios watch_passed(Arena *arena, const Watch *watch);
