#include "audit/score.h"
#include "support/unit.h"

#include <string.h>

#define FIRST "a.Go/outcome/done"
#define SECOND "a.Go/outcome/refused"
#define THIRD "a.Stop/outcome/done"
#define ADDED "a.Stop/outcome/new"
#define AUTHORED "a/authored/by-hand"

/* A baseline of passing scenarios and one live mutant, which each test then bends. */
typedef struct Case {
    Arena *arena;
    Suite suite;
    BaselineRun run;
    AuditResult result;
    AuditRefusal refusal;
    Evidence evidence;
    MutantResult mutant;
} Case;

static Scenario *add_scenario(Case *test, const char *id, Status status)
{
    Scenario *scenario = NEW(test->arena, Scenario);
    *scenario = (Scenario){.id = id, .is_authored = strstr(id, "/authored/") != NULL};
    PUSH(test->arena, test->suite.scenarios, scenario);
    PUSH(test->arena, test->run.outcomes, (ScenarioStatus){id, status});
    return scenario;
}

static Case *new_case(void **state, Status first, Status second)
{
    Case *test = NEW((Arena *)*state, Case);
    test->arena = test->refusal.failure.arena = *state;
    test->run.suite = &test->suite;
    test->result.implementation = "service 1";
    test->mutant = (MutantResult){.id = "guard-negate/a.Go/done", .verdict = VERDICT_INCONCLUSIVE};
    add_scenario(test, FIRST, first);
    add_scenario(test, SECOND, second);
    return test;
}

static Case *green_case(void **state)
{
    return new_case(state, STATUS_PASSED, STATUS_PASSED);
}

/* The second scenario is a known failure. */
static Case *declared_case(void **state)
{
    Case *test = new_case(state, STATUS_PASSED, STATUS_FAILED);
    KnownFailures *known = NEW(test->arena, KnownFailures);
    known->path = "known.json";
    known->digest = "sha256:0";
    PUSH(test->arena, known->failures, (DeclaredFailure){SECOND, "a bug", "T-1"});
    test->run.known = known;
    return test;
}

static Trial *add_trial(Case *test, const char *id, Prediction prediction, Status status)
{
    PUSH(test->arena, test->evidence.trials,
         (Trial){.scenario = id, .prediction = prediction, .observed.status = status});
    return &test->evidence.trials.items[test->evidence.trials.count - 1];
}

static void add_refusal(Case *test, const char *code)
{
    PUSH(test->arena, test->mutant.added_refusals, (Refusal){.code = code, .scenario = THIRD});
}

static void prove(Case *test)
{
    test->mutant.proof.kind = "dead-guard";
}

static const Baseline *admit(Case *test)
{
    return baseline_admit(test->arena, test->run, &test->result, &test->refusal);
}

static void assert_scored(Case *test, Verdict verdict, Cause cause)
{
    const Baseline *baseline = admit(test);
    assert_non_null(baseline);
    MutantResult mutant = test->mutant;
    score_mutant(test->arena, test->arena, baseline, &test->evidence, &mutant);
    assert_string_equal(verdict_name(mutant.verdict), verdict_name(verdict));
    assert_string_equal(cause_name(mutant.cause), cause_name(cause));
    assert_true((cause == CAUSE_NONE) == !mutant.cause_detail);
    test->result.mutants.count = 0;
    PUSH(test->arena, test->result.mutants, mutant);
}

static const MutantResult *scored(const Case *test)
{
    return test->result.mutants.items;
}

static void a23_a_failed_or_erring_baseline_is_refused(void **state)
{
    Case *test = new_case(state, STATUS_ERROR, STATUS_FAILED);
    add_scenario(test, THIRD, STATUS_PASSED);
    assert_null(admit(test));
    assert_int_equal(test->refusal.stop, STOP_RED_BASELINE);
    assert_int_equal(test->refusal.scenarios.count, 2);
}

