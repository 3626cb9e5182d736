/* Sends several requests at once, to a target that takes them so. The steps then run as ever, and
 * find their answers waiting. So a request goes ahead only if no answer before it can change it,
 * and if it will be the next one unless the scenario stops. */
#include "run/runner.h"

enum { MOST_AHEAD = 64 };

typedef struct Batch {
    Run *run;
    Forthcomings requests;
    Strings captured; /* instances that an answer in the batch will bind */
    bool has_command;
} Batch;

static bool is_known(const Batch *batch, const Value *value)
{
    if (!value || value->is_plain)
        return true;
    if (value->kind == VALUE_REFERENCE)
        return value->reference->kind == REFERENCE_INSTANCE &&
               map_get_string(&batch->run->instances, value->reference->name) &&
               !strings_contain(batch->captured, value->reference->name);
    if (value->kind == VALUE_LIST)
        EACH (item, value->list)
            if (!is_known(batch, *item))
                return false;
    if (value->kind == VALUE_OBJECT)
        EACH (member, value->object)
            if (!is_known(batch, member->value))
                return false;
    return true;
}

static void add_request(Batch *batch, uint32_t index, Forthcoming request)
{
    request.is_watched = denial_after(batch->run->scenario->steps, index) != NULL;
    PUSH(batch->run->arena, batch->requests, request);
}

static bool add_command(Batch *batch, uint32_t index, const Step *step)
{
    if (!is_known(batch, step->values) || !is_known(batch, step->extra))
        return false;
    add_request(batch, index, (Forthcoming){.command = command_call(batch->run, step)});
    batch->has_command = true;
    return true;
}

/* A read may be asked again, or wait for a command's token, unless the target is settled. */
static bool add_read(Batch *batch, uint32_t index, const Step *step)
{
    Run *run = batch->run;
    bool is_current = step->kind == STEP_EVENTUALLY_VIEW || batch->has_command;
    if ((is_current && run->target->settles_after != 1) || run->reader != READER_DEFAULT ||
        !is_known(batch, step->values))
        return false;
    add_request(batch, index, (Forthcoming){.view = view_call(run, step, is_current)});
    return true;
}

static bool asks_nothing(StepKind kind)
{
    static const bool kinds[STEP_UNKNOWN + 1] = {
        [STEP_EXPECT_OUTCOME] = true,
        [STEP_EXPECT_ERROR] = true,
        [STEP_EXPECT_NO_ERROR] = true,
        [STEP_EXPECT_EVENT] = true,
        [STEP_EXPECT_NO_EVENT] = true,
        [STEP_EXPECT_NO_EVENTS] = true,
        [STEP_EXPECT_NO_OTHER_EVENT] = true,
        [STEP_CAPTURE_INSTANCE] = true,
        [STEP_EXPECT_NOT_GRANTED] = true,
        [STEP_EXPECT_VIEW] = true,
        [STEP_SNAPSHOT_SUBJECT] = true,
        [STEP_EXPECT_SUBJECT_UNCHANGED] = true,
        [STEP_SNAPSHOT_COMPLETE_SUBJECT] = true,
        [STEP_EXPECT_COMPLETE_SUBJECT_UNCHANGED] = true,
        [STEP_EXPECT_SUBJECT_ABSENT] = true,
        [STEP_SNAPSHOT_VIEW] = true,
        [STEP_EXPECT_VIEW_UNCHANGED] = true,
    };
    return kinds[kind];
}

/* False if the batch must end before this step. */
static bool add_step(Batch *batch, uint32_t index)
{
    const Step *step = &batch->run->scenario->steps.items[index];
    if (step->kind == STEP_EXECUTE_COMMAND)
        return add_command(batch, index, step);
    if (step->kind == STEP_QUERY_VIEW || step->kind == STEP_EVENTUALLY_VIEW)
        return add_read(batch, index, step);
    if (step->kind == STEP_CAPTURE_INSTANCE)
        PUSH(batch->run->arena, batch->captured, step->instance);
    return asks_nothing(step->kind);
}

void run_send_ahead(Run *run)
{
    Steps steps = run->scenario->steps;
    if (run->index < run->planned_until || asks_nothing(steps.items[run->index].kind))
        return;
    uint32_t foreseen = run->options->foreseen_steps;
    uint32_t last = run->index < foreseen && foreseen < steps.count ? foreseen : steps.count;
    Batch batch = {.run = run};
    uint32_t end = run->index;
    while (end < last && batch.requests.count < MOST_AHEAD && add_step(&batch, end))
        end++;
    run->planned_until = end;
    if (batch.requests.count < 2)
        return;
    run->has_sent_ahead = true;
    run->target->ops->send_ahead(run->target, batch.requests);
}
