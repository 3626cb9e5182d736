/* Evaluating and printing predicates and expressions. */
#include "support/play.h"

#include "base/json.h"
#include "model/print.h"
#include "model/scalar.h"

static const char guarded[] = PLAY_HEADER(
    36) "types:\n"
        "- {name: t.d.Tier, kind: enum, attributes: [{name: rank, type: Optional<Integer>}],\n"
        "   variants: [{name: Gold, attributes: {rank: 1}}, {name: Tin}]}\n"
        "errors: [{name: t.d.No}]\n"
        "events: [{name: t.d.Done}]\n"
        "commands:\n"
        "- name: t.d.Ask\n"
        "  input: [{name: n, type: Optional<Integer>}, {name: m, type: Optional<Integer>},\n"
        "          {name: s, type: Optional<String>}, {name: u, type: Optional<String>},\n"
        "          {name: at, type: Optional<Timestamp>}, {name: to, type: Optional<Timestamp>},\n"
        "          {name: l, type: Optional<List<Integer>>}, {name: tier, type: "
        "Optional<t.d.Tier>},\n"
        "          {name: b, type: Optional<Boolean>}]\n"
        "  outcomes:\n"
        "  - {name: otherwise, emits: [t.d.Done]}\n"
        "  - name: chosen\n"
        "    error: t.d.No\n";

static const Pred *load_guard(Arena *arena, const char *yaml)
{
    Play *play =
        play_open(arena, arena_format(arena, "%s    when: %s\n", guarded, yaml), CHOICES_USUAL);
    return model_guard(&play->model, play_outcome(play, "Ask", "chosen"))->when;
}

#define WINDOW "{window: {at: at, days: [fri], from: '22:00', to: '02:00', offset: '+01:00'}}"

static const struct {
    const char *pred;
    const char *input;
    Truth truth;
} cases[] = {
    {"n > 0", "{}", TRUTH_UNKNOWN},
    {"n != 0", "{n: null}", TRUTH_UNKNOWN},
    {"not n > 0", "{n: 0}", TRUTH_TRUE},
    {"[defined(n), n > 0]", "{}", TRUTH_FALSE},
    {"{any: [n > 0, m > 0]}", "{m: 1}", TRUTH_TRUE},
    {"{any: [n > 0, m > 0]}", "{m: 0}", TRUTH_UNKNOWN},
    {"n == 9007199254740993", "{n: 9007199254740992}", TRUTH_FALSE},
    {"n <= m", "{n: 1, m: 1}", TRUTH_TRUE},
    {"n < m + 1", "{n: 9223372036854775807, m: 9223372036854775807}", TRUTH_TRUE},
    {"n < m - 2", "{n: 1, m: 3}", TRUTH_FALSE},
    {"b", "{b: false}", TRUTH_FALSE},
    {"s == \"3\"", "{s: '3'}", TRUTH_TRUE},
    {"s == \"a.b\"", "{s: a.b}", TRUTH_TRUE},
    {"s < b c", "{s: Z}", TRUTH_TRUE},
    {"{s: ['\"1\"', x]}", "{s: '1'}", TRUTH_TRUE},
    {"{n: {none_of: [1, 2]}}", "{n: 2}", TRUTH_FALSE},
    {"s.count == 2", "{s: αβ}", TRUTH_TRUE},
    {"s.utf8_bytes == 4", "{s: αβ}", TRUTH_TRUE},
    {"{s: {contains: {input: u}}}", "{s: abc, u: bc}", TRUTH_TRUE},
    {"{s: {starts_with: ab, ends_with: b}}", "{s: abc}", TRUTH_FALSE},
    {"{s: {in_ignore_case: [x, aB]}}", "{s: Ab}", TRUTH_TRUE},
    {"{s: {trimmed: {equals: a}}}", "{s: ' a '}", TRUTH_TRUE},
    {"at == to", "{at: '2020-01-01T01:00:00+01:00', to: '2020-01-01T00:00:00Z'}", TRUTH_TRUE},
    {"at <= to + 24h", "{at: '2020-01-02T00:00:01Z', to: '2020-01-01T00:00:00Z'}", TRUTH_FALSE},
    {"at < now - 5m", "{at: '2020-01-01T00:00:00Z'}", TRUTH_UNKNOWN},
    {WINDOW, "{at: '2020-01-04T00:59:59Z'}", TRUTH_TRUE},
    {WINDOW, "{at: '2020-01-04T01:00:00Z'}", TRUTH_FALSE},
    {WINDOW, "{at: '2020-01-03T00:30:00Z'}", TRUTH_FALSE},
    {"{forall: {in: l, as: x, that: x > n}}", "{l: []}", TRUTH_TRUE},
    {"{exists: {in: l, as: x, that: x > 1}}", "{l: [1, 2]}", TRUTH_TRUE},
    {"{distinct: {in: l, as: x}}", "{l: [1, 2, 1]}", TRUTH_FALSE},
    {"l.2 == 1", "{l: [1]}", TRUTH_UNKNOWN},
    {"tier.rank != 2", "{tier: Tin}", TRUTH_FALSE},
    {"tier == Gold", "{tier: Gold}", TRUTH_TRUE},
    {"coalesce(n, 5) > 4", "{}", TRUTH_TRUE},
    {"u == base64url(sha256(ascii(s)))", "{s: abc, u: ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0}",
     TRUTH_TRUE},
};

