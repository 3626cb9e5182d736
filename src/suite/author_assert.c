/* One entry of `assert`: a claim about a view. */
#include "load/load.h"
#include "model/print.h"
#include "suite/author.h"

typedef struct Claim {
    const View *view;
    Fields columns;
    const Yaml *node;
    Expectation *expectation;
} Claim;

static const Value *row_fields(Author *author, const Claim *claim, const Yaml *node)
{
    return author_record(author, node, NULL, claim->columns, claim->view->name, USAGE_ROW);
}

static void read_row(Author *author, const Claim *claim)
{
    claim->expectation->fields = row_fields(author, claim, claim->node);
}

static void read_counts(Author *author, const Claim *claim)
{
    Expectation *expectation = claim->expectation;
    expectation->at_least = expectation->at_most = NO_BOUND;
    if (!AUTHOR_MAP(author, claim->node, 0, "at_least", "at_most"))
        return;
    const Yaml *at_least = author_get(author, claim->node, "at_least", 1);
    const Yaml *at_most = author_get(author, claim->node, "at_most", 1);
    author_count(author, at_least, &expectation->at_least);
    author_count(author, at_most, &expectation->at_most);
    if (!at_least && !at_most)
        author_error(author, claim->node, AUTHOR_NOT_ONE_CLAIM,
                     "`counts` needs `at_least` or `at_most`");
}

static void take_order(Author *author, const Claim *claim)
{
    claim->expectation->order = model_ranking(author->model, claim->view);
    if (!claim->expectation->order.count)
        author_error(author, claim->node, AUTHOR_UNORDERED,
                     "%s has no `order_by`, so its rows come in no order", claim->view->name);
}

static void read_ranked(Author *author, const Claim *claim)
{
    if (claim->node->kind != YAML_BOOL || !claim->node->truth)
        author_error(author, claim->node, AUTHOR_NOT_ONE_CLAIM, "`ranked` can only be `true`");
    take_order(author, claim);
}

static void read_at(Author *author, const Claim *claim)
{
    take_order(author, claim);
    if (!AUTHOR_MAP(author, claim->node, 1, "row", "fields"))
        return;
    const Yaml *row = yaml_get(claim->node, "row");
    if (row->kind != YAML_TEXT)
        author_count(author, row, &claim->expectation->position);
    else if (string_equal(row->text, "last"))
        claim->expectation->position = LAST_ROW;
    else if (!string_equal(row->text, "first"))
        author_error(author, row, AUTHOR_UNREADABLE, "`row` is `first`, `last` or an index from 0");
    claim->expectation->fields =
        row_fields(author, claim, author_get(author, claim->node, "fields", 1));
}

static Name unpublished_field(Author *author, const Claim *claim, const Value *document)
{
    Diags unwanted = {.arena = author->arena};
    const Pred *untyped = load_row_predicate(author->arena, document, NULL, &unwanted);
    Paths paths = {0};
    if (untyped)
        pred_collect_paths(author->arena, untyped, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_VALUE && !fields_find(claim->columns, (*path)->head))
            return (*path)->head;
    return NULL;
}

static void read_satisfies(Author *author, const Claim *claim)
{
    const Value *document = yaml_to_value(author->arena, claim->node);
    if (!document) {
        author_error(author, claim->node, AUTHOR_BAD_PREDICATE, "a number here is too large");
        return;
    }
    Diags found = {.arena = author->arena};
    const Pred *predicate = load_row_predicate(author->arena, document, &claim->columns, &found);
    if (predicate) {
        claim->expectation->predicate = predicate;
        claim->expectation->document = pred_document(author->arena, predicate);
        return;
    }
    const Diag *first = diags_first_error(&found);
    author_error(author, claim->node,
                 unpublished_field(author, claim, document) ? AUTHOR_UNPUBLISHED_FIELD
                                                            : AUTHOR_BAD_PREDICATE,
                 "%s", first->message);
    if (first->hint)
        diag_hint(author->diags, "%s", first->hint);
}

static const struct {
    const char *key;
    ExpectationKind kind;
    void (*read)(Author *author, const Claim *claim);
} claim_kinds[] = {
    {"contains", EXPECT_CONTAINS, read_row},
    {"excludes", EXPECT_EXCLUDES, read_row},
    {"counts", EXPECT_COUNTS, read_counts},
    {"ranked", EXPECT_RANKED, read_ranked},
    {"at", EXPECT_AT, read_at},
    {"satisfies", EXPECT_SATISFIES, read_satisfies},
};

static const Value *read_params(Author *author, const Yaml *assertion, const View *view)
{
    const Yaml *node = author_get(author, assertion, "params", 1);
    const Value *params = author_record(author, node, NULL, view->params, view->name, USAGE_INPUT);
    EACH (param, view->params) {
        bool pages = view->paging && (param->name == view->paging->page->name ||
                                      param->name == view->paging->size->name);
        if (!pages && !type_is_optional(param->type) && !yaml_get(node, param->name))
            author_error(author, yaml_get(assertion, "view"), AUTHOR_MISSING_FIELD,
                         "%s needs the parameter `%s`, of type %s", view->name, param->name,
                         param->type->name);
    }
    return params;
}

static void add_halt(Author *author, const Yaml *node, const View *view, Step step)
{
    step.kind = view->is_eventual ? STEP_EVENTUALLY_HALT : STEP_EXPECT_HALT;
    if (author_count(author, node, &step.number) && !step.number)
        author_error(author, node, AUTHOR_HALTS_AT_ZERO, "a scan halts after one row or more");
    take_order(author, &(Claim){.view = view, .node = node, .expectation = &(Expectation){0}});
    PUSH(author->arena, author->steps, step);
}

static void add_read(Author *author, const View *view, Step step, const Expectation *expectation)
{
    if (!view->is_eventual) {
        step.kind = STEP_QUERY_VIEW;
        PUSH(author->arena, author->steps, step);
        step.values = NULL;
    }
    step.kind = view->is_eventual ? STEP_EVENTUALLY_VIEW : STEP_EXPECT_VIEW;
    step.expectation = expectation;
    PUSH(author->arena, author->steps, step);
}

void author_assertion(Author *author, const Yaml *node)
{
    if (!AUTHOR_MAP(author, node, 1, "view", "params", "contains", "excludes", "counts", "ranked",
                    "at", "satisfies", "halts_after"))
        return;
    Claim claim = {.view = author_declaration(author, yaml_get(node, "view"), DECLARATION_VIEW)};
    if (!claim.view)
        return;
    EACH (column, claim.view->columns)
        PUSH(author->arena, claim.columns, column->field);
    Step step = {.subject = claim.view->name, .values = read_params(author, node, claim.view)};

    const Yaml *halts_after = author_get(author, node, "halts_after", 1);
    unsigned count = halts_after != NULL;
    if (halts_after)
        add_halt(author, halts_after, claim.view, step);
    for (size_t i = 0; i < COUNT_OF(claim_kinds); i++) {
        claim.node = author_get(author, node, claim_kinds[i].key, 1);
        if (!claim.node)
            continue;
        count++;
        claim.expectation = NEW(author->arena, Expectation);
        claim.expectation->kind = claim_kinds[i].kind;
        claim_kinds[i].read(author, &claim);
        add_read(author, claim.view, step, claim.expectation);
    }
    if (count != 1)
        author_error(author, yaml_get(node, "view"), AUTHOR_NOT_ONE_CLAIM,
                     "an assertion has exactly one of `contains`, `excludes`, `counts`, `ranked`, "
                     "`at`, `satisfies` and `halts_after`");
}
