/* Tests of two symbols: comparisons, ranks, sameness and text tests. */
#include <stdlib.h>

#include "model/scalar.h"
#include "solve/lower.h"

/* Two free values are compared part by part only so far in, since a recursive type has no bottom.
 */
#define DEEPEST_PART 5
#define LONGEST_COMPARED_LIST 256

typedef enum Asking { ASKING_PRED, ASKING_RANK, ASKING_SAME } Asking;

typedef struct Question {
    Asking asking;
    Comparison comparison;
    const Pred *pred;
} Question;

static Kleene ask(Lowering *lowering, Question question, Symbol *left, Symbol *right);

static bool is_timestamp(const Symbol *symbol)
{
    return symbol->type && type_base(symbol->type)->kind == TYPE_TIMESTAMP;
}

static bool is_text_test(Question question)
{
    return question.pred && question.pred->kind == PRED_TEXT;
}

static Truth ask_evaluator(Lowering *lowering, Question question, const Symbol *left,
                           const Symbol *right)
{
    const Type *type = left->type ? left->type : right->type;
    if (question.asking == ASKING_SAME)
        return values_same(type, left->value, right->value);
    if (question.asking == ASKING_RANK)
        return truth_of(values_compare(type, left->value, question.comparison, right->value));
    if (!left->value || !right->value)
        return (left->value ? right : left)->lacks_attribute ? TRUTH_FALSE : TRUTH_UNKNOWN;
    Pred leaf = *question.pred;
    leaf.left = (Operand){.kind = OPERAND_LITERAL, .literal = left->value};
    leaf.right = (Operand){.kind = OPERAND_LITERAL, .literal = right->value};
    leaf.compares_instants |= is_timestamp(left) || is_timestamp(right);
    return eval_pred(&(Env){.arena = lowering->arena}, &leaf);
}

static Kleene as_compared(Comparison comparison, Kleene equal)
{
    return comparison == CMP_EQ ? equal : kleene_not(equal);
}

static Kleene of_mixed_kinds(Comparison comparison)
{
    return comparison_is_ordering(comparison)
               ? kleene_constant(TRUTH_UNKNOWN)
               : as_compared(comparison, kleene_constant(TRUTH_FALSE));
}

/* A symbol as `cell + amount`. */
typedef struct Linear {
    Cell *cell;
    Number amount;
} Linear;

static bool as_linear(const Symbol *symbol, Family family, Linear *linear)
{
    *linear = (Linear){symbol->cell, symbol->offset ? *symbol->offset : number_of(0)};
    if (symbol->kind != SYMBOL_CONSTANT)
        return symbol->family == family;
    if (family == FAMILY_INSTANT)
        return timestamp_seconds(symbol->value, &linear->amount);
    if (symbol->value->kind == VALUE_NUMBER)
        linear->amount = symbol->value->number;
    return symbol->value->kind == VALUE_NUMBER;
}

/* `left` against `right + shift`. */
static Kleene compare_linear(Lowering *lowering, Linear left, Comparison comparison, Linear right,
                             Wide shift)
{
    Number amount;
    if (!number_subtract(right.amount, left.amount, &amount) ||
        !number_add(amount, number_of(shift), &amount))
        return kleene_blind(lowering);
    return kleene_exactly(number_atom(lowering->engine, left.cell, right.cell, comparison, amount));
}

/* A timestamp that could be a clock value becomes one, rather than move a century to be sure of
 * its side of one. */
static void prefer_clock_to_moving(Lowering *lowering, const Symbol *fixed, const Symbol *clock)
{
    if (!fixed->clock)
        return;
    Engine *engine = lowering->engine;
    Literal stays = number_atom(engine, fixed->cell, NULL, CMP_EQ, fixed->cell->preferred.number);
    PUSH(lowering->arena, lowering->habits,
         gate_implies(engine, clock->flag, gate_or(engine, stays, fixed->flag)));
}

static Kleene compare_across_clocks(Lowering *lowering, Linear fixed, Comparison comparison,
                                    Linear clock, int sign)
{
    Kleene before =
        compare_linear(lowering, fixed, CMP_LT, clock, REAL_NOW_EARLIEST - SYNTHESIS_NOW);
    Kleene after = compare_linear(lowering, fixed, CMP_GT, clock, REAL_NOW_LATEST - SYNTHESIS_NOW);
    Kleene answer =
        kleene_merge(lowering,
                     kleene_if(lowering, before.yes,
                               kleene_constant(truth_of(comparison_holds(comparison, -sign)))),
                     kleene_if(lowering, after.yes,
                               kleene_constant(truth_of(comparison_holds(comparison, sign)))));
    answer.decided = gate_and(lowering->engine, before.decided, after.decided);
    return answer;
}

