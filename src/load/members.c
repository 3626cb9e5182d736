/* Events, errors and actors, and the grants that actors hold. */
#include "load/shape.h"
#include "load/types.h"

void load_event(Loader *loader, Event *event, const Yaml *node)
{
    *event = (Event){
        .name = loader->current->name, .domain = loader->current->domain, .span = node->span};
    shape_map(loader, node, KEYS("name", "fields", "naming"));
    shape_prose(loader, node);
    event->fields = load_fields(loader, shape_get(node, "fields"));
}

void load_declared_error(Loader *loader, Error *error, const Yaml *node)
{
    *error = (Error){
        .name = loader->current->name, .domain = loader->current->domain, .span = node->span};
    shape_map(loader, node, KEYS("name", "fields", "summary", "naming"));
    shape_prose(loader, node);
    error->fields = load_fields(loader, shape_get(node, "fields"));
}

void load_actor(Loader *loader, Actor *actor, const Yaml *node)
{
    *actor = (Actor){.name = loader->current->name,
                     .domain = loader->current->domain,
                     .span = node->span,
                     .node = node};
    shape_map(loader, node, KEYS("name", "may", "attributes", "system", "naming"));
    shape_prose(loader, node);
    actor->attributes = load_fields(loader, shape_get(node, "attributes"));
    actor->is_system = shape_flag(loader, shape_get(node, "system"));
}

static void read_grant(Loader *loader, Declaration *actor, const Yaml *node)
{
    /* A faulty entry leaves the actor usable. */
    load_enter_anonymous(loader, "ACTOR");
    Name name = shape_name(loader, node, NAME_ANY);
    if (!name)
        return;
    Declaration *granted = load_find(loader, DECLARATION_VIEW, name);
    if (!granted && load_named(loader, DECLARATION_COMMAND, name, node->span))
        granted = load_find(loader, DECLARATION_COMMAND, name);
    if (!granted)
        return;
    Actors *holders = load_list_for(loader->arena, &loader->holders, granted->object);
    if (holders->count && holders->items[holders->count - 1] == actor->object)
        return;
    PUSH(loader->arena, *holders, actor->object);
    PUSH(loader->scratch, actor->users, granted);
    Declarations *grants = load_list_for(loader->scratch, &loader->grants, actor->object);
    PUSH(loader->scratch, *grants, granted);
}

void load_grants(Loader *loader)
{
    EACH (actor, loader->declared[DECLARATION_ACTOR]) {
        loader->current = *actor;
        Nodes grants = shape_list(loader, shape_get((*actor)->node, "may"));
        EACH (grant, grants)
            read_grant(loader, *actor, *grant);
    }
}
