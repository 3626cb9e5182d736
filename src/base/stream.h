/* Bytes that pass in pieces, so that a large document is never held whole. */
#pragma once

#include <stddef.h>

typedef struct Sink {
    void (*take)(void *context, const char *bytes, size_t length);
    void *context;
} Sink;

typedef struct Stream {
    void (*pour)(void *context, Sink sink);
    void *context;
} Stream;
