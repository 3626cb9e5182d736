#include "run/known_failures.h"

#include "base/file.h"
#include "base/members.h"
#include "base/sha256.h"
#include "suite/members.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT "ess-known-failures/1"

static const char *read_words(Document document, const char *key)
{
    const char *text = document_text(document, key, REQUIRED);
    if (text && !text[strspn(text, " \t\r\n")])
        fail_with(document.failure, "%s: `%s` is blank", document.place, key);
    return text;
}

bool declared_failures_read(Arena *arena, Document document, DeclaredFailures *failures)
{
    static const char *const MEMBERS[] = {"reason", "scenario", "tracking", NULL};
    Values items = document_list(document, "failures", REQUIRED);
    for (uint32_t i = 0; i < items.count; i++) {
        Document item = document_item(document, "failures", i, MEMBERS);
        DeclaredFailure failure = {0};
        failure.scenario = read_words(item, "scenario");
        failure.reason = read_words(item, "reason");
        failure.tracking = read_words(item, "tracking");
        if (!document_ok(item))
            return false;
        if (strchr(failure.scenario, '*'))
            return fail_with(item.failure, "%s: `%s` has a wildcard, and ids match exactly",
                             item.place, failure.scenario);
        if (i && strcmp(failures->items[i - 1].scenario, failure.scenario) >= 0)
            return fail_with(item.failure, "%s: `%s` is repeated or out of byte order", item.place,
                             failure.scenario);
        PUSH(arena, *failures, failure);
    }
    return items.count || fail_with(document.failure, "%s: `failures` is empty", document.place);
}

static bool read_declaration(Arena *arena, KnownFailures *known, Failure *failure)
{
    static const char *const MEMBERS[] = {
        "failures",     "format", "implementation", "implementation_build", "spec_digest",
        "suite_digest", NULL};
    JsonFile file = {known->path, known->bytes, known->length, NULL};
    if (!json_parse_file(arena, &file, failure))
        return false;
    const Value *root = file.root;
    const char *format =
        document_text(document_open(root, known->path, NULL, failure), "format", REQUIRED);
    if (!string_equal(format, FORMAT))
        return format && fail_with(failure, "%s: it is `%s`, not " FORMAT, known->path, format);
    Document document = document_open(root, known->path, MEMBERS, failure);
    RunIdentity *identity = &known->identity;
    identity->spec_digest = document_text(document, "spec_digest", REQUIRED);
    identity->suite_digest = document_text(document, "suite_digest", REQUIRED);
    identity->implementation = read_words(document, "implementation");
    identity->build = document_text(document, "implementation_build", REQUIRED);
    if (!document_ok(document))
        return false;
    if (!sha256_is_hex(identity->spec_digest))
        return fail_with(failure, "%s: `spec_digest` is not 64 lower-case hex digits", known->path);
    if (!sha256_is_label(identity->suite_digest) || !sha256_is_label(identity->build))
        return fail_with(
            failure, "%s: `%s` is not `sha256:` and 64 lower-case hex digits", known->path,
            sha256_is_label(identity->build) ? "suite_digest" : "implementation_build");
    return declared_failures_read(arena, document, &known->failures);
}

static const KnownFailures *refuse_malformed(const Failure *reason, Failure *failure)
{
    fail_with(failure, "known-failures.malformed: %s", reason->message);
    return NULL;
}

const KnownFailures *known_failures_parse(Arena *arena, const char *path, const char *bytes,
                                          size_t length, Failure *failure)
{
    KnownFailures *known = NEW(arena, KnownFailures);
    *known = (KnownFailures){path, bytes, length, .digest = sha256_label(arena, bytes, length)};
    Failure reason = {.arena = arena};
    return read_declaration(arena, known, &reason) ? known : refuse_malformed(&reason, failure);
}

const KnownFailures *known_failures_read(Arena *arena, const char *path, Failure *failure)
{
    Failure reason = {.arena = arena};
    size_t length = 0;
    const char *bytes = file_read(arena, path, DOCUMENT_FILE_LIMIT, &length, &reason);
    return bytes ? known_failures_parse(arena, path, bytes, length, failure)
                 : refuse_malformed(&reason, failure);
}

