/* Value sources, effects on rows, and what is left open. */
#include "support/play.h"

static const char shop[] =
    "types:\n"
    "- {name: t.d.Id, kind: newtype, of: String}\n"
    "- {name: t.d.BinId, kind: newtype, of: String}\n"
    "- {name: t.d.Size, kind: struct, fields: [{name: w, type: Integer}, {name: h, type: "
    "Integer}]}\n"
    "- {name: t.d.Line, kind: struct, fields: [{name: id, type: t.d.BinId}, {name: n, type: "
    "Integer}]}\n"
    "errors:\n"
    "- {name: t.d.No, fields: [{name: n, type: Integer}, {name: trace, type: String}]}\n"
    "- {name: t.d.Missing, fields: [{name: bin, type: t.d.BinId}]}\n"
    "events:\n"
    "- {name: t.d.Done}\n"
    "- {name: t.d.Made, fields: [{name: id, type: t.d.Id}, {name: code, type: String}]}\n"
    "- {name: t.d.Counted, fields: [{name: n, type: Integer}]}\n"
    "- {name: t.d.Sold, fields: [{name: id, type: t.d.Id}]}\n"
    "actors:\n"
    "- {name: t.d.Clerk, may: [t.d.Edit], attributes: [{name: login, type: String}]}\n"
    "entities:\n"
    "- name: t.d.Bin\n"
    "  identity: {name: bin_id, type: t.d.BinId}\n"
    "  fields: [{name: n, type: Integer}]\n"
    "  lifecycle: {initial: Up, states: [Up], terminal: [Up]}\n"
    "- name: t.d.Item\n"
    "  identity: {name: id, type: t.d.Id}\n"
    "  fields: [{name: a, type: Integer}, {name: b, type: Integer}, {name: bin, type: t.d.BinId},\n"
    "           {name: note, type: Optional<String>}, {name: tags, type: List<String>},\n"
    "           {name: size, type: t.d.Size}, {name: code, type: String}]\n"
    "  invariants: [a <= 100]\n"
    "  lifecycle: {initial: New, states: [New, Sold], terminal: [Sold],\n"
    "              transitions: [{name: sell, from: [New], to: Sold}]}\n"
    "views:\n"
    "- {name: t.d.Items, source: t.d.Item, fields: [{name: id, type: t.d.Id},\n"
    "   {name: b, type: Integer}, {name: note, type: Optional<String>}]}\n"
    "commands:\n"
    "- name: t.d.Make\n"
    "  response: [{name: id, type: t.d.Id}]\n"
    "  outcomes:\n"
    "  - {name: again, external: retried, replays: made}\n"
    "  - {name: made, creates: t.d.Item, instance: id, emits: [t.d.Made], returns: true,\n"
    "     payload: {t.d.Made: {id: {response: id}, code: {generated: true}}},\n"
    "     sets: {a: {generated: true}, code: {payload: t.d.Made.code}, note: {generated: true}}}\n";

static const char edit[] =
    "- name: t.d.Edit\n"
    "  input: [{name: id, type: t.d.Id}, {name: n, type: Integer},\n"
    "          {name: note, type: Optional<String>}, {name: bins, type: "
    "Optional<List<t.d.BinId>>}]\n"
    "  outcomes:\n"
    "  - {name: negative, when: n < 0, error: t.d.No,\n"
    "     payload: {t.d.No: {n: input.n, trace: {generated: true}}}}\n"
    "  - {name: undone, external: failed, compensates: true, error: t.d.No,\n"
    "     updates: t.d.Item, instance: id, sets: {a: 0}}\n"
    "  - {name: edited, updates: t.d.Item, instance: id, emits: [t.d.Done], %s}\n"
    "- name: t.d.SellAll\n"
    "  input: [{name: n, type: Integer}]\n"
    "  outcomes:\n"
    "  - {name: sold, moves: t.d.Item.sell, instances: {where: a >= input.n},\n"
    "     emits: [t.d.Counted, {event: t.d.Sold, each: changed}],\n"
    "     payload: {t.d.Counted: {n: {count: changed}}, t.d.Sold: {id: {changed: id}}}}\n"
    "- name: t.d.Stock\n"
    "  input: [{name: id, type: t.d.Id}, {name: lines, type: List<t.d.Line>}]\n"
    "  outcomes:\n"
    "  - {name: stocked, updates: t.d.Item, instance: id, sets: {b: 0}, emits: [t.d.Done],\n"
    "     affects: [{entity: t.d.Bin, instance: line.id, sets: {n: line.n},\n"
    "                each: {in: input.lines, as: line, repeated: last_wins}}]}\n"
    "- name: t.d.Check\n"
    "  input: [{name: bins, type: List<t.d.BinId>}]\n"
    "  outcomes:\n"
    "  - {name: missing, when_related: {via: input.bins, exists: false}, error: t.d.Missing,\n"
    "     payload: {t.d.Missing: {bin: {missing: input.bins}}}}\n"
    "  - {name: fine, emits: [t.d.Done]}\n"
    "- name: t.d.Rename\n"
    "  input: [{name: id, type: t.d.Id}, {name: to, type: t.d.Id}]\n"
    "  outcomes:\n"
    "  - {name: taken, error: t.d.No,\n"
    "     when_related: {entity: t.d.Item, where: id == input.to, exists: true}}\n"
    "  - {name: renamed, updates: t.d.Item, instance: id, sets: {id: input.to}, emits: "
    "[t.d.Done]}\n"
    "- name: t.d.Drop\n"
    "  input: [{name: id, type: t.d.Id}]\n"
    "  outcomes: [{name: dropped, deletes: t.d.Item, instance: id}]\n";

