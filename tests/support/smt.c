#include "support/smt.h"

#include <stdlib.h>
#include <string.h>

#include "model/scalar.h"

#define TEXT_ROOM 8
#define LIST_ROOM 5
#define NO_CHARACTER "(- 1)"

typedef const char *Smt;

/* A value as SMT expressions. A text is its code points, padded with NO_CHARACTER. A list's last
 * element stands for all that follow it. */
typedef struct Shape {
    const Type *type; /* a base type */
    Smt present;
    Smt scalar; /* a Real: a number, an instant, 0 or 1, or a count */
    Strings characters;
    LIST(struct Shape *) parts;
} Shape;

typedef struct Named {
    Name name;
    const Shape *shape;
    const struct Named *outer;
} Named;

typedef struct Answer {
    Smt yes;
    Smt no;
} Answer;

typedef struct Writer {
    Text *out;
    Arena *arena;
    unsigned names;
} Writer;

#define SMT(...) arena_format(writer->arena, __VA_ARGS__)

static Answer evaluate(Writer *writer, const Pred *pred, const Named *scope);

static Smt declare(Writer *writer, const char *sort)
{
    text_format(writer->out, "(declare-const v%u %s)", ++writer->names, sort);
    return SMT("v%u", writer->names);
}

static void require(Writer *writer, Smt condition)
{
    text_format(writer->out, "(assert %s)\n", condition);
}

static Smt define(Writer *writer, const char *sort, Smt value)
{
    Smt name = declare(writer, sort);
    require(writer, SMT("(= %s %s)", name, value));
    return name;
}

static Smt real(Writer *writer, Number number)
{
    Text digits = {.arena = writer->arena};
    number_print(&digits, number.units < 0 ? number_negate(number) : number);
    return SMT(number.units < 0 ? "(- %s%s)" : "%s%s", text_string(&digits),
               number.scale ? "" : ".0");
}

static Smt character(const Shape *text, uint32_t index)
{
    return index < text->characters.count ? text->characters.items[index] : NO_CHARACTER;
}

static Shape *shape_new(Writer *writer, const Type *type, Smt present)
{
    Shape shape = {.type = type_base(type), .present = present, .scalar = "0.0"};
    return CLONE(writer->arena, Shape, &shape);
}

static Shape *constant(Writer *writer, const Type *type, const Value *value)
{
    Shape *shape = shape_new(writer, type, value_is_absent(value) ? "false" : "true");
    Number seconds;
    EACH (field, shape->type->fields)
        if (shape->type->kind == TYPE_STRUCT)
            PUSH(writer->arena, shape->parts,
                 constant(writer, field->type, value_member(value, field->name)));
    if (value_is_absent(value) || shape->type->kind == TYPE_STRUCT)
        return shape;
    if (value->kind == VALUE_BOOL) {
        shape->scalar = value->truth ? "1.0" : "0.0";
    } else if (value->kind == VALUE_NUMBER) {
        shape->scalar = real(writer, value->number);
    } else if (shape->type->kind == TYPE_TIMESTAMP && timestamp_seconds(value, &seconds)) {
        shape->scalar = real(writer, seconds);
    } else if (value->kind == VALUE_TEXT) {
        for (const char *cursor = value->text; cursor < value->text + value->length;)
            PUSH(writer->arena, shape->characters, SMT("%u", utf8_next(&cursor)));
    } else {
        bool is_list = value->kind == VALUE_LIST;
        uint32_t count = is_list ? value->list.count : value->object.count;
        shape->scalar = real(writer, number_of(count));
        for (uint32_t i = 0; i < count; i++)
            PUSH(writer->arena, shape->parts,
                 constant(writer, shape->type->of,
                          is_list ? value->list.items[i] : value->object.items[i].value));
    }
    return shape;
}

static Smt same_from(Writer *writer, const Shape *text, uint32_t offset, const Shape *part,
                     bool is_to_end)
{
    Smt all = "true";
    for (uint32_t i = 0; i < part->characters.count + is_to_end; i++) {
        Smt same = SMT("(= %s %s)", character(text, offset + i), character(part, i));
        all = is_to_end ? SMT("(and %s %s)", all, same)
                        : SMT("(and %s (or (< %s 0) %s))", all, character(part, i), same);
    }
    return all;
}

static Smt text_less(Writer *writer, const Shape *left, const Shape *right)
{
    Smt less = "false";
    for (uint32_t i = right->characters.count; i-- > 0;)
        less = SMT("(ite (= %s %s) %s (< %s %s))", character(left, i), character(right, i), less,
                   character(left, i), character(right, i));
    return less;
}

