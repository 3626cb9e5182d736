/* Reading and writing suites. */
#include "support/spec.h"
#include "support/suites.h"
#include "support/unit.h"

#include "base/file.h"
#include "base/json.h"
#include "base/sha256.h"
#include "run/run.h"
#include "target/interpreted.h"

#include <string.h>

#define SEND "{step: execute_command, command: a.C}"

static const char *refusal(Arena *arena, const char *json)
{
    Failure failure = {.arena = arena};
    if (suite_read_bytes(arena, "s.json", json, strlen(json), &failure))
        fail_msg("not refused: %s", json);
    return failure.message;
}

static void assert_passes(Arena *arena, const Suite *suite, const Spec *spec, Choices choices)
{
    Model model = {.spec = spec};
    EACH (scenario, suite->scenarios) {
        ScenarioResult result =
            run_scenario(arena, interpreted_open(arena, &model, choices), *scenario,
                         &(RunOptions){.events = suite->events, .explains = true});
        if (result.status != STATUS_PASSED)
            fail_msg("%s, step %u: %s", (*scenario)->id, result.step, result.message);
    }
}

static void test_the_published_suite_passes_on_the_interpreter(void **state)
{
    Arena *arena = *state;
    const char *path = corpus_path(arena, "suites/ess-oracle-fixture.json");
    const Spec *spec = spec_from_path(arena, corpus_path(arena, "ess-oracle-fixture"));
    Failure failure = {.arena = arena};
    const Suite *suite = suite_read_file(arena, path, &failure);
    assert_non_null(suite);
    assert_int_equal(suite->version, 4);
    assert_int_equal(suite->scenarios.count, 31);
    size_t length;
    const char *bytes = file_read(arena, path, DOCUMENT_FILE_LIMIT, &length, &failure);
    assert_string_equal(suite->digest, sha256_label(arena, bytes, length));
    assert_passes(arena, suite, spec, CHOICES_USUAL);
    assert_passes(arena, suite, spec, CHOICES_CONTRARY);

    const char *written = suite_as_text(arena, suite, 0);
    const Suite *again = suite_from_text(arena, written);
    assert_string_equal(suite_as_text(arena, again, 0), written);
    assert_passes(arena, again, spec, CHOICES_USUAL);
    Text canonical = {.arena = arena};
    json_write(&canonical, json_parse(arena, written, strlen(written), NULL), JSON_CANONICAL);
    assert_string_equal(text_string(&canonical), written);
}

static void test_steps_are_refused_by_name(void **state)
{
    static const struct {
        unsigned version;
        const char *steps;
        const char *message;
    } cases[] = {
        {34, "{step: execute_command}", "MissingField: step 0 of scenario `a.C/outcome/ok`"},
        {34, SEND ", {step: expect_no_error, x: 1}", "UnknownField: step 1"},
        {34, "{step: execute_command, command: 3}", "InvalidShape"},
        {34, "3", "InvalidShape"},
        {34, "{step: execute_command, command: 'a b'}", "InvalidSuite"},
        {34, "{step: query_view, view: v, params: {p: {kind: guess}}}", "UnsupportedScenarioValue"},
        {34, "{step: query_view, view: v, params: {p: {kind: literal}}}", "MissingField"},
        {34, "{step: expect_event, event: e, shape: {x: {holds: set}}}", "UnsupportedHolds"},
        {34, "{step: expect_event, event: e, shape: {x: {holds: primitive, kind: binary64}}}",
         "UnsupportedPrimitive"},
        {34, "{step: expect_event, event: e, payload: {x: 1}, shape: {x: {holds: list}}}",
         "InvalidSuite"},
        {34, "{step: expect_view, view: v, expectation: {expect: nice}}",
         "UnsupportedViewExpectation"},
        {34, "{step: expect_view, view: v, expectation: {expect: satisfies, predicate: 'a =='}}",
         "InvalidSuite"},
        {34, "{step: expect_view, view: v, expectation: {expect: ranked, order_by: [a up]}}",
         "InvalidSuite"},
        {34, "{step: configure_external_outcome, force: {command: c, outcome: o}, times: 0}",
         "InvalidShape"},
        {34, "{step: expect_direct_response, response: {}}", "MissingField"},
        {34, "{step: capture_instance, instance: Big, entity: r, event: e, field: f}",
         "InvalidSuite"},
        {34, SEND ", {step: resolve_fixtures, fixtures: {fields: [], declarations: {}}}", "first"},
        {50, "{step: hold_now, seconds: 0}", "must follow `hold_now`"},
        {34, "{step: hold_now, seconds: 0}, " SEND, "UnsupportedVocabulary"},
        {1, "{step: expect_view, view: v, expectation: {expect: counts, at_most: 1}}",
         "UnsupportedVocabulary"},
        {24, "{step: query_view, view: v, params: {p: {kind: now_offset, seconds: 1}}}",
         "UnsupportedVocabulary"},
        {26, "{step: expect_not_granted, actor: null}", "UnsupportedVocabulary"},
        {64, "", "UnsupportedSuiteVersion"},
        {35, "", "InvalidCoverage"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            refusal(*state, suite_text_of_steps(*state, cases[i].version, cases[i].steps, "")),
            cases[i].message);
}

static const char *edited(Arena *arena, const char *text, const char *old, const char *replacement)
{
    const char *at = strstr(text, old);
    assert_non_null(at);
    return arena_format(arena, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old));
}

