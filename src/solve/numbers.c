/* Atoms over numbers, and the limits that they put on single cells. */
#include "solve/numbers.h"

#include <stdlib.h>

inline void limit_make_whole(Limit *limit)
{
    if (limit->value.scale) {
        bool is_negative = limit->value.units < 0;
        limit->value = number_round(limit->value, 0, ROUND_DOWN);
        limit->value.units -= is_negative;
    } else if (limit->nudges) {
        limit->value.units--;
    }
    limit->nudges = 0;
}

static bool is_whole(const Cell *left, const Cell *right)
{
    return left->kind == CELL_INTEGER && (!right || right->kind == CELL_INTEGER);
}

inline bool literal_limit(Literal literal, Side side, Limit *limit)
{
    const Node *atom = literal.node;
    bool is_bound = atom->kind == NODE_AT_MOST && literal.negated == (side == SIDE_LOWER);
    if (!is_bound && (atom->kind != NODE_EQUAL || literal.negated))
        return false;
    *limit = (Limit){.value = on_side(side, atom->amount),
                     .nudges = is_bound && atom->is_strict != literal.negated,
                     .via = literal};
    if (is_whole(atom->left, atom->right))
        limit_make_whole(limit);
    return true;
}

Cell *number_cell(Engine *engine, CellKind kind, Number preferred, const Limit *lower,
                  const Limit *upper)
{
    if (!limit_admits(lower, SIDE_LOWER, preferred))
        preferred = number_negate(lower->value);
    if (!limit_admits(upper, SIDE_UPPER, preferred))
        preferred = upper->value;
    Cell *cell = cell_new(engine, kind, (Content){.number = preferred});
    cell->limits[SIDE_LOWER] = lower;
    cell->limits[SIDE_UPPER] = upper;
    return cell;
}

Cell *index_cell(Engine *engine, Wide preferred, Wide most)
{
    static const Limit zero = {0};
    Limit *upper = NEW(engine->arena, Limit);
    upper->value = number_of(most);
    return number_cell(engine, CELL_INTEGER, number_of(preferred), &zero, upper);
}

static Hash atom_key(NodeKind kind, const Cell *left, const Cell *right, Number amount,
                     uint64_t detail)
{
    Hash key = {0};
    hash_word(&key, (uint64_t)left->id << 32 | (right ? right->id : 0));
    hash_word(&key, (uint64_t)amount.units);
    hash_word(&key, (uint64_t)(amount.units >> 64));
    hash_word(&key, detail << 16 | (uint64_t)amount.scale << 8 | kind);
    return key;
}

static Literal shared_atom(Engine *engine, NodeKind kind, Cell *left, Cell *right, Number amount,
                           uint64_t detail)
{
    Hash key = atom_key(kind, left, right, amount, detail);
    Node *atom = map_get_hash(&engine->atoms, key);
    if (!atom) {
        atom = node_new(engine, kind);
        atom->left = left;
        atom->right = right;
        atom->amount = amount;
        atom->is_strict = kind == NODE_AT_MOST && detail;
        map_put_hash(engine->arena, &engine->atoms, key, atom);
    }
    return (Literal){atom, false};
}

/* The limit of the cell's type, as opposed to one that an atom has set. */
static const Limit *inherent(const Cell *cell, Side side)
{
    const Limit *limit = cell->limits[side];
    return limit && !limit->via.node ? limit : NULL;
}

static Literal at_most(Engine *engine, Cell *left, Cell *right, Number amount, bool is_strict)
{
    Limit limit = {.value = amount, .nudges = is_strict};
    if (is_whole(left, right))
        limit_make_whole(&limit);
    if (!right && limits_cross(&limit, inherent(left, SIDE_LOWER)))
        return NEVER;
    if (!right && !limit_is_tighter(&limit, inherent(left, SIDE_UPPER)))
        return ALWAYS;
    return shared_atom(engine, NODE_AT_MOST, left, right, limit.value, limit.nudges);
}

static Literal equal(Engine *engine, Cell *left, Cell *right, Number amount)
{
    if (amount.scale && is_whole(left, right))
        return NEVER;
    if (!right && !(limit_admits(inherent(left, SIDE_LOWER), SIDE_LOWER, amount) &&
                    limit_admits(inherent(left, SIDE_UPPER), SIDE_UPPER, amount)))
        return NEVER;
    return shared_atom(engine, NODE_EQUAL, left, right, amount, 0);
}

static Comparison mirrored(Comparison comparison)
{
    static const Comparison mirrors[] = {[CMP_EQ] = CMP_EQ, [CMP_NE] = CMP_NE, [CMP_LT] = CMP_GT,
                                         [CMP_LE] = CMP_GE, [CMP_GT] = CMP_LT, [CMP_GE] = CMP_LE};
    return mirrors[comparison];
}

