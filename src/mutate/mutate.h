/* The mutation classes: where each finds its sites, what it edits, and how it says so. */
#pragma once

#include "model/model.h"

typedef struct Site Site;
typedef struct SiteSearch SiteSearch;

/* Bytes [span.start, span.end) of a source file become `text`. */
typedef struct SourceEdit {
    Span span;
    const char *text;
} SourceEdit;

typedef LIST(SourceEdit) SourceEdits; /* in order of file and offset, and not overlapping */

typedef struct MutationClass {
    const char *name;
    const char *summary;
    bool is_default; /* one of the fourteen that the `ess` documents know */
    bool edits_grants;
    void (*find_sites)(SiteSearch *search);
} MutationClass;

/* In canonical order, the fourteen first. */
size_t mutation_class_count(void);
const MutationClass *mutation_class_at(size_t index);
const MutationClass *mutation_class_find(const char *name);

typedef enum SiteKind { SITE_MUTANT, SITE_UNMUTATED, SITE_UNAVAILABLE } SiteKind;

struct Site {
    SiteKind kind;
    const MutationClass *class;
    const char *id;
    Span span;
    const Domain *domain; /* NULL for a binding */
    /* What it lies in; those that do not apply are NULL. A swap's `outcome` is its first. */
    const Command *command;
    const Outcome *outcome;
    const Outcome *second;
    const Transition *transition;
    const View *view;
    const Binding *binding;
    const Actor *actor;
    const Event *event;
    const Field *field;
    uint32_t position; /* of the sort key */
    /* A mutant's. */
    const char *change;
    Patch patch;
    /* An unmutated or unavailable site's. */
    const char *reason;
    const char *unaudited;
};

typedef LIST(const Site *) Sites;
typedef LIST(const MutationClass *) MutationClasses;

/* In byte order of id. */
Sites mutate_sites(Arena *arena, const Spec *spec, MutationClasses classes, unsigned jobs);
/* The site with this id, in any class; else NULL, with the nearest id if there is one. */
const Site *mutate_find(Arena *arena, const Spec *spec, const char *id, const char **nearest);
/* NULL if the mutant compiles, else its first error. */
const Diag *mutant_refusal(Arena *arena, const Spec *spec, const Site *site);
/* An unavailable site's `unaudited`, which the format fixes byte for byte (D11). */
const char *unavailable_sentence(Arena *arena, const char *event, const char *command);
/* A60. */
bool site_belongs_to(const Site *site, const Component *component);
/* The smallest change to the source text that loads as this mutant. */
SourceEdits mutant_source_edits(Arena *arena, const Spec *spec, const Site *site);
/* The file's bytes with its edits applied, in the encoding that it came in. */
const char *source_edits_apply(Arena *arena, const SourceFile *file, SourceEdits edits,
                               size_t *length);
/* A unified diff of the files that the edits touch. */
const char *source_edits_diff(Arena *arena, SourceEdits edits);
