/* Some rows run like clockwork: one command without inputs steps them, by branches that read what
 * other branches wrote. Working back from a goal founders there, so such a row is walked forwards.
 */
#pragma once

#include "synth/goal.h"

bool walk_reach(const Script *script, const Goal *goal, Reached *reached);
