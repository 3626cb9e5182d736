/* Comparisons and membership: resolving each side, and checking that they fit each other. */
#include "base/instant.h"
#include "load/leaves.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define CENTURY_SECONDS 3155760000LL

/* From this format on, a word on the right that names a field is that field. */
enum { FORMAT_OF_BARE_FIELDS = 22 };

typedef enum Scalar { SCALAR_NONE, SCALAR_BOOL, SCALAR_NUMBER, SCALAR_TEXT } Scalar;

static Scalar scalar_of_type(const Type *base)
{
    if (base->kind == TYPE_BOOLEAN)
        return SCALAR_BOOL;
    if (type_is_number(base))
        return SCALAR_NUMBER;
    return base->kind < TYPE_JSON || base->kind == TYPE_ENUM ? SCALAR_TEXT : SCALAR_NONE;
}

static Scalar scalar_of_value(const Value *value)
{
    if (value->kind == VALUE_BOOL)
        return SCALAR_BOOL;
    return value->kind == VALUE_NUMBER ? SCALAR_NUMBER : SCALAR_TEXT;
}

static const Type *base_of(const Operand *operand)
{
    return type_base(operand_type(operand));
}

static const char *spelling_of(const Operand *operand)
{
    if (operand->kind == OPERAND_NOW)
        return "now";
    return operand->kind == OPERAND_EXPR ? operand->expr->text : operand->path->text;
}

static const char *type_name_of(const Operand *operand)
{
    return operand->path ? operand->path->type->name : operand_type(operand)->name;
}

const Pred *leaf_keep(const Site *site, Pred pred)
{
    return CLONE(site->loader->arena, Pred, &pred);
}

const Pred *leaf_unparsable(const Site *site, const char *problem)
{
    load_error_in(site->loader, "SPEC", site->span, FAULT_UNREADABLE,
                  "this predicate does not parse: %s", problem);
    return NULL;
}

const Pred *leaf_null_comparison(const Site *site, const char *fact)
{
    load_error_in(site->loader, "SPEC", site->span, FAULT_NULL_COMPARISON,
                  "nothing can be compared with null");
    load_hint(site->loader, arena_format(site->loader->scratch,
                                         "write defined(%s) or not defined(%s)", fact, fact));
    return NULL;
}

bool leaf_is_null_spelling(const char *text)
{
    return word_index(text, KEYS("null", "Null", "NULL", "~")) >= 0;
}

const char *leaf_trim(const Site *site, const char *text, size_t length)
{
    while (length && strchr(BLANKS, text[length - 1]))
        length--;
    while (length && strchr(BLANKS, *text)) {
        text++;
        length--;
    }
    return arena_substring(site->loader->arena, text, length);
}

static bool is_quoted(const char *text)
{
    size_t length = strlen(text);
    return length >= 2 && (text[0] == '"' || text[0] == '\'') && text[length - 1] == text[0];
}

/* An integer stays exact; anything else is first rounded to binary64. */
static bool read_number(const char *text, Number *number)
{
    size_t length = strlen(text);
    if (!strpbrk(text, ".eE"))
        return number_parse(text, length, number);
    return number_nearest_binary64(text, length, number);
}

/* The text is trimmed. An enum's variant is itself, whatever else it looks like. */
static const Value *literal_of_text(const Site *site, const Operand *left, const char *text)
{
    Arena *arena = site->loader->arena;
    const Type *base = base_of(left);
    Number number;
    if (is_quoted(text))
        return value_text_span(arena, arena_substring(arena, text + 1, strlen(text) - 2),
                               strlen(text) - 2);
    if (base->kind == TYPE_ENUM && type_variant(base, text))
        return value_text(arena, text);
    if (word_index(text, KEYS("true", "false")) >= 0)
        return value_bool(text[0] == 't');
    return read_number(text, &number) ? value_number(arena, number) : value_text(arena, text);
}

