/* What an outcome may combine, and how many of each kind a command may have. */
#include "check/checker.h"

static bool may_be_silent(const Outcome *outcome)
{
    return outcome->action == ACTION_PRESERVES || outcome->action == ACTION_DELETES ||
           outcome->accepts_nothing || outcome->returns || outcome->replays ||
           (branch_is_marker(outcome) && outcome->action == ACTION_NONE);
}

static void check_refusal(Checker *checker, const Outcome *outcome)
{
    if (model_result(checker->model, outcome)->emits.count)
        outcome_error(checker, outcome, 4, "reports an error and emits an event");
    if (outcome->action != ACTION_NONE && !outcome->compensates)
        outcome_error(checker, outcome, 4, "reports an error and acts on a row");
    if (outcome->selector == SELECTOR_WHEN && branch_is_default(checker->model, outcome))
        outcome_error(checker, outcome, 4, "refuses under a guard that always holds");
    if (outcome->accepts_nothing || outcome->returns || outcome->replays)
        outcome_error(checker, outcome, 4, "reports an error and also succeeds");
}

static void check_condition(Checker *checker, const Outcome *outcome)
{
    const Guard *guard = model_guard(checker->model, outcome);
    bool is_external_refusal = outcome->selector == SELECTOR_EXTERNAL && outcome->is_refusal;
    if (outcome->selector == SELECTOR_HELD && outcome->action == ACTION_CREATES)
        outcome_error(checker, outcome, 4, "guards on the row that it creates");
    if (outcome->before_row && (!is_external_refusal || guard->subject))
        outcome_error(checker, outcome, 4,
                      "has `before_row`, which needs an `external` refusal that reads no row");
    if (outcome->compensates && !is_external_refusal)
        outcome_error(checker, outcome, 4, "has `compensates`, which needs an `external` refusal");
    if (guard->state_change != STATE_CHANGE_ANY && !outcome->transition)
        outcome_error(checker, outcome, 5, "has `when_state_changes` and no `moves`");
    if (guard->when && branch_tests_missing_row(checker->model, outcome))
        outcome_error(checker, outcome, 4, "has `when` beside `exists: false`");
    bool is_upsert =
        outcome->selector == SELECTOR_UNKNOWN_INSTANCE && outcome->action == ACTION_CREATES;
    if (branch_is_marker(outcome) && outcome->action != ACTION_NONE && !is_upsert)
        outcome_error(checker, outcome, 4, "answers where there is no row to act on");
}

static void check_affects(Checker *checker, const Outcome *outcome, const Effect *effect)
{
    EACH (affect, effect->affects) {
        for (const Affect *earlier = effect->affects.items; earlier < affect; earlier++) {
            if (earlier->entity != affect->entity)
                continue;
            if (earlier->action == ACTION_DELETES || affect->action == ACTION_DELETES)
                outcome_error(checker, outcome, 4, "deletes rows of `%s` beside another entry",
                              affect->entity->name);
            else if (earlier->action == ACTION_MOVES && affect->action == ACTION_MOVES)
                outcome_error(checker, outcome, 4, "has two entries that move `%s`",
                              affect->entity->name);
        }
        if (assignments_find(affect->sets, affect->entity->slots.items[SLOT_IDENTITY].name))
            outcome_error(checker, outcome, 4, "writes the identity of a set of rows");
    }
}

static void check_effect(Checker *checker, const Outcome *outcome)
{
    const Effect *effect = model_effect(checker->model, outcome);
    bool acts = outcome->action != ACTION_NONE;
    bool emits = model_result(checker->model, outcome)->emits.count > 0;
    if (effect->sets.count && !acts)
        outcome_error(checker, outcome, 3, "has `sets` and no row to write to");
    if (outcome->action == ACTION_PRESERVES && (effect->sets.count || emits))
        outcome_error(checker, outcome, 4, "preserves its row, so it cannot set or emit anything");
    if (outcome->action == ACTION_DELETES && effect->sets.count)
        outcome_error(checker, outcome, 4, "writes to the row that it deletes");
    if (outcome->compensates && !acts)
        outcome_error(checker, outcome, 5, "has `compensates` and no effect");
    if (outcome->accepts_nothing && (acts || emits))
        outcome_error(checker, outcome, 4, "accepts nothing, so it cannot act or emit");
    if (outcome->replays && (acts || emits))
        outcome_error(checker, outcome, 4, "replays an answer, so it cannot act or emit");
    if (effect->instances && outcome->entity &&
        assignments_find(effect->sets, outcome->entity->slots.items[SLOT_IDENTITY].name))
        outcome_error(checker, outcome, 4, "writes the identity of a set of rows");
    check_affects(checker, outcome, effect);
}

static void check_response(Checker *checker, const Outcome *outcome)
{
    Fields response = outcome->command->response;
    if (outcome->returns && !response.count)
        outcome_error(checker, outcome, 4, "returns, and the command declares no `response`");
    if (outcome->returns && (outcome->accepts_nothing || outcome->replays))
        outcome_error(checker, outcome, 4, "has `returns` beside `accepts` or `replays`");
    if (outcome->replays && !response.count)
        outcome_error(checker, outcome, 3, "replays, and the command declares no `response`");
    if (outcome->one_time_response.count && !outcome->returns)
        outcome_error(checker, outcome, 4, "has `one_time_response` and no `returns`");
}

void check_outcome_shapes(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (item, outcomes) {
        const Outcome *outcome = *item;
        if (outcome->is_refusal) {
            check_refusal(checker, outcome);
        } else if (!model_result(checker->model, outcome)->emits.count && !may_be_silent(outcome)) {
            outcome_error(checker, outcome, 7, "emits no event and reports no error");
            diag_hint(checker->diags, "a success with nothing to tell is `accepts: nothing`");
        }
        check_condition(checker, outcome);
        check_effect(checker, outcome);
        check_response(checker, outcome);
    }
}

void check_branch_counts(Checker *checker, const Command *command)
{
    Outcomes branches = model_branches(checker->model, command);
    if (!branches.count) {
        diag_error(checker->diags, command->span, "ESS-COMMAND-007", "`%s` has no outcomes",
                   command->name);
        return;
    }
    const Outcome *first[SELECTOR_INPUT_ABSENT + 1] = {0};
    bool is_selectable = false;
    EACH (item, branches) {
        const Outcome *outcome = *item;
        bool is_default = branch_is_default(checker->model, outcome);
        Selector selector = is_default ? SELECTOR_DEFAULT : outcome->selector;
        if (first[selector] && (is_default || branch_is_marker(outcome)))
            outcome_error(checker, outcome, 4, "answers the same requests as `%s`",
                          first[selector]->name);
        first[selector] = outcome;
        is_selectable |= selector != SELECTOR_EXTERNAL && !branch_is_marker(outcome);
    }
    if (!is_selectable)
        diag_error(checker->diags, command->span, "ESS-COMMAND-012",
                   "`%s` has no branch that its input can select", command->name);
}
