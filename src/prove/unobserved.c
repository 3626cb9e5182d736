/* Edits that change a stored value, where nothing can show it or nothing can hold a target to it.
 */
#include "model/print.h"
#include "prove/situation.h"
#include "synth/probes.h"

typedef struct Rewrite {
    const Entity *entity; /* NULL unless the edit changes one write and nothing else */
    const Field *slot;
    bool is_own; /* of the outcome's own `sets` */
    bool is_dropped;
} Rewrite;

static unsigned find_rewrites(Assignments before, Assignments after, const Entity *entity,
                              bool is_own, Rewrite *rewrite)
{
    unsigned count = 0;
    EACH (old, before) {
        const Assignment *new = assignments_find(after, old->target->name);
        if (new &&source_equal(old->source, new->source))
            continue;
        *rewrite = (Rewrite){entity, old->target, is_own, new == NULL};
        count++;
    }
    return count;
}

static Rewrite rewrite_of(const Prover *prover, const Site *site)
{
    Edit edit = site->patch.items[0];
    if (edit.rule->kind != RULE_EFFECT)
        return (Rewrite){0};
    const Outcome *outcome = edit.rule->owner;
    const Effect *before = model_effect(&prover->model, outcome);
    const Effect *after = edit.replacement;
    Rewrite rewrite = {0};
    unsigned count = find_rewrites(before->sets, after->sets, outcome->entity, true, &rewrite);
    for (uint32_t i = 0; i < before->affects.count && i < after->affects.count; i++)
        count += find_rewrites(before->affects.items[i].sets, after->affects.items[i].sets,
                               before->affects.items[i].entity, false, &rewrite);
    return count == 1 && rewrite.slot->index != SLOT_IDENTITY ? rewrite : (Rewrite){0};
}

/* Judged on the filter alone, and not on which rows can exist: the mutant's rows are not known. */
static bool hides_state(Arena *arena, const Prover *prover, const View *view, const State *state)
{
    return !filter_may_show(arena, model_filter(&prover->model, view), view, state);
}

static const char *remedy(Arena *arena, const Prover *prover, const Entity *entity,
                          const Field *slot, const State *state)
{
    EACH (view, entity->views)
        if (!(*view)->is_aggregate && (!state || !hides_state(arena, prover, *view, state)))
            return arena_format(
                arena, "no view shows `%s` of `%s` after this; add `%s` to the fields of `%s`",
                slot->name, entity->name, slot->name, (*view)->name);
    return arena_format(
        arena, "no view shows `%s` of `%s` after this; add a view of `%s` with the field `%s`",
        slot->name, entity->name, entity->name, slot->name);
}

static const State *arrival(const Model *model, const Outcome *outcome)
{
    if (outcome->action == ACTION_CREATES)
        return model_effect(model, outcome)->into;
    return outcome->transition ? model_move(model, outcome->transition)->to : NULL;
}

static const char *unobserved_write(Arena *arena, const Prover *prover, const Outcome *outcome,
                                    Rewrite rewrite)
{
    const FieldUse *use = prover_use(prover, rewrite.entity, rewrite.slot->index);
    if (use->is_read_by_rule || use->is_shown_elsewhere)
        return NULL;
    const bool *is_possible =
        rewrite.is_own ? prover_states_after(arena, prover, outcome, rewrite.slot) : NULL;
    EACH (view, use->views)
        EACH (state, rewrite.entity->states)
            if ((!is_possible || is_possible[(*state)->index]) &&
                !hides_state(arena, prover, *view, *state))
                return NULL;
    return remedy(arena, prover, rewrite.entity, rewrite.slot,
                  rewrite.is_own ? arrival(&prover->model, outcome) : NULL);
}

static bool filter_treats_alike(Arena *arena, const Prover *prover, const View *view,
                                const State *left, const State *right)
{
    EACH (column, view->columns)
        if (column->where || column->expr || (column->slot && column->slot->index == SLOT_STATE))
            return false;
    Situation *situation = situation_new(arena, prover, NULL);
    Solver *solver = situation->solver;
    const Field *slot = &view->source->slots.items[SLOT_STATE];
    const State *states[] = {left, right};
    Truths truths[COUNT_OF(states)];
    const Term **slots = NEW_ARRAY(arena, const Term *, view->source->slots.count);
    EACH (field, view->source->slots)
        slots[field->index] = term_variable(solver, field->type, NULL, SPELL_LITERAL);
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        slots[SLOT_STATE] = term_constant(solver, slot->type, states[i]->value);
        FreeRow row = {
            situation,
            view->source,
            formula_constant(true),
            arena_copy(arena, (const void *)slots, view->source->slots.count * sizeof *slots),
            {0}};
        truths[i] = situation_pred(situation, model_filter(&prover->model, view),
                                   CLONE(arena, FreeRow, &row));
    }
    const Formula *is_lost = truths_differ(solver, truths[0], truths[1], SIDE_TRUE);
    return situation_excludes(
        situation,
        formula_or(solver, is_lost, truths_differ(solver, truths[1], truths[0], SIDE_TRUE)));
}

