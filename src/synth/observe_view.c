/* Claims about what views show. */
#include "synth/observe.h"

enum { GROUP_LIMIT = 8 };

void observe_as(Script *script, const Actor *reader)
{
    if (script->reader != reader)
        *script_add(script) = (Step){.kind = STEP_READ_AS, .qualifier = reader->name};
    script->reader = reader;
}

static bool must_poll(const Script *script, const View *view)
{
    return view->is_eventual || chain_contains(script->lagging, view->source);
}

static void become_reader(Script *script, const View *view)
{
    if (view->readers.count && !view_is_granted(view, script->reader))
        observe_as(script, view->readers.items[0]);
}

void observe_read(Script *script, const View *view, const Value *params,
                  const Expectation *const *expectations, size_t count)
{
    become_reader(script, view);
    bool polls = script->lacks_token || must_poll(script, view);
    if (!polls)
        *script_add(script) =
            (Step){.kind = STEP_QUERY_VIEW, .subject = view->name, .values = params};
    for (size_t i = 0; i < count; i++)
        *script_add(script) = (Step){.kind = polls ? STEP_EVENTUALLY_VIEW : STEP_EXPECT_VIEW,
                                     .subject = view->name,
                                     .values = polls ? params : NULL,
                                     .expectation = expectations[i]};
}

static const Path *whole_param(const Operand *operand)
{
    const Path *path = operand->kind == OPERAND_PATH ? operand->path : NULL;
    return path && path->root == ROOT_PARAM && path->segments.count == 0 ? path : NULL;
}

/* Gives each parameter that the filter equates with a field that field's value. */
static void equate_params(const Env *env, const Pred *pred, const Value **values)
{
    if (pred->kind == PRED_ALL || pred->kind == PRED_ANY)
        EACH (child, pred->children)
            equate_params(env, *child, values);
    if (pred->kind != PRED_COMPARE || pred->comparison == CMP_NE)
        return;
    const Path *param = whole_param(&pred->right) ? pred->right.path : whole_param(&pred->left);
    if (!param)
        return;
    const Value *value = eval_operand(env, param == pred->right.path ? &pred->left : &pred->right);
    if (!value_is_absent(value) && !values[param->index])
        values[param->index] = value;
}

static const Value *params_record(const Script *script, const View *view, const Value **values)
{
    Members members = {0};
    EACH (param, view->params)
        if (!value_is_absent(values[param->index]) && !is_paging_param(view, param))
            PUSH(script->work->arena, members, (Member){param->name, values[param->index]});
    return value_object(script->work->arena, members);
}

typedef struct ParamSearch {
    Solver *solver;
    const Row *row;
    const Term **params;
} ParamSearch;

static const Term *param_search_head(const TermScope *scope, const Path *path)
{
    const ParamSearch *search = scope->context;
    if (path->root == ROOT_PARAM)
        return search->params[path->index];
    return term_constant(search->solver, path->head_type,
                         path->root == ROOT_ROW ? search->row->slots[path->index] : NULL);
}

static void solve_params(const Script *script, const View *view, const Pred *filter, const Row *row,
                         const Value **values)
{
    Arena *solving = script->work->solving;
    ArenaMark mark = arena_mark(solving);
    ParamSearch search = {work_solver(script->work, CLOCK_LOOSE), row,
                          NEW_ARRAY(solving, const Term *, view->params.count)};
    EACH (param, view->params)
        search.params[param->index] =
            term_variable(search.solver, param->type, values[param->index], SPELL_INPUT);
    TermScope scope = {.head = param_search_head, .context = &search};
    solver_require(search.solver, formula_pred(search.solver, filter, &scope, TRUTH_TRUE));
    if (solver_solve(search.solver) == SOLVE_WITNESS)
        EACH (param, view->params)
            values[param->index] = value_deep_copy(
                script->work->arena, solver_value(search.solver, search.params[param->index]));
    arena_rewind(solving, mark);
}

