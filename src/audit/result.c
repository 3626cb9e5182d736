#include "audit/result.h"

static const char *const VERDICT_NAMES[] = {
    [VERDICT_KILLED] = "killed",
    [VERDICT_SURVIVED] = "survived",
    [VERDICT_INCONCLUSIVE] = "inconclusive",
    [VERDICT_STILLBORN] = "stillborn",
    [VERDICT_UNWITNESSED] = "unwitnessed",
    [VERDICT_EQUIVALENT] = "equivalent",
    [VERDICT_OUT_OF_SCOPE] = "out_of_scope",
};

static const struct {
    const char *name;
    const char *summary;
} CAUSES[CAUSE_COUNT] = {
    [CAUSE_NONE] = {"none", "nothing is left to explain"},
    [CAUSE_UNOBSERVED] = {"unobserved", "no view, guard, event or error exposes the rule"},
    [CAUSE_LOOSER_RULE] = {"looser-rule", "the mutant only leaves open what the original fixes"},
    [CAUSE_UNREACHABLE] = {"unreachable", "synthesis could not arrange the edited rule"},
    [CAUSE_SYNTHESIS_GAP] = {"synthesis-gap",
                             "a trace tells the two apart, and the suite does not"},
    [CAUSE_SEARCH_LIMIT] = {"search-limit", "the search found neither a proof nor a trace"},
    [CAUSE_UNSUPPORTED] = {"unsupported", "a scenario that might have killed it could not be run"},
    [CAUSE_TARGET_DISAGREES] = {"target-disagrees",
                                "the target departs from the unedited specification"},
    [CAUSE_TARGET_ERROR] = {"target-error", "a scenario ended in an error"},
    [CAUSE_CRASHED] = {"crashed", "the target crashed or broke the protocol"},
    [CAUSE_TIMED_OUT] = {"timed-out", "the target did not answer in time"},
    [CAUSE_NO_REPORT] = {"no-report", "the report of its suite is missing or unusable"},
    [CAUSE_KNOWN_FAILED] = {"known-failed",
                            "a scenario that might have killed it is a declared failure"},
    [CAUSE_NO_BASELINE_CONTROL] = {"no-baseline-control",
                                   "under a declaration, a scenario new to its suite cannot kill"},
};

static const SiteReason SITE_REASONS[] = {
    {NO_EVENT_ALTERNATIVE, "emit-swap"},
    {"creates_row", "sets-drop"},
    {"source_not_input", "sets-drop"},
    {"optional_field", "sets-drop"},
    {"no_admissible_state", "transition-to"},
    {"no_retarget_source", "sets-retarget"},
    {"unobserved_field", "sets-retarget"},
    {"no_compatible_error_alternative", "error-swap"},
    {"system_actor", "grant-drop"},
    {"command_not_served", "grant-drop"},
    {"attributed_holder", "grant-add"},
    {"no_other_event", NULL},
    {"no_other_policy", NULL},
    {NULL, NULL},
};

const SiteReason *site_reasons(void)
{
    return SITE_REASONS;
}

const char *verdict_name(Verdict verdict)
{
    return VERDICT_NAMES[verdict];
}

bool verdict_parse(const char *name, Verdict *verdict)
{
    for (size_t i = 0; i < COUNT_OF(VERDICT_NAMES); i++) {
        if (string_equal(name, VERDICT_NAMES[i])) {
            *verdict = (Verdict)i;
            return true;
        }
    }
    return false;
}

const char *cause_name(Cause cause)
{
    return CAUSES[cause].name;
}

const char *cause_summary(Cause cause)
{
    return CAUSES[cause].summary;
}

bool cause_parse(const char *name, Cause *cause)
{
    for (size_t i = CAUSE_NONE + 1; i < CAUSE_COUNT; i++) {
        if (string_equal(name, CAUSES[i].name)) {
            *cause = (Cause)i;
            return true;
        }
    }
    return false;
}

const char *exclusion_reason(Exclusion exclusion)
{
    return exclusion.is_known_failed ? "known_failed" : "no_baseline_control";
}

Location location_of(Span span)
{
    if (!span.file)
        return (Location){0};
    return (Location){span.file->path, source_position(span.file, span.start),
                      source_position(span.file, span.end)};
}

void audit_counts_add(AuditCounts *counts, const MutantResult *mutant)
{
    counts->by_verdict[mutant->verdict]++;
    counts->mutants += mutant->verdict != VERDICT_OUT_OF_SCOPE;
    counts->crashed += mutant->cause == CAUSE_CRASHED;
    counts->timed_out += mutant->cause == CAUSE_TIMED_OUT;
    counts->accepted += mutant->accepted.kind != NULL;
    counts->killed_by_command += mutant->killed_by_command != NULL;
}

AuditCounts audit_counts(const AuditResult *result)
{
    AuditCounts counts = {0};
    EACH (mutant, result->mutants)
        audit_counts_add(&counts, mutant);
    return counts;
}

