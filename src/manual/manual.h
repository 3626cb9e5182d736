/* The man page and the shell completions, from the table of options. They are written at build
 * time, by a program of their own. */
#pragma once

#include "base/text.h"

void manual_man_page(Text *out);
void manual_bash_completion(Text *out);
void manual_zsh_completion(Text *out);
