/* Units stay within ±(2^127 - 1), so that every number can be negated. */
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef unsigned __int128 Magnitude;

#define LARGEST (~(Magnitude)0 >> 1)
enum { LARGEST_SCALE = UINT8_MAX, MOST_DIGITS = 39 };

static Magnitude magnitude_of(Wide units)
{
    return units < 0 ? -(Magnitude)units : (Magnitude)units;
}

/* Multiplies by a power of ten. */
static bool shift_left(Magnitude *magnitude, int64_t places)
{
    for (; places > 0 && *magnitude; places--)
        if (__builtin_mul_overflow(*magnitude, (Magnitude)10, magnitude))
            return false;
    return true;
}

/* Division is several times faster in 64 bits. */
static unsigned last_digit(Magnitude magnitude)
{
    return magnitude >> 64 ? (unsigned)(magnitude % 10) : (unsigned)((uint64_t)magnitude % 10);
}

static Magnitude without_last_digit(Magnitude magnitude)
{
    return magnitude >> 64 ? magnitude / 10 : (uint64_t)magnitude / 10;
}

static bool compose(bool is_negative, Magnitude magnitude, int64_t scale, Number *number)
{
    if (!shift_left(&magnitude, -scale))
        return false;
    if (scale < 0 || !magnitude)
        scale = 0;
    for (; scale && !last_digit(magnitude); scale--)
        magnitude = without_last_digit(magnitude);
    if (magnitude > LARGEST || scale > LARGEST_SCALE)
        return false;
    *number = (Number){is_negative ? -(Wide)magnitude : (Wide)magnitude, (uint8_t)scale};
    return true;
}

/* Digits past the largest scale are dropped. */
Number number_scaled(Wide units, unsigned scale)
{
    for (; scale > LARGEST_SCALE && units; scale--)
        units /= 10;
    Number number = number_of(units < 0 ? -(Wide)LARGEST : (Wide)LARGEST);
    compose(units < 0, magnitude_of(units), scale, &number);
    return number;
}

typedef struct Spelling {
    bool is_negative;
    bool overflowed;
    Magnitude digits; /* without their trailing zeros */
    int64_t scale;
} Spelling;

static bool take_sign(const char **cursor, const char *end)
{
    if (*cursor == end || (**cursor != '-' && **cursor != '+'))
        return false;
    return *(*cursor)++ == '-';
}

