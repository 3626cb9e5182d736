/* One unit of synthesis in progress: what it has read, and what it has written.
 *
 * A read is either plain, so that any edit of the rule redoes the unit, or part of a Fact: a small
 * computation whose arguments and result are kept. A mutant repeats just that computation, and if
 * the result is the same the unit stands. */
#pragma once

#include "synth/catalog.h"
#include "synth/synth.h"

typedef struct Fact Fact;

/* The first member of a structure that holds the arguments and the result. */
struct Fact {
    bool (*holds)(const Fact *fact, const Model *model, Arena *arena);
};

typedef struct Dependency {
    uint32_t rule;
    const Fact *fact; /* NULL for a plain read */
} Dependency;

typedef struct UnitOutput {
    Scenarios scenarios;
    Refusals refusals;
    LIST(Omission) omissions;
} UnitOutput;

typedef struct Work {
    Arena *arena;   /* for what outlives the unit */
    Arena *scratch; /* reset after it */
    Arena *solving; /* a stack: each search rewinds what it used */
    Model model;
    const Catalog *catalog;
    SynthOptions options;
    LIST(Dependency) facts;
    Map orders;  /* by command */
    Map to_pass; /* by outcome, or by command for a request that passes every branch */
    Map births;  /* by creating outcome: what a row of it is sure to hold */
    Bench *bench;
    Map lessons;             /* by outcome: what the planner has learnt of acts that it answers */
    unsigned spent_searches; /* that failed only at their limit */
    UnitOutput output;
} Work;

/* It records no reads, and has the default options. */
Work work_begin(Bench *bench, Arena *arena, const Model *model, const Catalog *catalog);

static inline bool work_records(const Work *work)
{
    return work->model.reads != NULL;
}

/* The reads between these two calls belong to the fact. */
uint32_t work_begin_fact(const Work *work);
void work_end_fact(Work *work, uint32_t begun, const Fact *fact);

/* A solver in `solving`, which shares what the bench has kept. */
Solver *work_solver(Work *work, SolveClock clock);
/* value_sample for a declared field. */
const Value *work_sample(Work *work, const Field *field, uint32_t n);
/* Joins the strings up to a NULL, in the unit's lasting arena. */
const char *work_join(Work *work, ...) __attribute__((sentinel));
void work_refuse(Work *work, const char *code, const char *scenario, const char *subject,
                 const char *reason);
void work_omit(Work *work, const char *scenario, const char *reason);
