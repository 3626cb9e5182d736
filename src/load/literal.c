/* YAML read as a value of a given type. The YAML reader bounds the depth. */
#include "load/shape.h"
#include "load/types.h"
#include "model/conform.h"

#include <stdlib.h>
#include <string.h>

static const Value *read_value(Loader *loader, const Yaml *node, const Type *type);

Strings variant_names(Arena *arena, const Type *type)
{
    Strings names = {0};
    EACH (variant, type->variants)
        PUSH(arena, names, variant->name);
    return names;
}

static const Value *refuse_literal(Loader *loader, const Yaml *node, const Type *type)
{
    if (shape_is_scalar(node))
        load_error(loader, node->span, FAULT_MISMATCH, "`%s` is not a value of %s", node->text,
                   type->name);
    else
        load_error(loader, node->span, FAULT_MISMATCH, "expected a value of %s, found %s",
                   type->name, yaml_kind_name(node->kind));
    return NULL;
}

/* An optional minus, digits with no leading zero, and an optional fraction. */
static bool is_canonical_number(const char *text)
{
    text += *text == '-';
    size_t whole = strspn(text, "0123456789");
    if (!whole || (whole > 1 && *text == '0'))
        return false;
    text += whole;
    return !*text || (*text == '.' && text[1] && !text[1 + strspn(text + 1, "0123456789")]);
}

static const Value *read_number(Loader *loader, const Yaml *node, const Type *type)
{
    Number number;
    bool is_read = false;
    if (type_base(type)->kind == TYPE_BINARY64)
        is_read =
            node->kind == YAML_NUMBER && number_nearest_binary64(node->text, node->length, &number);
    else if (shape_is_scalar(node) && is_canonical_number(node->text))
        is_read = number_parse(node->text, node->length, &number);
    return is_read ? value_number(loader->arena, number) : refuse_literal(loader, node, type);
}

static const Value *read_boolean(Loader *loader, const Yaml *node, const Type *type)
{
    if (node->kind == YAML_BOOL)
        return value_bool(node->truth);
    if (shape_is_word(node, "true") || shape_is_word(node, "false"))
        return value_bool(shape_is_word(node, "true"));
    return refuse_literal(loader, node, type);
}

static const Value *read_text(Loader *loader, const Yaml *node, const Type *type)
{
    const Type *base = type_base(type);
    if (node->kind != YAML_TEXT) {
        refuse_literal(loader, node, type);
        if (shape_is_scalar(node))
            load_hint(loader, "quote it to make it text");
        return NULL;
    }
    if (base->kind != TYPE_ENUM || type_variant(base, node->text))
        return value_text_span(loader->arena, node->text, node->length);
    load_error(loader, node->span, FAULT_MISMATCH, "`%s` is not a variant of %s", node->text,
               base->name);
    load_suggest(loader, node->text, variant_names(loader->scratch, base));
    return NULL;
}

static const Value *read_list(Loader *loader, const Yaml *node, const Type *type)
{
    if (node->kind != YAML_LIST)
        return refuse_literal(loader, node, type);
    Values items = {0};
    EACH (item, node->items) {
        const Value *value = read_value(loader, *item, type_base(type)->of);
        if (!value)
            return NULL;
        PUSH(loader->arena, items, value);
    }
    return value_list(loader->arena, items);
}

/* NULL after an error. */
static const Type *member_type(Loader *loader, const Yaml *map, const Type *base,
                               const YamlEntry *entry)
{
    if (base->kind == TYPE_MAP)
        return base->of;
    if (base->kind == TYPE_STRUCT) {
        const Field *field = load_field_named(loader, base->fields, entry->name, entry->key->span,
                                              FAULT_MISMATCH, "a field", base->name);
        return field ? field->type : NULL;
    }
    const Yaml *label = shape_get(map, base->tag);
    const Variant *variant =
        label && shape_is_scalar(label) ? type_variant(base, label->text) : NULL;
    bool is_content = variant && variant->payload && entry->name == type_union_content_key(base);
    return is_content ? variant->payload : type_primitive(TYPE_JSON);
}

static const Value *read_object(Loader *loader, const Yaml *node, const Type *type)
{
    const Type *base = type_base(type);
    Members members = {0};
    if (base->shorthand && shape_is_scalar(node)) {
        const Value *value =
            read_value(loader, node, fields_find(base->fields, base->shorthand)->type);
        members_add(loader->arena, &members, base->shorthand, value);
        return value ? value_object(loader->arena, members) : NULL;
    }
    if (node->kind != YAML_MAP)
        return refuse_literal(loader, node, type);
    EACH (entry, node->entries) {
        const Type *of = member_type(loader, node, base, entry);
        const Value *value = of ? read_value(loader, entry->value, of) : NULL;
        if (!value)
            return NULL;
        PUSH(loader->arena, members, (Member){entry->name, value});
    }
    return value_object(loader->arena, members);
}

static const Value *read_value(Loader *loader, const Yaml *node, const Type *type)
{
    if (load_is_unknown(loader, type)) {
        load_withhold(loader);
        return NULL;
    }
    if (node->kind == YAML_NULL)
        return value_null();
    switch (type_base(type)->kind) {
    case TYPE_BOOLEAN:
        return read_boolean(loader, node, type);
    case TYPE_INTEGER:
    case TYPE_DECIMAL:
    case TYPE_BINARY64:
        return read_number(loader, node, type);
    case TYPE_STRING:
    case TYPE_TIMESTAMP:
    case TYPE_DURATION:
    case TYPE_UUID:
    case TYPE_BYTES:
    case TYPE_ENUM:
        return read_text(loader, node, type);
    case TYPE_LIST:
        return read_list(loader, node, type);
    case TYPE_MAP:
    case TYPE_STRUCT:
    case TYPE_UNION:
        return read_object(loader, node, type);
    case TYPE_JSON: {
        const Value *value = yaml_to_value(loader->arena, node);
        return value ? value : refuse_literal(loader, node, type);
    }
    case TYPE_OPTIONAL:
    case TYPE_NEWTYPE:
        break;
    }
    abort();
}

const Value *load_literal(Loader *loader, const Yaml *node, const Type *type)
{
    const Value *value = read_value(loader, node, type);
    const char *misfit = value ? value_misfit(loader->scratch, type, value) : NULL;
    if (!misfit)
        return value;
    load_error(loader, node->span, FAULT_MISMATCH, "this is not a value of %s: %s", type->name,
               misfit);
    return NULL;
}

static const Value *read_fixture(Loader *loader, const Yaml *node)
{
    const Yaml *fixture = shape_get(node, "fixture");
    if (!fixture || node->entries.count != 1 || fixture->kind != YAML_TEXT)
        return NULL;
    Reference reference = {.kind = REFERENCE_FIXTURE,
                           .name = shape_name(loader, fixture, NAME_KEBAB)};
    return value_reference(loader->arena, reference);
}

const Value *load_record(Loader *loader, const Yaml *map, Fields fields, Name owner,
                         bool takes_fixtures)
{
    Members members = {0};
    Entries entries = shape_entries(loader, map);
    EACH (entry, entries) {
        const Field *field = load_field_named(loader, fields, entry->name, entry->key->span,
                                              FAULT_UNDECLARED, "a field", owner);
        if (!field)
            continue;
        const Value *value = takes_fixtures ? read_fixture(loader, entry->value) : NULL;
        members_add(loader->arena, &members, field->name,
                    value ? value : load_literal(loader, entry->value, field->type));
    }
    return value_object(loader->arena, members);
}
