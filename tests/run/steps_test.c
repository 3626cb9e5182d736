/* Every step against a scripted target. Each case also runs after a copy, and after being written
 * and read back. */
#include "support/scripted.h"
#include "support/suites.h"
#include "support/unit.h"

#include "base/json.h"

#include <string.h>

typedef struct Case {
    const char *steps;
    const char *script;
    Status status;
    const char *message; /* a part of it */
} Case;

/* clang-format off */
#define PASSES STATUS_PASSED, NULL
#define FAILS(message) STATUS_FAILED, message
#define ERRS(message) STATUS_ERROR, message
#define LACKS(message) STATUS_UNSUPPORTED, message

#define LITERAL(value) "{kind: literal, value: " value "}"
#define SEND "{step: execute_command, command: a.C}, "
#define OK "{command: a.C, outcome: ok}"
#define ANSWER(more) "{outcome: " OK ", consistency: t, " more "}"
#define ANSWERS(more) "command: [" ANSWER(more) "], "
#define EMITS(events) ANSWERS("direct_events: [" events "]")
#define EVENT(payload) "{event: a.E, payload: " payload "}, "
#define CLAIM(more) "{step: expect_event, event: a.E, " more "}, "
#define SHAPE(leaf) SEND CLAIM("shape: {s.x: " leaf "}")
#define CAPTURE "{step: capture_instance, instance: one, entity: a.R, event: a.E, field: id}, "
#define READ "{step: query_view, view: a.V}, "
#define EXPECT(claim) READ "{step: expect_view, view: a.V, expectation: {expect: " claim "}}, "
#define KEEP_VIEW READ "{step: snapshot_view, view: a.V}, "
#define SUBJECT "view: a.V, subject: {id: " LITERAL("1") "}"
#define INTEGER_FIELD "fields: [{name: n, type: Integer}], declarations: {}"
#define CHECK(state, cases) check_cases(*(state), cases, COUNT_OF(cases))
/* clang-format on */

static ScenarioResult run_on(Arena *arena, const Scenario *scenario, Scripted *scripted)
{
    return run_scenario(arena, &scripted->target, scenario, &(RunOptions){.explains = true});
}

static const Scenario *scenario_of(Arena *arena, unsigned version, const char *steps)
{
    return suite_from_text(arena, suite_text_of_steps(arena, version, steps, ""))
        ->scenarios.items[0];
}

static void check_case(Arena *arena, const Case *test, const char *more)
{
    const Suite *suite = suite_from_text(arena, suite_text_of_steps(arena, 62, test->steps, more));
    const char *written = suite_as_text(arena, suite, 0);
    const Suite *again = suite_from_text(arena, written);
    assert_string_equal(suite_as_text(arena, again, 0), written);

    Arena short_lived = {0};
    Scenario *copy =
        scenario_deep_copy(arena, suite_from_text(&short_lived, written)->scenarios.items[0]);
    arena_free(&short_lived);
    scenario_seal(copy);
    assert_true(hash_equal(copy->content, again->scenarios.items[0]->content));

    const Scenario *scenarios[] = {suite->scenarios.items[0], copy};
    for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
        ScenarioResult result = run_on(arena, scenarios[i], scripted_open(arena, test->script));
        if (result.status != test->status ||
            (test->message && !strstr(result.message, test->message)))
            fail_msg("%s\non %s\nis %s: %s", test->steps, test->script, status_name(result.status),
                     result.message ? result.message : "");
    }
}

static void check_cases(Arena *arena, const Case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_case(arena, &cases[i], "");
}

/* clang-format off */
static void test_outcomes_and_errors(void **state)
{
#define OUTCOME "{step: expect_outcome, outcome: " OK "}, "
#define ERROR(fields) SEND "{step: expect_error, error: a.Bad, fields: " fields "}"
#define REPORTS ANSWERS("error: {error: a.Bad, fields: {n: 9007199254740993, s: {x: 1}}}")
    static const Case cases[] = {
        {SEND OUTCOME "{step: expect_no_error}, {step: expect_no_events}", ANSWERS(""), PASSES},
        {SEND OUTCOME, "command: [{}]", FAILS("did not answer `ok`")},
        {SEND OUTCOME, "command: [{outcome: {command: a.D, outcome: ok}}]", FAILS("another command")},
        {OUTCOME, "", ERRS("no command was sent")},
        {ERROR("{n: 9007199254740993, s.x: 1.0, gone: null}"), REPORTS, PASSES},
        {ERROR("{n: 9007199254740992}"), REPORTS, FAILS("`n` of a.Bad differs")},
        {ERROR("{}"), ANSWERS(""), FAILS("did not report a.Bad")},
        {SEND "{step: expect_no_error}", REPORTS, FAILS("reported a.Bad")},
        {SEND OUTCOME, "command: [unsupported]", LACKS("execute_command")},
        {SEND OUTCOME, "command: [unavailable]", ERRS("could not answer")},
        {SEND OUTCOME SEND, "command: [{}, fault]", FAILS("did not answer")},
        {SEND, ANSWERS("") "end_scenario: [fault]", ERRS("fault")},
        {"{step: redeliver_event, event: a.E}", "", LACKS("no such operation")},
        {SEND OUTCOME "{step: teleport, to: 1}", "command: [{}]", LACKS("`teleport`")},
    };
    CHECK(state, cases);
}

