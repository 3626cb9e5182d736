#define _GNU_SOURCE /* madvise, MAP_ANONYMOUS */
#include "base/arena.h"

#include "base/cleanup.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#if ARENA_IS_POISONED
#include <sanitizer/asan_interface.h>
#define RED_ZONE ARENA_ALIGNMENT
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)(memory), (void)(size))
#define RED_ZONE 0
#endif

#define FIRST_BLOCK_SIZE ((size_t)2 << 10)
#define HUGE_PAGE ((size_t)2 << 20)
#define LARGEST_BLOCK_SIZE (HUGE_PAGE - sizeof(ArenaBlock))

struct ArenaBlock {
    ArenaBlock *older;
    size_t size; /* a multiple of the alignment */
    _Alignas(ARENA_ALIGNMENT) char bytes[];
};

static _Thread_local const char *file_being_read;

void out_of_memory_names(const char *path)
{
    file_being_read = path;
}

void out_of_memory(void)
{
    char message[PATH_MAX];
    snprintf(message, sizeof message,
             "specmut: out of memory%s%.2000s; try fewer --jobs, or a higher memory limit\n",
             file_being_read ? " while reading " : "", file_being_read ? file_being_read : "");
    for (char *byte = message; byte[1]; byte++)
        if ((unsigned char)*byte < ' ')
            *byte = '?';
    cleanup_abandon(message);
    _Exit(EXIT_FAILURE);
}

void *allocated(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

/* An arena that has grown this far takes whole huge pages, which spares it a fault for each small
 * one. Threads wait for each other in those faults. The sanitizer follows only malloc's blocks. */
static bool is_mapped(size_t size)
{
    return !ARENA_IS_POISONED && size >= LARGEST_BLOCK_SIZE;
}

static ArenaBlock *block_alloc(size_t size)
{
    size_t whole = sizeof(ArenaBlock) + size;
    if (!is_mapped(size))
        return allocated(aligned_alloc(ARENA_ALIGNMENT, whole));
    void *pages = mmap(NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        out_of_memory();
#ifdef __linux__
    madvise(pages, whole, MADV_HUGEPAGE);
#endif
    return pages;
}

static void block_free(ArenaBlock *block)
{
    if (is_mapped(block->size))
        munmap(block, sizeof *block + block->size);
    else
        free(block);
}

/* Spares that are too small are freed, so an arena in repeated use settles on blocks that fit. */
static ArenaBlock *take_spare(Arena *arena, size_t size)
{
    while (arena->spare) {
        ArenaBlock *block = arena->spare;
        arena->spare = block->older;
        if (block->size >= size)
            return block;
        block_free(block);
    }
    return NULL;
}

static ArenaBlock *new_block(const Arena *arena, size_t needed)
{
    size_t size = arena->blocks ? arena->blocks->size * 2 : FIRST_BLOCK_SIZE;
    if (size > LARGEST_BLOCK_SIZE)
        size = LARGEST_BLOCK_SIZE;
    if (size < needed)
        size = needed;
    ArenaBlock *block = block_alloc(size);
    block->size = size;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block;
}

void *arena_reserve_slowly(Arena *arena, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        out_of_memory();
    size_t needed = ((size + ARENA_ALIGNMENT - 1) & ~(ARENA_ALIGNMENT - 1)) + RED_ZONE;
    if (!arena->blocks || needed > (size_t)(arena->end - arena->next)) {
        ArenaBlock *block = take_spare(arena, needed);
        if (!block)
            block = new_block(arena, needed);
        block->older = arena->blocks;
        arena->blocks = block;
        arena->next = block->bytes;
        arena->end = block->bytes + block->size;
    }
    char *memory = arena->next;
    arena->next += needed;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_substring(arena, text, strlen(text));
}

char *arena_substring(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_reserve(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *arena_vformat(Arena *arena, const char *format, va_list arguments)
{
    char usual[256];
    va_list trial;
    va_copy(trial, arguments);
    int length = vsnprintf(usual, sizeof usual, format, trial);
    va_end(trial);
    if (length < 0)
        out_of_memory();
    if ((size_t)length < sizeof usual)
        return arena_substring(arena, usual, (size_t)length);
    char *text = arena_reserve(arena, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){arena->blocks, arena->next};
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->blocks && arena->blocks != mark.block) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->older;
        block->older = arena->spare;
        arena->spare = block;
        ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
    }
    arena->next = mark.next;
    arena->end = mark.block ? mark.block->bytes + mark.block->size : NULL;
    if (mark.block)
        ASAN_POISON_MEMORY_REGION(arena->next, (size_t)(arena->end - arena->next));
}

void arena_reset(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){0});
}

static void free_blocks(ArenaBlock *block)
{
    while (block) {
        ArenaBlock *older = block->older;
        block_free(block);
        block = older;
    }
}

void arena_free(Arena *arena)
{
    /* The arena's own struct may live in one of its blocks. */
    Arena freed = *arena;
    *arena = (Arena){0};
    free_blocks(freed.blocks);
    free_blocks(freed.spare);
}

size_t arena_size(const Arena *arena)
{
    size_t size = 0;
    for (const ArenaBlock *block = arena->blocks; block; block = block->older)
        size += block->size;
    return size;
}

void arena_adopt(Arena *into, Arena *from)
{
    free_blocks(from->spare);
    if (!into->blocks) {
        *into = (Arena){from->next, from->end, from->blocks, into->spare};
    } else if (from->blocks) {
        ArenaBlock *oldest = from->blocks;
        while (oldest->older)
            oldest = oldest->older;
        oldest->older = into->blocks->older;
        into->blocks->older = from->blocks;
    }
    *from = (Arena){0};
}
