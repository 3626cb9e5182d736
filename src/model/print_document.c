/* The document forms of predicates, expressions and value sources, which load back. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/yaml.h"
#include "model/print.h"
#include "model/scalar.h"
#include "model/spelling.h"

const Value *document_of(Arena *arena, const char *key, const Value *value)
{
    Members members = {0};
    members_add(arena, &members, key, value);
    return value_object(arena, members);
}

static void add_text(Arena *arena, Members *members, const char *key, const char *text)
{
    members_add(arena, members, key, value_text(arena, text));
}

static const Value *text_under(Arena *arena, const char *key, const char *text)
{
    return document_of(arena, key, value_text(arena, text));
}

static const char *expr_symbol(ExprKind kind)
{
    static const char *const symbols[] = {
        [EXPR_NEGATE] = "-",          [EXPR_ADD] = " + ",       [EXPR_SUBTRACT] = " - ",
        [EXPR_MULTIPLY] = " * ",      [EXPR_DIVIDE] = " / ",    [EXPR_ROUND] = "round",
        [EXPR_ABS] = "abs",           [EXPR_MIN] = "min",       [EXPR_MAX] = "max",
        [EXPR_COALESCE] = "coalesce", [EXPR_SHA256] = "sha256", [EXPR_BASE64URL] = "base64url",
        [EXPR_ASCII] = "ascii",
    };
    return symbols[kind];
}

static void print_expr_literal(Text *out, const Expr *expr)
{
    const Value *literal = expr->literal;
    TypeKind kind = expr->type ? type_base(expr->type)->kind : TYPE_STRING;
    Number seconds;
    if (kind == TYPE_DURATION && duration_seconds(literal, &seconds)) {
        number_print(out, seconds);
        text_add_char(out, 's');
    } else if (literal->kind == VALUE_TEXT) {
        text_add_char(out, '"');
        for (size_t i = 0; i < literal->length; i++) {
            text_add(out, literal->text[i] == '"' || literal->text[i] == '\\' ? "\\" : "");
            text_add_char(out, literal->text[i]);
        }
        text_add_char(out, '"');
    } else {
        json_write(out, literal, JSON_COMPACT);
        if (kind == TYPE_DECIMAL && literal->kind == VALUE_NUMBER && !literal->number.scale)
            text_add(out, ".0");
    }
}

static void print_expr(Text *out, const Expr *expr, bool is_operand)
{
    static const char *const roundings[] = {
        [ROUND_HALF_EVEN] = "half_even", [ROUND_HALF_UP] = "half_up", [ROUND_DOWN] = "down"};
    if (expr->kind == EXPR_LITERAL) {
        print_expr_literal(out, expr);
    } else if (expr->kind == EXPR_PATH) {
        text_add(out, expr->path->text);
    } else if (expr->kind == EXPR_NEGATE) {
        text_add(out, expr_symbol(expr->kind));
        print_expr(out, expr->left, true);
    } else if (expr->kind >= EXPR_ADD && expr->kind <= EXPR_DIVIDE) {
        text_add(out, is_operand ? "(" : "");
        print_expr(out, expr->left, true);
        text_add(out, expr_symbol(expr->kind));
        print_expr(out, expr->right, true);
        text_add(out, is_operand ? ")" : "");
    } else {
        text_format(out, "%s(", expr_symbol(expr->kind));
        print_expr(out, expr->left, false);
        if (expr->kind == EXPR_ROUND) {
            text_format(out, ", %u, %s", expr->places, roundings[expr->rounding]);
        } else if (expr->right) {
            text_add(out, ", ");
            print_expr(out, expr->right, false);
        }
        text_add_char(out, ')');
    }
}

static const char *expr_text(Arena *arena, const Expr *expr)
{
    Text text = {.arena = arena};
    print_expr(&text, expr, false);
    return text_string(&text);
}

const Value *expr_document(Arena *arena, const Expr *expr)
{
    return text_under(arena, "expr", expr_text(arena, expr));
}

/* A word that no parser takes for anything but itself. */
static bool is_plain_word(const Value *text)
{
    static const char *const keywords[] = {"true", "false", "null", "Null", "NULL", "now"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(text->text, keywords[i]) == 0)
            return false;
    for (size_t i = 0; i < text->length; i++)
        if (!isalnum((unsigned char)text->text[i]) && text->text[i] != '_')
            return false;
    return isalpha((unsigned char)text->text[0]);
}

