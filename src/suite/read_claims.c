/* Reads what steps are made of: value forms, shapes and view expectations. */
#include "load/load.h"
#include "suite/reader.h"

static const Value *read_list_form(SuiteReader *reader, const Value *form)
{
    Values items = reader_list(reader, form, "items");
    UNSHARE(reader->arena, items);
    EACH (item, items)
        *item = read_form(reader, *item);
    return value_list(reader->arena, items);
}

static Reference read_reference(SuiteReader *reader, const Value *form, const char *kind)
{
    if (string_equal(kind, "instance") && reader_object(reader, form, kind, "kind instance"))
        return (Reference){REFERENCE_INSTANCE, .name = reader_name(reader, form, "instance")};
    if (string_equal(kind, "observed") && reader_object(reader, form, kind, "kind event field"))
        return (Reference){REFERENCE_OBSERVED, .name = reader_name(reader, form, "event"),
                           .field = reader_name(reader, form, "field")};
    if ((string_equal(kind, "observed_accessor") &&
         reader_object(reader, form, kind, "kind event accessor")) ||
        (string_equal(kind, "observed_selection") &&
         reader_object(reader, form, kind, "kind event selection")))
        return (Reference){REFERENCE_OBSERVED, .name = reader_name(reader, form, "event"),
                           .detail = form};
    if (string_equal(kind, "fixture") && reader_object(reader, form, kind, "kind fixture"))
        return (Reference){REFERENCE_FIXTURE, .name = reader_name(reader, form, "fixture")};
    if (string_equal(kind, "now_offset") && reader_object(reader, form, kind, "kind seconds"))
        return (Reference){
            REFERENCE_NOW_OFFSET,
            .seconds = reader_integer(reader, form, "seconds", -LONGEST_OFFSET, LONGEST_OFFSET)};
    if (string_equal(kind, "awaited") && reader_object(reader, form, kind, "kind field"))
        return (Reference){REFERENCE_AWAITED, .field = reader_name(reader, form, "field")};
    reader_refuse(reader, "UnsupportedScenarioValue", "no value is of the kind `%s`", kind);
    return (Reference){0};
}

const Value *read_form(SuiteReader *reader, const Value *form)
{
    if (!reader_object(reader, form, "value", "kind ..."))
        return value_null();
    const char *kind = reader_text(reader, form, "kind");
    if (string_equal(kind, "literal") && reader_object(reader, form, kind, "kind value"))
        return value_get(form, "value");
    if (string_equal(kind, "list") && reader_object(reader, form, kind, "kind items"))
        return read_list_form(reader, form);
    if (string_equal(kind, "members") && reader_object(reader, form, kind, "kind members"))
        return read_forms(reader, value_get(form, "members"), "members");
    return value_reference(reader->arena, read_reference(reader, form, kind));
}

const Value *read_forms(SuiteReader *reader, const Value *forms, const char *what)
{
    Members members = reader_kind(reader, forms, what, VALUE_OBJECT) ? forms->object : (Members){0};
    UNSHARE(reader->arena, members);
    EACH (member, members)
        member->value = read_form(reader, member->value);
    return value_object(reader->arena, members);
}

static TypeKind read_holds(SuiteReader *reader, const Value *leaf)
{
    const char *holds = reader_text(reader, leaf, "holds");
    if (string_equal(holds, "primitive")) {
        reader_object(reader, leaf, holds, "holds kind optional? presence?");
        const char *word = reader_text(reader, leaf, "kind");
        int kind = holds_named(word);
        if (kind >= 0 && kind <= TYPE_JSON)
            return (TypeKind)kind;
        reader_refuse(reader, "UnsupportedPrimitive", "a shape cannot hold a `%s`", word);
        return TYPE_JSON;
    }
    int kind = holds_named(holds);
    if (kind <= TYPE_JSON) {
        reader_refuse(reader, "UnsupportedHolds", "no leaf holds a `%s`", holds);
        return TYPE_JSON;
    }
    reader_object(reader, leaf, holds,
                  kind == TYPE_ENUM ? "holds variants optional? presence?"
                                    : "holds optional? presence?");
    return (TypeKind)kind;
}

static ShapeLeaf read_leaf(SuiteReader *reader, Name path, const Value *document)
{
    ShapeLeaf leaf = {.path = path};
    if (!reader_object(reader, document, path, "holds ..."))
        return leaf;
    leaf.holds = read_holds(reader, document);
    if (leaf.holds == TYPE_ENUM) {
        Values variants = reader_list(reader, document, "variants");
        EACH (variant, variants)
            if (reader_kind(reader, *variant, "variants", VALUE_TEXT))
                PUSH(reader->arena, leaf.variants, name_intern((*variant)->text));
    }
    const Value *optional = value_get(document, "optional");
    leaf.is_optional =
        optional && reader_kind(reader, optional, "optional", VALUE_BOOL) && optional->truth;
    if (value_get(document, "presence")) {
        const char *word = reader_text(reader, document, "presence");
        int presence = presence_named(word);
        if (presence < 0)
            reader_refuse(reader, "InvalidShape", "`%s` is no presence", word);
        else
            leaf.presence = (Presence)presence;
    }
    return leaf;
}

const Shape *read_shape(SuiteReader *reader, const Value *document)
{
    Shape *shape = NEW(reader->arena, Shape);
    if (reader_kind(reader, document, "shape", VALUE_OBJECT))
        EACH (member, document->object)
            PUSH(reader->arena, shape->leaves, read_leaf(reader, member->name, member->value));
    shape_seal(reader->arena, shape);
    return shape;
}

