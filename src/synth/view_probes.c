/* A view's order, filter, pages, groups and references. */
#include "synth/probes.h"

bool filter_may_show(Arena *arena, const Pred *filter, const View *view, const State *state)
{
    if (!filter)
        return true;
    Row *row = row_new(arena, view->source, 0);
    for (uint32_t slot = 0; slot < view->source->slots.count; slot++)
        row->slots[slot] = value_with_origin(arena, value_bool(true), ORIGIN_OPEN, slot + 1);
    row_set_state(row, state);
    Members params = {0};
    EACH (param, view->params)
        PUSH(arena, params,
             (Member){param->name, value_with_origin(arena, value_bool(true), ORIGIN_OPEN,
                                                     UINT32_MAX - param->index)});
    Env env = {.arena = arena, .row = row, .params = value_object(arena, params)};
    return eval_pred(&env, filter) != TRUTH_FALSE;
}

bool view_may_show(Work *work, const View *view, const State *state)
{
    return filter_may_show(work->scratch, model_filter(&work->model, view), view, state);
}

States view_shown_states(Work *work, const View *view)
{
    States states = {0};
    if (model_filter(&work->model, view))
        EACH (state, view->source->states)
            if (view_may_show(work, view, *state))
                PUSH(work->scratch, states, *state);
    return states.count == view->source->states.count ? (States){0} : states;
}

const Outcome *view_host(Work *work, const View *view)
{
    ArenaMark mark = arena_mark(work->solving);
    Legs legs;
    RouteQuery query = {.entity = view->source, .goals = view_shown_states(work, view)};
    const Outcome *host = NULL;
    if (!view->is_aggregate && route_find(work, query, &legs)) {
        Leg last = legs.items[legs.count - 1];
        if (last.affect == OWN_EFFECT && (!last.from || last.outcome->instance_input))
            host = last.outcome;
    }
    arena_rewind(work->solving, mark);
    return host;
}

typedef struct ViewQuestion {
    Work *work;
    const View *view;
    const Pred *original; /* with `near_miss`, about the first row */
    const NearMiss *near_miss;
    const Via *resolves;
    Preds variations; /* if any, the first row shows some of them */
    /* Rows that tie on the keys before this one, and if `differ` are ordered by it. */
    const SortKey *key;
    bool differ;
    bool rises_with_age; /* for a key that a guard keeps rising */
} ViewQuestion;

static const Term *column_term(Terms *terms, const View *view, uint32_t column, uint32_t row)
{
    const Column *shown = &view->columns.items[column];
    if (!shown->slot || shown->related.path)
        return term_opaque(terms_solver(terms), shown->field.type);
    return terms_slot(terms_other_scope(terms, row), shown->slot);
}

/* A computed column ties where all that it reads does, and is taken to follow the first of that. */
static const Formula *columns_compare(Terms *terms, const ViewQuestion *question, uint32_t column,
                                      uint32_t row, Comparison comparison)
{
    Solver *solver = terms_solver(terms);
    const View *view = question->view;
    if (!view->columns.items[column].expr) {
        const Term *first = column_term(terms, view, column, 0);
        return formula_compare(solver, column_term(terms, view, column, row), comparison, first);
    }
    Paths paths = {0};
    expr_collect_paths(question->work->scratch, view->columns.items[column].expr, &paths);
    const Formula *formula = formula_constant(paths.count > 0 || comparison == CMP_EQ);
    for (uint32_t i = 0; i < paths.count; i++) {
        const Term *first = terms_path(terms_other_scope(terms, 0), paths.items[i]);
        const Term *other = terms_path(terms_other_scope(terms, row), paths.items[i]);
        if (i == 0 || !path_equal(paths.items[i], paths.items[0]))
            formula = formula_and(solver, formula,
                                  formula_compare(solver, other, i ? CMP_EQ : comparison, first));
    }
    return formula;
}

/* Made in the order middle, low, high, so that neither age nor its reverse can pass for the key. */
static void order_rows(Terms *terms, const Goal *goal, Formulas *parts)
{
    const ViewQuestion *question = goal->data;
    const View *view = question->view;
    SortKeys keys = model_ranking(&question->work->model, view);
    for (uint32_t row = 1; row < goal->other_count; row++)
        EACH (key, keys) {
            bool rises = (row == 2 || question->rises_with_age) ==
                         (key == question->key || key->descends != question->key->descends);
            const Formula *order =
                columns_compare(terms, question, key->index, row, rises ? CMP_GT : CMP_LT);
            if (key < question->key)
                PUSH(question->work->scratch, *parts,
                     columns_compare(terms, question, key->index, row, CMP_EQ));
            else if (key == question->key && question->differ)
                PUSH(question->work->scratch, *parts, order);
            else if (key == question->key + 1)
                terms_prefer(terms, order);
        }
}