static Smt is_variant(Writer *writer, const Shape *shape, const Variant *variant)
{
    return same_from(writer, shape, 0, constant(writer, shape->type, variant->value), true);
}

static Smt is_in_alphabet(Writer *writer, Smt letter, const char *alphabet)
{
    Smt any = "false";
    while (*alphabet)
        any = SMT("(or %s (= %s %u))", any, letter, utf8_next(&alphabet));
    return any;
}

/* What makes the shape a value of the type. */
static Smt conformance(Writer *writer, const Type *type, const Shape *shape)
{
    Smt all = "true";
    for (const Type *layer = type;; layer = layer->of) {
        Named self = {NULL, shape, NULL};
        EACH (invariant, layer->invariants)
            all = SMT("(and %s (not %s))", all, evaluate(writer, *invariant, &self).no);
        EACH (letter, shape->characters)
            if (layer->alphabet)
                all = SMT("(and %s (or (< %s 0) %s))", all, *letter,
                          is_in_alphabet(writer, *letter, layer->alphabet));
        if (layer->prefix) {
            Shape *prefix = constant(writer, type, value_text(writer->arena, layer->prefix));
            all = SMT("(and %s %s)", all, same_from(writer, shape, 0, prefix, false));
        }
        if (layer == shape->type)
            break;
    }
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const Type *base = shape->type;
        const Type *inner = base->kind == TYPE_STRUCT ? base->fields.items[i].type : base->of;
        all = SMT("(and %s %s)", all, conformance(writer, inner, shape->parts.items[i]));
    }
    if (shape->type->kind == TYPE_INTEGER)
        all = SMT("(and %s (<= (- 9223372036854775808.0) %s 9223372036854775807.0))", all,
                  shape->scalar);
    for (uint32_t i = 0; shape->type->kind == TYPE_UUID && i <= 36; i++) {
        const char *digits =
            i == 8 || i == 13 || i == 18 || i == 23 ? "-" : "0123456789abcdefABCDEF";
        Smt fits = is_in_alphabet(writer, character(shape, i), digits);
        all = SMT("(and %s %s)", all, i < 36 ? fits : SMT("(< %s 0)", character(shape, i)));
    }
    Smt variants = shape->type->kind == TYPE_ENUM ? "false" : "true";
    EACH (variant, shape->type->variants)
        variants = SMT("(or %s %s)", variants, is_variant(writer, shape, variant));
    return SMT("(ite %s (and %s %s) %s)", shape->present, all, variants,
               type_is_optional(type) ? "true" : "false");
}

static void declare_text(Writer *writer, Shape *shape, uint32_t room)
{
    for (uint32_t i = 0; i < room; i++) {
        Smt letter = declare(writer, "Int");
        require(writer, SMT("(or (<= (- 1) %s 55295) (<= 57344 %s 1114111))", letter, letter));
        if (i)
            require(writer, SMT("(=> (< %s 0) (< %s 0))", character(shape, i - 1), letter));
        PUSH(writer->arena, shape->characters, letter);
    }
}

static Smt is_writable(Writer *writer, Smt instant)
{
    return SMT("(and (<= (- 62167219200.0) %s) (< %s 253402300800.0))", instant, instant);
}

static Shape *unknown(Writer *writer, const Type *type)
{
    Shape *shape =
        shape_new(writer, type, type_is_optional(type) ? declare(writer, "Bool") : "true");
    TypeKind kind = shape->type->kind;
    if (kind == TYPE_STRING || kind == TYPE_ENUM || kind == TYPE_UUID) {
        declare_text(writer, shape, kind == TYPE_UUID ? 36 : TEXT_ROOM);
    } else if (kind == TYPE_STRUCT) {
        EACH (field, shape->type->fields)
            PUSH(writer->arena, shape->parts, unknown(writer, field->type));
    } else if (kind == TYPE_BOOLEAN) {
        shape->scalar = SMT("(ite %s 1.0 0.0)", declare(writer, "Bool"));
    } else if (kind == TYPE_DECIMAL || kind == TYPE_TIMESTAMP) {
        shape->scalar = declare(writer, "Real");
        require(writer, kind == TYPE_DECIMAL ? "true" : is_writable(writer, shape->scalar));
    } else {
        shape->scalar = SMT("(to_real %s)", declare(writer, "Int"));
    }
    for (uint32_t i = 0; (kind == TYPE_LIST || kind == TYPE_MAP) && i < LIST_ROOM; i++) {
        require(writer, SMT("(>= %s 0.0)", shape->scalar));
        PUSH(writer->arena, shape->parts, unknown(writer, shape->type->of));
    }
    return shape;
}

