/* The order in which a command's branches are consulted. */
#include "support/play.h"

static const char plain[] = PLAY_HEADER(
    27) "types:\n"
        "- {name: t.d.BookId, kind: newtype, of: String}\n"
        "- {name: t.d.ShelfId, kind: newtype, of: String}\n"
        "errors: [{name: t.d.No}, {name: t.d.Gone, fields: [{name: id, type: t.d.BookId}]}]\n"
        "events: [{name: t.d.Done}, {name: t.d.Made, fields: [{name: id, type: t.d.BookId}]}]\n"
        "entities:\n"
        "- name: t.d.Shelf\n"
        "  identity: {name: shelf_id, type: t.d.ShelfId}\n"
        "  fields: [{name: full, type: Boolean}]\n"
        "  lifecycle: {initial: Up, states: [Up], terminal: [Up]}\n"
        "- name: t.d.Book\n"
        "  identity: {name: id, type: t.d.BookId}\n"
        "  fields: [{name: worn, type: Boolean}, {name: home, type: t.d.ShelfId}]\n"
        "  lifecycle: {initial: In, states: [In, Out], terminal: [Out],\n"
        "              transitions: [{name: lend, from: [In], to: Out}]}\n"
        "commands:\n"
        "- name: t.d.Lend\n"
        "  input: [{name: id, type: t.d.BookId}, {name: days, type: Integer}]\n"
        "  outcomes:\n"
        "  - {name: lent, when: days > 0,\n"
        "     moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "  - {name: too-long, when: days > 28, error: t.d.No}\n"
        "  - {name: offline, external: down, error: t.d.No}\n"
        "  - {name: closed, external: shut, when: days == 0, error: t.d.No}\n"
        "  - {name: bad-term, error: t.d.No}\n"
        "  - {name: not-in, wrong_state: true, error: t.d.No}\n"
        "  - {name: no-body, input_absent: true, error: t.d.No}\n"
        "- name: t.d.Bare\n"
        "  input: [{name: id, type: t.d.BookId}, {name: days, type: Optional<Integer>}]\n"
        "  outcomes:\n"
        "  - {name: too-long, when: days > 28, error: t.d.No}\n"
        "  - {name: lent, moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "- name: t.d.Named\n"
        "  input: [{name: id, type: t.d.BookId}]\n"
        "  outcomes:\n"
        "  - {name: early, external: busy, before_row: true, error: t.d.No}\n"
        "  - {name: lent, moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "  - {name: gone, external: lost, error: t.d.Gone}\n"
        "  - {name: already, wrong_state: true, refuses: false}\n"
        "- name: t.d.Add\n"
        "  input: [{name: id, type: t.d.BookId}, {name: days, type: Integer}]\n"
        "  outcomes:\n"
        "  - {name: taken, existing_instance: true, error: t.d.No}\n"
        "  - {name: too-long, when: days > 28, error: t.d.No}\n"
        "  - {name: added, creates: t.d.Book, instance: id, emits: [t.d.Made],\n"
        "     payload: {t.d.Made: {id: input.id}}}\n"
        "- name: t.d.Put\n"
        "  input: [{name: id, type: t.d.BookId}]\n"
        "  outcomes:\n"
        "  - {name: kept, updates: t.d.Book, instance: id, sets: {worn: true},\n"
        "     emits: [t.d.Done]}\n"
        "  - {name: added, unknown_instance: true, creates: t.d.Book, instance: id,\n"
        "     emits: [t.d.Made], payload: {t.d.Made: {id: input.id}}}\n"
        "actors: [{name: t.d.Clerk, may: [t.d.Lend]}, {name: t.d.Guest}]\n";

