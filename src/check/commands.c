/* How a command's outcomes fit its input, its rows and its callers. */
#include "check/checker.h"

static Truth required_inputs_are_present(const Pred *leaf, const void *known)
{
    (void)known;
    const Path *path = leaf->left.path;
    bool is_present = leaf->kind == PRED_DEFINED && path->root == ROOT_INPUT &&
                      !path_may_be_absent(path, path->segments.count);
    return is_present ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

static Truth nothing_is_known(const Pred *leaf, const void *known)
{
    (void)leaf;
    (void)known;
    return TRUTH_UNKNOWN;
}

/* Comparing it with another input is how a guard tells two rows apart, and is allowed. */
static bool tests_own_instance(const Outcome *outcome, const Pred *leaf)
{
    const Path *path = leaf->left.path;
    return outcome->instance_input && path && path->root == ROOT_INPUT && !path->segments.count &&
           path->head == outcome->instance_input->name && !leaf->right.path &&
           leaf->kind != PRED_DEFINED;
}

static void check_fixture_reads(Checker *checker, const Outcome *outcome, const Pred *when)
{
    Paths paths = {0};
    pred_collect_paths(checker->scratch, when, &paths);
    EACH (path, paths) {
        if ((*path)->root != ROOT_INPUT || !outcome->command->input.items[(*path)->index].fixture)
            continue;
        outcome_error(checker, outcome, 9, "guards on `%s`, whose value a fixture supplies",
                      (*path)->head);
        return;
    }
}

void check_guard_reads(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        const Pred *when = model_guard(checker->model, *outcome)->when;
        if (!when)
            continue;
        if (checker_is_from(checker, FORMAT_PRESENT_INPUTS) &&
            pred_given(when, required_inputs_are_present, NULL) == TRUTH_FALSE &&
            pred_given(when, nothing_is_known, NULL) != TRUTH_FALSE)
            outcome_error(checker, *outcome, 2, "is taken only when a required input is absent");
        check_fixture_reads(checker, *outcome, when);
        Preds nodes = {0};
        pred_collect(checker->scratch, when, &nodes);
        EACH (node, nodes)
            if (tests_own_instance(*outcome, *node))
                outcome_error(checker, *outcome, 3, "guards on `%s`, which names its own row",
                              (*node)->left.path->text);
    }
}

static void check_instance_type(Checker *checker, const Outcome *outcome, const Field *field)
{
    const Type *identity = outcome->entity->slots.items[SLOT_IDENTITY].type;
    if (field->type != identity && type_required(field->type) != identity)
        outcome_error(checker, outcome, 2, "names its row by `%s`, which is `%s` and not `%s`",
                      field->name, field->type->name, identity->name);
}

static void check_creation(Checker *checker, const Outcome *outcome)
{
    Creation creation = model_creation(checker->model, outcome);
    if (!creation.field) {
        outcome_error(checker, outcome, 1, "emits no event with `%s`, its `instance`",
                      outcome->instance);
        return;
    }
    check_instance_type(checker, outcome, creation.field);
    const Command *command = outcome->command;
    const Path *input = source_whole_input(creation.source);
    if (outcome->selector == SELECTOR_UNKNOWN_INSTANCE && input && command->subject_input &&
        command->subject_entity == outcome->entity && input->head != command->subject_input->name)
        outcome_error(checker, outcome, 4, "creates the row `%s` when the row `%s` is missing",
                      input->head, command->subject_input->name);
}

static bool supplies_identity(const Model *model, const Outcome *outcome)
{
    if (outcome->action != ACTION_CREATES)
        return false;
    Creation creation = model_creation(model, outcome);
    return !creation.field || (creation.source && creation.source->kind != SOURCE_GENERATED);
}

static void check_existence_markers(Checker *checker, const Command *command)
{
    const Outcome *unknown = command_branch_with(command, SELECTOR_UNKNOWN_INSTANCE);
    const Outcome *existing = command_branch_with(command, SELECTOR_EXISTING_INSTANCE);
    bool addresses_row = false;
    bool names_new_row = false;
    EACH (outcome, command->outcomes) {
        addresses_row |= (*outcome)->instance_input != NULL;
        names_new_row |= existing && supplies_identity(checker->model, *outcome);
    }
    if (unknown && !addresses_row)
        outcome_error(checker, unknown, 4, "has `unknown_instance`, and no branch addresses a row");
    if (existing && !names_new_row)
        outcome_error(checker, existing, 4,
                      "has `existing_instance`, and no branch creates a row that the input names");
}

void check_instances(Checker *checker, const Command *command)
{
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        if ((*outcome)->action == ACTION_CREATES)
            check_creation(checker, *outcome);
        else if ((*outcome)->instance_input && (*outcome)->entity)
            check_instance_type(checker, *outcome, (*outcome)->instance_input);
    }
    check_existence_markers(checker, command);
}

static bool is_identity(const Path *path)
{
    return path && path->root == ROOT_ROW && path->index == SLOT_IDENTITY && !path->segments.count;
}

