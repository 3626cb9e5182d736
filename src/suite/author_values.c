/* Holds an authored value to its type, so that each error points at the part that is wrong. */
#include "model/conform.h"
#include "suite/author.h"

#include <string.h>

static const Value *typed_value(Author *author, const Yaml *node, const Type *type, Usage usage,
                                bool is_nested);

static void check_assignable(Author *author, const Yaml *node, const Type *held, const Type *wanted)
{
    if (!spec_permits(author->model->spec, type_required(held), type_required(wanted)))
        author_error(author, node, AUTHOR_WRONG_TYPE, "this has the type %s, where %s is needed",
                     held->name, wanted->name);
}

static const Value *instance_value(Author *author, const Yaml *node, const Type *type, Usage usage)
{
    const Instance *instance = author_instance(author, node);
    if (!instance)
        return NULL;
    const Type *identity = instance->entity->slots.items[SLOT_IDENTITY].type;
    if (type_required(type) != identity)
        author_error(author, node,
                     usage == USAGE_PAYLOAD ? AUTHOR_NEEDS_LITERAL : AUTHOR_NOT_AN_IDENTITY,
                     "`%s` has an identity of type %s, and %s is needed here", instance->name,
                     identity->name, type->name);
    else if (!instance->is_bound)
        author_error(author, node, AUTHOR_UNBOUND_INSTANCE,
                     "no `setup` or earlier `capture` binds `%s`", instance->name);
    else if (usage == USAGE_CALLER && !instance->identity)
        author_error(author, node, AUTHOR_WRONG_TYPE,
                     "a caller can name only an instance that has a `setup`");
    if (usage == USAGE_CALLER)
        return instance->identity;
    return value_reference(author->arena, (Reference){REFERENCE_INSTANCE, .name = instance->name});
}

static const Value *observed_value(Author *author, const Yaml *node, const Type *type)
{
    if (!AUTHOR_MAP(author, node, 2, "event", "field"))
        return NULL;
    const Event *event = author_declaration(author, yaml_get(node, "event"), DECLARATION_EVENT);
    const Field *field =
        event ? author_field(author, yaml_get(node, "field"), event->fields, event->name) : NULL;
    if (!field)
        return NULL;
    if (!map_get(&author->required_events, event))
        author_error(author, yaml_get(node, "event"), AUTHOR_UNOBSERVED_EVENT,
                     "no earlier act requires %s, so there is nothing to read", event->name);
    check_assignable(author, node, field->type, type);
    return value_reference(
        author->arena, (Reference){REFERENCE_OBSERVED, .name = event->name, .field = field->name});
}

static const Value *fixture_value(Author *author, const Yaml *node, const Type *type)
{
    const Field *fixture = author_field(author, node, author->fixtures, "`fixtures`");
    if (!fixture)
        return NULL;
    check_assignable(author, node, fixture->type, type);
    return value_reference(author->arena, (Reference){REFERENCE_FIXTURE, .name = fixture->name});
}

bool author_is_reference(const Yaml *node)
{
    return node->kind == YAML_MAP && node->entries.count == 1 &&
           node->entries.items[0].name[0] == '$';
}

static const Value *reference_value(Author *author, const Yaml *node, const Type *type, Usage usage,
                                    bool is_nested)
{
    AUTHOR_MAP(author, node, 0, "$instance", "$observed", "$fixture");
    const Yaml *instance = yaml_get(node, "$instance");
    bool is_allowed = usage == USAGE_INPUT || usage == USAGE_ROW ||
                      (usage == USAGE_PAYLOAD && !is_nested) || (usage == USAGE_CALLER && instance);
    if (!is_allowed || (is_nested && !instance)) {
        author_error(author, node, AUTHOR_NEEDS_LITERAL, "only a literal value can stand here");
        return NULL;
    }
    if (instance)
        return instance_value(author, instance, type, usage);
    if (yaml_get(node, "$observed"))
        return observed_value(author, yaml_get(node, "$observed"), type);
    return fixture_value(author, author_get(author, node, "$fixture", AUTHORED_FIXTURES), type);
}

