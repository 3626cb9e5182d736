/* Searches for a plan that reaches a goal: rehearse, learn, diagnose, repair. Every bound here is a
 * count, so the result never depends on a clock. */
#include "synth/search.h"
#include "synth/obstacles.h"
#include "synth/walk.h"

enum {
    DEAD_END_LIMIT = 24,
    BRIEF_DEAD_END_LIMIT = 4,
    MEND_LIMIT = 64,
    BRIEF_MEND_LIMIT = 6,
    UNDECIDED_LIMIT = 2,
    SPENT_SEARCH_LIMIT = 2,
    BAN_LIMIT = 3,
    DEPTH_LIMIT = 1000,
};

bool search_is_spent(const Search *search)
{
    return search->dead_ends >= (search->is_brief ? BRIEF_DEAD_END_LIMIT : DEAD_END_LIMIT) ||
           search->mends > (search->is_brief ? BRIEF_MEND_LIMIT : MEND_LIMIT) ||
           search->undecided >= UNDECIDED_LIMIT || search->depth >= DEPTH_LIMIT;
}

static bool only_the_last_act_is_constrained(const Plan *plan)
{
    EACH (act, plan->acts)
        if (!act->is_last && (act->lessons || act->refuted.count))
            return false;
    return true;
}

static bool aims_at_its_guide(const Act *act)
{
    return act->kind == ACT_SEND && act->guide && act->guide == act->outcome && !act->only_reaches;
}

/* The guards that led one act astray will do the same to the next of its kind. */
static void remember_lessons(Work *work, const Act *act)
{
    if (aims_at_its_guide(act) && (act->lessons & LESSON_GUIDE))
        map_put(work->scratch, &work->lessons, act->guide, CLONE(work->scratch, Act, act));
}

static void recall_lessons(Work *work, Plan *plan)
{
    EACH (act, plan->acts) {
        const Act *earlier = aims_at_its_guide(act) ? map_get(&work->lessons, act->guide) : NULL;
        if (!earlier)
            continue;
        act->lessons |= earlier->lessons & (LESSON_GUIDE | LESSON_ALL_EARLIER);
        if (act->refuted.count == 0) {
            act->refuted = earlier->refuted;
            UNSHARE(plan->arena, act->refuted);
        }
    }
}

bool search_pursue(Search *search, Plan *plan)
{
    Arena *solving = search->work->solving;
    ArenaMark mark = arena_mark(solving);
    Rehearsal rehearsal = REHEARSAL_TAUGHT;
    if (search->depth++)
        recall_lessons(search->work, plan);
    while (rehearsal == REHEARSAL_TAUGHT) {
        arena_rewind(solving, mark);
        Terms *terms = plan_has_constraints(plan) ? terms_new(plan, false) : NULL;
        SolveAnswer answer = SOLVE_WITNESS;
        if (terms) {
            terms_constrain(terms);
            answer = solver_solve(terms->solver);
        }
        if (answer != SOLVE_WITNESS) {
            search->undecided += answer == SOLVE_UNKNOWN;
            search->is_hopeless = !terms->read_rows && only_the_last_act_is_constrained(plan);
            arena_rewind(solving, mark);
            bool is_repaired =
                search->repairs && !search->is_hopeless && search_repair(search, plan);
            rehearsal = is_repaired ? REHEARSAL_PASSED : REHEARSAL_FAILED;
            break;
        }
        uint32_t astray = 0;
        rehearsal = plan_rehearse(plan, terms, search->reached, &astray);
        const Act *act = &plan->acts.items[astray];
        if (rehearsal == REHEARSAL_TAUGHT) {
            remember_lessons(search->work, act);
            recall_lessons(search->work, plan);
        }
        if (rehearsal != REHEARSAL_PASSED && !act->is_last && !act->is_prelude)
            search->blamed = act->outcome;
        search->reached->needs_broken_invariant |=
            act->is_last && (act->lessons & LESSON_INVARIANTS);
    }
    arena_rewind(solving, mark);
    search->depth--;
    search->dead_ends += rehearsal == REHEARSAL_FAILED;
    return rehearsal == REHEARSAL_PASSED;
}

