/* Compiling and writing authored scenarios. */
#include "support/spec.h"
#include "support/suites.h"
#include "support/unit.h"

#include "run/run.h"
#include "suite/authored.h"
#include "target/interpreted.h"

#include <string.h>

/* clang-format off */
#define HEAD(version) "type: ess-scenario/" #version "\ndomain: a.d\nscenario: s\nsummary: It works.\n"
#define LOAN "arrange: [{instance: loan, entity: a.d.Loan}]\n"
#define SETUP(more) "{instance: old, entity: a.d.Loan, setup: {identity: " UUID ", " more "}}"
#define UUID "00000000-0000-4000-8000-0000000000aa"
#define ACT(second, more) "  - {at: 2027-03-01T10:00:" #second "Z, " more "}\n"
#define LEND(input) "command: a.d.Lend, input: {" input "}"
#define ONE_ACT(version, more) HEAD(version) LOAN "timeline:\n" ACT(00, more)
#define CAPTURE "capture: {instance: loan, event: a.d.Lent, field: loan_id}"
#define LATER(more) ONE_ACT(1, LEND("days: 1") ", mark: t, " CAPTURE) ACT(10, LEND("days: 1") ", " more)
#define ASSERT(claim) HEAD(1) "assert: [{" claim "}]\n"

static const char whole[] =
    HEAD(6)
    "arrange: [{instance: loan, entity: a.d.Loan}, " SETUP("state: Open, fields: {days: 3}") "]\n"
    "timeline:\n"
    ACT(00, LEND("days: 7, place: {shelf: 2}, renews: [{$instance: old}]") ", actor: a.d.Clerk, "
        "caller: {desk: 1}, outcome: lent, events: [{event: a.d.Lent, payload: {place.shelf: 2}}], "
        "no_events: [a.d.Lapsed], mark: lent, " CAPTURE)
    ACT(05, LEND("days: 29") ", error: {name: a.d.TooLong, fields: {days: 29}}, elapsed: ["
        "{since: lent, not_before: PT5S}, {since: lent, quiet: {for: PT2S, events: [a.d.Lapsed]}}]")
    ACT(06, LEND("days: 1") ", outcome: closed, elapsed: [{since: lent, within: PT1M}]")
    ACT(07, LEND("days: 1") ", actor: a.d.Guest, refused: not_granted, no_events: [a.d.Lent]")
    ACT(08, "command: a.d.Lapse, input: {loan_id: {$instance: old}}, outcome: lapsed")
    "assert:\n"
    "  - {view: a.d.Loans, at: {row: first, fields: {loan_id: {$instance: loan}}}}\n"
    "  - {view: a.d.Loans, contains: {loan_id: {$observed: {event: a.d.Lent, field: loan_id}}}}\n"
    "  - {view: a.d.Loans, excludes: {days: 29}}\n"
    "  - {view: a.d.Loans, counts: {at_least: 2, at_most: 2}}\n"
    "  - {view: a.d.Loans, ranked: true}\n"
    "  - {view: a.d.Loans, satisfies: days >= 3}\n"
    "  - {view: a.d.Loans, halts_after: 1}\n"
    "  - {view: a.d.States, contains: {state: Lapsed}}\n";

