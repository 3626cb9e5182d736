/* Binds a predicate's paths to terms, and has the evaluator judge it on their values. */
#include <stdlib.h>

#include "solve/problem.h"

/* A quantifier that encloses the node being read. */
typedef struct Enclosing {
    const Pred *quantifier;
    const struct Enclosing *outer;
} Enclosing;

typedef struct Gatherer {
    Solver *solver;
    const TermScope *scope;
    Scene scene;
} Gatherer;

static bool is_slot(Root root)
{
    return root == ROOT_ROW || root == ROOT_SUBJECT;
}

uint32_t scene_place(const Scene *scene, const Path *path)
{
    EACH (head, scene->heads)
        if (head->path->root == path->root &&
            (is_slot(path->root) ? head->path->index == path->index
                                 : head->path->head == path->head))
            return (uint32_t)(head - scene->heads.items);
    return scene->heads.count;
}

const Term *scene_head(const Scene *scene, const Path *path)
{
    uint32_t place = scene_place(scene, path);
    return place < scene->heads.count ? scene->heads.items[place].term : NULL;
}

const Table *scene_table(const Scene *scene, const Entity *entity)
{
    EACH (table, scene->tables)
        if (table->entity == entity)
            return table;
    return NULL;
}

static const Term *ask(Gatherer *gatherer, const TermScope *scope, const Path *path)
{
    const Term *term = scope->head(scope, path);
    if (!term)
        return term_opaque(gatherer->solver, path->head_type);
    gatherer->scene.is_blind |= term->is_blind;
    return term;
}

static int compare_tables(const void *left, const void *right, void *context)
{
    (void)context;
    return ((const Table *)left)->entity->index < ((const Table *)right)->entity->index ? -1 : 1;
}

static void add_table(Gatherer *gatherer, const Entity *entity)
{
    const TermScope *scope = gatherer->scope;
    Arena *arena = gatherer->solver->arena;
    gatherer->scene.is_blind |= !scope->rows;
    if (!scope->rows || scene_table(&gatherer->scene, entity))
        return;
    const TermScope *const *rows;
    Table table = {.entity = entity};
    for (size_t count = scope->rows(scope, entity, &rows); count; count--)
        PUSH(arena, table.rows, NEW_ARRAY(arena, const Term *, entity->slots.count));
    PUSH(arena, gatherer->scene.tables, table);
    SORT(gatherer->scene.tables, compare_tables, NULL);
}

static void add_column(Gatherer *gatherer, const Entity *entity, uint32_t slot)
{
    add_table(gatherer, entity);
    const Table *table = scene_table(&gatherer->scene, entity);
    if (!table || !table->rows.count || table->rows.items[0][slot])
        return;
    const Field *field = &entity->slots.items[slot];
    Path path = {.root = ROOT_ROW,
                 .head = field->name,
                 .index = slot,
                 .head_type = field->type,
                 .type = field->type,
                 .text = field->name};
    const Path *lasting = CLONE(gatherer->solver->arena, Path, &path);
    const TermScope *const *rows;
    gatherer->scope->rows(gatherer->scope, entity, &rows);
    for (uint32_t i = 0; i < table->rows.count; i++)
        table->rows.items[i][slot] = ask(gatherer, rows[i], lasting);
}

static void gather_path(Gatherer *gatherer, const Path *path, const Enclosing *enclosing)
{
    if (!path)
        return;
    EACH (segment, path->segments) {
        if (segment->kind == SEGMENT_REFERENCE) {
            add_column(gatherer, segment->entity, SLOT_IDENTITY);
            add_column(gatherer, segment->entity, segment->index);
        }
    }
    for (; enclosing && path->root == ROOT_BINDER; enclosing = enclosing->outer) {
        const Pred *quantifier = enclosing->quantifier;
        if (quantifier->binder != path->head)
            continue;
        if (quantifier->over_rows && path->segments.count)
            add_column(gatherer, quantifier->over_rows, path->segments.items[0].index);
        return;
    }
    if (!scene_head(&gatherer->scene, path))
        PUSH(gatherer->solver->arena, gatherer->scene.heads,
             (Head){path, ask(gatherer, gatherer->scope, path)});
}

