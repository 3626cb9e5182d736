/* Each rule, on the smallest specification that breaks it and on a neighbour that does not. */
#include "support/mutants.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

typedef struct Case {
    const char *code; /* of the first error; NULL if it is valid */
    unsigned format;
    const char *outcomes; /* of s.d.C */
    const char *more;     /* further top-level keys */
} Case;

static const char *const FRAME =
    "format: ess/%u\nsystem: s\ndomain: s.d\n"
    "types: [{name: s.d.Kind, kind: enum, variants: [A, B, C]}]\n"
    "entities:\n"
    "- name: s.d.Row\n"
    "  identity: {name: id, type: Uuid}\n"
    "  fields: [{name: size, type: Integer}, {name: sort, type: s.d.Kind}, {name: text, type: "
    "String}]\n"
    "  invariants: [size >= 0]\n"
    "  lifecycle: {initial: New, states: [New, Done], terminal: [Done],\n"
    "              transitions: [{name: end, from: [New], to: Done}]}\n"
    "errors: [{name: s.d.No}]\n"
    "events: [{name: s.d.E}, {name: s.d.Made, fields: [{name: id, type: Uuid}]}]\n"
    "commands:\n"
    "- name: s.d.End\n"
    "  input: [{name: id, type: Uuid}]\n"
    "  outcomes: [{name: ended, moves: s.d.Row.end, instance: id, emits: [s.d.E]}]\n"
    "- name: s.d.C\n"
    "  input: [{name: id, type: Uuid}, {name: other, type: Uuid}, {name: n, type: Integer},\n"
    "          {name: kind, type: s.d.Kind}, {name: flag, type: Boolean},\n"
    "          {name: note, type: Optional<String>}, {name: maybe, type: Optional<Uuid>}]\n"
    "  outcomes: [%s]\n%s\n";

#define OK "{name: ok, emits: [s.d.E]}"
#define YES(name, guard) "{name: " name ", " guard ", emits: [s.d.E]}, "
#define NO(name, guard) "{name: " name ", " guard ", error: s.d.No}, "
#define UPDATE(more) "{name: up, updates: s.d.Row, instance: id, emits: [s.d.E], " more "}, "
#define END(more) "{name: end, moves: s.d.Row.end, instance: id, emits: [s.d.E], " more "}, "
#define MAKE(more)                                                                                 \
    "{name: make, creates: s.d.Row, instance: id, emits: [s.d.Made], payload: {s.d.Made: {id: "    \
    "{generated: true}}}, " more "}, "
#define ROWS(test) "when_related: {entity: s.d.Row, where: size == input.n, " test "}"
#define LATE NO("late", "wrong_state: true")
#define VIEW(more) "views: [{name: s.d.V, source: s.d.Row, " more "}]"
#define SIZE_COLUMN "fields: [{name: size, type: Integer}]"
#define BINDING(command, mapping)                                                                  \
    "bindings: [{id: b, when: {event: s.d.Made}, invoke: {command: " command                       \
    "}, mapping: {" mapping "}, delivery: at_most_once, on_failure: drop}]\n"

