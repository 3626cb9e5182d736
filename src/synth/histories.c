/* What a planned row holds at each act, as terms over the inputs of the acts that wrote it. */
#include "synth/plan.h"

#include "base/instant.h"

#include <string.h>

enum { FIRST_PLACEHOLDER = 0x40000000 };

/* A term, and its value if the plan alone decides it. */
typedef struct Symbol {
    const Term *term;
    const Value *constant;
} Symbol;

uint32_t placeholder_slot(const Value *value)
{
    return value->origin == ORIGIN_MINTED && value->serial >= FIRST_PLACEHOLDER
               ? value->serial - FIRST_PLACEHOLDER
               : NO_SLOT;
}

static Symbol constant(Terms *terms, const Type *type, const Value *value)
{
    return (Symbol){term_constant(terms->solver, type, value), value};
}

static Symbol opaque(Terms *terms, const Type *type)
{
    return (Symbol){term_opaque(terms->solver, type), NULL};
}

static Symbol held_symbol(Terms *terms, uint32_t slot, const Field *field, uint32_t time);

static bool seconds_or_number(const Value *value, Number *number)
{
    if (!value || !value->is_plain)
        return false;
    if (value->kind == VALUE_TEXT)
        return duration_parse(value->text, value->length, number);
    *number = value->number;
    return value->kind == VALUE_NUMBER;
}

static bool reads_own_slot(const Expr *expr, const Field *slot)
{
    return expr->kind == EXPR_PATH && expr->path->root == ROOT_SUBJECT &&
           expr->path->head == slot->name && expr->path->segments.count == 0;
}

bool source_step(const Source *source, const Field *slot, Number *step)
{
    if (source->kind == SOURCE_INCREMENT)
        return seconds_or_number(source->literal, step);
    const Expr *expr = source->kind == SOURCE_EXPR ? source->expr : NULL;
    if (!expr || (expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT))
        return false;
    if (expr->kind == EXPR_ADD && reads_own_slot(expr->right, slot))
        return expr->left->kind == EXPR_LITERAL && seconds_or_number(expr->left->literal, step);
    if (!reads_own_slot(expr->left, slot) || expr->right->kind != EXPR_LITERAL ||
        !seconds_or_number(expr->right->literal, step))
        return false;
    *step = expr->kind == EXPR_ADD ? *step : number_negate(*step);
    return true;
}

const Field *source_amount(const Source *source, const Command *command, const Field *slot,
                           Number *step)
{
    const Expr *expr = source->kind == SOURCE_EXPR ? source->expr : NULL;
    if (!expr || (expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT) ||
        !type_is_number(type_base(slot->type)))
        return NULL;
    bool is_swapped = expr->kind == EXPR_ADD && reads_own_slot(expr->right, slot);
    const Expr *amount = is_swapped ? expr->left : expr->right;
    if ((!is_swapped && !reads_own_slot(expr->left, slot)) || amount->kind != EXPR_PATH ||
        amount->path->root != ROOT_INPUT || amount->path->segments.count)
        return NULL;
    *step = number_of(expr->kind == EXPR_ADD ? 1 : -1);
    return &command->input.items[amount->path->index];
}

static Symbol shifted(Terms *terms, const Type *type, Symbol base, Number offset)
{
    Number sum;
    if (base.constant && base.constant->is_plain && base.constant->kind == VALUE_NUMBER &&
        number_add(base.constant->number, offset, &sum))
        return constant(terms, type, value_number(terms->arena, sum));
    return (Symbol){term_offset(terms->solver, base.term, offset), NULL};
}

static Symbol source_symbol(const Scope *scope, const Source *source, const Field *target);

static Symbol payload_symbol(const Scope *scope, const Path *path)
{
    Terms *terms = scope->terms;
    const Outcome *outcome = terms->plan->acts.items[scope->act].outcome;
    EACH (emission, model_result(&terms->work->model, outcome)->emits) {
        const Assignment *field =
            emission->event->name == path->head && path->segments.count == 1
                ? assignments_find(emission->payload, path->segments.items[0].name)
                : NULL;
        if (field)
            return source_symbol(scope, field->source, field->target);
    }
    return opaque(terms, path->type);
}

