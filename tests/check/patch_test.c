/* check_patch looks at little, and must say what check_model says. */
#include "check/check.h"
#include "support/mutants.h"
#include "support/spec.h"
#include "support/unit.h"

static const char *summary(Arena *arena, const Diag *diag)
{
    return diag ? arena_format(arena, "%s: %s", diag->code, diag->message) : "valid";
}

static void assert_agreement(Arena *arena, Strings paths)
{
    unsigned refused = 0;
    EACH (path, paths) {
        const Spec *spec = spec_from_path(arena, *path);
        Sites sites = sites_of(arena, spec, false);
        EACH (site, sites) {
            ArenaMark mark = arena_mark(arena);
            Diags diags = {.arena = arena};
            check_model(&(Model){.spec = spec, .patch = (*site)->patch}, &diags);
            const char *whole = summary(arena, diags_first_error(&diags));
            const char *narrow = summary(arena, mutant_refusal(arena, spec, *site));
            if (!string_equal(whole, narrow))
                fail_msg("%s\n  check_model: %s\n  check_patch: %s", (*site)->id, whole, narrow);
            refused += diags.error_count > 0;
            arena_rewind(arena, mark);
        }
    }
    assert_true(refused > 0);
}

static void agrees_on_every_corpus_mutant(void **state)
{
    assert_agreement(*state, shared_spec_paths(*state));
}

static void agrees_on_every_mutant_of_ours(void **state)
{
    assert_agreement(*state, own_spec_paths(*state));
}

/* Commands that share nothing but their event and error. */
static const Spec *spec_with_commands(Arena *arena, unsigned count)
{
    Text text = {.arena = arena};
    text_add(&text, "system: s\ndomain: s.d\nerrors: [{name: s.d.No}]\nevents: [{name: s.d.E}]\n"
                    "commands:\n");
    for (unsigned i = 0; i < count; i++)
        text_format(&text,
                    "- {name: s.d.C%u, input: [{name: n, type: Integer}], outcomes: [{name: no, "
                    "when: n < 0, error: s.d.No}, {name: yes, emits: [s.d.E]}]}\n",
                    i);
    return spec_from_text(arena, text_string(&text));
}

static uint32_t rules_read_for_one_guard(Arena *arena, unsigned commands)
{
    const Spec *spec = spec_with_commands(arena, commands);
    Reads reads = {.arena = arena};
    const Site *site = mutate_find(arena, spec, "guard-negate/s.d.C0/no", NULL);
    check_patch(&(Model){spec, site->patch, &reads}, &(Diags){.arena = arena});
    return reads.rules.count;
}

static void its_work_does_not_grow_with_the_specification(void **state)
{
    assert_int_equal(rules_read_for_one_guard(*state, 1), rules_read_for_one_guard(*state, 200));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(agrees_on_every_corpus_mutant),
        ARENA_TEST(agrees_on_every_mutant_of_ours),
        ARENA_TEST(its_work_does_not_grow_with_the_specification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
