#include "cli/traces.h"

#include "base/file.h"
#include "suite/authored.h"

#include <string.h>

/* As an authored scenario, or else as a suite of one. Gives the file's extension. */
static const char *render(Text *out, Audit *audit, const Scenario *scenario)
{
    if (authored_write(out, &audit->original, scenario))
        return ".yaml";
    audit_digest(audit);
    Suite suite = audit->synthesis->suite;
    suite.scenarios = (Scenarios){&scenario, 1, 1};
    suite.spec_digest = suite.contract_digest = audit->result->spec_digest;
    suite_write(out, &suite, audit->request.max_version);
    return AUTHORED_SUITE_EXTENSION;
}

static bool holds_already(Arena *arena, const char *path, const Text *text)
{
    size_t length = 0;
    const char *bytes =
        file_read(arena, path, SOURCE_FILE_LIMIT, &length, &(Failure){.arena = arena});
    return bytes && length == text->length && memcmp(bytes, text->bytes, length) == 0;
}

/* A file that holds something else is kept, and the scenario takes the next free name. */
static bool write_trace(Arena *arena, Audit *audit, const char *folder, const Scenario *trace,
                        Failure *failure)
{
    Scenario scenario = *trace;
    for (unsigned copy = 2;; copy++) {
        Text text = {.arena = arena};
        const char *extension = render(&text, audit, &scenario);
        const char *path = path_join(
            arena, folder, arena_format(arena, "%s%s", strrchr(scenario.id, '/') + 1, extension));
        if (file_kind_unfollowed(path) == FILE_MISSING)
            return file_create(path, text.bytes, text.length, failure);
        if (holds_already(arena, path, &text))
            return true;
        scenario.id = arena_format(arena, "%s-%u", trace->id, copy);
    }
}

bool traces_write(Cli *cli, Audit *audit)
{
    const char *folder = cli_text(cli, OPTION_WRITE_SCENARIOS);
    if (!folder)
        return true;
    Failure failure = {.arena = cli->arena};
    if (!folder_create(folder, &failure))
        return cli_stop_file(cli, &failure);
    uint32_t count = 0;
    EACH (mutant, audit->result->mutants) {
        if (!mutant->trace.scenario)
            continue;
        if (!write_trace(cli->arena, audit, folder, mutant->trace.scenario, &failure))
            return cli_stop_file(cli, &failure);
        count++;
    }
    cli_note("note: wrote %u scenario(s) to %s", count, folder);
    return true;
}
