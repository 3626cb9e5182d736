/* The summary table, by domain and by class. Each mutant in scope is counted in `mutants` and in
 * exactly one other column, so a row adds up. */
#pragma once

#include "audit/result.h"

typedef enum Tally {
    TALLY_MUTANTS,
    TALLY_KILLED,
    TALLY_BY_COMMAND, /* killed only by a gate or the tests */
    TALLY_SURVIVED,
    TALLY_CRASHED,
    TALLY_TIMED_OUT,
    TALLY_ACCEPTED,
    TALLY_REST,
    TALLY_COUNT,
} Tally;

typedef struct SummaryRow {
    const char *name;
    uint32_t counts[TALLY_COUNT];
} SummaryRow;

typedef LIST(SummaryRow) SummaryRows;

typedef struct Summary {
    SummaryRows domains; /* in byte order */
    SummaryRows classes; /* in canonical order */
    SummaryRow total;
} Summary;

Summary summary_of(Arena *arena, const AuditResult *result);
const char *tally_name(Tally tally);
bool summary_shows(const Summary *summary, Tally tally);
/* A binding lies in no domain. */
const char *domain_label(const char *domain);
