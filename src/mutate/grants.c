/* grant-drop and grant-add. */
#include "check/check.h"
#include "mutate/classes.h"

#include <string.h>

static Site grant_site(SiteSearch *search, const Actor *actor, const Command *command)
{
    return (Site){.id = arena_format(search->arena, "%s/%s", actor->name, command->name),
                  .span = actor->span,
                  .domain = command->domain,
                  .command = command,
                  .actor = actor};
}

/* Every mutant keeps a list of its own, so none is grown by doubling. */
static Actors *room_for_actors(Arena *arena, uint32_t count)
{
    return CLONE(arena, Actors, (&(Actors){NEW_ARRAY(arena, const Actor *, count), 0, count}));
}

static void drop_grant(SiteSearch *search, const Actor *actor, const Command *command)
{
    Site site = grant_site(search, actor, command);
    if (actor->is_system) {
        search_add_unmutated(search, site, "system_actor",
                             "`%s` is the system itself, and no scenario sends `%s` as it",
                             actor->name, command->name);
        return;
    }
    if (!command->is_served) {
        search_add_unmutated(search, site, "command_not_served",
                             "no component reached by network accepts `%s`, so nothing checks the "
                             "grant of `%s`",
                             command->name, actor->name);
        return;
    }
    Actors original = model_holders(search->model, command);
    Actors *holders = room_for_actors(search->arena, original.count - 1);
    EACH (holder, original)
        if (*holder != actor)
            PUSH(search->arena, *holders, *holder);
    search_add_mutant(search, site, search_patch(search, &command->holders, holders),
                      "`%s` may no longer send `%s`", actor->name, command->name);
}

void find_grant_drops(SiteSearch *search)
{
    EACH (command, search->spec->commands) {
        Actors holders = model_holders(search->model, *command);
        EACH (holder, holders)
            drop_grant(search, *holder, *command);
    }
}

static bool reads_caller(SiteSearch *search, const Command *command)
{
    arena_reset(&search->scratch);
    Paths paths = {0};
    EACH (outcome, command->outcomes)
        outcome_collect_paths(&search->scratch, search->model, *outcome, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_CALLER)
            return true;
    return false;
}

static void add_grant(SiteSearch *search, const Actor *actor, const Command *command)
{
    Actors original = model_holders(search->model, command);
    Actors *holders = room_for_actors(search->arena, original.count + 1);
    uint32_t next = 0;
    for (; next < original.count && strcmp(original.items[next]->name, actor->name) < 0; next++)
        PUSH(search->arena, *holders, original.items[next]);
    PUSH(search->arena, *holders, actor);
    for (; next < original.count; next++)
        PUSH(search->arena, *holders, original.items[next]);
    search_add_mutant(search, grant_site(search, actor, command),
                      search_patch(search, &command->holders, holders), "`%s` may also send `%s`",
                      actor->name, command->name);
}

static void add_grants(SiteSearch *search, const Command *command)
{
    Actors holders = model_holders(search->model, command);
    bool has_attributed_holder = false;
    EACH (holder, holders)
        has_attributed_holder |= (*holder)->attributes.count > 0;
    bool needs_attributes = has_attributed_holder && reads_caller(search, command);
    EACH (actor, search->spec->actors) {
        if ((*actor)->is_system || model_grants(search->model, *actor, command))
            continue;
        if (needs_attributes || (has_attributed_holder && (*actor)->attributes.count))
            search_add_unmutated(search, grant_site(search, *actor, command), "attributed_holder",
                                 "a holder of `%s` has attributes, and %s", command->name,
                                 needs_attributes ? "the command reads one"
                                                  : "so has the actor that would gain it");
        else
            add_grant(search, *actor, command);
    }
}

void find_grant_additions(SiteSearch *search)
{
    EACH (command, search->spec->commands)
        if ((*command)->is_served)
            add_grants(search, *command);
}
