/* Guards over a plan's rows, as the solver's formulas. */
#include "synth/plan.h"

Path *path_of_field(Arena *arena, Root root, const Field *field)
{
    return CLONE(arena, Path,
                 (&(Path){.root = root,
                          .head = field->name,
                          .index = field->index,
                          .head_type = field->type,
                          .type = field->type,
                          .text = field->name}));
}

static const Pred *compares_with_identity(Arena *arena, const Path *path, Comparison comparison,
                                          const Entity *entity)
{
    Pred pred = {.kind = PRED_COMPARE,
                 .comparison = comparison,
                 .left = {.kind = OPERAND_PATH, .path = path},
                 .right = {.kind = OPERAND_PATH,
                           .path = path_of_field(arena, ROOT_ROW, entity->slots.items)}};
    return CLONE(arena, Pred, &pred);
}

static const Pred *quantified(Arena *arena, PredKind kind, const Path *list, Name binder,
                              const Pred *body)
{
    Pred pred = {.kind = kind, .left = {.kind = OPERAND_PATH, .path = list}, .binder = binder};
    PUSH(arena, pred.children, body);
    return CLONE(arena, Pred, &pred);
}

const Pred *effect_takes_row(Arena *arena, const Effect *effect, int affect)
{
    if (affect == OWN_EFFECT)
        return effect->instances;
    const Affect *entry = &effect->affects.items[affect];
    if (!entry->each)
        return entry->where;
    Preds parts = {0};
    PUSH(arena, parts, compares_with_identity(arena, entry->instance, CMP_EQ, entry->entity));
    if (entry->where)
        PUSH(arena, parts, entry->where);
    return quantified(arena, PRED_EXISTS, entry->each, entry->binder,
                      pred_connective(arena, PRED_ALL, parts));
}

/* In a diagnosis, a flag that stands for rows which the plan has yet to add; else false. One
 * reference has one flag, so that it cannot be supposed both to name a row and to dangle. */
static const Formula *more_rows(const Scope *scope, const Entity *entity, int64_t count,
                                const Path *reference)
{
    enum { ADDITION_LIMIT = 2 };
    Terms *terms = scope->terms;
    unsigned additions = 0;
    EACH (added, terms->plan->added)
        additions += *added == entity->index;
    if (!terms->diagnoses || count == 0 || count > ARRANGEMENT_LIMIT || additions >= ADDITION_LIMIT)
        return formula_constant(false);
    EACH (known, terms->shortages)
        if (reference && known->reference && known->time == scope->time &&
            path_equal(known->reference, reference))
            return known->flag;
    Shortage shortage = {
        entity, scope->time, (uint32_t)count, reference, formula_flag(terms->solver), NO_SLOT};
    PUSH(terms->arena, terms->shortages, shortage);
    return shortage.flag;
}

/* The fewest matching rows with which the test has this truth; 0 if more never help. */
static int64_t rows_needed(const RowSet *set, Truth truth)
{
    if (set->test == ROW_SET_FORALL)
        return truth == TRUTH_FALSE;
    int64_t counts[] = {0, 1, set->bound, set->bound < INT64_MAX ? set->bound + 1 : set->bound};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        int order = (counts[i] > set->bound) - (counts[i] < set->bound);
        if (comparison_holds(set->comparison, order) == (truth == TRUTH_TRUE))
            return counts[i];
    }
    return 0;
}

const Formula *scope_row_set(const Scope *scope, const RowSet *set, Truth truth)
{
    const Formula *formula = formula_row_set(scope->terms->solver, set, &scope->base, truth);
    return formula_or(scope->terms->solver, formula,
                      more_rows(scope, set->entity, rows_needed(set, truth), NULL));
}

/* Every element names one and the same row, which is enough for a witness. */
static const Formula *list_reference(const Scope *scope, Via via, bool dangles)
{
    Terms *terms = scope->terms;
    Field element = {.name = name_intern("reference"), .type = type_base(via.path->type)->of};
    const Path *bound = path_of_field(terms->arena, ROOT_BINDER, &element);
    const Pred *same = compares_with_identity(terms->arena, bound, CMP_EQ, via.entity);
    const Pred *test =
        quantified(terms->arena, dangles ? PRED_EXISTS : PRED_FORALL, via.path, element.name, same);
    const Pred *has_element =
        quantified(terms->arena, PRED_EXISTS, via.path, element.name, pred_constant(true));
    Formulas cases = {0};
    RowRefs rows = scope_rows(scope, via.entity);
    EACH (row, rows)
        PUSH(terms->arena, cases,
             formula_pred(terms->solver, test, &scope_with_row(scope, *row)->base,
                          dangles ? TRUTH_FALSE : TRUTH_TRUE));
    return formula_and(terms->solver,
                       formula_pred(terms->solver, has_element, &scope->base, TRUTH_TRUE),
                       dangles ? formula_all(terms->solver, cases)
                               : formula_or(terms->solver, formula_any(terms->solver, cases),
                                            more_rows(scope, via.entity, 1, via.path)));
}

