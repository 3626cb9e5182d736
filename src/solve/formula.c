/* Building formulas. One that reads no variable is a constant. */
#include <stdlib.h>

#include "solve/problem.h"

/* A chain of `and`s or of `or`s is flattened when it grows this deep. */
#define LONGEST_CHAIN 256

const Formula *formula_constant(bool truth)
{
    static const Formula constants[] = {{.kind = FORMULA_CONSTANT, .truth = TRUTH_FALSE},
                                        {.kind = FORMULA_CONSTANT, .truth = TRUTH_TRUE}};
    return &constants[truth];
}

static Formula *formula_new(Solver *solver, FormulaKind kind)
{
    Formula *formula = NEW(solver->arena, Formula);
    formula->kind = kind;
    return formula;
}

static const Formula *folded_if(Solver *solver, bool is_constant, const Formula *formula)
{
    return is_constant ? formula_constant(formula_judge(solver, formula) == TRUTH_TRUE) : formula;
}

const Formula *formula_not(Solver *solver, const Formula *formula)
{
    if (formula->kind == FORMULA_CONSTANT)
        return formula_constant(formula->truth == TRUTH_FALSE);
    if (formula->kind == FORMULA_NOT)
        return formula->operand;
    Formula *negated = formula_new(solver, FORMULA_NOT);
    negated->operand = formula;
    negated->depth = formula->depth + 1;
    return negated;
}

static bool is_connective(const Formula *formula, bool is_all)
{
    return formula->kind == FORMULA_AT_LEAST &&
           formula->need == (is_all ? formula->inputs.count : 1);
}

/* Follows only the deepest input of each link, so that shared inputs are not copied twice. */
static void flatten_chain(Solver *solver, Formula *formula, bool is_all)
{
    Formulas flat = {0};
    const Formula *link = formula;
    formula->depth = 0;
    while (link) {
        const Formula *next = NULL;
        EACH (input, link->inputs)
            if (is_connective(*input, is_all) && (!next || (*input)->depth > next->depth))
                next = *input;
        EACH (input, link->inputs) {
            if (*input == next)
                continue;
            PUSH(solver->arena, flat, *input);
            if ((*input)->depth >= formula->depth)
                formula->depth = (*input)->depth + 1;
        }
        link = next;
    }
    formula->inputs = flat;
    formula->need = is_all ? flat.count : 1;
}

const Formula *formula_at_least(Solver *solver, Formulas formulas, uint32_t count)
{
    Formulas open = {NEW_ARRAY(solver->arena, const Formula *, formulas.count), 0, formulas.count};
    uint32_t depth = 0;
    EACH (input, formulas) {
        if ((*input)->kind != FORMULA_CONSTANT)
            open.items[open.count++] = *input;
        else if ((*input)->truth == TRUTH_TRUE && count)
            count--;
        depth = (*input)->depth > depth ? (*input)->depth : depth;
    }
    if (count == 0 || count > open.count)
        return formula_constant(count == 0);
    if (open.count == 1)
        return open.items[0];
    Formula *formula = formula_new(solver, FORMULA_AT_LEAST);
    formula->inputs = open;
    formula->need = count;
    formula->depth = depth + 1;
    if (formula->depth % LONGEST_CHAIN == 0 && (count == 1 || count == open.count))
        flatten_chain(solver, formula, count > 1);
    return formula->depth > DEEPEST_NESTING ? formula_new(solver, FORMULA_BLIND) : formula;
}

const Formula *formula_all(Solver *solver, Formulas formulas)
{
    return formula_at_least(solver, formulas, formulas.count);
}

const Formula *formula_any(Solver *solver, Formulas formulas)
{
    return formula_at_least(solver, formulas, 1);
}

/* Most pairs that a planner joins hold a constant. */
static const Formula *join_pair(Solver *solver, const Formula *left, const Formula *right,
                                bool is_all)
{
    const Formula *neutral = formula_constant(is_all), *pair[] = {left, right};
    if (left == neutral || right == neutral)
        return pair[left == neutral];
    return formula_at_least(solver, (Formulas){pair, 2, 2}, is_all ? 2 : 1);
}

const Formula *formula_and(Solver *solver, const Formula *left, const Formula *right)
{
    return join_pair(solver, left, right, true);
}

const Formula *formula_or(Solver *solver, const Formula *left, const Formula *right)
{
    return join_pair(solver, left, right, false);
}

static const Pred *pred_later(Arena *arena, const Pred *pred, int64_t seconds)
{
    Pred *later = CLONE(arena, Pred, pred);
    later->right.offset += pred->right.kind == OPERAND_NOW ? seconds : 0;
    UNSHARE(arena, later->children);
    EACH (child, later->children)
        *child = pred_later(arena, *child, seconds);
    return later;
}

const Formula *formula_pred(Solver *solver, const Pred *pred, const TermScope *scope, Truth truth)
{
    if (!pred)
        return formula_constant(truth == TRUTH_TRUE);
    if (scope && scope->seconds_later && pred_reads_now(pred))
        pred = pred_later(solver->arena, pred, scope->seconds_later);
    Formula *formula = formula_new(solver, FORMULA_PRED);
    formula->pred = pred;
    formula->truth = truth;
    formula->scene = scene_gather(solver, pred, scope);
    if (formula->scene.now_reads)
        term_now(solver);
    solver->has_band |= formula->scene.now_reads > 1 && solver->clock == CLOCK_LOOSE;
    return folded_if(solver, scene_is_constant(&formula->scene), formula);
}

