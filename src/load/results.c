/* What an outcome answers: its error, its events, and their payloads. */
#include "load/entities.h"
#include "load/outcome.h"
#include "load/shape.h"

static void read_per_row(const Branch *branch, const Yaml *node, Emission *emission)
{
    Loader *loader = branch->loader;
    shape_choice(loader, shape_need(loader, node, "each"), KEYS("changed"));
    if (!shape_get(branch->node, "instances"))
        load_error(loader, node->span, FAULT_CONFLICT, "`each: changed` needs `instances`");
    emission->is_per_row = true;
    if (branch->outcome->entity)
        emission->when_state =
            load_states(loader, branch->outcome->entity, shape_get(node, "when_state"));
}

/* False if the event is not known. */
static bool read_emission(const Branch *branch, const Yaml *node, Result *result)
{
    Loader *loader = branch->loader;
    Emission emission = {.span = node->span};
    const Yaml *event = node;
    if (node->kind == YAML_MAP) {
        if (!shape_map(loader, node, KEYS("event", "each", "when_state")))
            return false;
        event = shape_need(loader, node, "event");
        read_per_row(branch, node, &emission);
    }
    emission.event = load_reference(loader, DECLARATION_EVENT, event);
    if (emission.event)
        PUSH(loader->arena, result->emits, emission);
    return emission.event != NULL;
}

/* False if the outcome neither emits nor reports what the entry names. */
static bool read_payload(const Branch *branch, const YamlEntry *entry, Result *result)
{
    Scope scope = branch->scope;
    scope.fields[ROOT_RESPONSE] = &branch->outcome->command->response;
    scope.payloads = result;
    SourceSite site = {.loader = branch->loader, .scope = &scope, .branch = branch};
    const Yaml *map = entry->value->kind == YAML_NULL ? NULL : entry->value;
    if (result->error && result->error->name == entry->name) {
        result->has_error_payload = true;
        result->error_payload = load_assignments(&site, map, result->error->fields, entry->name);
        return true;
    }
    bool is_emitted = false;
    EACH (emission, result->emits) {
        if (emission->event->name != entry->name)
            continue;
        is_emitted = true;
        site.is_per_row = emission->is_per_row;
        emission->payload = load_assignments(&site, map, emission->event->fields, entry->name);
    }
    return is_emitted;
}

static void refuse_payload(const Branch *branch, const YamlEntry *entry, const Result *result)
{
    Loader *loader = branch->loader;
    load_error(loader, entry->key->span, FAULT_UNDECLARED, "`%s` neither emits nor reports `%s`",
               branch->outcome->name, entry->name);
    Strings names = {0};
    if (result->error)
        PUSH(loader->scratch, names, result->error->name);
    EACH (emission, result->emits)
        PUSH(loader->scratch, names, emission->event->name);
    load_suggest(loader, entry->name, names);
}

const Result *load_result(const Branch *branch)
{
    Loader *loader = branch->loader;
    Result *result = NEW(loader->arena, Result);
    result->error = load_reference(loader, DECLARATION_ERROR, shape_get(branch->node, "error"));
    bool is_all_known = result->error || !branch->outcome->is_refusal;
    Nodes emits = shape_list(loader, shape_get(branch->node, "emits"));
    EACH (emission, emits)
        is_all_known &= read_emission(branch, *emission, result);
    Entries payloads = shape_entries(loader, shape_get(branch->node, "payload"));
    EACH (entry, payloads)
        if (!read_payload(branch, entry, result) && is_all_known)
            refuse_payload(branch, entry, result);
    return result;
}
