/* What the two halves of the interpreted target share. */
#pragma once

#include "target/interpreted.h"

enum { PROVIDED_ROW_LIMIT = 16 };

/* A row that fixture_values promised, to be made when the scenario begins. */
typedef struct ProvidedRow {
    const Entity *entity;
    const State *state;
    uint32_t sample;
} ProvidedRow;

/* An event, with what an outside delivery gave it. */
typedef struct Delivered {
    Published published;
    Name authority;
    const Value *context;
} Delivered;

typedef struct InstantMark {
    Name name;
    int64_t elapsed_ms;
    uint32_t events_before;
} InstantMark;

/* Zero at the start of each scenario. */
typedef struct Playthrough {
    World world;
    World last_read; /* at the latest eventual read, which is what the next one sees */
    Map projections;
    Dispatch dispatch;
    LIST(Delivered) delivered;
    Occurrences log;
    uint32_t watched_from; /* in the log */
    uint32_t sequence;
    const char *broken; /* why the scenario has no future */
    const Value *held_now;
    const Value *now;
    int64_t now_ms;
    int64_t elapsed_ms;
    LIST(InstantMark) marks;
} Playthrough;

typedef struct Interpreted {
    Target target;
    Interp interp; /* its arena is the scenario's */
    Playthrough play;
    Hash provided_for; /* the scenario's id */
    uint32_t provided_count;
    ProvidedRow provided[PROVIDED_ROW_LIMIT];
} Interpreted;

static inline TargetReply interpreted_reply(TargetStatus status, const char *detail)
{
    return (TargetReply){.status = status, .detail = detail};
}

/* Unavailable: `name` is no `kind` of the specification. */
TargetReply interpreted_undeclared(Arena *arena, const char *kind, const char *name);
/* Fills in the forced outcome and the instant, and changes nothing yet. */
void interpreted_try(Interpreted *self, Request *request, int64_t now_ms, Answer *answer);
/* Makes that answer happen, with the bindings that it starts. */
TargetReply interpreted_commit(Interpreted *self, const Request *request, const Answer *answer,
                               CommandResult *result);
TargetReply interpreted_other(Target *target, Arena *arena, const char *name, const Value *request,
                              const Value **answer);
TargetReply interpreted_provide_rows(Interpreted *self, const char *scenario);
