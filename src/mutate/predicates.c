#include "mutate/predicates.h"

#include "model/print.h"

enum { MINUTES_IN_DAY = 24 * 60 };

static Preds nodes_of(SiteSearch *search, const PredPlace *place)
{
    Preds nodes = {0};
    pred_collect(search->arena, place->root, &nodes);
    return nodes;
}

static Pred *edited_copy(SiteSearch *search, const Pred *node)
{
    Pred *copy = CLONE(search->arena, Pred, node);
    copy->node = NULL;
    return copy;
}

static const Pred *negation_of(const Pred *root, const Pred *node)
{
    EACH (child, root->children) {
        if (*child == node)
            return root->kind == PRED_NOT ? root : NULL;
        const Pred *found = negation_of(*child, node);
        if (found)
            return found;
    }
    return NULL;
}

static void add_edit(SiteSearch *search, const PredPlace *place, Site site, const Pred *old,
                     const Pred *new)
{
    Arena *arena = search->arena;
    /* Keep the tree as the parser would build it, which has no double negation. */
    const Pred *negation = negation_of(place->root, old);
    const Pred *root = negation ? pred_replace(arena, place->root, negation, pred_not(arena, new))
                                : pred_replace(arena, place->root, old, new);
    if (old->span.file)
        site.span = old->span;
    search_add_mutant(search, site, patch_predicate(search, place->rule, place->root, root),
                      "`%s` becomes `%s`", pred_display(arena, old), pred_display(arena, new));
}

void mutate_negation(SiteSearch *search, const PredPlace *place)
{
    if (place->root->kind == PRED_ALWAYS)
        return;
    Arena *arena = search->arena;
    const Pred *negated = pred_not(arena, place->root);
    Site site = place->site;
    if (place->root->span.file)
        site.span = place->root->span;
    search_add_mutant(search, site, patch_predicate(search, place->rule, place->root, negated),
                      "`%s: %s` becomes `%s: %s`", place->key, pred_display(arena, place->root),
                      place->key, pred_display(arena, negated));
}

static const Pred *toggled(SiteSearch *search, const Pred *comparison)
{
    Pred *copy = edited_copy(search, comparison);
    copy->comparison = comparison_toggled(comparison->comparison);
    return copy;
}

/* False unless the operand is an integer or a constant offset that can move by `step`. */
static bool move_bound(Arena *arena, Operand *operand, int step)
{
    int64_t bound;
    if (operand->kind == OPERAND_OFFSET) {
        operand->offset += step;
        operand->unit = operand->unit ? 's' : 0;
        return operand->offset >= -INT64_MAX && operand->offset <= INT64_MAX;
    }
    if (operand->kind != OPERAND_LITERAL || operand->literal->kind != VALUE_NUMBER ||
        !number_to_int64(operand->literal->number, &bound) ||
        bound == (step > 0 ? INT64_MAX : INT64_MIN))
        return false;
    operand->literal = value_integer(arena, bound + step);
    return true;
}

static const Pred *moved_outward(SiteSearch *search, const Pred *comparison)
{
    if (comparison->comparison != CMP_LE && comparison->comparison != CMP_GE)
        return NULL;
    int step = comparison->comparison == CMP_LE ? 1 : -1;
    Pred *copy = edited_copy(search, comparison);
    Operand *bound = comparison->left.kind == OPERAND_LITERAL ? &copy->left : &copy->right;
    return move_bound(search->arena, bound, bound == &copy->left ? -step : step) ? copy : NULL;
}

static const Pred *window_a_minute_later(SiteSearch *search, const Pred *window, bool at_its_end)
{
    Pred *copy = edited_copy(search, window);
    Window *edited = &copy->window;
    if (at_its_end)
        edited->to++;
    else
        edited->from++;
    bool is_valid =
        edited->from < MINUTES_IN_DAY && edited->to <= MINUTES_IN_DAY && edited->from != edited->to;
    return is_valid ? copy : NULL;
}

