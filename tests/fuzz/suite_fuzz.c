/* A suite: read, written again, and run on the interpreter and the hand-written targets. */
#include "fuzz/fuzz.h"
#include "target/interpreted.h"

static const Spec *spec_of(const Suite *suite)
{
    static const char *const names[] = {"desk", "depot", "oracle-fixture"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(suite->system, fuzz_spec(names[i])->system))
            return fuzz_spec(names[i]);
    return fuzz_spec("billing");
}

void fuzz_one(Arena *arena, Parts parts)
{
    Failure failure = {.arena = arena};
    SourceText part = parts.items[0];
    const Suite *suite = suite_read_bytes(arena, "suite.json", part.bytes, part.length, &failure);
    fuzz_require(suite || failure.message, "a refused suite has a reason", NULL);
    if (!suite)
        return;
    fuzz_require_readable(arena, *suite);
    Model model = {.spec = spec_of(suite)};
    EACH (scenario, suite->scenarios) {
        fuzz_run(arena, interpreted_open(arena, &model, CHOICES_USUAL), *scenario, suite->events);
        fuzz_run(arena, billing_open(arena), *scenario, suite->events);
        fuzz_run(arena, oracle_fixture_open(arena), *scenario, suite->events);
    }
}
