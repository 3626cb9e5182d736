#include "cli/gating.h"

#include "audit/runner.h"
#include "base/deadline.h"
#include "base/file.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "gate/acceptance.h"
#include "gate/changes.h"
#include "gate/checks.h"
#include "gate/git.h"
#include "model/print.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { DEFAULT_DEADLINE_SECONDS = 3600, QUOTED_OUTPUT_BYTES = 4000 };

struct Gating {
    Cli *cli;
    Deadline *deadline;
    Progress shown;
    _Atomic(const char *) noun; /* of the items in hand; NULL before the first */
    atomic_size_t done;
    atomic_size_t total;
    AcceptedEntries entries;
    Checks *checks;
    Journal *journal;
};

static uint32_t deadline_seconds(const Cli *cli)
{
    return cli_number(cli, OPTION_DEADLINE, DEFAULT_DEADLINE_SECONDS);
}

static void note_progress(void *context, const char *noun, size_t done, size_t total)
{
    Gating *gating = context;
    atomic_store(&gating->done, done);
    atomic_store(&gating->total, total);
    atomic_store(&gating->noun, noun);
    gating->shown.report(gating->shown.context, noun, done, total);
}

static void say_how_far(void *context, Text *line)
{
    Gating *gating = context;
    const char *noun = atomic_load(&gating->noun);
    text_format(line, "specmut: the deadline of %u s passed ", deadline_seconds(gating->cli));
    if (noun)
        text_format(line, "after %zu of %zu %s", atomic_load(&gating->done),
                    atomic_load(&gating->total), noun);
    else
        text_add(line, "before the baseline had run");
    text_add(line, ", so there is no score; run again with a longer `--deadline`, or with "
                   "`--changed` or `--shard`\n");
}

Gating *gating_start(Cli *cli)
{
    Gating *gating = NEW(cli->arena, Gating);
    gating->cli = cli;
    gating->shown = progress_on_stderr(cli->arena);
    gating->deadline =
        deadline_start(cli->arena, deadline_seconds(cli), EXIT_INCOMPLETE, say_how_far, gating);
    if (!gating->deadline)
        cli_note("note: no thread could be started to keep the deadline");
    return gating;
}

Progress gating_progress(Gating *gating)
{
    return (Progress){note_progress, gating};
}

AcceptedFile *input_accepted(Cli *cli, bool may_create)
{
    Arena *arena = cli->arena;
    const char *given = cli_text(cli, OPTION_ACCEPTED);
    const char *path =
        given ? given : path_join(arena, spec_folder(arena, input_path(cli)), ACCEPTED_FILE_NAME);
    if ((may_create || !given) && file_kind(path) == FILE_MISSING)
        return accepted_file_new(arena, path);
    Diags diags = {.arena = arena};
    AcceptedFile *file = accepted_file_read(arena, path, &diags);
    cli_note_diags(arena, &diags);
    if (!file)
        cli_stop(cli, EXIT_FAILED,
                 "the accepted entries in %s cannot be read; mend them and run `specmut accepted "
                 "check`",
                 path);
    return file;
}

static bool keeps_any(void *context, const Site *site)
{
    (void)context, (void)site;
    return true;
}

bool gating_narrow(Cli *cli, Audit *audit)
{
    Arena *arena = cli->arena;
    const char *reference = cli_text(cli, OPTION_CHANGED);
    if (!reference)
        return true;
    Failure failure = {.arena = arena};
    const char *base =
        git_merge_base(arena, spec_folder(arena, input_path(cli)), reference, &failure);
    if (!base)
        return cli_stop(cli, EXIT_USAGE, "%s; fetch that history, or run without `--changed`",
                        failure.message);
    const Spec *past = NULL;
    if (!git_load_spec(arena, input_path(cli), base, &past, &failure))
        return cli_stop_file(cli, &failure);
    const char *by = arena_format(arena, NARROWED_BY_CHANGES " %s", reference);
    const AuditRequest *request = &audit->request;
    if (past) {
        audit_narrow(audit, by, changes_select,
                     changes_between(arena, past, request->spec, request->classes, request->jobs));
        cli_note("note: %u mutant(s) depend on nothing that changed since %.12s, and are left out",
                 audit->result->left_out, base);
    } else {
        audit_narrow(audit, by, keeps_any, NULL);
        cli_note("note: %.12s has no specification that loads at %s, so nothing is left out", base,
                 input_path(cli));
    }
    return true;
}

static void note_output(Arena *arena, const char *output)
{
    size_t length = strlen(output);
    output += length > QUOTED_OUTPUT_BYTES ? length - QUOTED_OUTPUT_BYTES : 0;
    while (*output) {
        size_t width = strcspn(output, "\n");
        cli_note("  %s", arena_substring(arena, output, width));
        output += width + (output[width] == '\n');
    }
}

