#include <stdlib.h>

#include "interp/query.h"
#include "model/conform.h"
#include "model/scalar.h"

enum { AVERAGE_PLACES = 6 };

typedef struct Group {
    Values keys; /* one for each of `group_by` */
    Rows rows;
} Group;

typedef LIST(Group) Groups;

static const Type *argument_type(const Column *column)
{
    return type_base(column->expr ? column->expr->type : column->slot->type);
}

static Truth has_keys(const Group *group, Values keys)
{
    Truth same = TRUTH_TRUE;
    for (uint32_t i = 0; i < keys.count; i++)
        same = truth_and(same, value_same(group->keys.items[i], keys.items[i]));
    return same;
}

static bool join_group(Query *query, Groups *groups, const Row *row)
{
    Group own = {0};
    EACH (index, query->view->group_by) {
        const Value *key = query_cell(query, &query->view->columns.items[*index], row);
        if (!key)
            return false;
        PUSH(query->arena, own.keys, key);
    }
    EACH (group, *groups) {
        Truth same = has_keys(group, own.keys);
        if (same == TRUTH_UNKNOWN)
            return query_stop(query, "it is open which group a row belongs to");
        if (same == TRUTH_TRUE) {
            PUSH(query->arena, group->rows, row);
            return true;
        }
    }
    PUSH(query->arena, own.rows, row);
    PUSH(query->arena, *groups, own);
    return true;
}

static int compare_groups(const void *left, const void *right, void *context)
{
    const Query *query = context;
    Values one = ((const Group *)left)->keys;
    Values other = ((const Group *)right)->keys;
    int order = 0;
    for (uint32_t i = 0; i < one.count && !order; i++)
        if (!eval_rank(NULL, one.items[i], other.items[i], &order))
            return 0;
    return query->interp->choices == CHOICES_CONTRARY ? -order : order;
}

static bool gather_arguments(Query *query, const Column *column, Rows rows, Values *arguments)
{
    Env env = query->env;
    EACH (row, rows) {
        env.row = *row;
        Truth is_counted = eval_pred(&env, column->where);
        if (is_counted == TRUTH_UNKNOWN)
            return query_stop(query, "a measure's condition is unknown for a row");
        if (is_counted == TRUTH_FALSE)
            continue;
        const Value *argument = column->aggregate == AGGREGATE_COUNT
                                    ? (*row)->slots[SLOT_STATE]
                                    : query_cell(query, column, *row);
        if (!argument)
            return false;
        if (!value_is_surely_absent(argument))
            PUSH(query->arena, *arguments, argument);
        else if (!column->skips_absent)
            return query_stop(query, "a measure's argument is absent");
    }
    return true;
}

/* From here on, NULL is a result that cannot be worked out. */
static const Value *count_distinct(Arena *arena, const Type *type, Values arguments)
{
    Values distinct = {0};
    EACH (argument, arguments) {
        Truth is_repeat = TRUTH_FALSE;
        EACH (earlier, distinct) {
            int order;
            is_repeat = truth_or(is_repeat, eval_rank(type, *earlier, *argument, &order)
                                                ? truth_of(order == 0)
                                                : value_same(*earlier, *argument));
        }
        if (is_repeat == TRUTH_UNKNOWN || value_may_be_absent(*argument))
            return NULL;
        if (is_repeat == TRUTH_FALSE)
            PUSH(arena, distinct, *argument);
    }
    return value_integer(arena, distinct.count);
}

static bool magnitude_of(const Value *value, Number *magnitude)
{
    if (value->kind == VALUE_NUMBER)
        *magnitude = value->number;
    return value->is_plain && (value->kind == VALUE_NUMBER || duration_seconds(value, magnitude));
}

