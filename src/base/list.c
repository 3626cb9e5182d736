#include "base/list.h"

#include "base/text.h"

#include <stdlib.h>

void *list_double(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t size)
{
    if (count > UINT32_MAX / 2)
        out_of_memory();
    *capacity = count < 2 ? 4 : count * 2;
    return memcpy(arena_reserve(arena, *capacity * size), items, count * size);
}

typedef struct Sorter {
    size_t size;
    int (*compare)(const void *left, const void *right, void *context);
    void *context;
    char *spare; /* room for half of the items */
} Sorter;

static void merge_sort(const Sorter *sorter, char *items, size_t count)
{
    if (count < 2)
        return;
    size_t size = sorter->size;
    size_t half = count / 2;
    char *right = items + half * size;
    const char *right_end = items + count * size;
    merge_sort(sorter, items, half);
    merge_sort(sorter, right, count - half);
    if (sorter->compare(right - size, right, sorter->context) <= 0)
        return;
    const char *left = memcpy(sorter->spare, items, half * size);
    const char *left_end = left + half * size;
    for (; left < left_end && right < right_end; items += size) {
        if (sorter->compare(left, right, sorter->context) <= 0) {
            memcpy(items, left, size);
            left += size;
        } else {
            memcpy(items, right, size);
            right += size;
        }
    }
    memcpy(items, left, (size_t)(left_end - left));
}

void list_sort(void *items, size_t count, size_t size,
               int (*compare)(const void *left, const void *right, void *context), void *context)
{
    _Alignas(ARENA_ALIGNMENT) char usual[2048];
    size_t needed = count / 2 * size;
    char *large = needed > sizeof usual ? allocated(malloc(needed)) : NULL;
    merge_sort(&(Sorter){size, compare, context, large ? large : usual}, items, count);
    free(large);
}

int compare_leading_strings(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(Strings *strings)
{
    SORT(*strings, compare_leading_strings, NULL);
}

void strings_sort_unique(Strings *strings)
{
    strings_sort(strings);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < strings->count; i++)
        if (!kept || !string_equal(strings->items[kept - 1], strings->items[i]))
            strings->items[kept++] = strings->items[i];
    strings->count = kept;
}

bool strings_contain(Strings strings, const char *text)
{
    EACH (item, strings)
        if (string_equal(*item, text))
            return true;
    return false;
}

const char *strings_join(Arena *arena, Strings strings, const char *separator)
{
    Text joined = {.arena = arena};
    for (uint32_t i = 0; i < strings.count; i++) {
        if (i)
            text_add(&joined, separator);
        text_add(&joined, strings.items[i]);
    }
    return text_string(&joined);
}

Strings strings_of(const char *const *terminated)
{
    Strings strings = {.items = (const char **)terminated};
    while (terminated[strings.count])
        strings.count++;
    return strings;
}
