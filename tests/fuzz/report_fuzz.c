/* A conformance report, plain results, an execution context or a detail report. */
#include "audit/detail.h"
#include "fuzz/fuzz.h"

static void use_detail(Arena *arena, const JsonFile *file)
{
    Failure failure = {.arena = arena};
    const AuditResult *result = detail_read(arena, file->root, file->path, &failure);
    if (!result)
        return;
    fuzz_render_reports(arena, result);
    result = detail_read(arena, detail_document(arena, result), "again", &failure);
    fuzz_require(result, "a detail report that we wrote can be read", failure.message);
}

static void use_results(Arena *arena, const JsonFile *file, const Suite *suite)
{
    Failure failure = {.arena = arena};
    RunReport report;
    if (!run_report_from_results(arena, file, suite, "seats 1", NULL, &report, &failure))
        return;
    Text text = {.arena = arena};
    run_report_write(&text, &report);
    const char *bytes = text_string(&text);
    JsonFile written;
    bool is_read = fuzz_json(arena, (SourceText){"again", bytes, text.length}, &written) &&
                   run_report_read(arena, &written, &report, &failure);
    fuzz_require(is_read, "a report that we wrote can be read", failure.message);
}

void fuzz_one(Arena *arena, Parts parts)
{
    JsonFile file;
    if (!fuzz_json(arena, parts.items[0], &file))
        return;
    const Suite *suite = fuzz_suite("pack/baseline/suite.json");
    Failure failure = {.arena = arena};
    RunReport report;
    if (run_report_read(arena, &file, &report, &failure) &&
        run_report_tie(arena, &report, suite, &failure))
        fuzz_require(report.outcomes.count == suite->scenarios.count,
                     "a tied report covers its suite", NULL);
    ExecutionContext context;
    execution_context_read(&file, &context, &(Failure){.arena = arena});
    use_results(arena, &file, suite);
    use_detail(arena, &file);
}