static const char stored[] = PLAY_HEADER(
    27) "types:\n"
        "- {name: t.d.BookId, kind: newtype, of: String}\n"
        "- {name: t.d.ShelfId, kind: newtype, of: String}\n"
        "errors: [{name: t.d.No}, {name: t.d.Gone, fields: [{name: id, type: t.d.BookId}]}]\n"
        "events: [{name: t.d.Done}, {name: t.d.Made, fields: [{name: id, type: t.d.BookId}]}]\n"
        "entities:\n"
        "- name: t.d.Shelf\n"
        "  identity: {name: shelf_id, type: t.d.ShelfId}\n"
        "  fields: [{name: full, type: Boolean}]\n"
        "  lifecycle: {initial: Up, states: [Up], terminal: [Up]}\n"
        "- name: t.d.Book\n"
        "  identity: {name: id, type: t.d.BookId}\n"
        "  fields: [{name: worn, type: Boolean}, {name: home, type: t.d.ShelfId}]\n"
        "  lifecycle: {initial: In, states: [In, Out], terminal: [Out],\n"
        "              transitions: [{name: lend, from: [In], to: Out}]}\n"
        "commands:\n"
        "- name: t.d.Held\n"
        "  input: [{name: id, type: t.d.BookId}, {name: days, type: Integer}]\n"
        "  outcomes:\n"
        "  - {name: too-long, when: days > 28, error: t.d.No}\n"
        "  - {name: worn, when_subject: {predicate: worn == true}, error: t.d.No}\n"
        "  - {name: lent, when: days > 0,\n"
        "     moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "  - {name: bad-term, error: t.d.No}\n"
        "  - {name: unknown, unknown_instance: true, error: t.d.No}\n"
        "  - {name: not-in, wrong_state: true, error: t.d.No}\n"
        "- name: t.d.Home\n"
        "  input: [{name: id, type: t.d.BookId}]\n"
        "  outcomes:\n"
        "  - {name: homeless, when_related: {via: home, exists: false}, error: t.d.No}\n"
        "  - {name: full, when_related: {via: home, predicate: full == true}, error: t.d.No}\n"
        "  - {name: lent, moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "  - {name: unknown, unknown_instance: true, error: t.d.No}\n"
        "  - {name: not-in, wrong_state: true, error: t.d.No}\n"
        "- name: t.d.Limited\n"
        "  input: [{name: id, type: t.d.BookId}]\n"
        "  outcomes:\n"
        "  - {name: limit, error: t.d.No, when_related:\n"
        "      {entity: t.d.Book, where: worn == true, count: {gte: 2}}}\n"
        "  - {name: lent, moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
        "  - {name: unknown, unknown_instance: true, error: t.d.No}\n"
        "  - {name: not-in, wrong_state: true, error: t.d.No}\n";

static const char related[] =
    "types:\n"
    "- {name: t.d.BookId, kind: newtype, of: String}\n"
    "- {name: t.d.ShelfId, kind: newtype, of: String}\n"
    "errors: [{name: t.d.No}, {name: t.d.Gone, fields: [{name: id, type: t.d.BookId}]}]\n"
    "events: [{name: t.d.Done}, {name: t.d.Made, fields: [{name: id, type: t.d.BookId}]}]\n"
    "entities:\n"
    "- name: t.d.Shelf\n"
    "  identity: {name: shelf_id, type: t.d.ShelfId}\n"
    "  fields: [{name: full, type: Boolean}]\n"
    "  lifecycle: {initial: Up, states: [Up], terminal: [Up]}\n"
    "- name: t.d.Book\n"
    "  identity: {name: id, type: t.d.BookId}\n"
    "  fields: [{name: worn, type: Boolean}, {name: home, type: t.d.ShelfId}]\n"
    "  lifecycle: {initial: In, states: [In, Out], terminal: [Out],\n"
    "              transitions: [{name: lend, from: [In], to: Out}]}\n"
    "commands:\n"
    "- name: t.d.Lend\n"
    "  input: [{name: id, type: t.d.BookId}, {name: days, type: Integer},\n"
    "          {name: shelf, type: t.d.ShelfId}]\n"
    "  outcomes:\n"
    "  - {name: too-long, when: days > 28, error: t.d.No}\n"
    "  - {name: no-shelf, when_related: {via: input.shelf, exists: false}, error: t.d.No}\n"
    "  - {name: full, when_related: {via: input.shelf, predicate: full == true},\n"
    "     error: t.d.No}\n"
    "  - {name: lent, moves: t.d.Book.lend, instance: id, emits: [t.d.Done]}\n"
    "  - {name: not-in, wrong_state: true, error: t.d.No}\n";

static Play *library(Arena *arena, const char *yaml)
{
    Play *play = play_open(arena, yaml, CHOICES_USUAL);
    play_establish(play, "Shelf", "free", "Up", "{full: false}");
    play_establish(play, "Shelf", "full", "Up", "{full: true}");
    play_establish(play, "Book", "in", "In", "{worn: false, home: free}");
    play_establish(play, "Book", "out", "Out", "{worn: false, home: full}");
    return play;
}

