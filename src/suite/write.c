/* Writes suite.json a piece at a time, so that its memory does not grow with the suite. */
#include "base/json.h"
#include "base/sha256.h"
#include "suite/form.h"
#include "suite/members.h"
#include "suite/write_scenario.h"

#define SCENARIOS_OPENING "  \"scenarios\": {"
#define SCENARIO_INDENT "\n    "

enum { SPELLED_OUT_EVENT_LIMIT = 100, POURED_AT = 60 << 10 };

/* Past this, a speller starts afresh. */
#define MOST_HELD ((size_t)2 << 20)

typedef struct Writing {
    Arena *arena;
    Suite *suite;
    unsigned max_version;
} Writing;

Speller speller_new(Arena *arena, const Suite *suite, unsigned max_version)
{
    return (Speller){arena, suite->events,
                     .abridges = suite->events.count > SPELLED_OUT_EVENT_LIMIT &&
                                 (!max_version || max_version >= VERSION_SHORTHAND)};
}

static bool speaks_of_all_events(const Suite *suite)
{
    EACH (scenario, suite->scenarios)
        if ((*scenario)->text ? (*scenario)->text->speaks_of_all_events
                              : scenario_speaks_of_all_events(*scenario))
            return true;
    return false;
}

static unsigned lowest_version(const Suite *suite, bool uses_shorthand)
{
    unsigned version = uses_shorthand ? VERSION_SHORTHAND : SUITE_OLDEST_WRITTEN;
    if (suite->least_version > version)
        version = suite->least_version;
    EACH (scenario, suite->scenarios) {
        unsigned needed =
            (*scenario)->text ? (*scenario)->text->version : scenario_version(*scenario);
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

static Pieces pieces_of(Speller *speller, Arena *scratch, const Scenario *scenario)
{
    if (scenario->text)
        return scenario->text->pieces;
    if (speller->held > MOST_HELD) {
        arena_reset(speller->arena);
        *speller = (Speller){speller->arena, speller->events, .abridges = speller->abridges};
    }
    arena_reset(scratch);
    return scenario_pieces(speller, scratch, scenario);
}

static void pour_text(void *context, Sink sink)
{
    const Writing *writing = context;
    Suite *suite = writing->suite;
    Arena buffer = {0};
    Arena scratch = {0};
    Arena texts = {0};
    Speller speller = speller_new(&texts, suite, writing->max_version);
    bool uses_shorthand = speller.abridges && speaks_of_all_events(suite);
    suite->version = lowest_version(suite, uses_shorthand);
    Text text = {.arena = &buffer};
    write_head(&text, &scratch, suite, uses_shorthand);
    EACH (scenario, suite->scenarios) {
        text_add(&text, scenario == suite->scenarios.items ? SCENARIO_INDENT : "," SCENARIO_INDENT);
        Pieces pieces = pieces_of(&speller, &scratch, *scenario);
        EACH (piece, pieces) {
            text_add_bytes(&text, piece->bytes, piece->length);
            if (text.length >= POURED_AT) {
                sink.take(sink.context, text.bytes, text.length);
                text.length = 0;
            }
        }
    }
    text_add(&text, suite->scenarios.count ? "\n  }\n}\n" : "}\n}\n");
    sink.take(sink.context, text.bytes, text.length);
    arena_free(&texts);
    arena_free(&scratch);
    arena_free(&buffer);
}

static void pour_suite(void *context, Sink sink)
{
    const Writing *writing = context;
    writing->suite->digest =
        sha256_label_stream(writing->arena, (Stream){pour_text, context}, sink);
}

Stream suite_stream(Arena *arena, Suite *suite, unsigned max_version)
{
    return (Stream){pour_suite, CLONE(arena, Writing, (&(Writing){arena, suite, max_version}))};
}

static void add_to_text(void *text, const char *bytes, size_t length)
{
    text_add_bytes(text, bytes, length);
}

void suite_write(Text *out, Suite *suite, unsigned max_version)
{
    pour_suite(&(Writing){out->arena, suite, max_version}, (Sink){add_to_text, out});
}

void suite_take_digest(Arena *arena, Suite *suite, unsigned max_version)
{
    pour_suite(&(Writing){arena, suite, max_version}, (Sink){0});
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
