#include "audit/detail.h"

#include "audit/objects.h"

#include <string.h>

#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

static uint32_t length_of(Document document, const char *key)
{
    return document_list(document, key, OPTIONAL).count;
}

static Proof read_proof(Document entry)
{
    Proof proof = {0};
    if (!document_object(entry, "proof", OPTIONAL))
        return proof;
    Document document = document_child(
        entry, "proof", REQUIRED,
        MEMBERS("kind", "text", "unsatisfiable_guard", "identical_answer", "overlap_taken_by"));
    proof.kind = document_text(document, "kind", REQUIRED);
    proof.text = document_text(document, "text", REQUIRED);
    named_proofs_read(document, &proof);
    return proof;
}

static Trace read_trace(Document entry)
{
    Trace trace = {.hit_limit = document_bool(entry, "search_hit_limit", OPTIONAL)};
    if (!document_object(entry, "trace", OPTIONAL))
        return trace;
    Document document =
        document_child(entry, "trace", REQUIRED, MEMBERS("requests", "original", "mutant"));
    trace.requests = document_strings(document, "requests", REQUIRED);
    trace.original = document_text(document, "original", OPTIONAL);
    trace.mutant = document_text(document, "mutant", REQUIRED);
    return trace;
}

static FailingStep read_step(Document entry)
{
    FailingStep step = {0};
    if (!document_object(entry, "failing_step", OPTIONAL))
        return step;
    Document document =
        document_child(entry, "failing_step", REQUIRED,
                       MEMBERS("scenario", "step", "message", "expected", "actual"));
    step.scenario = document_text(document, "scenario", REQUIRED);
    step.step = count_read(document, "step", REQUIRED);
    step.message = document_text(document, "message", OPTIONAL);
    step.expected = document_text(document, "expected", OPTIONAL);
    step.actual = document_text(document, "actual", OPTIONAL);
    return step;
}

static void read_explanation(Document entry, MutantResult *mutant)
{
    const char *cause = document_text(entry, "cause", OPTIONAL);
    if (cause && !cause_parse(cause, &mutant->cause))
        fail_with(entry.failure, "%s: `%s` is not a cause", entry.place, cause);
    mutant->cause_detail = document_text(entry, "cause_detail", OPTIONAL);
    mutant->killers = document_strings(entry, "killers", OPTIONAL);
    mutant->caught_by = document_strings(entry, "caught_by", OPTIONAL);
    mutant->disagreements = document_strings(entry, "disagreements", OPTIONAL);
    const char *gate = document_text(entry, "killed_by_gate", OPTIONAL);
    mutant->command_is_gate = gate != NULL;
    mutant->killed_by_command = gate ? gate : document_text(entry, "killed_by_tests", OPTIONAL);
    mutant->failing_step = read_step(entry);
    mutant->proof = read_proof(entry);
    mutant->trace = read_trace(entry);
    mutant->accepted = acceptance_read(entry);
    mutant->is_allowed = document_bool(entry, "allowed", OPTIONAL);
    if (mutant->verdict == VERDICT_STILLBORN)
        stillborn_read(entry, mutant);
}

static void read_suite(Arena *arena, Document entry, MutantResult *mutant)
{
    mutant->scenario_count = count_read(entry, "scenarios", OPTIONAL);
    mutant->refusal_count = count_read(entry, "refusals", OPTIONAL);
    mutant->added_refusals = refusals_read(arena, entry, "added_refusals", DIALECT_SPECMUT);
    mutant->baseline_refusals = refusals_read(arena, entry, "baseline_refusals", DIALECT_SPECMUT);
    mutant->excluded = document_strings(entry, "excluded", OPTIONAL);
    for (uint32_t i = 0; i < length_of(entry, "exclusions"); i++) {
        Document item = document_item(entry, "exclusions", i, MEMBERS("reason", "scenario"));
        Exclusion exclusion = {document_text(item, "scenario", REQUIRED), true};
        exclusion.is_known_failed =
            string_equal(document_text(item, "reason", REQUIRED), exclusion_reason(exclusion));
        PUSH(arena, mutant->exclusions, exclusion);
    }
    mutant->unchanged_suite = document_bool(entry, "unchanged_suite", OPTIONAL);
    mutant->unscored = document_text(entry, "unscored", OPTIONAL);
}

