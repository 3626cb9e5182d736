#include "audit/score.h"

#include <string.h>

/* The first trial of each kind that keeps a mutant from a clean score. */
typedef struct Tally {
    Strings killers;
    Strings disagreements;
    Exclusions added;
    const Trial *disagreeing;
    const Trial *erring;
    const Trial *unexpected_pass;
    const char *known_failed;
    const char *not_executed;
    bool changes_suite;
} Tally;

typedef struct Scoring {
    Arena *keep;
    Arena *scratch;
    const Baseline *baseline;
    const Evidence *evidence;
    MutantResult *mutant;
    Tally tally;
} Scoring;

Verdict verdict_of(Facts facts)
{
    if (facts.is_unscored && !facts.unchanged)
        return VERDICT_INCONCLUSIVE;
    if (facts.killed)
        return VERDICT_KILLED;
    if (facts.disagrees)
        return VERDICT_INCONCLUSIVE;
    if (facts.has_no_witness && facts.refused)
        return VERDICT_UNWITNESSED;
    if (facts.equivalent && facts.hidden)
        return VERDICT_INCONCLUSIVE;
    if (facts.equivalent && !facts.has_no_witness && (facts.refused || !facts.erred))
        return VERDICT_EQUIVALENT;
    if (facts.is_unsupported)
        return VERDICT_INCONCLUSIVE;
    if (facts.refused || facts.unchanged)
        return VERDICT_UNWITNESSED;
    if (facts.erred || facts.hidden || facts.has_no_witness)
        return VERDICT_INCONCLUSIVE;
    return VERDICT_SURVIVED;
}

static int compare_trials(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const Trial *)left)->scenario, ((const Trial *)right)->scenario);
}

void trials_sort(Trials *trials)
{
    SORT(*trials, compare_trials, NULL);
}

static Cause cause_of_error(Observation observed)
{
    if (observed.timed_out)
        return CAUSE_TIMED_OUT;
    if (observed.crashed)
        return CAUSE_CRASHED;
    return observed.status == STATUS_ERROR ? CAUSE_TARGET_ERROR : CAUSE_UNSUPPORTED;
}

/* A fault of the target outranks what it merely lacks, so that allowing one never hides the other.
 */
static void tally_error(Tally *tally, const Trial *trial)
{
    if (!tally->erring || (cause_of_error(tally->erring->observed) == CAUSE_UNSUPPORTED &&
                           cause_of_error(trial->observed) != CAUSE_UNSUPPORTED))
        tally->erring = trial;
}

static void tally_eligible(Scoring *scoring, const Trial *trial, const char *shared_id)
{
    Tally *tally = &scoring->tally;
    if (trial->observed.status == STATUS_PASSED) {
        if (trial->prediction == PREDICTS_FAILURE && !tally->unexpected_pass)
            tally->unexpected_pass = trial;
        return;
    }
    if (trial->observed.status != STATUS_FAILED) {
        tally_error(tally, trial);
        return;
    }
    const char *id = shared_id ? shared_id : arena_string(scoring->keep, trial->scenario);
    if (trial->prediction != PREDICTS_PASS) {
        PUSH(scoring->scratch, tally->killers, id);
        return;
    }
    PUSH(scoring->scratch, tally->disagreements, id);
    if (!tally->disagreeing)
        tally->disagreeing = trial;
}

static void tally_trial(Scoring *scoring, const Trial *trial)
{
    Tally *tally = &scoring->tally;
    const BaselineRun *run = &scoring->baseline->run;
    const ScenarioStatus *control = scenario_statuses_find(run->outcomes, trial->scenario);
    tally->changes_suite |= !trial->is_unchanged;
    if (!control && run->known) {
        PUSH(scoring->scratch, tally->added,
             (Exclusion){arena_string(scoring->keep, trial->scenario), false});
    } else if (!control || control->status == STATUS_PASSED) {
        if (!scoring->evidence->unscored)
            tally_eligible(scoring, trial, control ? control->scenario : NULL);
    } else if (!trial->is_unchanged) {
        const char **hidden =
            control->status == STATUS_FAILED ? &tally->known_failed : &tally->not_executed;
        if (!*hidden)
            *hidden = control->scenario;
    }
}

static uint32_t count_removed(const Scoring *scoring, Status status)
{
    uint32_t count = 0;
    EACH (id, scoring->evidence->removed) {
        const ScenarioStatus *control =
            scenario_statuses_find(scoring->baseline->run.outcomes, *id);
        count += control && control->status == status;
    }
    return count;
}

