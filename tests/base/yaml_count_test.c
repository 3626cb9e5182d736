/* The count is held against libyaml's own events: one node too many could refuse a good file. */
#include "support/unit.h"

#include "base/text.h"
#include "base/yaml_count.h"

#include <stdlib.h>
#include <yaml.h>

/* False if libyaml refuses the text. */
static bool count_events(const char *text, size_t *nodes)
{
    yaml_parser_t parser;
    yaml_event_t event;
    assert_true(yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    size_t all = 0, roots = 0;
    yaml_event_type_t type = YAML_NO_EVENT;
    while (type != YAML_STREAM_END_EVENT && yaml_parser_parse(&parser, &event)) {
        type = event.type;
        all += type == YAML_SCALAR_EVENT || type == YAML_ALIAS_EVENT ||
               type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        roots += type == YAML_DOCUMENT_START_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    *nodes = all - roots;
    return type == YAML_STREAM_END_EVENT;
}

static void text_that_looks_like_structure_is_not_counted(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        size_t nodes;
    } cases[] = {
        {"a: [1, [], {b, c: d}, e: f,]", 12},
        {"-\n- - a\n- ? b\n  : c", 6},
        {"a: |\n  - b\n\n  c: [d, e]\nf: g", 4},
        {"- a: >-\n    - b\n  c: d", 5},
        {"a: b\n  - c\n  - [d, e]\nf: g", 4},
        {"a: \"b\\\"\n- c: d\"\ne: 'f''\n- g'", 4},
        {"# - a\nb: [c, # d, e\n  f#g]", 4},
        {"%YAML 1.1\n--- &a\n!!str b: !<c,d> [*a, e]\r\n...\n", 4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t nodes;
        assert_true(count_events(cases[i].text, &nodes));
        assert_int_equal(nodes, cases[i].nodes);
        assert_int_equal(yaml_count_nodes(cases[i].text, SIZE_MAX).nodes, nodes);
    }
}

static void counting_stops_at_the_node_that_is_enough(void **state)
{
    (void)state;
    YamlCount count = yaml_count_nodes("[a, b, c, d]", 3);
    assert_int_equal(count.nodes, 3);
    assert_int_equal(count.offset, strlen("[a, b, "));
}

static void random_texts_are_never_overcounted(void **state)
{
    static const char *const pieces[] = {
        "a",   "b c",    "é",    ": ",   ":",    "- ",    "-",        "? ",    "?",        "\n",
        "\n",  "\n ",    "\n  ", "\r\n", "\r",   " ",     "\t",       "[",     "]",        "{",
        "}",   ",",      ", ",   "\"",   "'",    "\\",    "#",        " #",    "|",        ">",
        "|2",  "|-\n ",  "&x ",  "&x",   "*x",   "!t ",   "!<a,[b> ", "--- ",  "...",      "\"a\"",
        "[a]", "{a: b}", "k: ",  "k:\n", "\n- ", "\nk: ", "\n k: ",   "\n - ", "\xc2\x85",
    };
    unsigned seed = 1, accepted = 0;
    for (int round = 0; round < 200000; round++) {
        Text text = {.arena = *state};
        for (int left = 2 + rand_r(&seed) % 12; left; left--)
            text_add(&text, pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
        size_t nodes, counted = yaml_count_nodes(text_string(&text), SIZE_MAX).nodes;
        if (count_events(text.bytes, &nodes)) {
            accepted++;
            bool may_stop = strpbrk(text.bytes, "?\x85");
            if (counted > nodes || (counted < nodes && !may_stop))
                fail_msg("%zu nodes counted as %zu in:\n%s", nodes, counted, text.bytes);
        }
        arena_reset(*state);
    }
    assert_true(accepted > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_looks_like_structure_is_not_counted),
        cmocka_unit_test(counting_stops_at_the_node_that_is_enough),
        ARENA_TEST(random_texts_are_never_overcounted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