static const Value *total(Arena *arena, const Column *column, Values arguments)
{
    if (!arguments.count && (column->skips_absent || column->aggregate == AGGREGATE_AVG))
        return value_null();
    Number sum = {0};
    EACH (argument, arguments) {
        Number magnitude;
        if (!magnitude_of(*argument, &magnitude) || !number_add(sum, magnitude, &sum))
            return NULL;
    }
    if (column->aggregate == AGGREGATE_AVG)
        return number_divide(sum, number_of(arguments.count), AVERAGE_PLACES, ROUND_HALF_EVEN, &sum)
                   ? value_number(arena, sum)
                   : NULL;
    return argument_type(column)->kind == TYPE_DURATION ? duration_value(arena, sum)
                                                        : value_number(arena, sum);
}

static bool order_by_size(const Type *type, const Value *left, const Value *right, int *order)
{
    if (type->kind == TYPE_DURATION) {
        Number one;
        Number other;
        if (!magnitude_of(left, &one) || !magnitude_of(right, &other))
            return false;
        *order = number_compare(one, other);
        return true;
    }
    if (type->kind != TYPE_ENUM || !left->is_plain || !right->is_plain)
        return eval_rank(type, left, right, order);
    const Variant *one = type_variant(type, left->text);
    const Variant *other = type_variant(type, right->text);
    if (!one || !other)
        return false;
    *order = (one > other) - (one < other);
    return true;
}

static const Value *extreme(const Column *column, Values arguments)
{
    const Value *best = arguments.count ? arguments.items[0] : value_null();
    for (uint32_t i = 1; i < arguments.count; i++) {
        int order;
        if (!order_by_size(argument_type(column), arguments.items[i], best, &order))
            return NULL;
        if (column->aggregate == AGGREGATE_MIN ? order < 0 : order > 0)
            best = arguments.items[i];
    }
    return best;
}

static const Value *reduce(Arena *arena, const Column *column, Values arguments)
{
    switch (column->aggregate) {
    case AGGREGATE_COUNT:
        return value_integer(arena, arguments.count);
    case AGGREGATE_COUNT_DISTINCT:
        return count_distinct(arena, argument_type(column), arguments);
    case AGGREGATE_SUM:
    case AGGREGATE_AVG:
        return total(arena, column, arguments);
    case AGGREGATE_MIN:
    case AGGREGATE_MAX:
        return extreme(column, arguments);
    case AGGREGATE_NONE:
        break;
    }
    abort();
}

static const Value *measure(Query *query, const Column *column, Rows rows)
{
    Values arguments = {0};
    if (!gather_arguments(query, column, rows, &arguments))
        return NULL;
    const Value *result = reduce(query->arena, column, arguments);
    if (result)
        return result;
    const Value *list = value_list(query->arena, arguments);
    if (list->is_plain) {
        query_stop(query, "a measure cannot be worked out exactly");
        return NULL;
    }
    Hash recipe = {0};
    hash_word(&recipe, column->aggregate);
    origin_hash(&recipe, list);
    return value_open(query->arena,
                      value_sample(query->arena, column->field.type, column->field.name, 0), recipe,
                      type_is_optional(column->field.type));
}

static bool add_group(Query *query, const Group *group)
{
    Members cells = {0};
    EACH (column, query->view->columns) {
        const Value *cell = value_null();
        if (column->aggregate != AGGREGATE_NONE)
            cell = measure(query, column, group->rows);
        else if (group->rows.count)
            cell = query_cell(query, column, group->rows.items[0]);
        if (!cell)
            return false;
        PUSH(query->arena, cells, (Member){column->field.name, cell});
    }
    PUSH(query->arena, query->answer->rows, (ViewRow){value_object(query->arena, cells), NULL});
    return true;
}

bool query_aggregate(Query *query, Rows rows)
{
    if (query->answer->doubtful_count)
        return query_stop(query, "it is open which rows the filter keeps");
    if (!query->view->group_by.count)
        return add_group(query, &(Group){.rows = rows});
    Groups groups = {0};
    EACH (row, rows)
        if (!join_group(query, &groups, *row))
            return false;
    SORT(groups, compare_groups, query);
    EACH (group, groups)
        if (!add_group(query, group))
            return false;
    return true;
}
