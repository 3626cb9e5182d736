#include "synth/near_miss.h"

#include "base/instant.h"

enum { LISTED_VALUE_LIMIT = 16, DECIMAL_STEP_PLACES = 2 };

typedef struct Finder {
    Arena *arena;
    const Pred *root;
    NearMisses found;
} Finder;

static void add(Finder *finder, const Pred *node, const Pred *replacement, Side side)
{
    bool is_on_the_clock = node->kind == PRED_COMPARE && replacement->kind == PRED_COMPARE &&
                           node->right.kind == OPERAND_NOW;
    PUSH(finder->arena, finder->found,
         (NearMiss){pred_replace(finder->arena, finder->root, node, replacement), side,
                    is_on_the_clock ? node : NULL});
}

static const Value *shifted_literal(Arena *arena, const Value *literal, TypeKind kind,
                                    int direction)
{
    Number number;
    if (kind == TYPE_TIMESTAMP) {
        Text text = {.arena = arena};
        return literal->kind == VALUE_TEXT &&
                       instant_parse(literal->text, literal->length, &number) &&
                       number_add(number, number_of(direction), &number) &&
                       instant_print(&text, number)
                   ? value_text(arena, text_string(&text))
                   : NULL;
    }
    if (literal->kind != VALUE_NUMBER)
        return NULL;
    unsigned places = literal->number.scale < DECIMAL_STEP_PLACES ? DECIMAL_STEP_PLACES
                                                                  : literal->number.scale + 1U;
    Number step = kind == TYPE_INTEGER ? number_of(direction) : number_scaled(direction, places);
    return number_add(literal->number, step, &number) ? value_number(arena, number) : NULL;
}

/* Moves the right side by the type's smallest telling step. */
static bool shift_right(Arena *arena, Pred *pred, int direction)
{
    const Type *type = operand_type(&pred->left);
    TypeKind kind = type ? type_base(type)->kind : TYPE_JSON;
    Operand *right = &pred->right;
    if (right->kind == OPERAND_LITERAL)
        return (right->literal = shifted_literal(arena, right->literal, kind, direction)) != NULL;
    if (right->kind == OPERAND_EXPR || (kind != TYPE_INTEGER && kind != TYPE_TIMESTAMP) ||
        operand_type(right)->kind != kind)
        return false;
    right->kind = right->kind == OPERAND_NOW ? OPERAND_NOW : OPERAND_OFFSET;
    right->offset += direction;
    right->unit = kind == TYPE_TIMESTAMP ? 's' : 0;
    return true;
}

/* The boundary itself, and the value next to it on the other side. */
static void add_boundaries(Finder *finder, const Pred *node)
{
    Pred *toggled = CLONE(finder->arena, Pred, node);
    toggled->comparison = comparison_toggled(node->comparison);
    add(finder, node, toggled, SIDE_EITHER);
    Pred *shifted = CLONE(finder->arena, Pred, node);
    bool leaves_upward = node->comparison == CMP_GT || node->comparison == CMP_LE;
    if (shift_right(finder->arena, shifted, leaves_upward ? 1 : -1))
        add(finder, node, shifted, SIDE_EITHER);
}

static void add_dropped_values(Finder *finder, const Pred *node)
{
    for (uint32_t i = 0; node->values.count > 1 && i < node->values.count && i < LISTED_VALUE_LIMIT;
         i++) {
        Pred *fewer = CLONE(finder->arena, Pred, node);
        UNSHARE(finder->arena, fewer->values);
        fewer->values.items[i] = fewer->values.items[--fewer->values.count];
        add(finder, node, fewer, SIDE_EITHER);
    }
}

static void add_both_sides(Finder *finder, const Pred *node, Pred changed)
{
    const Pred *replacement = CLONE(finder->arena, Pred, &changed);
    add(finder, node, replacement, SIDE_TRUE);
    add(finder, node, replacement, SIDE_FALSE);
}

static void add_text_tests(Finder *finder, const Pred *node)
{
    for (TextTest test = TEXT_STARTS_WITH; node->text_test != TEXT_EQUALS && test <= TEXT_CONTAINS;
         test++) {
        Pred other = *node;
        other.text_test = test;
        if (test != node->text_test)
            add_both_sides(finder, node, other);
    }
    Pred folded = *node;
    folded.folds_case = !node->folds_case;
    if (node->text_test == TEXT_EQUALS)
        add_both_sides(finder, node, folded);
    Pred trimmed = *node;
    trimmed.trims = false;
    if (node->trims)
        add_both_sides(finder, node, trimmed);
}

