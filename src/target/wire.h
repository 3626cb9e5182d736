/* The spelling of `ess-conformance-target/1`, which both of its ends share. */
#pragma once

#include "target/target.h"

#define WIRE_PROTOCOL "ess-conformance-target/1"
#define WIRE_LINE_LIMIT ((size_t)16 << 20)

/* The request of a query or a scan, less `correlation` and `stop_after`. */
Members wire_view_request(Arena *arena, const ViewCall *call);
/* The text member, interned; or NULL. */
Name wire_name(const Value *object, const char *key);
/* False if it is no `Result`. */
bool wire_read_result(Arena *arena, const Value *document, CommandResult *result);
/* Whether `ok` is what this operation answers: closed, with every member of its type. */
bool wire_answer_fits(const char *operation, const Value *ok);
bool wire_error_fits(const Value *target_error);