const Value *observe_params(const Script *script, const View *view, const Row *row,
                            const Value *hints)
{
    if (view->params.count == 0)
        return NULL;
    Work *work = script->work;
    const Pred *filter = model_filter(&work->model, view);
    const Value **values = NEW_ARRAY(work->scratch, const Value *, view->params.count);
    Env env = {
        .arena = work->arena, .row = row, .store = script->world.store, .now = work->catalog->now};
    if (row && filter)
        equate_params(&env, filter, values);
    bool has_guessed = false;
    EACH (param, view->params) {
        const Value **value = &values[param->index];
        if (*value && script_spell(script, *value) &&
            !value_misfit(work->scratch, param->type, *value))
            continue;
        has_guessed |= !is_paging_param(view, param);
        *value = value_member(hints, param->name);
        if (!*value || !script_spell(script, *value) ||
            value_misfit(work->scratch, param->type, *value))
            *value = work_sample(work, param, 0);
    }
    env.params = params_record(script, view, values);
    if (!has_guessed || !row || !filter || eval_pred(&env, filter) == TRUTH_TRUE)
        return env.params;
    solve_params(script, view, filter, row, values);
    return params_record(script, view, values);
}

typedef LIST(const Expectation *) Expectations;

static void expect(Work *work, Expectations *expectations, Expectation expectation)
{
    PUSH(work->scratch, *expectations, CLONE(work->arena, Expectation, &expectation));
}

static void expect_row(const Script *script, Expectations *expectations, const View *view,
                       const Value *row, const bool *claimed)
{
    Arena *arena = script->work->arena;
    Members claims = {NEW_ARRAY(arena, Member, view->columns.count), 0, view->columns.count};
    for (uint32_t i = 0; i < view->columns.count; i++) {
        const Column *column = &view->columns.items[i];
        const Field *field = &column->field;
        if (claimed && column->slot && !column->related.path && !claimed[column->slot->index])
            continue;
        script_claim(script, &claims, field, value_member_near(row, field->name, i), true);
    }
    if (claims.count)
        expect(script->work, expectations,
               (Expectation){.kind = EXPECT_CONTAINS, .fields = value_object(arena, claims)});
}

static void expect_no_row(const Script *script, Expectations *expectations, const View *view,
                          const Row *row)
{
    const Value *identity = row->slots[SLOT_IDENTITY];
    const Value *spelled = script_spell(script, identity);
    if (!spelled || view->absent_row || view->is_aggregate)
        return;
    const Row *holder = store_find(script->world.store, view->source, identity);
    EACH (column, view->columns) {
        if (!column->slot || column->slot->index != SLOT_IDENTITY || column->related.path ||
            (holder && holder->birth != row->birth))
            continue;
        Members claims = {0};
        PUSH(script->work->arena, claims, (Member){column->field.name, spelled});
        expect(script->work, expectations,
               (Expectation){.kind = EXPECT_EXCLUDES,
                             .fields = value_object(script->work->arena, claims)});
    }
}

/* A runner cannot rank a key that is absent, or one that has members. */
static bool can_rank(const View *view, SortKeys keys, const ViewAnswer *answer)
{
    EACH (key, keys) {
        const Type *type = view->columns.items[key->index].field.type;
        EACH (row, answer->rows) {
            const Value *value = value_member_near(row->value, key->name, key->index);
            if (value_is_absent(value) || value->kind == VALUE_OBJECT ||
                value->kind == VALUE_LIST ||
                (value->origin == ORIGIN_OPEN && type_is_optional(type)))
                return false;
        }
    }
    return keys.count > 0 && answer->doubtful_count == 0;
}

static bool rests_on_murky_rows(const Script *script, const View *view)
{
    if (!script->murky)
        return false;
    EACH (column, view->columns)
        if (column->related.path && chain_contains(script->murky, column->related.entity))
            return true;
    return chain_contains(script->murky, view->source);
}

static const ViewRow *shown_row(const ViewAnswer *answer, const Row *row)
{
    EACH (shown, answer->rows)
        if (shown->source && shown->source->birth == row->birth)
            return shown;
    return NULL;
}