static Symbol path_symbol(const Scope *scope, const Path *path)
{
    if (path->root == ROOT_PAYLOAD)
        return payload_symbol(scope, path);
    const Field *slot =
        path->root == ROOT_SUBJECT ? scope_slot_at(scope, scope->subject, path) : NULL;
    Symbol symbol = {terms_path(&scope->base, path), NULL};
    if (!slot || path->segments.count || scope->subject.row)
        return symbol;
    Symbol held = held_symbol(scope->terms, scope->subject.slot, slot, scope->time);
    return held.term == symbol.term ? held : symbol;
}

/* The solver adds only constants, so of two unknown operands the input keeps its sample. */
static Symbol pinned(const Scope *scope, const Expr *expr, Symbol symbol)
{
    Terms *terms = scope->terms;
    if (symbol.constant || expr->kind != EXPR_PATH || expr->path->root != ROOT_INPUT)
        return symbol;
    const Act *act = &terms->plan->acts.items[scope->act];
    const Field *input = &act->inputs.items[expr->path->index];
    Member member = {input->name, plan_sample(terms->plan, act, input)};
    if (!member.value || act->kind != ACT_SEND)
        return symbol;
    Env env = {
        .arena = terms->arena,
        .input = value_object(terms->arena, (Members){CLONE(terms->arena, Member, &member), 1, 1})};
    Symbol sample = constant(terms, expr->type, eval_path(&env, expr->path));
    solver_require(terms->solver, formula_same(terms->solver, symbol.term, sample.term));
    return sample;
}

static Symbol expr_symbol(const Scope *scope, const Expr *expr)
{
    Terms *terms = scope->terms;
    if (expr->kind == EXPR_LITERAL)
        return constant(terms, expr->type, expr->literal);
    if (expr->kind == EXPR_PATH)
        return path_symbol(scope, expr->path);
    if (expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT && expr->kind != EXPR_COALESCE)
        return (Symbol){computed_expr(scope, expr), NULL};
    Symbol left = expr_symbol(scope, expr->left);
    Symbol right = expr_symbol(scope, expr->right);
    if (expr->kind == EXPR_COALESCE)
        return (Symbol){term_else(terms->solver, left.term, right.term), NULL};
    Number offset;
    if (type_base(expr->type)->kind != TYPE_TIMESTAMP && !type_is_number(type_base(expr->type)))
        return (Symbol){computed_expr(scope, expr), NULL};
    if (expr->kind == EXPR_ADD && !right.constant && seconds_or_number(left.constant, &offset))
        return shifted(terms, expr->type, right, offset);
    if (!seconds_or_number(pinned(scope, expr->right, right).constant, &offset))
        return (Symbol){computed_expr(scope, expr), NULL};
    return shifted(terms, expr->type, left,
                   expr->kind == EXPR_ADD ? offset : number_negate(offset));
}

static Symbol struct_symbol(const Scope *scope, const Source *source, const Field *target)
{
    Terms *terms = scope->terms;
    const Type *type = type_base(target->type);
    const Term **members = NEW_ARRAY(terms->arena, const Term *, type->fields.count);
    EACH (field, type->fields) {
        const Assignment *member = assignments_find(source->members, field->name);
        members[field->index] = member ? source_symbol(scope, member->source, field).term
                                       : term_constant(terms->solver, field->type, value_null());
    }
    return (Symbol){term_struct(terms->solver, type, members), NULL};
}

static Symbol related_symbol(const Scope *scope, const Source *source)
{
    const Bound *bound = source->hops.count == 1 ? scope_bound(scope, source->hops.items[0]) : NULL;
    if (!bound)
        return (Symbol){computed_related(scope, source), NULL};
    return (Symbol){scope_slot(scope, (RowRef){bound->slot, NULL}, source->slot), NULL};
}

