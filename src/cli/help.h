/* `--help`, from the table of options. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

void help_overview(Text *out);
void help_subcommand(Text *out, SubcommandId id);
/* Its help, then its choices and whether it repeats. */
const char *help_of_option(Arena *arena, const Option *option);
