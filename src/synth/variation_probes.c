/* A guard that lacks a condition looks complete from inside, so each branch is also taken with what
 * its guard leaves free set every way: each flag, variant and state, each Optional left out, each
 * compared number far from its bounds, and look-alike values equal. */
#include "synth/probes.h"

enum {
    LEAF_LIMIT = 32,
    LEAF_DEPTH_LIMIT = 3,
    VARIANT_LIMIT = 12,
    COMBINATION_LIMIT = 32,
    LOOK_ALIKE_LIMIT = 6,
    /* Kept fields take a request each, for each branch that addresses the row: one batch for each
     * branch, and further batches up to so many requests in all. */
    KEPT_FIELD_LIMIT = 4096,
    KEPT_FIELD_BATCH = 32,
    GUARD_LIMIT = 8, /* of the command's, those nearest to the branch supply bounds and literals */
    FAR_AWAY = 1000000,
};

typedef struct Varier {
    Work *work;
    Arena *arena;
    const Outcome *outcome;
    Preds comparisons; /* the leaves of the nearby guards */
    Paths leaves;
    Preds variations;
    bool may_break_invariant;
    bool shows_rows;
} Varier;

static const Pred *compare(Varier *varier, const Path *path, Comparison comparison, Operand right)
{
    Pred pred = {.kind = PRED_COMPARE,
                 .comparison = comparison,
                 .left = {.kind = OPERAND_PATH, .path = path},
                 .right = right};
    return CLONE(varier->arena, Pred, &pred);
}

static const Pred *equals(Varier *varier, const Path *path, const Value *literal)
{
    return compare(varier, path, CMP_EQ, (Operand){.kind = OPERAND_LITERAL, .literal = literal});
}

static void vary(Varier *varier, const Pred *variation)
{
    PUSH(varier->arena, varier->variations, variation);
}

static void add_leaves(Varier *varier, Path *path, unsigned depth)
{
    if (varier->leaves.count >= LEAF_LIMIT)
        return;
    PUSH(varier->arena, varier->leaves, path);
    const Type *type = type_base(path->type);
    if (type->kind != TYPE_STRUCT || depth == LEAF_DEPTH_LIMIT || type_is_optional(path->type))
        return;
    EACH (field, type->fields) {
        Path *member = CLONE(varier->arena, Path, path);
        UNSHARE(varier->arena, member->segments);
        PUSH(varier->arena, member->segments,
             (Segment){SEGMENT_MEMBER, field->name, field->index, NULL, field->type});
        member->type = field->type;
        add_leaves(varier, member, depth + 1);
    }
}

static void add_fields(Varier *varier, Root root, Fields fields, uint32_t first)
{
    for (uint32_t i = first; i < fields.count && varier->leaves.count < LEAF_LIMIT; i++)
        add_leaves(varier, path_of_field(varier->arena, root, &fields.items[i]), 0);
}

Values finite_values(Arena *arena, const Type *type)
{
    Values values = {0};
    type = type_base(type);
    if (type->kind == TYPE_BOOLEAN) {
        PUSH(arena, values, value_bool(false));
        PUSH(arena, values, value_bool(true));
    }
    for (uint32_t i = 0; type->kind == TYPE_ENUM && i < type->variants.count && i < VARIANT_LIMIT;
         i++)
        PUSH(arena, values, type->variants.items[i].value);
    return values;
}

static bool is_compared(const Varier *varier, const Path *path)
{
    EACH (leaf, varier->comparisons)
        if (path_equal((*leaf)->left.path, path))
            return true;
    return false;
}

/* A bound on one side only: the branch is taken far out on the other. */
static void vary_number(Varier *varier, const Path *path)
{
    const Value *least = NULL;
    const Value *greatest = NULL;
    EACH (leaf, varier->comparisons) {
        const Value *bound = (*leaf)->right.kind == OPERAND_LITERAL ? (*leaf)->right.literal : NULL;
        if ((*leaf)->kind != PRED_COMPARE || !comparison_is_ordering((*leaf)->comparison) ||
            !bound || bound->kind != VALUE_NUMBER || !path_equal((*leaf)->left.path, path))
            continue;
        least = !least || value_compare(bound, least) < 0 ? bound : least;
        greatest = !greatest || value_compare(bound, greatest) > 0 ? bound : greatest;
    }
    Number far;
    if (least && number_subtract(least->number, number_of(FAR_AWAY), &far))
        vary(varier,
             compare(varier, path, CMP_LE, (Operand){.literal = value_number(varier->arena, far)}));
    if (greatest && number_add(greatest->number, number_of(FAR_AWAY), &far))
        vary(varier,
             compare(varier, path, CMP_GE, (Operand){.literal = value_number(varier->arena, far)}));
}

