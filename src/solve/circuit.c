/* Building the circuit, and reading it in the candidate. */
#include "solve/numbers.h"
#include "solve/texts.h"

#include <stdlib.h>

#define COST_OF_CHANGE 1.0
#define COST_OF_TEXT 1.5
#define COST_OF_REFUTED 1e9

Cell *cell_new(Engine *engine, CellKind kind, Content preferred)
{
    Cell *cell = NEW(engine->arena, Cell);
    cell->kind = kind;
    cell->id = engine->cells.count + 1;
    cell->value = cell->preferred = cell->kept = preferred;
    PUSH(engine->arena, engine->cells, cell);
    return cell;
}

void cell_touch(Engine *engine, Cell *cell)
{
    if (cell->is_dirty)
        return;
    cell->is_dirty = true;
    PUSH(engine->arena, engine->dirty[cell->kind == CELL_TEXT], cell);
}

Node *node_new(Engine *engine, NodeKind kind)
{
    Node *node = NEW(engine->arena, Node);
    node->kind = kind;
    engine->node_count++;
    return node;
}

Literal flag_new(Engine *engine, bool preferred, double reluctance)
{
    Node *node = node_new(engine, NODE_FLAG);
    node->left = cell_new(engine, CELL_FLAG, (Content){.truth = preferred});
    node->left->decider = node;
    node->reluctance = reluctance;
    return (Literal){node, false};
}

static Literal gate_new(Engine *engine, Literals inputs, uint32_t need)
{
    Node *gate = node_new(engine, NODE_GATE);
    gate->inputs = inputs;
    gate->need = need;
    return (Literal){gate, false};
}

Literal gate_at_least(Engine *engine, Literals inputs, uint32_t need)
{
    uint32_t open = 0;
    EACH (input, inputs) {
        if (input->node)
            inputs.items[open++] = *input;
        else if (is_always(*input) && need)
            need--;
    }
    inputs.count = open;
    if (need == 0 || need > open)
        return literal_if(need == 0);
    return open == 1 ? inputs.items[0] : gate_new(engine, inputs, need);
}

Literal gate_all(Engine *engine, Literals inputs)
{
    return gate_at_least(engine, inputs, inputs.count);
}

Literal gate_any(Engine *engine, Literals inputs)
{
    return gate_at_least(engine, inputs, 1);
}

Literal gate_and(Engine *engine, Literal left, Literal right)
{
    if (is_always(left) || is_never(right))
        return right;
    if (is_always(right) || is_never(left))
        return left;
    if (left.node == right.node)
        return left.negated == right.negated ? left : NEVER;
    Literal pair[] = {left, right};
    return gate_new(engine, (Literals){arena_copy(engine->arena, pair, sizeof pair), 2, 2}, 2);
}

Literal gate_or(Engine *engine, Literal left, Literal right)
{
    return negation(gate_and(engine, negation(left), negation(right)));
}

Literal gate_implies(Engine *engine, Literal premise, Literal conclusion)
{
    return gate_or(engine, negation(premise), conclusion);
}

static bool gate_holds(Engine *engine, const Node *gate)
{
    uint32_t missing = gate->need;
    uint32_t spare = gate->inputs.count - gate->need;
    for (const Literal *input = gate->inputs.items; missing; input++) {
        if (literal_holds(engine, *input))
            missing--;
        else if (spare-- == 0)
            return false;
    }
    return true;
}

static bool node_holds(Engine *engine, const Node *node)
{
    switch (node->kind) {
    case NODE_FLAG:
        return node->left->value.truth;
    case NODE_GATE:
        return gate_holds(engine, node);
    case NODE_AT_MOST:
    case NODE_EQUAL:
    case NODE_WINDOW:
        return number_atom_holds(node);
    case NODE_TEXT:
        return text_atom_holds(node);
    }
    abort();
}

void node_recompute(Engine *engine, Node *node)
{
    node->memo = node_holds(engine, node);
    node->memo_stamp = engine->stamp;
}

/* Exact for "all" and "any"; a threshold between them is priced by its average false input. */
static double gate_cost(Engine *engine, Literal gate)
{
    uint32_t count = gate.node->inputs.count, need = gate_need(gate), failing = 0;
    double least = COST_OF_REFUTED, sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        double cost = literal_cost(engine, gate_input(gate, i));
        least = cost < least ? cost : least;
        sum += cost;
        failing += cost > 0;
    }
    return need == 1 ? least : sum * (need + failing - count) / failing;
}

double literal_cost(Engine *engine, Literal literal)
{
    if (literal_holds(engine, literal))
        return 0;
    Node *node = literal.node;
    if (!node || node->is_assigned)
        return COST_OF_REFUTED;
    switch (node->kind) {
    case NODE_FLAG:
        return node->reluctance;
    case NODE_GATE:
        if (node->cost_stamps[literal.negated] != engine->stamp) {
            node->costs[literal.negated] = gate_cost(engine, literal);
            node->cost_stamps[literal.negated] = engine->stamp;
        }
        return node->costs[literal.negated];
    case NODE_AT_MOST:
    case NODE_EQUAL: {
        double distance = number_atom_distance(node);
        return COST_OF_CHANGE + distance / (distance + 1000);
    }
    case NODE_WINDOW:
        return COST_OF_CHANGE;
    case NODE_TEXT:
        return COST_OF_TEXT;
    }
    abort();
}

static int compare_cells(const void *left, const void *right, void *context)
{
    (void)context;
    return (*(Cell *const *)left)->id < (*(Cell *const *)right)->id ? -1 : 1;
}

Cells cluster_of(Engine *engine, Cell *cell)
{
    Cells cluster = {0};
    cell->mark = ++engine->mark;
    PUSH(engine->spare, cluster, cell);
    for (uint32_t i = 0; i < cluster.count; i++) {
        const Cell *member = cluster.items[i];
        engine->work -= member->links.count + 1;
        EACH (link, member->links) {
            Cell *other = link->node->left == member ? link->node->right : link->node->left;
            if (other && other->mark != engine->mark) {
                other->mark = engine->mark;
                PUSH(engine->spare, cluster, other);
            }
        }
    }
    if (cluster.count > 1)
        SORT(cluster, compare_cells, NULL);
    for (uint32_t i = 0; i < cluster.count; i++) {
        cluster.items[i]->slot = i;
        cluster.items[i]->is_dirty = false;
    }
    return cluster;
}

Literals cluster_links(Engine *engine, Cells cluster)
{
    Literals links = {0};
    EACH (cell, cluster)
        EACH (link, (*cell)->links)
            if (link->node->left == *cell || !link->node->left)
                PUSH(engine->spare, links, *link);
    return links;
}
