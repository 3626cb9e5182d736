/* Memory belongs to a lifetime (the run, a mutant, a scenario), and each lifetime has an arena.
 * Running out is fatal in one place, so no caller checks. An arena serves one thread at a time. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define ARENA_IS_POISONED 1
#elif defined(__has_feature)
#define ARENA_IS_POISONED __has_feature(address_sanitizer)
#else
#define ARENA_IS_POISONED 0
#endif

#define ARENA_ALIGNMENT ((size_t)16)

typedef struct ArenaBlock ArenaBlock;

/* Zero is an empty arena. */
typedef struct Arena {
    char *next;
    char *end;
    ArenaBlock *blocks;
    ArenaBlock *spare;
} Arena;

typedef struct ArenaMark {
    ArenaBlock *block;
    char *next;
} ArenaMark;

/* Says so, kills our children, removes our temporary files and exits. */
_Noreturn void out_of_memory(void);
/* The file that this thread is reading, for that message; NULL once it is read. */
void out_of_memory_names(const char *path);
/* Passes on what a library allocated, unless that is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

void *arena_reserve_slowly(Arena *arena, size_t size) __attribute__((returns_nonnull));

/* Aligned for any type, and not zeroed. */
__attribute__((returns_nonnull)) static inline void *arena_reserve(Arena *arena, size_t size)
{
    if (ARENA_IS_POISONED || size >= (uintptr_t)arena->end - (uintptr_t)arena->next)
        return arena_reserve_slowly(arena, size);
    char *memory = arena->next;
    arena->next += (size + ARENA_ALIGNMENT - 1) & ~(ARENA_ALIGNMENT - 1);
    return memory;
}

/* Zeroed, and aligned for any type. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_reserve(arena, size), 0, size);
}

static inline void *arena_array(Arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return total ? arena_alloc(arena, total) : arena_reserve(arena, 0);
}

static inline void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_reserve(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *text);
char *arena_substring(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Rewinding and resetting keep the blocks for the next use; only arena_free returns them. */
ArenaMark arena_mark(const Arena *arena);
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
/* The bytes of the blocks in use. */
size_t arena_size(const Arena *arena);
/* Makes everything allocated in `from` live as long as `into`. `from` is left empty. */
void arena_adopt(Arena *into, Arena *from);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_array((arena), (count), sizeof(Type)))
#define CLONE(arena, Type, original) ((Type *)arena_copy((arena), (original), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
