/* An outcome's condition. */
#include "load/entities.h"
#include "load/leaves.h"
#include "load/outcome.h"
#include "load/shape.h"

#include <string.h>

bool load_needs_subject(const Branch *branch, Span span, Fault fault, const char *key)
{
    if (branch->subject)
        return true;
    if (branch->subject_is_unreadable)
        load_withhold(branch->loader);
    else
        load_error(branch->loader, span, fault,
                   "`%s` reads an existing row, and this outcome addresses none by `instance`",
                   key);
    return false;
}

static const Pred *read_field_form(const Branch *branch, const Scope *row, const Yaml *node)
{
    Loader *loader = branch->loader;
    const char *field = shape_text(loader, shape_need(loader, node, "field"));
    const Yaml *variant = shape_need(loader, node, "equals");
    Operand left = {.kind = OPERAND_PATH};
    if (field && variant)
        left.path = load_path(loader, row, field, shape_get(node, "field")->span, FAULT_UNDECLARED);
    Site site = {loader, row, node->span};
    const Pred *pred = left.path ? leaf_equals_literal(&site, left, variant) : NULL;
    return leaf_placed(&site, pred, node);
}

static void read_subject(const Branch *branch, const Yaml *node, Guard *guard)
{
    Loader *loader = branch->loader;
    guard->subject_is_field_form = !shape_get(node, "predicate");
    if (!shape_map(loader, node,
                   guard->subject_is_field_form ? KEYS("field", "equals", "predicate")
                                                : KEYS("predicate")) ||
        !load_needs_subject(branch, shape_key_span(branch->node, "when_subject"), FAULT_CONFLICT,
                            "when_subject"))
        return;
    Scope row = scope_over_rows(branch->scope, branch->subject);
    guard->subject = guard->subject_is_field_form
                         ? read_field_form(branch, &row, node)
                         : load_predicate(loader, &row, shape_get(node, "predicate"));
}

static void read_held(const Branch *branch, const Yaml *node, Guard *guard)
{
    if (!load_needs_subject(branch, shape_key_span(branch->node, "when_subject_state"),
                            FAULT_CONFLICT, "when_subject_state"))
        return;
    guard->held = load_states(branch->loader, branch->subject, node);
    if (node->kind == YAML_LIST && !node->items.count)
        load_error(branch->loader, node->span, FAULT_EMPTY, "`when_subject_state` lists no state");
}

static void read_related_test(const Branch *branch, const Yaml *node, Guard *guard)
{
    Loader *loader = branch->loader;
    RelatedTest test = {0};
    if (!shape_map(loader, node, KEYS("via", "exists", "predicate")) ||
        !load_via(branch, shape_need(loader, node, "via"), &test.via))
        return;
    const Yaml *predicate = shape_get(node, "predicate");
    const Yaml *exists = shape_get(node, "exists");
    if (!predicate && !exists)
        load_error(loader, node->span, FAULT_EMPTY, "`via` needs `exists: false` or a `predicate`");
    else if (exists && (predicate || shape_flag(loader, exists)))
        load_error(loader, exists->span, FAULT_CONFLICT,
                   "beside `via`, write either `exists: false` or a `predicate`");
    bool is_list = type_base(test.via.path->type)->kind == TYPE_LIST;
    if (is_list && test.via.path->root != ROOT_INPUT)
        load_error(loader, node->span, FAULT_MISMATCH,
                   "`%s` is %s, and a stored reference names one row", test.via.path->text,
                   test.via.path->type->name);
    else if (is_list && predicate)
        load_error(loader, predicate->span, FAULT_UNSUPPORTED,
                   "a list of references takes only `exists: false`");
    Scope row = scope_over_rows(branch->scope, test.via.entity);
    test.predicate = load_predicate(loader, &row, predicate);
    PUSH(loader->arena, guard->related, test);
}

