#include "support/unit.h"

#include "load/load.h"
#include "mutate/mutate.h"
#include "run/run.h"
#include "support/shop.h"
#include "support/spec.h"
#include "synth/synth.h"
#include "target/interpreted.h"

static const Synthesis *synthesize(Arena *arena, Shop shop, SynthOptions options)
{
    return synth_suite(arena, CLONE(arena, Model, &(Model){.spec = shop_spec(arena, shop)}),
                       options, 1);
}

static const Scenario *scenario_of(Arena *arena, Shop shop, const char *id)
{
    const Scenario *scenario =
        scenarios_find(synthesize(arena, shop, (SynthOptions){0})->suite.scenarios, id);
    if (!scenario)
        fail_msg("no scenario %s", id);
    return scenario;
}

static unsigned count_steps(const Scenario *scenario, StepKind kind, const char *subject)
{
    unsigned count = 0;
    EACH (step, scenario->steps)
        count += step->kind == kind && (!subject || string_equal(step->subject, subject));
    return count;
}

static bool sends(const Scenario *scenario, const char *input, Wide number)
{
    EACH (step, scenario->steps) {
        const Value *value =
            step->kind == STEP_EXECUTE_COMMAND ? value_get(step->values, input) : NULL;
        if (value && value->kind == VALUE_NUMBER && value->number.units == number)
            return true;
    }
    return false;
}

/* How often the command was sent before it first gave this answer. */
static unsigned sends_before(const Scenario *scenario, const char *command, const char *outcome)
{
    unsigned count = 0;
    EACH (step, scenario->steps) {
        if (step->kind == STEP_EXPECT_OUTCOME && string_equal(step->qualifier, outcome))
            return count - 1;
        count += step->kind == STEP_EXECUTE_COMMAND && string_equal(step->subject, command);
    }
    fail_msg("%s is never expected", outcome);
    return 0;
}

#define HELD(predicate) "{name: held, when_subject: {predicate: " predicate "}, error: s.d.A},"
#define USE(limit, step)                                                                           \
    SHOP_COMMAND("Use", "", HELD(limit), "updates: s.d.Item, sets: {size: {increment: " step "}}")

static void boundaries_are_exact_over_all_64_bits(void **state)
{
    Shop shop = {.refusals = "{name: x, when: size > 9223372036854775806, error: s.d.A},"};
    const Scenario *scenario = scenario_of(*state, shop, "s.d.Make/outcome/x");
    assert_true(sends(scenario, "size", INT64_MAX));
    assert_true(sends(scenario, "size", INT64_MAX - 1));
}

static void a_counter_is_driven_by_arithmetic(void **state)
{
    const char *id = "s.d.Use/outcome/held";
    assert_int_equal(
        sends_before(scenario_of(*state,
                                 (Shop){.sets = "size: 0", .commands = USE("size >= 3000", "1")},
                                 id),
                     "s.d.Use", "held"),
        3000);
    assert_int_equal(
        sends_before(
            scenario_of(*state, (Shop){.sets = "size: 20", .commands = USE("size < 0", "-7")}, id),
            "s.d.Use", "held"),
        3);
}

static void a_limit_too_far_away_is_refused_by_name(void **state)
{
    const Synthesis *synthesis =
        synthesize(*state, (Shop){.sets = "size: 0", .commands = USE("size >= 20000", "1")},
                   (SynthOptions){0});
    assert_int_equal(synthesis->refusals.count, 1);
    assert_string_equal(synthesis->refusals.items[0].scenario, "s.d.Use/outcome/held");
    assert_contains(synthesis->refusals.items[0].reason, "10,000 commands");
}

static void a_row_set_is_filled_to_its_bound(void **state)
{
    Shop shop = {.refusals = "{name: full, when_related: {entity: s.d.Item, where: note == "
                             "input.note, count: {gte: 25}}, error: s.d.A},"};
    assert_true(
        sends_before(scenario_of(*state, shop, "s.d.Make/outcome/full"), "s.d.Make", "full") >= 25);
}

static void a_field_that_nothing_wrote_is_never_claimed(void **state)
{
    const Synthesis *synthesis = synthesize(
        *state, (Shop){.sets = "size: input.size, note: {generated: true}"}, (SynthOptions){0});
    unsigned claims = 0;
    EACH (scenario, synthesis->suite.scenarios)
        EACH (step, (*scenario)->steps) {
            const Value *fields = step->expectation ? step->expectation->fields : NULL;
            claims += value_get(fields, "size") != NULL;
            assert_null(value_get(fields, "rank"));
            assert_null(value_get(fields, "tag"));
            assert_null(value_get(fields, "note"));
        }
    assert_true(claims > 0);
}

