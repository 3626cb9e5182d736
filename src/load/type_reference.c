/* Type spellings to types, one object for each, and the fields that carry them. */
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

enum { WRAPPER_LIMIT = 32 };

static Map *spellings(Loader *loader)
{
    return &loader->spec->by_name[DECLARATION_TYPE];
}

void load_primitives(Loader *loader)
{
    for (TypeKind kind = TYPE_STRING; kind <= TYPE_JSON; kind++) {
        const Type *type = type_primitive(kind);
        map_put(loader->arena, spellings(loader), name_intern(type->name), type);
    }
    loader->unknown = type_unknown();
}

bool load_is_unknown(const Loader *loader, const Type *type)
{
    return type_base(type) == loader->unknown;
}

bool load_is_scalar(const Loader *loader, const Type *type)
{
    const Type *base = type_base(type);
    return base->kind < TYPE_JSON || base->kind == TYPE_ENUM || base == loader->unknown;
}

static Type *intern_type(Loader *loader, const char *spelling, Type shape)
{
    shape.name = name_intern(spelling);
    Type *type = map_get(spellings(loader), shape.name);
    if (!type) {
        type = CLONE(loader->arena, Type, &shape);
        map_put(loader->arena, spellings(loader), type->name, type);
    }
    return type;
}

static const Type *wrap(Loader *loader, TypeKind kind, const Type *key, const Type *of)
{
    if (of == loader->unknown || key == loader->unknown)
        return loader->unknown;
    const char *spelling = key ? arena_format(loader->scratch, "Map<%s, %s>", key->name, of->name)
                               : arena_format(loader->scratch, "%s<%s>",
                                              kind == TYPE_LIST ? "List" : "Optional", of->name);
    return intern_type(loader, spelling, (Type){.kind = kind, .key = key, .of = of});
}

const Type *load_optional_of(Loader *loader, const Type *type)
{
    return type->kind == TYPE_OPTIONAL ? type : wrap(loader, TYPE_OPTIONAL, NULL, type);
}

Type *load_state_type(Loader *loader, const Declaration *entity)
{
    return intern_type(
        loader, arena_format(loader->scratch, "%s.State", entity->name),
        (Type){.kind = TYPE_ENUM, .state_of = entity->object, .span = entity->node->span});
}

const Type *load_record_type(Loader *loader, Name name, Fields fields)
{
    Type type = {.kind = TYPE_STRUCT, .name = name, .fields = fields};
    return CLONE(loader->arena, Type, &type);
}

static const Type *named_type(Loader *loader, Name name, Span span)
{
    const Type *known = map_get(spellings(loader), name);
    if (known && known->kind <= TYPE_JSON)
        return known;
    if (string_ends_with(name, ".State") && !load_find(loader, DECLARATION_TYPE, name)) {
        Name owner = name_intern_span(name, strlen(name) - strlen(".State"));
        Declaration *entity = load_find(loader, DECLARATION_ENTITY, owner);
        if (entity)
            return load_use(loader, entity) ? load_state_type(loader, entity) : loader->unknown;
    }
    const Type *type = load_named(loader, DECLARATION_TYPE, name, span);
    return type ? type : loader->unknown;
}

static bool skip_mark(const char **cursor, char mark)
{
    *cursor += strspn(*cursor, " \t\n");
    if (**cursor != mark)
        return false;
    (*cursor)++;
    return true;
}

static void check_key(Loader *loader, const Type *key, Span span)
{
    bool is_unfit = key->kind == TYPE_BINARY64 || (key->kind >= TYPE_JSON && key->kind <= TYPE_MAP);
    if (is_unfit && key != loader->unknown)
        load_error(loader, span, FAULT_MISMATCH, "%s cannot be the key of a Map", key->name);
}

