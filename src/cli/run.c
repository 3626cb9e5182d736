#include "audit/observe.h"
#include "base/clock.h"
#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/progress.h"
#include "cli/records.h"
#include "cli/targets.h"
#include "target/interpreted.h"

typedef struct SuiteRunning {
    Cli *cli;
    const Model *model; /* NULL if nothing needs the specification */
    Suite suite;
    const KnownFailures *known;
    const char *build;
    OpenTargets open;
    const char *implementation;
    RunOptions options;
    ScenarioResult *results;
} SuiteRunning;

static bool check_options(Cli *cli)
{
    if (!cli_has(cli, OPTION_TARGET))
        return cli_stop_usage(cli, "`run` needs a `--target`");
    if (cli_has(cli, OPTION_MUTANT) && !target_is(cli, "interpreted"))
        return cli_stop_usage(cli, "`--mutant` needs `--target interpreted`");
    if (cli_has(cli, OPTION_SUITE) && !(cli_forbid(cli, OPTION_COMPONENT, "--suite") &&
                                        cli_forbid(cli, OPTION_MAX_SUITE_VERSION, "--suite")))
        return false;
    return target_options_check(cli) && records_options_check(cli);
}

static bool keep_selected(Cli *cli, Suite *suite)
{
    IdFilter filter = input_filter(cli);
    Scenarios kept = {0};
    EACH (scenario, suite->scenarios)
        if (id_filter_keeps(cli, filter, (*scenario)->id))
            PUSH(cli->arena, kept, *scenario);
    if (kept.count < suite->scenarios.count) {
        suite->scenarios = kept;
        suite->digest = NULL;
        suite->coverage = NULL;
    }
    return cli->status == EXIT_CLEAN;
}

static bool load_suite(SuiteRunning *running)
{
    Cli *cli = running->cli;
    const Suite *suite = NULL;
    Scenarios authored = {0};
    if (!input_suite(cli, &suite))
        return false;
    if (!suite || target_is(cli, "interpreted") || cli_has(cli, OPTION_SCENARIOS)) {
        const Spec *spec = input_spec(cli);
        running->model = spec ? input_model(cli, spec) : NULL;
        if (!running->model || !input_authored(cli, spec, &authored))
            return false;
    }
    if (!suite) {
        const Synthesis *synthesis = input_synthesis(cli, running->model->spec);
        if (!synthesis)
            return false;
        suite = &synthesis->suite;
    }
    running->suite = suite_with_authored(cli->arena, suite, authored);
    return keep_selected(cli, &running->suite);
}

/* A suite that is not a file as it stands is written out only if something binds its digest. */
static void digest_suite(SuiteRunning *running)
{
    Cli *cli = running->cli;
    Suite *suite = &running->suite;
    unsigned max_version = cli_number(cli, OPTION_MAX_SUITE_VERSION, 0);
    if (suite->digest ||
        !(running->known || cli_has(cli, OPTION_REPORT_OUT) || target_is(cli, "process")))
        return;
    if (!cli_has(cli, OPTION_SUITE))
        suite_bind_model(cli->arena, suite, &(Model){.spec = running->model->spec});
    suite_take_digest(cli->arena, suite, max_version);
}

static bool find_build(SuiteRunning *running)
{
    Cli *cli = running->cli;
    OptionId needed_by =
        cli_has(cli, OPTION_KNOWN_FAILING) ? OPTION_KNOWN_FAILING : OPTION_EXECUTION_CONTEXT_OUT;
    if (cli_has(cli, needed_by))
        running->build = target_build(cli, needed_by);
    return cli->status == EXIT_CLEAN;
}

static bool bind_declaration(SuiteRunning *running)
{
    Failure failure = {.arena = running->cli->arena};
    RunIdentity identity = {running->suite.spec_digest, running->suite.digest,
                            running->implementation, running->build};
    const KnownFailures *known = running->known;
    if (!known || (known_failures_bind(known, identity, &failure) &&
                   known_failures_fit_suite(known, &running->suite, &failure)))
        return true;
    const char *bound = known->identity.suite_digest;
    const char *remark = string_equal(bound, running->suite.digest)
                             ? ""
                             : sha256_line_endings_remark(running->suite.read_from, bound);
    return cli_stop_declaration(running->cli,
                                arena_format(failure.arena, "%s%s", failure.message, remark));
}

static void note_exchange(void *context, const char *line)
{
    (void)context;
    cli_note("  %s", line);
}

static Target *target_of(const SuiteRunning *running, Arena *arena, unsigned worker)
{
    return running->open.targets.count ? running->open.targets.items[worker]
                                       : interpreted_open(arena, running->model, CHOICES_USUAL);
}

