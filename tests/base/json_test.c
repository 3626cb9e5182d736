/* JSON, and the values and closed documents that are read from it. */
#include "support/unit.h"

#include "base/document.h"
#include "base/json.h"

static const Value *parse(Arena *arena, const char *text)
{
    JsonFault fault;
    const Value *value = json_parse(arena, text, strlen(text), &fault);
    if (!value)
        fail_msg("%s: %s", text, fault.message);
    return value;
}

static void numbers_and_strings_survive_exactly(void **state)
{
    const char *texts[] = {
        "[9007199254740993,5000000000000001,18446744073709551615,-0.1,\"7\",true,false,null]",
        "{\"1\":2,\"a\\\":\":[{},[]],\"b\":\"x\\u0000y\\\\u0000\\u001f\\n/é\"}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(json_compact(*state, parse(*state, texts[i])), texts[i]);
    assert_string_equal(
        json_compact(*state, parse(*state, "\ufeff [1.10,1e3,\"\\ud83d\\ude00\"]\r\n")),
        "[1.1,1000,\"😀\"]");
    assert_string_equal(json_compact(*state, parse(*state, arena_format(*state, "1.%0100d", 0))),
                        "1");
}

static void a_byte_that_is_not_plain_is_found_wherever_it_stands(void **state)
{
    (void)state;
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        bool is_plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
        char text[] = " !#[]~\x7f"
                      "abcdefghijkl";
        for (size_t at = 0; at < sizeof text - 1; at++) {
            char kept = text[at];
            text[at] = (char)byte;
            assert_int_equal(json_plain_length(text, sizeof text - 1),
                             is_plain ? sizeof text - 1 : at);
            text[at] = kept;
        }
    }
}

static void a_key_of_a_large_object_is_not_repeated_in_any_order(void **state)
{
    Text members = {.arena = *state};
    for (int key = 'b'; key < 'y'; key++)
        text_format(&members, "\"%c\":1,", key);
    static const struct {
        const char *tail;
        bool repeats;
    } rows[] = {{"\"z\":1", false}, {"\"a\":1,\"z\":1", false}, {"\"x\":1", true},
                {"\"b\":1", true},  {"\"a\":1,\"c\":1", true},  {"\"a\":1,\"z\":1,\"a\":1", true}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *text = arena_format(*state, "{%s%s}", text_string(&members), rows[i].tail);
        JsonFault fault;
        json_parse(*state, text, strlen(text), &fault);
        assert_int_equal(fault.kind, rows[i].repeats ? JSON_FAULT_REPEATED_KEY : JSON_FAULT_NONE);
    }
}

