/* Paths, predicates and expressions, fully resolved and typed. Nodes are immutable, so an edit
 * copies the nodes from the root down to the one it changes. */
#pragma once

#include "model/type.h"

typedef enum Truth { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

static inline Truth truth_of(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

typedef enum Root {
    ROOT_INPUT,
    ROOT_CALLER,
    ROOT_PARAM,
    ROOT_ROW,     /* the row that bare names mean at this position; also `{changed: f}` */
    ROOT_SUBJECT, /* `subject.` and `{subject: f}` */
    ROOT_VALUE,   /* a newtype's `value` (no head), or a member of a struct */
    ROOT_BINDER,  /* a quantifier's or `each`'s element, or a selection's `item`; head names it */
    ROOT_EVENT,
    ROOT_CONTEXT,
    ROOT_HOST_CONTEXT,
    ROOT_HOST_READ,
    ROOT_RESPONSE,
    ROOT_PAYLOAD, /* head is an emitted event's name, and the first segment its field */
} Root;

typedef enum SegmentKind {
    SEGMENT_MEMBER, /* of a struct, of a bound row, or a union's tag or content */
    SEGMENT_ELEMENT,
    SEGMENT_COUNT,
    SEGMENT_UTF8_BYTES,
    SEGMENT_ATTRIBUTE, /* of an enum variant; stays in the tree so that it prints as written */
    SEGMENT_REFERENCE, /* slot `index` of the `entity` row that the value so far identifies */
} SegmentKind;

typedef struct Segment {
    SegmentKind kind;
    Name name;
    uint32_t index; /* the member's, element's, attribute's or slot's */
    const Entity *entity;
    const Type *type; /* of the result */
} Segment;

typedef struct Path {
    Root root;
    Name head;      /* the field of the root */
    uint32_t index; /* its place among the root's fields; for a row, its slot */
    const Type *head_type;
    LIST(Segment) segments;
    const Type *type; /* of the last part, as declared */
    const char *text; /* as written */
} Path;

typedef enum ExprKind {
    EXPR_LITERAL, /* durations are text, typed Duration */
    EXPR_PATH,
    EXPR_NEGATE,
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_ROUND,
    EXPR_ABS,
    EXPR_MIN,
    EXPR_MAX,
    EXPR_COALESCE,
    EXPR_SHA256,
    EXPR_BASE64URL,
    EXPR_ASCII,
} ExprKind;

typedef struct Expr {
    ExprKind kind;
    const Type *type;
    const Value *literal;
    const Path *path;
    const struct Expr *left; /* the only operand of a unary form */
    const struct Expr *right;
    unsigned places;
    Rounding rounding;
    const char *text; /* as written */
} Expr;

typedef enum OperandKind {
    OPERAND_LITERAL,
    OPERAND_PATH,
    OPERAND_OFFSET, /* path + offset */
    OPERAND_NOW,    /* now + offset */
    OPERAND_EXPR,   /* `coalesce` and the digests */
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    const Value *literal;
    const Path *path;
    Wide offset; /* units, or seconds for a Timestamp */
    char unit;   /* `s`, `m` or `h` as written; `offset` is a multiple of it. 0 for an Integer */
    const Expr *expr;
} Operand;

typedef enum Comparison { CMP_EQ, CMP_NE, CMP_LT, CMP_LE, CMP_GT, CMP_GE } Comparison;

typedef enum TextTest {
    TEXT_EQUALS, /* any of `values`; with `folds_case` or `trims` */
    TEXT_STARTS_WITH,
    TEXT_ENDS_WITH,
    TEXT_CONTAINS,
} TextTest;

typedef struct Window {
    uint8_t days;       /* bit 0 is Monday */
    uint16_t from, to;  /* minutes into the day */
    int16_t utc_offset; /* minutes */
} Window;

typedef enum PredKind {
    PRED_ALWAYS,
    PRED_NEVER,
    PRED_ALL,      /* children */
    PRED_ANY,      /* children */
    PRED_NOT,      /* one child */
    PRED_COMPARE,  /* left, comparison, right */
    PRED_TRUTHY,   /* left.path */
    PRED_DEFINED,  /* left.path */
    PRED_ANY_OF,   /* left.path, values */
    PRED_NONE_OF,  /* left.path, values */
    PRED_TEXT,     /* left.path, text_test; `values` for TEXT_EQUALS, else `right` */
    PRED_FORALL,   /* left.path or over_rows, binder, one child */
    PRED_EXISTS,   /* the same */
    PRED_DISTINCT, /* left.path, binder; right.path is `by`, or NULL */
    PRED_WINDOW,   /* left (a path or now), window */
} PredKind;

typedef struct Yaml Yaml;

struct Pred {
    PredKind kind;
    Comparison comparison;
    TextTest text_test;
    bool folds_case;
    bool trims;
    bool compares_instants;
    Operand left;
    Operand right;
    Values values;
    Preds children;
    Name binder;
    const Entity *over_rows; /* the binder is then an object of the row's slots */
    Window window;
    Span span; /* of the YAML that spells this node */
    /* That YAML; NULL for a node that an edit made. For one entry of several in a mapping, the span
     * is the entry and this is its value. The parts of a compact `not x` share one scalar. */
    const Yaml *node;
};

/* These simplify exactly as the language does, and no further. */
const Pred *pred_constant(bool truth);
const Pred *pred_not(Arena *arena, const Pred *child);
const Pred *pred_connective(Arena *arena, PredKind kind, Preds children);
/* A copy of `root` in which the node `old`, found by address, is `replacement`. No simplifying. */
const Pred *pred_replace(Arena *arena, const Pred *root, const Pred *old, const Pred *replacement);
/* Every node in pre-order, through connectives, negations and quantifier bodies. */
void pred_collect(Arena *arena, const Pred *root, Preds *nodes);

typedef LIST(const Path *) Paths;
void pred_collect_paths(Arena *arena, const Pred *root, Paths *paths);
void expr_collect_paths(Arena *arena, const Expr *expr, Paths *paths);
bool pred_reads_now(const Pred *root);
/* It reads a text's `count` or `utf8_bytes`. */
bool pred_measures_text(const Pred *root);
bool pred_equal(const Pred *left, const Pred *right);
bool expr_equal(const Expr *left, const Expr *right);
bool path_equal(const Path *left, const Path *right);
/* Names and types count by address, so it holds within one run. */
void segment_hash(Hash *hash, const Segment *segment);
/* The type of the operand's value: type_base of a path's, Timestamp for `now`; NULL for a literal.
 */
const Type *operand_type(const Operand *operand);

bool comparison_is_ordering(Comparison comparison);
/* Whether it holds when the left side compares to the right as `order` does to zero. */
bool comparison_holds(Comparison comparison, int order);
/* `<` and `<=` change places, as do `>` and `>=`, and `==` and `!=`. */
Comparison comparison_toggled(Comparison comparison);
/* What holds when this one does not; what holds with the sides exchanged. */
Comparison comparison_negated(Comparison comparison);
Comparison comparison_mirrored(Comparison comparison);
const char *comparison_symbol(Comparison comparison);
const char *comparison_keyword(Comparison comparison);
