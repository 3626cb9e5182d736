#include "cli/records.h"

#include "base/file.h"
#include "cli/inputs.h"

bool records_options_check(Cli *cli)
{
    const char *accounting = cli_text(cli, OPTION_ACCOUNTING_OUT);
    if (accounting && file_kind_unfollowed(accounting) != FILE_MISSING)
        return cli_stop(cli, EXIT_USAGE,
                        "%s exists, and an accounting is always a new file; run again with another "
                        "`--accounting-out`",
                        accounting);
    return cli_require(cli, OPTION_KNOWN_FAILING, OPTION_ACCOUNTING_OUT) &&
           cli_require(cli, OPTION_ACCOUNTING_OUT, OPTION_KNOWN_FAILING) &&
           cli_require(cli, OPTION_EXECUTION_CONTEXT_OUT, OPTION_REPORT_OUT);
}

bool records_write_accounting(Cli *cli, const RunReport *report, const KnownFailures *known,
                              const char *build)
{
    Failure failure = {.arena = cli->arena};
    Text accounting = {.arena = cli->arena};
    if (!accounting_write(&accounting, known, report, build, &failure))
        return cli_stop_declaration(cli, failure.message);
    return file_create(cli_text(cli, OPTION_ACCOUNTING_OUT), accounting.bytes, accounting.length,
                       &failure) ||
           cli_stop_file(cli, &failure);
}

bool records_write(Cli *cli, RunReport *report, const KnownFailures *known, const char *build)
{
    Text text = {.arena = cli->arena};
    run_report_write(&text, report);
    if (known && !records_write_accounting(cli, report, known, build))
        return false;
    if (cli_has(cli, OPTION_REPORT_OUT) &&
        !cli_write_file(cli, cli_text(cli, OPTION_REPORT_OUT), &text))
        return false;
    if (!cli_has(cli, OPTION_EXECUTION_CONTEXT_OUT))
        return true;
    Text context = {.arena = cli->arena};
    execution_context_write(&context, report, build);
    return cli_write_file(cli, cli_text(cli, OPTION_EXECUTION_CONTEXT_OUT), &context);
}

bool records_read(Cli *cli, ExitStatus status, RunReport *report, const char **build)
{
    if (!cli_has(cli, OPTION_OBSERVED_REPORT))
        return cli_stop_usage(cli, "`--observed-report` is missing");
    if (cli_has(cli, OPTION_EXECUTION_CONTEXT) == cli_has(cli, OPTION_IMPLEMENTATION_BUILD))
        return cli_stop_usage(
            cli, "name the build with one of `--execution-context` and `--implementation-build`");
    Failure failure = {.arena = cli->arena};
    JsonFile file;
    ExecutionContext context = {0};
    bool is_read =
        json_read_file(cli->arena, cli_text(cli, OPTION_OBSERVED_REPORT), &file, &failure) &&
        run_report_read(cli->arena, &file, report, &failure);
    if (is_read && cli_has(cli, OPTION_EXECUTION_CONTEXT))
        is_read =
            json_read_file(cli->arena, cli_text(cli, OPTION_EXECUTION_CONTEXT), &file, &failure) &&
            execution_context_read(&file, &context, &failure);
    else if (is_read)
        context = execution_context_of(report, cli_text(cli, OPTION_IMPLEMENTATION_BUILD));
    if (is_read && !execution_context_matches(&context, report, &failure))
        status = EXIT_USAGE;
    *build = context.build;
    return !failure.message || cli_stop(cli, status,
                                        "%s; run `specmut run --report-out FILE "
                                        "--execution-context-out FILE` for fresh ones",
                                        failure.message);
}
