/* The audit as text, for a pipe or a terminal, and what `explain` says of one mutant. */
#include "report/entries.h"
#include "report/report.h"
#include "report/summary.h"
#include "report/wording.h"

#include <stdlib.h>

enum { ITEMS_IN_A_FINDING = 3, ITEMS_IN_AN_EXPLANATION = 10 };

#define BOLD "1"
#define FAINT "2"
#define RED "1;31"
#define GREEN "1;32"
#define YELLOW "1;33"

/* Words gather in `line`, and reach `out` only through `flush`, which makes them printable. */
typedef struct Page {
    Text *out;
    Text line;
    const AuditResult *result;
    TextStyle style;
} Page;

static void flush(Page *page, const char *colour)
{
    bool is_painted = colour && page->style.has_colour;
    if (is_painted)
        text_format(page->out, "\x1b[%sm", colour);
    text_add_printable(page->out, text_string(&page->line));
    if (is_painted)
        text_add(page->out, "\x1b[0m");
    page->line.length = 0;
}

static void end_line(Page *page, const char *colour)
{
    flush(page, colour);
    text_add_char(page->out, '\n');
}

static const char *verdict_colour(Verdict verdict)
{
    switch (verdict) {
    case VERDICT_KILLED:
        return GREEN;
    case VERDICT_SURVIVED:
        return RED;
    case VERDICT_INCONCLUSIVE:
    case VERDICT_UNWITNESSED:
        return YELLOW;
    case VERDICT_STILLBORN:
    case VERDICT_EQUIVALENT:
    case VERDICT_OUT_OF_SCOPE:
        return FAINT;
    }
    abort();
}

static void add_position(Page *page, Location location)
{
    if (!location.file)
        return;
    wording_location(&page->line, location);
    text_add(&page->line, ": ");
    flush(page, BOLD);
}

static void add_verdict_and_id(Page *page, const MutantResult *mutant)
{
    text_add(&page->line, mutant->verdict == VERDICT_OUT_OF_SCOPE ? "out of scope"
                                                                  : verdict_name(mutant->verdict));
    flush(page, verdict_colour(mutant->verdict));
    text_add_char(&page->line, ' ');
    text_add(&page->line, mutant->id);
}

static void add_mutants(Page *page, Verdict verdict)
{
    EACH (mutant, page->result->mutants) {
        if (mutant->verdict != verdict)
            continue;
        add_verdict_and_id(page, mutant);
        text_add(&page->line, ": ");
        wording_change_and_tail(&page->line, mutant);
        end_line(page, NULL);
    }
}

static void add_sites(Page *page, ListedSites sites)
{
    EACH (site, sites) {
        bool blocks = listed_site_blocks(site);
        if (page->style.is_terminal && blocks)
            add_position(page, site->location);
        wording_listed_site(&page->line, site);
        end_line(page, blocks ? NULL : FAINT);
    }
}

static void add_baseline(Page *page)
{
    EACH (known, page->result->known_failures) {
        text_format(&page->line,
                    "known failure %s: declared to fail, so it never kills — %s (tracking %s)",
                    known->scenario, known->reason, known->tracking);
        end_line(page, NULL);
    }
    EACH (entry, page->result->not_scored) {
        text_format(&page->line, "not scored %s: the baseline's run reported it %s",
                    entry->scenario, status_name(entry->status));
        end_line(page, NULL);
    }
}

static const Verdict OPEN_VERDICTS[] = {VERDICT_SURVIVED, VERDICT_UNWITNESSED,
                                        VERDICT_INCONCLUSIVE};

static void add_every_line(Page *page)
{
    for (size_t i = 0; i < COUNT_OF(OPEN_VERDICTS); i++)
        add_mutants(page, OPEN_VERDICTS[i]);
    add_sites(page, page->result->unavailable);
    add_mutants(page, VERDICT_EQUIVALENT);
    add_mutants(page, VERDICT_STILLBORN);
    add_sites(page, page->result->unmutated);
    add_mutants(page, VERDICT_KILLED);
}

/* What matters most comes last, where the prompt leaves it in view. */
static void add_folded_lines(Page *page)
{
    add_sites(page, page->result->unmutated);
    add_mutants(page, VERDICT_STILLBORN);
    add_mutants(page, VERDICT_EQUIVALENT);
    add_sites(page, page->result->unavailable);
    text_format(&page->line, "%u killed", audit_counts(page->result).by_verdict[VERDICT_KILLED]);
    flush(page, GREEN);
    text_add(&page->line, " (pipe the output to list them)");
    end_line(page, NULL);
}

