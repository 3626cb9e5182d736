/* Puzzles in SMT-LIB, translated from the language's rules and sharing nothing with the solver. */
#pragma once

#include "support/guards.h"

/* Adds one query. With `witness` (by the fields' indexes) it asks whether those values solve the
 * puzzle. Without, whether any do whose texts and lists have a few parts that differ: linear
 * arithmetic decides that, where Z3's theory of strings would often give no answer. */
void smt_write_query(Text *out, const Puzzle *puzzle, const Value *const *witness);
