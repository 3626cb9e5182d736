#include "cli/options.h"
#include "manual/manual.h"

#include <stdlib.h>

/* What a shell can offer for an option's value. */
typedef enum Offer { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_WORDS, OFFER_PAIRS } Offer;

static Offer offer_for(const Option *option)
{
    if (option->kind == TAKES_CHOICE_AND_FILE)
        return OFFER_PAIRS;
    if (option->choices)
        return OFFER_WORDS;
    if (option->kind == TAKES_FOLDER)
        return OFFER_FOLDERS;
    return option->kind == TAKES_PATH || option->kind == TAKES_FILE ? OFFER_FILES : OFFER_NOTHING;
}

static const char *choices_of(Arena *arena, const Option *option, const char *separator)
{
    return strings_join(arena, option->choices(arena), separator);
}

static const char *verbs_of(Arena *arena, const Subcommand *subcommand)
{
    return subcommand->verbs ? strings_join(arena, strings_of(subcommand->verbs), " ") : "";
}

/* Only the shards' reports are files, and only they come in any number. */
static bool takes_files(const Subcommand *subcommand)
{
    return subcommand->most_operands > 1;
}

static const char *bash_action(Arena *arena, const Option *option)
{
    switch (offer_for(option)) {
    case OFFER_NOTHING:
        return ":";
    case OFFER_FILES:
        return "_specmut_paths -f";
    case OFFER_FOLDERS:
        return "_specmut_paths -d";
    case OFFER_WORDS:
        return arena_format(arena, "_specmut_words '%s'", choices_of(arena, option, " "));
    case OFFER_PAIRS:
        return arena_format(arena, "compopt -o nospace 2>/dev/null; _specmut_words '%s='",
                            choices_of(arena, option, "= "));
    }
    abort();
}

static void add_bash_subcommand(Text *out, SubcommandId id)
{
    Arena *arena = out->arena;
    const Subcommand *subcommand = subcommand_at(id);
    Text flags = {.arena = arena};
    text_format(out, "    %s)\n        case $previous in\n", subcommand->name);
    for (OptionId option_id = 0; option_id < OPTION_COUNT; option_id++) {
        const Option *option = option_at(option_id);
        if (!option_applies(option_id, id))
            continue;
        text_format(&flags, " --%s", option->name);
        if (option->kind != TAKES_NOTHING)
            text_format(out, "        --%s) %s ;;\n", option->name, bash_action(arena, option));
    }
    text_format(out, "        *) _specmut_rest '--help%s' '%s' '%s' ;;\n        esac ;;\n",
                text_string(&flags), verbs_of(arena, subcommand),
                takes_files(subcommand) ? "files" : "");
}

static const char BASH_FUNCTIONS[] =
    "# bash completion for specmut\n"
    "\n"
    "_specmut_words() {\n"
    "    local word\n"
    "    while IFS= read -r word; do COMPREPLY+=(\"$word\"); done \\\n"
    "        < <(compgen -W \"$1\" -- \"$current\")\n"
    "}\n"
    "\n"
    "_specmut_paths() {\n"
    "    local path\n"
    "    compopt -o filenames 2>/dev/null\n"
    "    while IFS= read -r path; do COMPREPLY+=(\"$path\"); done \\\n"
    "        < <(compgen \"$1\" -- \"$current\")\n"
    "}\n"
    "\n"
    "_specmut_rest() {\n"
    "    if [[ $current != -* && -n $2 ]] && ((COMP_CWORD == 2)); then\n"
    "        _specmut_words \"$2\"\n"
    "    elif [[ $current != -* && -n $3 ]]; then\n"
    "        _specmut_paths -f\n"
    "    else\n"
    "        _specmut_words \"$1\"\n"
    "    fi\n"
    "}\n"
    "\n"
    "_specmut() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    COMPREPLY=()\n"
    "    # bash makes a word of the = in --option=VALUE and in KIND=FILE.\n"
    "    if [[ $current == = ]]; then\n"
    "        current=\n"
    "        [[ $previous == --* ]] || previous=--\n"
    "    elif [[ $previous == = ]]; then\n"
    "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "        [[ $previous == --* ]] || previous=--\n"
    "    fi\n"
    "    if [[ $previous == -- || \" ${COMP_WORDS[*]:0:COMP_CWORD} \" == *' -- '* ]]; then\n"
    "        _specmut_paths -f\n"
    "        return\n"
    "    fi\n";

