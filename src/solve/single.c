/* Tests of one symbol: presence, truthiness, membership, folded or trimmed text, and windows. */
#include <stdlib.h>

#include "solve/lower.h"

static Truth ask_evaluator(Lowering *lowering, const Pred *pred, const Symbol *constant)
{
    if (constant->lacks_attribute && pred->kind != PRED_DEFINED)
        return TRUTH_FALSE;
    Path path = {.root = ROOT_VALUE, .head_type = constant->type, .type = constant->type};
    Pred leaf = *pred;
    leaf.left = (Operand){.kind = OPERAND_PATH, .path = &path};
    return eval_pred(&(Env){.arena = lowering->arena, .value = constant->value}, &leaf);
}

static Kleene test_truthy(Lowering *lowering, Symbol *symbol)
{
    Engine *engine = lowering->engine;
    if (symbol->family == FAMILY_NUMBER) {
        Number zero = symbol->offset ? number_negate(*symbol->offset) : number_of(0);
        return kleene_exactly(number_atom(engine, symbol->cell, NULL, CMP_NE, zero));
    }
    if (symbol->family == FAMILY_INSTANT)
        return kleene_constant(symbol->is_clock ? TRUTH_UNKNOWN : TRUTH_TRUE);
    if (symbol->family != FAMILY_TEXT)
        return kleene_blind(lowering);
    Literal is_empty = text_is(engine, symbol->cell, (Slice){"", 0});
    Literal is_false = text_is(engine, symbol->cell, (Slice){"false", 5});
    return kleene_exactly(negation(gate_or(engine, is_empty, is_false)));
}

/* Membership goes by spelling, so a timestamp can be at a listed instant and not be listed. */
static Kleene is_listed_as(Lowering *lowering, Symbol *symbol, const Value *value)
{
    if (symbol->family != FAMILY_INSTANT || symbol->is_clock)
        return test_same(lowering, symbol, symbol_constant(lowering, NULL, value));
    if (symbol->offset)
        return kleene_blind(lowering);
    Literal is_spelt = token_is(lowering, symbol, value);
    return kleene_exactly(gate_and(lowering->engine, symbol->plain, is_spelt));
}

static Kleene test_membership(Lowering *lowering, Values values, Symbol *symbol)
{
    /* Presence is the caller's concern. */
    Symbol *present = symbol;
    if (symbol->family != FAMILY_INSTANT && !is_always(symbol->present)) {
        present = CLONE(lowering->arena, Symbol, symbol);
        present->present = ALWAYS;
    }
    Kleenes answers = {0};
    EACH (value, values) {
        Kleene answer = is_listed_as(lowering, present, *value);
        PUSH(lowering->arena, answers.yes, answer.yes);
        PUSH(lowering->arena, answers.no, negation(answer.no));
        PUSH(lowering->arena, answers.decided, answer.decided);
    }
    Kleene answer = kleenes_merge(lowering, answers);
    answer.no = negation(answer.no);
    return answer;
}

static Kleene test_text_equals(Lowering *lowering, const Pred *pred, Symbol *symbol)
{
    TextSide subject;
    if (!symbol_as_text(symbol, &subject))
        return kleene_blind(lowering);
    Literals matches = {0};
    EACH (value, pred->values)
        if ((*value)->kind == VALUE_TEXT)
            PUSH(lowering->arena, matches,
                 text_atom(lowering->engine, text_check_of(pred), subject,
                           (TextSide){.text = {(*value)->text, (*value)->length}}));
    return kleene_exactly(gate_any(lowering->engine, matches));
}

static Kleene test_window(Lowering *lowering, const Window *window, Symbol *symbol)
{
    if (symbol->family != FAMILY_INSTANT)
        return kleene_blind(lowering);
    if (symbol->is_clock)
        return kleene_constant(TRUTH_UNKNOWN);
    Number offset = symbol->offset ? *symbol->offset : number_of(0);
    return kleene_exactly(window_atom(lowering->engine, symbol->cell, offset, window));
}

static Kleene test_present(Lowering *lowering, const Pred *pred, Symbol *symbol)
{
    if (pred->kind == PRED_ANY_OF)
        return test_membership(lowering, pred->values, symbol);
    if (pred->kind == PRED_NONE_OF)
        return kleene_not(test_membership(lowering, pred->values, symbol));
    if (symbol->family == FAMILY_ENUM)
        return test_single(lowering, pred, symbol_variants(lowering, symbol));
    if (pred->kind == PRED_TRUTHY)
        return kleene_if(lowering, symbol->plain, test_truthy(lowering, symbol));
    if (pred->kind == PRED_TEXT)
        return kleene_if(lowering, symbol->plain, test_text_equals(lowering, pred, symbol));
    return kleene_if(lowering, symbol->plain, test_window(lowering, &pred->window, symbol));
}

Kleene test_single(Lowering *lowering, const Pred *pred, Symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_CONSTANT:
        return kleene_constant(ask_evaluator(lowering, pred, symbol));
    case SYMBOL_FREE:
    case SYMBOL_RECORD:
        if (pred->kind == PRED_DEFINED)
            return kleene_exactly(symbol->present);
        return kleene_if(lowering, symbol->present, test_present(lowering, pred, symbol));
    case SYMBOL_CASES: {
        Kleenes answers = {0};
        EACH (option, symbol->cases)
            kleenes_add(lowering, &answers, option->when,
                        test_single(lowering, pred, option->symbol));
        return kleenes_merge(lowering, answers);
    }
    case SYMBOL_BLIND:
        return kleene_blind(lowering);
    }
    abort();
}

Kleene test_defined(Lowering *lowering, Symbol *symbol)
{
    static const Pred defined = {.kind = PRED_DEFINED};
    return test_single(lowering, &defined, symbol);
}