static int compare_to_declared(const void *scenario, const void *declared)
{
    return strcmp(scenario, ((const DeclaredFailure *)declared)->scenario);
}

bool known_failures_declare(const KnownFailures *known, const char *scenario)
{
    return known && known->failures.count &&
           bsearch(scenario, known->failures.items, known->failures.count, sizeof(DeclaredFailure),
                   compare_to_declared);
}

const Value *declared_failures_document(Arena *arena, DeclaredFailures failures)
{
    Values items = {0};
    EACH (failure, failures) {
        Members members = {0};
        members_add_text(arena, &members, "reason", failure->reason);
        members_add_text(arena, &members, "scenario", failure->scenario);
        members_add_text(arena, &members, "tracking", failure->tracking);
        PUSH(arena, items, value_object(arena, members));
    }
    return value_list(arena, items);
}

void known_failures_write(Text *out, RunIdentity identity, DeclaredFailures failures)
{
    Arena *arena = out->arena;
    Members members = {0};
    members_add(arena, &members, "failures", declared_failures_document(arena, failures));
    members_add_text(arena, &members, "format", FORMAT);
    members_add_text(arena, &members, "implementation", identity.implementation);
    members_add_text(arena, &members, "implementation_build", identity.build);
    members_add_text(arena, &members, "spec_digest", identity.spec_digest);
    members_add_text(arena, &members, "suite_digest", identity.suite_digest);
    json_write(out, value_object(arena, members), JSON_CANONICAL);
}

RunIdentity run_identity(const RunReport *report, const char *build)
{
    return (RunIdentity){report->spec_digest, report->suite_digest, report->implementation, build};
}

Strings known_failures_broken_bindings(Arena *arena, const KnownFailures *known, RunIdentity run)
{
    const struct {
        const char *member;
        const char *declared;
        const char *found;
        const char *why;
    } bindings[] = {
        {"spec_digest", known->identity.spec_digest, run.spec_digest,
         "the specification has changed"},
        {"suite_digest", known->identity.suite_digest, run.suite_digest,
         "the suite's bytes follow the specification, the version of specmut, `--component`, "
         "`--scenarios`, `--max-suite-version` and whether a grant class is selected"},
        {"implementation", known->identity.implementation, run.implementation,
         "the target gives another name or version"},
        {"implementation_build", known->identity.build, run.build, "it is another build"},
    };
    Strings broken = {0};
    for (size_t i = 0; i < COUNT_OF(bindings); i++)
        if (bindings[i].found && !string_equal(bindings[i].found, bindings[i].declared))
            PUSH(arena, broken,
                 arena_format(arena,
                              "known-failures.identity: %s binds `%s` to %s, and here it is %s: %s",
                              known->path, bindings[i].member, bindings[i].declared,
                              bindings[i].found, bindings[i].why));
    return broken;
}

static const char *unknown_scenario(Arena *arena, const KnownFailures *known, const char *scenario)
{
    return arena_format(arena,
                        "known-failures.unknown-scenario: %s declares `%s`, which the suite lacks",
                        known->path, scenario);
}

static const char *broken_claim(Arena *arena, const KnownFailures *known, const char *scenario,
                                const ScenarioStatus *outcome)
{
    if (!outcome)
        return unknown_scenario(arena, known, scenario);
    if (outcome->status == STATUS_PASSED)
        return arena_format(
            arena, "known-failures.stale: %s declares `%s`, which passes now, so remove that entry",
            known->path, scenario);
    return arena_format(
        arena, "known-failures.not-failed: %s declares `%s`, which ended `%s` and did not fail",
        known->path, scenario, status_name(outcome->status));
}

Strings known_failures_broken_claims(Arena *arena, const KnownFailures *known,
                                     ScenarioStatuses outcomes)
{
    Strings broken = {0};
    EACH (declared, known->failures) {
        const ScenarioStatus *outcome = scenario_statuses_find(outcomes, declared->scenario);
        if (!outcome || outcome->status != STATUS_FAILED)
            PUSH(arena, broken, broken_claim(arena, known, declared->scenario, outcome));
    }
    return broken;
}

