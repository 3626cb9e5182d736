/* One audit of a specification. It is planned, narrowed and prepared here; then one route
 * (direct.h, emit.h or runner.h) examines each mutant and hands the evidence to the scorer. */
#pragma once

#include "audit/journal.h"
#include "audit/memo.h"
#include "audit/watch.h"
#include "audit/written.h"
#include "synth/synth.h"

typedef struct AuditRequest {
    const Spec *spec;
    MutationClasses classes;
    const Component *component;
    unsigned max_version;
    unsigned jobs;
    bool forgoes_reuse;
    Scenarios authored;
    const Suite *scored_suite; /* is run on each mutant's interpreter, and nothing on a target */
    const KnownFailures *known;
    const Journal *journal; /* of the process or runner; NULL keeps nothing */
    /* What the outputs show beyond the verdicts. Each costs time. */
    bool shows_catches; /* `caught_by` and the failing step */
    bool shows_source;
    Progress progress;
} AuditRequest;

typedef struct Audit {
    Arena *arena;
    AuditRequest request;
    Model original;
    Sites sites; /* of every kind, in byte order of id */
    AuditResult *result;
    Sites mutants; /* from audit_list on, in step with the result's */
    /* From audit_prepare on. */
    const Synthesis *synthesis;
    const Prover *prover;
    Suite suite; /* the baseline, with the authored scenarios */
    Refusals refusals;
    RunOptions run_options;
    const Watch *watch;       /* of `suite` */
    const Watch *synthesized; /* the same, unless a given suite is scored */
    Memo *on_original;
    Text model_text; /* ir.json, from audit_bind_model on */
} Audit;

/* Finds the sites. */
Audit *audit_plan(Arena *arena, AuditRequest request);
/* A26. */
bool audit_has_sites(const Audit *audit);
/* Leaves out the mutants and listed sites that `keeps` does not. `by` names the option. */
void audit_narrow(Audit *audit, const char *by, bool (*keeps)(void *context, const Site *site),
                  void *context);
/* Keeps the `shard`-th of every `count` sites. It comes after any narrowing. */
void audit_shard(Audit *audit, uint32_t shard, uint32_t count);
/* Fills in the result's lists, with no verdicts yet. Nothing is narrowed afterwards. */
void audit_list(Audit *audit);
/* Lists, synthesizes the baseline, and runs it on the original's interpreter. */
void audit_prepare(Audit *audit);
/* These two cost the size of the specification, so they wait until a document needs them. */
void audit_digest(Audit *audit);
void audit_write_suite(Audit *audit);
/* The same, less the suite's own digest, for a caller that writes it next. False if it was done. */
bool audit_bind_model(Audit *audit);
/* A64, for a suite that has been written. A NULL label or build waits for the reports. */
bool audit_bind_declaration(const Audit *audit, const char *implementation, const char *build,
                            AuditRefusal *refusal);
/* The scenario runs on each mutant's interpreter, and can kill there. */
bool audit_is_fixed(const Audit *audit, const Scenario *scenario);
/* The baseline with the target's outcomes. A fixed scenario speaks for the mutants only if it also
 * passes on the original's interpreter, so one that does not takes the status that it had there. */
BaselineRun audit_baseline_run(const Audit *audit, ScenarioStatuses outcomes);
/* Releases what is not in the arena, once audit_prepare has been called. */
void audit_close(Audit *audit);
