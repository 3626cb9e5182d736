/* order-flip and view-filter. */
#include "mutate/classes.h"
#include "mutate/predicates.h"

static void flip_key(SiteSearch *search, const View *view, uint32_t position)
{
    SortKeys *keys = NEW(search->arena, SortKeys);
    *keys = model_ranking(search->model, view);
    UNSHARE(search->arena, *keys);
    SortKey *key = &keys->items[position];
    key->descends = !key->descends;
    Site site = site_below(search, site_at_view(view), "%s", key->name);
    site.span = key->span;
    site.position = position;
    site.field = &view->columns.items[key->index].field;
    search_add_mutant(search, site, search_patch(search, &view->ranking, keys),
                      "`%s %s` becomes `%s %s`", key->name, key->descends ? "asc" : "desc",
                      key->name, key->descends ? "desc" : "asc");
}

void find_order_flips(SiteSearch *search)
{
    EACH (view, search->spec->views)
        for (uint32_t i = 0; i < model_ranking(search->model, *view).count; i++)
            flip_key(search, *view, i);
}

void find_view_filters(SiteSearch *search)
{
    EACH (view, search->spec->views)
        mutate_selector(search, &(PredPlace){site_at_view(*view), &(*view)->filter, "filter",
                                             model_filter(search->model, *view)});
}
