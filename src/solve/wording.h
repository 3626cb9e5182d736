/* Finds one text that meets tests against constants: first by guessing something readable, and then
 * by an exhaustive search that can also prove there is none. */
#pragma once

#include "solve/engine.h"

#define ANY_LENGTH SIZE_MAX
#define LONGEST_TEXT ((size_t)1 << 24)

typedef struct TextRule {
    TextCheck check;
    bool is_pattern; /* the text sought is on the right, and `other` is the subject */
    bool negated;
    Slice other;
} TextRule;

typedef struct Wanted {
    LIST(TextRule) rules;
    const char *alphabet;
    TypeKind form;
    size_t count;
    size_t bytes;
    Slice preferred;
} Wanted;

bool slice_equal(Slice left, Slice right);

unsigned char byte_as_checked(TextCheck check, char byte);
Slice subject_as_checked(TextCheck check, Slice subject);
bool check_holds(TextCheck check, Slice subject, Slice pattern);
bool rule_holds(const TextRule *rule, Slice text);
/* The alphabet and the form alone. */
bool wanted_admits(const Wanted *wanted, Slice text);
bool wanted_fits(const Wanted *wanted, Slice text);
/* `variation` numbers the variants of the preferred text, so that a cluster tries each once. */
bool wording_guess(Arena *arena, const Wanted *wanted, uint32_t *variation, Slice *text);

/* Each is a sum over a text's characters, of a weight that depends on the character's width. */
typedef enum Measure {
    MEASURE_COUNT,
    MEASURE_BYTES,
    MEASURE_EXCESS,  /* bytes - count */
    MEASURE_DEFICIT, /* widest * count - bytes */
    MEASURES,
} Measure;

typedef enum Finding {
    FINDING_TEXT,
    FINDING_NO_TEXT,        /* of any length */
    FINDING_NO_SUCH_LENGTH, /* `least`, `most` and `widest` describe the texts that there are */
    FINDING_TOO_HARD,
} Finding;

typedef struct Language {
    Finding finding;
    Slice text;
    size_t least[MEASURES];
    size_t most[MEASURES]; /* or ANY_LENGTH */
    size_t widest;
} Language;

/* The forms of Bytes and Duration are not modelled, so a text found may still not fit. */
Language language_search(Engine *engine, const Wanted *wanted);