static const struct {
    int code;
    const char *text;
    const char *says;
} refused[] = {
    {1, HEAD(1) "timelime: []\nassert: [{view: a.d.Loans, ranked: true}]", "did you mean `timeline`"},
    {1, ONE_ACT(3, LEND("days: 1") ", actor: a.d.Guest, refused: not_granted"), "ess-scenario/4"},
    {1, ONE_ACT(5, LEND("days: 1") ", events: [{event: a.d.Lent, payload: {place.shelf: 1}}]"), "ess-scenario/6"},
    {1, HEAD(1) "timeline: [{at: noon, " LEND("days: 1") "}]", "s.yaml:5:17"},
    {1, "[", "s.yaml:"},
    {2, "type: ess-scenario/7\n", "/1 to /6"},
    {4, "type: ess-scenario/1\ndomain: a.e\nscenario: s\nsummary: x\nassert: [{view: a.d.Loans, ranked: true}]", "a.e"},
    {5, ASSERT("view: a.d.Loans, ranked: true") "arrange: [{instance: x, entity: Loan}]", "`a.d.Loan`"},
    {6, ONE_ACT(1, "command: a.d.Lent"), "did you mean `a.d.Lend`"},
    {7, ONE_ACT(1, LEND("days: 1") ", outcome: lend"), "did you mean `lent`"},
    {8, ONE_ACT(1, LEND("days: 1") ", actor: a.d.Clark"), "a.d.Clerk"},
    {9, ONE_ACT(1, LEND("days: 1") ", actor: a.d.Guest"), "not_granted"},
    {10, ONE_ACT(1, LEND("days: 1") ", no_events: [a.d.Lost]"), "a.d.Lost"},
    {11, ONE_ACT(1, LEND("days: 1") ", error: {name: a.d.Oops}"), "a.d.Oops"},
    {12, ASSERT("view: a.d.Loan, ranked: true"), "a.d.Loans"},
    {13, ONE_ACT(1, LEND("days: 1, kinds: Book")), "did you mean `kind`"},
    {14, ONE_ACT(1, LEND("")), "`days`"},
    {14, ONE_ACT(1, LEND("days: 1, place: {}")), "`shelf`"},
    {15, ONE_ACT(1, LEND("days: 1.5")), "Integer"},
    {15, ONE_ACT(1, LEND("days: 1, code: 12")), "quotes"},
    {15, ONE_ACT(6, LEND("days: 1, code: x")), "`C-`"},
    {15, HEAD(2) "arrange: [" SETUP("state: Open, fields: {days: -1}") "]\nassert: [{view: a.d.Loans, ranked: true}]", "days >= 0"},
    {16, ONE_ACT(1, LEND("days: 1, kind: Boo")), "did you mean `Book`"},
    {17, ASSERT("view: a.d.States, contains: {state: Opem}"), "did you mean `Open`"},
    {18, ONE_ACT(1, LEND("days: 1, renews: [{$instance: loam}]")), "did you mean `loan`"},
    {19, ONE_ACT(1, LEND("days: 1, renews: [{$instance: loan}]")), "binds `loan`"},
    {20, ASSERT("view: a.d.Loans, contains: {loan_id: {$observed: {event: a.d.Lent, field: loan_id}}}"), "a.d.Lent"},
    {21, LATER("outcome: closed, error: {name: a.d.TooLong, fields: {days: {$instance: loan}}}"), "literal"},
    {22, ONE_ACT(1, LEND("days: 1") ", " CAPTURE) ACT(10, LEND("days: {$instance: loan}")), "Integer"},
    {23, ONE_ACT(1, LEND("days: 1")) ACT(00, LEND("days: 1")), "later"},
    {24, ASSERT("view: a.d.States, ranked: true"), "order_by"},
    {25, ASSERT("view: a.d.Loans, ranked: true, contains: {}"), "exactly one"},
    {26, ASSERT("view: a.d.Loans, satisfies: weeks > 1"), "weeks"},
    {27, HEAD(1), "timeline"},
    {28, LATER("elapsed: [{since: u, within: PT1M}]"), "`u`"},
    {29, LATER("mark: t"), "twice"},
    {30, LATER("elapsed: [{since: t, not_before: PT0S}]"), "no time"},
    {31, LATER("elapsed: [{since: t, quiet: {for: PT1S, events: []}}]"), "events"},
    {32, LATER("elapsed: [{since: t, not_before: PT11S}]"), "10 s"},
    {32, LATER("elapsed: [{since: t, within: PT9S}]"), "10 s"},
    {33, LATER("elapsed: [{since: t}]"), "exactly one"},
    {34, ASSERT("view: a.d.Loans, halts_after: 0"), "one row"},
    {35, ASSERT("view: a.d.Loans, satisfies: days == true"), "days"},
    {37, ONE_ACT(1, LEND("days: 1") ", error: {name: a.d.Closed}"), "outcome: closed"},
    {38, ONE_ACT(4, LEND("days: 1") ", actor: a.d.Clerk, refused: not_granted"), "may send"},
    {39, ONE_ACT(4, LEND("days: 1") ", refused: not_granted"), "actor"},
    {39, ONE_ACT(4, LEND("days: 1") ", actor: a.d.Guest, refused: not_granted, " CAPTURE), "capture"},
    {41, ONE_ACT(1, LEND("days: 29") ", outcome: lent"), "`too-long` answers first"},
    {41, ONE_ACT(1, LEND("days: 28") ", error: {name: a.d.TooLong}"), "days > 28"},
    {42, ONE_ACT(1, LEND("days: 1") ", outcome: lent, events: [{event: a.d.Lent, payload: {loan_id: " UUID "}}]"), "generates"},
    {44, ONE_ACT(1, "command: a.d.Lapse, actor: a.d.Timer, input: {loan_id: " UUID "}"), "a.d.Timer"},
    {45, ONE_ACT(1, "command: a.d.Lapse"), "row"},
    {46, ONE_ACT(1, "command: a.d.Lapse, input: {loan_id: " UUID "}, outcome: not-open, error: {name: a.d.Closed}"), "error"},
    {47, HEAD(1) "summary: Twice.\n", "summary"},
};
/* clang-format on */

