#include "cli/options.h"

#include "cli/commands.h"
#include "gate/accepted_file.h"
#include "report/report.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const Subcommand SUBCOMMANDS[SUBCOMMAND_COUNT] = {
    [SUBCOMMAND_VALIDATE] =
        {"validate", "check a specification", WORDS("[--path P]"),
         "Reports every error with its position. Warns of dead, shadowed and overlapping guards, "
         "and of requests that no branch answers.",
         .run = command_validate},
    [SUBCOMMAND_COMPILE] = {"compile", "write a specification's canonical model",
                            WORDS("[--path P] [--out FILE]"),
                            "Writes the model as one line of JSON. Comments, layout and the split "
                            "into files do not change it.",
                            .run = command_compile},
    [SUBCOMMAND_SYNTHESIZE] = {"synthesize", "write a specification's conformance suite",
                               WORDS("[--path P] [--component NAME] [--out FILE]"),
                               "Writes suite.json, and lists on stderr what it had to leave out.",
                               .run = command_synthesize},
    [SUBCOMMAND_RUN] = {"run", "run a suite on a target",
                        WORDS("[--path P] [--suite FILE] --target T [OPTIONS]",
                              "[--path P] [--suite FILE] --target process [OPTIONS] -- ADAPTER..."),
                        "Runs the specification's suite, or the one in --suite. Exits 0 if every "
                        "scenario passed, 1 if one failed or was unsupported, and 3 if one ended "
                        "in an error.",
                        .takes_adapter = true, .run = command_run},
    [SUBCOMMAND_AUDIT] =
        {"audit", "ask whether the suite would notice a wrong rule",
         WORDS("[--path P] --target T [OPTIONS]",
               "[--path P] --target process [OPTIONS] -- ADAPTER...",
               "[--path P] --runner CMD [OPTIONS]", "[--path P] --emit DIR [--pack] [OPTIONS]",
               "--collect DIR [OPTIONS]", "[--path P] --suite FILE [OPTIONS]",
               "[--path P] --list [OPTIONS]"),
         "Edits the specification one rule at a time, synthesizes each mutant's suite, runs it and "
         "scores it against the baseline. Exits 0 if every live mutant is accounted for, 1 on a "
         "survivor or unusable input, 2 on a usage error or a refused declaration, and 3 if "
         "something went unaudited.",
         .takes_adapter = true, .run = command_audit},
    [SUBCOMMAND_EXPLAIN] = {"explain", "show one mutant's edit, verdict and remedy",
                            WORDS("[--path P] MUTANT-ID"),
                            "Prints the edit as a diff, then the step that kills the mutant, or "
                            "else its proof, trace or cause. It runs on the interpreted target.",
                            .operand = "MUTANT-ID", .least_operands = 1, .most_operands = 1,
                            .run = command_explain},
    [SUBCOMMAND_SERVE] = {"serve", "act as an adapter, on stdin and stdout",
                          WORDS("[--path P] [--mutant ID]", "--target billing|oracle-fixture"),
                          "Answers the requests of ess-conformance-target/1 from a "
                          "specification's interpreter, or from a built-in target.",
                          .run = command_serve},
    [SUBCOMMAND_MERGE] = {"merge", "join the shards of one audit",
                          WORDS("DETAIL-REPORT... [OPTIONS]"),
                          "Reads each shard's `--report detail=FILE`, and reports and exits as one "
                          "whole audit would. A missing, repeated or foreign shard is refused.",
                          .operand = "DETAIL-REPORT", .least_operands = 1,
                          .most_operands = UINT32_MAX, .run = command_merge},
    [SUBCOMMAND_ACCEPTED] = {"accepted", "record why a mutant may live",
                             WORDS("add ID --as KIND --reason TEXT [--path P] [--accepted FILE]",
                                   "check|prune [--path P] [--accepted FILE]"),
                             "`add` stamps an entry with the rules that it depends on, `check` "
                             "lists the entries that no longer hold, and `prune` removes those "
                             "whose mutant is killed or gone.",
                             WORDS("add", "check", "prune"), .operand = "ID", .most_operands = 1,
                             .run = command_accepted},
    [SUBCOMMAND_REPORT] =
        {"report", "turn plain results into a conformance report",
         WORDS("--suite FILE --results FILE --implementation LABEL --report-out FILE [OPTIONS]",
               "--suite FILE --observed-report FILE --execution-context FILE --known-failing FILE "
               "--accounting-out FILE"),
         "Converts ess-conformance-results/1 to ess-conformance-report/2, or accounts for the "
         "failures of an existing report. Exits 0 whatever the report says, and 2 if it refuses.",
         .run = command_report},
    [SUBCOMMAND_KNOWN_FAILURES] =
        {"known-failures", "declare the scenarios that a build is known to fail",
         WORDS("init|check|rebind --observed-report FILE --execution-context FILE [OPTIONS]",
               "init|check|rebind --observed-report FILE --implementation-build DIGEST [OPTIONS]"),
         "`init` drafts a declaration from a baseline report, `check` says which of its bindings "
         "broke, and `rebind` moves it to a new build or suite on which the same scenarios fail. "
         "The declaration is known-failures.json unless --known-failing names another.",
         WORDS("init", "check", "rebind"), .run = command_known_failures},
    [SUBCOMMAND_RUNS] = {"runs", "manage audits that keep copies of the checkout",
                         WORDS("list|clean", "kill ID"),
                         "`list` shows the runs, `kill` ends one, and `clean` removes what dead "
                         "ones left.",
                         WORDS("list", "kill", "clean"), .operand = "ID", .most_operands = 1,
                         .run = command_runs},
    [SUBCOMMAND_INIT] = {"init", "write specmut.yaml and a CI workflow", WORDS("[--path P]"),
                         .description =
                             "Writes a configuration file and a GitHub Actions workflow. It "
                             "overwrites nothing.",
                         .run = command_init},
};

