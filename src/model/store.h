/* Rows. Stores and rows are immutable: a change makes a new one and shares the rest, so a snapshot
 * is a pointer. */
#pragma once

#include "model/spec.h"

typedef struct Row {
    const Entity *entity;
    const State *state;
    uint32_t birth; /* the same in every version of one row, and rising with creation */
    /* One per slot. NULL is a field that nothing wrote; null is one that was cleared. */
    const Value *slots[];
} Row;

typedef LIST(const Row *) Rows;

/* By entity index, then by birth. Zero is empty. */
typedef struct Store {
    Rows rows;
} Store;

Row *row_new(Arena *arena, const Entity *entity, uint32_t birth);
Row *row_copy(Arena *arena, const Row *row);
void row_set_state(Row *row, const State *state);
bool row_equal(const Row *left, const Row *right);
/* Its written slots, by name. */
const Value *row_object(Arena *arena, const Row *row);

/* A slice of the store, oldest first. */
Rows store_rows(Store store, const Entity *entity);
/* By value_equal, and timestamps by spelling. */
const Row *store_find(Store store, const Entity *entity, const Value *identity);
const Row *store_find_birth(Store store, const Entity *entity, uint32_t birth);
/* Replaces the row of the same birth, or adds it. */
Store store_put(Arena *arena, Store store, const Row *row);
Store store_remove(Arena *arena, Store store, const Row *row);
bool store_equal(Store left, Store right);
