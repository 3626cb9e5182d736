/* For the survey: how many nodes lie below each anchor, and so below each alias of it. */
#pragma once

#include "base/list.h"
#include "base/map.h"

typedef struct SurveyedAnchor {
    const char *name;
    size_t length;
    size_t depth;      /* of the collection that holds its node */
    bool follows_dash; /* so the next dash at that depth ends the node */
    bool has_ended;
    size_t nodes_before;
    size_t nodes_below; /* 0 until the node has ended */
} SurveyedAnchor;

/* Zero is ready for use. */
typedef struct Anchors {
    Arena arena;
    Map by_name;
    LIST(SurveyedAnchor *) open;
} Anchors;

void anchors_open(Anchors *anchors, SurveyedAnchor anchor);
/* The innermost whose node has not ended, or NULL. */
static inline const SurveyedAnchor *anchors_innermost(const Anchors *anchors)
{
    return anchors->open.count ? anchors->open.items[anchors->open.count - 1] : NULL;
}
/* Of that one, when the survey has counted so many nodes. */
void anchors_end(Anchors *anchors, size_t nodes);
size_t anchors_nodes_below(const Anchors *anchors, const char *name, size_t length);
