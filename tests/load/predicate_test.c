#include "base/yaml.h"
#include "load/load.h"
#include "model/eval.h"
#include "model/print.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

/* NULL if the guard is refused. */
static const Pred *guard_under(unsigned format, const char *yaml, Diags *diags)
{
    const char *text = arena_format(
        diags->arena,
        "format: ess/%u\nsystem: a\ndomain: a.b\nerrors: [{name: a.b.No}]\ntypes:\n"
        "- {name: a.b.Way, kind: enum, variants: [Web, Store, n]}\n"
        "- {name: a.b.Term, kind: struct, fields: [{name: days, type: Integer}]}\n"
        "commands:\n- name: a.b.Do\n  input:\n"
        "  - {name: n, type: Integer}\n  - {name: m, type: Integer}\n"
        "  - {name: sku, type: String}\n  - {name: code, type: String}\n"
        "  - {name: way, type: a.b.Way}\n  - {name: term, type: a.b.Term}\n"
        "  - {name: gift, type: Optional<Boolean>}\n  - {name: tags, type: List<String>}\n"
        "  - {name: at, type: Timestamp}\n  - {name: due, type: Timestamp}\n"
        "  outcomes:\n  - {name: yes, accepts: nothing}\n"
        "  - name: no\n    error: a.b.No\n    external: outside\n    when: %s\n",
        format, yaml);
    const Spec *spec =
        load_spec_texts(diags->arena, &(SourceText){"a.yaml", text, strlen(text)}, 1, diags);
    return spec ? model_guard(&(Model){.spec = spec}, spec->outcomes.items[0])->when : NULL;
}

static const Pred *guard(Arena *arena, const char *yaml)
{
    Diags diags = {.arena = arena};
    const Pred *pred = guard_under(37, yaml, &diags);
    if (!pred)
        fail_msg("%s", diags_as_text(&diags));
    return pred;
}

static const char *const readings[][2] = {
    {"never", "never"},
    {"not not gift", "gift"},
    {"not n > 2", "not (n > 2)"},
    {"missing ( gift )", "not (defined(gift))"},
    {"n>=+5", "n >= 5"},
    {"n < 1e3", "n < 1000"},
    {"n < 0.10000000000000001", "n < 0.1"},
    {"n == 9007199254740993", "n == 9007199254740993"},
    {"sku == 'a <= b'", "sku == a <= b"},
    {"sku == \"A.1\"", "sku == \"A.1\""},
    {"{sku: A.1}", "sku == \"A.1\""},
    {"sku == read-only", "sku == read-only"},
    {"sku == now", "sku == now"},
    {"way == n", "way == n"},
    {"m == n", "m == {fact: n}"},
    {"input.n <= term.days", "input.n <= term.days"},
    {"n <= term.days-5", "n <= {offset: {fact: term.days, subtract: 5}}"},
    {"at <= due + 24h", "at <= {offset: {fact: due, add: 24h}}"},
    {"at < due", "at < {fact: due} as timestamp"},
    {"at > now - 60s", "at > now - 60s"},
    {"tags.0.count > tags.count", "tags.0.count > tags.count"},
    {"sku.utf8_bytes <= 80", "{utf8_bytes: sku} <= 80"},
    {"{n: {lt: 9, gt: 1}}", "(n > 1 and n < 9)"},
    {"{way: [Web, Store], n: '3'}", "(n == 3 and way in [Web, Store])"},
    {"{way: {not_in: Web}}", "way not in [Web]"},
    {"{none: [gift, n > 1]}", "not ((gift or n > 1))"},
    {"{any: []}", "never"},
    {"[[gift]]", "gift"},
    {"{gift: {defined: false}}", "not (defined(gift))"},
    {"{sku: {starts_with: '+44'}}", "sku starts_with \"+44\""},
    {"{sku: {in_ignore_case: [a, b]}}", "sku in_ignore_case [\"a\", \"b\"]"},
    {"{forall: {in: tags, as: t, that: sku != t}}", "forall t in tags: (sku != t)"},
    {"{distinct: {in: tags, as: t}}", "distinct t in tags as string"},
};

static void reads_both_spellings(void **state)
{
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_string_equal(pred_display(*state, guard(*state, readings[i][0])), readings[i][1]);
}

static void assert_reads_back(Arena *arena, const char *yaml)
{
    const Pred *pred = guard(arena, yaml);
    Text text = {.arena = arena};
    yaml_write_flow(&text, pred_document(arena, pred));
    if (!pred_equal(pred, guard(arena, text_string(&text))))
        fail_msg("%s reads back otherwise as %s", yaml, text_string(&text));
}

static void the_document_form_reads_back(void **state)
{
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        assert_reads_back(*state, readings[i][0]);
    assert_reads_back(*state, "coalesce(gift, true) == false");
    assert_reads_back(*state, "sku != base64url(sha256(ascii(input.code)))");
    assert_reads_back(*state, "{sku: {trimmed: {in: [a, b]}}}");
    assert_reads_back(*state, "{sku: {contains: {input: code}}}");
    assert_reads_back(
        *state, "{window: {at: now, days: [fri], from: '22:00', to: '02:00', offset: '-05:30'}}");
}

