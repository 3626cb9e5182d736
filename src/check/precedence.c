/* Rules over pairs of branches: declared order against answering order, and hidden guards. */
#include "check/finite.h"

#include <stdlib.h>

/* The steps of branch selection, in order. */
typedef enum Step {
    STEP_ANYWHERE,
    STEP_INPUT,
    STEP_EXISTENCE,
    STEP_HELD,
    STEP_RELATED,
    STEP_REST,
} Step;

typedef struct Branch {
    const Outcome *outcome;
    const Pred *when;
    Step step;
    bool is_input_refusal;
    bool is_finite;
} Branch;

typedef struct Pairs {
    Checker *checker;
    bool has_default;
    LIST(Branch) branches;
} Pairs;

static Step step_of(const Model *model, const Outcome *outcome)
{
    switch (outcome->selector) {
    case SELECTOR_DEFAULT:
    case SELECTOR_INPUT_ABSENT:
        return STEP_ANYWHERE;
    case SELECTOR_WHEN:
        if (branch_is_default(model, outcome))
            return STEP_ANYWHERE;
        return outcome->is_refusal ? STEP_INPUT : STEP_REST;
    case SELECTOR_EXTERNAL:
        if (outcome->before_row)
            return STEP_INPUT;
        return model_guard(model, outcome)->subject ? STEP_HELD : STEP_REST;
    case SELECTOR_UNKNOWN_INSTANCE:
    case SELECTOR_EXISTING_INSTANCE:
        return STEP_EXISTENCE;
    case SELECTOR_HELD:
    case SELECTOR_WRONG_STATE:
        return STEP_HELD;
    case SELECTOR_RELATED:
    case SELECTOR_ROW_SET:
        return outcome->is_refusal || branch_tests_missing_row(model, outcome) ? STEP_RELATED
                                                                               : STEP_REST;
    }
    abort();
}

/* False if the prover declines the two guards together. */
static bool joint_cases(const Branch *first, const Branch *second, bool takes_presence,
                        Cases cases[2])
{
    Space space;
    space_start(&space, true, takes_presence);
    if (!first->is_finite || !second->is_finite || !space_add(&space, first->when, NULL) ||
        !space_add(&space, second->when, NULL))
        return false;
    cases[0] = space_cases(&space, first->when, NULL);
    cases[1] = space_cases(&space, second->when, NULL);
    return true;
}

static bool must_precede(const Checker *checker, const Branch *later, const Branch *earlier)
{
    const Outcome *outcome = later->outcome;
    if (later->step == STEP_ANYWHERE || later->step >= earlier->step || branch_is_marker(outcome) ||
        branch_tests_missing_row(checker->model, outcome))
        return false;
    if (checker_is_from(checker, FORMAT_DECLARED_PRECEDENCE))
        return true;
    if (outcome->before_row)
        return !branch_is_marker(earlier->outcome);
    Selector passed = earlier->outcome->selector;
    return outcome->selector == SELECTOR_HELD &&
           (passed == SELECTOR_WHEN || passed == SELECTOR_EXTERNAL);
}

static bool is_misplaced(const Pairs *pairs, const Branch *branch, const Branch *other)
{
    if (other >= branch || !must_precede(pairs->checker, branch, other))
        return false;
    Cases cases[2];
    if (joint_cases(branch, other, true, cases) && !(cases[0] & cases[1]))
        return false;
    outcome_error(pairs->checker, branch->outcome, 4,
                  "answers before `%s` and is declared after it", other->outcome->name);
    diag_hint(pairs->checker->diags, "move it above `%s`", other->outcome->name);
    return true;
}

/* A guard that never holds implies any other; that is a dead guard, and not this fault. */
static bool is_hidden(const Pairs *pairs, const Branch *branch, const Branch *other)
{
    if (!other->is_input_refusal || !branch->when || branch->step == STEP_ANYWHERE ||
        branch->outcome->selector == SELECTOR_EXTERNAL ||
        (branch->is_input_refusal && other >= branch))
        return false;
    Cases cases[2];
    if (!pred_equal(branch->when, other->when) &&
        !(joint_cases(branch, other, !pairs->has_default, cases) && cases[0] &&
          !(cases[0] & ~cases[1])))
        return false;
    outcome_error(pairs->checker, branch->outcome, 12,
                  "can never answer: `%s` refuses first whenever its guard holds",
                  other->outcome->name);
    return true;
}

static void check_pairs(const Pairs *pairs,
                        bool (*report)(const Pairs *, const Branch *, const Branch *))
{
    const Branch *focus = NULL;
    EACH (branch, pairs->branches)
        if (branch->outcome == pairs->checker->focus)
            focus = branch;
    EACH (branch, pairs->branches) {
        if (focus && branch != focus) {
            report(pairs, branch, focus);
            continue;
        }
        EACH (other, pairs->branches)
            if (report(pairs, branch, other))
                break;
    }
}

void check_precedence(Checker *checker, const Command *command)
{
    const Model *model = checker->model;
    Pairs pairs = {.checker = checker, .has_default = command_default(model, command) != NULL};
    Outcomes outcomes = model_branches(model, command);
    EACH (outcome, outcomes) {
        const Pred *when = model_guard(model, *outcome)->when;
        Space space;
        space_start(&space, true, true);
        PUSH(checker->scratch, pairs.branches,
             (Branch){.outcome = *outcome,
                      .when = when,
                      .step = step_of(model, *outcome),
                      .is_input_refusal = branch_is_input_refusal(model, *outcome),
                      .is_finite = space_add(&space, when, NULL)});
    }
    check_pairs(&pairs, is_hidden);
    check_pairs(&pairs, is_misplaced);
}
