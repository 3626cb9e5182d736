/* The three proofs that the `ess` report has members for (A33 to A39). */
#include "model/print.h"
#include "prove/situation.h"

static bool is_impossible(Arena *arena, const Prover *prover, const Outcome *outcome, Guard guard)
{
    ArenaMark mark = arena_mark(arena);
    Situation *situation = situation_new(arena, prover, outcome->command);
    bool is_excluded =
        situation_excludes(situation, situation_guard(situation, outcome, &guard).is[TRUTH_TRUE]);
    arena_rewind(arena, mark);
    return is_excluded;
}

static const Pred *conjunction(Arena *arena, const Pred *left, const Pred *right)
{
    Preds parts = {0};
    PUSH(arena, parts, left);
    PUSH(arena, parts, right);
    return pred_connective(arena, PRED_ALL, parts);
}

static Proof dead_guard(Arena *arena, const Pred *guard, const char *kind)
{
    const char *display = pred_display(arena, guard);
    return (Proof){.kind = kind,
                   .text = arena_format(arena, "no input satisfies `%s`", display),
                   .unsatisfiable_guard = display};
}

/* The guards that A34 decides. */
static bool has_only_equalities(Arena *arena, const Pred *guard)
{
    Preds nodes = {0};
    pred_collect(arena, guard, &nodes);
    EACH (node, nodes) {
        const Pred *pred = *node;
        bool is_equality = pred->kind == PRED_COMPARE &&
                           !comparison_is_ordering(pred->comparison) &&
                           pred->right.kind == OPERAND_LITERAL;
        if (pred->kind >= PRED_TEXT || (pred->kind == PRED_COMPARE && !is_equality))
            return false;
    }
    return true;
}

static Proof prove_dead_guard(Arena *arena, const Prover *prover, const Outcome *outcome,
                              const Guard *mutated)
{
    const Guard *original = model_guard(&prover->model, outcome);
    Guard now = {.when = mutated->when};
    Guard then = {.when = original->when};
    if (!mutated->when || !original->when)
        return (Proof){0};
    if (now.when != then.when && is_impossible(arena, prover, outcome, now)) {
        Proof proof = dead_guard(arena, now.when, "dead-guard");
        proof.yields_to_a_catch = !has_only_equalities(arena, now.when);
        return is_impossible(arena, prover, outcome, then) ? (Proof){0} : proof;
    }
    now.subject = mutated->subject;
    then.subject = original->subject;
    if (now.subject && is_impossible(arena, prover, outcome, now) &&
        !is_impossible(arena, prover, outcome, then))
        return dead_guard(arena, conjunction(arena, now.when, now.subject), "dead-guard");
    return (Proof){0};
}

/* Where the order of two guards matters: one holds, and the other is not false. */
const Formula *order_matters(Solver *solver, Truths first, Truths second)
{
    const Formula *first_holds =
        formula_and(solver, first.is[TRUTH_TRUE], formula_not(solver, second.is[TRUTH_FALSE]));
    return formula_or(
        solver, first_holds,
        formula_and(solver, second.is[TRUTH_TRUE], formula_not(solver, first.is[TRUTH_FALSE])));
}

static void add_conjuncts(Arena *arena, const Pred *pred, Preds *conjuncts)
{
    if (pred->kind != PRED_ALL)
        PUSH(arena, *conjuncts, pred);
    else
        EACH (child, pred->children)
            add_conjuncts(arena, *child, conjuncts);
}

/* The conjuncts of both guards, less each one that the contradiction can do without. */
static const Pred *deciding_part(Arena *arena, const Prover *prover, const Outcome *outcome,
                                 const Pred *both)
{
    Preds kept = {0};
    add_conjuncts(arena, both, &kept);
    for (uint32_t i = kept.count; kept.count > 2 && i-- > 0;) {
        Preds fewer = {0};
        for (uint32_t j = 0; j < kept.count; j++)
            if (j != i)
                PUSH(arena, fewer, kept.items[j]);
        if (is_impossible(arena, prover, outcome,
                          (Guard){.when = pred_connective(arena, PRED_ALL, fewer)}))
            kept = fewer;
    }
    return pred_connective(arena, PRED_ALL, kept);
}

