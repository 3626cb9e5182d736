/* Descends a predicate's YAML beside its two trees. Wherever the spelling cannot be followed, the
 * document form of the new node stands in. */
#include "model/print.h"
#include "model/spelling.h"
#include "mutate/respell.h"

#include <string.h>

static bool is_one_of(const char *key, const char *first, const char *second, const char *third)
{
    return string_equal(key, first) || string_equal(key, second) || string_equal(key, third);
}

static bool same_operand(const Operand *left, const Operand *right)
{
    return left->kind == right->kind && left->literal == right->literal &&
           left->path == right->path && left->offset == right->offset && left->expr == right->expr;
}

static bool same_left(const Pred *old, const Pred *new, PredKind kind)
{
    return old->kind == kind && new->kind == kind &&same_operand(&old->left, &new->left);
}

static bool changes_operator_only(const Pred *old, const Pred *new)
{
    return same_left(old, new, PRED_COMPARE) && same_operand(&old->right, &new->right);
}

static bool changes_number_only(const Pred *old, const Pred *new)
{
    return same_left(old, new, PRED_COMPARE) &&
           old->comparison == new->comparison &&new->right.kind ==
               OPERAND_LITERAL &&new->right.literal->kind == VALUE_NUMBER;
}

static bool changes_connective_only(const Pred *old, const Pred *new)
{
    return (old->kind == PRED_ALL || old->kind == PRED_ANY) &&
           new->kind != old->kind &&new->children.items == old->children.items;
}

/* The index of the one child that `new` lacks, or the count. */
static uint32_t dropped_child(const Pred *old, const Pred *new)
{
    Preds before = old->children;
    Preds after = before.count == 2 ? (Preds){.items = &new, .count = 1} : new->children;
    if (after.count + 1 != before.count || (before.count > 2 && new->kind != old->kind))
        return before.count;
    uint32_t dropped = 0;
    while (dropped < after.count && before.items[dropped] == after.items[dropped])
        dropped++;
    for (uint32_t i = dropped; i < after.count; i++)
        if (before.items[i + 1] != after.items[i])
            return before.count;
    return dropped;
}

static bool has_same_shape(const Pred *old, const Pred *new)
{
    return old->kind == new->kind && old->children.count == new->children.count;
}

static const Yaml *negation(Arena *arena, const Yaml *node)
{
    if (node->kind == YAML_TEXT)
        return draft_text(arena, arena_format(arena, "not %s", node->text));
    return draft_set(arena, NULL, "not", node);
}

/* `inner` spells what `old` negates. */
static const Yaml *respell_negated(Arena *arena, const Yaml *inner, const Pred *old,
                                   const Pred *new)
{
    return respell_predicate(arena, inner, old->children.items[0],
                             new->kind == PRED_NOT ? new->children.items[0] : new);
}

static const Yaml *respell_compact(Arena *arena, const char *text, const Pred *old, const Pred *new)
{
    if (old->kind == PRED_NOT && string_starts_with(text, "not ")) {
        const Yaml *inner =
            respell_negated(arena, draft_text(arena, text + strlen("not ")), old, new);
        return new->kind == PRED_NOT ? negation(arena, inner) : inner;
    }
    /* Only a call on the left can put a quote before the operator. */
    int before = (int)strcspn(text, "<>=!'\"");
    const char *symbol = comparison_symbol(old->comparison);
    if (old->kind != PRED_COMPARE || !string_starts_with(text + before, symbol))
        return NULL;
    const char *right = text + before + strlen(symbol);
    if (changes_operator_only(old, new))
        return draft_text(arena, arena_format(arena, "%.*s%s%s", before, text,
                                              comparison_symbol(new->comparison), right));
    if (!changes_number_only(old, new))
        return NULL;
    int kept = (int)(right - text) + (int)strspn(right, " ");
    return draft_text(arena, arena_format(arena, "%.*s%s", kept, text,
                                          draft_value(arena, new->right.literal)->text));
}

/* The children of a connective of this kind. */
static const Yaml *respell_children(Arena *arena, const Yaml *list, PredKind kind, const Pred *old,
                                    const Pred *new)
{
    uint32_t count = draft_count(list);
    if (count == 1)
        return draft_set_item(arena, list, 0,
                              respell_predicate(arena, draft_item(list, 0), old, new));
    if (old->kind != kind || old->children.count != count)
        return NULL;
    uint32_t dropped = dropped_child(old, new);
    if (dropped < count)
        return draft_set_item(arena, list, dropped, NULL);
    if (!has_same_shape(old, new))
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        list = draft_set_item(arena, list, i,
                              respell_predicate(arena, draft_item(list, i), old->children.items[i],
                                                new->children.items[i]));
    return list;
}

/* A mapping's children go in key order, so a new key must sort where the old one did. */
static const Yaml *renamed_in_order(Arena *arena, const Yaml *map, const char *key,
                                    const char *new_key)
{
    EACH (entry, map->entries)
        if (!string_equal(entry->name, key) &&
            (string_equal(entry->name, new_key) ||
             (strcmp(entry->name, key) < 0) != (strcmp(entry->name, new_key) < 0)))
            return NULL;
    return draft_rename(arena, map, key, new_key);
}

static const Yaml *with_value(Arena *arena, const Yaml *map, const char *key, const Yaml *value)
{
    return value ? draft_set(arena, map, key, value) : NULL;
}

static const char *operator_like(const char *written, Comparison comparison)
{
    return strchr("<>=!", written[0]) ? comparison_symbol(comparison)
                                      : comparison_keyword(comparison);
}

/* Each gives the whole mapping with that entry respelled, or NULL. */
typedef const Yaml *EntrySpeller(Arena *arena, const Yaml *map, const YamlEntry *entry,
                                 const Pred *old, const Pred *new);

