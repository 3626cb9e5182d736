#pragma once

#include "base/arena.h"
#include "base/stream.h"

typedef struct Sha256 {
    char hex[65];
} Sha256;

Sha256 sha256_of(const void *bytes, size_t length);
/* `sha256:` and the digits. */
const char *sha256_label(Arena *arena, const void *bytes, size_t length);
/* The same for a stream, which is poured into `sink` on the way, unless its `take` is NULL. */
const char *sha256_label_stream(Arena *arena, Stream stream, Sink sink);
bool sha256_is_label(const char *text);
bool sha256_is_hex(const char *text);
