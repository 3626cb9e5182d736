#include "audit/objects.h"

#include "base/members.h"

#define STILLBORN_CODE "ESS-MUTATE-002"

uint32_t count_read(Document document, const char *key, Need need)
{
    uint64_t count = document_unsigned(document, key, need);
    if (count > UINT32_MAX)
        fail_with(document.failure, "%s: `%s` is too large", document.place, key);
    return (uint32_t)count;
}

Values refusal_documents(Arena *arena, Refusals refusals, Dialect dialect)
{
    Values items = {0};
    EACH (refusal, refusals) {
        Members members = {0};
        members_add_text(arena, &members, "code", refusal->code);
        members_add_text(arena, &members, "scenario", refusal->scenario);
        members_add_text(arena, &members, "subject", refusal->subject);
        if (dialect == DIALECT_SPECMUT)
            members_add_text(arena, &members, "reason", refusal->reason);
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

Refusals refusals_read(Arena *arena, Document document, const char *key, Dialect dialect)
{
    static const char *const MEMBERS[] = {"reason", "code", "scenario", "subject", NULL};
    Refusals refusals = {0};
    uint32_t count = document_list(document, key, OPTIONAL).count;
    for (uint32_t i = 0; i < count; i++) {
        Document item = document_item(document, key, i, MEMBERS + (dialect == DIALECT_ESS));
        Refusal refusal = {.code = document_text(item, "code", REQUIRED)};
        refusal.scenario = document_text(item, "scenario", OPTIONAL);
        refusal.subject = document_text(item, "subject", OPTIONAL);
        refusal.reason = document_text(item, "reason", OPTIONAL);
        if (!refusal.scenario && !refusal.subject)
            fail_with(item.failure, "%s: a refusal needs a `scenario` or a `subject`", item.place);
        if (!document_ok(item))
            return (Refusals){0};
        PUSH(arena, refusals, refusal);
    }
    return refusals;
}

const Value *location_document(Arena *arena, Location location)
{
    if (!location.file)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "file", location.file);
    members_add_count(arena, &members, "line", location.start.line);
    members_add_count(arena, &members, "column", location.start.column);
    members_add_count(arena, &members, "end_line", location.end.line);
    members_add_count(arena, &members, "end_column", location.end.column);
    return value_object(arena, members);
}

Location location_read(Document parent)
{
    static const char *const MEMBERS[] = {"file", "line", "column", "end_line", "end_column", NULL};
    Location location = {0};
    if (!document_object(parent, "location", OPTIONAL))
        return location;
    Document document = document_child(parent, "location", REQUIRED, MEMBERS);
    location.file = document_text(document, "file", REQUIRED);
    location.start.line = count_read(document, "line", REQUIRED);
    location.start.column = count_read(document, "column", REQUIRED);
    location.end.line = count_read(document, "end_line", REQUIRED);
    location.end.column = count_read(document, "end_column", REQUIRED);
    return location;
}

const Value *acceptance_document(Arena *arena, Acceptance acceptance)
{
    if (!acceptance.kind)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "kind", acceptance.kind);
    members_add_text(arena, &members, "reason", acceptance.reason);
    return value_object(arena, members);
}

Acceptance acceptance_read(Document parent)
{
    static const char *const MEMBERS[] = {"kind", "reason", NULL};
    Acceptance acceptance = {0};
    if (!document_object(parent, "accepted", OPTIONAL))
        return acceptance;
    Document document = document_child(parent, "accepted", REQUIRED, MEMBERS);
    acceptance.kind = document_text(document, "kind", REQUIRED);
    acceptance.reason = document_text(document, "reason", REQUIRED);
    return acceptance;
}

const MutationClass *class_read(Document document, Dialect dialect)
{
    const char *name = document_text(document, "class", REQUIRED);
    const MutationClass *class = name ? mutation_class_find(name) : NULL;
    if (class && (class->is_default || dialect == DIALECT_SPECMUT))
        return class;
    if (name)
        fail_with(document.failure, "%s: `%s` is not a class of this format", document.place, name);
    return NULL;
}

