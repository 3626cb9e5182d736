#include "base/file.h"

#include "base/child.h"
#include "base/cleanup.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to(Failure *failure, const char *verb, const char *path)
{
    return fail_with(failure, "cannot %s %s: %s", verb, path, strerror(errno));
}

static FileKind kind_of(const struct stat *status)
{
    return S_ISREG(status->st_mode)   ? FILE_REGULAR
           : S_ISDIR(status->st_mode) ? FILE_FOLDER
           : S_ISLNK(status->st_mode) ? FILE_LINK
                                      : FILE_OTHER;
}

FileKind file_kind(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? kind_of(&status) : FILE_MISSING;
}

uint64_t file_inode(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

FileKind file_kind_unfollowed(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 ? kind_of(&status) : FILE_MISSING;
}

static bool fail_too_large(Failure *failure, const char *path, size_t limit)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; limit && limit % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        limit /= 1024;
    return fail_with(failure, "%s is larger than the limit of %zu %s", path, limit, units[unit]);
}

/* A pipe has no size to check beforehand, and a file can grow. */
static bool read_all(int descriptor, const char *path, size_t limit, Text *text, Failure *failure)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_to(failure, "read", path);
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size > limit)
        return fail_too_large(failure, path, limit);
    text_reserve(text, size + 1);
    while (text->length <= limit) {
        char *end = text_reserve(text, 1);
        ssize_t count = read(descriptor, end, text->capacity - text->length - 1);
        if (count == 0)
            return true;
        if (count > 0)
            text->length += (size_t)count;
        else if (errno != EINTR)
            return fail_to(failure, "read", path);
    }
    return fail_too_large(failure, path, limit);
}

static const char *read_and_close(Arena *arena, int descriptor, const char *path, size_t limit,
                                  size_t *length, Failure *failure)
{
    Text text = {.arena = arena};
    out_of_memory_names(path);
    bool was_read = read_all(descriptor, path, limit, &text, failure);
    out_of_memory_names(NULL);
    close(descriptor);
    if (length)
        *length = was_read ? text.length : 0;
    return was_read ? text_string(&text) : NULL;
}

const char *file_read(Arena *arena, const char *path, size_t limit, size_t *length,
                      Failure *failure)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0)
        return read_and_close(arena, descriptor, path, limit, length, failure);
    fail_to(failure, "read", path);
    return NULL;
}

/* Non-blocking, or a named pipe would wait for a writer. */
static int open_segment(int parent, const char *segment, const char *path, Failure *failure)
{
    int descriptor = openat(parent, segment, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 && errno == ELOOP)
        fail_with(failure, "cannot read %s: `%s` is a symbolic link", path, segment);
    else if (descriptor < 0)
        fail_to(failure, "read", path);
    return descriptor;
}

static int open_below(const char *folder, char *relative, const char *path, Failure *failure)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        fail_to(failure, "read", path);
    for (char *segment = relative; segment && descriptor >= 0;) {
        char *slash = strchr(segment, '/');
        if (slash)
            *slash++ = '\0';
        int parent = descriptor;
        descriptor = -1;
        if (!*segment || string_equal(segment, ".."))
            fail_with(failure, "cannot read %s: it is not a plain path below %s", path, folder);
        else
            descriptor = open_segment(parent, segment, path, failure);
        close(parent);
        segment = slash;
    }
    return descriptor;
}

const char *file_read_below(Arena *arena, const char *folder, const char *relative, size_t limit,
                            size_t *length, Failure *failure)
{
    const char *path = path_join(arena, folder, relative);
    int descriptor = open_below(folder, arena_string(arena, relative), path, failure);
    if (descriptor < 0)
        return NULL;
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        return read_and_close(arena, descriptor, path, limit, length, failure);
    close(descriptor);
    fail_with(failure, "cannot read %s: it is not a regular file", path);
    return NULL;
}

typedef struct Outlet {
    int descriptor;
    int error; /* the first; the rest of the stream is then dropped */
} Outlet;

