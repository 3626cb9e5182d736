/* Lowers formulas and predicates. Each is lowered for one wanted answer, so that what cannot be
 * decided is never relied on, whichever way it is asked. */
#include "solve/lower.h"

#include <stdlib.h>

typedef struct Bound {
    Name name;
    Symbol *symbol;
    const struct Bound *outer;
} Bound;

/* Where a predicate's paths start: at a formula's scene, or at the value under an invariant. */
typedef struct Frame {
    Lowering *lowering;
    const Scene *scene;
    Symbol *self;
    const Bound *bound;
} Frame;

static Literal lower_pred(Frame frame, const Pred *pred, Want want);

static Symbol *blind_symbol(Frame frame)
{
    return symbol_new(frame.lowering, SYMBOL_BLIND, NULL);
}

static Symbol *head_symbol(Frame frame, const Path *path)
{
    for (const Bound *bound = frame.bound; bound && path->root == ROOT_BINDER; bound = bound->outer)
        if (bound->name == path->head)
            return bound->symbol;
    if (frame.scene)
        return symbol_of_term(frame.lowering, scene_head(frame.scene, path));
    if (!path->head)
        return frame.self;
    Field member = {.name = path->head, .type = path->head_type, .index = path->index};
    return symbol_member(frame.lowering, frame.self, &member);
}

static Symbol *referenced_slot(Frame frame, Symbol *identity, const Segment *segment)
{
    Lowering *lowering = frame.lowering;
    const Table *table = frame.scene ? scene_table(frame.scene, segment->entity) : NULL;
    if (!table)
        return blind_symbol(frame);
    Cases cases = {0};
    Literal is_unmatched = ALWAYS;
    EACH (row, table->rows) {
        Kleene same =
            test_same(lowering, identity, symbol_of_term(lowering, (*row)[SLOT_IDENTITY]));
        if (!is_always(same.decided))
            return blind_symbol(frame);
        cases_add(lowering, &cases, gate_and(lowering->engine, is_unmatched, same.yes),
                  symbol_of_term(lowering, (*row)[segment->index]));
        is_unmatched = gate_and(lowering->engine, is_unmatched, negation(same.yes));
    }
    cases_add(lowering, &cases, is_unmatched, symbol_constant(lowering, segment->type, NULL));
    return symbol_cases(lowering, segment->type, cases);
}

static Symbol *lower_path(Frame frame, const Path *path)
{
    Symbol *symbol = head_symbol(frame, path);
    EACH (segment, path->segments)
        symbol = segment->kind == SEGMENT_REFERENCE ? referenced_slot(frame, symbol, segment)
                                                    : symbol_step(frame.lowering, symbol, segment);
    return symbol;
}

static Symbol *lower_expr(Frame frame, const Expr *expr)
{
    if (expr->kind == EXPR_LITERAL)
        return symbol_constant(frame.lowering, expr->type, expr->literal);
    if (expr->kind == EXPR_PATH)
        return lower_path(frame, expr->path);
    if (expr->kind == EXPR_SHA256 || expr->kind == EXPR_BASE64URL || expr->kind == EXPR_ASCII)
        return symbol_digest(frame.lowering, lower_expr(frame, expr->left), expr);
    if (expr->kind != EXPR_COALESCE)
        return blind_symbol(frame);
    Symbol *first = lower_expr(frame, expr->left);
    return symbol_coalesce(frame.lowering, first, lower_expr(frame, expr->right));
}

/* Every offset from `now` can be written: no clock runs that near the calendar's ends. */
static Symbol *shifted_now(Frame frame, Wide offset)
{
    Lowering *lowering = frame.lowering;
    if (!frame.scene)
        return symbol_constant(lowering, NULL, NULL);
    Symbol *now = symbol_of_term(lowering, term_now(lowering->solver));
    now = symbol_shift(lowering, now, number_of(offset));
    if (now->kind == SYMBOL_FREE) {
        engine_require(lowering->engine, now->present);
        now->present = ALWAYS;
    }
    return now;
}

static Symbol *lower_operand(Frame frame, const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_LITERAL:
        return symbol_constant(frame.lowering, NULL, operand->literal);
    case OPERAND_PATH:
        return lower_path(frame, operand->path);
    case OPERAND_OFFSET:
        return symbol_shift(frame.lowering, lower_path(frame, operand->path),
                            number_of(operand->offset));
    case OPERAND_NOW:
        return shifted_now(frame, operand->offset);
    case OPERAND_EXPR:
        return lower_expr(frame, operand->expr);
    }
    abort();
}

