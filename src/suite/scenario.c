/* Scenarios' identity and order. */
#include "suite/suite.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(Name name)
{
    return name ? name_hash(name) : 0;
}

static void hash_expectation(Hash *hash, const Expectation *expectation)
{
    hash_word(hash, expectation->kind | (expectation->fields ? 1U << 8 : 0) |
                        (uint64_t)expectation->order.count << 16);
    if (expectation->fields)
        value_hash(hash, expectation->fields);
    if (expectation->document)
        value_hash(hash, expectation->document);
    if (expectation->kind == EXPECT_COUNTS)
        hash_pair(hash, (uint64_t)expectation->at_least, (uint64_t)expectation->at_most);
    if (expectation->kind == EXPECT_AT)
        hash_word(hash, (uint64_t)expectation->position);
    EACH (key, expectation->order)
        hash_pair(hash, hash_of(key->name), key->descends);
}

/* Each member that is there sets a bit of the first word, so that an absent one costs nothing. */
static uint64_t layout_of(const Step *step)
{
    return (uint64_t)step->names.count << 32 | step->kind << 10 | step->flag << 9 |
           !step->qualifier << 8 | !step->entity << 7 | !step->values << 6 | !step->extra << 5 |
           !step->detail << 4 | !step->instance << 3 | !step->shape << 2 | !step->expectation << 1 |
           !step->number;
}

void step_hash(Hash *hash, const Step *step)
{
    hash_pair(hash, layout_of(step), hash_of(step->subject));
    if (step->qualifier || step->entity)
        hash_pair(hash, hash_of(step->qualifier), hash_of(step->entity));
    if (step->values)
        value_hash(hash, step->values);
    if (step->extra)
        value_hash(hash, step->extra);
    if (step->detail)
        value_hash(hash, step->detail);
    if (step->instance)
        hash_string(hash, step->instance);
    if (step->shape)
        hash_hash(hash, step->shape->hash);
    if (step->expectation)
        hash_expectation(hash, step->expectation);
    if (step->number)
        hash_word(hash, (uint64_t)step->number);
    EACH (name, step->names)
        hash_word(hash, name_hash(*name));
}

void scenario_seal(Scenario *scenario)
{
    Hash hash = {0};
    hash_word(&hash, scenario->steps.count);
    /* Each step starts afresh, so that the processor can work on several at once. */
    EACH (step, scenario->steps) {
        Hash own = {0};
        step_hash(&own, step);
        hash_hash(&hash, own);
    }
    if (scenario->one_time_response)
        value_hash(&hash, scenario->one_time_response);
    scenario->content = hash;
}

static int compare_scenarios(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp((*(const Scenario *const *)left)->id, (*(const Scenario *const *)right)->id);
}

void scenarios_sort(Scenarios *scenarios)
{
    SORT(*scenarios, compare_scenarios, NULL);
}

const Scenario *scenarios_find(Scenarios scenarios, const char *id)
{
    uint32_t low = 0;
    uint32_t high = scenarios.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(id, scenarios.items[middle]->id);
        if (order == 0)
            return scenarios.items[middle];
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static int compare_with_name(const void *name, const void *item)
{
    return strcmp(name, *(const Name *)item);
}

bool names_contain_sorted(Names names, const char *name)
{
    return names.count &&
           bsearch(name, (const void *)names.items, names.count, sizeof(Name), compare_with_name);
}

static int compare_optional(const char *left, const char *right)
{
    if (!left || !right)
        return (left != NULL) - (right != NULL);
    return strcmp(left, right);
}

int refusal_compare(const Refusal *left, const Refusal *right)
{
    int order = compare_optional(left->code, right->code);
    if (order == 0)
        order = compare_optional(left->scenario, right->scenario);
    return order ? order : compare_optional(left->subject, right->subject);
}

static int compare_refusals(const void *left, const void *right, void *context)
{
    (void)context;
    return refusal_compare(left, right);
}

void refusals_sort(Refusals *refusals)
{
    SORT(*refusals, compare_refusals, NULL);
}

Suite suite_with_delta(Arena *arena, const Suite *baseline, const SuiteDelta *delta)
{
    Suite suite = *baseline;
    suite.version = 0;
    suite.spec_digest = suite.contract_digest = suite.digest = NULL;
    suite.scenarios = (Scenarios){0};

    Scenarios changed = delta->changed;
    uint32_t next = 0;
    EACH (kept, baseline->scenarios) {
        bool is_replaced = false;
        for (; next < changed.count && strcmp(changed.items[next]->id, (*kept)->id) <= 0; next++) {
            is_replaced = strcmp(changed.items[next]->id, (*kept)->id) == 0;
            PUSH(arena, suite.scenarios, changed.items[next]);
        }
        if (!is_replaced && !scenarios_find(delta->removed, (*kept)->id))
            PUSH(arena, suite.scenarios, *kept);
    }
    for (; next < changed.count; next++)
        PUSH(arena, suite.scenarios, changed.items[next]);
    return suite;
}
