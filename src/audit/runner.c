#include "audit/runner.h"

#include "audit/collect.h"
#include "audit/emit.h"
#include "audit/emitted_suite.h"
#include "audit/resume.h"
#include "base/child.h"
#include "base/file.h"

enum { LIMIT_FACTOR = 100 };

typedef struct Running {
    Audit *audit;
    RunnerRoute route;
    const char *folder;
    const SuiteEmission *emission;
    int64_t limit_ms;    /* 0 until the baseline has been timed */
    bool *timed_out;     /* by packed suite */
    const Map *foreseen; /* by packed suite */
    /* From the suite that must fail: the runner's label, and its time for one scenario. */
    const char *implementation;
    int64_t scenario_ms;
} Running;

int64_t command_limit_ms(int64_t baseline_ms, int64_t least_ms)
{
    return baseline_ms * LIMIT_FACTOR > least_ms ? baseline_ms * LIMIT_FACTOR : least_ms;
}

static Strings wiring(Arena *arena, const char *folder, const char *build)
{
    Strings variables = {0};
    PUSH(arena, variables, arena_format(arena, "SPECMUT_SUITE=%s/" SUITE_FILE, folder));
    PUSH(arena, variables, arena_format(arena, "ESS_REPORT_OUT=%s/" REPORT_FILE, folder));
    PUSH(arena, variables, "ESS_REPORT_FORMAT=2");
    if (build) {
        PUSH(arena, variables, arena_format(arena, "ESS_IMPLEMENTATION_BUILD=%s", build));
        PUSH(arena, variables,
             arena_format(arena, "ESS_EXECUTION_CONTEXT_OUT=%s/" CONTEXT_FILE, folder));
    }
    return variables;
}

static bool run_suite(const Running *running, Arena *arena, const char *dir, ChildResult *result,
                      Failure *failure)
{
    ChildOptions options = {
        .shell = running->route.command,
        .folder = running->route.folder,
        .environment = wiring(arena, path_join(arena, running->folder, dir), running->route.build),
        .output = CHILD_OUTPUT_TO_STDERR};
    return child_run(arena, &options, running->limit_ms, result, failure);
}

/* What is recalled is charged a time, so that a short run does not make for a short limit. */
static bool resume_suite(const Running *running, Arena *arena, const char *dir, const Map *foreseen,
                         ChildResult *result, Failure *failure)
{
    const AuditRequest *request = &running->audit->request;
    if (!request->journal)
        return run_suite(running, arena, dir, result, failure);
    Resumption resumption = {request->journal,       running->folder,         dir,
                             request->max_version,   running->implementation, foreseen,
                             .known = request->known};
    *result = (ChildResult){0};
    if (!resume_begin(arena, &resumption, failure) ||
        (resumption.asked_dir && !run_suite(running, arena, resumption.asked_dir, result, failure)))
        return false;
    result->milliseconds += running->scenario_ms * resumption.recalled.count;
    return result->end == CHILD_TIMED_OUT || resume_finish(arena, &resumption, failure);
}

/* The scenario up to a claim, then the opposite of that claim. NULL if it makes no such claim. */
static const Scenario *contradiction_of(Arena *arena, const Scenario *scenario)
{
    EACH (step, scenario->steps) {
        Step opposite = {.kind = STEP_EXPECT_NO_ERROR};
        if (step->kind == STEP_EXPECT_EVENT)
            opposite = (Step){.kind = STEP_EXPECT_NO_EVENT, .subject = step->subject};
        else if (step->kind != STEP_EXPECT_ERROR)
            continue;
        Scenario *contradiction = NEW(arena, Scenario);
        *contradiction = (Scenario){
            .id = scenario->id,
            .purpose = "Contradicts itself, so that a runner must fail it",
            .steps = {scenario->steps.items, (uint32_t)(step - scenario->steps.items) + 1, 0}};
        UNSHARE(arena, contradiction->steps);
        PUSH(arena, contradiction->steps, opposite);
        scenario_seal(contradiction);
        return contradiction;
    }
    return NULL;
}