static bool take_digits(const char **cursor, const char *end, Spelling *spelling)
{
    bool has_digit = false, has_point = false;
    int64_t zeros = 0;
    for (; *cursor < end; ++*cursor) {
        char character = **cursor;
        if (character == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (!is_ascii_digit(character))
            break;
        has_digit = true;
        spelling->scale += has_point;
        zeros++;
        if (character == '0' || spelling->overflowed)
            continue;
        spelling->overflowed = !shift_left(&spelling->digits, zeros) || spelling->digits > LARGEST;
        spelling->digits += (unsigned)(character - '0');
        zeros = 0;
    }
    spelling->scale -= zeros;
    return has_digit;
}

static bool take_exponent(const char **cursor, const char *end, Spelling *spelling)
{
    bool is_negative = take_sign(cursor, end);
    const char *start = *cursor;
    int64_t exponent = 0;
    for (; *cursor < end && is_ascii_digit(**cursor); ++*cursor)
        if (exponent < INT32_MAX)
            exponent = exponent * 10 + (**cursor - '0');
    spelling->scale += is_negative ? exponent : -exponent;
    return *cursor > start;
}

static bool read_spelling(const char *text, size_t length, Spelling *spelling)
{
    const char *end = text + length;
    *spelling = (Spelling){.is_negative = take_sign(&text, end)};
    if (!take_digits(&text, end, spelling))
        return false;
    if (text < end && (*text == 'e' || *text == 'E')) {
        text++;
        if (!take_exponent(&text, end, spelling))
            return false;
    }
    return text == end;
}

bool number_is_spelled(const char *text, size_t length)
{
    Spelling spelling;
    return read_spelling(text, length, &spelling);
}

bool number_parse(const char *text, size_t length, Number *number)
{
    Spelling spelling;
    return read_spelling(text, length, &spelling) && !spelling.overflowed &&
           compose(spelling.is_negative, spelling.digits, spelling.scale, number);
}

bool number_nearest_binary64(const char *text, size_t length, Number *number)
{
    if (!number_is_spelled(text, length))
        return false;
    char *terminated = allocated(strndup(text, length));
    double nearest = strtod(terminated, NULL);
    free(terminated);
    if (!isfinite(nearest))
        return false;
    /* Anything shorter than DBL_DIG digits comes out as those, padded with zeros. */
    char shortest[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(shortest, sizeof shortest, "%.*e", digits - 1, nearest);
        if (strtod(shortest, NULL) == nearest)
            break;
    }
    return number_parse(shortest, strlen(shortest), number);
}

void number_print(Text *text, Number number)
{
    char digits[LARGEST_SCALE + MOST_DIGITS];
    size_t start = sizeof digits;
    Magnitude rest = magnitude_of(number.units);
    for (unsigned place = 0; rest || place <= number.scale; place++) {
        if (place && place == number.scale)
            digits[--start] = '.';
        digits[--start] = (char)('0' + last_digit(rest));
        rest = without_last_digit(rest);
    }
    if (number.units < 0)
        digits[--start] = '-';
    text_add_bytes(text, digits + start, sizeof digits - start);
}

int number_compare_across_scales(Number left, Number right)
{
    int sign = (left.units > 0) - (left.units < 0);
    int right_sign = (right.units > 0) - (right.units < 0);
    if (sign != right_sign)
        return sign < right_sign ? -1 : 1;
    Magnitude first = magnitude_of(left.units), second = magnitude_of(right.units);
    if (!shift_left(&first, right.scale - left.scale))
        return sign;
    if (!shift_left(&second, left.scale - right.scale))
        return -sign;
    return sign * ((first > second) - (first < second));
}

bool number_to_int64(Number number, int64_t *integer)
{
    if (number.scale || number.units < INT64_MIN || number.units > INT64_MAX)
        return false;
    *integer = (int64_t)number.units;
    return true;
}

bool number_add_across_scales(Number left, Number right, Number *sum)
{
    Magnitude first = magnitude_of(left.units), second = magnitude_of(right.units);
    int scale = left.scale > right.scale ? left.scale : right.scale;
    if (!shift_left(&first, scale - left.scale) || !shift_left(&second, scale - right.scale))
        return false;
    if ((left.units < 0) == (right.units < 0))
        return !__builtin_add_overflow(first, second, &first) &&
               compose(left.units < 0, first, scale, sum);
    return first >= second ? compose(left.units < 0, first - second, scale, sum)
                           : compose(right.units < 0, second - first, scale, sum);
}

bool number_subtract(Number left, Number right, Number *difference)
{
    return number_add(left, number_negate(right), difference);
}

bool number_multiply(Number left, Number right, Number *product)
{
    Magnitude units;
    return !__builtin_mul_overflow(magnitude_of(left.units), magnitude_of(right.units), &units) &&
           compose((left.units < 0) != (right.units < 0), units, left.scale + right.scale, product);
}

static bool rounds_away(Rounding rounding, Magnitude kept, Magnitude rest, Magnitude divisor)
{
    switch (rounding) {
    case ROUND_HALF_EVEN:
        return rest > divisor - rest || (rest == divisor - rest && (kept & 1));
    case ROUND_HALF_UP:
        return rest >= divisor - rest;
    case ROUND_DOWN:
        return false;
    }
    abort();
}

/* One step of long division, by addition because ten times the rest may not fit. */
static unsigned next_digit(Magnitude *rest, Magnitude divisor)
{
    unsigned digit = 0;
    Magnitude total = 0;
    for (int i = 0; i < 10; i++) {
        total += *rest;
        if (total >= divisor) {
            total -= divisor;
            digit++;
        }
    }
    *rest = total;
    return digit;
}

bool number_divide(Number left, Number right, unsigned places, Rounding rounding, Number *quotient)
{
    if (!right.units)
        return false;
    Magnitude dividend = magnitude_of(left.units), divisor = magnitude_of(right.units);
    int64_t scale = left.scale - right.scale;
    if (scale > places) {
        /* A divisor that overflows is more than twice any dividend. */
        if (!shift_left(&divisor, scale - places))
            return compose(false, 0, 0, quotient);
        scale = places;
    }
    Magnitude units = dividend / divisor, rest = dividend % divisor;
    for (; rest && scale < places; scale++)
        if (!shift_left(&units, 1) ||
            __builtin_add_overflow(units, (Magnitude)next_digit(&rest, divisor), &units))
            return false;
    return !__builtin_add_overflow(units, (Magnitude)rounds_away(rounding, units, rest, divisor),
                                   &units) &&
           compose((left.units < 0) != (right.units < 0), units, scale, quotient);
}

Number number_round(Number number, unsigned places, Rounding rounding)
{
    if (number.scale > places)
        number_divide(number, number_of(1), places, rounding, &number);
    return number;
}
