/* One small entity with a creating command, for tests that are about a single rule. */
#pragma once

#include "model/spec.h"

/* `s.d.Item` has the fields size, rank (Integers), tag (an Optional text) and note (a text), and
 * the states New, Live and Done. Every text is YAML in flow style; NULL is the plainest choice. */
typedef struct Shop {
    const char *refusals; /* of `s.d.Make`, which takes size, rank, tag and note; ends in a comma */
    const char *sets;     /* of its accepting branch */
    const char *commands; /* further ones, each ending in a comma */
    const char *views;    /* by default one that shows everything */
    const char *entity;   /* further keys of the entity, each ending in a comma */
    const char *actors;
} Shop;

const Spec *shop_spec(Arena *arena, Shop shop);

/* A command with the input `id`, these further inputs and refusals, and one accepting branch. */
#define SHOP_COMMAND(name, inputs, refusals, effect)                                               \
    "{name: s.d." name ", input: [{name: id, type: s.d.Id}, " inputs "], outcomes: [" refusals     \
    " {name: done, " effect ", instance: id, emits: [s.d.Changed],"                                \
    " payload: {s.d.Changed: {id: input.id}}}]},"

#define SHOP_VIEW(columns, rest)                                                                   \
    "{name: s.d.Items, source: s.d.Item, consistency: read_your_writes,"                           \
    " fields: [{name: id, type: s.d.Id}, " columns "], " rest "}"
