#include "base/hash.h"

#include <string.h>

/* Up to seven bytes as one word. The loads overlap, so only equal lengths are comparable. */
static uint64_t load_tail(const unsigned char *bytes, size_t length)
{
    if (length >= sizeof(uint32_t)) {
        uint32_t first, last;
        memcpy(&first, bytes, sizeof first);
        memcpy(&last, bytes + length - sizeof last, sizeof last);
        return (uint64_t)first << 32 | last;
    }
    return (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1];
}

void hash_bytes(Hash *hash, const void *bytes, size_t length)
{
    Hash state = *hash;
    const unsigned char *next = bytes;
    hash_word(&state, length);
    for (; length >= sizeof(uint64_t); length -= sizeof(uint64_t), next += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        hash_word(&state, word);
    }
    if (length)
        hash_word(&state, load_tail(next, length));
    *hash = state;
}

void hash_string(Hash *hash, const char *text)
{
    if (text)
        hash_bytes(hash, text, strlen(text));
    else
        hash_word(hash, UINT64_MAX);
}
