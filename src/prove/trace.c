/* Finds a scenario that passes on the original and fails on the mutant, and cuts it down until no
 * request can be left out. */
#include "base/json.h"
#include "prove/prover.h"
#include "run/run.h"
#include "synth/explore.h"
#include "target/interpreted.h"

#include <ctype.h>

enum { LEAD_LIMIT = 8, NAME_LIMIT = 120 };

typedef struct Tracer {
    Arena *arena;
    const Model *original;
    const Model *mutant;
    RunOptions options;
} Tracer;

static ScenarioResult run_steps(const Tracer *tracer, const Model *model, Choices choices,
                                Steps steps)
{
    ArenaMark mark = arena_mark(tracer->arena);
    Scenario scenario = {.id = "trace", .steps = steps};
    ScenarioResult result =
        run_scenario(tracer->arena, interpreted_open(tracer->arena, model, choices), &scenario,
                     &tracer->options);
    if (!tracer->options.explains)
        arena_rewind(tracer->arena, mark);
    return result;
}

/* If the steps tell the two apart, cuts them after the one that does. */
static bool tell_apart(const Tracer *tracer, Steps *steps)
{
    if (steps->count == 0)
        return false;
    ScenarioResult result = run_steps(tracer, tracer->mutant, CHOICES_USUAL, *steps);
    Steps cut = {steps->items, result.step + 1, result.step + 1};
    if (result.status != STATUS_FAILED ||
        run_steps(tracer, tracer->original, CHOICES_USUAL, cut).status != STATUS_PASSED ||
        run_steps(tracer, tracer->original, CHOICES_CONTRARY, cut).status != STATUS_PASSED)
        return false;
    *steps = cut;
    return true;
}

static bool is_request(const Step *step)
{
    return step->kind == STEP_EXECUTE_COMMAND || step->kind == STEP_AWAIT_OUTCOME ||
           step->kind == STEP_ESTABLISH_ENTITY || step->kind == STEP_DELIVER_EVENT;
}

static bool prepares_request(const Step *step)
{
    return step->kind == STEP_CONFIGURE_EXTERNAL_OUTCOME || step->kind == STEP_HOLD_NOW;
}

static uint32_t count_requests(Steps steps)
{
    uint32_t count = 0;
    EACH (step, steps)
        count += is_request(step);
    return count;
}

static bool try_without(const Tracer *tracer, Steps *steps, uint32_t start, uint32_t end)
{
    Steps fewer = {NEW_ARRAY(tracer->arena, Step, steps->count), 0, steps->count};
    for (uint32_t i = 0; i < steps->count; i++)
        if (i < start || i >= end)
            fewer.items[fewer.count++] = steps->items[i];
    if (!tell_apart(tracer, &fewer))
        return false;
    *steps = fewer;
    return true;
}

/* What a request cannot do without: the claim of its outcome, and the capture of its identity. */
static bool goes_with_request(const Step *step)
{
    return step->kind == STEP_EXPECT_OUTCOME || step->kind == STEP_CAPTURE_INSTANCE ||
           step->kind == STEP_EXPECT_NOT_GRANTED;
}

static void drop_claims(const Tracer *tracer, Steps *steps)
{
    Steps kept = {0};
    uint32_t last_read = steps->count;
    for (uint32_t i = 0; i < steps->count; i++)
        if (steps->items[i].kind == STEP_QUERY_VIEW)
            last_read = i;
    bool ends_on_view = steps->items[steps->count - 1].kind == STEP_EXPECT_VIEW;
    for (uint32_t i = 0; i < steps->count; i++) {
        const Step *step = &steps->items[i];
        if (is_request(step) || prepares_request(step) || goes_with_request(step) ||
            i + 1 == steps->count || (ends_on_view && i == last_read) ||
            step->kind == STEP_RESOLVE_FIXTURES)
            PUSH(tracer->arena, kept, *step);
    }
    if (tell_apart(tracer, &kept))
        *steps = kept;
}

/* A claim of a whole row or a count may rest on requests that the difference does not need. */
static void narrow_last_claim(const Tracer *tracer, Steps *steps)
{
    const Expectation *whole = steps->items[steps->count - 1].expectation;
    if (!whole || whole->kind != EXPECT_CONTAINS)
        return;
    for (uint32_t i = whole->fields->object.count; i-- > 1;) {
        Steps narrower = *steps;
        UNSHARE(tracer->arena, narrower);
        Step *last = &narrower.items[narrower.count - 1];
        if (!last->expectation || last->expectation->kind != EXPECT_CONTAINS ||
            i >= last->expectation->fields->object.count)
            return;
        Members fields = last->expectation->fields->object;
        UNSHARE(tracer->arena, fields);
        fields.items[i] = fields.items[--fields.count];
        Expectation *fewer = CLONE(tracer->arena, Expectation, last->expectation);
        fewer->fields = value_object(tracer->arena, fields);
        last->expectation = fewer;
        if (tell_apart(tracer, &narrower))
            *steps = narrower;
    }
}

