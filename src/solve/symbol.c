/* Symbols, and those derived from them. */
#include <stdlib.h>

#include "model/conform.h"
#include "solve/lower.h"

/* An element further in than this is not opened. */
#define FURTHEST_ELEMENT 4096

Symbol *symbol_new(Lowering *lowering, SymbolKind kind, const Type *type)
{
    Symbol *symbol = NEW(lowering->arena, Symbol);
    symbol->kind = kind;
    symbol->type = type;
    symbol->minted = NEVER;
    return symbol;
}

Symbol *symbol_constant(Lowering *lowering, const Type *type, const Value *value)
{
    Symbol *symbol = symbol_new(lowering, SYMBOL_CONSTANT, type);
    symbol->present = literal_if(value_is_present(value));
    if (!value || value_is_surely_absent(value))
        return symbol;
    symbol->value = value;
    symbol->is_clock = value->origin == ORIGIN_CLOCK;
    symbol->plain = literal_if(value->origin == ORIGIN_KNOWN || symbol->is_clock);
    symbol->minted = literal_if(value->origin == ORIGIN_MINTED);
    return symbol;
}

Literal symbol_absent(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_CONSTANT ? literal_if(!symbol->value) : negation(symbol->present);
}

void cases_add(Lowering *lowering, Cases *cases, Literal when, Symbol *symbol)
{
    if (!is_never(when))
        PUSH(lowering->arena, *cases, (Case){when, symbol});
}

Symbol *symbol_cases(Lowering *lowering, const Type *type, Cases cases)
{
    if (cases.count == 1)
        return cases.items[0].symbol;
    Symbol *symbol = symbol_new(lowering, SYMBOL_CASES, type);
    symbol->cases = cases;
    return symbol;
}

static Symbol *either(Lowering *lowering, Literal condition, Symbol *first, Symbol *second)
{
    Cases cases = {0};
    cases_add(lowering, &cases, condition, first);
    cases_add(lowering, &cases, negation(condition), second);
    return symbol_cases(lowering, first->type ? first->type : second->type, cases);
}

Symbol *symbol_variants(Lowering *lowering, Symbol *symbol)
{
    if (symbol->cases.count)
        return symbol_cases(lowering, symbol->type, symbol->cases);
    Engine *engine = lowering->engine;
    const Type *base = type_base(symbol->type);
    Literal known = gate_and(engine, symbol->present, symbol->plain);
    for (uint32_t i = 0; i < base->variants.count; i++)
        cases_add(lowering, &symbol->cases,
                  gate_and(engine, known, index_atom(engine, symbol->cell, CMP_EQ, i)),
                  symbol_constant(lowering, symbol->type, base->variants.items[i].value));
    cases_add(lowering, &symbol->cases, negation(known),
              symbol_constant(lowering, symbol->type, NULL));
    return symbol_cases(lowering, symbol->type, symbol->cases);
}

Hash step_of(SegmentKind kind, uint32_t index)
{
    return (Hash){kind == SEGMENT_MEMBER ? index : 0, kind};
}

static Symbol *size_symbol(Lowering *lowering, Symbol *whole, bool is_bytes)
{
    if (whole->sizes[is_bytes])
        return whole->sizes[is_bytes];
    Engine *engine = lowering->engine;
    Symbol *size = symbol_new(lowering, SYMBOL_FREE, type_primitive(TYPE_INTEGER));
    size->family = FAMILY_NUMBER;
    size->present = whole->present;
    size->plain = whole->plain;
    size->cell = whole->cell;
    size->whole = whole;
    size->step = step_of(is_bytes ? SEGMENT_UTF8_BYTES : SEGMENT_COUNT, 0);
    whole->sizes[is_bytes] = size;
    if (whole->family != FAMILY_TEXT)
        return size;
    Cell *text = whole->cell;
    size->cell = is_bytes ? text_bytes_cell(engine, text) : text_count_cell(engine, text);
    if (text->count && text->bytes &&
        text->count->preferred.number.units == text->bytes->preferred.number.units)
        PUSH(lowering->arena, lowering->habits,
             number_atom(engine, text->bytes, text->count, CMP_LE, number_of(0)));
    return size;
}