static void test_events_and_shapes(void **state)
{
#define TWO EMITS(EVENT("{n: 1}") EVENT("{n: 2}"))
#define UUID "{holds: primitive, kind: uuid}"
#define OPTIONAL(presence) "{holds: list, optional: true, presence: " presence "}"
    static const Case cases[] = {
        {SEND CLAIM("payload: {n: 2}") CLAIM("payload: {n: 1}"), TWO, PASSES},
        {SEND CLAIM("payload: {n: 1}") CLAIM("payload: {n: 1}"), TWO, FAILS("`n` of a.E differs")},
        {SEND CLAIM("") CLAIM("") CLAIM(""), TWO, FAILS("once more")},
        {SEND CLAIM(""), ANSWERS(""), FAILS("did not emit a.E")},
        {SEND "{step: expect_no_event, event: a.E}", TWO, FAILS("emitted a.E")},
        {SEND "{step: expect_no_event, event: a.F}", TWO, PASSES},
        {SEND "{step: expect_no_events}", TWO, FAILS("emitted a.E")},
        {SHAPE(UUID), EMITS(EVENT("{s: {x: 00000000-0000-4000-8000-00000000000a}}")), PASSES},
        {SHAPE(UUID), EMITS(EVENT("{s: {x: nope}}")), FAILS("`s.x` of a.E")},
        {SHAPE(UUID), EMITS(EVENT("{s: null}")), FAILS("`s.x`")},
        {SHAPE("{holds: primitive, kind: integer}"), EMITS(EVENT("{s: {x: 1.5}}")), FAILS("`s.x`")},
        {SHAPE("{holds: primitive, kind: decimal}"), EMITS(EVENT("{s: {x: '1.5'}}")), FAILS("`s.x`")},
        {SHAPE("{holds: enum, variants: [A]}"), EMITS(EVENT("{s: {x: B}}")), FAILS("`s.x`")},
        {SHAPE("{holds: map, optional: true}"), EMITS(EVENT("{s: null}")), PASSES},
        {SHAPE("{holds: map, optional: true}"), EMITS(EVENT("{s: 3}")), FAILS("`s.x`")},
        {SHAPE(OPTIONAL("null_when_absent")), EMITS(EVENT("{s: {x: null}}")), PASSES},
        {SHAPE(OPTIONAL("null_when_absent")), EMITS(EVENT("{s: {}}")), FAILS("`s.x`")},
        {SHAPE(OPTIONAL("omitted_when_absent")), EMITS(EVENT("{s: {x: null}}")), FAILS("`s.x`")},
    };
    CHECK(state, cases);
}

static void test_references(void **state)
{
#define VALUES(form) "{step: expect_event_values, event: a.E, payload: {copy: " form "}}"
#define ONE "{kind: instance, instance: one}"
#define SETUP(name) "{step: establish_entity, instance: " name ", entity: a.R, identity: 7, fields: {}, state: S}, "
#define FIXTURES "{step: resolve_fixtures, fixtures: {" INTEGER_FIELD "}}, "
#define COPIES(value) EMITS(EVENT("{id: 7, copy: " value "}"))
    static const Case cases[] = {
        {SEND CAPTURE VALUES(ONE), COPIES("7"), PASSES},
        {SEND CAPTURE VALUES(ONE), COPIES("8"), FAILS("`copy`")},
        {SEND VALUES(ONE), COPIES("7"), ERRS("instance `one`")},
        {SEND CAPTURE, ANSWERS(""), ERRS("to capture")},
        {SEND CAPTURE VALUES("{kind: list, items: [{kind: members, members: {k: " ONE "}}]}"),
         COPIES("[{k: 7}]"), PASSES},
        {SEND VALUES("{kind: observed, event: a.E, field: id}"), COPIES("7"), PASSES},
        {SEND VALUES("{kind: now_offset, seconds: -20}"), COPIES("2023-11-14T22:13:00Z"), PASSES},
        {SETUP("one") SEND VALUES(ONE), COPIES("7"), PASSES},
        {SETUP("one") SETUP("two"), "", ERRS("already in use")},
        {FIXTURES SEND VALUES("{kind: fixture, fixture: n}"), COPIES("3") "fixture_values: [{n: 3}]", PASSES},
        {FIXTURES, "fixture_values: [{n: three}]", ERRS("fixture `n`")},
    };
    CHECK(state, cases);
}

