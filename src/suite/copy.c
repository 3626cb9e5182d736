/* Moves a scenario out of a short-lived arena. Names, types and YAML outlive every scenario. */
#include "suite/suite.h"

static const char *copy_text(Arena *arena, const char *text)
{
    return text ? arena_string(arena, text) : NULL;
}

static const Value *copy_value(Arena *arena, const Value *value)
{
    return value ? value_deep_copy(arena, value) : NULL;
}

static const Path *copy_path(Arena *arena, const Path *original)
{
    if (!original)
        return NULL;
    Path *path = CLONE(arena, Path, original);
    UNSHARE(arena, path->segments);
    path->text = copy_text(arena, path->text);
    return path;
}

static const Expr *copy_expr(Arena *arena, const Expr *original)
{
    if (!original)
        return NULL;
    Expr *expr = CLONE(arena, Expr, original);
    expr->literal = copy_value(arena, expr->literal);
    expr->path = copy_path(arena, expr->path);
    expr->left = copy_expr(arena, expr->left);
    expr->right = copy_expr(arena, expr->right);
    expr->text = copy_text(arena, expr->text);
    return expr;
}

static void unshare_operand(Arena *arena, Operand *operand)
{
    operand->literal = copy_value(arena, operand->literal);
    operand->path = copy_path(arena, operand->path);
    operand->expr = copy_expr(arena, operand->expr);
}

static const Pred *copy_pred(Arena *arena, const Pred *original)
{
    if (!original)
        return NULL;
    Pred *pred = CLONE(arena, Pred, original);
    pred->span = (Span){0};
    pred->node = NULL;
    unshare_operand(arena, &pred->left);
    unshare_operand(arena, &pred->right);
    UNSHARE(arena, pred->values);
    EACH (value, pred->values)
        *value = copy_value(arena, *value);
    UNSHARE(arena, pred->children);
    EACH (child, pred->children)
        *child = copy_pred(arena, *child);
    return pred;
}

static const Expectation *copy_expectation(Arena *arena, const Expectation *original)
{
    if (!original)
        return NULL;
    Expectation *expectation = CLONE(arena, Expectation, original);
    expectation->fields = copy_value(arena, expectation->fields);
    expectation->document = copy_value(arena, expectation->document);
    expectation->predicate = copy_pred(arena, expectation->predicate);
    UNSHARE(arena, expectation->order);
    return expectation;
}

static const Shape *copy_shape(Arena *arena, const Shape *original)
{
    if (!original)
        return NULL;
    Shape *shape = CLONE(arena, Shape, original);
    UNSHARE(arena, shape->leaves);
    EACH (leaf, shape->leaves) {
        UNSHARE(arena, leaf->segments);
        UNSHARE(arena, leaf->variants);
    }
    return shape;
}

Scenario *scenario_deep_copy(Arena *arena, const Scenario *scenario)
{
    Scenario *copy = CLONE(arena, Scenario, scenario);
    copy->id = copy_text(arena, copy->id);
    copy->purpose = copy_text(arena, copy->purpose);
    copy->one_time_response = copy_value(arena, copy->one_time_response);
    copy->one_time_catalog = copy_value(arena, copy->one_time_catalog);
    UNSHARE(arena, copy->source);
    UNSHARE(arena, copy->steps);
    EACH (step, copy->steps) {
        step->instance = copy_text(arena, step->instance);
        step->values = copy_value(arena, step->values);
        step->extra = copy_value(arena, step->extra);
        step->detail = copy_value(arena, step->detail);
        step->shape = copy_shape(arena, step->shape);
        step->expectation = copy_expectation(arena, step->expectation);
        UNSHARE(arena, step->names);
    }
    return copy;
}