static Model desk(Arena *arena)
{
    return (Model){.spec = spec_from_path(arena, "tests/suite/specs/desk.yaml")};
}

static Scenarios load(Arena *arena, const Model *model, const char *path)
{
    Diags diags = {.arena = arena};
    Scenarios scenarios = {0};
    if (!authored_load(arena, model, path, &scenarios, &diags))
        fail_msg("%s", diags_as_text(&diags));
    return scenarios;
}

static const Scenario *load_text(Arena *arena, const Model *model, const char *text)
{
    return load(arena, model, unit_file(arena, unit_folder(arena), "s.yaml", text)).items[0];
}

static ScenarioResult run(Arena *arena, const Model *model, const Scenario *scenario)
{
    return run_scenario(arena, interpreted_open(arena, model, CHOICES_USUAL), scenario,
                        &(RunOptions){.explains = true});
}

static void assert_passes(Arena *arena, const Model *model, const Scenario *scenario)
{
    ScenarioResult result = run(arena, model, scenario);
    if (result.status != STATUS_PASSED)
        fail_msg("step %u: %s", result.step, result.message);
}

static void assert_writes_back(Arena *arena, const Model *model, const Scenario *scenario)
{
    Text text = {.arena = arena};
    assert_true(authored_write(&text, model, scenario));
    const Scenario *again = load_text(arena, model, text_string(&text));
    assert_string_equal(again->id, scenario->id);
    assert_string_equal(again->purpose, scenario->purpose);
    assert_true(hash_equal(again->content, scenario->content));
}

static void test_every_key_compiles_runs_and_writes_back(void **state)
{
    Model model = desk(*state);
    const Scenario *scenario = load_text(*state, &model, whole);
    assert_string_equal(scenario->id, "a.d/authored/s");
    assert_passes(*state, &model, scenario);
    assert_writes_back(*state, &model, scenario);

    Suite suite = {.system = "a",
                   .specification_version = "v1",
                   .spec_digest = "abcdefabcdefabcd",
                   .scenarios = {&scenario, 1, 1}};
    assert_passes(*state, &model,
                  suite_from_text(*state, suite_as_text(*state, &suite, 0))->scenarios.items[0]);
}

static void test_fixtures_come_from_the_target(void **state)
{
    Model model = desk(*state);
    const Scenario *scenario = load_text(
        *state, &model,
        ONE_ACT(3, LEND("days: 1, code: {$fixture: the-code}")) "fixtures: {the-code: a.d.Code}");
    assert_int_equal(scenario->steps.items[0].kind, STEP_RESOLVE_FIXTURES);
    assert_writes_back(*state, &model, scenario);
}

static void test_the_published_scenario_passes_and_notices_a_flipped_order(void **state)
{
    Arena *arena = *state;
    Model model = {.spec = spec_from_path(arena, corpus_path(arena, "ess-billing"))};
    Scenarios scenarios = load(arena, &model, corpus_path(arena, "ess-billing-scenarios"));
    assert_int_equal(scenarios.count, 1);
    assert_passes(arena, &model, scenarios.items[0]);
    assert_writes_back(arena, &model, scenarios.items[0]);

    const View *view = spec_view(model.spec, name_intern("billing.invoice.OutstandingInvoices"));
    SortKeys flipped = model_ranking(&model, view);
    UNSHARE(arena, flipped);
    flipped.items[0].descends = false;
    patch_add(arena, &model.patch, &view->ranking, &flipped);
    assert_int_equal(run(arena, &model, scenarios.items[0]).status, STATUS_FAILED);
}

