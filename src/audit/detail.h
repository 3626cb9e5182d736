/* An audit's result as `specmut-audit/1`, and back with nothing lost but the traces' scenarios. It
 * stands below the reports because an emission carries one too. */
#pragma once

#include "audit/result.h"

#define DETAIL_FORMAT "specmut-audit/1"

const Value *detail_document(Arena *arena, const AuditResult *result);
/* `place` names the document in a failure. */
AuditResult *detail_read(Arena *arena, const Value *root, const char *place, Failure *failure);
