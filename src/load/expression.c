/* Expressions: a function for each rule of the grammar, typing as it goes. */
#include "base/instant.h"
#include "load/scope.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

#define DIGITS "0123456789"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_." DIGITS

/* Bounds the depth of the tree, and with it every recursion over one. */
enum { OPERAND_LIMIT = 256, PLACES_LIMIT = 18 };

typedef struct Parser {
    Loader *loader;
    const Scope *scope;
    Span span;
    const char *at;
    unsigned operands;
} Parser;

static const Expr *parse_sum(Parser *parser);

static const Expr *refuse(Parser *parser, const char *problem)
{
    load_error_in(parser->loader, "SPEC", parser->span, FAULT_UNREADABLE,
                  "this expression does not parse: %s", problem);
    return NULL;
}

static char peek(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
    return *parser->at;
}

static bool accept(Parser *parser, char mark)
{
    if (peek(parser) != mark)
        return false;
    parser->at++;
    return true;
}

static bool expect(Parser *parser, char mark)
{
    if (accept(parser, mark))
        return true;
    refuse(parser, arena_format(parser->loader->scratch, "expected `%c`", mark));
    return false;
}

static const char *take(Parser *parser, const char *characters)
{
    peek(parser);
    size_t length = strspn(parser->at, characters);
    parser->at += length;
    return arena_substring(parser->loader->scratch, parser->at - length, length);
}

static const Expr *keep(Parser *parser, Expr expr, const char *start)
{
    size_t length = (size_t)(parser->at - start);
    while (length && start[length - 1] == ' ')
        length--;
    expr.text = arena_substring(parser->loader->arena, start, length);
    return CLONE(parser->loader->arena, Expr, &expr);
}

static const Type *type_of_arithmetic(ExprKind kind, const Type *left, const Type *right)
{
    bool is_additive = kind == EXPR_ADD || kind == EXPR_SUBTRACT;
    if (type_is_number(left) && type_is_number(right))
        return left == right && left->kind == TYPE_INTEGER && kind != EXPR_DIVIDE
                   ? left
                   : type_primitive(TYPE_DECIMAL);
    if (left->kind == TYPE_STRING && right == left && kind == EXPR_ADD)
        return left;
    if (left->kind == TYPE_TIMESTAMP && right == left && kind == EXPR_SUBTRACT)
        return type_primitive(TYPE_DURATION);
    if (is_additive && right->kind == TYPE_DURATION &&
        (left == right || left->kind == TYPE_TIMESTAMP))
        return left;
    if (left->kind == TYPE_DURATION && right->kind == TYPE_INTEGER && kind == EXPR_MULTIPLY)
        return left;
    bool commutes =
        (left->kind == TYPE_INTEGER && right->kind == TYPE_DURATION && kind == EXPR_MULTIPLY) ||
        (left->kind == TYPE_DURATION && right->kind == TYPE_TIMESTAMP && kind == EXPR_ADD);
    return commutes ? right : NULL;
}

/* A text literal may stand for a variant, an instant, a duration or a Uuid. */
static const Type *type_of_choice(const Expr *left, const Expr *right)
{
    if (left->type == right->type)
        return left->type;
    if (type_is_number(left->type) && type_is_number(right->type))
        return type_primitive(TYPE_DECIMAL);
    if (right->kind != EXPR_LITERAL || right->type->kind != TYPE_STRING)
        return NULL;
    TypeKind kind = left->type->kind;
    bool fits = kind == TYPE_ENUM ? type_variant(left->type, right->literal->text) != NULL
                                  : kind >= TYPE_TIMESTAMP && kind <= TYPE_BYTES;
    return fits ? left->type : NULL;
}

/* NULL if the operands do not fit the form. */
static const Type *type_of(const Expr *expr)
{
    const Type *left = expr->left->type;
    switch (expr->kind) {
    case EXPR_ADD:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
        return type_of_arithmetic(expr->kind, left, expr->right->type);
    case EXPR_NEGATE:
    case EXPR_ABS:
        return type_is_number(left) || left->kind == TYPE_DURATION ? left : NULL;
    case EXPR_ROUND:
        if (!type_is_number(left))
            return NULL;
        return type_primitive(left->kind == TYPE_INTEGER || !expr->places ? TYPE_INTEGER
                                                                          : TYPE_DECIMAL);
    case EXPR_MIN:
    case EXPR_MAX:
    case EXPR_COALESCE:
        return type_of_choice(expr->left, expr->right);
    case EXPR_SHA256:
        return left->kind == TYPE_STRING || left->kind == TYPE_BYTES ? type_primitive(TYPE_BYTES)
                                                                     : NULL;
    case EXPR_BASE64URL:
        return left->kind == TYPE_BYTES ? type_primitive(TYPE_STRING) : NULL;
    case EXPR_ASCII:
        return left->kind == TYPE_STRING ? type_primitive(TYPE_BYTES) : NULL;
    case EXPR_LITERAL:
    case EXPR_PATH:
        break;
    }
    return expr->type;
}

