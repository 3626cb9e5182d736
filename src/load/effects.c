/* What an outcome does to rows. */
#include "load/entities.h"
#include "load/outcome.h"
#include "load/shape.h"
#include "load/types.h"

/* In the order of Action, from ACTION_CREATES. */
static const char *const action_keys[] = {"creates", "moves", "updates", "deletes", "preserves"};

static void read_instance(Loader *loader, Outcome *outcome, const Yaml *node)
{
    const Yaml *instance = shape_get(node, "instance");
    const Yaml *instances = shape_get(node, "instances");
    bool acts_on_sets = outcome->action != ACTION_CREATES && outcome->action != ACTION_PRESERVES;
    if (outcome->action == ACTION_NONE) {
        if (instance || instances)
            load_error(loader, shape_key_span(node, instance ? "instance" : "instances"),
                       FAULT_MISSING, "`%s` names rows and does nothing to them", outcome->name);
    } else if (!instance && !instances) {
        load_error(loader, outcome->span, FAULT_MISSING,
                   "`%s` needs `instance` to say which row it acts on", outcome->name);
    } else if (instances && (instance || !acts_on_sets)) {
        load_error(loader, shape_key_span(node, "instances"), FAULT_CONFLICT,
                   "`instances` replaces `instance`, and only for moves, updates and deletes");
    } else if (instance) {
        outcome->instance = shape_name(loader, instance, NAME_ANY);
        if (outcome->action != ACTION_CREATES)
            outcome->instance_input =
                load_field_named(loader, outcome->command->input, outcome->instance, instance->span,
                                 FAULT_UNDECLARED, "an input", outcome->command->name);
    }
}

void load_action(Loader *loader, Outcome *outcome, const Yaml *node)
{
    for (Action action = ACTION_CREATES; action <= ACTION_PRESERVES; action++) {
        const char *key = action_keys[action - ACTION_CREATES];
        const Yaml *target = shape_get(node, key);
        if (!target)
            continue;
        if (outcome->action != ACTION_NONE) {
            load_error(loader, shape_key_span(node, key), FAULT_CONFLICT,
                       "an outcome cannot have both `%s` and `%s`",
                       action_keys[outcome->action - ACTION_CREATES], key);
            loader->lacks_moves = true;
            continue;
        }
        outcome->action = action;
        if (action != ACTION_MOVES)
            outcome->entity = load_reference(loader, DECLARATION_ENTITY, target);
        else if ((outcome->transition = load_transition(loader, target, NULL)))
            outcome->entity = outcome->transition->entity;
    }
    read_instance(loader, outcome, node);
}

static Assignments read_sets(const Branch *branch, const Scope *scope, const Entity *entity,
                             const Yaml *map)
{
    SourceSite site = {
        .loader = branch->loader, .scope = scope, .branch = branch, .is_write = true};
    if (!shape_get(map, "state"))
        return load_assignments(&site, map, entity->slots, entity->name);
    load_error(branch->loader, shape_key_span(map, "state"), FAULT_UNDECLARED,
               "`state` is not a field that `sets` can write");
    load_hint(branch->loader, "change it with `moves`, or start elsewhere with `into`");
    return (Assignments){0};
}

static const Pred *read_row_filter(const Branch *branch, const Entity *entity, const Yaml *where)
{
    Scope rows = scope_over_rows(branch->scope, entity);
    return load_predicate(branch->loader, &rows, where);
}

static void read_affect_action(Loader *loader, const Yaml *node, Affect *affect)
{
    const Yaml *moves = shape_get(node, "moves");
    const Yaml *deletes = shape_get(node, "deletes");
    const Entity *named = affect->entity;
    bool removes = deletes && (deletes->kind != YAML_BOOL || deletes->truth);
    affect->action = removes ? ACTION_DELETES : moves ? ACTION_MOVES : ACTION_UPDATES;
    if (removes && (moves || shape_get(node, "sets")))
        load_error(loader, deletes->span, FAULT_CONFLICT, "a deleted row is neither moved nor set");
    else if (removes && deletes->kind != YAML_BOOL)
        named = load_reference(loader, DECLARATION_ENTITY, deletes);
    else if (moves && (affect->transition = load_transition(loader, moves, affect->entity)))
        named = affect->transition->entity;
    if (named && named != affect->entity)
        load_error(loader, (removes ? deletes : moves)->span, FAULT_CONFLICT,
                   "this entry is about %s, and acts on %s", affect->entity->name, named->name);
}

