#include "interp/order.h"

#include <stdlib.h>

enum { FORMAT_RELATED_REFUSALS_FIRST = 22, FORMAT_ONE_ORDER = 27 };

void survey_command(Survey *survey, const Model *model, const Command *command)
{
    Outcomes branches = model_branches(model, command);
    *survey = (Survey){.model = model, .command = command, .branches = branches};
    for (uint32_t i = branches.count; i-- > 0;)
        survey->first[branches.items[i]->selector] = branches.items[i];
}

static void survey_references(Survey *survey)
{
    if (survey->knows_references || !survey->first[SELECTOR_RELATED])
        return;
    survey->knows_references = true;
    const Path *first = NULL;
    EACH (branch, survey->branches) {
        if ((*branch)->selector != SELECTOR_RELATED)
            continue;
        const Guard *guard = model_guard(survey->model, *branch);
        EACH (test, guard->related) {
            first = first ? first : test->via.path;
            survey->has_stored_reference |= test->via.path->root != ROOT_INPUT;
            survey->reads_several_rows |= !path_equal(first, test->via.path);
        }
    }
}

bool survey_has_stored_reference(Survey *survey)
{
    survey_references(survey);
    return survey->has_stored_reference;
}

bool survey_looks_at_rows_first(const Survey *survey)
{
    return survey->model->spec->format < FORMAT_ONE_ORDER &&
           (survey->first[SELECTOR_RELATED] || survey->first[SELECTOR_ROW_SET]);
}

static Stage input_refusal_stage(Survey *survey, const Outcome *outcome)
{
    const Pred *when = model_guard(survey->model, outcome)->when;
    if (when && when->kind != PRED_ALWAYS)
        return STAGE_INPUT;
    if (survey->first[SELECTOR_ROW_SET] || survey_has_stored_reference(survey))
        return STAGE_LATE_CONSTANT;
    return STAGE_CONSTANT;
}

static Stage related_stage(Survey *survey, const Outcome *outcome)
{
    unsigned format = survey->model->spec->format;
    const Guard *guard = model_guard(survey->model, outcome);
    if (guard->related.count && !guard->related.items[0].predicate) {
        bool is_early =
            format < FORMAT_ONE_ORDER && guard->related.items[0].via.path->root == ROOT_INPUT;
        return is_early ? STAGE_EARLY_MISSING : STAGE_MISSING;
    }
    if (!outcome->is_refusal || format < FORMAT_RELATED_REFUSALS_FIRST)
        return STAGE_REST;
    if (format >= FORMAT_ONE_ORDER || survey->first[SELECTOR_WRONG_STATE] ||
        survey_has_stored_reference(survey) || survey->reads_several_rows)
        return STAGE_RELATED;
    return STAGE_REST;
}

Stage stage_of(Survey *survey, const Outcome *outcome)
{
    switch (outcome->selector) {
    case SELECTOR_DEFAULT:
        return STAGE_DEFAULT;
    case SELECTOR_WHEN:
        return outcome->is_refusal ? input_refusal_stage(survey, outcome) : STAGE_REST;
    case SELECTOR_HELD:
        return STAGE_HELD;
    case SELECTOR_RELATED:
        return related_stage(survey, outcome);
    case SELECTOR_ROW_SET:
        return outcome->is_refusal ? STAGE_RELATED : STAGE_REST;
    case SELECTOR_EXTERNAL:
        if (outcome->before_row)
            return STAGE_INPUT;
        return model_guard(survey->model, outcome)->subject ? STAGE_HELD : STAGE_REST;
    case SELECTOR_WRONG_STATE:
    case SELECTOR_UNKNOWN_INSTANCE:
    case SELECTOR_EXISTING_INSTANCE:
    case SELECTOR_INPUT_ABSENT:
        return STAGE_MARKER;
    }
    abort();
}

static bool names_an_identity(const Error *error, const Entity *entity)
{
    EACH (field, error->fields)
        if (field->type == entity->slots.items[SLOT_IDENTITY].type)
            return true;
    return false;
}

const Outcome *survey_not_found(const Survey *survey, const Entity *entity)
{
    if (survey->first[SELECTOR_UNKNOWN_INSTANCE])
        return survey->first[SELECTOR_UNKNOWN_INSTANCE];
    const Outcome *external = NULL;
    unsigned count = 0;
    EACH (branch, survey->branches) {
        if (entity && (*branch)->selector == SELECTOR_EXTERNAL && (*branch)->is_refusal &&
            !(*branch)->compensates &&
            names_an_identity(model_result(survey->model, *branch)->error, entity)) {
            external = *branch;
            count++;
        }
    }
    return count == 1 ? external : survey->first[SELECTOR_WRONG_STATE];
}

const Outcome *interp_not_found(const Interp *interp, const Command *command)
{
    Survey survey;
    survey_command(&survey, interp->model, command);
    return survey_not_found(&survey, command->subject_entity);
}

Outcomes interp_selection_order(const Interp *interp, const Command *command)
{
    Survey survey;
    survey_command(&survey, interp->model, command);
    Stage *stages = NEW_ARRAY(interp->arena, Stage, survey.branches.count);
    unsigned used = 0;
    for (uint32_t i = 0; i < survey.branches.count; i++) {
        stages[i] = stage_of(&survey, survey.branches.items[i]);
        used |= 1U << stages[i];
    }
    Outcomes order = {0};
    for (Stage stage = 0; stage < STAGE_MARKER; stage++)
        for (uint32_t i = 0; (used >> stage & 1) && i < survey.branches.count; i++)
            if (stages[i] == stage)
                PUSH(interp->arena, order, survey.branches.items[i]);
    return order;
}
