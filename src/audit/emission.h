/* A folder of suites for someone else to run, and what is needed to score their reports.
 *
 * A full emission has one suite per mutant and an `ess-mutation-manifest`. A pack has each distinct
 * scenario once, and no manifest. Both have a `specmut-emission/1`, which holds the forecast: what
 * the models say of each mutant. One that `ess` wrote has no forecast. */
#pragma once

#include "audit/score.h"

#define MANIFEST_FILE "manifest.json"
#define FORECAST_FILE "specmut-emission.json"
#define DECLARATION_FILE "known-failures.json"
#define BASELINE_FOLDER "baseline"
#define SUITE_FILE "suite.json"
#define REPORT_FILE "report.json"
#define CONTEXT_FILE "execution.json"

typedef struct EmittedSuite {
    const char *dir;
    const char *spec_digest;
    const char *suite_digest; /* a manifest before /4 has none */
    unsigned version;         /* only a forecast has it */
    uint32_t scenario_count;
    uint32_t refusal_count;
    Refusals refused;
} EmittedSuite;

/* Where a pack holds a scenario of a trial's content. */
typedef struct Placement {
    uint32_t suite; /* 0 is the baseline; the packed suites count from 1 */
    const char *scenario;
} Placement;

typedef struct EmittedMutant {
    EmittedSuite suite;    /* in a full emission */
    Evidence evidence;     /* the trials that are for a target have no observation yet */
    Placement *placements; /* in a pack, by trial */
} EmittedMutant;

typedef struct SuiteEmission {
    bool is_pack;
    bool has_forecast;
    AuditResult *result;    /* with no verdicts for its live mutants */
    EmittedMutant *mutants; /* in step with the result's */
    EmittedSuite baseline;
    LIST(EmittedSuite) packed;
    const char *declaration_digest; /* NULL if none is bound */
    RunIdentity declared;           /* its implementation and build */
} SuiteEmission;

/* Reads the manifest and the forecast, refusing what D21 does. */
SuiteEmission *emission_read(Arena *arena, const char *folder, Failure *failure);
/* The JSON file `name` in the emission's `dir` (NULL is its top), never through a link. */
bool emission_read_json(Arena *arena, const char *folder, const char *dir, const char *name,
                        JsonFile *file, Failure *failure);
/* No segment is empty, `.` or `..`, or holds more than `[A-Za-z0-9._-]`. */
bool emission_dir_is_safe(const char *dir);
/* The difference of two sorted multisets (A30). */
Refusals refusals_without(Arena *arena, Refusals refusals, Refusals taken);
