/* The edited text must load as the patch, and differ from the original as little as it can. */
#include "base/threads.h"
#include "base/yaml.h"
#include "model/print.h"
#include "support/mutants.h"
#include "support/spec.h"
#include "support/unit.h"

#include <iconv.h>
#include <string.h>

#define DEPOT "tests/mutate/specs/depot.yaml"
#define ANCHORS "tests/mutate/specs/anchors.yaml"

static const Spec *load_edited(Arena *arena, const Spec *spec, SourceEdits edits, Diags *diags)
{
    LIST(SourceText) texts = {0};
    EACH (file, spec->files) {
        SourceText text = {.relative = (*file)->relative};
        text.bytes = source_edits_apply(arena, *file, edits, &text.length);
        PUSH(arena, texts, text);
    }
    return load_spec_texts(arena, texts.items, texts.count, diags);
}

/* NULL if the text and the patch agree. */
static const char *disagreement(Arena *arena, const Spec *spec, const Site *site)
{
    SourceEdits edits = mutant_source_edits(arena, spec, site);
    Diags diags = {.arena = arena};
    const Spec *edited = load_edited(arena, spec, edits, &diags);
    const Diag *refusal = mutant_refusal(arena, spec, site);
    bool agrees =
        refusal ? !edited && strstr(diags_as_text(&diags), refusal->code)
                : edited && string_equal(model_digest(arena, &(Model){.spec = edited}),
                                         model_digest(arena, &(Model){spec, site->patch, NULL}));
    if (agrees)
        return NULL;
    return arena_format(arena, "%s (%s) does not load as its patch\n%s%s", site->id,
                        refusal ? refusal->message : "compiles", source_edits_diff(arena, edits),
                        diags_as_text(&diags));
}

enum { WORKERS = 2 };

typedef struct RoundTrips {
    const Spec *spec;
    Sites sites;
    Arena arenas[WORKERS];
    const char *faults[WORKERS];
} RoundTrips;

static void round_trip(void *context, unsigned worker, size_t index)
{
    RoundTrips *trips = context;
    if (trips->faults[worker] || trips->sites.items[index]->kind != SITE_MUTANT)
        return;
    arena_reset(&trips->arenas[worker]);
    trips->faults[worker] =
        disagreement(&trips->arenas[worker], trips->spec, trips->sites.items[index]);
}

static void assert_round_trips(Arena *arena, const Spec *spec)
{
    RoundTrips trips = {.spec = spec, .sites = sites_of(arena, spec, false)};
    assert_true(trips.sites.count > 0);
    threads_for_each(WORKERS, trips.sites.count, round_trip, &trips);
    for (unsigned i = 0; i < WORKERS; i++)
        arena_adopt(arena, &trips.arenas[i]);
    for (unsigned i = 0; i < WORKERS; i++)
        if (trips.faults[i])
            fail_msg("%s", trips.faults[i]);
}

static void every_corpus_mutant_loads_as_its_patch(void **state)
{
    Strings paths = shared_spec_paths(*state);
    EACH (path, paths)
        assert_round_trips(*state, spec_from_path(*state, *path));
}

static void every_mutant_of_ours_loads_as_its_patch(void **state)
{
    Strings paths = own_spec_paths(*state);
    EACH (path, paths)
        assert_round_trips(*state, spec_from_path(*state, *path));
}

static void so_does_each_in_pure_block_and_pure_flow_style(void **state)
{
    const Value *document =
        yaml_to_value(*state, spec_from_path(*state, DEPOT)->files.items[0]->root);
    Text block = {.arena = *state};
    Text flow = {.arena = *state};
    yaml_write(&block, document);
    yaml_write_flow(&flow, document);
    assert_round_trips(*state, spec_from_text(*state, text_string(&block)));
    assert_round_trips(*state, spec_from_text(*state, text_string(&flow)));
}

static SourceText encoded(Arena *arena, const char *utf8, size_t length, const char *encoding)
{
    Text text = {.arena = arena};
    text_add(&text, "\xef\xbb\xbf");
    for (size_t i = 0; i < length; i++) {
        text_add(&text, utf8[i] == '\n' ? "\r" : "");
        text_add_char(&text, utf8[i]);
    }
    size_t left = text.length;
    size_t room = 2 * left;
    char *bytes = arena_alloc(arena, room);
    char *input = text.bytes;
    char *output = bytes;
    iconv_t encoder = iconv_open(encoding, "UTF-8");
    iconv(encoder, &input, &left, &output, &room);
    iconv_close(encoder);
    assert_int_equal(left, 0);
    return (SourceText){"system.yaml", bytes, (size_t)(output - bytes)};
}

/* The same mutant of the file with a byte order mark and CRLF is the mutant's file with them. */
static void assert_encoding_is_kept(Arena *arena, const char *encoding)
{
    const Spec *plain = spec_from_path(arena, DEPOT);
    const SourceFile *file = plain->files.items[0];
    SourceText text = encoded(arena, file->text, file->length, encoding);
    const Spec *spec = load_spec_texts(arena, &text, 1, &(Diags){.arena = arena});
    assert_non_null(spec);
    Sites plain_sites = sites_of(arena, plain, false);
    Sites sites = sites_of(arena, spec, false);
    for (uint32_t i = 0; i < sites.count; i++) {
        ArenaMark mark = arena_mark(arena);
        size_t length;
        const char *bytes = source_edits_apply(
            arena, file, mutant_source_edits(arena, plain, plain_sites.items[i]), &length);
        SourceText expected = encoded(arena, bytes, length, encoding);
        bytes = source_edits_apply(arena, spec->files.items[0],
                                   mutant_source_edits(arena, spec, sites.items[i]), &length);
        if (length != expected.length || memcmp(bytes, expected.bytes, length) != 0)
            fail_msg("%s differs in %s", sites.items[i]->id, encoding);
        arena_rewind(arena, mark);
    }
}

