#include "base/file.h"
#include "support/mutants.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

#define DEPOT "tests/mutate/specs/depot.yaml"

/* An id, and its change or the reason that it has none. */
typedef const char *const Expected[2];

static void assert_sites(Arena *arena, const Spec *spec, const Expected *expected, size_t count)
{
    Sites sites = sites_of(arena, spec, false);
    for (size_t i = 0; i < count; i++) {
        const Site *site = site_named(sites, expected[i][0]);
        assert_string_equal(site->kind == SITE_MUTANT ? site->change : site->reason,
                            expected[i][1]);
    }
}

static void assert_no_site(Arena *arena, const Spec *spec, const char *id)
{
    assert_null(mutate_find(arena, spec, id, NULL));
}

static void guards_a7_a9_a10_a15_a20_a21(void **state)
{
    static const Expected expected[] = {
        {"guard-boundary/depot.yard.Add/band/0", "`load >= 5` becomes `load > 5`"},
        {"guard-boundary/depot.yard.Add/band/0-outward", "`load >= 5` becomes `load >= 4`"},
        {"guard-boundary/depot.yard.Add/band/1-outward", "`load <= 9` becomes `load <= 10`"},
        {"guard-boundary/depot.yard.Add/band/equality-0",
         "`fuel == Battery` becomes `fuel != Battery`"},
        {"guard-boundary/depot.yard.Add/axles/0", "`axle <= 9000` becomes `axle < 9000`"},
        {"guard-boundary/depot.yard.Add/odd/0-outward",
         "`load >= {offset: {fact: limit, add: 3}}` becomes `load >= {offset: {fact: limit, add: "
         "2}}`"},
        {"guard-boundary/depot.yard.Add/full/row-set-count",
         "`count: {gte: 5}` becomes `count: {gt: 5}`"},
        {"guard-negate/depot.yard.Add/narrow/when_related",
         "`when_related: width < 3` becomes `when_related: not (width < 3)`"},
        {"guard-connective/depot.yard.Add/band/1",
         "`(load >= 5 and load <= 9)` becomes `(load >= 5 or load <= 9)`"},
    };
    const Spec *spec = spec_from_path(*state, DEPOT);
    assert_sites(*state, spec, expected, COUNT_OF(expected));
    assert_no_site(*state, spec, "guard-boundary/depot.yard.Add/heavy/0-outward");
    assert_no_site(*state, spec, "guard-boundary/depot.yard.Add/late/1-outward");
    assert_no_site(*state, spec, "guard-negate/depot.yard.Send/flat/when_subject");
    assert_no_site(*state, spec, "guard-negate/depot.yard.Add/full/when_related");
    assert_no_site(*state, spec, "precedence-swap/depot.yard.Add/late/no-bay");
}

static void a7_has_no_bound_past_64_bits_and_no_flip_of_a_whole_guard(void **state)
{
    const Spec *spec = spec_from_text(
        *state, "system: s\ndomain: s.d\nerrors: [{name: s.d.No}]\nevents: [{name: s.d.E}]\n"
                "commands: [{name: s.d.C, input: [{name: n, type: Integer}], outcomes: [\n"
                "  {name: a, when: not n == 1, error: s.d.No},\n"
                "  {name: b, when: n <= 9223372036854775807, error: s.d.No},\n"
                "  {name: ok, emits: [s.d.E]}]}]");
    static const Expected expected[] = {
        {"precedence-swap/s.d.C/a/b", "`a` (`not (n == 1)`) and `b` (`n <= 9223372036854775807`) "
                                      "change places, so `b` answers where both hold"},
    };
    assert_sites(*state, spec, expected, COUNT_OF(expected));
    assert_no_site(*state, spec, "guard-boundary/s.d.C/a/equality-0");
    assert_no_site(*state, spec, "guard-boundary/s.d.C/b/0-outward");
    assert_no_site(*state, spec, "error-swap/s.d.C/a");
}