static void test_view_expectations(void **state)
{
#define ROWS "view: [[{id: 1, n: 5, t: '2020-01-01T02:00:00+02:00'}, {id: 2, n: 5, t: '2020-01-01T01:00:00Z'}]]"
#define AT(row) EXPECT("at, order_by: [id], position: " row ", fields: {id: " LITERAL("2") "}")
#define PAGE(more) EXPECT("page, page: 1, size: 2, " more)
#define FOLLOWS KEEP_VIEW PAGE("rows: 1, follows: {order_by: [n desc], distinct_by: [id]}")
#define CHANGED KEEP_VIEW EXPECT("changed_by, fields: {n: 2.5}, absent_is_zero: [n]")
    static const Case cases[] = {
        {EXPECT("contains, fields: {id: " LITERAL("2") "}"), ROWS, PASSES},
        {EXPECT("contains, fields: {id: " LITERAL("3") "}"), ROWS, FAILS("no such row")},
        {EXPECT("excludes, fields: {}"), ROWS, FAILS("should not")},
        {EXPECT("excludes, fields: {}"), "", PASSES},
        {EXPECT("counts, at_least: 2, at_most: 2"), ROWS, PASSES},
        {EXPECT("counts, at_most: 0"), ROWS, FAILS("too many")},
        {EXPECT("counts, at_least: 3"), ROWS, FAILS("too few")},
        {EXPECT("counts"), ROWS, ERRS("no bound")},
        {EXPECT("satisfies, predicate: n >= 5"), ROWS, PASSES},
        {EXPECT("satisfies, predicate: id < 2"), ROWS, FAILS("breaks")},
        {EXPECT("satisfies, predicate: n >= 5"), "", FAILS("no row")},
        {EXPECT("satisfies, predicate: gone >= 5"), ROWS, ERRS("lacks")},
        {EXPECT("ranked, order_by: [n desc, t]"), ROWS, PASSES},
        {EXPECT("ranked, order_by: [n, id desc]"), ROWS, FAILS("descending")},
        {EXPECT("ranked, order_by: [gone]"), ROWS, ERRS("sort keys")},
        {AT("{row: last}") AT("{row: nth, index: 1}"), ROWS, PASSES},
        {AT("{row: first}"), ROWS, FAILS("another row")},
        {AT("{row: last}"), "", FAILS("no row")},
        {PAGE("rows: 1, at_least: true"), ROWS, PASSES},
        {PAGE("rows: 1"), ROWS, FAILS("length")},
        {PAGE("rows: 0, total_at_least: 3"), "view: [{rows: [], total: 3}]", PASSES},
        {PAGE("rows: 2, total_at_least: 2"), ROWS, FAILS("total")},
        {FOLLOWS, "view: [[{id: 1, n: 5}], [{id: 2, n: 5}]]", PASSES},
        {FOLLOWS, "view: [[{id: 1, n: 5}]]", FAILS("repeats")},
        {FOLLOWS, "view: [[{id: 1, n: 5}], [{id: 2, n: 6}]]", FAILS("descending")},
        {CHANGED, "view: [[{n: null}], [{n: 2.5}]]", PASSES},
        {CHANGED, "view: [[{n: 1}], [{n: 2.5}]]", FAILS("amounts")},
        {READ "{step: expect_view, view: a.W, expectation: {expect: counts, at_most: 9}}", "", ERRS("not of a.W")},
        {SEND READ, "command: [{}]", LACKS("no consistency token")},
        {"{step: expect_halt, view: a.V, after: 2}", "scan_view: [{produced: 3, halted: true}]", FAILS("halt")},
        {"{step: eventually_halt, view: a.V, after: 2}",
         "scan_view: [{produced: 1, halted: false}, {produced: 2, halted: true}]", PASSES},
    };
    CHECK(state, cases);
}

static void test_wrapped_invariants(void **state)
{
#define WRAPPED(position, witness) EXPECT("value_invariants, root: {name: tags, type: List<a.Tag>}, value: a.Tag, " \
    "declarations: {a.Tag: {kind: newtype, of: Integer, invariants: [{statement: s, predicate: value >= 1}]}}, " \
    "work_limit: 99, position: " position ", witness: " witness)
#define SITE "{kind: site, path: [{op: element}]}"
#define ANY "{kind: any_observed_occurrence}"
#define ROW_ONE "{kind: arranged_row, selector: {kind: projected_identity, identity: {name: id}, expected: " LITERAL("1") "}}"
    static const Case cases[] = {
        {WRAPPED(SITE, ANY), "view: [[{id: 1, tags: []}, {id: 2, tags: [1, 2]}]]", PASSES},
        {WRAPPED(SITE, ROW_ONE), "view: [[{id: 1, tags: []}, {id: 2, tags: [1]}]]", FAILS("no value")},
        {WRAPPED(SITE, ANY), "view: [[{tags: [1, 0]}]]", FAILS("breaks")},
        {WRAPPED(SITE, ANY), "view: [[{tags: [x]}]]", FAILS("declared type")},
        {WRAPPED("{kind: recursive}", ANY), "", LACKS("recursive")},
    };
    CHECK(state, cases);
}