static const Formula *of_terms(Solver *solver, FormulaKind kind, const Term *left,
                               const Term *right, Comparison comparison)
{
    Formula *formula = formula_new(solver, kind);
    formula->left = left;
    formula->right = right;
    formula->comparison = comparison;
    formula->truth = truth_of(comparison == CMP_EQ);
    return folded_if(solver, left->kind == TERM_CONSTANT && right->kind == TERM_CONSTANT, formula);
}

const Formula *formula_present(Solver *solver, const Term *term)
{
    return of_terms(solver, FORMULA_PRESENT, term, term, CMP_EQ);
}

const Formula *formula_compare(Solver *solver, const Term *left, Comparison comparison,
                               const Term *right)
{
    return of_terms(solver, FORMULA_COMPARE, left, right, comparison);
}

const Formula *formula_same(Solver *solver, const Term *left, const Term *right)
{
    return left == right ? formula_constant(true)
                         : of_terms(solver, FORMULA_SAME, left, right, CMP_EQ);
}

const Formula *formula_differ(Solver *solver, const Term *left, const Term *right)
{
    return left == right ? formula_constant(false)
                         : of_terms(solver, FORMULA_SAME, left, right, CMP_NE);
}

const Formula *formula_flag(Solver *solver)
{
    const Type *type = type_primitive(TYPE_BOOLEAN);
    return formula_same(solver, term_variable(solver, type, value_bool(false), SPELL_LITERAL),
                        term_constant(solver, type, value_bool(true)));
}

/* Per row, whether `where` is true, and whether it is not false. */
typedef struct Membership {
    Formulas surely;
    Formulas possibly;
} Membership;

static const Formula *exceeds(Solver *solver, Formulas formulas, Wide bound)
{
    if (bound < 0 || bound >= formulas.count)
        return formula_constant(bound < 0);
    return formula_at_least(solver, formulas, (uint32_t)bound + 1);
}

/* Every count from the sure members to the possible ones compares so with the bound. */
static const Formula *all_counts(Solver *solver, Membership rows, Comparison comparison, Wide bound)
{
    switch (comparison) {
    case CMP_GT:
        return exceeds(solver, rows.surely, bound);
    case CMP_GE:
        return exceeds(solver, rows.surely, bound - 1);
    case CMP_LE:
        return formula_not(solver, exceeds(solver, rows.possibly, bound));
    case CMP_LT:
        return formula_not(solver, exceeds(solver, rows.possibly, bound - 1));
    case CMP_EQ: {
        const Formula *enough = all_counts(solver, rows, CMP_GE, bound);
        return formula_and(solver, enough, all_counts(solver, rows, CMP_LE, bound));
    }
    case CMP_NE: {
        const Formula *fewer = all_counts(solver, rows, CMP_LT, bound);
        return formula_or(solver, fewer, all_counts(solver, rows, CMP_GT, bound));
    }
    }
    abort();
}

static const Formula *count_is(Solver *solver, const RowSet *row_set, const TermScope *const *rows,
                               size_t count, bool truth)
{
    static const Comparison opposites[] = {[CMP_EQ] = CMP_NE, [CMP_NE] = CMP_EQ, [CMP_LT] = CMP_GE,
                                           [CMP_LE] = CMP_GT, [CMP_GT] = CMP_LE, [CMP_GE] = CMP_LT};
    Comparison comparison = truth ? row_set->comparison : opposites[row_set->comparison];
    Membership members = {0};
    for (size_t i = 0; i < count; i++) {
        if (comparison != CMP_LT && comparison != CMP_LE)
            PUSH(solver->arena, members.surely,
                 formula_pred(solver, row_set->where, rows[i], TRUTH_TRUE));
        if (comparison != CMP_GT && comparison != CMP_GE)
            PUSH(solver->arena, members.possibly,
                 formula_not(solver, formula_pred(solver, row_set->where, rows[i], TRUTH_FALSE)));
    }
    return all_counts(solver, members, comparison, row_set->bound);
}

static const Formula *forall_is(Solver *solver, const RowSet *row_set, const TermScope *const *rows,
                                size_t count, bool truth)
{
    Formulas parts = {0};
    for (size_t i = 0; i < count; i++) {
        const Formula *where = formula_pred(solver, row_set->where, rows[i], truth_of(!truth));
        const Formula *test = formula_pred(solver, row_set->forall, rows[i], truth_of(truth));
        PUSH(solver->arena, parts, (truth ? formula_or : formula_and)(solver, where, test));
    }
    return (truth ? formula_all : formula_any)(solver, parts);
}

const Formula *formula_row_set(Solver *solver, const RowSet *row_set, const TermScope *scope,
                               Truth truth)
{
    if (!scope->rows)
        return formula_new(solver, FORMULA_BLIND);
    if (truth == TRUTH_UNKNOWN) {
        const Formula *holds = formula_row_set(solver, row_set, scope, TRUTH_TRUE);
        const Formula *fails = formula_row_set(solver, row_set, scope, TRUTH_FALSE);
        return formula_not(solver, formula_or(solver, holds, fails));
    }
    const TermScope *const *rows = NULL;
    size_t count = scope->rows(scope, row_set->entity, &rows);
    return (row_set->test == ROW_SET_FORALL ? forall_is : count_is)(solver, row_set, rows, count,
                                                                    truth == TRUTH_TRUE);
}