static void read_count(Loader *loader, const Yaml *node, RowSet *rows)
{
    /* In the order of Comparison. */
    const char *const *operators = KEYS("eq", "ne", "lt", "lte", "gt", "gte");
    if (!shape_map(loader, node, operators))
        return;
    const YamlEntry *entry = node->entries.items;
    int comparison = node->entries.count == 1 ? word_index(entry->name, operators) : -1;
    if (comparison < 0 || (shape_integer(loader, entry->value, &rows->bound) && rows->bound < 0))
        load_error(loader, node->span, FAULT_MISMATCH,
                   "`count` takes one comparison with a whole number from 0");
    else
        rows->comparison = (Comparison)comparison;
}

static void read_row_test(Loader *loader, const Scope *scope, const Yaml *node, RowSet *rows)
{
    unsigned count = 0;
    EACH (entry, node->entries) {
        /* In the order of RowSetTest. */
        int test = word_index(entry->name, KEYS("exists", "count", "forall"));
        if (test < 0)
            continue;
        if (count++)
            load_error(loader, entry->key->span, FAULT_CONFLICT, "a row set takes one test");
        rows->test = (RowSetTest)test;
        rows->span = span_of_entry(entry);
        if (rows->test == ROW_SET_EXISTS)
            rows->comparison = shape_flag(loader, entry->value) ? CMP_GT : CMP_EQ;
        else if (rows->test == ROW_SET_COUNT)
            read_count(loader, entry->value, rows);
        else
            rows->forall = load_predicate(loader, scope, entry->value);
    }
    if (!count)
        load_error(loader, node->span, FAULT_EMPTY,
                   "a row set needs one of `exists`, `count` and `forall`");
}

static const RowSet *read_row_set(const Branch *branch, const Yaml *node)
{
    Loader *loader = branch->loader;
    if (!shape_map(loader, node, KEYS("entity", "where", "exists", "count", "forall", "via")))
        return NULL;
    if (shape_get(node, "via")) {
        load_error(loader, shape_key_span(node, "via"), FAULT_CONFLICT,
                   "`via` names one row, so it takes no `entity` or `where`");
        return NULL;
    }
    const Yaml *where = shape_get(node, "where");
    if (!where || !shape_get(node, "entity")) {
        load_error(loader, node->span, FAULT_MISSING,
                   "`when_related` needs `via`, or both `entity` and `where`");
        return NULL;
    }
    RowSet *rows = NEW(loader->arena, RowSet);
    rows->entity = load_reference(loader, DECLARATION_ENTITY, shape_get(node, "entity"));
    if (!rows->entity)
        return NULL;
    Scope scope = scope_over_rows(branch->scope, rows->entity);
    rows->where = load_predicate(loader, &scope, where);
    if (rows->where && rows->where->kind == PRED_ALWAYS)
        load_error(loader, where->span, FAULT_EMPTY, "a row set's `where` must select");
    read_row_test(loader, &scope, node, rows);
    return rows;
}

static Selector read_related(const Branch *branch, const Yaml *node, Guard *guard)
{
    Loader *loader = branch->loader;
    if (shape_get(node, "all")) {
        shape_map(loader, node, KEYS("all"));
        guard->related_is_all_form = true;
        Nodes tests = shape_list(loader, shape_get(node, "all"));
        if (!tests.count)
            load_error(loader, node->span, FAULT_EMPTY, "`all` names no row");
        EACH (test, tests)
            read_related_test(branch, *test, guard);
        return SELECTOR_RELATED;
    }
    if (shape_get(node, "via") && !shape_get(node, "entity") && !shape_get(node, "where")) {
        read_related_test(branch, node, guard);
        return SELECTOR_RELATED;
    }
    guard->row_set = read_row_set(branch, node);
    return SELECTOR_ROW_SET;
}

typedef enum Condition {
    CONDITION_WRONG_STATE,
    CONDITION_UNKNOWN_INSTANCE,
    CONDITION_EXISTING_INSTANCE,
    CONDITION_INPUT_ABSENT,
    CONDITION_EXTERNAL,
    CONDITION_SUBJECT,
    CONDITION_SUBJECT_STATE,
    CONDITION_STATE_CHANGES,
    CONDITION_RELATED,
} Condition;

