/* Generated problems in which some inputs are stored values that are minted, open, unwritten or on
 * the clock. Where the solver says there is no witness, the evaluator must accept no sample. */
#include "support/unit.h"

#include "model/conform.h"
#include "model/scalar.h"
#include "support/guards.h"

#define SAMPLES 150

typedef struct Trial {
    Arena *arena;
    uint64_t state;
    Puzzle puzzle;
    uint32_t width;
    const Value **stored; /* by input; NULL for a variable */
} Trial;

static const Value *clock_value(Trial *trial)
{
    Wide hours = (Wide)seeded_number(&trial->state, 15) - 7;
    const Value *instant = timestamp_value(trial->arena, number_of(SYNTHESIS_NOW + hours * 3600));
    return value_with_origin(trial->arena, instant, ORIGIN_CLOCK, 0);
}

static const Value *plain_value(Trial *trial, const Type *type)
{
    static const char *const labels[] = {"a", "ab", "b", "Ab "};
    if (type_is_optional(type) && !seeded_number(&trial->state, 4))
        return value_null();
    const char *label = labels[seeded_number(&trial->state, COUNT_OF(labels))];
    return value_sample(trial->arena, type, label, seeded_number(&trial->state, 5));
}

static const Value *stored_value(Trial *trial, const Field *input)
{
    const Value *sample = value_sample(trial->arena, input->type, "stored", 1);
    TypeKind kind = type_base(input->type)->kind;
    uint32_t choice = seeded_number(&trial->state, 6);
    if (choice == 0)
        return value_with_origin(trial->arena, sample, ORIGIN_OPEN, input->index + 1);
    if (choice < 4 && kind == TYPE_TIMESTAMP)
        return clock_value(trial);
    if (choice < 4 && (kind == TYPE_STRING || kind == TYPE_UUID || kind == TYPE_INTEGER))
        return value_with_origin(trial->arena, sample, ORIGIN_MINTED, input->index + 1);
    return plain_value(trial, input->type);
}

static const Value *request_value(Trial *trial, const Field *input)
{
    const Field *other =
        &trial->puzzle.inputs.items[seeded_number(&trial->state, trial->puzzle.inputs.count)];
    const Value *stored = trial->stored[other->index];
    if (stored && stored->origin == ORIGIN_MINTED &&
        type_required(other->type) == type_required(input->type))
        return stored;
    if (type_base(input->type)->kind == TYPE_TIMESTAMP && seeded_number(&trial->state, 2))
        return clock_value(trial);
    return plain_value(trial, input->type);
}

static bool sample_solves(Trial *trial)
{
    Solver *solver = solver_new(trial->arena, CLOCK_HELD);
    const Term **terms = NEW_ARRAY(trial->arena, const Term *, trial->width);
    EACH (input, trial->puzzle.inputs) {
        const Value *stored = trial->stored[input->index];
        terms[input->index] =
            term_constant(solver, input->type, stored ? stored : request_value(trial, input));
    }
    return solver_holds(solver, puzzle_formula(solver, trial->arena, &trial->puzzle, terms));
}

static SolveAnswer solve(Trial *trial, SolveClock clock)
{
    Solver *solver = solver_new(trial->arena, clock);
    /* Only a problem that has a clock value gives its variables one. */
    term_constant(solver, type_primitive(TYPE_TIMESTAMP), clock_value(trial));
    const Term **terms = NEW_ARRAY(trial->arena, const Term *, trial->width);
    EACH (input, trial->puzzle.inputs) {
        const Value *stored = trial->stored[input->index];
        terms[input->index] =
            stored ? term_constant(solver, input->type, stored)
                   : term_variable(solver, input->type, request_value(trial, input), SPELL_INPUT);
    }
    solver_require(solver, puzzle_formula(solver, trial->arena, &trial->puzzle, terms));
    return solver_solve(solver);
}

static void finds_a_witness_wherever_sampling_does(void **state)
{
    Fields inputs = puzzle_inputs(*state);
    uint32_t count = puzzle_count(600), unknown = 0;
    for (uint32_t seed = 0; seed < count; seed++) {
        ArenaMark mark = arena_mark(*state);
        Trial trial = {*state, seed, puzzle_generate(*state, inputs, seed), inputs.count,
                       NEW_ARRAY(*state, const Value *, inputs.count)};
        EACH (input, trial.puzzle.inputs)
            if (!seeded_number(&trial.state, 3))
                trial.stored[input->index] = stored_value(&trial, input);
        Trial twin = trial;
        SolveAnswer held = solve(&trial, CLOCK_HELD), loose = solve(&twin, CLOCK_LOOSE);
        bool is_solved = loose == SOLVE_WITNESS;
        for (int i = 0; i < SAMPLES && held == SOLVE_NONE && !is_solved; i++)
            is_solved = sample_solves(&trial);
        if (held == SOLVE_NONE && is_solved)
            fail_msg("seed %u: %s", seed, puzzle_display(*state, &trial.puzzle));
        unknown += held == SOLVE_UNKNOWN || loose == SOLVE_UNKNOWN;
        arena_rewind(*state, mark);
    }
    assert_in_range(unknown, 0, count / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(finds_a_witness_wherever_sampling_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
