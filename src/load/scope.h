/* What a position in a specification can read, and the readers of paths, predicates and
 * expressions there. Each gives NULL after an error. */
#pragma once

#include "load/loader.h"

typedef struct Bound {
    Name name;
    const Type *type;
    const struct Bound *outer;
} Bound;

typedef struct Scope {
    const Fields *fields[ROOT_PAYLOAD + 1]; /* NULL for a root that cannot be read here */
    Root bare_root;                         /* what a name without a prefix means */
    const Type *value;                      /* a newtype's `value` */
    const Command *command;                 /* whose caller `caller.` reads */
    const Result *payloads;                 /* whose events `payload.` reads */
    const Bound *binders;
    bool has_now;
    bool lacks_subject;      /* there is one, but it is unreadable */
    bool follows_references; /* `<reference>.<field>` */
    bool is_untyped;         /* any path is allowed, and has the unknown type */
    bool is_canonical;       /* as a suite writes it: a word without a dot is never a field */
} Scope;

/* The same scope, with bare names reading a row of the entity. */
Scope scope_over_rows(Scope scope, const Entity *entity);
const Bound *scope_binder(const Scope *scope, const char *name);
/* Whether the word is a field that needs no prefix here. */
bool scope_has_bare(const Scope *scope, const char *word);

bool is_path_spelling(const char *text);
const Path *load_path(Loader *loader, const Scope *scope, const char *text, Span span, Fault fault);
/* The same, reporting nothing. */
const Path *load_path_if_any(Loader *loader, const Scope *scope, const char *text);
/* The type of what a source reads there: Optional if the way to it may be absent. */
const Type *load_reached_type(Loader *loader, const Path *path);

const Pred *load_predicate(Loader *loader, const Scope *scope, const Yaml *node);
Preds load_invariants(Loader *loader, const Scope *scope, const Yaml *list);

const Expr *load_expression(Loader *loader, const Scope *scope, const char *text, Span span);
/* An expression that gives a value of `target`. */
const Expr *load_expression_for(Loader *loader, const Scope *scope, const Yaml *node,
                                const Type *target);
