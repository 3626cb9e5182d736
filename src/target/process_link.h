/* One adapter process at a time: the envelope, the handshake, and the faults. */
#pragma once

#include "base/child.h"
#include "target/process.h"

/* A request that was written, and whose answer is to be read. */
typedef struct Question {
    const char *operation;
    uint64_t id;
    int64_t limit_ms;
    bool is_watched;
} Question;

typedef struct Link {
    Arena *arena;
    ProcessOptions options;
    const Value *suite; /* as the handshake names it */
    Child *child;       /* NULL after a fault */
    uint64_t next_id;
    Text line;
    const char *name; /* of the implementation; NULL before the first handshake */
    const char *version;
    const char *lost; /* why a restart failed, after which none is tried */
    /* The extensions that the running adapter accepted, and their use. */
    bool accepts_begins;
    bool accepts_watch;
    bool accepts_more;
    bool is_settled;
    bool has_faulted;
    const char *begins; /* the scenario that the next request begins */
    bool watches;
    Names published; /* while it watched */
    LIST(Question) questions;
    uint32_t answered;
    ChildIo written;
    int64_t deadline; /* for all of them */
} Link;

/* Before each scenario. Starts a process unless one is running, which must be the same
 * implementation as the first. */
TargetReply link_connect(Link *link, Arena *arena);
/* Sends one request and gives its `ok`. `extra_seconds` is how long the request itself says to
 * wait. A fault ends the process. */
TargetReply link_ask(Link *link, Arena *arena, const char *operation, const Value *request,
                     int64_t extra_seconds, const Value **ok);
/* Adds a request to a batch, which is sent with its last. Only link_receive may follow. */
void link_send(Link *link, const char *operation, const Value *request, bool is_watched,
               bool is_last);
bool link_awaits(const Link *link);
/* As link_ask, for the oldest request that awaits its answer. */
TargetReply link_receive(Link *link, Arena *arena, const Value **ok);
void link_close(Link *link);
