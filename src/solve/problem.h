/* A problem as its caller stated it. Nothing here is searched: terms and formulas are evaluated on
 * the variables' current values, and are lowered to a circuit only when those will not do. */
#pragma once

#include "solve/engine.h"
#include "solve/solve.h"

typedef struct Symbol Symbol;

typedef enum TermKind {
    TERM_CONSTANT,
    TERM_VARIABLE,
    TERM_STEP,   /* `segment` of `base` */
    TERM_OFFSET, /* `base` plus `offset` */
    TERM_STRUCT, /* `members` */
    TERM_CHOICE, /* `base` where `condition` holds, else `other` */
    TERM_BLIND,  /* has a value, which the problem does not show */
} TermKind;

struct Term {
    TermKind kind;
    Spelling spelling;
    bool is_blind; /* it, or a part of it */
    bool is_unfit; /* a variable whose preferred value is not of its type */
    uint32_t depth;
    uint32_t stamp; /* of `value`, in a derived term */
    uint32_t epoch; /* of `symbol` */
    uint32_t walk;  /* of `place` */
    uint32_t place; /* in a fingerprint */
    const Type *type;
    const Value *value;
    Symbol *symbol;
    const Term *base;
    union {
        const Value *preferred;
        const Segment *segment;
        const Number *offset;
        const Term *const *members;
        struct {
            const Term *other;
            const Formula *condition;
        };
    };
};

/* The term that every path with this one's root and head starts from. */
typedef struct Head {
    const Path *path;
    const Term *term;
} Head;

/* The rows of an entity: one term per slot, NULL where nothing reads the slot. */
typedef struct Table {
    const Entity *entity;
    LIST(const Term **) rows;
} Table;

/* All that one predicate reads. */
typedef struct Scene {
    LIST(Head) heads;
    LIST(Table) tables;
    uint32_t now_reads;
    bool is_blind;
} Scene;

typedef enum FormulaKind {
    FORMULA_CONSTANT, /* truth */
    FORMULA_NOT,      /* operand */
    FORMULA_AT_LEAST, /* need, of inputs */
    FORMULA_PRED,     /* pred, in scene, evaluates to truth */
    FORMULA_PRESENT,  /* left */
    FORMULA_COMPARE,  /* left, comparison, right */
    FORMULA_SAME,     /* whether left is right evaluates to truth */
    FORMULA_BLIND,    /* true or false, but the problem does not show which */
} FormulaKind;

struct Formula {
    FormulaKind kind;
    Truth truth;
    Truth result;
    uint32_t stamp;     /* of `result` */
    uint32_t epochs[2]; /* of `lowered`, which is indexed by whether it is denied */
    uint32_t depth;
    uint32_t walk;  /* of `place` */
    uint32_t place; /* in a fingerprint */
    Literal lowered[2];
    union {
        const Formula *operand;
        struct {
            Formulas inputs;
            uint32_t need;
        };
        struct {
            const Pred *pred;
            Scene scene;
        };
        struct {
            const Term *left;
            const Term *right;
            Comparison comparison;
        };
    };
};

typedef struct Goal {
    const Formula *formula;
    bool is_required;
} Goal;

typedef struct Minted {
    const Type *type;
    const Value *value;
} Minted;

/* A variable that does not have its preferred value. */
typedef struct Change {
    Term *variable;
    const Value *value;
} Change;

typedef LIST(Change) Changes;

struct Solver {
    Arena *arena;
    SolveClock clock;
    bool has_endless_calendar;
    bool has_clock; /* something is a clock value, or compares with one */
    bool has_band;  /* a predicate reads `now` twice, so three instants do not show it stable */
    uint32_t stamp; /* changes with the variables' values */
    uint32_t epoch; /* changes with each lowering */
    uint32_t walks; /* changes with each fingerprint */
    uint32_t opaque_count;
    Samples *samples; /* both NULL unless it shares */
    Answers *answers;
    LIST(Goal) goals;
    LIST(Minted) minted;
    LIST(const Term *) unfit;
    Values preimages;
    Changes witness;
    const Term *now;
    const Value *loose_nows[2];
};

/* How far `now` may move under CLOCK_LOOSE. */
#define CLOCK_SLACK 3600
/* Terms and formulas nested deeper than this are blind, which bounds every walk over them. */
#define DEEPEST_NESTING 2000

/* term.c */
const Term *term_now(Solver *solver);
/* samples_get, in memory that lasts as long as the solver. */
const Value *solver_sample(Solver *solver, const Type *type, const char *label, uint32_t n);
/* An hour earlier for side 0, an hour later for side 1. */
const Value *loose_now(Solver *solver, unsigned side);
/* NULL is absent. */
const Value *term_value(Solver *solver, const Term *term);
PathReading value_step(Arena *arena, const Type *type, const Value *value, const Segment *segment);
const Value *value_shift(Arena *arena, const Value *value, Number offset);

/* scene.c */
Scene scene_gather(Solver *solver, const Pred *pred, const TermScope *scope);
bool scene_is_constant(const Scene *scene);
/* Of the path's head among the heads; their count if it is none. */
uint32_t scene_place(const Scene *scene, const Path *path);
const Term *scene_head(const Scene *scene, const Path *path);
const Table *scene_table(const Scene *scene, const Entity *entity);
Truth scene_evaluate(Solver *solver, const Scene *scene, const Pred *pred, const Value *now);

/* scene_hash.c */
/* Hashes all that evaluation reads. Types count by address, so it holds only within one run. */
void pred_hash(Hash *hash, const Scene *scene, const Pred *pred);

/* judge.c */
/* On the variables' current values; unknown where it is blind, or unstable under CLOCK_LOOSE. */
Truth formula_judge(Solver *solver, const Formula *formula);
bool value_is_present(const Value *value);
/* As value_same, but timestamps by instant. */
Truth values_same(const Type *type, const Value *left, const Value *right);
bool values_compare(const Type *type, const Value *left, Comparison comparison, const Value *right);
