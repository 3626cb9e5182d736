#include "support/unit.h"

#include "prove/prove.h"
#include "run/run.h"
#include "support/shop.h"
#include "support/spec.h"
#include "target/interpreted.h"

typedef struct Mutant {
    const Spec *spec;
    const Prover *prover;
    const Site *site;
} Mutant;

static Mutant mutant_in(Arena *arena, const Spec *spec, const char *id)
{
    const char *nearest = NULL;
    const Site *site = mutate_find(arena, spec, id, &nearest);
    if (!site)
        fail_msg("no mutant %s; the nearest is %s", id, nearest);
    return (Mutant){spec, prover_new(arena, spec), site};
}

static Mutant mutant_of(Arena *arena, Shop shop, const char *id)
{
    return mutant_in(arena, shop_spec(arena, shop), id);
}

static Proof proof_of(Arena *arena, Shop shop, const char *id)
{
    Mutant mutant = mutant_of(arena, shop, id);
    return prove_equivalent(arena, mutant.prover, mutant.site);
}

#define REFUSAL(name, when, error) "{name: " name ", when: " when ", error: s.d." error "},"
#define HELD(predicate) "{name: held, when_subject: {predicate: " predicate "}, error: s.d.A},"
#define TOUCH(refusals) SHOP_COMMAND("Touch", "", refusals, "updates: s.d.Item")

static void swaps_get_the_three_named_proofs(void **state)
{
    const char *swap = "precedence-swap/s.d.Make/x/y";
    /* A36 */
    Proof disjoint = proof_of(
        *state,
        (Shop){.refusals = REFUSAL("x", "[rank > 0, size < 1]", "A") REFUSAL("y", "size > 5", "B")},
        swap);
    assert_string_equal(disjoint.unsatisfiable_guard, "(size < 1 and size > 5)");
    /* A37 */
    Proof alike = proof_of(
        *state, (Shop){.refusals = REFUSAL("x", "size < 1", "A") REFUSAL("y", "rank < 1", "A")},
        swap);
    assert_string_equal(
        alike.identical_answer,
        "refuse with `s.d.A` and no payload; neither changes state, sets or emits anything");
    /* A38 */
    Proof taken = proof_of(*state,
                           (Shop){.refusals = REFUSAL("w", "[size < 1, rank < 1]", "A")
                                      REFUSAL("x", "size < 1", "A") REFUSAL("y", "rank < 1", "B")},
                           swap);
    assert_int_equal(taken.overlap_taken_by.count, 1);
    assert_string_equal(taken.overlap_taken_by.items[0], "w");
    assert_null(
        proof_of(*state,
                 (Shop){.refusals = REFUSAL("x", "size < 1", "A") REFUSAL("y", "rank < 1", "B")},
                 swap)
            .kind);
}

/* A36: read first, the unknown guard would leave the request unanswered. */
static void a_guard_that_may_be_unknown_is_not_disjoint(void **state)
{
    Shop shop = {.refusals = REFUSAL("x", "not defined(tag)", "A") REFUSAL("y", "tag == red", "B")};
    assert_null(proof_of(*state, shop, "precedence-swap/s.d.Make/x/y").kind);
}

static void only_a_simple_dead_guard_outweighs_a_catch(void **state)
{
    const char *id = "guard-connective/s.d.Make/x/0";
    Proof simple = proof_of(
        *state, (Shop){.refusals = REFUSAL("x", "{any: [size == 1, size == 2]}", "A")}, id);
    Proof ordered =
        proof_of(*state, (Shop){.refusals = REFUSAL("x", "{any: [size < 1, size > 2]}", "A")}, id);
    assert_string_equal(simple.kind, "dead-guard");
    assert_string_equal(ordered.kind, "dead-guard");
    assert_false(simple.yields_to_a_catch);
    assert_true(ordered.yields_to_a_catch);
}

static void a_boundary_that_changes_only_the_name_is_equivalent(void **state)
{
    const char *id = "guard-boundary/s.d.Make/x/0";
    assert_string_equal(
        proof_of(*state,
                 (Shop){.refusals = REFUSAL("x", "size < 1", "A") REFUSAL("y", "size < 5", "A")},
                 id)
            .kind,
        "same-answer");
    assert_null(
        proof_of(*state,
                 (Shop){.refusals = REFUSAL("x", "size < 1", "A") REFUSAL("y", "size < 5", "B")},
                 id)
            .kind);
}

