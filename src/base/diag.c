#include "base/diag.h"

#include "base/name.h"

#include <assert.h>
#include <stdlib.h>

/* How much of a long line is shown on each side of a fault, in bytes. */
enum { EXCERPT_REACH = 120 };

int span_compare(Span first, Span second)
{
    int order = strcmp(first.file ? first.file->path : "", second.file ? second.file->path : "");
    return order ? order : (first.start > second.start) - (first.start < second.start);
}

/* Without a branch, so that the compiler can test many bytes at once. */
static uint8_t precedes_a_line(const char *byte)
{
    return (uint8_t)((byte[0] == '\n') | ((byte[0] == '\r') & (byte[1] != '\n')));
}

void source_index_lines(Arena *arena, SourceFile *file)
{
    const char *text = file->text;
    file->line_starts = file->continuations = (Indexes){0};
    PUSH(arena, file->line_starts, (uint32_t)utf8_bom_length(text, file->length));
    for (size_t i = 0; i < file->length; i++) {
        if (precedes_a_line(text + i))
            PUSH(arena, file->line_starts, (uint32_t)i + 1);
        else if (utf8_is_continuation(text[i]))
            PUSH(arena, file->continuations, (uint32_t)i);
    }
}

static uint32_t count_below(Indexes ascending, uint32_t limit)
{
    uint32_t low = 0, high = ascending.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ascending.items[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t line_of(const SourceFile *file, uint32_t offset)
{
    uint32_t started = count_below(file->line_starts, offset + 1);
    return started ? started - 1 : 0;
}

/* It reads no text, since a generated file may be one line. */
Position source_position(const SourceFile *file, uint32_t offset)
{
    if (offset > file->length)
        offset = (uint32_t)file->length;
    uint32_t line = line_of(file, offset);
    uint32_t start = file->line_starts.count ? file->line_starts.items[line] : 0;
    if (offset < start)
        offset = start;
    uint32_t continuations =
        count_below(file->continuations, offset) - count_below(file->continuations, start);
    return (Position){line + 1, offset - start - continuations + 1};
}

Position text_position(const char *text, size_t offset)
{
    enum { BLOCK = 128 };
    size_t first = utf8_bom_length(text, offset), start = first, at = first;
    uint32_t line = 1;
    while (at < offset) {
        uint8_t breaks = precedes_a_line(text + at++);
        if (offset - at >= BLOCK) {
            for (size_t i = 0; i < BLOCK; i++)
                breaks += precedes_a_line(text + at + i);
            at += BLOCK;
        }
        line += breaks;
        start = breaks ? at : start;
    }
    while (start > first && !precedes_a_line(text + start - 1))
        start--;
    return (Position){line, (uint32_t)utf8_count(text + start, offset - start) + 1};
}

__attribute__((format(printf, 3, 0))) static void add(Diags *diags, Diag diag, const char *format,
                                                      va_list arguments)
{
    diag.message = arena_vformat(diags->arena, format, arguments);
    PUSH(diags->arena, diags->list, diag);
    diags->error_count += diag.severity == SEVERITY_ERROR;
}

void diag_error(Diags *diags, Span span, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diags, (Diag){.severity = SEVERITY_ERROR, .span = span, .code = code}, format, arguments);
    va_end(arguments);
}

void diag_warning(Diags *diags, Span span, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diags, (Diag){.severity = SEVERITY_WARNING, .span = span, .code = code}, format, arguments);
    va_end(arguments);
}

void diag_note(Diags *diags, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diags, (Diag){.severity = SEVERITY_NOTE, .span = span}, format, arguments);
    va_end(arguments);
}

void diag_hint(Diags *diags, const char *format, ...)
{
    assert(diags->list.count);
    Diag *latest = &diags->list.items[diags->list.count - 1];
    va_list arguments;
    va_start(arguments, format);
    const char *hint = arena_vformat(diags->arena, format, arguments);
    va_end(arguments);
    latest->hint = latest->hint ? arena_format(diags->arena, "%s; %s", latest->hint, hint) : hint;
}

void diag_suggest(Diags *diags, const char *wrong, Strings candidates)
{
    const char *nearest = name_nearest(wrong, candidates);
    if (nearest)
        diag_hint(diags, "did you mean `%s`?", nearest);
}

const Diag *diags_first_error(const Diags *diags)
{
    EACH (diag, diags->list)
        if (diag->severity == SEVERITY_ERROR)
            return diag;
    return NULL;
}

static const char *severity_name(Severity severity)
{
    switch (severity) {
    case SEVERITY_ERROR:
        return "error";
    case SEVERITY_WARNING:
        return "warning";
    case SEVERITY_NOTE:
        return "note";
    }
    abort();
}

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* Returns the columns that it took. A tab takes one, so that the caret lines up. */
static size_t add_source(Text *out, const char *from, const char *to)
{
    size_t start = out->length;
    while (from < to) {
        const char *tab = memchr(from, '\t', (size_t)(to - from));
        text_add_printable_bytes(out, from, (size_t)((tab ? tab : to) - from));
        if (tab)
            text_add_char(out, ' ');
        from = tab ? tab + 1 : to;
    }
    return utf8_count(out->bytes + start, out->length - start);
}

static void render_excerpt(Text *out, Span span)
{
    const SourceFile *file = span.file;
    const char *first = file->text + utf8_bom_length(file->text, file->length);
    const char *last = file->text + file->length;
    const char *fault = span.start < file->length ? file->text + span.start : last;
    const char *from = fault, *to = fault;
    while (from > first && !ends_line(from[-1]) &&
           (fault - from < EXCERPT_REACH || !utf8_width(from, (size_t)(last - from))) &&
           fault - from < EXCERPT_REACH + 4)
        from--;
    while (to < last && !ends_line(*to) && to - fault < EXCERPT_REACH) {
        size_t width = utf8_width(to, (size_t)(last - to));
        to += width ? width : 1;
    }
    if (from == to)
        return;
    size_t marked = span.end > span.start ? span.end - span.start : 0;
    const char *fault_end = marked < (size_t)(to - fault) ? fault + marked : to;
    const char *margin = from > first && !ends_line(from[-1]) ? "    ..." : "    ";
    text_add(out, margin);
    size_t indent = strlen(margin) + add_source(out, from, fault);
    size_t width = add_source(out, fault, fault_end);
    add_source(out, fault_end, to);
    text_format(out, "%s\n%*s^", to < last && !ends_line(*to) ? "..." : "", (int)indent, "");
    for (; width > 1; width--)
        text_add_char(out, '~');
    text_add_char(out, '\n');
}

void diag_render(Text *out, const Diag *diag)
{
    const SourceFile *file = diag->span.file;
    if (file) {
        Position position = source_position(file, diag->span.start);
        text_add_printable(out, file->path);
        text_format(out, ":%u:%u: ", position.line, position.column);
    }
    text_add(out, severity_name(diag->severity));
    if (diag->code)
        text_format(out, "[%s]", diag->code);
    text_add(out, ": ");
    text_add_printable(out, diag->message);
    text_add_char(out, '\n');
    if (file)
        render_excerpt(out, diag->span);
    if (diag->hint) {
        text_add(out, "    hint: ");
        text_add_printable(out, diag->hint);
        text_add_char(out, '\n');
    }
}

bool fail_with(Failure *failure, const char *format, ...)
{
    if (failure->message)
        return false;
    va_list arguments;
    va_start(arguments, format);
    failure->message = arena_vformat(failure->arena, format, arguments);
    va_end(arguments);
    return false;
}
