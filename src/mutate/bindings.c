/* binding-mapping, binding-condition and binding-policy. */
#include "mutate/classes.h"
#include "mutate/predicates.h"
#include "mutate/sources.h"

#include <stdlib.h>

void find_binding_mappings(SiteSearch *search)
{
    SourcePlaces places = {0};
    EACH (binding, search->spec->bindings) {
        SourcePlace base = {.site = site_at_binding(*binding), .rule = &(*binding)->reaction};
        source_places_add(search, &places, base, model_reaction(search->model, *binding)->mapping,
                          true);
    }
    EACH (place, places)
        mutate_source(search, place);
}

void find_binding_conditions(SiteSearch *search)
{
    EACH (binding, search->spec->bindings)
        mutate_selector(search,
                        &(PredPlace){site_at_binding(*binding), &(*binding)->reaction, "where",
                                     model_reaction(search->model, *binding)->where});
}

const char *policy_key(PolicyKind kind)
{
    switch (kind) {
    case POLICY_DROP:
        return "drop";
    case POLICY_RETRY:
        return "retry";
    case POLICY_ESCALATE:
        return "escalate";
    }
    abort();
}

static const char *policy_display(Arena *arena, const Policy *policy)
{
    if (policy->kind == POLICY_RETRY && policy->attempts)
        return arena_format(arena, "retry: {attempts: %lld}", (long long)policy->attempts);
    if (policy->kind == POLICY_ESCALATE)
        return arena_format(arena, "escalate: {emits: %s}", policy->escalation->name);
    return policy_key(policy->kind);
}

static bool has_retry(const Reaction *reaction)
{
    EACH (policy, reaction->policies)
        if (policy->kind == POLICY_RETRY)
            return true;
    return false;
}

/* Always towards a retry, or another count of them: `drop` promises least, so a mutant that drops
 * would only be looser. */
static void change_policy(SiteSearch *search, const Binding *binding, uint32_t position)
{
    const Reaction *original = model_reaction(search->model, binding);
    const Policy *old = &original->policies.items[position];
    const char *before = policy_display(search->arena, old);
    Site site = site_below(search, site_at_binding(binding), "%s", policy_key(old->kind));
    site.span = old->span;
    if (old->kind != POLICY_RETRY && has_retry(original)) {
        search_add_unmutated(search, site, "no_other_policy",
                             "`%s` cannot become `retry`, which takes other refusals already",
                             before);
        return;
    }
    Reaction *reaction = CLONE(search->arena, Reaction, original);
    UNSHARE(search->arena, reaction->policies);
    Policy *policy = &reaction->policies.items[position];
    if (old->kind == POLICY_RETRY)
        policy->attempts = old->attempts == 2 ? 3 : old->attempts ? old->attempts - 1 : 2;
    policy->kind = POLICY_RETRY;
    policy->escalation = NULL;
    search_add_mutant(search, site, search_patch(search, &binding->reaction, reaction),
                      "`%s` becomes `%s`", before, policy_display(search->arena, policy));
}

static bool can_refuse(const Command *command)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->is_refusal)
            return true;
    return false;
}

void find_binding_policies(SiteSearch *search)
{
    EACH (binding, search->spec->bindings) {
        uint32_t count = model_reaction(search->model, *binding)->policies.count;
        for (uint32_t i = 0; i < count && can_refuse((*binding)->command); i++)
            change_policy(search, *binding, i);
    }
}
