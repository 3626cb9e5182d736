/* Proofs that no sequence of requests tells a mutant from the original.
 *
 * Each shows that one request to any store that the original can reach is answered alike and leaves
 * the same store. By induction every sequence then is, so facts about the original's rows suffice.
 */
#include "interp/interp.h"
#include "prove/situation.h"

typedef struct Claim {
    Arena *arena;
    const Prover *prover;
    const Model *original;
    const Model *mutant;
} Claim;

static Proof proved(const char *kind, const char *text)
{
    return (Proof){.kind = kind, .text = text};
}

static Situation *new_situation(const Claim *claim, const Command *command)
{
    Situation *situation = situation_new(claim->arena, claim->prover, command);
    situation->knows_origins = true;
    return situation;
}

static const Formula *disagree(Solver *solver, Truths left, Truths right)
{
    const Formula *forward = truths_differ(solver, left, right, SIDE_EITHER);
    return formula_or(solver, forward, truths_differ(solver, right, left, SIDE_EITHER));
}

static bool is_never_taken(const Claim *claim, const Outcome *outcome)
{
    Situation *situation = new_situation(claim, outcome->command);
    const Formula *is_taken = situation_selects(situation, outcome);
    FreeRow *subject = outcome->instance_input ? situation_subject(situation, outcome) : NULL;
    if (subject)
        solver_require(situation->solver, subject->exists);
    if (subject && outcome->transition)
        solver_require(
            situation->solver,
            free_state_among(subject, model_move(claim->original, outcome->transition)->from));
    return situation_excludes(situation, is_taken);
}

static bool reads_input_alone(const Command *command)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->instance_input ||
            ((*outcome)->selector > SELECTOR_WHEN && (*outcome)->selector != SELECTOR_EXTERNAL))
            return false;
    return true;
}

/* Past this branch, the request goes straight to one that answers alike. */
static const Formula *falls_to_the_same(const Claim *claim, Situation *situation,
                                        const Outcome *outcome)
{
    Solver *solver = situation->solver;
    Outcomes order = situation_order(situation, claim->original);
    bool is_plain = reads_input_alone(outcome->command);
    const Formula *is_passed = formula_constant(true);
    Formulas cases = {0};
    uint32_t place = 0;
    while (order.items[place] != outcome)
        place++;
    while (++place < order.count && outcome->selector != SELECTOR_EXTERNAL) {
        const Outcome *later = order.items[place];
        bool is_same_step =
            later->selector == outcome->selector && later->is_refusal && outcome->is_refusal;
        if (later->selector == SELECTOR_EXTERNAL || !(is_plain || is_same_step))
            break;
        Truths truths = situation_guard(situation, later, model_guard(claim->original, later));
        if (model_answer_alike(claim->original, outcome, later))
            PUSH(claim->arena, cases, formula_and(solver, is_passed, truths.is[TRUTH_TRUE]));
        is_passed = formula_and(solver, is_passed, truths.is[TRUTH_FALSE]);
    }
    return formula_any(solver, cases);
}

/* A set effect that makes a `move` passes over the rows that it cannot start from, unread. */
static bool selects_the_same_rows(const Claim *claim, const Outcome *outcome, const Entity *entity,
                                  const Transition *move, const Pred *before, const Pred *after)
{
    if (before == after)
        return true;
    if (!before || !after)
        return false;
    Situation *situation = new_situation(claim, outcome->command);
    FreeRow *row = situation_row(situation, entity);
    solver_require(situation->solver, row->exists);
    if (move)
        solver_require(situation->solver,
                       free_state_among(row, model_move(claim->original, move)->from));
    if (outcome->selector <= SELECTOR_EXTERNAL)
        solver_require(situation->solver, situation_consults(situation, outcome));
    Truths original = situation_pred(situation, before, row);
    return situation_excludes(
        situation, disagree(situation->solver, original, situation_pred(situation, after, row)));
}

static Proof prove_row_set(const Claim *claim, const Outcome *outcome, const RowSet *before,
                           const RowSet *after)
{
    if (before && after && before->test == after->test && before->comparison == after->comparison &&
        before->bound == after->bound &&
        selects_the_same_rows(claim, outcome, before->entity, NULL, before->where, after->where) &&
        selects_the_same_rows(claim, outcome, before->entity, NULL, before->forall, after->forall))
        return proved("same-rows",
                      "on every row that can exist, the edited selector gives the same result");
    return (Proof){0};
}

