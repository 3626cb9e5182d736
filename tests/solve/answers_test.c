/* A solver that shares its answers gives what one that works alone does. */
#include "support/unit.h"

#include "base/json.h"
#include "model/conform.h"
#include "support/smt.h"
#include "synth/bench.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_recalled_answer_is_the_one_that_a_search_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
