/* What a branch does to rows. */
#include "interp/choices.h"
#include "interp/execution.h"
#include "model/conform.h"

/* A change to one row, whichever construct asks for it. */
typedef struct Change {
    Action action;
    const Move *move;
    Assignments sets;
} Change;

static Change change_of(const Execution *execution, Action action, const Transition *transition,
                        Assignments sets)
{
    const Move *move = transition ? model_move(execution->interp->model, transition) : NULL;
    return (Change){action, move, sets};
}

static bool can_start(Change change, const Row *row)
{
    return !change.move || states_contain(change.move->from, row->state);
}

static Row *row_born(Arena *arena, World *world, const Entity *entity, const Value *identity,
                     const State *state)
{
    Row *row = row_new(arena, entity, ++world->births);
    row->slots[SLOT_IDENTITY] = identity;
    row_set_state(row, state);
    return row;
}

/* Generated fields come last, so that they can be chosen within the entity's invariants. */
static bool write_generated(Execution *execution, Row *row, Assignments sets)
{
    EACH (assignment, sets) {
        const Field *slot = assignment->target;
        if (row->slots[slot->index])
            continue;
        bool is_present = source_in_force(execution, assignment->source)->is_present;
        row->slots[slot->index] =
            slot->index == SLOT_IDENTITY
                ? choose_fresh_identity(execution->interp, &execution->world, row->entity)
                : choose_slot(execution->interp, &execution->world, row, slot, is_present);
        if (!row->slots[slot->index])
            return execution_stop(execution, "no value of a generated field's type was found");
    }
    return true;
}

/* A shortcut to source_value for a literal or a whole input, which is what most of a wide row is
 * created from. An absent result leaves the source to source_value. */
static const Value *plain_copy(const Execution *execution, const Source *source)
{
    if (source->kind == SOURCE_LITERAL)
        return source->literal;
    const Path *path = source->kind == SOURCE_PATH ? source->path : NULL;
    const Value *input = path && path->root == ROOT_INPUT && path->segments.count == 0
                             ? value_member_near(execution->env.input, path->head, path->index)
                             : NULL;
    return input && input->is_plain ? input : NULL;
}

static bool write_fields(Execution *execution, Row *row, Assignments sets, bool is_new)
{
    bool has_generated = false;
    EACH (assignment, sets) {
        const Value **slot = &row->slots[assignment->target->index];
        if (is_new && assignment->target->index == SLOT_IDENTITY)
            continue;
        const Value *copy = plain_copy(execution, assignment->source);
        if (!value_is_absent(copy)) {
            *slot = copy;
            continue;
        }
        if (source_in_force(execution, assignment->source)->kind == SOURCE_GENERATED) {
            has_generated = true;
            *slot = NULL;
            continue;
        }
        *slot = source_value(execution, assignment->source, assignment->target, *slot);
        if (!*slot)
            return false;
    }
    return !has_generated || write_generated(execution, row, sets);
}

static void put(Execution *execution, const Row *row)
{
    execution->world.store = store_put(execution->arena, execution->world.store, row);
    if (row->entity->invariants.count)
        PUSH(execution->arena, execution->written, row);
}

static const Row *create(Execution *execution, const Entity *entity, const Value *identity,
                         const State *state, Assignments sets)
{
    Row *row = row_born(execution->arena, &execution->world, entity, identity, state);
    if (!write_fields(execution, row, sets, true))
        return NULL;
    put(execution, row);
    return row;
}

static bool may_rekey(Execution *execution, const Row *row)
{
    const Value *identity = row->slots[SLOT_IDENTITY];
    const Row *holder = store_find(execution->world.store, row->entity, identity);
    if (value_holds_open(identity) || (holder && holder->birth != row->birth))
        return execution_stop(execution, "a row is re-keyed to an identity that may be held");
    return true;
}

static bool alter(Execution *execution, Change change, const Row *before, const Row **after)
{
    *after = NULL;
    if (change.action == ACTION_DELETES) {
        execution->world.store = store_remove(execution->arena, execution->world.store, before);
        return true;
    }
    Row *row = row_copy(execution->arena, before);
    if (change.move)
        row_set_state(row, change.move->to);
    if (!write_fields(execution, row, change.sets, false) ||
        (row->slots[SLOT_IDENTITY] != before->slots[SLOT_IDENTITY] && !may_rekey(execution, row)))
        return false;
    put(execution, row);
    *after = row;
    return true;
}

static bool is_subject(const Execution *execution, const Row *row)
{
    return execution->env.subject && execution->env.subject->birth == row->birth;
}

static bool select_rows(Execution *execution, const Entity *entity, const Pred *where,
                        Change change, Rows *selected)
{
    Env env = execution->env;
    Rows rows = store_rows(env.store, entity);
    EACH (row, rows) {
        if (is_subject(execution, *row) || !can_start(change, *row))
            continue;
        env.row = *row;
        Truth truth = eval_selects(&env, where);
        if (truth == TRUTH_UNKNOWN)
            return execution_stop(execution, "a set effect's filter is unknown for a row");
        if (truth == TRUTH_TRUE)
            PUSH(execution->arena, *selected, *row);
    }
    return true;
}