static Proof prove_guard(const Claim *claim, const Outcome *outcome)
{
    const Guard *before = model_guard(claim->original, outcome);
    const Guard *after = model_guard(claim->mutant, outcome);
    if (before->row_set != after->row_set && before->when == after->when) {
        Proof proof = prove_row_set(claim, outcome, before->row_set, after->row_set);
        if (proof.kind)
            return proof;
    }
    Situation *situation = new_situation(claim, outcome->command);
    Solver *solver = situation->solver;
    Truths original = situation_guard(situation, outcome, before);
    Truths mutant = situation_guard(situation, outcome, after);
    if (situation_excludes(situation, disagree(solver, original, mutant)))
        return proved("same-guard",
                      "the two guards agree on every input and every row that can exist");
    if (situation_excludes(situation, situation_consults(situation, outcome)))
        return proved("shadowed", "wherever the two guards differ, an earlier branch has already "
                                  "answered, or no such row can exist");
    const Formula *original_decides =
        formula_or(solver, original.is[TRUTH_TRUE], original.is[TRUTH_FALSE]);
    const Formula *both_decide =
        formula_and(solver, original_decides,
                    formula_or(solver, mutant.is[TRUTH_TRUE], mutant.is[TRUTH_FALSE]));
    const Formula *is_harmless =
        formula_and(solver, both_decide, falls_to_the_same(claim, situation, outcome));
    if (situation_excludes(situation, formula_not(solver, is_harmless)))
        return proved("same-answer", "wherever the two guards differ, a later branch gives the "
                                     "same answer under another name");
    return (Proof){0};
}

static Proof prove_order(const Claim *claim, const Command *command)
{
    Situation *situation = new_situation(claim, command);
    Solver *solver = situation->solver;
    Outcomes before = situation_order(situation, claim->original);
    Outcomes after = situation_order(situation, claim->mutant);
    uint32_t place = 0;
    while (place < before.count && before.items[place] == after.items[place])
        place++;
    if (place == before.count)
        return proved(
            "same-order",
            "the two branches are consulted in a fixed order, wherever they are declared");
    for (uint32_t i = place + 2; i < before.count; i++)
        if (before.items[i] != after.items[i])
            return (Proof){0};
    const Outcome *first = before.items[place];
    const Outcome *second = before.items[place + 1];
    Truths earlier = situation_guard(situation, first, model_guard(claim->original, first));
    Truths later = situation_guard(situation, second, model_guard(claim->original, second));
    solver_require(solver, situation_consults(situation, first));
    if (situation_excludes(situation, order_matters(solver, earlier, later)))
        return proved("disjoint-guards", "no request that gets this far selects both branches");
    if (model_answer_alike(claim->original, first, second) &&
        situation_excludes(
            situation,
            formula_not(solver, formula_and(solver, earlier.is[TRUTH_TRUE], later.is[TRUTH_TRUE]))))
        return proved("same-answer", "where both branches hold, they give the same answer");
    return (Proof){0};
}

static bool has_related_guard(const Command *command)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->selector == SELECTOR_RELATED || (*outcome)->selector == SELECTOR_ROW_SET)
            return true;
    return false;
}

/* Checks of the subject's state that come early, as they do beside other rows, are not modelled. */
static bool is_never_selected_in(const Claim *claim, const Outcome *outcome, States states)
{
    Situation *situation = new_situation(claim, outcome->command);
    FreeRow *subject = outcome->instance_input ? situation_subject(situation, outcome) : NULL;
    if (!subject || has_related_guard(outcome->command) ||
        model_guard(claim->original, outcome)->state_change != STATE_CHANGE_ANY)
        return false;
    solver_require(situation->solver, subject->exists);
    solver_require(situation->solver, free_state_among(subject, states));
    return situation_excludes(situation, situation_selects(situation, outcome));
}

static States states_outside(Arena *arena, States states, States left_out)
{
    States rest = {0};
    EACH (state, states)
        if (!states_contain(left_out, *state))
            PUSH(arena, rest, *state);
    return rest;
}

static Proof prove_move(const Claim *claim, const Transition *transition)
{
    const Move *before = model_move(claim->original, transition);
    const Move *after = model_move(claim->mutant, transition);
    States changed = before->to == after->to
                         ? states_outside(claim->arena, before->from, after->from)
                         : before->from;
    if (states_outside(claim->arena, after->from, before->from).count)
        return (Proof){0};
    EACH (outcome, transition->performers)
        if ((*outcome)->transition != transition || !is_never_selected_in(claim, *outcome, changed))
            return (Proof){0};
    return proved("unreachable-row", "no request selects the move for a row in that state");
}