/* A union is not opened. It is seen where it keeps the value that it starts from or takes a sample
 * of some variant, which is enough to choose its tag, and is blind elsewhere. */
static Symbol *union_values(Lowering *lowering, Symbol *symbol)
{
    if (symbol->cases.count)
        return symbol_cases(lowering, symbol->type, symbol->cases);
    Engine *engine = lowering->engine;
    const Type *type = type_required(symbol->type);
    Literal is_unmatched = symbol->present;
    for (uint32_t i = 0; i <= type_base(type)->variants.count; i++) {
        const Value *value =
            i ? solver_sample(lowering->solver, type, "other", i - 1) : symbol->value;
        if (!value)
            continue;
        Literal is = gate_and(engine, symbol->plain, token_is(lowering, symbol, value));
        cases_add(lowering, &symbol->cases, gate_and(engine, is_unmatched, is),
                  symbol_constant(lowering, symbol->type, value));
        is_unmatched = gate_and(engine, is_unmatched, negation(is));
    }
    cases_add(lowering, &symbol->cases, is_unmatched,
              symbol_new(lowering, SYMBOL_BLIND, symbol->type));
    cases_add(lowering, &symbol->cases, negation(symbol->present),
              symbol_constant(lowering, symbol->type, NULL));
    return symbol_cases(lowering, symbol->type, symbol->cases);
}

static Symbol *step_free(Lowering *lowering, Symbol *symbol, const Segment *segment)
{
    Family family = symbol->family;
    if (family == FAMILY_ENUM)
        return symbol_step(lowering, symbol_variants(lowering, symbol), segment);
    if (family == FAMILY_TOKEN && type_base(symbol->type)->kind == TYPE_UNION)
        return symbol_step(lowering, union_values(lowering, symbol), segment);
    if (family == FAMILY_STRUCT && segment->kind == SEGMENT_MEMBER)
        return variable_part(lowering, symbol, segment->index)->view;
    if (family == FAMILY_LIST && segment->kind == SEGMENT_ELEMENT &&
        segment->index < FURTHEST_ELEMENT) {
        if (segment->index >= symbol->occupancy.named)
            symbol->occupancy.named = segment->index + 1;
        return variable_part(lowering, symbol, segment->index)->view;
    }
    bool is_collection = family == FAMILY_LIST || family == FAMILY_MAP;
    if ((segment->kind == SEGMENT_COUNT && (is_collection || family == FAMILY_TEXT)) ||
        (segment->kind == SEGMENT_UTF8_BYTES && family == FAMILY_TEXT))
        return size_symbol(lowering, symbol, segment->kind == SEGMENT_UTF8_BYTES);
    return symbol_new(lowering, SYMBOL_BLIND, segment->type);
}

Symbol *symbol_step(Lowering *lowering, Symbol *symbol, const Segment *segment)
{
    switch (symbol->kind) {
    case SYMBOL_CONSTANT: {
        if (!symbol->value)
            return symbol;
        PathReading reading = value_step(lowering->arena, symbol->type, symbol->value, segment);
        Symbol *part = symbol_constant(lowering, segment->type, reading.value);
        part->lacks_attribute = reading.lack == LACK_ATTRIBUTE;
        part->whole = symbol;
        part->step = step_of(segment->kind, segment->index);
        return part;
    }
    case SYMBOL_FREE:
        return step_free(lowering, symbol, segment);
    case SYMBOL_CASES: {
        Cases cases = {0};
        EACH (option, symbol->cases)
            cases_add(lowering, &cases, option->when,
                      symbol_step(lowering, option->symbol, segment));
        return symbol_cases(lowering, segment->type, cases);
    }
    case SYMBOL_RECORD:
        return symbol_of_term(lowering, symbol->terms[segment->index]);
    case SYMBOL_BLIND:
        return symbol;
    }
    abort();
}