/* `effect` completes the branch `edited`. */
static Play *open_shop(Arena *arena, const char *effect, Choices choices)
{
    const char *hole = strstr(edit, "%s");
    Play *play = play_open(arena,
                           arena_format(arena, "%s%s%.*s%s%s", PLAY_HEADER(36), shop,
                                        (int)(hole - edit), edit, effect, hole + 2),
                           choices);
    play_establish(play, "Bin", "p", "Up", "{n: 5}");
    play_establish(play, "Bin", "q", "Up", "{n: 8}");
    play_establish(play, "Item", "y", "New", "{a: 3, bin: none}");
    play_establish(play, "Item", "x", "New", "{a: 1, b: 2, bin: p, note: old, tags: [t]}");
    play->next.caller = play_value(arena, "{login: kim}");
    return play;
}

static Play *plain_shop(Arena *arena, Choices choices)
{
    return open_shop(arena, "sets: {a: input.n}", choices);
}

static void each_source_writes_its_value(void **state)
{
    static const char *const rows[][3] = {
        {"a: input.n", "a", "7"},
        {"note: input.note", "note", NULL},
        {"a: '0'", "a", "0"},
        {"note: {cleared: true}", "note", NULL},
        {"note: {generated: true}", "note", NULL},
        {"a: {subject: b}, b: {subject: a}", "b", "1"},
        {"a: {increment: -3}", "a", "-2"},
        {"code: {input: note, else: none}", "code", "none"},
        {"code: {caller: login}", "code", "kim"},
        {"a: {related: {via: bin, field: n}}", "a", "5"},
        {"a: {related: {entity: t.d.Bin, where: n > input.n, field: n}}", "a", "8"},
        {"a: {related: {entity: t.d.Bin, where: n > 0, order_by: [n desc, bin_id], first: n}}", "a",
         "8"},
        {"tags: []", "tags", "[]"},
        {"a: {expr: 'max(subject.b * input.n - 1, 0)'}", "a", "13"},
        {"size: {w: input.n, h: 2}", "size", "{w: 7, h: 2}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Play *play =
            open_shop(*state, arena_format(*state, "sets: {%s}", rows[i][0]), CHOICES_USUAL);
        assert_answers(play, "Edit", "{id: x, n: 7}", "edited");
        const Value *written = value_get(play_row(play, "Item", "x"), rows[i][1]);
        assert_value(written, rows[i][2] ? rows[i][2] : "null");
    }
}

static void an_append_starts_from_the_empty_list(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    const Outcome *edited = play_outcome(play, "Edit", "edited");
    const Field *tags = fields_find(edited->entity->slots, name_intern("tags"));
    Path note = {.root = ROOT_INPUT, .head = name_intern("note")};
    Source append = {.kind = SOURCE_APPEND, .path = &note};
    Effect effect = {0};
    PUSH(*state, effect.sets, (Assignment){.target = tags, .source = &append});
    patch_add(*state, &play->model.patch, &edited->effect, &effect);
    play_send(play, "Edit", "{id: x, n: 0, note: u}");
    play_send(play, "Edit", "{id: y, n: 0, note: u}");
    assert_value(value_get(play_row(play, "Item", "x"), "tags"), "[t, u]");
    assert_value(value_get(play_row(play, "Item", "y"), "tags"), "[u]");
}

static void a_value_that_cannot_be_produced_changes_nothing(void **state)
{
    static const char *const effects[] = {
        "sets: {b: {increment: 1}}",
        "sets: {b: {related: {via: bin, field: n}}}",
        "sets: {b: {related: {entity: t.d.Bin, where: n > 0, field: n}}}",
        "sets: {a: {increment: 9223372036854775807}}",
    };
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        Play *play = open_shop(*state, effects[i], CHOICES_USUAL);
        Store before = play->world.store;
        assert_answers(play, "Edit", "{id: y, n: 7}", "UNDETERMINED");
        assert_true(store_equal(before, play->world.store));
    }
}

