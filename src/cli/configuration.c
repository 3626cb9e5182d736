/* The top level holds the options of `audit`. A mapping under a command's name holds that command's
 * own, and comes first. */
#include "cli/configuration.h"

#include "base/file.h"
#include "base/yaml.h"

#define ADAPTER_KEY "adapter"

typedef struct Reading {
    Arena *arena;
    Diags diags;
} Reading;

static bool is_route(OptionId id)
{
    return id == OPTION_TARGET || id == OPTION_EMIT || id == OPTION_PACK || id == OPTION_COLLECT ||
           id == OPTION_RUNNER || id == OPTION_LIST || id == OPTION_SUITE;
}

static bool is_for_process(OptionId id)
{
    return id == OPTION_IMPLEMENTATION_BUILD || id == OPTION_TARGET_DIR || id == OPTION_TIMEOUT ||
           id == OPTION_EVENTUAL_TIMEOUT;
}

/* Whether another command means by this option what `audit` does. */
static bool is_shared(const Arguments *given, OptionId id)
{
    SubcommandId subcommand = given->subcommand;
    if (subcommand == SUBCOMMAND_AUDIT || subcommand == SUBCOMMAND_MERGE)
        return true;
    /* A runner's own `specmut run --suite` must do as it is told, and no more. */
    if (given->values[OPTION_SUITE].count)
        return id == OPTION_PATH;
    if (subcommand == SUBCOMMAND_SERVE)
        return id == OPTION_PATH && !given->values[OPTION_TARGET].count;
    if (id == OPTION_TARGET || is_for_process(id))
        return subcommand == SUBCOMMAND_RUN;
    return id == OPTION_PATH || id == OPTION_SCENARIOS || id == OPTION_COMPONENT ||
           id == OPTION_ACCEPTED || id == OPTION_JOBS || id == OPTION_MAX_SUITE_VERSION;
}

static const char *read_scalar(Reading *reading, const char *key, const Yaml *node)
{
    if (node->kind != YAML_LIST && node->kind != YAML_MAP && node->kind != YAML_NULL &&
        strlen(node->text) == node->length)
        return node->text;
    diag_error(&reading->diags, node->span, NULL, "`%s` takes one value here, not %s", key,
               yaml_kind_name(node->kind));
    return NULL;
}

static void read_value(Reading *reading, Arguments *into, OptionId id, const Yaml *node)
{
    const Option *option = option_at(id);
    const char *text = "";
    if (option->kind != TAKES_NOTHING)
        text = read_scalar(reading, option->name, node);
    else if (node->kind != YAML_BOOL)
        diag_error(&reading->diags, node->span, NULL, "`%s` takes true or false", option->name);
    else if (!node->truth)
        return;
    Failure failure = {.arena = reading->arena};
    if (text && !arguments_add(reading->arena, into, id, text, &failure))
        diag_error(&reading->diags, node->span, NULL, "%s", failure.message);
}

static void read_adapter(Reading *reading, Arguments *into, const Yaml *node)
{
    if (node->kind != YAML_LIST) {
        diag_error(&reading->diags, node->span, NULL,
                   "`" ADAPTER_KEY "` takes a list: the program, then each argument");
        return;
    }
    EACH (word, node->items)
        PUSH(reading->arena, into->adapter, read_scalar(reading, ADAPTER_KEY, *word));
}

static void refuse_key(Reading *reading, SubcommandId subcommand, const YamlEntry *entry)
{
    Strings names = {0};
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_applies(id, subcommand))
            PUSH(reading->arena, names, option_at(id)->name);
    diag_error(&reading->diags, entry->key->span, NULL, "`%s` has no option `%s`",
               subcommand_at(subcommand)->name, entry->name);
    diag_suggest(&reading->diags, entry->name, names);
}

static void read_entry(Reading *reading, Arguments *into, const YamlEntry *entry)
{
    OptionId id;
    if (string_equal(entry->name, ADAPTER_KEY) && subcommand_at(into->subcommand)->takes_adapter)
        read_adapter(reading, into, entry->value);
    else if (!option_find(into->subcommand, entry->name, &id))
        refuse_key(reading, into->subcommand, entry);
    else if (entry->value->kind != YAML_LIST || !option_at(id)->repeats)
        read_value(reading, into, id, entry->value);
    else
        EACH (item, entry->value->items)
            read_value(reading, into, id, *item);
}

/* False if the entry is no command's section. Every section is checked, whichever command runs. */
static bool read_section(Reading *reading, const YamlEntry *entry, Arguments *own)
{
    if (entry->value->kind != YAML_MAP)
        return false;
    for (SubcommandId id = 0; id < SUBCOMMAND_COUNT; id++) {
        if (!string_equal(subcommand_at(id)->name, entry->name))
            continue;
        Arguments other = {.subcommand = id};
        EACH (option, entry->value->entries)
            read_entry(reading, id == own->subcommand ? own : &other, option);
        return true;
    }
    return false;
}

static bool has_route(const Arguments *arguments)
{
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (is_route(id) && id != OPTION_PACK && arguments->values[id].count)
            return true;
    return false;
}

static bool drives_process(const Arguments *arguments)
{
    Strings target = arguments->values[OPTION_TARGET];
    return target.count && string_equal(target.items[0], "process");
}

/* A route that is given already replaces the file's, and whatever only that one needed. The routes
 * come first in the table of options, so the choice is made by the time that it matters. */
static void fill(Arguments *given, const Arguments *file, bool is_top_level)
{
    bool keeps_route = given->subcommand == SUBCOMMAND_AUDIT && has_route(given);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        bool suits_runner = given->values[OPTION_RUNNER].count &&
                            (id == OPTION_IMPLEMENTATION_BUILD || id == OPTION_TARGET_DIR);
        if (given->values[id].count || !option_applies(id, given->subcommand) ||
            (keeps_route && is_route(id)) || (is_top_level && !is_shared(given, id)) ||
            (is_top_level && is_for_process(id) && !drives_process(given) && !suits_runner))
            continue;
        given->values[id] = file->values[id];
        given->is_configured[id] = file->values[id].count > 0;
    }
    if (!given->adapter.count && drives_process(given))
        given->adapter = file->adapter;
}

bool configuration_apply(Cli *cli)
{
    SubcommandId subcommand = cli->arguments.subcommand;
    if (subcommand == SUBCOMMAND_INIT || subcommand == SUBCOMMAND_RUNS ||
        file_kind(CONFIGURATION_FILE) == FILE_MISSING)
        return true;
    Reading reading = {cli->arena, {.arena = cli->arena}};
    Arguments own = {.subcommand = subcommand};
    Arguments top = {.subcommand = SUBCOMMAND_AUDIT};
    const Yaml *root =
        yaml_read_file(cli->arena, CONFIGURATION_FILE, CONFIGURATION_FILE, &reading.diags);
    if (root && root->kind == YAML_MAP) {
        EACH (entry, root->entries)
            if (!read_section(&reading, entry, &own))
                read_entry(&reading, &top, entry);
    } else if (root && root->kind != YAML_NULL) {
        diag_error(&reading.diags, root->span, NULL, "this must be a mapping of options");
    }
    cli_note_diags(cli->arena, &reading.diags);
    if (reading.diags.error_count)
        return cli_stop_usage(cli, CONFIGURATION_FILE " has %u error(s)",
                              reading.diags.error_count);
    fill(&cli->arguments, &own, false);
    fill(&cli->arguments, &top, true);
    return true;
}