static Shape *chosen(Writer *writer, Smt condition, const Shape *first, const Shape *second)
{
    Shape *shape = shape_new(writer, first->type,
                             SMT("(ite %s %s %s)", condition, first->present, second->present));
    shape->scalar = SMT("(ite %s %s %s)", condition, first->scalar, second->scalar);
    for (uint32_t i = 0; i < first->characters.count || i < second->characters.count; i++)
        PUSH(writer->arena, shape->characters,
             SMT("(ite %s %s %s)", condition, character(first, i), character(second, i)));
    return shape;
}

static Smt length_of(Writer *writer, const Shape *text, bool is_bytes)
{
    Smt sum = "0";
    EACH (letter, text->characters) {
        Smt width = SMT("(ite (< %s 128) 1 (ite (< %s 2048) 2 (ite (< %s 65536) 3 4)))", *letter,
                        *letter, *letter);
        sum = SMT("(+ %s (ite (< %s 0) 0 %s))", sum, *letter, is_bytes ? width : "1");
    }
    return SMT("(to_real %s)", sum);
}

static const Shape *follow(Writer *writer, const Shape *whole, const Segment *segment)
{
    Shape *part = constant(writer, segment->type, NULL);
    Smt exists = whole->present;
    if (segment->kind == SEGMENT_ATTRIBUTE) {
        EACH (variant, whole->type->variants)
            part = chosen(
                writer, is_variant(writer, whole, variant),
                constant(writer, segment->type, value_member(variant->attributes, segment->name)),
                part);
    } else if (segment->kind == SEGMENT_COUNT || segment->kind == SEGMENT_UTF8_BYTES) {
        part->present = "true";
        part->scalar = whole->type->kind == TYPE_STRING
                           ? length_of(writer, whole, segment->kind == SEGMENT_UTF8_BYTES)
                           : whole->scalar;
    } else if (segment->index < whole->parts.count) {
        *part = *whole->parts.items[segment->index];
        if (segment->kind == SEGMENT_ELEMENT)
            exists = SMT("(and %s (> %s %u.0))", exists, whole->scalar, segment->index);
    }
    part->present = SMT("(and %s %s)", exists, part->present);
    return part;
}

static const Shape *read_path(Writer *writer, const Path *path, const Named *scope)
{
    while (path->root != ROOT_VALUE && scope->name != path->head)
        scope = scope->outer;
    const Shape *shape = scope->shape;
    if (path->root == ROOT_VALUE && path->head)
        shape = shape->parts.items[path->index];
    EACH (segment, path->segments)
        shape = follow(writer, shape, segment);
    return shape;
}

static const Shape *read_operand(Writer *writer, const Operand *operand, const Type *type,
                                 const Named *scope)
{
    if (operand->kind == OPERAND_LITERAL)
        return constant(writer, type, operand->literal);
    if (operand->kind == OPERAND_EXPR) {
        const Shape *first = read_path(writer, operand->expr->left->path, scope);
        return chosen(writer, first->present, first,
                      constant(writer, first->type, operand->expr->right->literal));
    }
    Shape *shape = shape_new(writer, type_primitive(TYPE_TIMESTAMP), "true");
    shape->scalar = "now";
    if (operand->kind != OPERAND_NOW)
        *shape = *read_path(writer, operand->path, scope);
    if (!operand->offset)
        return shape;
    shape->scalar = SMT("(+ %s %s)", shape->scalar, real(writer, number_of(operand->offset)));
    if (operand->kind == OPERAND_NOW)
        require(writer, is_writable(writer, shape->scalar));
    else if (shape->type->kind == TYPE_TIMESTAMP)
        shape->present = SMT("(and %s %s)", shape->present, is_writable(writer, shape->scalar));
    return shape;
}

static bool is_text(const Shape *shape)
{
    TypeKind kind = shape->type->kind;
    return kind == TYPE_STRING || kind == TYPE_ENUM || kind == TYPE_UUID;
}

static Smt compare(Writer *writer, const Shape *left, Comparison comparison, const Shape *right)
{
    if (comparison == CMP_NE || comparison == CMP_GE)
        return SMT("(not %s)",
                   compare(writer, left, comparison == CMP_NE ? CMP_EQ : CMP_LT, right));
    if (comparison == CMP_GT || comparison == CMP_LE)
        return compare(writer, right, comparison == CMP_GT ? CMP_LT : CMP_GE, left);
    if (!is_text(left))
        return SMT("(%s %s %s)", comparison == CMP_EQ ? "=" : "<", left->scalar, right->scalar);
    return comparison == CMP_EQ ? same_from(writer, left, 0, right, true)
                                : text_less(writer, left, right);
}

