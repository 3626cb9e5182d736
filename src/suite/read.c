/* Reads suite.json. The /52 shorthand stays one step in memory, so reading is linear. */
#include "base/file.h"
#include "base/json.h"
#include "base/sha256.h"
#include "suite/reader.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION_INITIAL_STATE = 34, VERSION_SEEDS = 42, FIRST_COVERAGE_VERSION = 5 };

#define CARRIER_FORMAT "ess-conformance-input/1"

static unsigned read_version(SuiteReader *reader, const Value *provenance)
{
    const char *text = reader_text(reader, provenance, "suite_version");
    if (string_starts_with(text, SUITE_VERSION_PREFIX)) {
        const char *digits = text + strlen(SUITE_VERSION_PREFIX);
        unsigned long version = strtoul(digits, NULL, 10);
        if (*digits != '0' && !digits[strspn(digits, "0123456789")] && version >= 1 &&
            version <= SUITE_NEWEST)
            return (unsigned)version;
    }
    reader_refuse(reader, "UnsupportedSuiteVersion",
                  "`%s` is not one of " SUITE_VERSION_PREFIX "1 to /%d", text, SUITE_NEWEST);
    return 0;
}

static const char *read_digest(SuiteReader *reader, const Value *provenance, const char *key)
{
    const char *digest = reader_text(reader, provenance, key);
    size_t length = strlen(digest);
    if (length < 16 || length > 64 || strspn(digest, "0123456789abcdef") != length)
        reader_refuse(reader, "InvalidSuite", "`%s` must be 16 to 64 lower-case hex digits", key);
    return digest;
}

/* The member, refused if the suite is too old to have it. */
static const Value *gated(SuiteReader *reader, const Value *object, const char *key,
                          unsigned version)
{
    const Value *value = value_get(object, key);
    return !value_is_absent(value) && reader_admits(reader, version, key) ? value : NULL;
}

static void read_provenance(SuiteReader *reader, const Value *provenance, Suite *suite)
{
    reader_object(reader, provenance, "provenance",
                  "suite_version system specification_version spec_digest contract_digest "
                  "component? scenario_initial_state? synthesis_seeds?");
    suite->system = reader_name(reader, provenance, "system");
    suite->specification_version = reader_name(reader, provenance, "specification_version");
    suite->spec_digest = read_digest(reader, provenance, "spec_digest");
    suite->contract_digest = read_digest(reader, provenance, "contract_digest");
    if (!value_is_absent(value_get(provenance, "component")))
        suite->component = reader_name(reader, provenance, "component");
    gated(reader, provenance, "scenario_initial_state", VERSION_INITIAL_STATE);
    if (reader->version >= VERSION_INITIAL_STATE &&
        !string_equal(reader_text(reader, provenance, "scenario_initial_state"), "empty"))
        reader_refuse(reader, "InvalidSuite", "`scenario_initial_state` must be `empty`");
    suite->synthesis_seeds = gated(reader, provenance, "synthesis_seeds", VERSION_SEEDS);
    if ((reader->version & ~1U) == VERSION_SEEDS && !suite->synthesis_seeds)
        reader_refuse(reader, "MissingField", "`provenance` lacks `synthesis_seeds`");
}

Subject read_subject(SuiteReader *reader, const Value *document)
{
    reader_object(reader, document, "source", "kind name");
    const char *word = reader_text(reader, document, "kind");
    int kind = subject_kind_named(word);
    if (kind < 0) {
        reader_refuse(reader, "InvalidSuite", "no source is of the kind `%s`", word);
        return (Subject){0};
    }
    const char *owner = subject_owner_key((SubjectKind)kind);
    if (!owner)
        return (Subject){(SubjectKind)kind, reader_name(reader, document, "name"), NULL};
    const Value *name = value_get(document, "name");
    reader_object(reader, name, "name",
                  kind == SUBJECT_OUTCOME ? "command outcome" : "entity transition");
    return (Subject){(SubjectKind)kind, reader_name(reader, name, owner),
                     reader_name(reader, name, word)};
}

static const char *read_purpose(SuiteReader *reader, const Value *document)
{
    const char *purpose = reader_text(reader, document, "purpose");
    if (!purpose_is_valid(purpose))
        reader_refuse(reader, "InvalidSuite",
                      "`purpose` must be 1 to %d characters, none of them a control",
                      PURPOSE_LIMIT);
    return purpose;
}

/* One entry of `absent_events` or `unpublished_events`. */
typedef struct Shorthand {
    int64_t index;
    Names except;
} Shorthand;

typedef LIST(Shorthand) Shorthands;

static int compare_shorthands(const void *left, const void *right, void *context)
{
    (void)context;
    int64_t difference = ((const Shorthand *)left)->index - ((const Shorthand *)right)->index;
    return (difference > 0) - (difference < 0);
}

