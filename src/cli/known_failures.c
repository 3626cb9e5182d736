#include "base/file.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/records.h"

typedef struct Declaring {
    Cli *cli;
    const char *path;
    RunReport report;
    RunIdentity identity;
} Declaring;

static const char *text_or(const Cli *cli, OptionId option, const char *otherwise)
{
    return cli_has(cli, option) ? cli_text(cli, option) : otherwise;
}

static bool draft(Declaring *declaring)
{
    Cli *cli = declaring->cli;
    Strings failed = known_failures_unexpected(cli->arena, NULL, declaring->report.outcomes);
    if (!failed.count)
        return cli_stop(
            cli, EXIT_FAILED,
            "%s has no failed scenario to declare; run the audit without `--known-failing`",
            declaring->report.path);
    if (file_kind_unfollowed(declaring->path) != FILE_MISSING)
        return cli_stop(cli, EXIT_FAILED,
                        "%s exists, and is left alone; run `specmut known-failures rebind`, or "
                        "name a new file with `--known-failing`",
                        declaring->path);
    DeclaredFailures failures = {0};
    EACH (scenario, failed)
        PUSH(cli->arena, failures,
             (DeclaredFailure){*scenario, text_or(cli, OPTION_REASON, "TODO: say why it fails"),
                               text_or(cli, OPTION_TRACKING, "TODO: say where it is tracked")});
    Text text = {.arena = cli->arena};
    known_failures_write(&text, declaring->identity, failures);
    Failure failure = {.arena = cli->arena};
    if (!known_failures_parse(cli->arena, declaring->path, text_string(&text), text.length,
                              &failure) ||
        !file_create(declaring->path, text.bytes, text.length, &failure))
        return cli_stop_file(cli, &failure);
    return cli_print_line(
        cli, "declared %u failure(s) of %s in %s; give each its `reason` and `tracking`",
        failures.count, declaring->identity.implementation, declaring->path);
}

/* What keeps the declaration from describing the report, its bindings aside. */
static Strings differences(const Declaring *declaring, const KnownFailures *known)
{
    Arena *arena = declaring->cli->arena;
    Strings found = known_failures_broken_claims(arena, known, declaring->report.outcomes);
    Strings unexpected = known_failures_unexpected(arena, known, declaring->report.outcomes);
    EACH (scenario, unexpected)
        PUSH(
            arena, found,
            arena_format(arena, "`%s` failed, and %s does not declare it", *scenario, known->path));
    return found;
}

static void note_all(Strings problems)
{
    EACH (problem, problems)
        cli_note("%s", *problem);
}

static bool check_accounting(const Declaring *declaring, const KnownFailures *known)
{
    Cli *cli = declaring->cli;
    Failure failure = {.arena = cli->arena};
    JsonFile file;
    if (!cli_has(cli, OPTION_ACCOUNTING))
        return true;
    if (!json_read_file(cli->arena, cli_text(cli, OPTION_ACCOUNTING), &file, &failure))
        return cli_stop_file(cli, &failure);
    return accounting_check(cli->arena, &file, known, &declaring->report, declaring->identity.build,
                            &failure) ||
           cli_stop(cli, EXIT_USAGE, "%s; run `specmut report --observed-report` for a new one",
                    failure.message);
}

static bool check(const Declaring *declaring, const KnownFailures *known)
{
    Cli *cli = declaring->cli;
    Strings bindings = known_failures_broken_bindings(cli->arena, known, declaring->identity);
    Strings claims = differences(declaring, known);
    note_all(bindings);
    note_all(claims);
    if (claims.count)
        return cli_stop(cli, EXIT_USAGE,
                        "%s and %s differ in what fails; edit its `failures`, then run `specmut "
                        "known-failures rebind`",
                        known->path, declaring->report.path);
    if (bindings.count)
        return cli_stop(cli, EXIT_USAGE,
                        "%u binding(s) of %s broke, and the same scenarios still fail; run "
                        "`specmut known-failures rebind`",
                        bindings.count, known->path);
    return check_accounting(declaring, known) &&
           cli_print_line(cli, "%s holds: %u known failure(s) of %s", known->path,
                          known->failures.count, known->identity.implementation);
}

static bool rebind(const Declaring *declaring, const KnownFailures *known)
{
    Cli *cli = declaring->cli;
    Strings claims = differences(declaring, known);
    note_all(claims);
    if (claims.count)
        return cli_stop(cli, EXIT_USAGE,
                        "%s is left alone, since other scenarios fail now; edit its `failures` and "
                        "run `specmut known-failures rebind` again",
                        known->path);
    Strings moved = known_failures_broken_bindings(cli->arena, known, declaring->identity);
    Text text = {.arena = cli->arena};
    known_failures_write(&text, declaring->identity, known->failures);
    return (!moved.count || cli_write_file(cli, known->path, &text)) &&
           cli_print_line(cli, "moved %u binding(s) of %s; the same %u scenario(s) fail",
                          moved.count, known->path, known->failures.count);
}

bool command_known_failures(Cli *cli)
{
    const char *verb = cli->arguments.verb;
    bool drafts = string_equal(verb, "init");
    bool checks = string_equal(verb, "check");
    if (!drafts &&
        !(cli_forbid(cli, OPTION_REASON, verb) && cli_forbid(cli, OPTION_TRACKING, verb)))
        return false;
    if (!checks && !cli_forbid(cli, OPTION_ACCOUNTING, verb))
        return false;
    if (!cli_has(cli, OPTION_KNOWN_FAILING))
        PUSH(cli->arena, cli->arguments.values[OPTION_KNOWN_FAILING], "known-failures.json");
    Declaring declaring = {.cli = cli, .path = cli_text(cli, OPTION_KNOWN_FAILING)};
    const char *build = NULL;
    if (!records_read(cli, EXIT_FAILED, &declaring.report, &build))
        return false;
    declaring.identity = run_identity(&declaring.report, build);
    if (drafts)
        return draft(&declaring);
    const KnownFailures *known = NULL;
    return input_known_failures(cli, &known) &&
           (checks ? check(&declaring, known) : rebind(&declaring, known));
}
