/* Predicates. Each is evaluated to the set of truth values that it could have, which tells an
 * unknown that absence causes from one that an implementation's choice would settle. */
#include "model/eval.h"

#include <stdlib.h>
#include <string.h>

#include "model/scalar.h"

typedef unsigned Truths;

enum {
    IS_FALSE = 1U << TRUTH_FALSE,
    IS_TRUE = 1U << TRUTH_TRUE,
    IS_UNKNOWN = 1U << TRUTH_UNKNOWN,
    IS_EITHER = IS_FALSE | IS_TRUE,
    IS_ANYTHING = IS_EITHER | IS_UNKNOWN,
};

enum { SECONDS_PER_DAY = 86400, EPOCH_WEEKDAY = 3 };

static Truths surely(bool truth)
{
    return truth ? IS_TRUE : IS_FALSE;
}

static Truths as_picked(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? IS_EITHER : surely(truth == TRUTH_TRUE);
}

static Truths negation(Truths truths)
{
    return (truths & IS_UNKNOWN) | (truths & IS_TRUE ? IS_FALSE : 0) |
           (truths & IS_FALSE ? IS_TRUE : 0);
}

static Truths conjunction(Truths left, Truths right)
{
    Truths truths = ((left | right) & IS_FALSE) | (left & right & IS_TRUE);
    if (left != IS_FALSE && right != IS_FALSE)
        truths |= (left | right) & IS_UNKNOWN;
    return truths;
}

/* Adds one more child to an `all`, or to an `any`. */
static Truths joined(bool is_all, Truths so_far, Truths child)
{
    if (is_all)
        return conjunction(so_far, child);
    return negation(conjunction(negation(so_far), negation(child)));
}

/* What a test gives when this reading has no value. */
static Truths without_value(PathReading reading)
{
    if (reading.lack == LACK_ATTRIBUTE)
        return IS_FALSE;
    return reading.lack == LACK_UNWRITTEN ? IS_ANYTHING : IS_UNKNOWN;
}

static Truths unless_absent(const Value *value, Truths truths)
{
    return value_may_be_absent(value) ? truths | IS_UNKNOWN : truths;
}

static const Value *shifted(Arena *arena, const Value *value, Wide offset)
{
    if (!value || offset == 0)
        return value;
    if (value->origin == ORIGIN_OPEN || value->origin == ORIGIN_MINTED) {
        Hash recipe = {0};
        origin_hash(&recipe, value);
        hash_word(&recipe, (uint64_t)offset);
        return value_open(arena, value, recipe, value_may_be_absent(value));
    }
    Number sum;
    if (value->kind == VALUE_NUMBER)
        return number_add(value->number, number_of(offset), &sum) ? value_number(arena, sum) : NULL;
    if (!timestamp_seconds(value, &sum) || !number_add(sum, number_of(offset), &sum))
        return NULL;
    const Value *instant = timestamp_value(arena, sum);
    if (instant && value->origin == ORIGIN_CLOCK)
        return value_with_origin(arena, instant, ORIGIN_CLOCK, 0);
    return instant;
}

static inline PathReading read_operand(const Env *env, const Operand *operand)
{
    PathReading reading = {0};
    switch (operand->kind) {
    case OPERAND_LITERAL:
        reading.value = operand->literal;
        break;
    case OPERAND_PATH:
        return eval_reading(env, operand->path);
    case OPERAND_OFFSET:
        reading = eval_reading(env, operand->path);
        reading.value = shifted(env->arena, reading.value, operand->offset);
        break;
    case OPERAND_NOW:
        reading.value = shifted(env->arena, env->now, operand->offset);
        break;
    case OPERAND_EXPR:
        if (!eval_expr(env, operand->expr, &reading.value) || value_is_surely_absent(reading.value))
            reading.value = NULL;
        break;
    }
    return reading;
}

const Value *eval_operand(const Env *env, const Operand *operand)
{
    return read_operand(env, operand).value;
}

static bool is_timestamp(const Type *type)
{
    return type && type_base(type)->kind == TYPE_TIMESTAMP;
}

