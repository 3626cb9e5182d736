/* Writes suite.json a piece at a time, so that its memory does not grow with the suite. */
#include "base/json.h"
#include "base/map.h"
#include "base/sha256.h"
#include "suite/form.h"
#include "suite/members.h"
#include "suite/write_scenario.h"

#define SCENARIOS_OPENING "  \"scenarios\": {"
#define SCENARIO_INDENT "\n    "

enum { SPELLED_OUT_EVENT_LIMIT = 100, PIECE_SIZE = 128 << 10 };

struct ScenarioTexts {
    bool uses_shorthand;
    Map by_scenario; /* of strings */
};

typedef struct Writing {
    Arena *arena;
    Suite *suite;
    unsigned max_version;
    SuiteWriter *writer;
} Writing;

static bool needs_shorthand(const Suite *suite, unsigned max_version)
{
    if (suite->events.count <= SPELLED_OUT_EVENT_LIMIT ||
        (max_version && max_version < VERSION_SHORTHAND))
        return false;
    EACH (scenario, suite->scenarios)
        EACH (step, (*scenario)->steps)
            if (step->kind == STEP_EXPECT_NO_OTHER_EVENT ||
                (step->kind == STEP_EXPECT_NOT_GRANTED && step->flag))
                return true;
    return false;
}

static unsigned lowest_version(const Suite *suite, bool uses_shorthand)
{
    unsigned version = uses_shorthand ? VERSION_SHORTHAND : SUITE_OLDEST_WRITTEN;
    if (suite->least_version > version)
        version = suite->least_version;
    EACH (scenario, suite->scenarios) {
        unsigned needed = scenario_version(*scenario);
        if (needed > version)
            version = needed;
    }
    return (version & ~1U) | (suite->coverage != NULL);
}

static const Value *provenance_document(Arena *arena, const Suite *suite)
{
    Members members = {0};
    members_add_text(arena, &members, "suite_version",
                     arena_format(arena, SUITE_VERSION_PREFIX "%u", suite->version));
    members_add_text(arena, &members, "system", suite->system);
    members_add_text(arena, &members, "specification_version", suite->specification_version);
    members_add_text(arena, &members, "spec_digest", suite->spec_digest);
    members_add_text(arena, &members, "contract_digest",
                     suite->contract_digest ? suite->contract_digest : suite->spec_digest);
    members_add_text(arena, &members, "component", suite->component);
    members_add_text(arena, &members, "scenario_initial_state", "empty");
    members_add(arena, &members, "synthesis_seeds", suite->synthesis_seeds);
    return value_object(arena, members);
}

static void write_root_member(Text *out, const char *key, const Value *value)
{
    if (!value)
        return;
    text_format(out, "  \"%s\": ", key);
    json_write_nested(out, value, 1);
    text_add(out, ",\n");
}

static void write_head(Text *out, Arena *scratch, const Suite *suite, bool uses_shorthand)
{
    text_add(out, "{\n");
    write_root_member(out, "coverage", suite->coverage);
    if (uses_shorthand || suite->one_time_response)
        write_root_member(out, "events", value_strings(scratch, suite->events));
    write_root_member(out, "one_time_response", suite->one_time_response);
    write_root_member(out, "provenance", provenance_document(scratch, suite));
    text_add(out, SCENARIOS_OPENING);
}

static void pour_text(void *context, Sink sink)
{
    const Writing *writing = context;
    Suite *suite = writing->suite;
    bool uses_shorthand = needs_shorthand(suite, writing->max_version);
    SuiteWriter own = {0};
    SuiteWriter *writer = writing->writer ? writing->writer : &own;
    bool reuses = writer->known && writer->known->uses_shorthand == uses_shorthand;
    suite->version = lowest_version(suite, uses_shorthand);
    arena_reset(&writer->buffer);
    Text piece = {.arena = &writer->buffer};
    write_head(&piece, &writer->scratch, suite, uses_shorthand);
    EACH (scenario, suite->scenarios) {
        text_add(&piece,
                 scenario == suite->scenarios.items ? SCENARIO_INDENT : "," SCENARIO_INDENT);
        const char *known = reuses ? map_get(&writer->known->by_scenario, *scenario) : NULL;
        if (known)
            text_add(&piece, known);
        else
            scenario_write(&piece, writer, suite->events, uses_shorthand, *scenario);
        if (piece.length >= PIECE_SIZE) {
            sink.take(sink.context, piece.bytes, piece.length);
            piece.length = 0;
        }
    }
    text_add(&piece, suite->scenarios.count ? "\n  }\n}\n" : "}\n}\n");
    sink.take(sink.context, piece.bytes, piece.length);
    suite_writer_free(&own);
}

static void pour_suite(void *context, Sink sink)
{
    const Writing *writing = context;
    writing->suite->digest =
        sha256_label_stream(writing->arena, (Stream){pour_text, context}, sink);
}

Stream suite_stream(Arena *arena, Suite *suite, unsigned max_version, SuiteWriter *writer)
{
    return (Stream){pour_suite,
                    CLONE(arena, Writing, (&(Writing){arena, suite, max_version, writer}))};
}

static void add_to_text(void *text, const char *bytes, size_t length)
{
    text_add_bytes(text, bytes, length);
}

void suite_write(Text *out, Suite *suite, unsigned max_version)
{
    pour_suite(&(Writing){out->arena, suite, max_version, NULL}, (Sink){add_to_text, out});
}

void suite_take_digest(Arena *arena, Suite *suite, unsigned max_version)
{
    pour_suite(&(Writing){arena, suite, max_version, NULL}, (Sink){0});
}

const ScenarioTexts *suite_scenario_texts(Arena *arena, const Suite *suite, unsigned max_version)
{
    ScenarioTexts *texts = NEW(arena, ScenarioTexts);
    texts->uses_shorthand = needs_shorthand(suite, max_version);
    SuiteWriter writer = {0};
    Text text = {.arena = &writer.buffer};
    EACH (scenario, suite->scenarios) {
        text.length = 0;
        scenario_write(&text, &writer, suite->events, texts->uses_shorthand, *scenario);
        map_put(arena, &texts->by_scenario, *scenario,
                arena_substring(arena, text.bytes, text.length));
    }
    suite_writer_free(&writer);
    return texts;
}

void suite_writer_free(SuiteWriter *writer)
{
    arena_free(&writer->memory);
    arena_free(&writer->scratch);
    arena_free(&writer->buffer);
    *writer = (SuiteWriter){0};
}

/* No string holds a line break, so a line with just this indent and a quote starts an id. */
Strings suite_written_ids(Arena *arena, FileBytes written)
{
    static const char OPENING[] = SCENARIO_INDENT "\"";
    Strings ids = {0};
    const char *at = strstr(written.bytes, "\n" SCENARIOS_OPENING);
    while (at && (at = strstr(at, OPENING))) {
        at += strlen(OPENING);
        size_t length = strcspn(at, "\"\\");
        if (at[length] != '"')
            return (Strings){0};
        PUSH(arena, ids, arena_substring(arena, at, length));
    }
    return ids;
}