static const Shape *folded(Writer *writer, const Shape *text)
{
    Shape *lower = shape_new(writer, text->type, text->present);
    EACH (letter, text->characters)
        PUSH(writer->arena, lower->characters,
             SMT("(ite (<= 65 %s 90) (+ %s 32) %s)", *letter, *letter, *letter));
    return lower;
}

static const Shape *trimmed(Writer *writer, const Shape *text)
{
    Shape *rest = shape_new(writer, text->type, text->present);
    uint32_t count = text->characters.count;
    Smt *letters = NEW_ARRAY(writer->arena, Smt, count + 1);
    Smt start = "0";
    letters[count] = NO_CHARACTER;
    for (uint32_t i = count; i-- > 0;) {
        Smt letter = character(text, i), blank = is_in_alphabet(writer, letter, "\t\n\v\f\r ");
        letters[i] = define(writer, "Int",
                            SMT("(ite (and %s (< %s 0)) (- 1) %s)", blank, letters[i + 1], letter));
        start = SMT("(ite %s (+ 1 %s) 0)", blank, start);
    }
    start = define(writer, "Int", start);
    for (uint32_t i = 0; i < count; i++) {
        Smt letter = NO_CHARACTER;
        for (uint32_t skipped = 0; i + skipped < count; skipped++)
            letter = SMT("(ite (= %s %u) %s %s)", start, skipped, letters[i + skipped], letter);
        PUSH(writer->arena, rest->characters, define(writer, "Int", letter));
    }
    return rest;
}

static Answer where_present(Writer *writer, Smt present, Smt holds)
{
    holds = define(writer, "Bool", holds);
    return (Answer){SMT("(and %s %s)", present, holds), SMT("(and %s (not %s))", present, holds)};
}

static Answer evaluate_pair(Writer *writer, const Pred *pred, const Shape *left, const Named *scope)
{
    const Shape *right = read_operand(writer, &pred->right, left->type, scope);
    Smt present = SMT("(and %s %s)", left->present, right->present);
    if (pred->kind == PRED_COMPARE)
        return where_present(writer, present, compare(writer, left, pred->comparison, right));
    Smt any = "false";
    uint32_t last = pred->text_test == TEXT_STARTS_WITH ? 0 : left->characters.count;
    for (uint32_t offset = 0; offset <= last; offset++)
        any = SMT("(or %s %s)", any,
                  same_from(writer, left, offset, right, pred->text_test == TEXT_ENDS_WITH));
    return where_present(writer, present, any);
}

static Smt is_listed(Writer *writer, const Pred *pred, const Shape *shape)
{
    Smt any = "false";
    EACH (value, pred->values) {
        const Shape *listed = constant(writer, shape->type, *value);
        any = SMT("(or %s %s)", any,
                  pred->folds_case
                      ? compare(writer, folded(writer, shape), CMP_EQ, folded(writer, listed))
                      : compare(writer, shape, CMP_EQ, listed));
    }
    return any;
}

static Smt is_truthy(Writer *writer, const Shape *shape)
{
    if (!is_text(shape))
        return SMT("(not (= %s 0.0))", shape->scalar);
    const Shape *word = constant(writer, shape->type, value_text(writer->arena, "false"));
    return SMT("(and (>= %s 0) %s)", character(shape, 0), compare(writer, shape, CMP_NE, word));
}

/* The epoch fell three days into a week that starts on Monday. */
static Smt is_in_window(Writer *writer, Window window, Smt instant)
{
    Smt week = declare(writer, "Int");
    Smt time = SMT("(- (+ %s %s) (* 604800.0 (to_real %s)))", instant,
                   real(writer, number_of(3 * 86400 + window.utc_offset * 60)), week);
    time = define(writer, "Real", time);
    require(writer, SMT("(and (<= 0.0 %s) (< %s 604800.0))", time, time));
    Smt any = "false";
    for (int day = -1; day < 7; day++) {
        int from = day * 1440 + window.from;
        int to = (day + (window.from > window.to)) * 1440 + window.to;
        if (window.days >> (day + 7) % 7 & 1)
            any = SMT("(or %s (and (<= %s %s) (< %s %s)))", any,
                      real(writer, number_of((Wide)from * 60)), time, time,
                      real(writer, number_of((Wide)to * 60)));
    }
    return any;
}

