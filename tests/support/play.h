/* Sends requests to a model of the domain `t.d`, whose names are given without that prefix.
 * Values are written in YAML's flow style. */
#pragma once

#include "interp/interp.h"
#include "support/spec.h"
#include "support/unit.h"

#define PLAY_HEADER(format) "format: ess/" #format "\nsystem: t\ndomain: t.d\n"

typedef struct Play {
    Model model;
    Interp interp;
    World world;
    Request next; /* the actor, caller and clock of every request */
    Answer answer;
    Dispatch dispatch; /* of the latest request */
} Play;

Play *play_open(Arena *arena, const char *yaml, Choices choices);
Name play_name(const char *name);
const Value *play_value(Arena *arena, const char *yaml);
const Outcome *play_outcome(const Play *play, const char *command, const char *outcome);
/* Runs the command and its bindings. Gives the outcome's name, or the kind of answer in capitals.
 * A NULL input is no body. */
const char *play_send(Play *play, const char *command, const char *input);
const char *play_force(Play *play, const char *command, const char *outcome, const char *input);
void play_establish(Play *play, const char *name, const char *identity, const char *state,
                    const char *fields);
/* The row's written slots; NULL if there is no such row. */
const Value *play_row(const Play *play, const char *entity, const char *identity);
/* The list of rows; NULL if the read is undetermined. */
const Value *play_query(const Play *play, const char *view, const char *params);

#define assert_answers(play, command, input, expected)                                             \
    assert_string_equal(play_send((play), (command), (input)), (expected))
/* A null member equals a missing one. */
#define assert_value(value, yaml) play_assert_value((value), (yaml), __FILE__, __LINE__)
void play_assert_value(const Value *value, const char *yaml, const char *file, int line);
