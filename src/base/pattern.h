/* Users' regular expressions, with bounded matching. */
#pragma once

#include "base/diag.h"

typedef struct Pattern Pattern;

typedef enum PatternMatch { PATTERN_NO, PATTERN_YES, PATTERN_GAVE_UP } PatternMatch;

/* Lives as long as the arena. */
const Pattern *pattern_compile(Arena *arena, const char *expression, Failure *failure);
/* Unanchored. */
PatternMatch pattern_search(const Pattern *pattern, const char *subject);
