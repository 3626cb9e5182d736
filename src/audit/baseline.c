#include "audit/baseline.h"

#include <string.h>

bool audit_refuse(AuditRefusal *refusal, AuditStop stop)
{
    refusal->stop = stop;
    return false;
}

static bool was_executed(Status status)
{
    return status != STATUS_UNSUPPORTED && status != STATUS_SKIPPED;
}

static bool refuse_red(Arena *arena, BaselineRun run, const char *implementation,
                       AuditRefusal *refusal)
{
    Map declared = {0};
    if (run.known)
        EACH (failure, run.known->failures)
            map_put_string(arena, &declared, failure->scenario, failure);
    EACH (outcome, run.outcomes)
        if (outcome->status >= STATUS_ERROR && !map_get_string(&declared, outcome->scenario))
            PUSH(arena, refusal->scenarios, *outcome);
    if (!refusal->scenarios.count)
        return true;
    fail_with(&refusal->failure,
              "%u scenario(s) of the unedited suite did not pass against %s, so a failure under a "
              "mutant would prove nothing",
              refusal->scenarios.count, implementation);
    return audit_refuse(refusal, STOP_RED_BASELINE);
}

static bool refuse_unscored(Baseline *baseline, const char *implementation, AuditRefusal *refusal)
{
    if (baseline->passed_count)
        return true;
    refusal->scenarios = baseline->run.outcomes;
    fail_with(&refusal->failure, "none of the unedited suite's %u scenario(s) passed against %s",
              baseline->run.outcomes.count, implementation);
    return audit_refuse(refusal, STOP_NOTHING_SCORED);
}

static void sort_outcomes(Arena *arena, Baseline *baseline, AuditResult *result)
{
    for (uint32_t i = 0; i < baseline->run.outcomes.count; i++) {
        ScenarioStatus outcome = baseline->run.outcomes.items[i];
        bool is_fixed =
            baseline->run.is_fixed || baseline->run.suite->scenarios.items[i]->is_authored;
        baseline->passed_count += outcome.status == STATUS_PASSED;
        if (outcome.status == STATUS_FAILED)
            PUSH(arena, baseline->declared, (Exclusion){outcome.scenario, true});
        if (was_executed(outcome.status)) {
            baseline->ran_fixed |= is_fixed;
            continue;
        }
        PUSH(arena, baseline->excluded, outcome.scenario);
        PUSH(arena, result->not_scored, (NotScored){outcome.scenario, outcome.status});
        if (is_fixed && !baseline->unrun_fixed)
            baseline->unrun_fixed = outcome.scenario;
    }
}

static const char *outcome_site(Arena *arena, const char *command, const char *outcome)
{
    return arena_format(arena, "%s/%s", command, outcome);
}

static Map witnessed_outcomes(Arena *arena, BaselineRun run)
{
    Map witnessed = {0};
    for (uint32_t i = 0; i < run.outcomes.count; i++) {
        if (!was_executed(run.outcomes.items[i].status))
            continue;
        EACH (step, run.suite->scenarios.items[i]->steps) {
            if (step->kind != STEP_EXPECT_OUTCOME)
                continue;
            Hash key = {0};
            hash_string(&key, step->subject);
            hash_string(&key, step->qualifier);
            map_put_hash(arena, &witnessed, key, step);
        }
    }
    return witnessed;
}

static Strings split_at_slashes(Arena *arena, const char *id)
{
    Strings parts = {0};
    for (const char *cursor = id; cursor;) {
        const char *slash = strchr(cursor, '/');
        PUSH(arena, parts, arena_substring(arena, cursor, strcspn(cursor, "/")));
        cursor = slash ? slash + 1 : NULL;
    }
    return parts;
}

static Refusals *refusals_of_site(Arena *arena, Map *map, const char *site)
{
    Refusals *refusals = map_get_string(map, site);
    if (!refusals) {
        refusals = NEW(arena, Refusals);
        map_put_string(arena, map, site, refusals);
    }
    return refusals;
}

static void add_distinct(Arena *arena, Refusals *refusals, const Refusal *refusal)
{
    EACH (held, *refusals)
        if (refusal_compare(held, refusal) == 0)
            return;
    PUSH(arena, *refusals, *refusal);
    refusals_sort(refusals);
}

/* The site `<view>/<key>` of a refusal to arrange a tie, whose subject D10 gives; else NULL. */
static const char *sort_key_site(Arena *arena, const Refusal *refusal)
{
    static const char VIEW[] = "view ";
    static const char AT[] = " at `";
    if (!string_equal(refusal->code, "ESS-SYNTH-001") || !refusal->subject ||
        !string_starts_with(refusal->subject, VIEW))
        return NULL;
    const char *view = refusal->subject + strlen(VIEW);
    const char *at = strstr(view, AT);
    if (!at)
        return NULL;
    const char *key = at + strlen(AT);
    return arena_format(arena, "%.*s/%.*s", (int)(at - view), view, (int)strcspn(key, "`"), key);
}

