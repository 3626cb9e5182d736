#include "support/unit.h"

#include "base/instant.h"

#include <time.h>

#define LARGEST "170141183460469231731687303715884105727"

static Number parse(const char *text)
{
    Number number;
    assert_true(number_parse(text, strlen(text), &number));
    return number;
}

static const char *print(Arena *arena, Number number)
{
    Text text = {.arena = arena};
    number_print(&text, number);
    return text_string(&text);
}

static void spellings_are_normalised(void **state)
{
    const char *rows[][2] = {
        {"1.50", "1.5"},
        {"1e3", "1000"},
        {"-0.0", "0"},
        {"+5", "5"},
        {".5", "0.5"},
        {"007", "7"},
        {"5.", "5"},
        {"-12E-4", "-0.0012"},
        {"0e99999999999999999999", "0"},
        {LARGEST, LARGEST},
        {"1.000000000000000000000000000000000000000000000000", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(print(*state, parse(rows[i][0])), rows[i][1]);
    assert_int_equal(strlen(print(*state, parse("-1e-255"))), 258);
    assert_string_equal(print(*state, number_scaled(-1200, 3)), "-1.2");
}

static void other_text_and_what_does_not_fit_is_refused(void **state)
{
    (void)state;
    const char *texts[] = {"",
                           ".",
                           "-",
                           "1e",
                           "e1",
                           "0x1",
                           "inf",
                           "1 ",
                           "1.2.3",
                           "1e39",
                           "1e-256",
                           "170141183460469231731687303715884105728",
                           "340282366920938463463374607431768211459"};
    Number number;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(number_parse(texts[i], strlen(texts[i]), &number));
}

static void binary64_gives_the_shortest_decimal(void **state)
{
    const char *rows[][2] = {{"0.10000000000000001", "0.1"},
                             {"0.30000000000000004", "0.30000000000000004"},
                             {"9007199254740993", "9007199254740992"}};
    Number number;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_true(number_nearest_binary64(rows[i][0], strlen(rows[i][0]), &number));
        assert_string_equal(print(*state, number), rows[i][1]);
    }
    assert_false(number_nearest_binary64("1e400", 5, &number));
    assert_false(number_nearest_binary64("0x10", 4, &number));
}

static void numbers_rank_by_value(void **state)
{
    (void)state;
    const char *rising[] = {"-1e38", "-1.5", "-1", "-1e-200", "0", "1e-200", "0.5", "2", LARGEST};
    for (size_t i = 0; i < COUNT_OF(rising); i++)
        for (size_t j = 0; j < COUNT_OF(rising); j++)
            assert_int_equal(number_compare(parse(rising[i]), parse(rising[j])), (i > j) - (i < j));
    int64_t integer;
    assert_true(number_to_int64(parse("-9223372036854775808"), &integer));
    assert_false(number_to_int64(parse("9223372036854775808"), &integer));
    assert_false(number_to_int64(parse("0.5"), &integer));
}

static void arithmetic_is_exact_or_refused(void **state)
{
    Number result;
    assert_true(number_add(parse("0.15"), parse("0.85"), &result));
    assert_string_equal(print(*state, result), "1");
    assert_true(number_subtract(parse("0.1"), parse("3"), &result));
    assert_string_equal(print(*state, result), "-2.9");
    assert_true(number_multiply(parse("-0.25"), parse("0.4"), &result));
    assert_string_equal(print(*state, result), "-0.1");
    assert_false(number_add(parse(LARGEST), parse("1"), &result));
    assert_false(number_add(parse("-" LARGEST), parse("-1"), &result));
    assert_false(number_add(parse("1"), parse("1e-100"), &result));
    assert_false(number_multiply(parse(LARGEST), parse("2"), &result));
    assert_false(number_divide(parse("1"), parse("0"), 6, ROUND_DOWN, &result));
    assert_false(number_divide(parse(LARGEST), parse("0.1"), 6, ROUND_DOWN, &result));
}

static void division_rounds_as_asked(void **state)
{
    const char *rows[][5] = {
        {"2", "3", "0.67", "0.67", "0.66"},
        {"-1", "8", "-0.12", "-0.13", "-0.12"},
        {"0.135", "1", "0.14", "0.14", "0.13"},
        {"3", "0.0001", "30000", "30000", "30000"},
        {"1e-200", "7", "0", "0", "0"},
        {"1e38", LARGEST, "0.59", "0.59", "0.58"},
        {LARGEST, "1", LARGEST, LARGEST, LARGEST},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        for (Rounding rounding = ROUND_HALF_EVEN; rounding <= ROUND_DOWN; rounding++) {
            Number result;
            assert_true(number_divide(parse(rows[i][0]), parse(rows[i][1]), 2, rounding, &result));
            assert_string_equal(print(*state, result), rows[i][2 + rounding]);
        }
    }
    assert_string_equal(print(*state, number_round(parse("2.5"), 0, ROUND_HALF_EVEN)), "2");
}

static const char *reprint(Arena *arena, const char *instant)
{
    Number seconds;
    Text text = {.arena = arena};
    return instant_parse(instant, strlen(instant), &seconds) && instant_print(&text, seconds)
               ? text_string(&text)
               : NULL;
}

static void instants_agree_with_the_c_library(void **state)
{
    for (time_t seconds = -30000000000; seconds < 253402300800; seconds += 86400003) {
        struct tm parts;
        char expected[32];
        strftime(expected, sizeof expected, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &parts));
        Number parsed;
        assert_true(instant_parse(expected, strlen(expected), &parsed));
        assert_true(parsed.units == seconds);
        assert_string_equal(reprint(*state, expected), expected);
    }
}

