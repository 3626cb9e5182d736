/* Carries out the chosen branch. Sources read only the store as it was, so the response and the
 * events can come before the writes, which may copy from them. */
#include "interp/choices.h"
#include "interp/execution.h"
#include "model/conform.h"

/* A response that a `replays` branch may give again. */
struct Retained {
    const Outcome *outcome;
    const Value *input;
    uint32_t birth; /* of the subject; 0 without one */
    const Value *response;
    const Retained *earlier;
};

/* The identity of the row that the branch creates, and where it is told. */
typedef struct Newborn {
    Creation creation;
    const Value *identity;
    Name response_field;
} Newborn;

const Source *creation_source(const Model *model, const Outcome *outcome, Creation creation)
{
    if (creation.source)
        return creation.source;
    const Assignment *assignment = assignments_find(
        model_effect(model, outcome)->sets, outcome->entity->slots.items[SLOT_IDENTITY].name);
    return assignment ? assignment->source : NULL;
}

static bool refuse_taken_identity(Execution *execution)
{
    execution_stop(execution, "a row already has the identity that was supplied");
    execution->fault = ANSWER_BAD_REQUEST;
    return false;
}

static bool name_newborn(Execution *execution, const Outcome *outcome, const Result *result,
                         Newborn *newborn)
{
    const Entity *entity = outcome->entity;
    newborn->creation = result_creation(result, outcome);
    const Source *source = creation_source(execution->interp->model, outcome, newborn->creation);
    source = source ? source_in_force(execution, source) : NULL;
    if (source && source->kind == SOURCE_PATH && source->path->root == ROOT_RESPONSE &&
        !source->path->segments.count)
        newborn->response_field = source->path->head;
    if (!source || source->kind == SOURCE_GENERATED || newborn->response_field) {
        newborn->identity = choose_fresh_identity(execution->interp, &execution->world, entity);
        return newborn->identity || execution_stop(execution, "no unused identity was found");
    }
    execution->mints_identity = true;
    newborn->identity = source_value(execution, source, &entity->slots.items[SLOT_IDENTITY], NULL);
    execution->mints_identity = false;
    if (!newborn->identity)
        return false;
    if (value_holds_open(newborn->identity))
        return execution_stop(execution, "the new row's identity is open");
    return !store_find(execution->world.store, entity, newborn->identity) ||
           refuse_taken_identity(execution);
}

static const Value *retained_response(const Execution *execution, const Outcome *origin)
{
    const Row *subject = execution->env.subject;
    for (const Retained *kept = execution->world.retained; kept; kept = kept->earlier)
        if (kept->outcome == origin && (subject ? subject->birth == kept->birth
                                                : value_equal(kept->input, execution->env.input)))
            return kept->response;
    return NULL;
}

static void retain_response(Execution *execution, const Outcome *outcome, const Row *subject)
{
    EACH (sibling, outcome->command->outcomes) {
        if ((*sibling)->replays == outcome) {
            Retained kept = {outcome, execution->env.input, subject ? subject->birth : 0,
                             execution->env.response, execution->world.retained};
            execution->world.retained = CLONE(execution->arena, Retained, &kept);
            return;
        }
    }
}

static bool respond(Execution *execution, const Outcome *outcome, const Newborn *newborn)
{
    Fields fields = outcome->command->response;
    if (!fields.count || outcome->is_refusal)
        return true;
    if (outcome->replays) {
        execution->env.response = retained_response(execution, outcome->replays);
        if (execution->env.response)
            return true;
    }
    Members record = record_start(execution->arena, fields);
    EACH (field, fields) {
        const Value *value = field->name == newborn->response_field
                                 ? newborn->identity
                                 : source_value(execution, NULL, field, NULL);
        if (!value)
            return false;
        record_add(execution->arena, &record, field, value);
    }
    execution->env.response = value_object(execution->arena, record);
    return true;
}

/* Payloads are mostly written in the order of the event's fields. */
static const Source *source_of(Assignments payload, const Field *field)
{
    if (field->index < payload.count && payload.items[field->index].target->name == field->name)
        return payload.items[field->index].source;
    const Assignment *assignment = assignments_find(payload, field->name);
    return assignment ? assignment->source : NULL;
}

/* A selector may read the event's other fields, so those fields come last. */
static bool add_selected_fields(Execution *execution, const Emission *emission, Members *record)
{
    EACH (assignment, emission->payload) {
        if (assignment->source->kind != SOURCE_SELECTED)
            continue;
        execution->pending = (Published){emission->event, value_object(execution->arena, *record)};
        const Value *value = source_value(execution, assignment->source, assignment->target, NULL);
        if (!value)
            return false;
        record_add(execution->arena, record, assignment->target, value);
    }
    execution->pending = (Published){0};
    return true;
}

