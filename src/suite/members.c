#include "suite/members.h"

const char *text_at(const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    return value && value->kind == VALUE_TEXT ? value->text : NULL;
}

int64_t integer_at(const Value *object, const char *key, int64_t otherwise)
{
    const Value *value = value_get(object, key);
    int64_t integer;
    if (value && value->kind == VALUE_NUMBER && number_to_int64(value->number, &integer))
        return integer;
    return otherwise;
}

bool flag_at(const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    return value && value->kind == VALUE_BOOL && value->truth;
}

Values list_at(const Value *object, const char *key)
{
    const Value *value = value_get(object, key);
    return value && value->kind == VALUE_LIST ? value->list : (Values){0};
}

const Value *text_or_null(Arena *arena, const char *text)
{
    return text ? value_text(arena, text) : value_null();
}