static void encodings_and_line_ends_are_kept(void **state)
{
    assert_encoding_is_kept(*state, "UTF-8");
    assert_encoding_is_kept(*state, "UTF-16LE");
    assert_encoding_is_kept(*state, "UTF-16BE");
}

static const char *diff_of(Arena *arena, const Spec *spec, const char *id)
{
    const Site *site = mutate_find(arena, spec, id, NULL);
    assert_non_null(site);
    return source_edits_diff(arena, mutant_source_edits(arena, spec, site));
}

/* Only the lines that a diff removes and adds. */
static const char *changed_lines(Arena *arena, const char *diff)
{
    Text text = {.arena = arena};
    for (const char *line = strstr(diff, "@@"); *line; line = strchr(line, '\n') + 1)
        if (*line == '-' || *line == '+')
            text_add_bytes(&text, line, strcspn(line, "\n") + 1);
    return text_string(&text);
}

static void edits_keep_the_spelling_around_them(void **state)
{
    static const char *const expected[][3] = {
        {DEPOT, "guard-boundary/depot.yard.Add/heavy/0",
         "-      when: \"load>limit\"   # quoted, and without blanks\n"
         "+      when: \"load>=limit\"   # quoted, and without blanks\n"},
        {DEPOT, "from-drop/depot.yard.Van.park/Repair",
         "-        - Repair # comes back mended\n+        # comes back mended\n"},
        {DEPOT, "sets-drop/depot.yard.Send/sent/load",
         "-      - sets:\n-          load: input.km\n-        name: sent\n+      - name: sent\n"},
        {DEPOT, "guard-connective/depot.yard.Add/late/0", "-        any:\n+        all:\n"},
        {DEPOT, "guard-connective/depot.yard.Add/odd/0",
         "-      - load >= limit + 3 # level with its key\n-      - not fuel == Diesel\n"
         "+        any:\n+          - load >= limit + 3 # level with its key\n"
         "+          - not fuel == Diesel\n"},
        {DEPOT, "guard-negate/depot.yard.Add/plate", "-        none:\n+        any:\n"},
        {DEPOT, "guard-negate/depot.yard.Add/axles",
         "-        not:\n"
         "-          all: [not axles.count == 0, {forall: {in: axles, as: axle, that: 'axle <= "
         "9000'}}]\n"
         "+        all: [not axles.count == 0, {forall: {in: axles, as: axle, that: 'axle <= "
         "9000'}}]\n"},
        {DEPOT, "grant-add/depot.yard.Clerk/depot.yard.Break", "+      - depot.yard.Break\n"},
        {DEPOT, "grant-drop/depot.yard.Clerk/depot.yard.Send", "-      - depot.yard.Send\n"},
        {DEPOT, "sets-increment/depot.yard.Park/parked/trips",
         "-          trips: {increment: 1}\n+          trips: {increment: 2}\n"},
        {ANCHORS, "order-flip/twin.desk.Rights/low",
         "-  - {name: twin.desk.Rights, source: twin.desk.Right, fields: *fields, order_by: "
         "*keys}\n"
         "+  - {name: twin.desk.Rights, source: twin.desk.Right, fields: *fields, order_by: [low "
         "desc, high desc]}\n"},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const char *diff = diff_of(*state, spec_from_path(*state, expected[i][0]), expected[i][1]);
        assert_string_equal(changed_lines(*state, diff), expected[i][2]);
    }
}

static void a_diff_has_context_and_line_numbers(void **state)
{
    const Spec *spec = spec_from_text(*state, "system: s\n"
                                              "domain: s.d\n"
                                              "events: [{name: s.d.A}, {name: s.d.B}]\n"
                                              "commands:\n"
                                              "- name: s.d.C\n"
                                              "  outcomes:\n"
                                              "  - name: ok\n"
                                              "    emits:\n"
                                              "    - s.d.A\n"
                                              "    - s.d.B");
    assert_string_equal(diff_of(*state, spec, "emit-drop/s.d.C/ok/s.d.A"),
                        "--- system.yaml\n+++ system.yaml\n@@ -6,5 +6,4 @@\n"
                        "   outcomes:\n   - name: ok\n     emits:\n-    - s.d.A\n     - s.d.B\n"
                        "\\ No newline at end of file\n");
    assert_round_trips(*state, spec);
    assert_contains(
        diff_of(*state, spec_from_path(*state, DEPOT),
                "grant-add/depot.yard.Clerk/depot.yard.Break"),
        "@@\n       - depot.yard.Add\n       - depot.yard.Send\n       - depot.yard.Park\n+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_corpus_mutant_loads_as_its_patch),
        ARENA_TEST(every_mutant_of_ours_loads_as_its_patch),
        ARENA_TEST(so_does_each_in_pure_block_and_pure_flow_style),
        ARENA_TEST(encodings_and_line_ends_are_kept),
        ARENA_TEST(edits_keep_the_spelling_around_them),
        ARENA_TEST(a_diff_has_context_and_line_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
