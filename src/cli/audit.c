#include "audit/collect.h"
#include "audit/emit.h"
#include "audit/forecast.h"
#include "audit/manifest.h"
#include "audit/runner.h"
#include "base/members.h"
#include "cli/commands.h"
#include "cli/gating.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/request.h"
#include "cli/targets.h"
#include "cli/traces.h"

/* A76. */
static void note_undropped_writes(Cli *cli, const AuditResult *result)
{
    Text notes = {.arena = cli->arena};
    EACH (site, result->unmutated) {
        if (!string_equal(site->class->name, "sets-drop"))
            continue;
        text_add_printable(&notes, arena_format(cli->arena, "note: %s has no mutant (%s): %s",
                                                site->id, site->reason, site->unaudited));
        text_add_char(&notes, '\n');
    }
    cli_note_text(&notes);
}

/* A26 and A77. */
static bool refuse_without_sites(Cli *cli, Audit *audit)
{
    const AuditResult *result = audit->result;
    audit_list(audit);
    cli_note("refusal[ESS-MUTATE-003]: `%s` find(s) no site in %s %s, so there is nothing to audit",
             strings_join(cli->arena, result->classes, "`, `"), result->system, result->version);
    EACH (site, result->unmutated)
        cli_note("unmutated %s (%s): %s", site->id, site->reason, site->unaudited);
    return cli_stop(cli, EXIT_INCOMPLETE,
                    "the selected classes have no mutant; run `specmut audit --class all --list` "
                    "to see which do");
}

static bool list_mutants(Cli *cli, Audit *audit)
{
    Arena *arena = cli->arena;
    audit_list(audit);
    Text lines = {.arena = arena};
    Values entries = {0};
    EACH (mutant, audit->result->mutants) {
        if (mutant->verdict == VERDICT_OUT_OF_SCOPE)
            continue;
        if (outputs_are_text(cli)) {
            text_add_printable(&lines, arena_format(arena, "%s: %s", mutant->id, mutant->change));
            text_add_char(&lines, '\n');
            continue;
        }
        Members members = {0};
        members_add_text(arena, &members, "id", mutant->id);
        members_add_text(arena, &members, "class", mutant->class->name);
        members_add_text(arena, &members, "change", mutant->change);
        members_add(arena, &members, "location", location_document(arena, mutant->location));
        PUSH(arena, entries, value_object(arena, members));
    }
    return outputs_are_text(cli) ? cli_print(cli, &lines)
                                 : outputs_print_document(cli, value_list(arena, entries));
}

static bool print_pack_size(Cli *cli, const SuiteEmission *emission)
{
    uint64_t packed = emission->baseline.scenario_count;
    uint64_t whole = packed;
    EACH (suite, emission->packed)
        packed += suite->scenario_count;
    EACH (mutant, emission->result->mutants)
        whole += mutant->scenario_count;
    return cli_print_line(
        cli, "packed as %llu scenario(s) in %u suite(s), where a full emission has %llu",
        (unsigned long long)packed, emission->packed.count + 1, (unsigned long long)whole);
}

/* A55. */
static bool print_emission(Cli *cli, const SuiteEmission *emission, const char *folder)
{
    const AuditResult *result = emission->result;
    if (!outputs_are_text(cli))
        return outputs_print_document(cli, emission->is_pack
                                               ? forecast_document(cli->arena, emission, NULL)
                                               : manifest_document(cli->arena, emission));
    uint32_t refused = 0;
    uint32_t dead = 0;
    EACH (mutant, result->mutants) {
        refused += mutant->added_refusals.count > 0;
        dead += mutant->proof.unsatisfiable_guard != NULL;
    }
    AuditCounts counts = audit_counts(result);
    return cli_print_line(
               cli,
               "emitted %u mutant(s) of %s %s (%u stillborn, no suite; %u with synthesis refusals "
               "the baseline does not have; %u with a guard no input satisfies) and the baseline "
               "to %s",
               counts.mutants, result->system, result->version,
               counts.by_verdict[VERDICT_STILLBORN], refused, dead, folder) &&
           cli_print_line(cli,
                          "run each " SUITE_FILE ", write " REPORT_FILE
                          "%s beside it, then `specmut audit --collect %s`",
                          emission->declaration_digest ? " and " CONTEXT_FILE : "", folder) &&
           (!emission->is_pack || print_pack_size(cli, emission));
}

static bool emit(Cli *cli, Audit *audit)
{
    const char *folder = cli_text(cli, OPTION_EMIT);
    AuditRefusal refusal = {.failure.arena = cli->arena};
    const SuiteEmission *emission = audit_emit(audit, folder, cli_has(cli, OPTION_PACK), &refusal);
    if (!emission)
        return outputs_refuse(cli, &refusal);
    bool is_printed = print_emission(cli, emission, folder);
    note_undropped_writes(cli, audit->result);
    return is_printed;
}

