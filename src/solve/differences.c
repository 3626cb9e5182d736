/* Repairs a cluster of number cells.
 *
 * Once limits have been pushed along every difference, any value within a cell's limits extends to
 * the rest. So cells are fixed one at a time, each as near its preferred value as it can be. A
 * disequality that this cannot step around is handed to the search as a case split. */
#include "solve/numbers.h"

#define MOST_PLACES 30

typedef struct Range {
    const Limit *limits[2];
    bool is_fixed;
    bool is_queued;
    Number value;
} Range;

typedef struct Repair {
    Engine *engine;
    Cells cluster;
    Range *ranges;
    Literals blamed;
} Repair;

typedef enum Spread { SPREAD_DONE, SPREAD_CONFLICT, SPREAD_STUCK } Spread;

static void blame_chain(Repair *repair, const Limit *limit)
{
    for (; limit; limit = limit->from)
        PUSH(repair->engine->spare, repair->blamed, limit->via);
}

static Cell *other_end(const Node *atom, const Cell *cell)
{
    return atom->left == cell ? atom->right : atom->left;
}

/* Pushes the limits of one side along the differences, from the cells in the queue. With `is_trial`
 * the limits are arbitrary starting points, and only a negative cycle is of interest. */
static Spread spread(Repair *repair, Side side, Cells queue, bool is_trial)
{
    Engine *engine = repair->engine;
    for (uint32_t next = 0; next < queue.count; next++) {
        Cell *source = queue.items[next];
        const Limit *from = repair->ranges[source->slot].limits[side];
        repair->ranges[source->slot].is_queued = false;
        engine->work -= source->links.count;
        EACH (link, source->links) {
            Limit limit;
            Cell *target = other_end(link->node, source);
            if (!from || !target ||
                !literal_limit(*link, target == link->node->left ? side : !side, &limit))
                continue;
            if (!number_add(from->value, limit.value, &limit.value))
                return SPREAD_STUCK;
            limit.nudges = is_trial ? limit.nudges + from->nudges : limit.nudges || from->nudges;
            limit.from = from;
            limit.depth = from->depth + 1;
            if (!is_trial && target->kind == CELL_INTEGER)
                limit_make_whole(&limit);
            Range *range = &repair->ranges[target->slot];
            if (!limit_is_tighter(&limit, range->limits[side]))
                continue;
            range->limits[side] = CLONE(engine->spare, Limit, &limit);
            if (is_trial ? limit.depth >= repair->cluster.count
                         : limits_cross(&limit, range->limits[!side])) {
                blame_chain(repair, range->limits[side]);
                blame_chain(repair, range->limits[!side]);
                return SPREAD_CONFLICT;
            }
            if (limit.depth > 4 * repair->cluster.count + 64)
                return SPREAD_STUCK;
            if (!range->is_queued)
                PUSH(engine->spare, queue, target);
            range->is_queued = true;
        }
    }
    return SPREAD_DONE;
}

static Spread spread_all(Repair *repair, Side side, bool is_trial)
{
    Cells queue = repair->cluster;
    UNSHARE(repair->engine->spare, queue);
    for (uint32_t i = 0; i < queue.count; i++)
        repair->ranges[i].is_queued = true;
    return spread(repair, side, queue, is_trial);
}

static const Limit *limit_at(Repair *repair, Side side, Number value)
{
    Limit limit = {.value = on_side(side, value)};
    return CLONE(repair->engine->spare, Limit, &limit);
}

static Spread find_negative_cycle(Repair *repair)
{
    EACH (cell, repair->cluster)
        repair->ranges[(*cell)->slot].limits[SIDE_UPPER] =
            limit_at(repair, SIDE_UPPER, (*cell)->value.number);
    return spread_all(repair, SIDE_UPPER, true);
}

static bool is_pinned(const Range *range)
{
    const Limit *upper = range->limits[SIDE_UPPER];
    const Limit *lower = range->limits[SIDE_LOWER];
    return upper && lower && number_compare(upper->value, number_negate(lower->value)) == 0;
}

/* Case splits would find this too, but each leaves a difference behind that later repairs follow.
 */