bool evidence_removes(const Evidence *evidence, uint32_t *next, const char *id)
{
    int order = 1;
    while (*next < evidence->removed.count &&
           (order = strcmp(evidence->removed.items[*next], id)) < 0)
        ++*next;
    return order == 0;
}

static Strings excluded_of(const Scoring *scoring)
{
    Strings all = scoring->baseline->excluded;
    if (!count_removed(scoring, STATUS_UNSUPPORTED) && !count_removed(scoring, STATUS_SKIPPED))
        return all;
    Strings excluded = {0};
    uint32_t next = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (!evidence_removes(scoring->evidence, &next, all.items[i]))
            PUSH(scoring->keep, excluded, all.items[i]);
    return excluded;
}

static int compare_exclusions(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const Exclusion *)left)->scenario, ((const Exclusion *)right)->scenario);
}

static Exclusions exclusions_of(const Scoring *scoring)
{
    Exclusions exclusions = scoring->tally.added;
    if (!exclusions.count && !count_removed(scoring, STATUS_FAILED))
        return scoring->baseline->declared;
    uint32_t next = 0;
    EACH (declared, scoring->baseline->declared)
        if (!evidence_removes(scoring->evidence, &next, declared->scenario))
            PUSH(scoring->scratch, exclusions, *declared);
    SORT(exclusions, compare_exclusions, NULL);
    UNSHARE(scoring->keep, exclusions);
    return exclusions;
}

static const Refusal *first_refusal(const MutantResult *mutant)
{
    Refusals refusals =
        mutant->baseline_refusals.count ? mutant->baseline_refusals : mutant->added_refusals;
    return refusals.count ? refusals.items : NULL;
}

static bool awaits_a_cause(const MutantResult *mutant)
{
    return mutant->cause == CAUSE_NONE || mutant->cause == CAUSE_SEARCH_LIMIT;
}

static bool rests_on_unsupported(const MutantResult *mutant)
{
    const Refusal *first = first_refusal(mutant);
    return mutant->cause == CAUSE_UNSUPPORTED ||
           (awaits_a_cause(mutant) && first && string_equal(first->code, "ESS-SYNTH-006"));
}

static Facts gather_facts(Scoring *scoring)
{
    const Baseline *baseline = scoring->baseline;
    const Evidence *evidence = scoring->evidence;
    const MutantResult *mutant = scoring->mutant;
    Tally *tally = &scoring->tally;
    EACH (trial, evidence->trials)
        tally_trial(scoring, trial);
    if (!tally->not_executed && !mutant->proof.identical_answer)
        tally->not_executed = baseline->unrun_fixed;
    return (Facts){
        .is_unscored = evidence->unscored != NULL,
        .killed = tally->killers.count > 0,
        .erred = tally->erring != NULL,
        .hidden = tally->known_failed || tally->not_executed || tally->added.count,
        .refused = mutant->added_refusals.count || mutant->baseline_refusals.count ||
                   evidence->has_unlisted_refusals,
        .equivalent = mutant->proof.kind != NULL,
        .has_no_witness =
            baseline->run.known && count_removed(scoring, STATUS_PASSED) == baseline->passed_count,
        .unchanged = !tally->changes_suite && !evidence->removed.count && !baseline->ran_fixed,
        .disagrees = tally->disagreeing != NULL,
        .is_unsupported = rests_on_unsupported(mutant),
    };
}

__attribute__((format(printf, 3, 4))) static void set_cause(Scoring *scoring, Cause cause,
                                                            const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    scoring->mutant->cause = cause;
    scoring->mutant->cause_detail = arena_vformat(scoring->keep, format, arguments);
    va_end(arguments);
}

/* One observation may serve several ids, so it names none. */
static void show_step(Scoring *scoring, const Trial *trial)
{
    if (!trial->observed.step)
        return;
    scoring->mutant->failing_step = *trial->observed.step;
    scoring->mutant->failing_step.scenario = arena_string(scoring->keep, trial->scenario);
}

static bool blame_target(Scoring *scoring)
{
    const Tally *tally = &scoring->tally;
    if (tally->disagreeing) {
        set_cause(
            scoring, CAUSE_TARGET_DISAGREES,
            "the target fails `%s`, which the unedited specification passes; that is a bug of "
            "the target's own, so mend it and audit again",
            tally->disagreeing->scenario);
        show_step(scoring, tally->disagreeing);
    } else if (tally->unexpected_pass) {
        set_cause(scoring, CAUSE_TARGET_DISAGREES,
                  "the target passes `%s`, which the unedited specification fails; it seems to "
                  "follow the mutant's rule, so mend the target or the specification",
                  tally->unexpected_pass->scenario);
    } else if (tally->erring) {
        set_cause(scoring, cause_of_error(tally->erring->observed),
                  "`%s` ended `%s` on %s, which never counts as a kill", tally->erring->scenario,
                  status_name(tally->erring->observed.status),
                  tally->erring->is_fixed ? "the mutant's interpreter" : "the target");
        show_step(scoring, tally->erring);
    }
    return tally->disagreeing || tally->unexpected_pass || tally->erring;
}