static bool score_by_runner(Cli *cli, Audit *audit)
{
    RunnerRoute route = {cli_text(cli, OPTION_RUNNER), cli_text(cli, OPTION_TARGET_DIR),
                         cli_text(cli, OPTION_IMPLEMENTATION_BUILD),
                         cli_number(cli, OPTION_JOBS, 1)};
    AuditRefusal refusal = {.failure.arena = cli->arena};
    return audit_by_runner(audit, route, &refusal) || outputs_refuse(cli, &refusal);
}

static bool score_on_target(Cli *cli, Audit *audit, const char *build)
{
    if (target_is(cli, "process"))
        audit_write_suite(audit);
    OpenTargets open;
    AuditRefusal refusal = {.failure.arena = cli->arena};
    bool is_open = targets_open(cli, &audit->suite, audit->request.jobs, &open);
    bool is_scored =
        is_open &&
        audit_directly(audit, (DirectRoute){open.targets, build, target_eventual_timeout_ms(cli)},
                       &refusal);
    targets_close(&open);
    return is_scored || (is_open && outputs_refuse(cli, &refusal));
}

static bool score(Cli *cli, Gating *gating, Audit *audit)
{
    const char *build = audit->request.known ? target_build(cli, OPTION_KNOWN_FAILING) : NULL;
    if (cli->status != EXIT_CLEAN || !gating_prepare(gating, audit) ||
        !(cli_has(cli, OPTION_RUNNER) ? score_by_runner(cli, audit)
                                      : score_on_target(cli, audit, build)) ||
        !gating_conclude(gating, audit))
        return false;
    if (outputs_needs(cli).digest)
        audit_digest(audit);
    audit->result->scored_suite = cli_text(cli, OPTION_SUITE);
    if (!outputs_write(cli, audit->result) || !traces_write(cli, audit))
        return false;
    note_undropped_writes(cli, audit->result);
    return outputs_judge(cli, audit->result);
}

/* A63. */
static bool check_scope(Cli *cli, const char *emitted)
{
    const char *given = cli_text(cli, OPTION_COMPONENT);
    if (!given || string_equal(given, emitted))
        return true;
    return cli_stop(
        cli, EXIT_FAILED,
        "%s was emitted for %s, not for the component `%s`; run `--collect` without `--component`",
        cli_text(cli, OPTION_COLLECT),
        emitted ? arena_format(cli->arena, "the component `%s`", emitted) : "the whole system",
        given);
}

static bool collect(Cli *cli, Gating *gating)
{
    AuditRefusal refusal = {.failure.arena = cli->arena};
    Collection collection = {.arena = cli->arena,
                             .folder = cli_text(cli, OPTION_COLLECT),
                             .jobs = cli_jobs(cli),
                             .progress = gating_progress(gating)};
    collection.emission = emission_read(cli->arena, collection.folder, &refusal.failure);
    if (!collection.emission)
        return outputs_refuse(cli, &refusal);
    AuditResult *result = collection.emission->result;
    const KnownFailures *given = NULL;
    if (!check_scope(cli, result->component) || !input_known_failures(cli, &given))
        return false;
    if (!collect_declaration(&collection, given, &refusal) ||
        !collect_baseline(&collection, &refusal) || !collect_mutants(&collection, &refusal))
        return outputs_refuse(cli, &refusal);
    return gating_conclude_collection(gating, result) && outputs_write(cli, result) &&
           outputs_judge(cli, result);
}

static bool audit_specification(Cli *cli, Gating *gating)
{
    Failure failure = {.arena = cli->arena};
    if (cli_has(cli, OPTION_EMIT) &&
        !emit_folder_is_free(cli->arena, cli_text(cli, OPTION_EMIT), &failure))
        return cli_stop_file(cli, &failure);
    AuditRequest request;
    if (!request_load(cli, &request))
        return false;
    request.progress = gating_progress(gating);
    Audit *audit = audit_plan(cli->arena, request);
    if (cli_has(cli, OPTION_LIST))
        return request_narrow(cli, audit) && list_mutants(cli, audit);
    if (!audit_has_sites(audit))
        return refuse_without_sites(cli, audit);
    if (!request_narrow(cli, audit))
        return false;
    audit_prepare(audit);
    note_omissions(audit->synthesis);
    bool is_done = cli_has(cli, OPTION_EMIT) ? emit(cli, audit) : score(cli, gating, audit);
    audit_close(audit);
    return is_done;
}

bool command_audit(Cli *cli)
{
    if (!request_options_check(cli))
        return false;
    Gating *gating = gating_start(cli);
    bool is_done =
        cli_has(cli, OPTION_COLLECT) ? collect(cli, gating) : audit_specification(cli, gating);
    gating_end(gating);
    return is_done;
}
