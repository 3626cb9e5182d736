/* A model is the specification seen through a patch; the baseline's is empty. Making one costs
 * nothing. Every read of a rule can be recorded, which is what makes reuse exact, so code above
 * the loader never touches Rule.unedited. */
#pragma once

#include "model/spec.h"

typedef struct Edit {
    const Rule *rule;
    const void *replacement;
} Edit;

/* Holds the edited rule first, then the derived indexes that follow from it. */
typedef LIST(Edit) Patch;

/* The ids of the rules read, in order and with repeats. */
typedef struct Reads {
    Arena *arena;
    Indexes rules;
} Reads;

typedef struct Model {
    const Spec *spec;
    Patch patch;
    Reads *reads; /* NULL records nothing */
} Model;

static inline const void *model_read(const Model *model, const Rule *rule)
{
    if (model->reads)
        PUSH(model->reads->arena, model->reads->rules, rule->id);
    for (uint32_t i = 0; i < model->patch.count; i++)
        if (model->patch.items[i].rule == rule)
            return model->patch.items[i].replacement;
    return rule->unedited;
}

static inline const Guard *model_guard(const Model *model, const Outcome *outcome)
{
    return model_read(model, &outcome->guard);
}

static inline const Effect *model_effect(const Model *model, const Outcome *outcome)
{
    return model_read(model, &outcome->effect);
}

static inline const Result *model_result(const Model *model, const Outcome *outcome)
{
    return model_read(model, &outcome->result);
}

static inline Outcomes model_branches(const Model *model, const Command *command)
{
    return *(const Outcomes *)model_read(model, &command->branches);
}

/* The shortest stretch of the list outside which the patch moves no branch. An edit of the list
 * only reorders it. */
Outcomes model_moved_branches(const Model *model, const Command *command);

/* In byte order of name. */
static inline Actors model_holders(const Model *model, const Command *command)
{
    return *(const Actors *)model_read(model, &command->holders);
}

static inline const Move *model_move(const Model *model, const Transition *transition)
{
    return model_read(model, &transition->move);
}

static inline Transitions model_arrivals(const Model *model, const State *state)
{
    return *(const Transitions *)model_read(model, &state->arrivals);
}

static inline Outcomes model_emitters(const Model *model, const Event *event)
{
    return *(const Outcomes *)model_read(model, &event->emitters);
}

static inline const Pred *model_filter(const Model *model, const View *view)
{
    return model_read(model, &view->filter);
}

static inline SortKeys model_ranking(const Model *model, const View *view)
{
    return *(const SortKeys *)model_read(model, &view->ranking);
}

static inline const Reaction *model_reaction(const Model *model, const Binding *binding)
{
    return model_read(model, &binding->reaction);
}

bool result_emits(const Result *result, const Event *event);

/* Adds the edit, and the overlays of the derived indexes that it changes. */
void patch_add(Arena *arena, Patch *patch, const Rule *rule, const void *replacement);

/* Where a `creates` branch gets its row's identity: the first emitted event that has the field
 * named by `instance`. `source` is NULL when nothing supplies the field, so that it is minted. */
typedef struct Creation {
    const Event *event;
    const Field *field;
    const Source *source;
} Creation;

Creation model_creation(const Model *model, const Outcome *outcome);
Creation result_creation(const Result *result, const Outcome *outcome);
/* Whether the branch's when_subject_state and when_state_changes, if any, admit this state. */
bool model_admits_state(const Model *model, const Outcome *outcome, const Guard *guard,
                        const State *state);
/* The states that when_subject_state or when_state_changes admit; false if it has neither. */
bool model_held_states(Arena *arena, const Model *model, const Outcome *outcome, States *states);
bool model_grants(const Model *model, const Actor *actor, const Command *command);
/* It has a holder, and every holder is a system actor. */
bool model_is_system_issued(const Model *model, const Command *command);
/* Both refuse with one error and payload, or both accept, and neither changes, sets or emits
 * anything; and no binding that invokes the command tells them apart (A37). */
bool model_answer_alike(const Model *model, const Outcome *first, const Outcome *second);
