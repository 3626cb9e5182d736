/* Entities: slots, lifecycles, relations and invariants. */
#include "load/entities.h"

#include "load/scope.h"
#include "load/shape.h"
#include "load/types.h"

static const State *find_state(Loader *loader, const Entity *entity, const Yaml *node, Fault fault)
{
    Name name = shape_name(loader, node, NAME_ANY);
    const State *state = name ? map_get(map_get(&loader->states, entity), name) : NULL;
    if (state || !name)
        return state;
    load_error(loader, node->span, fault, "`%s` is not a state of %s", name, entity->name);
    load_suggest(loader, name,
                 variant_names(loader->scratch, entity->slots.items[SLOT_STATE].type));
    return NULL;
}

const State *load_state(Loader *loader, const Entity *entity, const Yaml *node)
{
    return find_state(loader, entity, node, FAULT_STATE);
}

States load_states(Loader *loader, const Entity *entity, const Yaml *one_or_many)
{
    States states = {0};
    Map seen = {0};
    Nodes nodes = shape_one_or_many(loader, one_or_many);
    EACH (node, nodes) {
        const State *state = load_state(loader, entity, *node);
        if (!state || map_get(&seen, state))
            continue;
        map_put(loader->scratch, &seen, state, state);
        PUSH(loader->arena, states, state);
    }
    return states;
}

static Name transition_key(Loader *loader, const Entity *entity, const char *name)
{
    return name_intern(arena_format(loader->scratch, "%s.%s", entity->name, name));
}

static const Transition *find_transition(Loader *loader, const Yaml *node, const Entity *entity)
{
    const char *text = shape_text(loader, node);
    if (!text)
        return NULL;
    const char *name = name_last_segment(text);
    if (name != text) {
        Name owner = name_intern_span(text, (size_t)(name - text) - 1);
        entity = load_named(loader, DECLARATION_ENTITY, owner, node->span);
    } else if (!entity) {
        load_error(loader, node->span, FAULT_MISSING,
                   "`%s` names no entity: write <Entity>.<transition>", text);
    }
    if (!entity)
        return NULL;
    const Transition *found = map_get(&loader->transitions, transition_key(loader, entity, name));
    if (found)
        return found;
    load_error(loader, node->span, FAULT_UNDECLARED, "`%s` is not a transition of %s", name,
               entity->name);
    Strings names = {0};
    EACH (transition, entity->transitions)
        PUSH(loader->scratch, names, (*transition)->name);
    load_suggest(loader, name, names);
    return NULL;
}

const Transition *load_transition(Loader *loader, const Yaml *node, const Entity *entity)
{
    const Transition *found = find_transition(loader, node, entity);
    if (found)
        map_put_hash(loader->scratch, &loader->performed, span_key(found->span), found);
    loader->lacks_moves |= !found;
    return found;
}

static void read_states(Loader *loader, Entity *entity, Type *state_type, const Yaml *list)
{
    Map *by_name = NEW(loader->scratch, Map);
    map_put(loader->scratch, &loader->states, entity, by_name);
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        const Yaml *spelled = *node;
        if (spelled->kind == YAML_MAP)
            spelled = shape_map(loader, spelled, KEYS("name", "wire", "display", "summary"))
                          ? shape_need(loader, spelled, "name")
                          : NULL;
        Name name = shape_name(loader, spelled, NAME_STATE);
        if (!name || !load_name_is_new(loader, by_name, name, (*node)->span, "state"))
            continue;
        Variant variant = load_enum_variant(loader, name, (*node)->span);
        State state = {.name = name,
                       .value = variant.value,
                       .index = entity->states.count,
                       .span = variant.span};
        const State *kept = CLONE(loader->arena, State, &state);
        map_put(loader->scratch, by_name, name, kept);
        PUSH(loader->arena, entity->states, kept);
        PUSH(loader->arena, state_type->variants, variant);
    }
}

static void read_transition(Loader *loader, Entity *entity, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("name", "from", "to", "summary")))
        return;
    Name name = shape_name(loader, shape_need(loader, node, "name"), NAME_SEGMENT);
    Move *move = NEW(loader->arena, Move);
    move->from = load_states(loader, entity, shape_need(loader, node, "from"));
    move->to = load_state(loader, entity, shape_need(loader, node, "to"));
    if (!name)
        return;
    Name key = transition_key(loader, entity, name);
    if (!load_name_is_new(loader, &loader->transitions, key, node->span, "transition"))
        return;
    Transition *transition = NEW(loader->arena, Transition);
    *transition = (Transition){
        .name = name, .entity = entity, .move.unedited = move, .span = node->span, .node = node};
    map_put(loader->scratch, &loader->transitions, key, transition);
    PUSH(loader->arena, entity->transitions, transition);
}

static void read_lifecycle(Loader *loader, Entity *entity, Type *state_type, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("initial", "states", "terminal", "transitions")))
        return;
    read_states(loader, entity, state_type, shape_need(loader, node, "states"));
    if (!entity->states.count && !loader->current->is_broken) {
        load_error(loader, shape_key_span(node, "states"), FAULT_EMPTY, "%s has no states",
                   entity->name);
        shape_break(loader);
    }
    if (loader->current->is_broken)
        return;
    entity->initial = load_state(loader, entity, shape_need(loader, node, "initial"));
    States terminal = load_states(loader, entity, shape_get(node, "terminal"));
    EACH (state, terminal)
        ((State *)*state)->is_terminal = true;
    Nodes transitions = shape_list(loader, shape_get(node, "transitions"));
    EACH (transition, transitions)
        read_transition(loader, entity, *transition);
}