/* The rows were selected before the command; an earlier entry may since have changed them. */
static bool alter_rows(Execution *execution, Change change, Rows rows)
{
    EACH (row, rows) {
        const Row *current =
            store_find_birth(execution->world.store, (*row)->entity, (*row)->birth);
        if (current && !alter(execution, change, current, &current))
            return false;
    }
    return true;
}

static bool affect_element(Execution *execution, const Affect *affect, Change change)
{
    Truth is_selected = eval_selects(&execution->env, affect->where);
    if (is_selected == TRUTH_FALSE)
        return true;
    const Value *identity = eval_path(&execution->env, affect->instance);
    if (is_selected == TRUTH_UNKNOWN || !identity || value_holds_open(identity))
        return execution_stop(execution, "it is unknown which row an element names");
    const Row *row = store_find(execution->world.store, affect->entity, identity);
    if (row)
        return is_subject(execution, row) || !can_start(change, row) ||
               alter(execution, change, row, &row);
    return change.action != ACTION_UPDATES ||
           create(execution, affect->entity, identity, affect->entity->initial, change.sets);
}

static bool affect_each(Execution *execution, const Affect *affect, Change change)
{
    const Value *list = eval_path(&execution->env, affect->each);
    if (!list)
        return true;
    if (list->origin != ORIGIN_KNOWN || list->kind != VALUE_LIST)
        return execution_stop(execution, "the list of an `each` entry is open");
    Binder binder = {.name = affect->binder};
    execution->env.binders = &binder;
    bool is_done = true;
    for (uint32_t i = 0; is_done && i < list->list.count; i++) {
        binder.value = list->list.items[i];
        is_done = affect_element(execution, affect, change);
    }
    execution->env.binders = NULL;
    return is_done;
}

static bool apply_affect(Execution *execution, const Affect *affect)
{
    Change change = change_of(execution, affect->action, affect->transition, affect->sets);
    if (affect->each)
        return affect_each(execution, affect, change);
    Rows rows = {0};
    return select_rows(execution, affect->entity, affect->where, change, &rows) &&
           alter_rows(execution, change, rows);
}

bool effect_select(Execution *execution, const Outcome *outcome, const Effect *effect, Rows *rows)
{
    Change change = change_of(execution, outcome->action, outcome->transition, effect->sets);
    return select_rows(execution, outcome->entity, effect->instances, change, rows);
}

static bool apply_own(Execution *execution, const Outcome *outcome, const Effect *effect,
                      const Value *identity, Rows instances, const Row **subject_after)
{
    if (outcome->action == ACTION_CREATES) {
        *subject_after = create(execution, outcome->entity, identity, effect->into, effect->sets);
        return *subject_after != NULL;
    }
    if (outcome->action == ACTION_NONE || outcome->action == ACTION_PRESERVES)
        return true;
    Change change = change_of(execution, outcome->action, outcome->transition, effect->sets);
    if (effect->instances)
        return alter_rows(execution, change, instances);
    return alter(execution, change, execution->env.subject, subject_after);
}

bool effect_apply(Execution *execution, const Outcome *outcome, const Effect *effect,
                  const Value *identity, Rows instances, const Row **subject_after)
{
    if (!apply_own(execution, outcome, effect, identity, instances, subject_after))
        return false;
    EACH (affect, effect->affects)
        if (!apply_affect(execution, affect))
            return false;
    return true;
}

static const char *fill_fields(Arena *arena, Row *row, const Value *fields)
{
    if (!fields)
        return NULL;
    if (fields->kind != VALUE_OBJECT)
        return "its fields are not an object";
    EACH (member, fields->object) {
        const Field *slot = fields_find(row->entity->slots, member->name);
        if (!slot || slot->index < SLOT_FIRST_FIELD)
            return arena_format(arena, "`%s` is not one of its fields", member->name);
        const char *misfit = value_misfit(arena, slot->type, member->value);
        if (misfit)
            return arena_format(arena, "in `%s`, %s", slot->name, misfit);
        row->slots[slot->index] = member->value;
    }
    return NULL;
}

const char *interp_establish(const Interp *interp, World *world, const Entity *entity,
                             const Value *identity, const Value *fields, const State *state)
{
    Arena *arena = interp->arena;
    const char *misfit = value_misfit(arena, entity->slots.items[SLOT_IDENTITY].type, identity);
    if (misfit)
        return arena_format(arena, "in its identity, %s", misfit);
    if (store_find(world->store, entity, identity))
        return "a row already has that identity";
    World after = *world;
    Row *row = row_born(arena, &after, entity, identity, state);
    misfit = fill_fields(arena, row, fields);
    if (misfit)
        return misfit;
    if (row_broken_invariant(arena, row))
        return "it breaks an invariant of the entity";
    after.store = store_put(arena, after.store, row);
    *world = after;
    return NULL;
}
