#include "audit/emit.h"

#include "audit/examine.h"
#include "audit/forecast.h"
#include "audit/manifest.h"
#include "audit/pack.h"
#include "base/child.h"
#include "base/file.h"
#include "base/sha256.h"

#include <stdatomic.h>
#include <string.h>

/* What one worker has copied for the pack. */
typedef struct Copier {
    Speller speller;
    Map by_content;
} Copier;

typedef struct Emitting {
    const Audit *audit;
    const char *folder;
    SuiteEmission *emission;
    unsigned manifest_version;
    Copier *copiers; /* by worker */
    PackedScenarios packed;
    Suite spelled; /* the baseline, for a full emission, whose every suite repeats most of it */
    _Atomic(const char *) trouble; /* a write that failed; the work stops at the first */
} Emitting;

static bool write_file(Arena *arena, const char *folder, const char *dir, const char *name,
                       Text text, Failure *failure)
{
    const char *parent = dir ? path_join(arena, folder, dir) : folder;
    return folder_create(parent, failure) &&
           file_write(path_join(arena, parent, name), text.bytes, text.length, failure);
}

static Text json_text(Arena *arena, const Value *document, JsonStyle style)
{
    Text text = {.arena = arena};
    json_write(&text, document, style);
    return text;
}

static bool write_suite(Arena *arena, const char *folder, const char *dir, Stream suite,
                        Failure *failure)
{
    const char *parent = path_join(arena, folder, dir);
    return folder_create(parent, failure) &&
           file_write_stream(path_join(arena, parent, SUITE_FILE), suite, failure);
}

static bool write_with_model(const Emitting *emitting, Arena *arena, const char *dir, Suite *suite,
                             Text model, Failure *failure)
{
    Stream stream = suite_stream(arena, suite, emitting->audit->request.max_version);
    return write_suite(arena, emitting->folder, dir, stream, failure) &&
           write_file(arena, emitting->folder, dir, "ir.json", model, failure);
}

static void describe_suite(Arena *arena, const Suite *suite, EmittedSuite *emitted)
{
    emitted->spec_digest = arena_string(arena, suite->spec_digest);
    emitted->suite_digest = arena_string(arena, suite->digest);
    emitted->version = suite->version;
    emitted->scenario_count = suite->scenarios.count;
}

static Refusals refusals_of_mutant(Arena *arena, Refusals baseline, Refusals removed,
                                   Refusals added)
{
    if (!removed.count && !added.count)
        return baseline;
    Refusals refusals = refusals_without(arena, baseline, removed);
    EACH (refusal, added)
        PUSH(arena, refusals, *refusal);
    refusals_sort(&refusals);
    return refusals;
}

static bool write_mutant_suite(Emitting *emitting, Worker *worker, size_t index,
                               const Examination *examination, Failure *failure)
{
    const Audit *audit = emitting->audit;
    const MutantResult *mutant = &audit->result->mutants.items[index];
    EmittedSuite *emitted = &emitting->emission->mutants[index].suite;
    Suite suite = suite_with_delta(&worker->item, &emitting->spelled, &examination->delta);
    Text model = suite_bind_model(&worker->item, &suite, examination->model);
    if (!write_with_model(emitting, &worker->item, mutant->id, &suite, model, failure))
        return false;
    emitted->dir = mutant->id;
    emitted->refused =
        refusals_of_mutant(&worker->keep, audit->refusals, examination->delta.removed_refusals,
                           mutant->added_refusals);
    describe_suite(&worker->keep, &suite, emitted);
    return true;
}

/* A worker meets its mutants in order, so its first copy of a content is the one that the pack
 * wants if the content is new there. */
static const Scenario *kept_body(Emitting *emitting, Worker *worker, const Scenario *body)
{
    Copier *copier = &emitting->copiers[worker->index];
    if (!copier->speller.arena)
        copier->speller = speller_new(&worker->keep, &emitting->audit->suite,
                                      emitting->audit->request.max_version);
    const Scenario *kept = map_get_hash(&copier->by_content, body->content);
    if (!kept) {
        kept = scenario_spelled(&copier->speller, &worker->scenario, body);
        map_put_hash(&worker->keep, &copier->by_content, body->content, kept);
    }
    return kept;
}

