#include "gate/git.h"

#include "base/child.h"
#include "base/file.h"
#include "load/load.h"

#define GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})

const char *spec_folder(Arena *arena, const char *path)
{
    return file_kind(path) == FILE_FOLDER ? path : path_parent(arena, path);
}

Strings git_hook_variables(void)
{
    static const char *const NAMES[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", NULL};
    return strings_of(NAMES);
}

/* `failure` is set only if git cannot be started. */
static bool ask(Arena *arena, const char *folder, const char *const *argv, ChildResult *answer,
                Failure *failure)
{
    ChildOptions options = {.argv = argv,
                            .folder = folder,
                            .environment = git_hook_variables(),
                            .output = CHILD_OUTPUT_CAPTURED};
    return child_run(arena, &options, 0, answer, failure) && answer->end == CHILD_EXITED &&
           answer->status == 0;
}

static const char *ask_line(Arena *arena, const char *folder, const char *const *argv,
                            Failure *failure)
{
    ChildResult answer;
    if (!ask(arena, folder, argv, &answer, failure) || !answer.output_length)
        return NULL;
    return arena_substring(arena, answer.output, answer.output_length - 1);
}

const char *git_top(Arena *arena, const char *folder)
{
    return ask_line(arena, folder, GIT("rev-parse", "--show-toplevel"), &(Failure){.arena = arena});
}

const char *git_merge_base(Arena *arena, const char *folder, const char *reference,
                           Failure *failure)
{
    if (!ask_line(arena, folder, GIT("rev-parse", "--git-dir"), failure)) {
        fail_with(failure, "%s is not in a repository that git will read", folder);
        return NULL;
    }
    const char *wanted = arena_format(arena, "%s^{commit}", reference);
    const char *commit =
        ask_line(arena, folder, GIT("rev-parse", "--verify", "--end-of-options", wanted), failure);
    if (!commit) {
        fail_with(failure, "git knows no commit `%s`", reference);
        return NULL;
    }
    const char *base = ask_line(arena, folder, GIT("merge-base", commit, "HEAD"), failure);
    if (!base)
        fail_with(failure, "HEAD and `%s` have no merge base in this clone, which may be shallow",
                  reference);
    return base;
}

static bool may_be_source(Arena *arena, const char *relative)
{
    bool is_document = string_ends_with(relative, ".yaml") || string_ends_with(relative, ".yml") ||
                       string_ends_with(relative, ".json");
    return is_document && !strstr(arena_format(arena, "/%s", relative), "/../");
}

/* `entry` is `<mode> <type> <object>`. */
static bool extract_file(const char *folder, const char *entry, const char *destination,
                         Failure *failure)
{
    Arena scratch = {0};
    ChildResult blob;
    const char *object = strrchr(entry, ' ') + 1;
    bool is_written = (ask(&scratch, folder, GIT("cat-file", "blob", object), &blob, failure) ||
                       fail_with(failure, "git cannot read the object %s", object)) &&
                      folder_create(path_parent(&scratch, destination), failure) &&
                      file_write(destination, blob.output, blob.output_length, failure);
    arena_free(&scratch);
    return is_written;
}

/* Links are left out, so what they lead to counts as new. `only` is NULL for a whole folder. */
static bool extract(Arena *arena, const char *folder, const char *only, const char *commit,
                    const char *into, Failure *failure)
{
    ChildResult listing;
    if (!ask(arena, folder,
             GIT("--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--", only ? only : "."),
             &listing, failure))
        return fail_with(failure, "git cannot list %s in %s", folder, commit);
    const char *end = listing.output + listing.output_length;
    for (const char *line = listing.output; line < end; line += strlen(line) + 1) {
        const char *tab = strchr(line, '\t');
        if (!tab || !string_starts_with(line, "100") ||
            !(only ? string_equal(tab + 1, only) : may_be_source(arena, tab + 1)))
            continue;
        if (!extract_file(folder, arena_substring(arena, line, (size_t)(tab - line)),
                          arena_format(arena, "%s/%s", into, tab + 1), failure))
            return false;
    }
    return true;
}

bool git_load_spec(Arena *arena, const char *path, const char *commit, const Spec **past,
                   Failure *failure)
{
    path = path_absolute(arena, path);
    const char *only = file_kind(path) == FILE_FOLDER ? NULL : strrchr(path, '/') + 1;
    const char *into =
        folder_create_unique(arena, path_join(arena, folder_temporary(), "specmut-past-"), failure);
    if (!into)
        return false;
    cleanup_add(into);
    bool is_extracted = extract(arena, spec_folder(arena, path), only, commit, into, failure);
    if (is_extracted)
        *past = load_spec(arena, only ? path_join(arena, into, only) : into, 1,
                          &(Diags){.arena = arena});
    bool is_tidy = folder_remove(into, failure);
    cleanup_forget(into);
    return is_extracted && is_tidy;
}