static void a24_what_the_baseline_did_not_execute_is_excluded(void **state)
{
    Case *test = new_case(state, STATUS_PASSED, STATUS_SKIPPED);
    add_scenario(test, THIRD, STATUS_UNSUPPORTED);
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_FAILED);
    add_trial(test, SECOND, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_int_equal(test->result.not_scored.count, 2);
    assert_string_equal(strings_join(test->arena, scored(test)->killers, " "), FIRST);
    assert_string_equal(strings_join(test->arena, scored(test)->excluded, " "), SECOND " " THIRD);
    PUSH(test->arena, test->evidence.removed, THIRD);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_string_equal(strings_join(test->arena, scored(test)->excluded, " "), SECOND);
}

static void a24_a68_a_removed_scenario_is_not_listed(void **state)
{
    Case *test = declared_case(state);
    add_scenario(test, THIRD, STATUS_SKIPPED);
    add_scenario(test, ADDED, STATUS_SKIPPED);
    add_scenario(test, AUTHORED, STATUS_FAILED);
    PUSH(test->arena, ((KnownFailures *)test->run.known)->failures,
         (DeclaredFailure){AUTHORED, "a bug", "T-2"});
    PUSH(test->arena, test->evidence.removed, SECOND);
    PUSH(test->arena, test->evidence.removed, "a.Nothing/outcome/like-this");
    PUSH(test->arena, test->evidence.removed, ADDED);
    add_trial(test, THIRD, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    assert_string_equal(strings_join(test->arena, scored(test)->excluded, " "), THIRD);
    assert_int_equal(scored(test)->exclusions.count, 1);
    assert_string_equal(scored(test)->exclusions.items->scenario, AUTHORED);
}

static void a24_the_others_stay_excluded_when_one_is_removed(void **state)
{
    Case *test = new_case(state, STATUS_PASSED, STATUS_SKIPPED);
    add_scenario(test, THIRD, STATUS_UNSUPPORTED);
    add_scenario(test, ADDED, STATUS_SKIPPED);
    PUSH(test->arena, test->evidence.removed, THIRD);
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_string_equal(strings_join(test->arena, scored(test)->excluded, " "), SECOND " " ADDED);
}

static void a25_a_baseline_with_no_pass_is_refused(void **state)
{
    Case *test = new_case(state, STATUS_UNSUPPORTED, STATUS_SKIPPED);
    assert_null(admit(test));
    assert_int_equal(test->refusal.stop, STOP_NOTHING_SCORED);
}

static void a29c_an_unusable_report_is_inconclusive_unless_the_suite_is_unchanged(void **state)
{
    Case *test = green_case(state);
    test->evidence.unscored = "no report";
    test->evidence.unscored_cause = CAUSE_NO_REPORT;
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_SEARCH_LIMIT);
    assert_null(scored(test)->unscored);
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_FAILED);
    add_refusal(test, "ESS-SYNTH-003");
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_NO_REPORT);
    assert_string_equal(scored(test)->unscored, "no report");
    assert_int_equal(scored(test)->killers.count + scored(test)->added_refusals.count, 0);
}

static void a29d_every_eligible_failure_is_a_killer(void **state)
{
    Case *test = green_case(state);
    prove(test);
    add_refusal(test, "ESS-SYNTH-003");
    test->mutant.failing_step.scenario = FIRST;
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_FAILED);
    add_trial(test, SECOND, PREDICTS_PASS, STATUS_ERROR);
    add_trial(test, ADDED, PREDICTS_NOTHING, STATUS_FAILED);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_string_equal(strings_join(test->arena, scored(test)->killers, " "), FIRST " " ADDED);
    assert_string_equal(scored(test)->failing_step.scenario, FIRST);
    /* A32. */
    assert_int_equal(scored(test)->added_refusals.count, 1);
    assert_non_null(scored(test)->proof.kind);
}