/* The site `<command>/<outcome>` of a refused outcome that nothing witnesses; else NULL. */
static const char *unwitnessed_site(Arena *arena, const Refusal *refusal, const Map *witnessed)
{
    Strings parts = split_at_slashes(arena, refusal->scenario);
    if (parts.count != 3 || !string_equal(parts.items[1], "outcome"))
        return NULL;
    Hash key = {0};
    hash_string(&key, parts.items[0]);
    hash_string(&key, parts.items[2]);
    return map_get_hash(witnessed, key) ? NULL
                                        : outcome_site(arena, parts.items[0], parts.items[2]);
}

/* Scenario ids name each transition's performers, so no model is needed. Once one performer is
 * witnessed, the transition is. */
static void index_performer(Arena *arena, Map *by_site, Map *witnessed, const char *scenario)
{
    if (!scenario || !strstr(scenario, "/transition/"))
        return;
    Strings parts = split_at_slashes(arena, scenario);
    if (parts.count != 6)
        return;
    const char *transition = arena_format(arena, "%s.%s", parts.items[0], parts.items[2]);
    const Refusals *refused =
        map_get_string(by_site, outcome_site(arena, parts.items[4], parts.items[5]));
    Refusals *refusals = refusals_of_site(arena, by_site, transition);
    if (!refused || map_get_string(witnessed, transition)) {
        map_put_string(arena, witnessed, transition, transition);
        *refusals = (Refusals){0};
        return;
    }
    EACH (refusal, *refused)
        add_distinct(arena, refusals, refusal);
}

/* `<class>/<binding>`, for the class of mutant that only this refused clause could kill. */
static const char *binding_site(Arena *arena, const Refusal *refusal)
{
    static const char *const classes[][2] = {{"mapping", "binding-mapping"},
                                             {"on-failure", "binding-policy"},
                                             {"condition-false", "binding-condition"}};
    Strings parts = split_at_slashes(arena, refusal->scenario);
    for (size_t i = 0; parts.count == 3 && i < COUNT_OF(classes); i++)
        if (string_equal(parts.items[1], "binding") && string_equal(parts.items[2], classes[i][0]))
            return outcome_site(arena, classes[i][1], parts.items[0]);
    return NULL;
}

static Map index_refusals(Arena *arena, BaselineRun run)
{
    Map by_site = {0};
    if (!run.refusals.count)
        return by_site;
    Map witnessed = witnessed_outcomes(arena, run);
    EACH (refusal, run.refusals) {
        const char *site = sort_key_site(arena, refusal);
        if (!site)
            site = unwitnessed_site(arena, refusal, &witnessed);
        if (!site)
            site = binding_site(arena, refusal);
        if (site)
            add_distinct(arena, refusals_of_site(arena, &by_site, site), refusal);
    }
    Map witnessed_transitions = {0};
    EACH (outcome, run.outcomes)
        index_performer(arena, &by_site, &witnessed_transitions, outcome->scenario);
    EACH (refusal, run.refusals)
        index_performer(arena, &by_site, &witnessed_transitions, refusal->scenario);
    return by_site;
}

Refusals baseline_refusals_at(Arena *scratch, const Baseline *baseline, const char *id)
{
    if (!baseline->refusals_by_site.count)
        return (Refusals){0};
    Strings parts = split_at_slashes(scratch, id);
    const Refusals *refusals = NULL;
    if (parts.count > 1)
        refusals = map_get_string(&baseline->refusals_by_site, parts.items[1]);
    if (!refusals && parts.count > 1)
        refusals = map_get_string(&baseline->refusals_by_site,
                                  outcome_site(scratch, parts.items[0], parts.items[1]));
    if (!refusals && parts.count > 2)
        refusals = map_get_string(&baseline->refusals_by_site,
                                  outcome_site(scratch, parts.items[1], parts.items[2]));
    return refusals ? *refusals : (Refusals){0};
}

bool baseline_admits(const Baseline *baseline, const char *scenario)
{
    const ScenarioStatus *control = scenario_statuses_find(baseline->run.outcomes, scenario);
    return control ? control->status == STATUS_PASSED : !baseline->run.known;
}

const Baseline *baseline_admit(Arena *arena, BaselineRun run, AuditResult *result,
                               AuditRefusal *refusal)
{
    if (run.known && !known_failures_hold(run.known, run.outcomes, &refusal->failure)) {
        audit_refuse(refusal, STOP_DECLARATION);
        return NULL;
    }
    Baseline *baseline = CLONE(arena, Baseline, &(Baseline){.run = run});
    sort_outcomes(arena, baseline, result);
    if (!refuse_red(arena, run, result->implementation, refusal) ||
        !refuse_unscored(baseline, result->implementation, refusal))
        return NULL;
    baseline->refusals_by_site = index_refusals(arena, run);
    if (run.known) {
        result->declaration_digest = run.known->digest;
        result->implementation_build = run.known->identity.build;
        result->known_failures = run.known->failures;
    }
    return baseline;
}
