/* Adds the members of a document under construction. Each leaves out what an optional member does
 * not hold: a NULL text, a false flag, an empty list. */
#pragma once

#include "base/value.h"

static inline void members_add_text(Arena *arena, Members *members, const char *key,
                                    const char *text)
{
    if (text)
        members_add(arena, members, key, value_text(arena, text));
}

static inline void members_add_count(Arena *arena, Members *members, const char *key,
                                     uint64_t count)
{
    members_add(arena, members, key, value_integer(arena, count));
}

static inline void members_add_flag(Arena *arena, Members *members, const char *key, bool flag)
{
    if (flag)
        members_add(arena, members, key, value_bool(true));
}

static inline void members_add_strings(Arena *arena, Members *members, const char *key,
                                       Strings strings)
{
    if (strings.count)
        members_add(arena, members, key, value_strings(arena, strings));
}

static inline void members_add_items(Arena *arena, Members *members, const char *key, Values items)
{
    if (items.count)
        members_add(arena, members, key, value_list(arena, items));
}