static const Case OUTCOME_SHAPES[] = {
    {NULL, 37, OK, ""},
    {"ESS-COMMAND-007", 37, "{name: quiet}", ""},
    {"ESS-COMMAND-007", 37, "{name: quiet, updates: s.d.Row, instance: id}", ""},
    {NULL, 37, "{name: gone, deletes: s.d.Row, instance: id}", ""},
    {"ESS-COMMAND-004", 37, "{name: both, error: s.d.No, emits: [s.d.E]}", ""},
    {"ESS-COMMAND-004", 37, "{name: both, error: s.d.No, updates: s.d.Row, instance: id}", ""},
    {"ESS-COMMAND-004", 37, NO("no", "when: true"), ""},
    {"ESS-COMMAND-004", 37, YES("also", "when: true") OK, ""},
    {"ESS-COMMAND-004", 37, END("") LATE NO("later", "wrong_state: true"), ""},
    {"ESS-COMMAND-012", 37, NO("no", "external: down"), ""},
    {"ESS-COMMAND-012", 37, UPDATE("") LATE, ""},
    {NULL, 37, END("") LATE, ""},
    {"ESS-COMMAND-004", 37, NO("no", "unknown_instance: true") OK, ""},
    {"ESS-COMMAND-004", 37, NO("no", "existing_instance: true") MAKE("sets: {size: 0}"), ""},
    {"ESS-COMMAND-002", 37, "{name: up, updates: s.d.Row, instance: n, emits: [s.d.E]}", ""},
    {"ESS-COMMAND-001", 37, "{name: make, creates: s.d.Row, instance: id, emits: [s.d.E]}", ""},
    {"ESS-COMMAND-005", 37, UPDATE("sets: {id: input.other}"), ""},
    {NULL, 37,
     NO("taken", "when_related: {entity: s.d.Row, where: id == input.other, exists: true}")
         UPDATE("sets: {id: input.other}"),
     ""},
};

static const Case SOURCES[] = {
    {"ESS-COMMAND-002", 37, UPDATE("sets: {text: input.n}"), ""},
    {NULL, 37, UPDATE("sets: {text: input.n}"),
     "conversions: [{from: Integer, to: String, because: it prints}]"},
    {"ESS-COMMAND-002", 37, UPDATE("sets: {text: {cleared: true}}"), ""},
    {"ESS-COMMAND-002", 37, UPDATE("sets: {text: input.note}"), ""},
    {NULL, 37, NO("no", "when: missing(note)") UPDATE("sets: {text: input.note}"), ""},
    {NULL, 37, UPDATE("when: [defined(note), n > 0], sets: {text: input.note}") OK, ""},
    {"ESS-COMMAND-002", 37,
     UPDATE("when: {any: [defined(note), n > 0]}, sets: {text: input.note}") OK, ""},
    {"ESS-COMMAND-002", 37,
     NO("no", "when: [missing(note), n > 0]") UPDATE("sets: {text: input.note}"), ""},
    {"ESS-COMMAND-005", 4, "{name: ok, emits: [s.d.Made]}", ""},
    {NULL, 3, "{name: ok, emits: [s.d.Made]}", ""},
    {"ESS-COMMAND-018", 14, MAKE(""), ""},
    {NULL, 13, MAKE(""), ""},
    {"ESS-COMMAND-002", 16, NO("no", "when: missing(n)") OK, ""},
    {NULL, 15, NO("no", "when: missing(n)") OK, ""},
};

#define FOLLOWS(via)                                                                               \
    NO("none", "when_related: {via: input." via ", exists: false}")                                \
    NO("a", "when_related: {via: input." via ", predicate: sort == A}")                            \
    YES("b", "when_related: {via: input." via ", predicate: sort != A}")

