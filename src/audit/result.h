/* One audit's result: what `specmut-audit/1` holds, and all that any report is rendered from. It
 * points into no model, so one that was read back serves as well as one just made. */
#pragma once

#include "prove/prove.h"
#include "run/known_failures.h"

typedef enum Verdict {
    VERDICT_KILLED,
    VERDICT_SURVIVED,
    VERDICT_INCONCLUSIVE,
    VERDICT_STILLBORN,
    VERDICT_UNWITNESSED,
    VERDICT_EQUIVALENT,
    VERDICT_OUT_OF_SCOPE,
} Verdict;

/* Why a mutant is neither killed nor proved equivalent. */
typedef enum Cause {
    CAUSE_NONE,
    CAUSE_UNOBSERVED,    /* no view, guard, event or error exposes the rule */
    CAUSE_LOOSER_RULE,   /* the mutant only leaves open what the original fixes */
    CAUSE_UNREACHABLE,   /* synthesis could not arrange the site */
    CAUSE_SYNTHESIS_GAP, /* a trace tells the two apart, and the suite does not */
    CAUSE_SEARCH_LIMIT,  /* neither a proof nor a trace was found */
    CAUSE_UNSUPPORTED,
    CAUSE_TARGET_DISAGREES,
    CAUSE_TARGET_ERROR,
    CAUSE_CRASHED,
    CAUSE_TIMED_OUT,
    CAUSE_NO_REPORT,
    CAUSE_KNOWN_FAILED,
    CAUSE_NO_BASELINE_CONTROL,
    CAUSE_COUNT,
} Cause;

/* From 1; the end is excluded. A NULL file is no location. */
typedef struct Location {
    const char *file; /* as the user would type it */
    Position start;
    Position end;
} Location;

Location location_of(Span span);

typedef struct Replacement {
    Location location;
    const char *text;
} Replacement;

typedef struct Exclusion {
    const char *scenario;
    bool is_known_failed; /* else no_baseline_control */
} Exclusion;

typedef LIST(Exclusion) Exclusions;

const char *exclusion_reason(Exclusion exclusion);

typedef struct FailingStep {
    const char *scenario; /* NULL if not recorded */
    uint32_t step;        /* from 1 */
    const char *message;
    const char *expected;
    const char *actual;
} FailingStep;

typedef struct Acceptance {
    const char *kind; /* NULL if no confirmed entry accepts it */
    const char *reason;
} Acceptance;

typedef struct MutantResult {
    const char *id;
    const MutationClass *class;
    const char *change;
    const char *domain;     /* or NULL */
    const char *transition; /* `<entity>.<name>` that it edits, or that its outcome performs */
    Location location;
    LIST(Replacement) replacements; /* only when a report that shows them was asked for */
    Verdict verdict;
    Cause cause;
    const char *cause_detail; /* what it is, and what to do about it */
    Strings killers;
    Strings caught_by;
    Strings disagreements; /* failed on the target, though they pass on the original's model */
    const char *killed_by_command; /* the gate or tests that killed what the suite did not */
    bool command_is_gate;
    FailingStep failing_step;
    Proof proof;
    Trace trace; /* `scenario` is not stored */
    Acceptance accepted;
    bool is_allowed;
    const char *stillborn_code;
    const char *stillborn_message;
    uint32_t scenario_count;
    uint32_t refusal_count;
    Refusals added_refusals;
    Refusals baseline_refusals;
    Strings excluded;
    Exclusions exclusions;
    bool unchanged_suite;
    const char *unscored;
} MutantResult;

/* The reason of an unavailable site that another component handles (A62). */
#define OUTSIDE_COMPONENT "outside_component"
#define NO_EVENT_ALTERNATIVE "no_compatible_event_alternative"

/* Why a site has no mutant. */
typedef struct SiteReason {
    const char *name;
    const char *class; /* the one of the fourteen that gives it, or NULL */
} SiteReason;

