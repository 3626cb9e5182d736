/* The Spec's lists, back-pointers and rule ids. Declarations are visited in name order, so every
 * derived list is in that order too. Until now the loader alone has seen these objects, which is
 * why it may write through the const pointers between them. */
#include "load/loader.h"

#include <stdlib.h>

static void number_rule(Spec *spec, Rule *rule, RuleKind kind, const void *owner)
{
    rule->kind = kind;
    rule->id = spec->rule_count++;
    rule->owner = owner;
}

/* Outcomes arrive in order, so a repeat is always the last one. */
static void add_outcome(Arena *arena, const Outcomes *list, const Outcome *outcome)
{
    Outcomes *outcomes = (Outcomes *)list;
    if (!outcomes->count || outcomes->items[outcomes->count - 1] != outcome)
        PUSH(arena, *outcomes, outcome);
}

static void link_entity(Loader *loader, Entity *entity)
{
    Arena *arena = loader->arena;
    Spec *spec = loader->spec;
    entity->index = spec->entities.count;
    PUSH(arena, spec->entities, entity);
    entity->writers = NEW_ARRAY(arena, Outcomes, entity->slots.count);
    Type *identity = (Type *)entity->slots.items[SLOT_IDENTITY].type;
    if (identity->kind > TYPE_JSON)
        PUSH(arena, identity->identity_of, entity);
    EACH (item, entity->states) {
        State *state = (State *)*item;
        state->arrivals.unedited = NEW(arena, Transitions);
        number_rule(spec, &state->arrivals, RULE_ARRIVALS, state);
    }
    EACH (item, entity->transitions) {
        Transition *transition = (Transition *)*item;
        const Move *move = transition->move.unedited;
        number_rule(spec, &transition->move, RULE_MOVE, transition);
        PUSH(arena, *(Transitions *)move->to->arrivals.unedited, transition);
    }
    EACH (relation, entity->relations)
        if (relation->owns && !relation->target->owned_by)
            ((Entity *)relation->target)->owned_by = relation;
}

static void link_event(Loader *loader, Event *event)
{
    event->index = loader->spec->events.count;
    PUSH(loader->arena, loader->spec->events, event);
    event->emitters.unedited = NEW(loader->arena, Outcomes);
    number_rule(loader->spec, &event->emitters, RULE_EMITTERS, event);
}

static void link_effect(Arena *arena, const Outcome *outcome)
{
    const Effect *effect = outcome->effect.unedited;
    if (outcome->action == ACTION_CREATES)
        add_outcome(arena, &outcome->entity->creators, outcome);
    else
        EACH (write, effect->sets)
            add_outcome(arena, &outcome->entity->writers[write->target->index], outcome);
    if (outcome->transition)
        add_outcome(arena, &outcome->transition->performers, outcome);
    EACH (affect, effect->affects) {
        if (affect->transition)
            add_outcome(arena, &affect->transition->performers, outcome);
        if (affect->each && affect->action == ACTION_UPDATES)
            add_outcome(arena, &affect->entity->creators, outcome);
    }
}

static void link_outcome(Loader *loader, Outcome *outcome)
{
    Spec *spec = loader->spec;
    outcome->index = spec->outcomes.count;
    PUSH(loader->arena, spec->outcomes, outcome);
    number_rule(spec, &outcome->guard, RULE_GUARD, outcome);
    number_rule(spec, &outcome->effect, RULE_EFFECT, outcome);
    number_rule(spec, &outcome->result, RULE_RESULT, outcome);
    link_effect(loader->arena, outcome);
    const Result *result = outcome->result.unedited;
    EACH (emission, result->emits)
        add_outcome(loader->arena, emission->event->emitters.unedited, outcome);
}

static void link_command(Loader *loader, Command *command)
{
    Spec *spec = loader->spec;
    command->index = spec->commands.count;
    PUSH(loader->arena, spec->commands, command);
    command->holders.unedited = load_list_for(loader->arena, &loader->holders, command);
    number_rule(spec, &command->branches, RULE_BRANCHES, command);
    number_rule(spec, &command->holders, RULE_HOLDERS, command);
    EACH (outcome, command->outcomes)
        link_outcome(loader, (Outcome *)*outcome);
}