static const Case COVERAGE[] = {
    {NULL, 37, FOLLOWS("other"), ""},
    {"ESS-COMMAND-005", 37, FOLLOWS("maybe"), ""},
    {NULL, 37, FOLLOWS("maybe") OK, ""},
    {NULL, 37, YES("a", "when: kind == A") YES("b", "when: {kind: [B, C]}"), ""},
    {"ESS-COMMAND-005", 37, YES("a", "when: kind == A") YES("b", "when: kind == B"), ""},
    {"ESS-COMMAND-004", 37, YES("a", "when: kind != A") YES("b", "when: kind != B"), ""},
    {NULL, 37, YES("a", "when: kind != A") YES("b", "when: kind != B") OK, ""},
    {"ESS-COMMAND-005", 37, YES("a", "when: n > 0") YES("b", "when: n <= 0"), ""},
    {NULL, 37, YES("a", "when: flag") YES("b", "when: not flag"), ""},
    {NULL, 37, YES("a", "when: defined(note)") YES("b", "when: missing(note)"), ""},
    {NULL, 23, END("when_subject_state: New") NO("no", "when_subject_state: Done"), ""},
    {"ESS-COMMAND-005", 23, END("when_subject_state: New"), ""},
    {NULL, 34,
     NO("no", "external: down, when_subject: {predicate: state == New}")
         END("when_subject_state: New"),
     ""},
    {"ESS-COMMAND-005", 34,
     NO("no", "external: down, when_subject: {predicate: state == New}")
         END("when_subject_state: New, when: flag"),
     ""},
    {"ESS-COMMAND-004", 23, END("when_subject_state: [New, Done]"), ""},
    {"ESS-COMMAND-004", 23,
     END("when_subject_state: New") UPDATE("when_subject_state: [New, Done]"), ""},
    {NULL, 27, END("when_subject_state: New") UPDATE("when_subject_state: [New, Done]"), ""},
    {"ESS-COMMAND-004", 23, NO("no", "when_subject_state: New") END(""), ""},
    {NULL, 23, NO("no", "when_subject_state: Done") END(""), ""},
    {"ESS-COMMAND-012", 23, END("when_state_changes: false") UPDATE(""), ""},
    {"ESS-COMMAND-004", 23,
     NO("a", "when_subject: {predicate: sort != A}") NO("b", "when_subject: {predicate: sort != B}")
         UPDATE(""),
     ""},
    {"ESS-COMMAND-005", 23, UPDATE("when_subject: {predicate: size > 0}"), ""},
    {NULL, 23,
     NO("a", "when_subject: {field: sort, equals: A}")
         UPDATE("when_subject: {predicate: sort != A}"),
     ""},
    {"ESS-COMMAND-004", 23, END("when_subject: {predicate: state != New}") UPDATE(""), ""},
    {"ESS-COMMAND-005", 37, NO("no", "when_related: {via: input.other, predicate: size > 0}") OK,
     ""},
    {NULL, 37, NO("no", ROWS("count: {gte: 2}")) YES("yes", ROWS("count: {lt: 2}")), ""},
    {"ESS-COMMAND-005", 37, NO("no", ROWS("count: {gt: 2}")) YES("yes", ROWS("count: {lt: 2}")),
     ""},
    {"ESS-COMMAND-012", 37, NO("a", ROWS("exists: true")) NO("b", ROWS("count: {gte: 2}")) OK, ""},
    {NULL, 37, NO("b", ROWS("count: {gte: 2}")) NO("a", ROWS("exists: true")) OK, ""},
};

static const Case PRECEDENCE[] = {
    {"ESS-COMMAND-012", 37, NO("a", "when: n > 0") NO("b", "when: n > 0") OK, ""},
    {"ESS-COMMAND-012", 37, NO("a", "when: kind != A") NO("b", "when: kind == B") OK, ""},
    {NULL, 37, NO("b", "when: kind == B") NO("a", "when: kind != A") OK, ""},
    {NULL, 37, NO("a", "when: n > 0") NO("b", "when: n > 1") OK, ""},
    {NULL, 37, NO("a", "when: flag") NO("dead", "when: [kind == A, kind == B]") OK, ""},
    {"ESS-COMMAND-004", 29, YES("a", "when: n > 0") NO("b", "when: n > 9") OK, ""},
    {NULL, 28, YES("a", "when: n > 0") NO("b", "when: n > 9") OK, ""},
    {NULL, 29, YES("a", "when: kind == A") NO("b", "when: kind == B") OK, ""},
    {"ESS-COMMAND-004", 23,
     NO("a", "external: down") NO("b", "when_subject: {predicate: size > 1}") UPDATE(""), ""},
    {"ESS-COMMAND-004", 25, NO("a", "external: x") NO("b", "external: y, before_row: true") OK, ""},
};

