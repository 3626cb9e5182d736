/* The adapter's end of `ess-conformance-target/1`, for any target. */
#pragma once

#include "target/target.h"

#include <stdio.h>

/* Answers each request line until the input ends. The target's `now` is the wall clock, unless it
 * is held. False for a line that is no request, or if the output cannot be written. */
bool serve_target(Target *target, FILE *input, FILE *output, Failure *failure);