static bool drop_a_request(const Tracer *tracer, Steps *steps, uint32_t *budget)
{
    bool has_dropped = false;
    for (uint32_t i = steps->count; i-- > 0 && *budget > 0;) {
        if (i >= steps->count || !is_request(&steps->items[i]))
            continue;
        uint32_t start = i;
        uint32_t end = i + 1;
        while (start > 0 && prepares_request(&steps->items[start - 1]))
            start--;
        while (end + 1 < steps->count && goes_with_request(&steps->items[end]))
            end++;
        *budget -= *budget < steps->count ? *budget : steps->count;
        has_dropped |= try_without(tracer, steps, start, end);
    }
    return has_dropped;
}

static Steps shrink(const Tracer *tracer, Steps steps)
{
    enum { STEP_BUDGET = 200000 };
    uint32_t budget = STEP_BUDGET;
    drop_claims(tracer, &steps);
    narrow_last_claim(tracer, &steps);
    while (drop_a_request(tracer, &steps, &budget))
        continue;
    return steps;
}

static Steps shortest_of(const Tracer *tracer, Scenarios leads)
{
    Steps best = {0};
    unsigned tried = 0;
    EACH (lead, leads) {
        Steps steps = (*lead)->steps;
        if (tried == LEAD_LIMIT || !tell_apart(tracer, &steps))
            continue;
        tried++;
        steps = shrink(tracer, steps);
        if (best.count == 0 || count_requests(steps) < count_requests(best))
            best = steps;
    }
    return best;
}

/* The mutant's id, in the letters that an authored scenario's name may have. */
static const char *scenario_name(Arena *arena, const char *id)
{
    Text name = {.arena = arena};
    bool needs_hyphen = false;
    for (const char *cursor = id; *cursor && name.length < NAME_LIMIT; cursor++) {
        unsigned char character = (unsigned char)*cursor;
        if (isalnum(character) &&
            (needs_hyphen || (isupper(character) && islower((unsigned char)cursor[-1]))))
            text_add_char(&name, '-');
        if (isalnum(character))
            text_add_char(&name, (char)tolower(character));
        needs_hyphen = !isalnum(character);
    }
    /* Two ids may differ only in what was just dropped. */
    Hash hash = {0};
    hash_string(&hash, id);
    text_format(&name, "-%04x", (unsigned)(hash.low & 0xFFFF));
    return text_string(&name);
}

static const Value *readable(Arena *arena, const Value *value)
{
    if (value->kind == VALUE_REFERENCE) {
        const Reference *reference = value->reference;
        return value_text(arena,
                          reference->kind == REFERENCE_NOW_OFFSET
                              ? arena_format(arena, "<now%+llds>", (long long)reference->seconds)
                              : arena_format(arena, "<%s>", reference->name));
    }
    if (value->is_plain)
        return value;
    if (value->kind == VALUE_LIST) {
        Values items = value->list;
        UNSHARE(arena, items);
        EACH (item, items)
            *item = readable(arena, *item);
        return value_list(arena, items);
    }
    Members members = value->object;
    UNSHARE(arena, members);
    EACH (member, members)
        member->value = readable(arena, member->value);
    return value_object(arena, members);
}

static Strings describe_requests(Arena *arena, Steps steps)
{
    Strings lines = {0};
    EACH (step, steps) {
        bool is_read = step->kind == STEP_QUERY_VIEW || step->kind == STEP_EVENTUALLY_VIEW;
        if (step->kind == STEP_CONFIGURE_EXTERNAL_OUTCOME)
            PUSH(arena, lines, arena_format(arena, "force %s/%s", step->subject, step->qualifier));
        if (!is_request(step) && !is_read)
            continue;
        Text line = {.arena = arena};
        text_format(&line, "%s %s",
                    is_read                               ? "read"
                    : step->kind == STEP_ESTABLISH_ENTITY ? "establish"
                                                          : "send",
                    step->subject);
        if (step->values)
            text_format(&line, " %s", json_compact(arena, readable(arena, step->values)));
        if (step->kind == STEP_EXECUTE_COMMAND && step->qualifier)
            text_format(&line, " as %s", step->qualifier);
        PUSH(arena, lines, text_string(&line));
    }
    return lines;
}

static const Domain *domain_of(const Site *site)
{
    return site->domain ? site->domain : site->binding->command->domain;
}

Trace prove_trace(Arena *arena, const Prover *prover, const Site *site, Scenarios leads)
{
    Model mutant = {prover->model.spec, site->patch, NULL};
    Tracer tracer = {arena,
                     &prover->model,
                     &mutant,
                     {.events = prover->event_names, .stops_at_first_failure = true}};
    Steps steps = shortest_of(&tracer, leads);
    if (steps.count == 0)
        steps = shortest_of(&tracer,
                            synth_explore(arena, prover->catalog, &prover->model, site->patch));
    if (steps.count == 0)
        return (Trace){.hit_limit = true};
    Scenario *scenario = NEW(arena, Scenario);
    scenario->id = arena_format(arena, "%s/authored/%s", domain_of(site)->name,
                                scenario_name(arena, site->id));
    scenario->purpose = arena_format(arena, "Fails on the mutant %s", site->id);
    scenario->steps = steps;
    scenario->is_authored = true;
    scenario_seal(scenario);
    tracer.options.explains = true;
    ScenarioResult result = run_steps(&tracer, &mutant, CHOICES_USUAL, steps);
    return (Trace){scenario, describe_requests(arena, steps), result.expected,
                   result.actual ? result.actual : result.message, false};
}
