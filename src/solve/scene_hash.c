/* A predicate's hash, in which a path is known by its place in the scene and not by its name. So
 * one question about different fields is one problem. */
#include "solve/problem.h"

static void hash_addresses(Hash *hash, const void *first, const void *second)
{
    hash_pair(hash, (uintptr_t)first, (uintptr_t)second);
}

static void path_hash(Hash *hash, const Scene *scene, const Path *path)
{
    hash_pair(hash, path->root | !path->head << 7 | (uint64_t)path->segments.count << 8,
              path->root == ROOT_BINDER ? (uintptr_t)path->head : scene_place(scene, path));
    hash_addresses(hash, path->head_type, path->type);
    EACH (segment, path->segments)
        segment_hash(hash, segment);
}

static void expr_hash(Hash *hash, const Scene *scene, const Expr *expr)
{
    hash_pair(hash,
              expr->kind | expr->rounding << 8 | !expr->literal << 16 | !expr->path << 17 |
                  !expr->left << 18 | !expr->right << 19 | (uint64_t)expr->places << 32,
              (uintptr_t)expr->type);
    if (expr->literal)
        value_hash(hash, expr->literal);
    if (expr->path)
        path_hash(hash, scene, expr->path);
    if (expr->left)
        expr_hash(hash, scene, expr->left);
    if (expr->right)
        expr_hash(hash, scene, expr->right);
}

/* Says which members operand_hash takes, in a byte. */
static uint64_t operand_layout(const Operand *operand)
{
    return operand->kind | !operand->literal << 4 | !operand->path << 5 | !operand->expr << 6 |
           !operand->offset << 7;
}

static inline void operand_hash(Hash *hash, const Scene *scene, const Operand *operand)
{
    if (operand->literal)
        value_hash(hash, operand->literal);
    if (operand->path)
        path_hash(hash, scene, operand->path);
    if (operand->expr)
        expr_hash(hash, scene, operand->expr);
    if (operand->offset)
        hash_bytes(hash, &operand->offset, sizeof operand->offset);
}

void pred_hash(Hash *hash, const Scene *scene, const Pred *pred)
{
    hash_word(hash, pred->kind | pred->comparison << 4 | pred->text_test << 7 |
                        pred->folds_case << 10 | pred->trims << 11 | pred->compares_instants << 12 |
                        !pred->binder << 13 | !pred->values.count << 14 |
                        operand_layout(&pred->left) << 16 | operand_layout(&pred->right) << 24 |
                        (uint64_t)pred->children.count << 32);
    operand_hash(hash, scene, &pred->left);
    operand_hash(hash, scene, &pred->right);
    if (pred->binder)
        hash_addresses(hash, pred->binder, pred->over_rows);
    if (pred->kind == PRED_WINDOW)
        hash_word(hash, pred->window.days | (uint64_t)pred->window.from << 16 |
                            (uint64_t)pred->window.to << 32 |
                            (uint64_t)(uint16_t)pred->window.utc_offset << 48);
    if (pred->values.count)
        hash_word(hash, pred->values.count);
    EACH (value, pred->values)
        value_hash(hash, *value);
    EACH (child, pred->children)
        pred_hash(hash, scene, *child);
}
