#include "cli/outputs.h"

#include "base/file.h"
#include "base/yaml.h"
#include "cli/inputs.h"
#include "report/report.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct ReportFile {
    const ReportKind *kind; /* NULL for `--report-out` */
    const char *path;
} ReportFile;

typedef LIST(ReportFile) ReportFiles;

static ReportFiles report_files(const Cli *cli)
{
    ReportFiles files = {0};
    if (cli_has(cli, OPTION_REPORT_OUT))
        PUSH(cli->arena, files, (ReportFile){NULL, cli_text(cli, OPTION_REPORT_OUT)});
    Strings pairs = cli_values(cli, OPTION_REPORT);
    EACH (pair, pairs) {
        const char *kind = NULL;
        const char *path = NULL;
        pair_argument_parse(cli->arena, *pair, &kind, &path);
        PUSH(cli->arena, files, (ReportFile){report_kind_find(kind), path});
    }
    return files;
}

bool outputs_are_text(const Cli *cli)
{
    return !cli_has(cli, OPTION_FORMAT) || string_equal(cli_text(cli, OPTION_FORMAT), "text");
}

OutputNeeds outputs_needs(const Cli *cli)
{
    ReportFiles files = report_files(cli);
    OutputNeeds needs = {.digest = files.count || !outputs_are_text(cli),
                         .catches = cli_has(cli, OPTION_REPORT)};
    EACH (file, files)
        needs.source |= file->kind && file->kind->shows_source;
    return needs;
}

bool outputs_check(Cli *cli)
{
    ReportFiles files = report_files(cli);
    Strings paths = {0};
    Failure failure = {.arena = cli->arena};
    EACH (file, files) {
        if (strings_contain(paths, file->path))
            return cli_stop_usage(cli, "two reports would be written to %s", file->path);
        PUSH(cli->arena, paths, file->path);
        const char *parent = path_parent(cli->arena, file->path);
        if (file_kind(parent) != FILE_FOLDER)
            fail_with(&failure, "cannot write %s: %s is not a folder", file->path, parent);
    }
    return !failure.message || cli_stop_file(cli, &failure);
}

bool outputs_print_document(Cli *cli, const Value *document)
{
    Text text = {.arena = cli->arena};
    if (string_equal(cli_text(cli, OPTION_FORMAT), "yaml"))
        yaml_write(&text, document);
    else
        json_write(&text, document, JSON_CANONICAL);
    return cli_print(cli, &text);
}

static bool write_report(Cli *cli, ReportFile file, const AuditResult *result)
{
    Arena arena = {0};
    Text text = {.arena = &arena};
    if (file.kind)
        file.kind->render(&text, result);
    else
        json_write(&text, report_mutation_document(&arena, result), JSON_CANONICAL);
    bool is_written = cli_write_file(cli, file.path, &text);
    arena_free(&arena);
    return is_written;
}

static bool print_result(Cli *cli, const AuditResult *result)
{
    if (!outputs_are_text(cli))
        return outputs_print_document(cli, report_mutation_document(cli->arena, result));
    const char *no_colour = getenv("NO_COLOR");
    TextStyle style = {.is_terminal = isatty(STDOUT_FILENO)};
    style.has_colour =
        style.is_terminal && !(no_colour && *no_colour) && !string_equal(getenv("TERM"), "dumb");
    Text text = {.arena = cli->arena};
    report_text(&text, result, style);
    return cli_print(cli, &text);
}

bool outputs_write(Cli *cli, AuditResult *result)
{
    Strings allowed = cli_values(cli, OPTION_ALLOW);
    UNSHARE(cli->arena, allowed);
    EACH (name, result->allowed)
        PUSH(cli->arena, allowed, *name);
    strings_sort_unique(&allowed);
    audit_allow(result, allowed);
    result->fails_on_unmutated |= cli_has(cli, OPTION_FAIL_ON_UNMUTATED);
    /* One output that cannot be written does not cost the others. */
    ReportFiles files = report_files(cli);
    EACH (file, files)
        write_report(cli, *file, result);
    print_result(cli, result);
    if (string_equal(getenv("GITHUB_ACTIONS"), "true")) {
        Text annotations = {.arena = cli->arena};
        report_annotations(&annotations, result);
        cli_note_text(&annotations);
    }
    return cli->status == EXIT_CLEAN;
}

bool outputs_judge(Cli *cli, const AuditResult *result)
{
    const char *why = NULL;
    Standing standing = audit_standing(cli->arena, result, cli_text(cli, OPTION_PATH), &why);
    return standing == STANDING_CLEAN ||
           cli_stop(cli, standing == STANDING_FAILED ? EXIT_FAILED : EXIT_INCOMPLETE, "%s", why);
}

bool outputs_refuse(Cli *cli, const AuditRefusal *refusal)
{
    const char *message = refusal->failure.message;
    switch (refusal->stop) {
    case STOP_UNUSABLE_FILE:
        return cli_stop_file(cli, &refusal->failure);
    case STOP_DECLARATION:
        return cli_stop_declaration(cli, message);
    case STOP_MISWIRED_RUNNER:
        return cli_stop(cli, EXIT_FAILED,
                        "%s; have it run $SPECMUT_SUITE and write its report to $ESS_REPORT_OUT",
                        message);
    case STOP_RED_BASELINE:
        cli_note("refusal[ESS-MUTATE-001]: %s", message);
        EACH (red, refusal->scenarios)
            cli_note("  %s", red->scenario);
        return cli_stop(cli, EXIT_INCOMPLETE,
                        "the baseline is red; run `specmut run` on the same target to see why, or "
                        "declare the failures with `specmut known-failures init`");
    case STOP_NOTHING_SCORED:
        cli_note("nothing scored: %s", message);
        EACH (outcome, refusal->scenarios)
            cli_note("  %s (%s)", outcome->scenario, status_name(outcome->status));
        return cli_stop(
            cli, EXIT_INCOMPLETE,
            "no baseline scenario passed; run `specmut run` on the same target to see why");
    }
    abort();
}