static const char *const condition_keys[] = {
    "wrong_state",  "unknown_instance",   "existing_instance",  "input_absent", "external",
    "when_subject", "when_subject_state", "when_state_changes", "when_related",
};

static Selector read_condition(const Branch *branch, Condition condition, const Yaml *node,
                               Guard *guard)
{
    Loader *loader = branch->loader;
    switch (condition) {
    case CONDITION_WRONG_STATE:
    case CONDITION_UNKNOWN_INSTANCE:
    case CONDITION_EXISTING_INSTANCE:
    case CONDITION_INPUT_ABSENT:
        return (Selector)(SELECTOR_WRONG_STATE + (int)condition);
    case CONDITION_EXTERNAL:
        if (shape_text(loader, node) && !node->text[strspn(node->text, " \t\r\n")])
            load_error(loader, node->span, FAULT_UNREADABLE, "`external` must say what decides");
        return SELECTOR_EXTERNAL;
    case CONDITION_SUBJECT:
        read_subject(branch, node, guard);
        break;
    case CONDITION_SUBJECT_STATE:
        read_held(branch, node, guard);
        break;
    case CONDITION_STATE_CHANGES:
        guard->state_change = shape_flag(loader, node) ? STATE_CHANGE_YES : STATE_CHANGE_NO;
        break;
    case CONDITION_RELATED:
        return read_related(branch, node, guard);
    }
    return SELECTOR_HELD;
}

static bool is_marker(Selector selector)
{
    return selector >= SELECTOR_WRONG_STATE;
}

static void check_refuses(const Branch *branch)
{
    Loader *loader = branch->loader;
    const Outcome *outcome = branch->outcome;
    const Yaml *refuses = shape_get(branch->node, "refuses");
    bool accepts = refuses && !shape_flag(loader, refuses);
    bool may_accept =
        outcome->selector == SELECTOR_WRONG_STATE || outcome->selector == SELECTOR_UNKNOWN_INSTANCE;
    if (accepts && (outcome->is_refusal || !may_accept))
        load_error(loader, refuses->span, FAULT_CONFLICT,
                   "`refuses: false` needs `wrong_state` or `unknown_instance`, and no `error`");
    else if (is_marker(outcome->selector) && !accepts && !outcome->is_refusal &&
             !shape_get(branch->node, "creates") && !outcome->replays)
        load_error(loader, outcome->span, FAULT_MISSING, "`%s` refuses, so it needs an `error`",
                   outcome->name);
}

const Guard *load_guard(const Branch *branch)
{
    Loader *loader = branch->loader;
    Outcome *outcome = branch->outcome;
    Guard *guard = NEW(loader->arena, Guard);
    const char *chosen = NULL;
    for (Condition condition = 0; condition <= CONDITION_RELATED; condition++) {
        const char *key = condition_keys[condition];
        const Yaml *node = shape_get(branch->node, key);
        if (!node || (condition < CONDITION_EXTERNAL && !shape_flag(loader, node)))
            continue;
        Selector selector = read_condition(branch, condition, node, guard);
        if (!chosen) {
            chosen = key;
            outcome->selector = selector;
        } else if (outcome->selector != SELECTOR_EXTERNAL || condition != CONDITION_SUBJECT) {
            load_error(loader, shape_key_span(branch->node, key), FAULT_CONFLICT,
                       "an outcome cannot have both `%s` and `%s`", chosen, key);
        }
    }
    const Yaml *when = shape_get(branch->node, "when");
    Scope input = branch->scope;
    input.bare_root = ROOT_INPUT;
    input.fields[ROOT_SUBJECT] = NULL;
    guard->when = load_predicate(loader, &input, when);
    if (when && is_marker(outcome->selector))
        load_error(loader, shape_key_span(branch->node, "when"), FAULT_CONFLICT,
                   "an outcome cannot have both `%s` and `when`", chosen);
    if (when && !chosen)
        outcome->selector = SELECTOR_WHEN;
    check_refuses(branch);
    return guard;
}