bool mutant_is_live(const MutantResult *mutant)
{
    return mutant->verdict != VERDICT_STILLBORN && mutant->verdict != VERDICT_OUT_OF_SCOPE;
}

static bool is_unscored(Verdict verdict)
{
    return verdict == VERDICT_UNWITNESSED || verdict == VERDICT_INCONCLUSIVE;
}

bool mutant_blocks(const MutantResult *mutant)
{
    if (mutant->accepted.kind || mutant->killed_by_command)
        return false;
    return mutant->verdict == VERDICT_SURVIVED ||
           (is_unscored(mutant->verdict) && !mutant->is_allowed);
}

static bool is_excused(const ListedSite *site)
{
    return site->is_allowed || site->accepted.kind;
}

bool listed_site_blocks(const ListedSite *site)
{
    return site->event && !is_excused(site) && !string_equal(site->reason, OUTSIDE_COMPONENT);
}

void audit_allow(AuditResult *result, Strings names)
{
    result->allowed = names;
    EACH (mutant, result->mutants)
        mutant->is_allowed =
            is_unscored(mutant->verdict) && strings_contain(names, cause_name(mutant->cause));
    EACH (site, result->unavailable)
        site->is_allowed = strings_contain(names, site->reason);
    EACH (site, result->unmutated)
        site->is_allowed = strings_contain(names, site->reason);
}

typedef struct Blockers {
    uint32_t count;
    const MutantResult *first;
} Blockers;

static Blockers find_blockers(const AuditResult *result, bool are_survivors)
{
    Blockers blockers = {0};
    EACH (mutant, result->mutants) {
        if (!mutant_blocks(mutant) || (mutant->verdict == VERDICT_SURVIVED) != are_survivors)
            continue;
        if (!blockers.count++)
            blockers.first = mutant;
    }
    return blockers;
}

static const char *explain_command(Arena *arena, const char *path, const MutantResult *mutant)
{
    return path ? arena_format(arena, "specmut explain --path %s %s", path, mutant->id)
                : arena_format(arena, "specmut explain %s", mutant->id);
}

static const char *why_failed(Arena *arena, const AuditResult *result, const char *path)
{
    Blockers survivors = find_blockers(result, true);
    if (survivors.count)
        return arena_format(arena, "%u mutant(s) survived; run `%s`", survivors.count,
                            explain_command(arena, path, survivors.first));
    if (result->rejected_entries.count)
        return arena_format(arena,
                            "%u accepted entry(ies) no longer hold, `%s` (%s) first; run `specmut "
                            "accepted check`",
                            result->rejected_entries.count, result->rejected_entries.items->id,
                            result->rejected_entries.items->problem);
    return NULL;
}

static const char *why_unaudited(Arena *arena, const AuditResult *result, const char *path)
{
    Blockers unscored = find_blockers(result, false);
    if (unscored.count)
        return arena_format(arena,
                            "%u mutant(s) are unwitnessed or inconclusive; run `%s`, or let its "
                            "cause pass with `--allow %s`",
                            unscored.count, explain_command(arena, path, unscored.first),
                            cause_name(unscored.first->cause));
    uint32_t count = 0;
    const ListedSite *first = NULL;
    EACH (site, result->unavailable)
        if (listed_site_blocks(site) && !count++)
            first = site;
    if (first)
        return arena_format(arena,
                            "%u site(s) are unavailable; run again with `--allow %s` to let them "
                            "pass",
                            count, first->reason);
    return NULL;
}

static const char *why_incomplete(Arena *arena, const AuditResult *result, const char *path)
{
    const char *why = why_unaudited(arena, result, path);
    if (why)
        return why;
    AuditCounts counts = audit_counts(result);
    uint32_t stillborn = counts.by_verdict[VERDICT_STILLBORN];
    bool may_be_empty =
        result->narrowed_by && string_starts_with(result->narrowed_by, NARROWED_BY_CHANGES);
    /* A shard may be dealt nothing live; the merged audit is held to this rule. */
    if (counts.mutants == stillborn + counts.by_verdict[VERDICT_EQUIVALENT] && !result->shard &&
        !may_be_empty)
        return "no mutant was left to score; run `specmut audit --list` to see what is selected";
    uint32_t unmutated = 0;
    EACH (site, result->unmutated)
        unmutated += !is_excused(site);
    if (result->fails_on_unmutated && (stillborn || unmutated))
        return arena_format(arena,
                            "%u mutant(s) are stillborn and %u site(s) unmutated; run without "
                            "`--fail-on-unmutated` to let them pass",
                            stillborn, unmutated);
    return NULL;
}

Standing audit_standing(Arena *arena, const AuditResult *result, const char *path, const char **why)
{
    *why = why_failed(arena, result, path);
    if (*why)
        return STANDING_FAILED;
    *why = why_incomplete(arena, result, path);
    return *why ? STANDING_INCOMPLETE : STANDING_CLEAN;
}
