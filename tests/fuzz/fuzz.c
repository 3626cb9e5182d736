#include "fuzz/fuzz.h"

#include "base/file.h"
#include "base/map.h"
#include "base/yaml.h"
#include "model/print.h"
#include "prove/prove.h"
#include "report/report.h"
#include "synth/synth.h"
#include "target/interpreted.h"

#include <stdio.h>
#include <stdlib.h>

static Arena fixture_arena;
static Map fixtures;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Arena arena = {0};
    fuzz_one(&arena, fuzz_split(&arena, bytes, length));
    arena_free(&arena);
    return 0;
}

Parts fuzz_split(Arena *arena, const uint8_t *bytes, size_t length)
{
    Parts parts = {0};
    char *start = arena_substring(arena, (const char *)bytes, length);
    for (char *end = start + length; start <= end;) {
        char *divider = memchr(start, PART_DIVIDER, (size_t)(end - start));
        divider = divider ? divider : end;
        *divider = '\0';
        const char *name = arena_format(arena, "part-%u", parts.count);
        PUSH(arena, parts, (SourceText){name, start, (size_t)(divider - start)});
        start = divider + 1;
    }
    return parts;
}

void fuzz_require(bool holds, const char *claim, const char *detail)
{
    if (holds)
        return;
    fprintf(stderr, "does not hold: %s\n%s\n", claim, detail ? detail : "");
    abort();
}

const char *fuzz_fixture(Arena *arena, const char *name)
{
    const char *folder = getenv("SPECMUT_FUZZ_FIXTURES");
    return path_join(arena, folder ? folder : "build/fuzz/seeds/fixtures", name);
}

static const void *keep_fixture(const char *name, const void *fixture)
{
    fuzz_require(fixture, "the fixture loads (run `make fuzz` to make it)", name);
    map_put_string(&fixture_arena, &fixtures, name, fixture);
    return fixture;
}

const Spec *fuzz_spec(const char *name)
{
    Arena *arena = &fixture_arena;
    const Spec *spec = map_get_string(&fixtures, name);
    return spec ? spec
                : keep_fixture(name, load_spec(arena, fuzz_fixture(arena, name), 1,
                                               &(Diags){.arena = arena}));
}

const Suite *fuzz_suite(const char *name)
{
    Arena *arena = &fixture_arena;
    const Suite *suite = map_get_string(&fixtures, name);
    return suite ? suite
                 : keep_fixture(name, suite_read_file(arena, fuzz_fixture(arena, name),
                                                      &(Failure){.arena = arena}));
}

bool fuzz_json(Arena *arena, SourceText part, JsonFile *file)
{
    *file = (JsonFile){.path = part.relative, .bytes = part.bytes, .length = part.length};
    return json_parse_file(arena, file, &(Failure){.arena = arena});
}

void fuzz_show_diags(const Diags *diags)
{
    Text text = {.arena = diags->arena};
    EACH (diag, diags->list)
        diag_render(&text, diag);
}

static void take_trace(void *text, const char *line)
{
    text_add(text, line);
}

ScenarioResult fuzz_run(Arena *arena, Target *target, const Scenario *scenario, Names events)
{
    Text trace = {.arena = arena};
    RunOptions options = {
        .events = events, .explains = true, .trace = take_trace, .trace_context = &trace};
    ScenarioResult result = run_scenario(arena, target, scenario, &options);
    fuzz_require(result.status == STATUS_PASSED || result.message,
                 "a scenario that does not pass says why", scenario->id);
    return result;
}

void fuzz_render_reports(Arena *arena, const AuditResult *result)
{
    Text out = {.arena = arena};
    for (size_t i = 0; i < report_kind_count(); i++)
        report_kind_at(i)->render(&out, result);
    yaml_write(&out, report_mutation_document(arena, result));
    report_text(&out, result, (TextStyle){0});
    report_text(&out, result, (TextStyle){.is_terminal = true, .has_colour = true});
    report_annotations(&out, result);
    const char *why = NULL;
    fuzz_require(audit_standing(arena, result, NULL, &why) == STANDING_CLEAN || why,
                 "an audit that is not clean says why", NULL);
}

void fuzz_require_readable(Arena *arena, Suite suite)
{
    Text text = {.arena = arena};
    Failure failure = {.arena = arena};
    suite_write(&text, &suite, 0);
    const Suite *read = suite_read_bytes(arena, "suite", text_string(&text), text.length, &failure);
    fuzz_require(read, "a suite that we wrote can be read", failure.message);
}

static void use_mutant(Arena *arena, const Spec *spec, const Synthesis *baseline, const Site *site)
{
    if (site->kind != SITE_MUTANT || mutant_refusal(arena, spec, site))
        return;
    source_edits_diff(arena, mutant_source_edits(arena, spec, site));
    Bench bench = {0};
    synth_delta(arena, baseline, &(Model){spec, .patch = site->patch}, &bench);
    bench_close(&bench, arena);
    const Prover *prover = prover_new(arena, spec);
    prove_equivalent(arena, prover, site);
    prove_unobserved(arena, prover, site);
    prove_looser(arena, prover, site);
}

void fuzz_use_spec(Arena *arena, const Spec *spec, size_t choice)
{
    Diags warnings = {.arena = arena};
    prove_warnings(spec, &warnings);
    fuzz_show_diags(&warnings);

    const Model *model = CLONE(arena, Model, &(Model){.spec = spec});
    const Synthesis *baseline = synth_suite(arena, model, (SynthOptions){.is_reusable = true}, 1);
    Suite suite = baseline->suite;
    suite.spec_digest = suite.contract_digest = model_digest(arena, model);
    /* One scenario and one mutant for each input keep the runs many. */
    if (suite.scenarios.count) {
        suite.scenarios.items += choice % suite.scenarios.count;
        suite.scenarios.count = 1;
        const Scenario *scenario = suite.scenarios.items[0];
        ScenarioResult result =
            fuzz_run(arena, interpreted_open(arena, model, CHOICES_USUAL), scenario, suite.events);
        fuzz_require(result.status != STATUS_FAILED, "a specification passes its own suite",
                     scenario->id);
        fuzz_require_readable(arena, suite);
    }

    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(arena, classes, mutation_class_at(i));
    Sites sites = mutate_sites(arena, spec, classes, 1);
    if (sites.count)
        use_mutant(arena, spec, baseline, sites.items[choice % sites.count]);
}