static bool is_never_stuck(const Claim *claim, const Outcome *marker)
{
    Interp interp = {claim->arena, claim->original, CHOICES_USUAL};
    if (interp_not_found(&interp, marker->command) == marker)
        return false;
    EACH (outcome, marker->command->outcomes) {
        if (!(*outcome)->transition || !(*outcome)->instance_input)
            continue;
        States illegal = states_outside(claim->arena, (*outcome)->entity->states,
                                        model_move(claim->original, (*outcome)->transition)->from);
        if (!is_never_selected_in(claim, *outcome, illegal))
            return false;
    }
    return true;
}

typedef struct Comparing {
    Situation *situation;
    const Outcome *outcome;
    Formulas differences;
    bool is_beyond_us;
} Comparing;

/* With no source, a write keeps what the subject holds. */
static const Term *assigned_term(Comparing *comparing, const Assignment *assignment,
                                 const Field *target, bool is_write)
{
    if (assignment)
        return situation_source(comparing->situation, assignment->source, target);
    FreeRow *subject = is_write && comparing->outcome->instance_input
                           ? situation_subject(comparing->situation, comparing->outcome)
                           : NULL;
    bool is_known =
        subject && slot_is_always_written(comparing->situation->prover, subject->entity, target);
    return is_known ? free_slot(subject, target) : NULL;
}

static void compare_assignments(Comparing *comparing, Assignments before, Assignments after,
                                bool is_write)
{
    Solver *solver = comparing->situation->solver;
    EACH (added, after)
        comparing->is_beyond_us |= !assignments_find(before, added->target->name);
    EACH (old, before) {
        const Assignment *new = assignments_find(after, old->target->name);
        if (new &&new->source == old->source)
            continue;
        if (new &&new->source->kind == SOURCE_STRUCT && old->source->kind == SOURCE_STRUCT) {
            compare_assignments(comparing, old->source->members, new->source->members, false);
            continue;
        }
        const Term *left = assigned_term(comparing, old, old->target, is_write);
        const Term *right = assigned_term(comparing, new, old->target, is_write);
        comparing->is_beyond_us |= !left || !right;
        if (left && right)
            PUSH(comparing->situation->arena, comparing->differences,
                 formula_not(solver, formula_same(solver, left, right)));
    }
}

static void compare_effects(const Claim *claim, Comparing *comparing)
{
    const Outcome *outcome = comparing->outcome;
    const Effect *before = model_effect(claim->original, outcome);
    const Effect *after = model_effect(claim->mutant, outcome);
    compare_assignments(comparing, before->sets, after->sets, true);
    comparing->is_beyond_us |=
        before->into != after->into || before->affects.count != after->affects.count ||
        !selects_the_same_rows(claim, outcome, outcome->entity, outcome->transition,
                               before->instances, after->instances);
    for (uint32_t i = 0; !comparing->is_beyond_us && i < before->affects.count; i++) {
        const Affect *old = &before->affects.items[i];
        const Affect *new = &after->affects.items[i];
        compare_assignments(comparing, old->sets, new->sets, false);
        comparing->is_beyond_us |=
            old->transition != new->transition ||
            (old->each ? old->where != new->where
                       : !selects_the_same_rows(claim, outcome, old->entity, old->transition,
                                                old->where, new->where));
    }
}

static void compare_results(const Claim *claim, Comparing *comparing)
{
    const Result *before = model_result(claim->original, comparing->outcome);
    const Result *after = model_result(claim->mutant, comparing->outcome);
    comparing->is_beyond_us |=
        before->error != after->error || before->emits.count != after->emits.count;
    if (!comparing->is_beyond_us)
        compare_assignments(comparing, before->error_payload, after->error_payload, false);
    for (uint32_t i = 0; !comparing->is_beyond_us && i < before->emits.count; i++) {
        comparing->is_beyond_us |= before->emits.items[i].event != after->emits.items[i].event;
        if (!comparing->is_beyond_us)
            compare_assignments(comparing, before->emits.items[i].payload,
                                after->emits.items[i].payload, false);
    }
}

