#include "audit/detail.h"

#include "audit/objects.h"
#include "base/members.h"

static const Value *proof_document(Arena *arena, const Proof *proof)
{
    if (!proof->kind)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "kind", proof->kind);
    members_add_text(arena, &members, "text", proof->text);
    named_proofs_add(arena, &members, proof);
    return value_object(arena, members);
}

static const Value *trace_document(Arena *arena, const Trace *trace)
{
    if (!trace->requests.count)
        return NULL;
    Members members = {0};
    members_add_strings(arena, &members, "requests", trace->requests);
    members_add_text(arena, &members, "original", trace->original);
    members_add_text(arena, &members, "mutant", trace->mutant);
    return value_object(arena, members);
}

static const Value *step_document(Arena *arena, const FailingStep *step)
{
    if (!step->scenario)
        return NULL;
    Members members = {0};
    members_add_text(arena, &members, "scenario", step->scenario);
    members_add_count(arena, &members, "step", step->step);
    members_add_text(arena, &members, "message", step->message);
    members_add_text(arena, &members, "expected", step->expected);
    members_add_text(arena, &members, "actual", step->actual);
    return value_object(arena, members);
}

static Values replacement_documents(Arena *arena, const MutantResult *mutant)
{
    Values items = {0};
    EACH (replacement, mutant->replacements) {
        Members members = {0};
        members_add(arena, &members, "location", location_document(arena, replacement->location));
        members_add_text(arena, &members, "text", replacement->text);
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

static void add_explanation(Arena *arena, Members *members, const MutantResult *mutant)
{
    if (mutant->cause != CAUSE_NONE)
        members_add_text(arena, members, "cause", cause_name(mutant->cause));
    members_add_text(arena, members, "cause_detail", mutant->cause_detail);
    members_add_strings(arena, members, "killers", mutant->killers);
    members_add_strings(arena, members, "caught_by", mutant->caught_by);
    members_add_strings(arena, members, "disagreements", mutant->disagreements);
    members_add_text(arena, members, mutant->command_is_gate ? "killed_by_gate" : "killed_by_tests",
                     mutant->killed_by_command);
    members_add(arena, members, "failing_step", step_document(arena, &mutant->failing_step));
    members_add(arena, members, "proof", proof_document(arena, &mutant->proof));
    members_add(arena, members, "trace", trace_document(arena, &mutant->trace));
    members_add_flag(arena, members, "search_hit_limit", mutant->trace.hit_limit);
    members_add(arena, members, "accepted", acceptance_document(arena, mutant->accepted));
    members_add_flag(arena, members, "allowed", mutant->is_allowed);
    members_add(arena, members, "stillborn", stillborn_document(arena, mutant));
}

static void add_suite(Arena *arena, Members *members, const MutantResult *mutant)
{
    members_add_count(arena, members, "scenarios", mutant->scenario_count);
    members_add_count(arena, members, "refusals", mutant->refusal_count);
    members_add_items(arena, members, "added_refusals",
                      refusal_documents(arena, mutant->added_refusals, DIALECT_SPECMUT));
    members_add_items(arena, members, "baseline_refusals",
                      refusal_documents(arena, mutant->baseline_refusals, DIALECT_SPECMUT));
    members_add_strings(arena, members, "excluded", mutant->excluded);
    members_add_items(arena, members, "exclusions", exclusion_documents(arena, mutant->exclusions));
    members_add_flag(arena, members, "unchanged_suite", mutant->unchanged_suite);
    members_add_text(arena, members, "unscored", mutant->unscored);
}

static const Value *mutant_document(Arena *arena, const MutantResult *mutant)
{
    Members members = {0};
    members_add_text(arena, &members, "id", mutant->id);
    members_add_text(arena, &members, "class", mutant->class->name);
    members_add_text(arena, &members, "change", mutant->change);
    members_add_text(arena, &members, "domain", mutant->domain);
    members_add_text(arena, &members, "transition", mutant->transition);
    members_add(arena, &members, "location", location_document(arena, mutant->location));
    members_add_items(arena, &members, "replacements", replacement_documents(arena, mutant));
    members_add_text(arena, &members, "verdict", verdict_name(mutant->verdict));
    add_explanation(arena, &members, mutant);
    if (mutant_is_live(mutant))
        add_suite(arena, &members, mutant);
    return value_object(arena, members);
}

static Values rejected_documents(Arena *arena, const AuditResult *result)
{
    Values items = {0};
    EACH (entry, result->rejected_entries) {
        Members members = {0};
        members_add_text(arena, &members, "id", entry->id);
        members_add_text(arena, &members, "problem", entry->problem);
        members_add_text(arena, &members, "detail", entry->detail);
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

static Values source_documents(Arena *arena, const AuditResult *result)
{
    Values items = {0};
    EACH (source, result->sources) {
        Members members = {0};
        members_add_text(arena, &members, "file", source->file);
        members_add_text(arena, &members, "text", source->text);
        PUSH(arena, items, value_object(arena, members));
    }
    return items;
}

static const Value *lifecycle_document(Arena *arena, const Lifecycle *lifecycle)
{
    Values transitions = {0};
    EACH (edge, lifecycle->transitions) {
        Members members = {0};
        members_add_text(arena, &members, "name", edge->name);
        members_add_strings(arena, &members, "from", edge->from);
        members_add_text(arena, &members, "to", edge->to);
        PUSH(arena, transitions, value_object(arena, members));
    }
    Members members = {0};
    members_add_text(arena, &members, "entity", lifecycle->entity);
    members_add_text(arena, &members, "initial", lifecycle->initial);
    members_add(arena, &members, "states", value_strings(arena, lifecycle->states));
    members_add_strings(arena, &members, "terminal", lifecycle->terminal);
    members_add_items(arena, &members, "transitions", transitions);
    return value_object(arena, members);
}

static void add_selection(Arena *arena, Members *members, const AuditResult *result)
{
    members_add_text(arena, members, "component", result->component);
    members_add_text(arena, members, "scored_suite", result->scored_suite);
    members_add_strings(arena, members, "classes", result->classes);
    members_add_strings(arena, members, "allowed", result->allowed);
    members_add_flag(arena, members, "fail_on_unmutated", result->fails_on_unmutated);
    members_add_flag(arena, members, "ran_commands", result->ran_commands);
    members_add_text(arena, members, "narrowed_by", result->narrowed_by);
    if (result->narrowed_by)
        members_add_count(arena, members, "left_out", result->left_out);
    if (result->shard) {
        members_add_count(arena, members, "shard", result->shard);
        members_add_count(arena, members, "shard_count", result->shard_count);
    }
}

const Value *detail_document(Arena *arena, const AuditResult *result)
{
    Values mutants = {0};
    EACH (mutant, result->mutants)
        PUSH(arena, mutants, mutant_document(arena, mutant));
    Values lifecycles = {0};
    EACH (lifecycle, result->lifecycles)
        PUSH(arena, lifecycles, lifecycle_document(arena, lifecycle));
    Members members = {0};
    members_add_text(arena, &members, "format", DETAIL_FORMAT);
    members_add_text(arena, &members, "system", result->system);
    members_add_text(arena, &members, "version", result->version);
    members_add_text(arena, &members, "spec_digest", result->spec_digest);
    members_add_text(arena, &members, "implementation", result->implementation);
    add_selection(arena, &members, result);
    members_add(arena, &members, "baseline", baseline_document(arena, result));
    members_add(arena, &members, "known_failures", declaration_document(arena, result));
    members_add(arena, &members, "counts", counts_document(arena, audit_counts(result)));
    members_add(arena, &members, "mutants", value_list(arena, mutants));
    members_add_items(arena, &members, "unavailable_sites",
                      listed_site_documents(arena, result->unavailable, DIALECT_SPECMUT));
    members_add_items(arena, &members, "unmutated_sites",
                      listed_site_documents(arena, result->unmutated, DIALECT_SPECMUT));
    members_add_items(arena, &members, "rejected_entries", rejected_documents(arena, result));
    members_add_items(arena, &members, "sources", source_documents(arena, result));
    members_add_items(arena, &members, "lifecycles", lifecycles);
    return value_object(arena, members);
}
