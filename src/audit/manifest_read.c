#include "audit/manifest.h"

#include "base/sha256.h"

#include <string.h>

#define FORMAT "ess-mutation-manifest/"

typedef struct Reading {
    Arena *arena;
    Document document;
    unsigned version;
    SuiteEmission *emission;
    Map mutant_ids;
} Reading;

static bool has(Document document, const char *key)
{
    return value_get(document.object, key) != NULL;
}

static const char *read_digest(Document document, const char *key, bool (*is_spelled)(const char *))
{
    const char *digest = document_text(document, key, REQUIRED);
    if (digest && !is_spelled(digest))
        fail_with(document.failure, "%s: `%s` is a malformed digest", document.place, key);
    return digest;
}

static bool refuse_newer(Document document, const char *what, unsigned needed)
{
    return fail_with(document.failure, "%s: %s needs " FORMAT "%u", document.place, what, needed);
}

EmittedSuite suite_members_read(Document document, bool with_digest)
{
    EmittedSuite suite = {.dir = document_text(document, "dir", REQUIRED)};
    if (suite.dir && !emission_dir_is_safe(suite.dir))
        fail_with(document.failure,
                  "%s: `dir` is `%s`, which is not a plain path inside the emission",
                  document.place, suite.dir);
    suite.scenario_count = count_read(document, "scenarios", REQUIRED);
    suite.spec_digest = read_digest(document, "spec_digest", sha256_is_hex);
    if (with_digest)
        suite.suite_digest = read_digest(document, "suite_digest", sha256_is_label);
    return suite;
}

static EmittedSuite read_suite(Arena *arena, Document document, unsigned version)
{
    EmittedSuite suite = suite_members_read(document, version >= MANIFEST_WITH_DIGESTS);
    suite.refusal_count = count_read(document, "refusals", REQUIRED);
    if (version < MANIFEST_WITH_DIGESTS && has(document, "suite_digest"))
        refuse_newer(document, "`suite_digest`", MANIFEST_WITH_DIGESTS);
    if (version < MANIFEST_WITH_REFUSALS) {
        if (has(document, "refused"))
            refuse_newer(document, "`refused`", MANIFEST_WITH_REFUSALS);
        return suite;
    }
    if (document_list(document, "refused", REQUIRED).count != suite.refusal_count)
        fail_with(document.failure, "%s: `refused` does not have `refusals` items", document.place);
    suite.refused = refusals_read(arena, document, "refused", DIALECT_ESS);
    refusals_sort(&suite.refused);
    return suite;
}

void bound_declaration_read(Document document, SuiteEmission *emission)
{
    static const char *const MEMBERS[] = {"digest", "file", "implementation",
                                          "implementation_build", NULL};
    if (!has(document, "known_failures"))
        return;
    Document bound = document_child(document, "known_failures", REQUIRED, MEMBERS);
    emission->declaration_digest = read_digest(bound, "digest", sha256_is_label);
    emission->declared.build = read_digest(bound, "implementation_build", sha256_is_label);
    emission->declared.implementation = document_text(bound, "implementation", REQUIRED);
    if (!string_equal(document_text(bound, "file", REQUIRED), DECLARATION_FILE))
        fail_with(bound.failure, "%s: `file` is not " DECLARATION_FILE, bound.place);
    if (string_equal(emission->declared.implementation, ""))
        fail_with(bound.failure, "%s: `implementation` is empty", bound.place);
}

/* A manifest names a proof only by its members. */
static void read_proof(Reading *reading, Document entry, MutantResult *mutant)
{
    Proof *proof = &mutant->proof;
    named_proofs_read(entry, proof);
    if (has(entry, "overlap_taken_by") && !proof->overlap_taken_by.count)
        fail_with(entry.failure, "%s: `overlap_taken_by` is empty", entry.place);
    bool is_swap = string_equal(mutant->class->name, "precedence-swap");
    if (!is_swap && (proof->identical_answer || proof->overlap_taken_by.count))
        fail_with(entry.failure, "%s: only a `precedence-swap` can have `%s`", entry.place,
                  proof->identical_answer ? "identical_answer" : "overlap_taken_by");
    if (proof->unsatisfiable_guard && reading->version < 3)
        refuse_newer(entry, "`unsatisfiable_guard`", 3);
    if (proof->unsatisfiable_guard)
        proof->kind = is_swap ? "disjoint-guards" : "dead-guard";
    else if (proof->identical_answer)
        proof->kind = "identical-answer";
    else if (proof->overlap_taken_by.count)
        proof->kind = "overlap-taken";
    proof->text = proof->kind ? "the manifest records this proof" : NULL;
}

