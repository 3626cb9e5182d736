/* What a web framework and a message bus would give the two hand-written services: routing, input
 * checks, an event log and a provider that a scenario can make fail. It holds no business rule. */
#pragma once

#include "target/target.h"

typedef struct Service Service;

/* One command being answered. Its input has the members that its route lists. */
typedef struct Request {
    Service *service;
    Arena *arena;
    const Value *input;
    CommandResult *result;
} Request;

enum { ROUTE_MAX_INPUTS = 4 };

typedef struct Route {
    const char *command;
    void (*handle)(Request *request);
    const char *actor; /* the one who may send it; NULL leaves it unchecked */
    const char *texts[ROUTE_MAX_INPUTS];
    const char *integers[ROUTE_MAX_INPUTS];
    const char *external_outcome; /* the one that a scenario may force, if any */
} Route;

typedef struct ServiceDefinition {
    const char *name;
    const Route *routes;
    size_t route_count;
    size_t state_size;
    unsigned settles_after;
    /* Runs the bindings of one event. */
    void (*react)(Service *service, Occurrence occurrence);
    /* False if there is no such view. */
    bool (*read_view)(Service *service, const ViewCall *call, Values *rows);
} ServiceDefinition;

Target *service_open(Arena *arena, const ServiceDefinition *definition);

/* Both last for the scenario, and the state starts zeroed. */
Arena *service_arena(const Service *service);
void *service_state(const Service *service);
const char *service_new_uuid(Service *service);
/* Sends a command on behalf of a binding. True if it was not refused. */
bool service_invoke(Service *service, const char *binding, const char *command, const Value *input);
/* Publishes an event that answers no command. */
void service_publish(Service *service, const char *event, const Value *payload);

const char *request_text(const Request *request, const char *key);
int64_t request_integer(const Request *request, const char *key);
/* Whether the scenario has asked for the external outcome. Asking uses one such failure up. */
bool request_provider_fails(Request *request);
void request_accept(Request *request, const char *outcome);
/* `fields` may be NULL. */
void request_refuse(Request *request, const char *outcome, const char *error, const Value *fields);
void request_emit(Request *request, const char *event, const Value *payload);

/* A member of a record: a text, or else an integer. */
typedef struct Cell {
    const char *key;
    const char *text;
    int64_t integer;
} Cell;

const Value *record_of(Arena *arena, const Cell *cells, size_t count);
#define RECORD(arena, ...)                                                                         \
    record_of((arena), (Cell[]){__VA_ARGS__}, sizeof((Cell[]){__VA_ARGS__}) / sizeof(Cell))
