#include "cli/arguments.h"

#include "base/name.h"
#include "base/number.h"
#include "base/pattern.h"
#include "base/sha256.h"

#include <stdlib.h>
#include <string.h>

const char *suggestion(Arena *arena, const char *prefix, const char *wrong, Strings candidates)
{
    const char *nearest = name_nearest(wrong, candidates);
    return nearest ? arena_format(arena, " (did you mean `%s%s`?)", prefix, nearest) : "";
}

/* Where the digits end, or NULL if there are none or too many. */
static const char *read_digits(const char *text, uint32_t *number)
{
    uint64_t total = 0;
    const char *cursor = text;
    for (; *cursor >= '0' && *cursor <= '9'; cursor++) {
        total = total * 10 + (uint64_t)(*cursor - '0');
        if (total > UINT32_MAX)
            return NULL;
    }
    *number = (uint32_t)total;
    return cursor == text ? NULL : cursor;
}

bool number_argument_parse(const char *text, uint32_t *number)
{
    const char *end = read_digits(text, number);
    return end && !*end;
}

bool thousandths_argument_parse(const char *text, int64_t *thousandths)
{
    Number number;
    return number_parse(text, strlen(text), &number) &&
           number_multiply(number, number_of(1000), &number) &&
           number_to_int64(number, thousandths);
}

bool shard_argument_parse(const char *text, uint32_t *shard, uint32_t *count)
{
    const char *slash = read_digits(text, shard);
    return slash && *slash == '/' && number_argument_parse(slash + 1, count) && *shard >= 1 &&
           *shard <= *count;
}

bool pair_argument_parse(Arena *arena, const char *text, const char **choice, const char **file)
{
    const char *equals = strchr(text, '=');
    if (!equals || !equals[1])
        return false;
    *choice = arena_substring(arena, text, (size_t)(equals - text));
    *file = equals + 1;
    return true;
}

static bool check_choice(Arena *arena, const char *taker, const char *value, Strings choices,
                         Failure *failure)
{
    if (strings_contain(choices, value))
        return true;
    const char *hint = suggestion(arena, "", value, choices);
    if (!*hint)
        hint = arena_format(arena, " (it takes %s)", strings_join(arena, choices, ", "));
    return fail_with(failure, "`%s` does not take `%s`%s", taker, value, hint);
}

static bool check_pattern(Arena *arena, const char *flag, const char *value, Failure *failure)
{
    Failure reason = {.arena = arena};
    return pattern_compile(arena, value, &reason) ||
           fail_with(failure, "`%s` takes a regular expression: %s", flag, reason.message);
}

static bool check_number(const Option *option, const char *flag, const char *value,
                         Failure *failure)
{
    uint32_t whole = 0;
    int64_t thousandths = 0;
    return ((option->takes_thousandths || number_argument_parse(value, &whole)) &&
            thousandths_argument_parse(value, &thousandths) &&
            thousandths >= option->least * 1000LL && thousandths <= option->most * 1000LL) ||
           fail_with(failure, "`%s` takes a %snumber from %u to %u, not `%s`", flag,
                     option->takes_thousandths ? "" : "whole ", option->least, option->most, value);
}

static bool check_value(Arena *arena, const Option *option, const char *value, Failure *failure)
{
    const char *flag = arena_format(arena, "--%s", option->name);
    const char *choice = NULL;
    const char *file = NULL;
    uint32_t number = 0;
    uint32_t count = 0;
    switch (option->kind) {
    case TAKES_NOTHING:
        return true;
    case TAKES_TEXT:
    case TAKES_PATH:
    case TAKES_FILE:
    case TAKES_FOLDER:
        return *value || fail_with(failure, "`%s` needs a value that is not empty", flag);
    case TAKES_NUMBER:
        return check_number(option, flag, value, failure);
    case TAKES_CHOICE:
        return check_choice(arena, flag, value, option->choices(arena), failure);
    case TAKES_CHOICE_AND_FILE:
        if (!pair_argument_parse(arena, value, &choice, &file))
            return fail_with(failure, "`%s` takes %s, not `%s`", flag, option->placeholder, value);
        return check_choice(arena, flag, choice, option->choices(arena), failure);
    case TAKES_PATTERN:
        return check_pattern(arena, flag, value, failure);
    case TAKES_DIGEST:
        return sha256_is_label(value) ||
               fail_with(failure, "`%s` takes `sha256:` and 64 lower-case hex digits, not `%s`",
                         flag, value);
    case TAKES_SHARD:
        return shard_argument_parse(value, &number, &count) ||
               fail_with(failure, "`%s` takes K/N with K from 1 to N, not `%s`", flag, value);
    }
    abort();
}

bool arguments_add(Arena *arena, Arguments *arguments, OptionId id, const char *value,
                   Failure *failure)
{
    const Option *option = option_at(id);
    if (arguments->values[id].count && !option->repeats)
        return fail_with(failure, "`--%s` is given twice", option->name);
    if (!check_value(arena, option, value, failure))
        return false;
    PUSH(arena, arguments->values[id], value);
    return true;
}

