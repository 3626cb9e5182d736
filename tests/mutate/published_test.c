/* The sites that the corpus and the cases publish. */
#include "base/file.h"
#include "base/json.h"
#include "support/mutants.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

static const char *read_text(Arena *arena, const char *path)
{
    size_t length;
    const char *text =
        file_read(arena, path, SOURCE_FILE_LIMIT, &length, &(Failure){.arena = arena});
    assert_non_null(text);
    return text;
}

/* The 14-class audit under a heading of EXPECTED.md. */
static const char *published_audit(Arena *arena, const char *heading)
{
    const char *start = strstr(read_text(arena, corpus_path(arena, "EXPECTED.md")), heading);
    start = strstr(start, "### Audit, 14 classes");
    return arena_substring(arena, start, (size_t)(strstr(start + 1, "### ") - start));
}

/* The start of the line that the site must have there. */
static const char *published_line(Arena *arena, const Spec *spec, const Site *site)
{
    if (site->kind == SITE_UNAVAILABLE)
        return arena_format(arena, "\n%s\n", site->id);
    if (site->kind == SITE_UNMUTATED)
        return arena_format(arena, "\n| `%s` | `%s` |", site->id, site->reason);
    const Diag *refusal = mutant_refusal(arena, spec, site);
    if (refusal)
        return arena_format(arena, "\n| `%s` | stillborn | `%s` |", site->id, refusal->code);
    bool survives = string_ends_with(site->id, "/weight_grams");
    return arena_format(arena, "\n| `%s` | %s |", site->id, survives ? "survived" : "killed");
}

static Sites assert_published(Arena *arena, const char *name, const char *heading, uint32_t count)
{
    const Spec *spec = spec_from_path(arena, corpus_path(arena, name));
    const char *audit = published_audit(arena, heading);
    Sites sites = sites_of(arena, spec, true);
    EACH (site, sites)
        assert_contains(audit, published_line(arena, spec, *site));
    assert_int_equal(sites.count, count);
    return sites;
}

static void billing_has_its_published_sites_and_changes(void **state)
{
    Sites sites = assert_published(*state, "ess-billing", "## billing v3", 19 + 11 + 3);
    const char *audit = published_audit(*state, "## billing v3");
    unsigned changes = 0;
    EACH (site, sites) {
        const char *line = strstr(audit, arena_format(*state, "\n%s\n  `", (*site)->id));
        if (line)
            assert_contains(line, arena_format(*state, "%s\n  %s\n", (*site)->id, (*site)->change));
        changes += line != NULL;
    }
    assert_int_equal(changes, 6);
}

static void the_oracle_fixture_has_its_published_sites(void **state)
{
    Sites sites = assert_published(*state, "ess-oracle-fixture", "## oracle v1", 23 + 5 + 4);
    assert_contains(
        site_named(sites, "sets-retarget/oracle.order.PlaceOrder/accepted/weight_grams")->change,
        "`weight_grams: 7919`");
}

static void every_mutant_of_the_cases_exists_and_compiles(void **state)
{
    Arena *arena = *state;
    Strings paths = shared_spec_paths(arena);
    unsigned found = 0;
    EACH (path, paths) {
        const char *file = path_join(arena, *path, "expect.json");
        if (file_kind(file) == FILE_MISSING)
            continue;
        const Spec *spec = spec_from_path(arena, *path);
        Sites sites = sites_of(arena, spec, true);
        JsonFile expected;
        assert_true(json_read_file(arena, file, &expected, &(Failure){.arena = arena}));
        EACH (mutant, value_get(expected.root, "mutants")->object) {
            const Site *site = site_named(sites, mutant->name);
            assert_int_equal(site->kind, SITE_MUTANT);
            assert_null(mutant_refusal(arena, spec, site));
            found++;
        }
    }
    assert_true(found >= 36);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(billing_has_its_published_sites_and_changes),
        ARENA_TEST(the_oracle_fixture_has_its_published_sites),
        ARENA_TEST(every_mutant_of_the_cases_exists_and_compiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
