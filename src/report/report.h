/* One audit result, rendered. */
#pragma once

#include "audit/result.h"

typedef struct ReportKind {
    const char *name;
    const char *summary;
    bool shows_source; /* it needs the sources, the lifecycles and each mutant's replacements */
    void (*render)(Text *out, const AuditResult *result);
} ReportKind;

/* The kinds of `--report KIND=FILE`. */
size_t report_kind_count(void);
const ReportKind *report_kind_at(size_t index);
const ReportKind *report_kind_find(const char *name);

/* `ess-mutation-report` (D12 to D15), from the objects of audit/objects.h. */
const Value *report_mutation_document(Arena *arena, const AuditResult *result);

typedef struct TextStyle {
    bool is_terminal; /* findings with their positions, and killed mutants folded into a count */
    bool has_colour;
} TextStyle;

/* A71 to A75, then our own lines and the summary table. */
void report_text(Text *out, const AuditResult *result, TextStyle style);
/* Workflow commands that GitHub Actions shows as annotations. */
void report_annotations(Text *out, const AuditResult *result);
/* What `explain` prints about one mutant, after the diff of its edit. */
void report_explanation(Text *out, const AuditResult *result, const MutantResult *mutant);

/* Reads `specmut-audit/1`, whose reader and writer are in audit/detail.h. */
const AuditResult *report_read_detail(Arena *arena, const char *path, Failure *failure);
/* Joins the shards of one audit, refusing a missing, repeated or foreign one. */
const AuditResult *report_merge(Arena *arena, Strings paths, Failure *failure);
