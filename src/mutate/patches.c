/* Copies of a rule that differ in one predicate or one assignment, and share the rest. */
#include "mutate/search.h"

static bool exchange(const Pred **member, const Pred *old, const Pred *new)
{
    if (*member != old)
        return false;
    *member = new;
    return true;
}

static const Guard *guard_with(Arena *arena, const Guard *original, const Pred *old,
                               const Pred *new)
{
    Guard *guard = CLONE(arena, Guard, original);
    if (exchange(&guard->when, old, new) || exchange(&guard->subject, old, new))
        return guard;
    if (guard->row_set) {
        RowSet *rows = CLONE(arena, RowSet, guard->row_set);
        guard->row_set = rows;
        if (exchange(&rows->where, old, new) || exchange(&rows->forall, old, new))
            return guard;
    }
    UNSHARE(arena, guard->related);
    EACH (test, guard->related)
        if (exchange(&test->predicate, old, new))
            break;
    return guard;
}

static const Effect *effect_with(Arena *arena, const Effect *original, const Pred *old,
                                 const Pred *new)
{
    Effect *effect = CLONE(arena, Effect, original);
    if (exchange(&effect->instances, old, new))
        return effect;
    UNSHARE(arena, effect->affects);
    EACH (affect, effect->affects)
        if (exchange(&affect->where, old, new))
            break;
    return effect;
}

Patch patch_predicate(SiteSearch *search, const Rule *rule, const Pred *old, const Pred *new)
{
    const void *original = model_read(search->model, rule);
    if (rule->kind == RULE_GUARD)
        return search_patch(search, rule, guard_with(search->arena, original, old, new));
    if (rule->kind == RULE_EFFECT)
        return search_patch(search, rule, effect_with(search->arena, original, old, new));
    if (rule->kind == RULE_FILTER)
        return search_patch(search, rule, new);
    Reaction *reaction = CLONE(search->arena, Reaction, original);
    reaction->where = new;
    return search_patch(search, rule, reaction);
}

/* False, leaving the list alone, if `old` is not in it. */
static bool reassign(Arena *arena, Assignments *assignments, const Assignment *old,
                     const Source *source)
{
    for (uint32_t i = 0; i < assignments->count; i++) {
        const Assignment *assignment = &assignments->items[i];
        if (assignment != old) {
            Source nested = *assignment->source;
            if (!reassign(arena, &nested.members, old, source))
                continue;
            source = CLONE(arena, Source, &nested);
        }
        UNSHARE(arena, *assignments);
        assignments->items[i].source = source;
        if (!source)
            for (assignments->count--; i < assignments->count; i++)
                assignments->items[i] = assignments->items[i + 1];
        return true;
    }
    return false;
}

Patch patch_assignment(SiteSearch *search, const Rule *rule, const Assignment *old,
                       const Source *source)
{
    Arena *arena = search->arena;
    const void *original = model_read(search->model, rule);
    if (rule->kind == RULE_EFFECT) {
        Effect *effect = CLONE(arena, Effect, original);
        if (!reassign(arena, &effect->sets, old, source)) {
            UNSHARE(arena, effect->affects);
            EACH (affect, effect->affects)
                reassign(arena, &affect->sets, old, source);
        }
        return search_patch(search, rule, effect);
    }
    if (rule->kind == RULE_RESULT) {
        Result *result = CLONE(arena, Result, original);
        reassign(arena, &result->error_payload, old, source);
        UNSHARE(arena, result->emits);
        /* Two emissions of one event share its `payload` entry. */
        EACH (emission, result->emits)
            reassign(arena, &emission->payload, old, source);
        return search_patch(search, rule, result);
    }
    Reaction *reaction = CLONE(arena, Reaction, original);
    reassign(arena, &reaction->mapping, old, source);
    return search_patch(search, rule, reaction);
}
