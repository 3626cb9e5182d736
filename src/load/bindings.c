/* Bindings: their cause, their selections and their mapping. */
#include "load/outcome.h"
#include "load/policies.h"
#include "load/shape.h"
#include "load/types.h"

enum { ACCESSOR_MEMBER_LIMIT = 3 };

static unsigned members_written(const Path *path)
{
    unsigned count = 0;
    for (const char *at = path->text; *at; at++)
        count += *at == '.';
    return count;
}

static void read_host(Loader *loader, Binding *binding, const Yaml *node)
{
    if (!shape_map(loader, node,
                   KEYS("owner", "authority", "eligibility", "context_fields", "read_fields")))
        return;
    binding->host =
        load_reference(loader, DECLARATION_COMPONENT, shape_need(loader, node, "owner"));
    shape_text(loader, shape_get(node, "authority"));
    shape_choice(loader, shape_get(node, "eligibility"), KEYS("host_boolean"));
    binding->context_fields = load_fields(loader, shape_get(node, "context_fields"));
    binding->read_fields = load_fields(loader, shape_get(node, "read_fields"));
}

static void read_periodic(Loader *loader, Binding *binding, const Yaml *node)
{
    static const char *const fixed[][2] = {
        {"anchor", "host_activation"},
        {"first", "after_period"},
        {"cadence", "fixed_rate"},
        {"overlap", "serial_per_instance"},
        {"missed", "one_pending_drop_excess"},
        {"lifetime", "host_instance"},
        {"cancellation", "stop_acknowledged"},
    };
    if (!shape_map(loader, node,
                   KEYS("every", "host", "anchor", "first", "cadence", "overlap", "missed",
                        "lifetime", "cancellation")))
        return;
    binding->period_seconds = shape_seconds(loader, shape_need(loader, node, "every"));
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        shape_choice(loader, shape_need(loader, node, fixed[i][0]), KEYS(fixed[i][1]));
    read_host(loader, binding, shape_need(loader, node, "host"));
}

/* False if what the cause offers to read is not known. */
static bool read_cause(Loader *loader, Binding *binding, const Yaml *node, Scope *scope)
{
    const Yaml *periodic = shape_get(node, "periodic");
    if (!shape_map(loader, node,
                   periodic
                       ? KEYS("periodic")
                       : KEYS("event", "periodic", "where", "context_fields", "context_authority")))
        return false;
    if (periodic) {
        read_periodic(loader, binding, periodic);
        scope->fields[ROOT_HOST_CONTEXT] = &binding->context_fields;
        scope->fields[ROOT_HOST_READ] = &binding->read_fields;
        return !loader->current->is_broken;
    }
    binding->event = load_reference(loader, DECLARATION_EVENT, shape_need(loader, node, "event"));
    binding->context_fields = load_fields(loader, shape_get(node, "context_fields"));
    binding->context_authority = shape_name(loader, shape_get(node, "context_authority"), NAME_ANY);
    if (!binding->context_authority != !shape_get(node, "context_fields"))
        load_error(loader, node->span, FAULT_MISSING,
                   "`context_fields` and `context_authority` need each other");
    scope->fields[ROOT_EVENT] = binding->event ? &binding->event->fields : NULL;
    scope->fields[ROOT_CONTEXT] = &binding->context_fields;
    return binding->event && !loader->current->is_broken;
}

/* Each name to the Path of its list, typed as the binding declares it. */
static Map read_selection_inputs(Loader *loader, const Scope *scope, const Yaml *list)
{
    Map inputs = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        if (!shape_map(loader, *node, KEYS("name", "from", "as")))
            continue;
        Name name = shape_name(loader, shape_need(loader, *node, "name"), NAME_FIELD);
        const char *from = shape_text(loader, shape_need(loader, *node, "from"));
        const Type *type = load_type(loader, shape_need(loader, *node, "as"));
        const Path *path =
            from ? load_path(loader, scope, from, (*node)->span, FAULT_UNOBSERVABLE) : NULL;
        if (!name || !path || load_is_unknown(loader, type) ||
            load_is_unknown(loader, path->type)) {
            shape_break(loader);
            continue;
        }
        if (type_base(type)->kind != TYPE_LIST || !spec_permits(loader->spec, path->type, type)) {
            load_error(loader, (*node)->span, FAULT_MISMATCH,
                       "`%s` is %s, which cannot be read as the List %s", from, path->type->name,
                       type->name);
            shape_break(loader);
        }
        Path *typed = CLONE(loader->arena, Path, path);
        typed->type = type;
        if (load_name_is_new(loader, &inputs, name, (*node)->span, "selection input"))
            map_put(loader->scratch, &inputs, name, typed);
    }
    return inputs;
}

