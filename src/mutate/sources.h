/* Edits of one value source, wherever it stands. */
#pragma once

#include "mutate/search.h"

typedef struct SourcePlace {
    Site site;
    const Rule *rule;
    const Assignment *assignment;
    const Entity *written; /* the entity whose field is the target, or NULL */
    const Entity *row;     /* what `{changed: f}` or `{subject: f}` reads, or NULL */
    bool is_own_write;     /* an entry of the outcome's own `sets`, and no member inside one */
} SourcePlace;

typedef LIST(SourcePlace) SourcePlaces;

/* A place below `base` for each assignment. With `opens_structs`, a nested mapping gives its
 * members instead, as `<field>.<member>`. */
void source_places_add(SiteSearch *search, SourcePlaces *places, SourcePlace base,
                       Assignments assignments, bool opens_structs);
/* `<field>: <source>`. */
const char *source_place_display(SiteSearch *search, const SourcePlace *place);

bool source_reads(const Source *source, Root root);
const Source *source_of_field(Arena *arena, Root root, const Field *field);
/* A8b's first literal that fits the place, or NULL. */
const Source *source_probe_literal(SiteSearch *search, const SourcePlace *place);
/* Any literal that fits the place, other than the one it has; or NULL. */
const Source *source_other_literal(SiteSearch *search, const SourcePlace *place);
/* Another field of the record that the place reads, of the same type; or NULL. */
const Source *source_sibling(SiteSearch *search, const SourcePlace *place);

/* Adds the mutant that reads `source` instead; without one, lists the site as unmutated. */
void mutate_source_to(SiteSearch *search, const SourcePlace *place, const Source *source);
/* The same with a sibling, or else a literal. A generated value is open, and so no site. */
void mutate_source(SiteSearch *search, const SourcePlace *place);