/* The reference names a row of which the predicate, if there is one, has this truth. */
static const Formula *names_row(const Scope *scope, Via via, const Pred *predicate, Truth truth)
{
    Terms *terms = scope->terms;
    Solver *solver = terms->solver;
    if (type_base(via.path->type)->kind == TYPE_LIST)
        return list_reference(scope, via, false);
    const Bound *bound = scope_bound(scope, via);
    if (bound)
        return predicate
                   ? formula_pred(solver, predicate,
                                  &scope_with_row(scope, (RowRef){bound->slot, NULL})->base, truth)
                   : formula_constant(true);
    const Term *reference = terms_path(&scope->base, via.path);
    Formulas cases = {0};
    RowRefs rows = scope_rows(scope, via.entity);
    EACH (row, rows) {
        const Formula *match =
            formula_same(solver, reference, scope_slot(scope, *row, via.entity->slots.items));
        if (predicate)
            match = formula_and(
                solver, match,
                formula_pred(solver, predicate, &scope_with_row(scope, *row)->base, truth));
        PUSH(terms->arena, cases, match);
    }
    return formula_and(
        solver, formula_present(solver, reference),
        formula_or(solver, formula_any(solver, cases), more_rows(scope, via.entity, 1, via.path)));
}

const Formula *terms_resolves(const TermScope *scope, Via via)
{
    return names_row(scope->context, via, NULL, TRUTH_TRUE);
}

/* In a diagnosis, a flag that stands for deleting the row that a stored reference names. */
static const Formula *row_gone(const Scope *scope, Via via, RowRef row)
{
    Terms *terms = scope->terms;
    if (!terms->diagnoses || via.path->root == ROOT_INPUT || row.slot == NO_SLOT ||
        row.slot == scope->subject.slot ||
        terms->work->catalog->entities[via.entity->index].deleters.count == 0)
        return formula_constant(false);
    Shortage shortage = {.entity = via.entity,
                         .time = scope->time,
                         .flag = formula_flag(terms->solver),
                         .surplus = row.slot};
    PUSH(terms->arena, terms->shortages, shortage);
    return shortage.flag;
}

static const Formula *dangles(const Scope *scope, Via via)
{
    Terms *terms = scope->terms;
    if (type_base(via.path->type)->kind == TYPE_LIST)
        return list_reference(scope, via, true);
    if (scope_bound(scope, via))
        return formula_constant(false);
    const Term *reference = terms_path(&scope->base, via.path);
    Formulas parts = {0};
    PUSH(terms->arena, parts, formula_present(terms->solver, reference));
    PUSH(terms->arena, parts,
         formula_not(terms->solver, more_rows(scope, via.entity, 1, via.path)));
    RowRefs rows = scope_rows(scope, via.entity);
    EACH (row, rows) {
        const Formula *names_another = formula_differ(
            terms->solver, reference, scope_slot(scope, *row, via.entity->slots.items));
        PUSH(terms->arena, parts,
             formula_or(terms->solver, names_another, row_gone(scope, via, *row)));
    }
    return formula_all(terms->solver, parts);
}

const Formula *scope_is_absent(const Scope *scope, const Path *path)
{
    Solver *solver = scope->terms->solver;
    return formula_not(solver, formula_present(solver, terms_path(&scope->base, path)));
}

static const Formula *related_formula(const Scope *scope, const RelatedTest *test, Truth truth)
{
    Solver *solver = scope->terms->solver;
    if (truth == TRUTH_TRUE)
        return test->predicate ? names_row(scope, test->via, test->predicate, truth)
                               : dangles(scope, test->via);
    const Formula *formula = formula_or(solver, scope_is_absent(scope, test->via.path),
                                        names_row(scope, test->via, test->predicate, truth));
    return test->predicate ? formula_or(solver, formula, dangles(scope, test->via)) : formula;
}

const Formula *scope_state_among(const Scope *scope, uint32_t slot, States states)
{
    Terms *terms = scope->terms;
    const Field *field = &terms->plan->slots.items[slot].entity->slots.items[SLOT_STATE];
    const Term *held = scope_slot(scope, (RowRef){slot, NULL}, field);
    Formulas cases = {0};
    EACH (state, states)
        PUSH(terms->arena, cases,
             formula_same(terms->solver, held,
                          term_constant(terms->solver, field->type, (*state)->value)));
    return formula_any(terms->solver, cases);
}

const Formula *terms_guard(const TermScope *base, const Outcome *outcome, const Guard *guard,
                           Truth truth)
{
    const Scope *scope = base->context;
    Terms *terms = scope->terms;
    Solver *solver = terms->solver;
    Formulas parts = {0};
    if (guard->when)
        PUSH(terms->arena, parts, formula_pred(solver, guard->when, base, truth));
    States held = guard->held;
    bool reads_state =
        held.count || (guard->state_change != STATE_CHANGE_ANY &&
                       model_held_states(terms->arena, &terms->work->model, outcome, &held));
    if (scope->subject.slot == NO_SLOT && (guard->subject || reads_state)) {
        /* A missing subject is answered for before these are read. */
        PUSH(terms->arena, parts, formula_constant(true));
    } else {
        if (guard->subject)
            PUSH(terms->arena, parts, formula_pred(solver, guard->subject, base, truth));
        const Formula *among =
            reads_state ? scope_state_among(scope, scope->subject.slot, held) : NULL;
        if (among)
            PUSH(terms->arena, parts, truth == TRUTH_TRUE ? among : formula_not(solver, among));
    }
    EACH (test, guard->related)
        PUSH(terms->arena, parts, related_formula(scope, test, truth));
    if (guard->row_set)
        PUSH(terms->arena, parts, scope_row_set(scope, guard->row_set, truth));
    return truth == TRUTH_TRUE ? formula_all(solver, parts) : formula_any(solver, parts);
}