static void test_documents_are_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"{", "[", "s.json: InvalidDocument: line 1"},
        {"\"source\":[]", "\"source\":[],\"source\":[]", "DuplicateKey"},
        {"\"source\":[]", "\"source\":[1e999]", "InvalidPayloadNumber"},
        {"{", "{\"extension\":1,", "UnknownField"},
        {"conformance/34", "conformance/034", "UnsupportedSuiteVersion"},
        {"conformance/34", "conformance/32", "UnsupportedVocabulary"},
        {"conformance/34", "conformance/42", "synthesis_seeds"},
        {"\"scenario_initial_state\":\"empty\",", "", "MissingField"},
        {"abcdefabcdefabcd", "ABC", "InvalidSuite"},
        {"/outcome/ok", "/novelty/ok", "InvalidSuite"},
        {"/outcome/ok", "/reference/f", "UnsupportedVocabulary"},
        {"\"purpose\":\"p\"", "\"purpose\":\"\\u001b\"", "InvalidSuite"},
        {"\"source\":[]", "\"source\":[{\"kind\":\"outcome\",\"name\":\"x\"}]", "InvalidShape"},
        {"\"source\":[]", "\"source\":[],\"absent_events\":[]", "UnsupportedVocabulary"},
    };
    const char *sound = suite_text_of_steps(*state, 34, SEND, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(*state, edited(*state, sound, cases[i][0], cases[i][1])),
                        cases[i][2]);
}

static const char *covered(Arena *arena, const char *filter)
{
    return suite_text(
        arena, 35,
        arena_format(arena,
                     "scenarios: {a.C/outcome/ok: {purpose: p, source: [], steps: []}}, coverage: "
                     "{selection: {scope: {kind: system}, origins: generated, filter: %s}, "
                     "knowledge: complete_inventory, generated: [a.C/outcome/ok], authored: [], "
                     "outside: [], refused: [], authored_sources: {}, "
                     "counts: {generated: 1, authored: 0, outside: 0, refused: 0}}",
                     filter));
}

static void test_coverage_must_agree_with_its_suite(void **state)
{
    static const char *const cases[][2] = {
        {"\"generated\":1", "\"generated\":2"},
        {"[\"a.C/outcome/ok\"]", "[\"a.C/outcome/no\"]"},
        {"complete_inventory", "complete"},
        {"\"kind\":\"system\"", "\"kind\":\"component\",\"component\":\"c\""},
        {"conformance/35", "conformance/34"},
    };
    Arena *arena = *state;
    const char *sound = covered(arena, "{kind: all}");
    assert_contains(suite_as_text(arena, suite_from_text(arena, sound), 0), "ess-conformance/35");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(arena, edited(arena, sound, cases[i][0], cases[i][1])),
                        "InvalidCoverage");
}

