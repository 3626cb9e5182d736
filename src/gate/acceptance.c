#include "gate/acceptance.h"

#include "gate/stamp.h"

typedef struct Judging {
    Arena *arena;
    const Spec *spec;
    Graph graph;
    Map sites;   /* of the specification */
    Map mutants; /* of the result */
    Map listed;
} Judging;

MutationClasses acceptance_classes(Arena *arena, AcceptedEntries entries)
{
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++) {
        const char *prefix = arena_format(arena, "%s/", mutation_class_at(i)->name);
        bool is_named = false;
        EACH (entry, entries)
            is_named |= string_starts_with(entry->id, prefix);
        if (is_named)
            PUSH(arena, classes, mutation_class_at(i));
    }
    return classes;
}

bool rejection_is_final(const RejectedEntry *rejected)
{
    return string_equal(rejected->problem, "killed") || string_equal(rejected->problem, "gone");
}

/* A looser rule has a trace too, but no synthesized suite can fail a correct target over it. */
static bool trace_refutes(const MutantResult *mutant, const char *kind)
{
    return mutant->trace.requests.count &&
           (mutant->cause == CAUSE_SYNTHESIS_GAP || string_equal(kind, "equivalent"));
}

/* `problem` is NULL if the entry holds. */
static RejectedEntry judge(Judging *judging, const AcceptedEntry *entry, const MutantResult *mutant)
{
    const Site *site = map_get_string(&judging->sites, entry->id);
    if (!site)
        return (RejectedEntry){entry->id, "gone", "the specification has no such site"};
    if (mutant && mutant->verdict == VERDICT_KILLED)
        return (RejectedEntry){entry->id, "killed", "the suite kills this mutant"};
    if (!string_equal(stamp_of(judging->arena, &judging->graph, judging->spec, site), entry->stamp))
        return (RejectedEntry){entry->id, "stale",
                               "a rule that it depends on has changed; if its reason still holds, "
                               "add it again"};
    if (mutant && trace_refutes(mutant, entry->kind))
        return (RejectedEntry){entry->id, "traced",
                               "a trace tells the mutant from the original, which is a gap in the "
                               "suite; close it with `specmut audit --write-scenarios DIR`"};
    return (RejectedEntry){0};
}

/* The entry speaks of the specification, and excuses no fault of this run. */
static bool is_acceptable(const MutantResult *mutant)
{
    Cause cause = mutant->cause;
    return mutant_is_live(mutant) && cause != CAUSE_CRASHED && cause != CAUSE_TIMED_OUT &&
           cause != CAUSE_NO_REPORT && cause != CAUSE_TARGET_ERROR &&
           cause != CAUSE_TARGET_DISAGREES;
}

void acceptance_apply(Arena *arena, const Spec *spec, AcceptedEntries entries, AuditResult *result)
{
    if (!entries.count)
        return;
    Judging judging = {.arena = arena, .spec = spec, .graph.arena = arena};
    graph_add_revision(&judging.graph, spec, REVISION_PRESENT);
    Sites sites = mutate_sites(arena, spec, acceptance_classes(arena, entries), 1);
    EACH (site, sites)
        map_put_string(arena, &judging.sites, (*site)->id, *site);
    EACH (mutant, result->mutants)
        map_put_string(arena, &judging.mutants, mutant->id, mutant);
    EACH (site, result->unavailable)
        map_put_string(arena, &judging.listed, site->id, site);
    EACH (site, result->unmutated)
        map_put_string(arena, &judging.listed, site->id, site);
    EACH (entry, entries) {
        MutantResult *mutant = map_get_string(&judging.mutants, entry->id);
        ListedSite *listed = map_get_string(&judging.listed, entry->id);
        RejectedEntry rejected = judge(&judging, entry, mutant);
        if (rejected.problem)
            PUSH(arena, result->rejected_entries, rejected);
        else if (mutant && is_acceptable(mutant))
            mutant->accepted = (Acceptance){entry->kind, entry->reason};
        else if (listed)
            listed->accepted = (Acceptance){entry->kind, entry->reason};
    }
}
