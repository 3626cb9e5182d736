#include "audit/forecast.h"

#include "audit/detail.h"
#include "audit/manifest.h"
#include "base/members.h"

#include <string.h>

#define FORMAT "specmut-emission/1"

static const char *const PREDICTIONS[] = {
    [PREDICTS_NOTHING] = "unknown", [PREDICTS_PASS] = "passed", [PREDICTS_FAILURE] = "failed"};

static const Value *suite_document(Arena *arena, EmittedSuite suite)
{
    Members members = suite_members(arena, &suite, true);
    members_add_count(arena, &members, "version", suite.version);
    return value_object(arena, members);
}

static const Value *trial_document(Arena *arena, const Trial *trial, const Placement *placement)
{
    Members members = {0};
    members_add_text(arena, &members, "scenario", trial->scenario);
    members_add_text(arena, &members, "on_original", PREDICTIONS[trial->prediction]);
    if (placement)
        members_add_count(arena, &members, "suite", placement->suite);
    if (placement && !string_equal(placement->scenario, trial->scenario))
        members_add_text(arena, &members, "as", placement->scenario);
    return value_object(arena, members);
}

static const Value *mutant_document(Arena *arena, const char *id, const EmittedMutant *mutant)
{
    Values changed = {0};
    for (uint32_t i = 0; i < mutant->evidence.trials.count; i++)
        PUSH(arena, changed,
             trial_document(arena, &mutant->evidence.trials.items[i],
                            mutant->placements ? &mutant->placements[i] : NULL));
    Members members = {0};
    members_add_text(arena, &members, "id", id);
    if (mutant->suite.dir)
        members_add(arena, &members, "suite", suite_document(arena, mutant->suite));
    members_add_items(arena, &members, "changed", changed);
    members_add_strings(arena, &members, "removed", mutant->evidence.removed);
    return value_object(arena, members);
}

const Value *forecast_document(Arena *arena, const SuiteEmission *emission,
                               const char *manifest_digest)
{
    Values mutants = {0};
    for (uint32_t i = 0; i < emission->result->mutants.count; i++)
        PUSH(arena, mutants,
             mutant_document(arena, emission->result->mutants.items[i].id, &emission->mutants[i]));
    Values packed = {0};
    EACH (suite, emission->packed)
        PUSH(arena, packed, suite_document(arena, *suite));
    AuditResult unscored = *emission->result;
    unscored.implementation = "none yet";
    Members members = {0};
    members_add_text(arena, &members, "format", FORMAT);
    members_add_text(arena, &members, "manifest_digest", manifest_digest);
    members_add(arena, &members, "known_failures", bound_declaration_document(arena, emission));
    members_add(arena, &members, "baseline", suite_document(arena, emission->baseline));
    members_add_items(arena, &members, "baseline_refusals",
                      refusal_documents(arena, emission->baseline.refused, DIALECT_SPECMUT));
    members_add_items(arena, &members, "packed", packed);
    members_add(arena, &members, "mutants", value_list(arena, mutants));
    members_add(arena, &members, "audit", detail_document(arena, &unscored));
    return value_object(arena, members);
}

static const char *const SUITE[] = {SUITE_MEMBERS, "version", NULL};

static EmittedSuite read_suite(Document document)
{
    EmittedSuite suite = suite_members_read(document, true);
    suite.version = count_read(document, "version", REQUIRED);
    return suite;
}

static Prediction read_prediction(Document item)
{
    const char *name = document_text(item, "on_original", REQUIRED);
    for (size_t i = 0; i < COUNT_OF(PREDICTIONS); i++)
        if (string_equal(name, PREDICTIONS[i]))
            return (Prediction)i;
    fail_with(item.failure, "%s: `on_original` is not passed, failed or unknown", item.place);
    return PREDICTS_PASS;
}

static Placement read_placement(Document item, const SuiteEmission *emission, const char *scenario)
{
    Placement placement = {.suite = count_read(item, "suite", REQUIRED)};
    const char *alias = document_text(item, "as", OPTIONAL);
    placement.scenario = alias ? alias : scenario;
    if (placement.suite > emission->packed.count)
        fail_with(item.failure, "%s: the pack has no suite %u", item.place, placement.suite);
    return placement;
}