static void run_one(void *context, Worker *worker, size_t index)
{
    SuiteRunning *running = context;
    const Scenario *scenario = running->suite.scenarios.items[index];
    if (running->options.trace)
        cli_note("%s", scenario->id);
    ScenarioResult result =
        run_scenario(&worker->item, target_of(running, &worker->item, worker->index), scenario,
                     &running->options);
    result.message = kept_string(worker, result.message);
    result.expected = kept_string(worker, result.expected);
    result.actual = kept_string(worker, result.actual);
    running->results[index] = result;
}

static bool run_all(SuiteRunning *running)
{
    Cli *cli = running->cli;
    bool traces = cli_has(cli, OPTION_TRACE);
    unsigned jobs = traces ? 1 : cli_jobs(cli);
    if (!targets_open(cli, &running->suite, jobs, &running->open))
        return false;
    running->implementation = target_label(cli->arena, target_of(running, cli->arena, 0));
    if (!bind_declaration(running))
        return false;
    running->options = (RunOptions){.events = running->suite.events,
                                    .explains = true,
                                    .eventual_timeout_ms = target_eventual_timeout_ms(cli),
                                    .trace = traces ? note_exchange : NULL};
    uint32_t count = running->suite.scenarios.count;
    running->results = NEW_ARRAY(cli->arena, ScenarioResult, count);
    workers_perform(cli->arena,
                    (Work){running->open.targets.count ? running->open.targets.count : jobs, count,
                           run_one, running,
                           traces ? (Progress){0} : progress_on_stderr(cli->arena),
                           .noun = "scenario(s)"});
    return true;
}

static void add_detail(Text *out, const char *label, const char *text)
{
    if (!text)
        return;
    text_format(out, "  %s: ", label);
    text_add_printable(out, text);
    text_add_char(out, '\n');
}

static bool print_results(const SuiteRunning *running, ScenarioStatuses outcomes)
{
    Cli *cli = running->cli;
    Text out = {.arena = cli->arena};
    for (uint32_t i = 0; i < outcomes.count; i++) {
        const ScenarioResult *result = &running->results[i];
        text_format(&out, "%s ", status_name(result->status));
        text_add_printable(&out, outcomes.items[i].scenario);
        text_add_char(&out, '\n');
        if (result->status == STATUS_PASSED)
            continue;
        add_detail(&out, arena_format(cli->arena, "step %u", result->step + 1), result->message);
        add_detail(&out, "expected", result->expected);
        add_detail(&out, "actual", result->actual);
    }
    StatusCounts counts = status_counts(outcomes);
    return cli_print(cli, &out) &&
           cli_print_line(
               cli,
               "%s %s against %s: %u scenario(s), %u passed, %u failed, %u error, %u unsupported",
               running->suite.system, running->suite.specification_version, running->implementation,
               outcomes.count, counts.of[STATUS_PASSED], counts.of[STATUS_FAILED],
               counts.of[STATUS_ERROR], counts.of[STATUS_UNSUPPORTED]);
}

static bool judge(const SuiteRunning *running)
{
    Scenarios scenarios = running->suite.scenarios;
    if (!scenarios.count)
        return cli_stop(running->cli, EXIT_INCOMPLETE,
                        "no scenario was run; run `specmut synthesize` to see the suite's ids");
    uint32_t count = 0;
    const char *failed = NULL;
    const char *erred = NULL;
    for (uint32_t i = scenarios.count; i-- > 0;) {
        const ScenarioResult *result = &running->results[i];
        if (result->status == STATUS_PASSED ||
            (result->status == STATUS_UNSUPPORTED && result->lacks_only_held_clock))
            continue;
        count++;
        *(result->status == STATUS_ERROR ? &erred : &failed) = scenarios.items[i]->id;
    }
    return !count || cli_stop(running->cli, failed ? EXIT_FAILED : EXIT_INCOMPLETE,
                              "%u scenario(s) did not pass; run again with `--trace --only '%s$'`",
                              count, failed ? failed : erred);
}

static bool report_results(SuiteRunning *running)
{
    Cli *cli = running->cli;
    ScenarioStatuses outcomes = {0};
    for (uint32_t i = 0; i < running->suite.scenarios.count; i++)
        PUSH(cli->arena, outcomes,
             (ScenarioStatus){running->suite.scenarios.items[i]->id, running->results[i].status});
    if (running->known || cli_has(cli, OPTION_REPORT_OUT)) {
        RunReport report =
            run_report_new(cli->arena, &running->suite, running->implementation, outcomes);
        report.completed_at = (uint64_t)clock_epoch_ms();
        if (!records_write(cli, &report, running->known, running->build))
            return false;
    }
    return print_results(running, outcomes) && judge(running);
}

bool command_run(Cli *cli)
{
    SuiteRunning running = {.cli = cli};
    if (!check_options(cli) || !find_build(&running) || !load_suite(&running) ||
        !input_known_failures(cli, &running.known))
        return false;
    digest_suite(&running);
    bool has_run = run_all(&running);
    targets_close(&running.open);
    return has_run && report_results(&running);
}
