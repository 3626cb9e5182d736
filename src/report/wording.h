/* The sentences that several kinds of report share. Users' text stands in them as it is: each kind
 * escapes what it writes. */
#pragma once

#include "audit/result.h"

/* `<system> <version>[ for component `<name>`] against <implementation>`. */
void wording_subject(Text *out, const AuditResult *result);
/* A71. */
void wording_summary(Text *out, const AuditResult *result);
/* A73 and A74 for one mutant, from its change on. */
void wording_change_and_tail(Text *out, const MutantResult *mutant);
/* A73 for an unmutated or unavailable site. */
void wording_listed_site(Text *out, const ListedSite *site);
/* `file:line:col`. */
void wording_location(Text *out, Location location);
/* A75. */
void wording_refusal(Text *out, const Refusal *refusal);
/* The first `shown` items, then how many there are. */
void wording_list(Text *out, Strings items, uint32_t shown);
/* `<scenario> (<reason>)` for each. */
Strings wording_exclusions(Arena *arena, Exclusions exclusions);
/* Why it is equivalent, in A74's words where those apply. */
void wording_proof(Text *out, const Proof *proof);
/* One sentence for each way in which the run was narrowed or excused. */
Strings wording_conditions(Arena *arena, const AuditResult *result);
/* Whether the gate passes, and if not, why. */
const char *wording_standing(Arena *arena, const AuditResult *result);
/* As a path from the repository's root is spelled by code hosts: without a leading `./`. */
const char *wording_path(const char *file);
