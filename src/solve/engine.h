/* The search engine: a circuit of threshold gates over atoms, and atoms over cells.
 *
 * Every cell always holds a value, at first its preferred one; together they are the candidate.
 * The search looks only at gates that the candidate violates. It assigns their cheapest inputs,
 * lets the theories repair the cells, and learns a clause from each conflict. A theory speaks to
 * the search through lemmas alone. */
#pragma once

#include "base/map.h"
#include "model/pred.h"

typedef struct Node Node;
typedef struct Cell Cell;

/* Without a node it is a constant, so zero is true. */
typedef struct Literal {
    Node *node;
    bool negated;
} Literal;

typedef LIST(Literal) Literals;
typedef LIST(Cell *) Cells;

#define ALWAYS ((Literal){NULL, false})
#define NEVER ((Literal){NULL, true})

typedef struct Slice {
    const char *bytes;
    size_t length;
} Slice;

/* A lower limit on x is kept as an upper limit on -x, so that one routine serves both sides. */
typedef enum Side { SIDE_UPPER, SIDE_LOWER } Side;

/* At most `value`, less `nudges` infinitesimals. It follows from `via` and the chain `from`. */
typedef struct Limit {
    Number value;
    uint32_t nudges;
    uint32_t depth;
    Literal via;
    const struct Limit *from;
} Limit;

typedef enum CellKind { CELL_FLAG, CELL_INTEGER, CELL_DENSE, CELL_TEXT } CellKind;

typedef union Content {
    bool truth;
    Number number;
    Slice text;
} Content;

struct Cell {
    Content value;
    Content preferred;
    Content kept; /* in the last candidate that satisfied everything */
    CellKind kind;
    bool is_dirty;
    uint32_t id;
    uint32_t mark;
    uint32_t slot;  /* its place in the cluster under repair */
    Literals links; /* assigned atoms over it, but for those that `limits` and lookups cover */
    Node *decider;  /* a flag's node; the assigned equality that pins a text */
    const Limit *limits[2];
    Cell *measured; /* the text whose length this is */
    Cell *count;    /* a text's lengths, where something reads them */
    Cell *bytes;
    const char *alphabet;
    TypeKind form; /* String, Uuid, Bytes or Duration */
};

typedef enum NodeKind {
    NODE_FLAG,
    NODE_GATE,
    NODE_AT_MOST, /* left - right <= amount, or < if strict; no `right` is zero */
    NODE_EQUAL,   /* left - right == amount */
    NODE_WINDOW,  /* left + amount lies in the window */
    NODE_TEXT,
} NodeKind;

typedef enum TextRelation {
    TEXTS_EQUAL,
    TEXTS_LESS,
    TEXTS_START,
    TEXTS_END,
    TEXTS_CONTAIN,
} TextRelation;

/* Of a subject, on the left, to a pattern. Only the subject is trimmed. */
typedef struct TextCheck {
    TextRelation relation;
    bool folds_case;
    bool trims;
} TextCheck;

/* A cell, or else a constant. */
typedef struct TextSide {
    Cell *cell;
    Slice text;
} TextSide;

typedef enum Cause {
    CAUSE_DECISION,
    CAUSE_GATE,   /* the gate `reason` could not hold without it */
    CAUSE_ATOM,   /* the atom `reason` implies it */
    CAUSE_INPUTS, /* it is a gate that its assigned inputs settle */
} Cause;

struct Node {
    NodeKind kind;
    Cause cause;
    bool is_assigned;
    bool truth;
    bool is_seen;
    bool memo;
    uint32_t level;
    uint32_t position; /* on the trail */
    uint32_t memo_stamp;
    Literal reason;
    Cell *left;
    Cell *right;
    union {
        double reluctance; /* flag: the cost of leaving its preferred value */
        struct {
            Literals inputs;
            uint32_t need;
            uint32_t cost_stamps[2];
            uint32_t refute_stamps[2];
            double costs[2];
        };
        struct {
            Number amount;
            bool is_strict;
            const Window *window;
            const Limit *replaced[2];
        };
        struct {
            TextCheck check;
            Slice constant; /* of the side that has no cell */
        };
    };
};

typedef enum Aim {
    AIM_WITNESS, /* what cannot be decided is avoided, so only success is conclusive */
    AIM_PROOF,   /* what cannot be decided is granted, so only failure is conclusive */
} Aim;

