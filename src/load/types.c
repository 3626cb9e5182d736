/* Declared types: first their shapes, then the rules that need other types to be known. */
#include "load/types.h"

#include "load/scope.h"
#include "load/shape.h"

enum { NEWTYPE_LAYER_LIMIT = 64 };

static void read_reading(Loader *loader, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("encoding", "origins")))
        return;
    shape_text(loader, shape_need(loader, node, "encoding"));
    Nodes origins = shape_list(loader, shape_need(loader, node, "origins"));
    EACH (origin, origins)
        shape_map(loader, *origin, KEYS("role", "offset"));
}

#define TYPE_KEYS "name", "kind", "naming"

static void read_newtype(Loader *loader, Type *type, const Yaml *node)
{
    if (!shape_map(loader, node,
                   KEYS(TYPE_KEYS, "of", "invariants", "alphabet", "prefix", "reading")))
        return;
    type->of = load_type(loader, shape_need(loader, node, "of"));
    type->alphabet = shape_text(loader, shape_get(node, "alphabet"));
    type->prefix = shape_text(loader, shape_get(node, "prefix"));
    read_reading(loader, shape_get(node, "reading"));
}

static void read_struct(Loader *loader, Type *type, const Yaml *node)
{
    if (!shape_map(loader, node,
                   KEYS(TYPE_KEYS, "fields", "invariants", "undeclared_fields", "shorthand")))
        return;
    type->fields = load_fields(loader, shape_need(loader, node, "fields"));
    type->ignores_undeclared = load_ignores_undeclared(loader, node);
}

Variant load_enum_variant(Loader *loader, Name name, Span span)
{
    return (Variant){.name = name, .value = value_text(loader->arena, name), .span = span};
}

static void read_enum(Loader *loader, Type *type, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS(TYPE_KEYS, "variants", "attributes", "ordered")))
        return;
    type->fields = load_fields(loader, shape_get(node, "attributes"));
    type->is_ordered = shape_flag(loader, shape_get(node, "ordered"));
    Nodes variants = shape_list(loader, shape_need(loader, node, "variants"));
    Map seen = {0};
    EACH (variant, variants) {
        const Yaml *spelled = *variant;
        if (spelled->kind == YAML_MAP)
            spelled = shape_map(loader, spelled,
                                KEYS("name", "wire", "display", "summary", "code", "attributes"))
                          ? shape_need(loader, spelled, "name")
                          : NULL;
        Name name = shape_name(loader, spelled, NAME_ANY);
        if (spelled && name && load_name_is_new(loader, &seen, name, spelled->span, "variant"))
            PUSH(loader->arena, type->variants, load_enum_variant(loader, name, (*variant)->span));
    }
}

static void read_union(Loader *loader, Type *type, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS(TYPE_KEYS, "tag", "variants")))
        return;
    type->tag = shape_name(loader, shape_need(loader, node, "tag"), NAME_ANY);
    if (type->tag && !type->tag[0])
        load_error(loader, shape_key_span(node, "tag"), FAULT_EMPTY, "a union's tag is empty");
    Entries variants = shape_entries(loader, shape_need(loader, node, "variants"));
    EACH (entry, variants) {
        Variant variant = load_enum_variant(loader, entry->name, span_of_entry(entry));
        if (entry->value->kind != YAML_NULL)
            variant.payload = load_type(loader, entry->value);
        PUSH(loader->arena, type->variants, variant);
    }
}

/* Other types may already point at it, so it has to stay safe to follow. */
static void make_unknown(Loader *loader, Type *type)
{
    *type = (Type){.kind = TYPE_NEWTYPE, .name = type->name, .of = loader->unknown};
    shape_break(loader);
}

void load_type_shape(Loader *loader, Type *type, const Yaml *node)
{
    static void (*const readers[])(Loader *, Type *, const Yaml *) = {read_newtype, read_struct,
                                                                      read_enum, read_union};
    type->span = node->span;
    shape_prose(loader, node);
    int kind = shape_choice(loader, shape_need(loader, node, "kind"),
                            KEYS("newtype", "struct", "enum", "union"));
    if (kind >= 0) {
        type->kind = (TypeKind)(TYPE_NEWTYPE + kind);
        readers[kind](loader, type, node);
    }
    if (!loader->current->is_broken && type->kind >= TYPE_ENUM && !type->variants.count) {
        load_error(loader, loader->current->name_span, FAULT_EMPTY, "%s has no variants",
                   type->name);
        shape_break(loader);
    }
    if (loader->current->is_broken)
        make_unknown(loader, type);
}

void load_break_type_cycles(Loader *loader)
{
    EACH (entity, loader->declared[DECLARATION_ENTITY]) {
        loader->current = *entity;
        const Entity *object = (*entity)->object;
        loader->lacks_identities |=
            !object->slots.count || object->slots.items[SLOT_IDENTITY].type == loader->unknown;
        if ((*entity)->is_broken)
            make_unknown(loader, load_state_type(loader, *entity));
    }
    /* Cycles first, so that a type that only leads into one is not blamed. */
    for (int pass = 0; pass < 2; pass++)
        EACH (declaration, loader->declared[DECLARATION_TYPE]) {
            Type *type = (*declaration)->object;
            const Type *layer = type;
            unsigned depth = 0;
            while ((layer->kind == TYPE_NEWTYPE || layer->kind == TYPE_OPTIONAL) &&
                   depth++ < NEWTYPE_LAYER_LIMIT && layer->of != type)
                layer = layer->of;
            loader->current = *declaration;
            if (layer->kind != TYPE_NEWTYPE && layer->kind != TYPE_OPTIONAL)
                continue;
            if (layer->of == type)
                load_error(loader, loader->current->name_span, FAULT_SELF_REFERENCE,
                           "%s wraps itself, so it has no value", type->name);
            else if (pass == 1)
                load_error(loader, loader->current->name_span, FAULT_UNSUPPORTED,
                           "%s is wrapped more than %d times", type->name, NEWTYPE_LAYER_LIMIT);
            else
                continue;
            make_unknown(loader, type);
        }
}