/* In a structured operand, quotes at both ends are removed and nothing is unescaped. */
static const Value *protected_literal(Arena *arena, const Value *literal)
{
    if (literal->kind != VALUE_TEXT || is_plain_word(literal))
        return literal;
    Text text = {.arena = arena};
    text_add_char(&text, '"');
    text_add_bytes(&text, literal->text, literal->length);
    text_add_char(&text, '"');
    return value_text_span(arena, text_string(&text), text.length);
}

static const Value *protected_list(Arena *arena, Values literals)
{
    Values items = {0};
    EACH (literal, literals)
        PUSH(arena, items, protected_literal(arena, *literal));
    return value_list(arena, items);
}

static const Value *offset_document(Arena *arena, const Operand *operand)
{
    Text size = {.arena = arena};
    offset_print(&size, operand);
    Members members = {0};
    add_text(arena, &members, "fact", operand->path->text);
    members_add(arena, &members, operand->offset < 0 ? "subtract" : "add",
                operand->unit ? value_text(arena, text_string(&size))
                              : value_integer(arena, operand->offset < 0 ? -operand->offset
                                                                         : operand->offset));
    return document_of(arena, "offset", value_object(arena, members));
}

static const Value *operand_document(Arena *arena, const Operand *operand, bool is_right)
{
    Text text = {.arena = arena};
    switch (operand->kind) {
    case OPERAND_LITERAL:
        return protected_literal(arena, operand->literal);
    case OPERAND_PATH:
        if (path_counts_bytes(operand->path))
            return text_under(arena, "utf8_bytes", path_before_bytes(arena, operand->path));
        if (is_right && path_reads_as_text(operand->path))
            return text_under(arena, "fact", operand->path->text);
        return value_text(arena, operand->path->text);
    case OPERAND_OFFSET:
        return offset_document(arena, operand);
    case OPERAND_NOW:
        now_print(&text, operand);
        return value_text(arena, text_string(&text));
    case OPERAND_EXPR:
        return expr_document(arena, operand->expr);
    }
    abort();
}

/* The right side in the compact form, or NULL if that would read as something else. */
static const char *compact_operand(Arena *arena, const Operand *operand)
{
    const Value *document = operand_document(arena, operand, true);
    if (operand->kind == OPERAND_EXPR)
        return expr_text(arena, operand->expr);
    if (document->kind == VALUE_OBJECT)
        return NULL;
    if (document->kind != VALUE_TEXT)
        return json_compact(arena, document);
    const Value *literal = operand->kind == OPERAND_LITERAL ? operand->literal : NULL;
    if (literal && strcspn(literal->text, "\"\\") != literal->length)
        return NULL;
    return document->text;
}

/* As a key, these names start another construct. */
static bool is_keyword(const char *key)
{
    static const char *const keywords[] = {"all",  "and",           "all_of", "any",    "or",
                                           "none", "none_of_these", "not",    "forall", "exists"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(key, keywords[i]) == 0)
            return true;
    return false;
}

static const Value *constraint(Arena *arena, const Pred *pred, const char *keyword,
                               const Value *operand)
{
    return document_of(arena, pred->left.path->text, document_of(arena, keyword, operand));
}

static const Value *comparison_document(Arena *arena, const Pred *pred)
{
    const Operand *left = &pred->left;
    bool is_tagged = pred_is_tagged_timestamp(pred);
    bool is_bare = left->kind == OPERAND_PATH && !path_counts_bytes(left->path) && !is_tagged;
    const char *compact = compact_operand(arena, &pred->right);
    if (compact && (is_bare || left->kind == OPERAND_EXPR))
        return value_text(arena,
                          arena_format(arena, "%s %s %s",
                                       is_bare ? left->path->text : expr_text(arena, left->expr),
                                       comparison_symbol(pred->comparison), compact));
    const char *keyword = comparison_keyword(pred->comparison);
    const Value *right = operand_document(arena, &pred->right, true);
    if (is_bare && !is_keyword(left->path->text))
        return constraint(arena, pred, keyword, right);
    Members members = {0};
    members_add(arena, &members, "left", operand_document(arena, left, false));
    add_text(arena, &members, "op", keyword);
    members_add(arena, &members, "right", right);
    if (is_tagged)
        add_text(arena, &members, "as", "timestamp");
    return document_of(arena, "compare", value_object(arena, members));
}