static bool publish(Execution *execution, const Emission *emission, const Newborn *newborn)
{
    Members record = record_start(execution->arena, emission->event->fields);
    bool has_selected = false;
    EACH (field, emission->event->fields) {
        const Source *source = source_of(emission->payload, field);
        if (source && source->kind == SOURCE_SELECTED) {
            has_selected = true;
            continue;
        }
        const Value *value = field == newborn->creation.field
                                 ? newborn->identity
                                 : source_value(execution, source, field, NULL);
        if (!value)
            return false;
        record_add(execution->arena, &record, field, value);
    }
    if (has_selected && !add_selected_fields(execution, emission, &record))
        return false;
    PUSH(execution->arena, execution->events,
         (Published){emission->event, value_object(execution->arena, record)});
    return true;
}

static bool publish_per_row(Execution *execution, const Emission *emission, Rows changed)
{
    changed = rows_by_identity(execution->arena, changed);
    EACH (row, changed) {
        if (emission->when_state.count && !states_contain(emission->when_state, (*row)->state))
            continue;
        execution->env.row = *row;
        if (!publish(execution, emission, &(Newborn){0}))
            return false;
    }
    return true;
}

static bool publish_all(Execution *execution, const Result *result, const Newborn *newborn,
                        Rows changed)
{
    EACH (emission, result->emits)
        if (emission->is_per_row ? !publish_per_row(execution, emission, changed)
                                 : !publish(execution, emission, newborn))
            return false;
    return true;
}

static bool report_error(Execution *execution, const Result *result, Answer *answer)
{
    if (!result->error)
        return true;
    Members record = {0};
    EACH (assignment, result->error_payload) {
        const Source *source = source_in_force(execution, assignment->source);
        if (source->kind == SOURCE_GENERATED && !source->is_present)
            continue;
        const Value *value = source_value(execution, source, assignment->target, NULL);
        if (!value)
            return false;
        record_add(execution->arena, &record, assignment->target, value);
    }
    answer->error = result->error;
    answer->error_fields = value_object(execution->arena, record);
    return true;
}

static const Pred *broken_invariant(const Execution *execution)
{
    EACH (row, execution->written) {
        if (store_find_birth(execution->world.store, (*row)->entity, (*row)->birth) != *row)
            continue;
        const Pred *invariant = row_broken_invariant(execution->arena, *row);
        if (invariant)
            return invariant;
    }
    return NULL;
}

static bool carry_out(Execution *execution, const Outcome *outcome, Answer *answer)
{
    const Model *model = execution->interp->model;
    const Result *result = model_result(model, outcome);
    const Effect *effect = outcome->action == ACTION_NONE ? NULL : model_effect(model, outcome);
    Newborn newborn = {0};
    Rows instances = {0};
    if (outcome->action == ACTION_CREATES && !name_newborn(execution, outcome, result, &newborn))
        return false;
    if (effect && effect->instances && !effect_select(execution, outcome, effect, &instances))
        return false;
    execution->changed_count = instances.count;
    if (!respond(execution, outcome, &newborn) ||
        !publish_all(execution, result, &newborn, instances) ||
        !report_error(execution, result, answer))
        return false;
    if (effect && !effect_apply(execution, outcome, effect, newborn.identity, instances,
                                &answer->subject_after))
        return false;
    if (execution->env.response)
        retain_response(execution, outcome, answer->subject_after);
    return true;
}

void branch_apply(const Interp *interp, World world, const Env *env, const Outcome *outcome,
                  Answer *answer)
{
    Execution execution = {.interp = interp, .arena = interp->arena, .env = *env, .world = world};
    if (outcome->action != ACTION_NONE && !outcome->instance_input)
        execution.env.subject = execution.env.row = NULL;
    answer->subject_before = answer->subject_after = execution.env.subject;
    if (!carry_out(&execution, outcome, answer)) {
        *answer = (Answer){.kind = execution.fault,
                           .selected = answer->selected ? answer->selected : outcome,
                           .watched_was_reached = answer->watched_was_reached,
                           .subject_before = answer->subject_before,
                           .met_a_tie = execution.met_a_tie,
                           .reason = execution.reason,
                           .detail = execution.detail,
                           .world = world};
        return;
    }
    answer->kind = ANSWER_OUTCOME;
    answer->outcome = outcome;
    answer->events = execution.events;
    answer->response = execution.env.response;
    answer->broken_invariant = broken_invariant(&execution);
    if (!answer->broken_invariant)
        answer->world = execution.world;
}
