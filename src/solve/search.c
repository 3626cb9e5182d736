/* Conflict-driven search over the circuit.
 *
 * Propagation is lazy: a gate that leaves a choice is looked at only while the candidate violates
 * it. So independent parts of a problem cost nothing to each other, and no watch lists are kept. */
#include "solve/numbers.h"
#include "solve/texts.h"

#define SWEEPS_BEFORE_SORTING 8

static void notify_assigned(Engine *engine, Literal literal)
{
    switch (literal.node->kind) {
    case NODE_FLAG:
        literal.node->left->value.truth = !literal.negated;
        return;
    case NODE_GATE:
        return;
    case NODE_AT_MOST:
    case NODE_EQUAL:
    case NODE_WINDOW:
        numbers_assign(engine, literal);
        return;
    case NODE_TEXT:
        texts_assign(engine, literal);
        return;
    }
}

static void notify_unassigned(Engine *engine, Node *node)
{
    switch (node->kind) {
    case NODE_FLAG:
        cell_touch(engine, node->left);
        return;
    case NODE_GATE:
        return;
    case NODE_AT_MOST:
    case NODE_EQUAL:
    case NODE_WINDOW:
        numbers_unassign(engine, node);
        return;
    case NODE_TEXT:
        texts_unassign(engine, node);
        return;
    }
}

static void assign(Engine *engine, Literal literal, Cause cause, Literal reason)
{
    Node *node = literal.node;
    node->is_assigned = true;
    node->truth = !literal.negated;
    node->level = engine->levels.count;
    node->position = engine->trail.count;
    node->cause = cause;
    node->reason = reason;
    PUSH(engine->arena, engine->trail, literal);
    engine->stamp++;
    engine->work--;
    notify_assigned(engine, literal);
}

static void decide(Engine *engine, Literal literal)
{
    PUSH(engine->arena, engine->levels, engine->trail.count);
    assign(engine, literal, CAUSE_DECISION, ALWAYS);
}

static void backjump(Engine *engine, uint32_t level)
{
    if (level >= engine->levels.count)
        return;
    while (engine->trail.count > engine->levels.items[level]) {
        Node *node = engine->trail.items[--engine->trail.count].node;
        node->is_assigned = false;
        notify_unassigned(engine, node);
    }
    while (engine->choices.count &&
           !engine->choices.items[engine->choices.count - 1].node->is_assigned)
        engine->choices.count--;
    if (engine->propagated > engine->trail.count)
        engine->propagated = engine->trail.count;
    engine->levels.count = level;
    engine->stamp++;
}

/* Assigns the literal false if what is already assigned settles that. */
static bool refute(Engine *engine, Literal literal);

static bool refute_gate(Engine *engine, Literal gate)
{
    Node *node = gate.node;
    if (node->refute_stamps[gate.negated] == engine->mark)
        return false;
    node->refute_stamps[gate.negated] = engine->mark;
    uint32_t spare = node->inputs.count - gate_need(gate);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        if (refute(engine, gate_input(gate, i)) && spare-- == 0) {
            assign(engine, negation(gate), CAUSE_INPUTS, negation(gate));
            return true;
        }
    }
    return false;
}

static bool refute(Engine *engine, Literal literal)
{
    engine->work--;
    if (literal.node->is_assigned)
        return !is_asserted(literal);
    Literal reason = ALWAYS;
    bool is_refuted = false;
    switch (literal.node->kind) {
    case NODE_GATE:
        return refute_gate(engine, literal);
    case NODE_FLAG:
    case NODE_WINDOW:
        break;
    case NODE_AT_MOST:
    case NODE_EQUAL:
        is_refuted = numbers_refute(literal, &reason);
        break;
    case NODE_TEXT:
        is_refuted = texts_refute(literal, &reason);
        break;
    }
    if (is_refuted)
        assign(engine, negation(literal), CAUSE_ATOM, reason);
    return is_refuted;
}

/* For a gate with no input to spare: every input that is not yet false must hold. */
static void force_inputs(Engine *engine, Literal gate)
{
    uint32_t spare = gate.node->inputs.count - gate_need(gate);
    for (uint32_t i = 0; i < gate.node->inputs.count; i++) {
        Literal input = gate_input(gate, i);
        if (!input.node->is_assigned) {
            assign(engine, input, CAUSE_GATE, gate);
        } else if (!is_asserted(input) && spare-- == 0) {
            engine->conflict = gate;
            return;
        }
    }
}

static void propagate(Engine *engine)
{
    while (!engine->conflict.node && engine->propagated < engine->trail.count) {
        Literal literal = engine->trail.items[engine->propagated++];
        if (literal.node->kind != NODE_GATE || literal.node->cause == CAUSE_INPUTS)
            continue;
        if (gate_need(literal) == literal.node->inputs.count)
            force_inputs(engine, literal);
        else
            PUSH(engine->arena, engine->choices, literal);
    }
}

