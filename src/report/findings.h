/* What a reviewer should be shown: whatever blocks exit 0, and what would but for an accepted entry
 * or `--allow`. */
#pragma once

#include "report/notes.h"

/* The gravest first. */
typedef enum FindingKind {
    FINDING_SURVIVED,
    FINDING_REJECTED_ENTRY,
    FINDING_UNWITNESSED,
    FINDING_INCONCLUSIVE,
    FINDING_UNAVAILABLE,
    FINDING_STILLBORN, /* these two only under `--fail-on-unmutated` */
    FINDING_UNMUTATED,
    FINDING_KIND_COUNT,
} FindingKind;

typedef struct Finding {
    FindingKind kind;
    const char *id;
    const char *text; /* the change, or what is unaudited or wrong */
    const char *domain;
    Location location;
    Notes notes;
    bool blocks;
} Finding;

typedef LIST(Finding) Findings;

/* By kind, then by id. */
Findings findings_of(Arena *arena, const AuditResult *result);
const char *finding_kind_name(FindingKind kind);
const char *finding_kind_meaning(FindingKind kind);
/* It makes the exit status 1, where the others make it 3. */
bool finding_kind_fails(FindingKind kind);
/* Its text and its notes, as printable lines. */
const char *finding_message(Arena *arena, const Finding *finding);
