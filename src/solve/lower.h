/* Lowers a problem to a circuit.
 *
 * A symbol stands for a value of any type, and is opened only as far as something reads it. Every
 * part that is opened brings its type's invariants with it. */
#pragma once

#include "solve/numbers.h"
#include "solve/problem.h"
#include "solve/texts.h"

/* The years 0000 to 9999. */
#define FIRST_INSTANT (-62167219200LL)
#define END_OF_INSTANTS 253402300800LL

typedef enum SymbolKind {
    SYMBOL_CONSTANT,
    SYMBOL_FREE,
    SYMBOL_CASES,  /* exactly one holds */
    SYMBOL_RECORD, /* a struct or a row, of terms */
    SYMBOL_BLIND,
} SymbolKind;

/* How a free symbol holds its value. */
typedef enum Family {
    FAMILY_BOOLEAN, /* `flag`; it is read through its view */
    FAMILY_NUMBER,  /* `cell` + `offset` */
    FAMILY_INSTANT, /* the same, in seconds */
    FAMILY_ENUM,    /* `cell` is the variant's index */
    FAMILY_TEXT,    /* `cell` */
    FAMILY_STRUCT,  /* `parts` */
    FAMILY_LIST,    /* `cell` is the count, and `parts` are the elements */
    FAMILY_MAP,     /* as a list of its values, and `token` */
    FAMILY_TOKEN,   /* Json and unions: `token` alone */
} Family;

typedef struct Case {
    Literal when;
    Symbol *symbol;
} Case;

typedef LIST(Case) Cases;

/* Quantifiers see only the first `room` elements, while the count is unbounded. That loses no model
 * if there is room for the elements that are named and for one witness per existential test. */
typedef struct Occupancy {
    uint32_t room;
    uint32_t named;
    uint32_t witnesses;
    uint32_t claimed_tails;
    bool is_quantified;
} Occupancy;

struct Symbol {
    SymbolKind kind;
    Family family;
    Spelling spelling;
    bool lacks_attribute; /* an absent constant of which tests are false, not unknown */
    bool is_clock;
    uint32_t depth;
    const Type *type;
    const Value *value; /* a constant; the value that a free symbol starts from, or NULL */
    Literal present;
    Literal plain;  /* neither minted nor open */
    Literal minted; /* then `alias` is its number */
    Literal given;  /* its own share of `present` */
    Literal flag;   /* a Boolean's value; whether a timestamp is a clock value */
    Cell *cell;
    Cell *alias;
    Cell *token; /* numbers a whole value, or the spelling of a timestamp */
    const Number *offset;
    const Value *preferred;
    /* Parts of one minted value are open, yet equal if they are taken from it by the same step. */
    const Symbol *whole;
    Hash step;
    Symbol *view;     /* what readers of a free symbol see */
    Symbol *clock;    /* a timestamp's other reading */
    Symbol *sizes[2]; /* its count and its byte length */
    LIST(Symbol *) parts;
    Cases tails; /* a list's shared tails */
    Cases cases;
    const Term *const *terms;
    Occupancy occupancy;
};

/* Minted values that fit one type, by their numbers, which start at 1. */
typedef struct Pool {
    const Type *type;
    Indexes numbers;
} Pool;

typedef struct Lowering {
    Solver *solver;
    Engine *engine;
    Arena *arena;
    uint32_t room;
    uint64_t nested_bodies;
    bool has_tails; /* an existential test may be met by an element that has no room */
    LIST(Term *) variables;
    LIST(Symbol *) lists;
    Literals manners; /* preferences of our own, which come before the caller's */
    Literals habits;  /* preferences of our own, which yield to the caller's */
    Values identities;
    Map identity_numbers;
    LIST(Pool) pools;
    Map tokens;
    Map variants;
    Map digests;
} Lowering;

/* A Kleene truth value. Where `decided` fails, none of the three may be relied on. */
typedef struct Kleene {
    Literal yes;
    Literal no;
    Literal decided;
} Kleene;

typedef struct Kleenes {
    Literals yes;
    Literals no;
    Literals decided;
} Kleenes;

/* "Evaluates to `truth`", or its denial. */
typedef struct Want {
    bool truth;
    bool is_denied;
} Want;

