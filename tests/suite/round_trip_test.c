/* What is written and read back runs as it did before, on the original and on its mutants. */
#include "support/mutants.h"
#include "support/spec.h"
#include "support/suites.h"
#include "support/unit.h"

#include "run/run.h"
#include "suite/authored.h"
#include "synth/synth.h"
#include "target/interpreted.h"

enum { MUTANTS_TRIED = 6 };

typedef LIST(Model) Models;

/* The original, then a spread of its mutants. */
static Models models_of(Arena *arena, const Spec *spec)
{
    Models models = {0};
    PUSH(arena, models, (Model){.spec = spec});
    Sites sites = sites_of(arena, spec, true);
    for (uint32_t i = 0; i < sites.count; i += sites.count / MUTANTS_TRIED + 1)
        if (sites.items[i]->patch.count && !mutant_refusal(arena, spec, sites.items[i]))
            PUSH(arena, models, (Model){.spec = spec, .patch = sites.items[i]->patch});
    return models;
}

static Status status_on(const Model *model, const Scenario *scenario, Names events)
{
    Arena arena = {0};
    Status status = run_scenario(&arena, interpreted_open(&arena, model, CHOICES_USUAL), scenario,
                                 &(RunOptions){.events = events})
                        .status;
    arena_free(&arena);
    return status;
}

typedef struct Tally {
    uint32_t failed;
    uint32_t authored;
} Tally;

static void assert_alike(Models models, const Scenario *scenario, Names events,
                         const Scenario *read, Names read_events, Tally *tally)
{
    EACH (model, models) {
        Status before = status_on(model, scenario, events);
        Status after = status_on(model, read, read_events);
        if (before != after)
            fail_msg("%s was %s and is %s", scenario->id, status_name(before), status_name(after));
        tally->failed += before == STATUS_FAILED;
    }
}

static const Scenario *through_yaml(Arena *arena, const Model *model, Scenario scenario,
                                    const char *folder)
{
    scenario.id = arena_format(arena, "%s/authored/s", model->spec->domains.items[0]->name);
    Text text = {.arena = arena};
    if (!authored_write(&text, model, &scenario))
        return NULL;
    Scenarios loaded = {0};
    assert_true(authored_load(arena, model, unit_file(arena, folder, "s.yaml", text_string(&text)),
                              &loaded, &(Diags){.arena = arena}));
    return loaded.items[0];
}

static void check_specs(Arena *arena, Strings paths)
{
    Tally tally = {0};
    const char *folder = unit_folder(arena);
    EACH (path, paths) {
        const Spec *spec = spec_from_path(arena, *path);
        Models models = models_of(arena, spec);
        Suite suite = synth_suite(arena, &models.items[0], (SynthOptions){0}, 1)->suite;
        suite.spec_digest = "abcdefabcdefabcd";
        const char *written = suite_as_text(arena, &suite, 0);
        const Suite *read = suite_from_text(arena, written);
        assert_true(string_equal(suite_as_text(arena, read, 0), written));
        for (uint32_t i = 0; i < suite.scenarios.count; i++) {
            const Scenario *scenario = suite.scenarios.items[i];
            assert_alike(models, scenario, suite.events, read->scenarios.items[i], read->events,
                         &tally);
            const Scenario *authored = through_yaml(arena, &models.items[0], *scenario, folder);
            if (authored)
                assert_alike(models, scenario, suite.events, authored, suite.events, &tally);
            tally.authored += authored != NULL;
        }
    }
    assert_true(tally.failed > 0);
    assert_true(tally.authored > 0);
}

static void test_our_own_specifications(void **state)
{
    check_specs(*state, own_spec_paths(*state));
}

static void test_the_shared_specifications(void **state)
{
    check_specs(*state, shared_spec_paths(*state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(test_our_own_specifications),
        ARENA_TEST(test_the_shared_specifications),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
