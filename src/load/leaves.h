/* The leaves of a predicate: what a test of one fact may compare it with. Each reader gives NULL
 * after an error, and leaves the node's position to its caller. */
#pragma once

#include "load/scope.h"

/* Where a predicate is being read. */
typedef struct Site {
    Loader *loader;
    const Scope *scope;
    Span span;
} Site;

const Pred *leaf_keep(const Site *site, Pred pred);
/* Gives a new node the site as its span, and `node` as its YAML; NULL for NULL. */
const Pred *leaf_placed(const Site *site, const Pred *pred, const Yaml *node);
const Pred *leaf_unparsable(const Site *site, const char *problem);
const Pred *leaf_null_comparison(const Site *site, const char *fact);
bool leaf_is_null_spelling(const char *text);
const char *leaf_trim(const Site *site, const char *text, size_t length);

bool leaf_fact(const Site *site, const char *text, Operand *operand);
/* A comparison's left side: a path or a call. */
bool leaf_left_text(const Site *site, const char *text, Operand *left);
bool leaf_left_node(const Site *site, const Yaml *node, Operand *left);

const Pred *leaf_compare_text(const Site *site, Operand left, Comparison comparison,
                              const char *right);
const Pred *leaf_compare_node(const Site *site, Operand left, Comparison comparison,
                              const Yaml *right);
/* `fact: value`, where the value is never a fact. */
const Pred *leaf_equals_literal(const Site *site, Operand left, const Yaml *value);
const Pred *leaf_membership(const Site *site, PredKind kind, Operand left, const Yaml *values);
const Pred *leaf_truthy(const Site *site, Operand fact);
const Pred *leaf_defined(const Site *site, Operand fact, bool is_defined);
/* `starts_with` and its kin; with `trims` also `equals` and `in`. */
bool leaf_is_text_operator(const char *name, bool trims);
const Pred *leaf_text_test(const Site *site, Operand fact, const YamlEntry *test, bool trims);
const Pred *leaf_window(const Site *site, const Yaml *node);
