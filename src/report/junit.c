/* JUnit XML: a test suite for each domain, and a test case for each mutant or listed site. A case
 * passes if it was killed, and fails or errs exactly if it blocks exit 0. */
#include "report/entries.h"
#include "report/kinds.h"
#include "report/wording.h"

typedef enum CaseEnd { CASE_PASSED, CASE_FAILED, CASE_ERRED, CASE_SKIPPED, CASE_END_COUNT } CaseEnd;

static CaseEnd end_of(const Entry *entry)
{
    if (entry->blocks)
        return entry_kind_fails(entry->kind) ? CASE_FAILED : CASE_ERRED;
    return entry->kind == ENTRY_KILLED ? CASE_PASSED : CASE_SKIPPED;
}

static const char *reference_for(char character)
{
    switch (character) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    default:
        return "&#10;";
    }
}

/* XML has no way to write most controls, nor U+FFFE and U+FFFF, so those are spelled out. */
static void add_escaped(Text *out, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "<>&\"\n\xef");
        text_add_printable_bytes(out, text, plain);
        text += plain;
        if (string_starts_with(text, "\xef\xbf\xbe") || string_starts_with(text, "\xef\xbf\xbf")) {
            text_format(out, "\\u{%x}", utf8_next(&text));
        } else if (*text == '\xef') {
            size_t width = utf8_width(text, strnlen(text, 3)) ? 3 : 1;
            text_add_printable_bytes(out, text, width);
            text += width;
        } else if (*text) {
            text_add(out, reference_for(*text++));
        }
    }
}

static void add_attribute(Text *out, const char *name, const char *value)
{
    text_add_char(out, ' ');
    text_add(out, name);
    text_add(out, "=\"");
    add_escaped(out, value);
    text_add_char(out, '"');
}

static void open_suite(Text *out, const char *element, const char *name, Entries entries)
{
    uint32_t counts[CASE_END_COUNT] = {0};
    EACH (entry, entries)
        counts[end_of(entry)]++;
    text_add(out, element);
    add_attribute(out, "name", name);
    text_format(out, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"0\">\n",
                entries.count, counts[CASE_FAILED], counts[CASE_ERRED], counts[CASE_SKIPPED]);
}

static void add_end(Text *out, Arena *scratch, const Entry *entry, CaseEnd end)
{
    const char *element = end == CASE_FAILED ? "failure" : end == CASE_ERRED ? "error" : "skipped";
    const char *kind = entry_kind_name(entry->kind);
    text_format(out, "      <%s", element);
    if (end != CASE_SKIPPED)
        add_attribute(out, "type", kind);
    add_attribute(out, "message", arena_format(scratch, "%s: %s", kind, entry->text));
    text_add_char(out, '>');
    add_escaped(out, entry_message(scratch, entry));
    text_format(out, "</%s>\n", element);
}

static void add_case(Text *out, Arena *scratch, const Entry *entry)
{
    text_add(out, "    <testcase");
    add_attribute(out, "classname",
                  entry->kind == ENTRY_REJECTED ? entry_kind_name(entry->kind) : entry->class);
    add_attribute(out, "name", entry->id);
    if (entry->location.file) {
        add_attribute(out, "file", wording_path(entry->location.file));
        text_format(out, " line=\"%u\"", entry->location.start.line);
    }
    if (end_of(entry) == CASE_PASSED) {
        text_add(out, " time=\"0\"/>\n");
        return;
    }
    text_add(out, " time=\"0\">\n");
    ArenaMark mark = arena_mark(scratch);
    add_end(out, scratch, entry, end_of(entry));
    arena_rewind(scratch, mark);
    text_add(out, "    </testcase>\n");
}

static int compare_domains(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const Entry *)left)->domain, ((const Entry *)right)->domain);
}

/* A site that has no mutant is a case only if it blocks, or would but for an excuse. */
static Entries cases_of(Arena *arena, const AuditResult *result)
{
    Entries entries = entries_of(arena, result), cases = {0};
    EACH (entry, entries)
        if (entry->kind != ENTRY_OUT_OF_SCOPE &&
            (entry->mutant || entry->blocks || entry->kind == ENTRY_UNAVAILABLE))
            PUSH(arena, cases, *entry);
    SORT(cases, compare_domains, NULL);
    return cases;
}

void junit_render(Text *out, const AuditResult *result)
{
    Arena scratch = {0};
    Entries cases = cases_of(&scratch, result);
    Text name = {.arena = &scratch};
    text_add(&name, "mutation audit of ");
    wording_subject(&name, result);
    text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_suite(out, "<testsuites", text_string(&name), cases);
    for (uint32_t start = 0; start < cases.count;) {
        Entries suite = {cases.items + start, .count = 0};
        while (start < cases.count && !compare_domains(suite.items, &cases.items[start], NULL))
            start++;
        suite.count = (uint32_t)(cases.items + start - suite.items);
        open_suite(out, "  <testsuite", suite.items->domain, suite);
        EACH (entry, suite)
            add_case(out, &scratch, entry);
        text_add(out, "  </testsuite>\n");
    }
    text_add(out, "</testsuites>\n");
    arena_free(&scratch);
}
