/* A scenario being written: its steps so far, and the world that the interpreter says they leave.
 * A script shares all that it points to and only ever adds to it, so a copy is a snapshot. */
#pragma once

#include "interp/interp.h"
#include "model/conform.h"
#include "synth/order.h"
#include "synth/route.h"

typedef struct Chain {
    const void *item;
    const struct Chain *earlier;
} Chain;

/* One request, and what came of it. */
typedef struct Sent {
    Fact fact;
    Request request;
    Forcing forcing; /* of a command that a binding invokes */
    World before;
    Answer answer;
    const Dispatch *dispatch; /* NULL if no binding heard its events */
    World after;
    /* How much of the answer the scenario rests on, beyond the outcome and the world. */
    bool is_observed;
    bool names_its_outcome;
    Events counted;
    struct Sent *earlier;
} Sent;

typedef struct Script {
    Work *work;
    World world;
    const Chain *steps;
    uint32_t step_count;
    Sent *sent;            /* the latest */
    const Sent *drained;   /* the latest when script_drain last ran */
    const Chain *names;    /* Spelled */
    const Chain *fixtures; /* Field: the inputs whose fixture is used */
    const Chain *lagging;  /* Entity: bindings changed it, so its views are polled */
    const Chain *murky;    /* Entity: bindings may have changed it in ways that the model lacks */
    uint32_t samples;      /* how many sample values are used up */
    const Actor *reader;
    bool events_are_murky;
    bool lacks_token;
    bool holds_clock;
    int64_t clock; /* where it is held, in seconds after the start; it never goes back */

    bool is_over; /* an invariant broke, so nothing may follow */
} Script;

/* Runs the system's preconditions. */
Script script_begin(Work *work);
/* Adds the scenario to the unit's output. */
void script_finish(const Script *script, const char *id, const char *purpose, Subject about);
/* One more step, for the caller to fill in where it stays. */
Step *script_add(Script *script);
Interp script_interp(const Script *script);
/* The attributes that the actor carries unless a guard asks for others. */
const Value *script_caller(const Script *script, const Actor *actor);
const Chain *chain_add(Arena *arena, const Chain *chain, const void *item);
bool chain_contains(const Chain *chain, const void *item);

/* Executes the request and writes the steps that send it. NULL if a suite cannot spell it. */
Sent *script_send(Script *script, const Request *request, Forcing forcing, bool is_awaited);
/* What follows any send: captures a minted identity, and waits for the bindings. */
void script_settle(Script *script);
/* Claims the outcome alone, and settles: all that an arranging command needs. */
void script_confirm(Script *script);
/* Waits for the bindings that settling left running, since they change no row. A late one would
 * take a forced outcome, or publish where nothing may. */
void script_drain(Script *script);
void script_force(Script *script, Forcing forcing);
void script_absorb(Script *script, const Dispatch *dispatch, World after);
void script_await_event(Script *script, const Published *published);
uint32_t publications_count(Publications events, const Event *event);

const Row *script_establish(Script *script, const Entity *entity, const Value *identity,
                            const Value *fields, const State *state);

/* The stand-in for an input that a fixture supplies. */
const Value *script_fixture(Script *script, const Field *input);
/* The value as a suite writes it; NULL if it holds anything that the scenario cannot name. */
const Value *script_spell(const Script *script, const Value *value);
/* The same for an object of values. */
const Value *script_spell_record(const Script *script, const Value *record);
/* Adds what can be claimed of the field's value, by dotted path where only parts of it can. */
void script_claim(const Script *script, Members *claims, const Field *field, const Value *value,
                  bool claims_absence);
/* A serial of 0 is a row whose identity needs no name. */
const char *script_name_instance(Script *script, const Entity *entity, uint32_t serial);
