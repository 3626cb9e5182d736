#include "audit/written.h"
#include "cli/commands.h"
#include "cli/inputs.h"

bool command_synthesize(Cli *cli)
{
    const Spec *spec = input_spec(cli);
    const Synthesis *synthesis = spec ? input_synthesis(cli, spec) : NULL;
    if (!synthesis)
        return false;
    Suite suite = synthesis->suite;
    WrittenSuite written = suite_write_for(cli->arena, &suite, &(Model){.spec = spec},
                                           cli_number(cli, OPTION_MAX_SUITE_VERSION, 0));
    const char *out = cli_text(cli, OPTION_OUT);
    if (!out)
        return cli_print(cli, &written.suite);
    return cli_write_file(cli, out, &written.suite) &&
           cli_print_line(
               cli, "%s %s — %u scenario(s), %u refusal(s), ess-conformance/%u, written to %s",
               spec->system, spec->version, suite.scenarios.count, synthesis->refusals.count,
               suite.version, out);
}