static const Value *wrong_kind(Author *author, const Yaml *node, const Type *type)
{
    author_error(author, node, AUTHOR_WRONG_TYPE, "expected %s, found %s", type->name,
                 yaml_kind_name(node->kind));
    return NULL;
}

static const Variant *find_variant(Author *author, const Yaml *node, const Type *type)
{
    if (node->kind != YAML_TEXT) {
        wrong_kind(author, node, type);
        return NULL;
    }
    const Variant *found = type_variant(type, node->text);
    if (found)
        return found;
    Names names = {0};
    EACH (variant, type->variants)
        PUSH(author->arena, names, variant->name);
    author_undeclared(author, node, type->state_of ? AUTHOR_NO_STATE : AUTHOR_NO_VARIANT,
                      type->state_of ? "state" : "variant", type->name, names);
    return NULL;
}

static void check_whole(Author *author, const Yaml *node, const Yaml *place, Fields fields,
                        const char *owner)
{
    EACH (field, fields)
        if (!type_is_optional(field->type) && !yaml_get(node, field->name))
            author_error(author, node ? node : place, AUTHOR_MISSING_FIELD,
                         "%s needs `%s`, of type %s", owner, field->name, field->type->name);
}

static const Value *struct_value(Author *author, const Yaml *node, const Type *type, Usage usage)
{
    Members members = {0};
    if (node->kind != YAML_MAP && (!type->shorthand || node->kind == YAML_LIST))
        return wrong_kind(author, node, type);
    if (node->kind != YAML_MAP) {
        const Field *field = fields_find(type->fields, type->shorthand);
        members_add(author->arena, &members, field->name,
                    typed_value(author, node, field->type, usage, true));
        return value_object(author->arena, members);
    }
    EACH (entry, node->entries) {
        const Field *field = author_field(author, entry->key, type->fields, type->name);
        if (field)
            members_add(author->arena, &members, field->name,
                        typed_value(author, entry->value, field->type, usage, true));
    }
    check_whole(author, node, node, type->fields, type->name);
    return value_object(author->arena, members);
}

static const Value *union_value(Author *author, const Yaml *node, const Type *type, Usage usage)
{
    Name key = type_union_content_key(type);
    if (node->kind != YAML_MAP)
        return wrong_kind(author, node, type);
    const Variant *variant = AUTHOR_MAP(author, node, 1, type->tag, key)
                                 ? find_variant(author, yaml_get(node, type->tag), type)
                                 : NULL;
    if (!variant)
        return NULL;
    const Yaml *content = yaml_get(node, key);
    Members members = {0};
    members_add_text(author->arena, &members, type->tag, variant->name);
    if (content && variant->payload)
        members_add(author->arena, &members, key,
                    typed_value(author, content, variant->payload, usage, true));
    else if (content)
        author_error(author, content, AUTHOR_NO_FIELD, "`%s` carries no value", variant->name);
    else if (variant->payload && !type_is_optional(variant->payload))
        author_error(author, node, AUTHOR_MISSING_FIELD, "`%s` needs `%s`, of type %s",
                     variant->name, key, variant->payload->name);
    return value_object(author->arena, members);
}

static const Value *collection_value(Author *author, const Yaml *node, const Type *type,
                                     Usage usage)
{
    if (type->kind == TYPE_LIST && node->kind == YAML_LIST) {
        Values items = {0};
        EACH (item, node->items)
            PUSH(author->arena, items, typed_value(author, *item, type->of, usage, true));
        return value_list(author->arena, items);
    }
    if (type->kind != TYPE_MAP || node->kind != YAML_MAP)
        return wrong_kind(author, node, type);
    Members members = {0};
    EACH (entry, node->entries)
        members_add(author->arena, &members, entry->name,
                    typed_value(author, entry->value, type->of, usage, true));
    return value_object(author->arena, members);
}

static const Value *primitive_value(Author *author, const Yaml *node, const Type *type)
{
    const Value *value = yaml_to_value(author->arena, node);
    if (value && !value_misfit(author->arena, type, value))
        return value;
    if (node->kind == YAML_LIST || node->kind == YAML_MAP)
        return wrong_kind(author, node, type);
    author_error(author, node, AUTHOR_WRONG_TYPE, "`%s` is %s, and no valid %s", node->text,
                 yaml_kind_name(node->kind), type->name);
    if (type->kind == TYPE_STRING)
        diag_hint(author->diags, "put it in quotes to make it text");
    return NULL;
}

