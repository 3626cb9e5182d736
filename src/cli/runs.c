#include "gate/runs.h"
#include "cli/commands.h"

static bool list(Cli *cli, RunRecords runs)
{
    EACH (run, runs)
        cli_print_line(
            cli, "%s %s %s", run->id,
            run->is_alive ? arena_format(cli->arena, "running (pid %ld)", run->supervisor) : "dead",
            run->checkout ? run->checkout : "");
    if (!runs.count)
        cli_note("no run keeps copies in %s", runs_folder(cli->arena));
    return cli->status == EXIT_CLEAN;
}

static bool end_run(Cli *cli, RunRecords runs, const char *id)
{
    Failure failure = {.arena = cli->arena};
    EACH (run, runs)
        if (string_equal(run->id, id))
            return runs_kill(cli->arena, run, &failure)
                       ? cli_print_line(cli, "ended %s", id)
                       : cli_stop(cli, EXIT_FAILED, "%s; run `specmut runs clean`",
                                  failure.message);
    return cli_stop(cli, EXIT_FAILED, "there is no run `%s`; run `specmut runs list`", id);
}

bool command_runs(Cli *cli)
{
    const char *verb = cli->arguments.verb;
    Strings operands = cli->arguments.operands;
    bool kills = string_equal(verb, "kill");
    if (kills != (operands.count > 0))
        return cli_stop_usage(cli, "`runs %s` %s ID", verb, kills ? "needs an" : "takes no");
    Failure failure = {.arena = cli->arena};
    if (string_equal(verb, "clean")) {
        uint32_t removed = 0;
        return (runs_clean(cli->arena, &removed, &failure) || cli_stop_file(cli, &failure)) &&
               cli_print_line(cli, "removed the copies of %u dead run(s)", removed);
    }
    RunRecords runs = {0};
    if (!runs_list(cli->arena, &runs, &failure))
        return cli_stop_file(cli, &failure);
    return kills ? end_run(cli, runs, operands.items[0]) : list(cli, runs);
}
