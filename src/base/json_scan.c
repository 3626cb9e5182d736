#include "base/json_scan.h"

#include "base/map.h"

#include <stdlib.h>

enum { DEEPEST = 128, LONGEST_NUMBER = 512, LARGEST_EXPONENT = 512, FEW_KEYS = 16 };

/* An array or object that is still open. */
typedef struct Level {
    uint32_t first_key;
    uint32_t ascents; /* the keys up to this one are in byte order */
    Map seen;         /* filled only once the keys are many, and have stopped ascending */
} Level;

typedef struct Scanner {
    Arena *arena;
    Arena *scratch;
    const char *text;
    size_t length;
    size_t at;
    JsonScan *scan;
    JsonFault *fault;
    JsonFault repeat; /* held back: a missing bracket makes keys look repeated */
    bool closes_too_much;
    Names open_keys;
    Level *levels; /* the first stands for the document */
    Level *inner;
} Scanner;

static bool refuse(Scanner *scanner, JsonFaultKind kind, size_t offset, const char *message)
{
    *scanner->fault = (JsonFault){kind, offset, message, NULL};
    return false;
}

static inline size_t past_blanks(const Scanner *scanner, size_t at)
{
    for (;;) {
        char byte = scanner->text[at];
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return at;
        if (++at + sizeof(uint64_t) > scanner->length)
            continue;
        uint64_t others = bytes_as_word(scanner->text + at) ^ UINT64_MAX / 0xff * ' ';
        at += others ? (size_t)__builtin_ctzll(others) / 8 : sizeof others;
    }
}

/* Of the key pushed last. */
static bool is_repeated(Scanner *scanner)
{
    Level *level = scanner->inner;
    const Name *keys = scanner->open_keys.items + level->first_key;
    uint32_t last = scanner->open_keys.count - 1 - level->first_key;
    if (last < FEW_KEYS) {
        for (uint32_t i = 0; i < last; i++)
            if (keys[i] == keys[last])
                return true;
        return false;
    }
    while (level->ascents < last && strcmp(keys[level->ascents], keys[level->ascents + 1]) < 0)
        level->ascents++;
    if (level->ascents == last)
        return false;
    for (uint32_t i = level->seen.count; i < last; i++)
        map_put(scanner->scratch, &level->seen, keys[i], keys[i]);
    return map_get(&level->seen, keys[last]);
}

/* The string that starts at `start` has just been passed. */
static bool take_key(Scanner *scanner, size_t start, bool has_escape)
{
    const char *quoted = scanner->text + start;
    size_t length = scanner->at - start;
    Indexes nuls = scanner->scan->nuls;
    if (nuls.count && nuls.items[nuls.count - 1] > start)
        return refuse(scanner, JSON_FAULT_SYNTAX, start, "a key holds \\u0000");
    const char *decoded = has_escape ? json_unquote(scanner->scratch, quoted, length) : quoted;
    if (!decoded)
        return refuse(scanner, JSON_FAULT_SYNTAX, start, "invalid escape in a string");
    Name key = has_escape ? name_intern(decoded) : name_intern_span(quoted + 1, length - 2);
    PUSH(scanner->scratch, scanner->open_keys, key);
    if (!scanner->repeat.kind && is_repeated(scanner))
        scanner->repeat = (JsonFault){JSON_FAULT_REPEATED_KEY, start, "a key is repeated", key};
    PUSH(scanner->scratch, scanner->scan->keys, key);
    return true;
}

static bool scan_escape(Scanner *scanner)
{
    const char *escape = scanner->text + scanner->at;
    if (escape[1] && strchr("\"\\/bfnrt", escape[1])) {
        scanner->at += 2;
        return true;
    }
    bool is_valid = escape[1] == 'u';
    for (int i = 2; is_valid && i < JSON_UNICODE_ESCAPE_LENGTH; i++)
        is_valid = escape[i] && strchr("0123456789abcdefABCDEF", escape[i]);
    if (!is_valid)
        return refuse(scanner, JSON_FAULT_SYNTAX, scanner->at, "invalid escape in a string");
    if (memcmp(escape + 2, "0000", 4) == 0)
        PUSH(scanner->scratch, scanner->scan->nuls, (uint32_t)scanner->at);
    scanner->at += JSON_UNICODE_ESCAPE_LENGTH;
    return true;
}

static bool scan_string(Scanner *scanner)
{
    const unsigned char *text = (const unsigned char *)scanner->text;
    size_t start = scanner->at++;
    bool has_escape = false;
    for (;;) {
        size_t at = scanner->at +=
            json_plain_length(scanner->text + scanner->at, scanner->length - scanner->at);
        if (text[at] == '"')
            break;
        if (text[at] >= 0x80) {
            scanner->at++;
            continue;
        }
        if (text[at] != '\\')
            return refuse(scanner, JSON_FAULT_SYNTAX, at,
                          at == scanner->length ? "the text ends inside a string"
                                                : "unescaped control character in a string");
        has_escape = true;
        if (!scan_escape(scanner))
            return false;
    }
    size_t next = past_blanks(scanner, ++scanner->at);
    if (text[next] == ':' && !take_key(scanner, start, has_escape))
        return false;
    scanner->at = next + (text[next] == ':');
    return true;
}