static const Value *literal_of_node(const Site *site, const Operand *left, const Yaml *node)
{
    if (node->kind == YAML_BOOL && base_of(left)->kind != TYPE_ENUM)
        return value_bool(node->truth);
    if (shape_is_scalar(node))
        return literal_of_text(site, left, leaf_trim(site, node->text, node->length));
    if (node->kind == YAML_NULL)
        leaf_null_comparison(site, spelling_of(left));
    else
        leaf_unparsable(site, "expected a single value");
    return NULL;
}

bool leaf_fact(const Site *site, const char *text, Operand *operand)
{
    if (!is_path_spelling(text)) {
        leaf_unparsable(site, arena_format(site->loader->scratch, "`%s` is not a path", text));
        return false;
    }
    const Path *path = load_path(site->loader, site->scope, text, site->span, FAULT_UNOBSERVABLE);
    *operand = (Operand){.kind = OPERAND_PATH, .path = path};
    return path != NULL;
}

static bool is_call(const char *text)
{
    for (const char *const *name = KEYS("coalesce", "sha256", "base64url", "ascii"); *name; name++)
        if (string_starts_with(text, *name)) {
            const char *rest = text + strlen(*name);
            return rest[strspn(rest, BLANKS)] == '(' && string_ends_with(text, ")");
        }
    return false;
}

static bool read_call(const Site *site, const char *text, Operand *operand)
{
    const Expr *expr = load_expression(site->loader, site->scope, text, site->span);
    *operand = (Operand){.kind = OPERAND_EXPR, .expr = expr};
    return expr != NULL;
}

bool leaf_left_text(const Site *site, const char *text, Operand *left)
{
    return is_call(text) ? read_call(site, text, left) : leaf_fact(site, text, left);
}

/* Digits with no leading zero, and for a time `s`, `m` or `h`. */
static bool read_magnitude(const char *text, bool subtracts, Operand *operand)
{
    size_t digits = strspn(text, "0123456789");
    char unit = text[digits];
    Number number;
    int64_t amount = 0;
    if (!digits || (digits > 1 && text[0] == '0') ||
        (unit && (!strchr("smh", unit) || text[digits + 1])) ||
        !number_parse(text, digits, &number) || !number_to_int64(number, &amount))
        return false;
    Wide offset = (Wide)amount * (unit == 'h' ? 3600 : unit == 'm' ? 60 : 1);
    operand->unit = unit;
    operand->offset = subtracts ? -offset : offset;
    return !unit || offset <= CENTURY_SECONDS;
}

static bool means_now(const Site *site, const Operand *left, const char *text)
{
    return string_equal(text, "now") && base_of(left)->kind == TYPE_TIMESTAMP &&
           !scope_has_bare(site->scope, text) && !scope_binder(site->scope, text);
}

/* `<fact> + n`, `<fact> - n` or `now - 5m`. False, reporting nothing, for anything else. */
static bool read_offset(const Site *site, const Operand *left, const char *text, Operand *right)
{
    const Type *type = base_of(left);
    const char *sign = NULL;
    for (const char *at = text; *at; at++)
        if (*at == '+' || *at == '-')
            sign = at;
    bool is_open = type == site->loader->unknown && !site->scope->is_canonical;
    if (!sign || (type->kind != TYPE_INTEGER && type->kind != TYPE_TIMESTAMP && !is_open))
        return false;
    const char *base = leaf_trim(site, text, (size_t)(sign - text));
    Operand offset = {.kind = OPERAND_NOW};
    if (!means_now(site, left, base))
        offset = (Operand){.kind = OPERAND_OFFSET,
                           .path = load_path_if_any(site->loader, site->scope, base)};
    if ((offset.kind == OPERAND_OFFSET && !offset.path) ||
        !read_magnitude(sign + 1 + strspn(sign + 1, BLANKS), *sign == '-', &offset))
        return false;
    *right = offset;
    return true;
}