static Spread find_pinned_disequality(Repair *repair)
{
    Literals links = cluster_links(repair->engine, repair->cluster);
    EACH (link, links) {
        const Node *atom = link->node;
        if (atom->kind != NODE_EQUAL || !link->negated)
            continue;
        const Range *left = &repair->ranges[atom->left->slot];
        const Range *right = &repair->ranges[atom->right->slot];
        Number banned;
        if (!is_pinned(left) || !is_pinned(right) ||
            !number_add(right->limits[SIDE_UPPER]->value, atom->amount, &banned) ||
            number_compare(left->limits[SIDE_UPPER]->value, banned) != 0)
            continue;
        PUSH(repair->engine->spare, repair->blamed, *link);
        for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++) {
            blame_chain(repair, left->limits[side]);
            blame_chain(repair, right->limits[side]);
        }
        return SPREAD_CONFLICT;
    }
    return SPREAD_DONE;
}

static Spread narrow(Repair *repair)
{
    bool is_linked = repair->cluster.count > 1;
    Spread result = is_linked ? find_negative_cycle(repair) : SPREAD_DONE;
    if (result != SPREAD_DONE)
        return result;
    EACH (cell, repair->cluster) {
        const Limit **limits = repair->ranges[(*cell)->slot].limits;
        limits[SIDE_UPPER] = (*cell)->limits[SIDE_UPPER];
        limits[SIDE_LOWER] = (*cell)->limits[SIDE_LOWER];
        if (limits_cross(limits[SIDE_UPPER], limits[SIDE_LOWER])) {
            blame_chain(repair, limits[SIDE_UPPER]);
            blame_chain(repair, limits[SIDE_LOWER]);
            return SPREAD_CONFLICT;
        }
    }
    for (Side side = SIDE_UPPER; is_linked && side <= SIDE_LOWER && result == SPREAD_DONE; side++)
        result = spread_all(repair, side, false);
    return is_linked && result == SPREAD_DONE ? find_pinned_disequality(repair) : result;
}

static bool range_admits(const Range *range, Number value)
{
    return limit_admits(range->limits[SIDE_UPPER], SIDE_UPPER, value) &&
           limit_admits(range->limits[SIDE_LOWER], SIDE_LOWER, value);
}

/* The asserted disequality that the value would break, or ALWAYS. */
static Literal obstacle(Repair *repair, const Cell *cell, Number value)
{
    repair->engine->work -= cell->links.count / 4 + 1;
    EACH (link, cell->links) {
        const Node *atom = link->node;
        if (atom->kind != NODE_EQUAL || !link->negated)
            continue;
        const Range *other = &repair->ranges[other_end(atom, cell)->slot];
        Number amount = atom->left == cell ? atom->amount : number_negate(atom->amount), banned;
        if (other->is_fixed && number_add(other->value, amount, &banned) &&
            number_compare(value, banned) == 0)
            return *link;
    }
    return numbers_exclusion(repair->engine, cell, value);
}

static bool is_free(Repair *repair, const Cell *cell, Number value)
{
    Literal literal = obstacle(repair, cell, value);
    if (literal.node)
        PUSH(repair->engine->spare, repair->blamed, literal);
    return !literal.node;
}

/* Steps outward from `start`, upward first. */
static bool probe(Repair *repair, const Cell *cell, Number start, Number unit, Number *value)
{
    const Range *range = &repair->ranges[cell->slot];
    Number ends[] = {start, start};
    for (bool is_moving = true; is_moving;) {
        is_moving = false;
        for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++) {
            if (!number_add(ends[side], on_side(side, unit), value) || !range_admits(range, *value))
                continue;
            if (is_free(repair, cell, *value))
                return true;
            ends[side] = *value;
            is_moving = true;
        }
    }
    return false;
}

