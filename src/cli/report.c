#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/records.h"

static bool refuse(Cli *cli, const Failure *failure)
{
    return cli_stop(cli, EXIT_USAGE, "%s; mend that and run `specmut report` again",
                    failure->message);
}

static bool check_conversion(Cli *cli)
{
    const char *runner = cli_text(cli, OPTION_RUNNER_LABEL);
    if (runner && !runner_label_is_valid(runner))
        return cli_stop_usage(cli, "`--runner` takes NAME@VERSION with no space or `;`, not `%s`",
                              runner);
    return cli_require(cli, OPTION_RESULTS, OPTION_IMPLEMENTATION) &&
           cli_require(cli, OPTION_RESULTS, OPTION_REPORT_OUT) &&
           cli_forbid(cli, OPTION_EXECUTION_CONTEXT, "--results") &&
           cli_require(cli, OPTION_KNOWN_FAILING, OPTION_EXECUTION_CONTEXT_OUT) &&
           cli_require(cli, OPTION_EXECUTION_CONTEXT_OUT, OPTION_IMPLEMENTATION_BUILD) &&
           cli_require(cli, OPTION_IMPLEMENTATION_BUILD, OPTION_EXECUTION_CONTEXT_OUT);
}

static bool check_options(Cli *cli)
{
    if (!cli_has(cli, OPTION_SUITE))
        return cli_stop_usage(cli, "`report` needs the `--suite` that was run");
    if (cli_has(cli, OPTION_RESULTS) == cli_has(cli, OPTION_OBSERVED_REPORT))
        return cli_stop_usage(cli, "`report` needs one of `--results` and `--observed-report`");
    if (!records_options_check(cli))
        return false;
    if (cli_has(cli, OPTION_RESULTS))
        return check_conversion(cli);
    return cli_require(cli, OPTION_OBSERVED_REPORT, OPTION_KNOWN_FAILING) &&
           cli_forbid(cli, OPTION_REPORT_OUT, "--observed-report") &&
           cli_forbid(cli, OPTION_IMPLEMENTATION, "--observed-report") &&
           cli_forbid(cli, OPTION_RUNNER_LABEL, "--observed-report");
}

static bool convert_results(Cli *cli, const Suite *suite, const KnownFailures *known)
{
    Failure failure = {.arena = cli->arena};
    JsonFile results;
    RunReport report;
    if (!json_read_file(cli->arena, cli_text(cli, OPTION_RESULTS), &results, &failure) ||
        !run_report_from_results(cli->arena, &results, suite, cli_text(cli, OPTION_IMPLEMENTATION),
                                 cli_text(cli, OPTION_RUNNER_LABEL), &report, &failure))
        return refuse(cli, &failure);
    return records_write(cli, &report, known, cli_text(cli, OPTION_IMPLEMENTATION_BUILD)) &&
           cli_print_line(cli, "%u result(s) of %s, execution %s, written to %s",
                          report.outcomes.count, report.implementation,
                          execution_status(report.outcomes), cli_text(cli, OPTION_REPORT_OUT));
}

/* A70. */
static bool account_for_report(Cli *cli, const Suite *suite, const KnownFailures *known)
{
    RunReport report;
    const char *build = NULL;
    if (!records_read(cli, EXIT_USAGE, &report, &build))
        return false;
    Failure failure = {.arena = cli->arena};
    if (!run_report_tie(cli->arena, &report, suite, &failure))
        return refuse(cli, &failure);
    return records_write_accounting(cli, &report, known, build) &&
           cli_print_line(cli, "%u known and %u unexpected failure(s) of %s, written to %s",
                          known->failures.count,
                          known_failures_unexpected(cli->arena, known, report.outcomes).count,
                          report.implementation, cli_text(cli, OPTION_ACCOUNTING_OUT));
}

bool command_report(Cli *cli)
{
    const KnownFailures *known = NULL;
    if (!check_options(cli) || !input_known_failures(cli, &known))
        return false;
    Failure failure = {.arena = cli->arena};
    const Suite *suite = suite_read_file(cli->arena, cli_text(cli, OPTION_SUITE), &failure);
    if (!suite)
        return refuse(cli, &failure);
    return cli_has(cli, OPTION_RESULTS) ? convert_results(cli, suite, known)
                                        : account_for_report(cli, suite, known);
}
