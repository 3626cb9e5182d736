/* Both sides of every boundary of a guard, and each of its parts deciding alone. */
#include "synth/probes.h"

enum { LOOK_ALIKE_LIMIT = 8 };

typedef struct Lister {
    Arena *arena;
    const Outcome *outcome;
    const Guard *guard;
    GuardProbes probes;
} Lister;

static GuardProbe *add(Lister *lister, Guard near_miss, Side side)
{
    PUSH(lister->arena, lister->probes,
         (GuardProbe){.outcome = lister->outcome,
                      .near_miss = CLONE(lister->arena, Guard, &near_miss),
                      .side = side});
    return &lister->probes.items[lister->probes.count - 1];
}

static void add_part(Lister *lister, Guard near_miss, const Pred *part, NearMiss part_miss)
{
    GuardProbe *probe = add(lister, near_miss, part_miss.side);
    probe->part = part;
    probe->part_miss = part_miss;
}

/* Rows only pile up in a scenario, so the side that holds with none is probed before the other. */
static GuardProbe *add_row_set(Lister *lister, RowSet near_miss, Side side)
{
    const RowSet *set = lister->guard->row_set;
    Guard guard = *lister->guard;
    guard.row_set = CLONE(lister->arena, RowSet, &near_miss);
    GuardProbe *probe = add(lister, guard, side);
    probe->comes_first = side == SIDE_FALSE && set->test != ROW_SET_FORALL &&
                         !comparison_holds(set->comparison, set->bound ? -1 : 0);
    return probe;
}

/* How `where` must judge a row that only one of two selectors takes, for the test to be `side`. */
static Side side_of_row(const RowSet *set, Side side)
{
    bool holds_above = comparison_holds(set->comparison, 1);
    if (set->test != ROW_SET_FORALL && set->bound &&
        holds_above == comparison_holds(set->comparison, -1))
        return SIDE_EITHER;
    bool rises = set->test != ROW_SET_FORALL && holds_above;
    return rises == (side == SIDE_TRUE) ? SIDE_TRUE : SIDE_FALSE;
}

static void list_row_set(Lister *lister, Side side)
{
    const RowSet *set = lister->guard->row_set;
    for (int step = -1; set->test == ROW_SET_COUNT && step <= 1; step += 2) {
        RowSet moved = *set;
        if (step < 0 ? set->bound == 0 : set->bound == INT64_MAX)
            continue;
        moved.bound += step;
        /* The two differ at the old bound or at the new, and the test has one truth at each. */
        for (int order = 0; order != 2 * step; order += step)
            if (comparison_holds(set->comparison, order) == (side == SIDE_TRUE) &&
                comparison_holds(set->comparison, order - step) != (side == SIDE_TRUE))
                add_row_set(lister, moved, side);
    }
    NearMisses wheres = near_misses(lister->arena, set->where);
    EACH (where, wheres) {
        RowSet other = *set;
        other.where = where->pred;
        GuardProbe *probe = add_row_set(lister, other, side);
        probe->part = set->where;
        probe->part_miss = (NearMiss){where->pred, side_of_row(set, side), where->clock_leaf};
    }
    NearMisses foralls = near_misses(lister->arena, set->forall);
    EACH (forall, foralls) {
        RowSet other = *set;
        other.forall = forall->pred;
        GuardProbe *probe = add_row_set(lister, other, side);
        probe->part = set->forall;
        probe->part_miss = (NearMiss){forall->pred, side, forall->clock_leaf};
    }
}

static void list_related(Lister *lister)
{
    const Guard *guard = lister->guard;
    for (uint32_t i = 0; i < guard->related.count; i++) {
        NearMisses misses = near_misses(lister->arena, guard->related.items[i].predicate);
        EACH (miss, misses) {
            Guard other = *guard;
            UNSHARE(lister->arena, other.related);
            other.related.items[i].predicate = miss->pred;
            add_part(lister, other, guard->related.items[i].predicate, *miss);
        }
        Guard without = *guard;
        UNSHARE(lister->arena, without.related);
        without.related.items[i] = without.related.items[--without.related.count];
        add(lister, without, SIDE_FALSE);
    }
}

