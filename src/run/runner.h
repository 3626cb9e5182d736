/* The state of one running scenario, and what the families of steps share. */
#pragma once

#include "model/eval.h"
#include "run/run.h"
#include "suite/members.h"

typedef struct Sent {
    CommandCall call; /* `command` is NULL before the first */
    CommandResult result;
    bool *claimed; /* per direct event, once one is */
} Sent;

typedef struct Read {
    Name view; /* NULL before the first, and after a denied one */
    ViewResult result;
    uint32_t commands_before;
} Read;

typedef struct Snapshot {
    Read read;
    const Value *subject; /* NULL for a whole view; else `row` is the one that it matched */
    const Value *row;
    const Value *contract;
} Snapshot;

typedef struct Capture {
    const Value *name;
    Sent sent;
} Capture;

/* How long the event log was before a request that must publish nothing. */
typedef struct LogMark {
    const Step *step;
    bool target_watches; /* then it needs no counts */
    Indexes counts;      /* per watched event */
} LogMark;

typedef struct Run {
    Arena *arena;
    Target *target;
    const Scenario *scenario;
    const RunOptions *options;
    uint32_t index; /* of the running step */
    ScenarioResult result;
    bool is_stopped;
    bool target_is_lost;
    uint32_t planned_until; /* the steps before it were considered for a batch */
    bool has_sent_ahead;

    int64_t clock_ms; /* logical: it only makes deadlines */
    int64_t anchor;   /* epoch seconds; 0 until a step needs it */
    Map instances;
    Map instants;
    Map established; /* by entity and identity */
    Occurrences seen;
    const Value *fixtures;
    const Value *awaited;

    Sent last;
    uint32_t commands_sent;
    const char *token;
    bool lacks_token; /* the latest command that ran gave none */
    bool was_denied;  /* the latest command or read */
    const char *denied_actor;
    LogMark log_mark;

    Reader reader;
    Name reader_actor;
    Read read;
    LIST(Snapshot) snapshots;
    LIST(Capture) captures;
    Strings secrets; /* the one-time values shown so far */
    Map origins_seen;
} Run;

typedef void StepRunner(Run *run, const Step *step);

/* checks.c. A message is formatted only if it is wanted, and is the first of the worst status. */
#define CHECK_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))
void check_failed(Run *run, const char *format, ...) CHECK_FORMAT(2);
void check_differs(Run *run, const Value *expected, const Value *actual, const char *format, ...)
    CHECK_FORMAT(4);
/* An `error` after which the scenario goes on. */
void check_undecidable(Run *run, const char *format, ...) CHECK_FORMAT(2);
/* An `error` that stops it: the suite's own fault, or an answer that cannot be used. */
void check_broken(Run *run, const char *format, ...) CHECK_FORMAT(2);
void check_unsupported(Run *run, const char *format, ...) CHECK_FORMAT(2);
/* Whether the target answered; if not, records why and stops. */
bool check_reply(Run *run, const char *operation, TargetReply reply);

/* calls.c: the target's operations, traced, and unsupported where it lacks one. */
TargetReply call_begin(Run *run);
TargetReply call_end(Run *run);
TargetReply call_command(Run *run, const CommandCall *call, CommandResult *result);
TargetReply call_query(Run *run, ViewCall call, ViewResult *result);
TargetReply call_events(Run *run, Name event, int64_t deadline_ms, Values *payloads);
TargetReply call_invocations(Run *run, const Step *step, int64_t deadline_ms, Values *inputs);
TargetReply call_force(Run *run, const Step *step);
TargetReply call_redeliver(Run *run, Name event);
TargetReply call_deliver(Run *run, Name event, Name authority, const Value *payload,
                         const Value *context);
TargetReply call_establish(Run *run, const Step *step, const Value *identity, const Value *fields);
TargetReply call_hold_now(Run *run, int64_t epoch_seconds);
TargetReply call_other(Run *run, const char *operation, Members request, const Value **answer);

/* ahead.c, before a step. */
void run_send_ahead(Run *run);

/* timing.c */
typedef struct Poll {
    uint32_t asked;
    int64_t deadline_ms;
    int64_t waiting_since; /* clock_ms(), from the first wait */
} Poll;

Poll poll_start(Run *run);
/* Whether to ask again. Only a poll that `is_waiting` for something to appear ever sleeps. */
bool poll_again(Run *run, Poll *poll, bool is_waiting);
int64_t run_deadline(Run *run);
/* The one instant, in epoch seconds, from which every offset of the scenario counts. */
int64_t run_anchor(Run *run);
/* The `now` of a target that has no clock of its own. */
int64_t run_now_ms(void);