/* Among those read so far. */
static bool find_selection(Loader *loader, const Binding *binding, const Yaml *node,
                           uint32_t *index)
{
    Name name = shape_name(loader, node, NAME_ANY);
    Strings names = {0};
    for (*index = 0; *index < binding->selections.count; (*index)++) {
        if (binding->selections.items[*index].name == name)
            return true;
        PUSH(loader->scratch, names, binding->selections.items[*index].name);
    }
    if (name) {
        load_error(loader, node->span, FAULT_UNDECLARED, "`%s` is not an earlier selection", name);
        load_suggest(loader, name, names);
    }
    return false;
}

static Indexes read_others(Loader *loader, const Binding *binding, const Yaml *list)
{
    Indexes others = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        uint32_t index = 0;
        if (find_selection(loader, binding, *node, &index))
            PUSH(loader->arena, others, index);
    }
    return others;
}

static Bound item_of(const Binding *binding, const ListSelection *selection)
{
    while (!selection->list)
        selection = &binding->selections.items[selection->others.items[0]];
    return (Bound){.name = name_intern("item"), .type = type_base(selection->list->type)->of};
}

static void read_first(Loader *loader, const Binding *binding, const Map *inputs, const Yaml *node,
                       ListSelection *selection)
{
    if (!shape_map(loader, node, KEYS("in", "where", "excluding")))
        return;
    Name input = shape_name(loader, shape_need(loader, node, "in"), NAME_ANY);
    selection->list = input ? map_get(inputs, input) : NULL;
    if (input && !selection->list)
        load_error(loader, shape_key_span(node, "in"), FAULT_UNDECLARED,
                   "`%s` is not one of the `selection_inputs`", input);
    if (!selection->list)
        return;
    Bound item = item_of(binding, selection);
    Scope scope = {.bare_root = ROOT_VALUE, .binders = &item};
    selection->where = load_predicate(loader, &scope, shape_need(loader, node, "where"));
    selection->others = read_others(loader, binding, shape_get(node, "excluding"));
}

static void read_selection(Loader *loader, Binding *binding, const Map *inputs, const Yaml *node,
                           Map *seen)
{
    if (!shape_map(loader, node, KEYS("name", "first", "first_present")))
        return;
    ListSelection selection = {0};
    selection.name = shape_name(loader, shape_need(loader, node, "name"), NAME_FIELD);
    const Yaml *alternatives = shape_get(node, "first_present");
    if (!alternatives)
        read_first(loader, binding, inputs, shape_need(loader, node, "first"), &selection);
    else if (shape_get(node, "first") || !shape_list(loader, alternatives).count)
        load_error(loader, node->span, FAULT_CONFLICT,
                   "a selection has `first`, or at least one name in `first_present`");
    else
        selection.others = read_others(loader, binding, alternatives);
    if (!selection.name || (!selection.list && !selection.others.count))
        shape_break(loader);
    else if (load_name_is_new(loader, seen, selection.name, node->span, "selection"))
        PUSH(loader->arena, binding->selections, selection);
}