#define UUID "00000000-0000-4000-8000-000000000001"
#define READS_CALLER NO("no", "when: id != caller.who") OK
#define ATTRIBUTED "{name: s.d.A, may: [s.d.C], attributes: [{name: who, type: Uuid}]}"

static const Case SYSTEM[] = {
    {"ESS-COMMAND-009", 37, NO("no", "when: n > 0") OK, "  fixture_inputs: {n: some-number}"},
    {"ESS-COMMAND-004", 37, OK, "  await_within: PT5S"},
    {"ESS-SPEC-004", 37, NO("no", "when: n > 0") OK,
     "preconditions: [{command: s.d.C, input: {id: " UUID ", other: " UUID
     ", n: 1, kind: A, flag: true}}]"},
    {NULL, 37, READS_CALLER, "actors: [" ATTRIBUTED "]"},
    {"ESS-COMMAND-004", 37, READS_CALLER, "actors: [" ATTRIBUTED ", {name: s.d.B, may: [s.d.C]}]"},
    {"ESS-COMMAND-001", 37, READS_CALLER, ""},
    {"ESS-ACTOR-004", 37, OK,
     "actors: [{name: s.d.A, system: true, attributes: [{name: who, type: Uuid}]}]"},
    {"ESS-VIEW-002", 37, OK, VIEW("fields: [{name: size, type: Decimal}]")},
    {"ESS-VIEW-003", 37, OK, VIEW(SIZE_COLUMN ", params: [{name: p, type: Integer}]")},
    {"ESS-VIEW-006", 37, OK, VIEW(SIZE_COLUMN ", order_by: [size, size desc]")},
    {"ESS-VIEW-009", 37, OK, VIEW(SIZE_COLUMN ", group_by: [size], order_by: [size]")},
    {"ESS-VIEW-004", 37, OK, VIEW(SIZE_COLUMN ", absent: {row: {size: 0}}")},
    {"ESS-VIEW-002", 37, OK, VIEW("fields: [{name: most, type: Integer, aggregate: {max: size}}]")},
    {"ESS-COMPONENT-007", 37, OK, "components: [{name: idle}]"},
    {"ESS-COMPONENT-004", 37, OK,
     "components: [{name: a, owns: {domains: [s.d]}}, {name: b, accepts: {commands: [s.d.C]}}]"},
    {NULL, 37, OK, BINDING("s.d.End", "id: event.id")},
    {"ESS-BINDING-005", 37, OK, BINDING("s.d.End", "")},
    {"ESS-BINDING-002", 37, OK,
     BINDING("s.d.C", "id: event.id, other: event.id, n: event.id, kind: A, flag: true")},
    {"ESS-BINDING-004", 37, OK,
     BINDING("s.d.End", "id: event.id") "actors: [{name: s.d.A, system: true, may: [s.d.End]}]"},
};

static void assert_first_error(Arena *arena, const char *yaml, const char *code)
{
    Diags diags = {.arena = arena};
    SourceText text = {"system.yaml", yaml, strlen(yaml)};
    load_spec_texts(arena, &text, 1, &diags);
    const Diag *first = diags_first_error(&diags);
    if (!string_equal(first ? first->code : NULL, code))
        fail_msg("expected %s of\n%s\nbut got\n%s", code ? code : "no error", yaml,
                 diags_as_text(&diags));
}

static void assert_cases(Arena *arena, const Case *cases, size_t count)
{
    for (const Case *item = cases; item < cases + count; item++)
        assert_first_error(arena,
                           arena_format(arena, FRAME, item->format, item->outcomes, item->more),
                           item->code);
}

static void outcome_shapes(void **state)
{
    assert_cases(*state, OUTCOME_SHAPES, COUNT_OF(OUTCOME_SHAPES));
}

static void sources_and_narrowing(void **state)
{
    assert_cases(*state, SOURCES, COUNT_OF(SOURCES));
}

static void coverage(void **state)
{
    assert_cases(*state, COVERAGE, COUNT_OF(COVERAGE));
}

