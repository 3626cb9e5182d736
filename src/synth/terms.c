/* A plan's inputs and paths, as the solver's terms. Terms are made on first use, so a
 * problem is as large as its constraints and not as its plan. */
#include "synth/plan.h"

Terms *terms_new(const Plan *plan, bool diagnoses)
{
    Work *work = plan->script->work;
    Terms *terms = NEW(work->solving, Terms);
    terms->plan = plan;
    terms->work = work;
    terms->arena = work->solving;
    terms->solver = work_solver(work, plan->clock);
    terms->diagnoses = diagnoses;
    terms->acts = NEW_ARRAY(terms->arena, ActTerms, plan->acts.count);
    terms->params = NEW_ARRAY(terms->arena, const Term *, plan->goal->params.count);
    return terms;
}

Solver *terms_solver(Terms *terms)
{
    return terms->solver;
}

Arena *terms_arena(Terms *terms)
{
    return terms->arena;
}

bool terms_are_for_diagnosis(const Terms *terms)
{
    return terms->diagnoses;
}

void terms_prefer(Terms *terms, const Formula *formula)
{
    PUSH(terms->arena, terms->preferences, formula);
}

static const Term *heard_field(const Scope *scope, const Emission *emission, Name name)
{
    Terms *terms = scope->terms;
    const Act *act = &terms->plan->acts.items[scope->act];
    const Field *field = fields_find(emission->event->fields, name);
    EACH (touch, act->touches)
        if (touch->creates && !touch->is_of_set && name == act->outcome->instance) {
            Scope after = *scope;
            after.is_after = true;
            return scope_slot(&after, (RowRef){touch->slot, NULL},
                              act->outcome->entity->slots.items);
        }
    const Assignment *assignment = assignments_find(emission->payload, name);
    return assignment ? terms_source(&scope->base, assignment->source, field)
                      : term_opaque(terms->solver, field->type);
}

static const Term *mapped_input(Terms *terms, const Field *input)
{
    const Reaction *reaction = model_reaction(&terms->work->model, terms->plan->goal->binding);
    const Assignment *mapping = assignments_find(reaction->mapping, input->name);
    return mapping ? terms_source(terms_event_scope(terms), mapping->source, input)
                   : term_constant(terms->solver, input->type, value_null());
}

static const Term *new_input(Terms *terms, uint32_t index, const Field *input)
{
    const Act *act = &terms->plan->acts.items[index];
    const Bound *bound = act_bound(act, input);
    if (bound)
        return scope_slot(scope_of_act(terms, index), (RowRef){bound->slot, NULL},
                          terms->plan->slots.items[bound->slot].entity->slots.items);
    if (act->kind == ACT_INVOKED)
        return mapped_input(terms, input);
    if (act->sender.is_system || input->fixture)
        return term_opaque(terms->solver, input->type);
    return term_variable(terms->solver, input->type, plan_sample(terms->plan, act, input),
                         act->kind == ACT_ESTABLISH ? SPELL_LITERAL : SPELL_INPUT);
}

const Term *terms_input(Terms *terms, uint32_t act, const Field *input)
{
    ActTerms *made = &terms->acts[act];
    if (!made->inputs)
        made->inputs =
            NEW_ARRAY(terms->arena, const Term *, terms->plan->acts.items[act].inputs.count);
    if (!made->inputs[input->index])
        made->inputs[input->index] = new_input(terms, act, input);
    return made->inputs[input->index];
}

static const Term *caller_term(Terms *terms, uint32_t index, const Path *path)
{
    const Act *act = &terms->plan->acts.items[index];
    const Actor *actor = act->sender.actor;
    const Field *attribute = actor ? fields_find(actor->attributes, path->head) : NULL;
    if (!attribute)
        return term_constant(terms->solver, path->head_type, NULL);
    ActTerms *made = &terms->acts[index];
    if (!made->caller)
        made->caller = NEW_ARRAY(terms->arena, const Term *, actor->attributes.count);
    if (!made->caller[attribute->index])
        made->caller[attribute->index] = term_variable(
            terms->solver, attribute->type, value_member(act->caller, path->head), SPELL_LITERAL);
    return made->caller[attribute->index];
}

const Term *terms_param(Terms *terms, const Field *param)
{
    /* A view's parameters may as well be equal; the fields of an event should not be. */
    uint32_t sample =
        terms->plan->goal->binding ? terms->plan->script->step_count + param->index : 0;
    if (!terms->params[param->index])
        terms->params[param->index] = term_variable(
            terms->solver, param->type, work_sample(terms->work, param, sample), SPELL_INPUT);
    return terms->params[param->index];
}

const Field *scope_slot_at(const Scope *scope, RowRef row, const Path *path)
{
    if (row.slot == NO_SLOT && !row.row)
        return NULL;
    const Entity *entity =
        row.row ? row.row->entity : scope->terms->plan->slots.items[row.slot].entity;
    bool is_its_slot =
        path->index < entity->slots.count && entity->slots.items[path->index].name == path->head;
    return is_its_slot ? &entity->slots.items[path->index] : NULL;
}

