/* Progress on stderr, once the work turns out to be long: a bar on a terminal, else plain lines. */
#pragma once

#include "audit/workers.h"

Progress progress_on_stderr(Arena *arena);