static Kleene compare_numbers(Lowering *lowering, Family family, Symbol *left,
                              Comparison comparison, Symbol *right)
{
    Linear one, other;
    if (!as_linear(left, family, &one) || !as_linear(right, family, &other))
        return left->cell && right->cell ? kleene_blind(lowering) : of_mixed_kinds(comparison);
    if (left->is_clock == right->is_clock)
        return compare_linear(lowering, one, comparison, other, 0);
    if (right->is_clock) {
        prefer_clock_to_moving(lowering, left, right);
        return compare_across_clocks(lowering, one, comparison, other, 1);
    }
    prefer_clock_to_moving(lowering, right, left);
    return compare_across_clocks(lowering, other, comparison, one, -1);
}

bool symbol_as_text(const Symbol *symbol, TextSide *side)
{
    *side = (TextSide){.cell = symbol->cell};
    if (symbol->kind != SYMBOL_CONSTANT)
        return symbol->family == FAMILY_TEXT;
    if (symbol->value->kind == VALUE_TEXT)
        side->text = (Slice){symbol->value->text, symbol->value->length};
    return symbol->value->kind == VALUE_TEXT;
}

TextCheck text_check_of(const Pred *pred)
{
    static const TextRelation relations[] = {[TEXT_EQUALS] = TEXTS_EQUAL,
                                             [TEXT_STARTS_WITH] = TEXTS_START,
                                             [TEXT_ENDS_WITH] = TEXTS_END,
                                             [TEXT_CONTAINS] = TEXTS_CONTAIN};
    return (TextCheck){relations[pred->text_test], pred->folds_case, pred->trims};
}

static Kleene compare_texts(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    Engine *engine = lowering->engine;
    Comparison comparison = question.comparison;
    TextSide one, other;
    if (is_timestamp(left) || is_timestamp(right) || left->is_clock || right->is_clock ||
        (question.pred && question.pred->compares_instants))
        return kleene_blind(lowering);
    if (!symbol_as_text(left, &one) || !symbol_as_text(right, &other))
        return is_text_test(question) ? kleene_blind(lowering) : of_mixed_kinds(comparison);
    if (is_text_test(question))
        return kleene_exactly(text_atom(engine, text_check_of(question.pred), one, other));
    if (!comparison_is_ordering(comparison))
        return as_compared(
            comparison,
            kleene_exactly(text_atom(engine, (TextCheck){.relation = TEXTS_EQUAL}, one, other)));
    TextCheck less = {.relation = TEXTS_LESS};
    Literal strictly = comparison == CMP_LT || comparison == CMP_GE
                           ? text_atom(engine, less, one, other)
                           : text_atom(engine, less, other, one);
    return kleene_exactly(comparison_holds(comparison, 0) ? negation(strictly) : strictly);
}

static bool is_free_enum(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_FREE && symbol->family == FAMILY_ENUM;
}

static Kleene compare_enums(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    Engine *engine = lowering->engine;
    Symbol *free = is_free_enum(left) ? left : right, *other = free == left ? right : left;
    bool is_equality = !is_text_test(question) && !comparison_is_ordering(question.comparison);
    if (is_equality && other->kind == SYMBOL_CONSTANT)
        return kleene_exactly(index_atom(engine, free->cell, question.comparison,
                                         variant_index(lowering, free->type, other->value)));
    if (is_equality && is_free_enum(other) && type_base(other->type) == type_base(free->type))
        return kleene_exactly(
            number_atom(engine, left->cell, right->cell, question.comparison, number_of(0)));
    Symbol *variants = symbol_variants(lowering, free);
    return ask(lowering, question, free == left ? variants : left, free == left ? right : variants);
}

static bool has_shape(const Symbol *symbol, const Symbol *model, ValueKind kind)
{
    if (symbol->kind == SYMBOL_CONSTANT)
        return symbol->value->kind == kind;
    return symbol->family == model->family;
}

static Kleene same_members(Lowering *lowering, const Type *type, Symbol *left, Symbol *right)
{
    Kleene same = kleene_constant(TRUTH_TRUE);
    EACH (field, type->fields) {
        Symbol *one = symbol_member(lowering, left, field);
        same = kleene_and(lowering, same,
                          test_same(lowering, one, symbol_member(lowering, right, field)));
    }
    return same;
}

/* Member by member, with an absent one first. */
static Kleene rank_members(Lowering *lowering, const Type *type, Symbol *low, Symbol *high,
                           bool admits_tie)
{
    Kleene rank = kleene_constant(truth_of(admits_tie));
    for (uint32_t i = type->fields.count; i-- > 0;) {
        Symbol *one = symbol_member(lowering, low, &type->fields.items[i]);
        Symbol *other = symbol_member(lowering, high, &type->fields.items[i]);
        Kleene below = test_rank(lowering, one, CMP_LT, other);
        Kleene lacking = kleene_not(test_defined(lowering, one));
        lacking = kleene_and(lowering, lacking, test_defined(lowering, other));
        Kleene tied = kleene_and(lowering, test_same(lowering, one, other), rank);
        rank = kleene_merge(lowering, kleene_merge(lowering, below, lacking), tied);
        rank.no = negation(rank.yes);
    }
    return rank;
}

