/* Where each stored field of the unedited specification is written and read. */
#pragma once

#include "prove/prove.h"
#include "synth/catalog.h"

typedef struct FieldUse {
    bool is_read_by_rule;    /* a guard, a selector or a source */
    bool is_written_in_set;  /* by `affects` */
    Views views;             /* that show it, filter by it or compute from it */
    bool is_shown_elsewhere; /* through another entity's reference */
} FieldUse;

struct Prover {
    Model model;
    const Catalog *catalog;
    Names event_names;
    FieldUse **uses; /* by entity and slot */
};

/* Enough for proofs, though not for traces. */
Prover *prover_of_fields(Arena *arena, const Spec *spec);

static inline const FieldUse *prover_use(const Prover *prover, const Entity *entity, uint32_t slot)
{
    return &prover->uses[entity->index][slot];
}

/* Per state: whether a row can be in it while the slot still holds what the outcome left there. */
bool *prover_states_after(Arena *arena, const Prover *prover, const Outcome *outcome,
                          const Field *slot);
/* The write, or NULL. */
const Assignment *prover_write(const Prover *prover, const Outcome *outcome, const Field *slot);