static const char *identical_answer(Arena *arena, const Model *model, const Outcome *outcome)
{
    const Result *result = model_result(model, outcome);
    Text text = {.arena = arena};
    if (!result->error) {
        text_add(&text, outcome->returns ? "accept and return the same response" : "accept");
    } else if (result->error_payload.count == 0) {
        text_format(&text, "refuse with `%s` and no payload", result->error->name);
    } else {
        Strings fields = {0};
        EACH (field, result->error_payload)
            PUSH(arena, fields, field->target->name);
        text_format(&text, "refuse with `%s` and the same payload (`%s`)", result->error->name,
                    strings_join(arena, fields, "`, `"));
    }
    text_add(&text, "; neither changes state, sets or emits anything");
    return text_string(&text);
}

typedef struct Taker {
    const Outcome *outcome;
    const Formula *holds;
    bool is_needed;
} Taker;

/* The earlier branches that between them take the whole overlap; none if some of it remains. */
static Names overlap_takers(Situation *situation, const Site *site)
{
    const Model *model = &situation->prover->model;
    LIST(Taker) takers = {0};
    Outcomes order = situation_order(situation, model);
    for (uint32_t i = 0; order.items[i] != site->outcome && order.items[i] != site->second; i++) {
        const Outcome *earlier = order.items[i];
        if (earlier->selector == SELECTOR_WHEN)
            PUSH(
                situation->arena, takers,
                (Taker){
                    earlier,
                    situation_guard(situation, earlier, model_guard(model, earlier)).is[TRUTH_TRUE],
                    false});
    }
    size_t mark = solver_mark(situation->solver);
    EACH (taker, takers)
        solver_require(situation->solver, formula_not(situation->solver, taker->holds));
    if (takers.count == 0 || solver_solve(situation->solver) != SOLVE_NONE)
        return (Names){0};
    solver_rewind(situation->solver, mark);
    Names names = {0};
    EACH (taker, takers) {
        mark = solver_mark(situation->solver);
        bool takes_some = !situation_excludes(situation, taker->holds);
        solver_rewind(situation->solver, mark);
        solver_require(situation->solver, formula_not(situation->solver, taker->holds));
        if (takes_some)
            PUSH(situation->arena, names, taker->outcome->name);
    }
    return names;
}

static Proof prove_swap(Arena *arena, const Prover *prover, const Site *site)
{
    const Model *model = &prover->model;
    const Guard *first = model_guard(model, site->outcome);
    const Guard *second = model_guard(model, site->second);
    Situation *situation = situation_new(arena, prover, site->outcome->command);
    Truths first_truths = situation_guard(situation, site->outcome, first);
    const Formula *matters = order_matters(situation->solver, first_truths,
                                           situation_guard(situation, site->second, second));
    Proof proof = {0};
    if (situation_excludes(situation, matters)) {
        const Pred *both = conjunction(arena, first->when, second->when);
        proof =
            dead_guard(arena, deciding_part(arena, prover, site->outcome, both), "disjoint-guards");
    } else if (site->outcome->instance_input == site->second->instance_input) {
        proof.overlap_taken_by = overlap_takers(situation, site);
    }
    if (model_answer_alike(model, site->outcome, site->second))
        proof.identical_answer = identical_answer(arena, model, site->outcome);
    if (!proof.kind && proof.identical_answer) {
        proof.kind = "identical-answer";
        proof.text = arena_format(arena, "both branches %s", proof.identical_answer);
    } else if (!proof.kind && proof.overlap_taken_by.count) {
        proof.kind = "overlap-taken";
        proof.text = arena_format(arena, "every input both branches select is taken first by `%s`",
                                  strings_join(arena, proof.overlap_taken_by, "`, `"));
    }
    return proof;
}

Proof prove_named(Arena *arena, const Prover *prover, const Site *site)
{
    Edit edit = site->patch.items[0];
    if (edit.rule->kind == RULE_GUARD)
        return prove_dead_guard(arena, prover, edit.rule->owner, edit.replacement);
    if (edit.rule->kind == RULE_BRANCHES && site->outcome->selector == SELECTOR_WHEN &&
        site->second->selector == SELECTOR_WHEN && site->class->is_default)
        return prove_swap(arena, prover, site);
    return (Proof){0};
}
