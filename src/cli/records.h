/* The files that record one run of a suite: its report, execution context and accounting. */
#pragma once

#include "cli/cli.h"
#include "run/known_failures.h"

/* D38: a declaration and an accounting come together, and the accounting is a new file. */
bool records_options_check(Cli *cli);
/* `--report-out`, `--execution-context-out` and `--accounting-out`, or none of them if the
 * declaration is refused. */
bool records_write(Cli *cli, RunReport *report, const KnownFailures *known, const char *build);
bool records_write_accounting(Cli *cli, const RunReport *report, const KnownFailures *known,
                              const char *build);
/* `--observed-report`, and its build from `--execution-context` or `--implementation-build`.
 * A file that is refused stops the command with `status`. */
bool records_read(Cli *cli, ExitStatus status, RunReport *report, const char **build);
