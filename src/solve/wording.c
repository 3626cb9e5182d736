/* Tests on concrete text, and readable guesses at a text that passes them. */
#include "solve/wording.h"

#include <stdlib.h>
#include <string.h>

#include "model/conform.h"
#include "model/scalar.h"

#define SPARE_VARIATIONS 4

bool slice_equal(Slice left, Slice right)
{
    return left.length == right.length && memcmp(left.bytes, right.bytes, left.length) == 0;
}

unsigned char byte_as_checked(TextCheck check, char byte)
{
    return (unsigned char)(check.folds_case && byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a'
                                                                          : byte);
}

Slice subject_as_checked(TextCheck check, Slice subject)
{
    while (check.trims && subject.length && is_ascii_blank(subject.bytes[0]))
        subject = (Slice){subject.bytes + 1, subject.length - 1};
    while (check.trims && subject.length && is_ascii_blank(subject.bytes[subject.length - 1]))
        subject.length--;
    return subject;
}

static bool occurs_at(TextCheck check, Slice subject, size_t offset, Slice pattern)
{
    if (offset > subject.length || pattern.length > subject.length - offset)
        return false;
    for (size_t i = 0; i < pattern.length; i++)
        if (byte_as_checked(check, subject.bytes[offset + i]) !=
            byte_as_checked(check, pattern.bytes[i]))
            return false;
    return true;
}

bool check_holds(TextCheck check, Slice subject, Slice pattern)
{
    subject = subject_as_checked(check, subject);
    switch (check.relation) {
    case TEXTS_EQUAL:
        return subject.length == pattern.length && occurs_at(check, subject, 0, pattern);
    case TEXTS_LESS: {
        bool is_shorter = subject.length < pattern.length;
        int order = memcmp(subject.bytes, pattern.bytes, (is_shorter ? subject : pattern).length);
        return order < 0 || (order == 0 && is_shorter);
    }
    case TEXTS_START:
        return occurs_at(check, subject, 0, pattern);
    case TEXTS_END:
        return occurs_at(check, subject, subject.length - pattern.length, pattern);
    case TEXTS_CONTAIN:
        for (size_t offset = 0; offset <= subject.length; offset++)
            if (occurs_at(check, subject, offset, pattern))
                return true;
        return false;
    }
    abort();
}

bool rule_holds(const TextRule *rule, Slice text)
{
    return rule->negated != (rule->is_pattern ? check_holds(rule->check, rule->other, text)
                                              : check_holds(rule->check, text, rule->other));
}

static bool has_form(TypeKind form, Slice text)
{
    if (form == TYPE_STRING)
        return true;
    if (form == TYPE_UUID)
        return uuid_is_valid(text.bytes, text.length);
    Arena arena = {0};
    const char *copy = arena_substring(&arena, text.bytes, text.length);
    bool fits =
        !value_misfit(&arena, type_primitive(form), value_text_span(&arena, copy, text.length));
    arena_free(&arena);
    return fits;
}

bool wanted_admits(const Wanted *wanted, Slice text)
{
    return (!wanted->alphabet || alphabet_admits(wanted->alphabet, text.bytes, text.length)) &&
           has_form(wanted->form, text);
}

bool wanted_fits(const Wanted *wanted, Slice text)
{
    if ((wanted->bytes != ANY_LENGTH && wanted->bytes != text.length) ||
        (wanted->count != ANY_LENGTH && wanted->count != utf8_count(text.bytes, text.length)))
        return false;
    EACH (rule, wanted->rules)
        if (!rule_holds(rule, text))
            return false;
    return wanted_admits(wanted, text);
}

/* A guess is `prefix`, a core cut or padded to length, a tag, the contained parts and `suffix`. */
typedef struct Guess {
    Arena *arena;
    const Wanted *wanted;
    Slice prefix;
    Slice suffix;
    const char *letters; /* for tags and padding */
    Slice *found;
} Guess;

