/* The one table of commands and options. Parsing, help, the man page, the completions and
 * specmut.yaml all derive from it. */
#pragma once

#include "base/list.h"
#include "base/version.h"

typedef enum ExitStatus {
    EXIT_CLEAN = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_INCOMPLETE = 3,
} ExitStatus;

typedef enum SubcommandId {
    SUBCOMMAND_VALIDATE,
    SUBCOMMAND_COMPILE,
    SUBCOMMAND_SYNTHESIZE,
    SUBCOMMAND_RUN,
    SUBCOMMAND_AUDIT,
    SUBCOMMAND_EXPLAIN,
    SUBCOMMAND_SERVE,
    SUBCOMMAND_MERGE,
    SUBCOMMAND_ACCEPTED,
    SUBCOMMAND_REPORT,
    SUBCOMMAND_KNOWN_FAILURES,
    SUBCOMMAND_RUNS,
    SUBCOMMAND_INIT,
    SUBCOMMAND_COUNT,
} SubcommandId;

/* In the order that help lists them. */
typedef enum OptionId {
    OPTION_PATH,
    OPTION_TARGET,
    OPTION_EMIT,
    OPTION_PACK,
    OPTION_COLLECT,
    OPTION_RUNNER,
    OPTION_LIST,
    OPTION_SUITE,
    OPTION_SCENARIOS,
    OPTION_MUTANT,
    OPTION_CLASS,
    OPTION_ONLY,
    OPTION_EXCLUDE,
    OPTION_COMPONENT,
    OPTION_CHANGED,
    OPTION_SHARD,
    OPTION_MAX_SUITE_VERSION,
    OPTION_RESULTS,
    OPTION_IMPLEMENTATION,
    OPTION_RUNNER_LABEL,
    OPTION_OBSERVED_REPORT,
    OPTION_EXECUTION_CONTEXT,
    OPTION_KNOWN_FAILING,
    OPTION_ACCOUNTING,
    OPTION_ACCEPTED,
    OPTION_AS,
    OPTION_REASON,
    OPTION_TRACKING,
    OPTION_ALLOW,
    OPTION_FAIL_ON_UNMUTATED,
    OPTION_GATE,
    OPTION_TESTS,
    OPTION_JOBS,
    OPTION_NO_REUSE,
    OPTION_DEADLINE,
    OPTION_TRACE,
    OPTION_FORMAT,
    OPTION_OUT,
    OPTION_REPORT_OUT,
    OPTION_REPORT,
    OPTION_ACCOUNTING_OUT,
    OPTION_EXECUTION_CONTEXT_OUT,
    OPTION_WRITE_SCENARIOS,
    OPTION_IMPLEMENTATION_BUILD,
    OPTION_TARGET_DIR,
    OPTION_TIMEOUT,
    OPTION_EVENTUAL_TIMEOUT,
    OPTION_COUNT,
} OptionId;

typedef enum OptionKind {
    TAKES_NOTHING,
    TAKES_TEXT,
    TAKES_PATH, /* a file or a folder */
    TAKES_FILE,
    TAKES_FOLDER,
    TAKES_NUMBER, /* from `least` to `most`; whole, unless `takes_thousandths` */
    TAKES_CHOICE,
    TAKES_CHOICE_AND_FILE, /* CHOICE=FILE */
    TAKES_PATTERN,
    TAKES_DIGEST,
    TAKES_SHARD, /* K/N */
} OptionKind;

typedef struct Option {
    const char *name;        /* without the dashes */
    const char *placeholder; /* NULL with TAKES_NOTHING */
    OptionKind kind;
    uint32_t subcommands; /* a bit for each SubcommandId that takes it */
    const char *help;
    bool repeats;
    bool takes_thousandths;
    uint32_t least;
    uint32_t most;
    Strings (*choices)(Arena *arena);
} Option;

typedef struct Cli Cli;

typedef struct Subcommand {
    const char *name;
    const char *summary;
    const char *const *usages; /* what follows the name; NULL-terminated */
    const char *description;
    const char *const *verbs; /* its first operand is one of these; NULL if it has none */
    const char *operand;      /* the placeholder of those that follow; NULL if it takes none */
    uint32_t least_operands;
    uint32_t most_operands;
    bool takes_adapter;    /* a command line after `--` */
    bool (*run)(Cli *cli); /* false once it has stopped (cli.h) */
} Subcommand;

const Subcommand *subcommand_at(SubcommandId id);
const Option *option_at(OptionId id);
bool option_applies(OptionId option, SubcommandId subcommand);
/* Two commands may give one name different meanings, so a lookup names its command. */
bool option_find(SubcommandId subcommand, const char *name, OptionId *id);
