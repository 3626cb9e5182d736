#include "prove/prover.h"

typedef struct Indexer {
    Arena *arena;
    Arena *scratch;
    Prover *prover;
    const Entity *subject;
    const View *view; /* NULL while indexing a command */
} Indexer;

static void note_read(const Indexer *indexer, const Entity *entity, uint32_t slot)
{
    if (!entity || slot >= entity->slots.count)
        return;
    FieldUse *use = &indexer->prover->uses[entity->index][slot];
    if (!indexer->view)
        use->is_read_by_rule = true;
    else if (indexer->view->source != entity)
        use->is_shown_elsewhere = true;
    else if (use->views.count == 0 || use->views.items[use->views.count - 1] != indexer->view)
        PUSH(indexer->arena, use->views, indexer->view);
}

static void note_hop(const Indexer *indexer, const Entity *entity, uint32_t slot)
{
    FieldUse *use = &indexer->prover->uses[entity->index][slot];
    use->is_shown_elsewhere |= indexer->view != NULL;
    use->is_read_by_rule |= indexer->view == NULL;
}

static void note_path(const Indexer *indexer, const Path *path, const Entity *row)
{
    if (path->root == ROOT_ROW || path->root == ROOT_SUBJECT)
        note_read(indexer, path->root == ROOT_ROW ? row : indexer->subject, path->index);
    EACH (segment, path->segments)
        if (segment->kind == SEGMENT_REFERENCE)
            note_hop(indexer, segment->entity, segment->index);
}

static void note_paths(const Indexer *indexer, Paths paths, const Entity *row)
{
    EACH (path, paths)
        note_path(indexer, *path, row);
}

static void note_pred(const Indexer *indexer, const Pred *pred, const Entity *row)
{
    if (!pred)
        return;
    Paths paths = {0};
    pred_collect_paths(indexer->scratch, pred, &paths);
    note_paths(indexer, paths, row);
    Preds nodes = {0};
    pred_collect(indexer->scratch, pred, &nodes);
    EACH (node, nodes)
        for (uint32_t slot = 0; (*node)->over_rows && slot < (*node)->over_rows->slots.count;
             slot++)
            note_hop(indexer, (*node)->over_rows, slot);
}

static void note_source(const Indexer *indexer, const Source *source)
{
    const Entity *row = indexer->subject;
    if (source->path)
        note_path(indexer, source->path, row);
    if (source->expr) {
        Paths paths = {0};
        expr_collect_paths(indexer->scratch, source->expr, &paths);
        note_paths(indexer, paths, row);
    }
    EACH (hop, source->hops) {
        note_path(indexer, hop->path, row);
        row = hop->entity;
    }
    row = source->kind == SOURCE_SELECTED ? source->entity : row;
    note_pred(indexer, source->where, row);
    EACH (key, source->ranking)
        note_read(indexer, row, key->index);
    if (source->slot)
        note_read(indexer, row, source->slot->index);
    if (source->otherwise)
        note_source(indexer, source->otherwise);
    EACH (member, source->members)
        note_source(indexer, member->source);
}

static void note_sources(const Indexer *indexer, Assignments assignments)
{
    EACH (assignment, assignments)
        note_source(indexer, assignment->source);
}

static void note_guard(const Indexer *indexer, const Guard *guard)
{
    note_pred(indexer, guard->subject, indexer->subject);
    if (guard->held.count || guard->state_change != STATE_CHANGE_ANY)
        note_read(indexer, indexer->subject, SLOT_STATE);
    EACH (test, guard->related) {
        note_path(indexer, test->via.path, indexer->subject);
        note_pred(indexer, test->predicate, test->via.entity);
    }
    if (guard->row_set) {
        note_pred(indexer, guard->row_set->where, guard->row_set->entity);
        note_pred(indexer, guard->row_set->forall, guard->row_set->entity);
    }
}

