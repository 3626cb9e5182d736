#include "model/demands.h"

#include <string.h>

#include "model/scalar.h"

typedef struct Gathering {
    Arena *arena;
    const Place *place;
    const Frame *frame;
    Demands *demands;
} Gathering;

typedef enum Aim { AIM_ELSEWHERE, AIM_VALUE, AIM_SIZE } Aim;

static Aim aim_of(const Gathering *gathering, const Operand *operand)
{
    const Frame *frame = gathering->frame;
    const Place *place = gathering->place;
    const Path *path = operand->path;
    if (!path || operand->kind == OPERAND_EXPR || path->root != frame->root)
        return AIM_ELSEWHERE;
    uint32_t depth = frame->depth;
    if (path->root == ROOT_BINDER) {
        if (path->head != frame->binder)
            return AIM_ELSEWHERE;
    } else if (path->head && (depth == place->depth || place->trail[depth++] != path->head)) {
        return AIM_ELSEWHERE;
    }
    EACH (segment, path->segments) {
        if (segment->kind == SEGMENT_COUNT || segment->kind == SEGMENT_UTF8_BYTES)
            return depth == place->depth ? AIM_SIZE : AIM_ELSEWHERE;
        if (segment->kind != SEGMENT_MEMBER || depth == place->depth ||
            place->trail[depth++] != segment->name)
            return AIM_ELSEWHERE;
    }
    return depth == place->depth ? AIM_VALUE : AIM_ELSEWHERE;
}

/* What has been built so far, so that a member can be bounded by an earlier one. */
static Env built_so_far(const Gathering *gathering)
{
    const Frame *frame = gathering->frame;
    Env env = {.arena = gathering->arena, .row = frame->row};
    if (frame->built)
        env.value = value_object(gathering->arena, *frame->built);
    return env;
}

static void tighten(Bound *bound, Number at, bool is_strict, int inward)
{
    int order = bound->is_set ? number_compare(at, bound->at) * inward : 1;
    if (order > 0 || (order == 0 && is_strict))
        *bound = (Bound){.is_set = true, .is_strict = is_strict, .at = at};
}

static void narrow(Range *range, Comparison comparison, Number at)
{
    if (comparison == CMP_EQ || comparison == CMP_GT || comparison == CMP_GE)
        tighten(&range->low, at, comparison == CMP_GT, 1);
    if (comparison == CMP_EQ || comparison == CMP_LT || comparison == CMP_LE)
        tighten(&range->high, at, comparison == CMP_LT, -1);
}

static void demand_listed(const Gathering *gathering, Values values, bool holds)
{
    Demands *demands = gathering->demands;
    if (holds && (!demands->is_listed || values.count < demands->listed.count)) {
        demands->is_listed = true;
        demands->listed = values;
    } else if (!holds) {
        EACH (value, values)
            PUSH(gathering->arena, demands->excluded, *value);
    }
}

static void demand_value(const Gathering *gathering, const Value *value, bool holds)
{
    Values values = {0};
    PUSH(gathering->arena, values, value);
    demand_listed(gathering, values, holds);
}

static void demand_comparison(const Gathering *gathering, const Operand *own, Comparison comparison,
                              const Operand *other)
{
    Aim aim = aim_of(gathering, own);
    if (aim == AIM_ELSEWHERE)
        return;
    Env env = other->kind == OPERAND_LITERAL ? (Env){0} : built_so_far(gathering);
    const Value *value = eval_operand(&env, other);
    if (!value || !value->is_plain)
        return;
    if (aim == AIM_VALUE && !own->offset && !comparison_is_ordering(comparison)) {
        demand_value(gathering, value, comparison == CMP_EQ);
        return;
    }
    Number at;
    if (value->kind == VALUE_NUMBER)
        at = value->number;
    else if (!timestamp_seconds(value, &at))
        return;
    Demands *demands = gathering->demands;
    if (number_subtract(at, number_of(own->offset), &at))
        narrow(aim == AIM_SIZE ? &demands->count : &demands->range, comparison, at);
}

