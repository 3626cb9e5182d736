/* The canonical form of commands, bindings and preconditions. */
#include "model/canonical.h"
#include "model/spelling.h"

static const char *const actions[] = {
    [ACTION_NONE] = NULL,         [ACTION_CREATES] = "creates", [ACTION_MOVES] = "moves",
    [ACTION_UPDATES] = "updates", [ACTION_DELETES] = "deletes", [ACTION_PRESERVES] = "preserves",
};

void canon_via(Canon *canon, Via via)
{
    canon_add(canon, "via", via_document(canon->arena, via));
    canon_text(canon, "entity", via.entity->name);
}

static void add_path(Canon *canon, const char *key, const Path *path)
{
    canon_text(canon, key, path ? path->text : NULL);
}

static const Value *row_set_document(const Canon *parent, const RowSet *row_set)
{
    Canon canon = canon_child(parent);
    canon_text(&canon, "entity", row_set->entity->name);
    canon_pred(&canon, "where", row_set->where);
    if (row_set->test == ROW_SET_FORALL)
        canon_pred(&canon, "forall", row_set->forall);
    else
        canon_add(&canon, "count",
                  document_of(canon.arena, comparison_keyword(row_set->comparison),
                              value_integer(canon.arena, row_set->bound)));
    return canon_value(&canon);
}

static void add_guard(Canon *canon, const Guard *guard)
{
    canon_pred(canon, "when", guard->when);
    canon_pred(canon, "when_subject", guard->subject);
    CANON_NAMES(canon, "when_subject_state", guard->held);
    if (guard->state_change != STATE_CHANGE_ANY)
        canon_add(canon, "when_state_changes", value_bool(guard->state_change == STATE_CHANGE_YES));
    Values tests = {0};
    EACH (test, guard->related) {
        Canon item = canon_child(canon);
        canon_via(&item, test->via);
        canon_pred(&item, "predicate", test->predicate);
        canon_add(&item, "exists", test->predicate ? NULL : value_bool(false));
        canon_push(&tests, &item);
    }
    if (guard->row_set)
        PUSH(canon->arena, tests, row_set_document(canon, guard->row_set));
    canon_list(canon, "when_related", tests);
}

static void add_action(Canon *canon, Action action, const Entity *entity,
                       const Transition *transition)
{
    if (action == ACTION_NONE)
        return;
    canon_text(canon, actions[action],
               transition ? arena_format(canon->arena, "%s.%s", entity->name, transition->name)
                          : entity->name);
}

static void add_effect(Canon *canon, const Effect *effect)
{
    canon_add(canon, "sets", assignments_document(canon->arena, effect->sets));
    canon_text(canon, "into", effect->into ? effect->into->name : NULL);
    canon_pred(canon, "instances", effect->instances);
    Values affects = {0};
    EACH (affect, effect->affects) {
        Canon item = canon_child(canon);
        add_action(&item, affect->action, affect->entity, affect->transition);
        canon_pred(&item, "where", affect->where);
        canon_add(&item, "sets", assignments_document(canon->arena, affect->sets));
        add_path(&item, "each", affect->each);
        canon_text(&item, "as", affect->binder);
        add_path(&item, "instance", affect->instance);
        canon_flag(&item, "last_wins", affect->last_wins);
        canon_push(&affects, &item);
    }
    canon_list(canon, "affects", affects);
}

static void add_result(Canon *canon, const Result *result)
{
    canon_text(canon, "error", result->error ? result->error->name : NULL);
    canon_add(canon, "error_payload", assignments_document(canon->arena, result->error_payload));
    Values emits = {0};
    EACH (emission, result->emits) {
        Canon item = canon_child(canon);
        canon_text(&item, "event", emission->event->name);
        canon_add(&item, "payload", assignments_document(canon->arena, emission->payload));
        canon_flag(&item, "each_changed", emission->is_per_row);
        CANON_NAMES(&item, "when_state", emission->when_state);
        canon_push(&emits, &item);
    }
    canon_list(canon, "emits", emits);
}

static const Value *outcome_document(const Canon *parent, const Outcome *outcome)
{
    static const char *const markers[] = {
        [SELECTOR_EXTERNAL] = "external",
        [SELECTOR_WRONG_STATE] = "wrong_state",
        [SELECTOR_UNKNOWN_INSTANCE] = "unknown_instance",
        [SELECTOR_EXISTING_INSTANCE] = "existing_instance",
        [SELECTOR_INPUT_ABSENT] = "input_absent",
    };
    Canon canon = canon_child(parent);
    canon_text(&canon, "name", outcome->name);
    if (markers[outcome->selector])
        canon_flag(&canon, markers[outcome->selector], true);
    canon_flag(&canon, "before_row", outcome->before_row);
    canon_flag(&canon, "compensates", outcome->compensates);
    canon_text(&canon, "accepts", outcome->accepts_nothing ? "nothing" : NULL);
    canon_flag(&canon, "returns", outcome->returns);
    canon_add(&canon, "one_time_response", value_strings(canon.arena, outcome->one_time_response));
    canon_text(&canon, "replays", outcome->replays ? outcome->replays->name : NULL);
    add_action(&canon, outcome->action, outcome->entity, outcome->transition);
    canon_text(&canon, "instance", outcome->instance);
    add_guard(&canon, model_guard(canon.model, outcome));
    add_effect(&canon, model_effect(canon.model, outcome));
    add_result(&canon, model_result(canon.model, outcome));
    return canon_value(&canon);
}

