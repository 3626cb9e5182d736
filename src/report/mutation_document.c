/* `ess-mutation-report`, which is closed: it knows only the fourteen classes. */
#include "audit/objects.h"
#include "base/members.h"
#include "report/report.h"

static Members named_members(Arena *arena, const MutantResult *mutant)
{
    Members members = {0};
    members_add_text(arena, &members, "change", mutant->change);
    members_add_text(arena, &members, "class", mutant->class->name);
    members_add_text(arena, &members, "id", mutant->id);
    return members;
}

static const Value *entry_document(Arena *arena, const MutantResult *mutant)
{
    Members members = named_members(arena, mutant);
    members_add_text(arena, &members, "verdict", verdict_name(mutant->verdict));
    members_add(arena, &members, "stillborn", stillborn_document(arena, mutant));
    if (mutant_is_live(mutant)) {
        members_add_count(arena, &members, "refusals", mutant->refusal_count);
        members_add_count(arena, &members, "scenarios", mutant->scenario_count);
    }
    members_add_strings(arena, &members, "killers", mutant->killers);
    named_proofs_add(arena, &members, &mutant->proof);
    members_add_items(arena, &members, "added_refusals",
                      refusal_documents(arena, mutant->added_refusals, DIALECT_ESS));
    members_add_items(arena, &members, "baseline_refusals",
                      refusal_documents(arena, mutant->baseline_refusals, DIALECT_ESS));
    members_add_strings(arena, &members, "excluded", mutant->excluded);
    members_add_items(arena, &members, "exclusions",
                      exclusion_documents(arena, mutant->exclusions));
    members_add_flag(arena, &members, "unchanged_suite", mutant->unchanged_suite);
    members_add_text(arena, &members, "unscored", mutant->unscored);
    return value_object(arena, members);
}

/* D15. */
static unsigned version_for_entry(const MutantResult *mutant)
{
    if (mutant->class->edits_grants)
        return 8;
    if (mutant->unchanged_suite)
        return 7;
    if (mutant->proof.overlap_taken_by.count)
        return 6;
    return mutant->proof.identical_answer ? 5 : 3;
}

static unsigned version_for_audit(const AuditResult *result, Values unmutated, Values unavailable)
{
    if (unmutated.count)
        return 8;
    return result->component || result->declaration_digest || unavailable.count ? 4 : 3;
}

const Value *report_mutation_document(Arena *arena, const AuditResult *result)
{
    Values unavailable = listed_site_documents(arena, result->unavailable, DIALECT_ESS);
    Values unmutated = listed_site_documents(arena, result->unmutated, DIALECT_ESS);
    unsigned version = version_for_audit(result, unmutated, unavailable);
    Values entries = {0}, out_of_scope = {0};
    AuditCounts counts = {0};
    EACH (mutant, result->mutants) {
        if (!mutant->class->is_default)
            continue;
        audit_counts_add(&counts, mutant);
        if (version_for_entry(mutant) > version)
            version = version_for_entry(mutant);
        if (mutant->verdict == VERDICT_OUT_OF_SCOPE)
            PUSH(arena, out_of_scope, value_object(arena, named_members(arena, mutant)));
        else
            PUSH(arena, entries, entry_document(arena, mutant));
    }
    Members members = {0};
    members_add(arena, &members, "baseline", baseline_document(arena, result));
    members_add_text(arena, &members, "component", result->component);
    members_add(arena, &members, "counts", counts_document(arena, counts));
    members_add_text(arena, &members, "format",
                     arena_format(arena, "ess-mutation-report/%u", version));
    members_add_text(arena, &members, "implementation", result->implementation);
    members_add(arena, &members, "known_failures", declaration_document(arena, result));
    members_add(arena, &members, "mutants", value_list(arena, entries));
    if (result->component)
        members_add(arena, &members, "out_of_scope", value_list(arena, out_of_scope));
    members_add_text(arena, &members, "spec_digest", result->spec_digest);
    members_add_text(arena, &members, "specification",
                     arena_format(arena, "%s %s", result->system, result->version));
    members_add_items(arena, &members, "unavailable_sites", unavailable);
    members_add_items(arena, &members, "unmutated_sites", unmutated);
    return value_object(arena, members);
}
