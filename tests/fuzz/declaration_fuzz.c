/* A declaration of known failures, then the report that it speaks of, then their accounting. */
#include "fuzz/fuzz.h"
#include "run/known_failures.h"

static void account(Arena *arena, const KnownFailures *known, Parts parts)
{
    Failure failure = {.arena = arena};
    JsonFile file;
    RunReport report;
    if (!fuzz_json(arena, parts.items[1], &file) ||
        !run_report_read(arena, &file, &report, &failure))
        return;
    const char *build = known->identity.build;
    known_failures_broken_bindings(arena, known, run_identity(&report, build));
    known_failures_broken_claims(arena, known, report.outcomes);
    accounting_write(&(Text){.arena = arena}, known, &report, build, &failure);
    if (fuzz_json(arena, parts.items[2], &file))
        accounting_check(arena, &file, known, &report, build, &(Failure){.arena = arena});
}

void fuzz_one(Arena *arena, Parts parts)
{
    Failure failure = {.arena = arena};
    SourceText part = parts.items[0];
    const KnownFailures *known =
        known_failures_parse(arena, "known.json", part.bytes, part.length, &failure);
    if (!known)
        return;
    Text text = {.arena = arena};
    known_failures_write(&text, known->identity, known->failures);
    const char *bytes = text_string(&text);
    bool is_read = known_failures_parse(arena, "again", bytes, text.length, &failure);
    fuzz_require(is_read, "a declaration that we wrote can be read", failure.message);
    known_failures_fit_suite(known, fuzz_suite("billing.json"), &failure);
    if (parts.count > 2)
        account(arena, known, parts);
}
