/* Model to suite. Synthesis is a pure function of one model and the options: it never sees an edit.
 * It is cut into units that record what they read, so that a mutant redoes only those it alters. */
#pragma once

#include "model/model.h"
#include "suite/suite.h"
#include "synth/bench.h"

typedef struct SynthOptions {
    const Component *component; /* NULL is the whole system */
    unsigned max_version;       /* 0 is no limit */
    bool omits_denials;         /* leaves out the `grant/denied` scenarios (A19) */
    bool is_reusable; /* keeps what synth_delta needs in order to reuse; the model has no patch */
} SynthOptions;

/* Something that the options, and not the model, kept out of the suite. */
typedef struct Omission {
    const char *scenario;
    const char *reason;
} Omission;

typedef struct Synthesis {
    Suite suite; /* without digests */
    Refusals refusals;
    LIST(Omission) omissions;
    struct SynthRecord *record;
} Synthesis;

const Synthesis *synth_suite(Arena *arena, const Model *model, SynthOptions options, unsigned jobs);

/* The mutant's suite as a difference from the baseline's: by reuse if the baseline is reusable,
 * else by synthesizing everything afresh. The two give the same result. Any number of threads may
 * share one baseline, each with a bench that outlasts the result. */
SuiteDelta synth_delta(Arena *arena, const Synthesis *baseline, const Model *mutant, Bench *bench);
