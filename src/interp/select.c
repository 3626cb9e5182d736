/* Selects the branch that answers a request. Each step gives true once the request is answered. */
#include "interp/execution.h"
#include "interp/order.h"
#include "model/conform.h"

typedef struct Selection {
    const Interp *interp;
    const Request *request;
    World world;
    Survey survey;
    Env env;
    /* The input whose row `env` holds as the subject, and whether that row exists. */
    const Field *subject_input;
    const Entity *subject_entity;
    Truth subject_exists;
    bool met_constant_refusal;
    Answer *answer;
} Selection;

/* A branch whose guard is not false; none if `outcome` is NULL. */
typedef struct Candidate {
    const Outcome *outcome;
    Truth truth;
} Candidate;

typedef enum Pass { PASS_REAL, PASS_LOOK_AHEAD } Pass;

/* With NULL, the subject of the command as a whole. */
static void address(Selection *selection, const Outcome *outcome)
{
    const Command *command = selection->request->command;
    bool has_its_own = outcome && outcome->instance_input;
    const Field *input = has_its_own ? outcome->instance_input : command->subject_input;
    const Entity *entity = has_its_own ? outcome->entity : command->subject_entity;
    if (input == selection->subject_input && entity == selection->subject_entity)
        return;
    selection->subject_input = input;
    selection->subject_entity = entity;
    selection->subject_exists =
        subject_lookup(&selection->env, command, outcome, &selection->env.subject);
    selection->env.row = selection->env.subject;
}

static bool answer_with(Selection *selection, const Outcome *outcome)
{
    if (outcome) {
        branch_apply(selection->interp, selection->world, &selection->env, outcome,
                     selection->answer);
    } else {
        selection->answer->kind = ANSWER_UNDECLARED;
        selection->answer->subject_before = selection->env.subject;
        selection->answer->subject_after = selection->env.subject;
    }
    return true;
}

static bool leave_undetermined(Selection *selection, const char *reason)
{
    selection->answer->kind = ANSWER_UNDETERMINED;
    selection->answer->reason = reason;
    return true;
}

static bool answer_missing_subject(Selection *selection)
{
    if (selection->subject_exists == TRUTH_UNKNOWN)
        return leave_undetermined(selection, "the subject's identity is open");
    return answer_with(selection, survey_not_found(&selection->survey, selection->subject_entity));
}

static bool answer_wrong_state(Selection *selection)
{
    return answer_with(selection, selection->survey.first[SELECTOR_WRONG_STATE]);
}

static bool starts_from_subject(const Selection *selection, const Outcome *outcome)
{
    return !outcome->transition ||
           states_contain(model_move(selection->interp->model, outcome->transition)->from,
                          selection->env.subject->state);
}

/* Of a branch that the stage admits. */
static bool is_at_stage(Selection *selection, const Outcome *outcome, Stage stage, Pass pass)
{
    const Request *request = selection->request;
    if (outcome->selector == SELECTOR_EXTERNAL && outcome != request->forced &&
        outcome != request->watched)
        return false;
    if (pass == PASS_LOOK_AHEAD && outcome->selector == SELECTOR_RELATED &&
        survey_has_stored_reference(&selection->survey))
        return false;
    Stage own = stage_of(&selection->survey, outcome);
    selection->met_constant_refusal |= own == STAGE_CONSTANT || own == STAGE_LATE_CONSTANT;
    return own == stage;
}

static inline Candidate first_at(Selection *selection, Stage stage, Pass pass)
{
    const Request *request = selection->request;
    EACH (branch, selection->survey.branches) {
        const Outcome *outcome = *branch;
        if (!stage_admits(stage, outcome) || !is_at_stage(selection, outcome, stage, pass))
            continue;
        if (pass == PASS_REAL && outcome == request->watched)
            selection->answer->watched_was_reached = true;
        if (outcome->selector == SELECTOR_EXTERNAL && outcome != request->forced)
            continue;
        if (outcome->selector != SELECTOR_WHEN)
            address(selection, outcome);
        Truth truth = guard_holds(selection->interp->model, &selection->env, outcome,
                                  selection->subject_exists == TRUTH_UNKNOWN);
        if (truth != TRUTH_FALSE)
            return (Candidate){outcome, truth};
    }
    return (Candidate){0};
}

