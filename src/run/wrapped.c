/* The `value_invariants` expectation: a type's invariants wherever it occurs inside one field. */
#include "model/conform.h"
#include "run/runner.h"

static void descend(Arena *arena, const Value *segment, const Value *value, const char *tag,
                    Values *found)
{
    const char *operation = text_at(segment, "op");
    const Value *inner = value;
    if (string_equal(operation, "element") && value->kind == VALUE_LIST) {
        EACH (item, value->list)
            PUSH(arena, *found, *item);
        return;
    }
    if (string_equal(operation, "map_value") && value->kind == VALUE_OBJECT) {
        EACH (member, value->object)
            PUSH(arena, *found, member->value);
        return;
    }
    if (string_equal(operation, "field"))
        inner = text_at(segment, "name") ? value_get(value, text_at(segment, "name")) : NULL;
    else if (string_equal(operation, "variant"))
        inner = tag && string_equal(text_at(value, tag), text_at(segment, "label"))
                    ? value_get(value, union_content_key(tag))
                    : NULL;
    if (!value_is_absent(inner))
        PUSH(arena, *found, inner);
}

/* The tag of a declared union that has this label and that the value carries. */
static const char *tag_of(const Value *declarations, const Value *segment, const Value *value)
{
    const char *label = text_at(segment, "label");
    if (label && declarations->kind == VALUE_OBJECT)
        EACH (declared, declarations->object) {
            const char *tag = text_at(declared->value, "tag");
            if (tag && value_get(value, tag) &&
                value_get(value_get(declared->value, "variants"), label))
                return tag;
        }
    return NULL;
}

static Values occurrences(Arena *arena, const Value *claim, const Value *row)
{
    Values values = {0};
    const Value *root = value_get(row, text_at(value_get(claim, "root"), "name"));
    if (!value_is_absent(root))
        PUSH(arena, values, root);
    Values path = list_at(value_get(claim, "position"), "path");
    EACH (segment, path) {
        Values inner = {0};
        EACH (value, values)
            descend(arena, *segment, *value,
                    tag_of(value_get(claim, "declarations"), *segment, *value), &inner);
        values = inner;
    }
    return values;
}

static Truth meets(Run *run, const Value *type, Preds invariants, const Value *value)
{
    const char *prefix = text_at(type, "prefix");
    const char *alphabet = text_at(type, "alphabet");
    if (value->kind == VALUE_TEXT &&
        ((prefix && !string_starts_with(value->text, prefix)) ||
         (alphabet && !alphabet_admits(alphabet, value->text, value->length))))
        return TRUTH_FALSE;
    const char *name = string_equal(text_at(type, "kind"), "newtype") ? "value" : NULL;
    Truth truth = TRUTH_TRUE;
    EACH (invariant, invariants)
        truth =
            truth_and(truth, *invariant ? test_named(run, *invariant, name, value) : TRUTH_UNKNOWN);
    return truth;
}

static const Value *root_contract(Arena *arena, const Value *claim)
{
    Values fields = {0};
    PUSH(arena, fields, value_get(claim, "root"));
    Members contract = {0};
    members_add(arena, &contract, "fields", value_list(arena, fields));
    members_add(arena, &contract, "declarations", value_get(claim, "declarations"));
    return value_object(arena, contract);
}

Judgement judge_wrapped(Run *run, const Value *claim, const Value *witness, Values rows)
{
    const Value *selector = value_get(value_get(claim, "witness"), "selector");
    if (!string_equal(text_at(value_get(claim, "position"), "kind"), "site") ||
        (selector && !witness->object.count)) {
        check_unsupported(run, "specmut does not judge `value_invariants` at a recursive position "
                               "or for an `identity_query`");
        return (Judgement){.truth = TRUTH_TRUE};
    }
    const Value *name = value_get(claim, "value");
    const Value *type = value_get(value_get(claim, "declarations"), name->text);
    const Value *contract = root_contract(run->arena, claim);
    Preds invariants = {0};
    Values stated = list_at(type, "invariants");
    EACH (invariant, stated)
        PUSH(run->arena, invariants, run_predicate(run, value_get(*invariant, "predicate")));

    Truth truth = TRUTH_TRUE;
    bool is_witnessed = false;
    EACH (row, rows) {
        if (contract_misfit(contract, *row, false))
            return (Judgement){TRUTH_FALSE, "has a field that is not of its declared type", name};
        Values values = occurrences(run->arena, claim, *row);
        EACH (value, values)
            truth = truth_and(truth, meets(run, type, invariants, *value));
        is_witnessed = is_witnessed || (values.count && !fields_mismatch(witness, *row));
    }
    if (truth == TRUTH_UNKNOWN)
        return (Judgement){truth, "holds a value of which an invariant cannot be decided", name};
    if (truth == TRUTH_FALSE)
        return (Judgement){truth, "holds a value that breaks an invariant of its type", name};
    return (Judgement){is_witnessed ? TRUTH_TRUE : TRUTH_FALSE, "holds no value of the type", name};
}