static void add_window_edges(Finder *finder, const Pred *node)
{
    enum { MINUTES_A_DAY = 24 * 60, DAYS_A_WEEK = 7 };
    for (int step = -1; step <= 1; step += 2) {
        Pred *start = CLONE(finder->arena, Pred, node);
        Pred *end = CLONE(finder->arena, Pred, node);
        start->window.from = (uint16_t)(node->window.from + step);
        end->window.to = (uint16_t)(node->window.to + step);
        if (start->window.from < MINUTES_A_DAY && start->window.from != node->window.to)
            add(finder, node, start, SIDE_EITHER);
        if (end->window.to <= MINUTES_A_DAY && end->window.to != node->window.from)
            add(finder, node, end, SIDE_EITHER);
    }
    for (unsigned day = 0; day < DAYS_A_WEEK; day++) {
        Pred *other = CLONE(finder->arena, Pred, node);
        other->window.days ^= (uint8_t)(1U << day);
        add(finder, node, other, SIDE_EITHER);
    }
}

static void add_duals(Finder *finder, const Pred *node, PredKind dual)
{
    Pred *swapped = CLONE(finder->arena, Pred, node);
    swapped->kind = dual;
    add(finder, node, swapped, SIDE_EITHER);
}

static void visit(Finder *finder, const Pred *node)
{
    EACH (child, node->children)
        visit(finder, *child);
    switch (node->kind) {
    case PRED_ALWAYS:
    case PRED_NEVER:
    case PRED_NOT:
        return;
    case PRED_ALL:
    case PRED_ANY:
        add_duals(finder, node, node->kind == PRED_ALL ? PRED_ANY : PRED_ALL);
        break;
    case PRED_FORALL:
    case PRED_EXISTS:
        add_duals(finder, node, node->kind == PRED_FORALL ? PRED_EXISTS : PRED_FORALL);
        break;
    case PRED_COMPARE:
        if (comparison_is_ordering(node->comparison))
            add_boundaries(finder, node);
        break;
    case PRED_ANY_OF:
    case PRED_NONE_OF:
        add_dropped_values(finder, node);
        break;
    case PRED_TEXT:
        add_dropped_values(finder, node);
        add_text_tests(finder, node);
        break;
    case PRED_WINDOW:
        add_window_edges(finder, node);
        break;
    case PRED_TRUTHY:
    case PRED_DEFINED:
    case PRED_DISTINCT:
        break;
    }
    /* The node decides alone, once each way. */
    add(finder, node, pred_constant(true), SIDE_EITHER);
    add(finder, node, pred_constant(false), SIDE_EITHER);
}

NearMisses near_misses(Arena *arena, const Pred *pred)
{
    Finder finder = {arena, pred, {0}};
    if (pred)
        visit(&finder, pred);
    return finder.found;
}

Truths truths_of(Solver *solver, const Pred *pred, const TermScope *scope)
{
    const Formula *is_false = formula_pred(solver, pred, scope, TRUTH_FALSE);
    return (Truths){{is_false, formula_pred(solver, pred, scope, TRUTH_TRUE)}};
}

static const Formula *differs_at(Solver *solver, Truths original, Truths near_miss, Truth truth)
{
    /* The opposite truth implies the rest; it is spelled out because a diagnosis can supply rows
     * for it and not for a negation. */
    const Formula *disagrees = formula_or(solver, near_miss.is[truth_not(truth)],
                                          formula_not(solver, near_miss.is[truth]));
    return formula_and(solver, original.is[truth], disagrees);
}

const Formula *truths_differ(Solver *solver, Truths original, Truths near_miss, Side side)
{
    if (side != SIDE_EITHER)
        return differs_at(solver, original, near_miss,
                          side == SIDE_TRUE ? TRUTH_TRUE : TRUTH_FALSE);
    const Formula *when_true = differs_at(solver, original, near_miss, TRUTH_TRUE);
    return formula_or(solver, when_true, differs_at(solver, original, near_miss, TRUTH_FALSE));
}

