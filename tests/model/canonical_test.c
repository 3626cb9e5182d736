#include "support/play.h"

#include "model/print.h"
#include "support/mutants.h"

static const char terse[] = PLAY_HEADER(
    36) "errors: [{name: t.d.No}]\n"
        "events: [{name: t.d.Done, fields: [{name: a, type: Integer}, {name: b, type: Integer}]}]\n"
        "commands:\n"
        "- name: t.d.Ask\n"
        "  input: [{name: n, type: Integer}]\n"
        "  outcomes:\n"
        "  - {name: no, when: n > 1, error: t.d.No}\n"
        "  - {name: yes, emits: [t.d.Done], payload: {t.d.Done: {a: 1, b: {expr: input.n+1}}}}\n";

static const char wordy[] = PLAY_HEADER(
    36) "commands: # asked\n"
        "- outcomes:\n"
        "  - {error: t.d.No, name: no, when: {n: {gt: 1}}, summary: Too many.}\n"
        "  - {name: yes, emits: [t.d.Done], payload: {t.d.Done: {b: {expr: (input.n + 1)}, a: "
        "'1'}}}\n"
        "  input: [{type: Integer, name: n}]\n"
        "  name: t.d.Ask\n"
        "events: [{name: t.d.Done, fields: [{name: a, type: Integer}, {name: b, type: Integer}]}]\n"
        "errors: [{name: t.d.No, summary: Refused.}]\n";

static void the_digest_ignores_layout_and_prose(void **state)
{
    assert_string_equal(model_digest(*state, &(Model){.spec = spec_from_text(*state, terse)}),
                        model_digest(*state, &(Model){.spec = spec_from_text(*state, wordy)}));
}

static void a_patch_changes_the_digest_and_the_derived_indexes(void **state)
{
    Play *play = play_open(*state, terse, CHOICES_USUAL);
    const Outcome *yes = play_outcome(play, "Ask", "yes");
    const Event *done = spec_event(play->model.spec, play_name("Done"));
    const char *before = model_digest(*state, &play->model);
    const Result *unedited = model_result(&play->model, yes);
    patch_add(*state, &play->model.patch, &yes->result, &(Result){0});
    assert_string_not_equal(model_digest(*state, &play->model), before);
    assert_int_equal(model_emitters(&play->model, done).count, 0);
    patch_add(*state, &play->model.patch, &yes->result, unedited);
    assert_string_equal(model_digest(*state, &play->model), before);
    assert_int_equal(model_emitters(&play->model, done).count, 1);
}

static void every_mutant_differs_from_its_original(void **state)
{
    Strings paths = own_spec_paths(*state);
    uint32_t mutants = 0;
    EACH (path, paths) {
        const Spec *spec = spec_from_path(*state, *path);
        const char *original = model_digest(*state, &(Model){.spec = spec});
        Sites sites = sites_of(*state, spec, false);
        EACH (site, sites) {
            if ((*site)->kind != SITE_MUTANT)
                continue;
            mutants++;
            if (string_equal(original, model_digest(*state, &(Model){spec, (*site)->patch, NULL})))
                fail_msg("%s has the digest of %s", (*site)->id, *path);
        }
    }
    assert_true(mutants > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_digest_ignores_layout_and_prose),
        ARENA_TEST(a_patch_changes_the_digest_and_the_derived_indexes),
        ARENA_TEST(every_mutant_differs_from_its_original),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
