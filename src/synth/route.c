#include "synth/route.h"

static Sender find_sender(const Model *model, const Component *scope, const Command *command)
{
    if (scope && !component_handles(scope, command))
        return (Sender){.is_withheld = true};
    Actors holders = model_holders(model, command);
    EACH (holder, holders)
        if (!(*holder)->is_system)
            return (Sender){.actor = *holder};
    if (holders.count)
        return (Sender){
            .actor = holders.items[0], .is_system = true, .is_withheld = !command->subject_input};
    return (Sender){.is_withheld = command->is_served && model->spec->actors.count > 0};
}

typedef struct SenderFact {
    Fact fact;
    const Component *scope;
    const Command *command;
    Sender sender;
} SenderFact;

static bool sender_holds(const Fact *fact, const Model *model, Arena *arena)
{
    (void)arena;
    const SenderFact *kept = (const SenderFact *)fact;
    Sender sender = find_sender(model, kept->scope, kept->command);
    return sender.actor == kept->sender.actor && sender.is_system == kept->sender.is_system &&
           sender.is_withheld == kept->sender.is_withheld;
}

Sender route_sender(Work *work, const Command *command)
{
    uint32_t begun = work_begin_fact(work);
    SenderFact fact = {{sender_holds}, work->options.component, command, {0}};
    fact.sender = find_sender(&work->model, fact.scope, command);
    if (work_records(work))
        work_end_fact(work, begun, &CLONE(work->arena, SenderFact, &fact)->fact);
    return fact.sender;
}

typedef struct GrantFact {
    Fact fact;
    const Actor *actor;
    const Command *command;
    bool is_granted;
} GrantFact;

static bool grant_holds(const Fact *fact, const Model *model, Arena *arena)
{
    (void)arena;
    const GrantFact *kept = (const GrantFact *)fact;
    return model_grants(model, kept->actor, kept->command) == kept->is_granted;
}

bool route_grants(Work *work, const Actor *actor, const Command *command)
{
    uint32_t begun = work_begin_fact(work);
    GrantFact fact = {{grant_holds}, actor, command, model_grants(&work->model, actor, command)};
    if (work_records(work))
        work_end_fact(work, begun, &CLONE(work->arena, GrantFact, &fact)->fact);
    return fact.is_granted;
}

typedef struct Router {
    Arena *arena;
    const Model *model;
    const Component *scope;
    RouteQuery query;
} Router;

enum { UNUSABLE = 1 << 10 };

/* Lower is plainer: a route prefers what needs no forcing, no set of rows and no waiting. */
static unsigned awkwardness(const Router *router, const Outcome *outcome, bool acts_on_set)
{
    EACH (banned, router->query.banned)
        if (*banned == outcome)
            return UNUSABLE;
    Sender sender = find_sender(router->model, router->scope, outcome->command);
    if (sender.is_withheld)
        return UNUSABLE;
    return (sender.is_system ? 4U : 0) + (acts_on_set ? 2U : 0) +
           (outcome->selector == SELECTOR_EXTERNAL ? 1U : 0);
}

int route_affect_performing(const Model *model, const Outcome *outcome, const Transition *moved)
{
    if (outcome->transition == moved)
        return OWN_EFFECT;
    const Effect *effect = model_effect(model, outcome);
    EACH (affect, effect->affects)
        if (affect->transition == moved)
            return (int)(affect - effect->affects.items);
    return OWN_EFFECT;
}

static bool find_performer(const Router *router, const Transition *transition, Leg *leg)
{
    unsigned best = UNUSABLE;
    EACH (outcome, transition->performers) {
        bool acts_on_set = (*outcome)->transition != transition || !(*outcome)->instance_input;
        unsigned rank = awkwardness(router, *outcome, acts_on_set);
        if (rank >= best)
            continue;
        best = rank;
        leg->outcome = *outcome;
        if (rank == 0)
            break;
    }
    if (best == UNUSABLE)
        return false;
    leg->affect = route_affect_performing(router->model, leg->outcome, transition);
    return true;
}

static int affect_creating(const Model *model, const Outcome *outcome, const Entity *entity)
{
    const Effect *effect = model_effect(model, outcome);
    EACH (affect, effect->affects)
        if (affect->entity == entity && affect->each && affect->action == ACTION_UPDATES)
            return (int)(affect - effect->affects.items);
    return OWN_EFFECT;
}