static bool fail_with_first(Strings problems, Failure *failure)
{
    return !problems.count || fail_with(failure, "%s", problems.items[0]);
}

bool known_failures_bind(const KnownFailures *known, RunIdentity run, Failure *failure)
{
    return fail_with_first(known_failures_broken_bindings(failure->arena, known, run), failure);
}

bool known_failures_hold(const KnownFailures *known, ScenarioStatuses outcomes, Failure *failure)
{
    return fail_with_first(known_failures_broken_claims(failure->arena, known, outcomes), failure);
}

bool known_failures_fit_suite(const KnownFailures *known, const Suite *suite, Failure *failure)
{
    EACH (declared, known->failures)
        if (!scenarios_find(suite->scenarios, declared->scenario))
            return fail_with(failure, "%s",
                             unknown_scenario(failure->arena, known, declared->scenario));
    return true;
}

Strings known_failures_unexpected(Arena *arena, const KnownFailures *known,
                                  ScenarioStatuses outcomes)
{
    Map declared = {0};
    if (known)
        EACH (failure, known->failures)
            map_put_string(arena, &declared, failure->scenario, failure);
    Strings unexpected = {0};
    EACH (outcome, outcomes)
        if (outcome->status == STATUS_FAILED && !map_get_string(&declared, outcome->scenario))
            PUSH(arena, unexpected, outcome->scenario);
    return unexpected;
}

/* Its members are added in the order of D2. */
static const Value *accounting_document(Arena *arena, const KnownFailures *known,
                                        const RunReport *report, const char *build,
                                        Failure *failure)
{
    if (!known_failures_bind(known, run_identity(report, build), failure) ||
        !known_failures_hold(known, report->outcomes, failure))
        return NULL;
    Members members = {0};
    members_add(arena, &members, "counts", status_counts_document(arena, report->outcomes));
    members_add_text(arena, &members, "declaration_digest", known->digest);
    members_add_text(arena, &members, "format", "ess-known-failure-accounting/1");
    members_add_text(arena, &members, "implementation", report->implementation);
    members_add_text(arena, &members, "implementation_build", build);
    members_add(arena, &members, "known_failed",
                declared_failures_document(arena, known->failures));
    members_add_text(arena, &members, "report_digest", report->digest);
    members_add_text(arena, &members, "spec_digest", report->spec_digest);
    members_add_text(arena, &members, "suite_digest", report->suite_digest);
    members_add(arena, &members, "unexpected_failed",
                value_strings(arena, known_failures_unexpected(arena, known, report->outcomes)));
    return value_object(arena, members);
}

bool accounting_write(Text *out, const KnownFailures *known, const RunReport *report,
                      const char *build, Failure *failure)
{
    const Value *document = accounting_document(out->arena, known, report, build, failure);
    if (document)
        json_write(out, document, JSON_AS_BUILT);
    return document != NULL;
}

static const char *accounting_remark(const Value *accounting, const KnownFailures *known,
                                     const RunReport *report)
{
    const char *declared = text_at(accounting, "declaration_digest");
    const char *reported = text_at(accounting, "report_digest");
    if (!string_equal(declared, known->digest))
        return sha256_line_endings_remark((FileBytes){known->bytes, known->length}, declared);
    return string_equal(reported, report->digest)
               ? ""
               : sha256_line_endings_remark(report->read_from, reported);
}

bool accounting_check(Arena *arena, const JsonFile *accounting, const KnownFailures *known,
                      const RunReport *report, const char *build, Failure *failure)
{
    const Value *document = accounting_document(arena, known, report, build, failure);
    return document &&
           (value_equal(document, accounting->root) ||
            fail_with(failure, "known-failures.accounting: %s is not what %s and %s give%s",
                      accounting->path, report->path, known->path,
                      accounting_remark(accounting->root, known, report)));
}
