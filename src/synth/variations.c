/* Asks the planner for some one of a list of variations, and strikes off those that a request
 * shows. */
#include "synth/probes.h"

/* The one field of the row that decides the variation, or NULL. */
static const Path *deciding_field(const Pred *variation)
{
    const Pred *test = variation->kind == PRED_NOT ? variation->children.items[0] : variation;
    bool reads_one_path = test->kind == PRED_DEFINED ||
                          (test->kind == PRED_COMPARE && test->right.kind == OPERAND_LITERAL);
    const Path *path = reads_one_path ? test->left.path : NULL;
    return path && path->root == ROOT_ROW && path->segments.count == 0 ? path : NULL;
}

/* A shortcut for the commonest cases, so false says nothing. */
static bool is_ruled_out(const Pred *variation, const Value *held)
{
    if (variation->kind == PRED_DEFINED)
        return value_is_absent(held);
    return variation->kind == PRED_COMPARE && variation->comparison == CMP_EQ &&
           !value_equal(held, variation->right.literal);
}

Formulas variations_open(Terms *terms, Preds variations, const TermScope *scope)
{
    Arena *arena = terms_arena(terms);
    Formulas open = {0};
    if (terms_omit_alternatives(terms)) {
        PUSH(arena, open, formula_constant(true));
        return open;
    }
    uint32_t count = variations.count;
    Paths fields = {arena_reserve(arena, count * sizeof(Path *)), count, count};
    for (uint32_t i = 0; i < count; i++)
        fields.items[i] = deciding_field(variations.items[i]);
    const Value **certain = terms_offer(scope, fields);
    for (uint32_t i = 0; i < count; i++) {
        if (certain[i] && is_ruled_out(variations.items[i], certain[i]))
            continue;
        PUSH(arena, open,
             formula_pred(terms_solver(terms), variations.items[i], scope, TRUTH_TRUE));
        terms_prefer(terms, open.items[open.count - 1]);
    }
    return open;
}

const Formula *variations_sought(Terms *terms, Preds variations, const TermScope *scope)
{
    Preds sought = {0};
    /* No counter is driven far for the sake of a variation. */
    EACH (variation, variations)
        if (!terms_are_for_diagnosis(terms) || (*variation)->kind != PRED_COMPARE ||
            !comparison_is_ordering((*variation)->comparison))
            PUSH(terms_arena(terms), sought, *variation);
    Formulas open = variations_open(terms, sought, scope);
    const Formula *some = formula_constant(false);
    EACH (holds, open)
        some = formula_or(terms_solver(terms), some, *holds);
    return some;
}

bool variations_drop_seen(Preds *variations, const Env *env)
{
    uint32_t before = variations->count;
    variations->count = 0;
    for (uint32_t i = 0; i < before; i++)
        if (eval_pred(env, variations->items[i]) != TRUTH_TRUE)
            variations->items[variations->count++] = variations->items[i];
    return variations->count < before;
}