static bool attempt(Search *search, Plan *plan, bool repairs)
{
    search->repairs = repairs;
    search->dead_ends = 0;
    search->blamed = NULL;
    if (search->is_hopeless || search_is_spent(search) || !plan_start(plan)) {
        search->is_too_long |= plan->acts.count > ARRANGEMENT_LIMIT;
        search->is_too_deep |= plan->is_too_deep;
        return false;
    }
    search->has_started = true;
    return search_pursue(search, plan);
}

/* A guard may ask that two references do not meet at one row, and rows that have to differ may
 * take their values from their parents. */
static bool may_need_other_parents(const Goal *goal)
{
    return goal->other_count > 1 || (goal->guide && (goal->guide->selector == SELECTOR_RELATED ||
                                                     goal->guide->selector == SELECTOR_HELD));
}

static bool attempt_fresh(Search *search, Plan blank)
{
    for (;;) {
        Plan plan = blank;
        if (attempt(search, &plan, true))
            return true;
        if (plan.has_shared_parent && blank.shares_parents && !search->is_brief &&
            may_need_other_parents(blank.goal))
            blank.shares_parents = false;
        else if (plan.has_owner)
            blank.arranges_owners = false;
        else if (search->blamed && !search->is_brief && blank.banned.count < BAN_LIMIT)
            PUSH(blank.arena, blank.banned, search->blamed);
        else
            return false;
    }
}

static void explain_failure(const Search *search, Reached *reached)
{
    reached->code = search->is_too_long || !search->has_started ? "ESS-SYNTH-004"
                    : search->undecided                         ? "ESS-SYNTH-002"
                                                                : "ESS-SYNTH-003";
    reached->reason =
        search->is_too_long    ? "arranging it takes more than 10,000 commands"
        : search->is_too_deep  ? "it needs a chain of more than 256 related rows"
        : !search->has_started ? "no command that can be sent leads to the row that it needs"
        : search->undecided    ? "the solver could not decide its guards"
        : reached->needs_broken_invariant ? "each request that was found for it breaks an invariant"
        : search->is_hopeless             ? "no input selects it"
                                          : "no input selects it on any row that can be arranged";
    reached->is_hopeless = search->is_hopeless;
    reached->was_arranged = search->has_started;
}

static void blame_obstacle(Work *work, const Goal *goal, Reached *reached)
{
    const Command *command = reached->undecided ? reached->undecided->command : goal->command;
    Obstacle obstacle = {0};
    if (reached->undecided)
        obstacle = guard_obstacle(work->solving, &work->model, reached->undecided);
    else if (command && !reached->was_arranged)
        obstacle = command_obstacle(&work->model, command);
    if (!obstacle.what)
        return;
    reached->code = "ESS-SYNTH-006";
    reached->reason = work_join(work, "it depends on `", command->name, "`: ", obstacle.what, NULL);
}

static bool reach(const Script *script, const Goal *goal, int64_t wait, Reached *reached)
{
    Work *work = script->work;
    ArenaMark mark = arena_mark(work->solving);
    /* Where probe after probe has run to its limit, the next is likely to. */
    bool is_wearied = goal->condition && work->spent_searches >= SPENT_SEARCH_LIMIT;
    Search search = {
        .work = work, .reached = reached, .is_brief = goal->is_speculative || is_wearied};
    Plan fresh = {.script = script,
                  .goal = goal,
                  .arena = work->scratch,
                  .samples = script->samples,
                  .arranges_owners = true,
                  .shares_parents = !goal->wants_own_parents,
                  .clock = script->holds_clock ? CLOCK_HELD : CLOCK_LOOSE,
                  .wait = wait};
    Plan adopting = fresh;
    adopting.adopts = true;
    bool has_rows = script->world.store.rows.count > 0;
    reached->needs_broken_invariant = false;
    reached->refuses_twins = false;
    reached->undecided = NULL;
    /* Rows that exist make the shortest scenario. Failing that, new ones can be made to measure,
     * and where no more can be made the old ones have to be changed. */
    bool is_reached =
        !script->is_over && ((has_rows && !goal->wants_fresh_rows &&
                              attempt(&search, CLONE(work->scratch, Plan, &adopting), false)) ||
                             attempt_fresh(&search, fresh) ||
                             (has_rows && !goal->row && attempt(&search, &adopting, true)));
    if (!is_reached) {
        work->spent_searches += !search.is_brief && search_is_spent(&search);
        explain_failure(&search, reached);
        blame_obstacle(work, goal, reached);
    }
    arena_rewind(work->solving, mark);
    return is_reached;
}

