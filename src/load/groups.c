/* Outcome groups: refusals that several commands gain after their own outcomes. */
#include "load/shape.h"

#include <string.h>

static Declarations listed_commands(Loader *loader, const Yaml *list)
{
    Declarations commands = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes)
        if (load_reference(loader, DECLARATION_COMMAND, *node))
            PUSH(loader->scratch, commands,
                 load_find(loader, DECLARATION_COMMAND, name_intern((*node)->text)));
    return commands;
}

/* May hold views, which an actor is granted too. */
static Declarations candidates_of(Loader *loader, const Yaml *group)
{
    const Yaml *commands = shape_get(group, "commands");
    const Yaml *actor = shape_get(group, "actor");
    const Yaml *domain = shape_get(group, "domain");
    Declarations members = {0};
    int selectors = (commands != NULL) + (actor != NULL) + (domain != NULL);
    if (selectors != 1) {
        load_error(loader, group->span, selectors ? FAULT_CONFLICT : FAULT_MISSING,
                   "a group needs exactly one of `commands`, `actor` and `domain`");
        return members;
    }
    if (commands)
        return listed_commands(loader, commands);
    if (actor) {
        const Actor *holder = load_reference(loader, DECLARATION_ACTOR, actor);
        const Declarations *grants = holder ? map_get(&loader->grants, holder) : NULL;
        return grants ? *grants : members;
    }
    const Domain *owner = load_reference(loader, DECLARATION_DOMAIN, domain);
    EACH (command, loader->declared[DECLARATION_COMMAND])
        if (owner && (*command)->domain == owner)
            PUSH(loader->scratch, members, *command);
    return members;
}

static Nodes read_refusals(Loader *loader, const Yaml *list)
{
    Nodes refusals = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes)
        if (shape_map(loader, *node, KEYS("name", "external", "error", "summary", "refs")) &&
            shape_need(loader, *node, "external") && shape_need(loader, *node, "error"))
            PUSH(loader->scratch, refusals, *node);
    return refusals;
}

static void expand(Loader *loader, const Yaml *group)
{
    Nodes refusals = read_refusals(loader, shape_get(group, "outcomes"));
    Declarations excepted = listed_commands(loader, shape_get(group, "except"));
    Declarations candidates = candidates_of(loader, group);
    Map done = {0};
    EACH (command, excepted)
        map_put(loader->scratch, &done, *command, *command);
    EACH (member, candidates) {
        if ((*member)->kind != DECLARATION_COMMAND || map_get(&done, *member))
            continue;
        map_put(loader->scratch, &done, *member, *member);
        Nodes *gained = load_list_for(loader->scratch, &loader->group_outcomes, (*member)->object);
        EACH (refusal, refusals)
            PUSH(loader->scratch, *gained, *refusal);
    }
}

static int compare_groups(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(yaml_get(*(const Yaml *const *)left, "name")->text,
                  yaml_get(*(const Yaml *const *)right, "name")->text);
}

void load_outcome_groups(Loader *loader)
{
    load_enter_anonymous(loader, "COMMAND");
    Nodes groups = {0};
    Map seen = {0};
    EACH (root, loader->roots) {
        Nodes nodes = shape_list(loader, shape_get(*root, "outcome_groups"));
        EACH (node, nodes) {
            if (!shape_map(loader, *node,
                           KEYS("name", "commands", "actor", "domain", "except", "outcomes")))
                continue;
            Name name = shape_name(loader, shape_need(loader, *node, "name"), NAME_KEBAB);
            if (name && load_name_is_new(loader, &seen, name, (*node)->span, "outcome group"))
                PUSH(loader->scratch, groups, *node);
        }
    }
    SORT(groups, compare_groups, NULL);
    EACH (group, groups)
        expand(loader, *group);
}
