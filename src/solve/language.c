/* Searches a text automaton for a word of the wanted lengths, or measures the words it has. */
#include "solve/automaton.h"

#include <stdlib.h>

typedef struct Walk {
    Engine *engine;
    const Wanted *wanted;
    Automaton automaton;
    size_t *least[MEASURES]; /* per vertex, to acceptance; ANY_LENGTH where that is out of reach */
    Language language;
} Walk;

static size_t weight(const Walk *walk, Measure measure, Letter letter)
{
    switch (measure) {
    case MEASURE_COUNT:
        return 1;
    case MEASURE_BYTES:
        return letter.width;
    case MEASURE_EXCESS:
        return letter.width - 1U;
    case MEASURE_DEFICIT:
    case MEASURES:
        break;
    }
    return walk->language.widest - letter.width;
}

/* One round of Bellman and Ford, towards the least or the greatest distance to acceptance. */
static bool relax(Walk *walk, Measure measure, bool is_greatest, size_t *distances)
{
    bool has_changed = false;
    for (uint32_t index = walk->automaton.count; index-- > 0;) {
        const Vertex *vertex = &walk->automaton.items[index];
        walk->engine->work -= vertex->arcs.count / 4 + 1;
        EACH (arc, vertex->arcs) {
            if (distances[arc->target] == ANY_LENGTH)
                continue;
            size_t distance = distances[arc->target] + weight(walk, measure, arc->letter);
            if (distances[index] == ANY_LENGTH ||
                (is_greatest ? distance > distances[index] : distance < distances[index])) {
                distances[index] = distance;
                has_changed = true;
            }
        }
    }
    return has_changed;
}

/* NULL if a cycle makes the greatest distance unbounded. */
static size_t *distances_of(Walk *walk, Measure measure, bool is_greatest)
{
    uint32_t count = walk->automaton.count;
    size_t *distances = NEW_ARRAY(walk->engine->spare, size_t, count);
    for (uint32_t i = 0; i < count; i++)
        distances[i] = walk->automaton.items[i].accepts ? 0 : ANY_LENGTH;
    for (uint32_t round = 0; relax(walk, measure, is_greatest, distances); round++)
        if (round > count)
            return NULL;
    return distances;
}

static void measure_language(Walk *walk)
{
    Language *language = &walk->language;
    language->widest = 1;
    EACH (vertex, walk->automaton)
        EACH (arc, vertex->arcs)
            if (walk->least[MEASURE_COUNT][arc->target] != ANY_LENGTH &&
                arc->letter.width > language->widest)
                language->widest = arc->letter.width;
    for (Measure measure = 0; measure < MEASURES; measure++) {
        if (measure != MEASURE_COUNT)
            walk->least[measure] = distances_of(walk, measure, false);
        const size_t *most = measure == MEASURE_DEFICIT ? NULL : distances_of(walk, measure, true);
        language->least[measure] = walk->least[measure][0];
        language->most[measure] = most ? most[0] : ANY_LENGTH;
    }
}

/* A place in the search: a vertex, what is left of each length, and the next arc to try. */
typedef struct Place {
    uint32_t vertex;
    uint32_t next;
    size_t count;
    size_t bytes;
} Place;

static bool can_finish(const Walk *walk, Place place)
{
    size_t *const *least = walk->least;
    if (least[MEASURE_COUNT][place.vertex] == ANY_LENGTH ||
        place.count < least[MEASURE_COUNT][place.vertex])
        return false;
    if (place.bytes == ANY_LENGTH)
        return true;
    if (place.bytes < least[MEASURE_BYTES][place.vertex])
        return false;
    return place.count == ANY_LENGTH ||
           (place.bytes >= place.count + least[MEASURE_EXCESS][place.vertex] &&
            place.bytes + least[MEASURE_DEFICIT][place.vertex] <=
                place.count * walk->language.widest);
}

static bool spend(size_t *left, size_t amount)
{
    if (*left < amount)
        return false;
    *left -= *left == ANY_LENGTH ? 0 : amount;
    return true;
}

static bool is_spent(size_t left)
{
    return left == 0 || left == ANY_LENGTH;
}

static Hash place_key(Place place)
{
    Hash key = {0};
    hash_word(&key, place.vertex);
    hash_word(&key, place.count);
    hash_word(&key, place.bytes);
    return key;
}

static Finding find_word(Walk *walk, Place start)
{
    Arena *arena = walk->engine->spare;
    LIST(Place) trail = {0};
    Map dead_ends = {0};
    if (can_finish(walk, start))
        PUSH(arena, trail, start);
    while (trail.count) {
        Place *place = &trail.items[trail.count - 1];
        const Vertex *vertex = &walk->automaton.items[place->vertex];
        if (vertex->accepts && is_spent(place->count) && is_spent(place->bytes))
            break;
        if (place->next == vertex->arcs.count) {
            map_put_hash(arena, &dead_ends, place_key(*place), walk);
            trail.count--;
            if ((walk->engine->work -= vertex->arcs.count + 8) < 0)
                return FINDING_TOO_HARD;
            continue;
        }
        const Arc *arc = &vertex->arcs.items[place->next++];
        Place next = {arc->target, 0, place->count, place->bytes};
        if (spend(&next.count, 1) && spend(&next.bytes, arc->letter.width) &&
            can_finish(walk, next) && !map_get_hash(&dead_ends, place_key(next)))
            PUSH(arena, trail, next);
    }
    Text word = {.arena = arena};
    for (uint32_t i = 0; i + 1 < trail.count; i++) {
        const Place *place = &trail.items[i];
        Letter letter = walk->automaton.items[place->vertex].arcs.items[place->next - 1].letter;
        text_add_bytes(&word, letter.bytes, letter.width);
    }
    walk->language.text = (Slice){text_string(&word), word.length};
    return trail.count ? FINDING_TEXT : FINDING_NO_SUCH_LENGTH;
}

static bool is_outside(const Language *language, Measure measure, size_t length)
{
    return length != ANY_LENGTH &&
           (length < language->least[measure] || length > language->most[measure]);
}

static Finding find(Walk *walk)
{
    const Wanted *wanted = walk->wanted;
    const Language *language = &walk->language;
    if (!automaton_build(walk->engine, wanted, &walk->automaton))
        return FINDING_TOO_HARD;
    walk->least[MEASURE_COUNT] = distances_of(walk, MEASURE_COUNT, false);
    if (walk->least[MEASURE_COUNT][0] == ANY_LENGTH)
        return FINDING_NO_TEXT;
    Place start = {.count = wanted->count, .bytes = wanted->bytes};
    if (start.count == ANY_LENGTH && start.bytes == ANY_LENGTH) {
        start.count = walk->least[MEASURE_COUNT][0];
        return find_word(walk, start);
    }
    measure_language(walk);
    if (is_outside(language, MEASURE_COUNT, start.count) ||
        is_outside(language, MEASURE_BYTES, start.bytes))
        return FINDING_NO_SUCH_LENGTH;
    size_t shorter = start.count < start.bytes ? start.count : start.bytes;
    return shorter > LONGEST_TEXT / 8 ? FINDING_TOO_HARD : find_word(walk, start);
}

Language language_search(Engine *engine, const Wanted *wanted)
{
    Walk walk = {.engine = engine, .wanted = wanted};
    walk.language.finding = find(&walk);
    return walk.language;
}
