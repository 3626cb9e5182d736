/* What must hold of every synthesized suite: no correct implementation fails it, and reuse changes
 * nothing. */
#include "support/unit.h"

#include "mutate/mutate.h"
#include "run/run.h"
#include "support/generated.h"
#include "support/spec.h"
#include "synth/synth.h"
#include "target/interpreted.h"

#include <stdlib.h>
#include <string.h>

static unsigned count_red(Arena *arena, const char *label, const Model *model, const Suite *suite,
                          Scenarios scenarios)
{
    unsigned red = 0;
    RunOptions options = {.events = suite->events, .explains = true};
    EACH (scenario, scenarios)
        for (Choices choices = CHOICES_USUAL; choices <= CHOICES_CONTRARY; choices++) {
            ArenaMark mark = arena_mark(arena);
            Target *target = interpreted_open(arena, model, choices);
            ScenarioResult result = run_scenario(arena, target, *scenario, &options);
            if (result.status != STATUS_PASSED && red++ == 0)
                print_error("%s: %s is %s on the %s interpreter at step %u: %s\n", label,
                            (*scenario)->id, status_name(result.status),
                            choices == CHOICES_USUAL ? "usual" : "contrary", result.step,
                            result.message);
            arena_rewind(arena, mark);
        }
    return red;
}

static const char *suite_text(Arena *arena, Suite suite)
{
    Text text = {.arena = arena};
    suite.spec_digest = suite.contract_digest = "0123456789abcdef";
    suite_write(&text, &suite, 0);
    return text_string(&text);
}

static unsigned count_red_baseline(Arena *arena, const char *path)
{
    Model model = {.spec = spec_from_path(arena, path)};
    const Suite *suite = &synth_suite(arena, &model, (SynthOptions){0}, 1)->suite;
    const char *text = suite_text(arena, *suite);
    assert_string_equal(text,
                        suite_text(arena, synth_suite(arena, &model, (SynthOptions){0}, 2)->suite));
    Failure failure = {.arena = arena};
    const Suite *read = suite_read_bytes(arena, path, text, strlen(text), &failure);
    if (!read) {
        print_error("%s\n", failure.message);
        return 1;
    }
    return count_red(arena, path, &model, suite, suite->scenarios) +
           count_red(arena, path, &model, read, read->scenarios);
}

static const char *delta_text(Arena *arena, const Suite *baseline, SuiteDelta delta)
{
    Suite changed = *baseline;
    changed.scenarios = delta.changed;
    Text text = {.arena = arena};
    text_add(&text, suite_text(arena, changed));
    EACH (scenario, delta.removed)
        text_format(&text, "removed %s\n", (*scenario)->id);
    EACH (refusal, delta.added_refusals)
        text_format(&text, "+%s %s %s\n", refusal->code, refusal->scenario, refusal->subject);
    EACH (refusal, delta.removed_refusals)
        text_format(&text, "-%s %s %s\n", refusal->code, refusal->scenario, refusal->subject);
    return text_string(&text);
}

static unsigned count_wrong_mutants(Arena *arena, const char *path, size_t stride, size_t *turn)
{
    const Spec *spec = spec_from_path(arena, path);
    Model model = {.spec = spec};
    const Synthesis *reusing = synth_suite(arena, &model, (SynthOptions){.is_reusable = true}, 1);
    const Synthesis *afresh = synth_suite(arena, &model, (SynthOptions){0}, 1);
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(arena, classes, mutation_class_at(i));
    Sites sites = mutate_sites(arena, spec, classes, 1);
    unsigned wrong = 0;
    Bench bench = {0};
    EACH (site, sites) {
        ArenaMark mark = arena_mark(arena);
        Model mutant = {spec, (*site)->patch, NULL};
        if ((*site)->kind == SITE_MUTANT && (*turn)++ % stride == 0 &&
            !mutant_refusal(arena, spec, *site)) {
            const char *label = arena_format(arena, "%s %s", path, (*site)->id);
            SuiteDelta reused = synth_delta(arena, reusing, &mutant, &bench);
            SuiteDelta redone = synth_delta(arena, afresh, &mutant, &bench);
            if (!string_equal(delta_text(arena, &afresh->suite, reused),
                              delta_text(arena, &afresh->suite, redone))) {
                print_error("%s: reuse changes the suite\n", label);
                wrong++;
            }
            wrong += count_red(arena, label, &mutant, &afresh->suite, reused.changed);
        }
        arena_rewind(arena, mark);
    }
    bench_close(&bench, arena);
    return wrong;
}

