/* Terms, and their values. A term over constants is a constant. */
#include <stdlib.h>

#include "model/conform.h"
#include "model/scalar.h"
#include "solve/problem.h"

static Term *term_new(Solver *solver, TermKind kind, const Type *type)
{
    Term *term = NEW(solver->arena, Term);
    term->kind = kind;
    term->type = type;
    term->is_blind = kind == TERM_BLIND;
    return term;
}

const Value *solver_sample(Solver *solver, const Type *type, const char *label, uint32_t n)
{
    return solver->samples ? samples_get(solver->samples, type, label, n)
                           : value_sample(solver->arena, type, label, n);
}

static void rest_on(Term *term, const Term *part)
{
    term->is_blind |= part->is_blind;
    if (part->depth >= term->depth)
        term->depth = part->depth + 1;
    if (term->depth > DEEPEST_NESTING)
        *term = (Term){.kind = TERM_BLIND, .type = term->type, .is_blind = true};
}

/* Notes the identities and clock values in a value. False if a request could not spell it. */
static bool note_origins(Solver *solver, const Type *type, const Value *value, bool is_top)
{
    if (!value || value->is_plain)
        return true;
    if (value->origin == ORIGIN_MINTED)
        PUSH(solver->arena, solver->minted, (Minted){type, value});
    solver->has_clock |= value->origin == ORIGIN_CLOCK;
    if (value->origin != ORIGIN_KNOWN)
        return value->origin == ORIGIN_MINTED || (value->origin == ORIGIN_CLOCK && is_top);
    const Type *base = type ? type_base(type) : NULL;
    bool is_spellable = true;
    if (value->kind == VALUE_LIST) {
        EACH (item, value->list)
            is_spellable &= note_origins(solver, base ? base->of : NULL, *item, false);
    } else if (value->kind == VALUE_OBJECT) {
        EACH (member, value->object) {
            const Field *field = base ? fields_find(base->fields, member->name) : NULL;
            const Type *inner = base ? base->of : NULL;
            is_spellable &= note_origins(solver, field ? field->type : inner, member->value, false);
        }
    }
    return is_spellable;
}

const Term *term_constant(Solver *solver, const Type *type, const Value *value)
{
    Term *term = term_new(solver, TERM_CONSTANT, type);
    term->value = value_is_surely_absent(value) ? NULL : value;
    note_origins(solver, type, value, true);
    return term;
}

const Term *term_choice(Solver *solver, const Formula *condition, const Term *first,
                        const Term *second)
{
    Term *term = term_new(solver, TERM_CHOICE, second->type ? second->type : first->type);
    term->condition = condition;
    term->base = first;
    term->other = second;
    rest_on(term, first);
    rest_on(term, second);
    return term;
}

const Term *term_variable(Solver *solver, const Type *type, const Value *preferred,
                          Spelling spelling)
{
    /* An open value can be kept, but no part of it can be reused. */
    if (value_holds_open(preferred))
        return term_choice(solver, formula_flag(solver),
                           term_variable(solver, type, NULL, spelling),
                           term_constant(solver, type, preferred));
    if (preferred && !preferred->is_plain &&
        !(note_origins(solver, type, preferred, true) && spelling == SPELL_INPUT))
        preferred = NULL;
    if (!preferred || (preferred->kind == VALUE_NULL && !type_is_optional(type)))
        preferred = solver_sample(solver, type, "text", 0);
    Term *term = term_new(solver, TERM_VARIABLE, type);
    term->spelling = spelling;
    term->value = term->preferred = preferred;
    term->is_unfit = !preferred || value_misfit(solver->arena, type, preferred);
    if (term->is_unfit)
        PUSH(solver->arena, solver->unfit, term);
    return term;
}

const Term *term_opaque(Solver *solver, const Type *type)
{
    Hash recipe = {0};
    hash_word(&recipe, ++solver->opaque_count);
    const Value *stand_in = solver_sample(solver, type, "open", 0);
    return term_constant(solver, type,
                         value_open(solver->arena, stand_in, recipe, type_is_optional(type)));
}

PathReading value_step(Arena *arena, const Type *type, const Value *value, const Segment *segment)
{
    Segment only = *segment;
    Path path = {.root = ROOT_VALUE, .head_type = type, .segments = {&only, 1, 1}};
    return eval_reading(&(Env){.arena = arena, .value = value}, &path);
}

const Value *value_shift(Arena *arena, const Value *value, Number offset)
{
    if (offset.scale == 0) {
        Path path = {.root = ROOT_VALUE};
        Operand operand = {.kind = OPERAND_OFFSET, .path = &path, .offset = offset.units};
        return eval_operand(&(Env){.arena = arena, .value = value}, &operand);
    }
    Expr left = {.kind = EXPR_LITERAL, .literal = value ? value : value_null()};
    Expr right = {.kind = EXPR_LITERAL, .literal = value_number(arena, offset)};
    left.type = right.type = type_primitive(TYPE_DECIMAL);
    Expr sum = {.kind = EXPR_ADD, .type = left.type, .left = &left, .right = &right};
    return eval_expr(&(Env){.arena = arena}, &sum, &value) ? value : NULL;
}

