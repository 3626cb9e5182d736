/* Edited copies of a YAML tree. A copy keeps the span of the node that it was made from, a new node
 * has none, and whatever did not change is shared. That is all the splicer needs to tell what
 * happened. Each function returns its argument if there is nothing to change. */
#pragma once

#include "base/yaml.h"

const Yaml *draft_text(Arena *arena, const char *text);
const Yaml *draft_value(Arena *arena, const Value *value);
/* Sets, adds or, for a NULL value, removes the key. A missing map is an empty one. */
const Yaml *draft_set(Arena *arena, const Yaml *map, const char *key, const Yaml *value);
/* The same, removing the key if the value is an empty collection. */
const Yaml *draft_set_unless_empty(Arena *arena, const Yaml *map, const char *key,
                                   const Yaml *value);
const Yaml *draft_rename(Arena *arena, const Yaml *map, const char *key, const char *new_key);

/* Where the language takes a list, a lone node is a list of one, and null a list of none. */
uint32_t draft_count(const Yaml *list);
const Yaml *draft_item(const Yaml *list, uint32_t index);
/* Sets, adds (one past the last) or, for NULL, removes the item. */
const Yaml *draft_set_item(Arena *arena, const Yaml *list, uint32_t index, const Yaml *item);
const Yaml *draft_append(Arena *arena, const Yaml *list, const Yaml *item);
/* The index of the item that is this text, or has it as its `name`; else the count. */
uint32_t draft_find(const Yaml *list, const char *name);
const Yaml *draft_remove_text(Arena *arena, const Yaml *list, const char *text);

/* On one line, and safe inside brackets. */
void draft_write_flow(Text *out, const Yaml *node);