static Evidence kept_evidence(Emitting *emitting, Worker *worker, Evidence evidence)
{
    Trials trials = {0};
    EACH (each, evidence.trials) {
        Trial trial = *each;
        if (trial.is_unchanged)
            continue;
        if (!scenarios_find(emitting->audit->suite.scenarios, trial.scenario))
            trial.scenario = kept_string(worker, trial.scenario);
        bool is_packed = emitting->emission->is_pack && !trial.is_fixed;
        trial.body = is_packed ? kept_body(emitting, worker, trial.body) : NULL;
        if (!trial.is_fixed)
            trial.observed = (Observation){0};
        PUSH(&worker->item, trials, trial);
    }
    evidence.trials = trials;
    UNSHARE(&worker->keep, evidence.trials);
    UNSHARE(&worker->keep, evidence.removed);
    return evidence;
}

static void emit_mutant(void *context, Worker *worker, size_t index)
{
    Emitting *emitting = context;
    if (atomic_load(&emitting->trouble))
        return;
    const MutantResult *mutant = &emitting->audit->result->mutants.items[index];
    EmittedMutant *emitted = &emitting->emission->mutants[index];
    Examination examination;
    bool is_live = examine_mutant(emitting->audit, worker, index, &examination);
    if (is_live)
        emitted->evidence = kept_evidence(emitting, worker, examination.evidence);
    if (emitting->emission->is_pack || mutant->verdict == VERDICT_OUT_OF_SCOPE)
        return;
    Arena *arena = &worker->item;
    Failure failure = {.arena = &worker->keep};
    if (!is_live || write_mutant_suite(emitting, worker, index, &examination, &failure)) {
        const Value *entry =
            manifest_entry(arena, mutant, &emitted->suite, emitting->manifest_version);
        write_file(arena, emitting->folder, mutant->id, "mutant.json",
                   json_text(arena, entry, JSON_CANONICAL), &failure);
    }
    if (failure.message)
        atomic_store(&emitting->trouble, failure.message);
}

bool emit_scenarios(const Audit *audit, Arena *arena, Scenarios scenarios, const char *folder,
                    EmittedSuite *emitted, Failure *failure)
{
    Arena scratch = {0};
    Suite suite = audit->suite;
    suite.scenarios = scenarios;
    Stream stream = suite_stream(&scratch, &suite, audit->request.max_version);
    bool is_written = write_suite(&scratch, folder, emitted->dir, stream, failure);
    if (is_written)
        describe_suite(arena, &suite, emitted);
    arena_free(&scratch);
    return is_written;
}

static void emit_packed_suite(void *context, Worker *worker, size_t index)
{
    Emitting *emitting = context;
    Failure failure = {.arena = &worker->keep};
    if (!atomic_load(&emitting->trouble) &&
        !emit_scenarios(emitting->audit, &worker->keep, emitting->packed.items[index],
                        emitting->folder, &emitting->emission->packed.items[index], &failure))
        atomic_store(&emitting->trouble, failure.message);
}

static void emit_pack(Emitting *emitting)
{
    const Audit *audit = emitting->audit;
    emitting->packed = pack_scenarios(audit->arena, &audit->suite, emitting->emission);
    for (uint32_t i = 1; i <= emitting->packed.count; i++)
        PUSH(audit->arena, emitting->emission->packed,
             (EmittedSuite){.dir = arena_format(audit->arena, "pack-%03u", i)});
    workers_perform(audit->arena, (Work){audit->request.jobs, emitting->packed.count,
                                         emit_packed_suite, .context = emitting});
}

static Suite spelled_baseline(const Audit *audit)
{
    Arena scratch = {0};
    Suite suite = audit->suite;
    Speller speller = speller_new(audit->arena, &suite, audit->request.max_version);
    UNSHARE(audit->arena, suite.scenarios);
    EACH (scenario, suite.scenarios)
        *scenario = scenario_spelled(&speller, &scratch, *scenario);
    arena_free(&scratch);
    return suite;
}

/* A66: the label and the build wait for the reports. */
static bool bind_declaration(const Audit *audit, SuiteEmission *emission, AuditRefusal *refusal)
{
    const KnownFailures *known = audit->request.known;
    if (!known)
        return true;
    emission->declaration_digest = known->digest;
    emission->declared = known->identity;
    return audit_bind_declaration(audit, NULL, NULL, refusal);
}

