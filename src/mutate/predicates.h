/* Edits of one predicate, wherever it stands. Each adds a mutant for every node that it applies to,
 * numbered in pre-order (A21). */
#pragma once

#include "mutate/search.h"

typedef struct PredPlace {
    Site site;
    const Rule *rule;
    const char *key; /* as the specification spells it */
    const Pred *root;
} PredPlace;

/* At the place's own id. */
void mutate_negation(SiteSearch *search, const PredPlace *place);
/* `<n>`, and `<n>-outward` if asked. */
void mutate_orderings(SiteSearch *search, const PredPlace *place, bool moves_bounds);
/* `equality-<n>`. */
void mutate_equalities(SiteSearch *search, const PredPlace *place);
/* `<n>`. */
void mutate_connectives(SiteSearch *search, const PredPlace *place);
/* `<prefix><n>`. */
void mutate_conjuncts(SiteSearch *search, const PredPlace *place, const char *prefix);
void mutate_text_tests(SiteSearch *search, const PredPlace *place, const char *prefix);
/* For a predicate that picks rows or events: `negate`, `<n>`, `drop-<n>` and `text-<n>`. */
void mutate_selector(SiteSearch *search, const PredPlace *place);
