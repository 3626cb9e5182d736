/* The commands, each in the file of its name. */
#pragma once

#include "cli/cli.h"

bool command_validate(Cli *cli);
bool command_compile(Cli *cli);
bool command_synthesize(Cli *cli);
bool command_run(Cli *cli);
bool command_audit(Cli *cli);
bool command_explain(Cli *cli);
bool command_serve(Cli *cli);
bool command_merge(Cli *cli);
bool command_accepted(Cli *cli);
bool command_report(Cli *cli);
bool command_known_failures(Cli *cli);
bool command_runs(Cli *cli);
bool command_init(Cli *cli);
