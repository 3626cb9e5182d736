#include "prove/ranges.h"

/* Other types have several spellings of one value, or an order of their own. */
static bool is_ordered_as_written(const Path *path, const Value *literal, bool needs_order)
{
    TypeKind kind = type_base(path->type)->kind;
    if (path->root != ROOT_INPUT)
        return false;
    if (literal->kind == VALUE_NUMBER)
        return kind == TYPE_INTEGER || kind == TYPE_DECIMAL;
    return literal->kind == VALUE_TEXT && !needs_order &&
           (kind == TYPE_STRING || kind == TYPE_ENUM);
}

static void add_comparison(Arena *arena, const Pred *pred, Ranges *ranges)
{
    Comparison comparison = pred->comparison;
    if (pred->left.kind != OPERAND_PATH || pred->right.kind != OPERAND_LITERAL ||
        comparison == CMP_NE || pred->compares_instants ||
        !is_ordered_as_written(pred->left.path, pred->right.literal, comparison != CMP_EQ))
        return;
    Bound bound = {pred->right.literal, comparison == CMP_LT || comparison == CMP_GT};
    Range range = {pred->left.path, bound, bound};
    if (comparison == CMP_LT || comparison == CMP_LE)
        range.low = (Bound){0};
    if (comparison == CMP_GT || comparison == CMP_GE)
        range.high = (Bound){0};
    PUSH(arena, *ranges, range);
}

static void add_ranges(Arena *arena, const Pred *pred, Ranges *ranges)
{
    if (pred->kind == PRED_COMPARE)
        add_comparison(arena, pred, ranges);
    if (pred->kind == PRED_ALL)
        EACH (child, pred->children)
            add_ranges(arena, *child, ranges);
}

Ranges ranges_of(Arena *arena, const Pred *pred)
{
    Ranges ranges = {0};
    if (pred)
        add_ranges(arena, pred, &ranges);
    return ranges;
}

static bool ends_before(Bound high, Bound low)
{
    if (!high.value || !low.value)
        return false;
    int order = value_compare(high.value, low.value);
    return order < 0 || (order == 0 && (high.is_excluded || low.is_excluded));
}

bool ranges_are_apart(Ranges left, Ranges right)
{
    EACH (one, left)
        EACH (other, right)
            if ((ends_before(one->high, other->low) || ends_before(other->high, one->low)) &&
                path_equal(one->path, other->path))
                return true;
    return false;
}