static void test_a_filtered_suite_needs_its_parent(void **state)
{
    Arena *arena = *state;
    const char *parent = covered(arena, "{kind: all}");
    const char *filtered =
        covered(arena, arena_format(arena,
                                    "{kind: explicit, ids: [a.C/outcome/ok], parent: {version: v, "
                                    "digest_profile: p, digest: '%s'}}",
                                    sha256_label(arena, parent, strlen(parent))));
    assert_contains(refusal(arena, filtered), "MissingParent");
    const Suite *suite = suite_from_text(
        arena, arena_format(arena,
                            "{\"format\":\"ess-conformance-input/1\",\"suite_json\":%s,"
                            "\"parent_suites\":[%s]}",
                            json_compact(arena, value_text(arena, filtered)),
                            json_compact(arena, value_text(arena, parent))));
    assert_string_equal(suite->digest, sha256_label(arena, filtered, strlen(filtered)));
}

static Suite suite_of(Arena *arena, Step *steps, uint32_t count, unsigned event_count)
{
    Scenario *scenario = NEW(arena, Scenario);
    *scenario = (Scenario){.id = "a.C/outcome/ok", .purpose = "p", .steps = {steps, count, count}};
    Suite suite = {.system = "a", .specification_version = "v1", .spec_digest = "abcdefabcdefabcd"};
    PUSH(arena, suite.scenarios, scenario);
    for (unsigned i = 0; i < event_count; i++)
        PUSH(arena, suite.events, name_intern(arena_format(arena, "a.E%03u", i)));
    return suite;
}

static void test_no_other_event_is_spelled_out_up_to_100_events(void **state)
{
    Arena *arena = *state;
    Name emitted = name_intern("a.E007");
    Step steps[] = {
        {.kind = STEP_EXECUTE_COMMAND, .subject = name_intern("a.C")},
        {.kind = STEP_EXPECT_NO_OTHER_EVENT, .names = {&emitted, 1, 1}},
        {.kind = STEP_EXPECT_NOT_GRANTED, .flag = true},
    };
    static const struct {
        unsigned events, max_version, version, steps, unpublished;
    } cases[] = {{100, 0, 34, 101, 100}, {101, 0, 52, 3, 0}, {101, 50, 34, 102, 101}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Suite suite = suite_of(arena, steps, COUNT_OF(steps), cases[i].events);
        const char *written = suite_as_text(arena, &suite, cases[i].max_version);
        const Suite *read = suite_from_text(arena, written);
        Steps back = read->scenarios.items[0]->steps;
        assert_int_equal(read->version, cases[i].version);
        assert_int_equal(back.count, cases[i].steps);
        assert_int_equal(back.items[back.count - 1].names.count, cases[i].unpublished);
        assert_int_equal(back.items[back.count - 1].flag, !cases[i].unpublished);
        assert_string_equal(suite_as_text(arena, read, 0), written);
    }
}

static void test_the_version_is_the_lowest_that_admits_the_steps(void **state)
{
    Step send = {.kind = STEP_EXECUTE_COMMAND, .subject = name_intern("a.C")};
    Step claim = {.kind = STEP_EXPECT_EVENT, .subject = name_intern("a.E")};
    Step hold = {.kind = STEP_HOLD_NOW};
    Suite once = suite_of(*state, (Step[]){send, claim, send, claim}, 4, 0);
    Suite twice = suite_of(*state, (Step[]){send, claim, claim}, 3, 0);
    Suite held = suite_of(*state, (Step[]){hold, send}, 2, 0);
    assert_contains(suite_as_text(*state, &once, 0), "ess-conformance/34");
    assert_contains(suite_as_text(*state, &twice, 0), "ess-conformance/44");
    assert_contains(suite_as_text(*state, &held, 0), "ess-conformance/50");
}