/* Before bare words were fields, one beside a text was that text. */
static bool is_bare_field(const Site *site, const Operand *left, const char *word)
{
    if (site->scope->is_canonical || !scope_has_bare(site->scope, word))
        return false;
    return site->loader->spec->format >= FORMAT_OF_BARE_FIELDS ||
           base_of(left)->kind != TYPE_STRING;
}

static bool read_right_text(const Site *site, const Operand *left, const char *text, Operand *right)
{
    *right = (Operand){.kind = OPERAND_LITERAL, .literal = literal_of_text(site, left, text)};
    if (scope_binder(site->scope, text))
        return leaf_fact(site, text, right);
    const Type *base = base_of(left);
    if (is_quoted(text) || right->literal->kind != VALUE_TEXT ||
        (base->kind == TYPE_ENUM && type_variant(base, text)))
        return true;
    if (is_path_spelling(text) && strchr(text, '.'))
        return (strchr(text, '-') && !load_path_if_any(site->loader, site->scope, text) &&
                read_offset(site, left, text, right)) ||
               leaf_fact(site, text, right);
    if (is_bare_field(site, left, text))
        return leaf_fact(site, text, right);
    if (means_now(site, left, text))
        *right = (Operand){.kind = OPERAND_NOW, .unit = 's'};
    else if (!read_offset(site, left, text, right) && is_call(text))
        return read_call(site, text, right);
    return true;
}

static bool read_offset_node(const Site *site, const Yaml *node, Operand *operand)
{
    Loader *loader = site->loader;
    if (!shape_map(loader, node, KEYS("fact", "add", "subtract")))
        return false;
    const Yaml *subtract = shape_get(node, "subtract");
    const char *fact = shape_text(loader, shape_need(loader, node, "fact"));
    const char *amount = shape_text(loader, subtract ? subtract : shape_need(loader, node, "add"));
    if (!fact || !amount || !leaf_fact(site, fact, operand))
        return false;
    operand->kind = OPERAND_OFFSET;
    if (node->entries.count == 2 && read_magnitude(amount, subtract != NULL, operand))
        return true;
    leaf_unparsable(site, "an offset has one of `add` and `subtract`, such as 5 or 24h");
    return false;
}

static bool read_operand_map(const Site *site, const Yaml *node, Operand *operand)
{
    Loader *loader = site->loader;
    if (node->kind != YAML_MAP || node->entries.count != 1) {
        leaf_unparsable(site, "an operand is a value, or one of fact, offset, utf8_bytes and expr");
        return false;
    }
    const YamlEntry *entry = &node->entries.items[0];
    if (!shape_map(loader, node, KEYS("fact", "offset", "utf8_bytes", "expr")))
        return false;
    if (string_equal(entry->name, "offset"))
        return read_offset_node(site, entry->value, operand);
    const char *text = shape_text(loader, entry->value);
    if (text && string_equal(entry->name, "expr"))
        return read_call(site, text, operand);
    if (text && string_equal(entry->name, "utf8_bytes"))
        text = arena_format(loader->scratch, "%s.utf8_bytes", text);
    return text && leaf_fact(site, text, operand);
}

bool leaf_left_node(const Site *site, const Yaml *node, Operand *left)
{
    return node->kind == YAML_TEXT ? leaf_left_text(site, node->text, left)
                                   : read_operand_map(site, node, left);
}