static const Expr *typed(Parser *parser, Expr expr, const char *start)
{
    Loader *loader = parser->loader;
    bool is_unknown =
        expr.left->type == loader->unknown || (expr.right && expr.right->type == loader->unknown);
    expr.type = is_unknown ? loader->unknown : type_of(&expr);
    const Expr *kept = keep(parser, expr, start);
    if (expr.type)
        return kept;
    load_error(loader, parser->span, FAULT_MISMATCH, "`%s` is not defined for %s%s%s", kept->text,
               expr.left->type->name, expr.right ? " and " : "",
               expr.right ? expr.right->type->name : "");
    return NULL;
}

static const Expr *literal(Parser *parser, const Value *value, TypeKind kind, const char *start)
{
    return keep(parser,
                (Expr){.kind = EXPR_LITERAL, .literal = value, .type = type_primitive(kind)},
                start);
}

static const Expr *parse_number(Parser *parser)
{
    Arena *arena = parser->loader->arena;
    const char *start = parser->at;
    const char *digits = take(parser, DIGITS ".");
    bool is_whole = !strchr(digits, '.');
    char unit = *parser->at;
    Number number;
    if (!number_parse(digits, strlen(digits), &number))
        return refuse(parser, "a number is malformed or too large");
    if (!is_whole || !unit || !strchr("smh", unit))
        return literal(parser, value_number(arena, number), is_whole ? TYPE_INTEGER : TYPE_DECIMAL,
                       start);
    parser->at++;
    if (!number_multiply(number, number_of(unit == 'h' ? 3600 : unit == 'm' ? 60 : 1), &number))
        return refuse(parser, "a duration is too long");
    Text text = {.arena = arena};
    duration_print(&text, number);
    return literal(parser, value_text(arena, text_string(&text)), TYPE_DURATION, start);
}

static const Expr *parse_text(Parser *parser)
{
    const char *start = parser->at++;
    Text text = {.arena = parser->loader->arena};
    for (; *parser->at != *start; parser->at++) {
        if (*parser->at == '\\' && (parser->at[1] == *start || parser->at[1] == '\\'))
            parser->at++;
        if (!*parser->at)
            return refuse(parser, "a quote is not closed");
        text_add_char(&text, *parser->at);
    }
    parser->at++;
    return literal(parser, value_text(text.arena, text_string(&text)), TYPE_STRING, start);
}

static bool parse_rounding(Parser *parser, Expr *expr)
{
    Number places;
    if (!expect(parser, ','))
        return false;
    const char *digits = take(parser, DIGITS);
    if (!expect(parser, ','))
        return false;
    int mode = word_index(take(parser, WORD_CHARACTERS), KEYS("half_even", "half_up", "down"));
    if (mode < 0 || !number_parse(digits, strlen(digits), &places) || places.units > PLACES_LIMIT)
        return refuse(parser, "write round(x, places, mode), with at most 18 places and half_even, "
                              "half_up or down") != NULL;
    expr->places = (unsigned)places.units;
    expr->rounding = (Rounding)mode;
    return true;
}

static const Expr *parse_call(Parser *parser, const char *name, const char *start)
{
    /* In the order of ExprKind. */
    const char *const *functions =
        KEYS("round", "abs", "min", "max", "coalesce", "sha256", "base64url", "ascii");
    int function = word_index(name, functions);
    if (function < 0) {
        refuse(parser, arena_format(parser->loader->scratch, "there is no function `%s`", name));
        load_suggest(parser->loader, name, word_list(parser->loader->scratch, functions));
        return NULL;
    }
    Expr expr = {.kind = (ExprKind)(EXPR_ROUND + function), .left = parse_sum(parser)};
    if (!expr.left || (expr.kind == EXPR_ROUND && !parse_rounding(parser, &expr)))
        return NULL;
    if (expr.kind == EXPR_MIN || expr.kind == EXPR_MAX || expr.kind == EXPR_COALESCE) {
        expr.right = expect(parser, ',') ? parse_sum(parser) : NULL;
        if (!expr.right)
            return NULL;
    }
    return expect(parser, ')') ? typed(parser, expr, start) : NULL;
}

