/* One YAML document as a tree with positions. Aliases share nodes, merge keys are expanded, and
 * repeated keys, tags, cycles, a second document and the size limits are diagnosed here. */
#pragma once

#include "base/diag.h"
#include "base/value.h"

enum { YAML_DEEPEST = 128 };

typedef enum YamlKind {
    YAML_NULL,
    YAML_BOOL,
    YAML_NUMBER,
    YAML_TEXT,
    YAML_LIST,
    YAML_MAP,
} YamlKind;

typedef struct Yaml Yaml;

typedef struct YamlEntry {
    Name name; /* first, for compare_leading_strings */
    const Yaml *key;
    const Yaml *value;
} YamlEntry;

struct Yaml {
    YamlKind kind;
    bool is_flow;   /* a collection in brackets or braces */
    bool is_quoted; /* a scalar in any style but plain */
    bool has_merge; /* a mapping written with `<<` */
    bool truth;
    /* For an alias: the node that it names, whose content this one shares. `span` is then the
     * alias's own, and the children's spans lie at the anchor. */
    const Yaml *alias_of;
    Span span;        /* the content alone: no anchor, tag, comment or final line break */
    const char *text; /* every scalar's content, NUL-terminated */
    size_t length;
    union {
        LIST(const Yaml *) items;
        LIST(YamlEntry) entries; /* as written */
    };
};

/* NULL after a diagnostic. An empty document is a YAML_NULL node. */
const Yaml *yaml_read_file(Arena *arena, const char *path, const char *relative, Diags *diags);
const Yaml *yaml_read_bytes(Arena *arena, const char *path, const char *relative, const char *bytes,
                            size_t length, Diags *diags);

/* NULL if `map` is no mapping or lacks the key. */
const Yaml *yaml_get(const Yaml *map, const char *key);
/* For a sentence: "a list", "text". */
const char *yaml_kind_name(YamlKind kind);
/* What YAML 1.2's core schema makes of a NUL-terminated scalar without quotes. */
YamlKind yaml_plain_kind(const char *text, size_t length);
/* Diagnoses each key outside the NULL-terminated `allowed`, suggesting the nearest. */
bool yaml_check_keys(const Yaml *map, const char *const *allowed, const char *code, Diags *diags);
/* NULL if a number does not fit. */
const Value *yaml_to_value(Arena *arena, const Yaml *node);

/* Block style with keys in byte order; reads back as the same value. */
void yaml_write(Text *out, const Value *value);
/* On one line with keys in the order they were added, for splicing into someone's file. */
void yaml_write_flow(Text *out, const Value *value);