static void rows_that_cannot_exist_tell_nothing_apart(void **state)
{
    const char *id = "guard-boundary/s.d.Touch/held/when_subject/0";
    const char *touch = TOUCH(HELD("size > 10"));
    assert_null(proof_of(*state, (Shop){.commands = touch}, id).kind);
    assert_non_null(
        proof_of(*state, (Shop){.commands = touch, .refusals = REFUSAL("x", "size >= 10", "A")}, id)
            .kind);
    assert_non_null(
        proof_of(*state, (Shop){.commands = touch, .entity = "invariants: [size != 10],"}, id)
            .kind);
}

static void a_counter_stays_between_its_start_and_its_limit(void **state)
{
    Shop shop = {.sets = "size: 0",
                 .commands = SHOP_COMMAND("Use", "", HELD("size >= 3"),
                                          "updates: s.d.Item, sets: {size: {increment: 1}}")
                     TOUCH(HELD("{any: [size <= -1, size > 4, size > 2]}"))};
    assert_non_null(proof_of(*state, shop, "guard-boundary/s.d.Touch/held/when_subject/0").kind);
    assert_null(
        proof_of(*state, shop, "guard-boundary/s.d.Touch/held/when_subject/0-outward").kind);
    assert_null(proof_of(*state, shop, "guard-boundary/s.d.Touch/held/when_subject/2").kind);
}

static void inputs_that_a_guard_makes_equal_may_be_swapped(void **state)
{
    const char *id = "sets-retarget/s.d.Make/made/size";
    assert_string_equal(
        proof_of(*state, (Shop){.refusals = REFUSAL("x", "size != rank", "A")}, id).kind,
        "same-value");
    assert_null(proof_of(*state, (Shop){0}, id).kind);
}

static void a_key_that_the_filter_pins_has_no_direction(void **state)
{
    const char *id = "order-flip/s.d.Items/size";
    assert_string_equal(proof_of(*state,
                                 (Shop){.views = SHOP_VIEW("{name: size, type: Integer}",
                                                           "filter: size == 3, order_by: [size]")},
                                 id)
                            .kind,
                        "settled-order");
    assert_null(proof_of(*state,
                         (Shop){.views = SHOP_VIEW("{name: size, type: Integer}",
                                                   "filter: size >= 3, order_by: [size]")},
                         id)
                    .kind);
}

#define SWEEP(states, effect)                                                                      \
    SHOP_COMMAND("Sweep", "", "",                                                                  \
                 "updates: s.d.Item, sets: {size: 1}, affects: [{entity: s.d.Item,"                \
                 " where: [rank > 0, " states "], " effect "}]")

static void a_selector_need_not_repeat_where_its_move_starts(void **state)
{
    const char *id = "row-set-where/s.d.Sweep/done/affects-0/drop-1";
    Shop implied = {.commands = SWEEP("state == Live", "moves: s.d.Item.end")};
    Shop narrower = {.commands = SWEEP("state == New", "moves: s.d.Item.end")};
    Shop unmoved = {.commands = SWEEP("state == Live", "sets: {size: 2}")};
    assert_non_null(proof_of(*state, implied, id).kind);
    assert_null(proof_of(*state, narrower, id).kind);
    assert_null(proof_of(*state, unmoved, id).kind);
}

static const char doorbell[] =
    "format: ess/37\nsystem: s\ndomain: s.d\n"
    "types: [{name: s.d.Door, kind: enum, variants: [Front, Back]}]\n"
    "errors: [{name: s.d.No}]\n"
    "events: [{name: s.d.Rang, fields: [{name: door, type: s.d.Door}]},"
    " {name: s.d.Lit, fields: [{name: door, type: s.d.Door}]}]\n"
    "commands: [{name: s.d.Ring, input: [{name: door, type: s.d.Door}], outcomes: [%s"
    " {name: rang, emits: [s.d.Rang], payload: {s.d.Rang: {door: %s}}}]},"
    " {name: s.d.Light, input: [{name: door, type: s.d.Door}], outcomes:"
    " [{name: lit, emits: [s.d.Lit], payload: {s.d.Lit: {door: input.door}}}]}]\n"
    "bindings: [{id: light, when: {event: s.d.Rang}, invoke: {command: s.d.Light},"
    " mapping: {door: event.door}, delivery: at_most_once, on_failure: drop}]\n";

