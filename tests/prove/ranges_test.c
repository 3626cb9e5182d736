#include "support/spec.h"
#include "support/unit.h"

#include "prove/ranges.h"

static Ranges ranges_of_guard(Arena *arena, const char *guard)
{
    const Spec *spec = spec_from_text(
        arena, arena_format(arena,
                            "format: ess/37\nsystem: s\ndomain: s.d\n"
                            "errors: [{name: s.d.No}]\nevents: [{name: s.d.Done}]\n"
                            "commands:\n- name: s.d.Do\n"
                            "  input: [{name: n, type: Integer}, {name: m, type: Decimal},\n"
                            "          {name: t, type: String}, {name: at, type: Timestamp}]\n"
                            "  outcomes:\n"
                            "  - {name: refused, when: %s, error: s.d.No}\n"
                            "  - {name: done, emits: [s.d.Done]}\n",
                            guard));
    const Outcome *refused = command_outcome(spec->commands.items[0], "refused");
    return ranges_of(arena, model_guard(&(Model){.spec = spec}, refused)->when);
}

static void guards_are_apart_only_where_no_input_satisfies_both(void **state)
{
    static const struct {
        const char *left;
        const char *right;
        bool are_apart;
    } cases[] = {
        {"n < 5", "n >= 5", true},
        {"n <= 5", "n >= 5", false},
        {"n <= 5", "n > 5", true},
        {"n == 5", "n == 6", true},
        {"n == 5", "n != 6", false},
        {"m == 5", "m == 5.0", false},
        {"n < 5", "m > 5", false},
        {"{all: [n >= 1, n < 3]}", "{all: [m > 0, n >= 3, n < 9]}", true},
        {"{any: [n < 1, n > 9]}", "n > 5", false},
        {"{not: n < 1}", "n > 5", false},
        {"t == \"a\"", "t == \"b\"", true},
        {"at == \"2020-01-01T01:00:00+01:00\"", "at == \"2020-01-01T00:00:00Z\"", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Ranges one = ranges_of_guard(*state, cases[i].left);
        Ranges other = ranges_of_guard(*state, cases[i].right);
        if (ranges_are_apart(one, other) != cases[i].are_apart ||
            ranges_are_apart(other, one) != cases[i].are_apart)
            fail_msg("`%s` and `%s`", cases[i].left, cases[i].right);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(guards_are_apart_only_where_no_input_satisfies_both),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