static Shorthands read_shorthands(SuiteReader *reader, const Suite *suite, const Value *scenario,
                                  const char *key, const char *members, const char *index_key,
                                  int64_t last_index)
{
    Shorthands shorthands = {0};
    if (!gated(reader, scenario, key, VERSION_SHORTHAND))
        return shorthands;
    Values items = reader_list(reader, scenario, key);
    if (items.count && !suite->events.count)
        reader_refuse(reader, "MissingField", "`%s` needs the suite's `events`", key);
    EACH (item, items) {
        reader_object(reader, *item, key, members);
        Shorthand shorthand = {reader_integer(reader, *item, index_key, 0, last_index),
                               reader_names(reader, *item, "except")};
        EACH (event, shorthand.except)
            if (!names_contain_sorted(suite->events, *event))
                reader_refuse(reader, "InvalidSuite", "%s is not among the suite's `events`",
                              *event);
        PUSH(reader->arena, shorthands, shorthand);
    }
    SORT(shorthands, compare_shorthands, NULL);
    return shorthands;
}

static void expand_unpublished(SuiteReader *reader, Shorthands shorthands, Steps steps)
{
    EACH (shorthand, shorthands) {
        Step *step = &steps.items[shorthand->index];
        if (step->kind != STEP_EXPECT_NOT_GRANTED || step->flag || step->names.count)
            reader_refuse(reader, "InvalidSuite",
                          "`unpublished_events` names step %lld, which cannot take it",
                          (long long)shorthand->index);
        step->flag = true;
        step->names = shorthand->except;
    }
}

static Steps with_absences(Arena *arena, Shorthands absences, Steps written)
{
    if (!absences.count)
        return written;
    Steps steps = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i <= written.count; i++) {
        for (; next < absences.count && absences.items[next].index == i; next++)
            PUSH(arena, steps,
                 (Step){.kind = STEP_EXPECT_NO_OTHER_EVENT, .names = absences.items[next].except});
        if (i < written.count)
            PUSH(arena, steps, written.items[i]);
    }
    return steps;
}

static void check_places(SuiteReader *reader, Steps steps)
{
    for (uint32_t i = 0; i < steps.count; i++) {
        if (steps.items[i].kind == STEP_RESOLVE_FIXTURES && i > 0)
            reader_refuse(reader, "InvalidSuite", "`resolve_fixtures` must be the first step");
        if (steps.items[i].kind == STEP_HOLD_NOW &&
            (i + 1 == steps.count || steps.items[i + 1].kind != STEP_EXECUTE_COMMAND))
            reader_refuse(reader, "InvalidSuite", "an `execute_command` must follow `hold_now`");
    }
}

static Steps read_steps(SuiteReader *reader, const Suite *suite, const Value *scenario)
{
    Values documents = reader_list(reader, scenario, "steps");
    Steps steps = {NEW_ARRAY(reader->arena, Step, documents.count), 0, documents.count};
    for (reader->step = 0; reader->step < documents.count && !reader->has_refused; reader->step++)
        steps.items[steps.count++] = read_step(reader, documents.items[reader->step]);
    reader->step = -1;
    check_places(reader, steps);
    Shorthands unpublished = read_shorthands(reader, suite, scenario, "unpublished_events",
                                             "step except", "step", (int64_t)steps.count - 1);
    Shorthands absences = read_shorthands(reader, suite, scenario, "absent_events", "before except",
                                          "before", steps.count);
    if (reader->has_refused)
        return (Steps){0};
    expand_unpublished(reader, unpublished, steps);
    return with_absences(reader->arena, absences, steps);
}

#define AUTHORED_SEGMENT "/authored/"

bool scenario_id_is_authored(const char *id)
{
    const char *authored = strstr(id, AUTHORED_SEGMENT);
    return authored && authored == strchr(id, '/');
}

static const Scenario *read_scenario(SuiteReader *reader, const Suite *suite, Member member)
{
    reader->scenario = member.name;
    const char *authored = strstr(member.name, AUTHORED_SEGMENT);
    unsigned version = scenario_id_version(member.name);
    if (!version || (authored && !scenario_name_is_valid(strrchr(member.name, '/') + 1)))
        reader_refuse(reader, "InvalidSuite", "no scenario has an id of this form");
    reader_admits(reader, version, "this id");
    const Value *document = member.value;
    reader_object(reader, document, "scenario",
                  "purpose steps source one_time_response? absent_events? unpublished_events?");

    Scenario *scenario = NEW(reader->arena, Scenario);
    scenario->id = member.name;
    scenario->is_authored = scenario_id_is_authored(member.name);
    scenario->purpose = read_purpose(reader, document);
    scenario->steps = read_steps(reader, suite, document);
    scenario->one_time_response =
        gated(reader, document, "one_time_response", SUITE_OLDEST_WRITTEN);
    if (scenario->one_time_response)
        reader_object(reader, scenario->one_time_response, "one_time_response",
                      suite->one_time_response ? "required_origins ..."
                                               : "origins required_origins events ...");
    scenario->one_time_catalog = scenario->one_time_response ? suite->one_time_response : NULL;
    Values source = reader_list(reader, document, "source");
    EACH (item, source)
        PUSH(reader->arena, scenario->source, read_subject(reader, *item));
    scenario_seal(scenario);
    reader->scenario = NULL;
    return scenario;
}

