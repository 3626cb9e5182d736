/* Turns what the interpreter answers into claims. Nothing that it tracks as open is claimed. */
#pragma once

#include "synth/goal.h"

typedef enum Depth {
    DEPTH_ANSWER, /* the outcome, error, events and response */
    /* And of each row that changed, what was written. Claiming no more keeps a scenario the same
     * when only the commands that arranged it are edited, so that a target runs it once. */
    DEPTH_WRITES,
    DEPTH_ROWS, /* whole rows, in enough views to show every field once; or that none changed */
    DEPTH_ALL_VIEWS,
} Depth;

/* Takes over the planner's script, and claims what follows its last request. */
void observe_reached(Script *script, const Reached *reached, Depth depth);
/* The rows that differ from `before`. */
void observe_changes(Script *script, World before);

/* A read that is to be repeated after a request that changes nothing. */
typedef struct Snapshot {
    const View *view;
    const Value *params;
    Rows focus;
    bool is_taken; /* else the rows are claimed instead */
    uint32_t most_rows;
} Snapshot;

typedef LIST(Snapshot) Snapshots;

/* Of the rows that the request is about. */
Snapshots observe_snapshots(Script *script, const Request *request);
void observe_unchanged(Script *script, Snapshots snapshots);
/* How often the event has been published in the whole scenario, if that is certain. */
void observe_publications(Script *script, const Event *event);

enum { FOCUS_LIMIT = 6 };

typedef enum Manner {
    MANNER_CLAIM,
    MANNER_SNAPSHOT,
    /* Waits until views that lag show the rows, as a stale read would pass for their absence. */
    MANNER_CATCH_UP,
} Manner;

typedef struct Look {
    Manner manner;
    const Entity *entity;
    Rows focus;          /* rows, present or gone, whose place in each view is claimed */
    const bool *claimed; /* per slot; NULL is all of them */
    const Value *hints;  /* supplies parameters by name where no row does */
    bool uses_all_views;
    Snapshots *snapshots;
} Look;

void observe_entity(Script *script, const Look *look);
/* False if the model does not determine the read. */
bool observe_view(Script *script, const View *view, const Value *params, Rows focus);
/* Parameters under which the view shows the row, if any do. `row` may be NULL. */
const Value *observe_params(const Script *script, const View *view, const Row *row,
                            const Value *hints);
void observe_read(Script *script, const View *view, const Value *params,
                  const Expectation *const *expectations, size_t count);
void observe_as(Script *script, const Actor *reader);
