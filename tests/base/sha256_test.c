#include "support/unit.h"

#include "base/sha256.h"

static void digests_match_the_published_vector(void **state)
{
    const char *label = sha256_label(*state, "abc", 3);
    assert_string_equal(label,
                        "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_true(sha256_is_label(label));
    assert_false(sha256_is_hex(label));
    assert_false(sha256_is_label(arena_format(*state, "%s0", label)));
    assert_false(sha256_is_label("sha256:"));
}

static void pour_in_two(void *context, Sink sink)
{
    (void)context;
    sink.take(sink.context, "a", 1);
    sink.take(sink.context, "bc", 2);
}

static void a_stream_has_the_digest_of_its_pieces_joined(void **state)
{
    assert_string_equal(sha256_label_stream(*state, (Stream){pour_in_two, NULL}, (Sink){0}),
                        sha256_label(*state, "abc", 3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(digests_match_the_published_vector),
        ARENA_TEST(a_stream_has_the_digest_of_its_pieces_joined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