static Kleene compare_structs(Lowering *lowering, Symbol *model, Symbol *left,
                              Comparison comparison, Symbol *right)
{
    const Type *type = type_base(model->type);
    if (!has_shape(left, model, VALUE_OBJECT) || !has_shape(right, model, VALUE_OBJECT))
        return of_mixed_kinds(comparison);
    if (right->kind != SYMBOL_CONSTANT && type_base(right->type) != type)
        return kleene_blind(lowering);
    if (!comparison_is_ordering(comparison))
        return as_compared(comparison, same_members(lowering, type, left, right));
    bool is_rising = comparison_holds(comparison, -1);
    return rank_members(lowering, type, is_rising ? left : right, is_rising ? right : left,
                        comparison_holds(comparison, 0));
}

static Symbol *element_of(Lowering *lowering, Symbol *list, const Type *type, uint32_t index)
{
    return symbol_step(lowering, list,
                       &(Segment){.kind = SEGMENT_ELEMENT, .index = index, .type = type});
}

static Kleene same_elements(Lowering *lowering, Symbol *free, Symbol *other)
{
    Engine *engine = lowering->engine;
    bool is_constant = other->kind == SYMBOL_CONSTANT;
    uint32_t count = is_constant ? other->value->list.count : lowering->room;
    Kleene same = kleene_exactly(
        number_atom(engine, free->cell, other->cell, CMP_EQ, number_of(is_constant ? count : 0)));
    bool has_tail = !is_constant || count > LONGEST_COMPARED_LIST;
    count = count > LONGEST_COMPARED_LIST ? LONGEST_COMPARED_LIST : count;
    const Type *type = type_base(free->type)->of;
    for (uint32_t i = 0; i < count; i++) {
        Symbol *one = element_of(lowering, free, type, i);
        same = kleene_and(lowering, same,
                          test_same(lowering, one, element_of(lowering, other, type, i)));
    }
    if (!has_tail)
        return same;
    /* Every element now counts in its place, so none can be moved forward as a witness. */
    free->occupancy.named = other->occupancy.named = UINT32_MAX / 2;
    Literal is_long = index_atom(engine, free->cell, CMP_GT, count);
    Kleene tail = kleene_if(lowering, is_long, kleene_blind(lowering));
    tail.yes = gate_or(engine, tail.yes, negation(is_long));
    return kleene_and(lowering, same, tail);
}

static Kleene same_tokens(Lowering *lowering, Symbol *free, Symbol *other)
{
    if (other->kind == SYMBOL_CONSTANT)
        return value_holds_open(other->value)
                   ? kleene_blind(lowering)
                   : kleene_exactly(token_is(lowering, free, other->value));
    if (other->family != free->family || type_base(other->type) != type_base(free->type))
        return kleene_blind(lowering);
    Cell *token = token_cell(lowering, free);
    return kleene_exactly(
        number_atom(lowering->engine, token, token_cell(lowering, other), CMP_EQ, number_of(0)));
}

static Kleene compare_wholes(Lowering *lowering, Symbol *free, Comparison comparison, Symbol *other)
{
    if (comparison_is_ordering(comparison))
        return kleene_blind(lowering);
    if (free->family != FAMILY_LIST)
        return as_compared(comparison, same_tokens(lowering, free, other));
    if (!has_shape(other, free, VALUE_LIST))
        return of_mixed_kinds(comparison);
    return as_compared(comparison, same_elements(lowering, free, other));
}

/* Both are present and plain, and one at least is no constant. */
static Kleene compare_plain(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    if (is_free_enum(left) || is_free_enum(right))
        return compare_enums(lowering, question, left, right);
    Symbol *model = left->kind == SYMBOL_CONSTANT ? right : left;
    Symbol *other = model == left ? right : left;
    if (is_text_test(question) || model->family == FAMILY_TEXT)
        return compare_texts(lowering, question, left, right);
    if (model->family == FAMILY_NUMBER || model->family == FAMILY_INSTANT)
        return compare_numbers(lowering, model->family, left, question.comparison, right);
    if (left == right)
        return kleene_constant(truth_of(comparison_holds(question.comparison, 0)));
    if (left->depth >= DEEPEST_PART && right->depth >= DEEPEST_PART)
        return kleene_blind(lowering);
    if (model->family == FAMILY_STRUCT)
        return compare_structs(lowering, model, left, question.comparison, right);
    return compare_wholes(lowering, model, question.comparison, other);
}