static Literal cheapest_input(Engine *engine, Literal gate)
{
    Literal best = NEVER, fallback = NEVER;
    double least = 0;
    for (uint32_t i = 0; i < gate.node->inputs.count; i++) {
        Literal input = gate_input(gate, i);
        if (input.node->is_assigned)
            continue;
        double cost = literal_cost(engine, input);
        if (cost == 0) {
            fallback = input;
        } else if (!best.node || cost < least) {
            best = input;
            least = cost;
        }
    }
    return best.node ? best : fallback;
}

/* One step towards an asserted gate that does not hold: a conflict, implications or a decision. */
static void justify(Engine *engine, Literal gate)
{
    uint32_t open = 0;
    engine->mark++;
    for (uint32_t i = 0; i < gate.node->inputs.count; i++)
        open += !refute(engine, gate_input(gate, i));
    Literal choice = open > gate_need(gate) ? cheapest_input(engine, gate) : NEVER;
    if (choice.node) {
        engine->has_branched = true;
        decide(engine, choice);
    } else if (open <= gate_need(gate)) {
        force_inputs(engine, gate);
    }
}

static bool inputs_suffice(Engine *engine, Literal gate)
{
    uint32_t missing = gate_need(gate);
    for (uint32_t i = 0; i < gate.node->inputs.count && missing; i++)
        missing -= literal_holds(engine, gate_input(gate, i));
    return missing == 0;
}

/* A clause is a gate that holds for good, and so stands on no trail. */
static Literal clause_new(Engine *engine, Literals premises, Literals conclusions)
{
    Node *gate = node_new(engine, NODE_GATE);
    gate->need = 1;
    gate->is_assigned = gate->truth = true;
    gate->inputs = conclusions;
    EACH (premise, premises)
        if (premise->node && premise->node->level > 0)
            PUSH(engine->arena, gate->inputs, negation(*premise));
    Literal clause = {gate, false};
    PUSH(engine->arena, engine->lemmas, clause);
    engine->is_refuted |= gate->inputs.count == 0;
    return clause;
}

static void resolve_conflict(Engine *engine)
{
    arena_reset(engine->spare);
    Lesson lesson = conflict_analyse(engine, engine->conflict);
    engine->conflict = ALWAYS;
    if (!lesson.conclusion.node) {
        engine->is_refuted = true;
        return;
    }
    Literals conclusions = {0};
    PUSH(engine->arena, conclusions, lesson.conclusion);
    Literal clause = clause_new(engine, lesson.premises, conclusions);
    engine->lemmas_enforced = engine->lemmas.count;
    backjump(engine, lesson.level);
    assign(engine, lesson.conclusion, CAUSE_GATE, clause);
}

static void add_alternatives(Engine *engine, Literals *alternatives, Literal literal)
{
    if (literal.node && literal.node->kind == NODE_GATE && gate_need(literal) == 1) {
        for (uint32_t i = 0; i < literal.node->inputs.count; i++)
            add_alternatives(engine, alternatives, gate_input(literal, i));
    } else if (literal.node) {
        PUSH(engine->arena, *alternatives, literal);
    }
}

void engine_lemma(Engine *engine, Literals premises, Literal conclusion)
{
    if (is_always(conclusion))
        return;
    Literals conclusions = {0};
    add_alternatives(engine, &conclusions, conclusion);
    clause_new(engine, premises, conclusions);
}

void engine_give_up(Engine *engine, Literals premises)
{
    engine->is_inexact = true;
    if (engine->aim == AIM_WITNESS)
        engine_lemma(engine, premises, NEVER);
}

/* A new lemma gets an asserted input even if the candidate satisfies it, or the theory that gave it
 * would find itself where it was. */
static void enforce(Engine *engine, Literal clause)
{
    EACH (input, clause.node->inputs)
        if (is_asserted(*input))
            return;
    justify(engine, clause);
}

static void repair(Engine *engine, Cell *cell)
{
    uint32_t lemmas = engine->lemmas.count;
    arena_reset(engine->spare);
    switch (cell->kind) {
    case CELL_FLAG:
        cell->is_dirty = false;
        cell->value.truth =
            cell->decider->is_assigned ? cell->decider->truth : cell->preferred.truth;
        break;
    case CELL_INTEGER:
    case CELL_DENSE:
        numbers_repair(engine, cell);
        break;
    case CELL_TEXT:
        texts_repair(engine, cell);
        break;
    }
    engine->stamp++;
    if (engine->lemmas.count > lemmas)
        cell_touch(engine, cell);
}

static Cell *next_dirty(Engine *engine)
{
    for (Cells *dirty = engine->dirty; dirty < engine->dirty + 2; dirty++) {
        while (dirty->count) {
            Cell *cell = dirty->items[--dirty->count];
            if (cell->is_dirty)
                return cell;
        }
    }
    return NULL;
}

