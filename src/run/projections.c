/* `observed_accessor` and `observed_selection`: what a binding should have taken from an event.
 * The suite carries the route as a graph of steps, each known here by the members that it has. */
#include "run/runner.h"

enum { NONE_SELECTED = -1 };

static const Value *item_at(Values items, int64_t index)
{
    return index >= 0 && index < items.count ? items.items[index] : NULL;
}

static int64_t index_of(const Value *number)
{
    int64_t index;
    return number && number->kind == VALUE_NUMBER && number_to_int64(number->number, &index)
               ? index
               : NONE_SELECTED;
}

static const Value *named_member(const Value *object, const Value *field)
{
    const char *name = text_at(field, "name");
    return name ? value_get(object, name) : NULL;
}

/* Null where the route ends early, and NULL if it cannot be followed. */
static const Value *follow(const Value *plan, const Value *value)
{
    Values nodes = list_at(plan, "nodes");
    const Value *node = item_at(nodes, index_of(value_get(plan, "start")));
    for (uint32_t taken = 0; node && taken <= nodes.count; taken++) {
        const Value *operation = value_get(node, "operation");
        const Value *next = value_get(operation, "next");
        const char *tag = text_at(operation, "tag");
        if (value_is_absent(value) || value_is_absent(value_get(node, "leaf")))
            return value_null();
        if (tag) {
            const char *label = text_at(value, tag);
            next = label ? value_get(value_get(operation, "variants"), label) : NULL;
            if (value_is_absent(next))
                return value_null();
            value = value_get(value, union_content_key(tag));
        } else if (!next) {
            return string_equal(text_at(operation, "kind"), "leaf") ? value : NULL;
        } else if (value_get(operation, "field")) {
            value = named_member(value, value_get(operation, "field"));
        }
        node = item_at(nodes, index_of(next));
    }
    return NULL;
}

static const Value *access(const Value *plan, const Value *payload)
{
    return follow(plan, named_member(payload, value_get(plan, "root")));
}

static Values selector_input(const Value *plan, const Value *selector, const Value *payload)
{
    const Value *input = item_at(list_at(plan, "inputs"), index_of(value_get(selector, "input")));
    const Value *source = value_get(input, "source");
    const Value *list = value_get(source, "plan")
                            ? access(value_get(source, "plan"), payload)
                            : named_member(payload, value_get(source, "field"));
    return list && list->kind == VALUE_LIST ? list->list : (Values){0};
}

typedef LIST(int64_t) Picks;

static int64_t earlier_pick(Picks picks, const Value *selector)
{
    int64_t index = index_of(selector);
    return index >= 0 && index < picks.count ? picks.items[index] : NONE_SELECTED;
}

/* False if the selector cannot be understood. */
static bool pick(Run *run, const Value *operation, Values items, Picks picks, int64_t *picked)
{
    *picked = NONE_SELECTED;
    Values alternatives = list_at(operation, "selections");
    for (uint32_t i = 0; i < alternatives.count && *picked == NONE_SELECTED; i++)
        *picked = earlier_pick(picks, alternatives.items[i]);
    if (alternatives.count)
        return true;
    const Pred *predicate = run_predicate(run, value_get(operation, "predicate"));
    Values excluding = list_at(operation, "excluding");
    for (uint32_t i = 0; predicate && i < items.count && *picked == NONE_SELECTED; i++) {
        bool is_taken = false;
        EACH (other, excluding)
            is_taken = is_taken || earlier_pick(picks, *other) == i;
        if (!is_taken && test_named(run, predicate, "item", items.items[i]) == TRUTH_TRUE)
            *picked = i;
    }
    return predicate;
}

static const Value *select_item(Run *run, const Value *selection, const Value *payload)
{
    const Value *plan = value_get(selection, "plan");
    Values selectors = list_at(plan, "selectors");
    Picks picks = {0};
    EACH (selector, selectors) {
        Values items = selector_input(plan, *selector, payload);
        int64_t picked;
        if (!pick(run, value_get(*selector, "operation"), items, picks, &picked))
            return NULL;
        if (picks.count == index_of(value_get(selection, "selector")))
            return follow(value_get(value_get(selection, "projection"), "projection"),
                          item_at(items, picked));
        PUSH(run->arena, picks, picked);
    }
    return NULL;
}

const Value *run_project(Run *run, const Value *form, const Value *payload)
{
    const Value *accessor = value_get(form, "accessor");
    const Value *value = accessor ? access(value_get(accessor, "plan"), payload)
                                  : select_item(run, value_get(form, "selection"), payload);
    if (!value)
        check_unsupported(run, "specmut cannot follow this `%s`", text_at(form, "kind"));
    return value;
}