static bool open_checks(Gating *gating, const Spec *spec)
{
    Cli *cli = gating->cli;
    if (!cli_has(cli, OPTION_GATE) && !cli_has(cli, OPTION_TESTS))
        return true;
    /* Tests may share a port or a database, so they run side by side only on request. */
    CheckOptions options = {.path = input_path(cli),
                            .gates = cli_values(cli, OPTION_GATE),
                            .tests = cli_text(cli, OPTION_TESTS),
                            .gate_jobs = cli_jobs(cli),
                            .test_jobs = cli_number(cli, OPTION_JOBS, 1),
                            .least_limit_ms = COMMAND_LEAST_LIMIT_MS};
    Failure failure = {.arena = cli->arena};
    const char *output = NULL;
    note_progress(gating, "trial(s) of the commands on an unedited copy", 0, 1);
    gating->checks = checks_open(cli->arena, spec, options, &output, &failure);
    atomic_store(&gating->noun, NULL);
    if (gating->checks)
        return true;
    if (!output)
        return cli_stop_file(cli, &failure);
    note_output(cli->arena, output);
    return cli_stop(cli, EXIT_INCOMPLETE, "%s; make it pass and run `specmut audit` again",
                    failure.message);
}

static const char *journal_folder(Arena *arena)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (cache && *cache == '/')
        return path_join(arena, cache, "specmut");
    return home && *home ? path_join(arena, home, ".cache/specmut") : NULL;
}

/* An audit that cannot keep results is only slower next time. */
static Journal *open_journal(Cli *cli)
{
    static const OptionId DECIDING[] = {OPTION_IMPLEMENTATION_BUILD, OPTION_RUNNER,
                                        OPTION_TARGET_DIR, OPTION_EVENTUAL_TIMEOUT};
    if (!cli_has(cli, OPTION_IMPLEMENTATION_BUILD) || cli_has(cli, OPTION_NO_REUSE))
        return NULL;
    Strings identity = cli->arguments.adapter;
    UNSHARE(cli->arena, identity);
    for (size_t i = 0; i < COUNT_OF(DECIDING); i++)
        PUSH(cli->arena, identity, cli_has(cli, DECIDING[i]) ? cli_text(cli, DECIDING[i]) : "");
    Failure failure = {.arena = cli->arena};
    const char *folder = journal_folder(cli->arena);
    Journal *journal = folder ? journal_open(cli->arena, folder, identity, &failure) : NULL;
    if (!journal)
        cli_note("note: results are not kept: %s",
                 folder ? failure.message : "neither XDG_CACHE_HOME nor HOME is set");
    return journal;
}

bool gating_prepare(Gating *gating, Audit *audit)
{
    const AcceptedFile *file = input_accepted(gating->cli, false);
    if (!file || !open_checks(gating, audit->request.spec))
        return false;
    gating->entries = file->entries;
    audit->request.journal = gating->journal = open_journal(gating->cli);
    return true;
}

static void lift_deadline(Gating *gating)
{
    if (gating->deadline)
        deadline_cancel(gating->deadline);
    gating->deadline = NULL;
}

bool gating_conclude(Gating *gating, Audit *audit)
{
    Cli *cli = gating->cli;
    Failure failure = {.arena = cli->arena};
    acceptance_apply(cli->arena, audit->request.spec, gating->entries, audit->result);
    bool is_checked = !gating->checks || checks_run(gating->checks, audit, &failure);
    lift_deadline(gating);
    return is_checked || cli_stop_file(cli, &failure);
}

bool gating_conclude_collection(Gating *gating, AuditResult *result)
{
    Cli *cli = gating->cli;
    lift_deadline(gating);
    if (!cli_has(cli, OPTION_ACCEPTED))
        return true;
    const AcceptedFile *file = input_accepted(cli, false);
    const Spec *spec = file ? input_spec(cli) : NULL;
    if (!spec)
        return false;
    if (!string_equal(model_digest(cli->arena, &(Model){.spec = spec}), result->spec_digest))
        return cli_stop(cli, EXIT_FAILED,
                        "%s was not emitted from the specification in %s, which the stamps are "
                        "checked against; emit it again, or give `--path`",
                        cli_text(cli, OPTION_COLLECT), input_path(cli));
    acceptance_apply(cli->arena, spec, file->entries, result);
    return true;
}

void gating_end(Gating *gating)
{
    Failure failure = {.arena = gating->cli->arena};
    lift_deadline(gating);
    if (gating->journal)
        journal_close(gating->journal);
    if (gating->checks && !checks_close(gating->checks, &failure))
        cli_note("note: %s", failure.message);
}