/* No read can hold the clock, so a row that is near a bound on `now` may be on either side. */
static bool rests_on_the_instant(const Script *script, const View *view, const Value *params)
{
    enum { CLOCK_DRIFT = 3600 };
    Work *work = script->work;
    const Pred *filter = model_filter(&work->model, view);
    if (!filter || !pred_reads_now(filter))
        return false;
    Env env = {.arena = work->scratch,
               .params = params,
               .store = script->world.store,
               .now = work->catalog->now};
    Operand drifted = {.kind = OPERAND_NOW, .offset = -CLOCK_DRIFT};
    Env early = env;
    early.now = eval_operand(&env, &drifted);
    drifted.offset = CLOCK_DRIFT;
    Env late = env;
    late.now = eval_operand(&env, &drifted);
    Rows rows = store_rows(env.store, view->source);
    EACH (row, rows) {
        env.row = early.row = late.row = *row;
        Truth truth = eval_pred(&env, filter);
        if (eval_pred(&early, filter) != truth || eval_pred(&late, filter) != truth)
            return true;
    }
    return false;
}

static bool query(const Script *script, const View *view, const Value *params, Rows focus,
                  ViewAnswer *answer)
{
    Interp interp = script_interp(script);
    if (rests_on_murky_rows(script, view) || rests_on_the_instant(script, view, params) ||
        (params && !script_spell_record(script, params)))
        return false;
    interp_query(&interp, script->world, view, params, script->work->catalog->now, &focus, answer);
    return answer->is_determined && !(view->is_aggregate && answer->doubtful_count);
}

static void claim_view(Script *script, const View *view, const Value *params, Rows focus,
                       const bool *claimed, const ViewAnswer *answer)
{
    Work *work = script->work;
    Expectations expectations = {0};
    /* The count comes first: on a view that lags, it is the claim that does the waiting. */
    expect(work, &expectations,
           (Expectation){.kind = EXPECT_COUNTS,
                         .at_least = answer->rows.count,
                         .at_most = answer->rows.count + answer->doubtful_count});
    EACH (row, focus) {
        const ViewRow *shown = shown_row(answer, *row);
        if (shown)
            expect_row(script, &expectations, view, shown->value, claimed);
        else if (answer->doubtful_count == 0)
            expect_no_row(script, &expectations, view, *row);
    }
    for (uint32_t i = 0; i < answer->rows.count && i < GROUP_LIMIT; i++)
        if (!answer->rows.items[i].source)
            expect_row(script, &expectations, view, answer->rows.items[i].value, NULL);
    SortKeys keys = answer->rows.count > 1 ? model_ranking(&work->model, view) : (SortKeys){0};
    if (can_rank(view, keys, answer))
        expect(work, &expectations, (Expectation){.kind = EXPECT_RANKED, .order = keys});
    observe_read(script, view, params ? script_spell_record(script, params) : NULL,
                 expectations.items, expectations.count);
}

bool observe_view(Script *script, const View *view, const Value *params, Rows focus)
{
    ViewAnswer answer;
    if (!query(script, view, params, focus, &answer))
        return false;
    claim_view(script, view, params, focus, NULL, &answer);
    return true;
}

/* Where a view lags, a snapshot of it says nothing, so its rows are claimed both times. */
static void take_snapshot(Script *script, const Look *look, const View *view, const Value *params,
                          const ViewAnswer *answer)
{
    Snapshots *snapshots = look->snapshots;
    if (snapshots->count && snapshots->items[snapshots->count - 1].view == view)
        return;
    bool is_immediate = !script->lacks_token && !must_poll(script, view);
    PUSH(script->work->scratch, *snapshots,
         (Snapshot){view, params, look->focus, is_immediate,
                    answer->rows.count + answer->doubtful_count});
    if (!is_immediate) {
        claim_view(script, view, params, look->focus, NULL, answer);
        return;
    }
    observe_read(script, view, params ? script_spell_record(script, params) : NULL, NULL, 0);
    *script_add(script) = (Step){.kind = STEP_SNAPSHOT_VIEW, .subject = view->name};
}

