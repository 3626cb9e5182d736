/* Executes a model. Every function is pure: it takes a world and gives a new one, so synthesis can
 * branch and replay. A rule is read only when execution reaches it. */
#pragma once

#include "model/eval.h"
#include "model/model.h"

/* How the choices that a specification leaves open are made. */
typedef enum Choices {
    CHOICES_USUAL,
    CHOICES_CONTRARY, /* each one differently: identities, generated and unwritten values, ties */
    CHOICES_TRACKED,  /* as stand-ins that carry their Origin, for synthesis */
} Choices;

typedef struct Interp {
    Arena *arena;
    const Model *model;
    Choices choices;
} Interp;

typedef struct Retained Retained;

/* Zero is the empty world. */
typedef struct World {
    Store store;
    uint32_t minted; /* the last serial given out */
    uint32_t births;
    const Retained *retained; /* responses that a `replays` branch may give again */
} World;

typedef struct Request {
    const Command *command;
    const Actor *actor; /* NULL skips the grant */
    const Value *caller;
    const Value *input; /* NULL is no body at all */
    bool is_well_typed; /* the sender vouches for the input, so it is not checked again */
    const Outcome *forced;
    const Value *now;
    const Outcome *watched; /* see Answer.watched_was_reached */
} Request;

typedef struct Published {
    const Event *event;
    const Value *payload;
} Published;

typedef LIST(Published) Publications;

typedef enum AnswerKind {
    ANSWER_OUTCOME,
    ANSWER_UNDECLARED, /* no branch answers: no outcome, error, event or change */
    ANSWER_NOT_GRANTED,
    ANSWER_UNDETERMINED, /* a guard is unknown, or a value cannot be produced */
    ANSWER_BAD_REQUEST,  /* ill-typed, or a supplied identity is taken */
} AnswerKind;

typedef struct Answer {
    AnswerKind kind;
    const Outcome *outcome;
    /* The branch whose guard held, even if the subject was then missing or in the wrong state; or
     * the one whose guard or effect was undetermined. NULL if a marker answered first. */
    const Outcome *selected;
    bool guard_was_unknown;
    bool met_a_tie; /* it is undetermined because two rows tie for first in a ranked selection */
    bool watched_was_reached; /* selection consulted that branch's guard, look-ahead aside */
    const Error *error;
    const Value *error_fields;
    Publications events;
    const Value *response;
    const Row *subject_before;
    const Row *subject_after; /* also the created row */
    /* The outcome stands with its events, but the world is unchanged and has no future. */
    const Pred *broken_invariant;
    const char *reason; /* a static sentence, for the last two kinds; `detail` may add to it */
    const char *detail;
    World world;
} Answer;

/* The system issues a command only for a row that exists and can take it. */
static inline bool answer_is_issued(const Answer *answer)
{
    if (answer->kind != ANSWER_OUTCOME)
        return answer->kind != ANSWER_UNDECLARED;
    return answer->outcome == answer->selected;
}

/* One command, without the bindings that its events start. */
void interp_execute(const Interp *interp, World world, const Request *request, Answer *answer);
/* One branch's whole guard by itself, whatever its place in the order. Markers and the default are
 * true; an external branch is its guard, forced or not. */
Truth interp_guard(const Interp *interp, World world, const Request *request,
                   const Outcome *outcome);
/* The environment in which this request's guards are evaluated; `row` and `subject` are the
 * subject that the branch means. */
Env interp_env(const Interp *interp, World world, const Request *request, const Outcome *outcome);

/* The guarded branches in the order that selection consults them, then the default. The markers
 * are left out. */
Outcomes interp_selection_order(const Interp *interp, const Command *command);
/* The branch that answers for a subject that does not exist, or NULL. */
const Outcome *interp_not_found(const Interp *interp, const Command *command);

/* Adds a row, as `establish_entity` does. NULL, or why it cannot be added. */
const char *interp_establish(const Interp *interp, World *world, const Entity *entity,
                             const Value *identity, const Value *fields, const State *state);

typedef struct Forcing {
    const Outcome *outcome;
    uint32_t times; /* counts down with each invocation of its command */
} Forcing;

typedef LIST(Forcing) Forcings;

/* The outcome forced on this invocation of the command, or NULL. */
const Outcome *forcings_take(Forcings forcings, const Command *command);

typedef struct Invocation {
    const Binding *binding;
    const Value *input;
    const Outcome *outcome; /* NULL if none answered */
} Invocation;

typedef struct Dispatch {
    /* Given. */
    Forcings forcings;
    const Value *now;
    Name authority; /* of an outside delivery, with its context */
    const Value *context;
    /* Added to. */
    LIST(Invocation) invocations;
    Publications events;
    /* Bindings that the model cannot carry through: an unknown condition, a missing input, an
     * undetermined command, endless retries. The rest of the queue still runs. */
    Bindings stalled;
} Dispatch;

/* Drains these events, and those that follow from them, through the bindings. */
World interp_dispatch(const Interp *interp, World world, Publications events, Dispatch *dispatch);

typedef struct ViewRow {
    const Value *value; /* an object; an unwritten field is null or a sample, or open if tracked */
    const Row *source;  /* NULL for a group, and for the `absent` row */
} ViewRow;

typedef struct ViewAnswer {
    bool is_determined;
    const char *reason;
    LIST(ViewRow) rows;
    uint32_t total; /* before paging */
    /* Tracked only: rows whose filter is unknown because of an open or unwritten required value,
     * so that an implementation may show them or not. They are not among `rows`. */
    uint32_t doubtful_count;
} ViewAnswer;

/* `focus` is NULL for the whole answer. With one, it is fit only for claims about those rows and
 * about counts and keys: any other row may lack its value, unwritten cells may share one open
 * value, and only a view with pages is put in order. */
void interp_query(const Interp *interp, World world, const View *view, const Value *params,
                  const Value *now, const Rows *focus, ViewAnswer *answer);
/* The whole answer, for one of a series of reads by one interpreter. `projections` starts as zero,
 * and holds for as long as the interpreter's arena does. */
void interp_query_again(const Interp *interp, World world, const View *view, const Value *params,
                        const Value *now, Map *projections, ViewAnswer *answer);