/* A dense value moves by the last place that its start or its preferred value has, or finer. */
static bool pick(Repair *repair, const Cell *cell, Number *value)
{
    const Range *range = &repair->ranges[cell->slot];
    Number start = cell->preferred.number;
    for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++)
        if (!limit_admits(range->limits[side], side, start))
            start = on_side(side, range->limits[side]->value);
    *value = start;
    if (range_admits(range, start) && is_free(repair, cell, start))
        return true;
    if (cell->kind == CELL_INTEGER)
        return probe(repair, cell, start, number_of(1), value);
    unsigned places = cell->preferred.number.scale;
    for (places = start.scale > places ? start.scale : places; places <= MOST_PLACES; places++)
        if (probe(repair, cell, start, number_scaled(1, places), value))
            return true;
    return false;
}

static Spread fix(Repair *repair, Cell *cell, Number value)
{
    Range *range = &repair->ranges[cell->slot];
    range->is_fixed = true;
    range->value = value;
    if (repair->cluster.count == 1)
        return SPREAD_DONE;
    for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++)
        range->limits[side] = limit_at(repair, side, value);
    for (Side side = SIDE_UPPER; side <= SIDE_LOWER; side++)
        if (spread(repair, side, (Cells){&cell, 1, 1}, false) != SPREAD_DONE)
            return SPREAD_STUCK;
    return SPREAD_DONE;
}

static void split(Engine *engine, Literal disequality)
{
    const Node *atom = disequality.node;
    Literal above = number_atom(engine, atom->left, atom->right, CMP_GT, atom->amount);
    Literal below = number_atom(engine, atom->left, atom->right, CMP_LT, atom->amount);
    engine_lemma(engine, (Literals){&disequality, 1, 1}, gate_or(engine, above, below));
}

/* Every value in the cell's range met one of the blamed disequalities. */
static Spread explain_exhaustion(Repair *repair, const Cell *cell)
{
    if (!repair->blamed.count)
        return SPREAD_STUCK;
    if (repair->cluster.count == 1 && cell->kind == CELL_INTEGER) {
        blame_chain(repair, cell->limits[SIDE_UPPER]);
        blame_chain(repair, cell->limits[SIDE_LOWER]);
        return SPREAD_CONFLICT;
    }
    split(repair->engine, repair->blamed.items[0]);
    return SPREAD_DONE;
}

static void store_values(Repair *repair)
{
    EACH (member, repair->cluster) {
        Cell *cell = *member;
        Number value = repair->ranges[cell->slot].value;
        if (cell->measured && number_compare(value, cell->value.number) != 0)
            cell_touch(repair->engine, cell->measured);
        cell->value.number = value;
    }
    EACH (cell, repair->cluster)
        if ((*cell)->links.count && !windows_admit(repair->engine, *cell))
            return;
}

static Spread choose_values(Repair *repair)
{
    EACH (cell, repair->cluster) {
        Number value = (*cell)->preferred.number;
        if (repair->cluster.count > 1 && range_admits(&repair->ranges[(*cell)->slot], value) &&
            !obstacle(repair, *cell, value).node && fix(repair, *cell, value) != SPREAD_DONE)
            return SPREAD_STUCK;
    }
    EACH (cell, repair->cluster) {
        Number value;
        if (repair->ranges[(*cell)->slot].is_fixed)
            continue;
        repair->blamed.count = 0;
        if (!pick(repair, *cell, &value))
            return explain_exhaustion(repair, *cell);
        if (fix(repair, *cell, value) != SPREAD_DONE)
            return SPREAD_STUCK;
    }
    store_values(repair);
    return SPREAD_DONE;
}

void numbers_repair(Engine *engine, Cell *cell)
{
    Repair repair = {.engine = engine, .cluster = cluster_of(engine, cell)};
    repair.ranges = NEW_ARRAY(engine->spare, Range, repair.cluster.count);
    Spread result = narrow(&repair);
    if (result == SPREAD_DONE)
        result = choose_values(&repair);
    if (result == SPREAD_CONFLICT)
        engine_lemma(engine, repair.blamed, NEVER);
    if (result != SPREAD_STUCK)
        return;
    repair.blamed = cluster_links(engine, repair.cluster);
    EACH (member, repair.cluster) {
        blame_chain(&repair, (*member)->limits[SIDE_UPPER]);
        blame_chain(&repair, (*member)->limits[SIDE_LOWER]);
    }
    engine_give_up(engine, repair.blamed);
}
