/* Expressions. The functions here give NULL for an unknown result and null for an absent one. */
#include <stdlib.h>
#include <string.h>

#include "base/sha256.h"
#include "model/conform.h"
#include "model/eval.h"
#include "model/scalar.h"

enum { QUOTIENT_PLACES = 6, SHA256_BYTES = 32 };

static const Value *compute(const Env *env, const Expr *expr);

static TypeKind kind_of(const Expr *expr)
{
    return expr->type ? type_base(expr->type)->kind : TYPE_STRING;
}

/* Timestamps and durations count in seconds. */
static bool magnitude_of(const Expr *expr, const Value *value, Number *magnitude)
{
    if (value->kind == VALUE_NUMBER) {
        *magnitude = value->number;
        return true;
    }
    if (kind_of(expr) == TYPE_TIMESTAMP)
        return timestamp_seconds(value, magnitude);
    return kind_of(expr) == TYPE_DURATION && duration_seconds(value, magnitude);
}

static const Value *with_magnitude(Arena *arena, const Expr *expr, Number magnitude)
{
    if (kind_of(expr) == TYPE_TIMESTAMP)
        return timestamp_value(arena, magnitude);
    if (kind_of(expr) == TYPE_DURATION)
        return duration_value(arena, number_round(magnitude, 0, ROUND_DOWN));
    return value_number(arena, magnitude);
}

static const Value *concatenation(Arena *arena, const Value *left, const Value *right)
{
    if (left->kind != VALUE_TEXT || right->kind != VALUE_TEXT)
        return NULL;
    char *text = arena_alloc(arena, left->length + right->length + 1);
    memcpy(text, left->text, left->length);
    memcpy(text + left->length, right->text, right->length);
    return value_text_span(arena, text, left->length + right->length);
}

static unsigned hex_digit(char digit)
{
    return (unsigned)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
}

static const Value *digest(Arena *arena, const Expr *expr, const Value *value)
{
    if (value->kind != VALUE_TEXT)
        return NULL;
    Text bytes = {.arena = arena};
    if (kind_of(expr->left) == TYPE_BYTES)
        base64_decode(&bytes, value->text, value->length);
    else
        text_add_bytes(&bytes, value->text, value->length);
    const char *content = text_string(&bytes);
    if (expr->kind == EXPR_BASE64URL)
        return base64_value(arena, content, bytes.length, BASE64_URL);
    if (expr->kind == EXPR_ASCII) {
        bool is_ascii = utf8_count(content, bytes.length) == bytes.length;
        return is_ascii ? base64_value(arena, content, bytes.length, BASE64_PADDED) : NULL;
    }
    Sha256 sum = sha256_of(content, bytes.length);
    unsigned char raw[SHA256_BYTES];
    for (size_t i = 0; i < SHA256_BYTES; i++)
        raw[i] = (unsigned char)(hex_digit(sum.hex[2 * i]) << 4 | hex_digit(sum.hex[2 * i + 1]));
    return base64_value(arena, raw, SHA256_BYTES, BASE64_PADDED);
}

static const Value *extreme(const Expr *expr, const Value *left, const Value *right)
{
    Number one;
    Number other;
    int order = value_compare(left, right);
    if (magnitude_of(expr->left, left, &one) && magnitude_of(expr->right, right, &other) &&
        !instants_order(one, left->origin == ORIGIN_CLOCK ? ORIGIN_CLOCK : ORIGIN_KNOWN, other,
                        right->origin == ORIGIN_CLOCK ? ORIGIN_CLOCK : ORIGIN_KNOWN, &order))
        return NULL;
    return (order <= 0) == (expr->kind == EXPR_MIN) ? left : right;
}

static const Value *arithmetic(Arena *arena, const Expr *expr, const Value *left,
                               const Value *right)
{
    Number one;
    Number other = {0};
    if (!magnitude_of(expr->left, left, &one) ||
        (right && !magnitude_of(expr->right, right, &other)))
        return NULL;
    bool fits = true;
    if (expr->kind == EXPR_ADD)
        fits = number_add(one, other, &one);
    else if (expr->kind == EXPR_SUBTRACT)
        fits = number_subtract(one, other, &one);
    else if (expr->kind == EXPR_MULTIPLY)
        fits = number_multiply(one, other, &one);
    else if (expr->kind == EXPR_DIVIDE && other.units == 0)
        return value_null();
    else if (expr->kind == EXPR_DIVIDE)
        fits = number_divide(one, other, expr->places, expr->rounding, &one);
    else if (expr->kind == EXPR_ROUND)
        one = number_round(one, expr->places, expr->rounding);
    else if (expr->kind == EXPR_NEGATE || one.units < 0)
        fits = number_subtract(number_of(0), one, &one);
    return fits ? with_magnitude(arena, expr, one) : NULL;
}