static Strings words(Arena *arena, const char *const *list)
{
    Strings strings = {0};
    for (; *list; list++)
        PUSH(arena, strings, *list);
    return strings;
}

static Strings target_choices(Arena *arena)
{
    return words(arena, WORDS("interpreted", "billing", "oracle-fixture", "process"));
}

static Strings format_choices(Arena *arena)
{
    return words(arena, WORDS("text", "json", "yaml"));
}

static Strings acceptance_choices(Arena *arena)
{
    (void)arena;
    return acceptance_kinds();
}

static Strings class_choices(Arena *arena)
{
    Strings names = words(arena, WORDS("all"));
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(arena, names, mutation_class_at(i)->name);
    return names;
}

static Strings allow_choices(Arena *arena)
{
    Strings names = {0};
    for (int cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        PUSH(arena, names, cause_name((Cause)cause));
    for (const SiteReason *reason = site_reasons(); reason->name; reason++)
        PUSH(arena, names, reason->name);
    return names;
}

static Strings report_choices(Arena *arena)
{
    Strings names = {0};
    for (size_t i = 0; i < report_kind_count(); i++)
        PUSH(arena, names, report_kind_at(i)->name);
    return names;
}

enum {
    VALIDATE = 1U << SUBCOMMAND_VALIDATE,
    COMPILE = 1U << SUBCOMMAND_COMPILE,
    SYNTHESIZE = 1U << SUBCOMMAND_SYNTHESIZE,
    RUN = 1U << SUBCOMMAND_RUN,
    AUDIT = 1U << SUBCOMMAND_AUDIT,
    EXPLAIN = 1U << SUBCOMMAND_EXPLAIN,
    SERVE = 1U << SUBCOMMAND_SERVE,
    MERGE = 1U << SUBCOMMAND_MERGE,
    ACCEPTED = 1U << SUBCOMMAND_ACCEPTED,
    REPORT = 1U << SUBCOMMAND_REPORT,
    KNOWN = 1U << SUBCOMMAND_KNOWN_FAILURES,
    INIT = 1U << SUBCOMMAND_INIT,
};

static const Option OPTIONS[OPTION_COUNT] = {
    [OPTION_PATH] = {"path", "P", TAKES_PATH,
                     VALIDATE | COMPILE | SYNTHESIZE | RUN | AUDIT | EXPLAIN | SERVE | ACCEPTED |
                         INIT,
                     .help = "the specification's file or folder (default: the current folder)"},
    [OPTION_TARGET] = {"target", "T", TAKES_CHOICE, RUN | AUDIT | SERVE,
                       .help = "the implementation that answers", .choices = target_choices},
    [OPTION_EMIT] = {"emit", "DIR", TAKES_FOLDER, AUDIT,
                     .help = "write the suites to a new or empty folder, and run nothing"},
    [OPTION_PACK] = {"pack", NULL, TAKES_NOTHING, AUDIT,
                     .help = "with --emit, write each distinct scenario once"},
    [OPTION_COLLECT] = {"collect", "DIR", TAKES_FOLDER, AUDIT,
                        .help = "score the report.json beside each emitted suite"},
    [OPTION_RUNNER] = {"runner", "CMD", TAKES_TEXT, AUDIT,
                       .help =
                           "a shell command that runs $SPECMUT_SUITE and writes $ESS_REPORT_OUT"},
    [OPTION_LIST] = {"list", NULL, TAKES_NOTHING, AUDIT,
                     .help = "print each mutant's id and change, and run nothing"},
    [OPTION_SUITE] = {"suite", "FILE", TAKES_FILE, RUN | AUDIT | EXPLAIN | REPORT,
                      .help = "an existing suite.json, in place of the synthesized suite"},
    [OPTION_SCENARIOS] = {"scenarios", "DIR", TAKES_PATH, RUN | AUDIT | EXPLAIN | ACCEPTED,
                          .help = "authored scenarios, which run beside the suite"},
    [OPTION_MUTANT] = {"mutant", "ID", TAKES_TEXT, RUN | SERVE,
                       .help = "interpret this mutant instead of the original"},
    [OPTION_CLASS] = {"class", "C", TAKES_CHOICE, AUDIT,
                      .help = "a mutation class (default: the first fourteen)", .repeats = true,
                      .choices = class_choices},
    [OPTION_ONLY] = {"only", "REGEX", TAKES_PATTERN, RUN | AUDIT,
                     .help = "keep only the ids that match"},
    [OPTION_EXCLUDE] = {"exclude", "REGEX", TAKES_PATTERN, RUN | AUDIT,
                        .help = "leave out the ids that match"},
    [OPTION_COMPONENT] = {"component", "NAME", TAKES_TEXT, SYNTHESIZE | RUN | AUDIT | EXPLAIN,
                          .help = "scope the suite to one component"},
    [OPTION_CHANGED] = {"changed", "REF", TAKES_TEXT, AUDIT,
                        .help = "keep only the mutants that differ from the merge base with REF"},
    [OPTION_SHARD] = {"shard", "K/N", TAKES_SHARD, AUDIT,
                      .help = "audit the K-th of N shares, counted from 1"},
    [OPTION_MAX_SUITE_VERSION] = {"max-suite-version", "N", TAKES_NUMBER, SYNTHESIZE | RUN | AUDIT,
                                  .help =
                                      "leave out what needs a runner newer than ess-conformance/N",
                                  .least = 34, .most = 1000},
    [OPTION_RESULTS] = {"results", "FILE", TAKES_FILE, REPORT, .help = "the results to convert"},
    [OPTION_IMPLEMENTATION] = {"implementation", "LABEL", TAKES_TEXT, REPORT,
                               .help = "the name and version of what was tested"},
    [OPTION_RUNNER_LABEL] = {"runner", "NAME@VERSION", TAKES_TEXT, REPORT,
                             .help = "the runner that wrote the results"},
    [OPTION_OBSERVED_REPORT] = {"observed-report", "FILE", TAKES_FILE, REPORT | KNOWN,
                                .help = "an existing ess-conformance-report/2"},
    [OPTION_EXECUTION_CONTEXT] = {"execution-context", "FILE", TAKES_FILE, REPORT | KNOWN,
                                  .help = "the context that names the build behind that report"},
    [OPTION_KNOWN_FAILING] = {"known-failing", "FILE", TAKES_FILE, RUN | AUDIT | REPORT | KNOWN,
                              .help = "a declaration of known failures"},
    [OPTION_ACCOUNTING] = {"accounting", "FILE", TAKES_FILE, KNOWN,
                           .help = "with check, an accounting that the report must reproduce"},
    [OPTION_ACCEPTED] = {"accepted", "FILE", TAKES_FILE, AUDIT | ACCEPTED,
                         .help = "the accepted entries (default: " ACCEPTED_FILE_NAME
                                 " beside the specification)"},
    [OPTION_AS] = {"as", "KIND", TAKES_CHOICE, ACCEPTED, .help = "why the mutant may live",
                   .choices = acceptance_choices},
    [OPTION_REASON] = {"reason", "TEXT", TAKES_TEXT, ACCEPTED | KNOWN,
                       .help = "the reason to record"},
    [OPTION_TRACKING] = {"tracking", "TEXT", TAKES_TEXT, KNOWN,
                         .help = "with init, where the failures are tracked"},
    [OPTION_ALLOW] = {"allow", "CAUSE", TAKES_CHOICE, AUDIT | MERGE,
                      .help =
                          "keep a cause or a site's reason from blocking exit 0; never a survivor",
                      .repeats = true, .choices = allow_choices},
    [OPTION_FAIL_ON_UNMUTATED] = {"fail-on-unmutated", NULL, TAKES_NOTHING, AUDIT | MERGE,
                                  .help = "exit 3 on a stillborn mutant or an unmutated site"},
    [OPTION_GATE] = {"gate", "CMD", TAKES_TEXT, AUDIT,
                     .help =
                         "a check of the YAML, run on a copy of each mutant that the suite spares",
                     .repeats = true},
    [OPTION_TESTS] = {"tests", "CMD", TAKES_TEXT, AUDIT,
                      .help = "the same, for the mutants that are still alive"},
    [OPTION_JOBS] = {"jobs", "N", TAKES_NUMBER, SYNTHESIZE | RUN | AUDIT | ACCEPTED,
                     .help = "work on N threads (default: every core, but one adapter or runner)",
                     .least = 1, .most = 1024},
    [OPTION_NO_REUSE] = {"no-reuse", NULL, TAKES_NOTHING, AUDIT,
                         .help =
                             "do everything afresh for each mutant; slower, with the same result"},
    [OPTION_DEADLINE] = {"deadline", "SECONDS", TAKES_NUMBER, AUDIT,
                         .help = "end with no score after this long (default: 3600)", .least = 1,
                         .most = UINT32_MAX},
    [OPTION_TRACE] = {"trace", NULL, TAKES_NOTHING, RUN,
                      .help = "print each request and answer on stderr"},
    [OPTION_FORMAT] = {"format", "F", TAKES_CHOICE, AUDIT | MERGE,
                       .help = "what stdout holds (default: text)", .choices = format_choices},
    [OPTION_OUT] = {"out", "FILE", TAKES_FILE, COMPILE | SYNTHESIZE,
                    .help = "write here instead of to stdout"},
    [OPTION_REPORT_OUT] = {"report-out", "FILE", TAKES_FILE, RUN | AUDIT | MERGE | REPORT,
                           .help = "write the JSON report that `ess` writes"},
    [OPTION_REPORT] = {"report", "KIND=FILE", TAKES_CHOICE_AND_FILE, AUDIT | MERGE,
                       .help = "write a report of another kind", .repeats = true,
                       .choices = report_choices},
    [OPTION_ACCOUNTING_OUT] = {"accounting-out", "FILE", TAKES_FILE, RUN | REPORT,
                               .help = "with --known-failing, a new file for known and unexpected "
                                       "failures"},
    [OPTION_EXECUTION_CONTEXT_OUT] = {"execution-context-out", "FILE", TAKES_FILE, RUN | REPORT,
                                      .help = "write which build produced the report"},
    [OPTION_WRITE_SCENARIOS] = {"write-scenarios", "DIR", TAKES_FOLDER, AUDIT,
                                .help = "write each distinguishing trace as a scenario"},
    [OPTION_IMPLEMENTATION_BUILD] = {"implementation-build", "DIGEST", TAKES_DIGEST,
                                     RUN | AUDIT | REPORT | KNOWN,
                                     .help = "the build under test, as sha256: and 64 hex digits"},
    [OPTION_TARGET_DIR] = {"target-dir", "DIR", TAKES_FOLDER, RUN | AUDIT,
                           .help = "the folder in which the adapter or runner starts"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", TAKES_NUMBER, RUN | AUDIT,
                        .help = "how long an adapter may take over one request (default: 30)",
                        .least = 1, .most = 3600},
    [OPTION_EVENTUAL_TIMEOUT] = {"eventual-timeout", "SECONDS", TAKES_NUMBER, RUN | AUDIT,
                                 .help =
                                     "how long to wait for an eventual view or event (default: 5)",
                                 .takes_thousandths = true, .most = 3600},
};

const Subcommand *subcommand_at(SubcommandId id)
{
    return &SUBCOMMANDS[id];
}

const Option *option_at(OptionId id)
{
    return &OPTIONS[id];
}

bool option_applies(OptionId option, SubcommandId subcommand)
{
    return (OPTIONS[option].subcommands >> subcommand) & 1U;
}

bool option_find(SubcommandId subcommand, const char *name, OptionId *id)
{
    for (OptionId option = 0; option < OPTION_COUNT; option++) {
        if (option_applies(option, subcommand) && string_equal(OPTIONS[option].name, name)) {
            *id = option;
            return true;
        }
    }
    return false;
}
