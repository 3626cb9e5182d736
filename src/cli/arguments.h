/* A command line, checked against the table of options. */
#pragma once

#include "base/diag.h"
#include "cli/options.h"

typedef struct Arguments {
    bool has_subcommand;
    SubcommandId subcommand;
    bool asks_help;
    bool asks_version;
    const char *verb;
    Strings operands;
    Strings adapter;
    Strings values[OPTION_COUNT];     /* an option that takes nothing holds one empty string */
    bool is_configured[OPTION_COUNT]; /* it came from specmut.yaml */
} Arguments;

/* `words` leaves out the program's name. */
bool arguments_parse(Arena *arena, Strings words, Arguments *arguments, Failure *failure);
/* Checks one value against its option's kind, and records it. */
bool arguments_add(Arena *arena, Arguments *arguments, OptionId id, const char *value,
                   Failure *failure);

bool number_argument_parse(const char *text, uint32_t *number);
/* A decimal with up to three places, times 1000. */
bool thousandths_argument_parse(const char *text, int64_t *thousandths);
bool shard_argument_parse(const char *text, uint32_t *shard, uint32_t *count);
/* Splits CHOICE=FILE. False if there is no file. */
bool pair_argument_parse(Arena *arena, const char *text, const char **choice, const char **file);
/* " (did you mean `<prefix>x`?)", or nothing if no candidate is near. */
const char *suggestion(Arena *arena, const char *prefix, const char *wrong, Strings candidates);