static MutantResult read_mutant(Arena *arena, Document document, uint32_t index)
{
    Document entry = document_item(
        document, "mutants", index,
        MEMBERS("id", "class", "change", "domain", "transition", "location", "replacements",
                "verdict", "cause", "cause_detail", "killers", "caught_by", "disagreements",
                "killed_by_gate", "killed_by_tests", "failing_step", "proof", "trace",
                "search_hit_limit", "accepted", "allowed", "stillborn", "scenarios", "refusals",
                "added_refusals", "baseline_refusals", "excluded", "exclusions", "unchanged_suite",
                "unscored"));
    MutantResult mutant = {.id = document_text(entry, "id", REQUIRED)};
    mutant.class = class_read(entry, DIALECT_SPECMUT);
    mutant.change = document_text(entry, "change", REQUIRED);
    mutant.domain = document_text(entry, "domain", OPTIONAL);
    mutant.transition = document_text(entry, "transition", OPTIONAL);
    mutant.location = location_read(entry);
    for (uint32_t i = 0; i < length_of(entry, "replacements"); i++) {
        Document item = document_item(entry, "replacements", i, MEMBERS("location", "text"));
        document_object(item, "location", REQUIRED);
        Replacement replacement = {.location = location_read(item)};
        replacement.text = document_text(item, "text", REQUIRED);
        PUSH(arena, mutant.replacements, replacement);
    }
    const char *verdict = document_text(entry, "verdict", REQUIRED);
    if (verdict && !verdict_parse(verdict, &mutant.verdict))
        fail_with(entry.failure, "%s: `%s` is not a verdict", entry.place, verdict);
    read_explanation(entry, &mutant);
    read_suite(arena, entry, &mutant);
    return mutant;
}

static void read_mutants(Arena *arena, Document document, AuditResult *result)
{
    uint32_t count = document_list(document, "mutants", REQUIRED).count;
    for (uint32_t i = 0; i < count; i++) {
        MutantResult mutant = read_mutant(arena, document, i);
        if (!document_ok(document))
            return;
        if (i && strcmp(result->mutants.items[i - 1].id, mutant.id) >= 0)
            fail_with(document.failure, "%s: `%s` is repeated or out of order", document.place,
                      mutant.id);
        PUSH(arena, result->mutants, mutant);
    }
}

static void read_baseline(Arena *arena, Document document, AuditResult *result)
{
    Document baseline = document_child(document, "baseline", REQUIRED,
                                       MEMBERS("not_scored", "refusals", "scenarios"));
    result->baseline_refusals = count_read(baseline, "refusals", REQUIRED);
    result->baseline_scenarios = count_read(baseline, "scenarios", REQUIRED);
    for (uint32_t i = 0; i < length_of(baseline, "not_scored"); i++) {
        Document item = document_item(baseline, "not_scored", i, MEMBERS("scenario", "status"));
        NotScored entry = {.scenario = document_text(item, "scenario", REQUIRED)};
        const char *status = document_text(item, "status", REQUIRED);
        if (status && !status_parse(status, &entry.status))
            fail_with(item.failure, "%s: `%s` is not a status", item.place, status);
        PUSH(arena, result->not_scored, entry);
    }
    if (!document_object(document, "known_failures", OPTIONAL))
        return;
    Document known =
        document_child(document, "known_failures", REQUIRED,
                       MEMBERS("declaration_digest", "failures", "implementation_build"));
    result->declaration_digest = document_text(known, "declaration_digest", REQUIRED);
    result->implementation_build = document_text(known, "implementation_build", REQUIRED);
    declared_failures_read(arena, known, &result->known_failures);
}

