#include "support/play.h"

#include "model/conform.h"

static const char types[] = PLAY_HEADER(
    36) "types:\n"
        "- {name: t.d.Ulid, kind: newtype, of: String, invariants: [value.count == 26],\n"
        "   alphabet: 0123456789ABCDEFGHJKMNPQRSTVWXYZ}\n"
        "- {name: t.d.Key, kind: newtype, of: String, prefix: k_, invariants: [value.count <= "
        "12]}\n"
        "- {name: t.d.LongKey, kind: newtype, of: t.d.Key, prefix: k_x, invariants: [value.count "
        ">= 9]}\n"
        "- {name: t.d.Mail, kind: newtype, of: String,\n"
        "   invariants: [{value: {contains: '@', ends_with: .org}}]}\n"
        "- {name: t.d.Currency, kind: newtype, of: String, invariants: [value.count == 3]}\n"
        "- {name: t.d.Greek, kind: newtype, of: String, alphabet: αβγ}\n"
        "- {name: t.d.Port, kind: newtype, of: Integer, invariants: [value > 1023, value <= "
        "65535]}\n"
        "- {name: t.d.Debt, kind: newtype, of: Integer, invariants: [value < 0]}\n"
        "- {name: t.d.Odd, kind: newtype, of: Integer, invariants: [value != 2, value != 4]}\n"
        "- {name: t.d.Share, kind: newtype, of: Decimal, invariants: [value > 0, value < 1]}\n"
        "- {name: t.d.Late, kind: newtype, of: Timestamp, invariants: ['value > "
        "\"2031-01-01T00:00:00Z\"']}\n"
        "- {name: t.d.Ports, kind: newtype, of: List<Integer>,\n"
        "   invariants: [value.count >= 3, {forall: {in: value, as: p, that: p > 500}}]}\n"
        "- {name: t.d.Span, kind: struct, invariants: [from < to, low > high, high >= 40],\n"
        "   fields: [{name: from, type: Timestamp}, {name: to, type: Timestamp},\n"
        "            {name: high, type: Integer}, {name: low, type: Integer}]}\n"
        "- {name: t.d.Either, kind: struct, invariants: [{any: [not defined(a), not "
        "defined(b)]}],\n"
        "   fields: [{name: a, type: Optional<String>}, {name: b, type: Optional<String>}]}\n"
        "- {name: t.d.Tree, kind: struct, fields: [{name: id, type: Uuid},\n"
        "   {name: next, type: Optional<t.d.Tree>}, {name: kids, type: List<t.d.Tree>},\n"
        "   {name: by, type: 'Map<Integer, Bytes>'}, {name: wait, type: Duration}]}\n"
        "- {name: t.d.Term, kind: union, tag: kind, variants: {a: t.d.Term, b: Integer}}\n"
        "- {name: t.d.Never, kind: newtype, of: Integer, invariants: [value > 5, value < 3]}\n";

enum { SAMPLES = 40, FAR = 1048576 };

static void check_samples(Arena *arena, const Type *type, bool rises)
{
    const Value *samples[SAMPLES + 1];
    for (uint32_t n = 0; n <= SAMPLES; n++) {
        samples[n] = value_sample(arena, type, "label", n < SAMPLES ? n : FAR);
        if (!samples[n] || value_misfit(arena, type, samples[n]))
            fail_msg("sample %u of %s does not fit", n, type->name);
        for (uint32_t earlier = 0; earlier < n; earlier++)
            if (value_equal(samples[earlier], samples[n]))
                fail_msg("samples %u and %u of %s are equal", earlier, n, type->name);
        if (rises && n > 0 && n < SAMPLES && value_compare(samples[n - 1], samples[n]) >= 0)
            fail_msg("sample %u of %s does not rise", n, type->name);
    }
}

static void samples_fit_differ_and_rise(void **state)
{
    static const char *const rising[] = {"Ulid",  "Key",  "LongKey", "Currency",
                                         "Greek", "Port", "Share",   "Late"};
    static const char *const others[] = {"Mail", "Debt",   "Odd",  "Ports",
                                         "Span", "Either", "Tree", "Term"};
    static const TypeKind primitives[] = {TYPE_STRING, TYPE_INTEGER, TYPE_TIMESTAMP, TYPE_UUID};
    const Spec *spec = spec_from_text(*state, types);
    for (size_t i = 0; i < COUNT_OF(rising); i++)
        check_samples(*state, spec_type(spec, play_name(rising[i])), true);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        check_samples(*state, spec_type(spec, play_name(others[i])), false);
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        check_samples(*state, type_primitive(primitives[i]), true);
    assert_null(value_sample(*state, spec_type(spec, play_name("Never")), "label", 0));
}

static void plain_samples_are_readable(void **state)
{
    assert_value(value_sample(*state, type_primitive(TYPE_STRING), "title", 0), "title");
    assert_value(value_sample(*state, type_primitive(TYPE_STRING), "title", 2), "title-2");
    assert_value(value_sample(*state, type_primitive(TYPE_INTEGER), "days", 2), "3");
    assert_value(value_sample(*state, type_primitive(TYPE_TIMESTAMP), "due", 1),
                 "2020-01-02T00:00:00Z");
    assert_false(value_equal(value_sample(*state, type_primitive(TYPE_UUID), "one", 0),
                             value_sample(*state, type_primitive(TYPE_UUID), "other", 0)));
}

static void a_misfit_names_its_place_and_reason(void **state)
{
    static const char *const rows[][3] = {
        {"Port", "80", "breaks the invariant `value > 1023`"},
        {"Port", "9223372036854775808", "not a valid Integer"},
        {"Key", "x", "does not start with `k_`"},
        {"Greek", "αδ", "outside the alphabet"},
        {"Late", "soon", "not a valid Timestamp"},
        {"Ports", "[501, x, 503]", "`1` is not a valid Integer"},
        {"Either", "{c: 1}", "`c` is not a declared field"},
        {"Tree", "{}", "`id` is missing"},
        {"Term", "{kind: a, value: {kind: b, value: x}}", "`value.value` is not a valid Integer"},
    };
    const Spec *spec = spec_from_text(*state, types);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(value_misfit(*state, spec_type(spec, play_name(rows[i][0])),
                                     play_value(*state, rows[i][1])),
                        rows[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(samples_fit_differ_and_rise),
        ARENA_TEST(plain_samples_are_readable),
        ARENA_TEST(a_misfit_names_its_place_and_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
