#include "gate/graph.h"

#include "model/print.h"

static const DeclarationKind NAMEABLE_KINDS[] = {
    DECLARATION_TYPE,  DECLARATION_ENTITY, DECLARATION_COMMAND,
    DECLARATION_EVENT, DECLARATION_ERROR,  DECLARATION_ACTOR,
};

typedef struct Building {
    Graph *graph;
    Model model;
    Revision revision;
    Declared *reading;
} Building;

Declared *graph_find(const Graph *graph, DeclarationKind kind, const char *name)
{
    return map_get_string(&graph->by_name[kind], name);
}

Declared *graph_home(const Graph *graph, const Site *site)
{
    if (site->binding)
        return graph_find(graph, DECLARATION_BINDING, site->binding->name);
    if (site->view)
        return graph_find(graph, DECLARATION_VIEW, site->view->name);
    if (site->command)
        return graph_find(graph, DECLARATION_COMMAND, site->command->name);
    return graph_find(graph, DECLARATION_ENTITY, site->transition->entity->name);
}

bool declared_is_passive(const Declared *node)
{
    return node->kind == DECLARATION_TYPE || node->kind == DECLARATION_EVENT ||
           node->kind == DECLARATION_ERROR || node->kind == DECLARATION_ACTOR;
}

void document_each_text(const Value *document, void (*visit)(void *context, const char *text),
                        void *context)
{
    if (document->kind == VALUE_TEXT) {
        visit(context, document->text);
    } else if (document->kind == VALUE_LIST) {
        EACH (item, document->list)
            document_each_text(*item, visit, context);
    } else if (document->kind == VALUE_OBJECT) {
        EACH (member, document->object) {
            visit(context, member->name);
            document_each_text(member->value, visit, context);
        }
    }
}

/* A transition, a state type or a variant is spelled as its owner's name and more. */
static void collect_owner(const Graph *graph, char *word, Declareds *named)
{
    uint32_t before = named->count;
    for (char *dot = strrchr(word, '.'); dot && named->count == before; dot = strrchr(word, '.')) {
        for (size_t i = 0; i < COUNT_OF(NAMEABLE_KINDS); i++) {
            Declared *node = graph_find(graph, NAMEABLE_KINDS[i], word);
            if (node)
                PUSH(graph->arena, *named, node);
        }
        *dot = '\0';
    }
}

void graph_collect_named(const Graph *graph, const char *text, Declareds *named)
{
    while (*text) {
        size_t length = 0;
        while (is_ascii_alphanumeric(text[length]) || (text[length] && strchr("._-", text[length])))
            length++;
        if (memchr(text, '.', length))
            collect_owner(graph, arena_substring(graph->arena, text, length), named);
        text += length ? length : 1;
    }
}

static void add_edge(Graph *graph, Declared *from, Declared *to)
{
    if (from == to)
        return;
    PUSH(graph->arena, from->influences, to);
    PUSH(graph->arena, to->influenced_by, from);
}

static void declare(Building *building, DeclarationKind kind, Name name)
{
    Graph *graph = building->graph;
    Declared *node = graph_find(graph, kind, name);
    if (!node) {
        node = NEW(graph->arena, Declared);
        *node = (Declared){.kind = kind, .name = name, .index = graph->nodes.count};
        PUSH(graph->arena, graph->nodes, node);
        map_put_string(graph->arena, &graph->by_name[kind], name, node);
    }
    const Value *document = model_declaration(graph->arena, &building->model, kind, name);
    node->document[building->revision] = document;
    value_hash(&node->meaning[building->revision], document);
}

#define DECLARE_ALL(building, kind, list)                                                          \
    EACH (declaration, list)                                                                       \
    declare(building, kind, (*declaration)->name)

static void declare_all(Building *building)
{
    const Spec *spec = building->model.spec;
    /* An entity's state type is part of the entity. */
    EACH (type, spec->types)
        if (!(*type)->state_of)
            declare(building, DECLARATION_TYPE, (*type)->name);
    DECLARE_ALL(building, DECLARATION_ENTITY, spec->entities);
    DECLARE_ALL(building, DECLARATION_COMMAND, spec->commands);
    DECLARE_ALL(building, DECLARATION_EVENT, spec->events);
    DECLARE_ALL(building, DECLARATION_ERROR, spec->errors);
    DECLARE_ALL(building, DECLARATION_VIEW, spec->views);
    DECLARE_ALL(building, DECLARATION_ACTOR, spec->actors);
    DECLARE_ALL(building, DECLARATION_BINDING, spec->bindings);
}