static Slice slice_of(const char *text)
{
    return (Slice){text, strlen(text)};
}

static bool offer(const Guess *guess, Slice text)
{
    if (!wanted_fits(guess->wanted, text))
        return false;
    *guess->found = text;
    return true;
}

static bool asks_for(const TextRule *rule, TextRelation relation)
{
    return rule->check.relation == relation && !rule->negated && !rule->is_pattern;
}

static size_t size_as_wanted(const Wanted *wanted, const char *bytes, size_t length)
{
    return wanted->count == ANY_LENGTH ? length : utf8_count(bytes, length);
}

/* Doubles what it has added, since a length limit may ask for a megabyte. */
static void add_repeated(Text *text, Slice unit, size_t times)
{
    size_t total = unit.length * times;
    const char *start = text_reserve(text, total);
    text_add_bytes(text, unit.bytes, times ? unit.length : 0);
    for (size_t added = unit.length; added < total; added *= 2)
        text_add_bytes(text, start, added < total - added ? added : total - added);
}

/* Adds the core's characters, and then padding, until they measure `room`. */
static void add_to_length(const Guess *guess, Text *text, Slice core, size_t room)
{
    for (const char *cursor = core.bytes; cursor < core.bytes + core.length;) {
        const char *start = cursor;
        utf8_next(&cursor);
        size_t size = size_as_wanted(guess->wanted, start, (size_t)(cursor - start));
        if (size > room)
            break;
        text_add_bytes(text, start, (size_t)(cursor - start));
        room -= size;
    }
    const char *end = guess->letters;
    if (*end)
        utf8_next(&end);
    add_repeated(text, (Slice){guess->letters, (size_t)(end - guess->letters)}, room);
}

static bool offer_around(const Guess *guess, Slice core, Slice tag)
{
    const Wanted *wanted = guess->wanted;
    Text tail = {.arena = guess->arena};
    text_add_bytes(&tail, tag.bytes, tag.length);
    EACH (rule, wanted->rules)
        if (asks_for(rule, TEXTS_CONTAIN) && !rule_holds(rule, core))
            text_add_bytes(&tail, rule->other.bytes, rule->other.length);
    if (tail.length || !check_holds((TextCheck){.relation = TEXTS_END}, core, guess->suffix))
        text_add_bytes(&tail, guess->suffix.bytes, guess->suffix.length);
    Text text = {.arena = guess->arena};
    if (!check_holds((TextCheck){.relation = TEXTS_START}, core, guess->prefix))
        text_add_bytes(&text, guess->prefix.bytes, guess->prefix.length);
    size_t target = wanted->count == ANY_LENGTH ? wanted->bytes : wanted->count;
    size_t fixed = size_as_wanted(wanted, text_string(&text), text.length) +
                   size_as_wanted(wanted, text_string(&tail), tail.length);
    if (target == ANY_LENGTH)
        text_add_bytes(&text, core.bytes, core.length);
    else if (target >= fixed && target <= LONGEST_TEXT)
        add_to_length(guess, &text, core, target - fixed);
    text_add_bytes(&text, text_string(&tail), tail.length);
    return offer(guess, (Slice){text_string(&text), text.length});
}

/* `-2`, `-3` and so on; in an alphabet, the number spelt with its letters. */
static Slice tag_of(const Guess *guess, uint32_t variation)
{
    Text tag = {.arena = guess->arena};
    if (!guess->wanted->alphabet) {
        if (guess->wanted->count > 3 && guess->wanted->bytes > 3)
            text_add_char(&tag, '-');
        text_add_unsigned(&tag, (uint64_t)variation + 2);
        return (Slice){text_string(&tag), tag.length};
    }
    size_t base = utf8_count(guess->letters, strlen(guess->letters));
    for (size_t rest = (size_t)variation + 1; base > 1 && rest; rest /= base) {
        const char *cursor = guess->letters;
        for (size_t skipped = 0; skipped < rest % base; skipped++)
            utf8_next(&cursor);
        text_add_scalar(&tag, utf8_next(&cursor));
    }
    return (Slice){text_string(&tag), tag.length};
}

