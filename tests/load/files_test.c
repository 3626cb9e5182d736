#include "base/file.h"
#include "load/load.h"
#include "support/spec.h"
#include "support/unit.h"

#include <unistd.h>

static const char *folder_with_system(Arena *arena)
{
    const char *folder = unit_folder(arena);
    unit_file(arena, folder, "system.yaml", "system: a\n");
    unit_file(arena, folder, "parts/b.yml", "domain: a.b\nevents: [{name: a.b.One}]\n");
    return folder;
}

static const char *refusal_of(Arena *arena, const char *path)
{
    Diags diags = {.arena = arena};
    assert_null(load_spec(arena, path, 1, &diags));
    return diags_as_text(&diags);
}

static void a_scan_skips_what_is_no_specification(void **state)
{
    Arena *arena = *state;
    const char *folder = folder_with_system(arena);
    unit_file(arena, folder, "parts/c.yaml", "domain: a.b\nevents: [{name: a.b.Two}]\n");
    unit_file(arena, folder, "parts/notes.txt", "[");
    unit_file(arena, folder, ".github/ci.yaml", "jobs: {}\n");
    unit_file(arena, folder, "specmut.yaml", "target: interpreted\n");
    unit_file(arena, folder, "kept.yaml", "format: specmut-accepted/1\n");
    unit_file(arena, folder, "story.yaml", "type: ess-scenario/1\n");
    assert_int_equal(symlink(folder, path_join(arena, folder, "loop")), 0);
    const Spec *spec = spec_from_path(arena, folder);
    assert_int_equal(spec->files.count, 3);
    assert_string_equal(spec->files.items[0]->relative, "parts/b.yml");
    assert_int_equal(spec->domains.count, 1);
    assert_int_equal(spec->events.count, 2);
}

static void a_file_is_read_alone(void **state)
{
    const char *folder = folder_with_system(*state);
    assert_int_equal(spec_from_path(*state, path_join(*state, folder, "system.yaml"))->events.count,
                     0);
    assert_contains(refusal_of(*state, path_join(*state, folder, "parts/b.yml")), "ESS-SPEC-005");
    assert_contains(refusal_of(*state, path_join(*state, folder, "parts")), "system.yaml");
    assert_contains(refusal_of(*state, path_join(*state, folder, "gone")), "gone");
}

static void there_is_one_header(void **state)
{
    const char *folder = folder_with_system(*state);
    unit_file(*state, folder, "z.yaml", "system: a\n");
    assert_contains(refusal_of(*state, folder), "ESS-SPEC-006");
    unit_file(*state, folder, "z.yaml", "format: ess/2\n");
    assert_contains(refusal_of(*state, folder), "ESS-SPEC-005");
    unit_file(*state, folder, "z.yaml", "system: [\n");
    assert_contains(refusal_of(*state, folder), "z.yaml");
}

static void write_manifest(Arena *arena, const char *folder, const char *files)
{
    unit_file(
        arena, folder, "ess-inputs.yaml",
        arena_format(
            arena,
            "format: ess-inputs/2\nrequires: ess 0.34\nspecification: [%s]\nscenarios: [s.yaml]\n",
            files));
}

static void a_manifest_lists_the_files(void **state)
{
    Arena *arena = *state;
    const char *folder = folder_with_system(arena);
    Diags diags = {.arena = arena};
    Strings scenarios = {0};
    assert_false(load_manifest_scenarios(arena, folder, &scenarios, &diags));
    write_manifest(arena, folder, "system.yaml");
    assert_int_equal(spec_from_path(arena, folder)->events.count, 0);
    const char *scenario = unit_file(arena, folder, "s.yaml", "type: ess-scenario/1\n");
    assert_true(load_manifest_scenarios(arena, folder, &scenarios, &diags));
    assert_string_equal(scenarios.items[0], scenario);
}

static void a_bad_manifest_is_no_reason_to_scan(void **state)
{
    static const char *const refusals[][2] = {
        {"", "lists no file"},
        {"system.yaml, system.yaml", "twice"},
        {"system.yaml, gone.yaml", "no file `gone.yaml`"},
        {"parts/../system.yaml", "relative path"},
        {"/system.yaml", "relative path"},
        {"system.yaml, link/b.yml", "symbolic link"},
    };
    const char *folder = folder_with_system(*state);
    assert_int_equal(symlink("parts", path_join(*state, folder, "link")), 0);
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        write_manifest(*state, folder, refusals[i][0]);
        assert_contains(refusal_of(*state, folder), refusals[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_scan_skips_what_is_no_specification),
        ARENA_TEST(a_file_is_read_alone),
        ARENA_TEST(there_is_one_header),
        ARENA_TEST(a_manifest_lists_the_files),
        ARENA_TEST(a_bad_manifest_is_no_reason_to_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
