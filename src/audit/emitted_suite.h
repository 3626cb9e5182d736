/* One suite of an emission, checked against what was emitted (D24), and the report beside it. */
#pragma once

#include "audit/emission.h"

const Suite *emitted_suite_read(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                Failure *failure);
/* Enough of it to tie a report to: its provenance and these ids, which may repeat. Its bytes are
 * only hashed, since a forecast that binds them knows the rest. */
const Suite *emitted_suite_outline(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                   const AuditResult *result, Strings ids, Failure *failure);
/* An outline, unless its steps are needed: to compare other suites with, for want of a forecast, or
 * to tell whether a refused outcome has another witness. */
const Suite *emitted_baseline_read(Arena *arena, const char *folder, const SuiteEmission *emission,
                                   Failure *failure);
/* The report in `dir`, tied to the suite. Its ids are then the suite's own strings. */
bool emitted_report_read(Arena *arena, const char *folder, const char *dir, const Suite *suite,
                         RunReport *report, Failure *failure);
