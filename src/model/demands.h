/* What the invariants around one place in a value demand of it, as far as a sample can be built to
 * meet them. Private to sampling. */
#pragma once

#include "model/eval.h"

/* Invariants that are in force, and where their paths start. */
typedef struct Frame {
    Preds invariants;
    Root root;
    Name binder;
    uint32_t depth;       /* the length of the trail at that start */
    const Members *built; /* the members so far, where the frame is a struct's */
    const Row *row;
    const struct Frame *outer;
} Frame;

typedef struct Place {
    const Frame *frames;
    const Name *trail; /* member names from the root; NULL for an element */
    uint32_t depth;
    uint32_t attempt; /* picks among the children of an `any` */
} Place;

typedef struct Bound {
    bool is_set;
    bool is_strict;
    Number at;
} Bound;

typedef struct Range {
    Bound low;
    Bound high;
} Range;

typedef struct Demands {
    bool is_absent;
    bool is_present;
    bool is_listed;
    Values listed;
    Values excluded;
    Range range; /* of a number, or of a timestamp in seconds */
    Range count;
    const char *prefix;
    const char *suffix;
    Strings parts;
    Preds quantifiers; /* over this collection; each element is made to satisfy their bodies */
} Demands;

void demands_gather(Arena *arena, const Place *place, Demands *demands);
/* Keeps the longer of two prefixes or suffixes. */
void demands_extend(const char **affix, const char *candidate);

/* Which of `capacity` values the n-th sample is. */
Wide sample_place(uint32_t n, Wide capacity);
/* `alphabet` may be NULL. The length lies in least..most. */
const Value *sample_text(Arena *arena, const Demands *demands, const char *alphabet, size_t least,
                         size_t most, const char *label, uint32_t n);