/* A text that means something in one place may mean something in its look-alikes. */
static void vary_text(Varier *varier, const Path *path)
{
    EACH (leaf, varier->comparisons)
        if ((*leaf)->kind == PRED_COMPARE && (*leaf)->right.kind == OPERAND_LITERAL &&
            (*leaf)->left.path->type == path->type && !is_compared(varier, path)) {
            vary(varier, equals(varier, path, (*leaf)->right.literal));
            return;
        }
}

static const Pred *is_defined(Varier *varier, const Path *path)
{
    Pred defined = {.kind = PRED_DEFINED, .left = {.kind = OPERAND_PATH, .path = path}};
    return CLONE(varier->arena, Pred, &defined);
}

static void vary_leaf(Varier *varier, const Path *path)
{
    if (type_is_optional(path->type)) {
        vary(varier, is_defined(varier, path));
        vary(varier, pred_not(varier->arena, is_defined(varier, path)));
    }
    Values values = finite_values(varier->arena, path->type);
    for (uint32_t i = 0; values.count > 1 && i < values.count; i++)
        vary(varier, equals(varier, path, values.items[i]));
    const Type *base = type_base(path->type);
    if (type_is_number(base) && path->root == ROOT_INPUT)
        vary_number(varier, path);
    if (base->kind == TYPE_STRING && path->type != base)
        vary_text(varier, path);
}

/* Only among named types: two plain numbers or texts are seldom meant to be compared. */
static void vary_look_alikes(Varier *varier)
{
    unsigned count = 0;
    EACH (left, varier->leaves)
        for (const Path **right = left + 1; right < varier->leaves.items + varier->leaves.count;
             right++)
            if ((*left)->type == (*right)->type && (*left)->type->kind == TYPE_NEWTYPE &&
                (*left)->segments.count + (*right)->segments.count == 0 &&
                type_base((*left)->type)->kind != TYPE_STRUCT && count++ < LOOK_ALIKE_LIMIT)
                vary(varier, compare(varier, *left, CMP_EQ,
                                     (Operand){.kind = OPERAND_PATH, .path = *right}));
}

static Preds finite_cases(Varier *varier, const Path *path)
{
    Values values = finite_values(varier->arena, path->type);
    Preds cases = {0};
    EACH (value, values)
        PUSH(varier->arena, cases, equals(varier, path, *value));
    return cases;
}

static Preds compared_finite_cases(Varier *varier, const Path *path)
{
    return is_compared(varier, path) ? finite_cases(varier, path) : (Preds){0};
}

/* What the guards tell apart by name: variants, or presence, or the literals of `==` and `!=`. */
static Preds named_cases(Varier *varier, const Path *path)
{
    Preds cases = compared_finite_cases(varier, path);
    if (cases.count)
        return cases;
    EACH (each, varier->comparisons) {
        const Pred *leaf = *each;
        if (!path_equal(leaf->left.path, path))
            continue;
        if (leaf->kind == PRED_DEFINED) {
            cases.count = 0;
            PUSH(varier->arena, cases, leaf);
            PUSH(varier->arena, cases, pred_not(varier->arena, leaf));
            return cases;
        }
        bool is_new = leaf->kind == PRED_COMPARE && leaf->right.kind == OPERAND_LITERAL &&
                      !comparison_is_ordering(leaf->comparison);
        EACH (known, cases)
            is_new = is_new && !value_equal((*known)->right.literal, leaf->right.literal);
        if (is_new)
            PUSH(varier->arena, cases, equals(varier, path, leaf->right.literal));
    }
    return cases;
}