Literal number_atom(Engine *engine, Cell *left, Cell *right, Comparison comparison, Number amount)
{
    if (left == right)
        return literal_if(comparison_holds(comparison, number_compare(number_of(0), amount)));
    if (!left || (right && right->id < left->id))
        return number_atom(engine, right, left, mirrored(comparison), number_negate(amount));
    switch (comparison) {
    case CMP_EQ:
        return equal(engine, left, right, amount);
    case CMP_NE:
        return negation(equal(engine, left, right, amount));
    case CMP_LT:
    case CMP_LE:
        return at_most(engine, left, right, amount, comparison == CMP_LT);
    case CMP_GT:
    case CMP_GE:
        return negation(at_most(engine, left, right, amount, comparison == CMP_GE));
    }
    abort();
}

Literal index_atom(Engine *engine, Cell *cell, Comparison comparison, Wide amount)
{
    return number_atom(engine, cell, NULL, comparison, number_of(amount));
}

Literal window_atom(Engine *engine, Cell *cell, Number offset, const Window *window)
{
    uint64_t detail = (uint64_t)window->days << 40 | (uint64_t)window->from << 28 |
                      (uint64_t)window->to << 16 | (uint16_t)window->utc_offset;
    Literal atom = shared_atom(engine, NODE_WINDOW, cell, NULL, offset, detail);
    atom.node->window = window;
    return atom;
}

/* A sum beyond 128 bits is misread here; the evaluator then rejects the witness. */
bool number_atom_holds(const Node *atom)
{
    Number left = atom->left->value.number, right = atom->amount;
    if (atom->kind == NODE_WINDOW)
        return number_add(left, right, &left) && window_contains(atom->window, left);
    if (atom->right && !number_add(atom->right->value.number, atom->amount, &right))
        return false;
    int order = number_compare(left, right);
    return atom->kind == NODE_EQUAL ? order == 0 : order < 0 || (order == 0 && !atom->is_strict);
}

static double approximately(Number number)
{
    double value = (double)number.units;
    for (unsigned i = 0; i < number.scale; i++)
        value /= 10;
    return value;
}

double number_atom_distance(const Node *atom)
{
    double gap = approximately(atom->left->value.number) - approximately(atom->amount);
    if (atom->right)
        gap -= approximately(atom->right->value.number);
    /* Over integers, the negation starts one past the amount. */
    if (atom->kind == NODE_AT_MOST && is_whole(atom->left, atom->right))
        gap -= 0.5;
    return gap < 0 ? -gap : gap;
}

static bool is_link(const Node *atom)
{
    return atom->right || atom->kind == NODE_WINDOW;
}

void numbers_assign(Engine *engine, Literal literal)
{
    Node *atom = literal.node;
    Cell *cell = atom->left;
    if (number_atom_holds(atom) == literal.negated)
        cell_touch(engine, cell);
    if (is_link(atom)) {
        PUSH(engine->arena, cell->links, literal);
        if (atom->right)
            PUSH(engine->arena, atom->right->links, literal);
        return;
    }
    for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++) {
        Limit limit;
        atom->replaced[side] = cell->limits[side];
        if (literal_limit(literal, side, &limit) && limit_is_tighter(&limit, cell->limits[side]))
            cell->limits[side] = CLONE(engine->arena, Limit, &limit);
    }
}

void numbers_unassign(Engine *engine, Node *atom)
{
    cell_touch(engine, atom->left);
    if (!is_link(atom)) {
        atom->left->limits[SIDE_UPPER] = atom->replaced[SIDE_UPPER];
        atom->left->limits[SIDE_LOWER] = atom->replaced[SIDE_LOWER];
        return;
    }
    atom->left->links.count--;
    if (atom->right) {
        atom->right->links.count--;
        cell_touch(engine, atom->right);
    }
}

bool numbers_refute(Literal literal, Literal *reason)
{
    if (literal.node->right)
        return false;
    const Limit *const *limits = literal.node->left->limits;
    for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++) {
        Limit limit;
        if (literal_limit(literal, side, &limit) && limits_cross(&limit, limits[!side])) {
            *reason = limits[!side]->via;
            return true;
        }
    }
    return false;
}

Literal numbers_exclusion(const Engine *engine, const Cell *cell, Number value)
{
    Node *atom = map_get_hash(&engine->atoms, atom_key(NODE_EQUAL, cell, NULL, value, 0));
    return atom && atom->is_assigned && !atom->truth ? (Literal){atom, true} : ALWAYS;
}
