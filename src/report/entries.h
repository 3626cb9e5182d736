/* Every mutant, listed site and rejected accepted entry in one shape, the gravest first. */
#pragma once

#include "report/notes.h"

typedef enum EntryKind {
    ENTRY_SURVIVED,
    ENTRY_REJECTED,
    ENTRY_UNWITNESSED,
    ENTRY_INCONCLUSIVE,
    ENTRY_UNAVAILABLE,
    ENTRY_KILLED,
    ENTRY_EQUIVALENT,
    ENTRY_STILLBORN,
    ENTRY_UNMUTATED,
    ENTRY_OUT_OF_SCOPE,
    ENTRY_KIND_COUNT,
} EntryKind;

typedef struct Entry {
    EntryKind kind;
    const char *id;
    const char *text; /* the change, or what is unaudited or wrong */
    const char *class;
    const char *domain; /* never NULL */
    Location location;
    const MutantResult *mutant; /* at most one of these two */
    const ListedSite *site;
    bool blocks;     /* it keeps the audit from exit 0 */
    bool is_excused; /* by an accepted entry or `--allow` */
} Entry;

typedef LIST(Entry) Entries;

/* By kind, then by id. A mutant that only a gate or the tests killed is ENTRY_KILLED. */
Entries entries_of(Arena *arena, const AuditResult *result);
Notes entry_notes(Arena *arena, const Entry *entry);
/* Its kind, id, text and notes, as printable lines. */
const char *entry_message(Arena *arena, const Entry *entry);

EntryKind entry_kind_of(const MutantResult *mutant);
const char *entry_kind_name(EntryKind kind);
const char *entry_kind_meaning(EntryKind kind);
/* If it blocks, the exit status is 1, where the other kinds make it 3. */
bool entry_kind_fails(EntryKind kind);