static void predicates_follow_kleene_logic(void **state)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Env env = {.arena = *state, .input = play_value(*state, cases[i].input)};
        if (eval_pred(&env, load_guard(*state, cases[i].pred)) != cases[i].truth)
            fail_msg("%s of %s", cases[i].pred, cases[i].input);
    }
}

static void the_document_form_loads_back(void **state)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Pred *pred = load_guard(*state, cases[i].pred);
        const char *document = json_compact(*state, pred_document(*state, pred));
        if (!pred_equal(pred, load_guard(*state, document)))
            fail_msg("%s became %s", cases[i].pred, document);
    }
}

static void the_display_form_is_infix_a22(void **state)
{
    static const char *const rows[][2] = {
        {"{not: [n > 0, defined(s)]}", "not ((n > 0 and defined(s)))"},
        {"{any: [n <= m, s == \"a.b\"]}", "(n <= {fact: m} or s == \"a.b\")"},
        {"at <= to + 24h", "at <= {offset: {fact: to, add: 24h}}"},
        {"at > to", "at > {fact: to} as timestamp"},
        {"s.utf8_bytes <= 80", "{utf8_bytes: s} <= 80"},
        {"{s: {not_in: [A, B]}}", "s not in [A, B]"},
        {"{s: {in_ignore_case: [x, y]}}", "s in_ignore_case [\"x\", \"y\"]"},
        {"{forall: {in: l, as: x, that: x > 1}}", "forall x in l: (x > 1)"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(pred_display(*state, load_guard(*state, rows[i][0])), rows[i][1]);
}

static Truth truth_with(Arena *arena, const char *pred, const char *field, const Value *value)
{
    const Value *now = timestamp_value(arena, number_of(SYNTHESIS_NOW));
    Members input = {0};
    members_add(arena, &input, field, value);
    members_add(arena, &input, "u", value);
    Env env = {.arena = arena,
               .input = value_object(arena, input),
               .now = value_with_origin(arena, now, ORIGIN_CLOCK, 0)};
    return eval_pred(&env, load_guard(arena, pred));
}

static void no_claim_rests_on_a_stand_in(void **state)
{
    Arena *arena = *state;
    const Value *text = value_text(arena, "x");
    const Value *open = value_with_origin(arena, text, ORIGIN_OPEN, 1);
    const Value *optional = value_with_origin(arena, text, ORIGIN_OPEN, 1 | SERIAL_MAY_BE_ABSENT);
    const Value *minted = value_with_origin(arena, text, ORIGIN_MINTED, 1);
    assert_int_equal(truth_with(arena, "s == x", "s", open), TRUTH_UNKNOWN);
    assert_int_equal(truth_with(arena, "s.count == 1", "s", open), TRUTH_UNKNOWN);
    assert_int_equal(truth_with(arena, "s == u", "s", open), TRUTH_TRUE);
    assert_int_equal(truth_with(arena, "defined(s)", "s", open), TRUTH_TRUE);
    assert_int_equal(truth_with(arena, "defined(s)", "s", optional), TRUTH_UNKNOWN);
    assert_int_equal(truth_with(arena, "s == u", "s", optional), TRUTH_UNKNOWN);
    assert_int_equal(truth_with(arena, "s == x", "s", minted), TRUTH_FALSE);
    assert_int_equal(truth_with(arena, "s < y", "s", minted), TRUTH_UNKNOWN);
}

static void a_clock_value_is_decided_only_for_every_real_now(void **state)
{
    Arena *arena = *state;
    const Value *clock = value_with_origin(
        arena, timestamp_value(arena, number_of(SYNTHESIS_NOW - 60)), ORIGIN_CLOCK, 0);
    assert_int_equal(truth_with(arena, "at < now - 1m", "at", clock), TRUTH_FALSE);
    assert_int_equal(truth_with(arena, "at <= now - 1m", "at", clock), TRUTH_TRUE);
    assert_int_equal(truth_with(arena, "at > \"2020-01-01T00:00:00Z\"", "at", clock), TRUTH_TRUE);
    assert_int_equal(truth_with(arena, "at > \"2030-01-01T00:00:00Z\"", "at", clock),
                     TRUTH_UNKNOWN);
    assert_int_equal(truth_with(arena, "at > \"2200-01-01T00:00:00Z\"", "at", clock), TRUTH_FALSE);
    assert_int_equal(truth_with(arena, WINDOW, "at", clock), TRUTH_UNKNOWN);
}

static const Source *load_expr(Arena *arena, const char *type, const char *source)
{
    Play *play = play_open(
        arena,
        arena_format(
            arena,
            "%sevents: [{name: t.d.Done, fields: [{name: x, type: Optional<%s>}]}]\n"
            "commands:\n- name: t.d.Ask\n"
            "  input: [{name: at, type: Timestamp}, {name: n, type: Optional<Integer>}]\n"
            "  outcomes: [{name: done, emits: [t.d.Done], payload: {t.d.Done: {x: %s}}}]\n",
            PLAY_HEADER(36), type, source),
        CHOICES_USUAL);
    const Result *result = model_result(&play->model, play_outcome(play, "Ask", "done"));
    return result->emits.items[0].payload.items[0].source;
}

static void expressions_are_exact_and_load_back(void **state)
{
    static const char *const rows[][3] = {
        {"Integer", "1 + 2 * -(3 - 5)", "5"},
        {"Decimal", "2 / 3", "0.666667"},
        {"Decimal", "round(4999999 / 10000000, 0, half_up)", "0"},
        {"Decimal", "1 / coalesce(input.n, 0)", "null"},
        {"Integer", "abs(input.n)", "null"},
        {"Integer", "min(abs(-4), 9)", "4"},
        {"String", "\"a\" + \"\\\"b\"", "a\"b"},
        {"Timestamp", "input.at + 90s * 2", "2020-01-01T00:03:00Z"},
        {"Duration", "input.at + 1h - input.at", "PT3600S"},
    };
    Env env = {.arena = *state, .input = play_value(*state, "{at: '2020-01-01T00:00:00Z'}")};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const Source *source =
            load_expr(*state, rows[i][0], arena_format(*state, "{expr: '%s'}", rows[i][1]));
        const Value *value;
        assert_true(eval_expr(&env, source->expr, &value));
        assert_value(value, rows[i][2]);
        assert_true(
            source_equal(source, load_expr(*state, rows[i][0], source_display(*state, source))));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(predicates_follow_kleene_logic),
        ARENA_TEST(the_document_form_loads_back),
        ARENA_TEST(the_display_form_is_infix_a22),
        ARENA_TEST(no_claim_rests_on_a_stand_in),
        ARENA_TEST(a_clock_value_is_decided_only_for_every_real_now),
        ARENA_TEST(expressions_are_exact_and_load_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
