/* Constructs of the language that no scenario can drive. */
#pragma once

#include "model/model.h"

typedef struct Obstacle {
    const char *what; /* a static noun phrase and its reason; NULL is no obstacle */
    Span span;
} Obstacle;

/* What keeps any scenario from sending or awaiting the command. */
Obstacle command_obstacle(const Model *model, const Command *command);
/* What keeps any scenario from deciding the branch's guard. */
Obstacle guard_obstacle(Arena *arena, const Model *model, const Outcome *outcome);
Obstacle binding_obstacle(const Binding *binding);