static void test_snapshots(void **state)
{
#define ROW_PAIR READ "{step: snapshot_subject, " SUBJECT "}, " READ "{step: expect_subject_unchanged, view: a.V}"
#define COMPLETE(between) READ "{step: snapshot_complete_subject, " SUBJECT ", shape: {identity_field: id, " \
    INTEGER_FIELD "}}, " between READ "{step: expect_complete_subject_unchanged, view: a.V}"
#define VIEW_PAIR KEEP_VIEW READ "{step: expect_view_unchanged, view: a.V}"
    static const Case cases[] = {
        {ROW_PAIR, "view: [[{id: 1, n: 1}], [{id: 2}, {id: 1, n: 1}]]", PASSES},
        {ROW_PAIR, "view: [[{id: 1, n: 1}], [{id: 1, n: 2}]]", FAILS("changed")},
        {ROW_PAIR, "view: [[{id: 1}, {id: 1}]]", FAILS("2 rows")},
        {COMPLETE(SEND), ANSWERS("") "view: [[{id: 1, n: 1}]]", PASSES},
        {COMPLETE(SEND), ANSWERS("") "view: [[{id: 1}]]", FAILS("`n` in a.V")},
        {COMPLETE(""), "view: [[{id: 1, n: 1}]]", ERRS("exactly one command")},
        {READ "{step: expect_subject_absent, " SUBJECT "}", "view: [[{id: 2}]]", PASSES},
        {READ "{step: expect_subject_absent, " SUBJECT "}", "view: [[{id: 1}]]", FAILS("still has")},
        {VIEW_PAIR, "view: [[{n: 1}, {n: 2}, {n: 1}], [{n: 2}, {n: 1}, {n: 1}]]", PASSES},
        {VIEW_PAIR, "view: [[{n: 1}, {n: 2}, {n: 1}], [{n: 2}, {n: 2}, {n: 1}]]", FAILS("changed")},
        {READ "{step: expect_view_unchanged, view: a.V}", "", ERRS("snapshot")},
    };
    CHECK(state, cases);
}

static void test_grants(void **state)
{
#define DENIED(actor) "{step: expect_not_granted, actor: " actor ", unpublished: [a.E]}, "
#define AS(actor) "{step: read_as, actor: " actor "}, "
    static const Case cases[] = {
        {SEND SEND DENIED("a.U") READ, "command: [" ANSWER("") ", {denied: a.U}], a.E: [[{}]]", PASSES},
        {SEND DENIED("a.U"), "command: [{denied: a.U}], a.E: [[], [{}]]", FAILS("a.E was published")},
        {SEND DENIED("a.U"), "command: [{denied: a.W}]", FAILS("another actor")},
        {SEND DENIED("a.U"), ANSWERS(""), FAILS("was granted")},
        {SEND, "command: [{denied: a.U}]", FAILS("not granted to a.U")},
        {DENIED("a.U"), "", ERRS("just before")},
        {AS("null") READ DENIED("null"), "view_as: [{denied: null}]", PASSES},
        {AS("a.U") READ DENIED("a.U"), "view_as: [unsupported]", FAILS("was granted")},
    };
    CHECK(state, cases);
}

static void test_polled_steps(void **state)
{
#define INVOKED(step, more) "{step: " step ", binding: b, command: a.C, " more "}, "
#define N_IS_1 "input: {n: " LITERAL("1") "}"
#define EVERY INVOKED("expect_every_invocation", N_IS_1 ", selecting: {k: " LITERAL("1") "}")
#define COUNT "{step: expect_publication_count, event: a.E, count: 1}"
#define EVENTUALLY "{step: eventually_event, event: a.E, payload: {n: 1}, shape: {s: {holds: list}}}"
    static const Case cases[] = {
        {EVENTUALLY, "a.E: [[], [{n: 2}], [{n: 2}, {n: 1, s: []}]]", PASSES},
        {EVENTUALLY, "a.E: [[{n: 2}]]", FAILS("with this payload")},
        {EVENTUALLY, "a.E: [[{n: 1}]]", FAILS("`s` of a.E")},
        {"{step: eventually_view, view: a.V, expectation: {expect: counts, at_least: 1}}",
         "view: [[], [], [{}]]", PASSES},
        {COUNT, "a.E: [[], [{}]]", PASSES},
        {COUNT, "a.E: [[{}], [{}], [{}, {}]]", FAILS("too many")},
        {COUNT, "", FAILS("too few")},
        {"{step: expect_no_publication, event: a.E}", "a.E: [[], [], [{}]]", FAILS("too many")},
        {INVOKED("expect_invocation", N_IS_1), "invocations: [[], [{n: 1}, {n: 1}]]", PASSES},
        {INVOKED("expect_invocation", N_IS_1), "invocations: [[{n: 2}]]", FAILS("this input")},
        {INVOKED("expect_invocation", "count: 2"), "invocations: [[{}], [{}, {}]]", PASSES},
        {INVOKED("expect_invocation", "count: 1"), "invocations: [[{}], [{}, {}]]", FAILS("too many")},
        {INVOKED("expect_invocation", "") COUNT, "invocations: [unsupported]", FAILS("too few")},
        {EVERY, "invocations: [[], [{k: 1, n: 1}, {k: 2, n: 2}]]", PASSES},
        {EVERY, "invocations: [[{k: 1, n: 1}], [{k: 1, n: 1}, {k: 1, n: 2}]]", FAILS("another input")},
        {EVERY, "", FAILS("did not invoke")},
        {INVOKED("expect_no_invocation", ""), "", PASSES},
        {INVOKED("expect_no_invocation", ""), "invocations: [[], [{}]]", FAILS("should not")},
        {INVOKED("expect_no_invocation", "obligation: true"), "", FAILS("did not report")},
    };
    CHECK(state, cases);
}