static void index_identity(Loader *loader, const Entity *entity)
{
    const Type *type = entity->slots.items[SLOT_IDENTITY].type;
    Entities *entities = load_list_for(loader->scratch, &loader->identified, type);
    PUSH(loader->scratch, *entities, entity);
}

void load_entity_shape(Loader *loader, Entity *entity, const Yaml *node)
{
    const Declaration *declaration = loader->current;
    *entity = (Entity){.name = declaration->name, .domain = declaration->domain};
    entity->span = node->span;
    Field identity = {.index = SLOT_IDENTITY};
    if (!shape_map(loader, node,
                   KEYS("name", "identity", "fields", "lifecycle", "invariants", "relations",
                        "naming", "provided")) ||
        !load_field(loader, shape_need(loader, node, "identity"), NULL, &identity))
        return;
    shape_prose(loader, node);
    Type *state_type = load_state_type(loader, declaration);
    Field state = {
        .name = name_intern("state"), .type = state_type, .index = SLOT_STATE, .span = node->span};
    if (identity.name == state.name)
        load_error(loader, identity.span, FAULT_DUPLICATE, "`state` names the lifecycle's state");
    if (load_find(loader, DECLARATION_TYPE, state_type->name))
        load_error(loader, declaration->name_span, FAULT_DUPLICATE,
                   "a declared type has the name of this entity's own %s", state_type->name);
    PUSH(loader->arena, entity->slots, identity);
    PUSH(loader->arena, entity->slots, state);
    load_fields_into(loader, &entity->slots, shape_get(node, "fields"), NULL);
    entity->is_provided = shape_flag(loader, shape_get(node, "provided"));
    read_lifecycle(loader, entity, state_type, shape_need(loader, node, "lifecycle"));
    index_identity(loader, entity);
}

static void read_relation(Loader *loader, Entity *entity, const Yaml *node, Map *seen)
{
    if (!shape_map(loader, node, KEYS("name", "kind", "target", "cardinality", "via")))
        return;
    Relation relation = {.source = entity, .span = node->span};
    relation.name = shape_name(loader, shape_need(loader, node, "name"), NAME_FIELD);
    int kind = shape_choice(loader, shape_need(loader, node, "kind"), KEYS("owns", "references"));
    relation.owns = kind == 0;
    relation.is_many =
        shape_choice(loader, shape_need(loader, node, "cardinality"), KEYS("one", "many")) == 1;
    relation.target =
        load_reference(loader, DECLARATION_ENTITY, shape_need(loader, node, "target"));
    const Yaml *via = shape_need(loader, node, "via");
    if (!relation.name || kind < 0 || !relation.target || !via)
        return;
    const Entity *holder = relation.owns ? relation.target : entity;
    relation.via = load_field_named(loader, holder->slots, shape_name(loader, via, NAME_ANY),
                                    via->span, FAULT_MISSING, "a field", holder->name);
    if (!relation.via || !load_name_is_new(loader, seen, relation.name, node->span, "relation"))
        return;
    PUSH(loader->arena, entity->relations, relation);
    map_put(loader->scratch, &loader->referents, relation.via,
            relation.owns ? entity : relation.target);
}

void load_entity_rules(Loader *loader, Entity *entity, const Yaml *node)
{
    Map seen = {0};
    Nodes relations = shape_list(loader, shape_get(node, "relations"));
    EACH (relation, relations)
        read_relation(loader, entity, *relation, &seen);
    Scope scope = scope_over_rows((Scope){0}, entity);
    entity->invariants = load_invariants(loader, &scope, shape_get(node, "invariants"));
}

Entities load_identified_by(const Loader *loader, const Type *type)
{
    const Entities *entities = map_get(&loader->identified, type);
    while (!entities && (type->kind == TYPE_OPTIONAL || type->kind == TYPE_LIST)) {
        type = type->of;
        entities = map_get(&loader->identified, type);
    }
    return entities ? *entities : (Entities){0};
}

const Entity *load_related_entity(const Loader *loader, const Field *slot)
{
    return slot ? map_get(&loader->referents, slot) : NULL;
}

/* The only candidate whose identity is called `name`. */
static const Entity *identified_as(Entities candidates, Name name)
{
    const Entity *found = NULL;
    EACH (entity, candidates)
        if ((*entity)->slots.items[SLOT_IDENTITY].name == name) {
            if (found)
                return NULL;
            found = *entity;
        }
    return found;
}

const Entity *load_referenced_entity(Loader *loader, const Type *type, Name name,
                                     const Entity *settled, Span span)
{
    Entities candidates = load_identified_by(loader, type);
    const Entity *entity = settled;
    if (!entity)
        entity = candidates.count == 1 ? candidates.items[0] : identified_as(candidates, name);
    if (entity)
        return load_use(loader, load_find(loader, DECLARATION_ENTITY, entity->name));
    load_withhold(loader);
    if (load_is_unknown(loader, type) || loader->lacks_declarations || loader->lacks_identities)
        return NULL;
    if (candidates.count < 2) {
        load_error(loader, span, FAULT_MISMATCH, "`%s` is %s, which is no entity's identity", name,
                   type->name);
        return NULL;
    }
    load_error(loader, span, FAULT_CONFLICT, "`%s` is %s, the identity of both %s and %s", name,
               type->name, candidates.items[0]->name, candidates.items[1]->name);
    load_hint(loader, "declare a relation through the field that holds it");
    return NULL;
}
