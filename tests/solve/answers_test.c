/* A solver that shares its answers gives what one that works alone does. */
#include "support/unit.h"

#include "base/json.h"
#include "model/conform.h"
#include "support/smt.h"
#include "synth/bench.h"

#include <string.h>

enum { PUZZLES = 300, SAMPLES = 2 };

/* The answer and the witness, and the same again once that witness's first value is ruled out. */
static const char *solved(Arena *arena, Fields inputs, uint32_t seed, uint32_t sample,
                          Bench *shared)
{
    Puzzle puzzle = puzzle_generate(arena, inputs, seed);
    Solver *solver = solver_new(arena, CLOCK_ANY);
    if (shared)
        solver_share(solver, &shared->samples, &shared->answers);
    const Term **terms = NEW_ARRAY(arena, const Term *, inputs.count);
    EACH (input, puzzle.inputs)
        terms[input->index] =
            term_variable(solver, input->type,
                          value_sample(arena, input->type, input->name, sample), SPELL_INPUT);
    solver_require(solver, puzzle_formula(solver, arena, &puzzle, terms));
    Text text = {.arena = arena};
    for (int round = 0; round < 2; round++) {
        text_format(&text, "\n%d", solver_solve(solver));
        EACH (input, puzzle.inputs)
            text_format(&text, " %s",
                        json_compact(arena, solver_value(solver, terms[input->index])));
        const Field *first = puzzle.inputs.items;
        const Term *taken =
            term_constant(solver, first->type, solver_value(solver, terms[first->index]));
        solver_require(solver, formula_differ(solver, terms[first->index], taken));
    }
    return text_string(&text);
}

static void a_recalled_answer_is_the_one_that_a_search_finds(void **state)
{
    Arena *arena = *state;
    Fields inputs = puzzle_inputs(arena);
    Bench bench = {0};
    uint32_t known[2];
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < PUZZLES * SAMPLES; i++) {
            ArenaMark mark = arena_mark(arena);
            assert_string_equal(solved(arena, inputs, i / SAMPLES, i % SAMPLES, &bench),
                                solved(arena, inputs, i / SAMPLES, i % SAMPLES, NULL));
            arena_rewind(arena, mark);
        }
        known[pass] = bench.answers.known.count;
    }
    assert_true(known[0] > PUZZLES);
    assert_int_equal(known[1], known[0]);
    bench_close(&bench, arena);
}

/* The map, once it has been cut down to one entry. */
static const char *changed_map(Arena *arena, const Type *type, const char *json, Bench *shared)
{
    const Value *start = json_parse(arena, json, strlen(json), &(JsonFault){0});
    Solver *solver = solver_new(arena, CLOCK_ANY);
    if (shared)
        solver_share(solver, &shared->samples, &shared->answers);
    const Term *map = term_variable(solver, type, start, SPELL_INPUT);
    Segment count = {SEGMENT_COUNT, name_intern("count"), .type = type_primitive(TYPE_INTEGER)};
    Path path = {.head_type = type, .segments = {&count, 1, 1}, .type = count.type};
    solver_require(solver,
                   formula_compare(solver, term_follow(solver, map, &path), CMP_EQ,
                                   term_constant(solver, count.type, value_integer(arena, 1))));
    assert_int_equal(solver_solve(solver), SOLVE_WITNESS);
    return json_compact(arena, solver_value(solver, map));
}

static void maps_in_another_order_are_another_problem(void **state)
{
    static const char *const starts[] = {"{\"a\":1,\"b\":2}", "{\"b\":2,\"a\":1}"};
    Arena *arena = *state;
    const Type *type = fields_find(puzzle_inputs(arena), name_intern("stock"))->type;
    Bench bench = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        assert_string_equal(changed_map(arena, type, starts[i], &bench),
                            changed_map(arena, type, starts[i], NULL));
    bench_close(&bench, arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(a_recalled_answer_is_the_one_that_a_search_finds),
                                       ARENA_TEST(maps_in_another_order_are_another_problem)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
