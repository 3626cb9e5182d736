/* Strict JSON with exact numbers, to and from values. */
#pragma once

#include "base/diag.h"
#include "base/value.h"

typedef enum JsonFaultKind {
    JSON_FAULT_NONE,
    JSON_FAULT_NOT_UTF8,
    JSON_FAULT_SYNTAX,
    JSON_FAULT_REPEATED_KEY,
    JSON_FAULT_TOO_DEEP,
    JSON_FAULT_NUMBER_RANGE,
} JsonFaultKind;

typedef struct JsonFault {
    JsonFaultKind kind;
    size_t offset;       /* at most the length */
    const char *message; /* never quotes the text */
    Name key;            /* the one repeated */
} JsonFault;

/* `bytes[length]` is NUL. A leading BOM is skipped. NULL on a fault. */
const Value *json_parse(Arena *arena, const char *bytes, size_t length, JsonFault *fault);

typedef struct JsonFile {
    const char *path;
    const char *bytes; /* as read, which is what a digest covers */
    size_t length;
    const Value *root;
} JsonFile;

/* The failure names the file, and the line where there is one. */
bool json_read_file(Arena *arena, const char *path, JsonFile *file, Failure *failure);
/* The same for bytes already read: sets `root` from the other members. */
bool json_parse_file(Arena *arena, JsonFile *file, Failure *failure);

typedef enum JsonStyle {
    JSON_COMPACT,   /* one line, keys in byte order, no final LF */
    JSON_CANONICAL, /* two-space indent, keys in byte order, one final LF */
    JSON_AS_BUILT,  /* the same, with keys in the order they were added */
} JsonStyle;

void json_write(Text *out, const Value *value, JsonStyle style);
/* JSON_CANONICAL for a value that stands `depth` levels inside a document; no final LF. */
void json_write_nested(Text *out, const Value *value, unsigned depth);
/* How many of the first bytes a string can hold as they are, a word at a time: it stops at a
 * control, a quote, a backslash, or anything but ASCII. */
static inline size_t json_plain_length(const char *text, size_t length)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    size_t at = 0;
    for (; at + sizeof(uint64_t) <= length; at += sizeof(uint64_t)) {
        uint64_t word = bytes_as_word(text + at);
        /* Among ASCII bytes, only one that is less than what is subtracted gets its top bit. It
         * borrows only from later bytes. */
        uint64_t marks = word | (word - ones * ' ') | ((word ^ ones * '"') - ones) |
                         ((word ^ ones * '\\') - ones);
        if (marks & ones * 0x80)
            return at + (size_t)__builtin_ctzll(marks & ones * 0x80) / 8;
    }
    while (at < length && (signed char)text[at] >= ' ' && text[at] != '"' && text[at] != '\\')
        at++;
    return at;
}

/* A line break, and the indent of that depth. */
void json_start_line(Text *out, unsigned depth);
/* Bytes that are not UTF-8 become U+FFFD. */
void json_write_string(Text *out, const char *text, size_t length);
const char *json_compact(Arena *arena, const Value *value);
/* JSON_COMPACT with `<` escaped, so that it cannot end a script element that holds it. */
void json_write_inert(Text *out, const Value *value);