static void lifecycles_writes_results_and_grants(void **state)
{
    static const Expected expected[] = {
        {"from-drop/depot.yard.Van.park/Out", "`from: [Out, Repair]` becomes `from: [Repair]`"},
        {"transition-to/depot.yard.Van.park", "`to: Parked` becomes `to: Out`"},
        {"transition-to/depot.yard.Van.sell", "no_admissible_state"},
        {"sets-retarget/depot.yard.Add/added/load",
         "`load: input.load` becomes `load: input.limit`"},
        {"sets-retarget/depot.yard.Add/added/plate",
         "`plate: input.plate` becomes `plate: mutant-literal`"},
        {"sets-retarget/depot.yard.Build/built/width",
         "`width: input.width` becomes `width: -7919`"},
        {"sets-retarget/depot.yard.Build/built/sign", "unobserved_field"},
        {"sets-retarget/depot.yard.Add/added/fuel", "no_retarget_source"},
        {"sets-drop/depot.yard.Park/parked/load", "`load: input.load` is no longer set"},
        {"sets-drop/depot.yard.Park/parked/trips", "source_not_input"},
        {"error-swap/depot.yard.Add/heavy", "`error: depot.yard.Heavy` becomes `error: "
                                            "depot.yard.Busy`, and its `payload` entry is removed"},
        {"emit-swap/depot.yard.Add/added/depot.yard.Added/depot.yard.Moved",
         "`emits: [depot.yard.Added]` becomes `emits: [depot.yard.Moved]`"},
        {"grant-drop/depot.yard.Timer/depot.yard.Sweep", "system_actor"},
        {"grant-drop/depot.yard.Mechanic/depot.yard.Sell", "command_not_served"},
        {"grant-add/depot.yard.Guest/depot.yard.Add",
         "`depot.yard.Guest` may also send `depot.yard.Add`"},
    };
    const Spec *spec = spec_from_path(*state, DEPOT);
    assert_sites(*state, spec, expected, COUNT_OF(expected));
    assert_no_site(*state, spec, "from-drop/depot.yard.Van.break/Out");
    assert_no_site(*state, spec, "sets-retarget/depot.yard.Park/parked/load");
    assert_no_site(*state, spec, "grant-add/depot.yard.Timer/depot.yard.Add");
}

static void a18_leaves_attributed_holders_alone(void **state)
{
    static const Expected expected[] = {
        {"grant-add/inbox.messaging.Sweeper/inbox.messaging.Answer", "attributed_holder"},
        {"grant-add/inbox.messaging.Sweeper/inbox.messaging.PostMessage",
         "`inbox.messaging.Sweeper` may also send `inbox.messaging.PostMessage`"},
    };
    assert_sites(*state, spec_from_path(*state, corpus_path(*state, "inbox")), expected,
                 COUNT_OF(expected));
}

static void further_classes(void **state)
{
    static const Expected expected[] = {
        {"event-payload/depot.yard.Send/sent/depot.yard.Left/km",
         "`km: input.km` becomes `km: -7919`"},
        {"error-payload/depot.yard.Add/heavy/load",
         "`load: input.load` becomes `load: input.limit`"},
        {"response-payload/depot.yard.Sell/sold/depot.yard.Quoted/price",
         "`price: {response: price}` becomes `price: {response: tax}`"},
        {"sets-literal/depot.yard.Park/parked/last.km", "`km: 0` becomes `km: 1`"},
        {"sets-literal/depot.yard.Send/sent/affects-0/covered",
         "`covered: false` becomes `covered: true`"},
        {"sets-cleared/depot.yard.Park/parked/driver",
         "`driver: {cleared: true}` is no longer set"},
        {"sets-cleared/depot.yard.Add/added/driver",
         "`driver: {cleared: true}` becomes `driver: mutant-literal`"},
        {"conjunct-drop/depot.yard.Add/band/3", "`(load >= 5 and load <= 9)` becomes `load >= 5`"},
        {"text-test/depot.yard.Add/plate/0",
         "`plate starts_with \"V\"` becomes `plate ends_with \"V\"`"},
        {"refusal-swap/depot.yard.Send/worn/flat",
         "`worn` and `flat` change places, so `flat` answers where both hold"},
        {"row-set-where/depot.yard.Send/sent/affects-0/0", "`width > 2` becomes `width >= 2`"},
        {"view-filter/depot.yard.Vans/0", "`load >= param.least` becomes `load > param.least`"},
        {"create-state/depot.yard.Add/added", "`into: Parked` becomes `into: Out`"},
        {"binding-mapping/tell-far/who", "`who: event.driver` becomes `who: event.origin`"},
        {"binding-condition/tell-far/0", "`event.km > 100` becomes `event.km >= 100`"},
        {"binding-policy/tell-left/drop", "`drop` becomes `retry`"},
        {"emit-add/depot.yard.Break/broken", "`depot.yard.Added` is emitted as well"},
        {"emit-substitute/depot.yard.Build/built/depot.yard.Built", "no_other_event"},
    };
    assert_sites(*state, spec_from_path(*state, DEPOT), expected, COUNT_OF(expected));
}

