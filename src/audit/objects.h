/* The objects that the mutation report, the manifest and our own documents have in common (D9). */
#pragma once

#include "audit/result.h"
#include "base/document.h"

/* Our own documents say more than the closed `ess` ones may. */
typedef enum Dialect { DIALECT_ESS, DIALECT_SPECMUT } Dialect;

Values refusal_documents(Arena *arena, Refusals refusals, Dialect dialect);
Refusals refusals_read(Arena *arena, Document document, const char *key, Dialect dialect);
/* DIALECT_ESS leaves out the sites of the classes beyond the fourteen. */
Values listed_site_documents(Arena *arena, ListedSites sites, Dialect dialect);
ListedSites listed_sites_read(Arena *arena, Document document, const char *key, Dialect dialect);
/* NULL unless it is stillborn. */
const Value *stillborn_document(Arena *arena, const MutantResult *mutant);
void stillborn_read(Document entry, MutantResult *mutant);
/* `unsatisfiable_guard`, `identical_answer` and `overlap_taken_by`, where they apply. */
void named_proofs_add(Arena *arena, Members *members, const Proof *proof);
void named_proofs_read(Document document, Proof *proof);
Values exclusion_documents(Arena *arena, Exclusions exclusions);
/* A report's `baseline`, `known_failures` (NULL without a declaration) and `counts` (D12). */
const Value *baseline_document(Arena *arena, const AuditResult *result);
const Value *declaration_document(Arena *arena, const AuditResult *result);
const Value *counts_document(Arena *arena, AuditCounts counts);
/* The member `class`. */
const MutationClass *class_read(Document document, Dialect dialect);

/* NULL for no location, and for no acceptance. */
const Value *location_document(Arena *arena, Location location);
Location location_read(Document parent);
const Value *acceptance_document(Arena *arena, Acceptance acceptance);
Acceptance acceptance_read(Document parent);
/* A member that is a count. */
uint32_t count_read(Document document, const char *key, Need need);
