/* What can be said of values that an implementation picks.
 *
 * An open value always holds a present stand-in where its type has one. Whether the real one may
 * be absent is part of its serial. Serials that a world counts out stay below SERIAL_DERIVED. */
#pragma once

#include "model/pred.h"

#define SERIAL_DERIVED 0x40000000U
#define SERIAL_MAY_BE_ABSENT 0x80000000U

static inline bool value_may_be_absent(const Value *value)
{
    return value && value->origin == ORIGIN_OPEN && (value->serial & SERIAL_MAY_BE_ABSENT);
}

/* Absent, whatever an implementation picks. */
static inline bool value_is_surely_absent(const Value *value)
{
    return !value || (value->kind == VALUE_NULL && value->origin == ORIGIN_KNOWN);
}

/* It is open, or holds an open value at some depth. */
bool value_holds_open(const Value *value);
/* Equality that honours origins; absent equals absent. */
Truth value_same(const Value *left, const Value *right);
/* Adds what identifies the value, its origin included. */
void origin_hash(Hash *hash, const Value *value);
/* An open value that equals only those made from the same `recipe`. `stand_in` may be NULL. */
const Value *value_open(Arena *arena, const Value *stand_in, Hash recipe, bool may_be_absent);
/* Orders two instants by these origins, ORIGIN_KNOWN or ORIGIN_CLOCK. False if that depends on the
 * real time. */
bool instants_order(Number left, Origin left_origin, Number right, Origin right_origin, int *order);
