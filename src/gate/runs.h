/* The runs of this user that keep copies of a checkout. Each has a folder, and its supervisor locks
 * a file there for as long as it lives. The kernel names the holder of a lock, so a process id
 * that was reused is never taken for a supervisor. */
#pragma once

#include "base/diag.h"

typedef struct RunRecord {
    const char *id;
    const char *folder;
    const char *checkout;
    bool is_alive;
    long supervisor; /* 0 if it is dead, or in another process namespace */
} RunRecord;

typedef LIST(RunRecord) RunRecords;

typedef struct OwnRun {
    const char *folder;
    int lock;
} OwnRun;

const char *runs_folder(Arena *arena);
/* Clears what dead runs left, then registers this one. */
bool runs_enter(Arena *arena, const char *checkout, OwnRun *run, Failure *failure);
bool runs_leave(OwnRun *run, Failure *failure);
/* These are not for a process that has a run of its own, whose lock they would release. */
bool runs_list(Arena *arena, RunRecords *runs, Failure *failure);
bool runs_clean(Arena *arena, uint32_t *removed, Failure *failure);
/* Asks a live run to end, and waits a while for that. */
bool runs_kill(Arena *arena, const RunRecord *run, Failure *failure);