static void a_boundary_that_breaks_an_invariant_goes_last(void **state)
{
    Shop shop = {.refusals = "{name: x, when: size < 0, error: s.d.A},",
                 .entity = "invariants: [size > 0],"};
    Steps steps = scenario_of(*state, shop, "s.d.Make/outcome/x")->steps;
    assert_int_equal(value_get(steps.items[steps.count - 2].values, "size")->number.units, 0);
    assert_int_equal(steps.items[steps.count - 1].kind, STEP_EXPECT_OUTCOME);
}

static void only_held_scenarios_come_near_the_clock(void **state)
{
    Shop shop = {.commands = SHOP_COMMAND("Plan", "{name: at, type: Timestamp}",
                                          "{name: past, when: at <= now + 5m, error: s.d.A},",
                                          "updates: s.d.Item")};
    const Synthesis *synthesis = synthesize(*state, shop, (SynthOptions){0});
    const char *held = "s.d.Plan/outcome/past/held/at/300";
    assert_int_equal(
        count_steps(scenarios_find(synthesis->suite.scenarios, held), STEP_HOLD_NOW, NULL) > 0,
        true);
    EACH (scenario, synthesis->suite.scenarios)
        EACH (step, (*scenario)->steps) {
            const Value *at =
                step->kind == STEP_EXECUTE_COMMAND ? value_get(step->values, "at") : NULL;
            if (at && at->kind == VALUE_REFERENCE && !string_equal((*scenario)->id, held))
                assert_true(at->reference->seconds >= 300 + 3600 ||
                            at->reference->seconds <= 300 - 3600);
        }
    const Synthesis *older = synthesize(*state, shop, (SynthOptions){.max_version = 34});
    assert_null(scenarios_find(older->suite.scenarios, held));
    EACH (scenario, older->suite.scenarios)
        assert_int_equal(scenario_version(*scenario), 34);
    assert_true(older->omissions.count > 0);
}

static void a_hidden_write_is_read_through_a_guard(void **state)
{
    Shop shop = {.commands = SHOP_COMMAND("Resize", "{name: to, type: Integer}", "",
                                          "updates: s.d.Item, sets: {size: input.to}")
                     SHOP_COMMAND("Touch", "", HELD("size > 10"), "updates: s.d.Item"),
                 .views = SHOP_VIEW("", "")};
    assert_true(count_steps(scenario_of(*state, shop, "s.d.Resize/outcome/done"),
                            STEP_EXECUTE_COMMAND, "s.d.Touch") > 0);
}

static SuiteDelta delta_of(Arena *arena, const Synthesis *baseline, const Model *mutant)
{
    Bench bench = {0};
    SuiteDelta delta = synth_delta(arena, baseline, mutant, &bench);
    bench_close(&bench, arena);
    return delta;
}

static void an_edit_that_changes_no_arrangement_redoes_no_other_scenario(void **state)
{
    const Spec *spec =
        shop_spec(*state, (Shop){.refusals = "{name: x, when: size > 500, error: s.d.A},"});
    const Synthesis *baseline =
        synth_suite(*state, &(Model){.spec = spec}, (SynthOptions){.is_reusable = true}, 1);
    const char *nearest;
    const Site *site = mutate_find(*state, spec, "guard-boundary/s.d.Make/x/0", &nearest);
    SuiteDelta delta = delta_of(*state, baseline, &(Model){spec, site->patch, NULL});
    assert_int_equal(delta.changed.count, 1);
    assert_string_equal(delta.changed.items[0]->id, "s.d.Make/outcome/x");
}

static bool same_suites(const Suite *left, const Suite *right)
{
    bool is_same = left->scenarios.count == right->scenarios.count;
    for (uint32_t i = 0; is_same && i < left->scenarios.count; i++)
        is_same = string_equal(left->scenarios.items[i]->id, right->scenarios.items[i]->id) &&
                  hash_equal(left->scenarios.items[i]->content, right->scenarios.items[i]->content);
    return is_same;
}

static const Spec *load_edited(Arena *arena, const Spec *spec, const Site *site)
{
    SourceEdits edits = mutant_source_edits(arena, spec, site);
    LIST(SourceText) texts = {0};
    EACH (file, spec->files) {
        SourceText text = {.relative = (*file)->relative};
        text.bytes = source_edits_apply(arena, *file, edits, &text.length);
        PUSH(arena, texts, text);
    }
    return load_spec_texts(arena, texts.items, texts.count, &(Diags){.arena = arena});
}

