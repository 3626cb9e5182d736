#include "model/conform.h"

#include <stdlib.h>
#include <string.h>

#include "model/eval.h"
#include "model/print.h"
#include "model/scalar.h"

/* A reason is made at the fault, and each level on the way out puts its place in front. */
typedef struct Misfit {
    Arena *arena;
    const char *place;
    const char *reason;
} Misfit;

static bool fits(Misfit *misfit, const Type *type, const Value *value);

static bool refuse(Misfit *misfit, const char *reason)
{
    misfit->reason = reason;
    return false;
}

static bool refuse_within(Misfit *misfit, const char *part)
{
    misfit->place =
        misfit->place ? arena_format(misfit->arena, "%s.%s", part, misfit->place) : part;
    return false;
}

static bool require(Misfit *misfit, const Type *type, bool holds)
{
    return holds || refuse(misfit, arena_format(misfit->arena, "is not a valid %s", type->name));
}

bool alphabet_admits(const char *alphabet, const char *text, size_t length)
{
    for (const char *cursor = text; cursor < text + length;) {
        const char *start = cursor;
        char character[5] = {0};
        utf8_next(&cursor);
        memcpy(character, start, (size_t)(cursor - start));
        if (!character[0] || !strstr(alphabet, character))
            return false;
    }
    return true;
}

const char *alphabet_common(Arena *arena, const char *outer, const char *inner)
{
    if (!outer || !inner)
        return outer ? outer : inner;
    Text common = {.arena = arena};
    while (*outer) {
        const char *start = outer;
        uint32_t scalar = utf8_next(&outer);
        if (alphabet_admits(inner, start, (size_t)(outer - start)))
            text_add_scalar(&common, scalar);
    }
    return text_string(&common);
}

static bool meets_constraints(Misfit *misfit, const Type *type, const Value *value)
{
    Arena *arena = misfit->arena;
    if (value->kind == VALUE_TEXT) {
        if (type->prefix && !string_starts_with(value->text, type->prefix))
            return refuse(misfit, arena_format(arena, "does not start with `%s`, as a %s must",
                                               type->prefix, type->name));
        if (type->alphabet && !alphabet_admits(type->alphabet, value->text, value->length))
            return refuse(misfit, arena_format(arena, "has a character outside the alphabet of %s",
                                               type->name));
    }
    EACH (invariant, type->invariants)
        if (eval_pred(&(Env){.arena = arena, .value = value}, *invariant) == TRUTH_FALSE)
            return refuse(misfit, arena_format(arena, "breaks the invariant `%s` of %s",
                                               pred_display(arena, *invariant), type->name));
    return true;
}

static bool record_fits(Misfit *misfit, Fields fields, const Value *record, bool is_open)
{
    if (!record || record->kind != VALUE_OBJECT)
        return refuse(misfit, "is not an object");
    uint32_t declared = 0;
    EACH (field, fields) {
        const Value *member = value_member_near(record, field->name, declared);
        declared += member != NULL;
        if (!fits(misfit, field->type, member))
            return refuse_within(misfit, field->name);
    }
    if (is_open || declared == record->object.count)
        return true;
    EACH (member, record->object) {
        if (!fields_find(fields, member->name)) {
            refuse(misfit, "is not a declared field");
            return refuse_within(misfit, member->name);
        }
    }
    return true;
}

static bool list_fits(Misfit *misfit, const Type *type, const Value *value)
{
    if (!require(misfit, type, value->kind == VALUE_LIST))
        return false;
    for (uint32_t i = 0; i < value->list.count; i++)
        if (!fits(misfit, type->of, value->list.items[i]))
            return refuse_within(misfit, arena_format(misfit->arena, "%u", i));
    return true;
}

/* A map's keys are text, whatever their type. */
static const Value *key_value(Arena *arena, const Type *type, Name key)
{
    Number number;
    if (type_is_number(type) && number_parse(key, strlen(key), &number))
        return value_number(arena, number);
    if (type_base(type)->kind == TYPE_BOOLEAN &&
        (string_equal(key, "true") || string_equal(key, "false")))
        return value_bool(key[0] == 't');
    return value_text(arena, key);
}

static bool map_fits(Misfit *misfit, const Type *type, const Value *value)
{
    if (!require(misfit, type, value->kind == VALUE_OBJECT))
        return false;
    EACH (entry, value->object)
        if (!fits(misfit, type->key, key_value(misfit->arena, type->key, entry->name)) ||
            !fits(misfit, type->of, entry->value))
            return refuse_within(misfit, entry->name);
    return true;
}

static bool union_fits(Misfit *misfit, const Type *type, const Value *value)
{
    const Value *label = value_member(value, type->tag);
    const Variant *variant =
        label && label->kind == VALUE_TEXT ? type_variant(type, label->text) : NULL;
    if (!variant)
        return require(misfit, type, false);
    Name key = type_union_content_key(type);
    const Value *content = value_member(value, key);
    if (value->object.count != (content ? 2U : 1U))
        return require(misfit, type, false);
    if (!variant->payload)
        return require(misfit, type, value_is_absent(content));
    return fits(misfit, variant->payload, content) || refuse_within(misfit, key);
}

