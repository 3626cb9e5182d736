#include "base/yaml_anchors.h"

/* Of names, and of open anchors. Any more are left to the reader, so they do not slow the survey.
 */
enum { ANCHOR_LIMIT = 1 << 16 };

static Hash key_of(const char *name, size_t length)
{
    Hash key = {0};
    hash_bytes(&key, name, length);
    return key;
}

void anchors_open(Anchors *anchors, SurveyedAnchor anchor)
{
    Hash key = key_of(anchor.name, anchor.length);
    SurveyedAnchor *replaced = map_get_hash(&anchors->by_name, key);
    if ((!replaced && anchors->by_name.count == ANCHOR_LIMIT) ||
        anchors->open.count == ANCHOR_LIMIT)
        return;
    if (replaced && replaced->has_ended) {
        *replaced = anchor;
        PUSH(&anchors->arena, anchors->open, replaced);
        return;
    }
    SurveyedAnchor *kept = CLONE(&anchors->arena, SurveyedAnchor, &anchor);
    map_put_hash(&anchors->arena, &anchors->by_name, key, kept);
    PUSH(&anchors->arena, anchors->open, kept);
}

void anchors_end(Anchors *anchors, size_t nodes)
{
    SurveyedAnchor *anchor = anchors->open.items[--anchors->open.count];
    anchor->has_ended = true;
    anchor->nodes_below = nodes - anchor->nodes_before;
}

size_t anchors_nodes_below(const Anchors *anchors, const char *name, size_t length)
{
    const SurveyedAnchor *anchor = map_get_hash(&anchors->by_name, key_of(name, length));
    return anchor ? anchor->nodes_below : 0;
}
