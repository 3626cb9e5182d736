/* Declarations of scenarios that one build is known to fail (`ess-known-failures/1`). Every
 * refusal's message starts with its token from D36. */
#pragma once

#include "base/document.h"
#include "run/conformance.h"

typedef struct DeclaredFailure {
    const char *scenario;
    const char *reason;
    const char *tracking;
} DeclaredFailure;

typedef LIST(DeclaredFailure) DeclaredFailures; /* in byte order of scenario */

/* The run that a declaration speaks of. */
typedef struct RunIdentity {
    const char *spec_digest;
    const char *suite_digest;
    const char *implementation;
    const char *build;
} RunIdentity;

typedef struct KnownFailures {
    const char *path;
    const char *bytes; /* as read */
    size_t length;
    const char *digest;
    RunIdentity identity;
    DeclaredFailures failures;
} KnownFailures;

const KnownFailures *known_failures_read(Arena *arena, const char *path, Failure *failure);
const KnownFailures *known_failures_parse(Arena *arena, const char *path, const char *bytes,
                                          size_t length, Failure *failure);
/* `known` may be NULL. */
bool known_failures_declare(const KnownFailures *known, const char *scenario);
void known_failures_write(Text *out, RunIdentity identity, DeclaredFailures failures);
const Value *declared_failures_document(Arena *arena, DeclaredFailures failures);
/* The member `failures`. */
bool declared_failures_read(Arena *arena, Document document, DeclaredFailures *failures);

RunIdentity run_identity(const RunReport *report, const char *build);
/* A64: one sentence for each binding that is broken. A NULL member of `run` is not compared. */
Strings known_failures_broken_bindings(Arena *arena, const KnownFailures *known, RunIdentity run);
/* A67: one sentence for each declared scenario that did not fail. */
Strings known_failures_broken_claims(Arena *arena, const KnownFailures *known,
                                     ScenarioStatuses outcomes);
/* Those two, failing with the first sentence. */
bool known_failures_bind(const KnownFailures *known, RunIdentity run, Failure *failure);
bool known_failures_hold(const KnownFailures *known, ScenarioStatuses outcomes, Failure *failure);
/* What can be told of A67 before anything runs. */
bool known_failures_fit_suite(const KnownFailures *known, const Suite *suite, Failure *failure);
/* The failed scenarios that it does not declare; with a NULL `known`, all of them. */
Strings known_failures_unexpected(Arena *arena, const KnownFailures *known,
                                  ScenarioStatuses outcomes);
/* D37 and D38, for a report whose `digest` is set. False, adding nothing, on a refusal. */
bool accounting_write(Text *out, const KnownFailures *known, const RunReport *report,
                      const char *build, Failure *failure);
/* Whether a stored accounting is what this report and declaration give. */
bool accounting_check(Arena *arena, const JsonFile *accounting, const KnownFailures *known,
                      const RunReport *report, const char *build, Failure *failure);