static Literal is_unknown(Engine *engine, Kleene answer)
{
    return negation(gate_or(engine, answer.yes, answer.no));
}

/* Decided only where it comes out alike an hour earlier and an hour later. */
static Kleene compare_loosely(Frame frame, const Pred *pred, Symbol *left)
{
    Lowering *lowering = frame.lowering;
    Engine *engine = lowering->engine;
    Kleene early =
        test_pair(lowering, pred, left, shifted_now(frame, pred->right.offset - CLOCK_SLACK));
    Kleene late =
        test_pair(lowering, pred, left, shifted_now(frame, pred->right.offset + CLOCK_SLACK));
    Kleene answer = {.yes = gate_and(engine, early.yes, late.yes)};
    answer.no = gate_and(engine, early.no, late.no);
    Literal was_unknown = is_unknown(engine, early);
    Literal stays_unknown = gate_and(engine, was_unknown, is_unknown(engine, late));
    Literal is_stable = gate_implies(engine, is_unknown(engine, answer), stays_unknown);
    answer.decided = gate_and(engine, is_stable, gate_and(engine, early.decided, late.decided));
    return answer;
}

static Kleene lower_leaf(Frame frame, const Pred *pred)
{
    Lowering *lowering = frame.lowering;
    Symbol *left = lower_operand(frame, &pred->left);
    if (pred->kind != PRED_COMPARE && (pred->kind != PRED_TEXT || pred->text_test == TEXT_EQUALS))
        return test_single(lowering, pred, left);
    if (pred->right.kind == OPERAND_NOW && lowering->solver->clock == CLOCK_LOOSE)
        return compare_loosely(frame, pred, left);
    return test_pair(lowering, pred, left, lower_operand(frame, &pred->right));
}

/* Whether this want of a Kleene `all` (or else `any`) needs the same of every child. */
static bool needs_every_child(bool is_all, Want want)
{
    return is_all == (want.truth != want.is_denied);
}

static Literal join(Engine *engine, bool is_every, Literals children)
{
    return is_every ? gate_all(engine, children) : gate_any(engine, children);
}

static Literal lower_connective(Frame frame, const Pred *pred, Want want)
{
    Literals children = {0};
    EACH (child, pred->children)
        PUSH(frame.lowering->arena, children, lower_pred(frame, *child, want));
    return join(frame.lowering->engine, needs_every_child(pred->kind == PRED_ALL, want), children);
}

/* A child that counts only where its element exists. */
static Literal within(Engine *engine, bool is_every, Literal exists, Literal child)
{
    return is_every ? gate_implies(engine, exists, child) : gate_and(engine, exists, child);
}

static Literals lower_bodies(Frame frame, const Pred *pred, Cases elements, Want want,
                             bool is_every)
{
    Literals bodies = {0};
    Bound bound = {.name = pred->binder, .outer = frame.bound};
    frame.bound = &bound;
    EACH (element, elements) {
        bound.symbol = element->symbol;
        Literal body = lower_pred(frame, pred->children.items[0], want);
        PUSH(frame.lowering->arena, bodies,
             within(frame.lowering->engine, is_every, element->when, body));
    }
    return bodies;
}

static Literals lower_pairs(Frame frame, const Pred *pred, Cases elements, Want want, bool is_every)
{
    static const Pred differs = {.kind = PRED_COMPARE, .comparison = CMP_NE};
    Lowering *lowering = frame.lowering;
    Literals pairs = {0};
    Bound bound = {.name = pred->binder, .outer = frame.bound};
    frame.bound = &bound;
    EACH (element, elements) {
        bound.symbol = element->symbol;
        if (pred->right.path)
            element->symbol = lower_path(frame, pred->right.path);
        for (const Case *earlier = elements.items; earlier < element; earlier++) {
            Kleene answer = test_pair(lowering, &differs, earlier->symbol, element->symbol);
            PUSH(lowering->arena, pairs,
                 within(lowering->engine, is_every, element->when,
                        kleene_is(lowering, answer, want)));
        }
    }
    return pairs;
}

