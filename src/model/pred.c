#include "model/pred.h"

#include <stdlib.h>

const Pred *pred_constant(bool truth)
{
    static const Pred always = {.kind = PRED_ALWAYS};
    static const Pred never = {.kind = PRED_NEVER};
    return truth ? &always : &never;
}

const Pred *pred_not(Arena *arena, const Pred *child)
{
    if (child->kind == PRED_NOT)
        return child->children.items[0];
    if (child->kind == PRED_ALWAYS || child->kind == PRED_NEVER)
        return pred_constant(child->kind == PRED_NEVER);
    Pred *negation = NEW(arena, Pred);
    negation->kind = PRED_NOT;
    negation->span = child->span;
    PUSH(arena, negation->children, child);
    return negation;
}

const Pred *pred_connective(Arena *arena, PredKind kind, Preds children)
{
    if (children.count == 0)
        return pred_constant(kind == PRED_ALL);
    if (children.count == 1)
        return children.items[0];
    Pred *connective = NEW(arena, Pred);
    connective->kind = kind;
    connective->children = children;
    return connective;
}

const Pred *pred_replace(Arena *arena, const Pred *root, const Pred *old, const Pred *replacement)
{
    if (root == old)
        return replacement;
    for (uint32_t i = 0; i < root->children.count; i++) {
        const Pred *child = pred_replace(arena, root->children.items[i], old, replacement);
        if (child == root->children.items[i])
            continue;
        Pred *copy = CLONE(arena, Pred, root);
        UNSHARE(arena, copy->children);
        copy->children.items[i] = child;
        return copy;
    }
    return root;
}

void pred_collect(Arena *arena, const Pred *root, Preds *nodes)
{
    if (!root)
        return;
    PUSH(arena, *nodes, root);
    EACH (child, root->children)
        pred_collect(arena, *child, nodes);
}

void expr_collect_paths(Arena *arena, const Expr *expr, Paths *paths)
{
    if (!expr)
        return;
    if (expr->path)
        PUSH(arena, *paths, expr->path);
    expr_collect_paths(arena, expr->left, paths);
    expr_collect_paths(arena, expr->right, paths);
}

static void operand_collect_paths(Arena *arena, const Operand *operand, Paths *paths)
{
    if (operand->kind == OPERAND_EXPR)
        expr_collect_paths(arena, operand->expr, paths);
    else if (operand->path)
        PUSH(arena, *paths, operand->path);
}

void pred_collect_paths(Arena *arena, const Pred *root, Paths *paths)
{
    if (!root)
        return;
    operand_collect_paths(arena, &root->left, paths);
    operand_collect_paths(arena, &root->right, paths);
    EACH (child, root->children)
        pred_collect_paths(arena, *child, paths);
}

bool pred_reads_now(const Pred *root)
{
    if (!root)
        return false;
    if (root->left.kind == OPERAND_NOW || root->right.kind == OPERAND_NOW)
        return true;
    EACH (child, root->children)
        if (pred_reads_now(*child))
            return true;
    return false;
}

static bool path_measures_text(const Path *path)
{
    if (!path)
        return false;
    const Type *type = path->head_type;
    EACH (segment, path->segments) {
        if (segment->kind == SEGMENT_UTF8_BYTES ||
            (segment->kind == SEGMENT_COUNT && type && type_base(type)->kind == TYPE_STRING))
            return true;
        type = segment->type;
    }
    return false;
}

bool pred_measures_text(const Pred *root)
{
    EACH (child, root->children)
        if (pred_measures_text(*child))
            return true;
    return path_measures_text(root->left.path) || path_measures_text(root->right.path);
}

bool path_equal(const Path *left, const Path *right)
{
    if (left == right)
        return true;
    if (!left || !right || left->root != right->root || left->head != right->head ||
        left->segments.count != right->segments.count)
        return false;
    for (uint32_t i = 0; i < left->segments.count; i++) {
        const Segment *one = &left->segments.items[i];
        const Segment *other = &right->segments.items[i];
        if (one->kind != other->kind || one->entity != other->entity)
            return false;
        bool is_named = one->kind == SEGMENT_MEMBER || one->kind == SEGMENT_ATTRIBUTE;
        if (is_named ? one->name != other->name : one->index != other->index)
            return false;
    }
    return true;
}

