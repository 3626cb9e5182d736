/* Open addressing with linear probing. The capacity is a power of two, at most half in use. */
#include "base/map.h"

#include <assert.h>

struct MapSlot {
    Hash key;
    const void *value; /* NULL in a free slot */
};

static inline MapSlot *find_slot(const Map *map, Hash key)
{
    uint32_t mask = map->capacity - 1;
    uint64_t mixed = hash_fold(key.low + key.high * 0xd6e8feb86659fd93U, 0x9e3779b97f4a7c15U);
    for (uint32_t index = (uint32_t)(mixed ^ mixed >> 32);; index++) {
        MapSlot *slot = &map->slots[index & mask];
        if (!slot->value || hash_equal(slot->key, key))
            return slot;
    }
}

static void grow(Arena *arena, Map *map)
{
    Map old = *map;
    if (old.capacity > UINT32_MAX / 2)
        out_of_memory();
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->slots = NEW_ARRAY(arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *find_slot(map, old.slots[i].key) = old.slots[i];
}

void *map_get_hash(const Map *map, Hash key)
{
    return map->count ? (void *)find_slot(map, key)->value : NULL;
}

void map_put_hash(Arena *arena, Map *map, Hash key, const void *value)
{
    assert(value);
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    MapSlot *slot = find_slot(map, key);
    map->count += !slot->value;
    *slot = (MapSlot){key, value};
}

static Hash address_key(const void *address)
{
    return (Hash){.low = (uintptr_t)address};
}

void *map_get(const Map *map, const void *key)
{
    return map_get_hash(map, address_key(key));
}

void map_put(Arena *arena, Map *map, const void *key, const void *value)
{
    map_put_hash(arena, map, address_key(key), value);
}

static Hash string_key(const char *text)
{
    Hash hash = {0};
    hash_string(&hash, text);
    return hash;
}

void *map_get_string(const Map *map, const char *key)
{
    return map_get_hash(map, string_key(key));
}

void map_put_string(Arena *arena, Map *map, const char *key, const void *value)
{
    map_put_hash(arena, map, string_key(key), value);
}
