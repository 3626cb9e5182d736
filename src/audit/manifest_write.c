#include "audit/manifest.h"

#include "base/members.h"

#include <string.h>

static unsigned mutant_version(const MutantResult *mutant)
{
    const char *class = mutant->class->name;
    if (mutant->class->edits_grants)
        return 7;
    if (mutant->proof.overlap_taken_by.count)
        return 6;
    if (mutant->proof.identical_answer)
        return 5;
    if (string_equal(class, "sets-drop") || string_equal(class, "precedence-swap") ||
        string_equal(class, "emit-swap"))
        return 4;
    return 3;
}

static bool names_a_site(ListedSites sites)
{
    EACH (site, sites)
        if (site->class->is_default)
            return true;
    return false;
}

unsigned manifest_version(const SuiteEmission *emission)
{
    const AuditResult *result = emission->result;
    if (names_a_site(result->unmutated))
        return 7;
    unsigned version =
        result->component || emission->declaration_digest || names_a_site(result->unavailable) ? 4
                                                                                               : 3;
    EACH (mutant, result->mutants)
        if (mutant->class->is_default && mutant_version(mutant) > version)
            version = mutant_version(mutant);
    return version;
}

Members suite_members(Arena *arena, const EmittedSuite *suite, bool with_digest)
{
    Members members = {0};
    members_add_text(arena, &members, "dir", suite->dir);
    members_add_count(arena, &members, "scenarios", suite->scenario_count);
    members_add_text(arena, &members, "spec_digest", suite->spec_digest);
    if (with_digest)
        members_add_text(arena, &members, "suite_digest", suite->suite_digest);
    return members;
}

static Members manifest_suite(Arena *arena, const EmittedSuite *suite, unsigned version)
{
    Members members = suite_members(arena, suite, version >= MANIFEST_WITH_DIGESTS);
    members_add_count(arena, &members, "refusals", suite->refused.count);
    members_add(arena, &members, "refused",
                value_list(arena, refusal_documents(arena, suite->refused, DIALECT_ESS)));
    return members;
}

const Value *manifest_entry(Arena *arena, const MutantResult *mutant, const EmittedSuite *suite,
                            unsigned version)
{
    Members members = mutant_is_live(mutant) ? manifest_suite(arena, suite, version) : (Members){0};
    members_add_text(arena, &members, "change", mutant->change);
    members_add_text(arena, &members, "class", mutant->class->name);
    members_add_text(arena, &members, "id", mutant->id);
    members_add_text(arena, &members, "site", mutant->id + strlen(mutant->class->name) + 1);
    members_add(arena, &members, "stillborn", stillborn_document(arena, mutant));
    members_add_flag(arena, &members, "out_of_scope", mutant->verdict == VERDICT_OUT_OF_SCOPE);
    named_proofs_add(arena, &members, &mutant->proof);
    return value_object(arena, members);
}

const Value *bound_declaration_document(Arena *arena, const SuiteEmission *emission)
{
    if (!emission->declaration_digest)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "digest", emission->declaration_digest);
    members_add_text(arena, &members, "file", DECLARATION_FILE);
    members_add_text(arena, &members, "implementation", emission->declared.implementation);
    members_add_text(arena, &members, "implementation_build", emission->declared.build);
    return value_object(arena, members);
}

const Value *manifest_document(Arena *arena, const SuiteEmission *emission)
{
    const AuditResult *result = emission->result;
    unsigned version = manifest_version(emission);
    Values entries = {0};
    for (uint32_t i = 0; i < result->mutants.count; i++)
        if (result->mutants.items[i].class->is_default)
            PUSH(arena, entries,
                 manifest_entry(arena, &result->mutants.items[i], &emission->mutants[i].suite,
                                version));
    Members members = {0};
    members_add(arena, &members, "baseline",
                value_object(arena, manifest_suite(arena, &emission->baseline, version)));
    members_add_text(arena, &members, "component", result->component);
    members_add_text(arena, &members, "format",
                     arena_format(arena, "ess-mutation-manifest/%u", version));
    members_add(arena, &members, "known_failures", bound_declaration_document(arena, emission));
    members_add(arena, &members, "mutants", value_list(arena, entries));
    members_add_text(arena, &members, "spec_digest", result->spec_digest);
    members_add_text(arena, &members, "specification",
                     arena_format(arena, "%s %s", result->system, result->version));
    members_add_items(arena, &members, "unavailable_sites",
                      listed_site_documents(arena, result->unavailable, DIALECT_ESS));
    members_add_items(arena, &members, "unmutated_sites",
                      listed_site_documents(arena, result->unmutated, DIALECT_ESS));
    return value_object(arena, members);
}
