/* The solver against Z3, on $SPECMUT_GUARDS generated problems. Z3 must accept each witness, and
 * find no model where the solver says that there is none. */
#include "support/unit.h"

#include <string.h>

#include "base/child.h"
#include "model/conform.h"
#include "support/smt.h"

typedef struct Tally {
    uint32_t answers[3];
    uint32_t guards;
    uint32_t contradictions;
    uint32_t unchecked;
} Tally;

static SolveAnswer solve_and_ask(Text *queries, Fields inputs, uint32_t seed, Tally *tally)
{
    Arena arena = {0};
    Puzzle puzzle = puzzle_generate(&arena, inputs, seed);
    Solver *solver = solver_new(&arena, CLOCK_ANY);
    const Term **terms = NEW_ARRAY(&arena, const Term *, inputs.count);
    const Value **witness = NEW_ARRAY(&arena, const Value *, inputs.count);
    EACH (input, puzzle.inputs)
        terms[input->index] =
            term_variable(solver, input->type,
                          value_sample(&arena, input->type, input->name, seed % 4), SPELL_INPUT);
    solver_require(solver, puzzle_formula(solver, &arena, &puzzle, terms));
    SolveAnswer answer = solver_solve(solver);
    EACH (input, puzzle.inputs)
        witness[input->index] = solver_value(solver, terms[input->index]);
    if (answer != SOLVE_UNKNOWN)
        smt_write_query(queries, &puzzle, answer == SOLVE_WITNESS ? witness : NULL);
    tally->answers[answer]++;
    tally->guards += puzzle.claims.count;
    arena_free(&arena);
    return answer;
}

static const char *run_z3(Arena *arena, const char *queries)
{
    const char *argv[] = {"z3", unit_file(arena, unit_folder(arena), "queries.smt2", queries),
                          NULL};
    ChildOptions options = {.argv = argv, .output = CHILD_OUTPUT_CAPTURED};
    ChildResult result;
    Failure failure = {0};
    assert_true(child_run(arena, &options, 0, &result, &failure));
    return result.output;
}

static void never_contradicts_z3(void **state)
{
    Arena *arena = *state;
    Fields inputs = puzzle_inputs(arena);
    uint32_t count = puzzle_count(300);
    SolveAnswer *answers = NEW_ARRAY(arena, SolveAnswer, count);
    Text queries = {.arena = arena};
    Tally tally = {0};
    for (uint32_t seed = 0; seed < count; seed++)
        answers[seed] = solve_and_ask(&queries, inputs, seed, &tally);
    const char *line = run_z3(arena, text_string(&queries));
    for (uint32_t seed = 0; seed < count; seed++) {
        if (answers[seed] == SOLVE_UNKNOWN)
            continue;
        int length = (int)strcspn(line, "\n");
        assert_true(length > 0);
        if (string_starts_with(line, "unknown\n")) {
            tally.unchecked++;
        } else if (!string_starts_with(line, answers[seed] == SOLVE_NONE ? "unsat\n" : "sat\n")) {
            Puzzle puzzle = puzzle_generate(arena, inputs, seed);
            print_error("seed %u: Z3 says %.*s of %s", seed, length, line,
                        puzzle_display(arena, &puzzle));
            tally.contradictions++;
        }
        line += length + 1;
    }
    print_message("%u problems of %u guards: %u witnesses, %u none, %u unknown; Z3 contradicts %u "
                  "and leaves %u open\n",
                  count, tally.guards, tally.answers[SOLVE_WITNESS], tally.answers[SOLVE_NONE],
                  tally.answers[SOLVE_UNKNOWN], tally.contradictions, tally.unchecked);
    assert_int_equal(tally.contradictions, 0);
    assert_in_range(tally.answers[SOLVE_UNKNOWN] + tally.unchecked, 0, count / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(never_contradicts_z3)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