static const Yaml *respell_entries(Arena *arena, const Yaml *map, const Pred *old, const Pred *new,
                                   EntrySpeller *respell)
{
    uint32_t count = map->entries.count;
    if (count == 1)
        return respell(arena, map, &map->entries.items[0], old, new);
    if (old->kind != PRED_ALL || old->children.count != count)
        return NULL;
    Yaml sorted = *map;
    UNSHARE(arena, sorted.entries);
    SORT(sorted.entries, compare_leading_strings, NULL);
    uint32_t dropped = dropped_child(old, new);
    if (dropped < count)
        return draft_set(arena, map, sorted.entries.items[dropped].name, NULL);
    if (!has_same_shape(old, new))
        return NULL;
    for (uint32_t i = 0; i < count && map; i++)
        if (old->children.items[i] != new->children.items[i])
            map = respell(arena, map, &sorted.entries.items[i], old->children.items[i],
                          new->children.items[i]);
    return map;
}

static const Yaml *respell_operator(Arena *arena, const Yaml *map, const YamlEntry *entry,
                                    const Pred *old, const Pred *new)
{
    if (string_equal(entry->name, "trimmed"))
        return with_value(arena, map, entry->name,
                          respell_entries(arena, entry->value, old, new, respell_operator));
    if (changes_operator_only(old, new))
        return renamed_in_order(arena, map, entry->name,
                                operator_like(entry->name, new->comparison));
    if (changes_number_only(old, new))
        return draft_set(arena, map, entry->name, draft_value(arena, new->right.literal));
    if (same_left(old, new, PRED_TEXT) && old->text_test != TEXT_EQUALS &&
        new->text_test != TEXT_EQUALS && same_operand(&old->right, &new->right))
        return renamed_in_order(arena, map, entry->name, text_test_keyword(new));
    return NULL;
}

static const Yaml *respell_window(Arena *arena, const Yaml *window, const Pred *old,
                                  const Pred *new)
{
    if (!same_left(old, new, PRED_WINDOW))
        return NULL;
    bool moves_start = old->window.from != new->window.from;
    const char *time = window_time(arena, moves_start ? new->window.from : new->window.to);
    return draft_set(arena, window, moves_start ? "from" : "to", draft_text(arena, time));
}

static const Yaml *respell_value(Arena *arena, const char *key, const Yaml *value, const Pred *old,
                                 const Pred *new)
{
    bool stays_negated = old->kind == PRED_NOT && new->kind == PRED_NOT;
    if (is_one_of(key, "all", "and", "all_of"))
        return respell_children(arena, value, PRED_ALL, old, new);
    if (is_one_of(key, "any", "or", NULL))
        return respell_children(arena, value, PRED_ANY, old, new);
    if (is_one_of(key, "none", "none_of_these", NULL))
        return stays_negated ? respell_children(arena, value, PRED_ANY, old->children.items[0],
                                                new->children.items[0])
                             : NULL;
    if (string_equal(key, "not"))
        return stays_negated ? respell_negated(arena, value, old, new) : NULL;
    if (is_one_of(key, "forall", "exists", NULL))
        return same_left(old, new, old->kind) && old->binder == new->binder
                   ? draft_set(arena, value, "that",
                               respell_predicate(arena, yaml_get(value, "that"),
                                                 old->children.items[0], new->children.items[0]))
                   : NULL;
    if (old->kind == PRED_WINDOW)
        return respell_window(arena, value, old, new);
    if (yaml_get(value, "op"))
        return changes_operator_only(old, new)
                   ? draft_set(arena, value, "op",
                               draft_text(arena, comparison_keyword(new->comparison)))
                   : NULL;
    return value->kind == YAML_MAP ? respell_entries(arena, value, old, new, respell_operator)
                                   : NULL;
}

static const Yaml *respell_entry(Arena *arena, const Yaml *map, const YamlEntry *entry,
                                 const Pred *old, const Pred *new)
{
    const char *key = entry->name;
    bool names_connective =
        is_one_of(key, "all", "and", "all_of") || is_one_of(key, "any", "or", NULL);
    if (names_connective && draft_count(entry->value) > 1 && changes_connective_only(old, new))
        return renamed_in_order(arena, map, key, new->kind == PRED_ALL ? "all" : "any");
    if (is_one_of(key, "none", "none_of_these", NULL) && draft_count(entry->value) > 1 &&
        new == old->children.items[0])
        return renamed_in_order(arena, map, key, "any");
    if (string_equal(key, "not") && map->entries.count == 1 && old->kind == PRED_NOT &&
        new->kind != PRED_NOT)
        return respell_negated(arena, entry->value, old, new);
    return with_value(arena, map, key, respell_value(arena, key, entry->value, old, new));
}

const Yaml *respell_predicate(Arena *arena, const Yaml *node, const Pred *old, const Pred *new)
{
    if (old == new)
        return node;
    if (new->kind == PRED_NOT &&new->children.items[0] == old)
        return negation(arena, node);
    const Yaml *spelled = NULL;
    if (node->kind == YAML_TEXT)
        spelled = respell_compact(arena, node->text, old, new);
    else if (node->kind == YAML_MAP)
        spelled = respell_entries(arena, node, old, new, respell_entry);
    else if (node->kind == YAML_LIST && node->items.count > 1 && changes_connective_only(old, new))
        spelled = draft_set(arena, NULL, "any", node);
    else if (node->kind == YAML_LIST)
        spelled = respell_children(arena, node, PRED_ALL, old, new);
    return spelled ? spelled : draft_value(arena, pred_document(arena, new));
}
