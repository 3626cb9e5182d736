/* `ess-mutation-manifest` (D16 to D21). It names only the fourteen classes. */
#pragma once

#include "audit/emission.h"
#include "audit/objects.h"

/* D20. Whether it is 4 or more is settled before any mutant is examined. */
unsigned manifest_version(const SuiteEmission *emission);
const Value *manifest_document(Arena *arena, const SuiteEmission *emission);
/* Also what mutant.json holds. */
const Value *manifest_entry(Arena *arena, const MutantResult *mutant, const EmittedSuite *suite,
                            unsigned version);
SuiteEmission *manifest_read(Arena *arena, const JsonFile *file, Failure *failure);

enum { MANIFEST_WITH_REFUSALS = 2, MANIFEST_WITH_DIGESTS = 4, MANIFEST_NEWEST = 7 };

/* The parts that the forecast spells in the same way: a suite's members (D17) but its refusals. */
#define SUITE_MEMBERS "dir", "scenarios", "spec_digest", "suite_digest"
Members suite_members(Arena *arena, const EmittedSuite *suite, bool with_digest);
EmittedSuite suite_members_read(Document document, bool with_digest);
/* The member `known_failures`; NULL if none is bound. */
const Value *bound_declaration_document(Arena *arena, const SuiteEmission *emission);
void bound_declaration_read(Document document, SuiteEmission *emission);