static void add_finding(Page *page, const MutantResult *mutant, uint32_t room)
{
    Arena scratch = {0};
    add_position(page, mutant->location);
    add_verdict_and_id(page, mutant);
    end_line(page, NULL);
    text_format(&page->line, "  change: %s", mutant->change);
    end_line(page, NULL);
    notes_write(page->out, notes_of_mutant(&scratch, mutant), room);
    arena_free(&scratch);
}

static void add_findings(Page *page, Verdict verdict)
{
    EACH (mutant, page->result->mutants) {
        if (mutant->verdict != verdict)
            continue;
        end_line(page, NULL);
        /* A line that starts with a verdict is A73's, and scripts count those. */
        if (!mutant->location.file)
            text_add(&page->line, "finding: ");
        add_finding(page, mutant, ITEMS_IN_A_FINDING);
    }
}

static void add_accepted_sites(Page *page, ListedSites sites)
{
    EACH (site, sites) {
        if (!site->accepted.kind)
            continue;
        text_format(&page->line, "accepted %s (%s): %s", site->id, site->accepted.kind,
                    site->accepted.reason);
        end_line(page, NULL);
    }
}

static void add_conditions(Page *page)
{
    size_t before = page->out->length;
    end_line(page, NULL);
    Strings conditions = wording_conditions(page->line.arena, page->result);
    EACH (condition, conditions) {
        text_add(&page->line, *condition);
        end_line(page, NULL);
    }
    EACH (mutant, page->result->mutants) {
        if (mutant->verdict != VERDICT_KILLED || !mutant->disagreements.count)
            continue;
        text_format(&page->line, "target disagrees under %s: ", mutant->id);
        wording_list(&page->line, mutant->disagreements, ITEMS_IN_A_FINDING);
        end_line(page, YELLOW);
    }
    add_accepted_sites(page, page->result->unavailable);
    add_accepted_sites(page, page->result->unmutated);
    EACH (entry, page->result->rejected_entries) {
        text_format(&page->line, "rejected entry %s (%s): %s", entry->id, entry->problem,
                    entry->detail);
        end_line(page, RED);
    }
    if (page->out->length == before + 1)
        page->out->length = before;
}

static size_t name_width(SummaryRows rows, size_t width)
{
    EACH (row, rows) {
        size_t length = utf8_count(row->name, strlen(row->name));
        width = length > width ? length : width;
    }
    return width;
}

typedef struct Table {
    const Summary *summary;
    size_t name_width;
} Table;

/* With no counts, the headings. */
static void add_row(Page *page, Table table, const char *name, const uint32_t *counts)
{
    size_t padding = table.name_width - utf8_count(name, strlen(name));
    text_format(&page->line, "%s%*s", name, (int)padding, "");
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        const char *heading = tally_name(tally);
        if (!summary_shows(table.summary, tally))
            continue;
        if (counts)
            text_format(&page->line, " %*u", (int)strlen(heading) + 1, counts[tally]);
        else
            text_format(&page->line, "  %s", heading);
    }
    end_line(page, !counts ? BOLD : counts[TALLY_SURVIVED] ? RED : NULL);
}

static void add_section(Page *page, Table table, const char *heading, SummaryRows rows)
{
    end_line(page, NULL);
    add_row(page, table, heading, NULL);
    EACH (row, rows)
        add_row(page, table, row->name, row->counts);
}

static void add_summary_table(Page *page)
{
    Summary summary = summary_of(page->line.arena, page->result);
    if (!summary.total.counts[TALLY_MUTANTS])
        return;
    Table table = {&summary,
                   name_width(summary.domains, name_width(summary.classes, strlen("domain")))};
    add_section(page, table, "domain", summary.domains);
    add_section(page, table, "class", summary.classes);
    add_row(page, table, summary.total.name, summary.total.counts);
}

void report_text(Text *out, const AuditResult *result, TextStyle style)
{
    Arena scratch = {0};
    Page page = {out, {.arena = &scratch}, result, style};
    wording_summary(&page.line, result);
    end_line(&page, BOLD);
    add_baseline(&page);
    add_mutants(&page, VERDICT_OUT_OF_SCOPE);
    if (style.is_terminal)
        add_folded_lines(&page);
    else
        add_every_line(&page);
    for (size_t i = 0; i < COUNT_OF(OPEN_VERDICTS); i++)
        add_findings(&page, OPEN_VERDICTS[i]);
    add_conditions(&page);
    add_summary_table(&page);
    arena_free(&scratch);
}

void report_explanation(Text *out, const AuditResult *result, const MutantResult *mutant)
{
    Page page = {out, {.arena = out->arena}, result, {0}};
    add_finding(&page, mutant, ITEMS_IN_AN_EXPLANATION);
    end_line(&page, NULL);
    text_add(&page.line, entry_kind_meaning(entry_kind_of(mutant)));
    if (!mutant_blocks(mutant))
        text_add(&page.line, " There is nothing to do.");
    end_line(&page, NULL);
}