void observe_unchanged(Script *script, Snapshots snapshots)
{
    EACH (snapshot, snapshots) {
        const View *view = snapshot->view;
        if (!snapshot->is_taken || must_poll(script, view) || rests_on_murky_rows(script, view)) {
            observe_view(script, view, snapshot->params, snapshot->focus);
            continue;
        }
        /* With no token to read by, a poll is the only read there is, and it needs a claim. */
        Expectation bounded = {
            .kind = EXPECT_COUNTS, .at_least = NO_BOUND, .at_most = snapshot->most_rows};
        const Expectation *claim =
            script->lacks_token ? CLONE(script->work->arena, Expectation, &bounded) : NULL;
        observe_read(script, view,
                     snapshot->params ? script_spell_record(script, snapshot->params) : NULL,
                     &claim, claim != NULL);
        *script_add(script) = (Step){.kind = STEP_EXPECT_VIEW_UNCHANGED, .subject = view->name};
    }
}

static void catch_up(Script *script, const Look *look, const View *view, const Value *params,
                     const ViewAnswer *answer)
{
    bool *is_claimed = NEW_ARRAY(script->work->scratch, bool, look->entity->slots.count);
    is_claimed[SLOT_IDENTITY] = is_claimed[SLOT_STATE] = true;
    if (answer->rows.count)
        claim_view(script, view, params, look->focus, is_claimed, answer);
}

/* Whether the view has anything to add to the slots already seen. Until the state is seen, any
 * filter may tell it. */
static bool tells_more(const Script *script, const View *view, const bool *is_seen)
{
    EACH (column, view->columns)
        if (!column->slot || column->related.path || view->is_aggregate ||
            !is_seen[column->slot->index])
            return true;
    return !is_seen[SLOT_STATE] && view->source->states.count > 1 &&
           model_filter(&script->work->model, view);
}

/* True if the view shows every row of the focus. */
static bool observe_focus(Script *script, const Look *look, const View *view)
{
    const Value *asked[FOCUS_LIMIT];
    uint32_t asked_count = 0;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < look->focus.count || i == 0; i++) {
        const Row *row = i < look->focus.count ? look->focus.items[i] : NULL;
        const Value *params = observe_params(script, view, row, look->hints);
        bool is_repeated = false;
        for (uint32_t j = 0; j < asked_count; j++)
            is_repeated |= !params || value_equal(asked[j], params);
        ViewAnswer answer;

        if (is_repeated || !query(script, view, params, look->focus, &answer))
            continue;
        asked[asked_count++] = params;
        switch (look->manner) {
        case MANNER_CLAIM:
            claim_view(script, view, params, look->focus, look->claimed, &answer);
            break;
        case MANNER_SNAPSHOT:
            take_snapshot(script, look, view, params, &answer);
            break;
        case MANNER_CATCH_UP:
            catch_up(script, look, view, params, &answer);
            break;
        }
        EACH (focused, look->focus)
            shown += shown_row(&answer, *focused) != NULL;
    }
    return asked_count > 0 && shown >= look->focus.count;
}

void observe_entity(Script *script, const Look *look)
{
    Work *work = script->work;
    bool *is_seen = NEW_ARRAY(work->scratch, bool, look->entity->slots.count);
    for (uint32_t slot = 0; look->claimed && slot < look->entity->slots.count; slot++)
        is_seen[slot] = !look->claimed[slot];
    EACH (view, work->catalog->entities[look->entity->index].views) {
        if (look->manner == MANNER_CATCH_UP && !(*view)->is_eventual)
            continue;
        if (!look->uses_all_views && !tells_more(script, *view, is_seen))
            continue;
        if (!observe_focus(script, look, *view) || (*view)->is_aggregate)
            continue;
        EACH (column, (*view)->columns)
            if (column->slot && !column->related.path)
                is_seen[column->slot->index] = true;
    }
}