static void link_view(Loader *loader, View *view)
{
    Spec *spec = loader->spec;
    view->index = spec->views.count;
    PUSH(loader->arena, spec->views, view);
    PUSH(loader->arena, ((Entity *)view->source)->views, view);
    view->readers = *(Actors *)load_list_for(loader->arena, &loader->holders, view);
    number_rule(spec, &view->filter, RULE_FILTER, view);
    number_rule(spec, &view->ranking, RULE_RANKING, view);
}

static void link_component(Loader *loader, Component *component)
{
    Arena *arena = loader->arena;
    PUSH(arena, loader->spec->components, component);
    const Declarations *members = map_get(&loader->members, component);
    EACH (member, *members) {
        if ((*member)->is_withheld)
            continue;
        if ((*member)->kind == DECLARATION_DOMAIN) {
            Domain *domain = (*member)->object;
            PUSH(arena, component->domains, domain);
            if (!domain->owner)
                domain->owner = component;
        } else if ((*member)->kind == DECLARATION_COMMAND) {
            Command *command = (*member)->object;
            PUSH(arena, component->accepts, command);
            PUSH(arena, command->acceptors, component);
            command->is_served |= component->is_served;
        } else {
            Event *event = (*member)->object;
            PUSH(arena, component->publishes, event);
            PUSH(arena, event->publishers, component);
        }
    }
}

static void link_binding(Loader *loader, Binding *binding)
{
    PUSH(loader->arena, loader->spec->bindings, binding);
    PUSH(loader->arena, ((Command *)binding->command)->invoked_by, binding);
    if (binding->event)
        PUSH(loader->arena, ((Event *)binding->event)->bindings, binding);
    number_rule(loader->spec, &binding->reaction, RULE_REACTION, binding);
}

static void link_declaration(Loader *loader, const Declaration *declaration)
{
    Arena *arena = loader->arena;
    Spec *spec = loader->spec;
    void *object = declaration->object;
    map_put(arena, &spec->by_name[declaration->kind], declaration->name, object);
    switch (declaration->kind) {
    case DECLARATION_TYPE:
        PUSH(arena, spec->types, object);
        break;
    case DECLARATION_ENTITY:
        link_entity(loader, object);
        break;
    case DECLARATION_COMMAND:
        link_command(loader, object);
        break;
    case DECLARATION_EVENT:
        link_event(loader, object);
        break;
    case DECLARATION_ERROR:
        PUSH(arena, spec->errors, object);
        PUSH(arena, ((Domain *)declaration->domain)->errors, object);
        break;
    case DECLARATION_VIEW:
        link_view(loader, object);
        break;
    case DECLARATION_ACTOR:
        PUSH(arena, spec->actors, object);
        break;
    case DECLARATION_DOMAIN:
        PUSH(arena, spec->domains, object);
        break;
    case DECLARATION_COMPONENT:
        link_component(loader, object);
        break;
    case DECLARATION_BINDING:
        link_binding(loader, object);
        break;
    case DECLARATION_KIND_COUNT:
        abort();
    }
}

void load_link(Loader *loader)
{
    /* Entities and events come before the commands that add themselves to their indexes. */
    static const DeclarationKind order[DECLARATION_KIND_COUNT] = {
        DECLARATION_DOMAIN,    DECLARATION_TYPE,    DECLARATION_ENTITY,  DECLARATION_EVENT,
        DECLARATION_ERROR,     DECLARATION_ACTOR,   DECLARATION_COMMAND, DECLARATION_VIEW,
        DECLARATION_COMPONENT, DECLARATION_BINDING,
    };
    for (size_t i = 0; i < COUNT_OF(order); i++)
        EACH (declaration, loader->declared[order[i]])
            if (!(*declaration)->is_withheld)
                link_declaration(loader, *declaration);
}
