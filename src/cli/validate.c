#include "cli/commands.h"
#include "cli/inputs.h"
#include "prove/prove.h"

bool command_validate(Cli *cli)
{
    const Spec *spec = input_spec(cli);
    if (!spec)
        return false;
    Diags warnings = {.arena = cli->arena};
    prove_warnings(spec, &warnings);
    prove_note_unsupported(spec, &warnings);
    cli_note_diags(cli->arena, &warnings);
    return cli_print_line(cli, "%s %s — %u file(s), valid", spec->system, spec->version,
                          spec->files.count);
}
