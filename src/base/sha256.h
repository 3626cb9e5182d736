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

/* A file as it was read. Zero is one whose bytes are not at hand. */
typedef struct FileBytes {
    const char *bytes; /* NUL-terminated */
    size_t length;
} FileBytes;

/* For a file that lacks the digest `label`: a remark to append if it would have it with other line
 * endings, as after a checkout on Windows; else "". */
const char *sha256_line_endings_remark(FileBytes file, const char *label);