static void test_projections(void **state)
{
#define DELIVER(payload) "{step: deliver_event, event: a.E, authority: x, context: {}, payload: " payload "}, "
#define TAKES(form) INVOKED("expect_invocation", "input: {v: {event: a.E, " form "}}")
#define FIELD_THEN_LEAF(next) "{leaf: T, operation: {kind: field, field: {name: x}, next: " next "}}, {leaf: T, operation: {kind: leaf}}"
#define ACCESSOR TAKES("kind: observed_accessor, accessor: {plan: {root: {name: u}, start: 0, nodes: [" \
    "{leaf: T, operation: {kind: union, tag: is, variants: {a: 1, b: null}}}, " FIELD_THEN_LEAF("2") "]}}")
#define FIRST(excluding) "{input: 0, operation: {predicate: item.x > 1, excluding: " excluding "}}, "
#define SELECTION TAKES("kind: observed_selection, selection: {selector: 2, " \
    "projection: {projection: {start: 0, nodes: [" FIELD_THEN_LEAF("1") "]}}, plan: {inputs: [{source: {field: {name: l}}}], " \
    "selectors: [" FIRST("[]") FIRST("[0]") "{input: 0, operation: {selections: [1, 0]}}]}}")
    static const Case cases[] = {
        {DELIVER("{u: {is: a, value: {x: 4}}}") ACCESSOR, "invocations: [[{v: 4}]]", PASSES},
        {DELIVER("{u: {is: b}}") ACCESSOR, "invocations: [[{v: 4}]]", FAILS("this input")},
        {DELIVER("{u: {is: b}}") ACCESSOR, "invocations: [[{}]]", PASSES},
        {DELIVER("{l: [{x: 1}, {x: 2}, {x: 3}]}") SELECTION, "invocations: [[{v: 3}]]", PASSES},
        {DELIVER("{l: [{x: 1}, {x: 2}]}") SELECTION, "invocations: [[{v: 2}]]", PASSES},
        {DELIVER("{l: [{x: 1}]}") SELECTION, "invocations: [[{v: 1}]]", FAILS("this input")},
        {DELIVER("{u: 1}") TAKES("kind: observed_accessor, accessor: {}"), "", LACKS("cannot follow")},
    };
    CHECK(state, cases);
}

static void test_responses_and_replays(void **state)
{
#define TYPED SEND "{step: expect_direct_response, response: {command: a.C, outcome: " OK ", expected: {m.k.is: a}, " \
    "fields: [{name: m, type: 'Map<String, a.U>'}, {name: o, type: Optional<a.S>}], declarations: {" \
    "a.U: {kind: union, tag: is, variants: {a: List<a.K>, b: null}}, a.K: {kind: enum, variants: [X]}, " \
    "a.S: {kind: struct, fields: [{name: n, type: a.N}]}, a.N: {kind: newtype, of: Integer}}}}"
#define MAPPED SEND "{step: expect_response_payload, response: {command: a.C, outcome: ok, event: a.E, " \
    INTEGER_FIELD ", mappings: {copy: n}, targets: []}}"
#define KEPT "capture: {snapshot: s, origin: " OK ", replay: {command: a.C, outcome: again}, instance: one, " \
    "identity: {kind: event, event: a.E, field: id}, " INTEGER_FIELD "}"
#define REPLAY SEND CAPTURE "{step: capture_command_result, " KEPT "}, " SEND "{step: expect_replay_result, " KEPT "}"
#define TWICE(more) "command: [" ANSWER("response: {n: 1}, direct_events: [" EVENT("{id: 7}") "]") \
    ", {outcome: {command: a.C, outcome: again}, " more "}]"
    static const Case cases[] = {
        {TYPED, ANSWERS("response: {m: {k: {is: a, value: [X]}, l: {is: b}}, o: {n: 1}}"), PASSES},
        {TYPED, ANSWERS("response: {m: {k: {is: b}}}"), FAILS("`m.k.is` in the response")},
        {TYPED, ANSWERS("response: {m: {k: {is: a, value: [Y]}}}"), FAILS("`m` in the response")},
        {TYPED, ANSWERS("response: {m: {}, o: {n: x}}"), FAILS("`o` in the response")},
        {TYPED, ANSWERS("response: {m: {}, surplus: 1}"), FAILS("`surplus`")},
        {TYPED, ANSWERS(""), FAILS("no response")},
        {MAPPED, ANSWERS("response: {n: 1}, direct_events: [" EVENT("{copy: 1}") "]"), PASSES},
        {MAPPED, ANSWERS("response: {n: 1}, direct_events: [" EVENT("{copy: 2}") "]"), FAILS("`copy`")},
        {REPLAY, TWICE("response: {n: 1}"), PASSES},
        {REPLAY, TWICE("response: {n: 2}"), FAILS("another response")},
        {REPLAY, TWICE("response: {n: 1}, direct_events: [" EVENT("{}") "]"), FAILS("emitted")},
    };
    CHECK(state, cases);
}

