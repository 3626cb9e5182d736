/* The language's finite prover. It is deliberately weak, since what it declines decides which
 * specifications are valid. The joint values of the enums and Booleans that some guards read make
 * at most 64 cases, so a set of cases is one word. */
#pragma once

#include "check/checker.h"

typedef uint64_t Cases;

typedef struct Dimension {
    Root root;
    uint32_t index;
    const Path *path; /* NULL for a state that only a list of states reads */
    uint32_t depth;   /* how many of the path's segments lead to it */
    const Path *via;  /* names the row, for a related row's field */
    const Type *type; /* an enum or Boolean; NULL when only presence counts */
    uint32_t size;
    uint32_t stride;
} Dimension;

enum { SPACE_DIMENSION_LIMIT = 12 };

typedef struct Space {
    bool takes_booleans;
    bool takes_presence;
    uint32_t case_count;
    uint32_t node_count;
    uint32_t dimension_count;
    Dimension dimensions[SPACE_DIMENSION_LIMIT];
} Space;

void space_start(Space *space, bool takes_booleans, bool takes_presence);
/* False if the prover declines, after which the space is of no use. A NULL predicate always holds.
 * `via` is NULL unless the predicate is over a related row. */
bool space_add(Space *space, const Pred *pred, const Path *via);
bool space_add_states(Space *space, const Entity *entity);

Cases space_all(const Space *space);
/* Where a predicate that was added holds. */
Cases space_cases(const Space *space, const Pred *pred, const Path *via);
/* Where the subject's state is flagged. None if nothing reads the state. */
Cases space_state_cases(const Space *space, const Entity *entity, const bool *flags);
/* The first of the cases in words, such as "when `kind` is Disc". */
const char *space_describe(Arena *arena, const Space *space, Cases cases);
