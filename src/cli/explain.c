#include "audit/direct.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/request.h"
#include "report/report.h"

#include <string.h>

static bool has_id(void *id, const Site *site)
{
    return string_equal(site->id, *(const char **)id);
}

static bool explain_listed_site(Cli *cli, const Site *site)
{
    Location location = location_of(site->span);
    return cli_print_line(cli, "%s %s (%s): %s",
                          site->kind == SITE_UNAVAILABLE ? "unavailable" : "unmutated", site->id,
                          site->reason, site->unaudited) &&
           (!location.file || cli_print_line(cli, "at %s:%u:%u", location.file, location.start.line,
                                             location.start.column)) &&
           cli_print_line(
               cli, "This site has no mutant. It blocks exit 0%s, unless you give `--allow %s`.",
               site->kind == SITE_UNAVAILABLE ? "" : " only under `--fail-on-unmutated`",
               site->reason);
}

/* The diff quotes the user's file, so each line is made printable by itself. */
static void add_diff(Text *out, const Spec *spec, const Site *site)
{
    Arena *arena = out->arena;
    const char *diff = source_edits_diff(arena, mutant_source_edits(arena, spec, site));
    while (*diff) {
        size_t length = strcspn(diff, "\n");
        bool ends_with_return = length && diff[length - 1] == '\r';
        text_add_printable(out, arena_substring(arena, diff, length - ends_with_return));
        text_add_char(out, '\n');
        diff += length + (diff[length] == '\n');
    }
    text_add_char(out, '\n');
}

bool command_explain(Cli *cli)
{
    AuditRequest request;
    const char *id = cli->arguments.operands.items[0];
    const Site *site = request_load(cli, &request) ? input_site(cli, request.spec, id) : NULL;
    if (!site)
        return false;
    if (site->kind != SITE_MUTANT)
        return explain_listed_site(cli, site);
    /* With the fourteen selected too, the baseline is that of a whole audit (A19). */
    request.classes = request_classes(cli->arena, (Strings){0}, site->class);
    request.shows_catches = true;
    Audit *audit = audit_plan(cli->arena, request);
    audit_narrow(audit, id, has_id, (void *)&id);
    audit_prepare(audit);
    AuditRefusal refusal = {.failure.arena = cli->arena};
    bool is_scored = audit_directly(audit, (DirectRoute){0}, &refusal);
    audit_close(audit);
    if (!is_scored)
        return outputs_refuse(cli, &refusal);
    audit->result->scored_suite = cli_text(cli, OPTION_SUITE);
    Text text = {.arena = cli->arena};
    add_diff(&text, request.spec, site);
    report_explanation(&text, audit->result, audit->result->mutants.items);
    return cli_print(cli, &text);
}
