/* A target that answers from a script. */
#pragma once

#include "run/run.h"

typedef struct Scripted {
    Target target;
    Arena *arena;
    const Value *script;
    Strings asked; /* each operation's key */
    const Value *last_input;
    int64_t held;
} Scripted;

/* The script is YAML: each key lists answers, and the last one repeats. The keys are `command`,
 * `view`, `invocations`, an event's name, and the protocol's names of the other operations. An
 * answer may be `unsupported`, `unavailable`, `fault` or `{denied: actor}`. */
Scripted *scripted_open(Arena *arena, const char *script);
uint32_t scripted_count(const Scripted *scripted, const char *key);