bool expr_equal(const Expr *left, const Expr *right)
{
    if (left == right)
        return true;
    return left && right && left->kind == right->kind && left->places == right->places &&
           left->rounding == right->rounding && value_equal(left->literal, right->literal) &&
           path_equal(left->path, right->path) && expr_equal(left->left, right->left) &&
           expr_equal(left->right, right->right);
}

static bool operand_equal(const Operand *left, const Operand *right)
{
    return left->kind == right->kind && left->offset == right->offset &&
           value_equal(left->literal, right->literal) && path_equal(left->path, right->path) &&
           expr_equal(left->expr, right->expr);
}

static bool window_equal(Window left, Window right)
{
    return left.days == right.days && left.from == right.from && left.to == right.to &&
           left.utc_offset == right.utc_offset;
}

bool pred_equal(const Pred *left, const Pred *right)
{
    if (left == right)
        return true;
    if (!left || !right || left->kind != right->kind || left->comparison != right->comparison ||
        left->text_test != right->text_test || left->folds_case != right->folds_case ||
        left->trims != right->trims || left->binder != right->binder ||
        left->over_rows != right->over_rows || left->values.count != right->values.count ||
        left->children.count != right->children.count ||
        !window_equal(left->window, right->window) || !operand_equal(&left->left, &right->left) ||
        !operand_equal(&left->right, &right->right))
        return false;
    for (uint32_t i = 0; i < left->values.count; i++)
        if (!value_equal(left->values.items[i], right->values.items[i]))
            return false;
    for (uint32_t i = 0; i < left->children.count; i++)
        if (!pred_equal(left->children.items[i], right->children.items[i]))
            return false;
    return true;
}

const Type *operand_type(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_LITERAL:
        return NULL;
    case OPERAND_PATH:
    case OPERAND_OFFSET:
        return operand->path && operand->path->type ? type_base(operand->path->type) : NULL;
    case OPERAND_NOW:
        return type_primitive(TYPE_TIMESTAMP);
    case OPERAND_EXPR:
        return operand->expr->type ? type_base(operand->expr->type) : NULL;
    }
    abort();
}

bool comparison_is_ordering(Comparison comparison)
{
    return comparison != CMP_EQ && comparison != CMP_NE;
}

bool comparison_holds(Comparison comparison, int order)
{
    switch (comparison) {
    case CMP_EQ:
        return order == 0;
    case CMP_NE:
        return order != 0;
    case CMP_LT:
        return order < 0;
    case CMP_LE:
        return order <= 0;
    case CMP_GT:
        return order > 0;
    case CMP_GE:
        return order >= 0;
    }
    abort();
}

static const struct {
    const char *symbol;
    const char *keyword;
    Comparison toggled;
    Comparison negated;
    Comparison mirrored;
} comparisons[] = {
    [CMP_EQ] = {"==", "eq", CMP_NE, CMP_NE, CMP_EQ},
    [CMP_NE] = {"!=", "ne", CMP_EQ, CMP_EQ, CMP_NE},
    [CMP_LT] = {"<", "lt", CMP_LE, CMP_GE, CMP_GT},
    [CMP_LE] = {"<=", "lte", CMP_LT, CMP_GT, CMP_GE},
    [CMP_GT] = {">", "gt", CMP_GE, CMP_LE, CMP_LT},
    [CMP_GE] = {">=", "gte", CMP_GT, CMP_LT, CMP_LE},
};

Comparison comparison_toggled(Comparison comparison)
{
    return comparisons[comparison].toggled;
}

Comparison comparison_negated(Comparison comparison)
{
    return comparisons[comparison].negated;
}

Comparison comparison_mirrored(Comparison comparison)
{
    return comparisons[comparison].mirrored;
}

const char *comparison_symbol(Comparison comparison)
{
    return comparisons[comparison].symbol;
}

const char *comparison_keyword(Comparison comparison)
{
    return comparisons[comparison].keyword;
}

void segment_hash(Hash *hash, const Segment *segment)
{
    hash_pair(hash, segment->kind | (uint64_t)segment->index << 32, (uintptr_t)segment->name);
    hash_pair(hash, (uintptr_t)segment->entity, (uintptr_t)segment->type);
}