static void read_mention(void *context, const char *text)
{
    Building *building = context;
    graph_collect_named(building->graph, text, &building->reading->names);
}

static void link_mentions(Building *building, Declared *node)
{
    const Value *document = node->document[building->revision];
    if (!document)
        return;
    uint32_t first = node->names.count;
    building->reading = node;
    document_each_text(document, read_mention, building);
    for (uint32_t i = first; i < node->names.count; i++)
        add_edge(building->graph, node->names.items[i], node);
}

/* A component's lists count towards each member that they name, and not as one declaration. */
static void hash_placement(Hash *meaning, const Domain *domain, Components components)
{
    hash_string(meaning, domain->owner ? domain->owner->name : NULL);
    hash_word(meaning, domain->owner && domain->owner->is_served);
    EACH (component, components) {
        hash_string(meaning, (*component)->name);
        hash_word(meaning, (*component)->is_served);
    }
}

static void link_write(Graph *graph, Declared *writer, const Entity *entity)
{
    if (entity)
        add_edge(graph, writer, graph_find(graph, DECLARATION_ENTITY, entity->name));
}

static void link_command(Building *building, const Command *command)
{
    Graph *graph = building->graph;
    Declared *node = graph_find(graph, DECLARATION_COMMAND, command->name);
    hash_placement(&node->meaning[building->revision], command->domain, command->acceptors);
    EACH (outcome, command->outcomes) {
        link_write(graph, node, (*outcome)->entity);
        EACH (affect, model_effect(&building->model, *outcome)->affects)
            link_write(graph, node, affect->entity);
    }
}

/* An event that starts bindings ties them and its emitters together, both ways. */
static void link_event(Building *building, const Event *event)
{
    Graph *graph = building->graph;
    Declared *node = graph_find(graph, DECLARATION_EVENT, event->name);
    Outcomes emitters = model_emitters(&building->model, event);
    Hash *meaning = &node->meaning[building->revision];
    hash_placement(meaning, event->domain, event->publishers);
    hash_word(meaning, emitters.count > 1);
    if (event->bindings.count)
        EACH (emitter, emitters)
            add_edge(graph, graph_find(graph, DECLARATION_COMMAND, (*emitter)->command->name),
                     node);
}

static void link_binding(Graph *graph, const Binding *binding)
{
    Declared *node = graph_find(graph, DECLARATION_BINDING, binding->name);
    EACH (named, node->names)
        if ((*named)->kind == DECLARATION_COMMAND || (*named)->kind == DECLARATION_EVENT)
            add_edge(graph, node, *named);
}

/* Whatever holds an entity's identity may lead to its rows without naming it. */
static void link_entity(Graph *graph, const Entity *entity)
{
    Declared *node = graph_find(graph, DECLARATION_ENTITY, entity->name);
    Declared *identity =
        graph_find(graph, DECLARATION_TYPE, entity->slots.items[SLOT_IDENTITY].type->name);
    if (identity)
        add_edge(graph, node, identity);
    EACH (relation, entity->relations)
        if (relation->owns)
            link_write(graph, node, relation->target);
}

static void hash_precondition(Building *building, const Precondition *precondition, uint32_t place)
{
    Declared *node = graph_find(building->graph, DECLARATION_COMMAND, precondition->command->name);
    Hash *meaning = &node->meaning[building->revision];
    hash_word(meaning, place);
    hash_string(meaning, precondition->actor ? precondition->actor->name : NULL);
    if (precondition->input)
        value_hash(meaning, precondition->input);
}

void graph_add_revision(Graph *graph, const Spec *spec, Revision revision)
{
    Building building = {graph, {.spec = spec}, revision, NULL};
    declare_all(&building);
    EACH (node, graph->nodes)
        link_mentions(&building, *node);
    EACH (command, spec->commands)
        link_command(&building, *command);
    EACH (event, spec->events)
        link_event(&building, *event);
    EACH (binding, spec->bindings)
        link_binding(graph, *binding);
    EACH (entity, spec->entities)
        link_entity(graph, *entity);
    EACH (view, spec->views)
        hash_placement(&graph_find(graph, DECLARATION_VIEW, (*view)->name)->meaning[revision],
                       (*view)->domain, (Components){0});
    for (uint32_t i = 0; i < spec->preconditions.count; i++)
        hash_precondition(&building, &spec->preconditions.items[i], i);
}