static void test_a_purpose_is_cut_to_fit(void **state)
{
    Text purpose = {.arena = *state};
    text_add(&purpose, "two\nlines");
    for (int i = 0; i < 300; i++)
        text_add(&purpose, "\xc3\xa9");
    Suite suite = suite_of(*state, NULL, 0, 0);
    suite.scenarios.items[0] = &(Scenario){.id = "a/authored/b", .purpose = text_string(&purpose)};
    const Scenario *read =
        suite_from_text(*state, suite_as_text(*state, &suite, 0))->scenarios.items[0];
    assert_true(string_starts_with(read->purpose, "two lines"));
    assert_int_equal(utf8_count(read->purpose, strlen(read->purpose)), 200);
    assert_true(read->is_authored);
}

static Hash content(Arena *arena, const char *steps)
{
    return suite_from_text(arena, suite_text_of_steps(arena, 50, steps, ""))
        ->scenarios.items[0]
        ->content;
}

static void test_content_tells_steps_apart_and_ignores_the_rest(void **state)
{
    static const char *const distinct[] = {
        SEND,
        (SEND ", " SEND),
        "{step: execute_command_without_input, command: a.C}",
        "{step: execute_command, command: a.C, actor: a.C}",
        "{step: execute_command, command: a.C, input: {n: {kind: literal, value: 1}}}",
        "{step: execute_command, command: a.C, input: {n: {kind: now_offset, seconds: 1}}}",
        "{step: execute_command, command: a.C, caller: {n: 1}}",
        "{step: expect_event, event: e, shape: {x: {holds: list}}}",
        "{step: expect_event, event: e, shape: {x: {holds: list, optional: true}}}",
        "{step: expect_view, view: v, expectation: {expect: counts, at_most: 0}}",
        "{step: expect_view, view: v, expectation: {expect: counts, at_least: 0}}",
        "{step: expect_view, view: v, expectation: {expect: ranked, order_by: [a]}}",
        "{step: expect_view, view: v, expectation: {expect: ranked, order_by: [a desc]}}",
    };
    for (size_t i = 0; i < COUNT_OF(distinct); i++)
        for (size_t j = 0; j < i; j++)
            assert_false(hash_equal(content(*state, distinct[i]), content(*state, distinct[j])));
    const char *renamed =
        edited(*state, suite_text_of_steps(*state, 50, SEND, ""), "outcome/ok", "outcome/other");
    assert_true(hash_equal(content(*state, SEND),
                           suite_from_text(*state, renamed)->scenarios.items[0]->content));
}

