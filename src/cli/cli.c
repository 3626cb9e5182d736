#include "cli/cli.h"

#include "base/file.h"
#include "base/threads.h"
#include "cli/configuration.h"
#include "cli/help.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool cli_has(const Cli *cli, OptionId option)
{
    return cli->arguments.values[option].count > 0;
}

const char *cli_text(const Cli *cli, OptionId option)
{
    return cli_has(cli, option) ? cli->arguments.values[option].items[0] : NULL;
}

Strings cli_values(const Cli *cli, OptionId option)
{
    return cli->arguments.values[option];
}

uint32_t cli_number(const Cli *cli, OptionId option, uint32_t otherwise)
{
    uint32_t number = otherwise;
    if (cli_has(cli, option))
        number_argument_parse(cli_text(cli, option), &number);
    return number;
}

unsigned cli_jobs(const Cli *cli)
{
    return cli_number(cli, OPTION_JOBS, threads_available());
}

bool cli_stop(Cli *cli, ExitStatus status, const char *format, ...)
{
    if (cli->status != EXIT_CLEAN)
        return false;
    va_list arguments;
    va_start(arguments, format);
    cli->status = status;
    cli->last_line = arena_vformat(cli->arena, format, arguments);
    va_end(arguments);
    return false;
}

bool cli_stop_usage(Cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *why = arena_vformat(cli->arena, format, arguments);
    va_end(arguments);
    if (!cli->arguments.has_subcommand)
        return cli_stop(cli, EXIT_USAGE, "%s; run `specmut --help`", why);
    return cli_stop(cli, EXIT_USAGE, "%s; run `specmut %s --help`", why,
                    subcommand_at(cli->arguments.subcommand)->name);
}

bool cli_stop_file(Cli *cli, const Failure *failure)
{
    return cli_stop(cli, EXIT_FAILED, "%s; mend that and run `specmut %s` again", failure->message,
                    subcommand_at(cli->arguments.subcommand)->name);
}

bool cli_forbid(Cli *cli, OptionId option, const char *other)
{
    if (cli->arguments.is_configured[option] && cli_has(cli, option)) {
        cli_note("note: `%s` in " CONFIGURATION_FILE " does not apply with `%s`",
                 option_at(option)->name, other);
        cli->arguments.values[option] = (Strings){0};
    }
    return !cli_has(cli, option) ||
           cli_stop_usage(cli, "`--%s` cannot be used with `%s`", option_at(option)->name, other);
}

bool cli_require(Cli *cli, OptionId option, OptionId needed)
{
    return !cli_has(cli, option) || cli_has(cli, needed) ||
           cli_stop_usage(cli, "`--%s` needs `--%s`", option_at(option)->name,
                          option_at(needed)->name);
}

bool cli_print(Cli *cli, const Text *text)
{
    if (!text->length)
        return true;
    if (fwrite(text->bytes, 1, text->length, stdout) == text->length && fflush(stdout) == 0)
        return true;
    return cli_stop(cli, EXIT_FAILED,
                    "cannot write to standard output: %s; run it again with output that can be "
                    "written",
                    strerror(errno));
}

__attribute__((format(printf, 2, 0))) static Text printable_line(Arena *arena, const char *format,
                                                                 va_list arguments)
{
    Text line = {.arena = arena};
    text_add_printable(&line, arena_vformat(arena, format, arguments));
    text_add_char(&line, '\n');
    return line;
}

bool cli_print_line(Cli *cli, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text line = printable_line(cli->arena, format, arguments);
    va_end(arguments);
    return cli_print(cli, &line);
}

void cli_note_text(const Text *text)
{
    /* A failed write to stderr leaves nowhere to say so. */
    if (text->length)
        (void)fwrite(text->bytes, 1, text->length, stderr);
}

void cli_note(const char *format, ...)
{
    Arena arena = {0};
    va_list arguments;
    va_start(arguments, format);
    Text line = printable_line(&arena, format, arguments);
    va_end(arguments);
    cli_note_text(&line);
    arena_free(&arena);
}

void cli_note_diags(Arena *arena, const Diags *diags)
{
    Text text = {.arena = arena};
    enum { MOST_SHOWN = 1000 };
    uint32_t shown = 0;
    EACH (diag, diags->list)
        if (shown++ < MOST_SHOWN)
            diag_render(&text, diag);
    if (shown > MOST_SHOWN)
        text_format(&text, "note: %u more are not shown\n", shown - MOST_SHOWN);
    cli_note_text(&text);
}

bool cli_write_file(Cli *cli, const char *path, const Text *text)
{
    Failure failure = {.arena = cli->arena};
    return file_replace(path, text->length ? text->bytes : "", text->length, &failure) ||
           cli_stop_file(cli, &failure);
}

static bool print_help(Cli *cli)
{
    Text help = {.arena = cli->arena};
    if (cli->arguments.has_subcommand)
        help_subcommand(&help, cli->arguments.subcommand);
    else
        help_overview(&help);
    return cli_print(cli, &help);
}

static bool dispatch(Cli *cli, Strings words)
{
    Failure failure = {.arena = cli->arena};
    if (!arguments_parse(cli->arena, words, &cli->arguments, &failure))
        return cli_stop_usage(cli, "%s", failure.message);
    if (cli->arguments.asks_help)
        return print_help(cli);
    if (cli->arguments.asks_version)
        return cli_print_line(cli, "specmut " SPECMUT_VERSION);
    return configuration_apply(cli) && subcommand_at(cli->arguments.subcommand)->run(cli);
}

ExitStatus cli_main(Arena *arena, Strings words)
{
    Cli cli = {.arena = arena};
    if (!dispatch(&cli, words))
        cli_note("specmut: %s", cli.last_line);
    return cli.status;
}
