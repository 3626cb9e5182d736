/* Holds accepted entries against a specification and its audit. */
#pragma once

#include "audit/result.h"
#include "gate/accepted_file.h"

/* The classes that the entries' ids name, in canonical order. */
MutationClasses acceptance_classes(Arena *arena, AcceptedEntries entries);
/* Marks what the entries accept, and lists those that no longer hold. An entry whose site the audit
 * left out can still be stale or gone. */
void acceptance_apply(Arena *arena, const Spec *spec, AcceptedEntries entries, AuditResult *result);
/* The mutant is killed or gone, so that nothing is left to review. */
bool rejection_is_final(const RejectedEntry *rejected);