static bool mapping_is_proved(Arena *arena, const char *branches, const char *door)
{
    Mutant mutant =
        mutant_in(arena, spec_from_text(arena, arena_format(arena, doorbell, branches, door)),
                  "binding-mapping/light/door");
    return prove_equivalent(arena, mutant.prover, mutant.site).kind != NULL;
}

static void a_mapping_may_name_what_every_emitter_writes(void **state)
{
    const char *other = "{name: other, when: door == Back, emits: [s.d.Rang],"
                        " payload: {s.d.Rang: {door: Back}}},";
    const char *refusal = "{name: no, when: door == Back, error: s.d.No},";
    assert_true(mapping_is_proved(*state, "", "Front"));
    assert_true(mapping_is_proved(*state, refusal, "input.door"));
    assert_false(mapping_is_proved(*state, "", "Back"));
    assert_false(mapping_is_proved(*state, "", "input.door"));
    assert_false(mapping_is_proved(*state, other, "Front"));
}

static void a_set_effect_on_rows_that_only_the_system_creates_is_unsupported(void **state)
{
    const char *id = "row-set-where/s.d.Sweep/done/affects-0/drop-0";
    Shop shop = {.commands = SWEEP("state == Live", "moves: s.d.Item.end")};
    Mutant mutant = mutant_of(*state, shop, id);
    assert_null(prove_unsupported_rows(*state, mutant.prover, mutant.site));
    shop.actors = "{name: s.d.Robot, system: true, may: [s.d.Make]},"
                  " {name: s.d.Clerk, may: [s.d.Sweep, s.d.Start, s.d.End]}";
    mutant = mutant_of(*state, shop, id);
    assert_contains(prove_unsupported_rows(*state, mutant.prover, mutant.site), "system-issued");
}

#define RESIZE(effect)                                                                             \
    SHOP_COMMAND("Resize", "{name: to, type: Integer}", "", effect ", sets: {size: input.to}")

static void a_write_that_no_view_shows_names_the_field_to_add(void **state)
{
    const char *id = "sets-drop/s.d.Resize/done/size";
    Shop hidden = {.commands = RESIZE("updates: s.d.Item"), .views = SHOP_VIEW("", "")};
    Mutant mutant = mutant_of(*state, hidden, id);
    assert_contains(prove_unobserved(*state, mutant.prover, mutant.site),
                    "add `size` to the fields of `s.d.Items`");
    Shop too_late = {.commands = RESIZE("moves: s.d.Item.end"),
                     .views = SHOP_VIEW("{name: size, type: Integer}", "filter: state != Done")};
    mutant = mutant_of(*state, too_late, id);
    assert_contains(prove_unobserved(*state, mutant.prover, mutant.site), "add a view");
    hidden.commands = RESIZE("updates: s.d.Item") TOUCH(HELD("size > 10"));
    mutant = mutant_of(*state, hidden, id);
    assert_null(prove_unobserved(*state, mutant.prover, mutant.site));
}

/* A2 */
static void dropping_a_first_write_only_loosens(void **state)
{
    const char *id = "sets-drop/s.d.Resize/done/size";
    Mutant first =
        mutant_of(*state, (Shop){.sets = "rank: 0", .commands = RESIZE("moves: s.d.Item.end")}, id);
    Mutant second = mutant_of(*state, (Shop){.commands = RESIZE("moves: s.d.Item.end")}, id);
    assert_contains(prove_looser(*state, first.prover, first.site), "nothing fixes `size`");
    assert_null(prove_looser(*state, second.prover, second.site));
}

static Status status_on(Arena *arena, Model model, const Scenario *scenario)
{
    return run_scenario(arena, interpreted_open(arena, &model, CHOICES_USUAL), scenario,
                        &(RunOptions){0})
        .status;
}

