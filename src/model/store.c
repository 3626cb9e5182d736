#include "model/store.h"

#include <string.h>

static size_t row_size(const Entity *entity)
{
    return sizeof(Row) + entity->slots.count * sizeof(const Value *);
}

Row *row_new(Arena *arena, const Entity *entity, uint32_t birth)
{
    Row *row = arena_alloc(arena, row_size(entity));
    row->entity = entity;
    row->birth = birth;
    return row;
}

Row *row_copy(Arena *arena, const Row *row)
{
    return arena_copy(arena, row, row_size(row->entity));
}

void row_set_state(Row *row, const State *state)
{
    row->state = state;
    row->slots[SLOT_STATE] = state->value;
}

bool row_equal(const Row *left, const Row *right)
{
    if (left == right)
        return true;
    if (!left || !right || left->entity != right->entity || left->birth != right->birth)
        return false;
    for (uint32_t slot = 0; slot < left->entity->slots.count; slot++) {
        const Value *one = left->slots[slot];
        const Value *other = right->slots[slot];
        /* An unwritten field is open where a cleared one is known. */
        if (one != other && (!one || !other || !value_equal(one, other)))
            return false;
    }
    return true;
}

const Value *row_object(Arena *arena, const Row *row)
{
    Members members = {.items = NEW_ARRAY(arena, Member, row->entity->slots.count)};
    EACH (slot, row->entity->slots)
        if (row->slots[slot->index])
            members.items[members.count++] = (Member){slot->name, row->slots[slot->index]};
    return value_object(arena, members);
}

/* The number of rows that come before this entity and birth. */
static uint32_t rank_of(Store store, uint32_t entity_index, uint32_t birth)
{
    uint32_t low = 0;
    uint32_t high = store.rows.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        const Row *row = store.rows.items[middle];
        if (row->entity->index < entity_index ||
            (row->entity->index == entity_index && row->birth < birth))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool holds_at(Store store, uint32_t place, const Entity *entity, uint32_t birth)
{
    return place < store.rows.count && store.rows.items[place]->entity == entity &&
           store.rows.items[place]->birth == birth;
}

Rows store_rows(Store store, const Entity *entity)
{
    if (!store.rows.count)
        return (Rows){0};
    uint32_t first = 0, end = store.rows.count;
    if (store.rows.items[first]->entity != entity)
        first = rank_of(store, entity->index, 0);
    if (store.rows.items[end - 1]->entity != entity)
        end = rank_of(store, entity->index + 1, 0);
    uint32_t count = end - first;
    return (Rows){.items = store.rows.items + first, .count = count, .capacity = count};
}

const Row *store_find(Store store, const Entity *entity, const Value *identity)
{
    if (value_is_absent(identity))
        return NULL;
    Rows rows = store_rows(store, entity);
    /* The newest row is the likeliest to be addressed. */
    for (uint32_t i = rows.count; i-- > 0;) {
        const Value *held = rows.items[i]->slots[SLOT_IDENTITY];
        if (held == identity || value_equal(held, identity))
            return rows.items[i];
    }
    return NULL;
}

const Row *store_find_birth(Store store, const Entity *entity, uint32_t birth)
{
    uint32_t place = rank_of(store, entity->index, birth);
    return holds_at(store, place, entity, birth) ? store.rows.items[place] : NULL;
}

/* A copy in which `removed` rows at `place` give way to `added`, if there is one. */
static Store splice(Arena *arena, Store store, uint32_t place, uint32_t removed, const Row *added)
{
    uint32_t after = store.rows.count - place - removed;
    uint32_t count = place + (added ? 1 : 0) + after;
    const Row **items = NEW_ARRAY(arena, const Row *, count);
    if (place)
        memcpy((void *)items, (const void *)store.rows.items, place * sizeof(const Row *));
    if (added)
        items[place] = added;
    if (after)
        memcpy((void *)(items + count - after), (const void *)(store.rows.items + place + removed),
               after * sizeof(const Row *));
    return (Store){{.items = items, .count = count, .capacity = count}};
}

Store store_put(Arena *arena, Store store, const Row *row)
{
    uint32_t place = rank_of(store, row->entity->index, row->birth);
    return splice(arena, store, place, holds_at(store, place, row->entity, row->birth), row);
}

Store store_remove(Arena *arena, Store store, const Row *row)
{
    uint32_t place = rank_of(store, row->entity->index, row->birth);
    if (!holds_at(store, place, row->entity, row->birth))
        return store;
    return splice(arena, store, place, 1, NULL);
}

bool store_equal(Store left, Store right)
{
    if (left.rows.count != right.rows.count)
        return false;
    if (left.rows.items == right.rows.items)
        return true;
    for (uint32_t i = 0; i < left.rows.count; i++)
        if (!row_equal(left.rows.items[i], right.rows.items[i]))
            return false;
    return true;
}