void mutate_orderings(SiteSearch *search, const PredPlace *place, bool moves_bounds)
{
    Preds nodes = nodes_of(search, place);
    unsigned n = 0;
    EACH (item, nodes) {
        const Pred *node = *item;
        bool is_window = node->kind == PRED_WINDOW;
        if (!is_window && (node->kind != PRED_COMPARE || !comparison_is_ordering(node->comparison)))
            continue;
        const Pred *edge =
            is_window ? window_a_minute_later(search, node, false) : toggled(search, node);
        const Pred *outward =
            is_window ? window_a_minute_later(search, node, true) : moved_outward(search, node);
        if (edge)
            add_edit(search, place, site_below(search, place->site, "%u", n), node, edge);
        if (outward && moves_bounds)
            add_edit(search, place, site_below(search, place->site, "%u-outward", n), node,
                     outward);
        n++;
    }
}

void mutate_equalities(SiteSearch *search, const PredPlace *place)
{
    const Pred *whole =
        place->root->kind == PRED_NOT ? place->root->children.items[0] : place->root;
    Preds nodes = nodes_of(search, place);
    unsigned n = 0;
    EACH (node, nodes)
        if ((*node)->kind == PRED_COMPARE && !comparison_is_ordering((*node)->comparison) &&
            *node != whole)
            add_edit(search, place, site_below(search, place->site, "equality-%u", n++), *node,
                     toggled(search, *node));
}

static bool is_connective(const Pred *node)
{
    return (node->kind == PRED_ALL || node->kind == PRED_ANY) && node->children.count >= 2;
}

void mutate_connectives(SiteSearch *search, const PredPlace *place)
{
    Preds nodes = nodes_of(search, place);
    unsigned n = 0;
    EACH (node, nodes) {
        if (!is_connective(*node))
            continue;
        Pred *copy = edited_copy(search, *node);
        copy->kind = copy->kind == PRED_ALL ? PRED_ANY : PRED_ALL;
        add_edit(search, place, site_below(search, place->site, "%u", n++), *node, copy);
    }
}

void mutate_conjuncts(SiteSearch *search, const PredPlace *place, const char *prefix)
{
    Preds nodes = nodes_of(search, place);
    unsigned n = 0;
    EACH (node, nodes) {
        if (!is_connective(*node))
            continue;
        EACH (dropped, (*node)->children) {
            Preds rest = {0};
            EACH (child, (*node)->children)
                if (child != dropped)
                    PUSH(search->arena, rest, *child);
            add_edit(search, place, site_below(search, place->site, "%s%u", prefix, n++), *node,
                     pred_connective(search->arena, (*node)->kind, rest));
        }
    }
}

/* A looser test, such as `contains` for `starts_with`, would pass on every text of the original. */
static const Pred *other_text_test(SiteSearch *search, const Pred *test)
{
    Pred *copy = edited_copy(search, test);
    if (test->text_test != TEXT_EQUALS) {
        copy->text_test = test->text_test == TEXT_STARTS_WITH ? TEXT_ENDS_WITH : TEXT_STARTS_WITH;
        return copy;
    }
    /* Doubling the text keeps it within its type's alphabet and prefix. */
    const char *text = test->values.items[0]->text;
    UNSHARE(search->arena, copy->values);
    copy->values.items[0] =
        value_text(search->arena, arena_format(search->arena, "%s%s", text, *text ? text : "x"));
    return copy;
}

void mutate_text_tests(SiteSearch *search, const PredPlace *place, const char *prefix)
{
    Preds nodes = nodes_of(search, place);
    unsigned n = 0;
    EACH (node, nodes)
        if ((*node)->kind == PRED_TEXT)
            add_edit(search, place, site_below(search, place->site, "%s%u", prefix, n++), *node,
                     other_text_test(search, *node));
}

void mutate_selector(SiteSearch *search, const PredPlace *place)
{
    if (!place->root)
        return;
    PredPlace negated = *place;
    negated.site = site_below(search, place->site, "negate");
    mutate_negation(search, &negated);
    mutate_orderings(search, place, false);
    mutate_conjuncts(search, place, "drop-");
    mutate_text_tests(search, place, "text-");
}