static bool skip_digits(const char **cursor)
{
    const char *start = *cursor;
    while (is_ascii_digit(**cursor))
        ++*cursor;
    return *cursor > start;
}

/* NULL unless a number in JSON's grammar starts here. */
static const char *end_of_number(const char *cursor, long *exponent)
{
    cursor += *cursor == '-';
    if ((*cursor == '0' && is_ascii_digit(cursor[1])) || !skip_digits(&cursor))
        return NULL;
    if (*cursor == '.') {
        cursor++;
        if (!skip_digits(&cursor))
            return NULL;
    }
    if (*cursor == 'e' || *cursor == 'E') {
        cursor += cursor[1] == '+' || cursor[1] == '-' ? 2 : 1;
        const char *digits = cursor;
        if (!skip_digits(&cursor))
            return NULL;
        *exponent = strtol(digits, NULL, 10);
    }
    char next = *cursor;
    return next == '+' || next == '-' || next == '.' || next == 'e' || next == 'E' ? NULL : cursor;
}

static bool scan_number(Scanner *scanner)
{
    const char *start = scanner->text + scanner->at;
    long exponent = 0;
    const char *end = end_of_number(start, &exponent);
    if (!end)
        return refuse(scanner, JSON_FAULT_SYNTAX, scanner->at, "malformed number");
    size_t length = (size_t)(end - start);
    Number number;
    if (length > LONGEST_NUMBER || exponent > LARGEST_EXPONENT ||
        !number_parse(start, length, &number))
        return refuse(scanner, JSON_FAULT_NUMBER_RANGE, scanner->at,
                      "a number is past the limit of 38 digits and 255 decimal places");
    PUSH(scanner->scratch, scanner->scan->numbers,
         (JsonNumber){(uint32_t)scanner->at, (uint32_t)length,
                      value_number(scanner->arena, number)});
    scanner->at += length;
    return true;
}

/* What people and other languages write, and JSON lacks. */
static const char *foreign_syntax(const char *text)
{
    if ((unsigned char)*text < ' ' || (unsigned char)*text > '~')
        return "unexpected character";
    return *text == '/' || *text == '#'   ? "JSON allows no comments"
           : *text == '\''                ? "JSON's strings take double quotes"
           : *text == '`'                 ? "a Markdown fence is no part of JSON"
           : *text == 'N' || *text == 'I' ? "JSON has no None, NaN or Infinity"
                                          : NULL;
}

/* Whatever else is out of place, such as a bracket that closes nothing, is cJSON's to refuse. */
static bool scan_token(Scanner *scanner)
{
    size_t at = scanner->at;
    char byte = scanner->text[at];
    if (byte == '"')
        return scan_string(scanner);
    if (byte == '-' || is_ascii_digit(byte))
        return scan_number(scanner);
    scanner->at++;
    if (byte == ',') {
        scanner->at = past_blanks(scanner, scanner->at);
        char next = scanner->text[scanner->at];
        return (next != ']' && next != '}') ||
               refuse(scanner, JSON_FAULT_SYNTAX, at,
                      "JSON allows no comma before a closing bracket");
    }
    if (byte == '[' || byte == '{') {
        if (scanner->inner == scanner->levels + DEEPEST)
            return refuse(scanner, JSON_FAULT_TOO_DEEP, at,
                          "nesting is deeper than the limit of 128");
        *++scanner->inner = (Level){.first_key = scanner->open_keys.count};
    } else if (byte == ']' || byte == '}') {
        if (scanner->inner == scanner->levels)
            scanner->closes_too_much = true;
        else
            scanner->open_keys.count = (scanner->inner--)->first_key;
    } else if (foreign_syntax(scanner->text + at)) {
        return refuse(scanner, JSON_FAULT_SYNTAX, at, foreign_syntax(scanner->text + at));
    }
    return true;
}

bool json_scan(Arena *arena, Arena *scratch, const char *text, size_t length, JsonScan *scan,
               JsonFault *fault)
{
    Level levels[DEEPEST + 1];
    levels[0] = (Level){0};
    Scanner scanner = {
        arena, scratch,          text,           length, utf8_bom_length(text, length), scan,
        fault, .levels = levels, .inner = levels};
    while ((scanner.at = past_blanks(&scanner, scanner.at)) < length)
        if (!scan_token(&scanner))
            return false;
    if (scanner.closes_too_much)
        return true;
    if (scanner.inner > levels)
        return refuse(&scanner, JSON_FAULT_SYNTAX, length,
                      "the text ends inside an object or array");
    *fault = scanner.repeat;
    return !fault->kind;
}
