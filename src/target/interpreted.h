/* The target that executes any model. */
#pragma once

#include "interp/interp.h"
#include "target/target.h"

/* Costs one small allocation and needs no closing. The model is read on every request, so its
 * `reads` records what a scenario depends on. CHOICES_CONTRARY also lags differently. */
Target *interpreted_open(Arena *arena, const Model *model, Choices choices);