Symbol *symbol_member(Lowering *lowering, Symbol *symbol, const Field *field)
{
    Segment segment = {
        .kind = SEGMENT_MEMBER, .name = field->name, .index = field->index, .type = field->type};
    return symbol_step(lowering, symbol, &segment);
}

/* An instant that leaves the years that can be written has no value. */
static Literal is_writable(Lowering *lowering, const Symbol *instant)
{
    Engine *engine = lowering->engine;
    Number first, end;
    if (!number_subtract(number_of(FIRST_INSTANT), *instant->offset, &first) ||
        !number_subtract(number_of(END_OF_INSTANTS), *instant->offset, &end))
        return NEVER;
    Literal is_begun = number_atom(engine, instant->cell, NULL, CMP_GE, first);
    return gate_and(engine, is_begun, number_atom(engine, instant->cell, NULL, CMP_LT, end));
}

static Symbol *shift_free(Lowering *lowering, Symbol *symbol, Number offset)
{
    if ((symbol->family != FAMILY_NUMBER && symbol->family != FAMILY_INSTANT) ||
        (symbol->offset && !number_add(*symbol->offset, offset, &offset)))
        return symbol_new(lowering, SYMBOL_BLIND, symbol->type);
    Symbol *sum = CLONE(lowering->arena, Symbol, symbol);
    sum->offset = CLONE(lowering->arena, Number, &offset);
    sum->minted = NEVER;
    sum->alias = sum->token = NULL;
    if (sum->family != FAMILY_INSTANT)
        return sum;
    Literal is_valid = is_writable(lowering, sum);
    if (!lowering->solver->has_endless_calendar)
        sum->present = gate_and(lowering->engine, sum->present, is_valid);
    PUSH(lowering->arena, lowering->manners, is_valid);
    return sum;
}

Symbol *symbol_shift(Lowering *lowering, Symbol *symbol, Number offset)
{
    if (offset.units == 0)
        return symbol;
    if (symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_FREE) {
        Symbol *sum = symbol->kind == SYMBOL_FREE
                          ? shift_free(lowering, symbol, offset)
                          : symbol_constant(lowering, symbol->type,
                                            value_shift(lowering->arena, symbol->value, offset));
        sum->whole = symbol;
        sum->step = (Hash){(uint64_t)offset.units, ~(uint64_t)offset.scale};
        return sum;
    }
    if (symbol->kind != SYMBOL_CASES)
        return symbol_new(lowering, SYMBOL_BLIND, symbol->type);
    Cases cases = {0};
    EACH (option, symbol->cases)
        cases_add(lowering, &cases, option->when, symbol_shift(lowering, option->symbol, offset));
    return symbol_cases(lowering, symbol->type, cases);
}

Symbol *symbol_coalesce(Lowering *lowering, Symbol *first, Symbol *second)
{
    if (first->kind == SYMBOL_BLIND)
        return first;
    if (first->kind != SYMBOL_CASES)
        return either(lowering, negation(symbol_absent(first)), first, second);
    Cases cases = {0};
    EACH (option, first->cases)
        cases_add(lowering, &cases, option->when,
                  symbol_coalesce(lowering, option->symbol, second));
    return symbol_cases(lowering, first->type, cases);
}

static Symbol *digest_of_value(Lowering *lowering, const Value *value, const Expr *expr)
{
    Expr argument = {.kind = EXPR_LITERAL, .type = expr->left->type};
    argument.literal = value ? value : value_null();
    Expr call = *expr;
    call.left = &argument;
    const Value *digest;
    if (!eval_expr(&(Env){.arena = lowering->arena}, &call, &digest))
        digest = NULL;
    return symbol_constant(lowering, expr->type, digest);
}