static void read_runnable(Reading *reading, Document entry, MutantResult *mutant,
                          EmittedMutant *emitted)
{
    const EmittedSuite *baseline = &reading->emission->baseline;
    emitted->suite = read_suite(reading->arena, entry, reading->version);
    if (!string_equal(emitted->suite.dir, mutant->id))
        fail_with(entry.failure, "%s: `dir` is not the mutant's id", entry.place);
    read_proof(reading, entry, mutant);
    mutant->verdict = VERDICT_INCONCLUSIVE;
    mutant->scenario_count = emitted->suite.scenario_count;
    mutant->refusal_count = emitted->suite.refusal_count;
    mutant->added_refusals =
        refusals_without(reading->arena, emitted->suite.refused, baseline->refused);
    emitted->evidence.has_unlisted_refusals = reading->version < MANIFEST_WITH_REFUSALS &&
                                              mutant->refusal_count > baseline->refusal_count;
}

static void read_out_of_scope(Reading *reading, Document entry, MutantResult *mutant)
{
    mutant->verdict = VERDICT_OUT_OF_SCOPE;
    if (!document_bool(entry, "out_of_scope", REQUIRED))
        fail_with(entry.failure, "%s: `out_of_scope` is never false", entry.place);
    if (!reading->emission->result->component)
        fail_with(entry.failure, "%s: `out_of_scope` needs a `component`", entry.place);
}

/* Each shape of D18 is closed, so a member of another shape is refused as unknown. */
static const char *const *members_of_shape(Document entry)
{
#define COMMON "change", "class", "id", "site"
    static const char *const STILLBORN[] = {COMMON, "stillborn", NULL};
    static const char *const OUT_OF_SCOPE[] = {COMMON, "out_of_scope", NULL};
    static const char *const RUNNABLE[] = {COMMON,
                                           SUITE_MEMBERS,
                                           "refusals",
                                           "refused",
                                           "unsatisfiable_guard",
                                           "identical_answer",
                                           "overlap_taken_by",
                                           NULL};
#undef COMMON
    if (has(entry, "stillborn"))
        return STILLBORN;
    return has(entry, "out_of_scope") ? OUT_OF_SCOPE : RUNNABLE;
}

static bool read_entry(Reading *reading, uint32_t index)
{
    AuditResult *result = reading->emission->result;
    Document entry = document_item(reading->document, "mutants", index, NULL);
    entry = document_item(reading->document, "mutants", index, members_of_shape(entry));
    MutantResult mutant = {.id = document_text(entry, "id", REQUIRED)};
    mutant.class = class_read(entry, DIALECT_ESS);
    mutant.change = document_text(entry, "change", REQUIRED);
    const char *site = document_text(entry, "site", REQUIRED);
    if (!document_ok(entry))
        return false;
    if (!string_equal(mutant.id, arena_format(reading->arena, "%s/%s", mutant.class->name, site)))
        return fail_with(entry.failure, "%s: `id` is not `<class>/<site>`", entry.place);
    if (index && strcmp(result->mutants.items[index - 1].id, mutant.id) >= 0)
        return fail_with(entry.failure, "%s: `%s` is repeated or out of order", entry.place,
                         mutant.id);
    if (has(entry, "stillborn")) {
        mutant.verdict = VERDICT_STILLBORN;
        stillborn_read(entry, &mutant);
    } else if (has(entry, "out_of_scope")) {
        read_out_of_scope(reading, entry, &mutant);
    } else {
        read_runnable(reading, entry, &mutant, &reading->emission->mutants[index]);
    }
    PUSH(reading->arena, result->mutants, mutant);
    map_put_string(reading->arena, &reading->mutant_ids, mutant.id, mutant.id);
    if (!strings_contain(result->classes, mutant.class->name))
        PUSH(reading->arena, result->classes, mutant.class->name);
    return document_ok(entry);
}

static const char *unavailable_flaw(Reading *reading, const ListedSite *site)
{
    Arena *arena = reading->arena;
    if (!string_equal(site->class->name, "emit-swap"))
        return "is not of the class `emit-swap`";
    if (!string_equal(site->id, arena_format(arena, "emit-swap/%s/%s/%s", site->command,
                                             site->outcome, site->event)))
        return "is not the id of its command, outcome and event";
    if (!string_equal(site->unaudited, unavailable_sentence(arena, site->event, site->command)))
        return "does not have the format's sentence in `unaudited`";
    if (string_equal(site->reason, OUTSIDE_COMPONENT))
        return reading->emission->result->component ? NULL
                                                    : "is `" OUTSIDE_COMPONENT
                                                      "` without a `component`";
    return string_equal(site->reason, NO_EVENT_ALTERNATIVE) ? NULL : "has an unknown `reason`";
}

