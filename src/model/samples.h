/* Sample values that are made once, since plan after plan asks for the same ones. */
#pragma once

#include "base/map.h"
#include "model/type.h"

/* For one thread. Zero is ready for use. */
typedef struct Samples {
    Arena arena;
    Map made;
} Samples;

/* value_sample, in the samples' arena. The label is told by its address, so it is a Name or a
 * string literal. */
const Value *samples_get(Samples *samples, const Type *type, const char *label, uint32_t n);
/* A place for each field's sample, for the caller to fill in. These fields get the same places
 * whenever they come with the same `n`. */
const Value **samples_of_record(Samples *samples, Fields fields, uint32_t n);
