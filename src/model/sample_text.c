/* Sample text: the label and a number where the type allows, else a counter in its alphabet. */
#include <string.h>

#include "model/conform.h"
#include "model/demands.h"

enum { FAR_SAMPLE = 65536, SHORT_TAIL = 4, LONGEST_TAIL = 13, PLAIN_WIDTH = 12 };

Wide sample_place(uint32_t n, Wide capacity)
{
    /* A far `n` stands for a value that nothing else uses, so it must not wrap to the first. */
    if (n >= capacity && n >= FAR_SAMPLE)
        return capacity - 1 - n % ((capacity + 1) / 2);
    return n % capacity;
}

/* `-1` to `-9`, `-a10` to `-a99`, `-b100` and so on, which rise in byte order. */
static size_t write_tail(char *tail, uint32_t n)
{
    size_t digits = 0;
    for (uint32_t rest = n; rest; rest /= 10)
        digits++;
    if (!digits)
        return 0;
    size_t length = digits + (digits > 1 ? 2 : 1);
    tail[0] = '-';
    tail[1] = (char)('a' + digits - 2);
    for (size_t at = length; n; n /= 10)
        tail[--at] = (char)('0' + n % 10);
    return length;
}

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

static size_t larger(size_t left, size_t right)
{
    return left > right ? left : right;
}

static bool add_labelled(Text *text, size_t least, size_t most, const char *label, uint32_t n)
{
    char tail[LONGEST_TAIL];
    size_t tail_length = write_tail(tail, n);
    size_t reserved = larger(tail_length, SHORT_TAIL);
    if (most <= reserved || most - SHORT_TAIL < least)
        return false;
    size_t stem = smaller(larger(strlen(label), least), most - reserved);
    const char *cursor = label;
    for (size_t i = 0; i < stem; i++)
        text_add_scalar(text, *cursor ? utf8_next(&cursor) : 'x');
    text_add_bytes(text, tail, tail_length);
    return true;
}

static int compare_scalars(const void *left, const void *right, void *context)
{
    (void)context;
    uint32_t one = *(const uint32_t *)left;
    uint32_t other = *(const uint32_t *)right;
    return (one > other) - (one < other);
}

static bool is_alphanumeric(uint32_t scalar)
{
    return (scalar >= '0' && scalar <= '9') || ((scalar | 32) >= 'a' && (scalar | 32) <= 'z');
}

/* In rising order, and without punctuation unless little else is there. */
static Indexes digits_of(Arena *arena, const char *alphabet)
{
    Indexes scalars = {0};
    uint32_t plain = 0;
    while (*alphabet) {
        uint32_t scalar = utf8_next(&alphabet);
        plain += is_alphanumeric(scalar);
        PUSH(arena, scalars, scalar);
    }
    SORT(scalars, compare_scalars, NULL);
    uint32_t kept = 0;
    EACH (scalar, scalars)
        if ((plain < 2 || is_alphanumeric(*scalar)) &&
            (!kept || scalars.items[kept - 1] != *scalar))
            scalars.items[kept++] = *scalar;
    scalars.count = kept;
    return scalars;
}

static uint32_t nearest_digit(Indexes digits, uint32_t scalar)
{
    uint32_t other_case = 0;
    EACH (digit, digits) {
        if (*digit == scalar)
            return scalar;
        if (scalar >= 'A' && is_alphanumeric(scalar) && (*digit ^ 32) == scalar)
            other_case = *digit;
    }
    return other_case ? other_case : digits.items[scalar % digits.count];
}

static void add_counted(Text *text, Indexes digits, size_t least, size_t most, const char *label,
                        uint32_t n)
{
    if (digits.count == 1) {
        size_t shortest = smaller(larger(least, 1), most);
        size_t length = shortest + (size_t)sample_place(n, smaller(most - shortest, 1024) + 1);
        for (size_t i = 0; i < length; i++)
            text_add_scalar(text, digits.items[0]);
        return;
    }
    size_t width = 0;
    Wide capacity = 1;
    for (; width < most && capacity <= UINT32_MAX; width++)
        capacity *= digits.count;
    size_t length = smaller(larger(least, width + smaller(strlen(label), PLAIN_WIDTH)), most);
    for (size_t i = width; i < length; i++)
        text_add_scalar(text, *label ? nearest_digit(digits, utf8_next(&label)) : digits.items[0]);
    uint64_t counter = (uint64_t)sample_place(n, capacity);
    for (uint64_t weight = (uint64_t)capacity / digits.count; weight; weight /= digits.count)
        text_add_scalar(text, digits.items[counter / weight % digits.count]);
}

static bool suits_labels(const char *alphabet, const char *label)
{
    static const char tail_characters[] = "-0123456789abcdefghix";
    return !alphabet || (alphabet_admits(alphabet, tail_characters, sizeof tail_characters - 1) &&
                         alphabet_admits(alphabet, label, strlen(label)));
}

const Value *sample_text(Arena *arena, const Demands *demands, const char *alphabet, size_t least,
                         size_t most, const char *label, uint32_t n)
{
    const char *prefix = demands->prefix ? demands->prefix : "";
    const char *suffix = demands->suffix ? demands->suffix : "";
    Text ending = {.arena = arena};
    EACH (part, demands->parts)
        if (!strstr(prefix, *part) && !strstr(suffix, *part))
            text_add(&ending, *part);
    if (ending.length) {
        text_add(&ending, suffix);
        suffix = text_string(&ending);
    }
    size_t fixed = utf8_count(prefix, strlen(prefix)) + utf8_count(suffix, strlen(suffix));
    least -= smaller(least, fixed);
    most -= smaller(most, fixed);

    Text text = {.arena = arena};
    text_add(&text, prefix);
    if (!suits_labels(alphabet, label) || !add_labelled(&text, least, most, label, n)) {
        Indexes digits = digits_of(arena, alphabet ? alphabet : "abcdefghijklmnopqrstuvwxyz");
        if (digits.count)
            add_counted(&text, digits, least, most, label, n);
    }
    text_add(&text, suffix);
    return value_text_span(arena, text_string(&text), text.length);
}
