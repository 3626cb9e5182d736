/* What is valid and probably not meant. */
#include "base/json.h"
#include "interp/interp.h"
#include "model/print.h"
#include "prove/ranges.h"
#include "prove/situation.h"

typedef struct Linter {
    Arena *arena;
    const Prover *prover;
    const Model *model;
    Diags *diags;
    const Command *command;
} Linter;

static Situation *new_question(const Linter *linter)
{
    arena_reset(linter->arena);
    return situation_new(linter->arena, linter->prover, linter->command);
}

/* Adds the inputs that the question was about to the latest warning. */
static void hint_example(const Linter *linter, Situation *situation)
{
    Members members = {0};
    EACH (input, linter->command->input) {
        const Term *term = situation_known_input(situation, input);
        if (term && input != linter->command->subject_input)
            PUSH(linter->arena, members,
                 (Member){input->name, solver_value(situation->solver, term)});
    }
    if (members.count)
        diag_hint(linter->diags, "for example, an input with %s",
                  json_compact(linter->arena, value_object(linter->arena, members)));
}

static bool warn_if_dead(const Linter *linter, const Outcome *outcome, Outcomes near)
{
    Situation *situation = new_question(linter);
    const Formula *holds =
        situation_guard(situation, outcome, model_guard(linter->model, outcome)).is[TRUTH_TRUE];
    if (outcome->selector == SELECTOR_HELD && situation->subject)
        solver_require(situation->solver, situation->subject->exists);
    if (situation_excludes(situation, holds)) {
        diag_warning(linter->diags, outcome->span, "dead-guard",
                     "the guard of `%s` is dead: nothing that can be sent or stored satisfies it",
                     outcome->name);
        return true;
    }
    if (!situation_excludes(situation, situation_consults_after(situation, outcome, near)))
        return false;
    diag_warning(linter->diags, outcome->span, "shadowed-guard",
                 "`%s` is shadowed: earlier branches answer every request that would select it",
                 outcome->name);
    situation = new_question(linter);
    holds = situation_guard(situation, outcome, model_guard(linter->model, outcome)).is[TRUTH_TRUE];
    if (situation_solve(situation, holds) == SOLVE_WITNESS)
        hint_example(linter, situation);
    return true;
}

static bool reads_the_same_input(const Linter *linter, const Pred *left, const Pred *right)
{
    Paths first = {0};
    Paths second = {0};
    pred_collect_paths(linter->arena, left, &first);
    pred_collect_paths(linter->arena, right, &second);
    EACH (one, first)
        EACH (other, second)
            if ((*one)->root == ROOT_INPUT && path_equal(*one, *other))
                return true;
    return false;
}

/* Guards on unrelated inputs always overlap, and nobody needs telling. */
static Outcomes rivals_among(const Linter *linter, Outcomes earlier, const Outcome *outcome)
{
    const Model *model = linter->model;
    Outcomes rivals = {0};
    EACH (other, earlier)
        if (outcome->selector == SELECTOR_WHEN && (*other)->selector == SELECTOR_WHEN &&
            !model_answer_alike(model, *other, outcome) &&
            reads_the_same_input(linter, model_guard(model, *other)->when,
                                 model_guard(model, outcome)->when))
            PUSH(linter->arena, rivals, *other);
    return rivals;
}

static void warn_of_overlap(const Linter *linter, Outcomes earlier, const Outcome *outcome)
{
    const Guard *guard = model_guard(linter->model, outcome);
    Situation *situation = new_question(linter);
    Outcomes rivals = rivals_among(linter, earlier, outcome);
    if (rivals.count == 0)
        return;
    Formulas cases = {NEW_ARRAY(linter->arena, const Formula *, rivals.count), 0, rivals.count};
    EACH (rival, rivals)
        PUSH(linter->arena, cases,
             situation_guard(situation, *rival, model_guard(linter->model, *rival)).is[TRUTH_TRUE]);
    solver_require(situation->solver, situation_guard(situation, outcome, guard).is[TRUTH_TRUE]);
    if (situation_solve(situation, formula_any(situation->solver, cases)) != SOLVE_WITNESS)
        return;
    uint32_t first = 0;
    while (first + 1 < cases.count && !solver_holds(situation->solver, cases.items[first]))
        first++;
    diag_warning(linter->diags, outcome->span, "overlapping-guards",
                 "`%s` overlaps `%s`, which answers where both hold", outcome->name,
                 rivals.items[first]->name);
    hint_example(linter, situation);
}

