#include "gate/runs.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define RUN_PREFIX "run-"
#define LOCK_FILE "lock"
#define CHECKOUT_FILE "checkout-path"

enum { PATIENCE_MS = 30000, PAUSE_MS = 20 };

const char *runs_folder(Arena *arena)
{
    return path_join(arena, path_absolute(arena, folder_temporary()),
                     arena_format(arena, "specmut-runs-%lu", (unsigned long)geteuid()));
}

/* The open file, or -1. */
static int take_lock(Arena *arena, const char *folder, Failure *failure)
{
    const char *path = path_join(arena, folder, LOCK_FILE);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (descriptor >= 0 && fcntl(descriptor, F_SETLKW, &lock) == 0)
        return descriptor;
    fail_with(failure, "cannot lock %s: %s", path, strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

/* Whoever holds this sees no run that is still between making its folder and locking it. */
static int lock_registry(Arena *arena, Failure *failure)
{
    const char *folder = runs_folder(arena);
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || lstat(folder, &status) != 0)
        fail_with(failure, "cannot create %s: %s", folder, strerror(errno));
    else if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
             (status.st_mode & (S_IRWXG | S_IRWXO)))
        fail_with(failure, "%s is not a folder private to this user", folder);
    else
        return take_lock(arena, folder, failure);
    return -1;
}

static void find_supervisor(Arena *arena, RunRecord *run)
{
    int descriptor = open(path_join(arena, run->folder, LOCK_FILE), O_RDONLY | O_CLOEXEC);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    run->is_alive =
        descriptor >= 0 && fcntl(descriptor, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    run->supervisor = run->is_alive && lock.l_pid > 0 ? lock.l_pid : 0;
    if (descriptor >= 0)
        close(descriptor);
}

static bool list_locked(Arena *arena, RunRecords *runs, Failure *failure)
{
    const char *registry = runs_folder(arena);
    Strings names = {0};
    if (!folder_list(arena, registry, &names, failure))
        return false;
    EACH (name, names) {
        if (!string_starts_with(*name, RUN_PREFIX))
            continue;
        RunRecord run = {.id = *name, .folder = path_join(arena, registry, *name)};
        size_t length = 0;
        run.checkout = file_read(arena, path_join(arena, run.folder, CHECKOUT_FILE), PATH_MAX,
                                 &length, &(Failure){.arena = arena});
        find_supervisor(arena, &run);
        PUSH(arena, *runs, run);
    }
    return true;
}

static bool clean_locked(Arena *arena, uint32_t *removed, Failure *failure)
{
    RunRecords runs = {0};
    bool is_clean = list_locked(arena, &runs, failure);
    EACH (run, runs) {
        if (run->is_alive)
            continue;
        if (folder_remove(run->folder, failure))
            ++*removed;
        else
            is_clean = false;
    }
    return is_clean;
}

bool runs_list(Arena *arena, RunRecords *runs, Failure *failure)
{
    int registry = lock_registry(arena, failure);
    if (registry < 0)
        return false;
    bool is_listed = list_locked(arena, runs, failure);
    close(registry);
    return is_listed;
}

bool runs_clean(Arena *arena, uint32_t *removed, Failure *failure)
{
    int registry = lock_registry(arena, failure);
    if (registry < 0)
        return false;
    bool is_clean = clean_locked(arena, removed, failure);
    close(registry);
    return is_clean;
}

bool runs_enter(Arena *arena, const char *checkout, OwnRun *run, Failure *failure)
{
    *run = (OwnRun){.lock = -1};
    int registry = lock_registry(arena, failure);
    if (registry < 0)
        return false;
    /* What cannot be removed is no reason to refuse this run; `runs clean` says why. */
    clean_locked(arena, &(uint32_t){0}, &(Failure){.arena = arena});
    run->folder =
        folder_create_unique(arena, path_join(arena, runs_folder(arena), RUN_PREFIX), failure);
    if (run->folder) {
        cleanup_add(run->folder);
        run->lock = take_lock(arena, run->folder, failure);
    }
    bool is_entered = run->lock >= 0 && file_write(path_join(arena, run->folder, CHECKOUT_FILE),
                                                   checkout, strlen(checkout), failure);
    close(registry);
    return is_entered;
}

bool runs_leave(OwnRun *run, Failure *failure)
{
    if (!run->folder)
        return true;
    bool is_tidy = folder_remove(run->folder, failure);
    cleanup_forget(run->folder);
    if (run->lock >= 0)
        close(run->lock);
    run->folder = NULL;
    return is_tidy;
}

bool runs_kill(Arena *arena, const RunRecord *listed, Failure *failure)
{
    RunRecord run = *listed;
    find_supervisor(arena, &run);
    if (!run.supervisor)
        return fail_with(failure, "%s has no supervisor here, so nothing was signalled", run.id);
    if (kill((pid_t)run.supervisor, SIGTERM) != 0)
        return fail_with(failure, "cannot signal process %ld: %s", run.supervisor, strerror(errno));
    for (int64_t deadline = clock_ms() + PATIENCE_MS; run.is_alive && clock_ms() < deadline;) {
        clock_sleep_ms(PAUSE_MS);
        find_supervisor(arena, &run);
    }
    return !run.is_alive || fail_with(failure, "%s was signalled, and has not ended yet", run.id);
}