static Truth row_has_new_identity(const Pred *leaf, const void *new_identity)
{
    if (leaf->kind != PRED_COMPARE || leaf->comparison != CMP_EQ || !leaf->right.path)
        return TRUTH_UNKNOWN;
    const Path *other = is_identity(leaf->left.path)    ? leaf->right.path
                        : is_identity(leaf->right.path) ? leaf->left.path
                                                        : NULL;
    return other && path_equal(other, new_identity) ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

static void check_rekeying(Checker *checker, const Outcome *outcome, const Effect *effect)
{
    Name identity = outcome->entity->slots.items[SLOT_IDENTITY].name;
    const Assignment *write = assignments_find(effect->sets, identity);
    const Path *input = write ? source_whole_input(write->source) : NULL;
    if (!input || input->head == outcome->instance_input->name)
        return;
    EACH (sibling, outcome->command->outcomes) {
        const RowSet *rows = model_guard(checker->model, *sibling)->row_set;
        if ((*sibling)->is_refusal && rows && rows->entity == outcome->entity &&
            pred_given(rows->where, row_has_new_identity, input) == TRUTH_TRUE)
            return;
    }
    outcome_error(checker, outcome, 5, "gives its row a new identity that may be taken");
    diag_hint(checker->diags,
              "add a refusal with `when_related: {entity: %s, where: %s == %s, exists: true}`",
              outcome->entity->name, identity, input->text);
}

static Truth list_has_repeats(const Pred *leaf, const void *list)
{
    return leaf->kind == PRED_DISTINCT && path_equal(leaf->left.path, list) ? TRUTH_FALSE
                                                                            : TRUTH_UNKNOWN;
}

static void check_each_is_distinct(Checker *checker, const Outcome *outcome, const Path *list)
{
    /* A declared type may rule out repeats by an invariant of its own. */
    if (type_required(list->head_type)->kind != TYPE_LIST)
        return;
    EACH (sibling, outcome->command->outcomes) {
        const Pred *when = model_guard(checker->model, *sibling)->when;
        Truth truth = when ? pred_given(when, list_has_repeats, list) : TRUTH_UNKNOWN;
        if (truth == (*sibling == outcome ? TRUTH_FALSE : TRUTH_TRUE))
            return;
    }
    outcome_error(checker, outcome, 5, "acts on each of `%s`, which may name a row twice",
                  list->text);
    diag_hint(checker->diags, "refuse a list that is not `distinct`, or say `repeated: last_wins`");
}

void check_required_refusals(Checker *checker, const Command *command)
{
    Outcomes branches = model_branches(checker->model, command);
    EACH (outcome, branches) {
        const Effect *effect = model_effect(checker->model, *outcome);
        if ((*outcome)->action == ACTION_UPDATES && (*outcome)->instance_input)
            check_rekeying(checker, *outcome, effect);
        EACH (affect, effect->affects)
            if (affect->each && !affect->last_wins)
                check_each_is_distinct(checker, *outcome, affect->each);
    }
}

void check_wrong_state(Checker *checker, const Command *command)
{
    const Outcome *marker = command_branch_with(command, SELECTOR_WRONG_STATE);
    if (!marker)
        return;
    const Entity *seen = NULL;
    EACH (outcome, command->outcomes) {
        const Transition *transition = (*outcome)->transition;
        if (!transition || transition->entity == seen)
            continue;
        seen = transition->entity;
        const bool *starts =
            command_starting_states(checker->scratch, checker->model, command, seen);
        for (uint32_t i = 0; i < seen->states.count; i++)
            if (!starts[i])
                return;
    }
    outcome_error(checker, marker, 12, "can never answer: %s",
                  seen ? "the command's moves start from every state"
                       : "no branch of the command moves a row");
}

static void collect_pred(Arena *arena, const Pred *pred, Paths *paths)
{
    if (pred)
        pred_collect_paths(arena, pred, paths);
}

void outcome_collect_paths(Arena *arena, const Model *model, const Outcome *outcome, Paths *paths)
{
    const Guard *guard = model_guard(model, outcome);
    collect_pred(arena, guard->when, paths);
    collect_pred(arena, guard->subject, paths);
    EACH (test, guard->related)
        collect_pred(arena, test->predicate, paths);
    if (guard->row_set) {
        collect_pred(arena, guard->row_set->where, paths);
        collect_pred(arena, guard->row_set->forall, paths);
    }
    const Effect *effect = model_effect(model, outcome);
    assignments_collect_paths(arena, effect->sets, paths);
    collect_pred(arena, effect->instances, paths);
    EACH (affect, effect->affects) {
        collect_pred(arena, affect->where, paths);
        assignments_collect_paths(arena, affect->sets, paths);
    }
    const Result *result = model_result(model, outcome);
    assignments_collect_paths(arena, result->error_payload, paths);
    EACH (emission, result->emits)
        assignments_collect_paths(arena, emission->payload, paths);
}

static void check_attribute(Checker *checker, const Outcome *outcome, const Path *path)
{
    Actors holders = model_holders(checker->model, outcome->command);
    const Actor *odd = NULL;
    bool is_declared = false;
    EACH (holder, holders) {
        const Field *attribute = fields_find((*holder)->attributes, path->head);
        is_declared |= attribute != NULL;
        if (!odd && (!attribute || attribute->type != path->head_type))
            odd = *holder;
    }
    if (!is_declared)
        outcome_error(checker, outcome, 1,
                      "reads `caller.%s`, which no actor that may send the command declares",
                      path->head);
    else if (odd)
        outcome_error(checker, outcome, 4, "reads `caller.%s`, which `%s` does not declare as `%s`",
                      path->head, odd->name, path->head_type->name);
}

void check_callers(Checker *checker, const Command *command)
{
    if (command->await_seconds && !model_is_system_issued(checker->model, command))
        diag_error(checker->diags, command->span, "ESS-COMMAND-004",
                   "`%s` has `await_within`, which needs a command that only system actors send",
                   command->name);
    Names checked = {0};
    Outcomes outcomes = checker_outcomes(checker, command);
    EACH (outcome, outcomes) {
        Paths paths = {0};
        outcome_collect_paths(checker->scratch, checker->model, *outcome, &paths);
        EACH (path, paths) {
            if ((*path)->root != ROOT_CALLER || strings_contain(checked, (*path)->head))
                continue;
            PUSH(checker->scratch, checked, (*path)->head);
            check_attribute(checker, *outcome, *path);
        }
    }
}