/* The place of the only child that the two do not share, or their count. */
static uint32_t only_changed_child(const Pred *original, const Pred *near_miss)
{
    uint32_t count = original->children.count;
    uint32_t changed = count;
    bool is_connective =
        original->kind == PRED_ALL || original->kind == PRED_ANY || original->kind == PRED_NOT;
    if (!is_connective || original->kind != near_miss->kind || count != near_miss->children.count)
        return count;
    for (uint32_t i = 0; i < count; i++) {
        if (original->children.items[i] == near_miss->children.items[i])
            continue;
        if (changed < count)
            return count;
        changed = i;
    }
    return changed;
}

/* Descends to the node that changed, and asks of the others only that they let it decide. That
 * says the same as comparing the two wholes, and spares the solver from finding it out. */
static const Formula *differs_where(Solver *solver, const Pred *original, const Pred *near_miss,
                                    const TermScope *scope, Truth truth)
{
    uint32_t changed = only_changed_child(original, near_miss);
    if (changed == original->children.count) {
        bool only_loosens =
            (original->kind == PRED_ALL && near_miss->kind == PRED_ANY && truth == TRUTH_TRUE) ||
            (original->kind == PRED_ANY && near_miss->kind == PRED_ALL && truth == TRUTH_FALSE);
        if (only_loosens && original->children.items == near_miss->children.items)
            return formula_constant(false);
        const Formula *agrees = formula_pred(solver, near_miss, scope, truth);
        return formula_and(solver, formula_pred(solver, original, scope, truth),
                           formula_not(solver, agrees));
    }
    const Formula *formula =
        differs_where(solver, original->children.items[changed], near_miss->children.items[changed],
                      scope, original->kind == PRED_NOT ? truth_not(truth) : truth);
    Truth neutral = original->kind == PRED_ALL ? TRUTH_TRUE : TRUTH_FALSE;
    for (uint32_t i = 0; i < original->children.count; i++) {
        if (i == changed)
            continue;
        const Formula *sibling = formula_pred(solver, original->children.items[i], scope, truth);
        formula =
            formula_and(solver, formula, truth == neutral ? sibling : formula_not(solver, sibling));
    }
    return formula;
}

const Formula *near_miss_differs(Solver *solver, const Pred *original, NearMiss near_miss,
                                 const TermScope *scope)
{
    const Formula *formula = formula_constant(false);
    if (near_miss.side != SIDE_FALSE)
        formula = differs_where(solver, original, near_miss.pred, scope, TRUTH_TRUE);
    if (near_miss.side != SIDE_TRUE)
        formula = formula_or(solver, formula,
                             differs_where(solver, original, near_miss.pred, scope, TRUTH_FALSE));
    return formula;
}

typedef struct Anything {
    Arena *arena;
    Solver *solver;
    Map heads[ROOT_PAYLOAD + 1];
} Anything;

static const Term *any_head(const TermScope *scope, const Path *path)
{
    Anything *anything = scope->context;
    const Term *term = map_get(&anything->heads[path->root], path->head);
    if (!term) {
        term = term_variable(anything->solver, path->head_type, NULL, SPELL_LITERAL);
        map_put(anything->arena, &anything->heads[path->root], path->head, term);
    }
    return term;
}

bool near_miss_is_possible(Work *work, const Pred *original, NearMiss near_miss)
{
    Arena *arena = work->solving;
    ArenaMark mark = arena_mark(arena);
    Anything anything = {.arena = arena, .solver = work_solver(work, CLOCK_ANY)};
    TermScope scope = {.head = any_head, .context = &anything};
    bool is_possible = pred_reads_other_rows(arena, original);
    if (!is_possible) {
        solver_require(anything.solver,
                       near_miss_differs(anything.solver, original, near_miss, &scope));
        is_possible = solver_solve(anything.solver) == SOLVE_WITNESS;
    }
    arena_rewind(arena, mark);
    return is_possible;
}

bool pred_reads_other_rows(Arena *arena, const Pred *pred)
{
    Preds nodes = {0};
    Paths paths = {0};
    pred_collect(arena, pred, &nodes);
    pred_collect_paths(arena, pred, &paths);
    EACH (node, nodes)
        if ((*node)->over_rows)
            return true;
    EACH (path, paths)
        EACH (segment, (*path)->segments)
            if (segment->kind == SEGMENT_REFERENCE)
                return true;
    return false;
}

bool truth_differs(Truth original, Truth near_miss, Side side)
{
    return original != TRUTH_UNKNOWN && original != near_miss &&
           (side == SIDE_EITHER || (side == SIDE_TRUE) == (original == TRUTH_TRUE));
}
