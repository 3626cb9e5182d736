/* How scenarios ended on one build of an implementation, kept on disk between audits. A scenario
 * goes by the SHA-256 of its steps as a suite spells them. Each result is appended as one line when
 * it is known, so an audit that is killed loses at most the line that it was writing. Threads and
 * processes may share a journal. */
#pragma once

#include "audit/score.h"
#include "base/sha256.h"

typedef struct Journal Journal;

/* `identity` is everything but the scenario that decides a result. */
Journal *journal_open(Arena *arena, const char *folder, Strings identity, Failure *failure);
Sha256 journal_key(const Suite *suite, const Scenario *scenario);
/* Only what was there when the journal was opened. A failure that `prediction` does not foresee may
 * be the environment's, so it is neither recalled nor recorded; nor is an error. */
bool journal_recall(const Journal *journal, Sha256 key, Prediction prediction,
                    Observation *observation);
void journal_record(const Journal *journal, Sha256 key, Prediction prediction,
                    Observation observation);
void journal_close(Journal *journal);