static void test_time_and_awaits(void **state)
{
#define SINCE(step) "{step: mark_instant, instant: t}, {step: " step ", instant: t, elapsed: 2}"
#define ELAPSED(ms, published) "observe_elapsed: [{elapsed_ms: " ms ", published: " published "}]"
#define AWAIT(more) "{step: await_outcome, command: a.C, instance: " LITERAL("7") ", identity: id, " more "}, "
#define REACHED(more) "{answer: reached, result: " ANSWER("direct_events: [" EVENT("{copy: 3}") "]") ", " more "}"
#define UNISSUED "{step: expect_not_issued, command: a.C, instance: " LITERAL("7") ", within: PT2S, unpublished: [a.E]}"
    static const Case cases[] = {
        {SINCE("expect_not_before"), ELAPSED("2000", "0"), PASSES},
        {SINCE("expect_not_before"), ELAPSED("1999", "0"), FAILS("at least")},
        {SINCE("expect_within"), ELAPSED("2000", "0"), PASSES},
        {SINCE("expect_within"), ELAPSED("2001", "0"), FAILS("at most")},
        {SINCE("expect_quiet, event: a.E"), ELAPSED("2000", "1"), FAILS("was published")},
        {"{step: expect_within, instant: t, elapsed: 2}", "", ERRS("marks")},
        {AWAIT("") OUTCOME VALUES("{kind: awaited, field: n}"),
         "await_outcome: [{answer: not_issued}, " REACHED("input: {id: 7, n: 3}") "]", PASSES},
        {AWAIT(""), "await_outcome: [" REACHED("input: {id: 8}") "]", FAILS("another `id`")},
        {AWAIT(N_IS_1), "await_outcome: [" REACHED("input: {id: 7, n: 3}") "]", FAILS("another `n`")},
        {AWAIT("within: PT2S"), "await_outcome: [" REACHED("input: {id: 7}, elapsed_ms: 2001") "]", FAILS("within 2 s")},
        {AWAIT("") OUTCOME, "await_outcome: [{answer: not_issued}]", FAILS("did not issue")},
        {UNISSUED, "await_outcome: [{answer: not_issued, elapsed_ms: 2000}]", PASSES},
        {UNISSUED, "await_outcome: [{answer: not_issued, elapsed_ms: 1}]", FAILS("waited")},
        {UNISSUED, "await_outcome: [{answer: not_issued, elapsed_ms: 2000}], a.E: [[], [{}]]", FAILS("published")},
        {UNISSUED, "await_outcome: [" REACHED("input: {}") "]", FAILS("should not")},
    };
    CHECK(state, cases);
}

static void test_readings(void **state)
{
#define READING(field, encoding) "{event: a.E, occurrence: 0, field: " field ", declared_type: a.T, " \
    "contract: {encoding: " encoding ", origins: [{role: producer_process}]}}"
#define ORDER(order) SEND "{step: expect_reading_order, order: " order ", left: " READING("x", "unix_seconds") \
    ", right: " READING("y", "local_date_time_millis_literal_z") "}"
#define EVIDENCE(field, epoch, formatter) "{occurrence: 'a.E#0." field "', origin: producer_process, " \
    "source: {process_instance: p, epoch: " epoch "}, formatter: " formatter "}, "
#define CLOCKS(epoch) EMITS(EVENT("{x: 60, y: '1970-01-01T01:01:00.000Z'}")) "observe_clock_reading: [" \
    EVIDENCE("x", "e", "{kind: unix_seconds}") EVIDENCE("y", epoch, "{kind: fixed_offset, minutes: 60}") "]"
    static const Case cases[] = {
        {ORDER("equal"), CLOCKS("e"), PASSES},
        {ORDER("before"), CLOCKS("e"), FAILS("another order")},
        {ORDER("equal"), CLOCKS("f"), LACKS("different clocks")},
    };
    CHECK(state, cases);
}