static Cases elements_of(Lowering *lowering, Symbol *collection)
{
    Cases elements = {0};
    const Type *type = collection->type ? type_base(collection->type)->of : NULL;
    const Value *value = collection->value;
    if (collection->kind == SYMBOL_FREE) {
        collection->occupancy.is_quantified = true;
        for (uint32_t i = 0; i < collection->occupancy.room; i++) {
            Literal exists = index_atom(lowering->engine, collection->cell, CMP_GT, i);
            cases_add(lowering, &elements, exists, variable_part(lowering, collection, i)->view);
        }
    } else if (value->kind == VALUE_LIST) {
        EACH (item, value->list)
            cases_add(lowering, &elements, ALWAYS, symbol_constant(lowering, type, *item));
    } else if (value->kind == VALUE_OBJECT) {
        EACH (entry, value->object)
            cases_add(lowering, &elements, ALWAYS, symbol_constant(lowering, type, entry->value));
    }
    return elements;
}

/* Elements past the room that every universal test sees, so that it can contradict an existential
 * test that claims one. Each stands for a real element, though two may stand for the same. */
static Cases shared_tails(Lowering *lowering, Symbol *list)
{
    while (list->tails.count < list->occupancy.room) {
        Case tail = variable_tail(lowering, list);
        PUSH(lowering->arena, list->tails, tail);
    }
    return list->tails;
}

/* Under a binder the witness may depend on a shared tail, and so must not be one. */
static Case witness_tail(Frame frame, Symbol *list)
{
    if (frame.bound || list->occupancy.claimed_tails == list->occupancy.room)
        return variable_tail(frame.lowering, list);
    uint32_t claimed = list->occupancy.claimed_tails++;
    return shared_tails(frame.lowering, list).items[claimed];
}

static Literal quantify(Frame frame, const Pred *pred, Symbol *collection, Want want)
{
    Lowering *lowering = frame.lowering;
    Engine *engine = lowering->engine;
    if (collection->kind == SYMBOL_CASES) {
        Literals options = {0};
        EACH (option, collection->cases)
            PUSH(lowering->arena, options,
                 gate_and(engine, option->when, quantify(frame, pred, option->symbol, want)));
        return gate_any(engine, options);
    }
    bool is_free = collection->kind == SYMBOL_FREE &&
                   (collection->family == FAMILY_LIST || collection->family == FAMILY_MAP);
    /* Each level of quantifiers multiplies the bodies, so past a limit the inner ones are unread.
     */
    enum { NESTED_BODY_LIMIT = 4096 };
    bool is_too_many = frame.bound && lowering->nested_bodies > NESTED_BODY_LIMIT;
    if (is_too_many || (!is_free && collection->kind != SYMBOL_CONSTANT))
        return kleene_is(lowering, kleene_blind(lowering), want);
    Literal is_known = gate_and(engine, collection->present, collection->plain);
    if (is_never(is_known))
        return literal_if(want.is_denied);
    bool is_every = needs_every_child(pred->kind != PRED_EXISTS, want);
    bool is_distinct = pred->kind == PRED_DISTINCT;
    Cases elements = elements_of(lowering, collection);
    for (int witnesses = is_free && !is_every ? 1 + is_distinct : 0; witnesses; witnesses--) {
        collection->occupancy.witnesses++;
        if (lowering->has_tails)
            PUSH(lowering->arena, elements, witness_tail(frame, collection));
    }
    if (is_free && is_every && !is_distinct && lowering->has_tails) {
        Cases tails = shared_tails(lowering, collection);
        EACH (tail, tails)
            PUSH(lowering->arena, elements, *tail);
    }
    lowering->nested_bodies += frame.bound ? elements.count : 0;
    Literals children =
        (is_distinct ? lower_pairs : lower_bodies)(frame, pred, elements, want, is_every);
    return within(engine, want.is_denied, is_known, join(engine, is_every, children));
}

static Literal quantify_rows(Frame frame, const Pred *pred, Want want)
{
    Lowering *lowering = frame.lowering;
    const Table *table = frame.scene ? scene_table(frame.scene, pred->over_rows) : NULL;
    if (!table)
        return kleene_is(lowering, kleene_blind(lowering), want);
    Cases rows = {0};
    EACH (terms, table->rows) {
        Symbol *row = symbol_new(lowering, SYMBOL_RECORD, NULL);
        row->terms = *terms;
        cases_add(lowering, &rows, ALWAYS, row);
    }
    bool is_every = needs_every_child(pred->kind == PRED_FORALL, want);
    return join(lowering->engine, is_every, lower_bodies(frame, pred, rows, want, is_every));
}

