/* One fault gives one error, with its code and something to act on. */
#include "base/file.h"
#include "load/load.h"
#include "support/spec.h"
#include "support/unit.h"

#include <string.h>

typedef struct Breakage {
    const char *right;
    const char *wrong;
    const char *code;
    const char *says;
} Breakage;

static const Breakage breakages[] = {
    {"ess/37", "ess/07", "SPEC-009", "ess/1 to ess/37"},
    {"system: depot\n", "", "SPEC-005", "no file declares `system`"},
    {"domains: [depot.yard]", "domains: [depot.yard, depot.dock]", "SPEC-001", "depot.dock"},
    {"\ncommands:", "\ncomands:", "SPEC-001", "did you mean `commands`"},
    {"kind: union", "kind: onion", "SPEC-002", "did you mean `union`"},
    {"of: Uuid", "of: Uid", "TYPE-001", "did you mean `Uuid`"},
    {"of: Uuid", "of: 'List<Uuid'", "SPEC-002", "is not a type"},
    {"of: Uuid", "of: Optional<depot.yard.CrateId>", "TYPE-008", "wraps itself"},
    {"prefix: B-", "prefix: B-, colour: red", "SPEC-001", "expected one of"},
    {"[value >= 0]", "[size >= 0]", "TYPE-003", "reads `value`"},
    {"attributes: {weight: 5}", "attributes: {}", "TYPE-005", "`weight`"},
    {"shorthand: text", "shorthand: text, x", "TYPE-001", "not a field"},
    {"{name: depot.yard.Lost}", "{name: depot.yard.Lost}\n  - {name: depot.yard.Lost}", "EVENT-006",
     "already declared at"},
    {"initial: Held", "initial: Hold", "ENTITY-011", "did you mean `Held`"},
    {"states: [Held, Gone]", "states: []", "ENTITY-007", "no states"},
    {"    identity: {name: crate_id,", "    identiy: {name: crate_id,", "SPEC-001", "`identity`"},
    {"{name: mass, type: Optional<Decimal>}", "{name: mass, type: Decimals}", "ENTITY-001",
     "`Decimal`"},
    {"depot.yard.Stock, depot.yard.Crates]", "depot.yard.Stock, Crates]", "ACTOR-001", "Crates"},
    {"error: depot.yard.Busy", "error: depot.yard.Bsy", "COMMAND-001", "`depot.yard.Busy`"},
    {"example: 4", "example: -4", "COMMAND-002", "depot.yard.Size"},
    {"name: taken", "name: opened", "COMMAND-006", "twice"},
    {"name: taken", "name: Taken", "SPEC-002", "lower-case"},
    {"existing_instance: true, error: depot.yard.Refused", "existing_instance: true", "COMMAND-005",
     "`error`"},
    {"wrong_state: true,", "wrong_state: true, external: x,", "COMMAND-004", "both"},
    {"wrong_state: true,", "wrong_state: true, refuses: false,", "COMMAND-004", "`refuses: false`"},
    {"updates: depot.yard.Bay", "updates: Bay", "COMMAND-001", "written in full"},
    {"updates: depot.yard.Bay", "update: depot.yard.Bay", "SPEC-001", "`updates`"},
    {"moves: depot.yard.Bay.shut", "moves: depot.yard.Bay.shot", "COMMAND-001", "`shut`"},
    {"moves: depot.yard.Bay.shut", "moves: shut", "COMMAND-005", "names no entity"},
    {"label: new", "lable: new", "COMMAND-001", "did you mean `label`"},
    {"label: new", "state: Shut", "COMMAND-001", "`moves`"},
    {"else: 10", "else: ten", "COMMAND-002", "`ten`"},
    {"{code: input.code}}", "{code: inptu.code}}", "COMMAND-010", "`input.code`"},
    {"{code: input.code}}", "{code: code}}", "COMMAND-010", "`input.code`"},
    {"{code: input.code}}", "{code: {subject: code}}}", "COMMAND-003", "existing row"},
    {"{code: input.code}}", "{code: {generate: true}}}", "COMMAND-002", "`generated`"},
    {"{code: input.code}}", "{code: X-1}}", "COMMAND-002", "depot.yard.BayCode"},
    {"emits: [depot.yard.BayOpened]", "emits: [depot.yard.BayOpend]", "COMMAND-001", "BayOpened"},
    {"input.extra * 2", "input.note * 2", "COMMAND-002", "String and Integer"},
    {"input.extra * 2", "input.extra / 2", "COMMAND-002", "gives Decimal"},
    {"input.extra * 2", "(input.extra", "SPEC-012", "expected `)`"},
    {"via: input.bays", "via: input.bay", "COMMAND-001", "`bays`"},
    {"where: bay == input.code", "where: note == bay", "COMMAND-003", "`input.note`"},
    {"[size desc, code]", "[size down, code]", "SPEC-002", "asc or desc"},
    {"group_by: [bay]", "group_by: [bey]", "VIEW-001", "`bay`"},
    {"sum: mass, skip_absent: true", "sum: mass", "VIEW-009", "skip_absent"},
    {"{row: {size: 0}}", "{row: {}}", "VIEW-005", "`size`"},
    {"code: event.code", "code: event.coed", "BINDING-003", "`code`"},
    {"event.route.text", "event.lines.grade", "BINDING-014", "List<depot.yard.Line>"},
    {"excluding: [heavy]", "excluding: [either]", "BINDING-001", "earlier selection"},
    {"except: [closed]", "except: [closed, busy]", "BINDING-005", "`busy`"},
    {"attempts: 3", "attempts: 1", "BINDING-002", "at least 2"},
    {"min: 2, max: 4", "min: 2, max: 1", "TOPOLOGY-004", "`max`"},
    {"input: {code: B-1, size: 3}", "input: {size: 3}", "SPEC-005", "`code`"},
};

