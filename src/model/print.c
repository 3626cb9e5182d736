/* The display form of predicates. */
#include "model/print.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "model/spelling.h"

bool path_counts_bytes(const Path *path)
{
    uint32_t count = path->segments.count;
    return count && path->segments.items[count - 1].kind == SEGMENT_UTF8_BYTES;
}

const char *path_before_bytes(Arena *arena, const Path *path)
{
    static const char selector[] = ".utf8_bytes";
    if (!string_ends_with(path->text, selector))
        return path->text;
    return arena_substring(arena, path->text, strlen(path->text) - strlen(selector));
}

bool path_reads_as_text(const Path *path)
{
    return path->root != ROOT_BINDER && !strchr(path->text, '.');
}

void offset_print(Text *out, const Operand *operand)
{
    Wide size = operand->offset < 0 ? -operand->offset : operand->offset;
    if (operand->unit == 'h')
        size /= 3600;
    else if (operand->unit == 'm')
        size /= 60;
    number_print(out, number_of(size));
    if (operand->unit)
        text_add_char(out, operand->unit);
}

void now_print(Text *out, const Operand *operand)
{
    text_add(out, "now");
    if (operand->offset) {
        text_add(out, operand->offset < 0 ? " - " : " + ");
        offset_print(out, operand);
    }
}

const char *text_test_keyword(const Pred *pred)
{
    switch (pred->text_test) {
    case TEXT_EQUALS:
        if (pred->folds_case)
            return pred->values.count == 1 ? "equals_ignore_case" : "in_ignore_case";
        return pred->values.count == 1 ? "equals" : "in";
    case TEXT_STARTS_WITH:
        return "starts_with";
    case TEXT_ENDS_WITH:
        return "ends_with";
    case TEXT_CONTAINS:
        return "contains";
    }
    abort();
}