static void instants_keep_fractions_and_refuse_impossible_dates(void **state)
{
    assert_string_equal(reprint(*state, "1970-01-01t00:29:59.250+00:30"),
                        "1969-12-31T23:59:59.25Z");
    assert_string_equal(reprint(*state, "0000-02-29T00:00:00z"), "0000-02-29T00:00:00Z");
    const char *refused[] = {"1900-02-29T00:00:00Z",      "2024-04-31T00:00:00Z",
                             "2024-01-01T24:00:00Z",      "2024-01-01T00:00:00",
                             "2024-01-01T00:00:00.Z",     "2024-01-01",
                             "9999-12-31T23:59:59-00:01", "0000-01-01T00:00:00+00:01"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_null(reprint(*state, refused[i]));
}

static void durations_have_a_fixed_length(void **state)
{
    const char *rows[][2] = {{"P1W2DT3H4M5.5S", "PT788645.5S"},
                             {"-PT1M", "PT-60S"},
                             {"PT-60S", "PT-60S"},
                             {"P0D", "PT0S"}};
    Number seconds;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Text text = {.arena = *state};
        assert_true(duration_parse(rows[i][0], strlen(rows[i][0]), &seconds));
        duration_print(&text, seconds);
        assert_string_equal(text_string(&text), rows[i][1]);
    }
    const char *refused[] = {"", "P", "PT", "P1DT", "P1M", "P1Y", "PT1S1M", "PTS", "PT1"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(duration_parse(refused[i], strlen(refused[i]), &seconds));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(spellings_are_normalised),
        ARENA_TEST(other_text_and_what_does_not_fit_is_refused),
        ARENA_TEST(binary64_gives_the_shortest_decimal),
        ARENA_TEST(numbers_rank_by_value),
        ARENA_TEST(arithmetic_is_exact_or_refused),
        ARENA_TEST(division_rounds_as_asked),
        ARENA_TEST(instants_agree_with_the_c_library),
        ARENA_TEST(instants_keep_fractions_and_refuse_impossible_dates),
        ARENA_TEST(durations_have_a_fixed_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