static Candidate last_resort(Selection *selection, Pass pass)
{
    Candidate candidate = first_at(selection, STAGE_REST, pass);
    if (candidate.outcome)
        return candidate;
    const Outcome *fallback = selection->survey.first[SELECTOR_DEFAULT];
    if (pass == PASS_REAL && fallback && fallback == selection->request->watched)
        selection->answer->watched_was_reached = true;
    return (Candidate){fallback, TRUTH_TRUE};
}

/* Answers if the candidate's guard is unknown, or its subject cannot take it. */
static bool check_candidate(Selection *selection, Candidate candidate, bool excuses_absence)
{
    const Outcome *outcome = candidate.outcome;
    Answer *answer = selection->answer;
    address(selection, outcome);
    bool is_missing = outcome->instance_input && !selection->env.subject;
    if (candidate.truth == TRUTH_TRUE &&
        (is_missing ? excuses_absence
                    : !outcome->instance_input || starts_from_subject(selection, outcome)))
        return false;
    answer->selected = outcome;
    if (candidate.truth == TRUTH_UNKNOWN) {
        answer->guard_was_unknown = true;
        answer->detail = outcome->name;
        return leave_undetermined(selection, "the guard of a branch is unknown");
    }
    return is_missing ? answer_missing_subject(selection) : answer_wrong_state(selection);
}

static bool take(Selection *selection, Candidate candidate)
{
    if (!candidate.outcome)
        return false;
    selection->answer->selected = candidate.outcome;
    return check_candidate(selection, candidate, false) ||
           answer_with(selection, candidate.outcome);
}

static bool try_stage(Selection *selection, Stage stage)
{
    return take(selection, first_at(selection, stage, PASS_REAL));
}

static bool try_constant_refusals(Selection *selection, Stage stage)
{
    return selection->met_constant_refusal && try_stage(selection, stage);
}

/* NULL for a branch that creates nothing, or mints the identity. */
static const Source *supplied_identity(const Model *model, const Outcome *outcome)
{
    if (outcome->action != ACTION_CREATES)
        return NULL;
    const Source *source = creation_source(model, outcome, model_creation(model, outcome));
    return source && source->kind != SOURCE_GENERATED ? source : NULL;
}

static bool try_existing_instance(Selection *selection)
{
    const Outcome *marker = selection->survey.first[SELECTOR_EXISTING_INSTANCE];
    if (!marker)
        return false;
    EACH (branch, selection->survey.branches) {
        const Source *source = supplied_identity(selection->interp->model, *branch);
        if (!source)
            continue;
        Execution trial = {.interp = selection->interp,
                           .arena = selection->interp->arena,
                           .env = selection->env,
                           .world = selection->world,
                           .mints_identity = true};
        const Entity *entity = (*branch)->entity;
        const Value *identity =
            source_value(&trial, source, &entity->slots.items[SLOT_IDENTITY], NULL);
        const Row *holder;
        Truth is_held = row_lookup(selection->env.store, entity, identity, &holder);
        if (is_held == TRUTH_UNKNOWN)
            return leave_undetermined(selection, "the new row's identity is open");
        if (is_held == TRUTH_TRUE) {
            selection->env.subject = selection->env.row = holder;
            return answer_with(selection, marker);
        }
    }
    return false;
}

/* A row-set command that creates the very row that its other branches address. */
static bool may_create_subject(const Selection *selection)
{
    const Field *input = selection->request->command->subject_input;
    if (!selection->survey.first[SELECTOR_ROW_SET] || !input)
        return false;
    EACH (branch, selection->survey.branches) {
        if ((*branch)->selector == SELECTOR_UNKNOWN_INSTANCE)
            continue;
        const Source *source = supplied_identity(selection->interp->model, *branch);
        if (source && source->path && source->path->root == ROOT_INPUT &&
            source->path->head == input->name)
            return true;
    }
    return false;
}

