/* The theory of numbers: intervals, differences and disequalities over integers and dense values,
 * and weekly windows over instants. */
#pragma once

#include "solve/engine.h"

/* A NULL limit is none. The preferred value is brought within the limits. */
Cell *number_cell(Engine *engine, CellKind kind, Number preferred, const Limit *lower,
                  const Limit *upper);
/* An integer in 0..most. */
Cell *index_cell(Engine *engine, Wide preferred, Wide most);
/* `left - right` against the amount. A NULL cell is zero. */
Literal number_atom(Engine *engine, Cell *left, Cell *right, Comparison comparison, Number amount);
Literal index_atom(Engine *engine, Cell *cell, Comparison comparison, Wide amount);
Literal window_atom(Engine *engine, Cell *cell, Number offset, const Window *window);

bool number_atom_holds(const Node *atom);
double number_atom_distance(const Node *atom);
void numbers_assign(Engine *engine, Literal literal);
void numbers_unassign(Engine *engine, Node *atom);
/* Whether one asserted literal, put in *reason, rules this one out. */
bool numbers_refute(Literal literal, Literal *reason);
/* The asserted literal that keeps the cell from this value by a disequality, or ALWAYS. */
Literal numbers_exclusion(const Engine *engine, const Cell *cell, Number value);
/* Gives the cell's cluster the nearest values that its assigned atoms allow, or adds a lemma. */
void numbers_repair(Engine *engine, Cell *cell);

static inline Number on_side(Side side, Number value)
{
    return side == SIDE_UPPER ? value : number_negate(value);
}

static inline bool limit_admits(const Limit *limit, Side side, Number value)
{
    if (!limit)
        return true;
    int order = number_compare(on_side(side, value), limit->value);
    return order < 0 || (order == 0 && !limit->nudges);
}

static inline bool limit_is_tighter(const Limit *limit, const Limit *other)
{
    if (!other)
        return true;
    int order = number_compare(limit->value, other->value);
    return order < 0 || (order == 0 && limit->nudges > other->nudges);
}

/* Whether nothing lies between the two. */
static inline bool limits_cross(const Limit *upper, const Limit *lower)
{
    if (!upper || !lower)
        return false;
    int order = number_compare(upper->value, number_negate(lower->value));
    return order < 0 || (order == 0 && (upper->nudges || lower->nudges));
}

void limit_make_whole(Limit *limit);
/* What the literal says of `left - right` on that side; false if nothing. */
bool literal_limit(Literal literal, Side side, Limit *limit);

/* window.c */
bool window_contains(const Window *window, Number instant);
/* False, after adding a lemma, if the cell's value breaks a window that is asserted of it. */
bool windows_admit(Engine *engine, Cell *cell);