static void a29d_a_failure_that_the_original_passes_is_no_kill(void **state)
{
    Case *test = green_case(state);
    prove(test);
    add_trial(test, FIRST, PREDICTS_PASS, STATUS_FAILED)->observed.step = &(FailingStep){.step = 3};
    add_trial(test, SECOND, PREDICTS_PASS, STATUS_FAILED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_TARGET_DISAGREES);
    assert_int_equal(scored(test)->killers.count, 0);
    assert_int_equal(scored(test)->disagreements.count, 2);
    assert_string_equal(scored(test)->failing_step.scenario, FIRST);
    add_trial(test, ADDED, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_int_equal(scored(test)->disagreements.count, 2);
}

static void a29e_no_eligible_scenario_and_a_refusal_is_unwitnessed(void **state)
{
    Case *test = declared_case(state);
    prove(test);
    PUSH(test->arena, test->evidence.removed, FIRST);
    add_refusal(test, "ESS-SYNTH-003");
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_KNOWN_FAILED);
}

static void a29f_a_proof_with_a_hidden_scenario_is_inconclusive(void **state)
{
    Case *test = new_case(state, STATUS_PASSED, STATUS_UNSUPPORTED);
    prove(test);
    add_refusal(test, "ESS-SYNTH-003");
    add_scenario(test, THIRD, STATUS_UNSUPPORTED);
    add_trial(test, SECOND, PREDICTS_PASS, STATUS_PASSED);
    add_trial(test, THIRD, PREDICTS_PASS, STATUS_PASSED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    assert_contains(scored(test)->cause_detail, SECOND);
}

static void a29g_a_proof_is_equivalent_unless_a_scenario_erred_without_a_refusal(void **state)
{
    Case *test = green_case(state);
    prove(test);
    assert_scored(test, VERDICT_EQUIVALENT, CAUSE_NONE);
    assert_false(scored(test)->unchanged_suite);
    add_trial(test, FIRST, PREDICTS_PASS, STATUS_ERROR);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_TARGET_ERROR);
    add_refusal(test, "ESS-SYNTH-003");
    assert_scored(test, VERDICT_EQUIVALENT, CAUSE_NONE);
}

static void a29h_a_refusal_is_unwitnessed(void **state)
{
    Case *test = green_case(state);
    test->evidence.has_unlisted_refusals = true;
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    assert_false(scored(test)->unchanged_suite);
    add_refusal(test, "ESS-SYNTH-003");
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    test->mutant.added_refusals.items[0].code = "ESS-SYNTH-002";
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_SEARCH_LIMIT);
    test->mutant.added_refusals.items[0] = (Refusal){"ESS-SYNTH-006", NULL, "view a.V", "not yet"};
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    assert_contains(scored(test)->cause_detail, "`view a.V` (ESS-SYNTH-006): not yet");
}

static void a_rule_that_no_scenario_can_drive_is_inconclusive(void **state)
{
    Case *test = green_case(state);
    test->mutant.cause = CAUSE_UNSUPPORTED;
    test->mutant.cause_detail = "no scenario can drive a periodic binding";
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    assert_string_equal(scored(test)->cause_detail, test->mutant.cause_detail);
}

static void a29i_an_unchanged_suite_is_unwitnessed(void **state)
{
    Case *test = new_case(state, STATUS_PASSED, STATUS_UNSUPPORTED);
    test->mutant.cause = CAUSE_UNOBSERVED;
    test->mutant.cause_detail = "add the field to a view";
    add_trial(test, SECOND, PREDICTS_PASS, STATUS_UNSUPPORTED)->is_unchanged = true;
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNOBSERVED);
    assert_true(scored(test)->unchanged_suite);
}

static void a29j_an_error_is_inconclusive_and_never_a_kill(void **state)
{
    Case *test = green_case(state);
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_SKIPPED);
    add_trial(test, SECOND, PREDICTS_FAILURE, STATUS_UNSUPPORTED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    Trial *worse = add_trial(test, ADDED, PREDICTS_FAILURE, STATUS_ERROR);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_TARGET_ERROR);
    worse->is_fixed = true;
    worse = add_trial(test, AUTHORED, PREDICTS_FAILURE, STATUS_UNSUPPORTED) - 1;
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_TARGET_ERROR);
    assert_contains(scored(test)->cause_detail,
                    "`" ADDED "` ended `error` on the mutant's interpreter");
    worse->observed.crashed = true;
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_CRASHED);
    worse->observed.timed_out = true;
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_TIMED_OUT);
    assert_int_equal(audit_counts(&test->result).timed_out, 1);
}

