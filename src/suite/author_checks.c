/* Refuses an act that no correct target could pass. Where that is in doubt, the act stands. */
#include "interp/interp.h"
#include "model/print.h"
#include "suite/author.h"

enum { FORMAT_ALLOWING_GENERATED_VALUES = 30 };

void author_check_sender(Author *author, const Act *act, bool is_refused)
{
    const Command *command = act->command;
    const Yaml *node = author_get(author, act->node, "actor", 1);
    if (!node && !is_refused && command->is_served && !model_holders(author->model, command).count)
        author_error(author, yaml_get(act->node, "command"), AUTHOR_NO_HOLDER,
                     "%s is served and no actor may send it, so every caller is refused",
                     command->name);
    if (!act->actor)
        return;
    bool is_granted = model_grants(author->model, act->actor, command);
    if (act->actor->is_system) {
        author_error(author, node, AUTHOR_SYSTEM_ACTOR,
                     "nothing can be sent as the system actor %s", act->actor->name);
        diag_hint(author->diags, "leave out `actor` to wait for the system to issue it");
    } else if (is_refused && is_granted) {
        author_error(author, node, AUTHOR_GRANTED, "%s may send %s, so it is not refused",
                     act->actor->name, command->name);
    } else if (!is_refused && !is_granted) {
        author_error(author, node, AUTHOR_NOT_GRANTED, "%s may not send %s", act->actor->name,
                     command->name);
        diag_hint(author->diags, "to claim that it is refused, write `refused: not_granted`");
    }
}

static Paths paths_read(Author *author, const Command *command)
{
    Arena *arena = author->arena;
    Paths paths = {0};
    EACH (outcome, command->outcomes) {
        const Guard *guard = model_guard(author->model, *outcome);
        if (guard->when)
            pred_collect_paths(arena, guard->when, &paths);
        if (guard->subject)
            pred_collect_paths(arena, guard->subject, &paths);
        assignments_collect_paths(arena, model_effect(author->model, *outcome)->sets, &paths);
        EACH (emission, model_result(author->model, *outcome)->emits)
            assignments_collect_paths(arena, emission->payload, &paths);
    }
    return paths;
}

void author_check_caller(Author *author, const Act *act, const Value *caller)
{
    if (!act->actor || !act->actor->attributes.count || author->version < AUTHORED_CALLERS ||
        yaml_get(act->node, "refused"))
        return;
    Paths paths = paths_read(author, act->command);
    EACH (attribute, act->actor->attributes) {
        bool is_read = false;
        EACH (path, paths)
            is_read = is_read || ((*path)->root == ROOT_CALLER && (*path)->head == attribute->name);
        if (is_read && !type_is_optional(attribute->type) && !value_member(caller, attribute->name))
            author_error(author, yaml_get(act->node, "actor"), AUTHOR_MISSING_FIELD,
                         "%s reads the caller's `%s`, so `caller` must state it",
                         act->command->name, attribute->name);
    }
}

/* Unknown unless the guard reads only what the act spells out. */
static Truth input_decides(Author *author, const Act *act, const Pred *when)
{
    if (!when || pred_reads_now(when))
        return TRUTH_UNKNOWN;
    Paths paths = {0};
    pred_collect_paths(author->arena, when, &paths);
    EACH (path, paths) {
        const Value *field = value_member(act->input, (*path)->head);
        if ((*path)->root != ROOT_BINDER &&
            ((*path)->root != ROOT_INPUT || (field && !field->is_plain)))
            return TRUTH_UNKNOWN;
    }
    Preds nodes = {0};
    pred_collect(author->arena, when, &nodes);
    EACH (node, nodes)
        if ((*node)->over_rows)
            return TRUTH_UNKNOWN;
    return eval_pred(&(Env){.arena = author->arena, .input = act->input}, when);
}

