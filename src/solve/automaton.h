/* The product of the small automata that check a text's rules, over letters that stand for every
 * character. It accepts a text of some length exactly if any text of that length meets the rules.
 */
#pragma once

#include "solve/wording.h"

typedef struct Letter {
    char bytes[4];
    uint8_t width;
} Letter;

typedef struct Arc {
    uint32_t target;
    Letter letter;
} Arc;

typedef struct Vertex {
    bool accepts;
    LIST(Arc) arcs; /* the most readable letter for each target and width, best first */
} Vertex;

/* The first is the start, and they stand in order of distance from it. */
typedef LIST(Vertex) Automaton;

/* In the engine's spare arena. False if it grows too large. */
bool automaton_build(Engine *engine, const Wanted *wanted, Automaton *automaton);
