/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

/* A test whose `*state` is an empty Arena, freed afterwards even if the test fails. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, unit_open_arena, unit_close_arena)
int unit_open_arena(void **state);
int unit_close_arena(void **state);

#define assert_contains(text, part) unit_assert_contains((text), (part), __FILE__, __LINE__)
void unit_assert_contains(const char *text, const char *part, const char *file, int line);

/* A new empty folder, removed when the program ends. */
const char *unit_folder(Arena *arena);
/* Writes `name` below `folder`, with any folders between, and returns its path. */
const char *unit_file(Arena *arena, const char *folder, const char *name, const char *text);
/* Skips the running test if `path`, such as ../shared/corpus, is missing. */
void unit_need_path(const char *path);
