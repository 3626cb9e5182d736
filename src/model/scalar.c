#include "model/scalar.h"

#include <string.h>

#include "base/instant.h"

#define BASE64_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

static const char padded_digits[] = BASE64_LETTERS "+/";
static const char url_digits[] = BASE64_LETTERS "-_";

const Value *timestamp_value(Arena *arena, Number seconds)
{
    Text text = {.arena = arena};
    if (!instant_print(&text, seconds))
        return NULL;
    return value_text_span(arena, text_string(&text), text.length);
}

bool timestamp_seconds(const Value *value, Number *seconds)
{
    return value && value->kind == VALUE_TEXT && instant_parse(value->text, value->length, seconds);
}

bool duration_seconds(const Value *value, Number *seconds)
{
    return value && value->kind == VALUE_TEXT &&
           duration_parse(value->text, value->length, seconds);
}

const Value *duration_value(Arena *arena, Number seconds)
{
    Text text = {.arena = arena};
    duration_print(&text, seconds);
    return value_text_span(arena, text_string(&text), text.length);
}

enum { UUID_LENGTH = 36 };

static uint8_t count_hex_digits(const char *text, size_t length)
{
    uint8_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += ((uint8_t)(text[i] - '0') < 10) | ((uint8_t)((text[i] | ' ') - 'a') < 6);
    return count;
}

bool uuid_is_valid(const char *text, size_t length)
{
    /* A run of a whole number of vectors is one that compilers count at once. */
    enum { DIGITS = 32, RUN = 32 };
    return length == UUID_LENGTH && text[8] == '-' && text[13] == '-' && text[18] == '-' &&
           text[23] == '-' &&
           count_hex_digits(text, RUN) + count_hex_digits(text + RUN, UUID_LENGTH - RUN) == DIGITS;
}

static void write_hex(char *digits, size_t count, uint64_t number)
{
    for (; count > 0 && number; number >>= 4)
        digits[--count] = "0123456789abcdef"[number & 15];
}

const Value *uuid_value(Arena *arena, uint32_t head, uint64_t tail)
{
    char *text = arena_copy(arena, "00000000-0000-4000-8000-000000000000", UUID_LENGTH + 1);
    write_hex(text, 8, head);
    write_hex(text + 24, 12, tail);
    return value_text_span(arena, text, UUID_LENGTH);
}

const Value *base64_value(Arena *arena, const void *bytes, size_t length, Base64 style)
{
    const unsigned char *input = bytes;
    const char *digits = style == BASE64_URL ? url_digits : padded_digits;
    char *text = arena_alloc(arena, (length + 2) / 3 * 4 + 1);
    size_t written = 0;
    for (size_t i = 0; i < length; i += 3) {
        size_t taken = length - i < 3 ? length - i : 3;
        uint32_t group = 0;
        for (size_t j = 0; j < taken; j++)
            group |= (uint32_t)input[i + j] << (16 - 8 * j);
        for (size_t j = 0; j < 4; j++) {
            if (j <= taken)
                text[written++] = digits[(group >> (18 - 6 * j)) & 63];
            else if (style == BASE64_PADDED)
                text[written++] = '=';
        }
    }
    return value_text_span(arena, text, written);
}

bool base64_is_valid(const char *text, size_t length)
{
    size_t digits = strspn(text, padded_digits);
    return length % 4 == 0 && length - digits <= 2 && strspn(text + digits, "=") == length - digits;
}

void base64_decode(Text *out, const char *text, size_t length)
{
    uint32_t group = 0;
    unsigned bits = 0;
    for (size_t i = 0; i < length; i++) {
        const char *digit = text[i] ? strchr(padded_digits, text[i]) : NULL;
        if (!digit)
            return;
        group = group << 6 | (uint32_t)(digit - padded_digits);
        bits += 6;
        if (bits >= 8) {
            bits -= 8;
            text_add_char(out, (char)(group >> bits));
        }
    }
}
