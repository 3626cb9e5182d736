#include "check/checker.h"

static const char *aggregate_misfit(const Column *column)
{
    const Type *declared = type_base(column->field.type);
    bool is_optional = type_is_optional(column->field.type);
    const Type *argument = column->slot ? type_base(column->slot->type) : NULL;
    switch (column->aggregate) {
    case AGGREGATE_NONE:
        break;
    case AGGREGATE_COUNT:
    case AGGREGATE_COUNT_DISTINCT:
        return declared->kind == TYPE_INTEGER && !is_optional ? NULL : "`Integer`";
    case AGGREGATE_SUM:
        return !argument || declared == argument ? NULL : "the type that it adds up";
    case AGGREGATE_MIN:
    case AGGREGATE_MAX:
        return is_optional && (!argument || declared == argument)
                   ? NULL
                   : "an Optional of the type that it ranks";
    case AGGREGATE_AVG:
        return is_optional && declared->kind == TYPE_DECIMAL ? NULL : "`Optional<Decimal>`";
    }
    return NULL;
}

static void check_column(Checker *checker, const View *view, const Column *column)
{
    const Field *field = &column->field;
    const char *result = aggregate_misfit(column);
    if (result)
        diag_error(checker->diags, field->span, "ESS-VIEW-002", "`%s` of `%s` must be %s",
                   field->name, view->name, result);
    if (column->aggregate != AGGREGATE_NONE)
        return;
    if (column->slot && !type_assignable(column->slot->type, field->type))
        diag_error(checker->diags, field->span, "ESS-VIEW-002",
                   "`%s` of `%s` is `%s`, and the field that it shows is `%s`", field->name,
                   view->name, field->type->name, column->slot->type->name);
    else if (column->related.path && !type_is_optional(field->type))
        diag_error(checker->diags, field->span, "ESS-VIEW-002",
                   "`%s` of `%s` is read through a reference, so it must be Optional", field->name,
                   view->name);
    if (view->is_aggregate && !column->is_group_key)
        diag_error(checker->diags, field->span, "ESS-VIEW-005",
                   "`%s` of `%s` is neither aggregated nor in `group_by`", field->name, view->name);
}

static void flag_params(Arena *arena, const Pred *pred, bool *is_read)
{
    Paths paths = {0};
    if (pred)
        pred_collect_paths(arena, pred, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_PARAM)
            is_read[(*path)->index] = true;
}

static void check_paging_param(Checker *checker, const View *view, const Field *param,
                               bool *is_read)
{
    if (type_base(param->type)->kind != TYPE_INTEGER)
        diag_error(checker->diags, param->span, "ESS-VIEW-002",
                   "`%s` pages `%s`, so it must be an Integer", param->name, view->name);
    if (is_read[param->index])
        diag_error(checker->diags, param->span, "ESS-VIEW-004",
                   "`%s` pages `%s`, and something else reads it too", param->name, view->name);
    is_read[param->index] = true;
}

static void check_params(Checker *checker, const View *view)
{
    bool *is_read = NEW_ARRAY(checker->scratch, bool, view->params.count);
    flag_params(checker->scratch, model_filter(checker->model, view), is_read);
    EACH (column, view->columns)
        flag_params(checker->scratch, column->where, is_read);
    if (view->paging) {
        check_paging_param(checker, view, view->paging->page, is_read);
        check_paging_param(checker, view, view->paging->size, is_read);
    }
    EACH (param, view->params)
        if (!is_read[param->index])
            diag_error(checker->diags, param->span, "ESS-VIEW-003",
                       "nothing in `%s` reads its parameter `%s`", view->name, param->name);
}

static void check_ranking(Checker *checker, const View *view)
{
    SortKeys keys = model_ranking(checker->model, view);
    if (view->paging && !keys.count)
        diag_error(checker->diags, view->span, "ESS-VIEW-005",
                   "`%s` has `paging` and no `order_by`", view->name);
    if (view->is_aggregate && keys.count)
        diag_error(checker->diags, keys.items->span, "ESS-VIEW-009",
                   "`%s` is an aggregate, and its groups have no `order_by`", view->name);
    bool *is_key = NEW_ARRAY(checker->scratch, bool, view->columns.count);
    EACH (key, keys) {
        if (is_key[key->index])
            diag_error(checker->diags, key->span, "ESS-VIEW-006", "`%s` sorts by `%s` twice",
                       view->name, key->name);
        is_key[key->index] = true;
    }
}

static bool looks_up_identity(const Pred *filter)
{
    if (!filter || filter->kind != PRED_COMPARE || filter->comparison != CMP_EQ ||
        !filter->left.path || !filter->right.path)
        return false;
    bool row_is_left = filter->left.path->root == ROOT_ROW;
    const Path *row = row_is_left ? filter->left.path : filter->right.path;
    const Path *param = row_is_left ? filter->right.path : filter->left.path;
    return row->root == ROOT_ROW && row->index == SLOT_IDENTITY && param->root == ROOT_PARAM &&
           !type_is_optional(param->type);
}

void check_view(Checker *checker, const View *view)
{
    EACH (column, view->columns)
        check_column(checker, view, column);
    check_params(checker, view);
    check_ranking(checker, view);
    if (view->absent_row && (view->is_aggregate || view->paging ||
                             !looks_up_identity(model_filter(checker->model, view))))
        diag_error(
            checker->diags, view->span, "ESS-VIEW-004",
            "`%s` has `absent`, so it must only look up the identity by a required parameter",
            view->name);
}