/* variable.c */
void lowering_number_identities(Lowering *lowering);
/* 0 if the value is not minted. */
uint32_t identity_number(const Lowering *lowering, const Value *value);
Symbol *variable_open(Lowering *lowering, const Type *type, const Value *preferred,
                      Spelling spelling);
/* Opens every part whose preferred value is not of its type. */
void variable_open_unfit(Lowering *lowering, Symbol *symbol);
Symbol *variable_part(Lowering *lowering, Symbol *whole, uint32_t index);
/* For a proof: a fresh element somewhere past the list's room, and whether there is one. */
Case variable_tail(Lowering *lowering, const Symbol *list);
/* NULL if the value that it starts from has no such part. */
const Value *preferred_part(const Symbol *whole, uint32_t index);
/* -1 if the enum has no such variant. */
int64_t variant_index(Lowering *lowering, const Type *type, const Value *value);
/* The values that a type's tokens stand for; tokens past them are fresh values. */
Values *token_table(Lowering *lowering, const Type *type);
Cell *token_cell(Lowering *lowering, Symbol *symbol);
Literal token_is(Lowering *lowering, Symbol *symbol, const Value *value);

/* symbol.c */
Symbol *symbol_new(Lowering *lowering, SymbolKind kind, const Type *type);
Symbol *symbol_constant(Lowering *lowering, const Type *type, const Value *value);
Symbol *symbol_cases(Lowering *lowering, const Type *type, Cases cases);
void cases_add(Lowering *lowering, Cases *cases, Literal when, Symbol *symbol);
Symbol *symbol_of_term(Lowering *lowering, const Term *term);
Hash step_of(SegmentKind kind, uint32_t index);
/* Any segment but a reference. */
Symbol *symbol_step(Lowering *lowering, Symbol *symbol, const Segment *segment);
Symbol *symbol_member(Lowering *lowering, Symbol *symbol, const Field *field);
Symbol *symbol_shift(Lowering *lowering, Symbol *symbol, Number offset);
Symbol *symbol_coalesce(Lowering *lowering, Symbol *first, Symbol *second);
Symbol *symbol_digest(Lowering *lowering, Symbol *symbol, const Expr *expr);
/* A free enum as one case per variant. */
Symbol *symbol_variants(Lowering *lowering, Symbol *symbol);
/* Surely absent; for any symbol but cases. */
Literal symbol_absent(const Symbol *symbol);

/* kleene.c */
Kleene kleene_constant(Truth truth);
Kleene kleene_exactly(Literal literal);
Kleene kleene_blind(Lowering *lowering);
Kleene kleene_not(Kleene answer);
Kleene kleene_and(Lowering *lowering, Kleene left, Kleene right);
/* The answer where the condition holds, and unknown elsewhere. */
Kleene kleene_if(Lowering *lowering, Literal condition, Kleene answer);
/* Joins answers that are unknown wherever the other is not. */
Kleene kleene_merge(Lowering *lowering, Kleene left, Kleene right);
/* The same for many, each under its own condition. */
void kleenes_add(Lowering *lowering, Kleenes *answers, Literal condition, Kleene answer);
Kleene kleenes_merge(Lowering *lowering, Kleenes answers);
Literal kleene_is(Lowering *lowering, Kleene answer, Want want);

/* compare.c */
/* A leaf with two operands: a comparison or a text test. */
Kleene test_pair(Lowering *lowering, const Pred *pred, Symbol *left, Symbol *right);
/* As formula_compare; only `yes` means anything. */
Kleene test_rank(Lowering *lowering, Symbol *left, Comparison comparison, Symbol *right);
Kleene test_same(Lowering *lowering, Symbol *left, Symbol *right);
/* False unless the symbol is a free text or a text constant. */
bool symbol_as_text(const Symbol *symbol, TextSide *side);
TextCheck text_check_of(const Pred *pred);

/* single.c */
/* A leaf with one operand. */
Kleene test_single(Lowering *lowering, const Pred *pred, Symbol *symbol);
Kleene test_defined(Lowering *lowering, Symbol *symbol);

/* lower.c */
Literal lower_formula(Lowering *lowering, const Formula *formula, bool is_denied);
/* The invariant is not false of the symbol. */
Literal lower_invariant(Lowering *lowering, const Pred *invariant, Symbol *self);

/* witness.c */
/* A free symbol's value in the engine's last solution, in the solver's arena. NULL if it has none
 * that can be written down. */
const Value *witness_value(Lowering *lowering, Symbol *symbol);
