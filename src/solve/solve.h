/* Finds values that satisfy predicates, or proves that there are none.
 *
 * A problem has typed variables, terms over them, required formulas and preferred ones. Formulas
 * are two-valued: a predicate enters as "evaluates to this truth". Answers depend on the problem
 * alone, and searches are bounded by counts. Everything lives in the solver's arena. */
#pragma once

#include "model/eval.h"
#include "model/model.h"
#include "model/samples.h"

typedef struct Solver Solver;
typedef struct Term Term;
typedef struct Formula Formula;

typedef LIST(const Formula *) Formulas;

typedef enum SolveAnswer {
    SOLVE_WITNESS,
    SOLVE_NONE, /* a proof: no well-typed values of any size satisfy the required formulas */
    SOLVE_UNKNOWN,
} SolveAnswer;

/* `now` is a term of its own. For a witness it is SYNTHESIS_NOW; a timestamp that has to differ
 * from its preferred value to compare with it comes out as ORIGIN_CLOCK. A problem that neither
 * reads `now` nor holds a clock value has fixed instants only. */
typedef enum SolveClock {
    CLOCK_LOOSE, /* every comparison with `now` holds with an hour to spare either way */
    CLOCK_HELD,  /* exact */
    CLOCK_ANY,   /* for proofs: `now` is any instant, and values are plain */
} SolveClock;

Solver *solver_new(Arena *arena, SolveClock clock);

/* Answers that took a search, kept by one thread for problems over the types of one specification.
 * Zero is ready for use. */
typedef struct Answers {
    Arena arena;
    Map known;
} Answers;

/* Spares the solver work that another has done. No answer changes. */
void solver_share(Solver *solver, Samples *samples, Answers *answers);
/* An offset that leaves the years 0000 to 9999 then still has a value. */
void solver_extend_calendar(Solver *solver);

typedef enum Spelling {
    SPELL_INPUT,   /* may equal a minted constant at any depth, and a clock value at the top */
    SPELL_LITERAL, /* plain JSON only, such as a caller's attribute */
} Spelling;

/* Any value of the type, type invariants included. Every part keeps its `preferred` value where
 * it can, and otherwise takes the nearest that will do. `preferred` may be NULL or absent. An open
 * one can be kept, but only whole. */
const Term *term_variable(Solver *solver, const Type *type, const Value *preferred,
                          Spelling spelling);
/* NULL is a field that nothing wrote. Origins count as they do in eval.h. */
const Term *term_constant(Solver *solver, const Type *type, const Value *value);
/* A value about which every test is unknown, except that it is defined if its type is required. */
const Term *term_opaque(Solver *solver, const Type *type);
/* Follows the path's segments from the term that stands for its head. */
const Term *term_follow(Solver *solver, const Term *head, const Path *path);
/* A number or timestamp plus a constant. */
const Term *term_offset(Solver *solver, const Term *term, Number offset);
/* One term per member, in declared order. */
const Term *term_struct(Solver *solver, const Type *type, const Term *const *members);
/* `first` where the condition holds, else `second`. */
const Term *term_choice(Solver *solver, const Formula *condition, const Term *first,
                        const Term *second);
/* `first` where it is present, else `second`. */
const Term *term_else(Solver *solver, const Term *first, const Term *second);

/* Supplies the terms that paths start from; asked lazily, and maybe more than once. The solver
 * itself binds quantifiers' elements. `rows` gives each row of an entity that a quantifier, a row
 * set or a reference ranges over, as the scope in which ROOT_ROW is that row; without it, an answer
 * that depends on them is SOLVE_UNKNOWN. A scope is not used after the call that it is passed to.
 */
typedef struct TermScope {
    const Term *(*head)(const struct TermScope *scope, const Path *path);
    size_t (*rows)(const struct TermScope *scope, const Entity *entity,
                   const struct TermScope *const **rows);
    void *context;
    int64_t seconds_later; /* how far this scope's `now` lies past the problem's */
} TermScope;

const Formula *formula_pred(Solver *solver, const Pred *pred, const TermScope *scope, Truth truth);
const Formula *formula_row_set(Solver *solver, const RowSet *row_set, const TermScope *scope,
                               Truth truth);
const Formula *formula_constant(bool truth);
const Formula *formula_not(Solver *solver, const Formula *formula);
const Formula *formula_and(Solver *solver, const Formula *left, const Formula *right);
const Formula *formula_or(Solver *solver, const Formula *left, const Formula *right);
const Formula *formula_all(Solver *solver, Formulas formulas);
const Formula *formula_any(Solver *solver, Formulas formulas);
const Formula *formula_at_least(Solver *solver, Formulas formulas, uint32_t count);
/* A fresh Boolean unknown. */
const Formula *formula_flag(Solver *solver);
const Formula *formula_present(Solver *solver, const Term *term);
/* Both are present, and the comparison is true. Orderings rank as eval_rank does, so they also
 * serve enums and Booleans. */
const Formula *formula_compare(Solver *solver, const Term *left, Comparison comparison,
                               const Term *right);
/* Certainly the same value, or certainly not, for terms of any type; absent is a value here. */
const Formula *formula_same(Solver *solver, const Term *left, const Term *right);
const Formula *formula_differ(Solver *solver, const Term *left, const Term *right);

/* A digest cannot be inverted, so a witness tries only its argument's preferred value and these. */
void solver_suggest_preimage(Solver *solver, const Value *text);

void solver_require(Solver *solver, const Formula *formula);
/* Kept if it can hold together with all that is required and all earlier kept preferences. */
void solver_prefer(Solver *solver, const Formula *formula);
/* May be called again after more is required or preferred. A witness has been confirmed by the
 * evaluator on every predicate that the formulas name. */
SolveAnswer solver_solve(Solver *solver);
/* Drops everything required and preferred since the mark, so that terms serve many questions. */
size_t solver_mark(const Solver *solver);
void solver_rewind(Solver *solver, size_t mark);

/* In the latest witness. Absent is null. The value lives in the solver's arena, or is shared with
 * a preferred value or a constant. */
const Value *solver_value(Solver *solver, const Term *term);
bool solver_holds(Solver *solver, const Formula *formula);