static void a29j_no_eligible_scenario_is_inconclusive(void **state)
{
    Case *test = declared_case(state);
    prove(test);
    PUSH(test->arena, test->evidence.removed, FIRST);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_KNOWN_FAILED);
}

static void a29k_a_changed_suite_that_passes_survives(void **state)
{
    Case *test = green_case(state);
    test->mutant.cause = CAUSE_SEARCH_LIMIT;
    test->mutant.cause_detail = "nothing was found";
    PUSH(test->arena, test->evidence.removed, SECOND);
    assert_scored(test, VERDICT_SURVIVED, CAUSE_SEARCH_LIMIT);
    assert_string_equal(scored(test)->cause_detail, "nothing was found");
    add_trial(test, FIRST, PREDICTS_FAILURE, STATUS_PASSED);
    add_trial(test, ADDED, PREDICTS_FAILURE, STATUS_PASSED);
    assert_scored(test, VERDICT_SURVIVED, CAUSE_TARGET_DISAGREES);
    assert_contains(scored(test)->cause_detail, FIRST);
}

static void refuse_in_baseline(Case *test, const char *code, const char *scenario,
                               const char *subject)
{
    PUSH(test->arena, test->run.refusals, (Refusal){code, scenario, subject, NULL});
}

static void a31_a_baseline_refusal_holds_until_a_scenario_expects_the_outcome(void **state)
{
    Case *test = green_case(state);
    test->mutant.id = "guard-boundary/a.Stop/done/when_subject/0";
    refuse_in_baseline(test, "ESS-SYNTH-003", THIRD, NULL);
    refuse_in_baseline(test, "ESS-SYNTH-003", THIRD, NULL);
    add_trial(test, FIRST, PREDICTS_PASS, STATUS_PASSED);
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    assert_int_equal(scored(test)->baseline_refusals.count, 1);
    /* A51. */
    Scenario *authored = add_scenario(test, AUTHORED, STATUS_PASSED);
    PUSH(test->arena, authored->steps,
         (Step){STEP_EXPECT_OUTCOME, .subject = "a.Stop", .qualifier = "done"});
    assert_scored(test, VERDICT_SURVIVED, CAUSE_SEARCH_LIMIT);
}

static void a31_a_transition_needs_every_performer_refused(void **state)
{
    Case *test = green_case(state);
    test->mutant.id = "from-drop/a.Job.stop/Open";
    refuse_in_baseline(test, "ESS-SYNTH-003", THIRD, NULL);
    refuse_in_baseline(test, "ESS-SYNTH-003", "a.Job/transition/stop/by/a.Stop/done", NULL);
    add_trial(test, FIRST, PREDICTS_PASS, STATUS_PASSED);
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    add_scenario(test, "a.Job/transition/stop/by/a.Go/done", STATUS_PASSED);
    assert_scored(test, VERDICT_SURVIVED, CAUSE_SEARCH_LIMIT);
}

static void a31_a_sort_key_needs_its_tie_refused(void **state)
{
    Case *test = green_case(state);
    refuse_in_baseline(test, "ESS-SYNTH-001", NULL, "view a.List at `due`");
    add_trial(test, FIRST, PREDICTS_PASS, STATUS_PASSED);
    test->mutant.id = "order-flip/a.List/due";
    assert_scored(test, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    test->mutant.id = "order-flip/a.List/name";
    assert_scored(test, VERDICT_SURVIVED, CAUSE_SEARCH_LIMIT);
}

static void a51_a52_an_authored_scenario_lifts_u_or_sets_h(void **state)
{
    Case *test = green_case(state);
    add_scenario(test, AUTHORED, STATUS_PASSED);
    assert_scored(test, VERDICT_SURVIVED, CAUSE_SEARCH_LIMIT);
    test->run.outcomes.items[2].status = STATUS_UNSUPPORTED;
    prove(test);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_UNSUPPORTED);
    test->mutant.proof.identical_answer = "accept";
    assert_scored(test, VERDICT_EQUIVALENT, CAUSE_NONE);
}