static bool refuse_option(Arena *arena, SubcommandId subcommand, const char *word, const char *name,
                          Failure *failure)
{
    Strings names = {0};
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_applies(id, subcommand))
            PUSH(arena, names, option_at(id)->name);
    return fail_with(failure, "`%s` has no option `%s`%s", subcommand_at(subcommand)->name, word,
                     suggestion(arena, "--", name, names));
}

/* Reads the option at `*index`, leaving `*index` on its last word. */
static bool parse_option(Arena *arena, Strings words, uint32_t *index, Arguments *arguments,
                         Failure *failure)
{
    const char *equals = strchr(words.items[*index], '=');
    const char *word =
        arena_substring(arena, words.items[*index], strcspn(words.items[*index], "="));
    const char *name = word + strspn(word, "-");
    OptionId id;
    if (name != word + 2 || !option_find(arguments->subcommand, name, &id))
        return refuse_option(arena, arguments->subcommand, word, name, failure);
    const Option *option = option_at(id);
    if (option->kind == TAKES_NOTHING)
        return equals ? fail_with(failure, "`%s` takes no value", word)
                      : arguments_add(arena, arguments, id, "", failure);
    if (equals)
        return arguments_add(arena, arguments, id, equals + 1, failure);
    if (*index + 1 == words.count || string_starts_with(words.items[*index + 1], "--"))
        return fail_with(failure, "`%s` needs a value (%s)", word, option->placeholder);
    return arguments_add(arena, arguments, id, words.items[++*index], failure);
}

static bool parse_subcommand(Arena *arena, const char *word, Arguments *arguments, Failure *failure)
{
    Strings names = {0};
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++) {
        if (string_equal(subcommand_at(id)->name, word)) {
            arguments->has_subcommand = true;
            arguments->subcommand = id;
            return true;
        }
        PUSH(arena, names, subcommand_at(id)->name);
    }
    if (*word == '-')
        return fail_with(failure, "a command must come before `%s`", word);
    return fail_with(failure, "there is no command `%s`%s", word,
                     suggestion(arena, "", word, names));
}

static bool take_verb(Arena *arena, const Subcommand *subcommand, Arguments *arguments,
                      Failure *failure)
{
    Strings verbs = {0};
    for (const char *const *verb = subcommand->verbs; *verb; verb++)
        PUSH(arena, verbs, *verb);
    if (!arguments->operands.count)
        return fail_with(failure, "`%s` needs one of %s", subcommand->name,
                         strings_join(arena, verbs, ", "));
    arguments->verb = arguments->operands.items[0];
    arguments->operands =
        (Strings){arguments->operands.items + 1, arguments->operands.count - 1, 0};
    return check_choice(arena, subcommand->name, arguments->verb, verbs, failure);
}

static bool check_operands(Arena *arena, Arguments *arguments, Failure *failure)
{
    const Subcommand *subcommand = subcommand_at(arguments->subcommand);
    if (subcommand->verbs && !take_verb(arena, subcommand, arguments, failure))
        return false;
    if (arguments->operands.count < subcommand->least_operands)
        return fail_with(failure, "`%s` needs a %s", subcommand->name, subcommand->operand);
    if (arguments->operands.count <= subcommand->most_operands)
        return true;
    const char *surplus = arguments->operands.items[subcommand->most_operands];
    if (strings_contain(arguments->values[OPTION_TARGET], "process") && !arguments->adapter.count)
        return fail_with(
            failure, "unexpected argument `%s` (the adapter's command goes after `--`)", surplus);
    if (option_applies(OPTION_PATH, arguments->subcommand) && !arguments->values[OPTION_PATH].count)
        return fail_with(failure, "unexpected argument `%s` (did you mean `--path %s`?)", surplus,
                         surplus);
    return fail_with(failure, "unexpected argument `%s`", surplus);
}

static bool parse_word(Arena *arena, Strings words, uint32_t *index, Arguments *arguments,
                       Failure *failure)
{
    const char *word = words.items[*index];
    if (string_equal(word, "--help") || string_equal(word, "-h") ||
        (!*index && string_equal(word, "help"))) {
        arguments->asks_help = true;
    } else if (string_equal(word, "--version") || string_equal(word, "-V")) {
        arguments->asks_version = true;
    } else if (!arguments->has_subcommand) {
        return parse_subcommand(arena, word, arguments, failure);
    } else if (string_equal(word, "--")) {
        Strings *rest = subcommand_at(arguments->subcommand)->takes_adapter ? &arguments->adapter
                                                                            : &arguments->operands;
        while (*index + 1 < words.count)
            PUSH(arena, *rest, words.items[++*index]);
    } else if (word[0] == '-' && word[1]) {
        return parse_option(arena, words, index, arguments, failure);
    } else {
        PUSH(arena, arguments->operands, word);
    }
    return true;
}

bool arguments_parse(Arena *arena, Strings words, Arguments *arguments, Failure *failure)
{
    *arguments = (Arguments){0};
    for (uint32_t index = 0; index < words.count; index++)
        if (!parse_word(arena, words, &index, arguments, failure))
            return false;
    if (arguments->asks_help || arguments->asks_version)
        return true;
    if (!arguments->has_subcommand)
        return fail_with(failure, "no command was given");
    return check_operands(arena, arguments, failure);
}
