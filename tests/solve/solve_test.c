/* Which witness the solver picks, and what it proves. */
#include "support/unit.h"

#include <string.h>

#include "base/json.h"
#include "model/conform.h"
#include "model/scalar.h"
#include "support/guards.h"
#include "support/spec.h"

static const char specification[] =
    "format: ess/30\n"
    "system: s\n"
    "version: v1\n"
    "domains: [s.d]\n"
    "domain: s.d\n"
    "types:\n"
    "  - {name: s.d.Id, kind: newtype, of: Uuid}\n"
    "  - {name: s.d.Code, kind: newtype, of: String, alphabet: AB, invariants: [value.count == "
    "1]}\n"
    "  - {name: s.d.Never, kind: newtype, of: Integer, invariants: [value > 1, value < 2]}\n"
    "  - {name: s.d.Size, kind: enum, variants: [Small, Medium, Large]}\n"
    "  - {name: s.d.Pay, kind: union, tag: by, variants: {cash: null, card: String}}\n"
    "  - name: s.d.Span\n"
    "    kind: struct\n"
    "    fields: [{name: lo, type: Integer}, {name: hi, type: Integer}, {name: note, type: "
    "String}]\n"
    "    invariants: [lo < hi]\n"
    "entities:\n"
    "  - name: s.d.Box\n"
    "    identity: {name: box_id, type: s.d.Id}\n"
    "    fields: [{name: weight, type: Integer}]\n"
    "    lifecycle: {initial: Open, states: [Open], terminal: [Open]}\n"
    "errors: [{name: s.d.No, fields: []}]\n"
    "commands:\n"
    "  - name: s.d.Do\n"
    "    input:\n"
    "      [{name: x, type: Integer}, {name: y, type: Integer}, {name: d, type: Decimal},\n"
    "       {name: o, type: Optional<Integer>}, {name: s, type: String}, {name: t, type: String},\n"
    "       {name: code, type: s.d.Code}, {name: size, type: s.d.Size}, {name: id, type: s.d.Id},\n"
    "       {name: from, type: Timestamp}, {name: to, type: Timestamp},\n"
    "       {name: span, type: s.d.Span}, {name: nums, type: List<Integer>},\n"
    "       {name: pay, type: s.d.Pay}, {name: stock, type: 'Map<String, Integer>'}]\n"
    "    outcomes:\n"
    "      - {name: refused, error: s.d.No, %s}\n"
    "      - {name: done, accepts: nothing}\n";

static const char preferred_values[] =
    "{\"x\":5,\"y\":7,\"d\":1.5,\"o\":3,\"s\":\"name\",\"t\":\"title\",\"code\":\"A\","
    "\"size\":\"Medium\",\"id\":\"10000000-0000-4000-8000-000000000001\","
    "\"from\":\"2020-01-01T00:00:00Z\",\"to\":\"2020-01-02T00:00:00Z\","
    "\"span\":{\"lo\":1,\"hi\":2,\"note\":\"n\"},\"nums\":[1],\"pay\":{\"by\":\"cash\"},"
    "\"stock\":{\"a\":1}}";

typedef struct Bench {
    Arena *arena;
    const Spec *spec;
    Solver *solver;
    Fields inputs;
    const Guard *guard;
    const Value *preferred;
    const Term **terms;
    TermScope scope;
} Bench;

static const Value *parsed(Arena *arena, const char *json)
{
    JsonFault fault = {0};
    const Value *value = json_parse(arena, json, strlen(json), &fault);
    assert_non_null(value);
    return value;
}