/* Two rows in one group, and one in another. */
static void group_rows(Terms *terms, const Goal *goal)
{
    const View *view = ((const ViewQuestion *)goal->data)->view;
    for (uint32_t row = 1; row < goal->other_count; row++)
        EACH (column, view->group_by) {
            const Term *first = column_term(terms, view, *column, 0);
            const Term *other = column_term(terms, view, *column, row);
            terms_prefer(terms, (row == 1 ? formula_same : formula_differ)(terms_solver(terms),
                                                                           first, other));
        }
}

static const Formula *rows_answer(Terms *terms, const Goal *goal)
{
    const ViewQuestion *question = goal->data;
    Arena *scratch = question->work->scratch;
    Solver *solver = terms_solver(terms);
    const Pred *filter = model_filter(&question->work->model, question->view);
    const TermScope *first = terms_other_scope(terms, 0);
    Formulas parts = {0};
    for (uint32_t row = 0; filter && filter != question->original && row < goal->other_count; row++)
        PUSH(scratch, parts,
             formula_pred(solver, filter, terms_other_scope(terms, row), TRUTH_TRUE));
    if (question->near_miss)
        PUSH(scratch, parts,
             near_miss_differs(solver, question->original, *question->near_miss, first));
    if (question->resolves)
        PUSH(scratch, parts, terms_resolves(first, *question->resolves));
    if (question->variations.count)
        PUSH(scratch, parts, variations_sought(terms, question->variations, first));
    if (question->key)
        order_rows(terms, goal, &parts);
    group_rows(terms, goal);
    return formula_all(solver, parts);
}

static bool reach_rows(const Script *script, ViewQuestion question, uint32_t count,
                       Reached *reached)
{
    const View *view = question.view;
    Goal goal = {.others = view->source,
                 .other_count = count,
                 .other_states = view_shown_states(script->work, view),
                 .params = view->params,
                 .is_speculative = question.variations.count > 0,
                 .condition = rows_answer,
                 .data = &question};
    if (!goal_reach(script, &goal, reached))
        return false;
    /* Parameters that the question left alone still have to be sent. */
    const Value *params = observe_params(&reached->after, view, reached->others.items[0], NULL);
    Members members = params ? reached->params->object : (Members){0};
    if (params)
        EACH (param, params->object)
            if (!value_member(reached->params, param->name) &&
                !type_is_optional(fields_find(view->params, param->name)->type))
                PUSH(script->work->arena, members, *param);
    reached->params = params ? value_object(script->work->arena, members) : NULL;
    return true;
}

bool reach_shown_row(const Script *script, const View *view, Reached *reached)
{
    return reach_rows(script, (ViewQuestion){.work = script->work, .view = view}, 1, reached);
}

static bool ask(Script *script, ViewQuestion question, uint32_t count, Reached *reached)
{
    if (!reach_rows(script, question, count, reached) ||
        !observe_view(&reached->after, question.view, reached->params, reached->others))
        return false;
    *script = reached->after;
    return true;
}

/* With ties or open keys the model does not say which rows a page holds, only how many. */
static void probe_pages(Script *script, const View *view, const Value *params)
{
    enum { PAGE_SIZE = 2 };
    Arena *arena = script->work->arena;
    for (int64_t page = 0; page < 2; page++) {
        Members members = params ? params->object : (Members){0};
        UNSHARE(arena, members);
        PUSH(arena, members,
             (Member){view->paging->page->name,
                      value_integer(arena, view->paging->first_page + page)});
        PUSH(arena, members, (Member){view->paging->size->name, value_integer(arena, PAGE_SIZE)});
        const Value *paged = value_object(arena, members);
        if (!record_misfit(script->work->scratch, view->params, paged))
            observe_view(script, view, paged, (Rows){0});
    }
}