static Truths compare_picked(Comparison comparison, const Value *left, const Value *right)
{
    Truth same = value_same(left, right);
    Truths truths = IS_EITHER;
    if (same == TRUTH_TRUE)
        truths = surely(comparison_holds(comparison, 0));
    else if (same == TRUTH_FALSE && !comparison_is_ordering(comparison))
        truths = surely(comparison == CMP_NE);
    return unless_absent(left, unless_absent(right, truths));
}

static Truths compare_values(const Pred *pred, const Value *left, const Value *right)
{
    Comparison comparison = pred->comparison;
    if (left->origin == ORIGIN_OPEN || left->origin == ORIGIN_MINTED ||
        right->origin == ORIGIN_OPEN || right->origin == ORIGIN_MINTED)
        return compare_picked(comparison, left, right);
    if (left->kind == VALUE_NUMBER && right->kind == VALUE_NUMBER)
        return surely(comparison_holds(comparison, number_compare(left->number, right->number)));
    bool are_texts = left->kind == VALUE_TEXT && right->kind == VALUE_TEXT;
    bool are_instants =
        are_texts && (pred->compares_instants || is_timestamp(operand_type(&pred->left)) ||
                      is_timestamp(operand_type(&pred->right)));
    Number one;
    Number other;
    if (are_instants && timestamp_seconds(left, &one) && timestamp_seconds(right, &other)) {
        int order;
        if (!instants_order(one, left->origin, other, right->origin, &order))
            return IS_EITHER;
        return surely(comparison_holds(comparison, order));
    }
    if (!left->is_plain || !right->is_plain)
        return compare_picked(comparison, left, right);
    if (!comparison_is_ordering(comparison))
        return surely(value_equal(left, right) == (comparison == CMP_EQ));
    if (!are_texts || are_instants)
        return IS_UNKNOWN;
    return surely(comparison_holds(comparison, value_compare(left, right)));
}

static Truths test_truthy(const Value *value)
{
    if (value->origin != ORIGIN_KNOWN)
        return IS_EITHER;
    if (value->kind == VALUE_BOOL)
        return surely(value->truth);
    if (value->kind == VALUE_NUMBER)
        return surely(value->number.units != 0);
    if (value->kind != VALUE_TEXT)
        return IS_UNKNOWN;
    return surely(value->length && (value->length != 5 || memcmp(value->text, "false", 5) != 0));
}

static Truths test_membership(const Value *value, Values members)
{
    Truth found = TRUTH_FALSE;
    EACH (member, members) {
        found = truth_or(found, value_same(value, *member));
        if (found == TRUTH_TRUE)
            break;
    }
    return members.count ? as_picked(found) : IS_FALSE;
}