static void an_error_carries_its_sourced_fields(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_answers(play, "Edit", "{id: x, n: -1}", "negative");
    assert_value(play->answer.error_fields, "{n: -1}");
    assert_answers(play, "Check", "{bins: [p, r, s]}", "missing");
    assert_value(play->answer.error_fields, "{bin: r}");
    assert_answers(play, "Check", "{bins: [p, q]}", "fine");
}

static void a_compensating_refusal_changes_its_subject(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_string_equal(play_force(play, "Edit", "undone", "{id: x, n: 9}"), "undone");
    assert_non_null(play->answer.error);
    assert_value(value_get(play_row(play, "Item", "x"), "a"), "0");
}

static void a_broken_invariant_answers_and_leaves_the_world(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_answers(play, "Edit", "{id: x, n: 101}", "edited");
    assert_non_null(play->answer.broken_invariant);
    assert_value(value_get(play_row(play, "Item", "x"), "a"), "1");
}

static void a_set_move_counts_and_tells_its_rows_in_identity_order(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    play_establish(play, "Item", "w", "Sold", "{a: 9}");
    play_establish(play, "Item", "z", "New", "{a: 0}");
    assert_answers(play, "SellAll", "{n: 1}", "sold");
    assert_int_equal(play->answer.events.count, 3);
    assert_value(play->answer.events.items[0].payload, "{n: 2}");
    assert_value(play->answer.events.items[1].payload, "{id: x}");
    assert_value(play->answer.events.items[2].payload, "{id: y}");
    assert_value(value_get(play_row(play, "Item", "z"), "state"), "New");
    play_establish(play, "Item", "v", "New", "{}");
    assert_answers(play, "SellAll", "{n: 1}", "UNDETERMINED");
}

static void affects_selects_before_the_command_and_spares_the_subject(void **state)
{
    Play *play = open_shop(*state,
                           "sets: {a: 50}, affects: [{entity: t.d.Item, where: a >= subject.a, "
                           "sets: {b: input.n}}]",
                           CHOICES_USUAL);
    assert_answers(play, "Edit", "{id: x, n: 7}", "edited");
    assert_value(value_get(play_row(play, "Item", "x"), "b"), "2");
    assert_value(value_get(play_row(play, "Item", "y"), "b"), "7");
}

static void each_upserts_a_row_per_element(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_answers(play, "Stock", "{id: x, lines: [{id: p, n: 1}, {id: r, n: 2}, {id: r, n: 3}]}",
                   "stocked");
    assert_value(play_row(play, "Bin", "p"), "{bin_id: p, state: Up, n: 1}");
    assert_value(play_row(play, "Bin", "r"), "{bin_id: r, state: Up, n: 3}");
}

static void rows_are_re_keyed_and_deleted(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_answers(play, "Rename", "{id: x, to: y}", "taken");
    assert_answers(play, "Rename", "{id: x, to: z}", "renamed");
    assert_null(play_row(play, "Item", "x"));
    assert_value(value_get(play_row(play, "Item", "z"), "b"), "2");
    assert_answers(play, "Drop", "{id: z}", "dropped");
    assert_null(play_row(play, "Item", "z"));
}

static void a_replay_gives_the_retained_response(void **state)
{
    Play *play = plain_shop(*state, CHOICES_USUAL);
    assert_answers(play, "Make", "{}", "made");
    Answer first = play->answer;
    assert_string_equal(play_force(play, "Make", "again", "{}"), "again");
    assert_true(value_equal(first.response, play->answer.response));
    assert_true(store_equal(first.world.store, play->world.store));
}

static void tracked_choices_carry_their_origin(void **state)
{
    Play *play = plain_shop(*state, CHOICES_TRACKED);
    assert_answers(play, "Make", "{}", "made");
    const Value *row = row_object(*state, play->answer.subject_after);
    const Value *event = play->answer.events.items[0].payload;
    assert_int_equal(value_get(row, "id")->origin, ORIGIN_MINTED);
    assert_true(value_equal(value_get(row, "id"), value_get(event, "id")));
    assert_true(value_equal(value_get(row, "id"), value_get(play->answer.response, "id")));
    assert_int_equal(value_get(row, "code")->origin, ORIGIN_OPEN);
    assert_true(value_equal(value_get(row, "code"), value_get(event, "code")));
    assert_false(value_may_be_absent(value_get(row, "a")));
    assert_true(value_may_be_absent(value_get(row, "note")));
}

