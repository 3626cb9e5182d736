#pragma once

#include "suite/suite.h"

typedef struct Piece {
    const char *bytes;
    size_t length;
} Piece;

typedef LIST(Piece) Pieces;

/* A member of a suite's `scenarios`, and what it asks of the suite. */
struct ScenarioText {
    Pieces pieces;
    unsigned version;
    bool speaks_of_all_events;
};

bool scenario_speaks_of_all_events(const Scenario *scenario);
/* Some of the pieces are in `scratch`, and the rest in the speller's arena. */
Pieces scenario_pieces(Speller *speller, Arena *scratch, const Scenario *scenario);
