/* What a shape admits. */
#include "suite/suite.h"

#include "model/scalar.h"

#include <stdlib.h>

bool kind_admits(TypeKind kind, const Value *value)
{
    int64_t integer;
    switch (kind) {
    case TYPE_STRING:
    case TYPE_TIMESTAMP:
    case TYPE_DURATION:
    case TYPE_ENUM:
        return value->kind == VALUE_TEXT;
    case TYPE_UUID:
        return value->kind == VALUE_TEXT && uuid_is_valid(value->text, value->length);
    case TYPE_BYTES:
        return value->kind == VALUE_TEXT && base64_is_valid(value->text, value->length);
    case TYPE_BOOLEAN:
        return value->kind == VALUE_BOOL;
    case TYPE_INTEGER:
        return value->kind == VALUE_NUMBER && number_to_int64(value->number, &integer);
    case TYPE_DECIMAL:
    case TYPE_BINARY64:
        return value->kind == VALUE_NUMBER;
    case TYPE_LIST:
        return value->kind == VALUE_LIST;
    case TYPE_MAP:
    case TYPE_STRUCT:
    case TYPE_UNION:
        return value->kind == VALUE_OBJECT;
    case TYPE_JSON:
    case TYPE_OPTIONAL:
    case TYPE_NEWTYPE:
        return true;
    }
    abort();
}

bool leaf_admits(const ShapeLeaf *leaf, const Value *value)
{
    if (!value)
        return leaf->is_optional && leaf->presence != PRESENCE_NULL_WHEN_ABSENT;
    if (value->kind == VALUE_NULL && leaf->holds != TYPE_JSON)
        return leaf->is_optional && leaf->presence != PRESENCE_OMITTED_WHEN_ABSENT;
    return kind_admits(leaf->holds, value) &&
           (leaf->holds != TYPE_ENUM || strings_contain(leaf->variants, value->text));
}

static bool leaf_fits(const ShapeLeaf *leaf, const Value *payload)
{
    const Value *value = payload;
    EACH (segment, leaf->segments) {
        if (!value_is_absent(value) && value->kind != VALUE_OBJECT)
            return false;
        value = value_member(value, *segment);
    }
    return leaf_admits(leaf, value);
}

const ShapeLeaf *shape_misfit(const Shape *shape, const Value *payload)
{
    if (shape)
        EACH (leaf, shape->leaves)
            if (!leaf_fits(leaf, payload))
                return leaf;
    return NULL;
}
