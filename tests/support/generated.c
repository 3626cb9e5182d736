#include "support/generated.h"

#include "base/file.h"
#include "support/unit.h"

#include <stdlib.h>

static Strings entries(Arena *arena, const char *folder)
{
    Failure failure = {.arena = arena};
    Strings names = {0};
    if (!folder_list(arena, folder, &names, &failure))
        fail_msg("%s", failure.message);
    EACH (name, names)
        *name = path_join(arena, folder, *name);
    return names;
}

Strings generated_specs(Arena *arena, const char *kind)
{
    const char *folder = getenv("SPECMUT_GENERATED");
    Strings paths = entries(arena, path_join(arena, folder ? folder : "build/generated/200", kind));
    assert_true(paths.count > 0);
    return paths;
}

Strings own_specs(Arena *arena)
{
    return entries(arena, "tests/specs");
}

Strings shared_specs(Arena *arena)
{
    static const char *const folders[] = {"../shared/corpus", "../shared/cases"};
    Strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        unit_need_path(folders[i]);
        Strings names = entries(arena, folders[i]);
        EACH (path, names)
            if (file_kind(path_join(arena, *path, "system.yaml")) == FILE_REGULAR)
                PUSH(arena, paths, *path);
    }
    return paths;
}
