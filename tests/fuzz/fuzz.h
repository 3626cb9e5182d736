/* What the fuzz targets share. An input is one or more documents, divided by form feeds. */
#pragma once

#include "audit/result.h"
#include "load/load.h"
#include "run/run.h"

#define PART_DIVIDER '\f'

typedef LIST(SourceText) Parts; /* never empty; each is NUL-terminated */

/* Each target defines it. */
void fuzz_one(Arena *arena, Parts parts);

Parts fuzz_split(Arena *arena, const uint8_t *bytes, size_t length);
/* A finding, unless it holds. `detail` may be NULL. */
void fuzz_require(bool holds, const char *claim, const char *detail);
/* A file or folder that seeds.py made. */
const char *fuzz_fixture(Arena *arena, const char *name);
/* These two read a fixture once, for all inputs. */
const Spec *fuzz_spec(const char *name);
const Suite *fuzz_suite(const char *name);
/* False if the part is not JSON. */
bool fuzz_json(Arena *arena, SourceText part, JsonFile *file);
void fuzz_show_diags(const Diags *diags);
/* Runs with every explanation and the trace switched on. */
ScenarioResult fuzz_run(Arena *arena, Target *target, const Scenario *scenario, Names events);
void fuzz_render_reports(Arena *arena, const AuditResult *result);
/* Whatever we write, we must be able to read. */
void fuzz_require_readable(Arena *arena, Suite suite);
/* Warnings, the suite, its run, the sites, and the audit of one mutant. */
void fuzz_use_spec(Arena *arena, const Spec *spec, size_t choice);
