/* Any request to one command, in any store that requests can bring about, as a solver's problem.
 * It may admit stores that cannot arise and never leaves one out, so "none" is a proof. */
#pragma once

#include "prove/prover.h"
#include "synth/near_miss.h"

typedef struct Situation Situation;

/* A row that may exist. What is known of its entity's rows holds of it if it does. */
typedef struct FreeRow {
    Situation *situation;
    const Entity *entity;
    const Formula *exists;
    const Term **slots;
    Map creations; /* by outcome: the request that would have created it */
} FreeRow;

typedef struct Referent {
    Via via;
    FreeRow *row;
} Referent;

struct Situation {
    Arena *arena;
    const Prover *prover;
    Solver *solver;
    const Command *command; /* NULL for a view's read */
    unsigned depth;         /* 1 is a request that wrote one of the rows, some time before */
    bool knows_origins;     /* rows were created and moved by branches that can answer */
    Map heads;
    Map row_sets;
    LIST(Referent) referents;
    FreeRow *subject;
};

Situation *situation_new(Arena *arena, const Prover *prover, const Command *command);
FreeRow *situation_row(Situation *situation, const Entity *entity);
FreeRow *situation_subject(Situation *situation, const Outcome *outcome);
/* ROOT_ROW is `row`, which may be NULL. */
const TermScope *situation_scope(Situation *situation, FreeRow *row);
const Term *situation_input(Situation *situation, const Field *input);
/* NULL if nothing in the problem reads it. */
const Term *situation_known_input(const Situation *situation, const Field *input);
/* Says what a field of the event holds, before anything reads it. */
void situation_fix_event_field(Situation *situation, const Field *field, const Term *term);
const Term *free_slot(FreeRow *row, const Field *slot);
const Formula *free_state_among(FreeRow *row, States states);
/* NULL unless the source is a literal, a clearing or a plain read. */
const Term *situation_source(Situation *situation, const Source *source, const Field *target);

Truths situation_pred(Situation *situation, const Pred *pred, FreeRow *row);
Truths situation_guard(Situation *situation, const Outcome *outcome, const Guard *guard);
/* What must be so for selection to consult the branch. */
const Formula *situation_consults(Situation *situation, const Outcome *outcome);
/* The same, counting only the earlier branches that `order` holds. */
const Formula *situation_consults_after(Situation *situation, const Outcome *outcome,
                                        Outcomes order);
const Formula *situation_selects(Situation *situation, const Outcome *outcome);
Outcomes situation_order(const Situation *situation, const Model *model);
/* These add the formula to the problem for good. */
SolveAnswer situation_solve(Situation *situation, const Formula *formula);
bool situation_excludes(Situation *situation, const Formula *formula);

const Formula *order_matters(Solver *solver, Truths first, Truths second);

/* row_facts.c */
const Formula *facts_of_slot(FreeRow *row, const Field *slot);
const Formula *facts_of_two_rows(FreeRow *first, FreeRow *second);
bool slot_is_always_written(const Prover *prover, const Entity *entity, const Field *slot);
Situation *situation_before(const Situation *situation, const Command *command);
