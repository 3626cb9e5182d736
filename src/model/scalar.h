/* The types whose values are spelt as text: Timestamp, Duration, Uuid and Bytes. */
#pragma once

#include "base/value.h"

/* NULL outside RFC 3339's years. */
const Value *timestamp_value(Arena *arena, Number seconds);
/* Each is false if the value is not text of that form. */
bool timestamp_seconds(const Value *value, Number *seconds);
bool duration_seconds(const Value *value, Number *seconds);
const Value *duration_value(Arena *arena, Number seconds);

bool uuid_is_valid(const char *text, size_t length);
/* `<head>-0000-4000-8000-<tail>`, both in hexadecimal. */
const Value *uuid_value(Arena *arena, uint32_t head, uint64_t tail);

typedef enum Base64 { BASE64_PADDED, BASE64_URL } Base64;

const Value *base64_value(Arena *arena, const void *bytes, size_t length, Base64 style);
bool base64_is_valid(const char *text, size_t length);
/* Adds the bytes that valid, padded text spells. */
void base64_decode(Text *out, const char *text, size_t length);