static Scenarios shortest_contradiction(Arena *arena, const Suite *suite)
{
    const Scenario *shortest = NULL;
    EACH (scenario, suite->scenarios) {
        const Scenario *contradiction = contradiction_of(arena, *scenario);
        if (contradiction && (!shortest || contradiction->steps.count < shortest->steps.count))
            shortest = contradiction;
    }
    Scenarios scenarios = {0};
    if (shortest)
        PUSH(arena, scenarios, shortest);
    return scenarios;
}

/* A runner that ignores the suite it is given would leave every mutant alive, or kill them all. */
static bool prove_wiring(Running *running, AuditRefusal *refusal)
{
    Arena *arena = running->audit->arena;
    Scenarios scenarios = shortest_contradiction(arena, &running->audit->suite);
    if (!scenarios.count)
        return true;
    EmittedSuite emitted = {.dir = "must-fail"};
    ChildResult ended;
    if (!emit_scenarios(running->audit, arena, scenarios, running->folder, &emitted,
                        &refusal->failure) ||
        !run_suite(running, arena, emitted.dir, &ended, &refusal->failure))
        return false;
    Failure reason = {.arena = arena};
    const Suite *suite = emitted_suite_read(arena, running->folder, &emitted, &reason);
    RunReport report;
    if (!suite ||
        !emitted_report_read(arena, running->folder, emitted.dir, suite, &report, &reason))
        fail_with(&refusal->failure,
                  "the runner (%s %d) left no usable report of a suite that must fail: %s",
                  ended.end == CHILD_EXITED ? "exit status" : "signal", ended.status,
                  reason.message);
    else if (report.outcomes.items[0].status == STATUS_PASSED)
        fail_with(&refusal->failure,
                  "the runner passed a suite that must fail, so its reports prove nothing");
    else
        running->implementation = report.implementation;
    running->scenario_ms = ended.milliseconds;
    return running->implementation || audit_refuse(refusal, STOP_MISWIRED_RUNNER);
}

/* A command that cannot start leaves no report, which is what the collection then finds. */
static void run_packed_suite(void *context, Worker *worker, size_t index)
{
    const Running *running = context;
    ChildResult ended;
    running->timed_out[index] =
        resume_suite(running, &worker->item, running->emission->packed.items[index].dir,
                     &running->foreseen[index], &ended, &(Failure){.arena = &worker->item}) &&
        ended.end == CHILD_TIMED_OUT;
}

static bool run_and_collect(Running *running, AuditRefusal *refusal)
{
    Audit *audit = running->audit;
    audit_write_suite(audit);
    if (!audit_bind_declaration(audit, NULL, running->route.build, refusal) ||
        !prove_wiring(running, refusal))
        return false;
    SuiteEmission *emission = audit_emit_suites(audit, running->folder, true, refusal);
    if (!emission)
        return false;
    running->emission = emission;
    running->foreseen = resume_foreseen(audit->arena, emission);
    running->timed_out = NEW_ARRAY(audit->arena, bool, emission->packed.count);
    Collection collection = {.arena = audit->arena,
                             .folder = running->folder,
                             .emission = emission,
                             .known = audit->request.known,
                             .jobs = audit->request.jobs,
                             .audit = audit,
                             .build = running->route.build,
                             .timed_out = running->timed_out};
    ChildResult baseline;
    if (!resume_suite(running, audit->arena, emission->baseline.dir, NULL, &baseline,
                      &refusal->failure) ||
        !collect_baseline(&collection, refusal))
        return false;
    running->limit_ms = command_limit_ms(baseline.milliseconds, COMMAND_LEAST_LIMIT_MS);
    workers_perform(audit->arena,
                    (Work){running->route.jobs, emission->packed.count, run_packed_suite, running,
                           audit->request.progress, .noun = "suite(s)"});
    return collect_mutants(&collection, refusal);
}

bool audit_by_runner(Audit *audit, RunnerRoute route, AuditRefusal *refusal)
{
    Arena *arena = audit->arena;
    const char *prefix =
        path_join(arena, path_absolute(arena, folder_temporary()), "specmut-pack-");
    Running running = {audit, route,
                       .folder = folder_create_unique(arena, prefix, &refusal->failure)};
    if (!running.folder)
        return false;
    cleanup_add(running.folder);
    bool is_scored = run_and_collect(&running, refusal);
    bool is_tidy = folder_remove(running.folder, &refusal->failure);
    cleanup_forget(running.folder);
    return is_scored && is_tidy;
}