static void an_unwritten_field_is_the_same_open_value_wherever_it_shows(void **state)
{
    Play *play = open_shop(*state, "sets: {a: {subject: b}}", CHOICES_TRACKED);
    assert_answers(play, "Edit", "{id: y, n: 0}", "edited");
    const Value *shown = play_query(play, "Items", NULL)->list.items[1];
    assert_int_equal(value_get(shown, "b")->origin, ORIGIN_OPEN);
    assert_true(value_may_be_absent(value_get(shown, "note")));
    assert_true(value_equal(value_get(shown, "b"), value_get(play_row(play, "Item", "y"), "a")));
}

static void a_conversion_leaves_open_what_an_absent_value_becomes(void **state)
{
    Play *play = play_open(
        *state,
        PLAY_HEADER(36) "conversions: [{from: Optional<Integer>, to: Integer, because: default}]\n"
                        "events: [{name: t.d.Done, fields: [{name: id, type: String}]}]\n"
                        "entities:\n"
                        "- {name: t.d.Job, identity: {name: id, type: String},\n"
                        "   fields: [{name: rank, type: Integer}],\n"
                        "   lifecycle: {initial: Up, states: [Up], terminal: [Up]}}\n"
                        "commands:\n"
                        "- name: t.d.Add\n"
                        "  input: [{name: id, type: String}, {name: n, type: Optional<Integer>}]\n"
                        "  outcomes:\n"
                        "  - {name: added, creates: t.d.Job, instance: id, sets: {rank: input.n},\n"
                        "     emits: [t.d.Done], payload: {t.d.Done: {id: input.id}}}\n",
        CHOICES_TRACKED);
    assert_answers(play, "Add", "{id: x, n: 4}", "added");
    assert_value(value_get(play_row(play, "Job", "x"), "rank"), "4");
    assert_answers(play, "Add", "{id: y}", "added");
    const Value *rank = value_get(play_row(play, "Job", "y"), "rank");
    assert_int_equal(rank->origin, ORIGIN_OPEN);
    assert_false(value_may_be_absent(rank));
}

static void contrary_choices_differ_and_keep_the_invariants(void **state)
{
    const Value *made[2][2];
    for (Choices choices = CHOICES_USUAL; choices <= CHOICES_CONTRARY; choices++) {
        Play *play = plain_shop(*state, choices);
        for (int i = 0; i < 2; i++) {
            assert_answers(play, "Make", "{}", "made");
            assert_null(play->answer.broken_invariant);
            made[choices][i] = row_object(*state, play->answer.subject_after);
        }
    }
    assert_true(value_compare(value_get(made[0][0], "id"), value_get(made[0][1], "id")) < 0);
    assert_true(value_compare(value_get(made[1][0], "id"), value_get(made[1][1], "id")) > 0);
    assert_false(value_equal(value_get(made[0][0], "code"), value_get(made[1][0], "code")));
    assert_true(value_is_absent(value_get(made[0][0], "note")));
    assert_false(value_is_absent(value_get(made[1][0], "note")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_source_writes_its_value),
        ARENA_TEST(an_append_starts_from_the_empty_list),
        ARENA_TEST(a_value_that_cannot_be_produced_changes_nothing),
        ARENA_TEST(an_error_carries_its_sourced_fields),
        ARENA_TEST(a_compensating_refusal_changes_its_subject),
        ARENA_TEST(a_broken_invariant_answers_and_leaves_the_world),
        ARENA_TEST(a_set_move_counts_and_tells_its_rows_in_identity_order),
        ARENA_TEST(affects_selects_before_the_command_and_spares_the_subject),
        ARENA_TEST(each_upserts_a_row_per_element),
        ARENA_TEST(rows_are_re_keyed_and_deleted),
        ARENA_TEST(a_replay_gives_the_retained_response),
        ARENA_TEST(tracked_choices_carry_their_origin),
        ARENA_TEST(an_unwritten_field_is_the_same_open_value_wherever_it_shows),
        ARENA_TEST(a_conversion_leaves_open_what_an_absent_value_becomes),
        ARENA_TEST(contrary_choices_differ_and_keep_the_invariants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