static void a67_a_declared_scenario_must_fail_before_a23_is_asked(void **state)
{
    Case *test = declared_case(state);
    test->run.outcomes.items[0].status = STATUS_FAILED;
    assert_null(admit(test));
    assert_int_equal(test->refusal.stop, STOP_RED_BASELINE);
    assert_int_equal(test->refusal.scenarios.count, 1);
    test->run.outcomes.items[1].status = STATUS_PASSED;
    assert_null(admit(test));
    assert_int_equal(test->refusal.stop, STOP_DECLARATION);
}

static void a68_declared_and_added_scenarios_never_kill(void **state)
{
    Case *test = declared_case(state);
    add_trial(test, ADDED, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_NO_BASELINE_CONTROL);
    assert_int_equal(scored(test)->exclusions.count, 2);
    assert_string_equal(exclusion_reason(scored(test)->exclusions.items[0]), "known_failed");
    assert_string_equal(exclusion_reason(scored(test)->exclusions.items[1]), "no_baseline_control");
    test->evidence.trials.items[0].scenario = SECOND;
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_KNOWN_FAILED);
    test->evidence.trials.items[0].scenario = FIRST;
    PUSH(test->arena, test->evidence.removed, SECOND);
    assert_scored(test, VERDICT_KILLED, CAUSE_NONE);
    assert_int_equal(scored(test)->exclusions.count, 0);
}

static void a68_an_empty_declaration_still_excludes_each_added_scenario(void **state)
{
    Case *test = green_case(state);
    test->run.known = CLONE(test->arena, KnownFailures,
                            &((KnownFailures){.path = "known.json", .digest = "sha256:0"}));
    add_trial(test, THIRD, PREDICTS_FAILURE, STATUS_FAILED);
    add_trial(test, ADDED, PREDICTS_FAILURE, STATUS_FAILED);
    assert_scored(test, VERDICT_INCONCLUSIVE, CAUSE_NO_BASELINE_CONTROL);
    assert_int_equal(scored(test)->killers.count, 0);
    assert_int_equal(scored(test)->exclusions.count, 2);
    assert_string_equal(scored(test)->exclusions.items[0].scenario, THIRD);
    assert_string_equal(scored(test)->exclusions.items[1].scenario, ADDED);
}

static void add_verdict(Arena *arena, AuditResult *result, Verdict verdict, Cause cause)
{
    PUSH(arena, result->mutants, (MutantResult){.id = "m", .verdict = verdict, .cause = cause});
}

static void assert_standing(Arena *arena, const AuditResult *result, Standing standing,
                            const char *part)
{
    const char *why = NULL;
    assert_int_equal(audit_standing(arena, result, NULL, &why), standing);
    if (part)
        assert_contains(why, part);
}

static void allow(Arena *arena, AuditResult *result, const char *name)
{
    Strings names = result->allowed;
    PUSH(arena, names, name);
    audit_allow(result, names);
}

static void a44_a_survivor_fails_and_is_never_allowed(void **state)
{
    AuditResult result = {0};
    add_verdict(*state, &result, VERDICT_UNWITNESSED, CAUSE_UNREACHABLE);
    add_verdict(*state, &result, VERDICT_SURVIVED, CAUSE_UNOBSERVED);
    allow(*state, &result, "unobserved");
    assert_standing(*state, &result, STANDING_FAILED, "1 mutant(s) survived");
}

static void a45_what_went_unaudited_blocks_until_it_is_allowed(void **state)
{
    AuditResult result = {0};
    add_verdict(*state, &result, VERDICT_STILLBORN, CAUSE_NONE);
    add_verdict(*state, &result, VERDICT_EQUIVALENT, CAUSE_NONE);
    add_verdict(*state, &result, VERDICT_OUT_OF_SCOPE, CAUSE_NONE);
    assert_standing(*state, &result, STANDING_INCOMPLETE, "no mutant");
    add_verdict(*state, &result, VERDICT_UNWITNESSED, CAUSE_UNOBSERVED);
    add_verdict(*state, &result, VERDICT_INCONCLUSIVE, CAUSE_CRASHED);
    PUSH(*state, result.unavailable, (ListedSite){.reason = OUTSIDE_COMPONENT, .event = "a.Went"});
    PUSH(*state, result.unavailable,
         (ListedSite){.reason = NO_EVENT_ALTERNATIVE, .event = "a.Went"});
    assert_standing(*state, &result, STANDING_INCOMPLETE, "--allow unobserved");
    allow(*state, &result, "unobserved");
    assert_standing(*state, &result, STANDING_INCOMPLETE, "--allow crashed");
    allow(*state, &result, "crashed");
    assert_standing(*state, &result, STANDING_INCOMPLETE, "1 site(s) are unavailable");
    allow(*state, &result, NO_EVENT_ALTERNATIVE);
    assert_standing(*state, &result, STANDING_CLEAN, NULL);
}

