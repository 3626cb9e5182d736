#pragma once

#include <stddef.h>

/* The cores that this process may use. */
unsigned threads_available(void);
/* At most `jobs`, and one more for each `share` of the size: a thread takes time to start. */
unsigned threads_worthwhile(unsigned jobs, size_t size, size_t share);
/* Calls `work` once for each index below `count`, on up to `jobs` threads, and waits. `worker` is
 * below `jobs`, and no two calls with the same `worker` overlap. One job runs on the caller. */
void threads_for_each(unsigned jobs, size_t count,
                      void (*work)(void *context, unsigned worker, size_t index), void *context);
