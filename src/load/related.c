/* References to other rows, and the value sources that read such rows. */
#include "load/entities.h"
#include "load/outcome.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

static const char *input_spelled_by(const Yaml *node)
{
    bool is_input = node && node->kind == YAML_TEXT && string_starts_with(node->text, "input.");
    return is_input ? node->text : NULL;
}

/* The input that a creation's events carry as the new row's identity, as it is spelled. */
static const char *input_of_creation(const Outcome *outcome)
{
    const Yaml *payload = shape_get(outcome->node, "payload");
    if (outcome->action != ACTION_CREATES || !outcome->instance || !payload ||
        payload->kind != YAML_MAP)
        return NULL;
    EACH (event, payload->entries) {
        const char *input = input_spelled_by(shape_get(event->value, outcome->instance));
        if (input)
            return input;
    }
    return NULL;
}

/* An input refers to what the slot that the outcome keeps it in refers to. */
static const Entity *settled_by(const Loader *loader, const Outcome *outcome, const Path *input)
{
    const Entity *entity = outcome->entity;
    const Entity *related = NULL;
    const Yaml *sets = shape_get(outcome->node, "sets");
    if (entity && sets && sets->kind == YAML_MAP)
        EACH (entry, sets->entries)
            if (!related && string_equal(input_spelled_by(entry->value), input->text))
                related = load_related_entity(loader, fields_find(entity->slots, entry->name));
    bool is_identity = string_equal(input_of_creation(outcome), input->text) ||
                       (outcome->instance_input && outcome->instance_input->name == input->head);
    if (related || !entity || !is_identity)
        return related;
    return load_related_entity(loader, &entity->slots.items[SLOT_IDENTITY]);
}

static const Entity *settled_for_input(const Branch *branch, const Path *input)
{
    const Command *command = branch->outcome->command;
    if (load_identified_by(branch->loader, input->type).count < 2)
        return NULL;
    const Entity *entity = settled_by(branch->loader, branch->outcome, input);
    EACH (sibling, branch->siblings)
        if (!entity)
            entity = settled_by(branch->loader, *sibling, input);
    if (entity || !command->subject_entity)
        return entity;
    if (input->head == command->subject_input->name && !input->segments.count)
        return command->subject_entity;
    return load_related_entity(branch->loader,
                               fields_find(command->subject_entity->slots, input->head));
}

static bool finish_via(Loader *loader, const Path *path, const Entity *settled, Span span, Via *via)
{
    *via = (Via){.path = path};
    Name name =
        path->segments.count ? path->segments.items[path->segments.count - 1].name : path->head;
    via->entity = load_referenced_entity(loader, path->type, name, settled, span);
    return via->entity != NULL;
}

static bool read_stored_via(Loader *loader, const Entity *holder, Root root, const Yaml *node,
                            Via *via)
{
    const char *text = shape_text(loader, node);
    Scope scope = {.bare_root = root};
    scope.fields[root] = &holder->slots;
    const Path *path = text ? load_path(loader, &scope, text, node->span, FAULT_UNDECLARED) : NULL;
    if (!path)
        return false;
    const Field *slot = path->segments.count ? NULL : &holder->slots.items[path->index];
    return finish_via(loader, path, load_related_entity(loader, slot), node->span, via);
}

bool load_row_via(Loader *loader, const Entity *holder, const Yaml *node, Via *via)
{
    return read_stored_via(loader, holder, ROOT_ROW, node, via);
}

/* A row that is being created holds what its `sets` copies from the input. */
static const char *input_behind(const Branch *branch, const Yaml *node)
{
    if (input_spelled_by(node) || branch->outcome->action != ACTION_CREATES)
        return input_spelled_by(node);
    const Entity *entity = branch->outcome->entity;
    const char *field = name_last_segment(node->text);
    if (entity && string_equal(field, entity->slots.items[SLOT_IDENTITY].name) &&
        input_of_creation(branch->outcome))
        return input_of_creation(branch->outcome);
    return input_spelled_by(shape_get(shape_get(branch->node, "sets"), field));
}

bool load_via(const Branch *branch, const Yaml *node, Via *via)
{
    Loader *loader = branch->loader;
    if (!shape_text(loader, node))
        return false;
    const char *input = input_behind(branch, node);
    if (!input)
        return load_needs_subject(branch, node->span, FAULT_UNOBSERVABLE, node->text) &&
               read_stored_via(loader, branch->subject, ROOT_SUBJECT, node, via);
    const Path *path = load_path(loader, &branch->scope, input, node->span, FAULT_UNDECLARED);
    return path && finish_via(loader, path, settled_for_input(branch, path), node->span, via);
}

