#include "report/wording.h"

#include <stdlib.h>

enum { ITEMS_IN_A_LINE = 3 };

void wording_subject(Text *out, const AuditResult *result)
{
    text_format(out, "%s %s", result->system, result->version);
    if (result->component)
        text_format(out, " for component `%s`", result->component);
    text_format(out, " against %s", result->implementation);
}

static uint32_t count_sites(const AuditResult *result, AuditCounts counts)
{
    uint32_t sites = counts.mutants + result->unmutated.count;
    EACH (site, result->unavailable)
        sites += !string_equal(site->reason, OUTSIDE_COMPONENT);
    return sites;
}

void wording_summary(Text *out, const AuditResult *result)
{
    AuditCounts counts = audit_counts(result);
    text_add(out, "mutation audit of ");
    wording_subject(out, result);
    text_format(out, ": %u mutant(s)", counts.mutants);
    for (Verdict verdict = 0; verdict < VERDICT_OUT_OF_SCOPE; verdict++)
        text_format(out, ", %u %s", counts.by_verdict[verdict], verdict_name(verdict));
    text_format(out, " (baseline: %u scenario(s), %u refusal(s)", result->baseline_scenarios,
                result->baseline_refusals);
    if (result->not_scored.count)
        text_format(out, ", %u not scored", result->not_scored.count);
    text_format(out, "); %u of %u site(s) scored",
                counts.by_verdict[VERDICT_KILLED] + counts.by_verdict[VERDICT_SURVIVED],
                count_sites(result, counts));
    if (counts.by_verdict[VERDICT_OUT_OF_SCOPE])
        text_format(out, "; %u out of scope", counts.by_verdict[VERDICT_OUT_OF_SCOPE]);
    if (result->unavailable.count)
        text_format(out, "; %u unavailable", result->unavailable.count);
}

void wording_list(Text *out, Strings items, uint32_t shown)
{
    for (uint32_t i = 0; i < items.count && i < shown; i++) {
        text_add(out, i ? ", " : "");
        text_add(out, items.items[i]);
    }
    text_add(out, items.count > shown ? ", … (" : " (");
    text_add_unsigned(out, items.count);
    text_add(out, " in total)");
}

static void add_list(Text *out, const char *lead, Strings items)
{
    if (!items.count)
        return;
    text_add(out, lead);
    wording_list(out, items, ITEMS_IN_A_LINE);
}

void wording_refusal(Text *out, const Refusal *refusal)
{
    text_format(out, "%s `%s`", refusal->code,
                refusal->scenario ? refusal->scenario : refusal->subject);
    if (refusal->scenario && refusal->subject)
        text_format(out, " (%s)", refusal->subject);
}

static void add_refusals(Text *out, const char *lead, Refusals refusals)
{
    EACH (refusal, refusals) {
        text_add(out, refusal == refusals.items ? lead : ", ");
        wording_refusal(out, refusal);
    }
}

Strings wording_exclusions(Arena *arena, Exclusions exclusions)
{
    Strings items = {0};
    EACH (exclusion, exclusions)
        PUSH(arena, items,
             arena_format(arena, "%s (%s)", exclusion->scenario, exclusion_reason(*exclusion)));
    return items;
}

static bool has_named_proof(const Proof *proof)
{
    return proof->unsatisfiable_guard || proof->identical_answer || proof->overlap_taken_by.count;
}

void wording_proof(Text *out, const Proof *proof)
{
    const char *separator = "";
    if (proof->unsatisfiable_guard) {
        text_format(out, "no input satisfies `%s`", proof->unsatisfiable_guard);
        separator = "; ";
    }
    if (proof->identical_answer) {
        text_format(out, "%sboth branches %s", separator, proof->identical_answer);
        separator = "; ";
    }
    if (proof->overlap_taken_by.count)
        text_format(out, "%severy input both branches select is taken first by `%s`", separator,
                    strings_join(out->arena, proof->overlap_taken_by, "`, `"));
    if (!has_named_proof(proof) && proof->text)
        text_add(out, proof->text);
}

static void add_verdict_part(Text *out, const MutantResult *mutant)
{
    switch (mutant->verdict) {
    case VERDICT_KILLED:
        add_list(out, " — by ", mutant->killers);
        break;
    case VERDICT_STILLBORN:
        text_format(out, " — ESS-MUTATE-002 %s: %s", mutant->stillborn_code,
                    mutant->stillborn_message);
        break;
    case VERDICT_UNWITNESSED:
        text_add(out, " — ESS-MUTATE-004");
        text_add(out, mutant->unchanged_suite ? ": the suite does not change" : "");
        break;
    case VERDICT_EQUIVALENT:
        text_add(out, " — ESS-MUTATE-005: ");
        wording_proof(out, &mutant->proof);
        return;
    case VERDICT_OUT_OF_SCOPE:
        text_add(out, " — another component handles this site");
        break;
    case VERDICT_SURVIVED:
    case VERDICT_INCONCLUSIVE:
        break;
    }
    if (has_named_proof(&mutant->proof)) {
        text_add(out, "; ");
        wording_proof(out, &mutant->proof);
    }
}