static void test_each_mistake_has_its_code(void **state)
{
    Arena *arena = *state;
    Model model = desk(arena);
    const char *folder = unit_folder(arena);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        Diags diags = {.arena = arena};
        bool is_loaded =
            authored_load(arena, &model, unit_file(arena, folder, "s.yaml", refused[i].text),
                          &(Scenarios){0}, &diags);
        const char *said = diags_as_text(&diags);
        if (is_loaded || diags.error_count != 1 || !strstr(said, refused[i].says) ||
            !strstr(said, arena_format(arena, "ESS-AUTHOR-%03d", refused[i].code)))
            fail_msg("expected only %03d, saying %s, of\n%s\n%s", refused[i].code, refused[i].says,
                     refused[i].text, said);
    }
}

static void test_a_folder_gives_its_own_files_or_its_manifests(void **state)
{
    static const char text[] = ASSERT("view: a.d.Loans, ranked: true");
    Arena *arena = *state;
    Model model = desk(arena);
    const char *folder = unit_folder(arena);
    unit_file(arena, folder, "deeper/s.txt", text);
    Diags diags = {.arena = arena};
    assert_false(authored_load(arena, &model, folder, &(Scenarios){0}, &diags));
    assert_contains(diags_as_text(&diags), "holds no scenario");

    unit_file(arena, folder, "one.yaml", text);
    assert_int_equal(load(arena, &model, folder).count, 1);
    unit_file(arena, folder, "two.yml", text);
    assert_false(authored_load(arena, &model, folder, &(Scenarios){0}, &diags));
    assert_contains(diags_as_text(&diags), "ESS-AUTHOR-003");

    unit_file(arena, folder, "ess-inputs.yaml",
              "format: ess-inputs/1\nspecification: []\nscenarios: [deeper/s.txt]\n");
    assert_int_equal(load(arena, &model, folder).count, 1);
}

static bool write_steps(Arena *arena, const char *steps, Text *text)
{
    Model model = desk(arena);
    Scenario scenario =
        *suite_from_text(arena, suite_text_of_steps(arena, 50, steps, ""))->scenarios.items[0];
    scenario.id = "a.d/authored/s";
    return authored_write(text, &model, &scenario);
}

#define SEND                                                                                       \
    "{step: execute_command, command: a.d.Lend, input: {days: {kind: literal, value: 1}}}, "
#define TAKES(outcome)                                                                             \
    "{step: expect_outcome, outcome: {command: a.d.Lend, outcome: " outcome "}}, "
#define READ(view) "{step: query_view, view: " view "}, "
#define EXPECT(view, claim)                                                                        \
    "{step: expect_view, view: " view ", expectation: {expect: " claim "}}, "

static void test_the_lowest_version_is_written(void **state)
{
    Text text = {.arena = *state};
    assert_true(write_steps(*state, SEND TAKES("lent") "{step: expect_no_events}", &text));
    assert_contains(text_string(&text), "type: ess-scenario/1\n");
    assert_contains(text_string(&text), "    no_events: [a.d.Lapsed, a.d.Lent]\n");
}

static void test_what_cannot_be_said_is_not_written(void **state)
{
    static const char *const unsayable[] = {
        "{step: hold_now, seconds: 0}, " SEND,
        SEND TAKES("closed"),
        SEND "{step: expect_no_error}",
        SEND "{step: eventually_event, event: a.d.Lent}",
        READ("a.d.Loans") EXPECT("a.d.Loans", "counts, at_most: 0") SEND,
        READ("a.d.Loans") EXPECT("a.d.Loans", "ranked, order_by: [days asc]"),
        READ("a.d.States") EXPECT("a.d.States", "counts, at_most: 0"),
        "{step: execute_command_without_input, command: a.d.Lend}",
    };
    for (size_t i = 0; i < COUNT_OF(unsayable); i++) {
        Text text = {.arena = *state};
        assert_false(write_steps(*state, unsayable[i], &text));
        assert_int_equal(text.length, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_every_key_compiles_runs_and_writes_back),
        ARENA_TEST(test_fixtures_come_from_the_target),
        ARENA_TEST(test_the_published_scenario_passes_and_notices_a_flipped_order),
        ARENA_TEST(test_each_mistake_has_its_code),
        ARENA_TEST(test_a_folder_gives_its_own_files_or_its_manifests),
        ARENA_TEST(test_the_lowest_version_is_written),
        ARENA_TEST(test_what_cannot_be_said_is_not_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