static bool check_ids(const AuditResult *result, Failure *failure)
{
    EACH (mutant, result->mutants)
        if (mutant->verdict != VERDICT_OUT_OF_SCOPE && !emission_dir_is_safe(mutant->id))
            return fail_with(failure,
                             "the id `%s` cannot name a folder, which `--pack` does not need",
                             mutant->id);
    return true;
}

SuiteEmission *audit_emit_suites(Audit *audit, const char *folder, bool as_pack,
                                 AuditRefusal *refusal)
{
    Arena *arena = audit->arena;
    audit_bind_model(audit);
    SuiteEmission *emission = NEW(arena, SuiteEmission);
    *emission = (SuiteEmission){.is_pack = as_pack,
                                .has_forecast = true,
                                .result = audit->result,
                                .mutants = NEW_ARRAY(arena, EmittedMutant, audit->mutants.count),
                                .baseline = {.dir = BASELINE_FOLDER, .refused = audit->refusals}};
    Emitting emitting = {audit, folder, emission,
                         .copiers = NEW_ARRAY(arena, Copier, audit->request.jobs)};
    if ((!as_pack && !check_ids(audit->result, &refusal->failure)) ||
        !write_with_model(&emitting, arena, BASELINE_FOLDER, &audit->suite, audit->model_text,
                          &refusal->failure) ||
        !bind_declaration(audit, emission, refusal))
        return NULL;
    describe_suite(arena, &audit->suite, &emission->baseline);
    emitting.manifest_version = manifest_version(emission);
    if (!as_pack)
        emitting.spelled = spelled_baseline(audit);
    workers_perform(arena, (Work){audit->request.jobs, audit->mutants.count, emit_mutant, &emitting,
                                  audit->request.progress, .noun = "mutant(s)"});
    if (as_pack)
        emit_pack(&emitting);
    const char *trouble = atomic_load(&emitting.trouble);
    if (trouble)
        fail_with(&refusal->failure, "%s", trouble);
    return trouble ? NULL : emission;
}

static bool write_indexes(const Audit *audit, const SuiteEmission *emission, const char *folder,
                          Failure *failure)
{
    Arena *arena = audit->arena;
    const KnownFailures *known = audit->request.known;
    if (known && !file_write(path_join(arena, folder, DECLARATION_FILE), known->bytes,
                             known->length, failure))
        return false;
    const char *manifest_digest = NULL;
    if (!emission->is_pack) {
        Text manifest = json_text(arena, manifest_document(arena, emission), JSON_CANONICAL);
        manifest_digest = sha256_label(arena, manifest.bytes, manifest.length);
        if (!write_file(arena, folder, NULL, MANIFEST_FILE, manifest, failure))
            return false;
    }
    Text forecast =
        json_text(arena, forecast_document(arena, emission, manifest_digest), JSON_COMPACT);
    text_add_char(&forecast, '\n');
    return write_file(arena, folder, NULL, FORECAST_FILE, forecast, failure);
}

bool emit_folder_is_free(Arena *arena, const char *folder, Failure *failure)
{
    FileKind kind = file_kind_unfollowed(folder);
    Strings names = {0};
    if (kind == FILE_FOLDER && !folder_list(arena, folder, &names, failure))
        return false;
    return kind == FILE_MISSING || (kind == FILE_FOLDER && !names.count) ||
           fail_with(failure, "%s is not a new or empty folder, which an emission needs", folder);
}

SuiteEmission *audit_emit(Audit *audit, const char *folder, bool as_pack, AuditRefusal *refusal)
{
    Arena *arena = audit->arena;
    Failure *failure = &refusal->failure;
    const char *destination = path_absolute(arena, folder);
    const char *parent = path_parent(arena, destination);
    if (!folder_create(parent, failure))
        return NULL;
    /* Beside the destination, so that one rename publishes it. */
    const char *staging =
        folder_create_unique(arena, path_join(arena, parent, ".specmut-emit-"), failure);
    if (!staging)
        return NULL;
    cleanup_add(staging);
    const char *draft = path_join(arena, staging, "emission");
    SuiteEmission *emission = audit_emit_suites(audit, draft, as_pack, refusal);
    bool is_published = emission && write_indexes(audit, emission, draft, failure) &&
                        file_rename(draft, destination, failure);
    bool is_tidy = folder_remove(staging, failure);
    cleanup_forget(staging);
    return is_published && is_tidy ? emission : NULL;
}