/* Every combination of the inputs' cases. False if there are too many. */
static bool vary_combinations(Varier *varier, Preds (*cases_of)(Varier *, const Path *))
{
    LIST(Preds) combinations = {0};
    PUSH(varier->arena, combinations, (Preds){0});
    EACH (leaf, varier->leaves) {
        Preds cases = cases_of(varier, *leaf);
        if (cases.count < 2)
            continue;
        if (combinations.count * cases.count > COMBINATION_LIMIT)
            return false;
        uint32_t shorter = combinations.count;
        for (uint32_t choice = cases.count; choice-- > 0;)
            for (uint32_t i = 0; i < shorter; i++) {
                Preds longer = combinations.items[i];
                UNSHARE(varier->arena, longer);
                PUSH(varier->arena, longer, cases.items[choice]);
                if (choice)
                    PUSH(varier->arena, combinations, longer);
                else
                    combinations.items[i] = longer;
            }
    }
    EACH (combination, combinations)
        if (combination->count > 1)
            vary(varier, pred_connective(varier->arena, PRED_ALL, *combination));
    return true;
}

static bool guards_read_finite_inputs(const Varier *varier)
{
    EACH (leaf, varier->comparisons) {
        TypeKind kind = type_base((*leaf)->left.path->type)->kind;
        if (kind == TYPE_BOOLEAN || kind == TYPE_ENUM)
            return true;
    }
    return false;
}

/* From the guards of one kind that are at most `reach` branches away. */
static void collect_comparisons(Varier *varier, Selector selector, uint32_t reach)
{
    Outcomes outcomes = varier->outcome->command->outcomes;
    uint32_t place = varier->outcome->index - outcomes.items[0]->index;
    bool is_held = selector == SELECTOR_HELD;
    varier->comparisons = (Preds){0};
    for (uint32_t i = place > reach ? place - reach : 0; i < outcomes.count && i <= place + reach;
         i++) {
        if (outcomes.items[i]->selector != selector)
            continue;
        const Guard *guard = model_guard(&varier->work->model, outcomes.items[i]);
        const Pred *pred = is_held ? guard->subject : guard->when;
        Preds nodes = {0};
        if (pred)
            pred_collect(varier->arena, pred, &nodes);
        EACH (node, nodes)
            if ((*node)->left.kind == OPERAND_PATH && (*node)->left.path &&
                (*node)->left.path->root == (is_held ? ROOT_ROW : ROOT_INPUT))
                PUSH(varier->arena, varier->comparisons, *node);
    }
}

/* No bound is in sight, so these are the values that most bounds lie between. */
static void vary_unbounded(Varier *varier, const Path *path)
{
    static const struct {
        Comparison comparison;
        int64_t bound;
    } sides[] = {{CMP_LE, -FAR_AWAY}, {CMP_LE, 0}, {CMP_LE, 1}, {CMP_GE, FAR_AWAY}};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        vary(varier, compare(varier, path, sides[i].comparison,
                             (Operand){.literal = value_integer(varier->arena, sides[i].bound)}));
}

Preds variations_of(Work *work, Root root, Fields fields, uint32_t first)
{
    Varier varier = {.work = work, .arena = work->scratch};
    add_fields(&varier, root, fields, first);
    EACH (leaf, varier.leaves) {
        vary_leaf(&varier, *leaf);
        if (type_is_number(type_base((*leaf)->type)))
            vary_unbounded(&varier, *leaf);
    }
    return varier.variations;
}

static void drop_seen(Varier *varier, const Script *script, const Sent *sent, const Row *row)
{
    Interp interp = {varier->arena, &script->work->model, CHOICES_TRACKED};
    Env env = interp_env(&interp, sent->before, &sent->request, varier->outcome);
    env.row = row ? row : env.row;
    variations_drop_seen(&varier->variations, &env);
}

static const Formula *some_variation_holds(Terms *terms, const Goal *goal)
{
    const Varier *varier = goal->data;
    Solver *solver = terms_solver(terms);
    const TermScope *scope = goal->other_count ? terms_other_scope(terms, 0) : terms_scope(terms);
    const Formula *some = formula_any(solver, variations_open(terms, varier->variations, scope));
    const Guard *guard = model_guard(&varier->work->model, varier->outcome);
    if (guard->when)
        some = formula_and(solver, some, formula_pred(solver, guard->when, scope, TRUTH_TRUE));
    return goal->other_count
               ? formula_and(solver, some,
                             formula_pred(solver, guard->row_set->where, scope, TRUTH_TRUE))
               : some;
}

