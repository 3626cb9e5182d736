#include "support/play.h"

static const char relay[] = PLAY_HEADER(
    36) "errors: [{name: t.d.No}, {name: t.d.Down}]\n"
        "events:\n"
        "- {name: t.d.Asked, fields: [{name: n, type: Integer}, {name: m, type: "
        "Optional<Integer>}]}\n"
        "- {name: t.d.Done}\n"
        "- {name: t.d.Failed, fields: [{name: n, type: Integer}]}\n"
        "commands:\n"
        "- name: t.d.Ask\n"
        "  input: [{name: n, type: Integer}, {name: m, type: Optional<Integer>}]\n"
        "  outcomes:\n"
        "  - {name: asked, emits: [t.d.Asked], payload: {t.d.Asked: {n: input.n, m: input.m}}}\n"
        "- name: t.d.Work\n"
        "  input: [{name: n, type: Integer}]\n"
        "  outcomes:\n"
        "  - {name: negative, when: n < 0, error: t.d.No}\n"
        "  - {name: down, external: offline, error: t.d.Down}\n"
        "  - {name: done, emits: [t.d.Done]}\n"
        "bindings:\n"
        "- name: relay\n"
        "  delivery: at_least_once\n"
        "  mapping: {n: event.n}\n";

static Play *open_relay(Arena *arena, const char *command, const char *where, const char *policy)
{
    return play_open(arena,
                     arena_format(arena,
                                  "%s  invoke: {command: t.d.%s}\n  when: {event: t.d.Asked%s}\n"
                                  "  on_failure: %s\n",
                                  relay, command, where, policy),
                     CHOICES_USUAL);
}

static void each_policy_ends_a_delivery_in_its_own_way(void **state)
{
    static const struct {
        const char *policy;
        const char *input;
        uint32_t times_down, invocations;
        const char *event;
        bool stalls;
    } rows[] = {
        {"drop", "{n: 1}", 0, 1, "t.d.Done", false},
        {"drop", "{n: 1}", 1, 1, "", false},
        {"retry", "{n: 1}", 3, 4, "t.d.Done", false},
        {"retry", "{n: -1}", 0, 1, "", true},
        {"{retry: {attempts: 3}}", "{n: 1}", 5, 3, "", false},
        {"{retry: {attempts: 3}}", "{n: -1}", 0, 3, "", false},
        {"{retry: {attempts: 3, final: [negative]}}", "{n: -1}", 0, 1, "", false},
        {"{escalate: {emits: t.d.Failed}}", "{n: -1}", 0, 1, "t.d.Failed", false},
        {"{retry: [down], escalate: {except: [down], emits: t.d.Failed}}", "{n: 1}", 2, 3,
         "t.d.Done", false},
        {"{retry: [down], escalate: {except: [down], emits: t.d.Failed}}", "{n: -1}", 0, 1,
         "t.d.Failed", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Play *play = open_relay(*state, "Work", "", rows[i].policy);
        Dispatch *dispatch = &play->dispatch;
        PUSH(*state, dispatch->forcings,
             (Forcing){play_outcome(play, "Work", "down"), rows[i].times_down});
        assert_answers(play, "Ask", rows[i].input, "asked");
        assert_int_equal(dispatch->invocations.count, rows[i].invocations);
        assert_value(dispatch->invocations.items[0].input, rows[i].input);
        assert_string_equal(dispatch->events.count ? dispatch->events.items[0].event->name : "",
                            rows[i].event);
        assert_int_equal(dispatch->stalled.count, rows[i].stalls);
    }
}

static void a_condition_skips_when_false_and_stalls_when_unknown(void **state)
{
    Play *play = open_relay(*state, "Work", ", where: event.m > 0", "drop");
    play_send(play, "Ask", "{n: 1, m: 1}");
    assert_int_equal(play->dispatch.invocations.count, 1);
    play_send(play, "Ask", "{n: 1, m: 0}");
    assert_int_equal(play->dispatch.invocations.count + play->dispatch.stalled.count, 0);
    play_send(play, "Ask", "{n: 1}");
    assert_int_equal(play->dispatch.invocations.count, 0);
    assert_int_equal(play->dispatch.stalled.count, 1);
}

static void a_binding_that_triggers_itself_stalls(void **state)
{
    Play *play = open_relay(*state, "Ask", "", "drop");
    assert_answers(play, "Ask", "{n: 1}", "asked");
    assert_int_equal(play->dispatch.stalled.count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(each_policy_ends_a_delivery_in_its_own_way),
        ARENA_TEST(a_condition_skips_when_false_and_stalls_when_unknown),
        ARENA_TEST(a_binding_that_triggers_itself_stalls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