static void read_shorthand(Loader *loader, Type *type, const Yaml *node)
{
    const Field *field = load_field_named(loader, type->fields, shape_name(loader, node, NAME_ANY),
                                          node->span, FAULT_UNDECLARED, "a field", type->name);
    if (!field || load_is_unknown(loader, field->type))
        return;
    if (type_is_optional(field->type) || !load_is_scalar(loader, field->type)) {
        load_error(loader, node->span, FAULT_MISMATCH,
                   "a shorthand needs a required scalar field, and `%s` is %s", field->name,
                   field->type->name);
        return;
    }
    type->shorthand = field->name;
    EACH (other, type->fields)
        if (other != field && !type_is_optional(other->type) &&
            !load_is_unknown(loader, other->type))
            load_error(loader, other->span, FAULT_CONFLICT,
                       "`%s` must be Optional, since the shorthand leaves it out", other->name);
}

static void read_attributes(Loader *loader, Type *type, const Yaml *list)
{
    EACH (attribute, type->fields)
        if (!load_is_scalar(loader, attribute->type))
            load_error(loader, attribute->span, FAULT_MISMATCH,
                       "an attribute is a scalar, and `%s` is %s", attribute->name,
                       attribute->type->name);
    if (list->items.count != type->variants.count)
        return;
    for (uint32_t i = 0; i < type->variants.count; i++) {
        Variant *variant = &type->variants.items[i];
        const Yaml *given = shape_get(list->items.items[i], "attributes");
        if (given)
            variant->attributes = load_record(loader, given, type->fields, type->name, false);
        EACH (attribute, type->fields)
            if (!type_is_optional(attribute->type) && !shape_get(given, attribute->name))
                load_error(loader, variant->span, FAULT_MISSING,
                           "the variant `%s` gives no value for the attribute `%s`", variant->name,
                           attribute->name);
    }
}

static bool is_spelled_from(const char *text, const char *alphabet)
{
    while (*text) {
        uint32_t wanted = utf8_next(&text);
        bool is_found = false;
        for (const char *at = alphabet; *at && !is_found;)
            is_found = utf8_next(&at) == wanted;
        if (!is_found)
            return false;
    }
    return true;
}

static void check_text_constraints(Loader *loader, const Type *type, const Yaml *node)
{
    Span span = shape_key_span(node, type->prefix ? "prefix" : "alphabet");
    if (type_base(type)->kind != TYPE_STRING && !load_is_unknown(loader, type))
        load_error(loader, span, FAULT_MISMATCH,
                   "an alphabet or a prefix needs a String, and %s wraps %s", type->name,
                   type->of->name);
    for (const Type *layer = type; type->prefix && layer != type_base(type); layer = layer->of) {
        if (layer->alphabet && !is_spelled_from(type->prefix, layer->alphabet))
            load_error(loader, span, FAULT_CONFLICT,
                       "the prefix has a character outside the alphabet of %s", layer->name);
        if (layer->prefix && !string_starts_with(type->prefix, layer->prefix))
            load_error(loader, span, FAULT_CONFLICT, "the prefix must start with `%s`, that of %s",
                       layer->prefix, layer->name);
    }
}

void load_type_rules(Loader *loader, Type *type, const Yaml *node)
{
    if (type->alphabet || type->prefix)
        check_text_constraints(loader, type, node);
    const Yaml *shorthand = type->kind == TYPE_STRUCT ? shape_get(node, "shorthand") : NULL;
    if (shorthand)
        read_shorthand(loader, type, shorthand);
    if (shorthand && !type->shorthand) {
        make_unknown(loader, type);
        return;
    }
    if (type->kind == TYPE_ENUM)
        read_attributes(loader, type, shape_get(node, "variants"));
    Scope scope = {.bare_root = ROOT_VALUE};
    if (type->kind == TYPE_NEWTYPE)
        scope.value = type->of;
    else
        scope.fields[ROOT_VALUE] = &type->fields;
    type->invariants = load_invariants(loader, &scope, shape_get(node, "invariants"));
}

void load_conversions(Loader *loader, const Yaml *list)
{
    const Declaration *whole = load_enter_anonymous(loader, "TYPE");
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        if (!shape_map(loader, *node, KEYS("from", "to", "because")))
            continue;
        Conversion conversion = {.span = (*node)->span};
        conversion.from = load_type(loader, shape_need(loader, *node, "from"));
        conversion.to = load_type(loader, shape_need(loader, *node, "to"));
        shape_text(loader, shape_need(loader, *node, "because"));
        if (conversion.from == loader->unknown || conversion.to == loader->unknown)
            continue;
        Name pair = name_intern(
            arena_format(loader->scratch, "%s to %s", conversion.from->name, conversion.to->name));
        if (load_name_is_new(loader, &loader->conversions, pair, conversion.span, "conversion"))
            PUSH(loader->arena, loader->spec->conversions, conversion);
    }
    loader->lacks_conversions |= whole->is_withheld;
}
