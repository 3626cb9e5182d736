/* Turns what the interpreter answers into claims. Nothing that it tracks as open is claimed. */
#pragma once

#include "synth/goal.h"

typedef enum Depth {
    DEPTH_ANSWER,  /* the outcome, error, events and response */
    DEPTH_CHANGES, /* and, if any row changed, enough views to show every field once */
    DEPTH_ROWS,    /* the same, changed or not */
    DEPTH_ALL_VIEWS,
} Depth;

/* Claims what follows the latest send. `also` are further rows to look at. */
void observe_sent(Script *script, Depth depth, Rows also);
/* Takes over the planner's script, and claims what follows its last request. */
void observe_reached(Script *script, const Reached *reached, Depth depth);
/* The rows that differ from `before`, and those that the request was about. */
void observe_rows(Script *script, World before, const Request *request, Depth depth, Rows also);
/* How often the event has been published in the whole scenario, if that is certain. */
void observe_publications(Script *script, const Event *event);

/* The guarded branch that selection consults just before (-1) or after (1) this one, or NULL. */
const Outcome *neighbour_branch(Work *work, const Outcome *outcome, int direction);

enum { FOCUS_LIMIT = 6 };

/* `focus` are rows, present or gone, whose place in each view is claimed. `hints` supplies
 * parameters by name where no row does. */
void observe_entity(Script *script, const Entity *entity, Rows focus, const Value *hints,
                    bool uses_all_views);
/* False if the model does not determine the read. */
bool observe_view(Script *script, const View *view, const Value *params, Rows focus);
/* Parameters under which the view shows the row, if any do. `row` may be NULL. */
const Value *observe_params(const Script *script, const View *view, const Row *row,
                            const Value *hints);
void observe_read(Script *script, const View *view, const Value *params,
                  const Expectation *const *expectations, size_t count);
void observe_as(Script *script, const Actor *reader);