static Play *related_library(Arena *arena, unsigned format)
{
    return library(
        arena, arena_format(arena, "format: ess/%u\nsystem: t\ndomain: t.d\n%s", format, related));
}

static void the_grant_comes_before_everything(void **state)
{
    Play *play = library(*state, plain);
    play->next.actor = spec_actor(play->model.spec, play_name("Guest"));
    assert_answers(play, "Lend", NULL, "NOT GRANTED");
    play->next.actor = spec_actor(play->model.spec, play_name("Clerk"));
    assert_answers(play, "Lend", "{id: in, days: 1}", "lent");
}

static void a_missing_body_differs_from_an_ill_typed_one(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Lend", NULL, "no-body");
    assert_answers(play, "Bare", NULL, "UNDECLARED");
    assert_answers(play, "Lend", "{}", "BAD REQUEST");
    assert_answers(play, "Lend", "{id: in, days: 1.5}", "BAD REQUEST");
    assert_contains(play->answer.detail, "`days` is not a valid Integer");
}

static void input_refusals_come_first_wherever_declared(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Lend", "{id: in, days: 29}", "too-long");
    assert_answers(play, "Add", "{id: in, days: 29}", "too-long");
    assert_string_equal(play_force(play, "Named", "early", "{id: none}"), "early");
    assert_answers(library(*state, stored), "Held", "{id: none, days: 29}", "too-long");
}

static void below_format_27_a_missing_related_row_comes_before_input_refusals(void **state)
{
    const char *input = "{id: in, days: 29, shelf: none}";
    assert_answers(related_library(*state, 22), "Lend", input, "no-shelf");
    assert_answers(related_library(*state, 27), "Lend", input, "too-long");
}

static void a_held_identity_is_refused_or_upserted(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Add", "{id: in, days: 1}", "taken");
    assert_answers(play, "Add", "{id: new, days: 1}", "added");
    assert_answers(play, "Put", "{id: newer}", "added");
    assert_answers(play, "Put", "{id: newer}", "kept");
}

static void existence_and_state_are_lazy_on_a_plain_command(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Lend", "{id: none, days: 0}", "bad-term");
    assert_answers(play, "Lend", "{id: none, days: 7}", "not-in");
    assert_answers(play, "Lend", "{id: out, days: 7}", "not-in");
    assert_string_equal(play->answer.selected->name, "lent");
}

static void a_held_state_command_looks_for_its_subject_first(void **state)
{
    Play *play = library(*state, stored);
    assert_answers(play, "Held", "{id: none, days: 0}", "unknown");
    assert_null(play->answer.selected);
    assert_answers(play, "Home", "{id: none}", "unknown");
    assert_answers(play, "Limited", "{id: none}", "unknown");
}

static void held_state_comes_before_the_rest_and_before_wrong_state(void **state)
{
    Play *play = library(*state, stored);
    play_establish(play, "Book", "old", "Out", "{worn: true}");
    assert_answers(play, "Held", "{id: old, days: 7}", "worn");
    assert_answers(play, "Held", "{id: out, days: 7}", "not-in");
    assert_answers(play, "Held", "{id: in, days: 0}", "bad-term");
}

static void the_look_ahead_checks_the_subject_before_related_rows(void **state)
{
    Play *play = related_library(*state, 27);
    assert_answers(play, "Lend", "{id: out, days: 1, shelf: full}", "not-in");
    assert_answers(play, "Lend", "{id: out, days: 1, shelf: none}", "not-in");
    assert_answers(library(*state, stored), "Home", "{id: out}", "not-in");
    assert_answers(related_library(*state, 20), "Lend", "{id: out, days: 1, shelf: full}", "full");
}

static void related_rows_refuse_before_the_rest(void **state)
{
    Play *play = related_library(*state, 27);
    assert_answers(play, "Lend", "{id: in, days: 1, shelf: none}", "no-shelf");
    assert_answers(play, "Lend", "{id: in, days: 1, shelf: full}", "full");
    assert_answers(play, "Lend", "{id: in, days: 1, shelf: free}", "lent");
    play = library(*state, stored);
    play_establish(play, "Book", "lost", "In", "{home: none}");
    play_establish(play, "Book", "tight", "In", "{home: full}");
    assert_answers(play, "Home", "{id: lost}", "homeless");
    assert_answers(play, "Home", "{id: tight}", "full");
}

