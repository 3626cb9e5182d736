/* What a suite gets before it is written: its model's digests, and the authored scenarios. */
#pragma once

#include "model/model.h"
#include "suite/suite.h"

/* Gives the suite this model's digests, and returns the model's ir.json. The cost is the size of
 * the whole specification. */
Text suite_bind_model(Arena *arena, Suite *suite, const Model *model);
/* An authored scenario takes the place of one with its id. With any, the digest is void. */
Suite suite_with_authored(Arena *arena, const Suite *suite, Scenarios authored);
