/* Invariants as `satisfies` expectations. */
#include "load/load.h"
#include "model/print.h"
#include "synth/catalog.h"

#include <string.h>

enum { POSITION_DEPTH_LIMIT = 3 };

static const Expectation *satisfies(Arena *arena, const Pred *pred)
{
    Diags diags = {.arena = arena};
    Expectation expectation = {.kind = EXPECT_SATISFIES,
                               .document = pred_document(arena, pred),
                               .counts_text = pred_measures_text(pred)};
    expectation.predicate = load_row_predicate(arena, expectation.document, NULL, &diags);
    return expectation.predicate ? CLONE(arena, Expectation, &expectation) : NULL;
}

static bool is_instant(const Path *path)
{
    return type_base(path->type)->kind == TYPE_TIMESTAMP;
}

/* A suite's reader knows no types, so it cannot follow an enum's attribute or rank instants. */
static bool needs_types(Arena *arena, const Pred *pred)
{
    Paths paths = {0};
    pred_collect_paths(arena, pred, &paths);
    uint32_t ranked = 0;
    EACH (path, paths) {
        ranked += is_instant(*path);
        EACH (segment, (*path)->segments)
            if (segment->kind == SEGMENT_ATTRIBUTE)
                return true;
    }
    Preds nodes = {0};
    pred_collect(arena, pred, &nodes);
    EACH (node, nodes)
        ranked -= (*node)->kind == PRED_DEFINED && is_instant((*node)->left.path);
    return ranked > 0;
}

static bool projects(const View *view, uint32_t slot)
{
    EACH (column, view->columns)
        if (column->slot && !column->related.path && column->slot->index == slot)
            return true;
    return false;
}

static bool publishes(Arena *arena, const View *view, const Pred *invariant)
{
    Paths paths = {0};
    pred_collect_paths(arena, invariant, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_ROW && !projects(view, (*path)->index))
            return false;
    return !view->is_aggregate;
}

static void add_entity_claims(Arena *arena, const Entity *entity, EntityEntry *entry)
{
    EACH (invariant, entity->invariants) {
        const Expectation *expectation =
            needs_types(arena, *invariant) ? NULL : satisfies(arena, *invariant);
        uint32_t earlier = entry->invariant_claims.count;
        EACH (view, entry->views)
            if (expectation && publishes(arena, *view, *invariant))
                PUSH(arena, entry->invariant_claims, (ViewClaim){*view, expectation});
        if (entry->invariant_claims.count == earlier)
            PUSH(arena, entry->unpublished_invariants, *invariant);
    }
}

/* Only the text of a path reaches the document form, so only that is moved. */
static const Path *rebased_path(Arena *arena, const Path *path, const char *position)
{
    if (!path || path->root != ROOT_VALUE)
        return path;
    Path *moved = CLONE(arena, Path, path);
    moved->text = path->head ? arena_format(arena, "%s.%s", position, path->text)
                             : arena_format(arena, "%s%s", position, path->text + strlen("value"));
    return moved;
}

static const Pred *rebased(Arena *arena, const Pred *pred, const char *position)
{
    Pred *moved = CLONE(arena, Pred, pred);
    moved->left.path = rebased_path(arena, pred->left.path, position);
    moved->right.path = rebased_path(arena, pred->right.path, position);
    UNSHARE(arena, moved->children);
    EACH (child, moved->children)
        *child = rebased(arena, *child, position);
    return moved;
}

static void add_type_positions(Arena *arena, Catalog *catalog, const View *view, const Type *type,
                               const char *path, unsigned depth)
{
    type = type_required(type);
    TypePosition position = {.type = type, .path = path, .view = view};
    EACH (invariant, type->invariants) {
        const Expectation *expectation = needs_types(arena, *invariant)
                                             ? NULL
                                             : satisfies(arena, rebased(arena, *invariant, path));
        if (expectation)
            PUSH(arena, position.claims, (ViewClaim){view, expectation});
    }
    if (position.claims.count)
        PUSH(arena, catalog->type_positions, position);
    if (depth == POSITION_DEPTH_LIMIT)
        return;
    if (type->kind == TYPE_NEWTYPE)
        add_type_positions(arena, catalog, view, type->of, path, depth + 1);
    if (type->kind == TYPE_STRUCT)
        EACH (member, type->fields)
            add_type_positions(arena, catalog, view, member->type,
                               arena_format(arena, "%s.%s", path, member->name), depth + 1);
}

void catalog_add_claims(Arena *arena, const Spec *spec, Catalog *catalog)
{
    EACH (entity, spec->entities) {
        EntityEntry *entry = &catalog->entities[(*entity)->index];
        add_entity_claims(arena, *entity, entry);
        EACH (view, entry->views)
            EACH (column, (*view)->columns)
                if (!(*view)->is_aggregate)
                    add_type_positions(arena, catalog, *view, column->field.type,
                                       column->field.name, 0);
    }
}
