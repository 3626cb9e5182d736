#include "support/unit.h"

#include "base/file.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *content_of(Arena *arena, const char *path)
{
    return file_read(arena, path, SOURCE_FILE_LIMIT, NULL, &(Failure){.arena = arena});
}

static const char *listing_of(Arena *arena, const char *folder)
{
    Strings names;
    assert_true(folder_list(arena, folder, &names, &(Failure){.arena = arena}));
    return strings_join(arena, names, " ");
}

static void replacing_keeps_the_mode_and_a_link(void **state)
{
    Failure failure = {.arena = *state};
    const char *folder = unit_folder(*state), *path = unit_file(*state, folder, "é a", "old");
    const char *link = path_join(*state, folder, "link");
    assert_int_equal(chmod(path, 0640) | symlink(path, link), 0);
    assert_true(file_replace(link, "new", 3, &failure));
    assert_string_equal(content_of(*state, path), "new");
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(file_kind_unfollowed(link), FILE_LINK);
    assert_string_equal(listing_of(*state, folder), "link é a");
}

static void a_write_that_fails_midway_leaves_the_old_file(void **state)
{
    Failure failure = {.arena = *state};
    const char *folder = unit_folder(*state), *path = unit_file(*state, folder, "a", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool is_replaced = file_replace(path, "much longer", 11, &failure);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(is_replaced);
    assert_contains(failure.message, path);
    assert_string_equal(content_of(*state, path), "old");
    assert_string_equal(listing_of(*state, folder), "a");
}

static void creating_refuses_what_exists(void **state)
{
    Failure failure = {.arena = *state};
    const char *folder = unit_folder(*state), *path = path_join(*state, folder, "a");
    assert_true(file_create(path, "first", 5, &failure));
    assert_false(file_create(path, "second", 6, &failure));
    assert_contains(failure.message, "exists");
    assert_string_equal(content_of(*state, path), "first");
    assert_string_equal(listing_of(*state, folder), "a");
    assert_false(folder_create(path, &failure));
}

static void reading_stops_at_the_limit(void **state)
{
    Failure failure = {.arena = *state};
    const char *path = unit_file(*state, unit_folder(*state), "a", "");
    size_t length;
    assert_int_equal(truncate(path, 1024), 0);
    assert_non_null(file_read(*state, path, 1024, &length, &failure));
    assert_int_equal(length, 1024);
    assert_int_equal(truncate(path, 1025), 0);
    assert_null(file_read(*state, path, 1024, &length, &failure));
    assert_contains(failure.message, "/a is larger than the limit of 1 KiB");
}

static void nothing_outside_a_folder_is_read_or_removed(void **state)
{
    const char *outside = unit_folder(*state), *folder = unit_folder(*state);
    const char *kept = unit_file(*state, outside, "kept", "x");
    unit_file(*state, folder, "a/b/c", "inside");
    assert_int_equal(symlink(outside, path_join(*state, folder, "a/link")), 0);
    assert_int_equal(mkfifo(path_join(*state, folder, "pipe"), 0600), 0);
    Failure failure = {.arena = *state};
    assert_string_equal(file_read_below(*state, folder, "a/b/c", 99, NULL, &failure), "inside");
    const char *refused[] = {"a/link/kept", "a/../a/b/c", kept, "pipe", "a", "missing"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_null(file_read_below(*state, folder, refused[i], 99, NULL, &failure));
    assert_contains(failure.message, "`link` is a symbolic link");
    assert_true(folder_remove(folder, &failure));
    assert_int_equal(file_kind(folder), FILE_MISSING);
    assert_int_equal(file_kind(kept), FILE_REGULAR);
}

static void paths_join_and_split(void **state)
{
    const char *parents[][2] = {{"a/b", "a"}, {"a//b/", "a"}, {"a", "."}, {"/a", "/"}, {"/", "/"}};
    for (size_t i = 0; i < COUNT_OF(parents); i++)
        assert_string_equal(path_parent(*state, parents[i][0]), parents[i][1]);
    assert_string_equal(path_join(*state, "a/", "b"), "a/b");
    assert_string_equal(path_join(*state, ".", "b"), "b");
    assert_int_equal(path_absolute(*state, "missing")[0], '/');
    assert_contains(path_of_executable(*state, &(Failure){.arena = *state}), "file_test");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(replacing_keeps_the_mode_and_a_link),
        ARENA_TEST(a_write_that_fails_midway_leaves_the_old_file),
        ARENA_TEST(creating_refuses_what_exists),
        ARENA_TEST(reading_stops_at_the_limit),
        ARENA_TEST(nothing_outside_a_folder_is_read_or_removed),
        ARENA_TEST(paths_join_and_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
