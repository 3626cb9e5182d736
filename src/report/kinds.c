#include "report/kinds.h"
#include "audit/detail.h"
#include "base/json.h"

static void render_detail(Text *out, const AuditResult *result)
{
    json_write(out, detail_document(out->arena, result), JSON_CANONICAL);
}

static const ReportKind KINDS[] = {
    {"detail", "everything that the audit found, as " DETAIL_FORMAT, true, render_detail},
    {"html", "one offline page with the source, the findings and the scores", true, html_render},
    {"stryker", "mutation-testing-report-schema, for existing dashboards", true, stryker_render},
    {"sarif", "the findings as SARIF 2.1.0, for code scanning", false, sarif_render},
    {"junit", "a test case for each mutant, as JUnit XML", false, junit_render},
    {"markdown", "a pull request comment or a job summary", false, markdown_render},
};

size_t report_kind_count(void)
{
    return COUNT_OF(KINDS);
}

const ReportKind *report_kind_at(size_t index)
{
    return &KINDS[index];
}

const ReportKind *report_kind_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (string_equal(name, KINDS[i].name))
            return &KINDS[i];
    return NULL;
}