static bool literal_fits(const Site *site, const Operand *left, const Value *literal)
{
    static const char *const nouns[] = {
        [SCALAR_BOOL] = "a Boolean", [SCALAR_NUMBER] = "a number", [SCALAR_TEXT] = "a String"};
    Loader *loader = site->loader;
    const Type *base = base_of(left);
    Number instant;
    if (base == loader->unknown)
        return true;
    if (scalar_of_type(base) != scalar_of_value(literal)) {
        load_error(loader, site->span, FAULT_MISMATCH, "`%s` is %s and cannot be compared with %s",
                   spelling_of(left), type_name_of(left), nouns[scalar_of_value(literal)]);
        const Fields *bare = site->scope->fields[site->scope->bare_root];
        if (literal->kind == VALUE_TEXT && bare)
            load_suggest(loader, literal->text, fields_names(loader->scratch, *bare));
        return false;
    }
    if (base->kind == TYPE_ENUM && !type_variant(base, literal->text)) {
        load_error(loader, site->span, FAULT_UNDECLARED, "`%s` is not a variant of %s",
                   literal->text, base->name);
        load_suggest(loader, literal->text, variant_names(loader->scratch, base));
        return false;
    }
    if (base->kind == TYPE_TIMESTAMP && !instant_parse(literal->text, literal->length, &instant)) {
        load_error(loader, site->span, FAULT_MISMATCH,
                   "`%s` is a Timestamp, and `%s` is not an RFC 3339 instant, a field, or one "
                   "moved by an offset such as 90s, 5m or 24h",
                   spelling_of(left), literal->text);
        return false;
    }
    return true;
}

/* Such a text is far more often a field that was meant than a text. */
static bool spells_a_fact(const Site *site, const Operand *left, const Value *literal)
{
    const Scope *scope = site->scope;
    if (literal->kind != VALUE_TEXT || scope->is_canonical || base_of(left)->kind != TYPE_STRING)
        return false;
    bool is_binder = scope_binder(scope, literal->text) != NULL;
    if (!is_binder && (!scope_has_bare(scope, literal->text) || scope->value ||
                       string_equal(literal->text, "state")))
        return false;
    load_error(site->loader, site->span, FAULT_MISMATCH,
               "`%s` is compared with the text `%s`, not with the %s of that name",
               spelling_of(left), literal->text, is_binder ? "binder" : "field");
    load_hint(site->loader, "from ess/22, an unquoted word right of an operator reads the field");
    return true;
}

static bool facts_fit(const Site *site, const Operand *left, const Operand *right)
{
    Loader *loader = site->loader;
    const Type *first = base_of(left);
    const Type *second = base_of(right);
    if (first == loader->unknown || second == loader->unknown)
        return true;
    bool fits = first == second ? first->kind != TYPE_JSON
                                : scalar_of_type(first) == scalar_of_type(second) &&
                                      scalar_of_type(first) != SCALAR_NONE;
    if (!fits) {
        load_error(loader, site->span, FAULT_MISMATCH, "`%s` is %s, and `%s` is %s",
                   spelling_of(left), type_name_of(left), spelling_of(right), type_name_of(right));
        return false;
    }
    bool is_moved = right->kind == OPERAND_OFFSET || right->kind == OPERAND_NOW;
    if (is_moved &&
        (first != second || first->kind != (right->unit ? TYPE_TIMESTAMP : TYPE_INTEGER))) {
        load_error(loader, site->span, FAULT_MISMATCH,
                   "an offset moves an Integer by a whole number or a Timestamp by s, m or h, and "
                   "here `%s` is %s and `%s` is %s",
                   spelling_of(left), type_name_of(left), spelling_of(right), type_name_of(right));
        return false;
    }
    return true;
}

static bool operator_fits(const Site *site, const Pred *pred)
{
    Loader *loader = site->loader;
    const Type *base = base_of(&pred->left);
    bool is_ordering = comparison_is_ordering(pred->comparison);
    Scalar scalar = scalar_of_type(base);
    if (is_ordering && base != loader->unknown &&
        (scalar == SCALAR_NONE || scalar == SCALAR_BOOL || base->kind == TYPE_DURATION))
        load_error(loader, site->span, FAULT_MISMATCH, "`%s` is %s, which has no order",
                   spelling_of(&pred->left), type_name_of(&pred->left));
    else if (pred->right.kind == OPERAND_NOW && !is_ordering)
        load_error(loader, site->span, FAULT_MISMATCH, "`now` takes only <, <=, > and >=");
    else if (pred->right.kind == OPERAND_NOW && !site->scope->has_now)
        load_error(loader, site->span, FAULT_MISMATCH, "`now` cannot be read here");
    else
        return true;
    return false;
}