const Bound *scope_bound(const Scope *scope, Via via)
{
    const Plan *plan = scope->terms->plan;
    const Act *act = &plan->acts.items[scope->act];
    if (via.path->root != ROOT_INPUT || via.path->segments.count)
        return NULL;
    const Bound *bound = act_bound(act, &act->inputs.items[via.path->index]);
    return bound && plan->slots.items[bound->slot].entity == via.entity ? bound : NULL;
}

static Symbol source_symbol(const Scope *scope, const Source *source, const Field *target)
{
    Terms *terms = scope->terms;
    switch (source->kind) {
    case SOURCE_PATH:
        return path_symbol(scope, source->path);
    case SOURCE_LITERAL:
        return constant(terms, target->type, source->literal);
    case SOURCE_CLEARED:
        return constant(terms, target->type, value_null());
    case SOURCE_ELSE:
        return (Symbol){term_else(terms->solver, terms_path(&scope->base, source->path),
                                  source_symbol(scope, source->otherwise, target).term),
                        NULL};
    case SOURCE_EXPR:
        return expr_symbol(scope, source->expr);
    case SOURCE_STRUCT:
        return struct_symbol(scope, source, target);
    case SOURCE_RELATED:
        return related_symbol(scope, source);
    case SOURCE_SELECTED:
        return (Symbol){computed_selected(scope, source), NULL};
    case SOURCE_APPEND:
        return (Symbol){computed_append(scope, source, target), NULL};
    case SOURCE_GENERATED:
        return opaque(terms, source->is_present ? type_required(target->type) : target->type);
    case SOURCE_INCREMENT:
    case SOURCE_COUNT:
    case SOURCE_MISSING:
    case SOURCE_SELECTION:
        break;
    }
    return opaque(terms, target->type);
}

const Term *terms_source(const TermScope *scope, const Source *source, const Field *target)
{
    return source_symbol(scope->context, source, target).term;
}

static Assignments touch_sets(const Terms *terms, uint32_t index, const Touch *touch)
{
    const Effect *effect =
        model_effect(&terms->work->model, terms->plan->acts.items[index].outcome);
    return touch->affect == OWN_EFFECT ? effect->sets : effect->affects.items[touch->affect].sets;
}

/* An `each` entry reaches the plan's row through its list's first element. */
static Scope *writing_scope(Terms *terms, uint32_t index, const Touch *touch)
{
    Scope *scope = scope_of_act(terms, index);
    const Effect *effect =
        model_effect(&terms->work->model, terms->plan->acts.items[index].outcome);
    const Path *list =
        touch->affect == OWN_EFFECT ? NULL : effect->affects.items[touch->affect].each;
    if (!list)
        return scope;
    Path first = *list;
    first.type = type_base(list->type)->of;
    UNSHARE(terms->arena, first.segments);
    PUSH(terms->arena, first.segments, (Segment){.kind = SEGMENT_ELEMENT, .type = first.type});
    scope->element = terms_path(&scope->base, CLONE(terms->arena, Path, &first));
    solver_require(terms->solver, formula_present(terms->solver, scope->element));
    const Pred *where = effect->affects.items[touch->affect].where;
    if (where)
        solver_require(terms->solver, formula_pred(terms->solver, where, &scope->base, TRUTH_TRUE));
    return scope;
}

static Symbol created_identity(Terms *terms, uint32_t index, const Touch *touch, const Field *field)
{
    const Outcome *outcome = terms->plan->acts.items[index].outcome;
    if (touch->is_of_set) {
        const Effect *effect = model_effect(&terms->work->model, outcome);
        return path_symbol(writing_scope(terms, index, touch),
                           effect->affects.items[touch->affect].instance);
    }
    const Source *source = work_identity_source(terms->work, outcome);
    bool is_minted = !source || source->kind == SOURCE_GENERATED ||
                     (source->kind == SOURCE_PATH && source->path->root == ROOT_RESPONSE);
    if (source && source->kind == SOURCE_PATH && source->path->root == ROOT_INPUT)
        is_minted = outcome->command->input.items[source->path->index].fixture != NULL;
    if (!is_minted)
        return source_symbol(scope_of_act(terms, index), source, field);
    const Value *stand_in = work_sample(terms->work, field, touch->slot);
    return constant(terms, field->type,
                    value_with_origin(terms->arena, stand_in ? stand_in : value_bool(true),
                                      ORIGIN_MINTED, FIRST_PLACEHOLDER + touch->slot));
}