static bool needs_subject_first(Selection *selection)
{
    Survey *survey = &selection->survey;
    if (may_create_subject(selection))
        return false;
    if (survey->first[SELECTOR_HELD] || survey->first[SELECTOR_ROW_SET] ||
        survey_has_stored_reference(survey))
        return true;
    EACH (branch, survey->branches)
        if ((*branch)->selector == SELECTOR_EXTERNAL && stage_of(survey, *branch) == STAGE_HELD)
            return true;
    return false;
}

static bool no_move_can_start(const Selection *selection)
{
    bool has_move = false;
    EACH (branch, selection->survey.branches) {
        if ((*branch)->is_refusal || (*branch)->instance_input != selection->subject_input)
            continue;
        if (starts_from_subject(selection, *branch))
            return false;
        has_move = true;
    }
    return has_move;
}

static bool try_existence(Selection *selection)
{
    if (!selection->request->command->subject_input)
        return false;
    address(selection, NULL);
    if (!selection->env.subject)
        return needs_subject_first(selection) && answer_missing_subject(selection);
    return selection->survey.first[SELECTOR_ROW_SET] && no_move_can_start(selection) &&
           answer_wrong_state(selection);
}

static bool try_held_state(Selection *selection)
{
    const Request *request = selection->request;
    if (try_constant_refusals(selection, STAGE_CONSTANT))
        return true;
    return (selection->survey.first[SELECTOR_HELD] || request->forced || request->watched) &&
           try_stage(selection, STAGE_HELD);
}

static bool has_related_stage(Selection *selection)
{
    EACH (branch, selection->survey.branches)
        for (Stage stage = STAGE_MISSING; stage <= STAGE_RELATED; stage++)
            if (stage_admits(stage, *branch) && is_at_stage(selection, *branch, stage, PASS_REAL))
                return true;
    return false;
}

static bool try_look_ahead(Selection *selection)
{
    /* Without a subject there is nothing to check. */
    if (!selection->request->command->subject_input || !has_related_stage(selection))
        return false;
    Candidate candidate = last_resort(selection, PASS_LOOK_AHEAD);
    return candidate.outcome &&
           check_candidate(selection, candidate, may_create_subject(selection));
}

static bool try_related_rows(Selection *selection)
{
    if (!selection->survey.first[SELECTOR_RELATED] && !selection->survey.first[SELECTOR_ROW_SET])
        return false;
    return try_look_ahead(selection) || try_stage(selection, STAGE_MISSING) ||
           try_constant_refusals(selection, STAGE_LATE_CONSTANT) ||
           try_stage(selection, STAGE_RELATED);
}

static bool try_branches(Selection *selection)
{
    bool rows_come_first = survey_looks_at_rows_first(&selection->survey);
    if (rows_come_first &&
        (try_existing_instance(selection) || try_stage(selection, STAGE_EARLY_MISSING)))
        return true;
    return try_stage(selection, STAGE_INPUT) ||
           (!rows_come_first && try_existing_instance(selection)) || try_existence(selection) ||
           try_held_state(selection) || try_related_rows(selection) ||
           take(selection, last_resort(selection, PASS_REAL));
}

static bool refuse_request(const Interp *interp, const Request *request, Answer *answer)
{
    if (request->actor && !model_grants(interp->model, request->actor, request->command)) {
        answer->kind = ANSWER_NOT_GRANTED;
        return true;
    }
    if (!request->input || request->is_well_typed)
        return false;
    answer->detail = record_misfit(interp->arena, request->command->input, request->input);
    if (!answer->detail)
        return false;
    answer->kind = ANSWER_BAD_REQUEST;
    answer->reason = "the input does not fit its declared types";
    return true;
}

void interp_execute(const Interp *interp, World world, const Request *request, Answer *answer)
{
    *answer = (Answer){.world = world};
    if (refuse_request(interp, request, answer))
        return;
    Selection selection = {.interp = interp,
                           .request = request,
                           .world = world,
                           .env = request_env(interp, world, request),
                           .answer = answer};
    survey_command(&selection.survey, interp->model, request->command);
    if (!request->input)
        answer_with(&selection, selection.survey.first[SELECTOR_INPUT_ABSENT]);
    else if (!try_branches(&selection))
        answer_with(&selection, NULL);
}
