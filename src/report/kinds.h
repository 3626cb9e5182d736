/* The renderers behind the table in kinds.c, one to a file. */
#pragma once

#include "report/report.h"

void html_render(Text *out, const AuditResult *result);
void stryker_render(Text *out, const AuditResult *result);
void sarif_render(Text *out, const AuditResult *result);
void junit_render(Text *out, const AuditResult *result);
void markdown_render(Text *out, const AuditResult *result);