/* Synthesis never sees the edit: a patch gives the suite that the edited files would. */
static void a_mutants_suite_is_that_of_its_own_source(void **state)
{
    static const char *const paths[] = {"examples/billing", "examples/oracle-fixture"};
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(*state, classes, mutation_class_at(i));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const Spec *spec = spec_from_path(*state, paths[i]);
        const Synthesis *baseline =
            synth_suite(*state, &(Model){.spec = spec}, (SynthOptions){.is_reusable = true}, 1);
        Sites sites = mutate_sites(*state, spec, classes, 1);
        EACH (site, sites) {
            if ((*site)->kind != SITE_MUTANT || mutant_refusal(*state, spec, *site))
                continue;
            SuiteDelta delta = delta_of(*state, baseline, &(Model){spec, (*site)->patch, NULL});
            Suite patched = suite_with_delta(*state, &baseline->suite, &delta);
            Model edited = {.spec = load_edited(*state, spec, *site)};
            if (!same_suites(&patched, &synth_suite(*state, &edited, (SynthOptions){0}, 1)->suite))
                fail_msg("%s has another suite than its source", (*site)->id);
        }
    }
}

static const Spec *sheet_spec(Arena *arena, const char *fields, const char *shown, const char *sets,
                              const char *commands)
{
    return spec_from_text(
        arena,
        arena_format(
            arena,
            "format: ess/37\nsystem: wide\ndomain: wide.w\n"
            "types: [{name: wide.w.Id, kind: newtype, of: Uuid}]\n"
            "errors: [{name: wide.w.Full}]\n"
            "events: [{name: wide.w.Done, fields: [&id {name: id, type: wide.w.Id}]}]\n"
            "entities:\n"
            "- {name: wide.w.Sheet, identity: *id, fields: [%s],\n"
            "   lifecycle: {initial: Open, states: [Open], terminal: [Open]}}\n"
            "views: [{name: wide.w.Sheets, source: wide.w.Sheet, fields: [*id%s]}]\n"
            "commands:\n"
            "- name: wide.w.Create\n"
            "  outcomes:\n"
            "  - {name: done, creates: wide.w.Sheet, instance: id, sets: {%s},\n"
            "     emits: [wide.w.Done], payload: {wide.w.Done: {id: {generated: true}}}}\n%s",
            fields, shown, sets, commands));
}

/* One entity, each of whose fields has a command that sets it unless the guard holds of it. */
static const Spec *wide_spec(Arena *arena, int count, bool is_optional)
{
    Text fields = {.arena = arena}, zeros = {.arena = arena}, commands = {.arena = arena};
    for (int i = 0; i < count; i++) {
        text_format(&fields, ", {name: f%d, type: %s}", i,
                    is_optional ? "Optional<Integer>" : "Integer");
        text_format(&zeros, "%sf%d: 0", i ? ", " : "", i);
        text_format(
            &commands,
            "- name: wide.w.Set%d\n"
            "  input: [*id, {name: value, type: Integer}]\n"
            "  outcomes:\n"
            "  - {name: full, when_subject: {predicate: '%sf%d%s'}, error: wide.w.Full}\n"
            "  - {name: done, updates: wide.w.Sheet, instance: id, sets: {f%d: input.value},\n"
            "     emits: [wide.w.Done], payload: {wide.w.Done: {id: input.id}}}\n",
            i, is_optional ? "defined(" : "", i, is_optional ? ")" : " > 9", i);
    }
    return sheet_spec(arena, text_string(&fields) + 1, is_optional ? text_string(&fields) : "",
                      is_optional ? "" : text_string(&zeros), text_string(&commands));
}

static void a_write_is_probed_against_each_kept_field_unless_they_are_too_many(void **state)
{
    for (int count = 40; count <= 70; count += 30) {
        Model model = {.spec = wide_spec(*state, count, true)};
        Suite suite = synth_suite(*state, &model, (SynthOptions){0}, 1)->suite;
        const Scenario *scenario = scenarios_find(suite.scenarios, "wide.w.Set0/outcome/done");
        unsigned defined = 0;
        for (int i = 1; i < count; i++)
            defined += count_steps(scenario, STEP_EXECUTE_COMMAND,
                                   arena_format(*state, "wide.w.Set%d", i)) > 0;
        assert_int_equal(defined, count == 40 ? 39 : 32);
    }
}

