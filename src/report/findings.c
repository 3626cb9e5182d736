#include "report/findings.h"

#include "base/map.h"
#include "report/wording.h"

#include <stdlib.h>

enum { ITEMS_IN_A_MESSAGE = 5 };

const char *finding_kind_name(FindingKind kind)
{
    static const char *const NAMES[FINDING_KIND_COUNT] = {
        "survived",    "rejected-entry", "unwitnessed", "inconclusive",
        "unavailable", "stillborn",      "unmutated"};
    return NAMES[kind];
}

const char *finding_kind_meaning(FindingKind kind)
{
    switch (kind) {
    case FINDING_SURVIVED:
        return verdict_meaning(VERDICT_SURVIVED);
    case FINDING_REJECTED_ENTRY:
        return "An accepted entry no longer holds.";
    case FINDING_UNWITNESSED:
        return verdict_meaning(VERDICT_UNWITNESSED);
    case FINDING_INCONCLUSIVE:
        return verdict_meaning(VERDICT_INCONCLUSIVE);
    case FINDING_UNAVAILABLE:
        return "No other event could stand in for this one, so the rule is not audited.";
    case FINDING_STILLBORN:
        return verdict_meaning(VERDICT_STILLBORN);
    case FINDING_UNMUTATED:
        return "Its class has no edit for this site.";
    case FINDING_KIND_COUNT:
        break;
    }
    abort();
}

bool finding_kind_fails(FindingKind kind)
{
    return kind == FINDING_SURVIVED || kind == FINDING_REJECTED_ENTRY;
}

static void add_mutants(Arena *arena, Findings *findings, const AuditResult *result,
                        Verdict verdict, FindingKind kind)
{
    EACH (mutant, result->mutants)
        if (mutant->verdict == verdict && !mutant->killed_by_command)
            PUSH(arena, *findings,
                 (Finding){kind, mutant->id, mutant->change, mutant->domain, mutant->location,
                           notes_of_mutant(arena, mutant),
                           verdict == VERDICT_STILLBORN || mutant_blocks(mutant)});
}

static void add_sites(Arena *arena, Findings *findings, ListedSites sites, FindingKind kind)
{
    EACH (site, sites)
        if (!string_equal(site->reason, OUTSIDE_COMPONENT))
            PUSH(arena, *findings,
                 (Finding){kind, site->id, site->unaudited, site->domain, site->location,
                           notes_of_site(arena, site), !site->is_allowed && !site->accepted.kind});
}

static void add_rejected_entries(Arena *arena, Findings *findings, const AuditResult *result)
{
    if (!result->rejected_entries.count)
        return;
    Map locations = {0};
    EACH (mutant, result->mutants)
        map_put_string(arena, &locations, mutant->id, &mutant->location);
    EACH (site, result->unavailable)
        map_put_string(arena, &locations, site->id, &site->location);
    EACH (entry, result->rejected_entries) {
        const Location *location = map_get_string(&locations, entry->id);
        PUSH(arena, *findings,
             (Finding){FINDING_REJECTED_ENTRY, entry->id,
                       arena_format(arena, "%s: %s", entry->problem, entry->detail),
                       .location = location ? *location : (Location){0}, .blocks = true});
    }
}

Findings findings_of(Arena *arena, const AuditResult *result)
{
    Findings findings = {0};
    add_mutants(arena, &findings, result, VERDICT_SURVIVED, FINDING_SURVIVED);
    add_rejected_entries(arena, &findings, result);
    add_mutants(arena, &findings, result, VERDICT_UNWITNESSED, FINDING_UNWITNESSED);
    add_mutants(arena, &findings, result, VERDICT_INCONCLUSIVE, FINDING_INCONCLUSIVE);
    add_sites(arena, &findings, result->unavailable, FINDING_UNAVAILABLE);
    if (result->fails_on_unmutated) {
        add_mutants(arena, &findings, result, VERDICT_STILLBORN, FINDING_STILLBORN);
        add_sites(arena, &findings, result->unmutated, FINDING_UNMUTATED);
    }
    return findings;
}

const char *finding_message(Arena *arena, const Finding *finding)
{
    Text message = {.arena = arena};
    text_add_printable(&message, arena_format(arena, "%s %s: %s", finding_kind_name(finding->kind),
                                              finding->id, finding->text));
    text_add_char(&message, '\n');
    notes_write(&message, finding->notes, ITEMS_IN_A_MESSAGE);
    message.length--;
    return text_string(&message);
}