static bool reads_an_optional(const Linter *linter, const Pred *pred)
{
    Paths paths = {0};
    pred_collect_paths(linter->arena, pred, &paths);
    EACH (path, paths) {
        if (type_is_optional((*path)->head_type))
            return true;
        EACH (segment, (*path)->segments)
            if (segment->kind == SEGMENT_ELEMENT || type_is_optional(segment->type))
                return true;
    }
    return false;
}

static void warn_if_unknown(const Linter *linter, const Outcome *outcome)
{
    const Guard *guard = model_guard(linter->model, outcome);
    Situation *situation = new_question(linter);
    if (outcome->selector != SELECTOR_WHEN || !reads_an_optional(linter, guard->when))
        return;
    Solver *solver = situation->solver;
    Truths truths = situation_guard(situation, outcome, guard);
    solver_require(solver, situation_consults(situation, outcome));
    if (situation_solve(situation, formula_not(solver, formula_or(solver, truths.is[TRUTH_TRUE],
                                                                  truths.is[TRUTH_FALSE]))) !=
        SOLVE_WITNESS)
        return;
    diag_warning(linter->diags, outcome->span, "unanswered-request",
                 "no branch answers a request for which the guard of `%s` is unknown, because it "
                 "reads an absent value",
                 outcome->name);
    hint_example(linter, situation);
}

static void warn_of_gap(const Linter *linter, Outcomes order)
{
    Situation *situation = new_question(linter);
    EACH (outcome, order) {
        if ((*outcome)->selector == SELECTOR_DEFAULT || (*outcome)->selector == SELECTOR_ROW_SET)
            return;
        if ((*outcome)->selector != SELECTOR_EXTERNAL)
            solver_require(situation->solver, situation_guard(situation, *outcome,
                                                              model_guard(linter->model, *outcome))
                                                  .is[TRUTH_FALSE]);
    }
    if (order.count == 0 ||
        situation_solve(situation, situation->subject ? situation->subject->exists
                                                      : formula_constant(true)) != SOLVE_WITNESS)
        return;
    diag_warning(linter->diags, linter->command->span, "unanswered-request",
                 "no branch of `%s` answers a request that none of its guards selects",
                 linter->command->name);
    hint_example(linter, situation);
}

static bool has_marker(const Command *command, Selector selector)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->selector == selector)
            return true;
    return false;
}

static bool warn_of_illegal_move(const Linter *linter, const Outcome *outcome)
{
    if (!outcome->transition || !outcome->instance_input ||
        has_marker(linter->command, SELECTOR_WRONG_STATE))
        return false;
    Situation *situation = new_question(linter);
    FreeRow *subject = situation_subject(situation, outcome);
    if (!subject)
        return false;
    Solver *solver = situation->solver;
    solver_require(solver, subject->exists);
    solver_require(
        solver,
        formula_not(solver, free_state_among(
                                subject, model_move(linter->model, outcome->transition)->from)));
    if (situation_solve(situation, situation_selects(situation, outcome)) != SOLVE_WITNESS)
        return false;
    const Value *state =
        solver_value(solver, free_slot(subject, &subject->entity->slots.items[SLOT_STATE]));
    diag_warning(linter->diags, outcome->span, "unanswered-request",
                 "no branch of `%s` answers for a row in `%s`, where `%s` does not start",
                 linter->command->name, state->text, outcome->transition->name);
    diag_hint(linter->diags, "add an outcome with `wrong_state: true`");
    return true;
}

