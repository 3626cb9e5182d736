#include "cli/commands.h"
#include "cli/inputs.h"
#include "model/print.h"

static uint32_t count_declarations(const Spec *spec)
{
    return spec->types.count + spec->entities.count + spec->commands.count + spec->events.count +
           spec->errors.count + spec->views.count + spec->actors.count;
}

bool command_compile(Cli *cli)
{
    const Spec *spec = input_spec(cli);
    if (!spec)
        return false;
    Text model = {.arena = cli->arena};
    model_write(&model, &(Model){.spec = spec});
    text_add_char(&model, '\n');
    const char *out = cli_text(cli, OPTION_OUT);
    if (!out)
        return cli_print(cli, &model);
    return cli_write_file(cli, out, &model) &&
           cli_print_line(cli, "%s %s — %u declaration(s), compiled to %s", spec->system,
                          spec->version, count_declarations(spec), out);
}