void probe_view_order(Script *script, const View *view, const char *scenario)
{
    Work *work = script->work;
    SortKeys keys = model_ranking(&work->model, view);
    EACH (key, keys) {
        ViewQuestion question = {.work = work, .view = view, .key = key, .differ = true};
        const Field *slot = view->columns.items[key->index].slot;
        bool is_identity = slot && slot->index == SLOT_IDENTITY;
        Reached reached;
        bool is_ordered = ask(script, question, 3, &reached) || ask(script, question, 2, &reached);
        question.rises_with_age = true;
        is_ordered = is_ordered || ask(script, question, 2, &reached);
        question.rises_with_age = false;
        /* The implementation's own values, identities among them, rank as it makes them. */
        question.differ = false;
        bool has_rows = is_ordered || ask(script, question, 3, &reached);
        const Value *held = has_rows && slot ? reached.others.items[0]->slots[slot->index] : NULL;
        if (!is_ordered && !(held && (is_identity || held->origin == ORIGIN_OPEN)))
            work_refuse(work, "ESS-SYNTH-001", scenario,
                        work_join(work, "view ", view->name, " at `", key->name, "`", NULL),
                        "no two rows can be made to differ in this key and tie on those before it");
        if (has_rows && key == keys.items && view->paging)
            probe_pages(script, view, reached.params);
        if (is_identity)
            return;
    }
}

typedef struct Reading {
    const Row *row;
    const Value *params;
} Reading;

static void probe_predicate(Script *script, const View *view, const Pred *pred)
{
    Work *work = script->work;
    LIST(Reading) readings = {0};
    NearMisses misses = near_misses(work->scratch, pred);
    EACH (miss, misses) {
        bool is_covered = false;
        EACH (reading, readings) {
            Env env = {.arena = work->scratch,
                       .row = reading->row,
                       .params = reading->params,
                       .store = script->world.store,
                       .now = work->catalog->now};
            is_covered |=
                truth_differs(eval_pred(&env, pred), eval_pred(&env, miss->pred), miss->side);
        }
        Reached reached;
        ViewQuestion question = {.work = work, .view = view, .original = pred, .near_miss = miss};
        if (!is_covered && near_miss_is_possible(work, pred, *miss) &&
            ask(script, question, 1, &reached))
            PUSH(work->scratch, readings, (Reading){reached.others.items[0], reached.params});
    }
}

/* A filter that lacks a condition looks complete from inside, so the rows that it shows vary. */
static void probe_shown_variations(Script *script, const View *view)
{
    Work *work = script->work;
    ViewQuestion question = {.work = work, .view = view};
    question.variations = variations_of(work, ROOT_ROW, view->source->slots, SLOT_FIRST_FIELD);
    Reached reached;
    while (question.variations.count && reach_rows(script, question, 1, &reached) &&
           variations_drop_seen(&question.variations,
                                &(Env){.arena = work->scratch, .row = reached.others.items[0]}) &&
           observe_view(&reached.after, view, reached.params, reached.others))
        *script = reached.after;
}

/* A filter may have a case of its own for a parameter that is left out or empty. */
static void probe_blank_params(Script *script, const View *view)
{
    Arena *arena = script->work->arena;
    Rows rows = store_rows(script->world.store, view->source);
    EACH (param, view->params) {
        bool is_list = type_base(param->type)->kind == TYPE_LIST;
        if (rows.count == 0 || (!is_list && !type_is_optional(param->type)))
            continue;
        const Value *params = observe_params(script, view, rows.items[0], NULL);
        Members members = {0};
        EACH (member, params->object)
            if (member->name != param->name)
                PUSH(arena, members, *member);
        if (is_list)
            PUSH(arena, members, (Member){param->name, value_list(arena, (Values){0})});
        const Value *blank = value_object(arena, members);
        if (members.count + !is_list == params->object.count && blank->is_plain &&
            !record_misfit(arena, view->params, blank))
            observe_view(script, view, blank, (Rows){0});
    }
}

void probe_view_rows(Script *script, const View *view)
{
    ViewQuestion question = {.work = script->work, .view = view};
    Reached reached;
    if (view->absent_row || (view->is_aggregate && view->group_by.count == 0))
        observe_view(script, view, observe_params(script, view, NULL, NULL), (Rows){0});
    if (view->is_aggregate && !ask(script, question, 3, &reached))
        ask(script, question, 1, &reached);
    probe_predicate(script, view, model_filter(&script->work->model, view));
    if (model_filter(&script->work->model, view) && !view->absent_row)
        probe_shown_variations(script, view);
    probe_blank_params(script, view);
    EACH (column, view->columns) {
        probe_predicate(script, view, column->where);
        question.resolves = &column->related;
        if (column->related.path)
            ask(script, question, 1, &reached);
    }
}
