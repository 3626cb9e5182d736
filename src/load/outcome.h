/* The parts of one outcome, and the value sources that outcomes and bindings share. */
#pragma once

#include "load/scope.h"

/* An outcome being read. Its action and instance, and its command's subject, are already known. */
typedef struct Branch {
    Loader *loader;
    Outcome *outcome;
    const Yaml *node;
    Outcomes siblings;     /* as declared, with this one */
    const Entity *subject; /* of the existing row that it reads or acts on; may be NULL */
    bool subject_is_unreadable;
    Scope scope; /* in which every path has a prefix */
} Branch;

Strings outcome_names(Arena *arena, Outcomes outcomes);
void load_action(Loader *loader, Outcome *outcome, const Yaml *node);
const Guard *load_guard(const Branch *branch);
const Result *load_result(const Branch *branch);
const Effect *load_effect(const Branch *branch, const Result *result);
/* False, after reporting, if there is no existing row for `key` to read. */
bool load_needs_subject(const Branch *branch, Span span, Fault fault, const char *key);
/* `input.f`, or a stored field of the subject. False after an error. */
bool load_via(const Branch *branch, const Yaml *node, Via *via);
/* The reference that a row of `holder` keeps in the field that `node` names. */
bool load_row_via(Loader *loader, const Entity *holder, const Yaml *node, Via *via);

/* Where value sources are read. */
typedef struct SourceSite {
    Loader *loader;
    const Scope *scope;
    const Branch *branch; /* NULL in a binding */
    bool is_write;
    bool is_per_row;
} SourceSite;

const Source *load_source(const SourceSite *site, const Yaml *node, const Type *target);
/* `{related: ...}`, given what is under that key. */
bool load_related_source(const Branch *branch, const Scope *scope, const Yaml *node,
                         Source *source);
Assignment load_assignment(const YamlEntry *entry, const Field *target, const Source *source);
Assignments load_assignments(const SourceSite *site, const Yaml *map, Fields targets, Name owner);
/* `order_by` over these fields. */
SortKeys load_sort_keys(Loader *loader, const Yaml *list, Fields fields, Name owner);
