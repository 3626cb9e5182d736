#include "synth/ladders.h"

#include "synth/order.h"

typedef struct Ladder {
    Fact fact;
    const Outcome *widest;
    const Pred *bound;
    bool is_placed;
} Ladder;

/* The guard's comparison of an input or a stored field with a number, if that is all it has. */
static const Pred *rung_of(const Guard *guard)
{
    const Pred *test = guard->when ? guard->when : guard->subject;
    if (!test || (guard->when && guard->subject) || guard->held.count ||
        guard->state_change != STATE_CHANGE_ANY || guard->related.count || guard->row_set)
        return NULL;
    return test->kind == PRED_COMPARE && comparison_is_ordering(test->comparison) &&
                   test->left.kind == OPERAND_PATH &&
                   test->left.path->root == (guard->when ? ROOT_INPUT : ROOT_ROW) &&
                   type_is_number(type_base(test->left.path->type)) &&
                   test->right.kind == OPERAND_LITERAL && test->right.literal->kind == VALUE_NUMBER
               ? test
               : NULL;
}

static Selector selector_of(const Pred *rung)
{
    return rung->left.path->root == ROOT_INPUT ? SELECTOR_WHEN : SELECTOR_HELD;
}

static bool takes_high_values(const Pred *rung)
{
    return comparison_holds(rung->comparison, 1);
}

static Hash ladder_key(const Pred *rung)
{
    Hash key = {0};
    hash_pair(&key, (uintptr_t)rung->left.path->head,
              rung->left.path->root << 1 | takes_high_values(rung));
    EACH (segment, rung->left.path->segments)
        segment_hash(&key, segment);
    return key;
}

static bool is_narrower(const Pred *rung, const Pred *other)
{
    int order = number_compare(rung->right.literal->number, other->right.literal->number);
    return takes_high_values(rung) ? order > 0 : order < 0;
}

static bool stays_narrower(const Fact *fact, const Model *model, Arena *arena)
{
    (void)arena;
    const Pred *widest = ((const Ladder *)fact)->bound;
    EACH (edit, model->patch) {
        const Pred *rung = edit->rule->kind == RULE_GUARD ? rung_of(edit->replacement) : NULL;
        if (!rung || !hash_equal(ladder_key(rung), ladder_key(widest)) ||
            !is_narrower(rung, widest))
            return false;
    }
    return true;
}

typedef struct Rung {
    const Pred *bound;
    Ladder *ladder;
} Rung;

/* One for each branch, and empty for a branch that is no rung. It records no read. */
static Rung *find_rungs(Work *work, Outcomes branches)
{
    Model model = {work->model.spec, work->model.patch, NULL};
    Rung *rungs = NEW_ARRAY(work->solving, Rung, branches.count);
    Map ladders = {0};
    for (uint32_t i = 0; i < branches.count; i++) {
        const Outcome *branch = branches.items[i];
        const Pred *bound = branch->is_refusal ? rung_of(model_guard(&model, branch)) : NULL;
        if (!bound || branch->selector != selector_of(bound))
            continue;
        Hash key = ladder_key(bound);
        Ladder *ladder = map_get_hash(&ladders, key);
        if (!ladder) {
            ladder = NEW(work_records(work) ? work->arena : work->solving, Ladder);
            map_put_hash(work->solving, &ladders, key, ladder);
        }
        if (!ladder->widest || is_narrower(ladder->bound, bound))
            *ladder = (Ladder){{stays_narrower}, branch, bound, false};
        rungs[i] = (Rung){bound, ladder};
    }
    return rungs;
}

static Outcomes without_narrower_rungs(Work *work, Outcomes branches)
{
    const Rung *rungs = find_rungs(work, branches);
    Outcomes kept = {0};
    for (uint32_t i = 0; i < branches.count; i++) {
        Ladder *ladder = rungs[i].ladder;
        if (ladder && !ladder->is_placed) {
            PUSH(work->scratch, kept, ladder->widest);
            ladder->is_placed = true;
        }
        if (ladder && is_narrower(rungs[i].bound, ladder->bound)) {
            uint32_t begun = work_begin_fact(work);
            model_guard(&work->model, branches.items[i]);
            work_end_fact(work, begun, &ladder->fact);
        } else if (!ladder || branches.items[i] != ladder->widest) {
            PUSH(work->scratch, kept, branches.items[i]);
        }
    }
    return kept;
}

Outcomes branches_to_pass(Work *work, const Command *command, const Outcome *outcome)
{
    const void *key = outcome ? (const void *)outcome : command;
    Outcomes *known = map_get(&work->to_pass, key);
    if (!known) {
        known = NEW(work->scratch, Outcomes);
        *known = without_narrower_rungs(work, earlier_branches(work, command, outcome));
        map_put(work->scratch, &work->to_pass, key, known);
    }
    return *known;
}
