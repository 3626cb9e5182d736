/* Memory belongs to a lifetime (the run, a mutant, a scenario), and each lifetime has an arena.
 * Running out is fatal in one place, so no caller checks. An arena serves one thread at a time. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_array(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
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
/* Makes everything allocated in `from` live as long as `into`. `from` is left empty. */
void arena_adopt(Arena *into, Arena *from);

#define NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_array((arena), (count), sizeof(Type)))
#define CLONE(arena, Type, original) ((Type *)arena_copy((arena), (original), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
