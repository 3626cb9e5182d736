/* The spelling of `ess-conformance-target/1`, which both of its ends share. */
#pragma once

#include "target/target.h"

#define WIRE_PROTOCOL "ess-conformance-target/1"
#define WIRE_LINE_LIMIT ((size_t)16 << 20)

/* What specmut adds to the protocol, for an adapter that accepts it in the handshake. All but
 * the last are also the members that they add to a request's envelope. */
#define WIRE_BEGINS "begins" /* the scenario's id, in place of begin_scenario and end_scenario */
#define WIRE_WATCH "watch"   /* the answer's `published` lists the events that the request caused */
#define WIRE_MORE "more" /* another request follows at once, and this answer waits for that one */
#define WIRE_SETTLED "settled" /* nothing happens after an answer, so one poll is enough */

/* The request of a query or a scan, less `correlation` and `stop_after`. */
Members wire_view_request(Arena *arena, const ViewCall *call);
/* The text member, interned; or NULL. */
Name wire_name(const Value *object, const char *key);
const Value *wire_outcome(Arena *arena, Name command, Name name);
const char *wire_instant(Arena *arena, int64_t epoch_seconds);
const Value *wire_result(Arena *arena, const CommandResult *result);
/* Of a document that fits. */
CommandResult wire_read_result(Arena *arena, const Value *document);
/* NULL if `ok` is what this operation answers: closed, with every member of its type. Else the
 * protocol's own name for the member at fault. */
const char *wire_answer_misfit(const char *operation, const Value *ok);
const char *wire_error_misfit(const Value *target_error);
const char *wire_published_misfit(const Value *published);

/* Calls an operation that the target may lack. */
#define TARGET_CALL(target, operation, ...)                                                        \
    ((target)->ops->operation                                                                      \
         ? (target)->ops->operation((target), __VA_ARGS__)                                         \
         : (TargetReply){TARGET_UNSUPPORTED, "it has no such operation", false})
