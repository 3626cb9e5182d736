/* Value sources. Each reads the store as it was before the command. */
#include <stdlib.h>
#include <string.h>

#include "interp/choices.h"
#include "interp/execution.h"
#include "model/conform.h"

bool execution_stop(Execution *execution, const char *reason)
{
    if (!execution->reason) {
        execution->fault = ANSWER_UNDETERMINED;
        execution->reason = reason;
    }
    return false;
}

static const Value *no_value(Execution *execution, const char *reason)
{
    execution_stop(execution, reason);
    return NULL;
}

static const Value *or_null(const Value *value)
{
    return value ? value : value_null();
}

Truth row_lookup(Store store, const Entity *entity, const Value *identity, const Row **row)
{
    if (identity && !identity->is_plain && value_holds_open(identity)) {
        *row = NULL;
        return store_rows(store, entity).count ? TRUTH_UNKNOWN : TRUTH_FALSE;
    }
    *row = store_find(store, entity, identity);
    return truth_of(*row != NULL);
}

Members record_start(Arena *arena, Fields fields)
{
    return (Members){.items = NEW_ARRAY(arena, Member, fields.count), .capacity = fields.count};
}

void record_add(Arena *arena, Members *record, const Field *field, const Value *value)
{
    if (!value_is_surely_absent(value) || field->presence == PRESENCE_NULL_WHEN_ABSENT)
        PUSH(arena, *record, (Member){field->name, or_null(value)});
}

static const Value *payloads_so_far(const Execution *execution)
{
    Members payloads = {0};
    EACH (published, execution->events)
        PUSH(execution->arena, payloads, (Member){published->event->name, published->payload});
    if (execution->pending.event)
        PUSH(execution->arena, payloads,
             (Member){execution->pending.event->name, execution->pending.payload});
    return value_object(execution->arena, payloads);
}

static const Row *shown(const Execution *execution, const Row *row)
{
    return row ? choose_unwritten(execution->interp, row, UNWRITTEN_ALL) : NULL;
}

/* Where a source copies from: a field that nothing wrote has the value that it would show. */
static Env copying_env(const Execution *execution)
{
    Env env = execution->env;
    env.subject = shown(execution, env.subject);
    env.row = shown(execution, env.row);
    env.payloads = payloads_so_far(execution);
    return env;
}

static const Value *copy_path(const Execution *execution, const Path *path)
{
    const Value *value = eval_path(&execution->env, path);
    if (value || path->root == ROOT_INPUT)
        return or_null(value);
    Env env = copying_env(execution);
    return or_null(eval_path(&env, path));
}

static const Value *copy_slot(const Execution *execution, const Row *row, const Field *slot)
{
    return or_null((row->slots[slot->index] ? row : shown(execution, row))->slots[slot->index]);
}

static const Value *open_from(const Execution *execution, SourceKind kind, const Value *one,
                              const Value *other, const Value *stand_in, bool may_be_absent)
{
    Hash recipe = {0};
    hash_word(&recipe, UINT32_MAX - kind);
    origin_hash(&recipe, one);
    origin_hash(&recipe, other);
    return value_open(execution->arena, stand_in, recipe, may_be_absent);
}

static const Value *incremented(Execution *execution, const Value *held, const Value *step)
{
    Number sum;
    if (value_is_absent(held) || value_may_be_absent(held) || held->kind != VALUE_NUMBER)
        return no_value(execution, "an increment has no value to start from");
    if (!number_add(held->number, step->number, &sum))
        return no_value(execution, "an increment overflows");
    const Value *value = value_number(execution->arena, sum);
    return held->is_plain ? value
                          : open_from(execution, SOURCE_INCREMENT, held, step, value, false);
}

static const Value *appended(const Execution *execution, const Value *held, const Value *element)
{
    Values items = held && held->kind == VALUE_LIST ? held->list : (Values){0};
    items.capacity = items.count;
    PUSH(execution->arena, items, element);
    const Value *list = value_list(execution->arena, items);
    if (!held || held->origin == ORIGIN_KNOWN)
        return list;
    return open_from(execution, SOURCE_APPEND, held, element, list, false);
}