static void read_element_instance(Loader *loader, const Scope *scope, const Yaml *node,
                                  Affect *affect)
{
    const char *text = shape_text(loader, node);
    affect->instance = text ? load_path(loader, scope, text, node->span, FAULT_UNDECLARED) : NULL;
    if (!affect->instance)
        return;
    const Type *identity = affect->entity->slots.items[SLOT_IDENTITY].type;
    const Type *given = affect->instance->type;
    if (given != identity && !load_is_unknown(loader, given) && !load_is_unknown(loader, identity))
        load_error(loader, node->span, FAULT_MISMATCH, "`%s` is %s, and the identity of %s is %s",
                   text, given->name, affect->entity->name, identity->name);
}

static void read_each(const Branch *branch, Scope scope, const Yaml *node, Affect *affect)
{
    Loader *loader = branch->loader;
    const Yaml *each = shape_get(node, "each");
    if (!shape_map(loader, each, KEYS("in", "as", "where", "repeated")))
        return;
    const Yaml *in = shape_need(loader, each, "in");
    affect->binder = shape_name(loader, shape_need(loader, each, "as"), NAME_SEGMENT);
    affect->last_wins = shape_choice(loader, shape_get(each, "repeated"), KEYS("last_wins")) == 0;
    if (shape_text(loader, in))
        affect->each = load_path(loader, &scope, in->text, in->span, FAULT_UNDECLARED);
    if (!affect->each || !affect->binder || load_is_unknown(loader, affect->each->type))
        return;
    const Type *list = type_base(affect->each->type);
    if (list->kind != TYPE_LIST) {
        load_error(loader, in->span, FAULT_MISMATCH, "`each` needs a List, and `%s` is %s",
                   in->text, affect->each->type->name);
        return;
    }
    Bound element = {.name = affect->binder, .type = list->of};
    scope.binders = &element;
    affect->where = load_predicate(loader, &scope, shape_get(each, "where"));
    read_element_instance(loader, &scope, shape_need(loader, node, "instance"), affect);
    affect->sets = read_sets(branch, &scope, affect->entity, shape_get(node, "sets"));
}

static void read_affect(const Branch *branch, const Scope *scope, const Yaml *node, Effect *effect)
{
    Loader *loader = branch->loader;
    if (!shape_map(loader, node,
                   KEYS("entity", "where", "sets", "moves", "deletes", "each", "instance")))
        return;
    Affect affect = {.span = node->span};
    affect.entity = load_reference(loader, DECLARATION_ENTITY, shape_need(loader, node, "entity"));
    loader->lacks_moves |= !affect.entity;
    if (!affect.entity)
        return;
    read_affect_action(loader, node, &affect);
    const Yaml *where = shape_get(node, "where");
    if (where && (shape_get(node, "each") || shape_get(node, "instance"))) {
        load_error(loader, where->span, FAULT_CONFLICT,
                   "an entry selects rows by `where`, or by `each` and `instance`");
    } else if (where) {
        affect.where = read_row_filter(branch, affect.entity, where);
        affect.sets = read_sets(branch, scope, affect.entity, shape_get(node, "sets"));
    } else if (shape_get(node, "each")) {
        read_each(branch, *scope, node, &affect);
    } else {
        load_error(loader, node->span, FAULT_MISSING, "an entry needs `where` or `each`");
    }
    PUSH(loader->arena, effect->affects, affect);
}

const Effect *load_effect(const Branch *branch, const Result *result)
{
    Loader *loader = branch->loader;
    const Outcome *outcome = branch->outcome;
    const Entity *entity = outcome->entity;
    Effect *effect = NEW(loader->arena, Effect);
    Scope scope = branch->scope;
    scope.payloads = result;
    const Yaml *sets = shape_get(branch->node, "sets");
    const Yaml *into = shape_get(branch->node, "into");
    const Yaml *instances = shape_get(branch->node, "instances");
    if (entity)
        effect->sets = read_sets(branch, &scope, entity, sets);
    else if (outcome->action == ACTION_NONE && shape_entries(loader, sets).count)
        load_error(loader, shape_key_span(branch->node, "sets"), FAULT_UNOBSERVABLE,
                   "`%s` has `sets` and no row to write to", outcome->name);
    if (into && outcome->action != ACTION_CREATES)
        load_error(loader, into->span, FAULT_CONFLICT, "`into` needs `creates`");
    else if (entity && outcome->action == ACTION_CREATES)
        effect->into = into ? load_state(loader, entity, into) : entity->initial;
    if (entity && shape_map(loader, instances, KEYS("where")))
        effect->instances = read_row_filter(branch, entity, shape_need(loader, instances, "where"));
    Nodes affects = shape_list(loader, shape_get(branch->node, "affects"));
    EACH (affect, affects)
        read_affect(branch, &scope, *affect, effect);
    return effect;
}