/* For a proof, a digest is some function of its argument. */
static Symbol *uninterpreted(Lowering *lowering, Symbol *symbol, const Expr *expr)
{
    Hash key = {symbol->cell->id, expr->kind};
    Symbol *digest = map_get_hash(&lowering->digests, key);
    if (digest)
        return digest;
    Engine *engine = lowering->engine;
    digest = variable_open(lowering, type_primitive(TYPE_STRING), NULL, SPELL_LITERAL);
    digest->present = symbol->present;
    digest->plain = symbol->plain;
    if (expr->kind == EXPR_ASCII)
        digest->present = gate_and(engine, digest->present, flag_new(engine, true, 1));
    map_put_hash(lowering->arena, &lowering->digests, key, digest);
    return digest;
}

static Symbol *digest_if(Lowering *lowering, const Symbol *symbol, const Value *text,
                         const Expr *expr, Symbol *otherwise)
{
    Engine *engine = lowering->engine;
    Literal is_it = text_is(engine, symbol->cell, (Slice){text->text, text->length});
    return either(lowering, gate_and(engine, symbol->plain, is_it),
                  digest_of_value(lowering, text, expr), otherwise);
}

Symbol *symbol_digest(Lowering *lowering, Symbol *symbol, const Expr *expr)
{
    Engine *engine = lowering->engine;
    if (symbol->kind == SYMBOL_CONSTANT)
        return digest_of_value(lowering, symbol->value, expr);
    if (symbol->kind == SYMBOL_CASES) {
        Cases cases = {0};
        EACH (option, symbol->cases)
            cases_add(lowering, &cases, option->when,
                      symbol_digest(lowering, option->symbol, expr));
        return symbol_cases(lowering, expr->type, cases);
    }
    Symbol *blind = symbol_new(lowering, SYMBOL_BLIND, expr->type);
    if (symbol->kind != SYMBOL_FREE || symbol->family != FAMILY_TEXT || !symbol->value)
        return blind;
    if (engine->aim == AIM_PROOF)
        return uninterpreted(lowering, symbol, expr);
    Symbol *digest = blind;
    EACH (preimage, lowering->solver->preimages)
        digest = digest_if(lowering, symbol, *preimage, expr, digest);
    if (symbol->value->kind == VALUE_TEXT)
        digest = digest_if(lowering, symbol, symbol->value, expr, digest);
    return either(lowering, symbol->present, digest, symbol_constant(lowering, expr->type, NULL));
}

static Symbol *open_term(Lowering *lowering, Term *term)
{
    Symbol *symbol = variable_open(lowering, term->type, term->preferred, term->spelling);
    if (term->is_unfit)
        variable_open_unfit(lowering, symbol);
    PUSH(lowering->arena, lowering->variables, term);
    return symbol;
}

static Symbol *lower_choice(Lowering *lowering, const Term *term)
{
    Literal condition = lower_formula(lowering, term->condition, false);
    Symbol *first = symbol_of_term(lowering, term->base);
    return either(lowering, condition, first, symbol_of_term(lowering, term->other));
}

static Symbol *lower_term(Lowering *lowering, Term *term)
{
    if (term->is_blind)
        return symbol_new(lowering, SYMBOL_BLIND, term->type);
    switch (term->kind) {
    case TERM_CONSTANT:
        return symbol_constant(lowering, term->type, term->value);
    case TERM_VARIABLE:
        return open_term(lowering, term);
    case TERM_STEP:
        return symbol_step(lowering, symbol_of_term(lowering, term->base), term->segment);
    case TERM_OFFSET:
        return symbol_shift(lowering, symbol_of_term(lowering, term->base), *term->offset);
    case TERM_STRUCT: {
        Symbol *record = symbol_new(lowering, SYMBOL_RECORD, term->type);
        record->family = FAMILY_STRUCT;
        record->terms = term->members;
        return record;
    }
    case TERM_CHOICE:
        return lower_choice(lowering, term);
    case TERM_BLIND:
        break;
    }
    abort();
}

Symbol *symbol_of_term(Lowering *lowering, const Term *term)
{
    if (term->epoch != lowering->solver->epoch) {
        Term *cache = (Term *)term;
        cache->symbol = lower_term(lowering, cache);
        cache->epoch = lowering->solver->epoch;
    }
    return term->kind == TERM_VARIABLE ? term->symbol->view : term->symbol;
}