static void list_held_states(Lister *lister)
{
    const Guard *guard = lister->guard;
    for (uint32_t i = 0; guard->held.count > 1 && i < guard->held.count; i++) {
        Guard fewer = *guard;
        UNSHARE(lister->arena, fewer.held);
        fewer.held.items[i] = fewer.held.items[--fewer.held.count];
        add(lister, fewer, SIDE_TRUE);
    }
}

GuardProbes guard_probes(Work *work, const Outcome *outcome)
{
    if (outcome->selector == SELECTOR_DEFAULT || outcome->selector > SELECTOR_EXTERNAL)
        return (GuardProbes){0};
    const Guard *guard = model_guard(&work->model, outcome);
    Lister lister = {work->scratch, outcome, guard, {0}};
    NearMisses whens = near_misses(lister.arena, guard->when);
    EACH (when, whens) {
        Guard other = *guard;
        other.when = when->pred;
        add_part(&lister, other, guard->when, *when);
    }
    NearMisses subjects = near_misses(lister.arena, guard->subject);
    EACH (subject, subjects) {
        Guard other = *guard;
        other.subject = subject->pred;
        add_part(&lister, other, guard->subject, *subject);
    }
    list_held_states(&lister);
    list_related(&lister);
    if (guard->row_set) {
        list_row_set(&lister, SIDE_FALSE);
        list_row_set(&lister, SIDE_TRUE);
        Guard without = *guard;
        without.row_set = NULL;
        add(&lister, without, SIDE_FALSE);
    }
    return lister.probes;
}

static bool consulted(const Sent *sent, const Outcome *outcome)
{
    const Answer *answer = &sent->answer;
    if (sent->request.command != outcome->command || !sent->names_its_outcome)
        return false;
    if (sent->request.watched == outcome)
        return answer->watched_was_reached;
    return answer->outcome == outcome || (answer->outcome->selector == SELECTOR_DEFAULT &&
                                          outcome->selector != SELECTOR_EXTERNAL);
}

/* An earlier send of the scenario may already tell the two guards apart. */
static bool is_covered(const Script *script, const GuardProbe *probe)
{
    Work *work = script->work;
    Model nearly = work->model;
    nearly.patch = (Patch){0};
    PUSH(work->scratch, nearly.patch, (Edit){&probe->outcome->guard, probe->near_miss});
    EACH (edit, work->model.patch)
        PUSH(work->scratch, nearly.patch, *edit);
    Interp interp = {work->scratch, &nearly, CHOICES_TRACKED};
    for (const Sent *sent = script->sent; sent; sent = sent->earlier) {
        if (!consulted(sent, probe->outcome))
            continue;
        Truth original = sent->answer.selected == probe->outcome ? TRUTH_TRUE : TRUTH_FALSE;
        if (truth_differs(original,
                          interp_guard(&interp, sent->before, &sent->request, probe->outcome),
                          probe->side))
            return true;
    }
    return false;
}

static Truths guard_truths(const TermScope *scope, const Outcome *outcome, const Guard *guard)
{
    const Formula *is_false = terms_guard(scope, outcome, guard, TRUTH_FALSE);
    return (Truths){{is_false, terms_guard(scope, outcome, guard, TRUTH_TRUE)}};
}

typedef struct Question {
    Work *work;
    const GuardProbe *probe;
} Question;

/* A request that slips past this branch says little if the next one gives the same answer. */
static void avoid_look_alikes(Terms *terms, Work *work, const Outcome *outcome)
{
    const Outcome *later = outcome;
    for (unsigned i = 0; i < LOOK_ALIKE_LIMIT && (later = neighbour_branch(work, later, 1)); i++) {
        if (!model_answer_alike(&work->model, outcome, later))
            return;
        terms_prefer(terms, terms_guard(terms_scope(terms), later, model_guard(&work->model, later),
                                        TRUTH_FALSE));
    }
}

static bool is_about_a_matched_row(const Work *work, const GuardProbe *probe)
{
    return probe->part &&
           probe->near_miss->row_set != model_guard(&work->model, probe->outcome)->row_set;
}

