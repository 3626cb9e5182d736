#include "gate/mirror.h"

#include "base/file.h"
#include "base/map.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK_SIZE = 64 << 10, DEPTH_LIMIT = 256, PERMISSIONS = S_IRWXU | S_IRWXG | S_IRWXO };

typedef struct Mirroring {
    Arena arena;
    const char *from;
    const char *to;
    const char *skipped;
    Failure *failure;
} Mirroring;

const char *path_below(const char *folder, const char *path)
{
    size_t length = string_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static bool fail_to_copy(const Mirroring *mirroring, const char *path)
{
    return fail_with(mirroring->failure, "cannot copy %s: %s", path, strerror(errno));
}

static bool pour(int input, int output)
{
    char chunk[CHUNK_SIZE];
    ssize_t count;
    while ((count = read(input, chunk, sizeof chunk)) > 0) {
        for (ssize_t done = 0, written; done < count; done += written) {
            written = write(output, chunk + done, (size_t)(count - done));
            if (written < 0)
                return false;
        }
    }
    return count == 0;
}

/* The times are kept, so that a build tool finds its products as fresh as they were. */
static bool copy_file(const Mirroring *mirroring, const char *source, const struct stat *status,
                      const char *copy)
{
    int input = open(source, O_RDONLY | O_CLOEXEC);
    int output = input < 0 ? -1 : open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    bool is_copied =
        (output >= 0 && pour(input, output) && fchmod(output, status->st_mode & PERMISSIONS) == 0 &&
         futimens(output, times) == 0) ||
        fail_to_copy(mirroring, source);
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    return is_copied;
}

static bool copy_link(Mirroring *mirroring, const char *source, const char *copy)
{
    Arena *arena = &mirroring->arena;
    char *written = arena_alloc(arena, PATH_MAX + 1);
    if (readlink(source, written, PATH_MAX) < 0)
        return fail_to_copy(mirroring, source);
    const char *target =
        path_absolute(arena, path_join(arena, path_parent(arena, source), written));
    const char *inside = path_below(mirroring->from, target);
    if (inside)
        target = path_join(arena, mirroring->to, inside);
    return symlink(target, copy) == 0 || fail_to_copy(mirroring, source);
}

static bool is_current(const struct stat *source, const struct stat *copy)
{
    if (S_ISDIR(source->st_mode))
        return S_ISDIR(copy->st_mode);
    return S_ISREG(source->st_mode) && source->st_mode == copy->st_mode &&
           source->st_size == copy->st_size && source->st_mtim.tv_sec == copy->st_mtim.tv_sec &&
           source->st_mtim.tv_nsec == copy->st_mtim.tv_nsec;
}

static bool mirror_entry(Mirroring *mirroring, const char *source, const char *copy,
                         unsigned depth);

static bool mirror_folder(Mirroring *mirroring, const char *source, const char *copy,
                          unsigned depth)
{
    Arena *arena = &mirroring->arena;
    Strings names = {0};
    Strings present = {0};
    if (depth > DEPTH_LIMIT)
        return fail_with(mirroring->failure, "%s lies more than %d folders deep", source,
                         DEPTH_LIMIT);
    if (!folder_list(arena, source, &names, mirroring->failure) ||
        !folder_list(arena, copy, &present, mirroring->failure))
        return false;
    Map wanted = {0};
    EACH (name, names) {
        if (string_equal(*name, ".git"))
            continue;
        map_put_string(arena, &wanted, *name, *name);
        ArenaMark mark = arena_mark(arena);
        if (!mirror_entry(mirroring, path_join(arena, source, *name), path_join(arena, copy, *name),
                          depth + 1))
            return false;
        arena_rewind(arena, mark);
    }
    EACH (name, present)
        if (!map_get_string(&wanted, *name) &&
            !folder_remove(path_join(arena, copy, *name), mirroring->failure))
            return false;
    return true;
}

static bool mirror_entry(Mirroring *mirroring, const char *source, const char *copy, unsigned depth)
{
    struct stat wanted;
    struct stat present;
    if (string_equal(source, mirroring->skipped))
        return true;
    if (lstat(source, &wanted) != 0)
        return errno == ENOENT || fail_to_copy(mirroring, source);
    bool exists = lstat(copy, &present) == 0;
    bool stands = exists && is_current(&wanted, &present);
    if (exists && !stands && !folder_remove(copy, mirroring->failure))
        return false;
    if (S_ISDIR(wanted.st_mode))
        return (stands || mkdir(copy, S_IRWXU) == 0 || fail_to_copy(mirroring, source)) &&
               mirror_folder(mirroring, source, copy, depth);
    if (S_ISLNK(wanted.st_mode))
        return copy_link(mirroring, source, copy);
    return stands || !S_ISREG(wanted.st_mode) || copy_file(mirroring, source, &wanted, copy);
}

bool mirror_tree(const char *from, const char *to, const char *skipped, Failure *failure)
{
    Mirroring mirroring = {.from = from, .to = to, .skipped = skipped, .failure = failure};
    bool is_mirrored = mirror_entry(&mirroring, from, to, 0);
    arena_free(&mirroring.arena);
    return is_mirrored;
}