static void test_periodic(void **state)
{
#define TIMER(fixture) "{step: check_periodic, check: {binding: b, command: a.C, periodic: {every: PT2S}, " \
    "mapping: {n: {kind: read, field: r}}, fixture: " fixture "}}"
#define SCOPE "scope: {correlation: c, binding: b, lifetime: l}"
#define FACT(kind, tick, at, more) "{" SCOPE ", fact: {kind: " kind ", ordinal: " tick ", at_ms: " at ", " more "}}, "
#define GOT(tick, due, at) FACT("received", tick, at, "eligible: true, due_ms: " due)
#define WORK(tick, at, n) FACT("invoked", tick, at, "command: a.C, invocation: i" tick ", read: {r: 1}, input: {n: " n "}") \
    FACT("completed", tick, at, "")
#define TICK(tick, at) GOT(tick, at, at) WORK(tick, at, "1")
#define SEEN(ms, cursor, facts) "{elapsed_ms: " ms ", complete_through_ms: " ms ", cursor: " cursor ", records: [" facts "]}, "
#define HOST(seen) "open_periodic: [{" SCOPE ", anchor_ms: 0, context: {}}], close_periodic: [{" SCOPE ", at_ms: 8001}], " \
    "observe_periodic: [" SEEN("1000", "0", "") seen "]"
#define STEADY SEEN("2000", "3", TICK("1", "2000")) SEEN("4000", "6", TICK("2", "4000")) \
    SEEN("8000", "12", TICK("3", "6000") TICK("4", "8000"))
    static const Case cases[] = {
        {TIMER("ready"), HOST(STEADY SEEN("11000", "12", "")), PASSES},
        {TIMER("ready"), HOST(STEADY SEEN("11000", "15", TICK("5", "10000"))), FAILS("after it was stopped")},
        {TIMER("ready"), HOST(SEEN("2000", "0", "")), FAILS("not carried out")},
        {TIMER("ready"), HOST(SEEN("2000", "3", GOT("1", "2000", "2000") WORK("1", "2000", "2"))), FAILS("mapping")},
        {TIMER("initially_inactive"), HOST(STEADY), FAILS("eligibility")},
        {TIMER("first_read_fails"), HOST(STEADY), FAILS("a read's result")},
        {TIMER("slow_first_read"), HOST(STEADY), FAILS("too early")},
        {TIMER("slow_first_read"), HOST(SEEN("2000", "1", GOT("1", "2000", "2000")) SEEN("4000", "1", "")
             SEEN("8000", "10", FACT("dropped", "0", "6000", "first: 3, last: 3") WORK("1", "6500", "1")
                  GOT("2", "4000", "6500") WORK("2", "6500", "1") TICK("4", "8000")) SEEN("11000", "10", "")), PASSES},
    };
    CHECK(state, cases);
}

