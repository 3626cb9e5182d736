/* The target that `--target` and the process options name. */
#pragma once

#include "audit/direct.h"
#include "cli/cli.h"

typedef struct OpenTargets {
    Targets targets;
    Arena *arenas; /* one each, since each is driven by a thread of its own */
} OpenTargets;

bool target_is(const Cli *cli, const char *name);
/* The process options are given with a process, or a runner, and with nothing else. */
bool target_options_check(Cli *cli);
/* A hand-written target, or NULL if `--target` names none. */
Target *target_built_in(const Cli *cli, Arena *arena);
/* One instance for each job, but one adapter unless `--jobs` asks for more, since two may share a
 * database. The interpreter needs none. Close them even if this fails. */
bool targets_open(Cli *cli, const Suite *suite, unsigned jobs, OpenTargets *open);
void targets_close(OpenTargets *open);
/* A65: `--implementation-build`, or our own digest for a built-in target. NULL once it has stopped.
 */
const char *target_build(Cli *cli, OptionId needed_by);
int64_t target_eventual_timeout_ms(const Cli *cli);
