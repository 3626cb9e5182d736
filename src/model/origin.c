#include "model/origin.h"

#include "model/eval.h"
#include "model/scalar.h"

bool value_holds_open(const Value *value)
{
    if (!value || value->is_plain)
        return false;
    if (value->origin != ORIGIN_KNOWN)
        return value->origin == ORIGIN_OPEN;
    if (value->kind == VALUE_LIST) {
        EACH (item, value->list)
            if (value_holds_open(*item))
                return true;
    } else if (value->kind == VALUE_OBJECT) {
        EACH (member, value->object)
            if (value_holds_open(member->value))
                return true;
    }
    return false;
}

bool instants_order(Number left, Origin left_origin, Number right, Origin right_origin, int *order)
{
    if (left_origin == right_origin) {
        *order = number_compare(left, right);
        return true;
    }
    bool clock_is_left = left_origin == ORIGIN_CLOCK;
    Number clock = clock_is_left ? left : right;
    Number fixed = clock_is_left ? right : left;
    Number earliest;
    Number latest;
    if (!number_add(clock, number_of(REAL_NOW_EARLIEST - SYNTHESIS_NOW), &earliest) ||
        !number_add(clock, number_of(REAL_NOW_LATEST - SYNTHESIS_NOW), &latest))
        return false;
    bool clock_is_later = number_compare(earliest, fixed) > 0;
    *order = clock_is_later == clock_is_left ? 1 : -1;
    return clock_is_later || number_compare(latest, fixed) < 0;
}

static Truth same_instant(const Value *left, const Value *right)
{
    Number one;
    Number other;
    int order;
    if (!timestamp_seconds(left, &one) || !timestamp_seconds(right, &other))
        return TRUTH_FALSE;
    if (!instants_order(one, left->origin, other, right->origin, &order))
        return TRUTH_UNKNOWN;
    return truth_of(order == 0);
}

static Truth same_parts(const Value *left, const Value *right)
{
    Truth same = TRUTH_TRUE;
    if (left->kind == VALUE_LIST) {
        if (left->list.count != right->list.count)
            return TRUTH_FALSE;
        for (uint32_t i = 0; i < left->list.count; i++)
            same = truth_and(same, value_same(left->list.items[i], right->list.items[i]));
        return same;
    }
    EACH (member, left->object)
        same = truth_and(same, value_same(member->value, value_member(right, member->name)));
    EACH (member, right->object)
        if (!value_member(left, member->name))
            same = truth_and(same, value_same(NULL, member->value));
    return same;
}

Truth value_same(const Value *left, const Value *right)
{
    if (value_is_surely_absent(left) || value_is_surely_absent(right)) {
        if (value_may_be_absent(left) || value_may_be_absent(right))
            return TRUTH_UNKNOWN;
        return truth_of(value_is_surely_absent(left) && value_is_surely_absent(right));
    }
    if (left->is_plain && right->is_plain)
        return truth_of(value_equal(left, right));
    bool is_one_choice = left->origin == right->origin && left->serial == right->serial;
    if (left->origin == ORIGIN_OPEN || right->origin == ORIGIN_OPEN)
        return is_one_choice ? TRUTH_TRUE : TRUTH_UNKNOWN;
    if (left->origin == ORIGIN_MINTED || right->origin == ORIGIN_MINTED)
        return truth_of(is_one_choice);
    if (left->origin == ORIGIN_CLOCK || right->origin == ORIGIN_CLOCK)
        return same_instant(left, right);
    if (left->kind == right->kind && (left->kind == VALUE_LIST || left->kind == VALUE_OBJECT))
        return same_parts(left, right);
    return truth_of(value_equal(left, right));
}

void origin_hash(Hash *hash, const Value *value)
{
    if (!value)
        value = value_null();
    hash_word(hash, (uint64_t)value->origin << 32 | value->serial);
    if (value->origin == ORIGIN_KNOWN || value->origin == ORIGIN_CLOCK)
        value_hash(hash, value);
}

const Value *value_open(Arena *arena, const Value *stand_in, Hash recipe, bool may_be_absent)
{
    uint32_t serial = ((uint32_t)recipe.low & (SERIAL_DERIVED - 1)) | SERIAL_DERIVED;
    if (may_be_absent)
        serial |= SERIAL_MAY_BE_ABSENT;
    return value_with_origin(arena, stand_in ? stand_in : value_null(), ORIGIN_OPEN, serial);
}
