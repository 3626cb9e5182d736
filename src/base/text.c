#include "base/text.h"

#include <stdio.h>

void text_grow(Text *text, size_t length)
{
    size_t needed = text->length + length + 1;
    size_t capacity = text->capacity < 32 ? 64 : text->capacity * 2;
    text->capacity = capacity < needed ? needed : capacity;
    char *bytes = arena_reserve(text->arena, text->capacity);
    text->bytes = text->length ? memcpy(bytes, text->bytes, text->length) : bytes;
}

void text_add_unsigned(Text *text, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    text_add_bytes(text, digits + start, sizeof digits - start);
}

void text_format(Text *text, const char *format, ...)
{
    /* Not straight into the text, which an argument may point at. */
    char usual[512];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(usual, sizeof usual, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof usual) {
        text_add_bytes(text, usual, (size_t)length);
        return;
    }
    Arena scratch = {0};
    va_start(arguments, format);
    const char *formatted = arena_vformat(&scratch, format, arguments);
    va_end(arguments);
    text_add_bytes(text, formatted, (size_t)length);
    arena_free(&scratch);
}

static bool is_obeyed(uint32_t scalar)
{
    return scalar < 0x20 || (scalar >= 0x7f && scalar <= 0x9f) ||
           (scalar >= 0x2028 && scalar <= 0x202e) || (scalar >= 0x2066 && scalar <= 0x2069);
}

/* A byte below a space borrows, and one above a tilde carries, into its top bit. */
static bool is_all_printable(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    return !((word | (word - ones * ' ') | (word + ones)) & ones * 0x80);
}

void text_add_printable_bytes(Text *text, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *plain = bytes;
        while (end - bytes >= (ptrdiff_t)sizeof(uint64_t) && is_all_printable(bytes_as_word(bytes)))
            bytes += sizeof(uint64_t);
        while (bytes < end && *bytes >= ' ' && *bytes <= '~')
            bytes++;
        text_add_bytes(text, plain, (size_t)(bytes - plain));
        if (bytes == end)
            break;
        if (!utf8_width(bytes, (size_t)(end - bytes))) {
            text_add(text, UTF8_REPLACEMENT);
            bytes++;
            continue;
        }
        uint32_t scalar = utf8_next(&bytes);
        if (is_obeyed(scalar))
            text_format(text, "\\u{%x}", scalar);
        else
            text_add_scalar(text, scalar);
    }
}

void text_add_printable(Text *text, const char *string)
{
    text_add_printable_bytes(text, string, strlen(string));
}

const char *text_string(Text *text)
{
    if (!text->bytes)
        return "";
    text->bytes[text->length] = '\0';
    return text->bytes;
}

bool string_equal(const char *left, const char *right)
{
    return left == right || (left && right && strcmp(left, right) == 0);
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

size_t utf8_bom_length(const char *bytes, size_t length)
{
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static size_t announced_width(unsigned char first)
{
    return first < 0x80 ? 1 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
}

size_t utf8_width(const char *bytes, size_t length)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char first = (unsigned char)bytes[0];
    size_t width = announced_width(first);
    if (width == 1)
        return 1;
    if (first < 0xc2 || first > 0xf4 || width > length)
        return 0;
    for (size_t i = 1; i < width; i++)
        if (!utf8_is_continuation(bytes[i]))
            return 0;
    uint32_t scalar = utf8_next(&bytes);
    bool is_surrogate = scalar >= 0xd800 && scalar <= 0xdfff;
    return scalar < smallest[width] || scalar > 0x10ffff || is_surrogate ? 0 : width;
}

size_t utf8_check(const char *bytes, size_t length)
{
    size_t offset = 0;
    while (offset < length) {
        uint64_t word = UINT64_MAX;
        if (length - offset >= sizeof word)
            memcpy(&word, bytes + offset, sizeof word);
        bool is_ascii = !(word & 0x8080808080808080U);
        size_t width = is_ascii ? sizeof word : utf8_width(bytes + offset, length - offset);
        if (!width)
            break;
        offset += width;
    }
    return offset;
}

size_t utf8_count(const char *bytes, size_t length)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    size_t count = length;
    size_t i = 0;
    /* Eight bytes at a time: marks those that start with the bits 10, and sums the marks. */
    for (uint64_t word; i + sizeof word <= length; i += sizeof word) {
        memcpy(&word, bytes + i, sizeof word);
        count -= ((word >> 7 & ~word >> 6 & ones) * ones) >> 56;
    }
    for (; i < length; i++)
        count -= utf8_is_continuation(bytes[i]);
    return count;
}

uint32_t utf8_next(const char **cursor)
{
    const unsigned char *bytes = (const unsigned char *)*cursor;
    size_t width = announced_width(bytes[0]);
    uint32_t scalar = width == 1 ? bytes[0] : bytes[0] & (0x7fU >> width);
    for (size_t i = 1; i < width; i++)
        scalar = scalar << 6 | (bytes[i] & 0x3fU);
    *cursor += width;
    return scalar;
}

void text_add_scalar(Text *text, uint32_t scalar)
{
    static const unsigned char leads[] = {[1] = 0, [2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
    size_t width = scalar < 0x80 ? 1 : scalar < 0x800 ? 2 : scalar < 0x10000 ? 3 : 4;
    unsigned char bytes[4];
    for (size_t i = width - 1; i > 0; i--, scalar >>= 6)
        bytes[i] = 0x80 | (scalar & 0x3f);
    bytes[0] = (unsigned char)(leads[width] | scalar);
    text_add_bytes(text, bytes, width);
}