static bool fits(Misfit *misfit, const Type *type, const Value *value)
{
    if (value && (value->origin != ORIGIN_KNOWN || value->kind == VALUE_REFERENCE))
        return true;
    if (!value || value->kind == VALUE_NULL)
        return type_is_optional(type) || (value && type_base(type)->kind == TYPE_JSON) ||
               refuse(misfit, "is missing");
    bool is_text = value->kind == VALUE_TEXT;
    Number number;
    int64_t integer;
    switch (type->kind) {
    case TYPE_STRING:
        return require(misfit, type, is_text);
    case TYPE_BOOLEAN:
        return require(misfit, type, value->kind == VALUE_BOOL);
    case TYPE_INTEGER:
        return require(misfit, type,
                       value->kind == VALUE_NUMBER && number_to_int64(value->number, &integer));
    case TYPE_DECIMAL:
    case TYPE_BINARY64:
        return require(misfit, type, value->kind == VALUE_NUMBER);
    case TYPE_TIMESTAMP:
        return require(misfit, type, timestamp_seconds(value, &number));
    case TYPE_DURATION: /* years and months are well formed, though they have no length */
        return require(misfit, type,
                       duration_seconds(value, &number) ||
                           (is_text && value->length > 2 && value->text[0] == 'P' &&
                            strspn(value->text, "PYMWDTHS0123456789.") == value->length));
    case TYPE_UUID:
        return require(misfit, type, is_text && uuid_is_valid(value->text, value->length));
    case TYPE_BYTES:
        return require(misfit, type, is_text && base64_is_valid(value->text, value->length));
    case TYPE_JSON:
        return true;
    case TYPE_OPTIONAL:
        return fits(misfit, type->of, value);
    case TYPE_LIST:
        return list_fits(misfit, type, value);
    case TYPE_MAP:
        return map_fits(misfit, type, value);
    case TYPE_NEWTYPE:
        return fits(misfit, type->of, value) && meets_constraints(misfit, type, value);
    case TYPE_STRUCT:
        return record_fits(misfit, type->fields, value, type->ignores_undeclared) &&
               meets_constraints(misfit, type, value);
    case TYPE_ENUM:
        return require(misfit, type, is_text && type_variant(type, value->text));
    case TYPE_UNION:
        return union_fits(misfit, type, value);
    }
    abort();
}

static const char *sentence(const Misfit *misfit)
{
    if (!misfit->place)
        return arena_format(misfit->arena, "the value %s", misfit->reason);
    return arena_format(misfit->arena, "`%s` %s", misfit->place, misfit->reason);
}

const char *value_misfit(Arena *arena, const Type *type, const Value *value)
{
    Misfit misfit = {.arena = arena};
    return fits(&misfit, type, value) ? NULL : sentence(&misfit);
}

const char *record_misfit(Arena *arena, Fields fields, const Value *record)
{
    Misfit misfit = {.arena = arena};
    return record_fits(&misfit, fields, record, false) ? NULL : sentence(&misfit);
}

static const Value *spell_out(Arena *arena, const Type *type, const Value *value)
{
    const Type *base = type_base(type);
    if (base->kind == TYPE_STRUCT && value->kind == VALUE_OBJECT)
        return record_spell_out(arena, base->fields, value);
    if (base->kind == TYPE_LIST && value->kind == VALUE_LIST) {
        Values items = {0};
        EACH (item, value->list)
            PUSH(arena, items, spell_out(arena, base->of, *item));
        return value_list(arena, items);
    }
    Members members = {0};
    if (base->kind == TYPE_MAP && value->kind == VALUE_OBJECT)
        EACH (entry, value->object)
            PUSH(arena, members, (Member){entry->name, spell_out(arena, base->of, entry->value)});
    else if (base->shorthand && !value_is_absent(value) && value->kind != VALUE_LIST)
        PUSH(arena, members, (Member){base->shorthand, value});
    return members.count ? value_object(arena, members) : value;
}

const Value *record_spell_out(Arena *arena, Fields fields, const Value *record)
{
    if (record->kind != VALUE_OBJECT)
        return record;
    Members members = record->object;
    UNSHARE(arena, members);
    EACH (member, members) {
        const Field *field = fields_find(fields, member->name);
        if (field)
            member->value = spell_out(arena, field->type, member->value);
    }
    return value_object(arena, members);
}

const Pred *row_broken_invariant(Arena *arena, const Row *row)
{
    EACH (invariant, row->entity->invariants)
        if (eval_pred(&(Env){.arena = arena, .row = row}, *invariant) == TRUTH_FALSE)
            return *invariant;
    return NULL;
}
