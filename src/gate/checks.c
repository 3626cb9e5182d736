#include "gate/checks.h"

#include "audit/runner.h"
#include "base/child.h"
#include "base/file.h"
#include "gate/git.h"
#include "gate/mirror.h"
#include "gate/runs.h"

#include <stdatomic.h>

/* Runs "$1", and ends its own process group if we die without having done so. The watcher is
 * orphaned at once, or a command that waits for all its children would wait for it. */
static const char TETHER[] =
    "( (while kill -0 $PPID; do sleep 1; done; kill -9 0) & ) >/dev/null 2>&1\n"
    "exec /bin/sh -c \"$1\"";

/* A shell reports a command that it could not start, or that a signal ended, by these. */
enum { SHELL_CANNOT_RUN = 126, SHELL_CANNOT_FIND = 127, SHELL_SIGNALLED = 128, SIGNAL_COUNT = 64 };

typedef struct Check {
    const char *command;
    int64_t limit_ms; /* 0 until it has been timed */
} Check;

typedef struct Stage {
    LIST(Check) checks;
    bool is_gate;
    unsigned jobs;
} Stage;

struct Checks {
    Arena *arena;
    OwnRun run;
    const char *checkout;
    const char *snapshot; /* every copy is made from it, so later edits cannot reach one */
    const char *start;    /* these two are relative to the checkout */
    const char *path;
    Stage stages[2];
};

typedef struct Checking {
    const Checks *checks;
    const Stage *stage;
    Audit *audit;
    Indexes alive;
    _Atomic(const char *) trouble;
} Checking;

static const char *noun_of(const Stage *stage)
{
    return stage->is_gate ? "the gate" : "the tests";
}

static const char *fresh_copy(const Checks *checks, Arena *arena, unsigned worker, Failure *failure)
{
    const char *copy = arena_format(arena, "%s/copy-%u", checks->run.folder, worker);
    return mirror_tree(checks->snapshot, copy, NULL, failure) ? copy : NULL;
}

static bool run_check(const Checks *checks, Arena *arena, const char *copy, const Check *check,
                      const char *mutant, ChildResult *result, Failure *failure)
{
    const char *const argv[] = {"/bin/sh", "-c", TETHER, "sh", check->command, NULL};
    ChildOptions options = {.argv = argv,
                            .folder = path_join(arena, copy, checks->start),
                            .environment = git_hook_variables(),
                            .output = mutant ? CHILD_OUTPUT_DISCARDED : CHILD_OUTPUT_CAPTURED_ALL};
    PUSH(arena, options.environment,
         arena_format(arena, "SPECMUT_PATH=%s", path_join(arena, copy, checks->path)));
    PUSH(arena, options.environment,
         arena_format(arena, "SPECMUT_MUTANT=%s", mutant ? mutant : ""));
    return child_run(arena, &options, check->limit_ms, result, failure);
}

static bool pass_unedited(Checks *checks, Stage *stage, int64_t least_limit_ms, const char **output,
                          Failure *failure)
{
    if (!stage->checks.count)
        return true;
    const char *copy = fresh_copy(checks, checks->arena, 0, failure);
    EACH (check, stage->checks) {
        ChildResult result;
        if (!copy || !run_check(checks, checks->arena, copy, check, NULL, &result, failure))
            return false;
        if (result.end != CHILD_EXITED || result.status != 0) {
            *output = result.output;
            return fail_with(failure,
                             "%s `%s` failed (%s %d) on an unedited copy of %s, so nothing was "
                             "scored",
                             noun_of(stage), check->command,
                             result.end == CHILD_EXITED ? "exit status" : "signal", result.status,
                             checks->checkout);
        }
        check->limit_ms = command_limit_ms(result.milliseconds, least_limit_ms);
    }
    return true;
}

/* The working tree; outside one, the current folder if the specification is there. */
static bool locate(Checks *checks, const Spec *spec, const char *given, Failure *failure)
{
    Arena *arena = checks->arena;
    const char *path = path_absolute(arena, given);
    const char *here = path_absolute(arena, ".");
    const char *top = git_top(arena, spec_folder(arena, path));
    if (top && path_below(path_absolute(arena, top), path))
        checks->checkout = path_absolute(arena, top);
    else
        checks->checkout =
            path_below(here, path) && !string_equal(here, "/") ? here : spec_folder(arena, path);
    checks->path = path_below(checks->checkout, path);
    checks->start = path_below(checks->checkout, here);
    if (!checks->start)
        checks->start = "";
    EACH (file, spec->files)
        if (!path_below(checks->checkout, path_absolute(arena, (*file)->path)))
            return fail_with(failure, "%s leads outside %s, so a copy cannot hold its mutants",
                             (*file)->path, checks->checkout);
    return true;
}

static bool take_snapshot(Checks *checks, Failure *failure)
{
    Arena *arena = checks->arena;
    if (!runs_enter(arena, checks->checkout, &checks->run, failure))
        return false;
    checks->snapshot = path_join(arena, checks->run.folder, "snapshot");
    return mirror_tree(checks->checkout, checks->snapshot, runs_folder(arena), failure);
}

