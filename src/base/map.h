/* Hash maps in an arena. They cannot be iterated, so no output can depend on their order.
 * Zero is an empty map. Values are never NULL. */
#pragma once

#include "base/arena.h"
#include "base/hash.h"

typedef struct MapSlot MapSlot;

typedef struct Map {
    MapSlot *slots;
    uint32_t count;
    uint32_t capacity;
} Map;

/* Keyed by address, which for a Name is its text. */
void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);

/* Keyed by content. One map uses one kind of key. */
void *map_get_hash(const Map *map, Hash key);
void map_put_hash(Arena *arena, Map *map, Hash key, const void *value);
void *map_get_string(const Map *map, const char *key);
void map_put_string(Arena *arena, Map *map, const char *key, const void *value);
