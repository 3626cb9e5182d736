#include "interp/choices.h"
#include "interp/execution.h"
#include "interp/query.h"
#include "model/conform.h"

enum { FEW_ROWS = 3 }; /* cost less to project again than to remember */

bool query_stop(Query *query, const char *reason)
{
    query->answer->reason = reason;
    return false;
}

static bool check_params(Query *query)
{
    EACH (param, query->view->params) {
        const Value *value = value_member(query->env.params, param->name);
        if (value_is_absent(value) && is_paging_param(query->view, param))
            continue;
        const char *misfit = value_misfit(query->arena, param->type, value);
        if (misfit)
            return query_stop(query, arena_format(query->arena, "in the parameter `%s`, %s",
                                                  param->name, misfit));
    }
    return true;
}

static Truth is_shown(const Query *query, const Pred *filter, const Row *row)
{
    Env env = query->env;
    env.row = row;
    Truth truth = eval_selects(&env, filter);
    if (truth != TRUTH_UNKNOWN || query->interp->choices == CHOICES_TRACKED)
        return truth;
    /* It rests on a required field that nothing wrote. */
    if (query->interp->choices == CHOICES_USUAL)
        return TRUTH_FALSE;
    env.row = choose_unwritten(query->interp, row, UNWRITTEN_REQUIRED);
    return truth_of(eval_pred(&env, filter) == TRUTH_TRUE);
}

/* In the order that breaks ties. */
static Rows filtered_rows(Query *query)
{
    Rows rows = rows_by_identity(query->arena, store_rows(query->env.store, query->view->source));
    Rows kept = {0};
    if (!rows.count)
        return kept;
    const Pred *filter = model_filter(query->interp->model, query->view);
    bool reverses = query->interp->choices == CHOICES_CONTRARY;
    for (uint32_t i = 0; i < rows.count; i++) {
        const Row *row = rows.items[reverses ? rows.count - 1 - i : i];
        Truth truth = is_shown(query, filter, row);
        query->answer->doubtful_count += truth == TRUTH_UNKNOWN;
        if (truth == TRUTH_TRUE)
            PUSH(query->arena, kept, row);
    }
    return kept;
}

static const Value *shown_slot(const Query *query, const Row *row, const Field *slot)
{
    if (!row->slots[slot->index])
        row = choose_unwritten(query->interp, row, UNWRITTEN_ALL);
    return row->slots[slot->index] ? row->slots[slot->index] : value_null();
}

static const Value *hop(const Query *query, const Column *column, const Env *env)
{
    const Value *reference = eval_path(env, column->related.path);
    const Row *related;
    Truth exists = row_lookup(env->store, column->related.entity, reference, &related);
    if (exists != TRUTH_UNKNOWN)
        return related ? shown_slot(query, related, column->slot) : value_null();
    Hash recipe = {0};
    origin_hash(&recipe, reference);
    hash_word(&recipe, name_hash(column->slot->name));
    return value_open(query->arena,
                      value_sample(query->arena, column->field.type, column->field.name, 0), recipe,
                      true);
}

const Value *query_cell(Query *query, const Column *column, const Row *row)
{
    if (!column->expr && !column->related.path)
        return shown_slot(query, row, column->slot);
    Env env = query->env;
    env.row = choose_unwritten(query->interp, row, UNWRITTEN_ALL);
    if (column->related.path)
        return hop(query, column, &env);
    const Value *value;
    if (!eval_expr(&env, column->expr, &value))
        query_stop(query, "a field's expression is unknown for a row");
    return value;
}

static bool is_among(Rows rows, const Row *row)
{
    EACH (wanted, rows)
        if ((*wanted)->birth == row->birth)
            return true;
    return false;
}

static bool is_stored(const Column *column)
{
    return !column->expr && !column->related.path;
}

/* Whether even a row that nobody looks at can decide the answer: by its rank, or by a column that
 * is unknown for it. */
static bool needs_every_row(const Query *query, Rows rows)
{
    if (!query->focus || (rows.count > 1 && model_ranking(query->interp->model, query->view).count))
        return true;
    EACH (column, query->view->columns)
        if (column->expr)
            return true;
    return false;
}

/* `unwritten`, if there is one, stands for each stored cell that nothing wrote. */
static bool project(Query *query, const Row *row, const Value *unwritten)
{
    uint32_t count = query->view->columns.count;
    Member *cells = arena_reserve(query->arena, count * sizeof *cells);
    const Row *shown = row;
    for (uint32_t i = 0; i < count; i++) {
        const Column *column = &query->view->columns.items[i];
        const Value *cell = is_stored(column) ? shown->slots[column->slot->index] : NULL;
        if (!cell && is_stored(column))
            cell = unwritten;
        if (!cell && is_stored(column) && shown == row)
            shown = choose_unwritten(query->interp, row, UNWRITTEN_ALL);
        if (!cell && !(cell = query_cell(query, column, shown)))
            return false;
        cells[i] = (Member){column->field.name, cell};
    }
    PUSH(query->arena, query->answer->rows,
         (ViewRow){value_object(query->arena, (Members){cells, count, count}), row});
    return true;
}

static bool shows_only_stored_fields(const View *view)
{
    EACH (column, view->columns)
        if (!is_stored(column))
            return false;
    return true;
}

