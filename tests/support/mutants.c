#include "support/mutants.h"

#include "base/file.h"
#include "support/unit.h"

Sites sites_of(Arena *arena, const Spec *spec, bool default_classes_only)
{
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        if (mutation_class_at(i)->is_default || !default_classes_only)
            PUSH(arena, classes, mutation_class_at(i));
    return mutate_sites(arena, spec, classes, 2);
}

const Site *site_named(Sites sites, const char *id)
{
    EACH (site, sites)
        if (string_equal((*site)->id, id))
            return *site;
    fail_msg("no site is called %s", id);
    return NULL;
}

static void add_specs_in(Arena *arena, const char *folder, Strings *paths)
{
    Strings names = {0};
    unit_need_path(folder);
    assert_true(folder_list(arena, folder, &names, &(Failure){.arena = arena}));
    EACH (name, names) {
        const char *path = path_join(arena, folder, *name);
        if (string_ends_with(path, ".yaml") ||
            file_kind(path_join(arena, path, "system.yaml")) == FILE_REGULAR)
            PUSH(arena, *paths, path);
    }
}

Strings shared_spec_paths(Arena *arena)
{
    Strings paths = {0};
    add_specs_in(arena, "../shared/corpus", &paths);
    add_specs_in(arena, "../shared/cases", &paths);
    return paths;
}

Strings own_spec_paths(Arena *arena)
{
    Strings paths = {0};
    add_specs_in(arena, "tests/mutate/specs", &paths);
    add_specs_in(arena, "examples", &paths);
    return paths;
}
