#include "cli/help.h"
#include "manual/manual.h"
#include "report/report.h"

/* One line of text, in which what stands between backticks is bold. */
static void add_roff(Text *out, const char *text)
{
    bool is_bold = false;
    text_add(out, "\\&");
    for (; *text; text++) {
        if (*text == '`') {
            is_bold = !is_bold;
            text_add(out, is_bold ? "\\fB" : "\\fR");
        } else if (*text == '-') {
            text_add(out, "\\-");
        } else if (*text == '\\') {
            text_add(out, "\\e");
        } else {
            text_add_char(out, *text);
        }
    }
    text_add_char(out, '\n');
}

static void add_term(Text *out, const char *term, const char *argument, const char *meaning)
{
    text_add(out, ".TP\n");
    add_roff(out, arena_format(out->arena, "`%s`%s%s", term, argument ? " " : "",
                               argument ? argument : ""));
    add_roff(out, meaning);
}

static void add_subcommand(Text *out, SubcommandId id)
{
    Arena *arena = out->arena;
    const Subcommand *subcommand = subcommand_at(id);
    text_add(out, ".SS\n");
    add_roff(out, arena_format(arena, "specmut %s: %s", subcommand->name, subcommand->summary));
    for (const char *const *usage = subcommand->usages; *usage; usage++) {
        add_roff(out, arena_format(arena, "`specmut %s` %s", subcommand->name, *usage));
        text_add(out, usage[1] ? ".br\n" : ".PP\n");
    }
    add_roff(out, subcommand->description);
    for (OptionId option_id = 0; option_id < OPTION_COUNT; option_id++) {
        const Option *option = option_at(option_id);
        if (option_applies(option_id, id))
            add_term(out, arena_format(arena, "--%s", option->name), option->placeholder,
                     help_of_option(arena, option));
    }
}

static void add_vocabulary(Text *out)
{
    text_add(out, ".SH MUTATION CLASSES\n");
    add_roff(out, "Those marked * run only under `--class all`, or by name.");
    for (size_t i = 0; i < mutation_class_count(); i++) {
        const MutationClass *class = mutation_class_at(i);
        add_term(out, class->name, class->is_default ? NULL : "*", class->summary);
    }
    text_add(out, ".SH CAUSES\n");
    add_roff(out, "Why a mutant is neither killed nor proved equivalent. `--allow` takes these.");
    for (Cause cause = CAUSE_NONE + 1; cause < CAUSE_COUNT; cause++)
        add_term(out, cause_name(cause), NULL, cause_summary(cause));
    text_add(out, ".SH REPORT KINDS\n");
    for (size_t i = 0; i < report_kind_count(); i++)
        add_term(out, report_kind_at(i)->name, NULL, report_kind_at(i)->summary);
}

static void add_closing_sections(Text *out)
{
    text_add(out, ".SH EXIT STATUS\n");
    add_term(out, "0", NULL, "Success. In an audit, every live mutant is accounted for.");
    add_term(out, "1", NULL, "A mutant survived, a scenario failed, or an input is unusable.");
    add_term(out, "2", NULL, "A usage error, or a refused declaration of known failures.");
    add_term(out, "3", NULL, "Something went unaudited, or the baseline is red.");
    text_add(out, ".SH ENVIRONMENT\n");
    add_term(out, "NO_COLOR", NULL, "If set and not empty, a terminal gets no colour.");
    add_term(out, "GITHUB_ACTIONS", NULL, "If `true`, findings also go to stderr as annotations.");
    add_term(out, "TMPDIR", NULL, "Where temporary files go.");
    text_add(out, ".SH FILES\n");
    add_term(out, "specmut.yaml", NULL, "Holds any option. Flags override it.");
    add_term(out, "share/specmut", NULL, "Below the prefix: the examples and the JSON Schemas.");
    add_term(out, "share/doc/specmut", NULL, "Below the prefix: the guides.");
    text_add(out, ".SH EXAMPLES\n");
    add_term(out, "specmut audit --path spec --target interpreted --report html=audit.html", NULL,
             "Audit a specification against its own interpreter, and write a page to browse.");
    add_term(out, "specmut audit --path spec --target process -- node adapter.js", NULL,
             "Audit an implementation through its adapter.");
}

void manual_man_page(Text *out)
{
    text_add(out, ".TH SPECMUT 1 \"\" \"specmut " SPECMUT_VERSION "\" \"User Commands\"\n"
                  ".nh\n.ad l\n"
                  ".SH NAME\n"
                  "specmut \\- ask whether a conformance suite would notice a wrong rule\n"
                  ".SH SYNOPSIS\n");
    add_roff(out, "`specmut` COMMAND [OPTIONS]");
    text_add(out, ".SH DESCRIPTION\n");
    add_roff(out, "`specmut` edits an ESS specification one rule at a time, synthesizes each "
                  "mutant's conformance suite, runs it on an implementation, and scores the result "
                  "against the baseline. Results go to stdout, and progress and notes to stderr.");
    add_term(out, "-h, --help", NULL, "Print the commands, or after a command its options.");
    add_term(out, "-V, --version", NULL, "Print the version.");
    text_add(out, ".SH COMMANDS\n");
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++)
        add_subcommand(out, id);
    add_vocabulary(out);
    add_closing_sections(out);
}
