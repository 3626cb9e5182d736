/* Reading and scanning views. */
#include "run/runner.h"
#include "target/wire.h"

const Read *run_read(Run *run, Name view)
{
    if (run->read.view == view)
        return &run->read;
    check_broken(run, "the latest read is not of %s", view);
    return NULL;
}

ViewCall view_call(Run *run, const Step *step, bool is_current)
{
    return (ViewCall){.view = step->subject,
                      .params = run_resolve_fields(run, step->values),
                      .token = is_current ? NULL : run->token,
                      .reader = run->reader,
                      .actor = run->reader_actor,
                      .now_ms = run_now_ms(),
                      .deadline_ms = run_deadline(run)};
}

static bool prepare_call(Run *run, const Step *step, bool is_eventual, ViewCall *call)
{
    if (!is_eventual && run->lacks_token) {
        check_unsupported(run, "%s gave no consistency token, so %s cannot be read after it",
                          run->last.call.command, step->subject);
        return false;
    }
    *call = view_call(run, step, is_eventual);
    return call->params && grant_before_request(run);
}

static bool read_view(Run *run, ViewCall call)
{
    run->read = (Read){.commands_before = run->commands_sent};
    if (grant_after_request(run, "query_view", call_query(run, call, &run->read.result)))
        run->read.view = call.view;
    if (run->secrets.count)
        disclosure_check_rows(run, call.view, run->read.result.rows);
    return run->read.view;
}

static void record_judgement(Run *run, Judgement judgement)
{
    const Read *read = &run->read;
    if (judgement.truth == TRUTH_FALSE)
        check_differs(run, judgement.expected, value_list(run->arena, read->result.rows), "%s %s",
                      read->view, judgement.why);
    else if (judgement.truth == TRUTH_UNKNOWN)
        check_undecidable(run, "%s %s", read->view, judgement.why);
}

void step_query_view(Run *run, const Step *step)
{
    ViewCall call;
    if (prepare_call(run, step, false, &call))
        read_view(run, call);
}

void step_expect_view(Run *run, const Step *step)
{
    const Read *read = run_read(run, step->subject);
    const Value *fields = run_resolve_fields(run, step->expectation->fields);
    if (read && fields)
        record_judgement(run, judge_read(run, step->expectation, fields, read));
}

void step_eventually_view(Run *run, const Step *step)
{
    ViewCall call;
    const Value *fields = run_resolve_fields(run, step->expectation->fields);
    if (!fields || !prepare_call(run, step, true, &call))
        return;
    Poll poll = {0};
    Judgement judgement;
    do {
        if (!read_view(run, call))
            return;
        judgement = judge_read(run, step->expectation, fields, &run->read);
    } while (judgement.truth == TRUTH_FALSE && poll_again(run, &poll, true));
    record_judgement(run, judgement);
}

static TargetReply scan(Run *run, ViewCall call, int64_t stop_after, const Value **answer)
{
    static const char *const operations[] = {
        [READER_DEFAULT] = "scan_view",
        [READER_ANONYMOUS] = "scan_view_anonymous",
        [READER_ACTOR] = "scan_view_as",
    };
    Members request = wire_view_request(run->arena, &call);
    members_add(run->arena, &request, "stop_after", value_integer(run->arena, stop_after));
    TargetReply reply = call_other(run, operations[call.reader], request, answer);
    if (reply.status != TARGET_UNSUPPORTED || call.reader == READER_DEFAULT)
        return reply;
    call.reader = READER_DEFAULT;
    return scan(run, call, stop_after, answer);
}

static void expect_halt(Run *run, const Step *step, bool is_eventual)
{
    ViewCall call;
    if (!prepare_call(run, step, is_eventual, &call))
        return;
    Poll poll = {0};
    const Value *answer;
    do {
        if (!grant_after_request(run, "scan_view", scan(run, call, step->number, &answer)))
            return;
        if (flag_at(answer, "halted") && integer_at(answer, "produced", -1) == step->number)
            return;
    } while (is_eventual && poll_again(run, &poll, true));
    check_differs(run, NULL, answer, "a scan of %s did not halt after %lld rows", step->subject,
                  (long long)step->number);
}

void step_expect_halt(Run *run, const Step *step)
{
    expect_halt(run, step, false);
}

void step_eventually_halt(Run *run, const Step *step)
{
    expect_halt(run, step, true);
}