/* Per state, the plainest creation that starts a row there. */
static Leg *find_creations(const Router *router)
{
    const Entity *entity = router->query.entity;
    Leg *creations = NEW_ARRAY(router->arena, Leg, entity->states.count);
    unsigned *ranks = NEW_ARRAY(router->arena, unsigned, entity->states.count);
    EACH (creator, entity->creators) {
        if (router->query.creator && router->query.creator != *creator)
            continue;
        bool is_own = (*creator)->action == ACTION_CREATES && (*creator)->entity == entity;
        unsigned rank = awkwardness(router, *creator, !is_own);
        if (rank == UNUSABLE)
            continue;
        Leg leg = {*creator, is_own ? OWN_EFFECT : affect_creating(router->model, *creator, entity),
                   NULL, is_own ? model_effect(router->model, *creator)->into : entity->initial};
        uint32_t state = leg.to->index;
        if (!creations[state].outcome || rank < ranks[state]) {
            creations[state] = leg;
            ranks[state] = rank;
        }
    }
    return creations;
}

/* Works back from the goals. `onward` holds, for each state found, its next leg towards them. */
static const State *search_back(const Router *router, const Leg *creations, Leg *onward)
{
    const Entity *entity = router->query.entity;
    States goals = router->query.goals;
    bool *is_found = NEW_ARRAY(router->arena, bool, entity->states.count);
    States queue = {NEW_ARRAY(router->arena, const State *, entity->states.count), 0,
                    entity->states.count};
    if (goals.count == 0) {
        is_found[entity->initial->index] = true;
        PUSH(router->arena, queue, entity->initial);
        goals = entity->states;
    }
    EACH (goal, goals)
        if (!is_found[(*goal)->index]) {
            is_found[(*goal)->index] = true;
            PUSH(router->arena, queue, *goal);
        }
    for (uint32_t next = 0, checked = 0; next < queue.count; next++) {
        for (; checked < queue.count; checked++) {
            const State *state = queue.items[checked];
            if (creations ? creations[state->index].outcome != NULL : state == router->query.from)
                return state;
        }
        Transitions arrivals = model_arrivals(router->model, queue.items[next]);
        EACH (transition, arrivals) {
            Leg leg = {.to = queue.items[next]};
            const Move *move = model_move(router->model, *transition);
            EACH (from, move->from) {
                if (is_found[(*from)->index])
                    continue;
                if (!leg.outcome && !find_performer(router, *transition, &leg))
                    break;
                leg.from = *from;
                onward[(*from)->index] = leg;
                is_found[(*from)->index] = true;
                PUSH(router->arena, queue, *from);
            }
        }
    }
    return NULL;
}

static bool find_legs(const Router *router, Legs *legs)
{
    const Leg *creations = router->query.from ? NULL : find_creations(router);
    Leg *onward = NEW_ARRAY(router->arena, Leg, router->query.entity->states.count);
    const State *state = search_back(router, creations, onward);
    *legs = (Legs){0};
    if (!state)
        return false;
    if (creations)
        PUSH(router->arena, *legs, creations[state->index]);
    for (; onward[state->index].outcome; state = onward[state->index].to)
        PUSH(router->arena, *legs, onward[state->index]);
    return true;
}

typedef struct RouteFact {
    Fact fact;
    const Component *scope;
    RouteQuery query;
    bool is_found;
    Legs legs;
} RouteFact;

static bool route_holds(const Fact *fact, const Model *model, Arena *arena)
{
    const RouteFact *kept = (const RouteFact *)fact;
    Legs legs;
    if (find_legs(&(Router){arena, model, kept->scope, kept->query}, &legs) != kept->is_found ||
        legs.count != kept->legs.count)
        return false;
    for (uint32_t i = 0; i < legs.count; i++) {
        Leg now = legs.items[i];
        Leg then = kept->legs.items[i];
        if (now.outcome != then.outcome || now.affect != then.affect || now.from != then.from ||
            now.to != then.to)
            return false;
    }
    return true;
}

bool route_find(Work *work, RouteQuery query, Legs *legs)
{
    uint32_t begun = work_begin_fact(work);
    Router router = {work->solving, &work->model, work->options.component, query};
    bool is_found = find_legs(&router, legs);
    if (work_records(work)) {
        RouteFact *fact = NEW(work->arena, RouteFact);
        *fact = (RouteFact){{route_holds}, router.scope, query, is_found, *legs};
        UNSHARE(work->arena, fact->query.goals);
        UNSHARE(work->arena, fact->query.banned);
        UNSHARE(work->arena, fact->legs);
        work_end_fact(work, begun, &fact->fact);
    }
    return is_found;
}
