/* Actors, components, bindings and preconditions. */
#include "check/checker.h"

void check_actor(Checker *checker, const Actor *actor)
{
    if (actor->is_system && actor->attributes.count)
        diag_error(checker->diags, actor->span, "ESS-ACTOR-004",
                   "`%s` is the system itself, so it has no attributes", actor->name);
}

void check_component(Checker *checker, const Component *component)
{
    if (!component->domains.count && !component->accepts.count && !component->publishes.count)
        diag_error(checker->diags, component->span, "ESS-COMPONENT-007",
                   "`%s` owns, accepts and publishes nothing", component->name);
    else if (component->is_served && !component->domains.count && !component->accepts.count)
        diag_error(checker->diags, component->span, "ESS-COMPONENT-007",
                   "`%s` is reached by network, and serves no command or view", component->name);
    EACH (domain, component->domains)
        if ((*domain)->owner != component)
            diag_error(checker->diags, component->span, "ESS-COMPONENT-004",
                       "`%s` is owned by both `%s` and `%s`", (*domain)->name,
                       (*domain)->owner->name, component->name);
    EACH (command, component->accepts) {
        const Component *owner = (*command)->domain->owner;
        if (owner && owner != component)
            diag_error(checker->diags, component->span, "ESS-COMPONENT-004",
                       "`%s` accepts `%s`, whose domain `%s` owns", component->name,
                       (*command)->name, owner->name);
    }
}

static void check_policies(Checker *checker, const Binding *binding)
{
    const Reaction *reaction = model_reaction(checker->model, binding);
    uint32_t fallbacks = 0;
    Map taken = {0};
    EACH (policy, reaction->policies) {
        fallbacks += policy->is_fallback;
        if (policy->is_fallback)
            continue;
        EACH (outcome, policy->outcomes) {
            const Policy *other = map_get(&taken, *outcome);
            if (other && other != policy)
                diag_error(checker->diags, policy->span, "ESS-BINDING-004",
                           "`%s` gives the refusal `%s` two policies", binding->name,
                           (*outcome)->name);
            map_put(checker->scratch, &taken, *outcome, policy);
        }
    }
    if (fallbacks != 1)
        diag_error(checker->diags, binding->span, fallbacks ? "ESS-BINDING-004" : "ESS-BINDING-005",
                   "exactly one failure policy of `%s` must have `except`", binding->name);
}

void check_binding(Checker *checker, const Binding *binding)
{
    if (model_is_system_issued(checker->model, binding->command))
        diag_error(checker->diags, binding->span, "ESS-BINDING-004",
                   "`%s` invokes `%s`, which only the system issues", binding->name,
                   binding->command->name);
    check_mapping(checker, binding);
    check_policies(checker, binding);
}

/* Judges by the input alone: a guard that reads a row, the caller or a fixture may hold. */
static bool may_be_accepted(Checker *checker, const Precondition *precondition)
{
    if (precondition->input && !precondition->input->is_plain)
        return true;
    Env env = {.arena = checker->scratch, .input = precondition->input};
    bool may_accept = false;
    EACH (outcome, precondition->command->outcomes) {
        const Pred *when = model_guard(checker->model, *outcome)->when;
        Truth truth = when ? eval_pred(&env, when) : TRUTH_TRUE;
        if (truth == TRUTH_TRUE && branch_is_input_refusal(checker->model, *outcome))
            return false;
        may_accept |= truth != TRUTH_FALSE && !(*outcome)->is_refusal;
    }
    return may_accept;
}

void check_precondition(Checker *checker, const Precondition *precondition)
{
    const Command *command = precondition->command;
    if (precondition->actor && !model_grants(checker->model, precondition->actor, command))
        diag_error(checker->diags, precondition->span, "ESS-SPEC-004",
                   "a precondition sends `%s` as `%s`, who may not", command->name,
                   precondition->actor->name);
    if (!may_be_accepted(checker, precondition))
        diag_error(checker->diags, precondition->span, "ESS-SPEC-004",
                   "`%s` does not accept the input of this precondition", command->name);
}