static void a_lost_write_shows_among_many_hidden_fields(void **state)
{
    const Spec *spec = wide_spec(*state, 20, false);
    const Site *site = mutate_find(*state, spec, "sets-drop/wide.w.Set19/done/f19", NULL);
    Suite suite =
        synth_suite(*state, &(Model){spec, site->patch, NULL}, (SynthOptions){0}, 1)->suite;
    Target *original = interpreted_open(*state, &(Model){.spec = spec}, CHOICES_USUAL);
    const Scenario *scenario = scenarios_find(suite.scenarios, "wide.w.Set19/outcome/done");
    assert_int_equal(
        run_scenario(*state, original, scenario, &(RunOptions){.events = suite.events}).status,
        STATUS_FAILED);
}

/* Creation stores each input in a hidden field that only `Check` reads; nothing stores `spare`. */
static Suite constant_fields_suite(Arena *arena, int count)
{
    Text fields = {.arena = arena};
    Text sets = {.arena = arena};
    Text refusals = {.arena = arena};
    for (int i = 0; i < count; i++) {
        text_format(&fields, "{name: f%d, type: Integer}, ", i);
        text_format(&sets, "f%d: input.f%d, ", i, i);
        text_format(&refusals,
                    "  - {name: over-%d, when_subject: {predicate: 'f%d > 900'}, error: k.d.No}\n",
                    i, i);
    }
    const char *text = arena_format(
        arena,
        "format: ess/37\nsystem: k\ndomain: k.d\n"
        "types: [{name: k.d.Id, kind: newtype, of: Uuid}]\n"
        "errors: [{name: k.d.No}]\n"
        "events: [{name: k.d.Done, fields: [&id {name: id, type: k.d.Id}]}]\n"
        "entities:\n"
        "- {name: k.d.Row, identity: *id, fields: &fields [%s],\n"
        "   lifecycle: {initial: Open, states: [Open], terminal: [Open]}}\n"
        "commands:\n"
        "- name: k.d.Create\n  input: *fields\n  outcomes:\n"
        "  - {name: done, creates: k.d.Row, instance: id, sets: {%s},\n"
        "     emits: [k.d.Done], payload: {k.d.Done: {id: {generated: true}}}}\n"
        "- name: k.d.Touch\n  input: &spare [*id, {name: spare, type: Integer}]\n  outcomes:\n"
        "  - &done {name: done, updates: k.d.Row, instance: id,\n"
        "     emits: [k.d.Done], payload: {k.d.Done: {id: input.id}}}\n"
        "- name: k.d.Check\n  input: *spare\n  outcomes:\n%s  - *done\n",
        text_string(&fields), text_string(&sets), text_string(&refusals));
    Model model = {.spec = spec_from_text(arena, text)};
    return synth_suite(arena, &model, (SynthOptions){0}, 1)->suite;
}

static void the_probes_of_hidden_fields_stop_growing(void **state)
{
    static const char *const ids[] = {"k.d.Create/outcome/done", "k.d.Touch/outcome/done",
                                      "k.d.Check/outcome/done"};
    Suite narrow = constant_fields_suite(*state, 42);
    Suite wide = constant_fields_suite(*state, 50);
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        unsigned checks = count_steps(scenarios_find(narrow.scenarios, ids[i]),
                                      STEP_EXECUTE_COMMAND, "k.d.Check");
        assert_true(checks > 0);
        assert_int_equal(
            count_steps(scenarios_find(wide.scenarios, ids[i]), STEP_EXECUTE_COMMAND, "k.d.Check"),
            checks);
    }
}