void demands_extend(const char **affix, const char *candidate)
{
    if (candidate && (!*affix || strlen(candidate) > strlen(*affix)))
        *affix = candidate;
}

static void demand_text(const Gathering *gathering, const Pred *pred, bool holds)
{
    Demands *demands = gathering->demands;
    const Value *wanted = pred->right.literal;
    if (pred->text_test == TEXT_EQUALS)
        demand_listed(gathering, pred->values, holds);
    else if (!holds || !wanted || wanted->kind != VALUE_TEXT)
        return;
    else if (pred->text_test == TEXT_CONTAINS)
        PUSH(gathering->arena, demands->parts, wanted->text);
    else
        demands_extend(pred->text_test == TEXT_STARTS_WITH ? &demands->prefix : &demands->suffix,
                       wanted->text);
}

static void demand_leaf(const Gathering *gathering, const Pred *pred, bool holds)
{
    Demands *demands = gathering->demands;
    if (pred->kind == PRED_DEFINED) {
        *(holds ? &demands->is_present : &demands->is_absent) = true;
    } else if (pred->kind == PRED_ANY_OF || pred->kind == PRED_NONE_OF) {
        demand_listed(gathering, pred->values, holds == (pred->kind == PRED_ANY_OF));
    } else if (pred->kind == PRED_TEXT) {
        demand_text(gathering, pred, holds);
    } else if (pred->kind == PRED_TRUTHY) {
        if (operand_type(&pred->left)->kind == TYPE_BOOLEAN)
            demand_value(gathering, value_bool(holds), true);
    } else if (holds && (pred->kind == PRED_FORALL || pred->kind == PRED_EXISTS)) {
        PUSH(gathering->arena, demands->quantifiers, pred);
    }
}

static void demand(const Gathering *gathering, const Pred *pred, bool holds);

/* One child is enough. Those that the earlier members already decide are passed over. */
static void demand_one(const Gathering *gathering, Preds children, bool holds)
{
    Env env = built_so_far(gathering);
    Preds undecided = {0};
    EACH (child, children) {
        /* A member that is not built yet looks absent, which decides nothing. */
        Paths paths = {0};
        pred_collect_paths(gathering->arena, *child, &paths);
        bool is_built = true;
        EACH (path, paths)
            is_built = is_built && eval_path(&env, *path);
        Truth truth = is_built ? eval_pred(&env, *child) : TRUTH_UNKNOWN;
        if (truth == truth_of(holds))
            return;
        if (truth == TRUTH_UNKNOWN)
            PUSH(gathering->arena, undecided, *child);
    }
    /* The last child comes first: it leaves the earlier members free. */
    if (undecided.count) {
        uint32_t back = gathering->place->attempt % undecided.count;
        demand(gathering, undecided.items[undecided.count - 1 - back], holds);
    }
}

static void demand(const Gathering *gathering, const Pred *pred, bool holds)
{
    if (pred->kind == PRED_NOT) {
        demand(gathering, pred->children.items[0], !holds);
    } else if (pred->kind == (holds ? PRED_ALL : PRED_ANY)) {
        EACH (child, pred->children)
            demand(gathering, *child, holds);
    } else if (pred->kind == PRED_ALL || pred->kind == PRED_ANY) {
        demand_one(gathering, pred->children, holds);
    } else if (pred->kind == PRED_COMPARE) {
        Comparison comparison = holds ? pred->comparison : comparison_negated(pred->comparison);
        demand_comparison(gathering, &pred->left, comparison, &pred->right);
        demand_comparison(gathering, &pred->right, comparison_mirrored(comparison), &pred->left);
    } else if (aim_of(gathering, &pred->left) == AIM_VALUE) {
        demand_leaf(gathering, pred, holds);
    }
}

void demands_gather(Arena *arena, const Place *place, Demands *demands)
{
    for (const Frame *frame = place->frames; frame; frame = frame->outer) {
        Gathering gathering = {arena, place, frame, demands};
        EACH (invariant, frame->invariants)
            demand(&gathering, *invariant, true);
    }
}
