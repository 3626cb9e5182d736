/* Which stored fields anything reads. */
#include "mutate/search.h"

typedef struct Reader {
    Arena *arena;
    Map *read;
    const Entity *row; /* what bare names mean here */
    const Entity *subject;
} Reader;

static Reader over(Reader reader, const Entity *row)
{
    reader.row = row;
    return reader;
}

static void read_slot(Reader reader, const Entity *entity, Name name)
{
    const Field *slot = entity ? fields_find(entity->slots, name) : NULL;
    if (slot)
        map_put(reader.arena, reader.read, slot, slot);
}

static void read_path(Reader reader, const Path *path)
{
    if (!path)
        return;
    const Entity *entity = path->root == ROOT_ROW       ? reader.row
                           : path->root == ROOT_SUBJECT ? reader.subject
                                                        : NULL;
    if (entity && path->index < entity->slots.count)
        map_put(reader.arena, reader.read, &entity->slots.items[path->index], entity);
    EACH (segment, path->segments)
        if (segment->kind == SEGMENT_REFERENCE)
            read_slot(reader, segment->entity, segment->name);
}

static void read_expr(Reader reader, const Expr *expr)
{
    Paths paths = {0};
    if (expr)
        expr_collect_paths(reader.arena, expr, &paths);
    EACH (path, paths)
        read_path(reader, *path);
}

static void read_bound_rows(Reader reader, const Pred *quantifier)
{
    Paths paths = {0};
    pred_collect_paths(reader.arena, quantifier, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_BINDER && (*path)->head == quantifier->binder &&
            (*path)->segments.count)
            read_slot(reader, quantifier->over_rows, (*path)->segments.items[0].name);
}

static void read_pred(Reader reader, const Pred *pred)
{
    if (!pred)
        return;
    read_path(reader, pred->left.path);
    read_path(reader, pred->right.path);
    read_expr(reader, pred->left.expr);
    read_expr(reader, pred->right.expr);
    if (pred->over_rows)
        read_bound_rows(reader, pred);
    EACH (child, pred->children)
        read_pred(reader, *child);
}

static void read_sources(Reader reader, Assignments assignments);

static void read_source(Reader reader, const Source *source)
{
    read_path(reader, source->path);
    read_expr(reader, source->expr);
    read_sources(reader, source->members);
    if (source->otherwise)
        read_source(reader, source->otherwise);
    const Entity *reached = reader.row;
    EACH (hop, source->hops) {
        read_path(over(reader, reached), hop->path);
        reached = hop->entity;
    }
    if (source->kind == SOURCE_SELECTED) {
        reached = source->entity;
        read_pred(over(reader, reached), source->where);
    }
    EACH (key, source->ranking)
        read_slot(reader, reached, key->name);
    if (source->slot)
        read_slot(reader, reached, source->slot->name);
}

static void read_sources(Reader reader, Assignments assignments)
{
    EACH (assignment, assignments)
        read_source(reader, assignment->source);
}

static void read_outcome(Reader reader, const Model *model, const Outcome *outcome)
{
    reader.subject = outcome->entity ? outcome->entity : outcome->command->subject_entity;
    reader.row = reader.subject;
    const Guard *guard = model_guard(model, outcome);
    read_pred(reader, guard->subject);
    EACH (test, guard->related) {
        read_path(reader, test->via.path);
        read_pred(over(reader, test->via.entity), test->predicate);
    }
    if (guard->row_set) {
        read_pred(over(reader, guard->row_set->entity), guard->row_set->where);
        read_pred(over(reader, guard->row_set->entity), guard->row_set->forall);
    }
    const Effect *effect = model_effect(model, outcome);
    read_sources(reader, effect->sets);
    read_pred(reader, effect->instances);
    EACH (affect, effect->affects) {
        read_pred(over(reader, affect->entity), affect->where);
        read_sources(over(reader, affect->entity), affect->sets);
    }
    const Result *result = model_result(model, outcome);
    read_sources(reader, result->error_payload);
    EACH (emission, result->emits)
        read_sources(reader, emission->payload);
}

static void read_view(Reader reader, const Model *model, const View *view)
{
    read_pred(reader, model_filter(model, view));
    EACH (column, view->columns) {
        if (column->slot)
            map_put(reader.arena, reader.read, column->slot, column->slot);
        read_path(reader, column->related.path);
        read_expr(reader, column->expr);
        read_pred(reader, column->where);
    }
}

Map index_read_slots(Arena *arena, const Model *model)
{
    Map read = {0};
    Reader reader = {.arena = arena, .read = &read};
    EACH (entity, model->spec->entities) {
        EACH (invariant, (*entity)->invariants)
            read_pred(over(reader, *entity), *invariant);
        EACH (relation, (*entity)->relations)
            map_put(arena, &read, relation->via, relation);
    }
    EACH (outcome, model->spec->outcomes)
        read_outcome(reader, model, *outcome);
    EACH (view, model->spec->views)
        read_view(over(reader, (*view)->source), model, *view);
    return read;
}