static SortKeys read_order(SuiteReader *reader, const Value *document)
{
    SortKeys order = {0};
    Values texts = reader_list(reader, document, "order_by");
    EACH (text, texts) {
        SortKey key;
        if (!reader_kind(reader, *text, "order_by", VALUE_TEXT))
            break;
        if (!sort_key_parse((*text)->text, &key))
            reader_refuse(reader, "InvalidSuite", "`%s` is no sort key", (*text)->text);
        PUSH(reader->arena, order, key);
    }
    return order;
}

static int64_t read_position(SuiteReader *reader, const Value *position)
{
    const char *row = text_at(position, "row");
    if (string_equal(row, "nth")) {
        reader_object(reader, position, "position", "row index");
        return reader_integer(reader, position, "index", 0, UINT32_MAX);
    }
    reader_object(reader, position, "position", "row");
    if (!string_equal(row, "first") && !string_equal(row, "last"))
        reader_refuse(reader, "InvalidShape", "`row` must be first, last or nth");
    return string_equal(row, "last") ? LAST_ROW : 0;
}

static int64_t read_bound(SuiteReader *reader, const Value *document, const char *key)
{
    return value_is_absent(value_get(document, key))
               ? NO_BOUND
               : reader_integer(reader, document, key, 0, INT64_MAX);
}

static const Pred *read_predicate(SuiteReader *reader, const Value *document)
{
    Diags diags = {.arena = reader->arena};
    const Pred *predicate = load_row_predicate(reader->arena, document, NULL, &diags);
    if (predicate)
        return predicate;
    reader_refuse(reader, "InvalidSuite", "the predicate cannot be read: %s",
                  diags_first_error(&diags)->message);
    return pred_constant(false);
}

static void check_page(SuiteReader *reader, const Value *document)
{
    int64_t size = reader_integer(reader, document, "size", 1, INT64_MAX);
    reader_integer(reader, document, "page", 0, INT64_MAX);
    reader_integer(reader, document, "rows", 0, size);
    read_bound(reader, document, "total_at_least");
    const Value *follows = value_get(document, "follows");
    if (!value_is_absent(follows) &&
        reader_object(reader, follows, "follows", "order_by distinct_by?"))
        read_order(reader, follows);
}

/* The fields that single out the row on which a wrapped value must occur; NULL for any row. */
static const Value *read_witness(SuiteReader *reader, const Value *document)
{
    reader_name(reader, document, "value");
    reader_name(reader, value_get(document, "root"), "name");
    reader_kind(reader, value_get(document, "declarations"), "declarations", VALUE_OBJECT);
    const Value *selector = value_get(value_get(document, "witness"), "selector");
    if (!string_equal(text_at(selector, "kind"), "projected_identity"))
        return NULL;
    Members fields = {0};
    members_add(reader->arena, &fields,
                reader_name(reader, value_get(selector, "identity"), "name"),
                read_form(reader, value_get(selector, "expected")));
    return value_object(reader->arena, fields);
}

static void read_expectation_members(SuiteReader *reader, const Value *document,
                                     Expectation *expectation)
{
    const Value *fields = value_get(document, "fields");
    switch (expectation->kind) {
    case EXPECT_CONTAINS:
    case EXPECT_EXCLUDES:
        expectation->fields = read_forms(reader, fields, "fields");
        break;
    case EXPECT_SATISFIES:
        expectation->document = value_get(document, "predicate");
        expectation->predicate = read_predicate(reader, expectation->document);
        break;
    case EXPECT_COUNTS:
        expectation->at_least = read_bound(reader, document, "at_least");
        expectation->at_most = read_bound(reader, document, "at_most");
        break;
    case EXPECT_RANKED:
        expectation->order = read_order(reader, document);
        break;
    case EXPECT_AT:
        expectation->order = read_order(reader, document);
        expectation->position = read_position(reader, value_get(document, "position"));
        expectation->fields = fields ? read_forms(reader, fields, "fields") : NULL;
        break;
    case EXPECT_CHANGED_BY:
        reader_kind(reader, fields, "fields", VALUE_OBJECT);
        expectation->document = document;
        break;
    case EXPECT_PAGE:
        check_page(reader, document);
        expectation->document = document;
        break;
    case EXPECT_VALUE_INVARIANTS:
        expectation->fields = read_witness(reader, document);
        expectation->document = document;
        break;
    }
}

const Expectation *read_expectation(SuiteReader *reader, const Value *document)
{
    static const char *const keys[] = {
        [EXPECT_CONTAINS] = "expect fields",
        [EXPECT_EXCLUDES] = "expect fields",
        [EXPECT_SATISFIES] = "expect predicate",
        [EXPECT_COUNTS] = "expect at_least? at_most?",
        [EXPECT_RANKED] = "expect order_by",
        [EXPECT_AT] = "expect order_by position fields?",
        [EXPECT_CHANGED_BY] = "expect fields absent_is_zero?",
        [EXPECT_PAGE] = "expect page size rows at_least? total_at_least? follows?",
        [EXPECT_VALUE_INVARIANTS] = "expect root declarations value position witness work_limit",
    };
    reader_object(reader, document, "expectation", "expect ...");
    const char *word = reader_text(reader, document, "expect");
    int kind = expectation_named(word);
    if (kind < 0)
        reader_refuse(reader, "UnsupportedViewExpectation", "no expectation is called `%s`", word);
    if (kind < 0 || !reader_object(reader, document, word, keys[kind]))
        return NULL;
    Expectation *expectation = NEW(reader->arena, Expectation);
    expectation->kind = (ExpectationKind)kind;
    read_expectation_members(reader, document, expectation);
    return expectation;
}
