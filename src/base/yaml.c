#include "base/yaml.h"

#include <stdlib.h>

static bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (text[0] == (*words)[0] && strcmp(text, *words) == 0)
            return true;
    return false;
}

/* 16 or 8 for an integer written `0x1f` or `0o17`, else 0. */
static unsigned radix_of(const char *text, size_t length)
{
    if (length < 3 || text[0] != '0')
        return 0;
    if (text[1] == 'x' && strspn(text + 2, "0123456789abcdefABCDEF") == length - 2)
        return 16;
    return text[1] == 'o' && strspn(text + 2, "01234567") == length - 2 ? 8 : 0;
}

YamlKind yaml_plain_kind(const char *text, size_t length)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL", NULL};
    static const char *const truths[] = {"true", "True", "TRUE", "false", "False", "FALSE", NULL};
    static const char *const infinities[] = {".inf", ".Inf", ".INF", NULL};
    static const char *const not_numbers[] = {".nan", ".NaN", ".NAN", NULL};
    if (is_one_of(text, nulls))
        return YAML_NULL;
    if (is_one_of(text, truths))
        return YAML_BOOL;
    bool is_number = number_is_spelled(text, length) || radix_of(text, length) ||
                     is_one_of(text + (*text == '+' || *text == '-'), infinities) ||
                     is_one_of(text, not_numbers);
    return is_number ? YAML_NUMBER : YAML_TEXT;
}

const Yaml *yaml_get(const Yaml *map, const char *key)
{
    if (map && map->kind == YAML_MAP)
        EACH (entry, map->entries)
            if (entry->name[0] == key[0] && strcmp(entry->name, key) == 0)
                return entry->value;
    return NULL;
}

const char *yaml_kind_name(YamlKind kind)
{
    switch (kind) {
    case YAML_NULL:
        return "null";
    case YAML_BOOL:
        return "a Boolean";
    case YAML_NUMBER:
        return "a number";
    case YAML_TEXT:
        return "text";
    case YAML_LIST:
        return "a list";
    case YAML_MAP:
        return "a mapping";
    }
    abort();
}

bool yaml_check_keys(const Yaml *map, const char *const *allowed, const char *code, Diags *diags)
{
    if (!map || map->kind != YAML_MAP)
        return true;
    bool are_known = true;
    EACH (entry, map->entries) {
        if (is_one_of(entry->name, allowed))
            continue;
        are_known = false;
        Strings known = strings_of(allowed);
        diag_error(diags, entry->key->span, code, "unknown key `%s`", entry->name);
        if (name_nearest(entry->name, known))
            diag_suggest(diags, entry->name, known);
        else if (known.count)
            diag_hint(diags, "the keys here are %s", strings_join(diags->arena, known, ", "));
    }
    return are_known;
}

static bool read_number(const Yaml *node, Number *number)
{
    unsigned radix = radix_of(node->text, node->length);
    if (!radix)
        return number_parse(node->text, node->length, number);
    *number = number_of(0);
    for (const char *digit = node->text + 2; *digit; digit++) {
        int worth = is_ascii_digit(*digit) ? *digit - '0' : (*digit | 0x20) - 'a' + 10;
        if (!number_multiply(*number, number_of(radix), number) ||
            !number_add(*number, number_of(worth), number))
            return false;
    }
    return true;
}

static const Value *list_to_value(Arena *arena, const Yaml *list)
{
    Values items = {0};
    EACH (item, list->items) {
        const Value *value = yaml_to_value(arena, *item);
        if (!value)
            return NULL;
        PUSH(arena, items, value);
    }
    return value_list(arena, items);
}

static const Value *map_to_value(Arena *arena, const Yaml *map)
{
    Members members = {0};
    EACH (entry, map->entries) {
        const Value *value = yaml_to_value(arena, entry->value);
        if (!value)
            return NULL;
        PUSH(arena, members, (Member){entry->name, value});
    }
    return value_object(arena, members);
}

const Value *yaml_to_value(Arena *arena, const Yaml *node)
{
    Number number;
    switch (node->kind) {
    case YAML_NULL:
        return value_null();
    case YAML_BOOL:
        return value_bool(node->truth);
    case YAML_NUMBER:
        return read_number(node, &number) ? value_number(arena, number) : NULL;
    case YAML_TEXT:
        return value_text_span(arena, node->text, node->length);
    case YAML_LIST:
        return list_to_value(arena, node);
    case YAML_MAP:
        return map_to_value(arena, node);
    }
    abort();
}