SortKeys load_sort_keys(Loader *loader, const Yaml *list, Fields fields, Name owner)
{
    SortKeys keys = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        const char *text = shape_text(loader, *node);
        if (!text)
            continue;
        size_t length = strcspn(text, " \t");
        const char *word = text + length + strspn(text + length, " \t");
        int direction = word_index(word, KEYS("", "asc", "ascending", "desc", "descending"));
        SortKey key = {.name = name_intern_span(text, length),
                       .descends = direction > 2,
                       .span = (*node)->span,
                       .node = *node};
        if (direction < 0)
            load_error_in(loader, "SPEC", key.span, FAULT_MISMATCH,
                          "`%s` is not a direction: write asc or desc", word);
        const Field *field = load_field_named(loader, fields, key.name, key.span, FAULT_UNDECLARED,
                                              "a field", owner);
        if (!field)
            continue;
        key.index = field->index;
        PUSH(loader->arena, keys, key);
    }
    return keys;
}

static bool read_slot(Loader *loader, const Entity *entity, const Yaml *node, Source *source)
{
    if (node)
        source->slot = load_field_named(loader, entity->slots, shape_name(loader, node, NAME_ANY),
                                        node->span, FAULT_UNDECLARED, "a field", entity->name);
    source->type = source->slot ? source->slot->type : NULL;
    return source->slot != NULL;
}

static bool read_hops(const Branch *branch, const Yaml *node, Source *source)
{
    Loader *loader = branch->loader;
    if (!shape_map(loader, node, KEYS("via", "field")))
        return false;
    source->kind = SOURCE_RELATED;
    Nodes hops = shape_one_or_many(loader, shape_get(node, "via"));
    bool may_be_absent = false;
    Via via = {0};
    EACH (hop, hops) {
        if (via.entity ? !load_row_via(loader, via.entity, *hop, &via)
                       : !load_via(branch, *hop, &via))
            return false;
        if (type_base(via.path->type)->kind == TYPE_LIST) {
            load_error(loader, (*hop)->span, FAULT_MISMATCH, "`%s` is %s, and names no single row",
                       via.path->text, via.path->type->name);
            return false;
        }
        may_be_absent |= type_is_optional(load_reached_type(loader, via.path));
        PUSH(loader->arena, source->hops, via);
    }
    if (!via.entity) {
        load_error(loader, node->span, FAULT_EMPTY, "`via` names no reference");
        return false;
    }
    if (!read_slot(loader, via.entity, shape_need(loader, node, "field"), source))
        return false;
    if (may_be_absent)
        source->type = load_optional_of(loader, source->type);
    return true;
}

static bool read_selected(Loader *loader, const Scope *scope, const Yaml *node, Source *source)
{
    if (!shape_map(loader, node, KEYS("entity", "where", "field", "order_by", "first", "ties")))
        return false;
    source->kind = SOURCE_SELECTED;
    const Entity *entity =
        load_reference(loader, DECLARATION_ENTITY, shape_need(loader, node, "entity"));
    if (!entity)
        return false;
    Scope rows = scope_over_rows(*scope, entity);
    const Yaml *order = shape_get(node, "order_by");
    source->entity = entity;
    source->where = load_predicate(loader, &rows, shape_need(loader, node, "where"));
    source->ranking = load_sort_keys(loader, order, entity->slots, entity->name);
    source->ties_unordered = shape_choice(loader, shape_get(node, "ties"), KEYS("unordered")) == 0;
    SortKeys keys = source->ranking;
    if (keys.count && keys.items[keys.count - 1].index != SLOT_IDENTITY && !source->ties_unordered)
        load_error(loader, order->span, FAULT_MISSING,
                   "the last key must be the identity, unless `ties: unordered` is given");
    return read_slot(loader, entity, shape_need(loader, node, order ? "first" : "field"), source) &&
           source->where;
}

bool load_related_source(const Branch *branch, const Scope *scope, const Yaml *node, Source *source)
{
    return shape_get(node, "via") ? read_hops(branch, node, source)
                                  : read_selected(branch->loader, scope, node, source);
}
