#include "base/instant.h"

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, WEEK = 7 * DAY, LAST_YEAR = 9999 };

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* Months count from 1, and 13 gives the length of the year. */
static int days_before_month(int year, int month)
{
    static const int usual[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    return usual[month - 1] + (month > 2 && is_leap(year));
}

/* Since the start of the year 0000. */
static int64_t days_before_year(int year)
{
    return (int64_t)year * 365 + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
}

static int64_t epoch(void)
{
    return days_before_year(1970) * DAY;
}

/* -1 unless all are digits and the number is at most `largest`. */
static int read_field(const char *text, int width, int largest)
{
    int number = 0;
    for (int i = 0; i < width; i++) {
        if (!is_ascii_digit(text[i]))
            return -1;
        number = number * 10 + (text[i] - '0');
    }
    return number <= largest ? number : -1;
}

static bool read_date(const char *text, int64_t *seconds)
{
    int year = read_field(text, 4, LAST_YEAR);
    int month = read_field(text + 5, 2, 12), day = read_field(text + 8, 2, 31);
    if (year < 0 || month < 1 || day < 1 || text[4] != '-' || text[7] != '-')
        return false;
    int day_of_year = days_before_month(year, month) + day - 1;
    *seconds = (days_before_year(year) + day_of_year) * DAY - epoch();
    return day_of_year < days_before_month(year, month + 1);
}

/* `HH:MM` as seconds, or -1. */
static int read_hours_and_minutes(const char *text)
{
    int hours = read_field(text, 2, 23), minutes = read_field(text + 3, 2, 59);
    return hours < 0 || minutes < 0 || text[2] != ':' ? -1 : hours * HOUR + minutes * MINUTE;
}

static bool read_offset(const char *text, size_t length, int *offset)
{
    *offset = 0;
    if (length == 1)
        return *text == 'Z' || *text == 'z';
    if (length != sizeof "+00:00" - 1 || (*text != '+' && *text != '-'))
        return false;
    int size = read_hours_and_minutes(text + 1);
    *offset = *text == '-' ? -size : size;
    return size >= 0;
}

bool instant_parse(const char *text, size_t length, Number *seconds)
{
    enum { TIME = 11, SECOND = 17, FRACTION = 19 };
    int64_t date;
    if (length <= FRACTION || !read_date(text, &date) ||
        (text[TIME - 1] != 'T' && text[TIME - 1] != 't') || text[SECOND - 1] != ':')
        return false;
    /* A leap second reads as the start of the next minute. */
    int time = read_hours_and_minutes(text + TIME), second = read_field(text + SECOND, 2, 60);
    size_t zone = FRACTION;
    Number fraction = {0};
    if (text[FRACTION] == '.') {
        for (zone++; zone < length && is_ascii_digit(text[zone]);)
            zone++;
        if (!number_parse(text + FRACTION, zone - FRACTION, &fraction))
            return false;
    }
    int offset;
    return time >= 0 && second >= 0 && read_offset(text + zone, length - zone, &offset) &&
           number_add(number_of(date + time + second - offset), fraction, seconds);
}

static void print_field(Text *text, int number, char separator)
{
    char field[] = {(char)('0' + number / 10), (char)('0' + number % 10), separator};
    text_add_bytes(text, field, separator ? 3 : 2);
}

static void print_date(Text *text, int64_t days)
{
    int year = (int)(days / 366), month = 1;
    while (days_before_year(year + 1) <= days)
        year++;
    int day = (int)(days - days_before_year(year));
    while (month < 12 && days_before_month(year, month + 1) <= day)
        month++;
    print_field(text, year / 100, '\0');
    print_field(text, year % 100, '-');
    print_field(text, month, '-');
    print_field(text, day - days_before_month(year, month) + 1, 'T');
}

bool instant_print(Text *text, Number seconds)
{
    Number whole = number_round(seconds, 0, ROUND_DOWN), fraction;
    if (number_compare(whole, seconds) > 0)
        whole.units--;
    if (whole.units < -epoch() || whole.units >= days_before_year(LAST_YEAR + 1) * DAY - epoch() ||
        !number_subtract(seconds, whole, &fraction))
        return false;
    int64_t total = (int64_t)whole.units + epoch();
    int time = (int)(total % DAY);
    print_date(text, total / DAY);
    print_field(text, time / HOUR, ':');
    print_field(text, time % HOUR / MINUTE, ':');
    print_field(text, time % MINUTE, '\0');
    if (fraction.units) {
        /* The fraction prints with a leading 0, which the last digit of the seconds replaces. */
        size_t last = --text->length;
        char digit = text->bytes[last];
        number_print(text, fraction);
        text->bytes[last] = digit;
    }
    text_add_char(text, 'Z');
    return true;
}

/* Adds an amount such as `15M` to the total, if it comes next. */
static bool take_amount(const char **cursor, const char *end, char unit, int size, Number *total)
{
    const char *digits = *cursor + (*cursor < end && **cursor == '-');
    const char *after = digits;
    while (after < end && (is_ascii_digit(*after) || *after == '.'))
        after++;
    Number amount;
    if (after == end || *after != unit || !is_ascii_digit(*digits) || !is_ascii_digit(after[-1]) ||
        !number_parse(*cursor, (size_t)(after - *cursor), &amount) ||
        !number_multiply(amount, number_of(size), &amount) || !number_add(*total, amount, total))
        return false;
    *cursor = after + 1;
    return true;
}

bool duration_parse(const char *text, size_t length, Number *seconds)
{
    const char *end = text + length;
    bool is_negative = length && *text == '-';
    text += is_negative;
    if (text == end || *text++ != 'P')
        return false;
    Number total = {0};
    bool has_amount = take_amount(&text, end, 'W', WEEK, &total);
    has_amount |= take_amount(&text, end, 'D', DAY, &total);
    if (text < end && *text == 'T') {
        text++;
        has_amount = take_amount(&text, end, 'H', HOUR, &total);
        has_amount |= take_amount(&text, end, 'M', MINUTE, &total);
        has_amount |= take_amount(&text, end, 'S', 1, &total);
    }
    if (!has_amount || text != end)
        return false;
    *seconds = is_negative ? number_negate(total) : total;
    return true;
}

void duration_print(Text *text, Number seconds)
{
    text_add(text, "PT");
    number_print(text, seconds);
    text_add_char(text, 'S');
}