Strings window_days(Arena *arena, Window window)
{
    static const char *const names[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
    Strings days = {0};
    for (unsigned day = 0; day < COUNT_OF(names); day++)
        if (window.days >> day & 1)
            PUSH(arena, days, names[day]);
    return days;
}

const char *window_time(Arena *arena, unsigned minutes)
{
    return arena_format(arena, "%02u:%02u", minutes / 60, minutes % 60);
}

const char *window_offset(Arena *arena, Window window)
{
    if (!window.utc_offset)
        return "Z";
    return arena_format(arena, "%c%s", window.utc_offset < 0 ? '-' : '+',
                        window_time(arena, (unsigned)abs(window.utc_offset)));
}

static bool has_word(const char *text, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        if ((at == text || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

static bool needs_quotes(const char *text)
{
    static const char *const nulls[] = {"", "null", "Null", "NULL", "~"};
    for (size_t i = 0; i < COUNT_OF(nulls); i++)
        if (strcmp(text, nulls[i]) == 0)
            return true;
    return strchr(text, '.') || has_word(text, "&&") || has_word(text, "||");
}

static void print_literal(Text *out, const Value *value, bool is_quoted)
{
    if (value->kind == VALUE_TEXT && !is_quoted)
        text_add_bytes(out, value->text, value->length);
    else
        json_write(out, value, JSON_COMPACT);
}

static void print_list(Text *out, Values values, bool are_quoted)
{
    text_add_char(out, '[');
    for (uint32_t i = 0; i < values.count; i++) {
        text_add(out, i ? ", " : "");
        print_literal(out, values.items[i], are_quoted);
    }
    text_add_char(out, ']');
}

static void print_operand(Text *out, const Operand *operand, bool is_right)
{
    const Value *literal = operand->literal;
    switch (operand->kind) {
    case OPERAND_LITERAL:
        print_literal(out, literal, literal->kind == VALUE_TEXT && needs_quotes(literal->text));
        break;
    case OPERAND_PATH:
        if (path_counts_bytes(operand->path))
            text_format(out, "{utf8_bytes: %s}", path_before_bytes(out->arena, operand->path));
        else if (is_right && path_reads_as_text(operand->path))
            text_format(out, "{fact: %s}", operand->path->text);
        else
            text_add(out, operand->path->text);
        break;
    case OPERAND_OFFSET:
        text_format(out, "{offset: {fact: %s, %s: ", operand->path->text,
                    operand->offset < 0 ? "subtract" : "add");
        offset_print(out, operand);
        text_add(out, "}}");
        break;
    case OPERAND_NOW:
        now_print(out, operand);
        break;
    case OPERAND_EXPR:
        text_add(out, operand->expr->text);
        break;
    }
}

bool pred_is_tagged_timestamp(const Pred *pred)
{
    return pred->compares_instants && pred->left.kind == OPERAND_PATH &&
           pred->right.kind == OPERAND_PATH;
}

static void print_comparison(Text *out, const Pred *pred)
{
    print_operand(out, &pred->left, false);
    text_format(out, " %s ", comparison_symbol(pred->comparison));
    print_operand(out, &pred->right, true);
    if (pred_is_tagged_timestamp(pred))
        text_add(out, " as timestamp");
}

static void print_text_test(Text *out, const Pred *pred)
{
    text_format(out, pred->trims ? "trimmed(%s) %s " : "%s %s ", pred->left.path->text,
                text_test_keyword(pred));
    if (pred->text_test == TEXT_EQUALS && pred->values.count != 1)
        print_list(out, pred->values, true);
    else if (pred->text_test == TEXT_EQUALS)
        print_literal(out, pred->values.items[0], true);
    else if (pred->right.kind == OPERAND_LITERAL)
        print_literal(out, pred->right.literal, true);
    else
        print_operand(out, &pred->right, true);
}

static void print_children(Text *out, const Pred *pred, const char *separator)
{
    text_add_char(out, '(');
    for (uint32_t i = 0; i < pred->children.count; i++) {
        text_add(out, i ? separator : "");
        pred_print(out, pred->children.items[i]);
    }
    text_add_char(out, ')');
}

const char *distinct_kind(const Pred *pred)
{
    const Type *key = pred->right.path ? pred->right.path->type : operand_type(&pred->left)->of;
    TypeKind kind = key ? type_base(key)->kind : TYPE_STRING;
    if (kind == TYPE_BOOLEAN)
        return "boolean";
    if (kind == TYPE_INTEGER)
        return "integer";
    if (kind == TYPE_DECIMAL || kind == TYPE_BINARY64)
        return "decimal";
    if (kind == TYPE_TIMESTAMP)
        return "timestamp";
    if (kind == TYPE_ENUM)
        return "enum";
    return kind == TYPE_UUID ? "uuid" : "string";
}

static void print_distinct(Text *out, const Pred *pred)
{
    text_format(out, "distinct %s in %s", pred->binder, pred->left.path->text);
    if (pred->right.path)
        text_format(out, " by %s", pred->right.path->text);
    text_format(out, " as %s", distinct_kind(pred));
}

static void print_window(Text *out, const Pred *pred)
{
    Arena *arena = out->arena;
    Window window = pred->window;
    print_operand(out, &pred->left, false);
    text_format(out, " within [%s] %s-%s %s", strings_join(arena, window_days(arena, window), ", "),
                window_time(arena, window.from), window_time(arena, window.to),
                window_offset(arena, window));
}

void pred_print(Text *out, const Pred *pred)
{
    switch (pred->kind) {
    case PRED_ALWAYS:
        text_add(out, "always");
        break;
    case PRED_NEVER:
        text_add(out, "never");
        break;
    case PRED_ALL:
        print_children(out, pred, " and ");
        break;
    case PRED_ANY:
        print_children(out, pred, " or ");
        break;
    case PRED_NOT:
        text_add(out, "not ");
        print_children(out, pred, "");
        break;
    case PRED_COMPARE:
        print_comparison(out, pred);
        break;
    case PRED_TRUTHY:
        text_add(out, pred->left.path->text);
        break;
    case PRED_DEFINED:
        text_format(out, "defined(%s)", pred->left.path->text);
        break;
    case PRED_ANY_OF:
    case PRED_NONE_OF:
        text_add(out, pred->left.path->text);
        text_add(out, pred->kind == PRED_ANY_OF ? " in " : " not in ");
        print_list(out, pred->values, false);
        break;
    case PRED_TEXT:
        print_text_test(out, pred);
        break;
    case PRED_FORALL:
    case PRED_EXISTS:
        text_format(out, "%s %s in %s: ", pred->kind == PRED_FORALL ? "forall" : "exists",
                    pred->binder, pred->over_rows ? pred->over_rows->name : pred->left.path->text);
        print_children(out, pred, "");
        break;
    case PRED_DISTINCT:
        print_distinct(out, pred);
        break;
    case PRED_WINDOW:
        print_window(out, pred);
        break;
    }
}

const char *pred_display(Arena *arena, const Pred *pred)
{
    Text text = {.arena = arena};
    pred_print(&text, pred);
    return text_string(&text);
}