static void a_trace_is_found_without_leads_and_is_shortest(void **state)
{
    static const struct {
        const char *id;
        uint32_t requests;
    } cases[] = {{"guard-boundary/s.d.Touch/held/when_subject/0", 2},
                 {"sets-drop/s.d.Resize/done/size", 3},
                 {"guard-negate/s.d.Make/x", 1}};
    Shop shop = {.refusals = REFUSAL("x", "rank < 0", "A"),
                 .commands = RESIZE("updates: s.d.Item") TOUCH(HELD("size > 10"))};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mutant mutant = mutant_of(*state, shop, cases[i].id);
        Trace trace = prove_trace(*state, mutant.prover, mutant.site, (Scenarios){0});
        assert_int_equal(trace.requests.count, cases[i].requests);
        assert_int_equal(status_on(*state, (Model){.spec = mutant.spec}, trace.scenario),
                         STATUS_PASSED);
        assert_int_equal(
            status_on(*state, (Model){mutant.spec, mutant.site->patch, NULL}, trace.scenario),
            STATUS_FAILED);
    }
}

static const char *warnings_of(Arena *arena, Shop shop)
{
    Diags diags = {.arena = arena};
    prove_warnings(shop_spec(arena, shop), &diags);
    return diags_as_text(&diags);
}

static void doubtful_guards_are_warned_of_with_an_example(void **state)
{
    assert_string_equal(warnings_of(*state, (Shop){.refusals = REFUSAL("x", "size < 1", "A")
                                                       REFUSAL("y", "rank < 1", "B")}),
                        "");
    assert_contains(
        warnings_of(*state, (Shop){.refusals = REFUSAL("x", "[size < 1, size > 2]", "A")}),
        "`x` is dead");
    assert_contains(warnings_of(*state, (Shop){.refusals = REFUSAL("x", "size < 5", "A")
                                                   REFUSAL("y", "size < 1", "B")}),
                    "`y` is shadowed");
    const char *overlap = warnings_of(
        *state, (Shop){.refusals = REFUSAL("x", "size <= 5", "A") REFUSAL("y", "size >= 5", "B")});
    assert_contains(overlap, "`y` overlaps `x`");
    assert_contains(overlap, "{\"size\":5}");
    assert_contains(warnings_of(*state, (Shop){.refusals = REFUSAL("x", "tag == red", "A")}),
                    "{\"tag\":null}");
    assert_contains(warnings_of(*state, (Shop){.commands = TOUCH("")}), "when `id` names no row");
    assert_contains(warnings_of(*state, (Shop){.commands = SHOP_COMMAND("Halt", "", "",
                                                                        "moves: s.d.Item.end")}),
                    "where `end` does not start");
    const char *broken = warnings_of(*state, (Shop){.refusals = REFUSAL("x", "size < 0", "A"),
                                                    .entity = "invariants: [size > 0],"});
    assert_contains(broken, "breaks the invariant `size > 0`");
    assert_contains(broken, "\"size\":0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(swaps_get_the_three_named_proofs),
        ARENA_TEST(a_guard_that_may_be_unknown_is_not_disjoint),
        ARENA_TEST(only_a_simple_dead_guard_outweighs_a_catch),
        ARENA_TEST(a_boundary_that_changes_only_the_name_is_equivalent),
        ARENA_TEST(rows_that_cannot_exist_tell_nothing_apart),
        ARENA_TEST(a_counter_stays_between_its_start_and_its_limit),
        ARENA_TEST(inputs_that_a_guard_makes_equal_may_be_swapped),
        ARENA_TEST(a_key_that_the_filter_pins_has_no_direction),
        ARENA_TEST(a_selector_need_not_repeat_where_its_move_starts),
        ARENA_TEST(a_mapping_may_name_what_every_emitter_writes),
        ARENA_TEST(a_set_effect_on_rows_that_only_the_system_creates_is_unsupported),
        ARENA_TEST(a_write_that_no_view_shows_names_the_field_to_add),
        ARENA_TEST(dropping_a_first_write_only_loosens),
        ARENA_TEST(a_trace_is_found_without_leads_and_is_shortest),
        ARENA_TEST(doubtful_guards_are_warned_of_with_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