/* NULL if the spelling does not parse. */
static const Type *parse_type(Loader *loader, const char **cursor, Span span, unsigned depth)
{
    *cursor += strspn(*cursor, " \t\n");
    size_t length = strcspn(*cursor, "<>, \t\n");
    Name name = name_intern_span(*cursor, length);
    *cursor += length;
    if (!length || depth > WRAPPER_LIMIT)
        return NULL;
    if (!skip_mark(cursor, '<'))
        return named_type(loader, name, span);
    int wrapper = word_index(name, KEYS("Optional", "List", "Map"));
    if (wrapper < 0)
        return NULL;
    TypeKind kind = (const TypeKind[]){TYPE_OPTIONAL, TYPE_LIST, TYPE_MAP}[wrapper];
    const Type *key = NULL;
    if (kind == TYPE_MAP) {
        key = parse_type(loader, cursor, span, depth + 1);
        if (!key || !skip_mark(cursor, ','))
            return NULL;
        check_key(loader, key, span);
    }
    const Type *of = parse_type(loader, cursor, span, depth + 1);
    return of && skip_mark(cursor, '>') ? wrap(loader, kind, key, of) : NULL;
}

const Type *load_type(Loader *loader, const Yaml *node)
{
    const char *cursor = shape_text(loader, node);
    if (!cursor)
        return loader->unknown;
    const Type *type = parse_type(loader, &cursor, node->span, 0);
    if (type && skip_mark(&cursor, '\0'))
        return type;
    load_error_in(loader, "SPEC", node->span, FAULT_MISMATCH,
                  "`%s` is not a type: write a name, Optional<T>, List<T> or Map<K, T>, at most %d "
                  "deep",
                  node->text, WRAPPER_LIMIT);
    if (strchr(node->text, '<') && !strchr(node->text, '>'))
        load_hint(loader, "inside { } or [ ], quote a type that holds a comma");
    return loader->unknown;
}

static Presence read_presence(Loader *loader, const Yaml *node, const Type *type)
{
    int choice = shape_choice(loader, node,
                              KEYS("null_when_absent", "omitted_when_absent", "omitted_or_null"));
    if (choice >= 0 && type->kind != TYPE_OPTIONAL && type != loader->unknown)
        load_error(loader, node->span, FAULT_MISMATCH,
                   "`presence` needs an Optional field, and this one is %s", type->name);
    return (Presence)(PRESENCE_NULL_WHEN_ABSENT + choice);
}

bool load_field(Loader *loader, const Yaml *node, const char *const *keys, Field *field)
{
    if (!shape_map(loader, node, keys ? keys : KEYS(FIELD_KEYS)))
        return false;
    shape_prose(loader, node);
    field->name = shape_name(loader, shape_need(loader, node, "name"), NAME_FIELD);
    field->type = load_type(loader, shape_need(loader, node, "type"));
    field->presence = read_presence(loader, shape_get(node, "presence"), field->type);
    field->span = node->span;
    return field->name != NULL;
}

void load_fields_into(Loader *loader, Fields *fields, const Yaml *list, const char *const *keys)
{
    Map seen = {0};
    EACH (field, *fields)
        map_put(loader->scratch, &seen, field->name, field->name);
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        Field field = {.index = fields->count};
        if (!load_field(loader, *node, keys, &field) ||
            !load_name_is_new(loader, &seen, field.name, yaml_get(*node, "name")->span, "field"))
            continue;
        const Yaml *example = keys ? shape_get(*node, "example") : NULL;
        if (example)
            field.example = load_literal(loader, example, field.type);
        PUSH(loader->arena, *fields, field);
    }
}

Fields load_fields(Loader *loader, const Yaml *list)
{
    Fields fields = {0};
    load_fields_into(loader, &fields, list, NULL);
    return fields;
}

bool load_ignores_undeclared(Loader *loader, const Yaml *map)
{
    return shape_choice(loader, shape_get(map, "undeclared_fields"), KEYS("refused", "ignored")) ==
           1;
}
