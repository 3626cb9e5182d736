/* One branch, or one binding's mapping, being carried out. Private to the interpreter. */
#pragma once

#include "interp/interp.h"

typedef struct Execution {
    const Interp *interp;
    Arena *arena;
    Env env;     /* reads the store as it was before the command */
    World world; /* takes the changes */
    Publications events;
    Published pending; /* the event being built, with its fields so far */
    uint32_t changed_count;
    bool mints_identity;          /* a generated value is now part of a new row's identity */
    bool maps_input;              /* the values are the input that a binding sends */
    const Value *const *selected; /* per selection of a binding: its element, or NULL */
    Rows written;                 /* every version of the rows whose entity has invariants */
    bool met_a_tie;
    /* Set by execution_stop. */
    AnswerKind fault;
    const char *reason;
    const char *detail;
} Execution;

/* Records why there is no answer. Always false. */
bool execution_stop(Execution *execution, const char *reason);

/* Whether a row has this identity. Unknown for an open one. */
Truth row_lookup(Store store, const Entity *entity, const Value *identity, const Row **row);

/* The value for `target`, null if absent; NULL after execution_stop. `held` is what it holds now.
 */
const Value *source_value(Execution *execution, const Source *source, const Field *target,
                          const Value *held);
/* The source that answers, once `else` has looked at its input. */
const Source *source_in_force(const Execution *execution, const Source *source);
/* Leaves out an absent value, unless the field is spelt as null. */
void record_add(Arena *arena, Members *record, const Field *field, const Value *value);
/* With room for these fields. */
Members record_start(Arena *arena, Fields fields);

/* The source of the identity that a `creates` branch gives its row; NULL if it is minted. */
const Source *creation_source(const Model *model, const Outcome *outcome, Creation creation);
/* Fills in the answer of the branch that selection chose. `env.subject` is its subject. */
void branch_apply(const Interp *interp, World world, const Env *env, const Outcome *outcome,
                  Answer *answer);

/* The rows that `instances` selects. */
bool effect_select(Execution *execution, const Outcome *outcome, const Effect *effect, Rows *rows);
/* The subject's change, or the creation of `identity`, then `instances` and `affects`. */
bool effect_apply(Execution *execution, const Outcome *outcome, const Effect *effect,
                  const Value *identity, Rows instances, const Row **subject_after);
