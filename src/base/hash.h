/* A fast 128-bit content hash for identity within one run. Stored digests use sha256.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero is the hash of nothing, and the only place to start from: a word is first combined with the
 * state by exclusive or, so it could cancel one that was put there by hand. */
typedef struct Hash {
    uint64_t low;
    uint64_t high;
} Hash;

static inline uint64_t hash_fold(uint64_t left, uint64_t right)
{
    unsigned __int128 product = (unsigned __int128)left * right;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Two Feistel rounds: a permutation of the state, so no words can erase what came before. */
static inline void hash_pair(Hash *hash, uint64_t first, uint64_t second)
{
    hash->low ^= first;
    hash->high =
        (hash->high ^ second) + hash_fold(hash->low ^ 0x2d358dccaa6c78a5U, 0x9e3779b97f4a7c15U);
    hash->low += hash_fold(hash->high ^ 0x8bb84b93962eacc9U, 0xd6e8feb86659fd93U);
}

static inline void hash_word(Hash *hash, uint64_t word)
{
    hash_pair(hash, word, 0);
}

void hash_bytes(Hash *hash, const void *bytes, size_t length);
/* NULL hashes unlike any text. Sample UUIDs and the names of traces are cut from this one, so a
 * change to it changes users' suites. */
void hash_string(Hash *hash, const char *text);

static inline void hash_hash(Hash *hash, Hash other)
{
    hash_pair(hash, other.low, other.high);
}

static inline bool hash_equal(Hash left, Hash right)
{
    return left.low == right.low && left.high == right.high;
}
