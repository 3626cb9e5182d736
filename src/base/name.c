/* The table is read without a lock: a slot is filled once, and an outgrown table stays readable. */
#include "base/name.h"

#include "base/hash.h"
#include "base/text.h"

#include <ctype.h>
#include <pthread.h>
#include <stdatomic.h>

typedef const Interned *_Atomic Slot;

typedef struct Table {
    size_t capacity; /* a power of two, at most half in use */
    size_t count;
    Slot slots[];
} Table;

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Table *_Atomic table;
} names = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const Interned *find(Table *table, uint64_t hash, const char *text, size_t length)
{
    if (!table)
        return NULL;
    for (size_t index = hash;; index++) {
        const Interned *entry = table->slots[index & (table->capacity - 1)];
        if (!entry || (entry->hash == hash && entry->length == length &&
                       memcmp(entry->text, text, length) == 0))
            return entry;
    }
}

static void insert(Table *table, const Interned *entry)
{
    size_t index = entry->hash;
    while (table->slots[index & (table->capacity - 1)])
        index++;
    atomic_store_explicit(&table->slots[index & (table->capacity - 1)], entry,
                          memory_order_release);
    table->count++;
}

static Table *table_with_room(void)
{
    Table *old = names.table;
    if (old && old->count < old->capacity / 2)
        return old;
    size_t capacity = old ? old->capacity * 2 : 1024;
    Table *table = arena_alloc(&names.arena, sizeof *table + capacity * sizeof(Slot));
    table->capacity = capacity;
    for (size_t i = 0; old && i < old->capacity; i++)
        if (old->slots[i])
            insert(table, old->slots[i]);
    names.table = table;
    return table;
}

static const Interned *find_or_add(uint64_t hash, const char *text, size_t length)
{
    pthread_mutex_lock(&names.lock);
    const Interned *entry = find(names.table, hash, text, length);
    if (!entry) {
        Interned *added = arena_alloc(&names.arena, sizeof *added + length + 1);
        added->hash = hash;
        added->length = length;
        memcpy(added->text, text, length);
        insert(table_with_room(), added);
        entry = added;
    }
    pthread_mutex_unlock(&names.lock);
    return entry;
}

Name name_intern_span(const char *text, size_t length)
{
    if (!length)
        text = "";
    Hash hash = {0};
    hash_bytes(&hash, text, length);
    const Interned *entry = find(names.table, hash.low, text, length);
    return (entry ? entry : find_or_add(hash.low, text, length))->text;
}

Name name_intern(const char *text)
{
    return name_intern_span(text, strlen(text));
}

const char *name_last_segment(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

enum { MOST_EDITS = 3, TOO_FAR = MOST_EDITS + 1, LONGEST_COMPARED = 96 };

static bool same_letter(char left, char right)
{
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Insertions, deletions, replacements and swaps of neighbours; case is free. */
static size_t edit_distance(const char *left, const char *right)
{
    while (*left && same_letter(*left, *right))
        left++, right++;
    size_t height = strlen(left), width = strlen(right);
    if (height > width + MOST_EDITS || width > height + MOST_EDITS || width >= LONGEST_COMPARED)
        return TOO_FAR;
    size_t rows[3][LONGEST_COMPARED] = {{0}};
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= height; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= width; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(left[i - 1], right[j - 1]));
            if (i > 1 && j > 1 && same_letter(left[i - 1], right[j - 2]) &&
                same_letter(left[i - 2], right[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[height % 3][width];
}

const char *name_nearest(const char *wrong, Strings candidates)
{
    const char *segment = name_last_segment(wrong);
    size_t best = least((strlen(segment) + 1) / 3, MOST_EDITS) + 1;
    const char *nearest = NULL, *requalified = NULL;
    EACH (candidate, candidates) {
        if (string_equal(*candidate, wrong))
            continue;
        size_t distance = edit_distance(wrong, *candidate);
        if (distance < best) {
            best = distance;
            nearest = *candidate;
        }
        if (!requalified && string_equal(segment, name_last_segment(*candidate)))
            requalified = *candidate;
    }
    return nearest ? nearest : requalified;
}
