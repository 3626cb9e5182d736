/* Views: columns, filter, ranking, paging and the row for an unknown identity. */
#include "load/outcome.h"
#include "load/shape.h"
#include "load/types.h"

static Scope row_scope(const View *view)
{
    Scope scope = scope_over_rows((Scope){.has_now = true}, view->source);
    scope.fields[ROOT_PARAM] = &view->params;
    return scope;
}

static const Field *slot_named(Loader *loader, const Entity *entity, Name name, Span span)
{
    return load_field_named(loader, entity->slots, name, span, FAULT_UNDECLARED, "a field",
                            entity->name);
}

static bool aggregate_takes(Aggregate aggregate, const Type *base)
{
    if (aggregate == AGGREGATE_SUM || aggregate == AGGREGATE_AVG)
        return type_is_number(base) || base->kind == TYPE_DURATION;
    if (base->kind == TYPE_ENUM)
        return aggregate == AGGREGATE_COUNT_DISTINCT || base->is_ordered;
    return base->kind < TYPE_JSON;
}

static void read_argument(Loader *loader, const View *view, const Yaml *node, Column *column)
{
    Scope scope = row_scope(view);
    if (node->kind != YAML_MAP)
        column->slot =
            slot_named(loader, view->source, shape_name(loader, node, NAME_ANY), node->span);
    else if (shape_map(loader, node, KEYS("expr")) &&
             shape_text(loader, shape_need(loader, node, "expr")))
        column->expr = load_expression(loader, &scope, yaml_get(node, "expr")->text, node->span);
    const Type *type = column->slot ? column->slot->type : column->expr ? column->expr->type : NULL;
    if (!type || load_is_unknown(loader, type))
        return;
    if (!aggregate_takes(column->aggregate, type_base(type)))
        load_error(loader, node->span, FAULT_MISMATCH, "this function does not take %s",
                   type->name);
    else if (column->slot && type_is_optional(type) && !column->skips_absent)
        load_error(loader, node->span, FAULT_UNSUPPORTED,
                   "`%s` is Optional, so aggregating it needs `skip_absent: true`",
                   column->slot->name);
    else if (column->slot && !type_is_optional(type) && column->skips_absent)
        load_error(loader, node->span, FAULT_CONFLICT,
                   "`%s` is never absent, so nothing is skipped", column->slot->name);
}

/* In the order of Aggregate. */
#define FUNCTIONS "count", "count_distinct", "sum", "min", "max", "avg"

static void read_aggregate(Loader *loader, const View *view, const Yaml *node, Column *column)
{
    if (!shape_map(loader, node, KEYS(FUNCTIONS, "where", "skip_absent")))
        return;
    Scope scope = row_scope(view);
    column->where = load_predicate(loader, &scope, shape_get(node, "where"));
    column->skips_absent = shape_flag(loader, shape_get(node, "skip_absent"));
    unsigned count = 0;
    EACH (entry, node->entries) {
        int function = word_index(entry->name, KEYS(FUNCTIONS));
        if (function < 0 || count++)
            continue;
        column->aggregate = (Aggregate)(AGGREGATE_COUNT + function);
        if (column->aggregate != AGGREGATE_COUNT)
            read_argument(loader, view, entry->value, column);
        else if (shape_entries(loader, shape_get(node, "count")).count)
            load_error(loader, entry->value->span, FAULT_MISMATCH, "write `count: {}`");
    }
    if (count != 1)
        load_error(loader, node->span, count ? FAULT_CONFLICT : FAULT_EMPTY,
                   "an aggregate has exactly one function");
}

static void read_hop(Loader *loader, const View *view, const Yaml *node, Column *column)
{
    const Yaml *related =
        shape_map(loader, node, KEYS("related")) ? shape_need(loader, node, "related") : NULL;
    if (!shape_map(loader, related, KEYS("via", "field")))
        return;
    const Yaml *field = shape_need(loader, related, "field");
    if (load_row_via(loader, view->source, shape_need(loader, related, "via"), &column->related) &&
        field)
        column->slot = slot_named(loader, column->related.entity,
                                  shape_name(loader, field, NAME_ANY), field->span);
    if (fields_find(view->source->slots, column->field.name))
        load_error(loader, column->field.span, FAULT_CONFLICT, "`%s` is already a field of %s",
                   column->field.name, view->source->name);
}

/* `node` is NULL for a member of the view's `shape`. */
static void add_column(Loader *loader, View *view, Field field, const Yaml *node)
{
    Column column = {.field = field};
    column.field.index = view->columns.count;
    const Yaml *aggregate = shape_get(node, "aggregate");
    const Yaml *expr = shape_get(node, "expr");
    const Yaml *hop = shape_get(node, "field");
    Scope scope = row_scope(view);
    if ((aggregate != NULL) + (expr != NULL) + (hop != NULL) > 1)
        load_error(loader, field.span, FAULT_CONFLICT,
                   "a field has at most one of `aggregate`, `expr` and `field`");
    else if (aggregate)
        read_aggregate(loader, view, aggregate, &column);
    else if (expr)
        column.expr = load_expression_for(loader, &scope, expr, field.type);
    else if (hop)
        read_hop(loader, view, hop, &column);
    else
        column.slot = slot_named(loader, view->source, field.name, field.span);
    view->is_aggregate |= aggregate != NULL;
    PUSH(loader->arena, view->columns, column);
}

