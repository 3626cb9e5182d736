/* A test of a related row that lacks a part looks complete from inside, so the row that it reads
 * varies, on each side of the test. */
#include "synth/probes.h"

typedef struct Referent {
    const Guard *guard;
    Via via;
    Truth truth;
    Preds variations;
} Referent;

static const Formula *referent_varies(Terms *terms, const Goal *goal)
{
    const Referent *referent = goal->data;
    const TermScope *row = terms_referent_scope(terms, referent->via);
    if (!row)
        return formula_constant(false);
    const Formula *is_decided =
        terms_guard(terms_scope(terms), goal->guide, referent->guard, referent->truth);
    if (goal->wants_own_parents)
        return is_decided;
    return formula_and(terms_solver(terms), is_decided,
                       variations_sought(terms, referent->variations, row));
}

static void vary_referent(Script *script, const Outcome *outcome, Referent referent)
{
    Arena *scratch = script->work->scratch;
    const Entity *entity = referent.via.entity;
    referent.variations = variations_of(script->work, ROOT_ROW, entity->slots, SLOT_STATE);
    Goal goal = {.command = outcome->command,
                 .guide = outcome,
                 .only_reaches = true,
                 .condition = referent_varies,
                 .data = &referent,
                 .is_speculative = true};
    Reached reached;
    Goal apart = goal;
    apart.wants_fresh_rows = apart.wants_own_parents = true;
    if (entity_has_parents(script->work, entity) && goal_reach(script, &apart, &reached))
        observe_reached(script, &reached, DEPTH_ANSWER);
    while (referent.variations.count && goal_reach(script, &goal, &reached)) {
        const Sent *sent = reached.after.sent;
        const Value *identity = value_member(sent->request.input, referent.via.path->head);
        Env env = {.arena = scratch, .row = store_find(sent->before.store, entity, identity)};
        if (!variations_drop_seen(&referent.variations, &env))
            return;
        observe_reached(script, &reached, DEPTH_ANSWER);
    }
}

void probe_referents(Script *script, const Outcome *outcome)
{
    if (outcome->selector != SELECTOR_RELATED)
        return;
    const Guard *guard = model_guard(&script->work->model, outcome);
    EACH (test, guard->related)
        for (Truth truth = TRUTH_FALSE;
             test->predicate && test->via.path->root == ROOT_INPUT && truth <= TRUTH_TRUE; truth++)
            vary_referent(script, outcome, (Referent){guard, test->via, truth, {0}});
}
