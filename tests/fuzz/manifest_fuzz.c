/* A manifest or a forecast, in the place of a real emission's, which is then collected. A
 * second part is the manifest that the forecast binds. */
#include "audit/collect.h"
#include "audit/forecast.h"
#include "audit/manifest.h"
#include "fuzz/fuzz.h"

static void collect(Arena *arena, SuiteEmission *emission)
{
    if (!emission)
        return;
    AuditRefusal refusal = {.failure.arena = arena};
    Collection collection = {.arena = arena,
                             .folder = fuzz_fixture(arena, emission->is_pack ? "pack" : "emission"),
                             .emission = emission,
                             .jobs = 1};
    if (collect_declaration(&collection, NULL, &refusal) &&
        collect_baseline(&collection, &refusal) && collect_mutants(&collection, &refusal))
        fuzz_render_reports(arena, emission->result);
    else
        fuzz_require(refusal.failure.message, "a refused emission has a reason", NULL);
}

void fuzz_one(Arena *arena, Parts parts)
{
    JsonFile file;
    if (!fuzz_json(arena, parts.items[0], &file))
        return;
    SourceText last = parts.items[parts.count - 1];
    FileBytes manifest = parts.count > 1 ? (FileBytes){last.bytes, last.length} : (FileBytes){0};
    collect(arena, manifest_read(arena, &file, &(Failure){.arena = arena}));
    collect(arena, forecast_read(arena, &file, manifest, &(Failure){.arena = arena}));
}