/* Both are one minted value, or the same part of one. */
static Literal are_one_choice(Lowering *lowering, const Symbol *left, const Symbol *right)
{
    Engine *engine = lowering->engine;
    Literal same = gate_and(engine, left->minted, right->minted);
    if (!is_never(same)) {
        Wide gap = (Wide)(right->alias ? 0 : identity_number(lowering, right->value)) -
                   (left->alias ? 0 : identity_number(lowering, left->value));
        same = gate_and(engine, same,
                        number_atom(engine, left->alias, right->alias, CMP_EQ, number_of(gap)));
    }
    if (!left->whole || !right->whole || !hash_equal(left->step, right->step))
        return same;
    return gate_or(engine, same, are_one_choice(lowering, left->whole, right->whole));
}

/* Where a side is minted: it is itself, and differs from every other known value. */
static Kleene compare_minted(Lowering *lowering, Comparison comparison, Symbol *left, Symbol *right)
{
    Engine *engine = lowering->engine;
    Literal same = are_one_choice(lowering, left, right);
    if (comparison_is_ordering(comparison))
        return kleene_if(lowering, same,
                         kleene_constant(truth_of(comparison_holds(comparison, 0))));
    Kleene equal = {.yes = same, .no = gate_and(engine, left->minted, right->minted)};
    equal.no = gate_and(engine, equal.no, negation(same));
    equal.no = gate_or(engine, equal.no, gate_and(engine, left->minted, right->plain));
    equal.no = gate_or(engine, equal.no, gate_and(engine, left->plain, right->minted));
    return as_compared(comparison, equal);
}

static Kleene compare_present(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    Literal are_plain = gate_and(lowering->engine, left->plain, right->plain);
    Kleene answer = kleene_constant(TRUTH_UNKNOWN);
    if (!is_never(are_plain))
        answer = kleene_if(lowering, are_plain, compare_plain(lowering, question, left, right));
    if (is_text_test(question) || is_always(are_plain))
        return answer;
    return kleene_merge(lowering, answer,
                        compare_minted(lowering, question.comparison, left, right));
}

/* Where a side is absent. */
static Kleene compare_absent(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    Engine *engine = lowering->engine;
    Kleene answer = kleene_constant(TRUTH_UNKNOWN);
    if (question.asking == ASKING_SAME) {
        answer.yes = gate_and(engine, symbol_absent(left), symbol_absent(right));
        answer.no = gate_and(engine, symbol_absent(left), right->present);
        answer.no =
            gate_or(engine, answer.no, gate_and(engine, left->present, symbol_absent(right)));
    } else if (left->lacks_attribute) {
        answer.no = ALWAYS;
    } else if (right->lacks_attribute) {
        answer.no = negation(symbol_absent(left));
    }
    return answer;
}

static Kleene ask_each_case(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    bool is_left = left->kind == SYMBOL_CASES;
    Kleenes answers = {0};
    EACH (option, (is_left ? left : right)->cases) {
        Kleene answer = ask(lowering, question, is_left ? option->symbol : left,
                            is_left ? right : option->symbol);
        kleenes_add(lowering, &answers, option->when, answer);
    }
    return kleenes_merge(lowering, answers);
}

static Kleene ask(Lowering *lowering, Question question, Symbol *left, Symbol *right)
{
    if (left->kind == SYMBOL_CASES || right->kind == SYMBOL_CASES)
        return ask_each_case(lowering, question, left, right);
    if (left->kind == SYMBOL_BLIND || right->kind == SYMBOL_BLIND)
        return kleene_blind(lowering);
    if (left->kind == SYMBOL_CONSTANT && right->kind == SYMBOL_CONSTANT)
        return kleene_constant(ask_evaluator(lowering, question, left, right));
    Literal are_present = gate_and(lowering->engine, left->present, right->present);
    Kleene answer = compare_absent(lowering, question, left, right);
    if (is_never(are_present))
        return answer;
    Kleene present = compare_present(lowering, question, left, right);
    return kleene_merge(lowering, kleene_if(lowering, are_present, present), answer);
}

Kleene test_pair(Lowering *lowering, const Pred *pred, Symbol *left, Symbol *right)
{
    return ask(lowering, (Question){ASKING_PRED, pred->comparison, pred}, left, right);
}

Kleene test_rank(Lowering *lowering, Symbol *left, Comparison comparison, Symbol *right)
{
    return ask(lowering, (Question){ASKING_RANK, comparison, NULL}, left, right);
}

Kleene test_same(Lowering *lowering, Symbol *left, Symbol *right)
{
    return ask(lowering, (Question){ASKING_SAME, CMP_EQ, NULL}, left, right);
}
