#include "audit/direct.h"
#include "cli/commands.h"
#include "cli/gating.h"
#include "cli/inputs.h"
#include "cli/outputs.h"
#include "cli/request.h"
#include "gate/acceptance.h"
#include "gate/stamp.h"

static bool is_entry(void *ids, const Site *site)
{
    return map_get_string(ids, site->id) != NULL;
}

/* With the fourteen selected too, the baseline is that of a whole audit (A19). */
static MutationClasses classes_for(Arena *arena, AcceptedEntries entries)
{
    MutationClasses named = acceptance_classes(arena, entries);
    MutationClasses usual = request_classes(arena, (Strings){0}, NULL);
    Strings names = {0};
    EACH (class, named)
        PUSH(arena, names, (*class)->name);
    EACH (class, usual)
        PUSH(arena, names, (*class)->name);
    return request_classes(arena, names, NULL);
}

/* Audits the entries' own mutants on the interpreter. */
static const AuditResult *judge(Cli *cli, AuditRequest request, AcceptedEntries entries)
{
    Map ids = {0};
    EACH (entry, entries)
        map_put_string(cli->arena, &ids, entry->id, entry);
    request.classes = classes_for(cli->arena, entries);
    Audit *audit = audit_plan(cli->arena, request);
    audit_narrow(audit, "the accepted entries", is_entry, &ids);
    audit_prepare(audit);
    AuditRefusal refusal = {.failure.arena = cli->arena};
    bool is_scored = audit_directly(audit, (DirectRoute){0}, &refusal);
    audit_close(audit);
    if (!is_scored) {
        outputs_refuse(cli, &refusal);
        return NULL;
    }
    acceptance_apply(cli->arena, request.spec, entries, audit->result);
    return audit->result;
}

static bool save(Cli *cli, const AcceptedFile *file)
{
    Failure failure = {.arena = cli->arena};
    return accepted_file_write(cli->arena, file, &failure) || cli_stop_file(cli, &failure);
}

static bool add(Cli *cli, AuditRequest request, AcceptedFile *file)
{
    const Site *site = input_site(cli, request.spec, cli->arguments.operands.items[0]);
    if (!site)
        return false;
    Graph graph = {.arena = cli->arena};
    graph_add_revision(&graph, request.spec, REVISION_PRESENT);
    AcceptedEntry entry = {.id = site->id,
                           .kind = cli_text(cli, OPTION_AS),
                           .reason = cli_text(cli, OPTION_REASON),
                           .stamp = stamp_of(cli->arena, &graph, request.spec, site)};
    const AuditResult *result = judge(cli, request, (AcceptedEntries){&entry, 1, 1});
    if (!result)
        return false;
    const char *objection =
        result->rejected_entries.count ? result->rejected_entries.items->detail : NULL;
    if (result->mutants.count && !mutant_is_live(result->mutants.items))
        objection = "it is stillborn, and blocks nothing";
    if (objection)
        return cli_stop(cli, EXIT_FAILED, "`%s` cannot be accepted: %s; run `specmut explain %s`",
                        site->id, objection, site->id);
    accepted_file_put(cli->arena, file, entry);
    return save(cli, file) &&
           cli_print_line(cli, "accepted %s (%s) in %s", entry.id, entry.kind, file->path);
}

static bool check(Cli *cli, const AcceptedFile *file, const AuditResult *result)
{
    uint32_t broken = result->rejected_entries.count;
    EACH (rejected, result->rejected_entries)
        cli_print_line(cli, "%s %s: %s", rejected->problem, rejected->id, rejected->detail);
    return cli_print_line(cli, "%u of %u entry(ies) in %s hold", file->entries.count - broken,
                          file->entries.count, file->path) &&
           (!broken || cli_stop(cli, EXIT_FAILED,
                                "%u entry(ies) no longer hold; run `specmut accepted prune` for "
                                "the killed and gone, and `specmut accepted add` for the stale",
                                broken));
}

static bool prune(Cli *cli, AcceptedFile *file, const AuditResult *result)
{
    Map finished = {0};
    EACH (rejected, result->rejected_entries)
        if (rejection_is_final(rejected))
            map_put_string(cli->arena, &finished, rejected->id, rejected);
    AcceptedEntries kept = {0};
    EACH (entry, file->entries)
        if (!map_get_string(&finished, entry->id))
            PUSH(cli->arena, kept, *entry);
    file->entries = kept;
    if (finished.count && !save(cli, file))
        return false;
    EACH (rejected, result->rejected_entries)
        cli_print_line(cli, "%s %s (%s)", rejection_is_final(rejected) ? "removed" : "kept",
                       rejected->id, rejected->problem);
    return cli_print_line(cli, "%u entry(ies) remain in %s", kept.count, file->path);
}

static bool check_usage(Cli *cli, bool adds)
{
    const char *verb = arena_format(cli->arena, "accepted %s", cli->arguments.verb);
    if (!adds)
        return cli_forbid(cli, OPTION_AS, verb) && cli_forbid(cli, OPTION_REASON, verb) &&
               (!cli->arguments.operands.count || cli_stop_usage(cli, "`%s` takes no ID", verb));
    const char *reason = cli_text(cli, OPTION_REASON);
    if (!cli->arguments.operands.count || !cli_has(cli, OPTION_AS) || !reason)
        return cli_stop_usage(cli, "`%s` needs an ID, `--as KIND` and `--reason TEXT`", verb);
    size_t length = strlen(reason);
    return (strspn(reason, " \t\r\n") < length && utf8_check(reason, length) == length) ||
           cli_stop_usage(cli, "`--reason` takes UTF-8 text that is not blank");
}

bool command_accepted(Cli *cli)
{
    bool adds = string_equal(cli->arguments.verb, "add");
    AcceptedFile *file = check_usage(cli, adds) ? input_accepted(cli, adds) : NULL;
    AuditRequest request;
    if (!file || !request_load(cli, &request))
        return false;
    if (adds)
        return add(cli, request, file);
    const AuditResult *result = judge(cli, request, file->entries);
    if (!result)
        return false;
    return string_equal(cli->arguments.verb, "check") ? check(cli, file, result)
                                                      : prune(cli, file, result);
}
