/* Scenarios aimed at one edit. They are no part of any suite: they serve the search for a trace. */
#pragma once

#include "synth/catalog.h"

/* Each passes on `original`. There are few, and the shorter kinds come first. */
Scenarios synth_explore(Arena *arena, const Catalog *catalog, const Model *original, Patch patch);