static const char *depot(Arena *arena)
{
    size_t length = 0;
    return file_read(arena, "tests/load/specs/depot.yaml", SOURCE_FILE_LIMIT, &length,
                     &(Failure){.arena = arena});
}

static const char *replaced(Arena *arena, const char *text, const char *right, const char *wrong)
{
    const char *at = strstr(text, right);
    if (!at)
        fail_msg("the specification does not hold %s", right);
    return arena_format(arena, "%.*s%s%s", (int)(at - text), text, wrong, at + strlen(right));
}

static Diags diagnose(Arena *arena, const char *text)
{
    Diags diags = {.arena = arena};
    const Spec *spec =
        load_spec_texts(arena, &(SourceText){"a.yaml", text, strlen(text)}, 1, &diags);
    assert_int_equal(spec == NULL, diags.error_count > 0);
    return diags;
}

static void one_fault_gives_one_error(void **state)
{
    Arena *arena = *state;
    unsigned failures = 0;
    for (const Breakage *each = breakages; each < breakages + COUNT_OF(breakages); each++) {
        Diags diags = diagnose(arena, replaced(arena, depot(arena), each->right, each->wrong));
        const char *text = diags_as_text(&diags);
        if (diags.error_count == 1 && strstr(text, each->code) && strstr(text, each->says))
            continue;
        print_error("%s: expected one %s saying %s, got:\n%s", each->wrong, each->code, each->says,
                    text);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void every_error_comes_in_one_pass_and_in_order(void **state)
{
    Arena *arena = *state;
    const char *text = replaced(arena, depot(arena), "group_by: [bay]", "group_by: [bey]");
    text = replaced(arena, text, "label: new", "lable: new");
    text = replaced(arena, text, "        emits: [depot.yard.Lost]\n", "");
    text = replaced(arena, text, "to: Shut}]", "to: Shut}, {name: idle, from: [Open], to: Open}]");
    Diags diags = diagnose(arena, text);
    const char *codes[] = {"ESS-ENTITY-005", "ESS-COMMAND-001", "ESS-COMMAND-007", "ESS-VIEW-001"};
    assert_int_equal(diags.list.count, COUNT_OF(codes));
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_string_equal(diags.list.items[i].code, codes[i]);
}

static void any_format_header_loads(void **state)
{
    Arena *arena = *state;
    Diags newer = diagnose(arena, replaced(arena, depot(arena), "ess/37", "ess/40"));
    assert_int_equal(newer.list.count, 1);
    assert_int_equal(newer.list.items[0].severity, SEVERITY_NOTE);
    assert_int_equal(diagnose(arena, replaced(arena, depot(arena), "ess/37", "ess/1")).error_count,
                     0);
}

static bool is_word_character(char character)
{
    return character && !strchr(" \n,:[]{}\"#", character);
}

/* Whatever stands in for a word, the loader answers with a model or an error. */
static void no_damage_is_fatal(void **state)
{
    static const char *const strangers[] = {
        "",   "[]",   "{}",         "[[x]]",          "{x: y}",           "7",   "true", "x",
        "''", "name", "input.code", "depot.yard.Bay", "depot.yard.Label", "Json"};
    const char *text = depot(*state);
    unsigned refused = 0;
    size_t turn = 0;
    Arena scratch = {0};
    for (const char *at = text; *at; at++) {
        const char *start = at;
        while (is_word_character(*at))
            at++;
        if (at == start)
            continue;
        const char *damaged = arena_format(&scratch, "%.*s%s%s", (int)(start - text), text,
                                           strangers[turn++ % COUNT_OF(strangers)], at);
        refused += diagnose(&scratch, damaged).error_count > 0;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    assert_true(refused > turn * 3 / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(one_fault_gives_one_error),
        ARENA_TEST(every_error_comes_in_one_pass_and_in_order),
        ARENA_TEST(any_format_header_loads),
        ARENA_TEST(no_damage_is_fatal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
