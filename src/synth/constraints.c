/* What the solver has to satisfy for each act of a plan to be answered as planned. */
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

static const Formula *row_set_formula(const Scope *scope, const RowSet *set, Truth truth)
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

static const Formula *is_absent(const Scope *scope, const Path *path)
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
    const Formula *formula = formula_or(solver, is_absent(scope, test->via.path),
                                        names_row(scope, test->via, test->predicate, truth));
    return test->predicate ? formula_or(solver, formula, dangles(scope, test->via)) : formula;
}

static const Formula *state_among(const Scope *scope, uint32_t slot, States states)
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
        const Formula *among = reads_state ? state_among(scope, scope->subject.slot, held) : NULL;
        if (among)
            PUSH(terms->arena, parts, truth == TRUTH_TRUE ? among : formula_not(solver, among));
    }
    EACH (test, guard->related)
        PUSH(terms->arena, parts, related_formula(scope, test, truth));
    if (guard->row_set)
        PUSH(terms->arena, parts, row_set_formula(scope, guard->row_set, truth));
    return truth == TRUTH_TRUE ? formula_all(solver, parts) : formula_any(solver, parts);
}

static const Formula *branch_is(const Scope *scope, const Outcome *outcome, Truth truth)
{
    return terms_guard(&scope->base, outcome, model_guard(&scope->terms->work->model, outcome),
                       truth);
}

static const Formula *branch_is_decided(const Scope *scope, const Outcome *outcome)
{
    return formula_or(scope->terms->solver, branch_is(scope, outcome, TRUTH_FALSE),
                      branch_is(scope, outcome, TRUTH_TRUE));
}

static void require_earlier_false(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    Outcomes order = earlier_branches(terms->work, act->command, act->guide);
    bool stops_at_row = !act->guide || (act->outcome && act->outcome != act->guide &&
                                        act->outcome->selector == SELECTOR_EXISTING_INSTANCE);
    EACH (outcome, order) {
        bool is_input_refusal = (*outcome)->selector == SELECTOR_WHEN && (*outcome)->is_refusal;
        if ((*outcome)->selector != SELECTOR_DEFAULT && (*outcome)->selector != SELECTOR_EXTERNAL &&
            (is_input_refusal || !stops_at_row))
            solver_require(terms->solver, branch_is(scope, *outcome, TRUTH_FALSE));
    }
}

static const Term *identity_after(const Scope *scope, uint32_t slot)
{
    Scope after = *scope;
    after.is_after = true;
    return scope_slot(&after, (RowRef){slot, NULL},
                      scope->terms->plan->slots.items[slot].entity->slots.items);
}

static void require_unheld(const Scope *scope, const Entity *entity, const Term *identity)
{
    Solver *solver = scope->terms->solver;
    RowRefs rows = scope_rows(scope, entity);
    EACH (row, rows)
        solver_require(
            solver, formula_differ(solver, identity, scope_slot(scope, *row, entity->slots.items)));
}

static void require_fresh_identity(const Scope *scope, const Act *act)
{
    const Plan *plan = scope->terms->plan;
    EACH (touch, act->touches)
        if (touch->creates)
            require_unheld(scope, plan->slots.items[touch->slot].entity,
                           identity_after(scope, touch->slot));
    if (act->command && act->command->subject_input && act->subject == NO_SLOT)
        require_unheld(scope, act->command->subject_entity,
                       terms_input(scope->terms, scope->act, act->command->subject_input));
}

static void require_taken_identity(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    const Source *source = work_creation(terms->work, act->guide).source;
    solver_require(
        terms->solver,
        source ? formula_same(terms->solver, identity_after(scope, act->taken),
                              terms_source(&scope->base, source, act->guide->entity->slots.items))
               : formula_constant(false));
}

static void require_invariants(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    EACH (touch, act->touches) {
        Scope *after = scope_with_row(scope, (RowRef){touch->slot, NULL});
        after->is_after = true;
        EACH (invariant, terms->plan->slots.items[touch->slot].entity->invariants)
            solver_require(terms->solver,
                           formula_not(terms->solver, formula_pred(terms->solver, *invariant,
                                                                   &after->base, TRUTH_FALSE)));
    }
}

static void require_source(const Scope *scope, const Source *source, const Field *target)
{
    Terms *terms = scope->terms;
    Solver *solver = terms->solver;
    if (source->kind == SOURCE_RELATED) {
        Via first = source->hops.items[0];
        solver_require(solver, type_is_optional(first.path->type)
                                   ? formula_or(solver, terms_resolves(&scope->base, first),
                                                is_absent(scope, first.path))
                                   : terms_resolves(&scope->base, first));
    }
    if (source->kind == SOURCE_SELECTED) {
        RowSet set = {.entity = source->entity,
                      .where = source->where,
                      .test = ROW_SET_COUNT,
                      .comparison = CMP_EQ,
                      .bound = 1};
        solver_require(solver,
                       row_set_formula(scope, CLONE(terms->arena, RowSet, &set), TRUTH_TRUE));
    }
    Paths paths = {0};
    if (source->kind == SOURCE_INCREMENT)
        PUSH(terms->arena, paths, path_of_field(terms->arena, ROOT_SUBJECT, target));
    if (source->kind == SOURCE_EXPR)
        expr_collect_paths(terms->arena, source->expr, &paths);
    EACH (path, paths)
        solver_require(solver, formula_not(solver, is_absent(scope, *path)));
    EACH (member, source->members)
        require_source(scope, member->source, member->target);
}

