/* guard-boundary, guard-negate, guard-connective, conjunct-drop, text-test and row-set-where. */
#include "mutate/classes.h"
#include "mutate/predicates.h"

typedef void GuardEdit(SiteSearch *search, const PredPlace *place);

static void edit_guard(SiteSearch *search, const Outcome *outcome, const char *key,
                       const Pred *root, GuardEdit *edit)
{
    if (!root)
        return;
    Site site = site_at_outcome(search, outcome);
    if (!string_equal(key, "when"))
        site = site_below(search, site, "%s", key);
    edit(search, &(PredPlace){site, &outcome->guard, key, root});
}

/* The predicates of A20. */
static void edit_guards(SiteSearch *search, GuardEdit *edit)
{
    EACH (outcome, search->spec->outcomes) {
        const Guard *guard = model_guard(search->model, *outcome);
        edit_guard(search, *outcome, "when", guard->when, edit);
        if (!guard->subject_is_field_form)
            edit_guard(search, *outcome, "when_subject", guard->subject, edit);
        if (guard->related.count == 1 && !guard->related_is_all_form)
            edit_guard(search, *outcome, "when_related", guard->related.items[0].predicate, edit);
    }
}

static void move_boundaries(SiteSearch *search, const PredPlace *place)
{
    mutate_orderings(search, place, true);
    mutate_equalities(search, place);
}

static void move_count_bound(SiteSearch *search, const Outcome *outcome)
{
    const RowSet *original = model_guard(search->model, outcome)->row_set;
    if (!original || original->test != ROW_SET_COUNT)
        return;
    RowSet *rows = CLONE(search->arena, RowSet, original);
    if (comparison_is_ordering(rows->comparison))
        rows->comparison = comparison_toggled(rows->comparison);
    else if (rows->bound < INT64_MAX)
        rows->bound++;
    else
        return;
    Guard *guard = CLONE(search->arena, Guard, model_guard(search->model, outcome));
    guard->row_set = rows;
    Site site = site_below(search, site_at_outcome(search, outcome), "row-set-count");
    site.span = rows->span;
    search_add_mutant(search, site, search_patch(search, &outcome->guard, guard),
                      "`count: {%s: %lld}` becomes `count: {%s: %lld}`",
                      comparison_keyword(original->comparison), (long long)original->bound,
                      comparison_keyword(rows->comparison), (long long)rows->bound);
}

void find_guard_boundaries(SiteSearch *search)
{
    edit_guards(search, move_boundaries);
    EACH (outcome, search->spec->outcomes)
        move_count_bound(search, *outcome);
}

void find_guard_negations(SiteSearch *search)
{
    edit_guards(search, mutate_negation);
}

void find_guard_connectives(SiteSearch *search)
{
    edit_guards(search, mutate_connectives);
}

static void drop_conjuncts(SiteSearch *search, const PredPlace *place)
{
    mutate_conjuncts(search, place, "");
}

void find_conjunct_drops(SiteSearch *search)
{
    edit_guards(search, drop_conjuncts);
}

static void change_text_tests(SiteSearch *search, const PredPlace *place)
{
    mutate_text_tests(search, place, "");
}

void find_text_tests(SiteSearch *search)
{
    edit_guards(search, change_text_tests);
}

static void edit_selector(SiteSearch *search, const Rule *rule, const char *part, const char *key,
                          const Pred *root)
{
    if (!root)
        return;
    Site site = site_below(search, site_at_outcome(search, rule->owner), "%s", part);
    mutate_selector(search, &(PredPlace){site, rule, key, root});
}

void find_row_selectors(SiteSearch *search)
{
    EACH (item, search->spec->outcomes) {
        const Outcome *outcome = *item;
        const RowSet *rows = model_guard(search->model, outcome)->row_set;
        if (rows) {
            edit_selector(search, &outcome->guard, "where", "where", rows->where);
            edit_selector(search, &outcome->guard, "forall", "forall", rows->forall);
        }
        const Effect *effect = model_effect(search->model, outcome);
        edit_selector(search, &outcome->effect, "instances", "where", effect->instances);
        for (uint32_t i = 0; i < effect->affects.count; i++)
            edit_selector(search, &outcome->effect, arena_format(search->arena, "affects-%u", i),
                          "where", effect->affects.items[i].where);
    }
}