static Answer negated(Answer answer)
{
    return (Answer){answer.no, answer.yes};
}

/* Kleene `all`, of a child that counts only where `exists` holds. */
static Answer conjoined(Writer *writer, Answer so_far, Smt exists, Answer child)
{
    Smt yes = define(writer, "Bool", SMT("(and %s (=> %s %s))", so_far.yes, exists, child.yes));
    return (Answer){
        yes, define(writer, "Bool", SMT("(or %s (and %s %s))", so_far.no, exists, child.no))};
}

static Answer evaluate_elements(Writer *writer, const Pred *pred, const Shape *list,
                                const Named *scope)
{
    Answer all = {"true", "false"};
    LIST(const Shape *) keys = {0};
    for (uint32_t i = 0; i < list->parts.count; i++) {
        Named bound = {pred->binder, list->parts.items[i], scope};
        if (pred->kind != PRED_DISTINCT) {
            Answer body = evaluate(writer, pred->children.items[0], &bound);
            all = conjoined(writer, all, SMT("(> %s %u.0)", list->scalar, i),
                            pred->kind == PRED_FORALL ? body : negated(body));
            continue;
        }
        const Shape *key =
            pred->right.path ? read_path(writer, pred->right.path, &bound) : bound.shape;
        PUSH(writer->arena, keys, key);
        for (uint32_t j = 0; j < i + (i + 1 == list->parts.count); j++)
            all = conjoined(writer, all, SMT("(> %s %u.0)", list->scalar, i + (i == j)),
                            where_present(writer,
                                          SMT("(and %s %s)", key->present, keys.items[j]->present),
                                          compare(writer, key, CMP_NE, keys.items[j])));
    }
    all = (Answer){SMT("(and %s %s)", list->present, all.yes),
                   SMT("(and %s %s)", list->present, all.no)};
    return pred->kind == PRED_EXISTS ? negated(all) : all;
}

static Answer evaluate(Writer *writer, const Pred *pred, const Named *scope)
{
    if (pred->kind == PRED_NOT)
        return negated(evaluate(writer, pred->children.items[0], scope));
    if (pred->kind == PRED_ALL || pred->kind == PRED_ANY) {
        Answer all = {"true", "false"};
        EACH (child, pred->children) {
            Answer answer = evaluate(writer, *child, scope);
            all = conjoined(writer, all, "true", pred->kind == PRED_ALL ? answer : negated(answer));
        }
        return pred->kind == PRED_ALL ? all : negated(all);
    }
    const Shape *left = read_operand(writer, &pred->left, NULL, scope);
    if (pred->trims)
        left = trimmed(writer, left);
    if (pred->binder)
        return evaluate_elements(writer, pred, left, scope);
    if (pred->kind == PRED_DEFINED)
        return where_present(writer, "true", left->present);
    if (pred->kind == PRED_TRUTHY)
        return where_present(writer, left->present, is_truthy(writer, left));
    if (pred->kind == PRED_WINDOW)
        return where_present(writer, left->present,
                             is_in_window(writer, pred->window, left->scalar));
    if (!pred->values.count)
        return evaluate_pair(writer, pred, left, scope);
    Answer listed = where_present(writer, left->present, is_listed(writer, pred, left));
    return pred->kind == PRED_NONE_OF ? negated(listed) : listed;
}

void smt_write_query(Text *out, const Puzzle *puzzle, const Value *const *witness)
{
    Arena arena = {0};
    Writer *writer = &(Writer){.out = out, .arena = &arena};
    text_add(out, "(push)(declare-const now Real)");
    require(writer, is_writable(writer, "now"));
    const Named *scope = NULL;
    EACH (input, puzzle->inputs) {
        Named named = {input->name, .outer = scope};
        named.shape = witness ? constant(writer, input->type, witness[input->index])
                              : unknown(writer, input->type);
        require(writer, conformance(writer, input->type, named.shape));
        scope = CLONE(&arena, Named, &named);
    }
    Smt sum = "0";
    EACH (claim, puzzle->claims) {
        Answer answer = evaluate(writer, claim->guard, scope);
        Smt holds = claim->truth == TRUTH_TRUE ? answer.yes : answer.no;
        if (claim->truth == TRUTH_UNKNOWN)
            holds = SMT("(not (or %s %s))", answer.yes, answer.no);
        sum = SMT("(+ %s (ite %s %d %d))", sum, holds, !claim->is_denied, claim->is_denied);
    }
    require(writer, SMT("(>= %s %u)", sum, puzzle->need));
    text_add(out, "(check-sat)(pop)\n");
    arena_free(&arena);
}
