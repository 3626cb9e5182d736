/* Lemmas that relate text atoms to each other, for when choosing values one by one has failed. */
#include "solve/numbers.h"
#include "solve/texts.h"

typedef enum Bearing { BEARING_NONE, BEARING_BELOW, BEARING_NOT_ABOVE } Bearing;

/* What an asserted literal says about the order of its sides. */
typedef struct Order {
    Bearing bearing;
    TextSide low;
    TextSide high;
    Literal literal;
} Order;

typedef LIST(Order) Orders;

static TextSide side_of(const Node *atom, Cell *cell)
{
    return (TextSide){cell, atom->constant};
}

static bool conclude(Engine *engine, Literal first, Literal second, Literal conclusion)
{
    Literal premises[] = {first, second};
    if (is_asserted(conclusion))
        return false;
    engine_lemma(engine, (Literals){premises, 2, 2}, conclusion);
    return true;
}

static void add_orders(Engine *engine, Orders *orders, Literal literal)
{
    const Node *atom = literal.node;
    TextSide left = side_of(atom, atom->left), right = side_of(atom, atom->right);
    Order upward = {BEARING_NOT_ABOVE, left, right, literal};
    Order downward = {BEARING_NOT_ABOVE, right, left, literal};
    if (atom->check.folds_case || atom->check.trims)
        return;
    if (atom->check.relation == TEXTS_LESS) {
        upward.bearing = BEARING_BELOW;
        PUSH(engine->spare, *orders, literal.negated ? downward : upward);
    } else if (!literal.negated && atom->check.relation == TEXTS_START) {
        PUSH(engine->spare, *orders, downward);
    } else if (!literal.negated && atom->check.relation == TEXTS_EQUAL) {
        PUSH(engine->spare, *orders, upward);
        PUSH(engine->spare, *orders, downward);
    }
}

static bool chain_orders(Engine *engine, const Order *first, const Order *second)
{
    TextCheck less = {.relation = TEXTS_LESS}, equal = {.relation = TEXTS_EQUAL};
    if (!first->high.cell || first->high.cell != second->low.cell)
        return false;
    Literal conclusion;
    if (first->bearing == BEARING_BELOW || second->bearing == BEARING_BELOW)
        conclusion = text_atom(engine, less, first->low, second->high);
    else if (first->low.cell && first->low.cell == second->high.cell)
        conclusion = text_atom(engine, equal, first->low, first->high);
    else
        conclusion = negation(text_atom(engine, less, second->high, first->low));
    return conclude(engine, first->literal, second->literal, conclusion);
}

static bool is_part(Literal literal)
{
    TextCheck check = literal.node->check;
    return !literal.negated && !check.folds_case && check.relation != TEXTS_LESS;
}

static bool bound_length(Engine *engine, Literal literal, Cell *part, Cell *whole)
{
    if (!part || !whole)
        return false;
    return conclude(engine, literal, ALWAYS,
                    number_atom(engine, part, whole, CMP_LE, number_of(0)));
}

static bool deduce_from_part(Engine *engine, Literal literal)
{
    const Node *atom = literal.node;
    if (!is_part(literal) || !atom->left || !atom->right)
        return false;
    Literal contains = text_atom(engine, (TextCheck){.relation = TEXTS_CONTAIN},
                                 side_of(atom, atom->left), side_of(atom, atom->right));
    bool has_added = conclude(engine, literal, ALWAYS, contains);
    has_added |= bound_length(engine, literal, atom->right->count, atom->left->count);
    return bound_length(engine, literal, atom->right->bytes, atom->left->bytes) || has_added;
}

/* A part of a part is a part: a start of a start is a start, and an end of an end an end. */
static bool chain_parts(Engine *engine, Literal outer, Literal inner)
{
    const Node *whole = outer.node, *part = inner.node;
    if (!is_part(outer) || !is_part(inner) || !whole->right || whole->right != part->left)
        return false;
    TextCheck check = {.relation = TEXTS_CONTAIN};
    if (whole->check.relation == part->check.relation && !part->check.trims)
        check = whole->check;
    TextSide subject = side_of(whole, whole->left), pattern = side_of(part, part->right);
    if (subject.cell && subject.cell == pattern.cell)
        return conclude(engine, outer, inner,
                        text_atom(engine, (TextCheck){.relation = TEXTS_EQUAL}, subject,
                                  side_of(whole, whole->right)));
    return conclude(engine, outer, inner, text_atom(engine, check, subject, pattern));
}

bool texts_deduce(Engine *engine, Literals links)
{
    bool has_added = false;
    Orders orders = {0};
    engine->work -= (int64_t)links.count * links.count;
    if (engine->work < 0)
        return false;
    EACH (link, links) {
        add_orders(engine, &orders, *link);
        has_added |= deduce_from_part(engine, *link);
        EACH (inner, links)
            has_added |= chain_parts(engine, *link, *inner);
    }
    EACH (first, orders)
        EACH (second, orders)
            has_added |= chain_orders(engine, first, second);
    return has_added;
}