static bool offer_variation(const Guess *guess, Slice core, uint32_t variation)
{
    const Wanted *wanted = guess->wanted;
    if (wanted->form == TYPE_STRING)
        return offer_around(guess, core, tag_of(guess, variation));
    const Value *sample =
        value_sample(guess->arena, type_primitive(wanted->form), "other", variation + 1);
    return offer(guess, (Slice){sample->text, sample->length});
}

/* A Uuid that differs from this one in its last digits alone, on the chosen side of it. */
static bool offer_uuid_beside(const Guess *guess, Slice uuid, int step)
{
    static const char digits[] = "0123456789abcdef";
    char *copy = arena_substring(guess->arena, uuid.bytes, uuid.length);
    for (size_t place = uuid.length; place-- > 0;) {
        const char *digit = copy[place] ? strchr(digits, copy[place]) : NULL;
        if (!digit)
            continue;
        ptrdiff_t next = digit - digits + step;
        copy[place] = digits[(next + 16) % 16];
        if (next >= 0 && next < 16)
            break;
    }
    return offer(guess, (Slice){copy, uuid.length});
}

/* What one rule suggests: its own text, or a neighbour of it. */
static bool offer_near(const Guess *guess, const TextRule *rule)
{
    bool is_order = rule->check.relation == TEXTS_LESS;
    if (!is_order)
        return !rule->negated && offer(guess, rule->other);
    bool is_above = rule->is_pattern != rule->negated;
    if (rule_holds(rule, guess->wanted->preferred))
        return false;
    if (rule->negated && offer(guess, rule->other))
        return true;
    if (guess->wanted->form == TYPE_UUID)
        return offer_uuid_beside(guess, rule->other, is_above ? 1 : -1);
    if (is_above)
        return offer_around(guess, rule->other, tag_of(guess, 0));
    Slice shorter = rule->other;
    while (shorter.length && (shorter.bytes[--shorter.length] & 0xC0) == 0x80)
        ;
    return shorter.length && offer_around(guess, shorter, slice_of(""));
}

static Guess guess_new(Arena *arena, const Wanted *wanted, Slice *found)
{
    Guess guess = {arena, wanted, slice_of(""), slice_of(""), "x", found};
    if (wanted->alphabet)
        guess.letters = wanted->alphabet;
    EACH (rule, wanted->rules) {
        if (asks_for(rule, TEXTS_START) && rule->other.length > guess.prefix.length)
            guess.prefix = rule->other;
        if (asks_for(rule, TEXTS_END) && rule->other.length > guess.suffix.length)
            guess.suffix = rule->other;
    }
    return guess;
}

bool wording_guess(Arena *arena, const Wanted *wanted, uint32_t *variation, Slice *text)
{
    Guess guess = guess_new(arena, wanted, text);
    Slice cores[] = {wanted->preferred, slice_of("other"), slice_of("a"), slice_of("0")};
    if (offer_around(&guess, wanted->preferred, slice_of("")))
        return true;
    uint32_t clashes = 0;
    EACH (rule, wanted->rules) {
        if ((rule->check.relation == TEXTS_EQUAL || rule->check.relation == TEXTS_LESS ||
             rule->is_pattern) &&
            offer_near(&guess, rule))
            return true;
        clashes += rule->check.relation == TEXTS_EQUAL && rule->negated;
    }
    for (uint32_t tries = clashes + SPARE_VARIATIONS; clashes && tries; tries--)
        if (offer_variation(&guess, wanted->preferred, (*variation)++))
            return true;
    for (size_t i = 0; i < COUNT_OF(cores); i++)
        if ((i && offer_around(&guess, cores[i], slice_of(""))) ||
            offer_variation(&guess, cores[i], (uint32_t)i))
            return true;
    return false;
}
