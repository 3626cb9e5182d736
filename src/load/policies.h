/* What a binding does when the command that it invokes refuses. */
#pragma once

#include "load/loader.h"

void load_policies(Loader *loader, const Command *command, const Yaml *node, Reaction *reaction);