static const char *unmutated_flaw(const ListedSite *site)
{
    for (const SiteReason *reason = site_reasons(); reason->name; reason++)
        if (string_equal(reason->name, site->reason) &&
            string_equal(reason->class, site->class->name) &&
            !string_equal(reason->name, NO_EVENT_ALTERNATIVE))
            return NULL;
    return "has a `reason` that is not one of its class";
}

static ListedSites read_sites(Reading *reading, const char *key)
{
    Document document = reading->document;
    ListedSites sites = listed_sites_read(reading->arena, document, key, DIALECT_ESS);
    if (has(document, key) && !sites.count)
        fail_with(document.failure, "%s: `%s` is empty", document.place, key);
    EACH (site, sites) {
        const char *flaw = site->event ? unavailable_flaw(reading, site) : unmutated_flaw(site);
        if (site > sites.items && strcmp(site[-1].id, site->id) >= 0)
            flaw = "is repeated or out of order";
        if (map_get_string(&reading->mutant_ids, site->id))
            flaw = "also has a mutant";
        if (flaw)
            fail_with(document.failure, "%s: `%s` in `%s` %s", document.place, site->id, key, flaw);
    }
    return sites;
}

static unsigned read_version(const JsonFile *file, Failure *failure)
{
    const char *format =
        document_text(document_open(file->root, file->path, NULL, failure), "format", REQUIRED);
    if (!format)
        return 0;
    if (string_starts_with(format, FORMAT)) {
        const char *number = format + strlen(FORMAT);
        if (number[0] >= '1' && number[0] <= '0' + MANIFEST_NEWEST && !number[1])
            return (unsigned)(number[0] - '0');
    }
    fail_with(failure, "%s: it is `%s`, not " FORMAT "1 to /%d", file->path, format,
              MANIFEST_NEWEST);
    return 0;
}

static void read_heading(Reading *reading)
{
    static const char *const BASELINE[] = {SUITE_MEMBERS, "refusals", "refused", NULL};
    Document document = reading->document;
    SuiteEmission *emission = reading->emission;
    AuditResult *result = emission->result;
    const char *specification = document_text(document, "specification", REQUIRED);
    const char *space = specification ? strrchr(specification, ' ') : NULL;
    if (space) {
        result->system =
            arena_substring(reading->arena, specification, (size_t)(space - specification));
        result->version = space + 1;
    } else {
        fail_with(document.failure, "%s: `specification` is not `<system> <version>`",
                  document.place);
    }
    result->spec_digest = read_digest(document, "spec_digest", sha256_is_hex);
    result->component = document_text(document, "component", OPTIONAL);
    emission->baseline = read_suite(
        reading->arena, document_child(document, "baseline", REQUIRED, BASELINE), reading->version);
    if (!string_equal(emission->baseline.dir, BASELINE_FOLDER) ||
        !string_equal(emission->baseline.spec_digest, result->spec_digest))
        fail_with(document.failure,
                  "%s: the baseline's `dir` is not " BASELINE_FOLDER
                  ", or its `spec_digest` not the manifest's",
                  document.place);
    result->baseline_scenarios = emission->baseline.scenario_count;
    result->baseline_refusals = emission->baseline.refusal_count;
    bound_declaration_read(document, emission);
}

SuiteEmission *manifest_read(Arena *arena, const JsonFile *file, Failure *failure)
{
    static const char *const MEMBERS[] = {
        "baseline",        "component",   "format",        "known_failures",
        "mutants",         "spec_digest", "specification", "unavailable_sites",
        "unmutated_sites", NULL};
    Reading reading = {arena, .version = read_version(file, failure), NEW(arena, SuiteEmission)};
    if (!reading.version)
        return NULL;
    reading.document = document_open(file->root, file->path, MEMBERS, failure);
    SuiteEmission *emission = reading.emission;
    emission->result = NEW(arena, AuditResult);
    read_heading(&reading);
    uint32_t count = document_list(reading.document, "mutants", REQUIRED).count;
    emission->mutants = NEW_ARRAY(arena, EmittedMutant, count);
    for (uint32_t i = 0; i < count; i++)
        if (!read_entry(&reading, i))
            return NULL;
    emission->result->unavailable = read_sites(&reading, "unavailable_sites");
    emission->result->unmutated = read_sites(&reading, "unmutated_sites");
    unsigned needed = manifest_version(emission);
    if (needed > 3 && needed > reading.version)
        refuse_newer(reading.document, "its content", needed);
    return document_ok(reading.document) ? emission : NULL;
}
