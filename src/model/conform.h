/* Values against types. */
#pragma once

#include "model/store.h"

/* NULL if the value fits the type with all its alphabets, prefixes and invariants; else why not,
 * naming the place inside it. Numbers are VALUE_NUMBER, and a stand-in always fits. */
const char *value_misfit(Arena *arena, const Type *type, const Value *value);
/* The same for an object against a closed list of fields. */
const char *record_misfit(Arena *arena, Fields fields, const Value *record);
/* The object with each scalar that stands for a struct, by its `shorthand`, spelled out. */
const Value *record_spell_out(Arena *arena, Fields fields, const Value *record);
/* The first of its entity's invariants that is false of the row, or NULL. */
const Pred *row_broken_invariant(Arena *arena, const Row *row);
/* Every character of the text is in the alphabet. */
bool alphabet_admits(const char *alphabet, const char *text, size_t length);
/* The characters in both; NULL is every character. */
const char *alphabet_common(Arena *arena, const char *outer, const char *inner);

/* A value that fits the type, as plain and readable as the type allows: `label` for text, n + 1
 * for a number, the n-th variant, a day in 2020. Different `n` give different values as far as the
 * type has them, and rising ones where it is ordered. Optionals are present, and lists and maps
 * have one element. Simple invariants (bounds, lengths, membership, text tests) are met by
 * construction and the rest by a short search. NULL if that finds nothing. */
const Value *value_sample(Arena *arena, const Type *type, const char *label, uint32_t n);
/* The same for one slot of a row, keeping the entity's invariants as far as it can. */
const Value *value_sample_slot(Arena *arena, const Row *row, const Field *slot, uint32_t n);
