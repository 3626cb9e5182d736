#include "support/unit.h"

#include "base/file.h"

#include <stdlib.h>
#include <unistd.h>

int unit_open_arena(void **state)
{
    *state = allocated(calloc(1, sizeof(Arena)));
    return 0;
}

int unit_close_arena(void **state)
{
    arena_free(*state);
    free(*state);
    return 0;
}

void unit_assert_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

/* Holds every folder that this program's tests asked for. */
static struct {
    Arena arena;
    const char *path;
    pid_t owner;
} root;

static void remove_root(void)
{
    if (getpid() == root.owner)
        folder_remove(root.path, &(Failure){.arena = &root.arena});
}

static const char *create_below(Arena *arena, const char *folder, const char *prefix)
{
    Failure failure = {.arena = arena};
    const char *path = folder_create_unique(arena, path_join(arena, folder, prefix), &failure);
    if (!path)
        fail_msg("%s", failure.message);
    return path;
}

const char *unit_folder(Arena *arena)
{
    if (!root.path) {
        root.path = create_below(&root.arena, folder_temporary(), "specmut-test-");
        root.owner = getpid();
        atexit(remove_root);
    }
    return create_below(arena, root.path, "folder-");
}

const char *unit_file(Arena *arena, const char *folder, const char *name, const char *text)
{
    Failure failure = {.arena = arena};
    const char *path = path_join(arena, folder, name);
    if (!folder_create(path_parent(arena, path), &failure) ||
        !file_write(path, text, strlen(text), &failure))
        fail_msg("%s", failure.message);
    return path;
}

void unit_need_path(const char *path)
{
    if (file_kind(path) == FILE_MISSING)
        skip();
}
