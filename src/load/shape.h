/* Reads YAML nodes of an expected shape. Each reader takes NULL for a key that is not there, and
 * then gives an empty result and no error. A wrong shape breaks the current declaration. */
#pragma once

#include "load/loader.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef enum NameKind {
    NAME_ANY,
    NAME_QUALIFIED,
    NAME_SEGMENT,
    NAME_FIELD,
    NAME_STATE,
    NAME_KEBAB,
} NameKind;

/* NULL for a missing key and for a null value; shape_need reports both. */
const Yaml *shape_get(const Yaml *map, const char *key);
const Yaml *shape_need(Loader *loader, const Yaml *map, const char *key);
/* Where to point when the key as such is at fault; the mapping if it lacks the key. */
Span shape_key_span(const Yaml *map, const char *key);
void shape_mismatch(Loader *loader, const Yaml *node, const char *expected);
void shape_break(Loader *loader);

/* Reports unknown keys. False if reading on would report their consequences: the node is no
 * mapping, or one of its keys looks like a misspelling. */
bool shape_map(Loader *loader, const Yaml *node, const char *const *allowed);
Entries shape_entries(Loader *loader, const Yaml *node);
Nodes shape_list(Loader *loader, const Yaml *node);
Nodes shape_one_or_many(Loader *loader, const Yaml *node);
const char *shape_text(Loader *loader, const Yaml *node);
Name shape_name(Loader *loader, const Yaml *node, NameKind kind);
bool shape_flag(Loader *loader, const Yaml *node);
bool shape_integer(Loader *loader, const Yaml *node, int64_t *integer);
/* The word's place among `choices`, or -1. */
int shape_choice(Loader *loader, const Yaml *node, const char *const *choices);
/* `PT<n>S` with n above zero; 0 otherwise. */
int64_t shape_seconds(Loader *loader, const Yaml *node);
/* Checks `naming`, `summary` and `refs`, which have no bearing on behaviour. */
void shape_prose(Loader *loader, const Yaml *map);

bool shape_is_scalar(const Yaml *node);
bool shape_is_word(const Yaml *node, const char *word);
bool name_fits(const char *text, NameKind kind);
int word_index(const char *word, const char *const *words);
Strings word_list(Arena *arena, const char *const *words);