/* Runs until the candidate satisfies every asserted atom. False if the search is over. */
static bool settle(Engine *engine)
{
    while (!engine->is_refuted && engine->work-- > 0) {
        propagate(engine);
        if (engine->conflict.node) {
            resolve_conflict(engine);
        } else if (engine->lemmas_enforced < engine->lemmas.count) {
            enforce(engine, engine->lemmas.items[engine->lemmas_enforced++]);
        } else {
            Cell *cell = next_dirty(engine);
            if (!cell)
                return true;
            repair(engine, cell);
        }
    }
    return false;
}

static void assert_facts(Engine *engine)
{
    backjump(engine, 0);
    EACH (fact, engine->facts) {
        if (is_asserted(negation(*fact)))
            engine->is_refuted = true;
        else if (!is_asserted(*fact))
            assign(engine, *fact, CAUSE_DECISION, ALWAYS);
    }
    engine->facts.count = 0;
}

/* Justifies the violated gates of a list that may grow and shrink meanwhile, for as long as the
 * assumption stands. False if there was none. */
static bool sweep(Engine *engine, const Literals *gates, bool is_backward, Literal assumption)
{
    bool has_acted = false;
    uint32_t index = is_backward ? gates->count - 1 : 0;
    while (index < gates->count && is_asserted(assumption)) {
        if (inputs_suffice(engine, gates->items[index])) {
            index = is_backward ? index - 1 : index + 1;
            continue;
        }
        has_acted = true;
        justify(engine, gates->items[index]);
        if (!settle(engine))
            break;
    }
    return has_acted;
}

static const Node *first_atom(Literal literal)
{
    while (literal.node->kind == NODE_GATE)
        literal = literal.node->inputs.items[0];
    return literal.node;
}

static int compare_by_amount(const void *left, const void *right, void *context)
{
    (void)context;
    const Node *one = first_atom(*(const Literal *)left),
               *other = first_atom(*(const Literal *)right);
    bool has_amount = one->kind == NODE_AT_MOST || one->kind == NODE_EQUAL;
    if (has_amount != (other->kind == NODE_AT_MOST || other->kind == NODE_EQUAL))
        return has_amount ? -1 : 1;
    return has_amount ? number_compare(one->amount, other->amount) : 0;
}

/* Guards that each push one number past the next are met in one sweep if they stand in order. Those
 * of level 0 are never taken back, so their order is free. */
static void sort_choices(Engine *engine)
{
    Literals lasting = engine->choices;
    while (lasting.count && lasting.items[lasting.count - 1].node->level)
        lasting.count--;
    SORT(lasting, compare_by_amount, NULL);
}

/* Sweeps alternate in direction, so that a chain of guards costs two passes in either order. */
static Search search_assuming(Engine *engine, Literal assumption)
{
    for (unsigned sweeps = 0; settle(engine);) {
        if (is_asserted(negation(assumption)))
            return SEARCH_REFUTED;
        if (!is_asserted(assumption)) {
            backjump(engine, 0);
            decide(engine, assumption);
        } else if (sweep(engine, &engine->lemmas, true, assumption) ||
                   sweep(engine, &engine->choices, sweeps % 2, assumption)) {
            if (++sweeps == SWEEPS_BEFORE_SORTING)
                sort_choices(engine);
        } else {
            EACH (cell, engine->cells)
                (*cell)->kept = (*cell)->value;
            return SEARCH_SATISFIED;
        }
    }
    return engine->is_refuted ? SEARCH_REFUTED : SEARCH_EXHAUSTED;
}

void engine_require(Engine *engine, Literal literal)
{
    if (!is_always(literal))
        PUSH(engine->arena, engine->facts, literal);
}

Search engine_search(Engine *engine)
{
    assert_facts(engine);
    return search_assuming(engine, ALWAYS);
}

static void restore_kept(Engine *engine)
{
    backjump(engine, 0);
    EACH (cell, engine->cells) {
        (*cell)->value = (*cell)->kept;
        cell_touch(engine, *cell);
    }
    engine->work -= engine->cells.count;
    engine->stamp++;
}

void engine_prefer(Engine *engine, Literal literal)
{
    if (engine->is_refuted || is_never(literal))
        return;
    if (literal_holds(engine, literal)) {
        engine_require(engine, literal);
        return;
    }
    if (engine->work <= 0)
        return;
    assert_facts(engine);
    propagate(engine);
    engine->mark++;
    if (refute(engine, literal))
        return;
    if (search_assuming(engine, literal) == SEARCH_SATISFIED) {
        engine_require(engine, literal);
        return;
    }
    engine->conflict = ALWAYS;
    restore_kept(engine);
}