static void faults_have_a_kind_and_a_place(void **state)
{
    const struct {
        const char *text;
        JsonFaultKind kind;
        size_t offset;
    } rows[] = {
        {"", JSON_FAULT_SYNTAX, 0},
        {"{} x", JSON_FAULT_SYNTAX, 3},
        {"[01]", JSON_FAULT_SYNTAX, 1},
        {"[1.]", JSON_FAULT_SYNTAX, 1},
        {"-.5", JSON_FAULT_SYNTAX, 0},
        {"1.5.2", JSON_FAULT_SYNTAX, 0},
        {"[1,]", JSON_FAULT_SYNTAX, 2},
        {"[1", JSON_FAULT_SYNTAX, 2},
        {"[\f1]", JSON_FAULT_SYNTAX, 1},
        {"\"a\tb\"", JSON_FAULT_SYNTAX, 2},
        {"\"\\uZZZZ\"", JSON_FAULT_SYNTAX, 1},
        {"\"\\ud800\"", JSON_FAULT_SYNTAX, 1},
        {"\"\\", JSON_FAULT_SYNTAX, 1},
        {"{\"a\\u0000\":1}", JSON_FAULT_SYNTAX, 1},
        {"\"\xc0\x80\"", JSON_FAULT_NOT_UTF8, 1},
        {"{\"a\":{\"a\":1},\"\\u0061\":2}", JSON_FAULT_REPEATED_KEY, 13},
        {"{\"a\"\n :1,\"b\":[{\"a\":1}],\"a\"\t:2}", JSON_FAULT_REPEATED_KEY, 23},
        {"{\"\\ud800\":1}", JSON_FAULT_SYNTAX, 1},
        {"[\"a\":1]", JSON_FAULT_SYNTAX, 4},
        {"]\"a\":1", JSON_FAULT_SYNTAX, 0},
        {"{\"a\":{\"b\":1,\"c\":{},\"b\":2}", JSON_FAULT_SYNTAX, 25},
        {"{\"a\":1,\"b\":\"a\":2}}", JSON_FAULT_SYNTAX, 14},
        {"[1e400]", JSON_FAULT_NUMBER_RANGE, 1},
        {"[1e300]", JSON_FAULT_NUMBER_RANGE, 1},
        {"5e-324", JSON_FAULT_NUMBER_RANGE, 0},
        {"0e513", JSON_FAULT_NUMBER_RANGE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        JsonFault fault;
        assert_null(json_parse(*state, rows[i].text, strlen(rows[i].text), &fault));
        if (fault.kind != rows[i].kind || fault.offset != rows[i].offset)
            fail_msg("%s: %s at %zu", rows[i].text, fault.message, fault.offset);
    }
}

static void nesting_stops_after_128(void **state)
{
    for (size_t depth = 128; depth <= 129; depth++) {
        char *text = arena_alloc(*state, 2 * depth + 1);
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        JsonFault fault;
        json_parse(*state, text, 2 * depth, &fault);
        assert_int_equal(fault.kind, depth == 128 ? JSON_FAULT_NONE : JSON_FAULT_TOO_DEEP);
    }
}

static const char *wide_object(Arena *arena, int step, const char *last)
{
    Text text = {.arena = arena};
    for (int i = 0; i < 101; i++)
        text_format(&text, "%s\"k%d\":%d,\n", i ? "" : "{", i * step % 101, i * step % 101);
    text_format(&text, "%s}", last);
    return text_string(&text);
}

static void a_file_s_fault_names_its_line(void **state)
{
    const char *text = wide_object(*state, 1, " \"k7\":0");
    const char *path = unit_file(*state, unit_folder(*state), "a.json", text);
    Failure failure = {.arena = *state};
    JsonFile file;
    assert_false(json_read_file(*state, path, &file, &failure));
    assert_contains(failure.message,
                    "a.json:102:2: cannot read this JSON: a key is repeated: `k7`");
}

static void canonical_form_follows_d1_to_d3(void **state)
{
    const Value *value = parse(*state, "{\"b\":[1,{}],\"a_\":[],\"a\":null}");
    Text text = {.arena = *state};
    json_write(&text, value, JSON_CANONICAL);
    assert_string_equal(text_string(&text),
                        "{\n  \"a\": null,\n  \"a_\": [],\n  \"b\": [\n    1,\n    {}\n  ]\n}\n");
    text.length = 0;
    json_write(&text, value, JSON_AS_BUILT);
    assert_true(string_starts_with(text_string(&text), "{\n  \"b\""));
    text.length = 0;
    json_write_nested(&text, parse(*state, "[1]"), 1);
    assert_string_equal(text_string(&text), "[\n    1\n  ]");
    assert_string_equal(json_compact(*state, value_text(*state, "a\xff")), "\"a\ufffd\"");
}

static Hash hash_of(const Value *value)
{
    Hash hash = {0};
    value_hash(&hash, value);
    return hash;
}

static void distinct_values_differ_in_equality_order_and_hash(void **state)
{
    Values rising = parse(*state, "[null,false,true,-1,0.1,1,\"\",\"a\",\"a\\u0000\",\"é\",[],[1],"
                                  "[1,1],[2],{},{\"a\":1},{\"a\":1,\"b\":2},{\"a\":2,\"b\":1}]")
                        ->list;
    EACH (left, rising) {
        EACH (right, rising) {
            Arena scratch = {0};
            const Value *copy = value_deep_copy(*state, value_deep_copy(&scratch, *right));
            arena_free(&scratch);
            assert_int_equal(value_compare(*left, copy), (left > right) - (left < right));
            assert_int_equal(value_equal(*left, copy), left == right);
            assert_int_equal(hash_equal(hash_of(*left), hash_of(copy)), left == right);
        }
    }
}

static void member_order_and_null_members_do_not_count(void **state)
{
    const Value *value = parse(*state, wide_object(*state, 1, "\"z\":null"));
    const Value *shuffled = parse(*state, wide_object(*state, 7, "\"z\":null"));
    assert_true(value_equal(value, shuffled));
    assert_true(hash_equal(hash_of(value), hash_of(shuffled)));
    assert_true(value_equal(value, parse(*state, wide_object(*state, 7, "\"y\":null"))));
    assert_false(value_equal(value, parse(*state, wide_object(*state, 7, "\"y\":0"))));
}

static void unknown_values_equal_by_serial_alone(void **state)
{
    const Value *text = value_text(*state, "id");
    const Value *minted = value_with_origin(*state, text, ORIGIN_MINTED, 1);
    assert_true(value_equal(minted, value_with_origin(*state, text, ORIGIN_MINTED, 1)));
    assert_false(value_equal(minted, value_with_origin(*state, text, ORIGIN_MINTED, 2)));
    assert_false(value_equal(minted, text));
    assert_false(value_equal(value_with_origin(*state, value_null(), ORIGIN_OPEN, 3), NULL));
    assert_false(value_list(*state, (Values){&minted, 1, 1})->is_plain);
    assert_true(value_with_origin(*state, minted, ORIGIN_KNOWN, 0)->is_plain);
}

static void references_equal_by_content(void **state)
{
    const Value *first = value_reference(*state, (Reference){.name = "first"});
    const Value *second = value_reference(*state, (Reference){.name = "second"});
    assert_true(value_equal(first, value_deep_copy(*state, first)));
    assert_false(value_equal(first, second));
    assert_false(hash_equal(hash_of(first), hash_of(second)));
    assert_contains(json_compact(*state, first), "first");
}

static const char *fault_in_document(Arena *arena, const char *text)
{
    Failure failure = {.arena = arena};
    Document root = document_open(parse(arena, text), "d.json", NULL, &failure);
    Document item = document_item(root, "items", 0, (const char *[]){"count", "inner", NULL});
    document_unsigned(item, "count", REQUIRED);
    Document inner = document_child(item, "inner", OPTIONAL, NULL);
    document_strings(inner, "tags", OPTIONAL);
    assert_non_null(document_name(inner, "name", REQUIRED));
    return failure.message ? failure.message : "";
}

static void documents_are_closed_as_d5_says(void **state)
{
    const char *rows[][2] = {
        {"{\"items\":[{\"count\":18446744073709551615,\"inner\":null}]}", ""},
        {"[]", "d.json: expected an object"},
        {"{}", "d.json: the member `items` is missing"},
        {"{\"items\":[{\"cuont\":1}]}",
         "d.json: items[0]: unknown member `cuont`; did you mean `count`?"},
        {"{\"items\":[{\"count\":-1}]}",
         "d.json: items[0]: `count` must be an unsigned 64-bit integer"},
        {"{\"items\":[{\"count\":1,\"inner\":{\"tags\":[1]}}]}",
         "d.json: items[0].inner: `tags` must be an array of strings"},
        {"{\"items\":[{\"count\":1,\"inner\":{\"name\":\"\\u0000\"}}]}",
         "d.json: items[0].inner: `name` must be a string without \\u0000"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(fault_in_document(*state, rows[i][0]), rows[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(numbers_and_strings_survive_exactly),
        ARENA_TEST(a_byte_that_is_not_plain_is_found_wherever_it_stands),
        ARENA_TEST(a_key_of_a_large_object_is_not_repeated_in_any_order),
        ARENA_TEST(faults_have_a_kind_and_a_place),
        ARENA_TEST(nesting_stops_after_128),
        ARENA_TEST(a_file_s_fault_names_its_line),
        ARENA_TEST(canonical_form_follows_d1_to_d3),
        ARENA_TEST(distinct_values_differ_in_equality_order_and_hash),
        ARENA_TEST(member_order_and_null_members_do_not_count),
        ARENA_TEST(unknown_values_equal_by_serial_alone),
        ARENA_TEST(references_equal_by_content),
        ARENA_TEST(documents_are_closed_as_d5_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
