/* What the solver has to satisfy for each act of a plan to be answered as planned. */
#include "synth/ladders.h"
#include "synth/plan.h"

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
    Outcomes order = branches_to_pass(terms->work, act->command, act->guide);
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
    const Source *source = work_identity_source(terms->work, act->guide);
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

static void prefer_harmless_namesakes(const Scope *scope, const Act *act)
{
    Terms *terms = scope->terms;
    EACH (touch, act->touches) {
        const Entity *entity = terms->plan->slots.items[touch->slot].entity;
        for (uint32_t i = SLOT_FIRST_FIELD; !touch->is_of_set && i < entity->slots.count; i++) {
            const Field *input = input_named_like(act->command, &entity->slots.items[i]);
            if (!input)
                continue;
            Scope *after = scope_with_row(scope, (RowRef){touch->slot, NULL});
            after->is_after = true;
            after->supposed_row = touch->slot;
            after->supposed_slot = i;
            after->supposed = terms_input(terms, scope->act, input);
            EACH (invariant, entity->invariants)
                terms_prefer(terms,
                             formula_not(terms->solver, formula_pred(terms->solver, *invariant,
                                                                     &after->base, TRUTH_FALSE)));
        }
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
                                                scope_is_absent(scope, first.path))
                                   : terms_resolves(&scope->base, first));
    }
    if (source->kind == SOURCE_SELECTED) {
        RowSet set = {.entity = source->entity,
                      .where = source->where,
                      .test = ROW_SET_COUNT,
                      .comparison = CMP_EQ,
                      .bound = 1};
        solver_require(solver, scope_row_set(scope, CLONE(terms->arena, RowSet, &set), TRUTH_TRUE));
    }
    Paths paths = {0};
    if (source->kind == SOURCE_INCREMENT)
        PUSH(terms->arena, paths, path_of_field(terms->arena, ROOT_SUBJECT, target));
    if (source->kind == SOURCE_EXPR)
        expr_collect_paths(terms->arena, source->expr, &paths);
    EACH (path, paths)
        solver_require(solver, formula_not(solver, scope_is_absent(scope, *path)));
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

/* No request can name an identity that is yet to be minted. */
static void require_no_foresight(Terms *terms, uint32_t index, const Term *input, const Type *type)
{
    const Plan *plan = terms->plan;
    for (; index < plan->acts.count; index++)
        EACH (touch, plan->acts.items[index].touches) {
            if (!touch->creates ||
                plan->slots.items[touch->slot].entity->slots.items->type != type_required(type))
                continue;
            const Term *identity = identity_after(scope_of_act(terms, index), touch->slot);
            if (placeholder_slot(solver_value(terms->solver, identity)) != NO_SLOT)
                solver_require(terms->solver, formula_differ(terms->solver, input, identity));
        }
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
    if ((lessons & LESSON_NAMESAKES) && !terms->diagnoses)
        prefer_harmless_namesakes(scope, act);
    if (lessons & LESSON_SOURCES)
        require_sources(scope, act->outcome);
    if (lessons & LESSON_UNHEARD)
        require_unheard(scope, act);
    if (lessons & LESSON_INPUTS)
        EACH (input, act->inputs)
            require_no_foresight(terms, index, terms_input(terms, index, input), input->type);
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

static bool reads_a_slack(const Terms *terms, uint32_t count, const Slack *place,
                          const Pred *invariant)
{
    Paths paths = {0};
    pred_collect_paths(terms->arena, invariant, &paths);
    for (const Slack *slack = terms->slacks.items; slack < terms->slacks.items + count; slack++)
        EACH (path, paths)
            if (slack->slot == place->slot && slack->time == place->time &&
                slack->field->index != SLOT_STATE && (*path)->root == ROOT_ROW &&
                (*path)->index == slack->field->index)
                return true;
    return false;
}

/* No row breaks an invariant, so a diagnosis must not send the search after one that does. */
static void bound_by_invariants(Terms *terms)
{
    uint32_t count = terms->slacks.count;
    for (uint32_t i = 0; i < count; i++) {
        Slack slack = terms->slacks.items[i];
        Preds invariants = terms->plan->slots.items[slack.slot].entity->invariants;
        bool is_first = invariants.count > 0;
        for (uint32_t earlier = 0; is_first && earlier < i; earlier++)
            is_first = terms->slacks.items[earlier].slot != slack.slot ||
                       terms->slacks.items[earlier].time != slack.time;
        if (!is_first)
            continue;
        const Scope *scope =
            scope_with_row(scope_of_act(terms, slack.time), (RowRef){slack.slot, NULL});
        EACH (invariant, invariants)
            if (reads_a_slack(terms, count, &slack, *invariant))
                solver_require(terms->solver,
                               formula_not(terms->solver, formula_pred(terms->solver, *invariant,
                                                                       &scope->base, TRUTH_FALSE)));
    }
}

/* A diagnosis may suppose another state, but not one in which the act could not happen. */
static void bound_states(Terms *terms)
{
    for (uint32_t i = 0; i < terms->slacks.count; i++) {
        Slack slack = terms->slacks.items[i];
        EACH (pin, terms->plan->acts.items[slack.time].pins)
            if (slack.field->index == SLOT_STATE && pin->slot == slack.slot && pin->allowed.count)
                solver_require(terms->solver, scope_state_among(scope_of_act(terms, slack.time),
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
        bound_by_invariants(terms);
        bound_states(terms);
        return;
    }
    if (terms->work->catalog->reads_clock && plan->clock == CLOCK_LOOSE)
        keep_clear_of_the_clock(terms);
    EACH (preference, terms->preferences)
        solver_prefer(terms->solver, *preference);
}
