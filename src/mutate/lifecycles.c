/* from-drop, transition-to and create-state. */
#include "check/check.h"
#include "mutate/classes.h"

static const char *state_list(Arena *arena, States states)
{
    Strings names = {0};
    EACH (state, states)
        PUSH(arena, names, (*state)->name);
    strings_sort(&names);
    return strings_join(arena, names, ", ");
}

/* Without a `wrong_state` outcome no scenario asks what a dropped state answers. */
static bool has_wrong_state_performer(const Transition *transition)
{
    EACH (performer, transition->performers) {
        if ((*performer)->transition != transition)
            continue;
        EACH (sibling, (*performer)->command->outcomes)
            if ((*sibling)->selector == SELECTOR_WRONG_STATE)
                return true;
    }
    return false;
}

static void drop_each_start(SiteSearch *search, const Transition *transition)
{
    Arena *arena = search->arena;
    const Move *original = model_move(search->model, transition);
    if (original->from.count < 2 || !has_wrong_state_performer(transition))
        return;
    Site site = site_at_transition(search, transition);
    const char *before = state_list(arena, original->from);
    EACH (dropped, original->from) {
        Move *move = NEW(arena, Move);
        move->to = original->to;
        EACH (state, original->from)
            if (*state != *dropped)
                PUSH(arena, move->from, *state);
        search_add_mutant(search, site_below(search, site, "%s", (*dropped)->name),
                          search_patch(search, &transition->move, move),
                          "`from: [%s]` becomes `from: [%s]`", before,
                          state_list(arena, move->from));
    }
}

void find_from_drops(SiteSearch *search)
{
    EACH (entity, search->spec->entities)
        EACH (transition, (*entity)->transitions)
            drop_each_start(search, *transition);
}

/* By state index: the arrivals that leave no state unreachable. NULL if all do. Validating each
 * state in turn instead would cost the cube of a long lifecycle. */
static const bool *connected_targets(Arena *arena, const Model *model, const Transition *transition)
{
    const Entity *entity = transition->entity;
    const State *old = model_move(model, transition)->to;
    bool *leads_on = NEW_ARRAY(arena, bool, entity->states.count);
    if (old != entity->initial && model_arrivals(model, old).count == 1)
        return leads_on;
    Edit removal = {&transition->move, &(Move){.to = old}};
    Model without = {.spec = model->spec, .patch = {.items = &removal, .count = 1}};
    if (lifecycle_reachable(arena, &without, entity)[old->index])
        return NULL;
    States found = {0};
    PUSH(arena, found, old);
    for (uint32_t i = 0; i < found.count; i++) {
        Transitions arrivals = model_arrivals(model, found.items[i]);
        EACH (arrival, arrivals) {
            States from = model_move(&without, *arrival)->from;
            EACH (state, from) {
                if (!leads_on[(*state)->index])
                    PUSH(arena, found, *state);
                leads_on[(*state)->index] = true;
            }
        }
    }
    return leads_on;
}

static void retarget(SiteSearch *search, Arena *scratch, const Transition *transition)
{
    const Move *original = model_move(search->model, transition);
    const bool *is_connected = connected_targets(scratch, search->model, transition);
    Site site = site_at_transition(search, transition);
    const char *code = "ESS-ENTITY-011";
    EACH (state, transition->entity->states) {
        if (*state == original->to || (is_connected && !is_connected[(*state)->index]))
            continue;
        Move *move = CLONE(search->arena, Move, original);
        move->to = *state;
        site.patch = search_patch(search, &transition->move, move);
        const Diag *refusal = mutant_refusal(scratch, search->spec, &site);
        if (!refusal) {
            search_add_mutant(search, site, site.patch, "`to: %s` becomes `to: %s`",
                              original->to->name, (*state)->name);
            return;
        }
        code = refusal->code;
    }
    site.patch = (Patch){0};
    search_add_unmutated(search, site, "no_admissible_state",
                         "`%s` has `to: %s`, and any other state is refused (%s)", site.id,
                         original->to->name, code);
}

void find_transition_targets(SiteSearch *search)
{
    EACH (entity, search->spec->entities) {
        if ((*entity)->states.count < 2)
            continue;
        EACH (transition, (*entity)->transitions) {
            arena_reset(&search->scratch);
            retarget(search, &search->scratch, *transition);
        }
    }
}

/* Best one that the row can still leave, so that the rest of the suite stands. */
static const State *other_state(const Entity *entity, const State *old)
{
    const State *terminal = NULL;
    EACH (state, entity->states) {
        if (*state == old)
            continue;
        if (!(*state)->is_terminal)
            return *state;
        terminal = terminal ? terminal : *state;
    }
    return terminal;
}

void find_creation_states(SiteSearch *search)
{
    EACH (item, search->spec->outcomes) {
        const Outcome *outcome = *item;
        if (outcome->action != ACTION_CREATES || outcome->entity->states.count < 2)
            continue;
        const Effect *original = model_effect(search->model, outcome);
        Effect *effect = CLONE(search->arena, Effect, original);
        effect->into = other_state(outcome->entity, original->into);
        search_add_mutant(search, site_at_outcome(search, outcome),
                          search_patch(search, &outcome->effect, effect),
                          "`into: %s` becomes `into: %s`", original->into->name,
                          effect->into->name);
    }
}
