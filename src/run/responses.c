/* The typed steps: responses, replays and fixtures. */
#include "run/runner.h"

/* `outcome` is `{command, outcome}`, or a bare name beside the claim's `command`. */
static bool check_took(Run *run, const Sent *sent, const Value *claim, const char *key)
{
    const Value *named = value_get(claim, key);
    const Value *holder = named && named->kind == VALUE_OBJECT ? named : claim;
    const char *command = text_at(holder, "command");
    const char *outcome = text_at(holder, holder == claim ? key : "outcome");
    if (!string_equal(command, sent->call.command)) {
        check_broken(run, "the claim is not about the latest command, %s", sent->call.command);
        return false;
    }
    if (!outcome || sent_took(run, sent, command, outcome))
        return true;
    check_differs(run, text_or_null(run->arena, outcome),
                  text_or_null(run->arena, sent->result.outcome), "%s did not answer `%s`", command,
                  outcome);
    return false;
}

/* The latest command, if it took the claim's outcome and its response fits the claim's type. */
static const Sent *typed_answer(Run *run, const Value *claim, const char *outcome_key)
{
    const Sent *sent = run_last(run);
    if (!sent || !check_took(run, sent, claim, outcome_key))
        return NULL;
    if (!sent->result.response && !list_at(claim, "fields").count)
        return sent;
    if (!sent->result.response) {
        check_failed(run, "%s gave no response", sent->call.command);
        return NULL;
    }
    const char *field = contract_misfit(claim, sent->result.response, true);
    if (!field)
        return sent;
    check_differs(run, value_get(claim, "fields"), sent->result.response,
                  "`%s` in the response of %s is missing, undeclared or of another type", field,
                  sent->call.command);
    return NULL;
}

void step_expect_direct_response(Run *run, const Step *step)
{
    const Value *claim = value_get(step->detail, "response");
    const Sent *sent = typed_answer(run, claim, "outcome");
    const Value *expected = value_get(claim, "expected");
    if (!sent || !expected || expected->kind != VALUE_OBJECT)
        return;
    const char *field = fields_mismatch(expected, sent->result.response);
    if (field)
        check_differs(run, expected, sent->result.response, "`%s` in the response of %s differs",
                      field, sent->call.command);
}

void step_expect_response_payload(Run *run, const Step *step)
{
    const Value *claim = value_get(step->detail, "response");
    const Sent *sent = typed_answer(run, claim, "outcome");
    const char *event = text_at(claim, "event");
    const Value *mappings = value_get(claim, "mappings");
    if (!sent)
        return;
    const Value *payload = sent_event(sent, event);
    if (!payload) {
        check_failed(run, "%s did not emit %s", sent->call.command, event);
        return;
    }
    EACH (mapping, mappings->object) {
        const Value *returned = field_at(sent->result.response, mapping->value->text);
        if (!value_equal(returned, field_at(payload, mapping->name)))
            check_differs(run, returned, payload, "`%s` of %s is not the response's `%s`",
                          mapping->name, event, mapping->value->text);
    }
}

static bool check_about_instance(Run *run, const Sent *sent, const Value *claim)
{
    const Value *identity = value_get(claim, "identity");
    const char *event = text_at(identity, "event");
    const char *field = text_at(identity, "field");
    const char *instance = text_at(claim, "instance");
    const Value *expected = instance ? map_get_string(&run->instances, instance) : NULL;
    if (!expected || !field)
        return true;
    const Value *actual = field_at(event ? sent_event(sent, event) : sent->call.input, field);
    if (value_equal(expected, actual))
        return true;
    check_differs(run, expected, actual, "%s was not about `%s`", sent->call.command, instance);
    return false;
}

void step_capture_command_result(Run *run, const Step *step)
{
    const Value *claim = value_get(step->detail, "capture");
    const Sent *sent = typed_answer(run, claim, "origin");
    if (sent && check_about_instance(run, sent, claim))
        PUSH(run->arena, run->captures, (Capture){value_get(claim, "snapshot"), *sent});
    else
        run->is_stopped = true;
}

static const Sent *captured(const Run *run, const Value *name)
{
    for (uint32_t i = run->captures.count; i-- > 0;)
        if (value_equal(run->captures.items[i].name, name))
            return &run->captures.items[i].sent;
    return NULL;
}

void step_expect_replay_result(Run *run, const Step *step)
{
    const Value *claim = value_get(step->detail, "capture");
    const Sent *first = captured(run, value_get(claim, "snapshot"));
    if (!first || first->call.actor != run->last.call.actor ||
        !value_equal(first->call.input, run->last.call.input)) {
        check_broken(run, "the latest command does not repeat a captured one");
        return;
    }
    const Sent *retry = typed_answer(run, claim, "replay");
    if (!retry)
        return;
    if (retry->result.error || retry->result.events.count)
        check_failed(run, "a retry of %s reported an error or emitted an event",
                     retry->call.command);
    else if (!value_equal(first->result.response, retry->result.response))
        check_differs(run, first->result.response, retry->result.response,
                      "a retry of %s gave another response", retry->call.command);
}

void step_resolve_fixtures(Run *run, const Step *step)
{
    Arena *arena = run->arena;
    const Value *contract = value_get(step->detail, "fixtures");
    Members context = {0};
    members_add_text(arena, &context, "scenario", run->scenario->id);
    Members request = {0};
    members_add(arena, &request, "scenario", value_object(arena, context));
    members_add(arena, &request, "contract", contract);
    if (!check_reply(run, "fixture_values",
                     call_other(run, "fixture_values", request, &run->fixtures)))
        return;
    const char *name = contract_misfit(contract, run->fixtures, true);
    if (name)
        check_broken(run, "the fixture `%s` is missing, undeclared or of another type", name);
}