/* Two states that admit the same moves, and that no rule or view tells apart. */
static const char *unobserved_state(Arena *arena, const Prover *prover, const Entity *entity,
                                    const State *left, const State *right)
{
    const FieldUse *use = prover_use(prover, entity, SLOT_STATE);
    if (left == right || use->is_read_by_rule || use->is_shown_elsewhere)
        return NULL;
    EACH (transition, entity->transitions) {
        States from = model_move(&prover->model, *transition)->from;
        if (states_contain(from, left) != states_contain(from, right))
            return NULL;
    }
    EACH (view, use->views)
        if (!(hides_state(arena, prover, *view, left) &&
              hides_state(arena, prover, *view, right)) &&
            !filter_treats_alike(arena, prover, *view, left, right))
            return NULL;
    return remedy(arena, prover, entity, &entity->slots.items[SLOT_STATE], left);
}

const char *prove_unobserved(Arena *arena, const Prover *prover, const Site *site)
{
    Edit edit = site->patch.items[0];
    if (edit.rule->kind == RULE_MOVE) {
        const Transition *transition = edit.rule->owner;
        return unobserved_state(arena, prover, transition->entity,
                                model_move(&prover->model, transition)->to,
                                ((const Move *)edit.replacement)->to);
    }
    if (edit.rule->kind != RULE_EFFECT)
        return NULL;
    const Outcome *outcome = edit.rule->owner;
    const Effect *before = model_effect(&prover->model, outcome);
    const Effect *after = edit.replacement;
    if (before->into != after->into)
        return unobserved_state(arena, prover, outcome->entity, before->into, after->into);
    Rewrite rewrite = rewrite_of(prover, site);
    return rewrite.entity ? unobserved_write(arena, prover, outcome, rewrite) : NULL;
}

static bool can_precede(Arena *arena, const Prover *prover, const Outcome *writer,
                        const Outcome *outcome, const Field *slot)
{
    const Assignment *write = writer == outcome || writer->entity != outcome->entity
                                  ? NULL
                                  : prover_write(prover, writer, slot);
    if (!write || write->source->kind == SOURCE_GENERATED)
        return false;
    if (!outcome->transition)
        return true;
    const bool *is_possible = prover_states_after(arena, prover, writer, slot);
    EACH (from, model_move(&prover->model, outcome->transition)->from)
        if (is_possible[(*from)->index])
            return true;
    return false;
}

static const char *looser_guard(Arena *arena, const Prover *prover, const Outcome *outcome,
                                const Guard *edited)
{
    Situation *situation = situation_new(arena, prover, outcome->command);
    Truths original = situation_guard(situation, outcome, model_guard(&prover->model, outcome));
    Truths mutant = situation_guard(situation, outcome, edited);
    solver_require(situation->solver, situation_consults(situation, outcome));
    if (!situation_excludes(situation,
                            truths_differ(situation->solver, mutant, original, SIDE_EITHER)))
        return NULL;
    return arena_format(
        arena,
        "the edited guard of `%s/%s` differs only by reading an absent value, where "
        "it leaves the answer open and no target can be wrong about it",
        outcome->command->name, outcome->name);
}

const char *prove_looser(Arena *arena, const Prover *prover, const Site *site)
{
    Edit edit = site->patch.items[0];
    if (edit.rule->kind == RULE_GUARD)
        return looser_guard(arena, prover, edit.rule->owner, edit.replacement);
    Rewrite rewrite = rewrite_of(prover, site);
    if (!rewrite.entity || !rewrite.is_dropped || !rewrite.is_own ||
        prover_use(prover, rewrite.entity, rewrite.slot->index)->is_written_in_set)
        return NULL;
    const Outcome *outcome = edit.rule->owner;
    Outcomes groups[] = {rewrite.entity->creators, rewrite.entity->writers[rewrite.slot->index]};
    for (size_t i = 0; outcome->action != ACTION_CREATES && i < COUNT_OF(groups); i++)
        EACH (writer, groups[i])
            if (can_precede(arena, prover, *writer, outcome, rewrite.slot))
                return NULL;
    return arena_format(
        arena,
        "nothing fixes `%s` before `%s/%s`, so without this write its value is open and no "
        "target can be wrong about it; give it a value where `%s` is created",
        rewrite.slot->name, outcome->command->name, outcome->name, rewrite.entity->name);
}
