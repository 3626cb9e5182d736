/* The grammar of predicates, in the compact and the structured spelling. */
#include "load/leaves.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

enum { DEPTH_LIMIT = 32 };

static const Pred *read_node(Loader *loader, const Scope *scope, const Yaml *node, unsigned depth);

const Pred *leaf_placed(const Site *site, const Pred *pred, const Yaml *node)
{
    if (!pred)
        return NULL;
    /* The constants are shared. Every other node was made for this predicate just now. */
    bool is_constant = pred->kind == PRED_ALWAYS || pred->kind == PRED_NEVER;
    Pred *placed = is_constant ? CLONE(site->loader->arena, Pred, pred) : (Pred *)pred;
    placed->span = site->span;
    placed->node = node;
    if (placed->kind == PRED_NOT && !placed->children.items[0]->node)
        leaf_placed(site, placed->children.items[0], node);
    return placed;
}

static const Pred *negated(const Site *site, const Pred *pred)
{
    return pred ? pred_not(site->loader->arena, pred) : NULL;
}

/* `children` holds NULL for each one that was refused. */
static const Pred *joined(const Site *site, PredKind kind, Preds children)
{
    EACH (child, children)
        if (!*child)
            return NULL;
    return pred_connective(site->loader->arena, kind, children);
}

static int comparison_named(const char *name)
{
    static const char *const spellings[][4] = {
        [CMP_EQ] = {"==", "eq", "equals"},
        [CMP_NE] = {"!=", "ne", "not_equals"},
        [CMP_LT] = {"<", "lt"},
        [CMP_LE] = {"<=", "lte", "le"},
        [CMP_GT] = {">", "gt"},
        [CMP_GE] = {">=", "gte", "ge"},
    };
    for (int i = 0; i < (int)COUNT_OF(spellings); i++)
        if (word_index(name, spellings[i]) >= 0)
            return i;
    return -1;
}

/* The closing quote of the string that opens here, or NULL. */
static const char *closing_quote(const char *open)
{
    for (const char *at = open + 1; *at; at++) {
        if (*at == *open)
            return at;
        if (*at == '\\' && at[1])
            at++;
    }
    return NULL;
}

static const char *find_operator(const char *text, size_t *length)
{
    for (const char *at = text; at && *at; at++) {
        *length = at[1] == '=' ? 2 : 1;
        if (*at == '<' || *at == '>' || ((*at == '=' || *at == '!') && *length == 2))
            return at;
        if ((*at == '"' || *at == '\'') && !(at = closing_quote(at)))
            break;
    }
    return NULL;
}

static const char *problem_of_right_side(const char *right)
{
    if (!*right)
        return "nothing follows the operator";
    if (*right == '"' || *right == '\'') {
        const char *close = closing_quote(right);
        if (!close)
            return "a quote is not closed";
        return close[1] ? "something follows the closing quote" : NULL;
    }
    for (const char *word = right; *word; word += strspn(word, " \t\n")) {
        size_t length = strcspn(word, " \t\n");
        if (length == 2 && (string_starts_with(word, "&&") || string_starts_with(word, "||")))
            return "there is no && or ||; write all: [...] or any: [...]";
        word += length;
    }
    return NULL;
}

static const Pred *read_comparison(const Site *site, const char *text, const char *symbol,
                                   size_t length)
{
    const char *fact = leaf_trim(site, text, (size_t)(symbol - text));
    const char *right = leaf_trim(site, symbol + length, strlen(symbol + length));
    const char *problem = problem_of_right_side(right);
    if (problem)
        return leaf_unparsable(site, problem);
    if (leaf_is_null_spelling(right) || leaf_is_null_spelling(fact))
        return leaf_null_comparison(site, leaf_is_null_spelling(right) ? fact : right);
    Operand left;
    int comparison = comparison_named(leaf_trim(site, symbol, length));
    if (!leaf_left_text(site, fact, &left))
        return NULL;
    return leaf_compare_text(site, left, (Comparison)comparison, right);
}