void canon_command(Canon *canon, const void *declaration)
{
    const Command *command = declaration;
    Outcomes branches = model_branches(canon->model, command);
    Actors holders = model_holders(canon->model, command);
    Values outcomes = {0};
    EACH (branch, branches)
        PUSH(canon->arena, outcomes, outcome_document(canon, *branch));
    canon_text(canon, "name", command->name);
    canon_text(canon, "domain", command->domain->name);
    canon_fields(canon, "input", command->input);
    canon_fields(canon, "response", command->response);
    canon_text(canon, "undeclared_fields", command->response_ignores_undeclared ? "ignored" : NULL);
    canon_count(canon, "await_seconds", command->await_seconds);
    CANON_NAMES(canon, "holders", holders);
    canon_list(canon, "outcomes", outcomes);
}

static const Value *policy_document(const Canon *parent, const Policy *policy)
{
    Canon canon = canon_child(parent);
    canon_count(&canon, "attempts", policy->attempts);
    CANON_NAMES(&canon, "final", policy->final);
    canon_text(&canon, "emits", policy->escalation ? policy->escalation->name : NULL);
    CANON_NAMES(&canon, "outcomes", policy->outcomes);
    canon_flag(&canon, "fallback", policy->is_fallback);
    return canon_value(&canon);
}

static void add_policies(Canon *canon, const Reaction *reaction)
{
    static const char *const kinds[] = {
        [POLICY_DROP] = "drop", [POLICY_RETRY] = "retry", [POLICY_ESCALATE] = "escalate"};
    /* By kind, since they are the keys of one mapping. */
    Values policies = {0};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        EACH (policy, reaction->policies)
            if (policy->kind == kind)
                PUSH(canon->arena, policies,
                     document_of(canon->arena, kinds[kind], policy_document(canon, policy)));
    canon_list(canon, "on_failure", policies);
    canon_flag(canon, "per_refusal", reaction->is_per_refusal);
}

static void add_selections(Canon *canon, const Binding *binding)
{
    Values selections = {0};
    EACH (selection, binding->selections) {
        Strings others = {0};
        EACH (other, selection->others)
            PUSH(canon->arena, others, binding->selections.items[*other].name);
        Canon item = canon_child(canon);
        canon_text(&item, "name", selection->name);
        add_path(&item, "in", selection->list);
        canon_pred(&item, "where", selection->where);
        canon_add(&item, selection->list ? "excluding" : "first_present",
                  value_strings(canon->arena, others));
        canon_push(&selections, &item);
    }
    canon_list(canon, "selections", selections);
}

void canon_binding(Canon *canon, const void *declaration)
{
    const Binding *binding = declaration;
    const Reaction *reaction = model_reaction(canon->model, binding);
    canon_text(canon, "name", binding->name);
    canon_text(canon, "event", binding->event ? binding->event->name : NULL);
    canon_text(canon, "command", binding->command->name);
    canon_fields(canon, "context_fields", binding->context_fields);
    canon_fields(canon, "read_fields", binding->read_fields);
    canon_text(canon, "context_authority", binding->context_authority);
    canon_text(canon, "host", binding->host ? binding->host->name : NULL);
    canon_count(canon, "period_seconds", binding->period_seconds);
    canon_text(canon, "delivery", binding->at_least_once ? "at_least_once" : "at_most_once");
    canon_pred(canon, "where", reaction->where);
    canon_add(canon, "mapping", mapping_document(canon->arena, binding, reaction->mapping));
    add_selections(canon, binding);
    add_policies(canon, reaction);
}

const Value *canon_precondition(const Canon *parent, const Precondition *precondition)
{
    Canon canon = canon_child(parent);
    Members input = precondition->input ? precondition->input->object : (Members){0};
    UNSHARE(canon.arena, input);
    EACH (member, input)
        if (member->value->kind == VALUE_REFERENCE)
            member->value = document_of(canon.arena, "fixture",
                                        value_text(canon.arena, member->value->reference->name));
    canon_text(&canon, "command", precondition->command->name);
    canon_text(&canon, "as", precondition->actor ? precondition->actor->name : NULL);
    canon_add(&canon, "input", value_object(canon.arena, input));
    return canon_value(&canon);
}
