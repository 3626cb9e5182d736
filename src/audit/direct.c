#include "audit/direct.h"

#include "audit/examine.h"
#include "target/interpreted.h"

typedef struct Directing {
    Audit *audit;
    Targets targets;
    RunOptions options;
    Memo *on_target;
    ScenarioStatuses outcomes;
    const Baseline *baseline;
    Indexes order; /* of the mutants */
    /* In that order, while a mutant is under way; NULL if there is none to score. */
    Evidence **evidence;
} Directing;

const char *target_label(Arena *arena, const Target *target)
{
    return arena_format(arena, "%s %s", target->name, target->version);
}

static Observation recall_or_observe(const Directing *directing, Worker *worker,
                                     const Scenario *scenario, Observation on_original)
{
    Prediction prediction = prediction_of(on_original.status);
    const AuditRequest *request = &directing->audit->request;
    /* A declaration is held against the implementation as it is now. */
    const Journal *journal =
        known_failures_declare(request->known, scenario->id) ? NULL : request->journal;
    Sha256 key = journal ? journal_key(&directing->audit->suite, scenario) : (Sha256){0};
    Observation observed;
    if (journal && journal_recall(journal, key, prediction, &observed))
        return observed;
    RunOptions options = directing->options;
    options.foreseen_steps = on_original.steps_run;
    observed = observe_on_target(worker, directing->targets.items[worker->index], scenario, options,
                                 prediction);
    if (journal)
        journal_record(journal, key, prediction, observed);
    return observed;
}

/* The only place where an audit sends a scenario to a target. */
static Observation ask_target(Directing *directing, Worker *worker, const Scenario *scenario,
                              Observation on_original)
{
    bool reuses = !directing->audit->request.forgoes_reuse;
    Observation observed;
    if (reuses && memo_recall(directing->on_target, scenario->content, &observed))
        return observed;
    observed = recall_or_observe(directing, worker, scenario, on_original);
    if (reuses)
        memo_record(directing->on_target, scenario->content, observed);
    return observed;
}

static void run_baseline_scenario(void *context, Worker *worker, size_t index)
{
    Directing *directing = context;
    const Scenario *scenario = directing->audit->suite.scenarios.items[index];
    Status status = directing->audit->watch->observed[index].status;
    if (directing->targets.count)
        status = ask_target(directing, worker, scenario, directing->audit->watch->observed[index])
                     .status;
    directing->outcomes.items[index] = (ScenarioStatus){scenario->id, status};
}

static int compare_places(const void *left, const void *right, void *context)
{
    const Sites *sites = context;
    return span_compare(sites->items[*(const uint32_t *)left]->span,
                        sites->items[*(const uint32_t *)right]->span);
}

/* Mutants that lie together in the source redo the same units, which are then still at hand. */
static Indexes in_source_order(Audit *audit)
{
    Indexes order = {0};
    for (uint32_t i = 0; i < audit->mutants.count; i++)
        PUSH(audit->arena, order, i);
    SORT(order, compare_places, &audit->mutants);
    return order;
}

static void examine(void *context, Worker *worker, size_t turn)
{
    Directing *directing = context;
    Examination *examination = NEW(&worker->item, Examination);
    if (examine_mutant(directing->audit, worker, directing->order.items[turn], examination))
        directing->evidence[turn] = &examination->evidence;
}

static void try_and_score(void *context, Worker *worker, size_t turn)
{
    Directing *directing = context;
    Evidence *evidence = directing->evidence[turn];
    if (!evidence)
        return;
    if (directing->targets.count)
        EACH (trial, evidence->trials)
            if (!trial->is_fixed && baseline_admits(directing->baseline, trial->scenario))
                trial->observed = ask_target(directing, worker, trial->body, trial->observed);
    score_mutant(&worker->keep, &worker->item, directing->baseline, evidence,
                 &directing->audit->result->mutants.items[directing->order.items[turn]]);
}

static bool run_and_score(Directing *directing, AuditRefusal *refusal)
{
    Audit *audit = directing->audit;
    bool is_interpreted = !directing->targets.count;
    unsigned jobs = is_interpreted ? audit->request.jobs : directing->targets.count;
    uint32_t count = audit->suite.scenarios.count;
    directing->outcomes =
        (ScenarioStatuses){NEW_ARRAY(audit->arena, ScenarioStatus, count), count, count};
    /* The interpreter has run the baseline already, so there is nothing to wait for. */
    Progress progress = is_interpreted ? (Progress){0} : audit->request.progress;
    workers_perform(audit->arena, (Work){jobs, count, run_baseline_scenario, directing, progress,
                                         .noun = "baseline scenario(s)"});
    directing->baseline = baseline_admit(
        audit->arena, audit_baseline_run(audit, directing->outcomes), audit->result, refusal);
    if (!directing->baseline)
        return false;
    directing->evidence = NEW_ARRAY(audit->arena, Evidence *, audit->mutants.count);
    workers_perform(audit->arena, (Work){jobs, audit->mutants.count, try_and_score, directing,
                                         audit->request.progress, "mutant(s)", examine});
    return true;
}

bool audit_directly(Audit *audit, DirectRoute route, AuditRefusal *refusal)
{
    const Target *target = route.targets.count
                               ? route.targets.items[0]
                               : interpreted_open(audit->arena, &audit->original, CHOICES_USUAL);
    audit->result->implementation = arena_string(audit->arena, target->name);
    if (audit->request.known)
        audit_write_suite(audit);
    if (!audit_bind_declaration(audit, target_label(audit->arena, target), route.build, refusal))
        return false;
    Directing directing = {audit, route.targets, audit->run_options,
                           .on_target = memo_new(audit->arena), .order = in_source_order(audit)};
    directing.options.eventual_timeout_ms = route.eventual_timeout_ms;
    bool is_scored = run_and_score(&directing, refusal);
    memo_free(directing.on_target);
    return is_scored;
}