/* True if what remains would break an invariant. */
static bool send_variations(Script *script, Varier *varier, const Entity *matched)
{
    for (const Sent *sent = script->sent; sent && !matched && !varier->shows_rows;
         sent = sent->earlier)
        if (sent->is_observed && sent->answer.outcome == varier->outcome)
            drop_seen(varier, script, sent, NULL);
    Goal goal = goal_of_outcome(varier->outcome);
    goal.condition = some_variation_holds;
    goal.data = varier;
    goal.is_speculative = true;
    goal.others = matched;
    goal.other_count = matched != NULL;
    goal.may_break_invariant = varier->may_break_invariant;
    Reached reached = {0};
    while (varier->variations.count && goal_reach(script, &goal, &reached)) {
        uint32_t before = varier->variations.count;
        drop_seen(varier, script, reached.after.sent, matched ? reached.others.items[0] : NULL);
        if (varier->variations.count == before)
            return false;
        reached.others = (Rows){0};
        observe_reached(script, &reached, varier->shows_rows ? DEPTH_ROWS : DEPTH_WRITES);
    }
    return varier->variations.count && reached.needs_broken_invariant;
}

const Field *input_named_like(const Command *command, const Field *slot)
{
    const Field *input = fields_find(command->input, slot->name);
    TypeKind kind = type_base(slot->type)->kind;
    bool is_scalar = kind < TYPE_JSON || kind == TYPE_ENUM;
    return input && is_scalar && type_required(input->type) == type_required(slot->type) ? input
                                                                                         : NULL;
}

static void vary_row(Script *script, const Outcome *outcome, const Entity *entity, bool is_matched)
{
    Varier varier = {.work = script->work, .arena = script->work->scratch, .outcome = outcome};
    add_fields(&varier, ROOT_ROW, entity->slots, SLOT_STATE);
    EACH (leaf, varier.leaves) {
        if ((*leaf)->segments.count)
            continue;
        vary_leaf(&varier, *leaf);
        const Field *input =
            input_named_like(outcome->command, &entity->slots.items[(*leaf)->index]);
        if (input && is_matched)
            vary(&varier,
                 compare(&varier, *leaf, CMP_NE,
                         (Operand){.kind = OPERAND_PATH,
                                   .path = path_of_field(varier.arena, ROOT_INPUT, input)}));
    }
    send_variations(script, &varier, is_matched ? entity : NULL);
}

/* A refusal that names some variants of a stored field may have lost one. */
static void vary_guarded_fields(Script *script, const Outcome *outcome)
{
    Varier varier = {.work = script->work, .arena = script->work->scratch, .outcome = outcome};
    if (outcome->entity != outcome->command->subject_entity)
        return;
    collect_comparisons(&varier, SELECTOR_HELD, GUARD_LIMIT);
    if (varier.comparisons.count)
        add_fields(&varier, ROOT_ROW, outcome->entity->slots, SLOT_FIRST_FIELD);
    EACH (leaf, varier.leaves) {
        Preds cases = compared_finite_cases(&varier, *leaf);
        for (uint32_t i = 0; cases.count > 2 && i < cases.count; i++)
            vary(&varier, cases.items[i]);
    }
    send_variations(script, &varier, NULL);
}