static Bench bench_new(Arena *arena, SolveClock clock, const char *selector)
{
    Bench bench = {arena, spec_from_text(arena, arena_format(arena, specification, selector)),
                   solver_new(arena, clock), .preferred = parsed(arena, preferred_values)};
    const Command *command = spec_command(bench.spec, name_intern("s.d.Do"));
    bench.inputs = command->input;
    bench.guard = model_guard(&(Model){.spec = bench.spec}, command->outcomes.items[1]);
    bench.terms = NEW_ARRAY(arena, const Term *, bench.inputs.count);
    EACH (input, bench.inputs)
        bench.terms[input->index] = term_variable(
            bench.solver, input->type, value_member(bench.preferred, input->name), SPELL_INPUT);
    bench.scope = scope_of_terms(bench.terms);
    return bench;
}

static Bench bench_when(Arena *arena, SolveClock clock, const char *guard)
{
    Bench bench = bench_new(arena, clock, arena_format(arena, "when: %s", guard));
    solver_require(bench.solver,
                   formula_pred(bench.solver, bench.guard->when, &bench.scope, TRUTH_TRUE));
    return bench;
}

static const Field *field_of(const Bench *bench, const char *name)
{
    return fields_find(bench->inputs, name_intern(name));
}

static const Term *input(const Bench *bench, const char *name)
{
    return bench->terms[field_of(bench, name)->index];
}

static const Term *integer(const Bench *bench, Wide number)
{
    return term_constant(bench->solver, type_primitive(TYPE_INTEGER),
                         value_integer(bench->arena, number));
}

/* The inputs that did not keep their preferred pointer, with clock values as seconds from now. */
static const char *solution(const Bench *bench)
{
    SolveAnswer answer = solver_solve(bench->solver);
    if (answer != SOLVE_WITNESS)
        return answer == SOLVE_NONE ? "none" : "unknown";
    Strings changes = {0};
    EACH (field, bench->inputs) {
        const Value *value = solver_value(bench->solver, bench->terms[field->index]);
        Number seconds;
        const char *text = json_compact(bench->arena, value);
        if (value->origin == ORIGIN_CLOCK && timestamp_seconds(value, &seconds))
            text = arena_format(bench->arena, "now%+d", (int)(seconds.units - SYNTHESIS_NOW));
        if (value != value_member(bench->preferred, field->name))
            PUSH(bench->arena, changes, arena_format(bench->arena, "%s=%s", field->name, text));
    }
    return strings_join(bench->arena, changes, " ");
}

typedef struct Example {
    const char *guard;
    const char *solution;
} Example;

