/* GitHub-flavoured Markdown, short enough for a pull request comment. */
#include "report/entries.h"
#include "report/kinds.h"
#include "report/summary.h"
#include "report/wording.h"

/* A comment holds 65,536 characters. */
enum { FINDINGS_ROOM = 40000, TABLE_ROOM = 15000, MOST_FINDINGS = 50 };

static void add_escaped(Text *out, const char *text, size_t length)
{
    Arena scratch = {0};
    Text printable = {.arena = &scratch};
    text_add_printable_bytes(&printable, text, length);
    const char *start = text_string(&printable);
    for (const char *next = start; *next; next++) {
        if (strchr("<>&", *next)) {
            text_add(out, *next == '<' ? "&lt;" : *next == '>' ? "&gt;" : "&amp;");
            continue;
        }
        /* Within a word `_` is no emphasis, and ids read better without the backslash. */
        bool joins_words = *next == '_' && next > start && is_ascii_alphanumeric(next[-1]) &&
                           is_ascii_alphanumeric(next[1]);
        if (strchr("\\`*_[]|~$#@!", *next) && !joins_words)
            text_add_char(out, '\\');
        text_add_char(out, *next);
    }
    arena_free(&scratch);
}

/* An element and not a code span, in which a table's `|` and a backtick cannot both be escaped. */
static void add_code(Text *out, const char *text, size_t length)
{
    text_add(out, "<code>");
    add_escaped(out, text, length);
    text_add(out, "</code>");
}

/* The backtick that ends a quotation: the first one that also ends a word. */
static const char *closing_backtick(const char *opening)
{
    const char *closing = strchr(opening + 1, '`');
    while (closing && !strchr(" ,;:.)", closing[1]))
        closing = strchr(closing + 1, '`');
    return closing;
}

/* Our sentences quote the specification in backticks. */
static void add_prose(Text *out, const char *text)
{
    for (;;) {
        const char *opening = strchr(text, '`');
        const char *closing = opening ? closing_backtick(opening) : NULL;
        if (!closing)
            break;
        add_escaped(out, text, (size_t)(opening - text));
        add_code(out, opening + 1, (size_t)(closing - opening - 1));
        text = closing + 1;
    }
    add_escaped(out, text, strlen(text));
}

static void add_finding(Text *out, Arena *scratch, const Entry *entry)
{
    text_format(out, "| **%s** | ", entry_kind_name(entry->kind));
    add_code(out, entry->id, strlen(entry->id));
    if (entry->location.file) {
        const char *place = arena_format(scratch, "%s:%u", wording_path(entry->location.file),
                                         entry->location.start.line);
        text_add(out, "<br>");
        add_code(out, place, strlen(place));
    }
    text_add(out, " | ");
    add_prose(out, entry->text);
    const MutantResult *mutant = entry->mutant;
    if (mutant && mutant->cause != CAUSE_NONE) {
        text_format(out, "<br>**%s**: ", cause_name(mutant->cause));
        add_prose(out, mutant->cause_detail ? mutant->cause_detail : cause_summary(mutant->cause));
    }
    text_add(out, " |\n");
}

static void add_findings(Text *out, Arena *scratch, const AuditResult *result)
{
    Entries entries = entries_of(scratch, result);
    Text rows = {.arena = scratch};
    uint32_t count = 0, shown = 0;
    EACH (entry, entries) {
        count += entry->blocks;
        if (!entry->blocks || shown + 1 != count || shown == MOST_FINDINGS)
            continue;
        size_t before = rows.length;
        add_finding(&rows, scratch, entry);
        if (rows.length > FINDINGS_ROOM)
            rows.length = before;
        else
            shown++;
    }
    if (!count)
        return;
    text_format(out, "\n### Needs attention (%u)\n\n", count);
    text_add(out, "| Verdict | Site | Change and remedy |\n|---|---|---|\n");
    text_add(out, text_string(&rows));
    if (shown < count)
        text_format(out, "\n%u more are in the text, HTML and detail reports.\n", count - shown);
}

static void add_row(Text *out, const Summary *summary, const SummaryRow *row, const char *emphasis)
{
    text_format(out, "| %s", emphasis);
    add_escaped(out, row->name, strlen(row->name));
    text_format(out, "%s |", emphasis);
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        if (summary_shows(summary, tally))
            text_format(out, " %u |", row->counts[tally]);
    text_add_char(out, '\n');
}

static void add_table(Text *out, const Summary *summary, const char *heading, SummaryRows rows)
{
    text_format(out, "\n### By %s\n\n| %s |", heading, heading);
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        if (summary_shows(summary, tally))
            text_format(out, " %s |", tally_name(tally));
    text_add(out, "\n|---|");
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        text_add(out, summary_shows(summary, tally) ? "--:|" : "");
    text_add_char(out, '\n');
    size_t start = out->length;
    uint32_t shown = 0;
    while (shown < rows.count && out->length - start < TABLE_ROOM)
        add_row(out, summary, &rows.items[shown++], "");
    if (shown < rows.count)
        text_format(out, "| and %u more |\n", rows.count - shown);
    add_row(out, summary, &summary->total, "**");
}

void markdown_render(Text *out, const AuditResult *result)
{
    Arena scratch = {0};
    Text subject = {.arena = &scratch}, line = {.arena = &scratch};
    wording_subject(&subject, result);
    wording_summary(&line, result);
    text_add(out, "## Mutation audit of ");
    add_prose(out, text_string(&subject));
    text_add(out, "\n\n");
    add_prose(out, wording_standing(&scratch, result));
    text_add(out, ".\n\n- ");
    add_prose(out, text_string(&line));
    Strings conditions = wording_conditions(&scratch, result);
    EACH (condition, conditions) {
        text_add(out, "\n- ");
        add_prose(out, *condition);
    }
    text_add_char(out, '\n');
    add_findings(out, &scratch, result);
    Summary summary = summary_of(&scratch, result);
    add_table(out, &summary, "domain", summary.domains);
    add_table(out, &summary, "class", summary.classes);
    arena_free(&scratch);
}
