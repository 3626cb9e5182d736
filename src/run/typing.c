/* Holds answers to the types that a suite states. The runner has no model, only those words. */
#include "run/runner.h"
#include "suite/form.h"

#include <string.h>

void check_shape(Run *run, const Shape *shape, const Value *payload, const char *owner)
{
    const ShapeLeaf *leaf = shape_misfit(shape, payload);
    if (leaf)
        check_differs(run, text_or_null(run->arena, holds_word(leaf->holds)), payload,
                      "`%s` of %s is missing or is not of its declared type", leaf->path, owner);
}

/* Bounds a chain of declarations that name each other without descending into the value. */
enum { CONTRACT_DEPTH_LIMIT = 512 };

/* A part of a type's spelling, such as the `Integer` of `List<Integer>`. */
typedef struct Spelling {
    const char *text;
    size_t length;
} Spelling;

static bool spells(Spelling spelling, const char *word)
{
    return strncmp(spelling.text, word, spelling.length) == 0 && !word[spelling.length];
}

static bool unwrap(Spelling *spelling, const char *opening)
{
    size_t length = strlen(opening);
    if (spelling->length <= length || !string_starts_with(spelling->text, opening))
        return false;
    *spelling = (Spelling){spelling->text + length, spelling->length - length - 1};
    return true;
}

static bool fits(const Value *declarations, Spelling type, const Value *value, unsigned depth);

static bool fits_named(const Value *declarations, const char *type, const Value *value,
                       unsigned depth)
{
    return type && fits(declarations, (Spelling){type, strlen(type)}, value, depth + 1);
}

static bool declares_field(Values fields, const char *name)
{
    EACH (field, fields)
        if (string_equal(text_at(*field, "name"), name))
            return true;
    return false;
}

static const char *fields_misfit(const Value *declarations, const Value *owner, const Value *record,
                                 bool is_closed, unsigned depth)
{
    if (!record || record->kind != VALUE_OBJECT)
        return "the whole value";
    Values fields = list_at(owner, "fields");
    EACH (field, fields) {
        const char *name = text_at(*field, "name");
        if (name &&
            !fits_named(declarations, text_at(*field, "type"), value_get(record, name), depth))
            return name;
    }
    if (is_closed && !string_equal(text_at(owner, "undeclared_fields"), "ignored"))
        EACH (member, record->object)
            if (!declares_field(fields, member->name))
                return member->name;
    return NULL;
}

const char *union_content_key(const char *tag)
{
    return string_equal(tag, "value") ? "content" : "value";
}

static bool fits_union(const Value *declarations, const Value *type, const Value *value,
                       unsigned depth)
{
    const char *tag = text_at(type, "tag");
    const char *chosen = tag ? text_at(value, tag) : NULL;
    const Value *payload = chosen ? value_get(value_get(type, "variants"), chosen) : NULL;
    if (!payload)
        return false;
    const Value *content = value_get(value, union_content_key(tag));
    if (value->object.count > (content ? 2U : 1U))
        return false;
    if (payload->kind != VALUE_TEXT)
        return value_is_absent(content);
    return fits_named(declarations, payload->text, content, depth);
}

static bool fits_declared(const Value *declarations, const Value *type, const Value *value,
                          unsigned depth)
{
    const char *kind = text_at(type, "kind");
    if (string_equal(kind, "newtype"))
        return fits_named(declarations, text_at(type, "of"), value, depth);
    if (string_equal(kind, "struct"))
        return !fields_misfit(declarations, type, value, true, depth);
    if (string_equal(kind, "union"))
        return fits_union(declarations, type, value, depth);
    Values variants = list_at(type, "variants");
    EACH (variant, variants)
        if (value && value_equal(*variant, value))
            return true;
    return false;
}

static bool fits_map(const Value *declarations, Spelling arguments, const Value *value,
                     unsigned depth)
{
    const char *comma = memchr(arguments.text, ',', arguments.length);
    if (!comma || !value || value->kind != VALUE_OBJECT)
        return false;
    const char *start = comma + 1 + strspn(comma + 1, " ");
    Spelling type = {start, (size_t)(arguments.text + arguments.length - start)};
    EACH (entry, value->object)
        if (!fits(declarations, type, entry->value, depth + 1))
            return false;
    return true;
}

static bool fits(const Value *declarations, Spelling type, const Value *value, unsigned depth)
{
    if (depth > CONTRACT_DEPTH_LIMIT)
        return false;
    if (unwrap(&type, "Optional<"))
        return value_is_absent(value) || fits(declarations, type, value, depth + 1);
    if (unwrap(&type, "Map<"))
        return fits_map(declarations, type, value, depth);
    if (unwrap(&type, "List<")) {
        if (!value || value->kind != VALUE_LIST)
            return false;
        EACH (item, value->list)
            if (!fits(declarations, type, *item, depth + 1))
                return false;
        return true;
    }
    for (TypeKind kind = TYPE_STRING; kind <= TYPE_JSON; kind++)
        if (spells(type, type_primitive(kind)->name))
            return value && kind_admits(kind, value);
    if (declarations && declarations->kind == VALUE_OBJECT)
        EACH (declared, declarations->object)
            if (spells(type, declared->name))
                return fits_declared(declarations, declared->value, value, depth);
    return false;
}

const char *contract_misfit(const Value *contract, const Value *record, bool is_closed)
{
    return fields_misfit(value_get(contract, "declarations"), contract, record, is_closed, 0);
}
