/* The survey is held against libyaml and the reader: a fault too many would refuse a good file. */
#include "support/unit.h"

#include "base/yaml.h"
#include "base/yaml_survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <yaml.h>

static YamlSurvey survey_of(const char *text, size_t most_nodes)
{
    SourceFile file = {.text = text, .length = strlen(text)};
    YamlSurvey survey = yaml_survey(&file, most_nodes);
    survey.span.file = survey.earlier.file = NULL;
    return survey;
}

typedef struct Node {
    char anchor[64];
    size_t start;
    size_t below;
    bool is_open;
} Node;

typedef struct Tally {
    size_t all;
    size_t count;
    Node nodes[64];
} Tally;

static void add_node(Tally *tally, const yaml_char_t *anchor, bool is_collection)
{
    assert_true(tally->count < COUNT_OF(tally->nodes));
    Node *node = &tally->nodes[tally->count++];
    *node = (Node){.start = ++tally->all, .is_open = is_collection};
    snprintf(node->anchor, sizeof node->anchor, "%s", anchor ? (const char *)anchor : "");
}

static void tally_event(Tally *tally, const yaml_event_t *event)
{
    Node *node = tally->nodes + tally->count;
    if (event->type == YAML_SCALAR_EVENT) {
        add_node(tally, event->data.scalar.anchor, false);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        add_node(tally, event->data.sequence_start.anchor, true);
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        add_node(tally, event->data.mapping_start.anchor, true);
    } else if (event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT) {
        while (!(--node)->is_open)
            continue;
        node->is_open = false;
        node->below = tally->all - node->start;
    } else if (event->type == YAML_ALIAS_EVENT) {
        while (node > tally->nodes &&
               strcmp(node[-1].anchor, (char *)event->data.alias.anchor) != 0)
            node--;
        tally->all += 1 + (node > tally->nodes ? node[-1].below : 0);
    }
}