/* A branch that does not read the subject answers whether or not one can be arranged. */
static bool can_do_without_rows(const Script *script, const Goal *goal)
{
    const Outcome *guide = goal->guide;
    if (!guide || goal->subject != SUBJECT_ARRANGED || goal->row || goal->state || goal->prelude ||
        guide->selector == SELECTOR_HELD || guide->action == ACTION_CREATES)
        return false;
    const Command *command = goal->command;
    return (!guide->instance_input || goal->only_reaches) &&
           (command->subject_entity ||
            script->work->catalog->commands[command->index].references.count);
}

/* Where a guard leaves less than an hour's room around `now`, or a stored deadline has to pass
 * first, only a held clock gets there. */
static bool reach_in_time(const Script *script, const Goal *goal, Reached *reached)
{
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LONGEST_CLOCK = 40 * 400 * DAY };
    static const int64_t waits[] = {0, MINUTE, 2L * HOUR, 2L * DAY, 40L * DAY, 400L * DAY};
    if (!script->work->catalog->reads_clock || !(goal->may_hold_clock || script->holds_clock))
        return false;
    Script held = *script;
    Reached exact = {.is_hopeless = script->holds_clock && reached->is_hopeless};
    held.holds_clock = true;
    for (size_t i = script->holds_clock;
         i < COUNT_OF(waits) && !exact.is_hopeless && script->clock < LONGEST_CLOCK; i++)
        if (reach(&held, goal, waits[i], &exact)) {
            *reached = exact;
            return true;
        }
    return false;
}

bool goal_reach(const Script *script, const Goal *goal, Reached *reached)
{
    if (reach(script, goal, 0, reached) || reach_in_time(script, goal, reached) ||
        (!reached->is_hopeless && walk_reach(script, goal, reached)))
        return true;
    Goal bare = *goal;
    Reached without;
    bare.subject = SUBJECT_NOTHING;
    bool reads_rows = goal->guide && (goal->guide->selector == SELECTOR_RELATED ||
                                      goal->guide->selector == SELECTOR_ROW_SET);
    if (reached->is_hopeless || (reads_rows && reached->was_arranged) ||
        reached->needs_broken_invariant || !can_do_without_rows(script, goal) ||
        !reach(script, &bare, 0, &without))
        return false;
    *reached = without;
    return true;
}

Goal goal_of_outcome(const Outcome *outcome)
{
    Goal goal = {.command = outcome->command, .guide = outcome, .outcome = outcome};
    if (outcome->selector == SELECTOR_UNKNOWN_INSTANCE ||
        outcome->selector == SELECTOR_WRONG_STATE) {
        goal.guide = goal_acting_branch(outcome->command);
        goal.subject = SUBJECT_MISSING;
    } else if (outcome->selector == SELECTOR_EXISTING_INSTANCE) {
        goal.guide = NULL;
        EACH (sibling, outcome->command->outcomes)
            if (!goal.guide && (*sibling)->action == ACTION_CREATES)
                goal.guide = *sibling;
        goal.subject = goal.guide ? SUBJECT_TAKEN : SUBJECT_NOTHING;
    } else if (outcome->selector == SELECTOR_INPUT_ABSENT) {
        goal.guide = NULL;
        goal.subject = SUBJECT_NOTHING;
    }
    return goal;
}
