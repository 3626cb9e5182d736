/* Findings as the workflow commands of GitHub Actions. */
#include "report/entries.h"
#include "report/report.h"
#include "report/wording.h"

#define SPECIAL_IN_DATA "%\r\n"
#define SPECIAL_IN_PROPERTY SPECIAL_IN_DATA ":,"

static void add_encoded(Text *out, const char *text, const char *special)
{
    while (*text) {
        size_t plain = strcspn(text, special);
        text_add_printable_bytes(out, text, plain);
        text += plain;
        if (*text)
            text_format(out, "%%%02X", (unsigned char)*text++);
    }
}

static void add_position(Text *out, Location location)
{
    text_add(out, "file=");
    add_encoded(out, wording_path(location.file), SPECIAL_IN_PROPERTY);
    text_format(out, ",line=%u,endLine=%u,", location.start.line, location.end.line);
    /* GitHub takes columns only within one line. */
    if (location.start.line == location.end.line)
        text_format(out, "col=%u,endColumn=%u,", location.start.column, location.end.column);
}

void report_annotations(Text *out, const AuditResult *result)
{
    Arena scratch = {0};
    Entries entries = entries_of(&scratch, result);
    EACH (entry, entries) {
        if (!entry->blocks)
            continue;
        text_add(out, entry_kind_fails(entry->kind) ? "::error " : "::warning ");
        if (entry->location.file)
            add_position(out, entry->location);
        text_format(out, "title=specmut%%3A %s::", entry_kind_name(entry->kind));
        add_encoded(out, entry_message(&scratch, entry), SPECIAL_IN_DATA);
        text_add_char(out, '\n');
    }
    arena_free(&scratch);
}
