/* One adapter process at a time: the envelope, the handshake, and the faults. */
#pragma once

#include "base/child.h"
#include "target/process.h"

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
    bool is_settled;
    const char *begins; /* the scenario that the next request begins */
    bool watches;
    Names published; /* while it watched */
} Link;

/* Before each scenario. Starts a process unless one is running, which must be the same
 * implementation as the first. */
TargetReply link_connect(Link *link, Arena *arena);
/* Sends one request and gives its `ok`. `extra_seconds` is how long the request itself says to
 * wait. A fault ends the process. */
TargetReply link_ask(Link *link, Arena *arena, const char *operation, const Value *request,
                     int64_t extra_seconds, const Value **ok);
void link_close(Link *link);