static void write_piece(void *context, const char *bytes, size_t length)
{
    Outlet *outlet = context;
    for (size_t done = 0; done < length && !outlet->error;) {
        ssize_t count = write(outlet->descriptor, bytes + done, length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            outlet->error = errno;
    }
}

static bool write_all(int descriptor, Stream stream)
{
    Outlet outlet = {descriptor, 0};
    stream.pour(stream.context, (Sink){write_piece, &outlet});
    errno = outlet.error;
    return !outlet.error;
}

typedef struct Whole {
    const char *bytes;
    size_t length;
} Whole;

static void pour_whole(void *context, Sink sink)
{
    const Whole *whole = context;
    sink.take(sink.context, whole->bytes, whole->length);
}

/* Closing can be the first sign of a full disk. */
static bool close_written(int descriptor, bool was_written, const char *path, Failure *failure)
{
    if (!was_written)
        fail_to(failure, "write", path);
    return (close(descriptor) == 0 || fail_to(failure, "write", path)) && was_written;
}

static bool write_in_place(const char *path, int flags, Stream stream, Failure *failure)
{
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return fail_to(failure, "write", path);
    return close_written(descriptor, write_all(descriptor, stream), path, failure);
}

bool file_write(const char *path, const void *bytes, size_t length, Failure *failure)
{
    return file_write_stream(path, (Stream){pour_whole, &(Whole){bytes, length}}, failure);
}

bool file_write_stream(const char *path, Stream stream, Failure *failure)
{
    return write_in_place(path, O_CREAT | O_TRUNC | O_NOFOLLOW, stream, failure);
}

typedef struct Delivery {
    const char *path;   /* as the user gave it */
    const char *target; /* with links resolved */
    const struct stat *replaced;
    int (*publish)(const char *draft, const char *target);
} Delivery;

/* Not mkstemp, whose files ignore the umask. */
static int open_draft(Arena *arena, const char *target, const char **draft)
{
    const char *folder = path_parent(arena, target);
    for (unsigned attempt = 0;; attempt++) {
        *draft = arena_format(arena, "%s/.specmut-%ld-%u.tmp", folder, (long)getpid(), attempt);
        int descriptor = open(*draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static bool deliver(Arena *arena, Delivery delivery, Stream stream, Failure *failure)
{
    const char *draft;
    int descriptor = open_draft(arena, delivery.target, &draft);
    if (descriptor < 0)
        return fail_to(failure, "write", delivery.path);
    cleanup_add(draft);
    if (delivery.replaced)
        fchmod(descriptor, delivery.replaced->st_mode & 0777);
    bool was_written = write_all(descriptor, stream) && fsync(descriptor) == 0;
    bool is_published =
        close_written(descriptor, was_written, delivery.path, failure) &&
        (delivery.publish(draft, delivery.target) == 0 || fail_to(failure, "write", delivery.path));
    if (!is_published)
        unlink(draft);
    cleanup_forget(draft);
    return is_published;
}

/* Such as /dev/stdout when that is redirected to a file, which a rename would cut off. */
static int own_stream(const struct stat *file)
{
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        struct stat stream;
        if (fstat(descriptor, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return descriptor;
    }
    return -1;
}

bool file_replace(const char *path, const void *bytes, size_t length, Failure *failure)
{
    return file_replace_stream(path, (Stream){pour_whole, &(Whole){bytes, length}}, failure);
}

bool file_replace_stream(const char *path, Stream stream, Failure *failure)
{
    Delivery delivery = {.path = path, .target = path, .publish = rename};
    struct stat status;
    char resolved[PATH_MAX];
    if (stat(path, &status) == 0) {
        int own = own_stream(&status);
        if (own >= 0)
            return (fflush(NULL) == 0 && write_all(own, stream)) || fail_to(failure, "write", path);
        if (!S_ISREG(status.st_mode))
            return write_in_place(path, 0, stream, failure);
        if (access(path, W_OK) != 0 || !realpath(path, resolved))
            return fail_to(failure, "write", path);
        delivery.target = resolved;
        delivery.replaced = &status;
    }
    Arena scratch = {0};
    bool is_replaced = deliver(&scratch, delivery, stream, failure);
    arena_free(&scratch);
    return is_replaced;
}

static int rename_unless_taken(const char *draft, const char *target)
{
    return link(draft, target) == 0 ? unlink(draft) : -1;
}

bool file_create(const char *path, const void *bytes, size_t length, Failure *failure)
{
    Arena scratch = {0};
    Delivery delivery = {.path = path, .target = path, .publish = rename_unless_taken};
    bool is_created =
        deliver(&scratch, delivery, (Stream){pour_whole, &(Whole){bytes, length}}, failure);
    arena_free(&scratch);
    return is_created;
}

bool file_rename(const char *from, const char *to, Failure *failure)
{
    cleanup_hold();
    bool is_renamed = rename(from, to) == 0;
    cleanup_release();
    return is_renamed ||
           fail_with(failure, "cannot rename %s to %s: %s", from, to, strerror(errno));
}

void file_reserve_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDOUT_FILENO ? O_RDONLY : O_RDWR);
}

static bool create_one_folder(const char *path)
{
    if (mkdir(path, 0777) == 0)
        return true;
    int reason = errno;
    bool exists = file_kind(path) == FILE_FOLDER;
    errno = reason == EEXIST ? ENOTDIR : reason;
    return exists;
}

bool folder_create(const char *path, Failure *failure)
{
    if (create_one_folder(path))
        return true;
    char *parents = allocated(strdup(path));
    cleanup_hold();
    for (char *slash = strchr(parents, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        create_one_folder(parents);
        *slash = '/';
    }
    cleanup_release();
    free(parents);
    return create_one_folder(path) || fail_to(failure, "create the folder", path);
}

const char *folder_create_unique(Arena *arena, const char *prefix, Failure *failure)
{
    char *path = arena_format(arena, "%sXXXXXX", prefix);
    if (mkdtemp(path))
        return path;
    fail_to(failure, "create the folder", path);
    return NULL;
}

bool folder_list(Arena *arena, const char *path, Strings *names, Failure *failure)
{
    *names = (Strings){0};
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, NULL);
    if (count < 0)
        return fail_to(failure, "list", path);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!string_equal(name, ".") && !string_equal(name, ".."))
            PUSH(arena, *names, arena_string(arena, name));
        free(entries[i]);
    }
    free(entries);
    strings_sort(names);
    return true;
}

bool folder_remove(const char *path, Failure *failure)
{
    return cleanup_remove_tree(path) || fail_to(failure, "remove", path);
}

const char *folder_temporary(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    if (!*folder || name[0] == '/' || (*name && string_equal(folder, ".")))
        return arena_string(arena, name);
    return arena_format(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_parent(Arena *arena, const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    while (length && path[length - 1] != '/')
        length--;
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length ? arena_substring(arena, path, length) : ".";
}

const char *path_absolute(Arena *arena, const char *path)
{
    char buffer[PATH_MAX];
    if (realpath(path, buffer))
        return arena_string(arena, buffer);
    return path_join(arena, getcwd(buffer, sizeof buffer) ? buffer : "", path);
}

const char *path_of_executable(Arena *arena, Failure *failure)
{
    char buffer[PATH_MAX];
    if (realpath("/proc/self/exe", buffer))
        return arena_string(arena, buffer);
    fail_to(failure, "find this program through", "/proc/self/exe");
    return NULL;
}
