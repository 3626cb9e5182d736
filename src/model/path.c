/* Follows paths, and ranks the values found. */
#include <stdlib.h>

#include "model/conform.h"
#include "model/eval.h"
#include "model/scalar.h"

static inline PathReading read_slot(const Row *row, uint32_t slot)
{
    if (!row)
        return (PathReading){0};
    const Value *value = row->slots[slot];
    return (PathReading){
        .value = value,
        .lack = !value && !type_is_optional(row->entity->slots.items[slot].type) ? LACK_UNWRITTEN
                                                                                 : LACK_PLAIN,
    };
}

static const Value *bound_value(const Env *env, Name name)
{
    for (const Binder *binder = env->binders; binder; binder = binder->outer)
        if (binder->name == name)
            return binder->value;
    return NULL;
}

static inline PathReading read_member(const Value *record, Name name, uint32_t place)
{
    return (PathReading){.value = name ? value_member_near(record, name, place) : record};
}

static inline PathReading read_head(const Env *env, const Path *path)
{
    switch (path->root) {
    case ROOT_INPUT:
        return read_member(env->input, path->head, path->index);
    case ROOT_CALLER:
        return read_member(env->caller, path->head, path->index);
    case ROOT_PARAM:
        return read_member(env->params, path->head, path->index);
    case ROOT_ROW:
        return read_slot(env->row, path->index);
    case ROOT_SUBJECT:
        return read_slot(env->subject, path->index);
    case ROOT_VALUE:
        return read_member(env->value, path->head, path->index);
    case ROOT_BINDER:
        return (PathReading){.value = bound_value(env, path->head)};
    case ROOT_EVENT:
        return read_member(env->event, path->head, path->index);
    case ROOT_CONTEXT:
    case ROOT_HOST_CONTEXT:
        return read_member(env->context, path->head, path->index);
    case ROOT_HOST_READ:
        return (PathReading){0};
    case ROOT_RESPONSE:
        return read_member(env->response, path->head, path->index);
    case ROOT_PAYLOAD:
        return read_member(env->payloads, path->head, path->index);
    }
    abort();
}

static const Value *size_of(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_TEXT)
        return value_integer(arena, utf8_count(value->text, value->length));
    if (value->kind == VALUE_LIST)
        return value_integer(arena, value->list.count);
    return value->kind == VALUE_OBJECT ? value_integer(arena, value->object.count) : NULL;
}

static PathReading read_attribute(const Type *type, const Value *value, Name attribute)
{
    const Variant *variant = value->kind == VALUE_TEXT ? type_variant(type, value->text) : NULL;
    const Value *found = variant ? value_member(variant->attributes, attribute) : NULL;
    return (PathReading){.value = found,
                         .lack = value_is_absent(found) ? LACK_ATTRIBUTE : LACK_PLAIN};
}

/* `type` is that of `value`. */
static PathReading read_segment(const Env *env, const Type *type, const Value *value,
                                const Segment *segment)
{
    /* Where no type says what `count` is, a member of that name wins, as a declared one does. */
    if (segment->type->kind == TYPE_JSON && value_member(value, segment->name))
        return read_member(value, segment->name, segment->index);
    switch (segment->kind) {
    case SEGMENT_MEMBER:
        return read_member(value, segment->name, segment->index);
    case SEGMENT_ELEMENT:
        if (value->kind != VALUE_LIST || segment->index >= value->list.count)
            return (PathReading){0};
        return (PathReading){.value = value->list.items[segment->index]};
    case SEGMENT_COUNT:
        return (PathReading){.value = size_of(env->arena, value)};
    case SEGMENT_UTF8_BYTES:
        if (value->kind != VALUE_TEXT)
            return (PathReading){0};
        return (PathReading){.value = value_integer(env->arena, value->length)};
    case SEGMENT_ATTRIBUTE:
        return read_attribute(type, value, segment->name);
    case SEGMENT_REFERENCE:
        return read_slot(store_find(env->store, segment->entity, value), segment->index);
    }
    abort();
}

static bool hides_segment(const Value *value, const Segment *segment)
{
    if (segment->kind == SEGMENT_REFERENCE)
        return value_holds_open(value);
    return value->origin != ORIGIN_KNOWN;
}

static const Value *open_part(Arena *arena, const Value *whole, const Segment *segment,
                              const Value *stand_in)
{
    Hash recipe = {0};
    origin_hash(&recipe, whole);
    hash_word(&recipe, (uint64_t)segment->kind << 32 | segment->index);
    hash_string(&recipe, segment->name);
    bool may_be_absent = value_may_be_absent(whole) || !stand_in ||
                         segment->kind == SEGMENT_ELEMENT || segment->kind == SEGMENT_REFERENCE ||
                         (segment->type && type_is_optional(segment->type));
    if (value_is_absent(stand_in) && segment->type)
        stand_in = value_sample(arena, segment->type, "open", 0);
    return value_open(arena, stand_in, recipe, may_be_absent);
}

/* Apart, so that the usual path, which has no segments, sets up nothing for them. */
__attribute__((noinline)) static PathReading read_segments(const Env *env, const Path *path,
                                                           PathReading reading)
{
    const Type *type = path->head_type;
    EACH (segment, path->segments) {
        const Value *whole = reading.value;
        if (value_is_surely_absent(whole))
            break;
        reading = read_segment(env, type, whole, segment);
        if (!whole->is_plain && hides_segment(whole, segment))
            reading = (PathReading){.value = open_part(env->arena, whole, segment, reading.value)};
        type = segment->type;
    }
    return reading;
}

PathReading eval_reading(const Env *env, const Path *path)
{
    PathReading reading = read_head(env, path);
    if (path->segments.count)
        reading = read_segments(env, path, reading);
    if (value_is_surely_absent(reading.value))
        reading.value = NULL;
    return reading;
}

const Value *eval_path(const Env *env, const Path *path)
{
    return eval_reading(env, path).value;
}

static bool rank_members(const Type *type, const Value *left, const Value *right, int *order)
{
    EACH (field, type->fields) {
        if (!eval_rank(field->type, value_member(left, field->name),
                       value_member(right, field->name), order))
            return false;
        if (*order)
            break;
    }
    return true;
}

static bool is_picked(const Value *value)
{
    return value->origin == ORIGIN_OPEN || value->origin == ORIGIN_MINTED;
}

bool eval_rank(const Type *type, const Value *left, const Value *right, int *order)
{
    *order = 0;
    if (value_is_surely_absent(left) || value_is_surely_absent(right)) {
        *order = value_is_surely_absent(right) - value_is_surely_absent(left);
        return !value_may_be_absent(left) && !value_may_be_absent(right);
    }
    if (is_picked(left) || is_picked(right))
        return value_same(left, right) == TRUTH_TRUE;
    const Type *base = type ? type_base(type) : NULL;
    if (base && base->kind == TYPE_STRUCT)
        return rank_members(base, left, right, order);
    Number one;
    Number other;
    if (base && base->kind == TYPE_TIMESTAMP && timestamp_seconds(left, &one) &&
        timestamp_seconds(right, &other))
        return instants_order(one, left->origin, other, right->origin, order);
    if (!left->is_plain || !right->is_plain)
        return value_same(left, right) == TRUTH_TRUE;
    *order = value_compare(left, right);
    return true;
}
