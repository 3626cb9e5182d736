#include "support/unit.h"

#include "base/json.h"
#include "base/yaml.h"

static const char *rendered(Arena *arena, const Diags *diags)
{
    Text text = {.arena = arena};
    EACH (diag, diags->list)
        diag_render(&text, diag);
    return text_string(&text);
}

static const Yaml *read_bytes(Arena *arena, const char *bytes, size_t length)
{
    Diags diags = {.arena = arena};
    const Yaml *root = yaml_read_bytes(arena, "a.yaml", "a.yaml", bytes, length, &diags);
    if (!root)
        fail_msg("%s", rendered(arena, &diags));
    return root;
}

static const Yaml *read_text(Arena *arena, const char *text)
{
    return read_bytes(arena, text, strlen(text));
}

static const char *as_json(Arena *arena, const char *text)
{
    return json_compact(arena, yaml_to_value(arena, read_text(arena, text)));
}

static const char *fault_in(Arena *arena, const char *text)
{
    Diags diags = {.arena = arena};
    assert_null(yaml_read_bytes(arena, "a.yaml", "a.yaml", text, strlen(text), &diags));
    assert_int_equal(diags.error_count, 1);
    return rendered(arena, &diags);
}

static const char *source_of(Arena *arena, const Yaml *node)
{
    Span span = node->span;
    return arena_substring(arena, span.file->text + span.start, span.end - span.start);
}

static void plain_scalars_are_typed_as_yaml_1_2(void **state)
{
    assert_string_equal(
        as_json(*state, "[~, Null, True, FALSE, yes, on, 1_0, 0x1F, 0o17, +.5, 1e3, '1', !!str 2]"),
        "[null,null,true,false,\"yes\",\"on\",\"1_0\",31,15,0.5,1000,\"1\",\"2\"]");
    assert_string_equal(as_json(*state, "a: \"x\\0y\"\nb:"), "{\"a\":\"x\\u0000y\",\"b\":null}");
    assert_null(yaml_to_value(*state, read_text(*state, "a: [.inf]")));
    assert_int_equal(read_text(*state, "# nothing\n")->kind, YAML_NULL);
    assert_string_equal(as_json(*state, "%YAML 1.2\n---\na: 1\n...\n---\n"), "{\"a\":1}");
}

