#include "support/unit.h"

#include "base/diag.h"
#include "base/map.h"
#include "base/name.h"
#include "base/text.h"
#include "base/threads.h"

static void memory_is_zeroed_and_aligned_after_reuse(void **state)
{
    for (int round = 0; round < 3; round++) {
        for (size_t size = 0; size < 3000000; size = size * 3 + 1) {
            char *bytes = arena_alloc(*state, size);
            assert_int_equal((uintptr_t)bytes % _Alignof(max_align_t), 0);
            assert_true(!size || (!bytes[0] && !bytes[size - 1]));
            memset(bytes, 1, size);
        }
        arena_reset(*state);
    }
}

static void rewinding_keeps_what_came_before_the_mark(void **state)
{
    const char *kept = arena_string(*state, "kept");
    ArenaMark mark = arena_mark(*state);
    const void *first = arena_alloc(*state, 8);
    arena_alloc(*state, 100000);
    arena_rewind(*state, mark);
    assert_ptr_equal(arena_alloc(*state, 8), first);
    assert_string_equal(kept, "kept");
}

static void adopted_memory_outlives_its_arena(void **state)
{
    const char *texts[3];
    for (int i = 0; i < 3; i++) {
        Arena other = {0};
        texts[i] = arena_format(&other, "%5000d", i);
        arena_alloc(&other, 9000);
        arena_adopt(*state, &other);
        arena_free(&other);
    }
    for (int i = 0; i < 3; i++)
        assert_int_equal(texts[i][4999], '0' + i);
}

static int compare_leading_digits(const void *left, const void *right, void *context)
{
    (void)context;
    return (int)(*(const uint32_t *)left / 10000) - (int)(*(const uint32_t *)right / 10000);
}

static void sorting_is_stable(void **state)
{
    Indexes list = {0};
    for (uint32_t i = 0; i < 5000; i++)
        PUSH(*state, list, i * 7919 % 13 * 10000 + i);
    SORT(list, compare_leading_digits, NULL);
    for (uint32_t i = 1; i < list.count; i++)
        assert_true(list.items[i - 1] < list.items[i]);
}

static void strings_sort_by_bytes_without_repeats(void **state)
{
    Strings strings = strings_of((const char *[]){"b", "é", "B", "b", "a", NULL});
    strings_sort_unique(&strings);
    assert_string_equal(strings_join(*state, strings, ","), "B,a,b,é");
    assert_true(strings_contain(strings, "a"));
    assert_false(strings_contain(strings, "c"));
}

static void maps_find_every_key_and_replace_values(void **state)
{
    static char keys[3000];
    Map addresses = {0}, strings = {0};
    assert_null(map_get(&addresses, keys));
    for (int i = 0; i < 3000; i++) {
        map_put(*state, &addresses, &keys[i], keys);
        map_put(*state, &addresses, &keys[i], &keys[i]);
        map_put_string(*state, &strings, arena_format(*state, "%d", i), &keys[i]);
    }
    assert_int_equal(addresses.count, 3000);
    for (int i = 0; i < 3000; i++) {
        assert_ptr_equal(map_get(&addresses, &keys[i]), &keys[i]);
        assert_ptr_equal(map_get_string(&strings, arena_format(*state, "%d", i)), &keys[i]);
    }
    assert_null(map_get_string(&strings, "3000"));
}

static void every_bit_and_length_changes_both_halves_of_a_hash(void **state)
{
    Map halves = {0};
    uint32_t count = 0;
    for (size_t length = 0; length <= 24; length++) {
        for (size_t bit = 0; bit <= length * 8; bit++, count += 2) {
            unsigned char bytes[25] = {0};
            bytes[bit / 8] = (unsigned char)(1 << bit % 8);
            Hash hash = {0};
            hash_bytes(&hash, bytes, length);
            map_put_hash(*state, &halves, (Hash){.low = hash.low}, "");
            map_put_hash(*state, &halves, (Hash){.low = hash.high}, "");
        }
    }
    assert_int_equal(halves.count, count);
    Hash none = {0}, empty = {0};
    hash_string(&none, NULL);
    hash_string(&empty, "");
    assert_false(hash_equal(none, empty));
}

enum { NAME_COUNT = 4000 };

static void intern_one(void *names, unsigned worker, size_t index)
{
    Arena arena = {0};
    if (worker < 4)
        ((Name *)names)[index] = name_intern(arena_format(&arena, "name-%zu", index / 2));
    arena_free(&arena);
}

