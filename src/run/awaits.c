/* Commands that the system issues itself. */
#include "run/runner.h"
#include "target/wire.h"

static bool was_reached(const Value *answer)
{
    return string_equal(text_at(answer, "answer"), "reached");
}

/* With a bound the target waits and is asked once; without one it is polled. NULL if stopped. */
static const Value *await(Run *run, const Step *step, const Value *instance, const Value *compared)
{
    Arena *arena = run->arena;
    Poll poll = poll_start(run);
    Members request = {0};
    members_add_text(arena, &request, "command", step->subject);
    members_add(arena, &request, "instance", instance);
    members_add(arena, &request, "within",
                step->number ? value_integer(arena, step->number) : value_null());
    members_add(arena, &request, "deadline", value_integer(arena, poll.deadline_ms));
    members_add(arena, &request, "compared", compared);
    const Value *answer;
    do {
        if (!check_reply(run, "await_outcome", call_other(run, "await_outcome", request, &answer)))
            return NULL;
    } while (!was_reached(answer) && !step->number &&
             poll_again(run, &poll, step->kind == STEP_AWAIT_OUTCOME));
    return answer;
}

static void check_reached(Run *run, const Step *step, const Value *instance, const Value *stated,
                          const Value *answer)
{
    const char *field = fields_mismatch(stated, run->awaited);
    if (step->number && integer_at(answer, "elapsed_ms", INT64_MAX) > step->number * 1000)
        check_failed(run, "the target does not show that %s was issued within %lld s",
                     step->subject, (long long)step->number);
    else if (!value_equal(instance, field_at(run->awaited, step->qualifier)))
        check_differs(run, instance, run->awaited, "%s was issued for another `%s`", step->subject,
                      step->qualifier);
    else if (field)
        check_differs(run, stated, run->awaited, "%s was issued with another `%s`", step->subject,
                      field);
    else
        check_shape(run, step->shape, run->awaited, step->subject);
}

void step_await_outcome(Run *run, const Step *step)
{
    const Value *instance = run_resolve(run, step->extra);
    const Value *stated = run_resolve_fields(run, step->values);
    const Value *answer = instance && stated ? await(run, step, instance, stated) : NULL;
    if (!answer)
        return;
    if (!was_reached(answer)) {
        check_failed(run, "the system did not issue %s", step->subject);
        run->is_stopped = true;
    } else {
        CommandResult result = wire_read_result(run->arena, value_get(answer, "result"));
        run->awaited = value_get(answer, "input");
        run_take_result(run, &(CommandCall){.command = step->subject, .input = run->awaited},
                        &result);
        check_reached(run, step, instance, stated, answer);
    }
}

void step_expect_not_issued(Run *run, const Step *step)
{
    const Value *instance = run_resolve(run, step->extra);
    if (!instance || !log_mark(run, step))
        return;
    const Value *answer = await(run, step, instance, run_resolve_fields(run, NULL));
    if (!answer)
        return;
    if (was_reached(answer))
        check_differs(run, NULL, answer, "the system issued %s, and should not have",
                      step->subject);
    else if (integer_at(answer, "elapsed_ms", 0) < step->number * 1000)
        check_failed(run, "the target does not show that it waited %lld s for %s",
                     (long long)step->number, step->subject);
    else
        log_check_unpublished(run, step);
}
