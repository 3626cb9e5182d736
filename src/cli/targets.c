#include "cli/targets.h"

#include "base/file.h"
#include "base/sha256.h"
#include "target/process.h"

#include <string.h>

bool target_is(const Cli *cli, const char *name)
{
    return string_equal(cli_text(cli, OPTION_TARGET), name);
}

static bool is_users_own(const Cli *cli)
{
    return target_is(cli, "process") || cli_has(cli, OPTION_RUNNER);
}

bool target_options_check(Cli *cli)
{
    static const OptionId PROCESS_OPTIONS[] = {OPTION_TIMEOUT, OPTION_EVENTUAL_TIMEOUT,
                                               OPTION_TARGET_DIR, OPTION_IMPLEMENTATION_BUILD};
    if (target_is(cli, "process"))
        return cli->arguments.adapter.count ||
               cli_stop_usage(cli,
                              "`--target process` needs the adapter's command line after `--`");
    if (cli->arguments.adapter.count)
        return cli_stop_usage(cli, "the command line after `--` needs `--target process`");
    for (size_t i = 0; i < COUNT_OF(PROCESS_OPTIONS); i++) {
        OptionId option = PROCESS_OPTIONS[i];
        bool suits_runner = option == OPTION_TARGET_DIR || option == OPTION_IMPLEMENTATION_BUILD;
        if (cli_has(cli, option) && !(suits_runner && is_users_own(cli)))
            return cli_stop_usage(cli, "`--%s` needs `--target process`", option_at(option)->name);
    }
    return true;
}

Target *target_built_in(const Cli *cli, Arena *arena)
{
    if (target_is(cli, "billing"))
        return billing_open(arena);
    return target_is(cli, "oracle-fixture") ? oracle_fixture_open(arena) : NULL;
}

static Target *open_adapter(Cli *cli, Arena *arena, const Suite *suite, unsigned index,
                            unsigned count)
{
    Strings argv = cli->arguments.adapter;
    UNSHARE(arena, argv);
    PUSH(arena, argv, NULL);
    ProcessOptions options = {argv.items, cli_text(cli, OPTION_TARGET_DIR),
                              cli_number(cli, OPTION_TIMEOUT, 0), index, count};
    Failure failure = {.arena = cli->arena};
    Target *target = process_open(arena, CLONE(arena, ProcessOptions, &options), suite, &failure);
    bool is_one_string = cli->arguments.adapter.count == 1 && strchr(argv.items[0], ' ');
    if (!target)
        cli_stop(cli, EXIT_USAGE, "%s; %s", failure.message,
                 is_one_string
                     ? "no shell reads the adapter's command, so give it as separate words"
                     : "run the adapter by itself to see that it starts and answers");
    return target;
}

bool targets_open(Cli *cli, const Suite *suite, unsigned jobs, OpenTargets *open)
{
    bool is_process = target_is(cli, "process");
    if (!cli_has(cli, OPTION_TARGET) || target_is(cli, "interpreted"))
        jobs = 0;
    else if (is_process && !cli_has(cli, OPTION_JOBS))
        jobs = 1;
    *open = (OpenTargets){.arenas = NEW_ARRAY(cli->arena, Arena, jobs)};
    for (unsigned i = 0; i < jobs; i++) {
        Arena *arena = &open->arenas[i];
        Target *target =
            is_process ? open_adapter(cli, arena, suite, i, jobs) : target_built_in(cli, arena);
        if (!target) {
            arena_free(arena);
            return false;
        }
        PUSH(cli->arena, open->targets, target);
        const char *label = target_label(cli->arena, target);
        const char *first = target_label(cli->arena, open->targets.items[0]);
        if (!string_equal(label, first))
            return cli_stop(cli, EXIT_USAGE,
                            "one adapter is `%s` and another is `%s`; run again with `--jobs 1`",
                            first, label);
    }
    return true;
}

void targets_close(OpenTargets *open)
{
    for (uint32_t i = 0; i < open->targets.count; i++) {
        Target *target = open->targets.items[i];
        if (target->ops->close)
            target->ops->close(target);
        arena_free(&open->arenas[i]);
    }
    *open = (OpenTargets){0};
}

const char *target_build(Cli *cli, OptionId needed_by)
{
    if (is_users_own(cli))
        return cli_require(cli, needed_by, OPTION_IMPLEMENTATION_BUILD)
                   ? cli_text(cli, OPTION_IMPLEMENTATION_BUILD)
                   : NULL;
    Arena scratch = {0};
    Failure failure = {.arena = cli->arena};
    const char *path = path_of_executable(&scratch, &failure);
    size_t length = 0;
    const char *bytes =
        path ? file_read(&scratch, path, DOCUMENT_FILE_LIMIT, &length, &failure) : NULL;
    const char *build = bytes ? sha256_label(cli->arena, bytes, length) : NULL;
    arena_free(&scratch);
    if (!build)
        cli_stop_file(cli, &failure);
    return build;
}

int64_t target_eventual_timeout_ms(const Cli *cli)
{
    int64_t milliseconds = 0;
    if (!cli_has(cli, OPTION_EVENTUAL_TIMEOUT))
        return 0;
    thousandths_argument_parse(cli_text(cli, OPTION_EVENTUAL_TIMEOUT), &milliseconds);
    /* To the runner, 0 is the default. */
    return milliseconds ? milliseconds : 1;
}