static Symbol compute_written(Terms *terms, uint32_t index, const Touch *touch, const Field *field)
{
    const Act *act = &terms->plan->acts.items[index];
    if (act->kind == ACT_ESTABLISH)
        return (Symbol){terms_input(terms, index, field), NULL};
    if (field->index == SLOT_IDENTITY)
        return created_identity(terms, index, touch, field);
    const Assignment *write = assignments_find(touch_sets(terms, index, touch), field->name);
    if (!write)
        return constant(terms, field->type, NULL);
    Number step;
    const Field *amount = act->counts_by_one;
    if (amount && source_amount(write->source, act->command, field, &step) == amount)
        solver_require(terms->solver, formula_same(terms->solver, terms_input(terms, index, amount),
                                                   term_constant(terms->solver, amount->type,
                                                                 value_integer(terms->arena, 1))));
    else if (!source_step(write->source, field, &step))
        return source_symbol(writing_scope(terms, index, touch), write->source, field);
    if (!number_multiply(step, number_of(act->repeat), &step))
        return opaque(terms, field->type);
    Path *path = path_of_field(terms->arena, ROOT_SUBJECT, field);
    return shifted(terms, field->type, path_symbol(scope_of_act(terms, index), path), step);
}

static bool writes(const Terms *terms, uint32_t index, const Touch *touch, const Field *field)
{
    return touch->creates || (field->index != SLOT_IDENTITY &&
                              assignments_find(touch_sets(terms, index, touch), field->name));
}

static Symbol written_symbol(Terms *terms, uint32_t index, const Touch *touch, const Field *field)
{
    Hash key = {(uint64_t)index << 32 | touch->slot, field->index};
    const Symbol *known = map_get_hash(&terms->written, key);
    if (known)
        return *known;
    Symbol symbol = compute_written(terms, index, touch, field);
    map_put_hash(terms->arena, &terms->written, key, CLONE(terms->arena, Symbol, &symbol));
    return symbol;
}

static Symbol held_symbol(Terms *terms, uint32_t slot, const Field *field, uint32_t time)
{
    const Plan *plan = terms->plan;
    if (field->index == SLOT_STATE) {
        const State *state = plan_state(plan, slot, time);
        return constant(terms, field->type, state ? state->value : NULL);
    }
    while (time-- > 0) {
        const Touch *touch = act_touch(&plan->acts.items[time], slot);
        if (touch && writes(terms, time, touch, field))
            return written_symbol(terms, time, touch, field);
    }
    const Row *adopted = plan->slots.items[slot].adopted;
    return constant(terms, field->type, adopted ? adopted->slots[field->index] : NULL);
}

static void settle(Settled row, Assignments sets, bool is_own)
{
    EACH (write, sets) {
        row.values[write->target->index] = source_fixed_value(write->source);
        row.is_open[write->target->index] = !is_own || !row.values[write->target->index];
    }
}

static Settled settled_new(Arena *arena, uint32_t width)
{
    return (Settled){NEW_ARRAY(arena, const Value *, width), NEW_ARRAY(arena, bool, width)};
}

/* Worked out once in a unit, as a creation may write every field. */
static const Settled *settled_at_birth(Terms *terms, uint32_t index, const Touch *touch)
{
    Work *work = terms->work;
    const Outcome *creator = terms->plan->acts.items[index].outcome;
    Settled *row = map_get(&work->births, creator);
    if (!row) {
        row = NEW(work->scratch, Settled);
        *row = settled_new(work->scratch, creator->entity->slots.count);
        settle(*row, touch_sets(terms, index, touch), true);
        map_put(work->scratch, &work->births, creator, row);
    }
    return row;
}