/* What lies between the parentheses of `name(...)`, or NULL. */
static const char *argument_of(const Site *site, const char *text, const char *name)
{
    if (!string_starts_with(text, name) || !string_ends_with(text, ")"))
        return NULL;
    const char *open = text + strlen(name);
    open += strspn(open, " \t");
    return *open == '(' ? leaf_trim(site, open + 1, strlen(open) - 2) : NULL;
}

static const Pred *too_deep(const Site *site)
{
    return leaf_unparsable(
        site, arena_format(site->loader->scratch, "it nests more than %d deep", DEPTH_LIMIT));
}

static const Pred *read_compact(const Site *site, const char *written, unsigned depth)
{
    const char *text = leaf_trim(site, written, strlen(written));
    Operand fact;
    if (depth > DEPTH_LIMIT)
        return too_deep(site);
    int constant = word_index(text, KEYS("always", "true", "never", "false"));
    if (constant >= 0)
        return pred_constant(constant < 2);
    if (string_starts_with(text, "not "))
        return negated(site, read_compact(site, text + strlen("not "), depth + 1));
    for (const char *const *name = KEYS("defined", "exists", "missing"); *name; name++) {
        const char *argument = argument_of(site, text, *name);
        if (argument)
            return leaf_fact(site, argument, &fact)
                       ? leaf_defined(site, fact, !string_equal(*name, "missing"))
                       : NULL;
    }
    size_t length = 0;
    const char *symbol = find_operator(text, &length);
    if (symbol)
        return read_comparison(site, text, symbol, length);
    if (!is_path_spelling(text))
        return leaf_unparsable(site, "write one comparison, a path, defined(path), or one of "
                                     "those after `not`; all, any and in are mapping keys");
    return leaf_fact(site, text, &fact) ? leaf_truthy(site, fact) : NULL;
}

static Entries in_key_order(Loader *loader, const Yaml *map)
{
    Entries entries = shape_entries(loader, map);
    if (entries.count > 1) {
        UNSHARE(loader->scratch, entries);
        SORT(entries, compare_leading_strings, NULL);
    }
    return entries;
}

static const Pred *unknown_operator(const Site *site, const char *name)
{
    Loader *loader = site->loader;
    leaf_unparsable(site, arena_format(loader->scratch, "`%s` is not an operator here", name));
    load_suggest(
        loader, name,
        word_list(loader->scratch,
                  KEYS("eq", "equals", "ne", "not_equals", "lt", "lte", "gt", "gte", "any_of",
                       "none_of", "not_in", "defined", "truthy", "starts_with", "ends_with",
                       "contains", "equals_ignore_case", "in_ignore_case", "trimmed")));
    return NULL;
}

static const Pred *read_operator(const Site *site, Operand fact, const YamlEntry *entry,
                                 bool trims);

static const Pred *read_operators(const Site *site, Operand fact, const Yaml *map, bool trims)
{
    Preds tests = {0};
    Entries entries = in_key_order(site->loader, map);
    EACH (entry, entries) {
        Site here = {site->loader, site->scope, span_of_entry(entry)};
        PUSH(site->loader->arena, tests,
             leaf_placed(&here, read_operator(&here, fact, entry, trims), entry->value));
    }
    return map->kind == YAML_MAP ? joined(site, PRED_ALL, tests) : NULL;
}

static const Pred *read_operator(const Site *site, Operand fact, const YamlEntry *entry, bool trims)
{
    const char *name = entry->name;
    if (leaf_is_text_operator(name, trims))
        return leaf_text_test(site, fact, entry, trims);
    if (trims)
        return unknown_operator(site, name);
    int comparison = comparison_named(name);
    if (comparison >= 0)
        return leaf_compare_node(site, fact, (Comparison)comparison, entry->value);
    if (word_index(name, KEYS("any_of", "in", "one_of")) >= 0)
        return leaf_membership(site, PRED_ANY_OF, fact, entry->value);
    if (word_index(name, KEYS("none_of", "not_in")) >= 0)
        return leaf_membership(site, PRED_NONE_OF, fact, entry->value);
    if (word_index(name, KEYS("exists", "defined")) >= 0)
        return leaf_defined(site, fact, shape_flag(site->loader, entry->value));
    if (string_equal(name, "truthy"))
        return leaf_truthy(site, fact);
    if (string_equal(name, "trimmed"))
        return read_operators(site, fact, entry->value, true);
    return unknown_operator(site, name);
}

