/* Evaluates paths, expressions and predicates in Kleene logic.
 *
 * Origins are honoured, so that synthesis can never rest a claim on a stand-in. A test of an open
 * value is unknown, unless both sides are that same value. A minted identity equals itself and
 * nothing else, and any other test of it is unknown. Clock values compare exactly with each other
 * and with `now`; against a fixed instant they are decided only if every real `now` between
 * REAL_NOW_EARLIEST and REAL_NOW_LATEST agrees. */
#pragma once

#include "model/origin.h"
#include "model/store.h"

#define REAL_NOW_EARLIEST 1672531200LL /* 2023-01-01, before any runner's clock */
#define REAL_NOW_LATEST 4102444800LL   /* 2100-01-01 */
/* What `now` stands for in synthesis: 2500-01-03, a Sunday. So far from every real instant that no
 * offset of up to a century is mistaken for one. */
#define SYNTHESIS_NOW 16725398400LL

typedef struct Binder {
    Name name;
    const Value *value;
    const struct Binder *outer;
} Binder;

/* Records are objects. A member that a position cannot read stays NULL. */
typedef struct Env {
    Arena *arena;
    const Value *input;
    const Value *caller;
    const Value *params;
    const Value *value;
    const Value *event;
    const Value *context;
    const Value *response;
    const Value *payloads; /* by event name */
    const Row *row;
    const Row *subject;
    const Binder *binders;
    Store store;
    const Value *now; /* a timestamp, of ORIGIN_CLOCK in synthesis; NULL without a clock */
} Env;

typedef enum Lack {
    LACK_PLAIN,
    LACK_UNWRITTEN, /* nothing wrote a required field */
    LACK_ATTRIBUTE, /* the variant does not have that attribute */
} Lack;

typedef struct PathReading {
    const Value *value; /* NULL where there is none */
    Lack lack;          /* why */
} PathReading;

PathReading eval_reading(const Env *env, const Path *path);
/* NULL where there is no value. Whatever lies inside an open value is open too. */
const Value *eval_path(const Env *env, const Path *path);
const Value *eval_operand(const Env *env, const Operand *operand);
/* False if the result is unknown; else *value is the result, or null for absent. */
bool eval_expr(const Env *env, const Expr *expr, const Value **value);
/* A NULL predicate is true. */
Truth eval_pred(const Env *env, const Pred *pred);
/* As a filter: an unknown that only absent Optionals cause is false. What stays unknown rests on an
 * open value or an unwritten required field. */
Truth eval_selects(const Env *env, const Pred *pred);
/* `where` and the test, over the env's store. */
Truth eval_row_set(const Env *env, const RowSet *row_set);
/* As sorting ranks two values of this type. False if their origins leave the order open. */
bool eval_rank(const Type *type, const Value *left, const Value *right, int *order);

static inline Truth truth_not(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? TRUTH_UNKNOWN : truth_of(truth == TRUTH_FALSE);
}

static inline Truth truth_and(Truth left, Truth right)
{
    if (left == TRUTH_FALSE || right == TRUTH_FALSE)
        return TRUTH_FALSE;
    return left == TRUTH_TRUE ? right : TRUTH_UNKNOWN;
}

static inline Truth truth_or(Truth left, Truth right)
{
    return truth_not(truth_and(truth_not(left), truth_not(right)));
}
