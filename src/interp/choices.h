/* Every choice that a specification leaves to an implementation is made here. A function that
 * gives a value gives NULL if no value of the type can be found. */
#pragma once

#include "interp/interp.h"

const Value *choose_identity(const Interp *interp, World *world, const Type *type);
/* One that no row of the entity holds. */
const Value *choose_fresh_identity(const Interp *interp, World *world, const Entity *entity);
/* Null for an Optional that is left out, which `is_present` rules out. */
const Value *choose_value(const Interp *interp, World *world, const Field *field, bool is_present);
/* The same for a slot of the row, within its entity's invariants. */
const Value *choose_slot(const Interp *interp, World *world, const Row *row, const Field *slot,
                         bool is_present);

typedef enum Unwritten { UNWRITTEN_REQUIRED, UNWRITTEN_ALL } Unwritten;

/* The row as it is shown: with a value, the same at every read, in fields that nothing wrote. */
const Row *choose_unwritten(const Interp *interp, const Row *row, Unwritten which);
/* By identity, as far as that is known. */
Rows rows_by_identity(Arena *arena, Rows rows);
