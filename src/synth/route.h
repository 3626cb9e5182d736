/* Who may send a command, and the shortest way through a lifecycle. */
#pragma once

#include "synth/work.h"

typedef struct Sender {
    const Actor *actor; /* NULL where the command needs none */
    bool is_system;     /* the system issues it, so a scenario can only wait for it */
    bool is_withheld;   /* nobody may send it, or it lies outside the component */
} Sender;

Sender route_sender(Work *work, const Command *command);
bool route_grants(Work *work, const Actor *actor, const Command *command);

enum { OWN_EFFECT = -1 };

int route_affect_performing(const Model *model, const Outcome *outcome, const Transition *moved);

typedef struct Leg {
    const Outcome *outcome;
    int affect;        /* the entry of `affects` that acts on the row, or OWN_EFFECT */
    const State *from; /* NULL for the creation */
    const State *to;
} Leg;

typedef LIST(Leg) Legs;

typedef struct RouteQuery {
    const Entity *entity;
    const State *from;      /* NULL starts with a creation */
    const Outcome *creator; /* NULL is any */
    States goals;           /* none is any */
    Outcomes banned;
} RouteQuery;

/* False if no outcome that can be sent leads there. */
bool route_find(Work *work, RouteQuery query, Legs *legs);
