#include "load/shape.h"

#include "base/instant.h"

#include <stdlib.h>
#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

const Yaml *shape_get(const Yaml *map, const char *key)
{
    const Yaml *value = map ? yaml_get(map, key) : NULL;
    return value && value->kind != YAML_NULL ? value : NULL;
}

void shape_break(Loader *loader)
{
    loader->current->is_broken = true;
    load_withhold(loader);
}

const Yaml *shape_need(Loader *loader, const Yaml *map, const char *key)
{
    const Yaml *value = shape_get(map, key);
    if (value || !map)
        return value;
    shape_break(loader);
    load_error_in(loader, "SPEC", shape_key_span(map, key), FAULT_MISSING, "`%s` is required here",
                  key);
    return NULL;
}

Span shape_key_span(const Yaml *map, const char *key)
{
    if (map->kind == YAML_MAP)
        EACH (entry, map->entries)
            if (string_equal(entry->name, key))
                return entry->key->span;
    return map->span;
}

void shape_mismatch(Loader *loader, const Yaml *node, const char *expected)
{
    shape_break(loader);
    load_error_in(loader, "SPEC", node->span, FAULT_MISMATCH, "expected %s, found %s", expected,
                  yaml_kind_name(node->kind));
}

int word_index(const char *word, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (word[0] == words[i][0] && strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

Strings word_list(Arena *arena, const char *const *words)
{
    Strings list = {0};
    for (; *words; words++)
        PUSH(arena, list, *words);
    return list;
}

/* True if the word looks like a misspelling of one of them. */
static bool offer_words(Loader *loader, const char *wrong, const char *const *words)
{
    Strings list = word_list(loader->scratch, words);
    if (name_nearest(wrong, list)) {
        load_suggest(loader, wrong, list);
        return true;
    }
    load_hint(loader, arena_format(loader->scratch, "expected one of: %s",
                                   strings_join(loader->scratch, list, ", ")));
    return false;
}

bool shape_map(Loader *loader, const Yaml *node, const char *const *allowed)
{
    Entries entries = shape_entries(loader, node);
    bool is_readable = node && node->kind == YAML_MAP;
    EACH (entry, entries) {
        if (word_index(entry->name, allowed) >= 0)
            continue;
        load_error_in(loader, "SPEC", entry->key->span, FAULT_UNDECLARED, "unknown key `%s`",
                      entry->name);
        if (offer_words(loader, entry->name, allowed)) {
            shape_break(loader);
            is_readable = false;
        }
    }
    return is_readable;
}

Entries shape_entries(Loader *loader, const Yaml *node)
{
    if (node && node->kind == YAML_MAP)
        return (Entries){.items = node->entries.items, .count = node->entries.count};
    if (node)
        shape_mismatch(loader, node, "a mapping");
    return (Entries){0};
}

Nodes shape_list(Loader *loader, const Yaml *node)
{
    if (node && node->kind == YAML_LIST)
        return (Nodes){.items = node->items.items, .count = node->items.count};
    if (node)
        shape_mismatch(loader, node, "a list");
    return (Nodes){0};
}

Nodes shape_one_or_many(Loader *loader, const Yaml *node)
{
    if (!node || node->kind == YAML_LIST)
        return shape_list(loader, node);
    Nodes one = {0};
    PUSH(loader->scratch, one, node);
    return one;
}

bool shape_is_scalar(const Yaml *node)
{
    return node->kind == YAML_TEXT || node->kind == YAML_NUMBER || node->kind == YAML_BOOL;
}

bool shape_is_word(const Yaml *node, const char *word)
{
    return node && node->kind == YAML_TEXT && string_equal(node->text, word);
}

const char *shape_text(Loader *loader, const Yaml *node)
{
    if (node && shape_is_scalar(node))
        return node->text;
    if (node)
        shape_mismatch(loader, node, "text");
    return NULL;
}

/* Past one character of `first` and any number of `rest`; NULL if the text starts otherwise. */
static const char *skip_word(const char *text, const char *first, const char *rest)
{
    return *text && strchr(first, *text) ? text + 1 + strspn(text + 1, rest) : NULL;
}

static const char *skip_segment(const char *text)
{
    return skip_word(text, LOWER UPPER, LOWER UPPER DIGITS "_-");
}

static const char *skip_name(const char *text, NameKind kind)
{
    switch (kind) {
    case NAME_ANY:
        return text + strlen(text);
    case NAME_SEGMENT:
        return skip_segment(text);
    case NAME_FIELD:
        return skip_word(text + strspn(text, "_"), LOWER UPPER, LOWER UPPER DIGITS "_");
    case NAME_STATE:
        return skip_word(text, UPPER, LOWER UPPER DIGITS);
    case NAME_QUALIFIED:
        text = skip_segment(text);
        while (text && *text == '.')
            text = skip_segment(text + 1);
        return text;
    case NAME_KEBAB:
        text = skip_word(text, LOWER, LOWER DIGITS);
        while (text && *text == '-')
            text = skip_word(text + 1, LOWER DIGITS, LOWER DIGITS);
        return text;
    }
    abort();
}

bool name_fits(const char *text, NameKind kind)
{
    const char *end = skip_name(text, kind);
    return end && !*end;
}

Name shape_name(Loader *loader, const Yaml *node, NameKind kind)
{
    static const char *const rules[] = {
        [NAME_ANY] = "text without a NUL character",
        [NAME_QUALIFIED] = "words joined by dots, such as shop.orders.Order",
        [NAME_SEGMENT] = "a letter, then letters, digits, `_` and `-`",
        [NAME_FIELD] = "a letter, then letters, digits and `_`",
        [NAME_STATE] = "a capital letter, then letters and digits",
        [NAME_KEBAB] = "lower-case words joined by `-`, such as not-found",
    };
    const char *text = shape_text(loader, node);
    if (!text)
        return NULL;
    if (skip_name(text, kind) != text + node->length)
        load_error_in(loader, "SPEC", node->span, FAULT_MISMATCH,
                      "`%s` is not a valid name here: write %s", text, rules[kind]);
    return name_intern(text);
}

bool shape_flag(Loader *loader, const Yaml *node)
{
    if (node && node->kind != YAML_BOOL)
        shape_mismatch(loader, node, "true or false");
    return node && node->kind == YAML_BOOL && node->truth;
}

bool shape_integer(Loader *loader, const Yaml *node, int64_t *integer)
{
    Number number;
    if (!node)
        return false;
    if (node->kind == YAML_NUMBER && number_parse(node->text, node->length, &number) &&
        number_to_int64(number, integer))
        return true;
    shape_mismatch(loader, node, "a whole number of at most 64 bits");
    return false;
}

int shape_choice(Loader *loader, const Yaml *node, const char *const *choices)
{
    const char *word = shape_text(loader, node);
    int index = word ? word_index(word, choices) : -1;
    if (word && index < 0) {
        shape_break(loader);
        load_error_in(loader, "SPEC", node->span, FAULT_MISMATCH, "`%s` is not allowed here", word);
        offer_words(loader, word, choices);
    }
    return index;
}

int64_t shape_seconds(Loader *loader, const Yaml *node)
{
    const char *text = shape_text(loader, node);
    Number number;
    int64_t seconds = 0;
    if (!text || (duration_parse(text, node->length, &number) &&
                  number_to_int64(number, &seconds) && seconds > 0))
        return seconds;
    load_error(loader, node->span, FAULT_MISMATCH,
               "`%s` is not a positive number of seconds, such as PT30S", text);
    return 0;
}

void shape_prose(Loader *loader, const Yaml *map)
{
    const Yaml *naming = shape_get(map, "naming");
    if (shape_map(loader, naming, KEYS("wire", "display", "summary", "code")))
        EACH (entry, naming->entries)
            shape_text(loader, shape_get(naming, entry->name));
    shape_text(loader, shape_get(map, "summary"));
    Nodes references = shape_list(loader, shape_get(map, "refs"));
    EACH (reference, references) {
        if ((*reference)->kind == YAML_MAP)
            shape_map(loader, *reference, KEYS("provider", "reference"));
        else
            shape_text(loader, *reference);
    }
}