static void read_shape(Loader *loader, View *view, const Yaml *node)
{
    const Type *type = load_type(loader, node);
    if (type->kind == TYPE_STRUCT) {
        EACH (field, type->fields)
            add_column(loader, view, *field, NULL);
        return;
    }
    if (!load_is_unknown(loader, type))
        load_error(loader, node->span, FAULT_MISMATCH, "a shape is a struct, and %s is not one",
                   type->name);
    shape_break(loader);
}

static void read_columns(Loader *loader, View *view, const Yaml *node)
{
    const Yaml *shape = shape_get(node, "shape");
    Nodes fields = shape_list(loader, shape_get(node, "fields"));
    if (shape && fields.count)
        load_error(loader, shape->span, FAULT_CONFLICT, "a view has `fields` or `shape`, not both");
    else if (shape)
        read_shape(loader, view, shape);
    else if (!fields.count)
        load_error(loader, loader->current->name_span, FAULT_EMPTY, "%s needs `fields` or `shape`",
                   view->name);
    Map seen = {0};
    EACH (item, fields) {
        Field field = {0};
        if (load_field(loader, *item, KEYS(FIELD_KEYS, "aggregate", "expr", "field"), &field) &&
            load_name_is_new(loader, &seen, field.name, field.span, "field"))
            add_column(loader, view, field, *item);
    }
}

static void read_group_by(Loader *loader, View *view, Fields columns, const Yaml *list)
{
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        const Field *field =
            load_field_named(loader, columns, shape_name(loader, *node, NAME_ANY), (*node)->span,
                             FAULT_UNDECLARED, "a field", view->name);
        if (!field)
            continue;
        Column *column = &view->columns.items[field->index];

        if (column->aggregate != AGGREGATE_NONE || column->is_group_key)
            load_error(loader, (*node)->span, FAULT_CONFLICT,
                       "`%s` is an aggregate or already a key", field->name);
        else if (!load_is_scalar(loader, field->type))
            load_error(loader, (*node)->span, FAULT_MISMATCH, "rows cannot be grouped by %s",
                       field->type->name);
        column->is_group_key = true;
        view->is_aggregate = true;
        PUSH(loader->arena, view->group_by, field->index);
    }
}

static const Field *read_paging_param(Loader *loader, const View *view, const Yaml *node)
{
    return node ? load_field_named(loader, view->params, shape_name(loader, node, NAME_ANY),
                                   node->span, FAULT_UNDECLARED, "a parameter", view->name)
                : NULL;
}

static const Paging *read_paging(Loader *loader, const View *view, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("page", "size", "first_page", "total")))
        return NULL;
    Paging *paging = NEW(loader->arena, Paging);
    paging->page = read_paging_param(loader, view, shape_need(loader, node, "page"));
    paging->size = read_paging_param(loader, view, shape_need(loader, node, "size"));
    paging->first_page = shape_choice(loader, shape_get(node, "first_page"), KEYS("0", "1")) == 1;
    paging->has_total = shape_flag(loader, shape_get(node, "total"));
    return paging;
}

static const Value *read_absent_row(Loader *loader, const View *view, Fields columns,
                                    const Yaml *node)
{
    const Yaml *row = shape_map(loader, node, KEYS("row")) ? shape_need(loader, node, "row") : NULL;
    if (!row)
        return NULL;
    Name identity = view->source->slots.items[SLOT_IDENTITY].name;
    EACH (column, columns) {
        bool is_given = shape_get(row, column->name) != NULL;
        if (is_given && column->name == identity)
            load_error(loader, shape_key_span(row, identity), FAULT_CONFLICT,
                       "`%s` is the identity that was asked for", identity);
        else if (!is_given && column->name != identity && !type_is_optional(column->type))
            load_error(loader, row->span, FAULT_MISSING, "this row gives no `%s`", column->name);
    }
    return load_record(loader, row, columns, view->name, false);
}

void load_view(Loader *loader, View *view, const Yaml *node)
{
    *view = (View){.name = loader->current->name,
                   .domain = loader->current->domain,
                   .span = node->span,
                   .node = node};
    if (!shape_map(loader, node,
                   KEYS("name", "source", "fields", "shape", "consistency", "filter", "params",
                        "order_by", "paging", "group_by", "absent", "naming")))
        return;
    shape_prose(loader, node);
    view->is_eventual = shape_choice(loader, shape_get(node, "consistency"),
                                     KEYS("read_your_writes", "eventual")) != 0;
    view->params = load_fields(loader, shape_get(node, "params"));
    view->source = load_reference(loader, DECLARATION_ENTITY, shape_need(loader, node, "source"));
    if (view->source)
        read_columns(loader, view, node);
    if (!view->source || loader->current->is_broken)
        return;
    Fields columns = {0};
    EACH (column, view->columns)
        PUSH(loader->scratch, columns, column->field);
    Scope scope = row_scope(view);
    scope.follows_references = true;
    view->filter.unedited = load_predicate(loader, &scope, shape_get(node, "filter"));
    SortKeys ranking = load_sort_keys(loader, shape_get(node, "order_by"), columns, view->name);
    view->ranking.unedited = CLONE(loader->arena, SortKeys, &ranking);
    read_group_by(loader, view, columns, shape_get(node, "group_by"));
    view->paging = read_paging(loader, view, shape_get(node, "paging"));
    view->absent_row = read_absent_row(loader, view, columns, shape_get(node, "absent"));
}
