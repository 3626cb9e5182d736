/* precedence-swap and refusal-swap. */
#include "model/print.h"
#include "mutate/classes.h"

static const char *guard_display(SiteSearch *search, const Outcome *outcome)
{
    return pred_display(search->arena, model_guard(search->model, outcome)->when);
}

/* The site, with its patch. */
static Site swap_site(SiteSearch *search, const Command *command, uint32_t first, uint32_t second)
{
    Outcomes original = model_branches(search->model, command);
    Outcomes *branches = CLONE(search->arena, Outcomes, &original);
    UNSHARE(search->arena, *branches);
    branches->items[first] = original.items[second];
    branches->items[second] = original.items[first];
    Site site = site_below(search, site_at_outcome(search, original.items[first]), "%s",
                           original.items[second]->name);
    site.second = original.items[second];
    site.patch = search_patch(search, &command->branches, branches);
    return site;
}

static bool is_selected_by_input(const Outcome *outcome)
{
    return outcome->selector == SELECTOR_WHEN && !outcome->replays;
}

void find_precedence_swaps(SiteSearch *search)
{
    EACH (command, search->spec->commands) {
        Outcomes branches = model_branches(search->model, *command);
        for (uint32_t i = 1; i < branches.count; i++) {
            const Outcome *first = branches.items[i - 1];
            const Outcome *second = branches.items[i];
            if (!is_selected_by_input(first) || !is_selected_by_input(second) ||
                first->is_refusal != second->is_refusal)
                continue;
            Site site = swap_site(search, *command, i - 1, i);
            search_add_mutant(search, site, site.patch,
                              "`%s` (`%s`) and `%s` (`%s`) change places, so `%s` answers where "
                              "both hold",
                              first->name, guard_display(search, first), second->name,
                              guard_display(search, second), second->name);
        }
    }
}

/* The groups of branches that read rows, within each of which the declared order decides. */
typedef enum Rank { RANK_HELD, RANK_MISSING_ROW, RANK_RELATED_REFUSAL, RANK_OTHER } Rank;

static Rank rank_of(const Model *model, const Outcome *outcome)
{
    if (outcome->selector == SELECTOR_HELD)
        return RANK_HELD;
    if (outcome->selector == SELECTOR_RELATED &&
        !model_guard(model, outcome)->related.items[0].predicate)
        return RANK_MISSING_ROW;
    bool reads_rows =
        outcome->selector == SELECTOR_RELATED || outcome->selector == SELECTOR_ROW_SET;
    return reads_rows && outcome->is_refusal ? RANK_RELATED_REFUSAL : RANK_OTHER;
}

static void swap_refusals(SiteSearch *search, const Command *command)
{
    Outcomes branches = model_branches(search->model, command);
    const Outcome **latest[RANK_OTHER] = {0};
    EACH (second, branches) {
        Rank rank = rank_of(search->model, *second);
        if (rank == RANK_OTHER)
            continue;
        const Outcome **first = latest[rank];
        latest[rank] = second;
        if (!first || (!(*first)->is_refusal && !(*second)->is_refusal))
            continue;
        Site site = swap_site(search, command, (uint32_t)(first - branches.items),
                              (uint32_t)(second - branches.items));
        search_add_mutant(search, site, site.patch,
                          "`%s` and `%s` change places, so `%s` answers where both hold",
                          (*first)->name, (*second)->name, (*second)->name);
    }
}

void find_refusal_swaps(SiteSearch *search)
{
    EACH (command, search->spec->commands)
        swap_refusals(search, *command);
}