static const Value *apply(Arena *arena, const Expr *expr, const Value *left, const Value *right)
{
    switch (expr->kind) {
    case EXPR_ADD:
        if (left->kind == VALUE_TEXT && kind_of(expr) == TYPE_STRING)
            return right ? concatenation(arena, left, right) : NULL;
        return arithmetic(arena, expr, left, right);
    case EXPR_NEGATE:
    case EXPR_SUBTRACT:
    case EXPR_MULTIPLY:
    case EXPR_DIVIDE:
    case EXPR_ROUND:
    case EXPR_ABS:
        return arithmetic(arena, expr, left, right);
    case EXPR_MIN:
    case EXPR_MAX:
        return right ? extreme(expr, left, right) : NULL;
    case EXPR_SHA256:
    case EXPR_BASE64URL:
    case EXPR_ASCII:
        return digest(arena, expr, left);
    case EXPR_LITERAL:
    case EXPR_PATH:
    case EXPR_COALESCE:
        break;
    }
    abort();
}

static const Value *open_result(Arena *arena, const Expr *expr, const Value *left,
                                const Value *right, const Value *stand_in, bool may_be_absent)
{
    Hash recipe = {0};
    hash_word(&recipe, (uint64_t)expr->kind << 32 | expr->places << 8 | expr->rounding);
    origin_hash(&recipe, left);
    origin_hash(&recipe, right);
    if (value_is_absent(stand_in) && expr->type)
        stand_in = value_sample(arena, expr->type, "open", 0);
    return value_open(arena, stand_in, recipe, may_be_absent);
}

/* A clock value moved by a duration is one too, and the distance between two is known. */
static const Value *with_origins(Arena *arena, const Expr *expr, const Value *left,
                                 const Value *right, const Value *result)
{
    unsigned clocks = (left->origin == ORIGIN_CLOCK) + (right && right->origin == ORIGIN_CLOCK);
    unsigned plains = left->is_plain + (!right || right->is_plain);
    if (plains == 2)
        return result;
    if (result && clocks + plains == 2) {
        if (expr->kind == EXPR_MIN || expr->kind == EXPR_MAX || clocks == 2)
            return result;
        if (kind_of(expr) == TYPE_TIMESTAMP)
            return value_with_origin(arena, result, ORIGIN_CLOCK, 0);
    }
    bool divides = expr->kind == EXPR_DIVIDE && right;
    if (divides && right->is_plain && result && result->kind == VALUE_NULL)
        return result;
    bool may_be_absent =
        value_may_be_absent(left) || value_may_be_absent(right) || (divides && !right->is_plain);
    return open_result(arena, expr, left, right, result, may_be_absent);
}

static const Value *operate(const Env *env, const Expr *expr)
{
    const Value *left = compute(env, expr->left);
    const Value *right = expr->right ? compute(env, expr->right) : NULL;
    if (!left || (expr->right && !right))
        return NULL;
    if (value_is_surely_absent(left) || (right && value_is_surely_absent(right)))
        return value_null();
    return with_origins(env->arena, expr, left, right, apply(env->arena, expr, left, right));
}

static const Value *divide(const Env *env, const Expr *quotient, unsigned places, Rounding rounding)
{
    Expr rounded = *quotient;
    rounded.places = places;
    rounded.rounding = rounding;
    return operate(env, &rounded);
}

static const Value *coalesce(const Env *env, const Expr *expr)
{
    const Value *left = compute(env, expr->left);
    if (!left || (!value_is_surely_absent(left) && !value_may_be_absent(left)))
        return left;
    const Value *right = compute(env, expr->right);
    if (!right || value_is_surely_absent(left))
        return right;
    return open_result(env->arena, expr, left, right, left,
                       value_is_surely_absent(right) || value_may_be_absent(right));
}

static const Value *compute(const Env *env, const Expr *expr)
{
    if (expr->kind == EXPR_LITERAL)
        return expr->literal;
    if (expr->kind == EXPR_PATH) {
        const Value *value = eval_path(env, expr->path);
        return value ? value : value_null();
    }
    if (expr->kind == EXPR_COALESCE)
        return coalesce(env, expr);
    if (expr->kind == EXPR_DIVIDE)
        return divide(env, expr, QUOTIENT_PLACES, ROUND_HALF_EVEN);
    if (expr->kind == EXPR_ROUND && expr->left->kind == EXPR_DIVIDE)
        return divide(env, expr->left, expr->places, expr->rounding);
    return operate(env, expr);
}

bool eval_expr(const Env *env, const Expr *expr, const Value **value)
{
    *value = compute(env, expr);
    return *value != NULL;
}