static const Value *related_value(Execution *execution, const Source *source)
{
    Env env = execution->env;
    EACH (hop, source->hops) {
        PathReading reference = eval_reading(&env, hop->path);
        if (!reference.value && reference.lack != LACK_UNWRITTEN)
            return value_null();
        if (row_lookup(env.store, hop->entity, reference.value, &env.row) != TRUTH_TRUE)
            return no_value(execution, "a related value's reference names no known row");
    }
    return env.row ? copy_slot(execution, env.row, source->slot) : value_null();
}

/* False if origins or unwritten fields leave the order open. */
static bool rank_rows(SortKeys ranking, const Row *left, const Row *right, int *order)
{
    *order = 0;
    EACH (key, ranking) {
        const Type *type = left->entity->slots.items[key->index].type;
        const Value *one = left->slots[key->index];
        const Value *other = right->slots[key->index];
        if (((!one || !other) && !type_is_optional(type)) || !eval_rank(type, one, other, order))
            return false;
        if (key->descends)
            *order = -*order;
        if (*order)
            break;
    }
    return true;
}

/* The row that is known to rank before each of the others, or NULL. */
static const Row *sole_first(Rows rows, SortKeys ranking, bool *is_tied)
{
    const Row *first = NULL;
    int order;
    EACH (row, rows)
        if (!first || (rank_rows(ranking, *row, first, &order) && order < 0))
            first = *row;
    EACH (row, rows)
        if (*row != first && (!rank_rows(ranking, first, *row, &order) || order >= 0)) {
            *is_tied = ranking.count && rank_rows(ranking, first, *row, &order) && order == 0;
            return NULL;
        }
    return first;
}

static const Value *selected_value(Execution *execution, const Source *source)
{
    Env env = execution->env;
    env.payloads = payloads_so_far(execution);
    Rows rows = store_rows(env.store, source->entity);
    Rows selected = {0};
    EACH (row, rows) {
        env.row = *row;
        Truth truth = eval_pred(&env, source->where);
        if (truth == TRUTH_UNKNOWN)
            return no_value(execution, "a related value's selector is unknown for a row");
        if (truth == TRUTH_TRUE)
            PUSH(execution->arena, selected, *row);
    }
    const Row *first = sole_first(selected, source->ranking, &execution->met_a_tie);
    if (!first)
        return no_value(execution, "a related value's selector does not single out one row");
    return copy_slot(execution, first, source->slot);
}

static const Value *first_missing(Execution *execution, Via via)
{
    const Value *list = eval_path(&execution->env, via.path);
    if (!list || list->kind != VALUE_LIST)
        return value_null();
    EACH (element, list->list) {
        const Row *row;
        Truth exists = row_lookup(execution->env.store, via.entity, *element, &row);
        if (exists == TRUTH_UNKNOWN || list->origin != ORIGIN_KNOWN)
            return no_value(execution, "it is open which reference is missing");
        if (exists == TRUTH_FALSE)
            return *element;
    }
    return value_null();
}

static const Value *computed(Execution *execution, const Expr *expr)
{
    Env env = copying_env(execution);
    const Value *value;
    return eval_expr(&env, expr, &value) ? value : no_value(execution, "an expression is unknown");
}

static const Value *struct_value(Execution *execution, Assignments members, const Value *held)
{
    Members record = {0};
    EACH (member, members) {
        const Value *old = value_member(held, member->target->name);
        if (held && old && held->origin != ORIGIN_KNOWN)
            old = open_from(execution, SOURCE_STRUCT, held,
                            value_integer(execution->arena, member->target->index), old,
                            value_may_be_absent(held) || type_is_optional(member->target->type));
        const Value *value = source_value(execution, member->source, member->target, old);
        if (!value)
            return NULL;
        record_add(execution->arena, &record, member->target, value);
    }
    return value_object(execution->arena, record);
}