static void a46_a47_unmutated_sites_matter_only_on_request(void **state)
{
    AuditResult result = {.fails_on_unmutated = true};
    add_verdict(*state, &result, VERDICT_KILLED, CAUSE_NONE);
    PUSH(*state, result.not_scored, (NotScored){FIRST, STATUS_SKIPPED});
    assert_standing(*state, &result, STANDING_CLEAN, NULL);
    PUSH(*state, result.unmutated, (ListedSite){.reason = "creates_row"});
    assert_standing(*state, &result, STANDING_INCOMPLETE, "1 site(s) unmutated");
    allow(*state, &result, "creates_row");
    assert_standing(*state, &result, STANDING_CLEAN, NULL);
    add_verdict(*state, &result, VERDICT_STILLBORN, CAUSE_NONE);
    assert_standing(*state, &result, STANDING_INCOMPLETE, "1 mutant(s) are stillborn");
    result.fails_on_unmutated = false;
    assert_standing(*state, &result, STANDING_CLEAN, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a23_a_failed_or_erring_baseline_is_refused),
        ARENA_TEST(a24_what_the_baseline_did_not_execute_is_excluded),
        ARENA_TEST(a24_a68_a_removed_scenario_is_not_listed),
        ARENA_TEST(a24_the_others_stay_excluded_when_one_is_removed),
        ARENA_TEST(a25_a_baseline_with_no_pass_is_refused),
        ARENA_TEST(a29c_an_unusable_report_is_inconclusive_unless_the_suite_is_unchanged),
        ARENA_TEST(a29d_every_eligible_failure_is_a_killer),
        ARENA_TEST(a29d_a_failure_that_the_original_passes_is_no_kill),
        ARENA_TEST(a29e_no_eligible_scenario_and_a_refusal_is_unwitnessed),
        ARENA_TEST(a29f_a_proof_with_a_hidden_scenario_is_inconclusive),
        ARENA_TEST(a29g_a_proof_is_equivalent_unless_a_scenario_erred_without_a_refusal),
        ARENA_TEST(a29h_a_refusal_is_unwitnessed),
        ARENA_TEST(a_rule_that_no_scenario_can_drive_is_inconclusive),
        ARENA_TEST(a29i_an_unchanged_suite_is_unwitnessed),
        ARENA_TEST(a29j_an_error_is_inconclusive_and_never_a_kill),
        ARENA_TEST(a29j_no_eligible_scenario_is_inconclusive),
        ARENA_TEST(a29k_a_changed_suite_that_passes_survives),
        ARENA_TEST(a31_a_baseline_refusal_holds_until_a_scenario_expects_the_outcome),
        ARENA_TEST(a31_a_transition_needs_every_performer_refused),
        ARENA_TEST(a31_a_sort_key_needs_its_tie_refused),
        ARENA_TEST(a51_a52_an_authored_scenario_lifts_u_or_sets_h),
        ARENA_TEST(a67_a_declared_scenario_must_fail_before_a23_is_asked),
        ARENA_TEST(a68_declared_and_added_scenarios_never_kill),
        ARENA_TEST(a68_an_empty_declaration_still_excludes_each_added_scenario),
        ARENA_TEST(a44_a_survivor_fails_and_is_never_allowed),
        ARENA_TEST(a45_what_went_unaudited_blocks_until_it_is_allowed),
        ARENA_TEST(a46_a47_unmutated_sites_matter_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
