/* Tests of how many rows a selector matches. */
#include "check/checker.h"

typedef LIST(Wide) Counts;

static const RowSet *counting_test(const Model *model, const Outcome *outcome)
{
    const Guard *guard = model_guard(model, outcome);
    const RowSet *rows = guard->row_set;
    return rows && !guard->when && rows->test != ROW_SET_FORALL ? rows : NULL;
}

static bool holds_at(const RowSet *rows, Wide count)
{
    return comparison_holds(rows->comparison, (count > rows->bound) - (count < rows->bound));
}

/* The branches that count the same rows as `like`, in the order that they answer. */
static Outcomes tests_of_selector(Checker *checker, const Command *command, const RowSet *like)
{
    Outcomes branches = model_branches(checker->model, command);
    Outcomes tests = {0};
    for (int refusals = 1; refusals >= 0; refusals--) {
        EACH (outcome, branches) {
            const RowSet *rows = counting_test(checker->model, *outcome);
            if (rows && (*outcome)->is_refusal == refusals && rows->entity == like->entity &&
                pred_equal(rows->where, like->where))
                PUSH(checker->scratch, tests, *outcome);
        }
    }
    return tests;
}

/* One count from each range over which no test changes its answer. */
static Counts telling_counts(Checker *checker, Outcomes tests)
{
    Counts counts = {0};
    PUSH(checker->scratch, counts, 0);
    EACH (test, tests) {
        Wide bound = counting_test(checker->model, *test)->bound;
        PUSH(checker->scratch, counts, bound);
        PUSH(checker->scratch, counts, bound + 1);
    }
    return counts;
}

/* Removes the counts that the test answers; true if there were any. */
static bool take_counts(Counts *counts, const RowSet *rows)
{
    Counts before = *counts;
    counts->count = 0;
    EACH (count, before)
        if (!holds_at(rows, *count))
            counts->items[counts->count++] = *count;
    return counts->count < before.count;
}

void check_row_set_shadows(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        const RowSet *like = counting_test(checker->model, *outcome);
        if (!like)
            continue;
        Outcomes tests = tests_of_selector(checker, command, like);
        if (!checker->focus && tests.items[0] != *outcome)
            continue;
        Counts left = telling_counts(checker, tests);
        EACH (test, tests) {
            const RowSet *rows = counting_test(checker->model, *test);
            bool can_hold = holds_at(rows, 0) || holds_at(rows, rows->bound) ||
                            holds_at(rows, (Wide)rows->bound + 1);
            if (!take_counts(&left, rows) && can_hold)
                outcome_error(checker, *test, 12,
                              "can never answer: earlier tests of the same rows take its counts");
        }
    }
}

bool row_sets_cover_every_count(Checker *checker, const Command *command)
{
    EACH (outcome, command->outcomes) {
        const RowSet *like = counting_test(checker->model, *outcome);
        /* Any set of tests that covers every count has one that holds at zero. */
        if (!like || !holds_at(like, 0))
            continue;
        Outcomes tests = tests_of_selector(checker, command, like);
        Counts left = telling_counts(checker, tests);
        EACH (test, tests)
            take_counts(&left, counting_test(checker->model, *test));
        if (!left.count)
            return true;
    }
    return false;
}