/* A row that a selector just misses should miss in nothing else. */
static void liken_row_to_input(Terms *terms, const Goal *goal)
{
    const Question *question = goal->data;
    const TermScope *row = terms_other_scope(terms, 0);
    for (uint32_t i = SLOT_FIRST_FIELD;
         question->probe->side == SIDE_FALSE && i < goal->others->slots.count; i++) {
        const Field *slot = &goal->others->slots.items[i];
        const Field *input = input_named_like(goal->command, slot);
        const Term *sent =
            input && !terms_are_for_diagnosis(terms)
                ? terms_path(row, path_of_field(question->work->scratch, ROOT_INPUT, input))
                : NULL;
        if (sent)
            terms_prefer(terms, formula_same(terms_solver(terms), sent, terms_slot(row, slot)));
    }
}

static const Formula *tells_apart(Terms *terms, const Goal *goal)
{
    const Question *question = goal->data;
    const GuardProbe *probe = question->probe;
    const Guard *guard = model_guard(&question->work->model, probe->outcome);
    const TermScope *scope = terms_scope(terms);
    Solver *solver = terms_solver(terms);
    avoid_look_alikes(terms, question->work, probe->outcome);
    if (probe->part && (probe->part == guard->when || probe->part == guard->subject)) {
        Guard rest = *guard;
        *(probe->part == guard->when ? &rest.when : &rest.subject) = NULL;
        const Formula *differ = near_miss_differs(solver, probe->part, probe->part_miss, scope);
        return formula_and(solver, differ, terms_guard(scope, probe->outcome, &rest, TRUTH_TRUE));
    }
    Truths original = guard_truths(scope, probe->outcome, guard);
    const Formula *differ = truths_differ(
        solver, original, guard_truths(scope, probe->outcome, probe->near_miss), probe->side);
    if (!goal->other_count)
        return differ;
    liken_row_to_input(terms, goal);
    return formula_and(
        solver, differ,
        near_miss_differs(solver, probe->part, probe->part_miss, terms_other_scope(terms, 0)));
}

void probe_guard(Script *script, GuardProbe *probe, bool may_break_invariant)
{
    if (script->is_over || is_covered(script, probe))
        return;
    Work *work = script->work;
    if (probe->part && probe->part != model_guard(&work->model, probe->outcome)->when &&
        !near_miss_is_possible(work, probe->part, probe->part_miss))
        return;
    bool matches_row = is_about_a_matched_row(work, probe);
    Question question = {work, probe};
    Goal goal = {.command = probe->outcome->command,
                 .guide = probe->outcome,
                 .only_reaches = true,
                 .others = matches_row ? probe->near_miss->row_set->entity : NULL,
                 .other_count = matches_row,
                 .condition = tells_apart,
                 .data = &question,
                 .may_break_invariant = may_break_invariant};
    Reached reached;
    if (!goal_reach(script, &goal, &reached)) {
        probe->breaks_invariant = reached.needs_broken_invariant;
        return;
    }
    reached.others = (Rows){0};
    observe_reached(script, &reached, DEPTH_WRITES);
}

typedef struct Overlap {
    const Model *model;
    const Outcome *first;
    const Outcome *second;
} Overlap;

static const Formula *both_hold(Terms *terms, const Goal *goal)
{
    const Overlap *overlap = goal->data;
    const TermScope *scope = terms_scope(terms);
    const Formula *first =
        terms_guard(scope, overlap->first, model_guard(overlap->model, overlap->first), TRUTH_TRUE);
    return formula_and(terms_solver(terms), first,
                       terms_guard(scope, overlap->second,
                                   model_guard(overlap->model, overlap->second), TRUTH_TRUE));
}

void probe_overlap(Script *script, const Outcome *outcome)
{
    Overlap overlap = {&script->work->model, outcome, neighbour_branch(script->work, outcome, 1)};
    Goal goal = goal_of_outcome(outcome);
    goal.rival = overlap.second;
    goal.condition = both_hold;
    goal.data = &overlap;
    Reached reached;
    if (overlap.second && goal_reach(script, &goal, &reached))
        observe_reached(script, &reached, DEPTH_WRITES);
}
