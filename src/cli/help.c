#include "cli/help.h"

#include <string.h>

enum { WIDTH = 80, COMMAND_COLUMN = 18, OPTION_COLUMN = 30 };

/* Continues a line that is `indent` characters long already. */
static void add_wrapped(Text *out, const char *words, int indent)
{
    int column = indent;
    while (*words) {
        int length = (int)strcspn(words, " ");
        if (column > indent && column + 1 + length > WIDTH) {
            text_format(out, "\n%*s", indent, "");
            column = indent;
        } else if (column > indent) {
            text_add_char(out, ' ');
            column++;
        }
        text_add_bytes(out, words, (size_t)length);
        column += length;
        words += length + (words[length] == ' ');
    }
    text_add_char(out, '\n');
}

static void add_entry(Text *out, const char *term, const char *meaning, int column)
{
    if ((int)strlen(term) + 4 > column)
        text_format(out, "  %s\n%*s", term, column, "");
    else
        text_format(out, "  %-*s", column - 2, term);
    add_wrapped(out, meaning, column);
}

void help_overview(Text *out)
{
    text_add(out, "specmut asks whether a conformance suite would notice a wrong rule in an ESS\n"
                  "specification.\n\nUsage: specmut COMMAND [OPTIONS]\n\nCommands:\n");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++)
        add_entry(out, subcommand_at(id)->name, subcommand_at(id)->summary, COMMAND_COLUMN);
    text_add(out, "\nOptions:\n");
    add_entry(out, "-h, --help", "print this, or after a command its options", COMMAND_COLUMN);
    add_entry(out, "-V, --version", "print the version", COMMAND_COLUMN);
    text_add(out, "\nStart with: specmut audit --path SPECIFICATION --target interpreted\n");
}

const char *help_of_option(Arena *arena, const Option *option)
{
    Text help = {.arena = arena};
    text_add(&help, option->help);
    if (option->repeats)
        text_add(&help, "; repeatable");
    if (option->choices)
        text_format(&help, "; one of %s", strings_join(arena, option->choices(arena), ", "));
    return text_string(&help);
}

void help_subcommand(Text *out, SubcommandId id)
{
    const Subcommand *subcommand = subcommand_at(id);
    for (const char *const *usage = subcommand->usages; *usage; usage++) {
        size_t start = out->length;
        text_format(out, "%-6s specmut %s ", usage == subcommand->usages ? "Usage:" : "",
                    subcommand->name);
        add_wrapped(out, *usage, (int)(out->length - start));
    }
    text_add_char(out, '\n');
    add_wrapped(out, subcommand->description, 0);
    text_add(out, "\nOptions:\n");
    for (OptionId option_id = 0; option_id < OPTION_COUNT; option_id++) {
        if (!option_applies(option_id, id))
            continue;
        const Option *option = option_at(option_id);
        const char *term =
            arena_format(out->arena, "--%s%s%s", option->name, option->placeholder ? " " : "",
                         option->placeholder ? option->placeholder : "");
        add_entry(out, term, help_of_option(out->arena, option), OPTION_COLUMN);
    }
    add_entry(out, "-h, --help", "print this", OPTION_COLUMN);
}