static void read_catalog(SuiteReader *reader, const Value *root, Suite *suite)
{
    if (!gated(reader, root, "events", VERSION_SHORTHAND))
        return;
    suite->events = reader_names(reader, root, "events");
    for (uint32_t i = 1; i < suite->events.count; i++)
        if (strcmp(suite->events.items[i - 1], suite->events.items[i]) >= 0)
            reader_refuse(reader, "InvalidSuite", "`events` must be sorted and distinct");
}

static const Suite *read_suite(SuiteReader *reader, const Value *root, FileBytes file,
                               const Value *parent)
{
    /* The version comes first, so that a newer suite is refused as that. */
    const Value *provenance = value_get(root, "provenance");
    reader_object(reader, root, "suite", "provenance ...");
    reader_object(reader, provenance, "provenance", "suite_version ...");
    reader->version = read_version(reader, provenance);
    reader_object(reader, root, "suite",
                  "provenance scenarios coverage? events? one_time_response?");

    Suite *suite = NEW(reader->arena, Suite);
    suite->version = suite->least_version = reader->version;
    suite->digest = sha256_label(reader->arena, file.bytes, file.length);
    suite->read_from = file;
    read_provenance(reader, provenance, suite);
    read_catalog(reader, root, suite);
    suite->one_time_response = gated(reader, root, "one_time_response", VERSION_SHORTHAND);
    const Value *scenarios = value_get(root, "scenarios");
    if (reader_kind(reader, scenarios, "scenarios", VALUE_OBJECT))
        for (uint32_t i = 0; i < scenarios->object.count && !reader->has_refused; i++)
            PUSH(reader->arena, suite->scenarios,
                 read_scenario(reader, suite, scenarios->object.items[i]));
    scenarios_sort(&suite->scenarios);

    suite->coverage = value_get(root, "coverage");
    bool needs_coverage = reader->version >= FIRST_COVERAGE_VERSION && reader->version % 2;
    if (needs_coverage != (suite->coverage != NULL))
        reader_refuse(reader, "InvalidCoverage", "a /%u suite must %shave `coverage`",
                      reader->version, needs_coverage ? "" : "not ");
    if (suite->coverage && !reader->has_refused)
        read_coverage(reader, suite, parent);
    return reader->has_refused ? NULL : suite;
}

static const Value *parse(SuiteReader *reader, const char *bytes, size_t length)
{
    JsonFault fault;
    const Value *root = json_parse(reader->arena, bytes, length, &fault);
    if (root)
        return root;
    uint32_t line = text_position(bytes, fault.offset).line;
    if (fault.kind == JSON_FAULT_REPEATED_KEY)
        reader_refuse(reader, "DuplicateKey", "line %u: `%s` is repeated", line, fault.key);
    else
        reader_refuse(reader,
                      fault.kind == JSON_FAULT_NUMBER_RANGE ? "InvalidPayloadNumber"
                                                            : "InvalidDocument",
                      "line %u: %s", line, fault.message);
    return NULL;
}

const Suite *suite_read_bytes(Arena *arena, const char *path, const char *bytes, size_t length,
                              Failure *failure)
{
    SuiteReader reader = {.arena = arena, .path = path, .failure = failure, .step = -1};
    out_of_memory_names(path);
    const Value *root = parse(&reader, bytes, length);
    const Value *parent = NULL;
    if (string_equal(text_at(root, "format"), CARRIER_FORMAT)) {
        reader_object(&reader, root, CARRIER_FORMAT, "format suite_json parent_suites");
        Values parents = reader_list(&reader, root, "parent_suites");
        if (parents.count)
            parent = reader_kind(&reader, parents.items[0], "parent_suites", VALUE_TEXT);
        bytes = reader_text(&reader, root, "suite_json");
        length = strlen(bytes);
        root = parse(&reader, bytes, length);
    }
    const Suite *suite =
        reader.has_refused ? NULL : read_suite(&reader, root, (FileBytes){bytes, length}, parent);
    out_of_memory_names(NULL);
    return suite;
}

const Suite *suite_read_file(Arena *arena, const char *path, Failure *failure)
{
    size_t length;
    const char *bytes = file_read(arena, path, DOCUMENT_FILE_LIMIT, &length, failure);
    return bytes ? suite_read_bytes(arena, path, bytes, length, failure) : NULL;
}
