#include "audit/memo.h"

#include <pthread.h>

/* Enough that two threads seldom want the same lock. */
enum { SHELF_COUNT = 64 };

typedef struct Entry {
    Observation observation;
    bool is_made;
} Entry;

typedef struct Shelf {
    pthread_mutex_t lock;
    pthread_cond_t made;
    Arena arena;
    Map entries;
} Shelf;

struct Memo {
    Shelf shelves[SHELF_COUNT];
};

Memo *memo_new(Arena *arena)
{
    Memo *memo = NEW(arena, Memo);
    for (Shelf *shelf = memo->shelves; shelf < memo->shelves + SHELF_COUNT; shelf++) {
        pthread_mutex_init(&shelf->lock, NULL);
        pthread_cond_init(&shelf->made, NULL);
    }
    return memo;
}

static Shelf *lock_shelf(Memo *memo, Hash content)
{
    Shelf *shelf = &memo->shelves[(content.high >> 32U) % SHELF_COUNT];
    pthread_mutex_lock(&shelf->lock);
    return shelf;
}

bool memo_recall(Memo *memo, Hash content, Observation *observation)
{
    Shelf *shelf = lock_shelf(memo, content);
    const Entry *entry = map_get_hash(&shelf->entries, content);
    if (entry) {
        while (!entry->is_made)
            pthread_cond_wait(&shelf->made, &shelf->lock);
        *observation = entry->observation;
    } else {
        map_put_hash(&shelf->arena, &shelf->entries, content, NEW(&shelf->arena, Entry));
    }
    pthread_mutex_unlock(&shelf->lock);
    return entry != NULL;
}

void memo_record(Memo *memo, Hash content, Observation observation)
{
    Shelf *shelf = lock_shelf(memo, content);
    Entry *entry = map_get_hash(&shelf->entries, content);
    *entry = (Entry){observation, true};
    pthread_cond_broadcast(&shelf->made);
    pthread_mutex_unlock(&shelf->lock);
}

void memo_free(Memo *memo)
{
    for (Shelf *shelf = memo->shelves; shelf < memo->shelves + SHELF_COUNT; shelf++) {
        pthread_mutex_destroy(&shelf->lock);
        pthread_cond_destroy(&shelf->made);
        arena_free(&shelf->arena);
    }
}