static const Pred *read_constraint(const Site *site, const YamlEntry *entry)
{
    Operand fact;
    if (!leaf_fact(site, entry->name, &fact))
        return NULL;
    if (entry->value->kind == YAML_MAP)
        return read_operators(site, fact, entry->value, false);
    if (entry->value->kind == YAML_LIST)
        return leaf_membership(site, PRED_ANY_OF, fact, entry->value);
    return leaf_equals_literal(site, fact, entry->value);
}

/* Reads `in` and `as` into the node, and gives the binder its type. */
static bool read_binder(const Site *site, const Yaml *node, Pred *pred, Bound *bound)
{
    Loader *loader = site->loader;
    const Yaml *in = shape_need(loader, node, "in");
    pred->binder = shape_name(loader, shape_need(loader, node, "as"), NAME_SEGMENT);
    *bound = (Bound){.name = pred->binder, .outer = site->scope->binders};
    if (!in || !pred->binder)
        return false;
    if (in->kind == YAML_MAP && pred->kind != PRED_DISTINCT) {
        if (shape_map(loader, in, KEYS("entity")))
            pred->over_rows =
                load_reference(loader, DECLARATION_ENTITY, shape_need(loader, in, "entity"));
        if (pred->over_rows)
            bound->type = load_record_type(loader, pred->over_rows->name, pred->over_rows->slots);
        return pred->over_rows != NULL;
    }
    const char *text = shape_text(loader, in);
    if (!text || !leaf_fact(site, text, &pred->left))
        return false;
    const Type *type = type_base(pred->left.path->type);
    bound->type = type == loader->unknown ? type : type->of;
    if (bound->type && (type->kind != TYPE_MAP || pred->kind != PRED_DISTINCT))
        return true;
    load_error(loader, in->span, FAULT_MISMATCH, "`%s` is %s, and a List is needed here", text,
               pred->left.path->type->name);
    return false;
}

static const Pred *read_quantifier(const Site *site, PredKind kind, const Yaml *node,
                                   unsigned depth)
{
    Loader *loader = site->loader;
    Pred pred = {.kind = kind};
    Bound bound;
    if (!shape_map(loader, node, KEYS("in", "as", "that")) ||
        !read_binder(site, node, &pred, &bound))
        return NULL;
    Scope inner = *site->scope;
    inner.binders = &bound;
    const Pred *body = read_node(loader, &inner, shape_need(loader, node, "that"), depth + 1);
    PUSH(loader->arena, pred.children, body);
    return body ? leaf_keep(site, pred) : NULL;
}

static const Pred *read_distinct(const Site *site, const Yaml *node)
{
    Loader *loader = site->loader;
    Pred pred = {.kind = PRED_DISTINCT};
    Bound bound;
    if (!shape_map(loader, node, KEYS("in", "as", "by", "kind")) ||
        !read_binder(site, node, &pred, &bound))
        return NULL;
    Scope inner = *site->scope;
    inner.binders = &bound;
    const char *by = shape_text(loader, shape_get(node, "by"));
    if (by && !leaf_fact(&(Site){loader, &inner, site->span}, by, &pred.right))
        return NULL;
    pred.compares_instants = shape_is_word(shape_get(node, "kind"), "timestamp");
    const Type *key = by ? pred.right.path->type : bound.type;
    pred.compares_instants |= type_base(key)->kind == TYPE_TIMESTAMP;
    if (load_is_scalar(loader, key))
        return leaf_keep(site, pred);
    load_error(loader, site->span, FAULT_MISMATCH, "`distinct` needs a scalar key, and this is %s",
               key->name);
    load_hint(loader, "name one member with `by`");
    return NULL;
}