static void every_class_has_a_live_mutant_and_a_row_in_the_manual(void **state)
{
    const Spec *spec = spec_from_path(*state, DEPOT);
    Sites sites = sites_of(*state, spec, false);
    size_t length;
    const char *manual = file_read(*state, "docs/classes.md", SOURCE_FILE_LIMIT, &length,
                                   &(Failure){.arena = *state});
    for (size_t i = 0; i < mutation_class_count(); i++) {
        const MutationClass *class = mutation_class_at(i);
        assert_int_equal(class->is_default, i < 14);
        assert_contains(manual, arena_format(*state, "\n| `%s` |", class->name));
        bool is_live = false;
        EACH (site, sites)
            is_live |= (*site)->class == class && (*site)->kind == SITE_MUTANT &&
                       !mutant_refusal(*state, spec, *site);
        if (!is_live)
            fail_msg("%s has no live mutant", class->name);
    }
    EACH (site, sites)
        if ((*site)->reason)
            assert_contains(manual, arena_format(*state, "\n| `%s` |", (*site)->reason));
}

static void a3_ids_are_ordered_distinct_and_safe_as_paths(void **state)
{
    Sites sites = sites_of(*state, spec_from_path(*state, DEPOT), false);
    for (uint32_t i = 0; i < sites.count; i++) {
        const char *id = sites.items[i]->id;
        assert_true(!i || strcmp(sites.items[i - 1]->id, id) < 0);
        assert_int_equal(strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                    "0123456789._-/"),
                         strlen(id));
        assert_non_null(sites.items[i]->span.file);
    }
}

static void a_misspelt_id_gets_the_nearest(void **state)
{
    const Spec *spec = spec_from_path(*state, DEPOT);
    const char *nearest = NULL;
    assert_null(mutate_find(*state, spec, "eror-swap/depot.yard.Add/heavy", &nearest));
    assert_string_equal(nearest, "error-swap/depot.yard.Add/heavy");
}

static void a60_a_site_belongs_to_its_handlers(void **state)
{
    const Spec *spec = spec_from_path(*state, corpus_path(*state, "ess-billing"));
    const Component *email = spec_component(spec, name_intern("email-service"));
    const Component *invoice = spec_component(spec, name_intern("invoice-service"));
    Sites sites = sites_of(*state, spec, true);
    EACH (site, sites) {
        bool is_email = strstr((*site)->id, "/billing.email.") != NULL;
        assert_int_equal(site_belongs_to(*site, email), is_email);
        assert_int_equal(site_belongs_to(*site, invoice), !is_email);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(guards_a7_a9_a10_a15_a20_a21),
        ARENA_TEST(a7_has_no_bound_past_64_bits_and_no_flip_of_a_whole_guard),
        ARENA_TEST(lifecycles_writes_results_and_grants),
        ARENA_TEST(a18_leaves_attributed_holders_alone),
        ARENA_TEST(further_classes),
        ARENA_TEST(every_class_has_a_live_mutant_and_a_row_in_the_manual),
        ARENA_TEST(a3_ids_are_ordered_distinct_and_safe_as_paths),
        ARENA_TEST(a_misspelt_id_gets_the_nearest),
        ARENA_TEST(a60_a_site_belongs_to_its_handlers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
