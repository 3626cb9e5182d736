/* The tests on text: starts_with and its kin, and the case-blind and trimmed forms. */
#include "load/leaves.h"
#include "load/shape.h"
#include "load/types.h"

typedef struct TextOperator {
    const char *name;
    TextTest test;
    bool folds_case;
} TextOperator;

/* Plain equality is a text test only inside `trimmed`. */
static const TextOperator *find_operator(const char *name, bool trims)
{
    static const TextOperator operators[] = {
        {"starts_with", TEXT_STARTS_WITH, false},
        {"ends_with", TEXT_ENDS_WITH, false},
        {"contains", TEXT_CONTAINS, false},
        {"equals_ignore_case", TEXT_EQUALS, true},
        {"in_ignore_case", TEXT_EQUALS, true},
        {"equals", TEXT_EQUALS, false},
        {"eq", TEXT_EQUALS, false},
        {"in", TEXT_EQUALS, false},
        {"any_of", TEXT_EQUALS, false},
    };
    for (const TextOperator *at = operators; at < operators + COUNT_OF(operators); at++)
        if (string_equal(at->name, name) && (trims || at->folds_case || at->test != TEXT_EQUALS))
            return at;
    return NULL;
}

bool leaf_is_text_operator(const char *name, bool trims)
{
    return find_operator(name, trims) != NULL;
}

static bool is_text(const Site *site, const Path *path)
{
    TypeKind kind = type_base(path->type)->kind;
    if (kind == TYPE_STRING || load_is_unknown(site->loader, path->type))
        return true;
    load_error(site->loader, site->span, FAULT_MISMATCH,
               "a text test needs a String, and `%s` is %s", path->text, path->type->name);
    return false;
}

static const Value *read_verbatim(const Site *site, const Yaml *node)
{
    if (node->kind == YAML_TEXT)
        return value_text_span(site->loader->arena, node->text, node->length);
    load_error(site->loader, node->span, FAULT_MISMATCH, "a text test needs text, and this is %s",
               yaml_kind_name(node->kind));
    load_hint(site->loader, "quote the literal exactly as it is written");
    return NULL;
}

static bool has_something(const Site *site, size_t size)
{
    if (!size)
        load_error(site->loader, site->span, FAULT_EMPTY, "this text test has nothing to look for");
    return size != 0;
}

static bool read_needle(const Site *site, const Yaml *node, Operand *needle)
{
    if (node->kind != YAML_MAP) {
        *needle = (Operand){.kind = OPERAND_LITERAL, .literal = read_verbatim(site, node)};
        return needle->literal && has_something(site, needle->literal->length);
    }
    const YamlEntry *entry = node->entries.items;
    if (node->entries.count != 1 || word_index(entry->name, KEYS("input", "param")) < 0 ||
        entry->value->kind != YAML_TEXT)
        return leaf_unparsable(site, "expected a text, {input: name} or {param: name}") != NULL;
    const char *path =
        arena_format(site->loader->scratch, "%s.%s", entry->name, entry->value->text);
    return leaf_fact(site, path, needle) && is_text(site, needle->path);
}

const Pred *leaf_text_test(const Site *site, Operand fact, const YamlEntry *test, bool trims)
{
    const TextOperator *found = find_operator(test->name, trims);
    Pred pred = {.kind = PRED_TEXT,
                 .left = fact,
                 .text_test = found->test,
                 .folds_case = found->folds_case,
                 .trims = trims};
    if (!is_text(site, fact.path))
        return NULL;
    if (found->test != TEXT_EQUALS)
        return read_needle(site, test->value, &pred.right) ? leaf_keep(site, pred) : NULL;
    Nodes nodes = shape_one_or_many(site->loader, test->value);
    EACH (node, nodes) {
        const Value *value = read_verbatim(site, *node);
        if (!value)
            return NULL;
        PUSH(site->loader->arena, pred.values, value);
    }
    return has_something(site, nodes.count) ? leaf_keep(site, pred) : NULL;
}
