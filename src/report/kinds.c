#include "audit/detail.h"
#include "base/json.h"
#include "report/report.h"

static void render_detail(Text *out, const AuditResult *result)
{
    json_write(out, detail_document(out->arena, result), JSON_CANONICAL);
}

static const ReportKind KINDS[] = {
    {"detail", "everything that the audit found, as " DETAIL_FORMAT, true, render_detail},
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
