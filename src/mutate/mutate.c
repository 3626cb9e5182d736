#include "base/threads.h"
#include "check/check.h"
#include "mutate/search.h"

#include <string.h>

typedef struct ClassSearch {
    Arena arena;
    SiteSearch search;
} ClassSearch;

static void search_class(void *context, unsigned worker, size_t index)
{
    (void)worker;
    SiteSearch *search = &((ClassSearch *)context)[index].search;
    search->class->find_sites(search);
    arena_free(&search->scratch);
}

static int compare_ids(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp((*(const Site *const *)left)->id, (*(const Site *const *)right)->id);
}

Sites mutate_sites(Arena *arena, const Spec *spec, MutationClasses classes, unsigned jobs)
{
    Model model = {.spec = spec};
    ClassSearch *searches = NEW_ARRAY(arena, ClassSearch, classes.count);
    for (uint32_t i = 0; i < classes.count; i++)
        searches[i].search = (SiteSearch){
            .arena = &searches[i].arena, .spec = spec, .model = &model, .class = classes.items[i]};
    threads_for_each(jobs, classes.count, search_class, searches);
    Sites found = {0};
    for (uint32_t i = 0; i < classes.count; i++) {
        arena_adopt(arena, &searches[i].arena);
        EACH (site, searches[i].search.sites)
            PUSH(arena, found, *site);
    }
    SORT(found, compare_ids, NULL);
    /* A class may be asked for twice, and an outcome may emit one event twice. */
    Sites sites = {.items = found.items, .capacity = found.capacity};
    EACH (site, found)
        if (!sites.count || !string_equal(sites.items[sites.count - 1]->id, (*site)->id))
            sites.items[sites.count++] = *site;
    return sites;
}

const Site *mutate_find(Arena *arena, const Spec *spec, const char *id, const char **nearest)
{
    const MutationClass *named = mutation_class_find(arena_substring(arena, id, strcspn(id, "/")));
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        if (!named || named == mutation_class_at(i))
            PUSH(arena, classes, mutation_class_at(i));
    Sites sites = mutate_sites(arena, spec, classes, 1);
    Strings ids = {0};
    const char *completion = NULL;
    EACH (site, sites) {
        if (string_equal((*site)->id, id))
            return *site;
        if (!completion && string_starts_with((*site)->id, id))
            completion = (*site)->id;
        PUSH(arena, ids, (*site)->id);
    }
    if (nearest)
        *nearest = completion ? completion : name_nearest(id, ids);
    return NULL;
}

const Diag *mutant_refusal(Arena *arena, const Spec *spec, const Site *site)
{
    Diags diags = {.arena = arena};
    check_patch(&(Model){.spec = spec, .patch = site->patch}, &diags);
    return diags_first_error(&diags);
}

bool site_belongs_to(const Site *site, const Component *component)
{
    if (site->command)
        return component_handles(component, site->command);
    if (site->binding)
        return component_handles(component, site->binding->command);
    if (site->view)
        return site->view->domain->owner == component;
    EACH (performer, site->transition->performers)
        if (component_handles(component, (*performer)->command))
            return true;
    return false;
}