static void a_row_set_keeps_unknown_rows_as_possible_members(void **state)
{
    Play *play = library(*state, stored);
    play_establish(play, "Book", "worn", "In", "{worn: true}");
    play_establish(play, "Book", "unwritten", "In", "{}");
    assert_answers(play, "Limited", "{id: in}", "UNDETERMINED");
    assert_answers(play, "Limited", "{id: out}", "not-in");
    play_establish(play, "Book", "torn", "In", "{worn: true}");
    assert_answers(play, "Limited", "{id: in}", "limit");
}

static void an_external_branch_needs_forcing_its_guard_and_its_turn(void **state)
{
    Play *play = library(*state, plain);
    assert_string_equal(play_force(play, "Lend", "offline", "{id: in, days: 0}"), "offline");
    assert_string_equal(play_force(play, "Lend", "closed", "{id: in, days: 0}"), "closed");
    assert_string_equal(play_force(play, "Lend", "closed", "{id: in, days: -1}"), "bad-term");
    assert_string_equal(play_force(play, "Lend", "offline", "{id: in, days: 1}"), "lent");
}

static void not_found_and_wrong_state_fall_back_in_turn(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Named", "{id: none}", "gone");
    assert_answers(play, "Named", "{id: out}", "already");
    assert_null(play->answer.error);
    assert_answers(play, "Bare", "{id: none, days: 1}", "UNDECLARED");
    assert_answers(play, "Bare", "{id: out, days: 1}", "UNDECLARED");
}

static void an_unknown_guard_stops_selection(void **state)
{
    Play *play = library(*state, plain);
    assert_answers(play, "Bare", "{id: in}", "UNDETERMINED");
    assert_true(play->answer.guard_was_unknown);
    assert_value(value_get(play_row(play, "Book", "in"), "state"), "In");
}

static void the_selection_order_and_the_watched_branch_agree(void **state)
{
    Play *play = library(*state, plain);
    const Outcome *lent = play_outcome(play, "Lend", "lent");
    Outcomes order = interp_selection_order(&play->interp, lent->command);
    Strings names = {0};
    EACH (outcome, order)
        PUSH(*state, names, (*outcome)->name);
    assert_string_equal(strings_join(*state, names, " "), "too-long lent offline closed bad-term");
    play->next.watched = lent;
    play_send(play, "Lend", "{id: in, days: 29}");
    assert_false(play->answer.watched_was_reached);
    play_send(play, "Lend", "{id: in, days: 0}");
    assert_true(play->answer.watched_was_reached);
}

static void only_the_rules_that_execution_reaches_are_read(void **state)
{
    Play *play = library(*state, plain);
    const Outcome *refusal = play_outcome(play, "Lend", "too-long");
    Reads reads = {.arena = *state};
    play->model.reads = &reads;
    assert_answers(play, "Lend", "{id: in, days: 29}", "too-long");
    assert_true(reads.rules.count >= 3);
    EACH (id, reads.rules)
        assert_true(*id == refusal->guard.id || *id == refusal->result.id ||
                    *id == refusal->command->branches.id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(the_grant_comes_before_everything),
        ARENA_TEST(a_missing_body_differs_from_an_ill_typed_one),
        ARENA_TEST(input_refusals_come_first_wherever_declared),
        ARENA_TEST(below_format_27_a_missing_related_row_comes_before_input_refusals),
        ARENA_TEST(a_held_identity_is_refused_or_upserted),
        ARENA_TEST(existence_and_state_are_lazy_on_a_plain_command),
        ARENA_TEST(a_held_state_command_looks_for_its_subject_first),
        ARENA_TEST(held_state_comes_before_the_rest_and_before_wrong_state),
        ARENA_TEST(the_look_ahead_checks_the_subject_before_related_rows),
        ARENA_TEST(related_rows_refuse_before_the_rest),
        ARENA_TEST(a_row_set_keeps_unknown_rows_as_possible_members),
        ARENA_TEST(an_external_branch_needs_forcing_its_guard_and_its_turn),
        ARENA_TEST(not_found_and_wrong_state_fall_back_in_turn),
        ARENA_TEST(an_unknown_guard_stops_selection),
        ARENA_TEST(the_selection_order_and_the_watched_branch_agree),
        ARENA_TEST(only_the_rules_that_execution_reaches_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