/* Rows pile up in a scenario and few change, so most were projected by an earlier read. */
static bool project_once(Query *query, const Row *row)
{
    Hash key = {(uintptr_t)row, (uintptr_t)query->view};
    const Value *known = map_get_hash(query->projections, key);
    if (known) {
        PUSH(query->arena, query->answer->rows, (ViewRow){known, row});
        return true;
    }
    if (!project(query, row, NULL))
        return false;
    map_put_hash(query->arena, query->projections, key,
                 query->answer->rows.items[query->answer->rows.count - 1].value);
    return true;
}

static bool project_all(Query *query, Rows rows)
{
    bool is_whole = needs_every_row(query, rows);
    const Value *unwritten =
        is_whole ? NULL : value_with_origin(query->arena, NULL, ORIGIN_OPEN, 0);
    bool remembers =
        query->projections && rows.count > FEW_ROWS && shows_only_stored_fields(query->view);
    EACH (row, rows) {
        if (!is_whole && !is_among(*query->focus, *row))
            PUSH(query->arena, query->answer->rows, (ViewRow){NULL, *row});
        else if (remembers ? !project_once(query, *row) : !project(query, *row, unwritten))
            return false;
    }
    return true;
}

static bool add_absent_row(Query *query)
{
    const View *view = query->view;
    if (!view->absent_row || !view->params.count)
        return true;
    const Value *identity = value_member(query->env.params, view->params.items[0].name);
    const Row *row;
    Truth exists = row_lookup(query->env.store, view->source, identity, &row);
    if (exists != TRUTH_FALSE)
        return exists == TRUTH_TRUE || query_stop(query, "the identity that is asked for is open");
    Members cells = {0};
    EACH (column, view->columns) {
        bool is_identity =
            column->slot && !column->related.path && column->slot->index == SLOT_IDENTITY;
        const Value *cell =
            is_identity ? identity : value_member(view->absent_row, column->field.name);
        PUSH(query->arena, cells, (Member){column->field.name, cell ? cell : value_null()});
    }
    PUSH(query->arena, query->answer->rows, (ViewRow){value_object(query->arena, cells), NULL});
    return true;
}

typedef struct Ranking {
    const View *view;
    SortKeys keys;
} Ranking;

/* Rows whose order is open stay as they are. */
static int compare_ranked(const void *left, const void *right, void *context)
{
    const Ranking *ranking = context;
    const Member *one = ((const ViewRow *)left)->value->object.items;
    const Member *other = ((const ViewRow *)right)->value->object.items;
    EACH (key, ranking->keys) {
        int order;
        if (!eval_rank(ranking->view->columns.items[key->index].field.type, one[key->index].value,
                       other[key->index].value, &order))
            return 0;
        if (order)
            return key->descends ? -order : order;
    }
    return 0;
}

static void rank(Query *query)
{
    if (query->answer->rows.count < 2 || (query->focus && !query->view->paging))
        return;
    Ranking ranking = {query->view, model_ranking(query->interp->model, query->view)};
    if (ranking.keys.count)
        SORT(query->answer->rows, compare_ranked, &ranking);
}

static bool keep_page(Query *query)
{
    const Paging *paging = query->view->paging;
    if (!paging)
        return true;
    const Value *page = value_member(query->env.params, paging->page->name);
    const Value *size = value_member(query->env.params, paging->size->name);
    if (value_is_absent(page) && value_is_absent(size))
        return true;
    if (value_is_absent(page) || value_is_absent(size) || !page->is_plain || !size->is_plain)
        return query_stop(query, "paging needs both a page and a size");
    Wide pages_before = page->number.units - paging->first_page;
    Wide taken = size->number.units;
    if (pages_before < 0 || taken < 0)
        return query_stop(query, "the page lies before the first, or its size is negative");
    ViewAnswer *answer = query->answer;
    Wide left = answer->rows.count - pages_before * taken;
    if (left > 0)
        answer->rows.items += answer->rows.count - (uint32_t)left;
    answer->rows.count = left <= 0 ? 0 : (uint32_t)(left < taken ? left : taken);
    answer->rows.capacity = answer->rows.count;
    return true;
}

static bool read_view(Query *query)
{
    if (!check_params(query))
        return false;
    Rows rows = filtered_rows(query);
    if (query->view->is_aggregate) {
        if (!query_aggregate(query, rows))
            return false;
    } else {
        if (!project_all(query, rows) || (!rows.count && !add_absent_row(query)))
            return false;
        rank(query);
    }
    query->answer->total = query->answer->rows.count;
    return keep_page(query);
}

static void answer_query(Query query, World world, const Value *params, const Value *now)
{
    ViewAnswer *answer = query.answer;
    *answer = (ViewAnswer){0};
    query.arena = query.interp->arena;
    query.env = (Env){.arena = query.arena, .params = params, .store = world.store, .now = now};
    answer->is_determined = read_view(&query);
    if (!answer->is_determined)
        answer->rows.count = 0;
}

void interp_query(const Interp *interp, World world, const View *view, const Value *params,
                  const Value *now, const Rows *focus, ViewAnswer *answer)
{
    answer_query((Query){.interp = interp, .view = view, .focus = focus, .answer = answer}, world,
                 params, now);
}

void interp_query_again(const Interp *interp, World world, const View *view, const Value *params,
                        const Value *now, Map *projections, ViewAnswer *answer)
{
    answer_query(
        (Query){.interp = interp, .view = view, .projections = projections, .answer = answer},
        world, params, now);
}
