#include "mutate/draft.h"

#include "base/json.h"

#include <string.h>

static Yaml *new_node(Arena *arena, YamlKind kind, const char *text)
{
    Yaml node = {.kind = kind, .text = text, .length = text ? strlen(text) : 0};
    return CLONE(arena, Yaml, &node);
}

const Yaml *draft_text(Arena *arena, const char *text)
{
    return new_node(arena, YAML_TEXT, text);
}

const Yaml *draft_value(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_LIST) {
        Yaml *list = new_node(arena, YAML_LIST, NULL);
        EACH (item, value->list)
            PUSH(arena, list->items, draft_value(arena, *item));
        return list;
    }
    if (value->kind == VALUE_OBJECT) {
        const Yaml *map = new_node(arena, YAML_MAP, NULL);
        EACH (member, value->object)
            map = draft_set(arena, map, member->name, draft_value(arena, member->value));
        return map;
    }
    if (value->kind == VALUE_TEXT)
        return CLONE(arena, Yaml,
                     (&(Yaml){.kind = YAML_TEXT, .text = value->text, .length = value->length}));
    YamlKind kind = value->kind == VALUE_NUMBER ? YAML_NUMBER
                    : value->kind == VALUE_BOOL ? YAML_BOOL
                                                : YAML_NULL;
    return new_node(arena, kind, json_compact(arena, value));
}

static Yaml *map_copy(Arena *arena, const Yaml *map)
{
    if (!map || map->kind != YAML_MAP)
        return new_node(arena, YAML_MAP, NULL);
    Yaml *copy = CLONE(arena, Yaml, map);
    UNSHARE(arena, copy->entries);
    return copy;
}

const Yaml *draft_set(Arena *arena, const Yaml *map, const char *key, const Yaml *value)
{
    const Yaml *old = yaml_get(map, key);
    if (old == value)
        return map;
    Yaml *copy = map_copy(arena, map);
    if (!old) {
        PUSH(arena, copy->entries, (YamlEntry){key, draft_text(arena, key), value});
        return copy;
    }
    copy->entries.count = 0;
    EACH (entry, map->entries) {
        const Yaml *kept = string_equal(entry->name, key) ? value : entry->value;
        if (kept)
            PUSH(arena, copy->entries, (YamlEntry){entry->name, entry->key, kept});
    }
    return copy;
}

const Yaml *draft_set_unless_empty(Arena *arena, const Yaml *map, const char *key,
                                   const Yaml *value)
{
    if (value == yaml_get(map, key))
        return map;
    bool is_empty =
        value && (value->kind == YAML_MAP ? !value->entries.count : !draft_count(value));
    return draft_set(arena, map, key, is_empty ? NULL : value);
}

const Yaml *draft_rename(Arena *arena, const Yaml *map, const char *key, const char *new_key)
{
    if (!yaml_get(map, key) || string_equal(key, new_key))
        return map;
    Yaml *copy = map_copy(arena, map);
    EACH (entry, copy->entries) {
        if (!string_equal(entry->name, key))
            continue;
        Yaml *renamed = new_node(arena, YAML_TEXT, new_key);
        renamed->span = entry->key->span;
        *entry = (YamlEntry){new_key, renamed, entry->value};
    }
    return copy;
}

uint32_t draft_count(const Yaml *list)
{
    if (!list || list->kind == YAML_NULL)
        return 0;
    return list->kind == YAML_LIST ? list->items.count : 1;
}

const Yaml *draft_item(const Yaml *list, uint32_t index)
{
    if (index >= draft_count(list))
        return NULL;
    return list->kind == YAML_LIST ? list->items.items[index] : list;
}

const Yaml *draft_set_item(Arena *arena, const Yaml *list, uint32_t index, const Yaml *item)
{
    if (draft_item(list, index) == item)
        return list;
    uint32_t count = draft_count(list);
    bool is_list = list && list->kind == YAML_LIST;
    if (!is_list && index < count && item)
        return item;
    Yaml *copy = is_list ? CLONE(arena, Yaml, list) : new_node(arena, YAML_LIST, NULL);
    copy->items.items = NEW_ARRAY(arena, const Yaml *, count + 1);
    copy->items.capacity = count + 1;
    copy->items.count = 0;
    for (uint32_t i = 0; i <= count; i++) {
        const Yaml *kept = i == index ? item : draft_item(list, i);
        if (kept)
            PUSH(arena, copy->items, kept);
    }
    return copy;
}

const Yaml *draft_append(Arena *arena, const Yaml *list, const Yaml *item)
{
    return draft_set_item(arena, list, draft_count(list), item);
}

uint32_t draft_find(const Yaml *list, const char *name)
{
    uint32_t index = 0;
    for (const Yaml *item; (item = draft_item(list, index)); index++) {
        const Yaml *named = item->kind == YAML_MAP ? yaml_get(item, "name") : item;
        if (named && string_equal(named->text, name))
            break;
    }
    return index;
}

const Yaml *draft_remove_text(Arena *arena, const Yaml *list, const char *text)
{
    for (uint32_t index; (index = draft_find(list, text)) < draft_count(list);)
        list = draft_set_item(arena, list, index, NULL);
    return list;
}

void draft_write_flow(Text *out, const Yaml *node)
{
    switch (node->kind) {
    case YAML_NULL:
        text_add(out, "null");
        break;
    case YAML_BOOL:
    case YAML_NUMBER:
        text_add(out, node->text);
        break;
    case YAML_TEXT:
        yaml_write_flow(out, value_text_span(out->arena, node->text, node->length));
        break;
    case YAML_LIST:
        text_add_char(out, '[');
        EACH (item, node->items) {
            text_add(out, item == node->items.items ? "" : ", ");
            draft_write_flow(out, *item);
        }
        text_add_char(out, ']');
        break;
    case YAML_MAP:
        text_add_char(out, '{');
        EACH (entry, node->entries) {
            text_add(out, entry == node->entries.items ? "" : ", ");
            draft_write_flow(out, entry->key);
            text_add(out, ": ");
            draft_write_flow(out, entry->value);
        }
        text_add_char(out, '}');
        break;
    }
}
