#include "support/play.h"

static const char ledger[] = PLAY_HEADER(
    36) "types: [{name: t.d.Id, kind: newtype, of: String}]\n"
        "entities:\n"
        "- name: t.d.Entry\n"
        "  identity: {name: id, type: t.d.Id}\n"
        "  fields: [{name: n, type: Integer}, {name: tag, type: Optional<String>},\n"
        "           {name: parent, type: Optional<t.d.Id>}]\n"
        "  lifecycle: {initial: Up, states: [Up], terminal: [Up]}\n"
        "views:\n"
        "- {name: t.d.Tagged, source: t.d.Entry, fields: [{name: id, type: t.d.Id}],\n"
        "   params: [{name: tag, type: Optional<String>}], filter: tag == param.tag}\n"
        "- {name: t.d.Large, source: t.d.Entry, fields: [{name: id, type: t.d.Id}], filter: n > "
        "1}\n"
        "- {name: t.d.Paged, source: t.d.Entry, order_by: [n desc],\n"
        "   fields: [{name: id, type: t.d.Id}, {name: n, type: Integer}],\n"
        "   params: [{name: page, type: Integer}, {name: size, type: Integer}],\n"
        "   paging: {page: page, size: size, first_page: 1}}\n"
        "- {name: t.d.One, source: t.d.Entry, params: [{name: id, type: t.d.Id}],\n"
        "   filter: id == param.id, absent: {row: {n: 0}},\n"
        "   fields: [{name: id, type: t.d.Id}, {name: n, type: Integer}]}\n"
        "- name: t.d.Derived\n"
        "  source: t.d.Entry\n"
        "  fields:\n"
        "  - {name: twice, type: Integer, expr: n * 2}\n"
        "  - {name: above, type: Optional<Integer>, field: {related: {via: parent, field: n}}}\n"
        "- name: t.d.Totals\n"
        "  source: t.d.Entry\n"
        "  group_by: [tag]\n"
        "  fields:\n"
        "  - {name: tag, type: Optional<String>}\n"
        "  - {name: rows, type: Integer, aggregate: {count: {}}}\n"
        "  - {name: large, type: Integer, aggregate: {count: {}, where: n > 1}}\n"
        "  - {name: sum, type: Integer, aggregate: {sum: n}}\n"
        "  - {name: mean, type: Optional<Decimal>, aggregate: {avg: n}}\n"
        "- name: t.d.Overall\n"
        "  source: t.d.Entry\n"
        "  fields:\n"
        "  - {name: kinds, type: Integer, aggregate: {count_distinct: n}}\n"
        "  - {name: least, type: Optional<Integer>, aggregate: {min: n}}\n"
        "  - {name: most, type: Optional<Integer>, aggregate: {max: n}}\n";

static Play *open_ledger(Arena *arena, Choices choices)
{
    Play *play = play_open(arena, ledger, choices);
    play_establish(play, "Entry", "c", "Up", "{n: 2, tag: x, parent: a}");
    play_establish(play, "Entry", "a", "Up", "{n: 1, tag: x, parent: none}");
    play_establish(play, "Entry", "b", "Up", "{n: 2, tag: null, parent: null}");
    return play;
}

static void a_filter_keeps_only_true_rows(void **state)
{
    Play *play = open_ledger(*state, CHOICES_TRACKED);
    assert_value(play_query(play, "Tagged", "{tag: x}"), "[{id: a}, {id: c}]");
    assert_value(play_query(play, "Tagged", "{}"), "[]");
    assert_null(play_query(play, "One", "{}"));
}

static void an_unwritten_required_field_makes_a_row_doubtful(void **state)
{
    for (Choices choices = CHOICES_USUAL; choices <= CHOICES_TRACKED; choices++) {
        Play *play = open_ledger(*state, choices);
        play_establish(play, "Entry", "d", "Up", "{}");
        ViewAnswer answer;
        interp_query(&play->interp, play->world, spec_view(play->model.spec, play_name("Large")),
                     NULL, NULL, NULL, &answer);
        assert_int_equal(answer.doubtful_count, choices == CHOICES_TRACKED);
        assert_int_equal(answer.rows.count, choices == CHOICES_CONTRARY ? 3 : 2);
    }
}

static void rows_are_ranked_then_paged(void **state)
{
    Play *play = open_ledger(*state, CHOICES_USUAL);
    assert_value(play_query(play, "Paged", "{}"), "[{id: b, n: 2}, {id: c, n: 2}, {id: a, n: 1}]");
    assert_value(play_query(play, "Paged", "{page: 2, size: 2}"), "[{id: a, n: 1}]");
    assert_value(play_query(play, "Paged", "{page: 9223372036854775807, size: 2}"), "[]");
    assert_null(play_query(play, "Paged", "{page: 0, size: 2}"));
    assert_null(play_query(play, "Paged", "{size: 2}"));
    play = open_ledger(*state, CHOICES_CONTRARY);
    assert_value(play_query(play, "Paged", "{page: 1, size: 1}"), "[{id: c, n: 2}]");
}

static void an_unknown_identity_gives_the_absent_row(void **state)
{
    Play *play = open_ledger(*state, CHOICES_USUAL);
    assert_value(play_query(play, "One", "{id: a}"), "[{id: a, n: 1}]");
    assert_value(play_query(play, "One", "{id: z}"), "[{id: z, n: 0}]");
}

static void fields_are_computed_and_read_through_references(void **state)
{
    assert_value(play_query(open_ledger(*state, CHOICES_USUAL), "Derived", NULL),
                 "[{twice: 2}, {twice: 4}, {twice: 4, above: 1}]");
}

static void aggregates_group_and_measure(void **state)
{
    Play *play = open_ledger(*state, CHOICES_USUAL);
    assert_value(play_query(play, "Totals", NULL),
                 "[{rows: 1, large: 1, sum: 2, mean: 2}, "
                 "{tag: x, rows: 2, large: 1, sum: 3, mean: 1.5}]");
    assert_value(play_query(play, "Overall", NULL), "[{kinds: 2, least: 1, most: 2}]");
    play->world = (World){0};
    assert_value(play_query(play, "Totals", NULL), "[]");
    assert_value(play_query(play, "Overall", NULL), "[{kinds: 0}]");
}

static void a_measure_of_an_open_value_is_open(void **state)
{
    Play *play = open_ledger(*state, CHOICES_TRACKED);
    play_establish(play, "Entry", "d", "Up", "{}");
    const Value *row = play_query(play, "Overall", NULL)->list.items[0];
    assert_int_equal(value_get(row, "kinds")->origin, ORIGIN_OPEN);
    assert_int_equal(value_get(row, "most")->origin, ORIGIN_OPEN);
    assert_null(play_query(play, "Totals", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_filter_keeps_only_true_rows),
        ARENA_TEST(an_unwritten_required_field_makes_a_row_doubtful),
        ARENA_TEST(rows_are_ranked_then_paged),
        ARENA_TEST(an_unknown_identity_gives_the_absent_row),
        ARENA_TEST(fields_are_computed_and_read_through_references),
        ARENA_TEST(aggregates_group_and_measure),
        ARENA_TEST(a_measure_of_an_open_value_is_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