static const Pred *compare(const Site *site, Operand left, Comparison comparison, Operand right)
{
    Pred pred = {.kind = PRED_COMPARE, .left = left, .comparison = comparison, .right = right};
    if (right.kind == OPERAND_LITERAL) {
        if (!literal_fits(site, &left, right.literal) ||
            (!comparison_is_ordering(comparison) && spells_a_fact(site, &left, right.literal)))
            return NULL;
    } else if (!facts_fit(site, &left, &right)) {
        return NULL;
    }
    pred.compares_instants = base_of(&left)->kind == TYPE_TIMESTAMP && right.kind == OPERAND_PATH &&
                             base_of(&right)->kind == TYPE_TIMESTAMP &&
                             site->loader->spec->format >= FORMAT_OF_BARE_FIELDS;
    return operator_fits(site, &pred) ? leaf_keep(site, pred) : NULL;
}

const Pred *leaf_compare_text(const Site *site, Operand left, Comparison comparison,
                              const char *right)
{
    Operand operand;
    if (!read_right_text(site, &left, right, &operand))
        return NULL;
    return compare(site, left, comparison, operand);
}

static const Pred *compare_literal(const Site *site, Operand left, Comparison comparison,
                                   const Yaml *node)
{
    Operand right = {.kind = OPERAND_LITERAL, .literal = literal_of_node(site, &left, node)};
    return right.literal ? compare(site, left, comparison, right) : NULL;
}

const Pred *leaf_compare_node(const Site *site, Operand left, Comparison comparison,
                              const Yaml *right)
{
    Operand operand;
    if (right->kind == YAML_TEXT)
        return leaf_compare_text(site, left, comparison,
                                 leaf_trim(site, right->text, right->length));
    if (right->kind != YAML_MAP)
        return compare_literal(site, left, comparison, right);
    return read_operand_map(site, right, &operand) ? compare(site, left, comparison, operand)
                                                   : NULL;
}

const Pred *leaf_equals_literal(const Site *site, Operand left, const Yaml *value)
{
    return compare_literal(site, left, CMP_EQ, value);
}

static bool spells_a_parameter(const Site *site, const Yaml *node)
{
    if (node->kind != YAML_TEXT || site->scope->is_canonical ||
        !(string_starts_with(node->text, "param.") || string_starts_with(node->text, "input.")) ||
        !load_path_if_any(site->loader, site->scope, node->text))
        return false;
    load_error(site->loader, node->span, FAULT_MISMATCH,
               "membership takes literals, so `%s` would be read as text", node->text);
    load_hint(site->loader, "compare with ==, or search a list with exists: {in, as, that}");
    return true;
}

const Pred *leaf_membership(const Site *site, PredKind kind, Operand left, const Yaml *values)
{
    Pred pred = {.kind = kind, .left = left};
    Nodes nodes = shape_one_or_many(site->loader, values);
    EACH (node, nodes) {
        Site element = {site->loader, site->scope, (*node)->span};
        const Value *value = literal_of_node(&element, &left, *node);
        if (value && !spells_a_parameter(site, *node) && literal_fits(&element, &left, value))
            PUSH(site->loader->arena, pred.values, value);
    }
    return pred.values.count == nodes.count ? leaf_keep(site, pred) : NULL;
}

const Pred *leaf_truthy(const Site *site, Operand fact)
{
    const Type *base = base_of(&fact);
    if (base == site->loader->unknown || scalar_of_type(base) != SCALAR_NONE)
        return leaf_keep(site, (Pred){.kind = PRED_TRUTHY, .left = fact});
    load_error(site->loader, site->span, FAULT_MISMATCH,
               "`%s` is %s, which is neither true nor false", spelling_of(&fact),
               type_name_of(&fact));
    return NULL;
}

const Pred *leaf_defined(const Site *site, Operand fact, bool is_defined)
{
    const Pred *pred = leaf_keep(site, (Pred){.kind = PRED_DEFINED, .left = fact});
    return is_defined ? pred : pred_not(site->loader->arena, pred);
}
