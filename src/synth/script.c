/* A script's beginning and end. */
#include "synth/script.h"

const Chain *chain_add(Arena *arena, const Chain *chain, const void *item)
{
    return CLONE(arena, Chain, (&(Chain){item, chain}));
}

bool chain_contains(const Chain *chain, const void *item)
{
    for (; chain; chain = chain->earlier)
        if (chain->item == item)
            return true;
    return false;
}

Interp script_interp(const Script *script)
{
    return (Interp){script->work->arena, &script->work->model, CHOICES_TRACKED};
}

Step *script_add(Script *script)
{
    Arena *scratch = script->work->scratch;
    Step *step = arena_reserve(scratch, sizeof *step);
    script->steps = chain_add(scratch, script->steps, step);
    script->step_count++;
    return step;
}

static void run_precondition(Script *script, const Precondition *precondition)
{
    Work *work = script->work;
    const Component *scope = work->options.component;
    if (scope && !component_handles(scope, precondition->command))
        return;
    Members input = precondition->input ? precondition->input->object : (Members){0};
    UNSHARE(work->arena, input);
    EACH (member, input) {
        if (member->value->kind != VALUE_REFERENCE)
            continue;
        Field *field =
            CLONE(work->scratch, Field, fields_find(precondition->command->input, member->name));
        field->fixture = name_intern(member->value->reference->name);
        member->value = script_fixture(script, field);
    }
    Request request = {.command = precondition->command,
                       .actor = precondition->actor,
                       .caller = script_caller(script, precondition->actor),
                       .input = value_object(work->arena, input)};
    Script attempt = *script;
    const Sent *sent = script_send(&attempt, &request, (Forcing){0}, false);
    if (!sent || !sent->answer.outcome || sent->answer.broken_invariant)
        return;
    script_confirm(&attempt);
    *script = attempt;
}

const Value *script_caller(const Script *script, const Actor *actor)
{
    if (!actor || actor->attributes.count == 0)
        return NULL;
    Arena *arena = script->work->arena;
    Members attributes = {0};
    EACH (attribute, actor->attributes) {
        const Value *value = work_sample(script->work, attribute, 0);
        if (value)
            PUSH(arena, attributes, (Member){attribute->name, value});
    }
    return value_object(arena, attributes);
}

Script script_begin(Work *work)
{
    Script script = {.work = work};
    EACH (precondition, work->model.spec->preconditions)
        run_precondition(&script, precondition);
    return script;
}

static Step fixture_step(const Script *script)
{
    Arena *arena = script->work->arena;
    Fields fields = {0};
    for (const Chain *link = script->fixtures; link; link = link->earlier) {
        const Field *input = link->item;
        PUSH(arena, fields, (Field){.name = input->fixture, .type = type_required(input->type)});
    }
    Members detail = {0};
    members_add(arena, &detail, "fixtures", value_object(arena, contract_of_fields(arena, fields)));
    return (Step){.kind = STEP_RESOLVE_FIXTURES, .detail = value_object(arena, detail)};
}

static bool only_asserts(const Step *step)
{
    return step->kind != STEP_HOLD_NOW && step->kind != STEP_AWAIT_OUTCOME &&
           step->kind != STEP_RESOLVE_FIXTURES && step->kind != STEP_EXECUTE_COMMAND;
}

/* From /44 a second claim of one event takes a second occurrence; before, it judges the first. */
static bool repeats_an_event(Steps kept, const Step *step)
{
    if (step->kind != STEP_EXPECT_EVENT)
        return false;
    for (uint32_t i = kept.count; i > 0 && kept.items[i - 1].kind == STEP_EXPECT_EVENT; i--)
        if (kept.items[i - 1].subject == step->subject)
            return true;
    return false;
}

/* Leaves out the claims that the version lacks. False if the scenario cannot do without. */
static bool fit_version(Work *work, Scenario *scenario)
{
    enum { REPEATED_EVENTS_VERSION = 44 };
    unsigned limit = work->options.max_version;
    Steps kept = {scenario->steps.items, 0, scenario->steps.count};
    EACH (step, scenario->steps) {
        if (step_version(step) > limit && !only_asserts(step)) {
            work_omit(work, scenario->id, "it needs a newer suite version");
            return false;
        }
        if (step_version(step) <= limit &&
            (limit >= REPEATED_EVENTS_VERSION || !repeats_an_event(kept, step)))
            kept.items[kept.count++] = *step;
    }
    if (kept.count < scenario->steps.count)
        work_omit(work, scenario->id, "some of its checks need a newer suite version");
    scenario->steps = kept;
    return true;
}

void script_finish(const Script *script, const char *id, const char *purpose, Subject about)
{
    Work *work = script->work;
    uint32_t count = script->step_count + (script->fixtures ? 1 : 0);
    Scenario *scenario = NEW(work->arena, Scenario);
    scenario->id = id;
    scenario->purpose = purpose;
    scenario->steps = (Steps){arena_reserve(work->arena, count * sizeof(Step)), count, count};
    scenario->source.items = CLONE(work->arena, Subject, &about);
    scenario->source.count = 1;
    for (const Chain *link = script->steps; link; link = link->earlier)
        scenario->steps.items[--count] = *(const Step *)link->item;
    if (script->fixtures)
        scenario->steps.items[0] = fixture_step(script);
    if (work->options.max_version && !fit_version(work, scenario))
        return;
    scenario_seal(scenario);
    PUSH(work->arena, work->output.scenarios, scenario);
}