static Proof prove_consequence(const Claim *claim, const Outcome *outcome)
{
    if (outcome->selector == SELECTOR_WRONG_STATE ? is_never_stuck(claim, outcome)
                                                  : is_never_taken(claim, outcome))
        return proved("unreachable-branch", "no request is ever answered by this branch");
    Situation *situation = new_situation(claim, outcome->command);
    Comparing comparing = {.situation = situation, .outcome = outcome};
    compare_effects(claim, &comparing);
    compare_results(claim, &comparing);
    if (comparing.is_beyond_us)
        return (Proof){0};
    bool has_subject = outcome->instance_input || outcome->selector == SELECTOR_HELD;
    FreeRow *subject = has_subject ? situation_subject(situation, outcome) : NULL;
    if (subject)
        solver_require(situation->solver, subject->exists);
    if (subject && outcome->transition)
        solver_require(
            situation->solver,
            free_state_among(subject, model_move(claim->original, outcome->transition)->from));
    solver_require(situation->solver, situation_selects(situation, outcome));
    if (situation_excludes(situation, formula_any(situation->solver, comparing.differences)))
        return proved("same-value",
                      "whenever this branch answers, the old rule and the new give the same value");
    return (Proof){0};
}

static Truths filter_truths(Situation *situation, const Pred *filter, FreeRow *row)
{
    return situation_pred(situation, filter ? filter : pred_constant(true), row);
}

static Proof prove_filter(const Claim *claim, const View *view)
{
    Situation *situation = new_situation(claim, NULL);
    Solver *solver = situation->solver;
    FreeRow *row = situation_row(situation, view->source);
    Truths before = filter_truths(situation, model_filter(claim->original, view), row);
    Truths after = filter_truths(situation, model_filter(claim->mutant, view), row);
    solver_require(solver, row->exists);
    const Formula *is_lost = truths_differ(solver, before, after, SIDE_TRUE);
    if (situation_excludes(situation, formula_or(solver, is_lost,
                                                 truths_differ(solver, after, before, SIDE_TRUE))))
        return proved("same-rows", "the two filters show the same rows, of all that can exist");
    return (Proof){0};
}

/* An unwritten value is the implementation's choice, so two rows may differ there even so. */
static const Term *column_term(FreeRow *row, const Column *column)
{
    Situation *situation = row->situation;
    bool is_known = column->slot && !column->related.path &&
                    slot_is_always_written(situation->prover, row->entity, column->slot);
    return is_known ? free_slot(row, column->slot)
                    : term_variable(situation->solver, column->field.type, NULL, SPELL_LITERAL);
}

static Proof prove_ranking(const Claim *claim, const View *view)
{
    Situation *situation = new_situation(claim, NULL);
    Solver *solver = situation->solver;
    SortKeys before = model_ranking(claim->original, view);
    SortKeys after = model_ranking(claim->mutant, view);
    FreeRow *rows[2];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = situation_row(situation, view->source);
        solver_require(solver, rows[i]->exists);
        solver_require(
            solver,
            filter_truths(situation, model_filter(claim->original, view), rows[i]).is[TRUTH_TRUE]);
    }
    solver_require(solver, facts_of_two_rows(rows[0], rows[1]));
    const Field *identity = view->source->slots.items;
    const Term *first_identity = free_slot(rows[0], identity);
    solver_require(solver, formula_not(solver, formula_same(solver, first_identity,
                                                            free_slot(rows[1], identity))));
    for (uint32_t i = 0; i < before.count && i < after.count; i++) {
        const Column *column = &view->columns.items[before.items[i].index];
        const Term *first = column_term(rows[0], column);
        const Formula *ties = formula_same(solver, first, column_term(rows[1], column));
        if (before.items[i].descends == after.items[i].descends)
            solver_require(solver, ties);
        else if (situation_excludes(situation, formula_not(solver, ties)))
            return proved("settled-order",
                          "no two rows of the view tie on the earlier keys and differ in this one");
        else
            break;
    }
    return (Proof){0};
}

/* An escalation's fields have no source, and a context's event is delivered from outside. */
static bool comes_only_from_outcomes(const Claim *claim, const Event *event)
{
    EACH (binding, claim->original->spec->bindings) {
        if ((*binding)->event == event && (*binding)->context_authority)
            return false;
        EACH (policy, model_reaction(claim->original, *binding)->policies)
            if (policy->escalation == event)
                return false;
    }
    return model_emitters(claim->original, event).count > 0;
}

