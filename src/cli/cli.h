/* One invocation: its arguments, what it prints, and how it ends.
 *
 * A command that cannot go on records its status and last line with one of the cli_stop functions.
 * They return false, so that steps chain with &&, and only the first one counts. */
#pragma once

#include "cli/arguments.h"

struct Cli {
    Arena *arena;
    Arguments arguments;
    ExitStatus status;
    const char *last_line; /* why it stopped, and what to run next */
};

/* Runs the command line, and gives the exit status. */
ExitStatus cli_main(Arena *arena, Strings words);

bool cli_has(const Cli *cli, OptionId option);
/* NULL if it is not given. */
const char *cli_text(const Cli *cli, OptionId option);
Strings cli_values(const Cli *cli, OptionId option);
uint32_t cli_number(const Cli *cli, OptionId option, uint32_t otherwise);
/* `--jobs`, or every core. */
unsigned cli_jobs(const Cli *cli);

bool cli_stop(Cli *cli, ExitStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Exit 2, pointing at the command's help. */
bool cli_stop_usage(Cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Exit 1, for a file that could not be read or written. */
bool cli_stop_file(Cli *cli, const Failure *failure);
/* Usage errors for `option` together with `other`, which is spelled as the user should read it,
 * and for `option` without `needed`. An option of specmut.yaml gives way instead, with a note. */
bool cli_forbid(Cli *cli, OptionId option, const char *other);
bool cli_require(Cli *cli, OptionId option, OptionId needed);

/* Results, to stdout. False if the write failed. */
bool cli_print(Cli *cli, const Text *text);
/* One line to stdout, or to stderr, with control characters made visible. */
bool cli_print_line(Cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));
void cli_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Text that is fit for a terminal already, to stderr. */
void cli_note_text(const Text *text);
void cli_note_diags(Arena *arena, const Diags *diags);
/* Replaces the file whole. */
bool cli_write_file(Cli *cli, const char *path, const Text *text);
