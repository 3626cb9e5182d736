/* What synthesis derives once from a specification and no patch can change. */
#pragma once

#include "model/model.h"
#include "suite/suite.h"

typedef LIST(Via) Vias;
typedef LIST(const Event *) Events;

typedef struct CommandEntry {
    Vias references;                /* required inputs that are refused unless they name a row */
    const Value *response_contract; /* `{fields, declarations}`, or NULL without a response */
    Events domain_events;
} CommandEntry;

/* An invariant, restated over the rows of one view. */
typedef struct ViewClaim {
    const View *view;
    const Expectation *expectation;
} ViewClaim;

typedef LIST(ViewClaim) ViewClaims;

typedef struct EntityEntry {
    const char *instance_name;
    Views views; /* those in scope, the most telling first */
    ViewClaims invariant_claims;
    Preds unpublished_invariants;
    bool *is_shown;           /* per slot: a view in scope projects or aggregates it */
    Outcomes deleters;        /* of the one row that an input names */
    Outcomes *readers;        /* per slot: the branches whose `when_subject` or row set reads it */
    Outcomes *set_writers;    /* per slot: the branches that write it in each row of a set */
    Outcomes addressers;      /* those that have one of its rows as their subject */
    const Command *clockwork; /* see walk.h; NULL for most */
} EntityEntry;

/* A place in a view's rows that holds a type with invariants. */
typedef struct TypePosition {
    const Type *type;
    const char *path;
    const View *view;
    ViewClaims claims;
} TypePosition;

typedef struct Catalog {
    const Shape **event_shapes;
    Bindings *escalators; /* per event; a patch may drop one and never adds one */
    CommandEntry *commands;
    EntityEntry *entities;
    LIST(TypePosition) type_positions;
    const Value *now;
    bool reads_clock; /* false means that no mutant does either */
} Catalog;

const Catalog *catalog_build(Arena *arena, const Model *model, const Component *scope);
bool view_is_in_scope(const View *view, const Component *scope);
bool view_is_granted(const View *view, const Actor *actor);
/* The instant this long after a scenario's start. */
const Value *clock_value(Arena *arena, int64_t seconds);
bool guard_reads_now(const Guard *guard);
/* Restates the entities' and types' invariants over the views that publish what they read. */
void catalog_add_claims(Arena *arena, const Spec *spec, Catalog *catalog);
