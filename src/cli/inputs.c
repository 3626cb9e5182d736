#include "cli/inputs.h"

#include "base/pattern.h"
#include "load/load.h"
#include "suite/authored.h"

const char *input_path(const Cli *cli)
{
    return cli_has(cli, OPTION_PATH) ? cli_text(cli, OPTION_PATH) : ".";
}

const Spec *input_spec(Cli *cli)
{
    const char *path = input_path(cli);
    Diags diags = {.arena = cli->arena};
    const Spec *spec = load_spec(cli->arena, path, cli_jobs(cli), &diags);
    /* Advice on a valid specification is for `validate`; elsewhere it would bury the findings. */
    Diags shown = {.arena = cli->arena};
    EACH (diag, diags.list)
        if (diag->severity != SEVERITY_WARNING || cli->arguments.subcommand == SUBCOMMAND_VALIDATE)
            PUSH(cli->arena, shown.list, *diag);
    cli_note_diags(cli->arena, &shown);
    if (!spec)
        cli_stop(cli, EXIT_FAILED,
                 "the specification in %s has %u error(s); mend them and run `specmut validate "
                 "--path %s`",
                 path, diags.error_count, path);
    return spec;
}

bool input_component(Cli *cli, const Spec *spec, const Component **component)
{
    const char *name = cli_text(cli, OPTION_COMPONENT);
    if (!name)
        return true;
    *component = spec_component(spec, name_intern(name));
    if (*component)
        return true;
    Strings names = {0};
    EACH (declared, spec->components)
        PUSH(cli->arena, names, (*declared)->name);
    if (!names.count)
        return cli_stop(cli, EXIT_FAILED,
                        "%s declares no component `%s`, nor any other; run without `--component`",
                        spec->system, name);
    return cli_stop(cli, EXIT_FAILED, "%s declares no component `%s`%s; run again with one of %s",
                    spec->system, name, suggestion(cli->arena, "", name, names),
                    strings_join(cli->arena, names, ", "));
}

bool input_authored(Cli *cli, const Spec *spec, Scenarios *scenarios)
{
    const char *path = cli_text(cli, OPTION_SCENARIOS);
    if (!path)
        return true;
    Diags diags = {.arena = cli->arena};
    bool loaded = authored_load(cli->arena, &(Model){.spec = spec}, path, scenarios, &diags);
    cli_note_diags(cli->arena, &diags);
    Failure failure = {.arena = cli->arena};
    if (!loaded)
        fail_with(&failure, "the scenarios in %s have %u error(s)", path, diags.error_count);
    return loaded || cli_stop_file(cli, &failure);
}

bool input_suite(Cli *cli, const Suite **suite)
{
    if (!cli_has(cli, OPTION_SUITE))
        return true;
    Failure failure = {.arena = cli->arena};
    *suite = suite_read_file(cli->arena, cli_text(cli, OPTION_SUITE), &failure);
    return *suite || cli_stop_file(cli, &failure);
}

bool cli_stop_declaration(Cli *cli, const char *refusal)
{
    return cli_stop(cli, EXIT_USAGE,
                    "%s; run `specmut known-failures check` on a fresh report of the baseline",
                    refusal);
}

bool input_known_failures(Cli *cli, const KnownFailures **known)
{
    if (!cli_has(cli, OPTION_KNOWN_FAILING))
        return true;
    Failure failure = {.arena = cli->arena};
    *known = known_failures_read(cli->arena, cli_text(cli, OPTION_KNOWN_FAILING), &failure);
    return *known || cli_stop(cli, EXIT_USAGE,
                              "%s; mend it, or draft a new one with `specmut known-failures init`",
                              failure.message);
}

const Site *input_site(Cli *cli, const Spec *spec, const char *id)
{
    const char *nearest = NULL;
    const Site *site = mutate_find(cli->arena, spec, id, &nearest);
    if (!site)
        cli_stop(cli, EXIT_USAGE,
                 "there is no mutant `%s`%s; run `specmut audit --path %s --class all --list`", id,
                 nearest ? arena_format(cli->arena, " (did you mean `%s`?)", nearest) : "",
                 input_path(cli));
    return site;
}

const Model *input_model(Cli *cli, const Spec *spec)
{
    Model *model = CLONE(cli->arena, Model, &(Model){.spec = spec});
    const char *id = cli_text(cli, OPTION_MUTANT);
    if (!id)
        return model;
    const Site *site = input_site(cli, spec, id);
    if (!site)
        return NULL;
    if (site->kind != SITE_MUTANT || mutant_refusal(cli->arena, spec, site)) {
        cli_stop(
            cli, EXIT_USAGE, "`%s` is %s, so it cannot run; run `specmut explain --path %s %s`", id,
            site->kind == SITE_MUTANT ? "stillborn" : "a site with no mutant", input_path(cli), id);
        return NULL;
    }
    model->patch = site->patch;
    return model;
}

void note_omissions(const Synthesis *synthesis)
{
    EACH (omission, synthesis->omissions)
        cli_note("note: left out %s: %s", omission->scenario, omission->reason);
}

static void note_refusal(const Refusal *refusal)
{
    bool has_both = refusal->scenario && refusal->subject;
    cli_note("refusal[%s]: %s%s%s%s%s%s", refusal->code,
             refusal->scenario ? refusal->scenario : refusal->subject, has_both ? " (" : "",
             has_both ? refusal->subject : "", has_both ? ")" : "", refusal->reason ? ": " : "",
             refusal->reason ? refusal->reason : "");
}

const Synthesis *input_synthesis(Cli *cli, const Spec *spec)
{
    SynthOptions options = {.max_version = cli_number(cli, OPTION_MAX_SUITE_VERSION, 0)};
    if (!input_component(cli, spec, &options.component))
        return NULL;
    const Model *model = CLONE(cli->arena, Model, &(Model){.spec = spec});
    const Synthesis *synthesis = synth_suite(cli->arena, model, options, cli_jobs(cli));
    EACH (refusal, synthesis->refusals)
        note_refusal(refusal);
    note_omissions(synthesis);
    return synthesis;
}

/* The table of options has checked that it compiles. */
static const Pattern *input_pattern(Cli *cli, OptionId option)
{
    Failure failure = {.arena = cli->arena};
    return cli_has(cli, option) ? pattern_compile(cli->arena, cli_text(cli, option), &failure)
                                : NULL;
}

IdFilter input_filter(Cli *cli)
{
    return (IdFilter){input_pattern(cli, OPTION_ONLY), input_pattern(cli, OPTION_EXCLUDE)};
}

static bool matches(Cli *cli, OptionId option, const Pattern *pattern, const char *id)
{
    PatternMatch match = pattern_search(pattern, id);
    if (match == PATTERN_GAVE_UP)
        cli_stop_usage(cli, "the pattern of `--%s` takes too many steps on `%s`",
                       option_at(option)->name, id);
    return match == PATTERN_YES;
}

bool id_filter_keeps(Cli *cli, IdFilter filter, const char *id)
{
    return cli->status == EXIT_CLEAN &&
           (!filter.only || matches(cli, OPTION_ONLY, filter.only, id)) &&
           (!filter.exclude || !matches(cli, OPTION_EXCLUDE, filter.exclude, id));
}
