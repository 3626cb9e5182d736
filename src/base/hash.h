/* A fast 128-bit content hash for identity within one run. Stored digests use sha256.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is the hash of nothing. */
typedef struct Hash {
    uint64_t low;
    uint64_t high;
} Hash;

void hash_word(Hash *hash, uint64_t word);
void hash_bytes(Hash *hash, const void *bytes, size_t length);
/* NULL hashes unlike any text. */
void hash_string(Hash *hash, const char *text);
void hash_hash(Hash *hash, Hash other);

static inline bool hash_equal(Hash left, Hash right)
{
    return left.low == right.low && left.high == right.high;
}