bool probe_variations(Script *script, const Outcome *outcome, bool may_break_invariant)
{
    if (outcome->selector > SELECTOR_ROW_SET ||
        route_sender(script->work, outcome->command).is_system)
        return false;
    Varier varier = {.work = script->work, .arena = script->work->scratch, .outcome = outcome};
    varier.may_break_invariant = may_break_invariant;
    collect_comparisons(&varier, SELECTOR_WHEN, GUARD_LIMIT);
    add_fields(&varier, ROOT_INPUT, outcome->command->input, 0);
    if (outcome->selector == SELECTOR_DEFAULT || outcome->selector == SELECTOR_WHEN ||
        !outcome->is_refusal) {
        if (guards_read_finite_inputs(&varier) && !vary_combinations(&varier, finite_cases))
            vary_combinations(&varier, compared_finite_cases);
        EACH (leaf, varier.leaves)
            vary_leaf(&varier, *leaf);
    }
    if (outcome->selector == SELECTOR_WHEN) {
        vary_look_alikes(&varier);
        collect_comparisons(&varier, SELECTOR_WHEN, 0);
        vary_combinations(&varier, named_cases);
    }
    bool breaks_invariant = send_variations(script, &varier, NULL);
    const Guard *guard = model_guard(&script->work->model, outcome);
    if (guard->subject && !may_break_invariant)
        vary_row(script, outcome, outcome->command->subject_entity, false);
    else if (outcome->instance_input && !outcome->is_refusal && !may_break_invariant)
        vary_guarded_fields(script, outcome);
    return breaks_invariant;
}

static uint32_t kept_field_batches(const EntityEntry *entry)
{
    return 1 + KEPT_FIELD_LIMIT / KEPT_FIELD_BATCH / (entry->addressers.count + 1);
}

/* A batch leaves out what the requests of the earlier ones have shown. */
static void send_in_batches(Script *script, Varier *varier, uint32_t batches)
{
    for (Preds rest = varier->variations; rest.count && batches; batches--) {
        uint32_t count = rest.count < KEPT_FIELD_BATCH ? rest.count : KEPT_FIELD_BATCH;
        const Sent *earlier = script->sent;
        varier->variations = (Preds){rest.items, count, count};
        send_variations(script, varier, NULL);
        varier->variations = (Preds){rest.items + count, rest.count - count, 0};
        for (const Sent *sent = script->sent; sent != earlier; sent = sent->earlier)
            if (sent->is_observed)
                drop_seen(varier, script, sent, NULL);
        rest = varier->variations;
    }
}

void probe_kept_fields(Script *script, const Outcome *outcome, const Sent *witness)
{
    if (!witness->answer.subject_before ||
        (outcome->action != ACTION_MOVES && outcome->action != ACTION_UPDATES))
        return;
    Work *work = script->work;
    const Entity *entity = outcome->entity;
    Varier varier = {.work = work, .arena = work->scratch, .outcome = outcome, .shows_rows = true};
    EACH (slot, entity->slots) {
        if (!type_is_optional(slot->type) || !entity->writers[slot->index].count ||
            !work->catalog->entities[entity->index].is_shown[slot->index] ||
            assignments_find(model_effect(&work->model, outcome)->sets, slot->name))
            continue;
        vary(&varier, is_defined(&varier, path_of_field(varier.arena, ROOT_ROW, slot)));
    }
    drop_seen(&varier, script, witness, NULL);
    send_in_batches(script, &varier, kept_field_batches(&work->catalog->entities[entity->index]));
}

/* The row that the set matches has parents of its own, and not those of the request. */
static const Formula *row_is_matched(Terms *terms, const Goal *goal)
{
    return formula_pred(terms_solver(terms), goal->data, terms_other_scope(terms, 0), TRUTH_TRUE);
}

static void probe_unrelated_row(Script *script, const Outcome *outcome, const RowSet *set)
{
    Goal goal = goal_of_outcome(outcome);
    goal.others = set->entity;
    goal.other_count = 1;
    goal.condition = row_is_matched;
    goal.data = set->where;
    goal.wants_fresh_rows = goal.wants_own_parents = true;
    Reached reached;
    if (entity_has_parents(script->work, set->entity) && goal_reach(script, &goal, &reached))
        observe_reached(script, &reached, DEPTH_WRITES);
}

void probe_matched_rows(Script *script, const Outcome *outcome)
{
    if (outcome->selector != SELECTOR_ROW_SET)
        return;
    const RowSet *set = model_guard(&script->work->model, outcome)->row_set;
    if (set->test == ROW_SET_FORALL || !comparison_holds(set->comparison, 1))
        return;
    vary_row(script, outcome, set->entity, true);
    probe_unrelated_row(script, outcome, set);
}
