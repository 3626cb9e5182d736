#include "load/policies.h"

#include "load/outcome.h"
#include "load/shape.h"

/* In the order of PolicyKind. */
#define POLICY_KEYS KEYS("drop", "retry", "escalate")

/* A name is a refusing outcome, or an error, which stands for every outcome that reports it. */
static Outcomes read_refusals(Loader *loader, const Command *command, const Yaml *list)
{
    Outcomes refusals = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        Name name = shape_name(loader, *node, NAME_ANY);
        uint32_t before = refusals.count;
        EACH (outcome, command->outcomes) {
            const Yaml *error = shape_get((*outcome)->node, "error");
            if (name && error && ((*outcome)->name == name || shape_is_word(error, name)))
                PUSH(loader->arena, refusals, *outcome);
        }
        if (!name || refusals.count > before)
            continue;
        load_error(loader, (*node)->span, FAULT_UNDECLARED, "`%s` is not a refusal of %s", name,
                   command->name);
        if (!command_outcome(command, name))
            load_suggest(loader, name, outcome_names(loader->scratch, command->outcomes));
    }
    return refusals;
}

static void read_options(Loader *loader, const Command *command, const Yaml *node, Policy *policy)
{
    const char *const *keys[] = {
        [POLICY_DROP] = KEYS("outcomes", "except"),
        [POLICY_RETRY] = KEYS("outcomes", "except", "attempts", "final"),
        [POLICY_ESCALATE] = KEYS("outcomes", "except", "emits"),
    };
    if (!node || !shape_map(loader, node, keys[policy->kind]))
        return;
    const Yaml *attempts = shape_get(node, "attempts");
    if (shape_integer(loader, attempts, &policy->attempts) && policy->attempts < 2)
        load_error(loader, attempts->span, FAULT_MISMATCH,
                   "`attempts` counts the first one too, so it is at least 2");
    policy->final = read_refusals(loader, command, shape_get(node, "final"));
    policy->escalation = load_reference(loader, DECLARATION_EVENT, shape_get(node, "emits"));
    policy->outcomes = read_refusals(loader, command, shape_get(node, "outcomes"));
    if (shape_get(node, "outcomes") && shape_get(node, "except"))
        load_error(loader, node->span, FAULT_CONFLICT,
                   "a policy has `outcomes` or `except`, not both");
}

static Policy read_policy(Loader *loader, const Command *command, PolicyKind kind, const Yaml *node,
                          Span span)
{
    Policy policy = {.kind = kind, .span = span};
    bool is_list = node && node->kind == YAML_LIST;
    if (is_list)
        policy.outcomes = read_refusals(loader, command, node);
    else
        read_options(loader, command, node, &policy);
    policy.is_fallback = !is_list && !shape_get(node, "outcomes");
    if (kind == POLICY_ESCALATE && !shape_get(node, "emits"))
        load_error(loader, span, FAULT_MISSING, "`escalate` needs the event that it `emits`");
    return policy;
}

static bool is_taken(const Reaction *reaction, const Outcome *refusal)
{
    EACH (policy, reaction->policies)
        EACH (outcome, policy->outcomes)
            if (*outcome == refusal)
                return true;
    return false;
}

static void check_exceptions(Loader *loader, const Command *command, const Yaml *except,
                             const Reaction *reaction)
{
    Outcomes excepted = read_refusals(loader, command, except);
    EACH (refusal, excepted)
        if (!is_taken(reaction, *refusal))
            load_error(loader, except->span, FAULT_MISSING, "no policy takes the refusal `%s`",
                       (*refusal)->name);
}

void load_policies(Loader *loader, const Command *command, const Yaml *node, Reaction *reaction)
{
    if (!node)
        return;
    if (node->kind != YAML_MAP) {
        int kind = shape_choice(loader, node, POLICY_KEYS);
        if (kind >= 0)
            PUSH(loader->arena, reaction->policies,
                 read_policy(loader, command, (PolicyKind)kind, NULL, node->span));
        return;
    }
    if (!shape_map(loader, node, POLICY_KEYS))
        return;
    EACH (entry, node->entries) {
        int kind = word_index(entry->name, POLICY_KEYS);
        if (kind < 0)
            continue;
        const Yaml *options = shape_get(node, entry->name);
        Policy policy =
            read_policy(loader, command, (PolicyKind)kind, options, span_of_entry(entry));
        reaction->is_per_refusal |= !policy.is_fallback || shape_get(options, "except");
        PUSH(loader->arena, reaction->policies, policy);
    }
    EACH (entry, node->entries)
        check_exceptions(loader, command, shape_get(entry->value, "except"), reaction);
}