static void test_one_time_values_are_shown_once(void **state)
{
    static const char trace[] = "one_time_response: {required_origins: [" OK "], events: [{event: a.E, within_ms: 0}], "
        "origins: [{outcome: " OK ", fields: [key], response: {fields: [{name: key, type: String}], declarations: {}}}]}";
#define ISSUES ANSWERS("response: {key: s3cret}")
    static const Case cases[] = {
        {SEND READ, ISSUES "view: [[{hint: s3c}]]", PASSES},
        {SEND READ, ISSUES "view: [[{notes: [is s3cret]}]]", FAILS("again in a.V")},
        {SEND SEND, ISSUES, FAILS("again in a response")},
        {SEND, ISSUES "a.E: [[{key: s3cret}]]", FAILS("again in a.E")},
        {SEND, "command: [{}]", FAILS("never taken")},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_case(*state, &cases[i], trace);
}
/* clang-format on */

static void test_before_44_only_the_first_occurrence_counts(void **state)
{
    Arena *arena = *state;
    const Scenario *second = scenario_of(arena, 34, SEND CLAIM("payload: {n: 2}"));
    assert_int_equal(run_on(arena, second, scripted_open(arena, TWO)).status, STATUS_FAILED);
    const Scenario *repeated = scenario_of(arena, 34, SEND CLAIM("") CLAIM("") CLAIM(""));
    assert_int_equal(run_on(arena, repeated, scripted_open(arena, TWO)).status, STATUS_PASSED);
}

static void test_no_other_event_speaks_of_declared_events(void **state)
{
    Arena *arena = *state;
    Name events[] = {name_intern("a.E"), name_intern("a.F")};
    Step steps[] = {{.kind = STEP_EXECUTE_COMMAND, .subject = name_intern("a.C")},
                    {.kind = STEP_EXPECT_NO_OTHER_EVENT, .names = {events, 1, 1}}};
    Scenario scenario = {.id = "a.C/outcome/ok", .steps = {steps, 2, 2}};
    RunOptions options = {.events = {events, 2, 2}};
    Scripted *extra = scripted_open(arena, EMITS(EVENT("{}") "{event: a.Undeclared}"));
    assert_int_equal(run_scenario(arena, &extra->target, &scenario, &options).status,
                     STATUS_PASSED);
    Scripted *other = scripted_open(arena, EMITS("{event: a.F}"));
    ScenarioResult result = run_scenario(arena, &other->target, &scenario, &options);
    assert_int_equal(result.status, STATUS_FAILED);
    assert_null(result.message);
}

static void test_a_failure_goes_on_unless_told_to_stop(void **state)
{
    Arena *arena = *state;
    const Scenario *scenario = scenario_of(arena, 34, SEND OUTCOME SEND OUTCOME);
    ScenarioResult result = run_on(arena, scenario, scripted_open(arena, "command: [{}]"));
    assert_int_equal(result.step, 1);
    assert_int_equal(result.steps_run, 4);
    assert_string_equal(result.expected, "\"ok\"");
    assert_string_equal(result.actual, "null");

    Scripted *scripted = scripted_open(arena, "command: [{}]");
    result = run_scenario(arena, &scripted->target, scenario,
                          &(RunOptions){.stops_at_first_failure = true});
    assert_int_equal(result.steps_run, 2);
    assert_int_equal(scripted_count(scripted, "end_scenario"), 1);
}

static void test_no_end_follows_a_fault_or_a_failed_begin(void **state)
{
    const char *scripts[] = {"command: [fault]", "begin_scenario: [unavailable]"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        Scripted *scripted = scripted_open(*state, scripts[i]);
        ScenarioResult result = run_on(*state, scenario_of(*state, 34, SEND), scripted);
        assert_int_equal(result.status, STATUS_ERROR);
        assert_int_equal(result.crashed, i == 0);
        assert_int_equal(scripted_count(scripted, "end_scenario"), 0);
    }
}

static uint32_t polls(Arena *arena, const char *steps, Target traits, int64_t timeout_ms)
{
    Scripted *scripted = scripted_open(arena, "");
    scripted->target.settles_after = traits.settles_after;
    scripted->target.runs_in_real_time = traits.runs_in_real_time;
    run_scenario(arena, &scripted->target, scenario_of(arena, 36, steps),
                 &(RunOptions){.eventual_timeout_ms = timeout_ms});
    return scripted_count(scripted, "a.E");
}

static void test_polling_is_bounded(void **state)
{
    const char *absence = "{step: expect_no_publication, event: a.E}";
    assert_int_equal(polls(*state, COUNT, (Target){0}, 0), 50);
    assert_int_equal(polls(*state, COUNT, (Target){.settles_after = 2}, 0), 2);
    assert_int_equal(polls(*state, COUNT, (Target){.runs_in_real_time = true}, 10), 50);
    /* Were an absence to wait, this would poll for an hour. */
    assert_int_equal(polls(*state, absence, (Target){.runs_in_real_time = true}, 3600000), 50);
}

static void test_a_held_clock_shares_the_anchor_of_offsets(void **state)
{
    Arena *arena = *state;
    const Scenario *scenario =
        scenario_of(arena, 50,
                    "{step: hold_now, seconds: 40}, {step: execute_command, command: a.C, "
                    "input: {at: {kind: now_offset, seconds: 40}}}");
    Scripted *scripted = scripted_open(arena, ANSWERS(""));
    assert_int_equal(run_on(arena, scenario, scripted).status, STATUS_PASSED);
    assert_int_equal(scripted->held, 1700000040);
    assert_string_equal(json_compact(arena, scripted->last_input),
                        "{\"at\":\"2023-11-14T22:14:00Z\"}");

    ScenarioResult result =
        run_on(arena, scenario, scripted_open(arena, "hold_now: [unsupported]"));
    assert_int_equal(result.status, STATUS_UNSUPPORTED);
    assert_true(result.lacks_only_held_clock);
}

static void collect_line(void *context, const char *line)
{
    text_format(context, "%s\n", line);
}

static void test_the_trace_shows_each_request_and_answer_safely(void **state)
{
    Text trace = {.arena = *state};
    Scripted *scripted = scripted_open(*state, EMITS("{event: \"a.\\e\", payload: {n: 1}}"));
    run_scenario(*state, &scripted->target, scenario_of(*state, 34, SEND),
                 &(RunOptions){.trace = collect_line, .trace_context = &trace});
    assert_contains(text_string(&trace),
                    "> execute_command a.C {}\n< ok, event a.\\u{1b} {\"n\":1}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_outcomes_and_errors),
        ARENA_TEST(test_events_and_shapes),
        ARENA_TEST(test_references),
        ARENA_TEST(test_view_expectations),
        ARENA_TEST(test_wrapped_invariants),
        ARENA_TEST(test_snapshots),
        ARENA_TEST(test_grants),
        ARENA_TEST(test_polled_steps),
        ARENA_TEST(test_projections),
        ARENA_TEST(test_responses_and_replays),
        ARENA_TEST(test_time_and_awaits),
        ARENA_TEST(test_readings),
        ARENA_TEST(test_periodic),
        ARENA_TEST(test_one_time_values_are_shown_once),
        ARENA_TEST(test_before_44_only_the_first_occurrence_counts),
        ARENA_TEST(test_no_other_event_speaks_of_declared_events),
        ARENA_TEST(test_a_failure_goes_on_unless_told_to_stop),
        ARENA_TEST(test_no_end_follows_a_fault_or_a_failed_begin),
        ARENA_TEST(test_polling_is_bounded),
        ARENA_TEST(test_a_held_clock_shares_the_anchor_of_offsets),
        ARENA_TEST(test_the_trace_shows_each_request_and_answer_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