/* The path without the prefix that names its root. */
static const char *path_below_root(Arena *arena, const Path *path)
{
    Text text = {.arena = arena};
    text_add(&text, path->head ? path->head : "value");
    EACH (segment, path->segments) {
        text_add_char(&text, '.');
        if (segment->kind == SEGMENT_ELEMENT)
            text_add_unsigned(&text, segment->index);
        else if (segment->kind == SEGMENT_COUNT)
            text_add(&text, "count");
        else
            text_add(&text, segment->kind == SEGMENT_UTF8_BYTES ? "utf8_bytes" : segment->name);
    }
    return text_string(&text);
}

static const Value *text_test_document(Arena *arena, const Pred *pred)
{
    const Value *operand = pred->right.literal;
    const Path *path = pred->right.path;
    if (pred->text_test == TEXT_EQUALS)
        operand = pred->values.count == 1 ? pred->values.items[0] : value_list(arena, pred->values);
    else if (path)
        operand = text_under(arena, path->root == ROOT_PARAM ? "param" : "input",
                             path_below_root(arena, path));
    if (pred->trims)
        return constraint(arena, pred, "trimmed",
                          document_of(arena, text_test_keyword(pred), operand));
    return constraint(arena, pred, text_test_keyword(pred), operand);
}

static const Value *binder_document(Arena *arena, const Pred *pred, const char *keyword)
{
    Members members = {0};
    members_add(arena, &members, "in",
                pred->over_rows ? text_under(arena, "entity", pred->over_rows->name)
                                : value_text(arena, pred->left.path->text));
    add_text(arena, &members, "as", pred->binder);
    if (pred->kind != PRED_DISTINCT) {
        members_add(arena, &members, "that", pred_document(arena, pred->children.items[0]));
    } else {
        if (pred->right.path)
            add_text(arena, &members, "by", pred->right.path->text);
        add_text(arena, &members, "kind", distinct_kind(pred));
    }
    return document_of(arena, keyword, value_object(arena, members));
}

static const Value *window_document(Arena *arena, const Pred *pred)
{
    Members members = {0};
    members_add(arena, &members, "at", operand_document(arena, &pred->left, false));
    members_add(arena, &members, "days", value_strings(arena, window_days(arena, pred->window)));
    add_text(arena, &members, "from", window_time(arena, pred->window.from));
    add_text(arena, &members, "to", window_time(arena, pred->window.to));
    add_text(arena, &members, "offset", window_offset(arena, pred->window));
    return document_of(arena, "window", value_object(arena, members));
}

const Value *pred_document(Arena *arena, const Pred *pred)
{
    Values children = {0};
    switch (pred->kind) {
    case PRED_ALWAYS:
    case PRED_NEVER:
        return value_bool(pred->kind == PRED_ALWAYS);
    case PRED_ALL:
    case PRED_ANY:
        EACH (child, pred->children)
            PUSH(arena, children, pred_document(arena, *child));
        return document_of(arena, pred->kind == PRED_ALL ? "all" : "any",
                           value_list(arena, children));
    case PRED_NOT:
        return document_of(arena, "not", pred_document(arena, pred->children.items[0]));
    case PRED_COMPARE:
        return comparison_document(arena, pred);
    case PRED_TRUTHY:
    case PRED_DEFINED:
        return value_text(arena, pred_display(arena, pred));
    case PRED_ANY_OF:
    case PRED_NONE_OF:
        return constraint(arena, pred, pred->kind == PRED_ANY_OF ? "any_of" : "none_of",
                          protected_list(arena, pred->values));
    case PRED_TEXT:
        return text_test_document(arena, pred);
    case PRED_FORALL:
        return binder_document(arena, pred, "forall");
    case PRED_EXISTS:
        return binder_document(arena, pred, "exists");
    case PRED_DISTINCT:
        return binder_document(arena, pred, "distinct");
    case PRED_WINDOW:
        return window_document(arena, pred);
    }
    abort();
}

static const Value *prefixed(Arena *arena, const char *prefix, const Path *path)
{
    return value_text(arena, arena_format(arena, "%s%s", prefix, path_below_root(arena, path)));
}

static const Value *path_document(Arena *arena, const Path *path)
{
    static const char *const keys[ROOT_PAYLOAD + 1] = {
        [ROOT_CALLER] = "caller",     [ROOT_ROW] = "changed",     [ROOT_SUBJECT] = "subject",
        [ROOT_RESPONSE] = "response", [ROOT_PAYLOAD] = "payload",
    };
    static const char *const prefixes[ROOT_PAYLOAD + 1] = {
        [ROOT_INPUT] = "input.",         [ROOT_PARAM] = "param.",
        [ROOT_EVENT] = "event.",         [ROOT_CONTEXT] = "context.",
        [ROOT_HOST_READ] = "host_read.", [ROOT_HOST_CONTEXT] = "host_context.",
    };
    if (keys[path->root])
        return text_under(arena, keys[path->root], path_below_root(arena, path));
    return prefixed(arena, prefixes[path->root] ? prefixes[path->root] : "", path);
}

