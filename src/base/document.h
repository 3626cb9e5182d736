/* Reads closed JSON objects: a missing, mistyped or unknown member fails with its place. After a
 * failure every getter returns an empty result, so a reader checks once, at the end. */
#pragma once

#include "base/diag.h"
#include "base/value.h"

typedef struct Document {
    const Value *object;
    const char *place; /* such as "manifest.json: mutants[3]" */
    Failure *failure;
} Document;

typedef enum Need { OPTIONAL, REQUIRED } Need;

/* `allowed` is NULL-terminated; NULL leaves the object open. */
Document document_open(const Value *object, const char *place, const char *const *allowed,
                       Failure *failure);
bool document_ok(Document document);
/* An optional member that is missing or null gives NULL, zero or an empty result. Required text is
 * never NULL, even after a failure. Places and string lists live in the failure's arena. */
const Value *document_value(Document document, const char *key, Need need);
const Value *document_object(Document document, const char *key, Need need);
Document document_child(Document document, const char *key, Need need, const char *const *allowed);
const char *document_text(Document document, const char *key, Need need);
Name document_name(Document document, const char *key, Need need);
bool document_bool(Document document, const char *key, Need need);
uint64_t document_unsigned(Document document, const char *key, Need need);
int64_t document_integer(Document document, const char *key, Need need);
Values document_list(Document document, const char *key, Need need);
Strings document_strings(Document document, const char *key, Need need);
Document document_item(Document document, const char *key, size_t index,
                       const char *const *allowed);
