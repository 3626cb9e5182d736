/* Source positions, and diagnostics that accumulate. Only the command layer prints them. */
#pragma once

#include "base/list.h"
#include "base/text.h"

typedef struct SourceFile {
    const char *path;     /* as the user would type it */
    const char *relative; /* below the specification's folder */
    const char *text;     /* UTF-8 and NUL-terminated; spans index it */
    size_t length;
    const char *bytes; /* as read; differs from `text` only for UTF-16 */
    size_t byte_count;
    Indexes line_starts;
    Indexes continuations; /* the offsets of the bytes that start no character */
    const struct Yaml *root;
    LIST(const struct Yaml *) aliases; /* in order of offset, those of merge keys too */
} SourceFile;

/* Byte offsets into file->text, end excluded. A NULL file is no position. */
typedef struct Span {
    const SourceFile *file;
    uint32_t start;
    uint32_t end;
} Span;

/* By path, then by where it starts. One with no file comes first. */
int span_compare(Span first, Span second);

/* From 1; columns count characters. */
typedef struct Position {
    uint32_t line;
    uint32_t column;
} Position;

/* Fills in `line_starts` from `text`. */
void source_index_lines(Arena *arena, SourceFile *file);
Position source_position(const SourceFile *file, uint32_t offset);
/* The same without an index, for one place in a NUL-terminated text that may be very large. */
Position text_position(const char *text, size_t offset);

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct Diag {
    Severity severity;
    Span span;
    const char *code; /* such as ESS-COMMAND-004; may be NULL */
    const char *message;
    const char *hint; /* may be NULL */
} Diag;

/* Start with (Diags){.arena = arena}. */
typedef struct Diags {
    Arena *arena;
    LIST(Diag) list;
    uint32_t error_count;
} Diags;

void diag_error(Diags *diags, Span span, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void diag_warning(Diags *diags, Span span, const char *code, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
void diag_note(Diags *diags, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Both add to the latest diagnostic. diag_suggest adds "did you mean" if a candidate is near. */
void diag_hint(Diags *diags, const char *format, ...) __attribute__((format(printf, 2, 3)));
void diag_suggest(Diags *diags, const char *wrong, Strings candidates);
const Diag *diags_first_error(const Diags *diags);
/* `file:line:col: error[CODE]: message`, the source line with a caret, and the hint. */
void diag_render(Text *out, const Diag *diag);

/* One reason why an operation outside a source file failed: a whole sentence that names the file.
 * Start with (Failure){.arena = arena}. */
typedef struct Failure {
    Arena *arena;
    const char *message;
} Failure;

/* Keeps the first reason. Always false, so that a caller can return it. */
bool fail_with(Failure *failure, const char *format, ...) __attribute__((format(printf, 2, 3)));
