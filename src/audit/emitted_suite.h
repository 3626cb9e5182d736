/* One suite of an emission, checked against what was emitted (D24), and the report beside it. */
#pragma once

#include "audit/emission.h"

const Suite *emitted_suite_read(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                Failure *failure);
/* Enough of it to tie a report to: its provenance and these ids, which may repeat. Its bytes are
 * only hashed, since a forecast that binds them knows the rest. */
const Suite *emitted_suite_outline(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                   const Suite *baseline, Strings ids, Failure *failure);
/* The report in `dir`, tied to the suite. Its ids are then the suite's own strings. */
bool emitted_report_read(Arena *arena, const char *folder, const char *dir, const Suite *suite,
                         RunReport *report, Failure *failure);
