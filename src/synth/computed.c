/* Values that the solver cannot reason about, such as a product, a digest or a longer list. Each
 * is worked out for a few choices of its arguments, and is open for any other. */
#include "synth/plan.h"

enum { LARGE_ARGUMENT = 1000000 };

typedef struct Trial {
    const Scope *scope;
    const Value *number; /* to try for the first input that is a number; NULL keeps it */
    bool is_digested;
    const Formula *applies;
} Trial;

/* The term's preferred value; the trial applies only while it keeps that. */
static const Value *fixed(Trial *trial, const Term *term, const Type *type, const Value *value)
{
    Solver *solver = trial->scope->terms->solver;
    value = value ? value : solver_value(solver, term);
    trial->applies = formula_and(solver, trial->applies,
                                 formula_same(solver, term, term_constant(solver, type, value)));
    return value;
}

static const Expr *substituted(Trial *trial, const Expr *expr)
{
    if (!expr || expr->kind == EXPR_LITERAL)
        return expr;
    Terms *terms = trial->scope->terms;
    Expr *copy = CLONE(terms->arena, Expr, expr);
    trial->is_digested |= expr->kind == EXPR_SHA256 || expr->kind == EXPR_BASE64URL;
    copy->left = substituted(trial, expr->left);
    copy->right = substituted(trial, expr->right);
    if (expr->kind != EXPR_PATH)
        return copy;
    bool takes_number = expr->path->root == ROOT_INPUT && type_is_number(type_base(expr->type));
    copy->kind = EXPR_LITERAL;
    copy->literal = fixed(trial, terms_path(&trial->scope->base, expr->path), expr->path->type,
                          takes_number ? trial->number : NULL);
    trial->number = takes_number ? NULL : trial->number;
    if (trial->is_digested && copy->literal->is_plain && copy->literal->kind == VALUE_TEXT)
        solver_suggest_preimage(terms->solver, copy->literal);
    return copy;
}

static const Term *value_if(const Trial *trial, const Type *type, const Value *value,
                            const Term *otherwise)
{
    Solver *solver = trial->scope->terms->solver;
    return term_choice(solver, trial->applies, term_constant(solver, type, value), otherwise);
}

const Term *computed_expr(const Scope *scope, const Expr *expr)
{
    Terms *terms = scope->terms;
    const Value *numbers[] = {NULL, value_integer(terms->arena, 0),
                              value_integer(terms->arena, LARGE_ARGUMENT)};
    const Term *term = term_opaque(terms->solver, expr->type);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        Trial trial = {scope, numbers[i], false, formula_constant(true)};
        const Expr *constant = substituted(&trial, expr);
        const Value *value;
        if (!trial.number && eval_expr(&(Env){.arena = terms->arena}, constant, &value))
            term = value_if(&trial, expr->type, value, term);
    }
    return term;
}

const Term *computed_append(const Scope *scope, const Source *source, const Field *slot)
{
    Terms *terms = scope->terms;
    Trial trial = {.scope = scope, .applies = formula_constant(true)};
    const Path *own = path_of_field(terms->arena, ROOT_SUBJECT, slot);
    const Value *held = fixed(&trial, terms_path(&scope->base, own), slot->type, NULL);
    const Value *element =
        fixed(&trial, terms_path(&scope->base, source->path), source->path->type, NULL);
    const Term *open = term_opaque(terms->solver, slot->type);
    if (held->origin != ORIGIN_KNOWN)
        return open;
    Values items = held->kind == VALUE_LIST ? held->list : (Values){0};
    UNSHARE(terms->arena, items);
    for (uint32_t run = 0; run < terms->plan->acts.items[scope->act].repeat; run++)
        PUSH(terms->arena, items, element);
    return value_if(&trial, slot->type, value_list(terms->arena, items), open);
}

const Term *computed_related(const Scope *scope, const Source *source)
{
    Solver *solver = scope->terms->solver;
    const Term *value = terms_path(&scope->base, source->hops.items[0].path);
    for (uint32_t hop = 0; hop < source->hops.count; hop++) {
        const Entity *entity = source->hops.items[hop].entity;
        const Field *slot = hop + 1 < source->hops.count
                                ? &entity->slots.items[source->hops.items[hop + 1].path->index]
                                : source->slot;
        const Term *reference = value;
        value = term_constant(solver, slot->type, NULL);
        RowRefs rows = scope_rows(scope, entity);
        EACH (row, rows) {
            const Formula *names_it =
                formula_same(solver, reference, scope_slot(scope, *row, entity->slots.items));
            value = term_choice(solver, names_it, scope_slot(scope, *row, slot), value);
        }
    }
    return value;
}

/* Right where one row is selected, as a plan that has learnt LESSON_SOURCES makes sure. */
const Term *computed_selected(const Scope *scope, const Source *source)
{
    Solver *solver = scope->terms->solver;
    const Term *value = term_opaque(solver, source->slot->type);
    RowRefs rows = scope_rows(scope, source->entity);
    EACH (row, rows) {
        const Formula *is_selected =
            formula_pred(solver, source->where, &scope_with_row(scope, *row)->base, TRUTH_TRUE);
        value = term_choice(solver, is_selected, scope_slot(scope, *row, source->slot), value);
    }
    return value;
}
