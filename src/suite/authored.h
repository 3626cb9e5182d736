/* Scenarios that people write (`ess-scenario/N`). */
#pragma once

#include "model/model.h"
#include "suite/suite.h"

/* A scenario that no version can say is kept beside the others as a suite, in a file named so. */
#define AUTHORED_SUITE_EXTENSION ".suite.json"

/* `path` is a file or a folder. In byte order of id; false after any error. */
bool authored_load(Arena *arena, const Model *model, const char *path, Scenarios *scenarios,
                   Diags *diags);
/* The scenario as YAML, in the lowest version that can say it. Its id is
 * `<domain>/authored/<name>`. False, adding nothing, if no version can. */
bool authored_write(Text *out, const Model *model, const Scenario *scenario);