static bool is_literal_or_copied_input(const Assignment *assignment)
{
    const Source *source = assignment->source;
    return source->kind == SOURCE_LITERAL ||
           (source->kind == SOURCE_PATH && source->path->root == ROOT_INPUT &&
            source->path->type == assignment->target->type);
}

static bool reacts_alike_to(const Claim *claim, const Binding *binding, const Outcome *emitter,
                            Assignments payload)
{
    const Reaction *before = model_reaction(claim->original, binding);
    const Reaction *after = model_reaction(claim->mutant, binding);
    Situation *situation = new_situation(claim, emitter->command);
    Solver *solver = situation->solver;
    EACH (field, payload)
        if (is_literal_or_copied_input(field))
            situation_fix_event_field(situation, field->target,
                                      situation_source(situation, field->source, field->target));
    Comparing comparing = {.situation = situation, .outcome = emitter};
    compare_assignments(&comparing, before->mapping, after->mapping, false);
    Truths applies = filter_truths(situation, before->where, NULL);
    const Formula *differs =
        formula_and(solver, applies.is[TRUTH_TRUE], formula_any(solver, comparing.differences));
    if (before->where != after->where)
        differs =
            formula_or(solver, differs,
                       disagree(solver, applies, filter_truths(situation, after->where, NULL)));
    solver_require(solver, situation_selects(situation, emitter));
    return !comparing.is_beyond_us && situation_excludes(situation, differs);
}

/* The binding runs later than the command that emitted, so their `now` is not one instant. */
static bool reacts_alike(const Claim *claim, const Binding *binding)
{
    const Reaction *before = model_reaction(claim->original, binding);
    const Reaction *after = model_reaction(claim->mutant, binding);
    if (!binding->event || before->policies.items != after->policies.items ||
        before->policies.count != after->policies.count ||
        before->is_per_refusal != after->is_per_refusal ||
        (before->where && pred_reads_now(before->where)) ||
        (after->where && pred_reads_now(after->where)) ||
        !comes_only_from_outcomes(claim, binding->event))
        return false;
    Outcomes emitters = model_emitters(claim->original, binding->event);
    EACH (emitter, emitters)
        EACH (emit, model_result(claim->original, *emitter)->emits)
            if (emit->event == binding->event &&
                !reacts_alike_to(claim, binding, *emitter, emit->payload))
                return false;
    return true;
}

static Proof prove_reaction(const Claim *claim, const Binding *binding)
{
    const Reaction *before = model_reaction(claim->original, binding);
    const Reaction *after = model_reaction(claim->mutant, binding);
    bool always_accepts = before->where == after->where &&
                          before->mapping.items == after->mapping.items &&
                          binding->command->outcomes.count == 1;
    const Outcome *only = binding->command->outcomes.items[0];
    if (always_accepts && only->selector == SELECTOR_DEFAULT && !only->is_refusal &&
        only->action == ACTION_NONE)
        return proved("unreachable-branch", "the command that it invokes never fails");
    if (reacts_alike(claim, binding))
        return proved("same-value",
                      "for every event that a branch can emit, the binding sends the same request");
    return (Proof){0};
}

Proof prove_equivalent(Arena *arena, const Prover *prover, const Site *site)
{
    Proof named = prove_named(arena, prover, site);
    if (named.kind)
        return named;
    Model mutant = {prover->model.spec, site->patch, NULL};
    Claim claim = {arena, prover, &prover->model, &mutant};
    const Rule *rule = site->patch.items[0].rule;
    for (uint32_t i = 1; i < site->patch.count; i++)
        if (site->patch.items[i].rule->kind != RULE_ARRIVALS &&
            site->patch.items[i].rule->kind != RULE_EMITTERS)
            return (Proof){0};
    switch (rule->kind) {
    case RULE_GUARD:
        return prove_guard(&claim, rule->owner);
    case RULE_EFFECT:
    case RULE_RESULT:
        return prove_consequence(&claim, rule->owner);
    case RULE_BRANCHES:
        return prove_order(&claim, rule->owner);
    case RULE_MOVE:
        return prove_move(&claim, rule->owner);
    case RULE_FILTER:
        return prove_filter(&claim, rule->owner);
    case RULE_RANKING:
        return prove_ranking(&claim, rule->owner);
    case RULE_REACTION:
        return prove_reaction(&claim, rule->owner);
    case RULE_HOLDERS:
    case RULE_ARRIVALS:
    case RULE_EMITTERS:
        break;
    }
    return (Proof){0};
}