static const Value *literal_value(Author *author, const Yaml *node, const Type *type, Usage usage)
{
    const Type *base = type_base(type);
    if (node->kind == YAML_NULL)
        return value_misfit(author->arena, type, value_null()) ? wrong_kind(author, node, type)
                                                               : value_null();
    if (base->kind == TYPE_STRUCT)
        return struct_value(author, node, base, usage);
    if (base->kind == TYPE_UNION)
        return union_value(author, node, base, usage);
    if (base->kind == TYPE_LIST || base->kind == TYPE_MAP)
        return collection_value(author, node, base, usage);
    if (base->kind != TYPE_ENUM)
        return primitive_value(author, node, base);
    const Variant *variant = find_variant(author, node, base);
    return variant ? value_text(author->arena, variant->name) : NULL;
}

static const Value *typed_value(Author *author, const Yaml *node, const Type *type, Usage usage,
                                bool is_nested)
{
    const Value *value = author_is_reference(node) && type_base(type)->kind != TYPE_JSON
                             ? reference_value(author, node, type, usage, is_nested)
                             : literal_value(author, node, type, usage);
    return value ? value : value_null();
}

const Value *author_value(Author *author, const Yaml *node, const Type *type, Usage usage)
{
    uint32_t errors = author->diags->error_count;
    const Value *value = typed_value(author, node, type, usage, false);
    /* Before /6 an input may break its type's constraints, to see how a target takes that. */
    bool is_constrained =
        usage == USAGE_SETUP || (usage == USAGE_INPUT && author->version >= AUTHORED_NEWEST);
    const char *misfit = is_constrained && errors == author->diags->error_count
                             ? value_misfit(author->arena, type, value)
                             : NULL;
    if (misfit)
        author_error(author, node, AUTHOR_WRONG_TYPE, "%s", misfit);
    return value;
}

/* The type that a claim's key, such as `amount.currency`, leads to. */
static const Type *path_type(Author *author, const Yaml *key, Fields fields, const char *owner)
{
    if (author->version < AUTHORED_NEWEST)
        author_error(author, key, AUTHOR_UNREADABLE,
                     "a dotted key needs `type: " AUTHORED_FORMAT "%d`", AUTHORED_NEWEST);
    Yaml segment = *key;
    for (const char *rest = key->text;; rest++) {
        segment.length = strcspn(rest, ".");
        segment.text = arena_substring(author->arena, rest, segment.length);
        const Field *field = author_field(author, &segment, fields, owner);
        rest += segment.length;
        if (!field || !*rest)
            return field ? field->type : NULL;
        const Type *base = type_base(field->type);
        fields = base->kind == TYPE_STRUCT ? base->fields : (Fields){0};
        owner = base->name;
    }
}

static const Type *key_type(Author *author, const YamlEntry *entry, Fields fields,
                            const char *owner, Usage usage)
{
    bool is_claim = usage == USAGE_ROW || usage == USAGE_PAYLOAD || usage == USAGE_LITERAL;
    if (is_claim && strchr(entry->name, '.'))
        return path_type(author, entry->key, fields, owner);
    const Field *field = author_field(author, entry->key, fields, owner);
    return field ? field->type : NULL;
}

const Value *author_record(Author *author, const Yaml *node, const Yaml *place, Fields fields,
                           const char *owner, Usage usage)
{
    Members members = {0};
    if (node && node->kind != YAML_MAP) {
        author_error(author, node, AUTHOR_UNREADABLE, "expected the fields of %s, found %s", owner,
                     yaml_kind_name(node->kind));
        return value_object(author->arena, members);
    }
    for (uint32_t i = 0; node && i < node->entries.count; i++) {
        const YamlEntry *entry = &node->entries.items[i];
        const Type *type = key_type(author, entry, fields, owner, usage);
        if (type)
            members_add(author->arena, &members, entry->name,
                        author_value(author, entry->value, type, usage));
    }
    if (place)
        check_whole(author, node, place, fields, owner);
    return value_object(author->arena, members);
}
