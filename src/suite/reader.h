/* What the parts of the suite reader share. After a refusal every getter gives an empty result,
 * and the first reason stands, so callers check only where going on would be wasteful. */
#pragma once

#include "suite/form.h"
#include "suite/members.h"

typedef struct SuiteReader {
    Arena *arena;
    const char *path;
    Failure *failure;
    bool has_refused;
    unsigned version;
    const char *scenario; /* where it is reading; NULL outside one */
    int64_t step;         /* -1 outside one */
} SuiteReader;

/* Always false. `reason` is the format's name for the refusal. */
bool reader_refuse(SuiteReader *reader, const char *reason, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool reader_admits(SuiteReader *reader, unsigned version, const char *what);
/* An object with no keys but `keys`, which are separated by spaces; a key that ends in `?` may be
 * missing. With a final `...` other keys are allowed. */
bool reader_object(SuiteReader *reader, const Value *object, const char *what, const char *keys);
/* These refuse a value that is missing or of another kind. */
const Value *reader_kind(SuiteReader *reader, const Value *value, const char *what, ValueKind kind);
const char *reader_text(SuiteReader *reader, const Value *object, const char *key);
Name reader_name(SuiteReader *reader, const Value *object, const char *key);
int64_t reader_integer(SuiteReader *reader, const Value *object, const char *key, int64_t least,
                       int64_t most);
Values reader_list(SuiteReader *reader, const Value *object, const char *key);
Names reader_names(SuiteReader *reader, const Value *object, const char *key);

Step read_step(SuiteReader *reader, const Value *document);
/* One value form, and an object of them. */
const Value *read_form(SuiteReader *reader, const Value *form);
const Value *read_forms(SuiteReader *reader, const Value *forms, const char *what);
const Shape *read_shape(SuiteReader *reader, const Value *document);
const Expectation *read_expectation(SuiteReader *reader, const Value *document);
Subject read_subject(SuiteReader *reader, const Value *document);
/* `parent` is the text of the suite that a filtered one was cut from, or NULL. */
void read_coverage(SuiteReader *reader, const Suite *suite, const Value *parent);
