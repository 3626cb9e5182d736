/* Writes suite.json a piece at a time, so that its memory does not grow with the suite. */
#include "base/json.h"
#include "base/map.h"
#include "base/sha256.h"
#include "suite/form.h"
#include "suite/members.h"
#include "suite/write_scenario.h"

enum { SPELLED_OUT_EVENT_LIMIT = 100, PIECE_SIZE = 128 << 10 };

struct ScenarioTexts {
    bool uses_shorthand;
    Map by_scenario; /* of strings */
};

typedef struct Writing {
    Arena *arena;
    Suite *suite;
    unsigned max_version;
    const ScenarioTexts *known;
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
    text_add(out, "  \"scenarios\": {");
}

static void pour_text(void *context, Sink sink)
{
    const Writing *writing = context;
    Suite *suite = writing->suite;
    bool uses_shorthand = needs_shorthand(suite, writing->max_version);
    bool reuses = writing->known && writing->known->uses_shorthand == uses_shorthand;
    suite->version = lowest_version(suite, uses_shorthand);
    Arena buffer = {0};
    Arena scratch = {0};
    Text piece = {.arena = &buffer};
    write_head(&piece, &scratch, suite, uses_shorthand);
    EACH (scenario, suite->scenarios) {
        text_add(&piece, scenario == suite->scenarios.items ? "\n    " : ",\n    ");
        const char *known = reuses ? map_get(&writing->known->by_scenario, *scenario) : NULL;
        if (known)
            text_add(&piece, known);
        else
            scenario_write(&piece, &scratch, suite->events, uses_shorthand, *scenario);
        if (piece.length >= PIECE_SIZE) {
            sink.take(sink.context, piece.bytes, piece.length);
            piece.length = 0;
        }
    }
    text_add(&piece, suite->scenarios.count ? "\n  }\n}\n" : "}\n}\n");
    sink.take(sink.context, piece.bytes, piece.length);
    arena_free(&scratch);
    arena_free(&buffer);
}

static void pour_suite(void *context, Sink sink)
{
    const Writing *writing = context;
    writing->suite->digest =
        sha256_label_stream(writing->arena, (Stream){pour_text, context}, sink);
}

Stream suite_stream(Arena *arena, Suite *suite, unsigned max_version, const ScenarioTexts *known)
{
    return (Stream){pour_suite,
                    CLONE(arena, Writing, (&(Writing){arena, suite, max_version, known}))};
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
    Arena buffer = {0};
    Arena scratch = {0};
    Text text = {.arena = &buffer};
    EACH (scenario, suite->scenarios) {
        text.length = 0;
        scenario_write(&text, &scratch, suite->events, texts->uses_shorthand, *scenario);
        map_put(arena, &texts->by_scenario, *scenario,
                arena_substring(arena, text.bytes, text.length));
    }
    arena_free(&scratch);
    arena_free(&buffer);
    return texts;
}