static bool blame_baseline(Scoring *scoring, Facts facts)
{
    const Tally *tally = &scoring->tally;
    if (tally->known_failed)
        set_cause(scoring, CAUSE_KNOWN_FAILED,
                  "`%s` might have killed it, but is declared to fail; mend that failure",
                  tally->known_failed);
    else if (tally->added.count)
        set_cause(scoring, CAUSE_NO_BASELINE_CONTROL,
                  "`%s` might have killed it, but the baseline lacks it, and under a declaration "
                  "only what the baseline passed can kill",
                  tally->added.items->scenario);
    else if (tally->not_executed)
        set_cause(scoring, CAUSE_UNSUPPORTED,
                  "`%s` might have killed it, but the baseline's run did not execute it; support "
                  "what that scenario needs",
                  tally->not_executed);
    else if (facts.has_no_witness)
        set_cause(scoring, CAUSE_KNOWN_FAILED,
                  "its suite has no scenario that the baseline passed");
    return facts.hidden || facts.has_no_witness;
}

/* The models found nothing, so a refusal of synthesis is the best account that there is. */
static void blame_synthesis(Scoring *scoring, Facts facts)
{
    const MutantResult *mutant = scoring->mutant;
    const Refusal *first = first_refusal(mutant);
    if (first) {
        bool is_undecided = string_equal(first->code, "ESS-SYNTH-002");
        set_cause(scoring,
                  facts.is_unsupported ? CAUSE_UNSUPPORTED
                  : is_undecided       ? CAUSE_SEARCH_LIMIT
                                       : CAUSE_UNREACHABLE,
                  "synthesis refused `%s` (%s)%s%s",
                  first->scenario ? first->scenario : first->subject, first->code,
                  first->reason ? ": " : "", first->reason ? first->reason : "");
    } else if (facts.refused) {
        set_cause(scoring, CAUSE_UNREACHABLE, "its suite has more refusals than the baseline's");
    } else if (mutant->cause == CAUSE_NONE) {
        set_cause(scoring, CAUSE_SEARCH_LIMIT,
                  "the emission holds no search for a proof or a trace; run `specmut explain`");
    }
}

static void assign_cause(Scoring *scoring, Facts facts)
{
    MutantResult *mutant = scoring->mutant;
    if (mutant->verdict == VERDICT_KILLED || mutant->verdict == VERDICT_EQUIVALENT) {
        mutant->cause = CAUSE_NONE;
        mutant->cause_detail = NULL;
        mutant->trace = (Trace){0};
    } else if (mutant->unscored) {
        set_cause(scoring, scoring->evidence->unscored_cause, "%s", mutant->unscored);
    } else if (!blame_target(scoring) && !blame_baseline(scoring, facts) &&
               awaits_a_cause(mutant)) {
        blame_synthesis(scoring, facts);
    }
}

void score_mutant(Arena *keep, Arena *scratch, const Baseline *baseline, const Evidence *evidence,
                  MutantResult *mutant)
{
    Scoring scoring = {keep, scratch, baseline, evidence, mutant, .tally = {.erring = NULL}};
    mutant->baseline_refusals = baseline_refusals_at(scratch, baseline, mutant->id);
    Facts facts = gather_facts(&scoring);
    mutant->verdict = verdict_of(facts);
    mutant->unchanged_suite = mutant->verdict == VERDICT_UNWITNESSED && !facts.refused;
    mutant->killers = scoring.tally.killers;
    mutant->disagreements = scoring.tally.disagreements;
    UNSHARE(keep, mutant->killers);
    UNSHARE(keep, mutant->disagreements);
    if (!strings_contain(mutant->killers,
                         mutant->failing_step.scenario ? mutant->failing_step.scenario : ""))
        mutant->failing_step = (FailingStep){0};
    if (facts.is_unscored && !facts.unchanged) {
        mutant->unscored = arena_string(keep, evidence->unscored);
        mutant->added_refusals = mutant->baseline_refusals = (Refusals){0};
    } else {
        mutant->excluded = excluded_of(&scoring);
        mutant->exclusions = exclusions_of(&scoring);
    }
    assign_cause(&scoring, facts);
}