typedef struct Engine {
    Arena *arena;
    Arena *spare; /* emptied for each repair */
    Aim aim;
    bool is_inexact; /* something was avoided or granted */
    bool has_branched;
    Map atoms;
    Cells cells;
    uint32_t node_count;
    Literals facts; /* to be asserted before the next search */
    Literals trail;
    Indexes levels; /* where each decision stands on the trail */
    uint32_t propagated;
    Literals choices; /* assigned gates that leave a choice, in trail order */
    Literals lemmas;
    uint32_t lemmas_enforced;
    Literal conflict; /* a gate that holds and has too few inputs left */
    bool is_refuted;
    Cells dirty[2]; /* numbers and flags, then texts: lengths are settled first */
    uint32_t stamp; /* changes with every assignment and every value */
    uint32_t mark;
    uint32_t guesses;
    int64_t work; /* what is left */
} Engine;

static inline Literal negation(Literal literal)
{
    return (Literal){literal.node, !literal.negated};
}

static inline Literal literal_if(bool truth)
{
    return (Literal){NULL, !truth};
}

static inline bool is_always(Literal literal)
{
    return !literal.node && !literal.negated;
}

static inline bool is_never(Literal literal)
{
    return !literal.node && literal.negated;
}

/* On the trail, or constant. */
static inline bool is_asserted(Literal literal)
{
    return literal.node ? literal.node->is_assigned && literal.node->truth != literal.negated
                        : !literal.negated;
}

/* A negated gate is a gate too: over the negated inputs, with the dual threshold. */
static inline uint32_t gate_need(Literal gate)
{
    return gate.negated ? gate.node->inputs.count - gate.node->need + 1 : gate.node->need;
}

static inline Literal gate_input(Literal gate, uint32_t index)
{
    Literal input = gate.node->inputs.items[index];
    return gate.negated ? negation(input) : input;
}

/* circuit.c. Constants fold, and equal atoms are one node. */
Cell *cell_new(Engine *engine, CellKind kind, Content preferred);
void cell_touch(Engine *engine, Cell *cell);
Node *node_new(Engine *engine, NodeKind kind);
Literal flag_new(Engine *engine, bool preferred, double reluctance);
/* These take over the list's storage. */
Literal gate_at_least(Engine *engine, Literals inputs, uint32_t need);
Literal gate_all(Engine *engine, Literals inputs);
Literal gate_any(Engine *engine, Literals inputs);
Literal gate_and(Engine *engine, Literal left, Literal right);
Literal gate_or(Engine *engine, Literal left, Literal right);
Literal gate_implies(Engine *engine, Literal premise, Literal conclusion);
void node_recompute(Engine *engine, Node *node);

/* In the candidate, with assigned nodes taken at their word. */
static inline bool literal_holds(Engine *engine, Literal literal)
{
    Node *node = literal.node;
    engine->work--;
    if (!node || node->is_assigned)
        return is_asserted(literal);
    if (node->memo_stamp != engine->stamp)
        node_recompute(engine, node);
    return node->memo != literal.negated;
}

/* How far the candidate is from making it hold; zero if it does. */
double literal_cost(Engine *engine, Literal literal);

/* conflict.c. The premises, which hold from `level` on, imply the conclusion. */
typedef struct Lesson {
    Literals premises;
    Literal conclusion; /* NEVER if the conflict rests on no decision */
    uint32_t level;
} Lesson;

Lesson conflict_analyse(Engine *engine, Literal gate);

/* search.c */
typedef enum Search { SEARCH_SATISFIED, SEARCH_REFUTED, SEARCH_EXHAUSTED } Search;

void engine_require(Engine *engine, Literal literal);
Search engine_search(Engine *engine);
/* After a satisfied search: requires this too if it can, and else leaves the candidate alone. */
void engine_prefer(Engine *engine, Literal literal);
/* For the theories: the asserted `premises` imply the conclusion. */
void engine_lemma(Engine *engine, Literals premises, Literal conclusion);
/* For the theories: neither values nor a proof were found under these asserted literals. */
void engine_give_up(Engine *engine, Literals premises);

/* circuit.c. The cells that assigned atoms tie to this one, in order of creation and with `slot`
 * set. */
Cells cluster_of(Engine *engine, Cell *cell);
/* Every assigned atom in the links of those cells. */
Literals cluster_links(Engine *engine, Cells cluster);
