/* The target that drives an adapter process over `ess-conformance-target/1`. */
#pragma once

#include "suite/suite.h"
#include "target/target.h"

enum { PROCESS_DEFAULT_TIMEOUT = 30, PROCESS_LONGEST_TIMEOUT = 3600 };

typedef struct ProcessOptions {
    const char *const *argv; /* NULL-terminated, run without a shell */
    const char *folder;      /* NULL is ours */
    int64_t timeout_seconds; /* for each answer; 0 is the default */
    /* Adapters that run side by side may share a database, so no two use one correlation: this is
     * adapter `worker` (from 0) of `worker_count`. Zero is a lone adapter. */
    unsigned worker;
    unsigned worker_count;
} ProcessOptions;

/* Starts the adapter and shakes hands. NULL, leaving no process, if either fails. The handshake
 * names `suite`; one that has no digest yet is written out to find it. The arena and `argv` outlive
 * the target, whose `close` ends the process and must be called. The target's name and version are
 * the adapter's, made printable. */
Target *process_open(Arena *arena, const ProcessOptions *options, const Suite *suite,
                     Failure *failure);