static void read_trials(Arena *arena, Document entry, const SuiteEmission *emission,
                        EmittedMutant *mutant)
{
    static const char *const MEMBERS[] = {"scenario", "on_original", "suite", "as", NULL};
    uint32_t count = document_list(entry, "changed", OPTIONAL).count;
    Trial *trials = NEW_ARRAY(arena, Trial, count);
    mutant->evidence.trials = (Trials){trials, count, count};
    if (emission->is_pack)
        mutant->placements = NEW_ARRAY(arena, Placement, count);
    for (uint32_t i = 0; i < count && document_ok(entry); i++) {
        Document item = document_item(entry, "changed", i, MEMBERS);
        trials[i].scenario = document_text(item, "scenario", REQUIRED);
        trials[i].prediction = read_prediction(item);
        if (emission->is_pack)
            mutant->placements[i] = read_placement(item, emission, trials[i].scenario);
        if (i && document_ok(item) && strcmp(trials[i - 1].scenario, trials[i].scenario) >= 0)
            fail_with(item.failure, "%s: it is repeated or out of order", item.place);
    }
}

static void read_mutants(Arena *arena, Document document, SuiteEmission *emission)
{
    static const char *const MEMBERS[] = {"id", "suite", "changed", "removed", NULL};
    uint32_t count = emission->result->mutants.count;
    if (document_list(document, "mutants", REQUIRED).count != count)
        fail_with(document.failure, "%s: `mutants` and `audit` differ in length", document.place);
    emission->mutants = NEW_ARRAY(arena, EmittedMutant, count);
    for (uint32_t i = 0; i < count && document_ok(document); i++) {
        const MutantResult *result = &emission->result->mutants.items[i];
        EmittedMutant *mutant = &emission->mutants[i];
        Document entry = document_item(document, "mutants", i, MEMBERS);
        if (!string_equal(document_text(entry, "id", REQUIRED), result->id))
            fail_with(entry.failure, "%s: it is not `%s`", entry.place, result->id);
        if (!emission->is_pack && mutant_is_live(result))
            mutant->suite = read_suite(document_child(entry, "suite", REQUIRED, SUITE));
        read_trials(arena, entry, emission, mutant);
        mutant->evidence.removed = document_strings(entry, "removed", OPTIONAL);
        strings_sort_unique(&mutant->evidence.removed);
    }
}

static bool check_manifest(Document document, FileBytes manifest)
{
    const char *manifest_digest =
        manifest.bytes ? sha256_label(document.failure->arena, manifest.bytes, manifest.length)
                       : NULL;
    const char *bound = document_text(document, "manifest_digest", OPTIONAL);
    if (string_equal(bound, manifest_digest))
        return true;
    if (!manifest_digest)
        return fail_with(document.failure, "%s: the " MANIFEST_FILE " that it binds is missing",
                         document.place);
    return fail_with(document.failure,
                     "%s: it was not written with the " MANIFEST_FILE
                     " beside it%s (remove it to score from the manifest alone)",
                     document.place, sha256_line_endings_remark(manifest, bound));
}

SuiteEmission *forecast_read(Arena *arena, const JsonFile *file, FileBytes manifest,
                             Failure *failure)
{
    static const char *const MEMBERS[] = {
        "format", "manifest_digest", "known_failures", "baseline", "baseline_refusals",
        "packed", "mutants",         "audit",          NULL};
    const char *format =
        document_text(document_open(file->root, file->path, NULL, failure), "format", REQUIRED);
    if (format && !string_equal(format, FORMAT))
        fail_with(failure, "%s: it is `%s`, not " FORMAT, file->path, format);
    Document document = document_open(file->root, file->path, MEMBERS, failure);
    const Value *audit = document_object(document, "audit", REQUIRED);
    if (!audit || !check_manifest(document, manifest))
        return NULL;
    SuiteEmission *emission = NEW(arena, SuiteEmission);
    *emission = (SuiteEmission){.is_pack = !manifest.bytes, .has_forecast = true};
    emission->result =
        detail_read(arena, audit, arena_format(arena, "%s: audit", file->path), failure);
    if (!emission->result)
        return NULL;
    bound_declaration_read(document, emission);
    emission->baseline = read_suite(document_child(document, "baseline", REQUIRED, SUITE));
    emission->baseline.refused =
        refusals_read(arena, document, "baseline_refusals", DIALECT_SPECMUT);
    uint32_t count = document_list(document, "packed", OPTIONAL).count;
    for (uint32_t i = 0; i < count; i++)
        PUSH(arena, emission->packed, read_suite(document_item(document, "packed", i, SUITE)));
    read_mutants(arena, document, emission);
    return document_ok(document) ? emission : NULL;
}
