/* Growable arrays in an arena. Zero is an empty list. */
#pragma once

#include "base/arena.h"

#define LIST(Type)                                                                                 \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

void *list_double(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t size);

/* Returns storage for more than `count` items that starts with the old ones. Most lists never
 * outgrow their first. */
static inline void *list_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                              size_t size)
{
    enum { FIRST_CAPACITY = 4 };
    if (count)
        return list_double(arena, items, count, capacity, size);
    *capacity = FIRST_CAPACITY;
    return arena_reserve(arena, FIRST_CAPACITY * size);
}

/* The item must not itself push to the same list. */
#define PUSH(arena, list, ...)                                                                     \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_item = (__VA_ARGS__);                                     \
        if ((list).count >= (list).capacity)                                                       \
            (list).items = list_grow((arena), (list).items, (list).count, &(list).capacity,        \
                                     sizeof pushed_item);                                          \
        (list).items[(list).count++] = pushed_item;                                                \
    } while (0)

/* Gives `list` storage of its own, so that editing it leaves the list it was copied from alone. */
#define UNSHARE(arena, list)                                                                       \
    ((list).items = arena_copy((arena), (list).items, (list).count * sizeof *(list).items),        \
     (list).capacity = (list).count)

/* `item` points at each element in turn. */
#define EACH(item, list)                                                                           \
    for (__typeof__(&*(list).items) item = (list).items;                                           \
         (list).count && item < (list).items + (list).count; item++)

/* A stable sort, so that equal items never come out in an order that depends on the C library. */
void list_sort(void *items, size_t count, size_t size,
               int (*compare)(const void *left, const void *right, void *context), void *context);
#define SORT(list, compare, context)                                                               \
    list_sort((list).items, (list).count, sizeof *(list).items, (compare), (context))

typedef LIST(const char *) Strings;
typedef LIST(uint32_t) Indexes;

/* For SORT: byte order of strings, or of structures whose first member is one. */
int compare_leading_strings(const void *left, const void *right, void *context);
/* Byte order. */
void strings_sort(Strings *strings);
void strings_sort_unique(Strings *strings);
/* Shares a NULL-terminated array. */
Strings strings_of(const char *const *terminated);
bool strings_contain(Strings strings, const char *text);
const char *strings_join(Arena *arena, Strings strings, const char *separator);
