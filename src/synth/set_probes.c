/* Effects on a set of rows: rows that they take, and rows that they just miss. */
#include "synth/probes.h"

typedef struct SetQuestion {
    const Pred *takes;
    const NearMiss *near_miss; /* of the first row; NULL asks that it be taken */
    Preds *variations;         /* if any, the first row shows some of them */
    bool has_own_parents;
} SetQuestion;

static const Formula *rows_are_placed(Terms *terms, const Goal *goal)
{
    const SetQuestion *question = goal->data;
    Solver *solver = terms_solver(terms);
    const TermScope *scope = terms_other_scope(terms, 0);
    if (question->near_miss)
        return near_miss_differs(solver, question->takes, *question->near_miss, scope);
    const Formula *is_taken = formula_pred(solver, question->takes, scope, TRUTH_TRUE);
    if (question->variations)
        return formula_and(solver, is_taken,
                           variations_sought(terms, *question->variations, scope));
    /* A second row that is taken too, and a bystander. */
    for (uint32_t i = 1; i < goal->other_count; i++)
        terms_prefer(terms, formula_pred(solver, question->takes, terms_other_scope(terms, i),
                                         i == 1 ? TRUTH_TRUE : TRUTH_FALSE));
    return is_taken;
}

static bool ask(Script *script, const Outcome *outcome, const Entity *entity, uint32_t rows,
                States states, SetQuestion question)
{
    Goal goal = goal_of_outcome(outcome);
    goal.others = entity;
    goal.other_count = rows;
    goal.other_states = states;
    goal.condition = rows_are_placed;
    goal.data = &question;
    goal.wants_fresh_rows = true;
    goal.wants_own_parents = question.has_own_parents;
    Reached reached;
    if (!goal_reach(script, &goal, &reached))
        return false;
    if (question.variations &&
        !variations_drop_seen(question.variations, &(Env){.arena = script->work->scratch,
                                                          .row = reached.others.items[0]}))
        return false;
    observe_reached(script, &reached, DEPTH_ROWS);
    return true;
}

static const Entity *affected_entity(const Outcome *outcome, const Effect *effect, int affect)
{
    return affect == OWN_EFFECT ? outcome->entity : effect->affects.items[affect].entity;
}

bool probe_taken_row(Script *script, const Outcome *outcome, int affect, States states)
{
    const Effect *effect = model_effect(&script->work->model, outcome);
    SetQuestion question = {.takes = effect_takes_row(script->work->scratch, effect, affect)};
    return ask(script, outcome, affected_entity(outcome, effect, affect), 1, states, question);
}

static void probe_set_effect(Script *script, const Outcome *outcome, const Effect *effect,
                             int affect)
{
    enum { TAKEN_AND_BYSTANDER = 3 };
    Work *work = script->work;
    const Entity *entity = affected_entity(outcome, effect, affect);
    const Transition *transition =
        affect == OWN_EFFECT ? outcome->transition : effect->affects.items[affect].transition;
    States states = transition ? model_move(&work->model, transition)->from : (States){0};
    SetQuestion question = {.takes = effect_takes_row(work->scratch, effect, affect)};
    if (!ask(script, outcome, entity, TAKEN_AND_BYSTANDER, states, question))
        ask(script, outcome, entity, 1, states, question);
    /* A selector that lacks a condition looks complete from inside. */
    if (entity_has_parents(work, entity))
        ask(script, outcome, entity, 1, states,
            (SetQuestion){.takes = question.takes, .has_own_parents = true});
    Preds variations =
        variations_of(work, ROOT_ROW, entity->slots, transition ? SLOT_FIRST_FIELD : SLOT_STATE);
    while (variations.count &&
           ask(script, outcome, entity, 1, states,
               (SetQuestion){.takes = question.takes, .variations = &variations}))
        continue;
    NearMisses misses = near_misses(work->scratch, question.takes);
    EACH (miss, misses) {
        question.near_miss = miss;
        if (near_miss_is_possible(work, question.takes, *miss))
            ask(script, outcome, entity, 1, states, question);
    }
}

void probe_set_effects(Script *script, const Outcome *outcome)
{
    const Effect *effect = model_effect(&script->work->model, outcome);
    if (effect->instances)
        probe_set_effect(script, outcome, effect, OWN_EFFECT);
    for (uint32_t i = 0; i < effect->affects.count; i++)
        probe_set_effect(script, outcome, effect, (int)i);
}