const Value *via_document(Arena *arena, Via via)
{
    return prefixed(arena, via.path->root == ROOT_INPUT ? "input." : "", via.path);
}

const Value *ranking_document(Arena *arena, SortKeys ranking)
{
    Strings keys = {0};
    EACH (key, ranking)
        PUSH(arena, keys, arena_format(arena, "%s %s", key->name, key->descends ? "desc" : "asc"));
    return value_strings(arena, keys);
}

static const Value *related_document(Arena *arena, const Source *source)
{
    Members members = {0};
    if (source->kind == SOURCE_RELATED) {
        Values hops = {0};
        EACH (hop, source->hops)
            PUSH(arena, hops, via_document(arena, *hop));
        members_add(arena, &members, "via",
                    hops.count == 1 ? hops.items[0] : value_list(arena, hops));
    } else {
        add_text(arena, &members, "entity", source->entity->name);
        if (source->where)
            members_add(arena, &members, "where", pred_document(arena, source->where));
    }
    if (source->ranking.count)
        members_add(arena, &members, "order_by", ranking_document(arena, source->ranking));
    add_text(arena, &members, source->ranking.count ? "first" : "field", source->slot->name);
    if (source->ties_unordered)
        add_text(arena, &members, "ties", "unordered");
    return document_of(arena, "related", value_object(arena, members));
}

static const Value *selection_document(Arena *arena, const Binding *binding, const Source *source)
{
    Members members = {0};
    members_add(arena, &members, "selection",
                binding ? value_text(arena, binding->selections.items[source->selection].name)
                        : value_integer(arena, source->selection));
    Strings names = {0};
    if (source->path)
        EACH (segment, source->path->segments)
            PUSH(arena, names, segment->name);
    members_add(arena, &members, "path", value_strings(arena, names));
    return value_object(arena, members);
}

const Value *mapping_document(Arena *arena, const Binding *binding, Assignments mapping)
{
    Members members = {0};
    EACH (assignment, mapping) {
        const Source *source = assignment->source;
        const Value *document = source->kind == SOURCE_SELECTION
                                    ? selection_document(arena, binding, source)
                                    : source_document(arena, source);
        PUSH(arena, members, (Member){assignment->target->name, document});
    }
    return value_object(arena, members);
}

const Value *assignments_document(Arena *arena, Assignments assignments)
{
    return mapping_document(arena, NULL, assignments);
}

const Value *source_document(Arena *arena, const Source *source)
{
    Members members = {0};
    switch (source->kind) {
    case SOURCE_PATH:
        return path_document(arena, source->path);
    case SOURCE_LITERAL:
        return source->literal;
    case SOURCE_GENERATED:
        members_add(arena, &members, "generated", value_bool(true));
        members_add(arena, &members, "present", source->is_present ? value_bool(true) : NULL);
        return value_object(arena, members);
    case SOURCE_CLEARED:
        return document_of(arena, "cleared", value_bool(true));
    case SOURCE_INCREMENT:
        return document_of(arena, "increment", source->literal);
    case SOURCE_ELSE:
        members_add(arena, &members, "input", prefixed(arena, "", source->path));
        members_add(arena, &members, "else", source_document(arena, source->otherwise));
        return value_object(arena, members);
    case SOURCE_RELATED:
    case SOURCE_SELECTED:
        return related_document(arena, source);
    case SOURCE_COUNT:
        return text_under(arena, "count", "changed");
    case SOURCE_MISSING:
        return document_of(arena, "missing", via_document(arena, source->hops.items[0]));
    case SOURCE_APPEND:
        return document_of(arena, "append", path_document(arena, source->path));
    case SOURCE_EXPR:
        return expr_document(arena, source->expr);
    case SOURCE_STRUCT:
        return assignments_document(arena, source->members);
    case SOURCE_SELECTION:
        return selection_document(arena, NULL, source);
    }
    abort();
}

const char *source_display(Arena *arena, const Source *source)
{
    Text text = {.arena = arena};
    yaml_write_flow(&text, source_document(arena, source));
    return text_string(&text);
}
