/* specmut.yaml in the current folder: the options that the command line leaves unsaid. */
#pragma once

#include "cli/cli.h"

#define CONFIGURATION_FILE "specmut.yaml"

/* Adds the file's options to the arguments, if there is one. */
bool configuration_apply(Cli *cli);
