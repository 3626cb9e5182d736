/* Exhaustiveness: every request must find a branch, and in some commands only one. */
#include "check/finite.h"

/* A command's branches as the proof sees them. Externals, markers and `exists: false` take no
 * part, and row sets are proved by counts. */
typedef struct Partition {
    Checker *checker;
    const Command *command;
    Outcomes refusals; /* by input alone; they win their cases */
    Outcomes guarded;  /* the others */
    const Outcome *fallback;
    bool has_wrong_state;
    bool has_stored_external; /* then a state that no move starts from needs no answer */
    bool reads_states;
    bool reads_subject;
    bool reads_related;
    bool reads_row_set;
    const Path *optional_via; /* when it is absent, no branch that follows it answers */
    Space space;
} Partition;

static void sort_branch(Partition *partition, const Outcome *outcome)
{
    const Model *model = partition->checker->model;
    Arena *scratch = partition->checker->scratch;
    const Guard *guard = model_guard(model, outcome);
    partition->has_wrong_state |= outcome->selector == SELECTOR_WRONG_STATE;
    partition->has_stored_external |= outcome->selector == SELECTOR_EXTERNAL && guard->subject;
    if (outcome->selector == SELECTOR_EXTERNAL || branch_is_marker(outcome))
        return;
    partition->reads_states |= guard->held.count || guard->state_change != STATE_CHANGE_ANY;
    partition->reads_subject |= guard->subject != NULL;
    partition->reads_related |= guard->related.count > 0;
    partition->reads_row_set |= guard->row_set != NULL;
    EACH (test, guard->related)
        if (path_may_be_absent(test->via.path, test->via.path->segments.count))
            partition->optional_via = test->via.path;
    if (branch_is_default(model, outcome))
        partition->fallback = outcome;
    else if (branch_is_input_refusal(model, outcome))
        PUSH(scratch, partition->refusals, outcome);
    else if (!guard->row_set && !branch_tests_missing_row(model, outcome))
        PUSH(scratch, partition->guarded, outcome);
}

static bool add_guards(Partition *partition, Outcomes outcomes)
{
    EACH (outcome, outcomes) {
        const Guard *guard = model_guard(partition->checker->model, *outcome);
        if (!space_add(&partition->space, guard->when, NULL) ||
            !space_add(&partition->space, guard->subject, NULL))
            return false;
        EACH (test, guard->related)
            if (!space_add(&partition->space, test->predicate, test->via.path))
                return false;
    }
    return true;
}

/* Adds the refusals that the prover takes, and forgets the others. True if it takes them all. */
static bool add_provable_refusals(Partition *partition)
{
    Outcomes refusals = partition->refusals;
    partition->refusals.count = 0;
    EACH (refusal, refusals) {
        Space before = partition->space;
        if (add_guards(partition, (Outcomes){.items = refusal, .count = 1}))
            partition->refusals.items[partition->refusals.count++] = *refusal;
        else
            partition->space = before;
    }
    return partition->refusals.count == refusals.count;
}

static Cases guard_cases(const Partition *partition, const Outcome *outcome)
{
    const Space *space = &partition->space;
    const Guard *guard = model_guard(partition->checker->model, outcome);
    Cases cases = space_cases(space, guard->when, NULL) & space_cases(space, guard->subject, NULL);
    EACH (test, guard->related)
        cases &= space_cases(space, test->predicate, test->via.path);
    return cases;
}

static Cases refused_cases(const Partition *partition)
{
    Cases cases = 0;
    EACH (refusal, partition->refusals)
        cases |= guard_cases(partition, *refusal);
    return cases;
}

static const char *describe(const Partition *partition, Cases cases, const State *state)
{
    Arena *scratch = partition->checker->scratch;
    const char *input = space_describe(scratch, &partition->space, cases);
    return state ? arena_format(scratch, "in state `%s`, %s", state->name, input) : input;
}

static void report_gap(const Partition *partition, Cases gap, const State *state)
{
    Diags *diags = partition->checker->diags;
    diag_error(diags, partition->command->span, "ESS-COMMAND-005", "no branch of `%s` answers %s",
               partition->command->name, describe(partition, gap, state));
    diag_hint(diags, "add a default: an outcome with no condition");
}

