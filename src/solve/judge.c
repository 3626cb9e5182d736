/* The truth of a formula on the variables' current values, by the evaluator alone. */
#include <stdlib.h>

#include "solve/problem.h"

bool value_is_present(const Value *value)
{
    return !value_is_surely_absent(value) && !value_may_be_absent(value);
}

Truth values_same(const Type *type, const Value *left, const Value *right)
{
    int order;
    if (type && type_base(type)->kind == TYPE_TIMESTAMP && eval_rank(type, left, right, &order))
        return truth_of(order == 0);
    return value_same(left, right);
}

bool values_compare(const Type *type, const Value *left, Comparison comparison, const Value *right)
{
    if (!value_is_present(left) || !value_is_present(right))
        return false;
    if (!comparison_is_ordering(comparison))
        return values_same(type, left, right) == truth_of(comparison == CMP_EQ);
    int order;
    return eval_rank(type, left, right, &order) && comparison_holds(comparison, order);
}

static Truth judge_pred(Solver *solver, const Formula *formula)
{
    const Scene *scene = &formula->scene;
    if (scene->is_blind)
        return TRUTH_UNKNOWN;
    const Value *now = scene->now_reads ? term_value(solver, term_now(solver)) : NULL;
    bool holds = scene_evaluate(solver, scene, formula->pred, now) == formula->truth;
    for (unsigned side = 0; now && solver->clock == CLOCK_LOOSE && side < 2; side++) {
        Truth shifted = scene_evaluate(solver, scene, formula->pred, loose_now(solver, side));
        if ((shifted == formula->truth) != holds)
            return TRUTH_UNKNOWN;
    }
    return truth_of(holds);
}

static Truth judge_threshold(Solver *solver, const Formula *formula)
{
    uint32_t holding = 0, possible = formula->inputs.count;
    EACH (input, formula->inputs) {
        Truth truth = formula_judge(solver, *input);
        holding += truth == TRUTH_TRUE;
        possible -= truth == TRUTH_FALSE;
        if (holding >= formula->need || possible < formula->need)
            return truth_of(holding >= formula->need);
    }
    return TRUTH_UNKNOWN;
}

static Truth judge_pair(Solver *solver, const Formula *formula)
{
    if (formula->left->is_blind || formula->right->is_blind)
        return TRUTH_UNKNOWN;
    const Type *type = formula->left->type ? formula->left->type : formula->right->type;
    const Value *left = term_value(solver, formula->left);
    const Value *right = term_value(solver, formula->right);
    if (formula->kind == FORMULA_SAME)
        return truth_of(values_same(type, left, right) == formula->truth);
    return truth_of(values_compare(type, left, formula->comparison, right));
}

static Truth judge(Solver *solver, const Formula *formula)
{
    switch (formula->kind) {
    case FORMULA_CONSTANT:
        return formula->truth;
    case FORMULA_NOT:
        return truth_not(formula_judge(solver, formula->operand));
    case FORMULA_AT_LEAST:
        return judge_threshold(solver, formula);
    case FORMULA_PRED:
        return judge_pred(solver, formula);
    case FORMULA_PRESENT:
        if (formula->left->is_blind)
            return TRUTH_UNKNOWN;
        return truth_of(value_is_present(term_value(solver, formula->left)));
    case FORMULA_COMPARE:
    case FORMULA_SAME:
        return judge_pair(solver, formula);
    case FORMULA_BLIND:
        return TRUTH_UNKNOWN;
    }
    abort();
}

Truth formula_judge(Solver *solver, const Formula *formula)
{
    if (formula->kind == FORMULA_CONSTANT)
        return formula->truth;
    if (formula->stamp != solver->stamp) {
        Formula *cache = (Formula *)formula;
        cache->result = judge(solver, formula);
        cache->stamp = solver->stamp;
    }
    return formula->result;
}
