/* Writes an emission (A53). */
#pragma once

#include "audit/audit.h"
#include "audit/emission.h"

/* It is missing or empty. */
bool emit_folder_is_free(Arena *arena, const char *folder, Failure *failure);
/* The emission of a prepared audit appears at `folder` whole, or not at all. */
SuiteEmission *audit_emit(Audit *audit, const char *folder, bool as_pack, AuditRefusal *refusal);
/* Only the suites, into a folder that nobody else sees yet. */
SuiteEmission *audit_emit_suites(Audit *audit, const char *folder, bool as_pack,
                                 AuditRefusal *refusal);
/* Writes `dir`/suite.json as a suite of the original, with these scenarios. */
bool emit_scenarios(const Audit *audit, Arena *arena, Scenarios scenarios, const char *folder,
                    EmittedSuite *emitted, Failure *failure);