static const Pred *read_compare(const Site *site, const Yaml *node)
{
    Loader *loader = site->loader;
    if (!shape_map(loader, node, KEYS("left", "op", "right", "as")))
        return NULL;
    const char *name = shape_text(loader, shape_need(loader, node, "op"));
    const Yaml *right = shape_need(loader, node, "right");
    bool is_tagged = shape_choice(loader, shape_get(node, "as"), KEYS("timestamp")) == 0;
    Operand left;
    if (!name || !right || !leaf_left_node(site, shape_get(node, "left"), &left))
        return NULL;
    int comparison = comparison_named(name);
    if (comparison < 0)
        return unknown_operator(site, name);
    const Pred *pred = leaf_compare_node(site, left, (Comparison)comparison, right);
    if (!pred || !is_tagged)
        return pred;
    Pred tagged = *pred;
    tagged.compares_instants = true;
    return leaf_keep(site, tagged);
}

static const Pred *read_connective(const Site *site, PredKind kind, const Yaml *node,
                                   unsigned depth)
{
    Preds children = {0};
    Nodes nodes = shape_one_or_many(site->loader, node);
    EACH (child, nodes)
        PUSH(site->loader->arena, children,
             read_node(site->loader, site->scope, *child, depth + 1));
    return joined(site, kind, children);
}

static const Pred *read_entry(const Site *site, const YamlEntry *entry, unsigned depth)
{
    const char *key = entry->name;
    const Yaml *value = entry->value;
    if (word_index(key, KEYS("all", "and", "all_of")) >= 0)
        return read_connective(site, PRED_ALL, value, depth);
    if (word_index(key, KEYS("any", "or")) >= 0)
        return read_connective(site, PRED_ANY, value, depth);
    if (word_index(key, KEYS("none", "none_of_these")) >= 0)
        return negated(site, read_connective(site, PRED_ANY, value, depth));
    if (string_equal(key, "not"))
        return negated(site, read_node(site->loader, site->scope, value, depth + 1));
    if (word_index(key, KEYS("forall", "exists")) >= 0)
        return read_quantifier(site, key[0] == 'f' ? PRED_FORALL : PRED_EXISTS, value, depth);
    if (string_equal(key, "distinct") && shape_get(value, "as"))
        return read_distinct(site, value);
    if (string_equal(key, "window") && shape_get(value, "at"))
        return leaf_window(site, value);
    if (string_equal(key, "compare") && shape_get(value, "left"))
        return read_compare(site, value);
    return read_constraint(site, entry);
}

static const Pred *read_mapping(const Site *site, const Yaml *map, unsigned depth)
{
    Preds children = {0};
    Entries entries = in_key_order(site->loader, map);
    EACH (entry, entries) {
        Site here = {site->loader, site->scope, span_of_entry(entry)};
        PUSH(site->loader->arena, children,
             leaf_placed(&here, read_entry(&here, entry, depth), entry->value));
    }
    return joined(site, PRED_ALL, children);
}

static const Pred *read_node(Loader *loader, const Scope *scope, const Yaml *node, unsigned depth)
{
    if (!node)
        return NULL;
    Site site = {loader, scope, node->span};
    const Pred *pred = NULL;
    if (depth > DEPTH_LIMIT)
        return too_deep(&site);
    switch (node->kind) {
    case YAML_BOOL:
        pred = pred_constant(node->truth);
        break;
    case YAML_TEXT:
        pred = read_compact(&site, node->text, depth);
        break;
    case YAML_LIST:
        pred = read_connective(&site, PRED_ALL, node, depth);
        break;
    case YAML_MAP:
        pred = read_mapping(&site, node, depth);
        break;
    case YAML_NULL:
    case YAML_NUMBER:
        return leaf_unparsable(&site, "expected text, a list or a mapping");
    }
    return leaf_placed(&site, pred, node);
}

const Pred *load_predicate(Loader *loader, const Scope *scope, const Yaml *node)
{
    return read_node(loader, scope, node, 0);
}

Preds load_invariants(Loader *loader, const Scope *scope, const Yaml *list)
{
    Preds invariants = {0};
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        const Pred *pred = load_predicate(loader, scope, *node);
        if (pred)
            PUSH(loader->arena, invariants, pred);
    }
    return invariants;
}