/* Why the input cannot select the outcome; NULL if it may. */
static const char *why_not_taken(Author *author, const Act *act, const Outcome *outcome)
{
    Arena *arena = author->arena;
    if (!act->decides_by_input)
        return NULL;
    const Pred *own = model_guard(author->model, outcome)->when;
    if (input_decides(author, act, own) == TRUTH_FALSE)
        return arena_format(arena, "it does not meet `%s`", pred_display(arena, own));
    const char *reason = NULL;
    Outcomes order =
        interp_selection_order(&(Interp){.arena = arena, .model = author->model}, act->command);
    EACH (earlier, order) {
        if (*earlier == outcome)
            return reason;
        const Pred *when = model_guard(author->model, *earlier)->when;
        if (!reason && (*earlier)->selector == SELECTOR_WHEN &&
            input_decides(author, act, when) == TRUTH_TRUE)
            reason = arena_format(arena, "it meets `%s`, so `%s` answers first",
                                  pred_display(arena, when), (*earlier)->name);
    }
    return NULL;
}

void author_check_outcome(Author *author, const Act *act)
{
    const char *reason = act->outcome ? why_not_taken(author, act, act->outcome) : NULL;
    if (reason)
        author_error(author, yaml_get(act->node, "outcome"), AUTHOR_OTHER_BRANCH,
                     "this input cannot select `%s`: %s", act->outcome->name, reason);
}

static bool is_unstated_external(const Act *act, const Outcome *outcome)
{
    return outcome->selector == SELECTOR_EXTERNAL && outcome != act->outcome;
}

static void report_external(Author *author, const Act *act, const Yaml *node,
                            const Outcome *outcome)
{
    author_error(author, node, AUTHOR_NEEDS_EXTERNAL,
                 "this holds only if the external branch %s/%s is taken", outcome->command->name,
                 outcome->name);
    if (outcome->command == act->command)
        diag_hint(author->diags, "write `outcome: %s` to force it", outcome->name);
}

void author_check_error(Author *author, const Act *act, const Yaml *node, const Error *error)
{
    const Outcome *external = NULL;
    const char *reason = NULL;
    EACH (outcome, act->command->outcomes) {
        if (model_result(author->model, *outcome)->error != error)
            continue;
        if (is_unstated_external(act, *outcome)) {
            external = *outcome;
            continue;
        }
        reason = act->outcome ? NULL : why_not_taken(author, act, *outcome);
        if (!reason)
            return;
    }
    if (external)
        report_external(author, act, node, external);
    else if (reason)
        author_error(author, node, AUTHOR_OTHER_BRANCH, "this input cannot give %s: %s",
                     error->name, reason);
}

static const Emission *find_emission(const Model *model, const Outcome *outcome, const Event *event)
{
    EACH (emission, model_result(model, outcome)->emits)
        if (emission->event == event)
            return emission;
    return NULL;
}

/* An external branch of the command, if no other can refuse it. */
static const Outcome *only_external_refusal(const Command *command)
{
    const Outcome *external = NULL;
    EACH (outcome, command->outcomes) {
        if ((*outcome)->is_refusal && (*outcome)->selector != SELECTOR_EXTERNAL)
            return NULL;
        if ((*outcome)->is_refusal)
            external = *outcome;
    }
    return external;
}

/* The external branch without which the event is never published, or NULL. */
static const Outcome *needed_external(const Model *model, const Act *act, const Event *event)
{
    const Outcome *external = NULL;
    Outcomes emitters = model_emitters(model, event);
    EACH (emitter, emitters) {
        if (!is_unstated_external(act, *emitter))
            return NULL;
        if (!external || (*emitter)->command == act->command)
            external = *emitter;
    }
    if (external)
        return external;
    EACH (binding, model->spec->bindings)
        EACH (policy, model_reaction(model, *binding)->policies)
            if (policy->escalation == event)
                return only_external_refusal((*binding)->command);
    return NULL;
}

void author_check_event(Author *author, const Act *act, const Yaml *claim, const Event *event)
{
    const Model *model = author->model;
    const Outcome *external = needed_external(model, act, event);
    if (external)
        report_external(author, act, yaml_get(claim, "event"), external);
    const Emission *emission = act->outcome ? find_emission(model, act->outcome, event) : NULL;
    if (!emission || model->spec->format >= FORMAT_ALLOWING_GENERATED_VALUES)
        return;
    EACH (assignment, emission->payload) {
        const Yaml *value = yaml_get(yaml_get(claim, "payload"), assignment->target->name);
        if (value && assignment->source->kind == SOURCE_GENERATED && !author_is_reference(value))
            author_error(author, value, AUTHOR_GENERATED_VALUE,
                         "the implementation generates `%s`, so no exact value can be claimed",
                         assignment->target->name);
    }
}
