/* A limit on the whole process's time. */
#pragma once

#include "base/text.h"

typedef struct Deadline Deadline;

/* Adds the last line for stderr. It is called on a thread of its own. */
typedef void DeadlineMessage(void *context, Text *line);

/* Once the time is up: kills our children, removes our temporary files, says so and exits with
 * `status`. NULL if the thread that waits could not be started. */
Deadline *deadline_start(Arena *arena, uint32_t seconds, int status, DeadlineMessage *message,
                         void *context);
/* It does not return if the time is up already. */
void deadline_cancel(Deadline *deadline);