void wording_change_and_tail(Text *out, const MutantResult *mutant)
{
    text_add(out, mutant->change);
    add_verdict_part(out, mutant);
    add_refusals(out, "; the baseline refuses ", mutant->baseline_refusals);
    add_refusals(out, "; adds ", mutant->added_refusals);
    add_list(out, "; not scored, as the baseline did not execute them: ", mutant->excluded);
    add_list(out, "; no witness under the declaration: ",
             wording_exclusions(out->arena, mutant->exclusions));
    if (mutant->cause != CAUSE_NONE)
        text_format(out, "; cause: %s", cause_name(mutant->cause));
}

void wording_listed_site(Text *out, const ListedSite *site)
{
    bool is_outside = string_equal(site->reason, OUTSIDE_COMPONENT);
    if (site->event)
        text_format(out, "unavailable %s: %s — %s%s", site->id, site->reason,
                    is_outside ? "another component handles this command; " : "", site->unaudited);
    else
        text_format(out, "unmutated %s (%s): %s", site->id, site->reason, site->unaudited);
}

void wording_location(Text *out, Location location)
{
    text_format(out, "%s:%u:%u", location.file, location.start.line, location.start.column);
}

static uint32_t count_allowed_sites(ListedSites sites, const char *name)
{
    uint32_t count = 0;
    EACH (site, sites)
        count += site->is_allowed && string_equal(site->reason, name);
    return count;
}

static const char *allowance(Arena *arena, const AuditResult *result, const char *name)
{
    Cause cause = CAUSE_NONE;
    if (!cause_parse(name, &cause))
        return arena_format(arena, "allowed %s: %u site(s) do not block exit 0", name,
                            count_allowed_sites(result->unavailable, name) +
                                count_allowed_sites(result->unmutated, name));
    uint32_t count = 0;
    EACH (mutant, result->mutants)
        count += mutant->is_allowed && mutant->cause == cause;
    return arena_format(arena, "allowed %s: %u mutant(s) do not block exit 0", name, count);
}

static const char *command_kills(Arena *arena, const AuditResult *result)
{
    uint32_t by_suite = 0, by_gate = 0, by_tests = 0, by_nothing = 0;
    EACH (mutant, result->mutants) {
        if (mutant->killed_by_command)
            ++*(mutant->command_is_gate ? &by_gate : &by_tests);
        else if (mutant->verdict == VERDICT_KILLED)
            by_suite++;
        else if (mutant_is_live(mutant) && mutant->verdict != VERDICT_EQUIVALENT)
            by_nothing++;
    }
    if (!result->ran_commands && !by_gate && !by_tests)
        return NULL;
    return arena_format(arena,
                        "the suite killed %u mutant(s), only a gate %u, only the tests %u, and "
                        "nothing %u",
                        by_suite, by_gate, by_tests, by_nothing);
}

Strings wording_conditions(Arena *arena, const AuditResult *result)
{
    Strings lines = {0};
    if (result->scored_suite)
        PUSH(arena, lines, arena_format(arena, "the suite scored is %s", result->scored_suite));
    if (result->narrowed_by)
        PUSH(arena, lines,
             arena_format(arena, "left out by %s: %u mutant(s)", result->narrowed_by,
                          result->left_out));
    if (result->shard)
        PUSH(arena, lines,
             arena_format(arena, "shard %u of %u; `specmut merge` joins their detail reports",
                          result->shard, result->shard_count));
    EACH (name, result->allowed)
        PUSH(arena, lines, allowance(arena, result, *name));
    const char *kills = command_kills(arena, result);
    if (kills)
        PUSH(arena, lines, kills);
    return lines;
}

const char *wording_standing(Arena *arena, const AuditResult *result)
{
    const char *why = NULL;
    switch (audit_standing(arena, result, NULL, &why)) {
    case STANDING_CLEAN:
        return "Passed: nothing blocks exit 0";
    case STANDING_FAILED:
        return arena_format(arena, "Failed: %s", why);
    case STANDING_INCOMPLETE:
        return arena_format(arena, "Incomplete: %s", why);
    }
    abort();
}

const char *wording_path(const char *file)
{
    while (string_starts_with(file, "./"))
        file += 2;
    return file;
}
