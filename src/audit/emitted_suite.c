#include "audit/emitted_suite.h"

#include "base/file.h"
#include "base/sha256.h"

typedef struct SuiteFile {
    const char *path;
    const char *bytes;
    size_t length;
} SuiteFile;

static bool refuse_altered(const char *path, const char *difference, Failure *failure)
{
    return fail_with(failure, "%s differs in its %s from the suite that was emitted", path,
                     difference);
}

static bool read_bound_file(Arena *arena, const char *folder, const EmittedSuite *emitted,
                            SuiteFile *file, Failure *failure)
{
    const char *relative = path_join(arena, emitted->dir, SUITE_FILE);
    const char *digest = emitted->suite_digest;
    file->path = path_join(arena, folder, relative);
    file->bytes =
        file_read_below(arena, folder, relative, DOCUMENT_FILE_LIMIT, &file->length, failure);
    if (!file->bytes)
        return false;
    return !digest || string_equal(sha256_label(arena, file->bytes, file->length), digest) ||
           fail_with(failure, "%s differs in its bytes from the suite that was emitted%s",
                     file->path,
                     sha256_line_endings_remark((FileBytes){file->bytes, file->length}, digest));
}

static bool check_contents(const Suite *suite, const char *path, const EmittedSuite *emitted,
                           Failure *failure)
{
    if (!string_equal(suite->spec_digest, emitted->spec_digest))
        return refuse_altered(path, "`spec_digest`", failure);
    return suite->scenarios.count == emitted->scenario_count ||
           refuse_altered(path, "number of scenarios", failure);
}

static const Suite *read_whole(Arena *arena, SuiteFile file, const EmittedSuite *emitted,
                               Failure *failure)
{
    const Suite *suite = suite_read_bytes(arena, file.path, file.bytes, file.length, failure);
    return suite && check_contents(suite, file.path, emitted, failure) ? suite : NULL;
}

static const Suite *outline(Arena *arena, SuiteFile file, const EmittedSuite *emitted,
                            const AuditResult *result, Strings ids)
{
    Suite *suite = NEW(arena, Suite);
    *suite = (Suite){.version = emitted->version,
                     .system = result->system,
                     .specification_version = result->version,
                     .spec_digest = emitted->spec_digest,
                     .digest = emitted->suite_digest,
                     .read_from = {file.bytes, file.length}};
    strings_sort_unique(&ids);
    EACH (id, ids) {
        Scenario scenario = {.id = *id, .is_authored = scenario_id_is_authored(*id)};
        PUSH(arena, suite->scenarios, CLONE(arena, Scenario, &scenario));
    }
    return suite;
}

const Suite *emitted_suite_read(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                Failure *failure)
{
    SuiteFile file;
    return read_bound_file(arena, folder, emitted, &file, failure)
               ? read_whole(arena, file, emitted, failure)
               : NULL;
}

const Suite *emitted_suite_outline(Arena *arena, const char *folder, const EmittedSuite *emitted,
                                   const AuditResult *result, Strings ids, Failure *failure)
{
    SuiteFile file;
    if (!read_bound_file(arena, folder, emitted, &file, failure))
        return NULL;
    const Suite *suite = outline(arena, file, emitted, result, ids);
    return check_contents(suite, file.path, emitted, failure) ? suite : NULL;
}

const Suite *emitted_baseline_read(Arena *arena, const char *folder, const SuiteEmission *emission,
                                   Failure *failure)
{
    const EmittedSuite *emitted = &emission->baseline;
    SuiteFile file;
    if (!read_bound_file(arena, folder, emitted, &file, failure))
        return NULL;
    if (emission->has_forecast && !emitted->refused.count) {
        Strings ids = suite_written_ids(arena, (FileBytes){file.bytes, file.length});
        const Suite *suite = outline(arena, file, emitted, emission->result, ids);
        if (suite->scenarios.count == emitted->scenario_count)
            return suite;
    }
    return read_whole(arena, file, emitted, failure);
}

bool emitted_report_read(Arena *arena, const char *folder, const char *dir, const Suite *suite,
                         RunReport *report, Failure *failure)
{
    JsonFile file;
    return emission_read_json(arena, folder, dir, REPORT_FILE, &file, failure) &&
           run_report_read(arena, &file, report, failure) &&
           run_report_tie(arena, report, suite, failure);
}
