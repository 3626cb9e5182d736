/* What a scenario runs on: the operations of `ess-conformance-target/1`, in process. A target
 * serves one thread. An operation that is NULL is unsupported. */
#pragma once

#include "base/diag.h"
#include "base/value.h"

typedef enum TargetStatus {
    TARGET_OK,
    TARGET_UNSUPPORTED,
    TARGET_UNAVAILABLE,
    TARGET_NOT_GRANTED, /* `detail` is the actor's name, or NULL */
    TARGET_FAULT,       /* it crashed, hung or broke the protocol: no end_scenario follows */
} TargetStatus;

typedef struct TargetReply {
    TargetStatus status;
    const char *detail;
    bool timed_out;
} TargetReply;

typedef struct Occurrence {
    Name event;
    const Value *payload;
} Occurrence;

typedef LIST(Occurrence) Occurrences;

typedef struct CommandCall {
    Name command;
    Name actor;
    const Value *caller;
    const Value *input; /* NULL is no body at all */
    int64_t now_ms;     /* the scenario's clock, for a target that has none of its own */
} CommandCall;

typedef struct CommandResult {
    Name command; /* of the outcome; both are NULL when none answered */
    Name outcome;
    Name error;
    const Value *error_fields;
    const char *consistency;
    Occurrences events;
    const Value *response;
} CommandResult;

typedef enum Reader { READER_DEFAULT, READER_ANONYMOUS, READER_ACTOR } Reader;

typedef struct ViewCall {
    Name view;
    const Value *params;
    const char *token; /* NULL reads at `current` */
    Reader reader;
    Name actor;
    int64_t now_ms;
    int64_t deadline_ms;
} ViewCall;

typedef struct ViewResult {
    Values rows;
    bool has_total;
    int64_t total;
} ViewResult;

/* A command or else a read, which the runner is about to ask. */
typedef struct Forthcoming {
    CommandCall command;
    ViewCall view;
    bool is_watched;
} Forthcoming;

typedef LIST(Forthcoming) Forthcomings;

typedef struct Target Target;

/* Results live in the arena given to begin_scenario, as may the scenario's whole state. */
typedef struct TargetOps {
    TargetReply (*begin_scenario)(Target *target, Arena *arena, const char *scenario);
    TargetReply (*end_scenario)(Target *target, const char *scenario);
    TargetReply (*execute_command)(Target *target, const CommandCall *call, CommandResult *result);
    TargetReply (*query_view)(Target *target, const ViewCall *call, ViewResult *result);
    /* The payload of each occurrence so far, the commands' direct events included. */
    TargetReply (*observe_events)(Target *target, Name event, int64_t deadline_ms,
                                  Values *payloads);
    /* Whether end_watch will name what joins the log behind observe_events from now on. If not, a
     * runner that watches every declared event asks about each. */
    bool (*start_watch)(Target *target);
    Names (*end_watch)(Target *target);
    /* With Target.takes_batches: these are the next calls, unless the scenario ends first. */
    void (*send_ahead)(Target *target, Forthcomings requests);
    /* The input of each invocation so far. */
    TargetReply (*observe_invocations)(Target *target, Name binding, Name command,
                                       int64_t deadline_ms, Values *inputs);
    /* `times` is 0 for the plain operation, which forces once. */
    TargetReply (*force_outcome)(Target *target, Name command, Name outcome, uint32_t times);
    TargetReply (*redeliver_event)(Target *target, Name event);
    TargetReply (*deliver_event)(Target *target, Name event, Name authority, const Value *payload,
                                 const Value *context);
    TargetReply (*establish_entity)(Target *target, Name entity, const Value *identity,
                                    const Value *fields, Name state);
    /* For the next command. */
    TargetReply (*hold_now)(Target *target, int64_t epoch_seconds);
    /* Every other operation, by its name in the protocol and with the protocol's request (less
     * `correlation`) and `ok`. fixture_values comes before begin_scenario, hence the arena. */
    TargetReply (*other)(Target *target, Arena *arena, const char *operation, const Value *request,
                         const Value **answer);
    void (*close)(Target *target);
} TargetOps;

struct Target {
    const TargetOps *ops;
    const char *name;
    const char *version;
    /* A real service: `now` is the wall clock, and a poll that waits backs off in real time. */
    bool runs_in_real_time;
    /* 0, or n: unless it is sent more, no poll after the n-th answers differently from that one. */
    unsigned settles_after;
    /* For the running scenario, in which it also watches. Never again after a fault. */
    bool takes_batches;
};

static inline bool target_start_watch(Target *target)
{
    return target->ops->start_watch && target->ops->start_watch(target);
}

/* Hand-written implementations of the two examples. They share no behaviour with the interpreter.
 */
Target *billing_open(Arena *arena);
Target *oracle_fixture_open(Arena *arena);