static void check_baselines(Strings paths)
{
    unsigned red = 0;
    EACH (path, paths) {
        Arena arena = {0};
        red += count_red_baseline(&arena, *path);
        arena_free(&arena);
    }
    assert_int_equal(red, 0);
}

/* Synthesizing afresh is slow, so every `stride`-th mutant stands for the rest unless
 * SPECMUT_THOROUGH is set. */
static void check_mutants(Strings paths, size_t stride)
{
    stride = getenv("SPECMUT_THOROUGH") ? 1 : getenv("SPECMUT_SANITIZED") ? 7 * stride : stride;
    size_t turn = 0;
    unsigned wrong = 0;
    EACH (path, paths) {
        Arena arena = {0};
        wrong += count_wrong_mutants(&arena, *path, stride, &turn);
        arena_free(&arena);
    }
    print_message("%zu mutants of %u specifications\n", turn / stride, paths.count);
    assert_int_equal(wrong, 0);
}

static void shared_baselines_pass_on_both_interpreters(void **state)
{
    check_baselines(shared_specs(*state));
}

static void generated_baselines_pass_on_both_interpreters(void **state)
{
    check_baselines(generated_specs(*state, "mixed"));
}

static void shared_mutants_reuse_exactly_and_pass_their_own_suites(void **state)
{
    check_mutants(shared_specs(*state), 1);
}

static void generated_mutants_reuse_exactly_and_pass_their_own_suites(void **state)
{
    check_mutants(generated_specs(*state, "mixed"), 11);
}

static void own_specifications_pass_on_both_interpreters_and_reuse_exactly(void **state)
{
    Strings paths = own_specs(*state);
    check_baselines(paths);
    check_mutants(paths, 5);
}

/* `Import` tells of its rows by the same event as `Open` does, or by another. */
static void a_swapped_creation_event_redirects_only_its_own_captures(void **state)
{
    for (const char *const *event = (const char *const[]){"Opened", "Imported", NULL}; *event;
         event++) {
        const char *text = arena_format(
            *state,
            "format: ess/23\nsystem: desk\nversion: v1\ndomain: desk.t\n"
            "types: [{name: desk.t.Id, kind: newtype, of: Uuid}]\n"
            "entities:\n"
            "- name: desk.t.Ticket\n"
            "  identity: {name: id, type: desk.t.Id}\n"
            "  lifecycle:\n"
            "    {initial: New, states: [New, Old, Done], terminal: [Done],\n"
            "     transitions: [{name: close, from: [New, Old], to: Done},\n"
            "                   {name: age, from: [New], to: Old}]}\n"
            "events:\n"
            "- {name: desk.t.Opened, fields: &told [{name: id, type: desk.t.Id}]}\n"
            "- {name: desk.t.Imported, fields: *told}\n"
            "- {name: desk.t.Closed, fields: *told}\n"
            "commands:\n"
            "- name: desk.t.Open\n"
            "  outcomes:\n"
            "  - {name: done, creates: desk.t.Ticket, instance: id, emits: [desk.t.Opened],\n"
            "     payload: {desk.t.Opened: {id: {generated: true}}}}\n"
            "- name: desk.t.Import\n"
            "  outcomes:\n"
            "  - {name: done, creates: desk.t.Ticket, into: Old, instance: id, emits: "
            "[desk.t.%s],\n"
            "     payload: {desk.t.%s: {id: {generated: true}}}}\n"
            "- name: desk.t.Age\n"
            "  input: *told\n"
            "  outcomes:\n"
            "  - {name: done, moves: desk.t.Ticket.age, instance: id, emits: [desk.t.Closed],\n"
            "     payload: {desk.t.Closed: {id: input.id}}}\n"
            "- name: desk.t.Close\n"
            "  input: *told\n"
            "  outcomes:\n"
            "  - {name: done, moves: desk.t.Ticket.close, instance: id, emits: [desk.t.Closed],\n"
            "     payload: {desk.t.Closed: {id: input.id}}}\n",
            *event, *event);
        const char *path = unit_file(*state, unit_folder(*state), "system.yaml", text);
        assert_int_equal(count_wrong_mutants(*state, path, 1, &(size_t){0}), 0);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(own_specifications_pass_on_both_interpreters_and_reuse_exactly),
        ARENA_TEST(a_swapped_creation_event_redirects_only_its_own_captures),
        ARENA_TEST(shared_baselines_pass_on_both_interpreters),
        ARENA_TEST(generated_baselines_pass_on_both_interpreters),
        ARENA_TEST(shared_mutants_reuse_exactly_and_pass_their_own_suites),
        ARENA_TEST(generated_mutants_reuse_exactly_and_pass_their_own_suites),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
