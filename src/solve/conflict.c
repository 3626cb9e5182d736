/* Conflict analysis: the asserted literals that cannot all hold, resolved to the first unique
 * implication point. Those of level 0 always hold and are left out. */
#include <stdlib.h>

#include "solve/engine.h"

#define LONG_RUN 64

typedef struct Analysis {
    Engine *engine;
    Literals blamed;
} Analysis;

static void blame(Analysis *analysis, Literal literal)
{
    Node *node = literal.node;
    if (!node || node->is_seen || node->level == 0)
        return;
    node->is_seen = true;
    PUSH(analysis->engine->spare, analysis->blamed, literal);
}

static void blame_false_inputs(Analysis *analysis, Literal gate, uint32_t before)
{
    for (uint32_t i = 0; i < gate.node->inputs.count; i++) {
        Literal opposite = negation(gate_input(gate, i));
        if (is_asserted(opposite) && opposite.node->position < before)
            blame(analysis, opposite);
    }
    analysis->engine->work -= gate.node->inputs.count;
}

static void blame_causes(Analysis *analysis, const Node *node)
{
    switch (node->cause) {
    case CAUSE_DECISION:
        abort();
    case CAUSE_GATE:
        blame(analysis, node->reason);
        blame_false_inputs(analysis, node->reason, node->position);
        return;
    case CAUSE_ATOM:
        blame(analysis, node->reason);
        return;
    case CAUSE_INPUTS:
        blame_false_inputs(analysis, negation(node->reason), node->position);
        return;
    }
}

static Literal take_latest(Analysis *analysis, uint32_t *next_level)
{
    Literals *blamed = &analysis->blamed;
    Literal *latest = blamed->items;
    EACH (literal, *blamed)
        if (literal->node->position > latest->node->position)
            latest = literal;
    Literal taken = *latest;
    *latest = blamed->items[--blamed->count];
    taken.node->is_seen = false;
    *next_level = 0;
    EACH (literal, *blamed)
        if (literal->node->level > *next_level)
            *next_level = literal->node->level;
    analysis->engine->work -= blamed->count / 4;
    return taken;
}

/* Learning only the last link of a long run of implications would replay the run once per link. */
static bool ends_long_run(const Engine *engine, const Node *node)
{
    return node->position - engine->levels.items[node->level - 1] > LONG_RUN;
}

Lesson conflict_analyse(Engine *engine, Literal gate)
{
    Analysis analysis = {.engine = engine};
    blame(&analysis, gate);
    blame_false_inputs(&analysis, gate, UINT32_MAX);
    while (analysis.blamed.count) {
        uint32_t next_level;
        Literal latest = take_latest(&analysis, &next_level);
        if (next_level == latest.node->level || ends_long_run(engine, latest.node)) {
            blame_causes(&analysis, latest.node);
            continue;
        }
        EACH (literal, analysis.blamed)
            literal->node->is_seen = false;
        return (Lesson){analysis.blamed, negation(latest), next_level};
    }
    return (Lesson){.conclusion = NEVER};
}
