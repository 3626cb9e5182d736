/* Generated guards as preferences: each is kept exactly if it could be required. */
#include "support/unit.h"

#include "model/conform.h"
#include "support/guards.h"

/* How many preferences were dropped though they fit. One that is kept must never be refuted. */
static uint32_t count_needless_drops(Arena *arena, Fields inputs, uint32_t seed)
{
    Puzzle puzzle = puzzle_generate(arena, inputs, seed);
    Solver *solver = solver_new(arena, CLOCK_HELD);
    const Term **terms = NEW_ARRAY(arena, const Term *, inputs.count);
    EACH (input, puzzle.inputs)
        terms[input->index] = term_variable(
            solver, input->type, value_sample(arena, input->type, input->name, 0), SPELL_INPUT);
    Formulas wishes = {0};
    EACH (claim, puzzle.claims) {
        Puzzle single = {.claims = {claim, 1, 1}, .need = 1};
        PUSH(arena, wishes, puzzle_formula(solver, arena, &single, terms));
        solver_prefer(solver, wishes.items[wishes.count - 1]);
    }
    if (solver_solve(solver) != SOLVE_WITNESS)
        return 1;
    bool *is_kept = NEW_ARRAY(arena, bool, wishes.count);
    for (uint32_t i = 0; i < wishes.count; i++)
        is_kept[i] = solver_holds(solver, wishes.items[i]);
    solver_rewind(solver, 0);
    uint32_t drops = 0;
    for (uint32_t i = 0; i < wishes.count; i++) {
        size_t mark = solver_mark(solver);
        solver_require(solver, wishes.items[i]);
        SolveAnswer answer = solver_solve(solver);
        assert_false(is_kept[i] && answer == SOLVE_NONE);
        drops += !is_kept[i] && answer == SOLVE_WITNESS;
        if (!is_kept[i])
            solver_rewind(solver, mark);
    }
    return drops;
}

static void keeps_each_preference_that_fits(void **state)
{
    Fields inputs = puzzle_inputs(*state);
    uint32_t count = puzzle_count(300), drops = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        ArenaMark mark = arena_mark(*state);
        drops += count_needless_drops(*state, inputs, seed);
        arena_rewind(*state, mark);
    }
    assert_in_range(drops, 0, count / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(keeps_each_preference_that_fits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
