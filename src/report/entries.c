#include "report/entries.h"

#include "base/map.h"
#include "report/summary.h"

enum { ITEMS_IN_A_MESSAGE = 5 };

static const struct {
    const char *name;
    const char *meaning;
} KINDS[ENTRY_KIND_COUNT] = {
    [ENTRY_SURVIVED] = {"survived",
                        "Its suite passes on the target, so nothing in it tests the edit."},
    [ENTRY_REJECTED] = {"rejected-entry", "An accepted entry no longer holds."},
    [ENTRY_UNWITNESSED] = {"unwitnessed", "No scenario tests the edited rule."},
    [ENTRY_INCONCLUSIVE] = {"inconclusive",
                            "A scenario that might have killed it gave no usable result."},
    [ENTRY_UNAVAILABLE] = {"unavailable",
                           "No other event can stand in for this one, so the rule is not audited."},
    [ENTRY_KILLED] = {"killed", "The edit makes a test fail, so this wrong rule would be noticed."},
    [ENTRY_EQUIVALENT] = {"equivalent", "A proof shows that its own suite has nothing to test."},
    [ENTRY_STILLBORN] = {"stillborn", "The edited specification does not compile, so it says "
                                      "nothing about the suite."},
    [ENTRY_UNMUTATED] = {"unmutated", "Its class has no edit for this site."},
    [ENTRY_OUT_OF_SCOPE] = {"out-of-scope", "Another component handles this site."},
};

const char *entry_kind_name(EntryKind kind)
{
    return KINDS[kind].name;
}

const char *entry_kind_meaning(EntryKind kind)
{
    return KINDS[kind].meaning;
}

bool entry_kind_fails(EntryKind kind)
{
    return kind == ENTRY_SURVIVED || kind == ENTRY_REJECTED;
}

EntryKind entry_kind_of(const MutantResult *mutant)
{
    static const EntryKind OF_VERDICT[] = {
        [VERDICT_KILLED] = ENTRY_KILLED,
        [VERDICT_SURVIVED] = ENTRY_SURVIVED,
        [VERDICT_INCONCLUSIVE] = ENTRY_INCONCLUSIVE,
        [VERDICT_STILLBORN] = ENTRY_STILLBORN,
        [VERDICT_UNWITNESSED] = ENTRY_UNWITNESSED,
        [VERDICT_EQUIVALENT] = ENTRY_EQUIVALENT,
        [VERDICT_OUT_OF_SCOPE] = ENTRY_OUT_OF_SCOPE,
    };
    return mutant->killed_by_command ? ENTRY_KILLED : OF_VERDICT[mutant->verdict];
}

static Entry mutant_entry(const AuditResult *result, const MutantResult *mutant)
{
    EntryKind kind = entry_kind_of(mutant);
    return (Entry){
        kind,
        mutant->id,
        mutant->change,
        mutant->class->name,
        domain_label(mutant->domain),
        mutant->location,
        .mutant = mutant,
        .blocks = mutant_blocks(mutant) || (kind == ENTRY_STILLBORN && result->fails_on_unmutated),
        .is_excused = kind != ENTRY_KILLED && (mutant->accepted.kind || mutant->is_allowed)};
}

static Entry site_entry(const AuditResult *result, const ListedSite *site, EntryKind kind)
{
    bool is_excused = site->accepted.kind || site->is_allowed;
    return (Entry){string_equal(site->reason, OUTSIDE_COMPONENT) ? ENTRY_OUT_OF_SCOPE : kind,
                   site->id,
                   site->unaudited,
                   site->class->name,
                   domain_label(site->domain),
                   site->location,
                   .site = site,
                   .blocks = kind == ENTRY_UNMUTATED ? result->fails_on_unmutated && !is_excused
                                                     : listed_site_blocks(site),
                   .is_excused = is_excused};
}

/* Each is shown at the site that it names, unless that is gone. */
static void add_rejected(Arena *arena, Entries *entries, const AuditResult *result)
{
    Map named = {0};
    EACH (entry, *entries)
        map_put_string(arena, &named, entry->id, entry);
    const Entry gone = {.class = "(gone)", .domain = "(gone)"};
    EACH (rejected, result->rejected_entries) {
        const Entry *site = map_get_string(&named, rejected->id);
        site = site ? site : &gone;
        PUSH(arena, *entries,
             (Entry){ENTRY_REJECTED, rejected->id,
                     arena_format(arena, "%s: %s", rejected->problem, rejected->detail),
                     site->class, site->domain, site->location, .blocks = true});
    }
}

Entries entries_of(Arena *arena, const AuditResult *result)
{
    Entries found = {0};
    EACH (mutant, result->mutants)
        PUSH(arena, found, mutant_entry(result, mutant));
    EACH (site, result->unavailable)
        PUSH(arena, found, site_entry(result, site, ENTRY_UNAVAILABLE));
    EACH (site, result->unmutated)
        PUSH(arena, found, site_entry(result, site, ENTRY_UNMUTATED));
    if (result->rejected_entries.count)
        add_rejected(arena, &found, result);
    Entries entries = {NEW_ARRAY(arena, Entry, found.count), .capacity = found.count};
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++)
        EACH (entry, found)
            if (entry->kind == kind)
                PUSH(arena, entries, *entry);
    return entries;
}

Notes entry_notes(Arena *arena, const Entry *entry)
{
    if (entry->mutant)
        return notes_of_mutant(arena, entry->mutant);
    return entry->site ? notes_of_site(arena, entry->site) : (Notes){0};
}

const char *entry_message(Arena *arena, const Entry *entry)
{
    Text message = {.arena = arena};
    text_add_printable(&message, arena_format(arena, "%s %s: %s", entry_kind_name(entry->kind),
                                              entry->id, entry->text));
    text_add_char(&message, '\n');
    notes_write(&message, entry_notes(arena, entry), ITEMS_IN_A_MESSAGE);
    message.length--;
    return text_string(&message);
}
