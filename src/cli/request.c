#include "cli/request.h"

#include "cli/gating.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/targets.h"

/* A list of options ends with OPTION_COUNT. */
#define OPTION_LIST_OF(...) ((const OptionId[]){__VA_ARGS__, OPTION_COUNT})

#define SCORING_OPTIONS                                                                            \
    OPTION_REPORT_OUT, OPTION_REPORT, OPTION_ALLOW, OPTION_FAIL_ON_UNMUTATED,                      \
        OPTION_WRITE_SCENARIOS, OPTION_ACCEPTED, OPTION_GATE, OPTION_TESTS

/* What each route cannot honour. */
static const struct {
    OptionId route;
    const OptionId *refuses;
} ROUTES[] = {
    {OPTION_TARGET, (const OptionId[]){OPTION_COUNT}},
    {OPTION_EMIT, OPTION_LIST_OF(SCORING_OPTIONS, OPTION_SUITE, OPTION_SCENARIOS)},
    {OPTION_COLLECT,
     OPTION_LIST_OF(OPTION_SUITE, OPTION_SCENARIOS, OPTION_CLASS, OPTION_ONLY, OPTION_EXCLUDE,
                    OPTION_SHARD, OPTION_MAX_SUITE_VERSION, OPTION_WRITE_SCENARIOS, OPTION_CHANGED,
                    OPTION_GATE, OPTION_TESTS)},
    {OPTION_RUNNER, OPTION_LIST_OF(OPTION_SUITE)},
    {OPTION_LIST,
     OPTION_LIST_OF(SCORING_OPTIONS, OPTION_SUITE, OPTION_SCENARIOS, OPTION_KNOWN_FAILING)},
};

static bool forbid_all(Cli *cli, const OptionId *options, const char *other)
{
    for (; *options != OPTION_COUNT; options++)
        if (!cli_forbid(cli, *options, other))
            return false;
    return true;
}

static bool check_route(Cli *cli)
{
    const char *chosen = NULL;
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (!cli_has(cli, ROUTES[i].route))
            continue;
        if (chosen)
            return cli_stop_usage(cli, "`--%s` cannot be used with `%s`",
                                  option_at(ROUTES[i].route)->name, chosen);
        chosen = arena_format(cli->arena, "--%s", option_at(ROUTES[i].route)->name);
        if (!forbid_all(cli, ROUTES[i].refuses, chosen))
            return false;
    }
    return chosen || cli_has(cli, OPTION_SUITE) ||
           cli_stop_usage(
               cli, "`audit` needs one of `--target`, `--emit`, `--collect`, `--runner`, "
                    "`--suite` and `--list` (`--target interpreted` needs no implementation)");
}

/* A48 and A59. A process takes what the built-in targets refuse. */
static bool check_target(Cli *cli)
{
    if (cli_has(cli, OPTION_SUITE) &&
        !forbid_all(cli, OPTION_LIST_OF(OPTION_KNOWN_FAILING, OPTION_MAX_SUITE_VERSION), "--suite"))
        return false;
    if (!cli_has(cli, OPTION_TARGET))
        return true;
    const char *target = arena_format(cli->arena, "--target %s", cli_text(cli, OPTION_TARGET));
    if (target_is(cli, "process"))
        return cli_forbid(cli, OPTION_SUITE, target);
    if (!target_is(cli, "interpreted"))
        return forbid_all(cli, OPTION_LIST_OF(OPTION_SUITE, OPTION_SCENARIOS, OPTION_COMPONENT),
                          target);
    return cli_forbid(cli, OPTION_COMPONENT, target) &&
           (!cli_has(cli, OPTION_KNOWN_FAILING) ||
            cli_forbid(cli, OPTION_SCENARIOS, "--known-failing"));
}

bool request_options_check(Cli *cli)
{
    return check_route(cli) && check_target(cli) && cli_require(cli, OPTION_PACK, OPTION_EMIT) &&
           target_options_check(cli) && outputs_check(cli);
}

MutationClasses request_classes(Arena *arena, Strings names, const MutationClass *extra)
{
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++) {
        const MutationClass *class = mutation_class_at(i);
        bool is_named = strings_contain(names, "all") || strings_contain(names, class->name);
        if (class == extra || (names.count ? is_named : class->is_default))
            PUSH(arena, classes, class);
    }
    return classes;
}

bool request_load(Cli *cli, AuditRequest *request)
{
    OutputNeeds needs = outputs_needs(cli);
    /* An emission cannot know which reports its collection will be asked for. */
    bool emits = cli_has(cli, OPTION_EMIT);
    *request = (AuditRequest){
        .classes = request_classes(cli->arena, cli_values(cli, OPTION_CLASS), NULL),
        .max_version = cli_number(cli, OPTION_MAX_SUITE_VERSION, 0),
        .jobs = cli_jobs(cli),
        .forgoes_reuse = cli_has(cli, OPTION_NO_REUSE),
        .shows_catches = needs.catches || emits,
        .shows_source = needs.source || emits,
        .progress = progress_on_stderr(cli->arena),
    };
    request->spec = input_spec(cli);
    return request->spec && input_component(cli, request->spec, &request->component) &&
           input_authored(cli, request->spec, &request->authored) &&
           input_suite(cli, &request->scored_suite) && input_known_failures(cli, &request->known);
}

typedef struct Filtering {
    Cli *cli;
    IdFilter filter;
} Filtering;

static bool passes_filter(void *context, const Site *site)
{
    const Filtering *filtering = context;
    return id_filter_keeps(filtering->cli, filtering->filter, site->id);
}

bool request_narrow(Cli *cli, Audit *audit)
{
    if (!gating_narrow(cli, audit))
        return false;
    IdFilter filter = input_filter(cli);
    if (filter.only)
        audit_narrow(audit, arena_format(cli->arena, "--only %s", cli_text(cli, OPTION_ONLY)),
                     passes_filter, &(Filtering){cli, {.only = filter.only}});
    if (filter.exclude)
        audit_narrow(audit, arena_format(cli->arena, "--exclude %s", cli_text(cli, OPTION_EXCLUDE)),
                     passes_filter, &(Filtering){cli, {.exclude = filter.exclude}});
    uint32_t shard = 0;
    uint32_t count = 0;
    if (cli_has(cli, OPTION_SHARD) &&
        shard_argument_parse(cli_text(cli, OPTION_SHARD), &shard, &count))
        audit_shard(audit, shard, count);
    return cli->status == EXIT_CLEAN;
}