static const Source *read_selected(Loader *loader, const Binding *binding, const Yaml *node,
                                   const Type *target)
{
    Source source = {.kind = SOURCE_SELECTION, .span = node->span};
    if (!shape_map(loader, node, KEYS("selection", "path")) ||
        !find_selection(loader, binding, shape_need(loader, node, "selection"), &source.selection))
        return NULL;
    Bound item = item_of(binding, &binding->selections.items[source.selection]);
    Text text = {.arena = loader->scratch};
    text_add(&text, item.name);
    Nodes members = shape_list(loader, shape_get(node, "path"));
    EACH (member, members)
        if (shape_text(loader, *member))
            text_format(&text, ".%s", (*member)->text);
    Scope scope = {.bare_root = ROOT_VALUE, .binders = &item};
    source.path = load_path(loader, &scope, text_string(&text), node->span, FAULT_UNOBSERVABLE);
    if (!source.path)
        return NULL;
    source.type = load_optional_of(loader, source.path->type);
    if (!load_is_unknown(loader, source.type) && !load_is_unknown(loader, target) &&
        !spec_permits(loader->spec, source.type, target))
        load_error(loader, node->span, FAULT_MISMATCH, "this selects %s, and the input is %s",
                   source.type->name, target->name);
    return CLONE(loader->arena, Source, &source);
}

static Assignments read_mapping(Loader *loader, const Binding *binding, const Scope *scope,
                                const Yaml *map)
{
    const Command *command = binding->command;
    SourceSite site = {.loader = loader, .scope = scope};
    Assignments mapping = {0};
    Entries entries = shape_entries(loader, map);
    EACH (entry, entries) {
        const Field *input = load_field_named(loader, command->input, entry->name, entry->key->span,
                                              FAULT_UNDECLARED, "an input", command->name);
        if (!input)
            continue;
        const Source *source = entry->value->kind == YAML_MAP
                                   ? read_selected(loader, binding, entry->value, input->type)
                                   : load_source(&site, entry->value, input->type);
        if (!source)
            continue;
        if (source->kind == SOURCE_PATH && members_written(source->path) > ACCESSOR_MEMBER_LIMIT)
            load_error(loader, source->span, FAULT_ACCESSOR_DEPTH,
                       "`%s` reads more than three members deep", source->path->text);
        PUSH(loader->arena, mapping, load_assignment(entry, input, source));
    }
    return mapping;
}

static void read_reads(Loader *loader, Binding *binding, const Scope *scope, Reaction *reaction)
{
    const Yaml *node = binding->node;
    reaction->where = load_predicate(loader, scope, shape_get(shape_get(node, "when"), "where"));
    Map inputs = read_selection_inputs(loader, scope, shape_get(node, "selection_inputs"));
    Map seen = {0};
    Nodes selections = shape_list(loader, shape_get(node, "selections"));
    EACH (selection, selections)
        if (!loader->current->is_broken)
            read_selection(loader, binding, &inputs, *selection, &seen);
    if (binding->command && !loader->current->is_broken)
        reaction->mapping = read_mapping(loader, binding, scope, shape_get(node, "mapping"));
}

void load_binding(Loader *loader, Binding *binding, const Yaml *node)
{
    Reaction *reaction = NEW(loader->arena, Reaction);
    *binding = (Binding){.name = loader->current->name,
                         .reaction.unedited = reaction,
                         .span = node->span,
                         .node = node};
    if (!shape_map(loader, node,
                   KEYS("name", "id", "when", "invoke", "mapping", "delivery", "on_failure",
                        "selection_inputs", "selections", "naming", "summary", "refs")))
        return;
    shape_prose(loader, node);
    const Yaml *invoke = shape_need(loader, node, "invoke");
    if (shape_map(loader, invoke, KEYS("command")))
        binding->command =
            load_reference(loader, DECLARATION_COMMAND, shape_need(loader, invoke, "command"));
    Scope scope = {.bare_root = ROOT_VALUE};
    if (read_cause(loader, binding, shape_need(loader, node, "when"), &scope))
        read_reads(loader, binding, &scope, reaction);
    binding->at_least_once = shape_choice(loader, shape_need(loader, node, "delivery"),
                                          KEYS("at_least_once", "at_most_once")) == 0;
    const Yaml *on_failure = shape_need(loader, node, "on_failure");
    if (binding->command)
        load_policies(loader, binding->command, on_failure, reaction);
}