static void check_spans(Arena *arena, const Yaml *root)
{
    const char *rows[][2] = {{"é", "'😀'"},
                             {"flow", "{a: [1, b: 2]}"},
                             {"block", "- x\r\n- y"},
                             {"folded", ">-\r\n  text"},
                             {"named", "5"},
                             {"alias", "*n"},
                             {"map", "k: v"},
                             {"last", "z"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(source_of(arena, yaml_get(root, rows[i][0])), rows[i][1]);
    assert_string_equal(source_of(arena, yaml_get(yaml_get(root, "flow"), "a")->items.items[1]),
                        "b: 2");
    assert_ptr_equal(yaml_get(root, "alias")->alias_of, yaml_get(root, "named"));
    Position position = source_position(root->span.file, yaml_get(root, "é")->span.start);
    assert_int_equal(position.line, 1);
    assert_int_equal(position.column, 4);
}

static const char *utf16_of(Text *out, const char *text, bool is_big_endian)
{
    while (*text) {
        uint32_t scalar = utf8_next(&text);
        uint32_t units[] = {scalar > 0xffff ? 0xd7c0 + (scalar >> 10) : scalar,
                            0xdc00 + (scalar & 0x3ff)};
        for (int i = 0; i < (scalar > 0xffff ? 4 : 2); i++)
            text_add_char(out, (char)(units[i / 2] >> (i % 2 == is_big_endian ? 0 : 8)));
    }
    return out->bytes;
}

static void spans_are_exact_in_every_encoding(void **state)
{
    const char *text =
        "\ufeffé: '😀'\r\nflow: {a: [1, b: 2]} # ü\r\nblock:\r\n- x\r\n- y\r\n\r\n# c\r\n"
        "folded: >-\r\n  text\r\n\r\nnamed: &n 5\r\nalias: *n\r\n"
        "map: &m # c\r\n  k: v\r\nlast: z";
    check_spans(*state, read_text(*state, text));
    check_spans(*state, read_text(*state, text + 3));
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        Text wide = {.arena = *state};
        const char *bytes = utf16_of(&wide, text, is_big_endian);
        const Yaml *root = read_bytes(*state, bytes, wide.length);
        check_spans(*state, root);
        assert_memory_equal(root->span.file->bytes, bytes, wide.length);
    }
}

static void merged_keys_yield_to_written_and_earlier_ones(void **state)
{
    const Yaml *root = read_text(*state, "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n"
                                         "- {w: 3, <<: [*a, *b], x: 3, '<<': 3}\n");
    Text text = {.arena = *state};
    yaml_write_flow(&text, yaml_to_value(*state, root->items.items[2]));
    assert_string_equal(text_string(&text), "{w: 3, \"y\": 1, z: 2, x: 3, \"<<\": 3}");
}

static void faults_name_their_place_and_cause(void **state)
{
    const char *rows[][2] = {
        {"a: 1\nb: 2\n'a': 3", "a.yaml:3:1: error[ESS-SPEC-006]: the key `a` is repeated"},
        {"a: 1\n---\nb: 2", "a.yaml:2:1: error[ESS-SPEC-012]: a second YAML document"},
        {"when: !flag", "a.yaml:1:7: error[ESS-SPEC-012]: the YAML tag `!flag`"},
        {"when: ! flag", "the YAML tag `!`"},
        {"a: &a [*a]", "cycle"},
        {"a: *b", "no anchor"},
        {"<<: 1", "`<<` merges a mapping"},
        {"[a]: 1", "a key must be text"},
        {"a:\n\tb: 1", "indent with spaces"},
        {"é: [1,\n", "invalid YAML"},
        {"a: 1\nb: caf\xe9", "a.yaml:2:7: error[ESS-SPEC-012]: the file is not valid UTF-8"},
        {"é: 1\nb: \x01", "a.yaml:2:4: error[ESS-SPEC-012]: invalid YAML: control"},
        {"\xff\xfe!", "not valid UTF-16"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(fault_in(*state, rows[i][0]), rows[i][1]);
    Text wide = {.arena = *state};
    for (int i = 0; i <= 100; i++)
        text_format(&wide, "k%d: 1\n", i < 100 ? i : 50);
    assert_contains(fault_in(*state, text_string(&wide)), "first appears on line 51");
}

static const char *nested(Arena *arena, size_t depth, const char *core)
{
    const char *open = memset(arena_alloc(arena, depth + 1), '[', depth);
    const char *close = memset(arena_alloc(arena, depth + 1), ']', depth);
    return arena_format(arena, "%s%s%s", open, core, close);
}

static void limits_count_what_aliases_stand_for(void **state)
{
    read_text(*state, nested(*state, 128, "x"));
    assert_contains(fault_in(*state, nested(*state, 129, "x")), "limit of 128");
    assert_true(strlen(fault_in(*state, nested(*state, 100000, ""))) < 600);
    const char *deep = nested(*state, 100, "x");
    read_text(*state, arena_format(*state, "- &a %s\n- %s", deep, nested(*state, 27, "*a")));
    assert_contains(
        fault_in(*state, arena_format(*state, "- &a %s\n- %s", deep, nested(*state, 28, "*a"))),
        "limit of 128");
    Text laughs = {.arena = *state};
    text_add(&laughs, "- &0 x\n");
    for (int i = 0; i < 30; i++)
        text_format(&laughs, "- &%d [*%d, *%d]\n", i + 1, i, i);
    assert_contains(fault_in(*state, text_string(&laughs)), "10 million nodes");
}

static void an_unknown_key_gets_a_caret_and_a_suggestion(void **state)
{
    Diags diags = {.arena = *state};
    const Yaml *root = read_text(*state, "{é: 1,\temit: 2}\r\n");
    assert_false(yaml_check_keys(root, (const char *[]){"é", "emits", NULL}, "CODE", &diags));
    assert_string_equal(rendered(*state, &diags), "a.yaml:1:8: error[CODE]: unknown key `emit`\n"
                                                  "    {é: 1, emit: 2}\n"
                                                  "           ^~~~\n"
                                                  "    hint: did you mean `emits`?\n");
}

static void what_is_written_reads_back(void **state)
{
    const char *json =
        "[\"\",\"1\",\"null\",\"a: b\",\"a, b\",\"# c\",\" x \",\"l1\\nl2\\n\",\"\\u0000\","
        "\"é😀\",\"\\u2028\",\"- x\",\"*a\",\"---\",\"!t\",-1.5,null,true,[],{},"
        "{\"<<\":{\"b\":[[1]],\"\":2}}]";
    const Value *all = json_parse(*state, json, strlen(json), NULL);
    EACH (item, all->list) {
        Text block = {.arena = *state}, flow = {.arena = *state};
        yaml_write(&block, *item);
        assert_true(value_equal(*item, yaml_to_value(*state, read_text(*state, block.bytes))));
        text_add(&flow, "{k: ");
        yaml_write_flow(&flow, *item);
        text_add(&flow, "}");
        assert_null(strchr(flow.bytes, '\n'));
        assert_true(value_equal(
            *item, yaml_to_value(*state, yaml_get(read_text(*state, flow.bytes), "k"))));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(plain_scalars_are_typed_as_yaml_1_2),
        ARENA_TEST(spans_are_exact_in_every_encoding),
        ARENA_TEST(merged_keys_yield_to_written_and_earlier_ones),
        ARENA_TEST(faults_name_their_place_and_cause),
        ARENA_TEST(limits_count_what_aliases_stand_for),
        ARENA_TEST(an_unknown_key_gets_a_caret_and_a_suggestion),
        ARENA_TEST(what_is_written_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