static const Term *head_term(const TermScope *base, const Path *path)
{
    const Scope *scope = base->context;
    Terms *terms = scope->terms;
    RowRef row = path->root == ROOT_ROW ? scope->row : scope->subject;
    const Goal *goal = terms->plan->goal;
    const Field *slot;
    switch (path->root) {
    case ROOT_INPUT:
        return terms_input(terms, scope->act,
                           &terms->plan->acts.items[scope->act].inputs.items[path->index]);
    case ROOT_CALLER:
        return caller_term(terms, scope->act, path);
    case ROOT_PARAM:
        return terms_param(terms, &goal->params.items[path->index]);
    case ROOT_ROW:
    case ROOT_SUBJECT:
        if ((slot = scope_slot_at(scope, row, path)))
            return scope_slot(scope, row, slot);
        break;
    case ROOT_BINDER:
        if (scope->element)
            return scope->element;
        break;
    case ROOT_EVENT:
        if (scope->heard)
            return heard_field(scope, scope->heard, path->head);
        if (goal->params.count)
            return terms_param(terms, &goal->params.items[path->index]);
        break;
    case ROOT_CONTEXT:
        return terms_param(terms,
                           &goal->params.items[goal->binding->event->fields.count + path->index]);
    case ROOT_VALUE:
    case ROOT_HOST_CONTEXT:
    case ROOT_HOST_READ:
    case ROOT_RESPONSE:
    case ROOT_PAYLOAD:
        break;
    }
    return term_opaque(terms->solver, path->head_type ? path->head_type : path->type);
}

RowRefs scope_rows(const Scope *scope, const Entity *entity)
{
    Terms *terms = scope->terms;
    const Plan *plan = terms->plan;
    RowRefs rows = {0};
    terms->read_rows = true;
    Rows held = store_rows(plan->script->world.store, entity);
    EACH (row, held)
        if (!plan_adopts(plan, *row))
            PUSH(terms->arena, rows, (RowRef){NO_SLOT, *row});
    for (uint32_t slot = 0; slot < plan->slots.count; slot++)
        if (plan->slots.items[slot].entity == entity && plan_state(plan, slot, scope->time))
            for (uint32_t twin = 0; twin <= plan->slots.items[slot].twins; twin++)
                PUSH(terms->arena, rows, (RowRef){slot, NULL});
    return rows;
}

Scope *scope_with_row(const Scope *scope, RowRef row)
{
    Scope *copy = CLONE(scope->terms->arena, Scope, scope);
    copy->base.context = copy;
    copy->row = row;
    return copy;
}

static size_t row_scopes(const TermScope *base, const Entity *entity,
                         const TermScope *const **found)
{
    const Scope *scope = base->context;
    RowRefs rows = scope_rows(scope, entity);
    const TermScope **scopes = NEW_ARRAY(scope->terms->arena, const TermScope *, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        scopes[i] = &scope_with_row(scope, rows.items[i])->base;
    *found = scopes;
    return rows.count;
}

Scope *scope_of_act(Terms *terms, uint32_t act)
{
    Scope *scope = NEW(terms->arena, Scope);
    scope->base.head = head_term;
    scope->base.rows = row_scopes;
    scope->base.context = scope;
    scope->base.seconds_later = plan_clock(terms->plan, act);
    scope->terms = terms;
    scope->act = scope->time = act;
    scope->subject.slot = scope->row.slot = terms->plan->acts.items[act].subject;
    return scope;
}

const TermScope *terms_scope(Terms *terms)
{
    return &scope_of_act(terms, plan_last(terms->plan))->base;
}

const TermScope *terms_other_scope(Terms *terms, uint32_t other)
{
    Scope *scope = scope_of_act(terms, plan_last(terms->plan));
    scope->row = (RowRef){terms->plan->others.items[other], NULL};
    return &scope->base;
}

const TermScope *terms_referent_scope(Terms *terms, Via via)
{
    const Scope *scope = scope_of_act(terms, plan_last(terms->plan));
    const Bound *bound = scope_bound(scope, via);
    return bound ? &scope_with_row(scope, (RowRef){bound->slot, NULL})->base : NULL;
}

static uint32_t prelude_of(const Plan *plan)
{
    uint32_t act = 0;
    while (!plan->acts.items[act].is_prelude)
        act++;
    return act;
}

const TermScope *terms_prelude_scope(Terms *terms)
{
    return &scope_of_act(terms, prelude_of(terms->plan))->base;
}

const TermScope *terms_scope_supposing(Terms *terms, uint32_t slot, const Term *term)
{
    Scope *scope = scope_of_act(terms, plan_last(terms->plan));
    scope->supposed_row = terms->plan->acts.items[prelude_of(terms->plan)].touches.items[0].slot;
    scope->supposed_slot = slot;
    scope->supposed = term;
    return &scope->base;
}

const TermScope *terms_event_scope(Terms *terms)
{
    const Goal *goal = terms->plan->goal;
    Scope *scope = scope_of_act(terms, plan_last(terms->plan));
    if (!goal->command)
        return &scope->base;
    EACH (emission, model_result(&terms->work->model, goal->outcome)->emits)
        if (!scope->heard && emission->event == goal->binding->event)
            scope->heard = emission;
    return &scope->base;
}

const Term *terms_path(const TermScope *scope, const Path *path)
{
    const Scope *own = scope->context;
    return term_follow(own->terms->solver, head_term(scope, path), path);
}

const Term *terms_slot(const TermScope *scope, const Field *slot)
{
    const Scope *own = scope->context;
    return scope_slot(own, own->row, slot);
}