static int folded(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool matches_at(const char *text, const Value *wanted, bool folds_case)
{
    if (!folds_case)
        return memcmp(text, wanted->text, wanted->length) == 0;
    for (size_t i = 0; i < wanted->length; i++)
        if (folded(text[i]) != folded(wanted->text[i]))
            return false;
    return true;
}

static bool text_matches(const Pred *pred, const Value *value, const Value *wanted)
{
    if (value->kind != VALUE_TEXT || wanted->kind != VALUE_TEXT)
        return false;
    const char *start = value->text;
    const char *end = start + value->length;
    while (pred->trims && start < end && is_ascii_blank(*start))
        start++;
    while (pred->trims && start < end && is_ascii_blank(end[-1]))
        end--;
    if ((size_t)(end - start) < wanted->length)
        return false;
    const char *last = end - wanted->length;
    switch (pred->text_test) {
    case TEXT_EQUALS:
        return start == last && matches_at(start, wanted, pred->folds_case);
    case TEXT_STARTS_WITH:
        return matches_at(start, wanted, pred->folds_case);
    case TEXT_ENDS_WITH:
        return matches_at(last, wanted, pred->folds_case);
    case TEXT_CONTAINS:
        for (; start <= last; start++)
            if (matches_at(start, wanted, pred->folds_case))
                return true;
        return false;
    }
    abort();
}

static Truths test_text_equals(const Pred *pred, const Value *value)
{
    if (!value->is_plain)
        return IS_EITHER;
    EACH (wanted, pred->values)
        if (text_matches(pred, value, *wanted))
            return IS_TRUE;
    return IS_FALSE;
}

static Truths test_pair(const Env *env, const Pred *pred)
{
    PathReading left = read_operand(env, &pred->left);
    PathReading right = read_operand(env, &pred->right);
    if (!left.value && left.lack != LACK_UNWRITTEN)
        return without_value(left);
    if (!right.value)
        return without_value(right);
    if (!left.value)
        return without_value(left);
    if (pred->kind == PRED_COMPARE)
        return compare_values(pred, left.value, right.value);
    if (!left.value->is_plain || !right.value->is_plain)
        return unless_absent(left.value, unless_absent(right.value, IS_EITHER));
    return surely(text_matches(pred, left.value, right.value));
}

static Wide floor_quotient(Wide dividend, Wide divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static bool window_opens_on(Window window, Wide day)
{
    Wide weekday = day + EPOCH_WEEKDAY - 7 * floor_quotient(day + EPOCH_WEEKDAY, 7);
    return window.days >> (unsigned)weekday & 1;
}

static Truths test_window(Window window, const Value *value)
{
    Number instant;
    if (!value->is_plain)
        return IS_EITHER;
    if (!timestamp_seconds(value, &instant))
        return IS_UNKNOWN;
    Number whole = number_round(instant, 0, ROUND_DOWN);
    Wide seconds = whole.units - (number_compare(whole, instant) > 0);
    seconds += (Wide)window.utc_offset * 60;
    Wide day = floor_quotient(seconds, SECONDS_PER_DAY);
    Wide minute = (seconds - day * SECONDS_PER_DAY) / 60;
    if (window.from <= window.to)
        return surely(window_opens_on(window, day) && window.from <= minute && minute < window.to);
    if (minute >= window.from)
        return surely(window_opens_on(window, day));
    return surely(minute < window.to && window_opens_on(window, day - 1));
}

static Truths possible_truths(const Env *env, const Pred *pred);

static Truths test_bound(const Env *env, const Pred *pred, const Value *element)
{
    Binder binder = {pred->binder, element, env->binders};
    Env inner = *env;
    inner.binders = &binder;
    return possible_truths(&inner, pred->children.items[0]);
}

static Truths test_elements(const Env *env, const Pred *pred, const Value *collection)
{
    bool is_all = pred->kind == PRED_FORALL;
    Truths truths = surely(is_all);
    if (collection->origin != ORIGIN_KNOWN)
        return IS_ANYTHING;
    if (collection->kind == VALUE_LIST) {
        EACH (item, collection->list)
            truths = joined(is_all, truths, test_bound(env, pred, *item));
    } else if (collection->kind == VALUE_OBJECT) {
        EACH (member, collection->object)
            truths = joined(is_all, truths, test_bound(env, pred, member->value));
    } else {
        return IS_UNKNOWN;
    }
    return truths;
}

static Truths test_rows(const Env *env, const Pred *pred)
{
    bool is_all = pred->kind == PRED_FORALL;
    Truths truths = surely(is_all);
    Rows rows = store_rows(env->store, pred->over_rows);
    EACH (row, rows)
        truths = joined(is_all, truths, test_bound(env, pred, row_object(env->arena, *row)));
    return truths;
}

static Truths keys_differ(const Type *type, const Value *left, const Value *right)
{
    if (value_is_surely_absent(left) || value_is_surely_absent(right))
        return IS_UNKNOWN;
    int order;
    if (is_timestamp(type) && left->is_plain && right->is_plain)
        return surely(eval_rank(type, left, right, &order) && order != 0);
    return compare_picked(CMP_NE, left, right);
}

static Truths test_distinct(const Env *env, const Pred *pred, const Value *list)
{
    if (list->origin != ORIGIN_KNOWN)
        return IS_ANYTHING;
    if (list->kind != VALUE_LIST)
        return IS_UNKNOWN;
    const Path *by = pred->right.path;
    const Type *type = by ? by->type : type_base(pred->left.path->type)->of;
    Binder binder = {.name = pred->binder, .outer = env->binders};
    Env inner = *env;
    inner.binders = &binder;
    Values keys = {0};
    Truths truths = IS_TRUE;
    EACH (item, list->list) {
        binder.value = *item;
        const Value *key = by ? eval_path(&inner, by) : *item;
        EACH (earlier, keys)
            truths = conjunction(truths, keys_differ(type, *earlier, key));
        if (truths == IS_FALSE)
            break;
        PUSH(env->arena, keys, key);
    }
    return truths;
}

static Truths test_children(const Env *env, const Pred *pred)
{
    bool is_all = pred->kind == PRED_ALL;
    Truths truths = surely(is_all);
    EACH (child, pred->children) {
        truths = joined(is_all, truths, possible_truths(env, *child));
        if (truths == surely(!is_all))
            break;
    }
    return truths;
}

static Truths test_present(const Env *env, const Pred *pred, const Value *value)
{
    if (pred->kind == PRED_TRUTHY)
        return test_truthy(value);
    if (pred->kind == PRED_ANY_OF)
        return test_membership(value, pred->values);
    if (pred->kind == PRED_NONE_OF)
        return negation(test_membership(value, pred->values));
    if (pred->kind == PRED_TEXT)
        return test_text_equals(pred, value);
    if (pred->kind == PRED_WINDOW)
        return test_window(pred->window, value);
    if (pred->kind == PRED_DISTINCT)
        return test_distinct(env, pred, value);
    return test_elements(env, pred, value);
}

static Truths test_left(const Env *env, const Pred *pred)
{
    PathReading reading = pred->left.kind == OPERAND_NOW ? read_operand(env, &pred->left)
                                                         : eval_reading(env, pred->left.path);
    if (!reading.value)
        return without_value(reading);
    return unless_absent(reading.value, test_present(env, pred, reading.value));
}

static Truths possible_truths(const Env *env, const Pred *pred)
{
    switch (pred->kind) {
    case PRED_ALWAYS:
        return IS_TRUE;
    case PRED_NEVER:
        return IS_FALSE;
    case PRED_ALL:
    case PRED_ANY:
        return test_children(env, pred);
    case PRED_NOT:
        return negation(possible_truths(env, pred->children.items[0]));
    case PRED_COMPARE:
        return test_pair(env, pred);
    case PRED_DEFINED: {
        const Value *value = eval_path(env, pred->left.path);
        return value_may_be_absent(value) ? IS_EITHER : surely(value != NULL);
    }
    case PRED_TEXT:
        return pred->text_test == TEXT_EQUALS ? test_left(env, pred) : test_pair(env, pred);
    case PRED_FORALL:
    case PRED_EXISTS:
        return pred->over_rows ? test_rows(env, pred) : test_left(env, pred);
    case PRED_TRUTHY:
    case PRED_ANY_OF:
    case PRED_NONE_OF:
    case PRED_DISTINCT:
    case PRED_WINDOW:
        return test_left(env, pred);
    }
    abort();
}

Truth eval_pred(const Env *env, const Pred *pred)
{
    if (!pred)
        return TRUTH_TRUE;
    Truths truths = possible_truths(env, pred);
    if (truths == IS_TRUE)
        return TRUTH_TRUE;
    return truths == IS_FALSE ? TRUTH_FALSE : TRUTH_UNKNOWN;
}

Truth eval_selects(const Env *env, const Pred *pred)
{
    if (!pred)
        return TRUTH_TRUE;
    Truths truths = possible_truths(env, pred);
    if (truths == IS_TRUE)
        return TRUTH_TRUE;
    return truths & IS_TRUE ? TRUTH_UNKNOWN : TRUTH_FALSE;
}

static int count_order(int64_t count, int64_t bound)
{
    return (count > bound) - (count < bound);
}

Truth eval_row_set(const Env *env, const RowSet *row_set)
{
    Env inner = *env;
    Rows rows = store_rows(env->store, row_set->entity);
    int64_t least = 0;
    int64_t most = 0;
    Truth all = TRUTH_TRUE;
    EACH (row, rows) {
        inner.row = *row;
        Truth is_member = eval_pred(&inner, row_set->where);
        if (is_member == TRUTH_FALSE)
            continue;
        least += is_member == TRUTH_TRUE;
        most++;
        if (row_set->test == ROW_SET_FORALL)
            all =
                truth_and(all, truth_or(truth_not(is_member), eval_pred(&inner, row_set->forall)));
    }
    if (row_set->test == ROW_SET_FORALL)
        return all;
    bool holds = comparison_holds(row_set->comparison, count_order(least, row_set->bound));
    for (int64_t count = least + 1; count <= most; count++)
        if (comparison_holds(row_set->comparison, count_order(count, row_set->bound)) != holds)
            return TRUTH_UNKNOWN;
    return truth_of(holds);
}
