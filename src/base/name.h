/* Interned names: equal text gives the same pointer, for the life of the process. Interning takes
 * a lock, so it belongs to loading and not to the per-mutant loop. */
#pragma once

#include "base/list.h"

typedef const char *Name;
typedef Strings Names;

typedef struct Interned {
    uint64_t hash;
    size_t length;
    char text[];
} Interned;

Name name_intern(const char *text);
Name name_intern_span(const char *text, size_t length);

/* Depends on the text alone. */
static inline uint64_t name_hash(Name name)
{
    return ((const Interned *)(const void *)(name - offsetof(Interned, text)))->hash;
}

/* The part after the last dot. Not interned. */
const char *name_last_segment(const char *name);
/* The candidate that `wrong` most likely misspells, or NULL if none is near. */
const char *name_nearest(const char *wrong, Strings candidates);
