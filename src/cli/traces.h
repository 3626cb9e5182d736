/* `--write-scenarios`: each distinguishing trace as a file that is ready to commit. */
#pragma once

#include "audit/audit.h"
#include "cli/cli.h"

bool traces_write(Cli *cli, Audit *audit);
