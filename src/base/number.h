/* Exact decimals: units * 10^-scale, always normalised, so equal numbers have equal members. */
#pragma once

#include "base/text.h"

typedef __int128 Wide;

typedef struct Number {
    Wide units;
    uint8_t scale;
} Number;

/* ROUND_HALF_UP takes ties away from zero, and ROUND_DOWN goes toward zero. */
typedef enum Rounding { ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_DOWN } Rounding;

static inline Number number_of(Wide integer)
{
    return (Number){.units = integer};
}

Number number_scaled(Wide units, unsigned scale);
/* A decimal float with optional sign, fraction and exponent (`+5`, `.5`, `007`, `1e3`), exactly.
 * False if it is anything else or does not fit. */
bool number_parse(const char *text, size_t length, Number *number);
/* Whether it is such a float, however large or long. */
bool number_is_spelled(const char *text, size_t length);
/* The shortest decimal that reads back as the same binary64. False if that does not fit. */
bool number_nearest_binary64(const char *text, size_t length, Number *number);
/* No exponent and no trailing zeros. */
void number_print(Text *text, Number number);

int number_compare_across_scales(Number left, Number right);

static inline int number_compare(Number left, Number right)
{
    if (left.scale == right.scale)
        return (left.units > right.units) - (left.units < right.units);
    return number_compare_across_scales(left, right);
}

bool number_to_int64(Number number, int64_t *integer);

static inline Number number_negate(Number number)
{
    return (Number){-number.units, number.scale};
}

bool number_add_across_scales(Number left, Number right, Number *sum);

/* Each of these is false on overflow; number_divide also for a zero divisor. */
static inline bool number_add(Number left, Number right, Number *sum)
{
    Wide whole;
    Wide negated; /* the least Wide is no Number, as it has no negation */
    if (left.scale || right.scale || __builtin_add_overflow(left.units, right.units, &whole) ||
        __builtin_sub_overflow(0, whole, &negated))
        return number_add_across_scales(left, right, sum);
    sum->units = whole;
    sum->scale = 0;
    return true;
}

bool number_subtract(Number left, Number right, Number *difference);
bool number_multiply(Number left, Number right, Number *product);
bool number_divide(Number left, Number right, unsigned places, Rounding rounding, Number *quotient);
Number number_round(Number number, unsigned places, Rounding rounding);