static void refuses_with_the_right_code(void **state)
{
    static const char *const refusals[][3] = {
        {"''", "ESS-SPEC-012", "does not parse"},
        {"5", "ESS-SPEC-012", "does not parse"},
        {"n >", "ESS-SPEC-012", "nothing follows"},
        {"sku == 'a", "ESS-SPEC-012", "not closed"},
        {"n > 1 && gift", "ESS-SPEC-012", "all: [...]"},
        {"way in [Web]", "ESS-SPEC-012", "mapping keys"},
        {"{sku: {start_with: a}}", "ESS-SPEC-012", "did you mean `starts_with`"},
        {"gift == null", "ESS-SPEC-017", "defined(gift)"},
        {"{gift: ~}", "ESS-SPEC-017", "defined(gift)"},
        {"tgas.count > 0", "ESS-COMMAND-003", "did you mean `tags`"},
        {"n.count > 0", "ESS-COMMAND-003", "not a member of Integer"},
        {"sku == A.1", "ESS-COMMAND-003", "`A`"},
        {"way == Stroe", "ESS-COMMAND-001", "did you mean `Store`"},
        {"caller.id == sku", "ESS-COMMAND-001", "attribute"},
        {"gift == yes", "ESS-COMMAND-002", "Optional<Boolean>"},
        {"n == sku", "ESS-COMMAND-002", "`n` is Integer, and `sku` is String"},
        {"sku == \"code\"", "ESS-COMMAND-002", "not with the field"},
        {"gift < true", "ESS-COMMAND-002", "no order"},
        {"at == now", "ESS-COMMAND-002", "only <"},
        {"at < due - 1d", "ESS-COMMAND-002", "24h"},
        {"n < m + 5s", "ESS-COMMAND-002", "an offset"},
        {"term", "ESS-COMMAND-002", "a.b.Term"},
        {"{sku: {in: input.tags}}", "ESS-COMMAND-002", "literals"},
        {"{sku: {starts_with: +44}}", "ESS-COMMAND-002", "quote"},
        {"{sku: {ends_with: ''}}", "ESS-COMMAND-007", "nothing to look for"},
        {"sku == base64url(code)", "ESS-COMMAND-002", "not defined for String"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        Diags diags = {.arena = *state};
        assert_null(guard_under(37, refusals[i][0], &diags));
        assert_contains(diags_as_text(&diags), refusals[i][1]);
        assert_contains(diags_as_text(&diags), refusals[i][2]);
        assert_int_equal(diags.error_count, 1);
    }
}

static void a_bare_word_is_a_field_from_22(void **state)
{
    Diags diags = {.arena = *state};
    assert_int_equal(guard_under(22, "sku == code", &diags)->right.kind, OPERAND_PATH);
    assert_null(guard_under(21, "sku == code", &diags));
    assert_contains(diags_as_text(&diags), "ess/22");
}

static void bounds_nesting(void **state)
{
    Text text = {.arena = *state};
    for (int i = 0; i < 32; i++)
        text_add(&text, "not ");
    guard(*state, arena_format(*state, "%sgift", text_string(&text)));
    Diags diags = {.arena = *state};
    assert_null(guard_under(37, arena_format(*state, "not %sgift", text_string(&text)), &diags));
    assert_contains(diags_as_text(&diags), "more than 32 deep");
}

static void each_node_knows_its_text(void **state)
{
    const Pred *any = guard(*state, "{any: [gift, {n: {gte: 1, lt: 5}}]}");
    const Pred *range = any->children.items[1];
    const Pred *nodes[] = {any->children.items[0], range, range->children.items[1]};
    const char *texts[] = {"gift", "{n: {gte: 1, lt: 5}}", "lt: 5"};
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        Span span = nodes[i]->span;
        assert_string_equal(
            arena_substring(*state, span.file->text + span.start, span.end - span.start), texts[i]);
    }
}

static void an_untyped_row_predicate_goes_by_values(void **state)
{
    Arena *arena = *state;
    Diags diags = {.arena = arena};
    const char *yaml = "{row: {tags: [a], box: {count: 7}, low: 1, high: 2, way: low},\n"
                       " holds: [tags.count == 1, tags.0 == a, box.count == 7, way == low,\n"
                       "         {high: {gt: {fact: low}}}]}";
    const Value *both =
        yaml_to_value(arena, yaml_read_bytes(arena, "t", "t", yaml, strlen(yaml), &diags));
    const Pred *pred = load_row_predicate(arena, value_get(both, "holds"), NULL, &diags);
    EACH (child, pred->children)
        assert_int_equal(eval_pred(&(Env){.arena = arena, .value = value_get(both, "row")}, *child),
                         TRUTH_TRUE);
    assert_null(load_row_predicate(arena, value_text(arena, "low >"), NULL, &diags));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(reads_both_spellings),
        ARENA_TEST(the_document_form_reads_back),
        ARENA_TEST(refuses_with_the_right_code),
        ARENA_TEST(a_bare_word_is_a_field_from_22),
        ARENA_TEST(bounds_nesting),
        ARENA_TEST(each_node_knows_its_text),
        ARENA_TEST(an_untyped_row_predicate_goes_by_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
