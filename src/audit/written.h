/* A suite's bytes, which is what a report and a declaration bind. */
#pragma once

#include "model/model.h"
#include "suite/suite.h"

typedef struct WrittenSuite {
    Text suite;
    Text model; /* ir.json */
} WrittenSuite;

/* Gives the suite its version and digests, as a suite of this model. The cost is the size of the
 * whole specification. */
WrittenSuite suite_write_for(Arena *arena, Suite *suite, const Model *model, unsigned max_version);
/* An authored scenario takes the place of one with its id. With any, the digest is void. */
Suite suite_with_authored(Arena *arena, const Suite *suite, Scenarios authored);