static void test_a_delta_replaces_adds_and_removes(void **state)
{
    const Scenario *kept[] = {&(Scenario){.id = "b"}, &(Scenario){.id = "c"},
                              &(Scenario){.id = "d"}};
    const Scenario *changed[] = {&(Scenario){.id = "a"}, &(Scenario){.id = "c"},
                                 &(Scenario){.id = "e"}};
    Suite baseline = {.scenarios = {kept, 3, 3}};
    Suite suite = suite_with_delta(
        *state, &baseline, &(SuiteDelta){.changed = {changed, 3, 3}, .removed = {kept, 1, 1}});
    const Scenario *expected[] = {changed[0], changed[1], kept[2], changed[2]};
    assert_int_equal(suite.scenarios.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_ptr_equal(suite.scenarios.items[i], expected[i]);
}

static void test_shapes_flatten_and_contracts_close_over_types(void **state)
{
    Arena *arena = *state;
    const Spec *spec = spec_from_text(
        arena, "format: ess/27\nsystem: a\nversion: v1\ndomain: a.d\n"
               "types:\n"
               "  - {name: a.d.Id, kind: newtype, of: Uuid}\n"
               "  - {name: a.d.Unused, kind: newtype, of: Uuid}\n"
               "  - name: a.d.Node\n"
               "    kind: struct\n"
               "    fields: [{name: id, type: a.d.Id}, {name: next, type: Optional<a.d.Node>}]\n"
               "events:\n"
               "  - name: a.d.E\n"
               "    fields: [{name: node, type: Optional<a.d.Node>}, {name: any, type: Json}]\n");
    Fields fields = spec->events.items[0]->fields;
    const Shape *shape = shape_of_fields(arena, fields);
    assert_int_equal(shape->leaves.count, 1);
    assert_string_equal(shape->leaves.items[0].path, "node.id");
    assert_int_equal(shape->leaves.items[0].holds, TYPE_UUID);
    assert_true(shape->leaves.items[0].is_optional);

    const Value *declarations =
        value_get(value_object(arena, contract_of_fields(arena, fields)), "declarations");
    assert_int_equal(declarations->object.count, 2);
    assert_string_equal(json_compact(arena, value_get(declarations, "a.d.Id")),
                        "{\"kind\":\"newtype\",\"of\":\"Uuid\"}");
}

static void test_spelled_scenarios_are_written_as_their_steps_are(void **state)
{
    Arena *arena = *state;
    Name emitted = name_intern("a.E007");
    Step steps[] = {
        {.kind = STEP_EXPECT_NO_OTHER_EVENT, .names = {&emitted, 1, 1}},
        {.kind = STEP_EXECUTE_COMMAND, .subject = name_intern("a.C")},
        {.kind = STEP_EXECUTE_COMMAND, .subject = name_intern("a.C")},
        {.kind = STEP_EXPECT_NOT_GRANTED, .flag = true},
    };
    for (unsigned events = 100; events <= 101; events++) {
        Suite suite = suite_of(arena, steps, COUNT_OF(steps), events);
        const char *written = suite_as_text(arena, &suite, 0);
        Speller speller = speller_new(arena, &suite, 0);
        Arena scratch = {0};
        suite.scenarios.items[0] = scenario_spelled(&speller, &scratch, suite.scenarios.items[0]);
        arena_free(&scratch);
        assert_string_equal(suite_as_text(arena, &suite, 0), written);
        JsonFault fault;
        Text canonical = {.arena = arena};
        json_write(&canonical, json_parse(arena, written, strlen(written), &fault), JSON_CANONICAL);
        assert_string_equal(text_string(&canonical), written);
    }
}

static void test_the_ids_of_a_written_suite_are_found_by_its_layout(void **state)
{
    Arena *arena = *state;
    const Suite *suite = suite_read_file(arena, "suites/billing.json", &(Failure){.arena = arena});
    Strings ids = suite_written_ids(arena, suite->read_from);
    assert_int_equal(ids.count, suite->scenarios.count);
    for (uint32_t i = 0; i < ids.count; i++)
        assert_string_equal(ids.items[i], suite->scenarios.items[i]->id);
    const char escaped[] = "{\n  \"scenarios\": {\n    \"a\\\"b\": {}\n  }\n}\n";
    assert_int_equal(suite_written_ids(arena, (FileBytes){escaped, strlen(escaped)}).count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_the_published_suite_passes_on_the_interpreter),
        ARENA_TEST(test_steps_are_refused_by_name),
        ARENA_TEST(test_documents_are_refused_by_name),
        ARENA_TEST(test_coverage_must_agree_with_its_suite),
        ARENA_TEST(test_a_filtered_suite_needs_its_parent),
        ARENA_TEST(test_no_other_event_is_spelled_out_up_to_100_events),
        ARENA_TEST(test_the_version_is_the_lowest_that_admits_the_steps),
        ARENA_TEST(test_a_purpose_is_cut_to_fit),
        ARENA_TEST(test_spelled_scenarios_are_written_as_their_steps_are),
        ARENA_TEST(test_the_ids_of_a_written_suite_are_found_by_its_layout),
        ARENA_TEST(test_content_tells_steps_apart_and_ignores_the_rest),
        ARENA_TEST(test_a_delta_replaces_adds_and_removes),
        ARENA_TEST(test_shapes_flatten_and_contracts_close_over_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
