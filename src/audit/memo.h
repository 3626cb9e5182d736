/* How each distinct scenario ended on one target, shared between threads. */
#pragma once

#include "audit/score.h"

typedef struct Memo Memo;

Memo *memo_new(Arena *arena);
/* True with the observation, waiting for it if another thread is making it. Otherwise the caller
 * must make it, and hand it to memo_record. */
bool memo_recall(Memo *memo, Hash content, Observation *observation);
void memo_record(Memo *memo, Hash content, Observation observation);
void memo_free(Memo *memo);
