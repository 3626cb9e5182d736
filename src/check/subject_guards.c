/* Guards over the addressed row and over rows that a reference names. */
#include "check/checker.h"

static Truth row_is_in_state(const Pred *leaf, const void *known)
{
    const State *state = known;
    if (!path_is_state(leaf->left.path))
        return TRUTH_UNKNOWN;
    if (leaf->kind == PRED_COMPARE && leaf->right.kind == OPERAND_LITERAL)
        return comparison_holds(leaf->comparison, value_compare(state->value, leaf->right.literal))
                   ? TRUTH_TRUE
                   : TRUTH_FALSE;
    if (leaf->kind != PRED_ANY_OF && leaf->kind != PRED_NONE_OF)
        return TRUTH_UNKNOWN;
    bool is_listed = false;
    EACH (value, leaf->values)
        is_listed |= value_equal(*value, state->value);
    return is_listed == (leaf->kind == PRED_ANY_OF) ? TRUTH_TRUE : TRUTH_FALSE;
}

static bool reads_state(Arena *arena, const Pred *pred)
{
    Paths paths = {0};
    pred_collect_paths(arena, pred, &paths);
    EACH (path, paths)
        if (path_is_state(*path))
            return true;
    return false;
}

/* The states in which the guard may select the branch. False if it does not read the state. */
static bool selecting_states(Checker *checker, const Outcome *outcome, States *states)
{
    if (model_held_states(checker->scratch, checker->model, outcome, states))
        return true;
    const Pred *subject = model_guard(checker->model, outcome)->subject;
    if (!subject || !reads_state(checker->scratch, subject))
        return false;
    *states = (States){0};
    EACH (state, outcome->entity->states)
        if (pred_given(subject, row_is_in_state, *state) != TRUTH_FALSE)
            PUSH(checker->scratch, *states, *state);
    return true;
}

static void check_guarded_move(Checker *checker, const Outcome *outcome)
{
    States states;
    if (!selecting_states(checker, outcome, &states))
        return;
    if (!states.count && model_guard(checker->model, outcome)->state_change != STATE_CHANGE_ANY)
        outcome_error(checker, outcome, 12, "has a `when_state_changes` that admits no state");
    States from = model_move(checker->model, outcome->transition)->from;
    const bool *starts = states_as_flags(checker->scratch, outcome->entity, from);
    EACH (state, states) {
        if (starts[(*state)->index])
            continue;
        outcome_error(checker, outcome, 4,
                      "can be selected in state `%s`, where `%s` does not start", (*state)->name,
                      outcome->transition->name);
        return;
    }
}

static void check_held_branch(Checker *checker, const Outcome *outcome)
{
    const Command *command = outcome->command;
    if (!command->subject_entity)
        outcome_error(checker, outcome, 4, "guards on a row, and no branch addresses one");
    else if (outcome->transition && outcome->entity == command->subject_entity)
        check_guarded_move(checker, outcome);
}

static void check_one_subject(Checker *checker, const Command *command)
{
    if (!command->subject_input)
        return;
    Outcomes branches = model_branches(checker->model, command);
    EACH (outcome, branches) {
        const Field *input = (*outcome)->instance_input;
        if (input && (*outcome)->selector != SELECTOR_EXTERNAL &&
            (input->name != command->subject_input->name ||
             (*outcome)->entity != command->subject_entity))
            outcome_error(checker, *outcome, 4,
                          "acts on another row than `%s`, which a guard reads",
                          command->subject_input->name);
    }
}

static bool paths_contain(Paths paths, const Path *path)
{
    EACH (other, paths)
        if (path_equal(*other, path))
            return true;
    return false;
}

/* A stored reference may go without, where it cannot dangle. */
static void check_missing_rows_are_answered(Checker *checker, const Command *command)
{
    Outcomes branches = model_branches(checker->model, command);
    Paths answered = {0};
    EACH (outcome, branches) {
        if (!branch_tests_missing_row(checker->model, *outcome))
            continue;
        const Path *via = model_guard(checker->model, *outcome)->related.items[0].via.path;
        if (paths_contain(answered, via))
            outcome_error(checker, *outcome, 4, "is the second `exists: false` on `%s`", via->text);
        PUSH(checker->scratch, answered, via);
    }
    EACH (outcome, branches) {
        const Guard *guard = model_guard(checker->model, *outcome);
        EACH (test, guard->related) {
            const Path *via = test->via.path;
            if (via->root != ROOT_INPUT || paths_contain(answered, via))
                continue;
            PUSH(checker->scratch, answered, via);
            outcome_error(checker, *outcome, 5, "reads the row `%s`, which may be missing",
                          via->text);
            diag_hint(checker->diags, "add a branch with `when_related: {via: %s, exists: false}`",
                      via->text);
        }
    }
}

void check_subject_guards(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes)
        if ((*outcome)->selector == SELECTOR_HELD)
            check_held_branch(checker, *outcome);
    if (command_branch_with(command, SELECTOR_HELD) &&
        !checker_is_from(checker, FORMAT_ONE_PRECEDENCE))
        check_one_subject(checker, command);
    check_missing_rows_are_answered(checker, command);
}