static void report_declined(const Partition *partition)
{
    Diags *diags = partition->checker->diags;
    diag_error(diags, partition->command->span, "ESS-COMMAND-005",
               "the guards of `%s` cannot be shown to answer every request",
               partition->command->name);
    diag_hint(diags, "only tests of enums and Booleans are proved, up to 64 combinations; add a "
                     "default: an outcome with no condition");
}

static void report_overlap(const Partition *partition, const Outcome *outcome, Cases overlap,
                           const State *state)
{
    outcome_error(partition->checker, outcome, 4, "is not the only branch selected %s",
                  describe(partition, overlap, state));
}

static void check_input_partition(Partition *partition)
{
    Outcomes all = {0};
    Outcomes branches = model_branches(partition->checker->model, partition->command);
    EACH (outcome, branches)
        if ((*outcome)->selector == SELECTOR_WHEN)
            PUSH(partition->checker->scratch, all, *outcome);
    if (!add_guards(partition, all)) {
        report_declined(partition);
        return;
    }
    Cases taken = 0;
    Cases overlap = 0;
    const Outcome *overlapping = NULL;
    EACH (outcome, all) {
        Cases cases = guard_cases(partition, *outcome);
        if (!overlap) {
            overlap = cases & taken;
            overlapping = *outcome;
        }
        taken |= cases;
    }
    if (taken != space_all(&partition->space))
        report_gap(partition, ~taken, NULL);
    if (overlap)
        report_overlap(partition, overlapping, overlap, NULL);
}

/* A branch without a guard on states can be selected in any of them. */
static States admitted_states(const Partition *partition, const Outcome *outcome)
{
    States states;
    if (model_held_states(partition->checker->scratch, partition->checker->model, outcome, &states))
        return states;
    return partition->command->subject_entity->states;
}

/* The cases of each state that a branch answers. False after an overlap. */
static bool take_cases_by_state(const Partition *partition, Cases *taken)
{
    bool allows_overlap = checker_is_from(partition->checker, FORMAT_ONE_PRECEDENCE);
    Cases refused = refused_cases(partition);
    for (uint32_t i = 0; i < partition->command->subject_entity->states.count; i++)
        taken[i] = refused;
    EACH (outcome, partition->guarded) {
        Cases cases = guard_cases(partition, *outcome) & ~refused;
        States states = admitted_states(partition, *outcome);
        EACH (state, states) {
            Cases overlap = taken[(*state)->index] & cases;
            if (overlap && !allows_overlap) {
                report_overlap(partition, *outcome, overlap, *state);
                return false;
            }
        }
        EACH (state, states)
            taken[(*state)->index] |= cases;
    }
    return true;
}

/* The default's move must start wherever the default answers, unless `wrong_state` does. */
static void check_default_move(const Partition *partition, const Cases *taken)
{
    const Outcome *fallback = partition->fallback;
    const Entity *entity = partition->command->subject_entity;
    if (!fallback->transition || fallback->entity != entity || !fallback->instance_input ||
        partition->has_wrong_state)
        return;
    Checker *checker = partition->checker;
    const bool *starts = states_as_flags(checker->scratch, entity,
                                         model_move(checker->model, fallback->transition)->from);
    EACH (state, entity->states) {
        Cases left = space_all(&partition->space) & ~taken[(*state)->index];
        if (left && !starts[(*state)->index]) {
            outcome_error(checker, fallback, 4, "is selected %s, where `%s` does not start",
                          describe(partition, left, *state), fallback->transition->name);
            return;
        }
    }
}

static void check_state_partition(Partition *partition)
{
    Checker *checker = partition->checker;
    if (!add_guards(partition, partition->guarded)) {
        if (!partition->fallback)
            report_declined(partition);
        return;
    }
    add_provable_refusals(partition);
    const Entity *entity = partition->command->subject_entity;
    Cases *taken = NEW_ARRAY(checker->scratch, Cases, entity->states.count);
    if (!take_cases_by_state(partition, taken))
        return;
    if (partition->fallback) {
        check_default_move(partition, taken);
        return;
    }
    const bool *starts =
        command_starting_states(checker->scratch, checker->model, partition->command, entity);
    bool needs_every_state = !partition->has_wrong_state && !partition->has_stored_external;
    EACH (state, entity->states) {
        Cases gap = space_all(&partition->space) & ~taken[(*state)->index];
        if (gap && (starts[(*state)->index] || needs_every_state)) {
            report_gap(partition, gap, *state);
            return;
        }
    }
}