static void read_selection(Arena *arena, Document document, AuditResult *result)
{
    result->component = document_text(document, "component", OPTIONAL);
    result->scored_suite = document_text(document, "scored_suite", OPTIONAL);
    result->classes = document_strings(document, "classes", OPTIONAL);
    result->allowed = document_strings(document, "allowed", OPTIONAL);
    result->ran_commands = document_bool(document, "ran_commands", OPTIONAL);
    result->fails_on_unmutated = document_bool(document, "fail_on_unmutated", OPTIONAL);
    result->narrowed_by = document_text(document, "narrowed_by", OPTIONAL);
    result->left_out = count_read(document, "left_out", OPTIONAL);
    result->shard = count_read(document, "shard", OPTIONAL);
    result->shard_count = count_read(document, "shard_count", OPTIONAL);
    if (result->shard > result->shard_count || (result->shard_count && !result->shard))
        fail_with(document.failure, "%s: `shard` is not from 1 to `shard_count`", document.place);
    for (uint32_t i = 0; i < length_of(document, "rejected_entries"); i++) {
        Document item =
            document_item(document, "rejected_entries", i, MEMBERS("id", "problem", "detail"));
        RejectedEntry entry = {.id = document_text(item, "id", REQUIRED)};
        entry.problem = document_text(item, "problem", REQUIRED);
        entry.detail = document_text(item, "detail", OPTIONAL);
        PUSH(arena, result->rejected_entries, entry);
    }
}

static Lifecycle read_lifecycle(Arena *arena, Document document)
{
    Lifecycle lifecycle = {.entity = document_text(document, "entity", REQUIRED)};
    lifecycle.initial = document_text(document, "initial", REQUIRED);
    lifecycle.states = document_strings(document, "states", REQUIRED);
    lifecycle.terminal = document_strings(document, "terminal", OPTIONAL);
    for (uint32_t i = 0; i < length_of(document, "transitions"); i++) {
        Document item = document_item(document, "transitions", i, MEMBERS("name", "from", "to"));
        LifecycleEdge edge = {.name = document_text(item, "name", REQUIRED)};
        edge.from = document_strings(item, "from", OPTIONAL);
        edge.to = document_text(item, "to", REQUIRED);
        PUSH(arena, lifecycle.transitions, edge);
    }
    return lifecycle;
}

static void read_sources(Arena *arena, Document document, AuditResult *result)
{
    for (uint32_t i = 0; i < length_of(document, "sources"); i++) {
        Document item = document_item(document, "sources", i, MEMBERS("file", "text"));
        SourceCopy source = {.file = document_text(item, "file", REQUIRED)};
        source.text = document_text(item, "text", REQUIRED);
        PUSH(arena, result->sources, source);
    }
    for (uint32_t i = 0; i < length_of(document, "lifecycles"); i++)
        PUSH(arena, result->lifecycles,
             read_lifecycle(arena, document_item(document, "lifecycles", i,
                                                 MEMBERS("entity", "initial", "states", "terminal",
                                                         "transitions"))));
}

AuditResult *detail_read(Arena *arena, const Value *root, const char *place, Failure *failure)
{
    const char *format =
        document_text(document_open(root, place, NULL, failure), "format", REQUIRED);
    if (format && !string_equal(format, DETAIL_FORMAT))
        fail_with(failure, "%s: it is `%s`, not " DETAIL_FORMAT, place, format);
    Document document = document_open(
        root, place,
        MEMBERS("format", "system", "version", "spec_digest", "implementation", "component",
                "scored_suite", "classes", "allowed", "fail_on_unmutated", "ran_commands",
                "narrowed_by", "left_out", "shard", "shard_count", "baseline", "known_failures",
                "counts", "mutants", "unavailable_sites", "unmutated_sites", "rejected_entries",
                "sources", "lifecycles"),
        failure);
    AuditResult *result = NEW(arena, AuditResult);
    result->system = document_text(document, "system", REQUIRED);
    result->version = document_text(document, "version", REQUIRED);
    result->spec_digest = document_text(document, "spec_digest", REQUIRED);
    result->implementation = document_text(document, "implementation", REQUIRED);
    read_selection(arena, document, result);
    read_baseline(arena, document, result);
    read_mutants(arena, document, result);
    result->unavailable = listed_sites_read(arena, document, "unavailable_sites", DIALECT_SPECMUT);
    result->unmutated = listed_sites_read(arena, document, "unmutated_sites", DIALECT_SPECMUT);
    read_sources(arena, document, result);
    return document_ok(document) ? result : NULL;
}