static void check_examples(Arena *arena, SolveClock clock, const Example *examples, size_t count)
{
    unsigned wrong = 0;
    for (const Example *example = examples; example < examples + count; example++) {
        Bench bench = bench_when(arena, clock, example->guard);
        const char *found = solution(&bench);
        if (!string_equal(found, example->solution)) {
            print_error("%s gives %s, not %s\n", example->guard, found, example->solution);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void takes_the_nearest_number(void **state)
{
    static const Example examples[] = {
        {"x > 0", ""},
        {"not x > 0", "x=0"},
        {"{any: [x > 100, x < 1]}", "x=0"},
        {"{x: {none_of: [4, 5, 6, 7]}}", "x=3"},
        {"x > 9223372036854775806", "x=9223372036854775807"},
        {"[x > 9223372036854775806, y > x]", "none"},
        {"y <= x - 3", "x=10"},
        {"[x < y, y < x + 1]", "none"},
        {"[x >= 0, x <= 1, y >= 0, y <= 1, o >= 0, o <= 1, x != y, y != o, x != o]", "none"},
        {"[x == 1, o == 4, y == x + 3, y != o]", "none"},
        {"[x == 1, y == 4, y != x + 3]", "none"},
        {"[x == 1, y == 4, x != y + 3]", "x=1 y=4"},
        {"[x == 1, y != x, {any: [y == 1, y == 90]}]", "x=1 y=90"},
        {"d > 2.5", "d=2.6"},
        {"[d > 0.11, d < 0.12]", "d=0.119"},
        {"[x < d, d < y, y <= x + 1, x == 1]", "x=1 y=2"},
        {"[{any: [x > 6, y > 20]}, {any: [y > 20, d > 900]}, d < 2]", "y=21"},
        {"{size: {none_of: [Medium, Large]}}", "size=\"Small\""},
        {"{any: [not defined(o), o > 1000]}", "o=1001"},
        {"'coalesce(o, 0) == 0'", "o=0"},
        {"not defined(o)", "o=null"},
    };
    check_examples(*state, CLOCK_HELD, examples, COUNT_OF(examples));
}

static void writes_short_readable_text(void **state)
{
    static const Example examples[] = {
        {"s != name", "s=\"name-2\""},
        {"s.count > 6", "s=\"namexxx\""},
        {"{s: {starts_with: 'x-', ends_with: '.txt'}}", "s=\"x-name.txt\""},
        {"s == t", "t=\"name\""},
        {"[s.count == 1, s.utf8_bytes == 2]", "s=\"é\""},
        {"[s.count <= 10, s.utf8_bytes > 40]", "none"},
        {"[{s: {equals_ignore_case: ab}}, s != ab]", "s=\"aB\""},
        {"[{s: {trimmed: {equals: ab}}}, s != ab]", "s=\"ab \""},
        {"[{s: {starts_with: abc}}, {not: {s: {contains: bc}}}]", "none"},
        {"[s < t, t < s]", "none"},
        {"code != A", "code=\"B\""},
        {"[code != A, code != B]", "none"},
    };
    check_examples(*state, CLOCK_HELD, examples, COUNT_OF(examples));
    Bench bench = bench_when(*state, CLOCK_HELD, "s.utf8_bytes > 65536");
    assert_int_equal(solver_solve(bench.solver), SOLVE_WITNESS);
    assert_int_equal(solver_value(bench.solver, input(&bench, "s"))->length, 65537);
}

static void opens_structs_and_lists(void **state)
{
    static const Example examples[] = {
        {"span.lo > 4", "span={\"hi\":6,\"lo\":5,\"note\":\"n\"}"},
        {"span.lo == span.hi", "none"},
        {"nums.count == 3", "nums=[1,2,3]"},
        {"{not: {distinct: {in: nums, as: n}}}", "nums=[1,1]"},
        {"[nums.count == 5, {distinct: {in: nums, as: n}}]", "nums=[1,2,3,4,5]"},
        {"[nums.count == 4, {forall: {in: nums, as: n, that: n > 8}}]", "nums=[9,9,9,9]"},
        {"[{exists: {in: nums, as: n, that: n == 0}}, {forall: {in: nums, as: n, that: n > 0}}]",
         "none"},
        {"{exists: {in: stock, as: n, that: n < 0}}", "stock={\"a\":-1}"},
    };
    check_examples(*state, CLOCK_HELD, examples, COUNT_OF(examples));
    Bench bench = bench_when(*state, CLOCK_HELD, "nums.count > 5000");
    assert_int_equal(solver_solve(bench.solver), SOLVE_WITNESS);
    assert_int_equal(solver_value(bench.solver, input(&bench, "nums"))->list.count, 5001);
}

static void chooses_the_tag_of_a_union(void **state)
{
    static const Example examples[] = {
        {"[pay.by == cash, x == 6]", "x=6"},
        {"[pay.by == cash, pay.by == card]", "unknown"},
    };
    check_examples(*state, CLOCK_HELD, examples, COUNT_OF(examples));
    Bench bench = bench_when(*state, CLOCK_HELD, "pay.by != cash");
    assert_contains(solution(&bench), "\"by\":\"card\"");
}

static void pads_a_text_to_any_length(void **state)
{
    static const size_t lengths[] = {4, 5, 6, 7, 100003};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        Bench bench =
            bench_when(*state, CLOCK_HELD, arena_format(*state, "s.count == %zu", lengths[i]));
        assert_int_equal(solver_solve(bench.solver), SOLVE_WITNESS);
        const Value *text = solver_value(bench.solver, input(&bench, "s"));
        assert_int_equal(text->length, lengths[i]);
        assert_memory_equal(text->text, "name", 4);
        assert_int_equal(strspn(text->text + 4, "x"), lengths[i] - 4);
    }
}

static SolveAnswer answer_for_a_copied_list(Arena *arena, const char *guard)
{
    Bench bench = bench_when(arena, CLOCK_ANY, guard);
    const Term *copy =
        term_variable(bench.solver, field_of(&bench, "nums")->type, NULL, SPELL_LITERAL);
    solver_require(bench.solver, formula_same(bench.solver, input(&bench, "nums"), copy));
    return solver_solve(bench.solver);
}

#define SOME(test) "{exists: {in: nums, as: n, that: " test "}}"

/* Equality pins every element to its place, so a witness may lie past those in sight. */
static void a_universal_test_reaches_the_far_elements_of_a_list(void **state)
{
    assert_int_equal(
        answer_for_a_copied_list(*state, "[" SOME("n == 0") ", {not: " SOME("n < 1") "}]"),
        SOLVE_NONE);
    static const char *const possible[] = {
        "[nums.count > 90, nums.0 == 1, nums.1 == 1, " SOME("n == 2") ", " SOME("n == 3") "]",
        "[nums.count > 90, {distinct: {in: nums, as: n}}, " SOME("n == 2") "]",
        "[nums.count > 90, {forall: {in: nums, as: m, that: " SOME("n != m") "}}]",
    };
    for (size_t i = 0; i < COUNT_OF(possible); i++)
        assert_int_not_equal(answer_for_a_copied_list(*state, possible[i]), SOLVE_NONE);
}

static void keeps_an_hour_from_a_loose_clock(void **state)
{
    static const Example examples[] = {
        {"from < now", ""},
        {"from > now", "from=now+3601"},
        {"[to > from, from >= now]", "from=now+3600 to=now+3601"},
        {"[from > now, from < now + 90m]", "none"},
        {"to < from", "from=\"2020-01-02T00:00:01Z\""},
    };
    check_examples(*state, CLOCK_LOOSE, examples, COUNT_OF(examples));
}

static void meets_a_held_clock_exactly(void **state)
{
    static const Example examples[] = {
        {"[from >= now, from <= now]", "from=now+0"},
        {"[from > now, from < now + 90m]", "from=now+1"},
        {"{from: {any_of: ['2021-03-04T05:00:00+01:00']}}", "from=\"2021-03-04T05:00:00+01:00\""},
        {"{window: {at: from, days: [fri], from: '09:00', to: '17:00', offset: Z}}",
         "from=\"2020-01-03T09:00:00Z\""},
    };
    check_examples(*state, CLOCK_HELD, examples, COUNT_OF(examples));
}

static void spells_a_literal_timestamp_as_a_fixed_instant(void **state)
{
    Bench bench = bench_new(*state, CLOCK_LOOSE, "when: from > now");
    const Field *from = field_of(&bench, "from");
    bench.terms[from->index] = term_variable(bench.solver, from->type, NULL, SPELL_LITERAL);
    solver_require(bench.solver,
                   formula_pred(bench.solver, bench.guard->when, &bench.scope, TRUTH_TRUE));
    assert_string_equal(solution(&bench), "from=\"2100-01-01T01:00:01Z\"");
}

static void equates_an_input_with_a_minted_identity(void **state)
{
    Bench bench = bench_new(*state, CLOCK_HELD, "when: x > 0");
    Solver *solver = bench.solver;
    const Type *type = field_of(&bench, "id")->type;
    const Value *minted = value_with_origin(*state, uuid_value(*state, 0, 1), ORIGIN_MINTED, 1);
    const Term *stored = term_constant(solver, type, minted);
    solver_require(solver, formula_same(solver, input(&bench, "id"), stored));
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    assert_ptr_equal(solver_value(solver, input(&bench, "id")), minted);

    size_t mark = solver_mark(solver);
    const Term *literal = term_variable(solver, type, NULL, SPELL_LITERAL);
    solver_require(solver, formula_same(solver, literal, stored));
    assert_int_equal(solver_solve(solver), SOLVE_NONE);
    assert_ptr_equal(solver_value(solver, input(&bench, "id")), minted);
    solver_rewind(solver, mark);
    solver_require(solver, formula_differ(solver, input(&bench, "id"), term_opaque(solver, type)));
    assert_int_equal(solver_solve(solver), SOLVE_NONE);
}

static void keeps_preferences_in_order(void **state)
{
    Bench bench = bench_when(*state, CLOCK_HELD, "x < y");
    Solver *solver = bench.solver;
    const Formula *wishes[] = {
        formula_same(solver, input(&bench, "y"), integer(&bench, 2)),
        formula_same(solver, input(&bench, "x"), integer(&bench, 5)),
        formula_compare(solver, input(&bench, "x"), CMP_LT, integer(&bench, 0))};
    for (size_t i = 0; i < COUNT_OF(wishes); i++)
        solver_prefer(solver, wishes[i]);
    assert_string_equal(solution(&bench), "x=-1 y=2");
    assert_true(solver_holds(solver, wishes[0]));
    assert_false(solver_holds(solver, wishes[1]));
}

static void makes_a_value_of_any_type_differ_or_agree(void **state)
{
    Bench bench = bench_new(*state, CLOCK_HELD, "when: x > 0");
    Solver *solver = bench.solver;
    EACH (field, bench.inputs) {
        const Value *held = value_member(bench.preferred, field->name);
        const Term *variable = bench.terms[field->index];
        const Term *twin = term_variable(solver, field->type, held, SPELL_INPUT);
        solver_rewind(solver, 0);
        solver_require(solver,
                       formula_differ(solver, variable, term_constant(solver, field->type, held)));
        solver_require(solver, formula_same(solver, variable, twin));
        assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
        assert_false(value_equal(solver_value(solver, variable), held));
        assert_true(value_equal(solver_value(solver, variable), solver_value(solver, twin)));
    }
}

static void follows_derived_terms(void **state)
{
    Bench bench = bench_new(*state, CLOCK_HELD, "when: span.hi > 0");
    Solver *solver = bench.solver;
    const Term *first = term_else(solver, input(&bench, "o"), input(&bench, "x"));
    const Term *members[] = {first, term_offset(solver, first, number_of(10)), input(&bench, "s")};
    const Term *span = term_struct(solver, field_of(&bench, "span")->type, members);
    const Term *high = term_follow(solver, span, bench.guard->when->left.path);
    solver_require(solver, formula_not(solver, formula_present(solver, input(&bench, "o"))));
    solver_require(solver, formula_same(solver, high, integer(&bench, 12)));
    solver_require(solver, formula_compare(solver, span, CMP_LT, input(&bench, "span")));
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    assert_string_equal(json_compact(*state, solver_value(solver, span)),
                        "{\"hi\":12,\"lo\":2,\"note\":\"name\"}");
}

static void keeps_an_open_value_until_a_guard_reads_it(void **state)
{
    Bench bench = bench_new(*state, CLOCK_HELD, "when: x > 0");
    Solver *solver = bench.solver;
    const Type *type = type_primitive(TYPE_INTEGER);
    const Value *open = value_with_origin(*state, value_integer(*state, 9), ORIGIN_OPEN, 1);
    const Term *field = term_variable(solver, type, open, SPELL_INPUT);
    const Formula *excuse = formula_flag(solver);
    solver_require(
        solver,
        formula_or(solver, formula_compare(solver, field, CMP_GT, integer(&bench, 3)), excuse));
    solver_prefer(solver, formula_same(solver, field, term_constant(solver, type, open)));
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    assert_ptr_equal(solver_value(solver, field), open);
    solver_require(solver, formula_not(solver, excuse));
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    assert_true(value_equal(solver_value(solver, field), value_integer(*state, 4)));
}

static void proves_that_a_type_has_no_value(void **state)
{
    Bench bench = bench_new(*state, CLOCK_ANY, "when: x > 0");
    term_variable(bench.solver, spec_type(bench.spec, name_intern("s.d.Never")), NULL, SPELL_INPUT);
    assert_string_equal(solution(&bench), "none");
}

static void never_calls_a_digest_impossible(void **state)
{
    static const Example examples[] = {
        {"{t: {eq: {expr: base64url(sha256(input.s))}}}",
         "t=\"gqNTf_Dbzn7sNdae3DoYnubxfYLzU6VT-aqWywvjzok\""},
        {"[t == fixed, {t: {eq: {expr: base64url(sha256(input.s))}}}]", "unknown"},
    };
    check_examples(*state, CLOCK_ANY, examples, COUNT_OF(examples));
}

enum { ROWS = 300, GUARDS = 3000 };

/* Boxes of unknown weight, each with its number as its identity. */
typedef struct Boxes {
    Bench bench;
    TermScope rows[ROWS];
    const TermScope *pointers[ROWS];
    const Term *slots[ROWS][3];
} Boxes;

static const Term *box_head(const TermScope *scope, const Path *path)
{
    const Boxes *boxes = scope->context;
    if (path->root == ROOT_ROW)
        return boxes->slots[scope - boxes->rows][path->index];
    return input(&boxes->bench, path->head);
}

static size_t all_boxes(const TermScope *scope, const Entity *entity, const TermScope *const **rows)
{
    assert_string_equal(entity->name, "s.d.Box");
    *rows = ((const Boxes *)scope->context)->pointers;
    return ROWS;
}

static Boxes *boxes_new(Arena *arena, const char *selector)
{
    Boxes *boxes = NEW(arena, Boxes);
    boxes->bench = bench_new(arena, CLOCK_HELD, selector);
    Solver *solver = boxes->bench.solver;
    for (uint32_t i = 0; i < ROWS; i++) {
        const Value *identity = value_with_origin(arena, uuid_value(arena, 0, i), ORIGIN_MINTED, i);
        boxes->slots[i][0] = term_constant(solver, field_of(&boxes->bench, "id")->type, identity);
        boxes->slots[i][2] = term_variable(solver, type_primitive(TYPE_INTEGER),
                                           value_integer(arena, 1), SPELL_INPUT);
        boxes->rows[i] = (TermScope){.head = box_head, .rows = all_boxes, .context = boxes};
        boxes->pointers[i] = &boxes->rows[i];
    }
    return boxes;
}

static int count_heavier_than_x(const Boxes *boxes)
{
    Solver *solver = boxes->bench.solver;
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    int count = 0;
    for (int i = 0; i < ROWS; i++)
        count += value_compare(solver_value(solver, boxes->slots[i][2]),
                               solver_value(solver, input(&boxes->bench, "x"))) > 0;
    return count;
}

static void counts_hundreds_of_rows(void **state)
{
    Boxes *boxes = boxes_new(
        *state, "when_related: {entity: s.d.Box, where: weight > input.x, count: {eq: 200}}");
    Solver *solver = boxes->bench.solver;
    const RowSet *row_set = boxes->bench.guard->row_set;
    solver_require(solver, formula_row_set(solver, row_set, boxes->rows, TRUTH_TRUE));
    assert_int_equal(count_heavier_than_x(boxes), 200);
    solver_require(solver, formula_row_set(solver, row_set, &boxes->bench.scope, TRUTH_TRUE));
    assert_int_equal(solver_solve(solver), SOLVE_UNKNOWN);
}

static void quantifies_over_rows(void **state)
{
    Boxes *boxes = boxes_new(
        *state,
        "when_related: {entity: s.d.Box, exists: true, where: {exists: {in: {entity: s.d.Box}, as: "
        "b, that: [b.box_id == box_id, b.box_id == input.id, b.weight > input.x]}}}");
    Solver *solver = boxes->bench.solver;
    const Pred *where = boxes->bench.guard->row_set->where;
    solver_require(solver, formula_pred(solver, where, &boxes->rows[7], TRUTH_TRUE));
    solver_prefer(solver,
                  formula_same(solver, input(&boxes->bench, "x"), integer(&boxes->bench, 5)));
    assert_int_equal(count_heavier_than_x(boxes), 1);
    assert_int_equal(solver_value(solver, input(&boxes->bench, "id"))->serial, 7);
}

static void follows_a_reference_to_its_row(void **state)
{
    Boxes *boxes = boxes_new(
        *state, "when_related: {entity: s.d.Box, where: input.id == box_id, exists: true}");
    Solver *solver = boxes->bench.solver;
    const RowSet *row_set = boxes->bench.guard->row_set;
    Path path = *row_set->where->left.path;
    path.type = type_primitive(TYPE_INTEGER);
    PUSH(*state, path.segments,
         (Segment){SEGMENT_REFERENCE, name_intern("weight"), 2, row_set->entity, path.type});
    Pred is_heavy = {.kind = PRED_COMPARE,
                     .comparison = CMP_GT,
                     .left = {.kind = OPERAND_PATH, .path = &path},
                     .right = {.literal = value_integer(*state, 5)}};
    solver_require(solver, formula_pred(solver, &is_heavy, boxes->rows, TRUTH_TRUE));
    assert_int_equal(count_heavier_than_x(boxes), 1);
}

static void steps_past_thousands_of_guards(void **state)
{
    Bench bench = bench_when(*state, CLOCK_HELD, "x >= 0");
    Solver *solver = bench.solver;
    const Term *x = input(&bench, "x");
    const Formula *passes = formula_constant(true);
    for (Wide n = 0; n < GUARDS; n++) {
        Wide i = n * 1237 % GUARDS;
        const Formula *below = formula_compare(solver, x, CMP_LT, integer(&bench, 2 * i));
        const Formula *above = formula_compare(solver, x, CMP_GT, integer(&bench, 2 * i + 1));
        passes = formula_and(solver, passes, formula_or(solver, below, above));
    }
    solver_require(solver, passes);
    assert_string_equal(solution(&bench), "x=6000");
    solver_require(solver, formula_compare(solver, x, CMP_LT, integer(&bench, 6000)));
    assert_string_equal(solution(&bench), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(takes_the_nearest_number),
        ARENA_TEST(writes_short_readable_text),
        ARENA_TEST(opens_structs_and_lists),
        ARENA_TEST(chooses_the_tag_of_a_union),
        ARENA_TEST(pads_a_text_to_any_length),
        ARENA_TEST(a_universal_test_reaches_the_far_elements_of_a_list),
        ARENA_TEST(keeps_an_hour_from_a_loose_clock),
        ARENA_TEST(meets_a_held_clock_exactly),
        ARENA_TEST(spells_a_literal_timestamp_as_a_fixed_instant),
        ARENA_TEST(equates_an_input_with_a_minted_identity),
        ARENA_TEST(keeps_preferences_in_order),
        ARENA_TEST(makes_a_value_of_any_type_differ_or_agree),
        ARENA_TEST(follows_derived_terms),
        ARENA_TEST(keeps_an_open_value_until_a_guard_reads_it),
        ARENA_TEST(proves_that_a_type_has_no_value),
        ARENA_TEST(never_calls_a_digest_impossible),
        ARENA_TEST(counts_hundreds_of_rows),
        ARENA_TEST(quantifies_over_rows),
        ARENA_TEST(follows_a_reference_to_its_row),
        ARENA_TEST(steps_past_thousands_of_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