Settled scope_settled(const Scope *scope, uint32_t slot)
{
    Terms *terms = scope->terms;
    const Slot *planned = &terms->plan->slots.items[slot];
    uint32_t width = planned->entity->slots.count;
    Settled row = settled_new(terms->arena, width);
    terms->read_rows = true;
    if (planned->adopted)
        memcpy((void *)row.values, (const void *)planned->adopted->slots, width * sizeof(Value *));
    for (uint32_t time = 0; time < scope->time; time++) {
        const Act *act = &terms->plan->acts.items[time];
        const Touch *touch = act_touch(act, slot);
        if (!touch)
            continue;
        if (!touch->creates) {
            settle(row, touch_sets(terms, time, touch), !touch->is_of_set);
        } else if (act->kind == ACT_ESTABLISH || touch->is_of_set) {
            memset(row.is_open, true, width * sizeof *row.is_open);
        } else {
            const Settled *born = settled_at_birth(terms, time, touch);
            memcpy((void *)row.values, (const void *)born->values, width * sizeof(Value *));
            memcpy(row.is_open, born->is_open, width * sizeof *row.is_open);
        }
    }
    return row;
}

static bool can_change(const Terms *terms, const Slot *slot, const Field *field)
{
    if (field->index == SLOT_IDENTITY)
        return false;
    if (field->index == SLOT_STATE)
        return slot->entity->states.count > 1;
    return slot->entity->writers[field->index].count ||
           terms->work->catalog->entities[slot->entity->index].set_writers[field->index].count ||
           (!slot->adopted && slot->entity->creators.count > 1);
}

bool scope_has_slack(const Scope *scope, uint32_t slot, const Field *field)
{
    const Terms *terms = scope->terms;
    const Frozen *frozen = &terms->frozen;
    if (frozen->fields && frozen->slot == slot && frozen->time == scope->time &&
        frozen->fields[field->index])
        return false;
    return terms->diagnoses && can_change(terms, &terms->plan->slots.items[slot], field);
}

const Slack *terms_slack(const Terms *terms, uint32_t slot, const Field *field, uint32_t time)
{
    EACH (slack, terms->slacks)
        if (slack->slot == slot && slack->field == field && slack->time == time)
            return slack;
    return NULL;
}

static const Term *slack_term(Terms *terms, uint32_t slot, const Field *field, uint32_t time)
{
    const Slack *known = terms_slack(terms, slot, field, time);
    if (known)
        return known->free;
    Symbol held = held_symbol(terms, slot, field, time);
    const Value *preferred = held.constant && held.constant->is_plain ? held.constant : NULL;
    Slack slack = {slot, field, time, held.term, NULL, !held.constant, NULL};
    slack.free = term_variable(terms->solver, field->type, preferred, SPELL_INPUT);
    slack.unchanged = formula_same(terms->solver, slack.free, slack.held);
    PUSH(terms->arena, terms->slacks, slack);
    return slack.free;
}

const Term *scope_slot(const Scope *scope, RowRef row, const Field *slot)
{
    Terms *terms = scope->terms;
    terms->read_rows = true;
    if (row.row)
        return term_constant(terms->solver, slot->type, row.row->slots[slot->index]);
    if (scope->supposed && row.slot == scope->supposed_row && slot->index == scope->supposed_slot)
        return scope->supposed;
    const Touch *touch = act_touch(&terms->plan->acts.items[scope->act], row.slot);
    if (scope->is_after && touch && slot->index == SLOT_STATE && touch->arrives)
        return term_constant(terms->solver, slot->type, touch->arrives->value);
    if (scope->is_after && touch && slot->index != SLOT_STATE &&
        writes(terms, scope->act, touch, slot))
        return written_symbol(terms, scope->act, touch, slot).term;
    if (scope_has_slack(scope, row.slot, slot))
        return slack_term(terms, row.slot, slot, scope->time);
    return held_symbol(terms, row.slot, slot, scope->time).term;
}
