/* Source edits as new bytes, and as a diff. */
#include "mutate/mutate.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

/* The text from `start` to `end`, with those of the edits that are in this file. */
static void add_edited(Text *out, const SourceFile *file, SourceEdits edits, size_t start,
                       size_t end)
{
    EACH (edit, edits) {
        if (edit->span.file != file)
            continue;
        text_add_bytes(out, file->text + start, edit->span.start - start);
        text_add(out, edit->text);
        start = edit->span.end;
    }
    text_add_bytes(out, file->text + start, end - start);
}

static void add_utf16_unit(Text *out, uint32_t unit, bool is_big_endian)
{
    char bytes[] = {(char)(unit >> 8), (char)unit};
    text_add_char(out, bytes[!is_big_endian]);
    text_add_char(out, bytes[is_big_endian]);
}

static Text as_utf16(Text *utf8, bool is_big_endian)
{
    Text out = {.arena = utf8->arena};
    add_utf16_unit(&out, 0xfeff, is_big_endian);
    const char *cursor = text_string(utf8);
    for (const char *end = cursor + utf8->length; cursor < end;) {
        uint32_t scalar = utf8_next(&cursor);
        if (scalar > 0xffff) {
            add_utf16_unit(&out, 0xd800 | (scalar - 0x10000) >> 10, is_big_endian);
            scalar = 0xdc00 | (scalar & 0x3ff);
        }
        add_utf16_unit(&out, scalar, is_big_endian);
    }
    return out;
}

const char *source_edits_apply(Arena *arena, const SourceFile *file, SourceEdits edits,
                               size_t *length)
{
    Text text = {.arena = arena};
    add_edited(&text, file, edits, 0, file->length);
    if (file->bytes != file->text)
        text = as_utf16(&text, string_starts_with(file->bytes, "\xfe\xff"));
    *length = text.length;
    return text_string(&text);
}

static uint32_t line_of(const SourceFile *file, uint32_t offset)
{
    return source_position(file, offset).line - 1;
}

static size_t offset_of_line(const SourceFile *file, uint32_t line)
{
    if (!line)
        return 0;
    return line < file->line_starts.count ? file->line_starts.items[line] : file->length;
}

/* The first line after those that the edit touches. */
static uint32_t line_after(const SourceEdit *edit)
{
    uint32_t line = line_of(edit->span.file, edit->span.end);
    bool removes_whole_lines =
        !*edit->text && offset_of_line(edit->span.file, line) == edit->span.end;
    return removes_whole_lines ? line : line + 1;
}

/* The edits, from the first, that are each at most `gap` lines from the one before. */
static SourceEdits leading_run(SourceEdits edits, int64_t gap)
{
    uint32_t count = 1;
    for (; count < edits.count; count++) {
        const SourceEdit *next = &edits.items[count];
        if (next->span.file != next[-1].span.file ||
            line_of(next->span.file, next->span.start) > line_after(next - 1) + gap)
            break;
    }
    return (SourceEdits){.items = edits.items, .count = count};
}

static SourceEdits after_run(SourceEdits edits, SourceEdits run)
{
    return (SourceEdits){.items = edits.items + run.count, .count = edits.count - run.count};
}

/* Whole lines of text. */
typedef struct Lines {
    const char *start;
    const char *end;
} Lines;

static size_t first_line_length(Lines lines)
{
    size_t length = (size_t)(lines.end - lines.start);
    const char *newline = memchr(lines.start, '\n', length);
    return newline ? (size_t)(newline + 1 - lines.start) : length;
}

static uint32_t add_lines(Text *out, char mark, Lines lines)
{
    uint32_t count = 0;
    for (; lines.start < lines.end; count++) {
        size_t length = first_line_length(lines);
        text_add_char(out, mark);
        text_add_bytes(out, lines.start, length);
        lines.start += length;
        if (lines.start[-1] != '\n')
            text_add(out, "\n\\ No newline at end of file\n");
    }
    return count;
}

/* An insertion at the end of a line touches that line without changing it. */
static void skip_equal_lines(Lines *old, Lines *new)
{
    for (size_t length; (length = first_line_length(*old)) && length == first_line_length(*new) &&
                        memcmp(old->start, new->start, length) == 0;) {
        old->start += length;
        new->start += length;
    }
}

/* `growth` is the number of lines that the file's earlier hunks added. */
static void add_hunk(Text *out, SourceEdits edits, int64_t *growth)
{
    const SourceFile *file = edits.items[0].span.file;
    const char *text = file->text;
    uint32_t first = 0;
    size_t at = 0;
    size_t last = offset_of_line(file, line_after(&edits.items[edits.count - 1]) + CONTEXT_LINES);
    Text body = {.arena = out->arena};
    uint32_t kept = 0;
    uint32_t removed = 0;
    uint32_t added = 0;
    while (edits.count) {
        SourceEdits run = leading_run(edits, 0);
        size_t start = offset_of_line(file, line_of(file, run.items[0].span.start));
        size_t end = offset_of_line(file, line_after(&run.items[run.count - 1]));
        Text edited = {.arena = out->arena};
        add_edited(&edited, file, run, start, end);
        Lines old = {text + start, text + end};
        Lines new = {text_string(&edited), text_string(&edited) + edited.length};
        skip_equal_lines(&old, &new);
        if (!body.length) {
            first = line_of(file, (uint32_t)(old.start - text));
            first -= first < CONTEXT_LINES ? first : CONTEXT_LINES;
            at = offset_of_line(file, first);
        }
        kept += add_lines(&body, ' ', (Lines){text + at, old.start});
        removed += add_lines(&body, '-', old);
        added += add_lines(&body, '+', new);
        at = end;
        edits = after_run(edits, run);
    }
    kept += add_lines(&body, ' ', (Lines){text + at, text + last});
    text_format(out, "@@ -%u,%u +%lld,%u @@\n%s", first + 1, kept + removed,
                (long long)*growth + first + 1, kept + added, text_string(&body));
    *growth += (int64_t)added - removed;
}

const char *source_edits_diff(Arena *arena, SourceEdits edits)
{
    Text out = {.arena = arena};
    const SourceFile *file = NULL;
    int64_t growth = 0;
    while (edits.count) {
        if (!file || edits.items[0].span.file != file) {
            file = edits.items[0].span.file;
            growth = 0;
            text_format(&out, "--- %s\n+++ %s\n", file->path, file->path);
        }
        SourceEdits hunk = leading_run(edits, 2L * CONTEXT_LINES);
        add_hunk(&out, hunk, &growth);
        edits = after_run(edits, hunk);
    }
    return text_string(&out);
}
