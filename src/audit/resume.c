#include "audit/resume.h"

#include "audit/emitted_suite.h"
#include "base/file.h"

static Prediction prediction_for(const Resumption *resumption, const char *id)
{
    return resumption->foreseen && map_get_string(resumption->foreseen, id) ? PREDICTS_FAILURE
                                                                            : PREDICTS_NOTHING;
}

static bool write_asked_suite(Arena *arena, Resumption *resumption, Scenarios scenarios,
                              Failure *failure)
{
    Suite *suite = CLONE(arena, Suite, resumption->whole);
    suite->scenarios = scenarios;
    Text text = {.arena = arena};
    suite_write(&text, suite, resumption->max_version);
    resumption->asked = suite;
    resumption->asked_dir = path_join(arena, resumption->dir, "rest");
    const char *folder = path_join(arena, resumption->folder, resumption->asked_dir);
    return folder_create(folder, failure) &&
           file_write(path_join(arena, folder, SUITE_FILE), text.bytes, text.length, failure);
}

bool resume_begin(Arena *arena, Resumption *resumption, Failure *failure)
{
    const Suite *whole = suite_read_file(
        arena, arena_format(arena, "%s/%s/" SUITE_FILE, resumption->folder, resumption->dir),
        failure);
    if (!whole)
        return false;
    resumption->whole = resumption->asked = whole;
    Scenarios unknown = {0};
    EACH (each, whole->scenarios) {
        const Scenario *scenario = *each;
        Observation kept;
        if (resumption->implementation &&
            !known_failures_declare(resumption->known, scenario->id) &&
            journal_recall(resumption->journal, journal_key(whole, scenario),
                           prediction_for(resumption, scenario->id), &kept))
            PUSH(arena, resumption->recalled, (ScenarioStatus){scenario->id, kept.status});
        else
            PUSH(arena, unknown, scenario);
    }
    resumption->asked_dir = resumption->recalled.count ? NULL : resumption->dir;
    return resumption->asked_dir || !unknown.count ||
           write_asked_suite(arena, resumption, unknown, failure);
}

static void record_report(const Resumption *resumption, const RunReport *report)
{
    for (uint32_t i = 0; i < report->outcomes.count; i++) {
        const Scenario *scenario = resumption->asked->scenarios.items[i];
        journal_record(resumption->journal, journal_key(resumption->whole, scenario),
                       prediction_for(resumption, scenario->id),
                       (Observation){.status = report->outcomes.items[i].status});
    }
}

bool resume_finish(Arena *arena, const Resumption *resumption, Failure *failure)
{
    RunReport report = {.implementation = resumption->implementation};
    if (resumption->asked_dir) {
        if (!emitted_report_read(arena, resumption->folder, resumption->asked_dir,
                                 resumption->asked, &report, &(Failure){.arena = arena}))
            return true;
        if (string_equal(report.implementation, resumption->implementation))
            record_report(resumption, &report);
    }
    if (!resumption->recalled.count)
        return true;
    ScenarioStatuses outcomes = report.outcomes;
    UNSHARE(arena, outcomes);
    EACH (outcome, resumption->recalled)
        PUSH(arena, outcomes, *outcome);
    scenario_statuses_sort(&outcomes);
    RunReport whole = run_report_new(arena, resumption->whole, report.implementation, outcomes);
    Text text = {.arena = arena};
    run_report_write(&text, &whole);
    return file_write(
        arena_format(arena, "%s/%s/" REPORT_FILE, resumption->folder, resumption->dir), text.bytes,
        text.length, failure);
}

Map *resume_foreseen(Arena *arena, const SuiteEmission *emission)
{
    Map *foreseen = NEW_ARRAY(arena, Map, emission->packed.count);
    for (uint32_t i = 0; i < emission->result->mutants.count; i++) {
        const EmittedMutant *mutant = &emission->mutants[i];
        for (uint32_t j = 0; j < mutant->evidence.trials.count; j++) {
            Placement placement = mutant->placements[j];
            if (placement.suite && mutant->evidence.trials.items[j].prediction == PREDICTS_FAILURE)
                map_put_string(arena, &foreseen[placement.suite - 1], placement.scenario, mutant);
        }
    }
    return foreseen;
}