static const Value *struct_value(Solver *solver, const Term *term)
{
    Members members = {0};
    const Term *const *part = term->members;
    EACH (field, type_base(term->type)->fields) {
        const Value *value = term_value(solver, *part++);
        if (value)
            PUSH(solver->arena, members, (Member){field->name, value});
    }
    return value_object(solver->arena, members);
}

static const Value *derive(Solver *solver, const Term *term)
{
    switch (term->kind) {
    case TERM_CONSTANT:
    case TERM_VARIABLE:
    case TERM_BLIND:
        return term->value;
    case TERM_STEP:
        return value_step(solver->arena, term->base->type, term_value(solver, term->base),
                          term->segment)
            .value;
    case TERM_OFFSET:
        return value_shift(solver->arena, term_value(solver, term->base), *term->offset);
    case TERM_STRUCT:
        return struct_value(solver, term);
    case TERM_CHOICE:
        return term_value(solver, formula_judge(solver, term->condition) == TRUTH_TRUE
                                      ? term->base
                                      : term->other);
    }
    abort();
}

const Value *term_value(Solver *solver, const Term *term)
{
    if (term->depth && term->stamp != solver->stamp) {
        Term *cache = (Term *)term;
        cache->value = derive(solver, term);
        cache->stamp = solver->stamp;
    }
    return value_is_surely_absent(term->value) ? NULL : term->value;
}

static const Term *folded_if(Solver *solver, bool is_constant, const Term *term)
{
    return is_constant ? term_constant(solver, term->type, term_value(solver, term)) : term;
}

const Term *term_follow(Solver *solver, const Term *head, const Path *path)
{
    EACH (segment, path->segments) {
        if (segment->kind == SEGMENT_REFERENCE)
            return term_new(solver, TERM_BLIND, path->type);
        Term *step = term_new(solver, TERM_STEP, segment->type);
        step->base = head;
        step->segment = CLONE(solver->arena, Segment, segment);
        rest_on(step, head);
        head = folded_if(solver, head->kind == TERM_CONSTANT, step);
    }
    return head;
}

const Term *term_offset(Solver *solver, const Term *term, Number offset)
{
    Term *sum = term_new(solver, TERM_OFFSET, term->type);
    if (term->kind == TERM_OFFSET && number_add(*term->offset, offset, &offset))
        term = term->base;
    sum->base = term;
    sum->offset = CLONE(solver->arena, Number, &offset);
    rest_on(sum, term);
    return folded_if(solver, term->kind == TERM_CONSTANT, sum);
}

const Term *term_struct(Solver *solver, const Type *type, const Term *const *members)
{
    uint32_t count = type_base(type)->fields.count;
    Term *term = term_new(solver, TERM_STRUCT, type);
    term->members = arena_copy(solver->arena, members, count * sizeof(const Term *));
    term->depth = 1;
    bool is_constant = true;
    for (uint32_t i = 0; i < count; i++) {
        is_constant &= members[i]->kind == TERM_CONSTANT;
        rest_on(term, members[i]);
    }
    return folded_if(solver, is_constant, term);
}

const Term *term_else(Solver *solver, const Term *first, const Term *second)
{
    if (first->kind == TERM_CONSTANT)
        return first->value ? first : second;
    return term_choice(solver, formula_present(solver, first), first, second);
}

void solver_suggest_preimage(Solver *solver, const Value *text)
{
    PUSH(solver->arena, solver->preimages, text);
}

const Term *term_now(Solver *solver)
{
    if (solver->now)
        return solver->now;
    const Type *type = type_primitive(TYPE_TIMESTAMP);
    if (solver->clock == CLOCK_ANY) {
        const Value *instant = timestamp_value(solver->arena, number_of(REAL_NOW_EARLIEST));
        return solver->now = term_variable(solver, type, instant, SPELL_LITERAL);
    }
    const Value *instant = timestamp_value(solver->arena, number_of(SYNTHESIS_NOW));
    instant = value_with_origin(solver->arena, instant, ORIGIN_CLOCK, 0);
    return solver->now = term_constant(solver, type, instant);
}

const Value *loose_now(Solver *solver, unsigned side)
{
    if (!solver->loose_nows[side])
        solver->loose_nows[side] = value_shift(solver->arena, term_now(solver)->value,
                                               number_of(side ? CLOCK_SLACK : -CLOCK_SLACK));
    return solver->loose_nows[side];
}