/* The nodes below the roots, with aliases spelled out. False if libyaml refuses the text. */
static bool count_events(const char *text, size_t *nodes)
{
    yaml_parser_t parser;
    yaml_event_t event;
    assert_true(yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    Tally tally;
    size_t roots = tally.all = tally.count = 0;
    yaml_event_type_t type = YAML_NO_EVENT;
    while (type != YAML_STREAM_END_EVENT && yaml_parser_parse(&parser, &event)) {
        type = event.type;
        tally_event(&tally, &event);
        roots += type == YAML_DOCUMENT_START_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    *nodes = tally.all - roots;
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
        {"a: &x [1, 2]\nb: &y {c: *x}\nd: [*y, *y]", 22},
        {"a: &x\n- &y b\n- c\nd: *x\ne: *y", 10},
        {"- &x a: [1, 2]\n- &y\n  b: c\n- *x\n- *y", 12},
        {"a: &x b\n[c, d]: &y [e]\nf: &y g\nh: [*x, *y]", 13},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t nodes;
        assert_true(count_events(cases[i].text, &nodes));
        assert_int_equal(nodes, cases[i].nodes);
        assert_int_equal(survey_of(cases[i].text, nodes + 1).fault, YAML_FAULT_NONE);
        assert_int_equal(survey_of(cases[i].text, nodes).fault, YAML_FAULT_TOO_MANY_NODES);
    }
}

static void faults_are_found_where_they_are(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        YamlFault fault;
        uint32_t start;
    } cases[] = {
        {"[a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u]", YAML_FAULT_TOO_MANY_NODES, 39},
        {"a: 1\nb:\n  a: 2\na: 3\n", YAML_FAULT_REPEATED_KEY, 15},
        {"- {'a''': 1, b: {'a''': 2}, 'a''': 3}", YAML_FAULT_REPEATED_KEY, 28},
        {"a:\n- b: 1\n- b: [c: 1, c: 2]\n", YAML_FAULT_NONE, 0},
        {"&a a: &b b\n*b : &b c\n*b : d", YAML_FAULT_NONE, 0},
        {"a: [b, {c: d}\n", YAML_FAULT_CUT_SHORT, 3},
        {"a: \"b\\\"", YAML_FAULT_CUT_SHORT, 3},
        {"a:\n  b: 1\n  c", YAML_FAULT_CUT_SHORT, 12},
        /* libyaml explains these better. */
        {"a: \"b\nc: \"d\"\ne: \"f\"", YAML_FAULT_NONE, 0},
        {"a:\n    b: 1\n  c: 2\n  c: 3", YAML_FAULT_NONE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        YamlSurvey survey = survey_of(cases[i].text, 20);
        assert_int_equal(survey.fault, cases[i].fault);
        assert_int_equal(survey.span.start, cases[i].start);
    }
}

/* The first fault in a file that is a long list and then `ending`, or NULL. */
static const char *fault_after_a_long_list(Arena *arena, const char *ending)
{
    Text text = {.arena = arena}, shown = {.arena = arena};
    text_add(&text, "\xef\xbb\xbflist:\n");
    for (int i = 0; i < 30000; i++)
        text_add(&text, "- é: 1\n");
    text_add(&text, ending);
    Diags diags = {.arena = arena};
    if (yaml_read_bytes(arena, "a.yaml", "a.yaml", text.bytes, text.length, &diags))
        return NULL;
    diag_render(&shown, diags_first_error(&diags));
    return text_string(&shown);
}

static const char *nested(Arena *arena, size_t depth)
{
    char *text = arena_alloc(arena, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return arena_format(arena, "deep: %s", text);
}

static void the_reader_reports_what_the_survey_finds(void **state)
{
    assert_null(fault_after_a_long_list(*state, nested(*state, YAML_DEEPEST - 1)));
    assert_contains(fault_after_a_long_list(*state, nested(*state, YAML_DEEPEST)),
                    "a.yaml:30002:134: error[ESS-SPEC-012]: nesting is deeper");
    const char *repeat = fault_after_a_long_list(*state, "list: 1\n");
    assert_contains(repeat, "a.yaml:30002:1: error[ESS-SPEC-006]: the key `list` is repeated");
    assert_contains(repeat, "it first appears on line 1\n");
    assert_contains(fault_after_a_long_list(*state, "b: 'cut sho"),
                    "a.yaml:30002:4: error[ESS-SPEC-012]: invalid YAML: the file ends inside");
}

/* False if libyaml refuses the text, and then the survey may say anything. */
static bool check_against_libyaml(Arena *arena, const char *text)
{
    size_t nodes;
    if (!count_events(text, &nodes))
        return false;
    Diags diags = {.arena = arena};
    YamlSurvey survey = survey_of(text, nodes + 1);
    bool is_right = survey.fault == YAML_FAULT_NONE
                        ? survey.nodes == nodes + 1 || strpbrk(text, "?\x85\xef")
                        : survey.fault == YAML_FAULT_REPEATED_KEY &&
                              !yaml_read_bytes(arena, "a", "a", text, strlen(text), &diags);
    if (!is_right)
        fail_msg("fault %d and %zu nodes for %zu in:\n%s", survey.fault, survey.nodes, nodes + 1,
                 text);
    return true;
}

static void no_fault_is_found_in_a_random_text_that_can_be_read(void **state)
{
    static const char *const pieces[] = {
        "a",       "b c",      "é",       ": ",       ":",
        "- ",      "-",        "? ",      "?",        "\n",
        "\n",      "\n ",      "\n  ",    "\r\n",     "\r",
        " ",       "\t",       "[",       "]",        "{",
        "}",       ",",        ", ",      "\"",       "'",
        "\\",      "#",        " #",      "|",        ">",
        "|2",      "|-\n ",    "&x ",     "&x",       "*x",
        "!t ",     "!<a,[b> ", "--- ",    "...",      "\"a\"",
        "[a]",     "{a: b}",   "k: ",     "k:\n",     "\n- ",
        "\nk: ",   "\n k: ",   "\n - ",   "\xc2\x85", "\xef\xbb\xbf",
        "&x [a]",  "&x\n- ",   "\nk: &x", "\nj: *x",  "\n- *x",
        "&x {a: ", ", *x]",    "&y ",     "\nm: *y",
    };
    unsigned seed = 1, accepted = 0;
    for (int round = 0; round < 200000; round++) {
        Text text = {.arena = *state};
        for (int left = 2 + rand_r(&seed) % 12; left; left--)
            text_add(&text, pieces[(size_t)rand_r(&seed) % COUNT_OF(pieces)]);
        accepted += check_against_libyaml(*state, text_string(&text));
        arena_reset(*state);
    }
    assert_true(accepted > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_looks_like_structure_is_not_counted),
        cmocka_unit_test(faults_are_found_where_they_are),
        ARENA_TEST(the_reader_reports_what_the_survey_finds),
        ARENA_TEST(no_fault_is_found_in_a_random_text_that_can_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