static Literal lower_pred(Frame frame, const Pred *pred, Want want)
{
    switch (pred->kind) {
    case PRED_ALWAYS:
    case PRED_NEVER:
        return literal_if(((pred->kind == PRED_ALWAYS) == want.truth) != want.is_denied);
    case PRED_ALL:
    case PRED_ANY:
        return lower_connective(frame, pred, want);
    case PRED_NOT:
        return lower_pred(frame, pred->children.items[0], (Want){!want.truth, want.is_denied});
    case PRED_FORALL:
    case PRED_EXISTS:
    case PRED_DISTINCT:
        if (pred->over_rows)
            return quantify_rows(frame, pred, want);
        return quantify(frame, pred, lower_path(frame, pred->left.path), want);
    case PRED_COMPARE:
    case PRED_TRUTHY:
    case PRED_DEFINED:
    case PRED_ANY_OF:
    case PRED_NONE_OF:
    case PRED_TEXT:
    case PRED_WINDOW:
        return kleene_is(frame.lowering, lower_leaf(frame, pred), want);
    }
    abort();
}

Literal lower_invariant(Lowering *lowering, const Pred *invariant, Symbol *self)
{
    return lower_pred((Frame){.lowering = lowering, .self = self}, invariant,
                      (Want){.truth = false, .is_denied = true});
}

static Literal lower_evaluation(Lowering *lowering, const Formula *formula, bool is_denied)
{
    Frame frame = {.lowering = lowering, .scene = &formula->scene};
    if (formula->truth != TRUTH_UNKNOWN)
        return lower_pred(frame, formula->pred, (Want){formula->truth == TRUTH_TRUE, is_denied});
    Literal as_true = lower_pred(frame, formula->pred, (Want){true, !is_denied});
    Literal as_false = lower_pred(frame, formula->pred, (Want){false, !is_denied});
    return (is_denied ? gate_or : gate_and)(lowering->engine, as_true, as_false);
}

static Literal lower_threshold(Lowering *lowering, const Formula *formula, bool is_denied)
{
    uint32_t count = formula->inputs.count;
    Literals inputs = {NEW_ARRAY(lowering->arena, Literal, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        inputs.items[i] = lower_formula(lowering, formula->inputs.items[i], is_denied);
    return gate_at_least(lowering->engine, inputs,
                         is_denied ? count - formula->need + 1 : formula->need);
}

static Literal lower_relation(Lowering *lowering, const Formula *formula, bool is_denied)
{
    Symbol *left = symbol_of_term(lowering, formula->left);
    Symbol *right = symbol_of_term(lowering, formula->right);
    if (formula->kind == FORMULA_SAME)
        return kleene_is(lowering, test_same(lowering, left, right),
                         (Want){formula->truth == TRUTH_TRUE, is_denied});
    Kleene answer = formula->kind == FORMULA_PRESENT
                        ? test_defined(lowering, left)
                        : test_rank(lowering, left, formula->comparison, right);
    return kleene_is(lowering, answer, (Want){true, is_denied});
}

static Literal lower_afresh(Lowering *lowering, const Formula *formula, bool is_denied)
{
    switch (formula->kind) {
    case FORMULA_CONSTANT:
        return literal_if((formula->truth == TRUTH_TRUE) != is_denied);
    case FORMULA_NOT:
        return lower_formula(lowering, formula->operand, !is_denied);
    case FORMULA_AT_LEAST:
        return lower_threshold(lowering, formula, is_denied);
    case FORMULA_PRED:
        return lower_evaluation(lowering, formula, is_denied);
    case FORMULA_PRESENT:
    case FORMULA_COMPARE:
    case FORMULA_SAME:
        return lower_relation(lowering, formula, is_denied);
    case FORMULA_BLIND:
        if (formula->epochs[!is_denied] == lowering->solver->epoch &&
            lowering->engine->aim == AIM_PROOF)
            return negation(formula->lowered[!is_denied]);
        return kleene_is(lowering, kleene_blind(lowering), (Want){true, is_denied});
    }
    abort();
}

Literal lower_formula(Lowering *lowering, const Formula *formula, bool is_denied)
{
    if (formula->epochs[is_denied] == lowering->solver->epoch)
        return formula->lowered[is_denied];
    Literal literal = lower_afresh(lowering, formula, is_denied);
    if (formula->kind != FORMULA_CONSTANT) {
        Formula *cache = (Formula *)formula;
        cache->lowered[is_denied] = literal;
        cache->epochs[is_denied] = lowering->solver->epoch;
    }
    return literal;
}