static void gather_operand(Gatherer *gatherer, const Operand *operand, const Enclosing *enclosing)
{
    gatherer->scene.now_reads += operand->kind == OPERAND_NOW;
    if (operand->kind != OPERAND_EXPR) {
        gather_path(gatherer, operand->path, enclosing);
        return;
    }
    Paths paths = {0};
    expr_collect_paths(gatherer->solver->arena, operand->expr, &paths);
    EACH (path, paths)
        gather_path(gatherer, *path, enclosing);
}

static void gather(Gatherer *gatherer, const Pred *pred, const Enclosing *enclosing)
{
    Enclosing inner = {pred, enclosing};
    if (pred->over_rows)
        add_table(gatherer, pred->over_rows);
    else
        gather_operand(gatherer, &pred->left, enclosing);
    if (pred->binder)
        enclosing = &inner;
    gather_operand(gatherer, &pred->right, enclosing);
    EACH (child, pred->children)
        gather(gatherer, *child, enclosing);
}

Scene scene_gather(Solver *solver, const Pred *pred, const TermScope *scope)
{
    Gatherer gatherer = {.solver = solver, .scope = scope};
    gather(&gatherer, pred, NULL);
    return gatherer.scene;
}

bool scene_is_constant(const Scene *scene)
{
    EACH (head, scene->heads)
        if (head->term->kind != TERM_CONSTANT)
            return false;
    return !scene->tables.count && !scene->now_reads && !scene->is_blind;
}

/* Records and rows hold just what the predicate reads. */
static void put_member(Arena *arena, const Value **record, const Head *head, const Value *value)
{
    if (!head->path->head) {
        *record = value;
        return;
    }
    if (!*record)
        *record = value_object(arena, (Members){0});
    PUSH(arena, ((Value *)*record)->object, (Member){head->path->head, value});
}

static void put_slot(Arena *arena, const Scene *scene, const Row **row, const Head *head,
                     const Value *value)
{
    if (!*row) {
        uint32_t last = 0;
        EACH (other, scene->heads)
            last =
                is_slot(other->path->root) && other->path->index > last ? other->path->index : last;
        *row = arena_alloc(arena, sizeof(Row) + (last + 1) * sizeof(const Value *));
    }
    ((Row *)*row)->slots[head->path->index] = value;
}

static void put_head(Env *env, const Scene *scene, const Head *head, const Value *value)
{
    Arena *arena = env->arena;
    const Value **record = NULL;
    switch (head->path->root) {
    case ROOT_ROW:
    case ROOT_SUBJECT:
        put_slot(arena, scene, head->path->root == ROOT_ROW ? &env->row : &env->subject, head,
                 value);
        return;
    case ROOT_BINDER: {
        Binder binder = {head->path->head, value, env->binders};
        env->binders = CLONE(arena, Binder, &binder);
        return;
    }
    case ROOT_HOST_READ:
        return;
    case ROOT_INPUT:
        record = &env->input;
        break;
    case ROOT_CALLER:
        record = &env->caller;
        break;
    case ROOT_PARAM:
        record = &env->params;
        break;
    case ROOT_VALUE:
        record = &env->value;
        break;
    case ROOT_EVENT:
        record = &env->event;
        break;
    case ROOT_CONTEXT:
    case ROOT_HOST_CONTEXT:
        record = &env->context;
        break;
    case ROOT_RESPONSE:
        record = &env->response;
        break;
    case ROOT_PAYLOAD:
        record = &env->payloads;
        break;
    }
    put_member(arena, record, head, value);
}

static void put_table(Solver *solver, Env *env, const Table *table)
{
    for (uint32_t i = 0; i < table->rows.count; i++) {
        Row *row = row_new(env->arena, table->entity, i + 1);
        for (uint32_t slot = 0; slot < table->entity->slots.count; slot++)
            if (table->rows.items[i][slot])
                row->slots[slot] = solver_value(solver, table->rows.items[i][slot]);
        PUSH(env->arena, env->store.rows, row);
    }
}

Truth scene_evaluate(Solver *solver, const Scene *scene, const Pred *pred, const Value *now)
{
    Env env = {.arena = solver->arena, .now = now};
    EACH (table, scene->tables)
        put_table(solver, &env, table);
    /* Terms cache their values in the arena, so they come before the mark. */
    EACH (head, scene->heads)
        term_value(solver, head->term);
    ArenaMark mark = arena_mark(solver->arena);
    EACH (head, scene->heads)
        put_head(&env, scene, head, solver_value(solver, head->term));
    Truth truth = eval_pred(&env, pred);
    arena_rewind(solver->arena, mark);
    return truth;
}
