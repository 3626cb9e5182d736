/* What makes an audit a gate: its deadline, its accepted entries, the team's own commands, and the
 * results that are kept between runs. Each function that returns false has stopped the command. */
#pragma once

#include "audit/audit.h"
#include "cli/cli.h"
#include "gate/accepted_file.h"

typedef struct Gating Gating;

/* Starts the deadline. */
Gating *gating_start(Cli *cli);
/* Progress on stderr, which the deadline's message quotes too. */
Progress gating_progress(Gating *gating);
/* Before any scenario runs: reads the entries, and has each command pass on an unedited copy. */
bool gating_prepare(Gating *gating, Audit *audit);
/* After the scoring: applies the entries, runs the commands, and lifts the deadline. */
bool gating_conclude(Gating *gating, Audit *audit);
/* The same for `--collect`, which loads a specification only to check the stamps of `--accepted`.
 */
bool gating_conclude_collection(Gating *gating, AuditResult *result);
void gating_end(Gating *gating);

/* `--changed`. */
bool gating_narrow(Cli *cli, Audit *audit);
/* `--accepted`, or the file beside the specification. Only that one may be missing, unless
 * `may_create`. */
AcceptedFile *input_accepted(Cli *cli, bool may_create);
