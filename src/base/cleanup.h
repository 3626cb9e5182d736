/* What must not outlive us when we end early: children's process groups and temporary paths.
 * Private to this folder; child.h has the public part. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Calls `start`, which gives the leader of a new group or -1, so that no early end can fall
 * between the start and its record. `start` must not use an arena. */
pid_t cleanup_start_group(pid_t (*start)(void *context), void *context);
/* The leader must not have been reaped, or its id could be someone else's by now. */
void cleanup_kill_group(pid_t leader);
/* Writes `message`, kills every group and removes every path. Any thread that then starts or stops
 * a child waits for good, so our own kill is never taken for a child's failure. */
void cleanup_abandon(const char *message);
/* Never follows a link, and uses no arena. False with errno set. */
bool cleanup_remove_tree(const char *path);
/* Between these two, cleanup_abandon has not begun and does not begin, so a thread neither
 * publishes a tree that is being removed nor creates it again. Nothing may allocate in between. */
void cleanup_hold(void);
void cleanup_release(void);
