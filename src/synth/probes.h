/* Further sends in a scenario, each there to tell the model from some rule that is nearly it. A
 * probe that cannot be arranged adds nothing. */
#pragma once

#include "synth/near_miss.h"
#include "synth/observe.h"

typedef struct GuardProbe {
    const Outcome *outcome;
    const Guard *near_miss;
    Side side;

    /* The predicate that changed, if it was one. A row set's is judged on one row. */
    const Pred *part;
    NearMiss part_miss;
    bool comes_first;      /* it needs fewer rows than the branch's own witness leaves behind */
    bool breaks_invariant; /* found by probing */
} GuardProbe;

typedef LIST(GuardProbe) GuardProbes;

GuardProbes guard_probes(Work *work, const Outcome *outcome);
void probe_guard(Script *script, GuardProbe *probe, bool may_break_invariant);
/* A request that both this branch and the next one would take. */
void probe_overlap(Script *script, const Outcome *outcome);
/* The branch, taken with what its guard leaves free set every way. True if some way would break
 * an invariant. */
bool probe_variations(Script *script, const Outcome *outcome, bool may_break_invariant);
/* The same for the row that a row set matches. */
void probe_matched_rows(Script *script, const Outcome *outcome);
/* The same for the row that a reference names. */
void probe_referents(Script *script, const Outcome *outcome);
/* Each flag and variant of the fields from `first` on, each Optional both ways, and each number low
 * and high. */
Preds variations_of(Work *work, Root root, Fields fields, uint32_t first);
/* Prefers them all, and gives the formulas of those that may hold. */
Formulas variations_open(Terms *terms, Preds variations, const TermScope *scope);
/* The same as one formula, that some one holds. */
const Formula *variations_sought(Terms *terms, Preds variations, const TermScope *scope);
/* Drops those that hold, and tells whether any did. */
bool variations_drop_seen(Preds *variations, const Env *env);
/* The branch, taken on a row that holds each Optional field which it leaves alone. */
void probe_kept_fields(Script *script, const Outcome *outcome, const Sent *witness);
/* Look-alike values sent apart, and writes that change the row. */
void probe_values(Script *script, const Outcome *outcome, const Sent *witness);
/* Rows that `instances` and `affects` take, and rows that they just miss. */
void probe_set_effects(Script *script, const Outcome *outcome);
/* One row that the set effect takes, in one of these states. */
bool probe_taken_row(Script *script, const Outcome *outcome, int affect, States states);
/* Fields that no view shows, through the guards that read them. */
void probe_hidden_fields(Script *script, const Outcome *outcome);
/* Writes that only a later state's view shows: takes the row there, and looks. */
void probe_row_later(Script *script, const Sent *sent);
/* A state that no view shows, through the commands that it admits and refuses. */
void probe_hidden_state(Script *script, const Row *row);
/* The goal of a move that is selected, and then refused because of the subject's state. */
Goal goal_of_illegal_move(const Outcome *outcome, const State *state);

/* The outcome whose scenario holds the view's probes; NULL if they need one of their own. */
const Outcome *view_host(Work *work, const View *view);
/* False only if the filter hides every row in this state. */
bool filter_may_show(Arena *arena, const Pred *filter, const View *view, const State *state);
/* None stands for all of them. */
States view_shown_states(Work *work, const View *view);
bool view_may_show(Work *work, const View *view, const State *state);
void probe_view_order(Script *script, const View *view, const char *scenario);
void probe_view_rows(Script *script, const View *view);
/* Arranges one row that the view shows. */
bool reach_shown_row(const Script *script, const View *view, Reached *reached);