static void warn_of_missing_row(const Linter *linter)
{
    Interp interp = {linter->arena, linter->model, CHOICES_USUAL};
    if (!linter->command->subject_input || interp_not_found(&interp, linter->command))
        return;
    diag_warning(linter->diags, linter->command->span, "unanswered-request",
                 "no branch of `%s` answers when `%s` names no row", linter->command->name,
                 linter->command->subject_input->name);
    diag_hint(linter->diags, "add an outcome with `unknown_instance: true`");
}

/* The row as the outcome leaves it, where what it writes is plain; other slots are unknown. */
static FreeRow *written_row(const Linter *linter, Situation *situation, const Outcome *outcome)
{
    const Entity *entity = outcome->entity;
    FreeRow row = {situation,
                   entity,
                   formula_constant(true),
                   NEW_ARRAY(linter->arena, const Term *, entity->slots.count),
                   {0}};
    EACH (write, model_effect(linter->model, outcome)->sets)
        row.slots[write->target->index] =
            write->source->kind == SOURCE_PATH && write->source->path->root == ROOT_SUBJECT
                ? NULL
                : situation_source(situation, write->source, write->target);
    EACH (slot, entity->slots)
        if (!row.slots[slot->index])
            row.slots[slot->index] = term_opaque(situation->solver, slot->type);
    return CLONE(linter->arena, FreeRow, &row);
}

static void warn_of_broken_invariant(const Linter *linter, const Outcome *outcome)
{
    if (!outcome->entity || model_effect(linter->model, outcome)->sets.count == 0)
        return;
    EACH (invariant, outcome->entity->invariants) {
        Situation *situation = new_question(linter);
        solver_require(situation->solver, situation_selects(situation, outcome));
        FreeRow *row = written_row(linter, situation, outcome);
        if (situation_solve(situation,
                            situation_pred(situation, *invariant, row).is[TRUTH_FALSE]) !=
            SOLVE_WITNESS)
            continue;
        diag_warning(linter->diags, outcome->span, "broken-invariant",
                     "`%s` accepts an input that breaks the invariant `%s` of `%s`", outcome->name,
                     pred_display(linter->arena, *invariant), outcome->entity->name);
        hint_example(linter, situation);
    }
}

/* The branches before this place whose guards may hold together with its own. */
static Outcomes near_branches(Arena *arena, Outcomes order, const Ranges *ranges, uint32_t place)
{
    Outcomes near = {0};
    for (uint32_t i = 0; i < place; i++)
        if (!ranges_are_apart(ranges[i], ranges[place]))
            PUSH(arena, near, order.items[i]);
    return near;
}

static void lint_command(const Linter *linter, Arena *lasting)
{
    Outcomes order =
        interp_selection_order(&(Interp){lasting, linter->model, CHOICES_USUAL}, linter->command);
    Ranges *ranges = NEW_ARRAY(lasting, Ranges, order.count);
    for (uint32_t place = 0; place < order.count; place++)
        ranges[place] = ranges_of(lasting, model_guard(linter->model, order.items[place])->when);
    ArenaMark mark = arena_mark(lasting);
    bool has_illegal_move = false;
    for (uint32_t place = 0; place < order.count; place++) {
        const Outcome *outcome = order.items[place];
        arena_rewind(lasting, mark);
        Outcomes near = near_branches(lasting, order, ranges, place);
        if (warn_if_dead(linter, outcome, near))
            continue;
        if (rivals_among(linter, near, outcome).count)
            warn_of_overlap(linter, (Outcomes){.items = order.items, .count = place}, outcome);
        warn_if_unknown(linter, outcome);
        warn_of_broken_invariant(linter, outcome);
        has_illegal_move = has_illegal_move || warn_of_illegal_move(linter, outcome);
    }
    warn_of_gap(linter, order);
    warn_of_missing_row(linter);
}

void prove_warnings(const Spec *spec, Diags *diags)
{
    Arena lasting = {0};
    Arena questions = {0};
    const Prover *prover = prover_of_fields(&lasting, spec);
    EACH (command, spec->commands)
        lint_command(&(Linter){&questions, prover, &prover->model, diags, *command}, &lasting);
    arena_free(&questions);
    arena_free(&lasting);
}
