#include "cli/commands.h"
#include "cli/outputs.h"
#include "report/report.h"

bool command_merge(Cli *cli)
{
    if (!outputs_check(cli))
        return false;
    Failure failure = {.arena = cli->arena};
    const AuditResult *merged = report_merge(cli->arena, cli->arguments.operands, &failure);
    if (!merged)
        return cli_stop_file(cli, &failure);
    AuditResult result = *merged;
    return outputs_write(cli, &result) && outputs_judge(cli, &result);
}