static const Expr *parse_word(Parser *parser)
{
    const char *start = parser->at;
    const char *word = take(parser, WORD_CHARACTERS);
    if (!*word)
        return refuse(parser, "expected a value");
    if (accept(parser, '('))
        return parse_call(parser, word, start);
    if (word_index(word, KEYS("true", "false")) >= 0)
        return literal(parser, value_bool(word[0] == 't'), TYPE_BOOLEAN, start);
    if (string_equal(word, "now") && !scope_has_bare(parser->scope, word)) {
        load_error(parser->loader, parser->span, FAULT_UNSUPPORTED,
                   "`now` cannot be part of a value");
        return NULL;
    }
    const Path *path =
        load_path(parser->loader, parser->scope, word, parser->span, FAULT_UNDECLARED);
    if (!path)
        return NULL;
    return keep(parser, (Expr){.kind = EXPR_PATH, .path = path, .type = type_base(path->type)},
                start);
}

static const Expr *parse_unary(Parser *parser)
{
    char first = peek(parser);
    const char *start = parser->at;
    if (++parser->operands > OPERAND_LIMIT)
        return refuse(parser, "it has more than 256 operands");
    if (accept(parser, '-')) {
        const Expr *operand = parse_unary(parser);
        if (operand && operand->kind == EXPR_LITERAL && type_is_number(operand->type))
            return literal(
                parser,
                value_number(parser->loader->arena, number_negate(operand->literal->number)),
                operand->type->kind, start);
        return operand ? typed(parser, (Expr){.kind = EXPR_NEGATE, .left = operand}, start) : NULL;
    }
    if (accept(parser, '(')) {
        const Expr *inner = parse_sum(parser);
        return inner && expect(parser, ')') ? inner : NULL;
    }
    if (first == '"' || first == '\'')
        return parse_text(parser);
    return first >= '0' && first <= '9' ? parse_number(parser) : parse_word(parser);
}

/* `marks` spells `first` and the kind after it. */
static const Expr *parse_chain(Parser *parser, const char *marks, ExprKind first,
                               const Expr *(*parse_operand)(Parser *))
{
    peek(parser);
    const char *start = parser->at;
    const Expr *left = parse_operand(parser);
    while (left && (peek(parser) == marks[0] || peek(parser) == marks[1])) {
        ExprKind kind = *parser->at++ == marks[0] ? first : first + 1;
        const Expr *right = parse_operand(parser);
        left =
            right ? typed(parser, (Expr){.kind = kind, .left = left, .right = right}, start) : NULL;
    }
    return left;
}

static const Expr *parse_product(Parser *parser)
{
    return parse_chain(parser, "*/", EXPR_MULTIPLY, parse_unary);
}

static const Expr *parse_sum(Parser *parser)
{
    return parse_chain(parser, "+-", EXPR_ADD, parse_product);
}

const Expr *load_expression(Loader *loader, const Scope *scope, const char *text, Span span)
{
    Parser parser = {.loader = loader, .scope = scope, .span = span, .at = text};
    const Expr *expr = parse_sum(&parser);
    if (expr && peek(&parser))
        return refuse(&parser, arena_format(loader->scratch, "`%s` is left over", parser.at));
    return expr;
}

static bool gives(const Expr *expr, const Type *base)
{

    return expr->type == base ||
           (type_is_number(expr->type) && type_is_number(base) && base->kind != TYPE_INTEGER);
}

const Expr *load_expression_for(Loader *loader, const Scope *scope, const Yaml *node,
                                const Type *target)
{
    const char *text = shape_text(loader, node);
    const Expr *expr = text ? load_expression(loader, scope, text, node->span) : NULL;
    if (!expr || gives(expr, type_base(target)) || expr->type == loader->unknown ||
        load_is_unknown(loader, target))
        return expr;
    load_error(loader, node->span, FAULT_MISMATCH, "`%s` gives %s, and %s is needed", expr->text,
               expr->type->name, target->name);
    return NULL;
}
