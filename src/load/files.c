#include "load/files.h"

#include "base/file.h"
#include "load/load.h"
#include "load/shape.h"

#include <string.h>

#define MANIFEST "ess-inputs.yaml"

enum { FOLDER_DEPTH_LIMIT = 64 };

static bool is_plain_relative(const Yaml *node)
{
    for (size_t i = 0; i < node->length; i++) {
        unsigned char byte = (unsigned char)node->text[i];
        if (byte < ' ' || byte == 0x7f || byte == '\\' || byte == ':')
            return false;
    }
    for (const char *segment = node->text;;) {
        size_t length = strcspn(segment, "/");
        if (length <= 2 && strspn(segment, ".") >= length)
            return false;
        if (!segment[length])
            return true;
        segment += length + 1;
    }
}

static bool passes_a_link(Arena *arena, const char *folder, const char *relative)
{
    for (size_t end = 0;; end++) {
        end += strcspn(relative + end, "/");
        const char *path = path_join(arena, folder, arena_substring(arena, relative, end));
        if (file_kind_unfollowed(path) == FILE_LINK)
            return true;
        if (!relative[end])
            return false;
    }
}

static void check_listed_file(Loader *loader, const char *folder, const Yaml *node)
{
    if (passes_a_link(loader->scratch, folder, node->text))
        load_error(loader, node->span, FAULT_MISMATCH, "`%s` leads through a symbolic link",
                   node->text);
    else if (file_kind(path_join(loader->scratch, folder, node->text)) != FILE_REGULAR)
        load_error(loader, node->span, FAULT_UNDECLARED, "there is no file `%s`", node->text);
}

/* Only the files of the list in use have to exist. */
static Strings read_listed(Loader *loader, const char *folder, const Yaml *list, bool is_in_use,
                           Map *seen)
{
    Strings paths = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        Name path = shape_name(loader, *node, NAME_ANY);
        if (!path || !load_name_is_new(loader, seen, path, (*node)->span, "path"))
            continue;
        if (!is_plain_relative(*node))
            load_error(loader, (*node)->span, FAULT_MISMATCH,
                       "`%s` must be a relative path with no empty, `.` or `..` part, backslash, "
                       "colon or control character",
                       path);
        else if (is_in_use)
            check_listed_file(loader, folder, *node);
        PUSH(loader->arena, paths, path);
    }
    strings_sort(&paths);
    return paths;
}

static bool read_manifest(Arena *arena, const char *folder, const char *wanted, Strings *paths,
                          Diags *diags)
{
    const Yaml *root = yaml_read_file(arena, path_join(arena, folder, MANIFEST), MANIFEST, diags);
    Loader loader = {.arena = arena, .scratch = arena, .diags = diags};
    const Declaration *manifest = load_enter_anonymous(&loader, "SPEC");
    if (!shape_map(&loader, root, KEYS("format", "specification", "scenarios", "requires")))
        return false;
    shape_choice(&loader, shape_need(&loader, root, "format"),
                 KEYS("ess-inputs/1", "ess-inputs/2"));
    shape_text(&loader, shape_get(root, "requires"));
    Map seen = {0};
    for (const char *const *key = KEYS("specification", "scenarios"); *key; key++) {
        bool is_in_use = string_equal(*key, wanted);
        const Yaml *list =
            yaml_get(root, *key) ? shape_get(root, *key) : shape_need(&loader, root, *key);
        Strings listed = read_listed(&loader, folder, list, is_in_use, &seen);
        if (is_in_use)
            *paths = listed;
    }
    if (!manifest->is_withheld && !paths->count)
        load_error(&loader, shape_key_span(root, wanted), FAULT_EMPTY, "`%s` lists no file",
                   wanted);
    return !manifest->is_withheld;
}

static bool has_manifest(Arena *arena, const char *folder)
{
    return file_kind_unfollowed(path_join(arena, folder, MANIFEST)) != FILE_MISSING;
}

bool load_manifest_scenarios(Arena *arena, const char *folder, Strings *paths, Diags *diags)
{
    if (!has_manifest(arena, folder))
        return false;
    Strings relatives = {0};
    if (read_manifest(arena, folder, "scenarios", &relatives, diags))
        EACH (relative, relatives)
            PUSH(arena, *paths, path_join(arena, folder, *relative));
    return true;
}

static bool is_scanned(const char *name)
{
    return (string_ends_with(name, ".yaml") || string_ends_with(name, ".yml")) &&
           !string_equal(name, "specmut.yaml");
}

/* Links to folders are not followed, so that a scan always ends. */
static bool scan(Arena *arena, const char *folder, const char *prefix, unsigned depth,
                 Strings *relatives, Failure *failure)
{
    Strings names = {0};
    if (depth > FOLDER_DEPTH_LIMIT)
        return fail_with(failure, "%s lies more than %d folders deep", folder, FOLDER_DEPTH_LIMIT);
    if (!folder_list(arena, folder, &names, failure))
        return false;
    EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        if ((*name)[0] == '.')
            continue;
        if (file_kind_unfollowed(path) == FILE_FOLDER) {
            const char *below = arena_format(arena, "%s%s/", prefix, *name);
            if (!scan(arena, path, below, depth + 1, relatives, failure))
                return false;
        } else if (is_scanned(*name) && file_kind(path) != FILE_FOLDER) {
            PUSH(arena, *relatives, arena_format(arena, "%s%s", prefix, *name));
        }
    }
    return true;
}

bool files_of_folder(Arena *arena, const char *folder, Strings *relatives, bool *was_scanned,
                     Diags *diags)
{
    *was_scanned = !has_manifest(arena, folder);
    if (!*was_scanned)
        return read_manifest(arena, folder, "specification", relatives, diags);
    if (file_kind(path_join(arena, folder, "system.yaml")) == FILE_MISSING) {
        diag_error(diags, (Span){0}, "ESS-SPEC-005", "%s holds neither system.yaml nor " MANIFEST,
                   folder);
        diag_hint(diags, "give --path the specification's folder, or its one file");
        return false;
    }
    Failure failure = {.arena = arena};
    if (!scan(arena, folder, "", 0, relatives, &failure)) {
        diag_error(diags, (Span){0}, NULL, "%s", failure.message);
        return false;
    }
    strings_sort(relatives);
    return true;
}