void manual_bash_completion(Text *out)
{
    text_add(out, BASH_FUNCTIONS);
    text_add(out, "    if ((COMP_CWORD == 1)); then\n        _specmut_words '--help --version");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++)
        text_format(out, " %s", subcommand_at(id)->name);
    text_add(out, "'\n        return\n    fi\n    case ${COMP_WORDS[1]} in\n");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++)
        add_bash_subcommand(out, id);
    text_add(out, "    esac\n}\n\ncomplete -F _specmut specmut\n");
}

/* Within single quotes, as part of a specification for _arguments. */
static void add_zsh_text(Text *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            text_add(out, "'\\'");
        else if (strchr("[]:\\$`", *text))
            text_add_char(out, '\\');
        text_add_char(out, *text);
    }
}

static const char *zsh_action(Arena *arena, const Option *option)
{
    switch (offer_for(option)) {
    case OFFER_NOTHING:
        return " ";
    case OFFER_FILES:
        return "_files";
    case OFFER_FOLDERS:
        return "_files -/";
    case OFFER_WORDS:
        return arena_format(arena, "(%s)", choices_of(arena, option, " "));
    case OFFER_PAIRS:
        return arena_format(arena, "{_specmut_pair %s}", choices_of(arena, option, " "));
    }
    abort();
}

static void add_zsh_option(Text *out, const Option *option)
{
    bool has_value = option->kind != TAKES_NOTHING;
    text_format(out, " \\\n        '%s--%s%s[", option->repeats ? "*" : "", option->name,
                has_value ? "=" : "");
    add_zsh_text(out, option->help);
    text_add_char(out, ']');
    if (has_value) {
        text_add_char(out, ':');
        add_zsh_text(out, option->placeholder);
        text_format(out, ":%s", zsh_action(out->arena, option));
    }
    text_add_char(out, '\'');
}

static void add_zsh_subcommand(Text *out, SubcommandId id)
{
    const Subcommand *subcommand = subcommand_at(id);
    text_format(out, "%s)\n    _arguments -S '(- *)--help[print the options]'", subcommand->name);
    for (OptionId option = 0; option < OPTION_COUNT; option++)
        if (option_applies(option, id))
            add_zsh_option(out, option_at(option));
    if (subcommand->verbs)
        text_format(out, " \\\n        ':verb:(%s)'", verbs_of(out->arena, subcommand));
    if (subcommand->operand)
        text_format(out, " \\\n        '%s:%s:%s'", takes_files(subcommand) ? "*" : "",
                    subcommand->operand, takes_files(subcommand) ? "_files" : " ");
    text_add(out, "\n    ;;\n");
}

void manual_zsh_completion(Text *out)
{
    text_add(out, "#compdef specmut\n\n"
                  "_specmut_pair() {\n"
                  "    if compset -P 1 '*='; then _files; else compadd -S = -- \"$@\"; fi\n"
                  "}\n\n"
                  "if ((CURRENT == 2)); then\n"
                  "    local -a subcommands=(\n");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++) {
        text_format(out, "        '%s:", subcommand_at(id)->name);
        add_zsh_text(out, subcommand_at(id)->summary);
        text_add(out, "'\n");
    }
    text_add(out, "    )\n"
                  "    _arguments '--help[print the commands]' '--version[print the version]' \\\n"
                  "        ':command:{_describe command subcommands}'\n"
                  "    return\n"
                  "fi\n"
                  "local adapter=${words[(i)--]}\n"
                  "if ((adapter < CURRENT)); then\n"
                  "    compset -n $((adapter + 1))\n"
                  "    _normal\n"
                  "    return\n"
                  "fi\n"
                  "compset -n 2\n"
                  "case $words[1] in\n");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++)
        add_zsh_subcommand(out, id);
    text_add(out, "esac\n");
}