static void note_outcome(Indexer indexer, const Outcome *outcome)
{
    const Model *model = &indexer.prover->model;
    const Effect *effect = model_effect(model, outcome);
    const Result *result = model_result(model, outcome);
    indexer.subject = outcome->entity && outcome->action != ACTION_CREATES
                          ? outcome->entity
                          : outcome->command->subject_entity;
    note_guard(&indexer, model_guard(model, outcome));
    indexer.subject = outcome->entity ? outcome->entity : indexer.subject;
    note_pred(&indexer, effect->instances, outcome->entity);
    note_sources(&indexer, effect->sets);
    EACH (affect, effect->affects) {
        note_pred(&indexer, affect->where, affect->entity);
        note_sources(&indexer, affect->sets);
        EACH (write, affect->sets)
            indexer.prover->uses[affect->entity->index][write->target->index].is_written_in_set =
                true;
    }
    note_sources(&indexer, result->error_payload);
    EACH (emission, result->emits) {
        note_sources(&indexer, emission->payload);
        if (emission->when_state.count)
            note_read(&indexer, outcome->entity, SLOT_STATE);
    }
}

static void note_view(Indexer indexer, const View *view)
{
    indexer.view = view;
    indexer.subject = view->source;
    note_pred(&indexer, model_filter(&indexer.prover->model, view), view->source);
    EACH (column, view->columns) {
        note_pred(&indexer, column->where, view->source);
        Paths paths = {0};
        if (column->expr)
            expr_collect_paths(indexer.scratch, column->expr, &paths);
        if (column->related.path)
            PUSH(indexer.scratch, paths, column->related.path);
        note_paths(&indexer, paths, view->source);
        if (column->slot && column->related.path)
            note_hop(&indexer, column->related.entity, column->slot->index);
        else if (column->slot)
            note_read(&indexer, view->source, column->slot->index);
    }
}

Prover *prover_of_fields(Arena *arena, const Spec *spec)
{
    Arena scratch = {0};
    Prover *prover = NEW(arena, Prover);
    prover->model.spec = spec;
    prover->uses = NEW_ARRAY(arena, FieldUse *, spec->entities.count);
    EACH (entity, spec->entities)
        prover->uses[(*entity)->index] = NEW_ARRAY(arena, FieldUse, (*entity)->slots.count);
    Indexer indexer = {.arena = arena, .scratch = &scratch, .prover = prover};
    EACH (outcome, spec->outcomes) {
        arena_reset(&scratch);
        note_outcome(indexer, *outcome);
    }
    EACH (view, spec->views)
        note_view(indexer, *view);
    arena_free(&scratch);
    return prover;
}

const Prover *prover_new(Arena *arena, const Spec *spec)
{
    Prover *prover = prover_of_fields(arena, spec);
    prover->catalog = catalog_build(arena, &prover->model, NULL);
    EACH (event, spec->events)
        PUSH(arena, prover->event_names, (*event)->name);
    return prover;
}

const Assignment *prover_write(const Prover *prover, const Outcome *outcome, const Field *slot)
{
    return assignments_find(model_effect(&prover->model, outcome)->sets, slot->name);
}

static bool always_overwrites(const Prover *prover, const Transition *transition, const Field *slot)
{
    EACH (outcome, transition->performers) {
        const Assignment *write =
            (*outcome)->transition == transition ? prover_write(prover, *outcome, slot) : NULL;
        SourceKind kind = write ? write->source->kind : SOURCE_INCREMENT;
        if (kind == SOURCE_INCREMENT || kind == SOURCE_APPEND)
            return false;
    }
    return true;
}

bool *prover_states_after(Arena *arena, const Prover *prover, const Outcome *outcome,
                          const Field *slot)
{
    const Entity *entity = outcome->entity;
    const Model *model = &prover->model;
    bool *is_possible = NEW_ARRAY(arena, bool, entity->states.count);
    const State *start = outcome->action == ACTION_CREATES ? model_effect(model, outcome)->into
                         : outcome->transition ? model_move(model, outcome->transition)->to
                                               : NULL;
    EACH (state, entity->states)
        is_possible[(*state)->index] = !start || *state == start;
    for (bool has_grown = start != NULL; has_grown;) {
        has_grown = false;
        EACH (transition, entity->transitions) {
            const Move *move = model_move(model, *transition);
            EACH (from, move->from)
                if (is_possible[(*from)->index] && !is_possible[move->to->index] &&
                    !always_overwrites(prover, *transition, slot))
                    has_grown = is_possible[move->to->index] = true;
        }
    }
    return is_possible;
}