static const Value *selection_value(const Execution *execution, const Source *source)
{
    const Value *element = execution->selected[source->selection];
    if (!element || !source->path)
        return or_null(element);
    Binder item = {.name = source->path->head, .value = element};
    return or_null(eval_path(&(Env){.arena = execution->arena, .binders = &item}, source->path));
}

static const Value *generated(Execution *execution, const Field *target, bool is_present)
{
    const Value *value =
        execution->mints_identity
            ? choose_identity(execution->interp, &execution->world, target->type)
            : choose_value(execution->interp, &execution->world, target, is_present);
    return value ? value : no_value(execution, "no value of a generated field's type was found");
}

static const Value *input_or_else(Execution *execution, const Source *source, const Field *target)
{
    const Value *input = eval_path(&execution->env, source->path);
    if (input && !value_may_be_absent(input))
        return input;
    const Value *otherwise = source_value(execution, source->otherwise, target, NULL);
    if (!input || !otherwise)
        return otherwise;
    return open_from(execution, SOURCE_ELSE, input, otherwise, input,
                     value_is_surely_absent(otherwise) || value_may_be_absent(otherwise));
}

const Source *source_in_force(const Execution *execution, const Source *source)
{
    while (source->kind == SOURCE_ELSE && !eval_path(&execution->env, source->path))
        source = source->otherwise;
    return source;
}

/* Validation vouches for what is copied, but not for what is worked out. */
static const Value *checked(Execution *execution, const Field *target, const Value *value)
{
    const char *misfit = value ? value_misfit(execution->arena, target->type, value) : NULL;
    if (!misfit)
        return value;
    execution->detail = misfit;
    return no_value(execution, "a computed value does not fit its field");
}

static const Value *produce(Execution *execution, const Source *source, const Field *target,
                            const Value *held)
{
    switch (source->kind) {
    case SOURCE_PATH:
        return copy_path(execution, source->path);
    case SOURCE_LITERAL:
        return source->literal;
    case SOURCE_GENERATED:
        return generated(execution, target, source->is_present);
    case SOURCE_CLEARED:
        return value_null();
    case SOURCE_INCREMENT:
        return checked(execution, target, incremented(execution, held, source->literal));
    case SOURCE_ELSE:
        return input_or_else(execution, source, target);
    case SOURCE_RELATED:
        return related_value(execution, source);
    case SOURCE_SELECTED:
        return selected_value(execution, source);
    case SOURCE_COUNT:
        return value_integer(execution->arena, execution->changed_count);
    case SOURCE_MISSING:
        return first_missing(execution, source->hops.items[0]);
    case SOURCE_APPEND:
        return checked(execution, target,
                       appended(execution, held, copy_path(execution, source->path)));
    case SOURCE_EXPR:
        return checked(execution, target, computed(execution, source->expr));
    case SOURCE_STRUCT:
        return checked(execution, target, struct_value(execution, source->members, held));
    case SOURCE_SELECTION:
        return selection_value(execution, source);
    }
    abort();
}

/* A conversion from an Optional type leaves it to the implementation what an absence becomes. */
static bool converts_absence(const Execution *execution, const Source *source, const Field *target)
{
    return !execution->maps_input && source && source->type && type_is_optional(source->type) &&
           spec_permits(execution->interp->model->spec, source->type, target->type);
}

const Value *source_value(Execution *execution, const Source *source, const Field *target,
                          const Value *held)
{
    const Value *value =
        source ? produce(execution, source, target, held) : generated(execution, target, false);
    if (!value || (value->kind != VALUE_NULL && !value_may_be_absent(value)) ||
        type_is_optional(target->type) || type_base(target->type)->kind == TYPE_JSON)
        return value;
    if (converts_absence(execution, source, target))
        return generated(execution, target, true);
    execution->detail = target->name;
    return no_value(execution, "the source of a required field has no value");
}