/* Ends with a NULL name. */
const SiteReason *site_reasons(void);

/* An unmutated or unavailable site. */
typedef struct ListedSite {
    const char *id;
    const MutationClass *class;
    const char *reason;
    const char *unaudited;
    const char *command; /* these three for an unavailable one */
    const char *outcome;
    const char *event;
    const char *domain;
    Location location;
    Acceptance accepted;
    bool is_allowed;
} ListedSite;

typedef LIST(ListedSite) ListedSites;

typedef struct NotScored {
    const char *scenario;
    Status status;
} NotScored;

typedef struct SourceCopy {
    const char *file;
    const char *text;
} SourceCopy;

typedef struct LifecycleEdge {
    const char *name;
    Strings from;
    const char *to;
} LifecycleEdge;

typedef struct Lifecycle {
    const char *entity;
    const char *initial;
    Strings states;
    Strings terminal;
    LIST(LifecycleEdge) transitions;
} Lifecycle;

/* An accepted entry that fails the run. */
typedef struct RejectedEntry {
    const char *id;
    const char *problem; /* stale, killed, gone or traced */
    const char *detail;
} RejectedEntry;

/* `narrowed_by` starts so in an audit of what changed, which may rightly have nothing to score. */
#define NARROWED_BY_CHANGES "--changed"

typedef struct AuditResult {
    const char *system;
    const char *version;
    const char *spec_digest;
    const char *implementation;
    const char *component;
    const char *scored_suite; /* the file of `audit --suite` */
    Strings classes;
    uint32_t baseline_scenarios;
    uint32_t baseline_refusals;
    LIST(NotScored) not_scored;
    const char *declaration_digest; /* NULL without a declaration */
    const char *implementation_build;
    DeclaredFailures known_failures;
    LIST(MutantResult) mutants; /* in byte order of id, out-of-scope ones included */
    ListedSites unavailable;
    ListedSites unmutated;
    Strings allowed; /* the causes and site reasons of --allow */
    LIST(RejectedEntry) rejected_entries;
    bool fails_on_unmutated;
    bool ran_commands;       /* of `--gate` or `--tests` */
    const char *narrowed_by; /* the options that left mutants out, the shard aside; or NULL */
    uint32_t left_out;
    uint32_t shard; /* from 1; 0 when the audit is whole */
    uint32_t shard_count;
    LIST(SourceCopy) sources;
    LIST(Lifecycle) lifecycles;
} AuditResult;

typedef struct AuditCounts {
    uint32_t mutants; /* the six verdicts */
    uint32_t by_verdict[VERDICT_OUT_OF_SCOPE + 1];
    uint32_t crashed; /* these four are counted within the verdicts too */
    uint32_t timed_out;
    uint32_t accepted;
    uint32_t killed_by_command;
} AuditCounts;

void audit_counts_add(AuditCounts *counts, const MutantResult *mutant);
AuditCounts audit_counts(const AuditResult *result);
/* It has a suite: it is neither stillborn nor out of scope. */
bool mutant_is_live(const MutantResult *mutant);
/* It keeps the audit from exit 0. */
bool mutant_blocks(const MutantResult *mutant);
bool listed_site_blocks(const ListedSite *site);
/* Marks what these causes and site reasons excuse. A survivor is never excused. */
void audit_allow(AuditResult *result, Strings names);
const char *verdict_name(Verdict verdict);
bool verdict_parse(const char *name, Verdict *verdict);
const char *cause_name(Cause cause);
const char *cause_summary(Cause cause);
bool cause_parse(const char *name, Cause *cause);

/* A44 to A47. */
typedef enum Standing { STANDING_CLEAN, STANDING_FAILED, STANDING_INCOMPLETE } Standing;

/* Unless it is clean, `why` is one line that says why, and what to run next. `path` is the
 * `--path` for that command, or NULL. */
Standing audit_standing(Arena *arena, const AuditResult *result, const char *path,
                        const char **why);
