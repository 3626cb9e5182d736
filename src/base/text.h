/* A growing string, and the tests on UTF-8 text that several modules share. */
#pragma once

#include "base/arena.h"

/* Start with (Text){.arena = arena}. */
typedef struct Text {
    Arena *arena;
    char *bytes;
    size_t length;
    size_t capacity;
} Text;

void text_grow(Text *text, size_t length);

/* Makes room for `length` more bytes and a NUL, and returns where they go. */
static inline char *text_reserve(Text *text, size_t length)
{
    if (text->length + length >= text->capacity)
        text_grow(text, length);
    return text->bytes + text->length;
}

static inline void text_add_bytes(Text *text, const void *bytes, size_t length)
{
    char *end = text_reserve(text, length);
    text->length += length;
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
}

static inline void text_add(Text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

static inline void text_add_char(Text *text, char character)
{
    text_add_bytes(text, &character, 1);
}

void text_add_unsigned(Text *text, uint64_t number);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds others' text so that a terminal shows it and does not obey it: controls, U+2028-202E and
 * U+2066-2069 become `\u{1b}` and the like. */
void text_add_printable(Text *text, const char *string);
void text_add_printable_bytes(Text *text, const char *bytes, size_t length);
/* NUL-terminated, never NULL, and valid until the next addition. */
const char *text_string(Text *text);

bool string_equal(const char *left, const char *right); /* NULL equals only NULL */
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);

/* Eight bytes, with the first as the lowest. Compilers make one load of it. */
static inline uint64_t bytes_as_word(const char *text)
{
    const unsigned char *bytes = (const unsigned char *)text;
    return (uint64_t)bytes[0] | (uint64_t)bytes[1] << 8 | (uint64_t)bytes[2] << 16 |
           (uint64_t)bytes[3] << 24 | (uint64_t)bytes[4] << 32 | (uint64_t)bytes[5] << 40 |
           (uint64_t)bytes[6] << 48 | (uint64_t)bytes[7] << 56;
}

static inline bool is_ascii_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool is_ascii_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool is_ascii_alphanumeric(char character)
{
    return is_ascii_digit(character) || (character >= 'a' && character <= 'z') ||
           (character >= 'A' && character <= 'Z');
}

static inline bool utf8_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* 3 if the bytes start with a byte order mark, else 0. */
size_t utf8_bom_length(const char *bytes, size_t length);
/* The length of the first scalar, or 0 if it is invalid. `length` is not 0. */
size_t utf8_width(const char *bytes, size_t length);
/* The offset of the first invalid byte, or `length` if there is none. */
size_t utf8_check(const char *bytes, size_t length);
size_t utf8_count(const char *bytes, size_t length);
/* Decodes the scalar at *cursor of valid UTF-8, and steps past it. */
uint32_t utf8_next(const char **cursor);
void text_add_scalar(Text *text, uint32_t scalar);
