/* What the command line cannot bring about quickly: a time-out, a trace, and a race. */
#include "audit/runner.h"
#include "base/file.h"
#include "gate/acceptance.h"
#include "gate/checks.h"
#include "gate/stamp.h"
#include "load/load.h"
#include "support/unit.h"

#include <stdlib.h>

#define SPEC                                                                                       \
    "format: ess/23\nsystem: a\nversion: v1\ndomain: a.b\n"                                        \
    "errors: [{name: a.b.No}]\nevents: [{name: a.b.Gone}]\n"                                       \
    "commands:\n  - name: a.b.Go\n    input: [{name: n, type: Integer}]\n    outcomes:\n"          \
    "      - {name: no, when: n < 1, error: a.b.No}\n      - {name: gone, emits: [a.b.Gone]}\n"

/* An audit of one mutant, which has survived. */
static Audit *survivor(Arena *arena)
{
    const char *path = unit_file(arena, unit_folder(arena), "system.yaml", SPEC);
    AuditRequest request = {.spec = load_spec(arena, path, 1, &(Diags){.arena = arena}), .jobs = 1};
    assert_non_null(request.spec);
    PUSH(arena, request.classes, mutation_class_find("guard-negate"));
    Audit *audit = audit_plan(arena, request);
    audit_list(audit);
    assert_int_equal(audit->mutants.count, 1);
    audit->result->mutants.items->verdict = VERDICT_SURVIVED;
    return audit;
}

/* Why an entry with a fresh stamp is rejected; else "accepted", or "ignored". */
static const char *judged(Arena *arena, const char *kind, Cause cause, bool has_trace)
{
    Audit *audit = survivor(arena);
    const Spec *spec = audit->request.spec;
    MutantResult *mutant = audit->result->mutants.items;
    mutant->cause = cause;
    if (has_trace)
        PUSH(arena, mutant->trace.requests, "a.b.Go {n: 0}");
    Graph graph = {.arena = arena};
    graph_add_revision(&graph, spec, REVISION_PRESENT);
    AcceptedEntry entry = {mutant->id, kind, "why",
                           .stamp = stamp_of(arena, &graph, spec, audit->mutants.items[0])};
    acceptance_apply(arena, spec, (AcceptedEntries){&entry, 1, 1}, audit->result);
    assert_int_equal(mutant_blocks(mutant), !mutant->accepted.kind);
    if (audit->result->rejected_entries.count)
        return audit->result->rejected_entries.items->problem;
    return mutant->accepted.kind ? "accepted" : "ignored";
}

static void a_gap_in_the_suite_is_never_accepted(void **state)
{
    Strings kinds = acceptance_kinds();
    EACH (kind, kinds)
        assert_string_equal(judged(*state, *kind, CAUSE_SYNTHESIS_GAP, true), "traced");
}

static void a_trace_refutes_an_equivalent_entry(void **state)
{
    assert_string_equal(judged(*state, "equivalent", CAUSE_SEARCH_LIMIT, false), "accepted");
    assert_string_equal(judged(*state, "equivalent", CAUSE_LOOSER_RULE, true), "traced");
    assert_string_equal(judged(*state, "beyond-reach", CAUSE_LOOSER_RULE, true), "accepted");
}

static void an_entry_excuses_no_crash(void **state)
{
    assert_string_equal(judged(*state, "beyond-reach", CAUSE_CRASHED, false), "ignored");
}

static void a_file_that_was_edited_meanwhile_is_left_alone(void **state)
{
    static const char EDITED[] = "format: specmut-accepted/1\nentries:\n# mine\n";
    Arena *arena = *state;
    const char *folder = unit_folder(arena);
    const char *path = unit_file(arena, folder, "a.yaml", "format: specmut-accepted/1\nentries:\n");
    const AcceptedFile *file = accepted_file_read(arena, path, &(Diags){.arena = arena});
    Failure failure = {.arena = arena};
    assert_true(accepted_file_write(arena, file, &failure));
    unit_file(arena, folder, "a.yaml", EDITED);
    assert_false(accepted_file_write(arena, file, &failure));
    assert_contains(failure.message, "edited meanwhile");
    size_t length = 0;
    assert_string_equal(file_read(arena, path, SOURCE_FILE_LIMIT, &length, &failure), EDITED);
}

static void a_command_may_take_100_times_its_baseline_and_60_s_at_least(void **state)
{
    (void)state;
    assert_int_equal(command_limit_ms(5, COMMAND_LEAST_LIMIT_MS), 60000);
    assert_int_equal(command_limit_ms(700, COMMAND_LEAST_LIMIT_MS), 70000);
}

static void a_gate_that_times_out_kills_nothing(void **state)
{
    Arena *arena = *state;
    Audit *audit = survivor(arena);
    const Spec *spec = audit->request.spec;
    setenv("TMPDIR", unit_folder(arena), 1);
    CheckOptions options = {spec->files.items[0]->path, .gate_jobs = 1, .least_limit_ms = 1};
    PUSH(arena, options.gates, "test -z \"$SPECMUT_MUTANT\" || { sleep 600; exit 1; }");
    Failure failure = {.arena = arena};
    Checks *checks = checks_open(arena, spec, options, &(const char *){NULL}, &failure);
    assert_non_null(checks);
    assert_true(checks_run(checks, audit, &failure));
    assert_true(checks_close(checks, &failure));
    AuditCounts counts = audit_counts(audit->result);
    assert_int_equal(counts.timed_out, 1);
    assert_int_equal(counts.killed_by_command, 0);
    assert_true(mutant_blocks(audit->result->mutants.items));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_gap_in_the_suite_is_never_accepted),
        ARENA_TEST(a_trace_refutes_an_equivalent_entry),
        ARENA_TEST(an_entry_excuses_no_crash),
        ARENA_TEST(a_file_that_was_edited_meanwhile_is_left_alone),
        ARENA_TEST(a_command_may_take_100_times_its_baseline_and_60_s_at_least),
        ARENA_TEST(a_gate_that_times_out_kills_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