Values listed_site_documents(Arena *arena, ListedSites sites, Dialect dialect)
{
    Values items = {0};
    EACH (site, sites) {
        if (dialect == DIALECT_ESS && !site->class->is_default)
            continue;
        Members members = {0};
        members_add_text(arena, &members, "class", site->class->name);
        members_add_text(arena, &members, "id", site->id);
        members_add_text(arena, &members, "reason", site->reason);
        members_add_text(arena, &members, "unaudited", site->unaudited);
        members_add_text(arena, &members, "command", site->command);
        members_add_text(arena, &members, "outcome", site->outcome);
        members_add_text(arena, &members, "event", site->event);
        if (dialect == DIALECT_SPECMUT) {
            members_add_text(arena, &members, "domain", site->domain);
            members_add(arena, &members, "location", location_document(arena, site->location));
            members_add(arena, &members, "accepted", acceptance_document(arena, site->accepted));
            members_add_flag(arena, &members, "allowed", site->is_allowed);
        }
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

ListedSites listed_sites_read(Arena *arena, Document document, const char *key, Dialect dialect)
{
    enum { OUR_MEMBER_COUNT = 4 };
    static const char *const MEMBERS[] = {"domain",  "location", "accepted", "allowed",
                                          "class",   "id",       "reason",   "unaudited",
                                          "command", "outcome",  "event",    NULL};
    Need unavailable_only = string_equal(key, "unavailable_sites") ? REQUIRED : OPTIONAL;
    ListedSites sites = {0};
    uint32_t count = document_list(document, key, OPTIONAL).count;
    for (uint32_t i = 0; i < count; i++) {
        Document item = document_item(
            document, key, i, dialect == DIALECT_ESS ? MEMBERS + OUR_MEMBER_COUNT : MEMBERS);
        ListedSite site = {.id = document_text(item, "id", REQUIRED)};
        site.class = class_read(item, dialect);
        site.reason = document_text(item, "reason", REQUIRED);
        site.unaudited = document_text(item, "unaudited", REQUIRED);
        site.command = document_text(item, "command", unavailable_only);
        site.outcome = document_text(item, "outcome", unavailable_only);
        site.event = document_text(item, "event", unavailable_only);
        site.domain = document_text(item, "domain", OPTIONAL);
        site.location = location_read(item);
        site.accepted = acceptance_read(item);
        site.is_allowed = document_bool(item, "allowed", OPTIONAL);
        if (unavailable_only == OPTIONAL && (site.command || site.outcome || site.event))
            fail_with(item.failure, "%s: an unmutated site names no command, outcome or event",
                      item.place);
        if (!document_ok(item))
            return (ListedSites){0};
        PUSH(arena, sites, site);
    }
    return sites;
}

const Value *stillborn_document(Arena *arena, const MutantResult *mutant)
{
    if (mutant->verdict != VERDICT_STILLBORN)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "cause", mutant->stillborn_code);
    members_add_text(arena, &members, "code", STILLBORN_CODE);
    members_add_text(arena, &members, "message", mutant->stillborn_message);
    return value_object(arena, members);
}

void stillborn_read(Document entry, MutantResult *mutant)
{
    static const char *const MEMBERS[] = {"cause", "code", "message", NULL};
    Document document = document_child(entry, "stillborn", REQUIRED, MEMBERS);
    mutant->stillborn_code = document_text(document, "cause", REQUIRED);
    mutant->stillborn_message = document_text(document, "message", REQUIRED);
    if (!string_equal(document_text(document, "code", REQUIRED), STILLBORN_CODE))
        fail_with(entry.failure, "%s: `code` is not " STILLBORN_CODE, document.place);
}

void named_proofs_add(Arena *arena, Members *members, const Proof *proof)
{
    members_add_text(arena, members, "unsatisfiable_guard", proof->unsatisfiable_guard);
    members_add_text(arena, members, "identical_answer", proof->identical_answer);
    members_add_strings(arena, members, "overlap_taken_by", proof->overlap_taken_by);
}

void named_proofs_read(Document document, Proof *proof)
{
    proof->unsatisfiable_guard = document_text(document, "unsatisfiable_guard", OPTIONAL);
    proof->identical_answer = document_text(document, "identical_answer", OPTIONAL);
    proof->overlap_taken_by = document_strings(document, "overlap_taken_by", OPTIONAL);
}

Values exclusion_documents(Arena *arena, Exclusions exclusions)
{
    Values items = {0};
    EACH (exclusion, exclusions) {
        Members members = {0};
        members_add_text(arena, &members, "reason", exclusion_reason(*exclusion));
        members_add_text(arena, &members, "scenario", exclusion->scenario);
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

const Value *baseline_document(Arena *arena, const AuditResult *result)
{
    Values not_scored = {0};
    EACH (entry, result->not_scored) {
        Members members = {0};
        members_add_text(arena, &members, "scenario", entry->scenario);
        members_add_text(arena, &members, "status", status_name(entry->status));
        PUSH(arena, not_scored, value_object(arena, members));
    }
    Members members = {0};
    members_add(arena, &members, "not_scored", value_list(arena, not_scored));
    members_add_count(arena, &members, "refusals", result->baseline_refusals);
    members_add_count(arena, &members, "scenarios", result->baseline_scenarios);
    return value_object(arena, members);
}

const Value *declaration_document(Arena *arena, const AuditResult *result)
{
    if (!result->declaration_digest)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "declaration_digest", result->declaration_digest);
    members_add(arena, &members, "failures",
                declared_failures_document(arena, result->known_failures));
    members_add_text(arena, &members, "implementation_build", result->implementation_build);
    return value_object(arena, members);
}

const Value *counts_document(Arena *arena, AuditCounts counts)
{
    Members members = {0};
    members_add_count(arena, &members, "mutants", counts.mutants);
    for (Verdict verdict = 0; verdict < VERDICT_OUT_OF_SCOPE; verdict++)
        members_add_count(arena, &members, verdict_name(verdict), counts.by_verdict[verdict]);
    return value_object(arena, members);
}