static Cases wrong_state_cases(const Partition *partition)
{
    const Entity *entity = partition->command->subject_entity;
    if (!partition->has_wrong_state || !entity)
        return 0;
    bool *flags = command_starting_states(partition->checker->scratch, partition->checker->model,
                                          partition->command, entity);
    for (uint32_t i = 0; i < entity->states.count; i++)
        flags[i] = !flags[i];
    return space_state_cases(&partition->space, entity, flags);
}

static Cases stored_cases(const Partition *partition, const Outcome *outcome)
{
    Cases cases = guard_cases(partition, outcome);
    if (!partition->reads_states)
        return cases;
    const Entity *entity = partition->command->subject_entity;
    const bool *admitted =
        states_as_flags(partition->checker->scratch, entity, admitted_states(partition, outcome));
    return cases & space_state_cases(&partition->space, entity, admitted);
}

/* The language does not say how a command that mixes kinds of guard is proved, so such a command is
 * refused only for a gap that the prover can show. */
static void check_stored_partition(Partition *partition)
{
    bool is_mixed = partition->reads_states + partition->reads_subject + partition->reads_related +
                        partition->reads_row_set >
                    1;
    bool allows_overlap = is_mixed || checker_is_from(partition->checker, FORMAT_ONE_PRECEDENCE);
    if (partition->fallback && allows_overlap)
        return;
    if (!add_guards(partition, partition->guarded) ||
        (partition->reads_states &&
         !space_add_states(&partition->space, partition->command->subject_entity))) {
        if (!partition->fallback && !is_mixed)
            report_declined(partition);
        return;
    }
    if (!add_provable_refusals(partition) && partition->fallback)
        return;
    Cases answered = refused_cases(partition) | wrong_state_cases(partition);
    Cases taken = 0;
    EACH (outcome, partition->guarded) {
        Cases cases = stored_cases(partition, *outcome) & ~answered;
        if ((cases & taken) && !allows_overlap) {
            report_overlap(partition, *outcome, cases & taken, NULL);
            return;
        }
        taken |= cases;
    }
    Cases gap = space_all(&partition->space) & ~(answered | taken);
    if (gap && !partition->fallback)
        report_gap(partition, gap, NULL);
}

static void check_absent_reference(const Partition *partition)
{
    const Model *model = partition->checker->model;
    EACH (outcome, partition->command->outcomes) {
        const Guard *guard = model_guard(model, *outcome);
        bool follows_it = guard->related.count == 1 &&
                          path_equal(guard->related.items[0].via.path, partition->optional_via);
        if (!follows_it && (*outcome)->selector != SELECTOR_EXTERNAL && !branch_is_marker(*outcome))
            return;
    }
    diag_error(partition->checker->diags, partition->command->span, "ESS-COMMAND-005",
               "no branch of `%s` answers when `%s` is absent", partition->command->name,
               partition->optional_via->text);
}

void check_coverage(Checker *checker, const Command *command)
{
    Partition partition = {.checker = checker, .command = command};
    Outcomes branches = model_branches(checker->model, command);
    EACH (outcome, branches)
        sort_branch(&partition, *outcome);
    if ((partition.reads_states || partition.reads_subject) && !command->subject_entity)
        return; /* check_subject_guards reports it */
    if (partition.reads_row_set &&
        (partition.fallback || row_sets_cover_every_count(checker, command)))
        return;
    if (partition.optional_via)
        check_absent_reference(&partition);
    bool reads_rows = partition.reads_subject || partition.reads_related || partition.reads_row_set;
    space_start(&partition.space, !partition.fallback || !reads_rows, !partition.fallback);
    if (reads_rows)
        check_stored_partition(&partition);
    else if (partition.reads_states)
        check_state_partition(&partition);
    else if (!partition.fallback)
        check_input_partition(&partition);
}
