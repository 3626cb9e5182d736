#include "model/spec.h"

#include <string.h>

static const void *declared(const Spec *spec, DeclarationKind kind, Name name)
{
    return name ? map_get(&spec->by_name[kind], name) : NULL;
}

const Type *spec_type(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_TYPE, name);
}

const Entity *spec_entity(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_ENTITY, name);
}

const Command *spec_command(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_COMMAND, name);
}

const Event *spec_event(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_EVENT, name);
}

const Error *spec_error(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_ERROR, name);
}

const View *spec_view(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_VIEW, name);
}

const Actor *spec_actor(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_ACTOR, name);
}

const Component *spec_component(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_COMPONENT, name);
}

const Binding *spec_binding(const Spec *spec, Name name)
{
    return declared(spec, DECLARATION_BINDING, name);
}

const Outcome *command_outcome(const Command *command, const char *name)
{
    uint32_t low = 0;
    uint32_t high = command->outcomes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(name, command->outcomes.items[middle]->name);
        if (order == 0)
            return command->outcomes.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const State *entity_state(const Entity *entity, const char *name)
{
    EACH (state, entity->states)
        if (strcmp((*state)->name, name) == 0)
            return *state;
    return NULL;
}

bool states_contain(States states, const State *state)
{
    EACH (held, states)
        if (*held == state)
            return true;
    return false;
}

bool bindings_contain(Bindings bindings, const Binding *binding)
{
    EACH (listed, bindings)
        if (*listed == binding)
            return true;
    return false;
}

bool outcomes_contain(Outcomes outcomes, const Outcome *outcome)
{
    EACH (listed, outcomes)
        if (*listed == outcome)
            return true;
    return false;
}

bool is_paging_param(const View *view, const Field *param)
{
    return view->paging &&
           (param->name == view->paging->page->name || param->name == view->paging->size->name);
}

const Assignment *assignments_find(Assignments assignments, Name target)
{
    EACH (assignment, assignments)
        if (assignment->target->name == target)
            return assignment;
    return NULL;
}

const Policy *reaction_policy(const Reaction *reaction, const Outcome *refusal)
{
    const Policy *fallback = NULL;
    EACH (policy, reaction->policies) {
        if (policy->is_fallback)
            fallback = policy;
        else if (outcomes_contain(policy->outcomes, refusal))
            return policy;
    }
    return fallback;
}

int outcome_compare(const Outcome *left, const Outcome *right)
{
    if (left->command != right->command)
        return strcmp(left->command->name, right->command->name);
    return strcmp(left->name, right->name);
}

bool spec_permits(const Spec *spec, const Type *source, const Type *destination)
{
    if (type_assignable(source, destination))
        return true;
    EACH (conversion, spec->conversions)
        if (conversion->from == source && conversion->to == destination)
            return true;
    return false;
}

static bool is_among(Components components, const Component *component)
{
    EACH (listed, components)
        if (*listed == component)
            return true;
    return false;
}

bool component_handles(const Component *component, const Command *command)
{
    return command->domain->owner == component || is_among(command->acceptors, component);
}

bool component_sees(const Component *component, const Event *event)
{
    return event->domain->owner == component || is_among(event->publishers, component);
}

void assignments_collect_paths(Arena *arena, Assignments assignments, Paths *paths)
{
    EACH (assignment, assignments)
        source_collect_paths(arena, assignment->source, paths);
}

void source_collect_paths(Arena *arena, const Source *source, Paths *paths)
{
    if (!source)
        return;
    if (source->path)
        PUSH(arena, *paths, source->path);
    EACH (hop, source->hops)
        PUSH(arena, *paths, hop->path);
    source_collect_paths(arena, source->otherwise, paths);
    pred_collect_paths(arena, source->where, paths);
    expr_collect_paths(arena, source->expr, paths);
    assignments_collect_paths(arena, source->members, paths);
}

bool assignments_equal(Assignments left, Assignments right)
{
    if (left.count != right.count)
        return false;
    EACH (one, left) {
        const Assignment *other = assignments_find(right, one->target->name);
        if (!other || !source_equal(one->source, other->source))
            return false;
    }
    return true;
}

static bool lookups_equal(const Source *left, const Source *right)
{
    if (left->entity != right->entity || left->slot != right->slot ||
        left->ties_unordered != right->ties_unordered || left->hops.count != right->hops.count ||
        left->ranking.count != right->ranking.count || !pred_equal(left->where, right->where))
        return false;
    for (uint32_t i = 0; i < left->hops.count; i++)
        if (left->hops.items[i].entity != right->hops.items[i].entity ||
            !path_equal(left->hops.items[i].path, right->hops.items[i].path))
            return false;
    for (uint32_t i = 0; i < left->ranking.count; i++)
        if (left->ranking.items[i].index != right->ranking.items[i].index ||
            left->ranking.items[i].descends != right->ranking.items[i].descends)
            return false;
    return true;
}

bool source_equal(const Source *left, const Source *right)
{
    if (left == right)
        return true;
    return left && right && left->kind == right->kind && left->is_present == right->is_present &&
           left->selection == right->selection && path_equal(left->path, right->path) &&
           value_equal(left->literal, right->literal) && expr_equal(left->expr, right->expr) &&
           source_equal(left->otherwise, right->otherwise) && lookups_equal(left, right) &&
           assignments_equal(left->members, right->members);
}

const Value *source_fixed_value(const Source *source)
{
    if (source->kind != SOURCE_LITERAL && source->kind != SOURCE_CLEARED)
        return NULL;
    return source->literal ? source->literal : value_null();
}