/* Two ladders on inputs and one on a stored field, interleaved, with ties and near ties. */
static void a_ladder_of_refusals_is_reused_exactly(void **state)
{
    Shop shop = {.refusals = "{name: a, when: size < 1, error: s.d.A},"
                             "{name: b, when: rank > 90, error: s.d.B},"
                             "{name: c, when: size <= 9, error: s.d.A},"
                             "{name: d, when: size < 11, error: s.d.B},"
                             "{name: e, when: rank >= 50, error: s.d.A},"
                             "{name: f, when: size <= 11, error: s.d.A},"
                             "{name: g, when: size > 700, error: s.d.B},"
                             "{name: h, when: size < 40, error: s.d.B},"
                             "{name: i, when: rank > 20, error: s.d.A},",
                 .commands =
                     SHOP_COMMAND("Use", "",
                                  "{name: p, when_subject: {predicate: size < 50}, error: s.d.A},"
                                  "{name: q, when_subject: {predicate: size < 60}, error: s.d.B},"
                                  "{name: r, when_subject: {predicate: size <= 60}, error: s.d.A},"
                                  "{name: s, when_subject: {predicate: size < 80}, error: s.d.B},"
                                  "{name: t, when_subject: {predicate: size < 90}, error: s.d.A},",
                                  "updates: s.d.Item")};
    Model model = {.spec = shop_spec(*state, shop)};
    const Synthesis *reusing = synth_suite(*state, &model, (SynthOptions){.is_reusable = true}, 1);
    const Synthesis *afresh = synth_suite(*state, &model, (SynthOptions){0}, 1);
    assert_int_equal(afresh->refusals.count, 0);
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(*state, classes, mutation_class_at(i));
    Sites sites = mutate_sites(*state, model.spec, classes, 1);
    unsigned compared = 0;
    EACH (site, sites) {
        if ((*site)->kind != SITE_MUTANT || mutant_refusal(*state, model.spec, *site))
            continue;
        Model mutant = {model.spec, (*site)->patch, NULL};
        SuiteDelta reused = delta_of(*state, reusing, &mutant);
        SuiteDelta redone = delta_of(*state, afresh, &mutant);
        assert_true(same_suites(&(Suite){.scenarios = reused.changed},
                                &(Suite){.scenarios = redone.changed}));
        assert_int_equal(reused.removed.count, redone.removed.count);
        compared++;
    }
    assert_true(compared > 50);
}

/* A diagnosis offers the last flag first, and the writers of the last three cannot raise theirs. */
static void flags_that_cannot_be_raised_keep_no_other_from_being_varied(void **state)
{
    enum { FLAGS = 12, RAISED = 9 };
    Text fields = {.arena = *state}, lowered = {.arena = *state}, commands = {.arena = *state};
    for (int i = 0; i < FLAGS; i++) {
        text_format(&fields, "{name: f%d, type: Boolean},", i);
        text_format(&lowered, "f%d: false,", i);
        text_format(&commands,
                    "- name: wide.w.Set%d\n"
                    "  input: [*id]\n"
                    "  outcomes:\n"
                    "  - {name: full, when_subject: {predicate: f%d == true}, error: wide.w.Full}\n"
                    "  - {name: done, updates: wide.w.Sheet, instance: id, sets: {f%d: %s},\n"
                    "     emits: [wide.w.Done], payload: {wide.w.Done: {id: input.id}}}\n",
                    i, i, i, i < RAISED ? "true" : "false");
    }
    Model model = {.spec = sheet_spec(*state, text_string(&fields), "", text_string(&lowered),
                                      text_string(&commands))};
    Suite suite = synth_suite(*state, &model, (SynthOptions){0}, 1)->suite;
    const Scenario *scenario = scenarios_find(suite.scenarios, "wide.w.Set0/outcome/full");
    for (int i = 1; i < FLAGS; i++)
        assert_int_equal(
            count_steps(scenario, STEP_EXECUTE_COMMAND, arena_format(*state, "wide.w.Set%d", i)),
            i < RAISED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_write_is_probed_against_each_kept_field_unless_they_are_too_many),
        ARENA_TEST(a_lost_write_shows_among_many_hidden_fields),
        ARENA_TEST(the_probes_of_hidden_fields_stop_growing),
        ARENA_TEST(a_ladder_of_refusals_is_reused_exactly),
        ARENA_TEST(flags_that_cannot_be_raised_keep_no_other_from_being_varied),
        ARENA_TEST(boundaries_are_exact_over_all_64_bits),
        ARENA_TEST(a_counter_is_driven_by_arithmetic),
        ARENA_TEST(a_limit_too_far_away_is_refused_by_name),
        ARENA_TEST(a_row_set_is_filled_to_its_bound),
        ARENA_TEST(a_field_that_nothing_wrote_is_never_claimed),
        ARENA_TEST(a_boundary_that_breaks_an_invariant_goes_last),
        ARENA_TEST(only_held_scenarios_come_near_the_clock),
        ARENA_TEST(a_hidden_write_is_read_through_a_guard),
        ARENA_TEST(an_edit_that_changes_no_arrangement_redoes_no_other_scenario),
        ARENA_TEST(a_mutants_suite_is_that_of_its_own_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