static void threads_intern_equal_text_to_one_name(void **state)
{
    Name *names = NEW_ARRAY(*state, Name, NAME_COUNT);
    threads_for_each(4, NAME_COUNT, intern_one, names);
    for (size_t i = 0; i < NAME_COUNT; i++)
        assert_ptr_equal(names[i], name_intern(arena_format(*state, "name-%zu", i / 2)));
    assert_ptr_equal(name_intern_span("name-12", 6), names[2]);
    assert_int_not_equal(name_hash(names[0]), name_hash(names[2]));
    assert_true(threads_available() >= 1);
}

static void only_near_names_are_suggested(void **state)
{
    (void)state;
    Strings known = strings_of((const char *[]){"emits", "moves", "to", "shop.orders.Order", NULL});
    assert_string_equal(name_nearest("emit", known), "emits");
    assert_string_equal(name_nearest("mvoes", known), "moves");
    assert_string_equal(name_nearest("MOVES", known), "moves");
    assert_string_equal(name_nearest("shop.order.Order", known), "shop.orders.Order");
    assert_string_equal(name_nearest("Order", known), "shop.orders.Order");
    assert_null(name_nearest("colour", known));
    assert_null(name_nearest("x", known));
}

static void text_grows_and_may_be_added_to_itself(void **state)
{
    Text text = {.arena = *state};
    assert_string_equal(text_string(&text), "");
    text_add_unsigned(&text, UINT64_MAX);
    for (int i = 0; i < 8; i++)
        text_format(&text, "%s", text_string(&text));
    assert_int_equal(strlen(text_string(&text)), 20 * 256);
    assert_true(string_ends_with(text.bytes, "518446744073709551615"));
}

static void printable_text_holds_no_controls(void **state)
{
    Text text = {.arena = *state};
    text_add_printable(&text, "é\x1b[2J\n\xe2\x80\xa8\xc2\x9b\xff😀");
    assert_string_equal(text_string(&text), "é\\u{1b}[2J\\u{a}\\u{2028}\\u{9b}\ufffd😀");
}

static void a_byte_is_shown_alike_wherever_it_stands(void **state)
{
    for (unsigned byte = 0; byte <= UINT8_MAX; byte++) {
        Text alone = {.arena = *state};
        text_add_printable_bytes(&alone, &(char){(char)byte}, 1);
        const char *around = " ~ ~~  ~ ~~~ ~  ~~ ~";
        for (int at = 0; around[at]; at++) {
            char *bytes = arena_string(*state, around);
            bytes[at] = (char)byte;
            Text text = {.arena = *state};
            text_add_printable_bytes(&text, bytes, strlen(around));
            assert_string_equal(
                text_string(&text),
                arena_format(*state, "%.*s%s%s", at, around, text_string(&alone), around + at + 1));
        }
    }
}

static void a_position_is_the_same_without_an_index(void **state)
{
    Text text = {.arena = *state};
    text_add(&text, "\ufeff");
    for (int line = 0; line < 40; line++)
        text_format(&text, "%*sé%s", line * line % 300, "",
                    line % 3 ? line % 3 == 1 ? "\r\n" : "\r" : "\n\n");
    SourceFile file = {.text = text_string(&text), .length = text.length};
    source_index_lines(*state, &file);
    for (uint32_t offset = 3; offset <= file.length; offset++) {
        assert_int_equal(text_position(file.text, offset).line,
                         source_position(&file, offset).line);
        assert_int_equal(text_position(file.text, offset).column,
                         source_position(&file, offset).column);
    }
}

static void utf8_is_checked_strictly(void **state)
{
    const char *invalid[] = {"\x80",         "\xc0\x80",         "\xe0\x80\x80",
                             "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        const char *text = arena_format(*state, "0123456789é%s", invalid[i]);
        assert_int_equal(utf8_check(text, strlen(text)), 12);
    }
    assert_int_equal(utf8_check("aé€😀", 10), 10);
    assert_int_equal(utf8_count("aé€😀", 10), 4);
    assert_int_equal(utf8_count("aé€😀😀😀€éa plain", 30), 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(memory_is_zeroed_and_aligned_after_reuse),
        ARENA_TEST(rewinding_keeps_what_came_before_the_mark),
        ARENA_TEST(adopted_memory_outlives_its_arena),
        ARENA_TEST(sorting_is_stable),
        ARENA_TEST(strings_sort_by_bytes_without_repeats),
        ARENA_TEST(maps_find_every_key_and_replace_values),
        ARENA_TEST(every_bit_and_length_changes_both_halves_of_a_hash),
        ARENA_TEST(threads_intern_equal_text_to_one_name),
        ARENA_TEST(only_near_names_are_suggested),
        ARENA_TEST(text_grows_and_may_be_added_to_itself),
        ARENA_TEST(printable_text_holds_no_controls),
        ARENA_TEST(a_byte_is_shown_alike_wherever_it_stands),
        ARENA_TEST(a_position_is_the_same_without_an_index),
        ARENA_TEST(utf8_is_checked_strictly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
