/* Components, and the topology that deploys them. */
#include "load/shape.h"
#include "load/types.h"

/* In name order, each once. A component outlasts a faulty or withheld member. */
static Declarations read_members(Loader *loader, const Yaml *list, DeclarationKind kind)
{
    Declaration *component = loader->current;
    Declarations members = {0};
    Map seen = {0};
    Nodes nodes = shape_list(loader, list);
    load_enter_anonymous(loader, component->family);
    EACH (node, nodes) {
        if (!load_reference(loader, kind, *node))
            continue;
        Declaration *member = load_find(loader, kind, name_intern((*node)->text));
        if (!map_get(&seen, member))
            PUSH(loader->scratch, members, member);
        map_put(loader->scratch, &seen, member, member);
    }
    loader->current = component;
    declarations_sort(members);
    return members;
}

static Declarations read_section(Loader *loader, const Yaml *map, const char *key,
                                 DeclarationKind kind)
{
    shape_map(loader, map, kind == DECLARATION_DOMAIN ? KEYS(key) : KEYS("commands", "events"));
    return read_members(loader, shape_get(map, key), kind);
}

static void read_cli_members(Loader *loader, const Yaml *node)
{
    read_members(loader, shape_get(node, "commands"), DECLARATION_COMMAND);
    read_members(loader, shape_get(node, "views"), DECLARATION_VIEW);
}

static void read_cli(Loader *loader, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("binary", "commands", "views", "groups")))
        return;
    shape_text(loader, shape_need(loader, node, "binary"));
    read_cli_members(loader, node);
    Nodes groups = shape_list(loader, shape_get(node, "groups"));
    EACH (group, groups)
        if (shape_map(loader, *group, KEYS("name", "summary", "commands", "views")))
            read_cli_members(loader, *group);
}

static void read_settings(Loader *loader, const Yaml *list)
{
    Nodes settings = shape_list(loader, list);
    EACH (setting, settings)
        if (shape_map(loader, *setting,
                      KEYS("name", "type", "required", "secret", "value", "summary"))) {
            shape_text(loader, shape_need(loader, *setting, "name"));
            load_type(loader, shape_need(loader, *setting, "type"));
        }
}

void load_component(Loader *loader, Component *component, const Yaml *node)
{
    *component = (Component){.name = loader->current->name, .span = node->span};
    shape_map(loader, node,
              KEYS("name", "component", "owns", "accepts", "publishes", "reached_by", "cli",
                   "settings", "naming", "summary", "refs"));
    shape_prose(loader, node);
    const Yaml *reach = shape_get(node, "reached_by");
    component->is_served =
        shape_choice(loader, reach, KEYS("in_process", "network", "command_line")) == 1;
    Declarations members[] = {
        read_section(loader, shape_get(node, "owns"), "domains", DECLARATION_DOMAIN),
        read_section(loader, shape_get(node, "accepts"), "commands", DECLARATION_COMMAND),
        read_section(loader, shape_get(node, "publishes"), "events", DECLARATION_EVENT),
    };
    Declarations *all = load_list_for(loader->scratch, &loader->members, component);
    for (size_t i = 0; i < COUNT_OF(members); i++)
        EACH (member, members[i])
            PUSH(loader->scratch, *all, *member);
    read_cli(loader, shape_get(node, "cli"));
    read_settings(loader, shape_get(node, "settings"));
}

static void read_workload(Loader *loader, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("replicas", "stateless", "requires")))
        return;
    Nodes requirements = shape_list(loader, shape_get(node, "requires"));
    EACH (requirement, requirements)
        shape_entries(loader, *requirement);
    const Yaml *stateless = shape_get(node, "stateless");
    bool is_stateful = stateless && !shape_flag(loader, stateless);
    const Yaml *replicas = shape_get(node, "replicas");
    int64_t least = 0;
    int64_t most = 0;
    if (!shape_map(loader, replicas, KEYS("min", "max")) ||
        !shape_integer(loader, shape_need(loader, replicas, "min"), &least))
        return;
    if (least < 1)
        load_error(loader, replicas->span, FAULT_MISMATCH, "a workload needs at least one replica");
    else if (shape_integer(loader, shape_get(replicas, "max"), &most) && most < least)
        load_error(loader, replicas->span, FAULT_CONFLICT, "`max` is below `min`");
    else if (is_stateful && least > 1)
        load_error(loader, stateless->span, FAULT_CONFLICT,
                   "a workload that holds state cannot need several replicas");
}

void load_topology(Loader *loader)
{
    load_enter_anonymous(loader, "TOPOLOGY");
    const Yaml *first = NULL;
    EACH (root, loader->roots) {
        const Yaml *topology = shape_get(*root, "topology");
        if (!shape_map(loader, topology, KEYS("workloads")))
            continue;
        if (first)
            load_error(loader, shape_key_span(*root, "topology"), FAULT_DUPLICATE,
                       "%s already declares the topology", first->span.file->path);
        first = topology;
        Entries workloads = shape_entries(loader, shape_get(topology, "workloads"));
        EACH (workload, workloads) {
            load_named(loader, DECLARATION_COMPONENT, workload->name, workload->key->span);
            if (workload->value->kind != YAML_NULL)
                read_workload(loader, workload->value);
        }
    }
}
