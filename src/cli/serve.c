#include "target/serve.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/targets.h"
#include "target/interpreted.h"

static Target *open_served(Cli *cli)
{
    if (target_is(cli, "process")) {
        cli_stop_usage(cli, "`serve` is the adapter, so it cannot serve `--target process`");
        return NULL;
    }
    Target *built_in = target_built_in(cli, cli->arena);
    if (built_in)
        return cli_forbid(cli, OPTION_PATH, "--target") &&
                       cli_forbid(cli, OPTION_MUTANT, "--target")
                   ? built_in
                   : NULL;
    const Spec *spec = input_spec(cli);
    const Model *model = spec ? input_model(cli, spec) : NULL;
    return model ? interpreted_open(cli->arena, model, CHOICES_USUAL) : NULL;
}

bool command_serve(Cli *cli)
{
    Target *target = open_served(cli);
    if (!target)
        return false;
    Failure failure = {.arena = cli->arena};
    bool is_served = serve_target(target, stdin, stdout, &failure);
    if (target->ops->close)
        target->ops->close(target);
    return is_served ||
           cli_stop(cli, EXIT_FAILED,
                    "%s; run it as an adapter, after `specmut run --target process --`",
                    failure.message);
}