static void precedence(void **state)
{
    assert_cases(*state, PRECEDENCE, COUNT_OF(PRECEDENCE));
}

static void actors_views_components_and_bindings(void **state)
{
    assert_cases(*state, SYSTEM, COUNT_OF(SYSTEM));
}

static void assert_entity(Arena *arena, const char *keys, const char *code)
{
    assert_first_error(arena,
                       arena_format(arena,
                                    "system: s\ndomain: s.d\nentities: [{name: s.d.Row, identity: "
                                    "{name: id, type: Uuid}, %s}]",
                                    keys),
                       code);
}

static void lifecycles_and_relations(void **state)
{
    assert_entity(*state, "lifecycle: {initial: A, states: [A], terminal: [A]}", NULL);
    assert_entity(*state, "lifecycle: {initial: A, states: [A, B], terminal: [A, B]}",
                  "ESS-ENTITY-011");
    assert_entity(
        *state, "lifecycle: {initial: A, states: [A], transitions: [{name: t, from: [A], to: A}]}",
        "ESS-ENTITY-011");
    assert_entity(*state,
                  "lifecycle: {initial: A, states: [A, B], terminal: [B], transitions: [{name: t, "
                  "from: [A], to: B}]}",
                  "ESS-ENTITY-005");
    assert_entity(*state,
                  "lifecycle: {initial: A, states: [A], terminal: [A]}, fields: [{name: up, type: "
                  "String}], relations: [{name: r, kind: references, target: s.d.Row, cardinality: "
                  "one, via: up}]",
                  "ESS-ENTITY-002");
}

static void inhabitation(void **state)
{
    const char *frame = "system: s\ntypes:\n- {name: s.Node, kind: struct, fields: [{name: next, "
                        "type: %s}]}\n- {name: s.Either, kind: union, tag: k, variants: {more: "
                        "s.Node, last: %s}}";
    assert_first_error(*state, arena_format(*state, frame, "s.Node", "String"), "ESS-TYPE-008");
    assert_first_error(*state, arena_format(*state, frame, "s.Either", "s.Node"), "ESS-TYPE-008");
    assert_first_error(*state, arena_format(*state, frame, "s.Either", "String"), NULL);
    assert_first_error(*state, arena_format(*state, frame, "List<s.Node>", "s.Node"), NULL);
}

/* Two branches that partition `flags` Booleans. */
static const char *boolean_partition(Arena *arena, unsigned flags)
{
    Text input = {.arena = arena};
    Text all = {.arena = arena};
    for (unsigned i = 0; i < flags; i++) {
        text_format(&input, "{name: f%u, type: Boolean}, ", i);
        text_format(&all, "f%u, ", i);
    }
    return arena_format(arena,
                        "system: s\ndomain: s.d\nevents: [{name: s.d.E}]\ncommands: [{name: s.d.C, "
                        "input: [%s], outcomes: [" YES("a", "when: [%s]")
                            YES("b", "when: {not: [%s]}") "]}]",
                        text_string(&input), text_string(&all), text_string(&all));
}

static void the_prover_takes_64_cases_and_no_more(void **state)
{
    assert_first_error(*state, boolean_partition(*state, 6), NULL);
    assert_first_error(*state, boolean_partition(*state, 7), "ESS-COMMAND-005");
}

static void real_specifications_are_valid(void **state)
{
    Strings paths = shared_spec_paths(*state);
    assert_true(paths.count >= 17);
    EACH (path, paths)
        assert_non_null(spec_from_path(*state, *path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(outcome_shapes),
        ARENA_TEST(sources_and_narrowing),
        ARENA_TEST(coverage),
        ARENA_TEST(precedence),
        ARENA_TEST(actors_views_components_and_bindings),
        ARENA_TEST(lifecycles_and_relations),
        ARENA_TEST(inhabitation),
        ARENA_TEST(the_prover_takes_64_cases_and_no_more),
        ARENA_TEST(real_specifications_are_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