/* values.c. NULL, and the scenario is stopped, where a reference cannot be resolved. */
const Value *run_resolve(Run *run, const Value *value);
/* The same for an object of fields; none is `{}`. */
const Value *run_resolve_fields(Run *run, const Value *fields);
/* The payload of the n-th occurrence that the scenario has seen, or NULL. */
const Value *run_seen(const Run *run, const char *event, int64_t n);
/* The member, or else what the key finds as a dotted path. */
const Value *field_at(const Value *object, const char *key);
/* The first expected field that `actual` does not hold, or NULL. */
const char *fields_mismatch(const Value *expected, const Value *actual);
/* A predicate that a suite carries inside some larger member. NULL if it cannot be read. */
const Pred *run_predicate(Run *run, const Value *document);
/* The predicate's truth when `name` stands for the value; with no name, for its members. */
Truth test_named(Run *run, const Pred *predicate, const char *name, const Value *value);

/* projections.c */
const Value *run_project(Run *run, const Value *form, const Value *payload);

/* typing.c */
const char *union_content_key(const char *tag);
void check_shape(Run *run, const Shape *shape, const Value *payload, const char *owner);
/* The field of `record` that does not fit `{fields, declarations}`, or NULL. */
const char *contract_misfit(const Value *contract, const Value *record, bool is_closed);

/* commands.c */
/* The latest command; NULL, and the scenario is stopped, if there is none. */
const Sent *run_last(Run *run);
CommandCall command_call(Run *run, const Step *step);
void run_take_result(Run *run, const CommandCall *call, const CommandResult *result);
/* The payload of its first direct event of that name, or NULL. */
const Value *sent_event(const Sent *sent, const char *event);
bool sent_took(const Run *run, const Sent *sent, const char *command, const char *outcome);
StepRunner step_execute_command, step_configure_external_outcome, step_expect_outcome,
    step_expect_error, step_expect_no_error, step_expect_event, step_expect_no_event,
    step_expect_no_events, step_expect_no_other_event, step_capture_instance, step_establish_entity;

/* grants.c. A command or read is sent between the first two; each is false if the step ends. */
bool grant_before_request(Run *run);
bool grant_after_request(Run *run, const char *operation, TargetReply reply);
/* The step that expects the request at `index` to be denied, or NULL. */
const Step *denial_after(Steps steps, uint32_t index);
/* It is declared, and not among `except`. */
bool is_other_event(const Run *run, Names except, Name event);
bool log_mark(Run *run, const Step *step);
void log_check_unpublished(Run *run, const Step *step);
StepRunner step_expect_not_granted, step_read_as;

/* views.c */
/* The latest read; NULL, and the scenario is stopped, unless it is of this view. */
const Read *run_read(Run *run, Name view);
/* One that `is_current` carries no token. */
ViewCall view_call(Run *run, const Step *step, bool is_current);
StepRunner step_query_view, step_expect_view, step_eventually_view, step_expect_halt,
    step_eventually_halt;

/* expectations.c */
typedef struct Judgement {
    Truth truth;
    const char *why; /* static, or in the run's arena; completes "the view ..." */
    const Value *expected;
} Judgement;

/* How many rows hold these fields; `*last` is set if any does. */
uint32_t rows_matching(Values rows, const Value *fields, const Value **last);
/* `fields` are the expectation's, resolved. */
Judgement judge_read(Run *run, const Expectation *expectation, const Value *fields,
                     const Read *read);

/* wrapped.c. `witness` is the fields of the row that must hold an occurrence. */
Judgement judge_wrapped(Run *run, const Value *claim, const Value *witness, Values rows);

/* disclosure.c, for a scenario with `one_time_response`. */
void disclosure_check_result(Run *run, const CommandResult *result);
void disclosure_check_rows(Run *run, Name view, Values rows);
void disclosure_finish(Run *run);

/* snapshots.c */
const Snapshot *run_snapshot(const Run *run, Name view, bool of_subject);
StepRunner step_snapshot_subject, step_expect_subject_unchanged, step_expect_subject_absent,
    step_snapshot_view, step_expect_view_unchanged;

/* bindings.c */
StepRunner step_eventually_event, step_redeliver_event, step_deliver_event, step_expect_invocation,
    step_expect_every_invocation, step_expect_no_invocation, step_expect_publication_count;

/* timing.c */
StepRunner step_hold_now, step_mark_instant, step_expect_elapsed;

/* responses.c */
StepRunner step_expect_direct_response, step_expect_response_payload, step_capture_command_result,
    step_expect_replay_result, step_resolve_fixtures;

/* awaits.c, periodic.c and readings.c */
StepRunner step_await_outcome, step_expect_not_issued, step_check_periodic,
    step_expect_reading_order;
