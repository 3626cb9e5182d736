/* What the classes share while they look for sites. */
#pragma once

#include "mutate/mutate.h"

/* One class's pass over one specification. */
struct SiteSearch {
    Arena *arena;  /* of the sites */
    Arena scratch; /* for validating one candidate */
    const Spec *spec;
    const Model *model; /* unedited */
    const MutationClass *class;
    Sites sites;
    Map fields_by_type;
};

/* A site under construction has, as its `id`, the part after the class. */
Site site_at_outcome(SiteSearch *search, const Outcome *outcome);
Site site_at_transition(SiteSearch *search, const Transition *transition);
Site site_at_view(const View *view);
Site site_at_binding(const Binding *binding);
Site site_below(SiteSearch *search, Site site, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

void search_add_mutant(SiteSearch *search, Site site, Patch patch, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void search_add_unmutated(SiteSearch *search, Site site, const char *reason, const char *format,
                          ...) __attribute__((format(printf, 4, 5)));
void search_add_unavailable(SiteSearch *search, Site site, const char *reason,
                            const char *unaudited);

Patch search_patch(SiteSearch *search, const Rule *rule, const void *replacement);
bool search_compiles(SiteSearch *search, Patch patch);
/* The first field of exactly this type that is not called `except`, or NULL. */
const Field *search_sibling(SiteSearch *search, Fields fields, const Type *type, Name except);

/* The rule with one of its whole predicates, found by address, replaced. */
Patch patch_predicate(SiteSearch *search, const Rule *rule, const Pred *old, const Pred *new);
/* The rule with a new source for one assignment, found by address at any depth. NULL drops it. */
Patch patch_assignment(SiteSearch *search, const Rule *rule, const Assignment *old,
                       const Source *source);

/* Equal for lists that have the same names and types, in any order. */
Hash fields_signature(Fields fields);
/* The assignments whose targets `fields` has too, by name and type, aimed at those. */
Assignments assignments_rekeyed(Arena *arena, Assignments assignments, Fields fields);

/* The slots that a view, guard, invariant, relation or value source reads, keyed by address. */
Map index_read_slots(Arena *arena, const Model *model);
/* As `on_failure` spells it. */
const char *policy_key(PolicyKind kind);