Checks *checks_open(Arena *arena, const Spec *spec, CheckOptions options, const char **output,
                    Failure *failure)
{
    Checks *checks = NEW(arena, Checks);
    *checks = (Checks){arena, .stages = {{.is_gate = true, .jobs = options.gate_jobs},
                                         {.jobs = options.test_jobs}}};
    EACH (gate, options.gates)
        PUSH(arena, checks->stages[0].checks, (Check){.command = *gate});
    if (options.tests)
        PUSH(arena, checks->stages[1].checks, (Check){.command = options.tests});
    bool is_open = locate(checks, spec, options.path, failure) && take_snapshot(checks, failure);
    for (size_t i = 0; is_open && i < COUNT_OF(checks->stages); i++)
        is_open =
            pass_unedited(checks, &checks->stages[i], options.least_limit_ms, output, failure);
    if (!is_open)
        checks_close(checks, failure);
    return is_open ? checks : NULL;
}

/* By its real path, no part of which is a link that could lead out of the copy. */
static bool plant(const Checks *checks, Arena *arena, const char *copy, SourceEdits edits,
                  Failure *failure)
{
    const SourceFile *previous = NULL;
    EACH (edit, edits) {
        const SourceFile *file = edit->span.file;
        if (file == previous)
            continue;
        previous = file;
        const char *relative = path_below(checks->checkout, path_absolute(arena, file->path));
        if (!relative)
            return fail_with(failure, "%s was moved during the audit", file->path);
        const char *path = path_join(arena, copy, relative);
        size_t length = 0;
        const char *bytes = source_edits_apply(arena, file, edits, &length);
        if (!folder_remove(path, failure) || !file_write(path, bytes, length, failure))
            return false;
    }
    return true;
}

static bool is_crash(ChildResult result)
{
    return result.end == CHILD_SIGNALLED || result.status == SHELL_CANNOT_RUN ||
           result.status == SHELL_CANNOT_FIND ||
           (result.status > SHELL_SIGNALLED && result.status <= SHELL_SIGNALLED + SIGNAL_COUNT);
}

static void record(Worker *worker, const Stage *stage, const Check *check, ChildResult result,
                   MutantResult *mutant)
{
    bool timed_out = result.end == CHILD_TIMED_OUT;
    if (timed_out || is_crash(result)) {
        mutant->cause = timed_out ? CAUSE_TIMED_OUT : CAUSE_CRASHED;
        mutant->cause_detail =
            arena_format(&worker->keep, "%s `%s` %s on it, which is no kill", noun_of(stage),
                         check->command, timed_out ? "did not end in time" : "crashed");
    } else if (result.status != 0) {
        mutant->killed_by_command = check->command;
        mutant->command_is_gate = stage->is_gate;
    }
}

static bool check_mutant(const Checking *checking, Worker *worker, uint32_t index, Failure *failure)
{
    Arena *arena = &worker->item;
    const Audit *audit = checking->audit;
    MutantResult *mutant = &audit->result->mutants.items[index];
    const char *copy = fresh_copy(checking->checks, arena, worker->index, failure);
    SourceEdits edits =
        mutant_source_edits(arena, audit->request.spec, audit->mutants.items[index]);
    if (!copy || !plant(checking->checks, arena, copy, edits, failure))
        return false;
    EACH (check, checking->stage->checks) {
        ChildResult result;
        if (!run_check(checking->checks, arena, copy, check, mutant->id, &result, failure))
            return false;
        record(worker, checking->stage, check, result, mutant);
        if (mutant->killed_by_command)
            break;
    }
    return true;
}

static void check_item(void *context, Worker *worker, size_t item)
{
    Checking *checking = context;
    Failure failure = {.arena = &worker->keep};
    if (!atomic_load(&checking->trouble) &&
        !check_mutant(checking, worker, checking->alive.items[item], &failure))
        atomic_store(&checking->trouble, failure.message);
}

static bool is_alive(const MutantResult *mutant)
{
    return mutant_is_live(mutant) && mutant->verdict != VERDICT_KILLED &&
           mutant->verdict != VERDICT_EQUIVALENT && !mutant->killed_by_command &&
           !mutant->accepted.kind;
}

static bool run_stage(const Checks *checks, const Stage *stage, Audit *audit, Failure *failure)
{
    if (!stage->checks.count)
        return true;
    Checking checking = {.checks = checks, .stage = stage, .audit = audit};
    for (uint32_t i = 0; i < audit->result->mutants.count; i++)
        if (is_alive(&audit->result->mutants.items[i]))
            PUSH(checks->arena, checking.alive, i);
    workers_perform(
        checks->arena,
        (Work){stage->jobs, checking.alive.count, check_item, &checking, audit->request.progress,
               .noun = stage->is_gate ? "mutant(s) at the gates" : "mutant(s) in the tests"});
    const char *trouble = atomic_load(&checking.trouble);
    return !trouble || fail_with(failure, "%s", trouble);
}

bool checks_run(Checks *checks, Audit *audit, Failure *failure)
{
    audit->result->ran_commands = true;
    return run_stage(checks, &checks->stages[0], audit, failure) &&
           run_stage(checks, &checks->stages[1], audit, failure);
}

bool checks_close(Checks *checks, Failure *failure)
{
    return runs_leave(&checks->run, failure);
}
