#include "audit/written.h"
#include "base/file.h"
#include "cli/commands.h"
#include "cli/inputs.h"

static void print_piece(void *context, const char *bytes, size_t length)
{
    Cli *cli = context;
    if (cli->status == EXIT_CLEAN)
        cli_print(cli, &(Text){.bytes = (char *)bytes, .length = length});
}

bool command_synthesize(Cli *cli)
{
    const Spec *spec = input_spec(cli);
    const Synthesis *synthesis = spec ? input_synthesis(cli, spec) : NULL;
    if (!synthesis)
        return false;
    Suite suite = synthesis->suite;
    suite_bind_model(cli->arena, &suite, &(Model){.spec = spec});
    Stream stream = suite_stream(cli->arena, &suite, cli_number(cli, OPTION_MAX_SUITE_VERSION, 0));
    const char *out = cli_text(cli, OPTION_OUT);
    if (!out) {
        stream.pour(stream.context, (Sink){print_piece, cli});
        return cli->status == EXIT_CLEAN;
    }
    Failure failure = {.arena = cli->arena};
    return (file_replace_stream(out, stream, &failure) || cli_stop_file(cli, &failure)) &&
           cli_print_line(
               cli, "%s %s — %u scenario(s), %u refusal(s), ess-conformance/%u, written to %s",
               spec->system, spec->version, suite.scenarios.count, synthesis->refusals.count,
               suite.version, out);
}