static void require_sources(const Scope *scope, const Outcome *outcome)
{
    const Model *model = &scope->terms->work->model;
    const Result *result = model_result(model, outcome);
    EACH (write, model_effect(model, outcome)->sets)
        require_source(scope, write->source, write->target);
    EACH (field, result->error_payload)
        require_source(scope, field->source, field->target);
    EACH (emission, result->emits)
        EACH (field, emission->payload)
            require_source(scope, field->source, field->target);
}

static void require_invocation(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    const Pred *where = model_reaction(&terms->work->model, terms->plan->goal->binding)->where;
    if (where)
        solver_require(terms->solver,
                       formula_pred(terms->solver, where, terms_event_scope(terms), TRUTH_TRUE));
    const Field *input =
        act->outcome->instance_input ? act->outcome->instance_input : act->command->subject_input;
    if (act->subject != NO_SLOT)
        solver_require(terms->solver,
                       formula_same(terms->solver, identity_after(scope, act->subject),
                                    terms_input(terms, scope->act, input)));
}

static void require_unheard(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    const Model *model = &terms->work->model;
    const Formula *some = formula_constant(false);
    EACH (emission, model_result(model, act->outcome)->emits) {
        Scope *hearing = scope_with_row(scope, scope->row);
        hearing->heard = emission;
        EACH (binding, emission->event->bindings) {
            const Pred *where = model_reaction(model, *binding)->where;
            if (!where || (*binding)->context_authority)
                continue;
            const Formula *is_false =
                formula_pred(terms->solver, where, &hearing->base, TRUTH_FALSE);
            terms_prefer(terms, is_false);
            some = formula_or(terms->solver, some, is_false);
        }
    }
    solver_require(terms->solver, some);
}

static unsigned act_lessons(const Act *act)
{
    return act->lessons | (act->kind == ACT_INVOKED ? LESSON_GUIDE | LESSON_ALL_EARLIER : 0);
}

static bool act_has_constraints(const Act *act)
{
    EACH (touch, act->touches)
        if (touch->is_of_set && !touch->creates)
            return true;
    return act_lessons(act) || act->refuted.count || act->decided.count;
}

bool plan_has_constraints(const Plan *plan)
{
    EACH (act, plan->acts)
        if (act_has_constraints(act))
            return true;
    return plan->goal->condition != NULL;
}

static void constrain_act(Terms *terms, uint32_t index)
{
    const Act *act = &terms->plan->acts.items[index];
    const Scope *scope = scope_of_act(terms, index);
    Solver *solver = terms->solver;
    unsigned lessons = act_lessons(act);
    if ((lessons & LESSON_GUIDE) && act->guide && !act->only_reaches)
        solver_require(solver, branch_is(scope, act->guide, TRUTH_TRUE));
    if (lessons & LESSON_ALL_EARLIER)
        require_earlier_false(scope, act);
    else
        EACH (outcome, act->refuted)
            solver_require(solver, branch_is(scope, *outcome, TRUTH_FALSE));
    EACH (outcome, act->decided)
        solver_require(solver, branch_is_decided(scope, *outcome));
    if (lessons & LESSON_FRESH_IDENTITY)
        require_fresh_identity(scope, act);
    if (lessons & LESSON_TAKEN_IDENTITY)
        require_taken_identity(scope, act);
    if (lessons & LESSON_INVARIANTS)
        require_invariants(scope, act);
    if (lessons & LESSON_SOURCES)
        require_sources(scope, act->outcome);
    if (lessons & LESSON_UNHEARD)
        require_unheard(scope, act);
    if (lessons & LESSON_INPUTS)
        EACH (input, act->inputs)
            terms_input(terms, index, input);
    if (act->kind == ACT_INVOKED)
        require_invocation(scope, act);
    EACH (touch, act->touches) {
        if (!touch->is_of_set || touch->creates)
            continue;
        const Effect *effect = model_effect(&terms->work->model, act->outcome);
        solver_require(solver,
                       formula_pred(solver, effect_takes_row(terms->arena, effect, touch->affect),
                                    &scope_with_row(scope, (RowRef){touch->slot, NULL})->base,
                                    TRUTH_TRUE));
    }
}

/* A timestamp that one guard moved must not land within the hour of another guard's boundary. */
static void keep_clear_of_the_clock(Terms *terms)
{
    for (uint32_t index = 0; index < terms->plan->acts.count; index++) {
        const Act *act = &terms->plan->acts.items[index];
        if (act->kind != ACT_SEND)
            continue;
        EACH (outcome, act->command->outcomes)
            if (guard_reads_now(model_guard(&terms->work->model, *outcome)))
                solver_prefer(terms->solver,
                              branch_is_decided(scope_of_act(terms, index), *outcome));
    }
}

/* A diagnosis may suppose another state, but not one in which the act could not happen. */
static void bound_states(Terms *terms)
{
    for (uint32_t i = 0; i < terms->slacks.count; i++) {
        Slack slack = terms->slacks.items[i];
        EACH (pin, terms->plan->acts.items[slack.time].pins)
            if (slack.field->index == SLOT_STATE && pin->slot == slack.slot && pin->allowed.count)
                solver_require(terms->solver, state_among(scope_of_act(terms, slack.time),
                                                          slack.slot, pin->allowed));
    }
}

void terms_constrain(Terms *terms)
{
    const Plan *plan = terms->plan;
    if (plan->goal->condition)
        solver_require(terms->solver, plan->goal->condition(terms, plan->goal));
    for (uint32_t index = 0; index < plan->acts.count; index++)
        if (act_has_constraints(&plan->acts.items[index]))
            constrain_act(terms, index);
    if (terms->diagnoses) {
        bound_states(terms);
        return;
    }
    if (terms->work->catalog->reads_clock && plan->clock == CLOCK_LOOSE)
        keep_clear_of_the_clock(terms);
    EACH (preference, terms->preferences)
        solver_prefer(terms->solver, *preference);
}
