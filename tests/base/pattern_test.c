#include "support/unit.h"

#include "base/pattern.h"

static PatternMatch search(Arena *arena, const char *expression, const char *subject)
{
    return pattern_search(pattern_compile(arena, expression, &(Failure){.arena = arena}), subject);
}

static void searches_are_unanchored_and_by_character(void **state)
{
    assert_int_equal(search(*state, "b(.)d", "abéde"), PATTERN_YES);
    assert_int_equal(search(*state, "^a$", "a\n"), PATTERN_NO);
}

static void runaway_matching_gives_up(void **state)
{
    assert_int_equal(search(*state, "^(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"),
                     PATTERN_GAVE_UP);
}

static void a_bad_expression_is_explained(void **state)
{
    Failure failure = {.arena = *state};
    assert_null(pattern_compile(*state, "a(", &failure));
    assert_contains(failure.message, "missing closing parenthesis");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(searches_are_unanchored_and_by_character),
        ARENA_TEST(runaway_matching_gives_up),
        ARENA_TEST(a_bad_expression_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
