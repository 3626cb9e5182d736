/* Steps as an authored scenario. That format says less than a suite, so whatever it cannot say
 * exactly makes the writer give up; and what is written must compile. */
#include "base/instant.h"
#include "suite/author.h"
#include "suite/form.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_ACT_AT 1767603600LL /* 2026-01-05T09:00:00Z; any instant would do */

typedef struct ActDraft {
    const Step *send; /* NULL before the first act */
    const Step *forced;
    Name outcome;
    bool needs_outcome;
    const Step *capture;
    Members members;
    Values events;
    Names absent;
} ActDraft;

typedef struct Draft {
    Arena *arena;
    const Model *model;
    bool is_unsayable;
    const Value *fixtures;
    Values arranged;
    Values acts;
    Values assertions;
    ActDraft act;
    int64_t at;
    LIST(Mark) marks;
    /* For the next act. */
    const Step *forced;
    Values windows;
    int64_t earliest;
    const Step *read; /* the latest query_view */
} Draft;

static void require(Draft *draft, bool holds)
{
    draft->is_unsayable = draft->is_unsayable || !holds;
}

static const Value *pair(Arena *arena, const char *key, const Value *value, const char *second_key,
                         const Value *second)
{
    Members members = {0};
    members_add(arena, &members, key, value);
    members_add(arena, &members, second_key, second);
    return value_object(arena, members);
}

static const Value *list_or_none(Arena *arena, Values items)
{
    return items.count ? value_list(arena, items) : NULL;
}

static const Value *spelled_reference(Draft *draft, const Reference *reference)
{
    Arena *arena = draft->arena;
    const Value *name = text_or_null(arena, reference->name);
    if (reference->kind == REFERENCE_INSTANCE)
        return pair(arena, "$instance", name, NULL, NULL);
    if (reference->kind == REFERENCE_FIXTURE)
        return pair(arena, "$fixture", name, NULL, NULL);
    require(draft, reference->kind == REFERENCE_OBSERVED && reference->field);
    return pair(arena, "$observed",
                pair(arena, "event", name, "field", text_or_null(arena, reference->field)), NULL,
                NULL);
}

static const Value *spelled(Draft *draft, const Value *value)
{
    if (!value || value->is_plain)
        return value;
    if (value->kind == VALUE_REFERENCE)
        return spelled_reference(draft, value->reference);
    Value *copy = CLONE(draft->arena, Value, value);
    if (copy->kind == VALUE_LIST) {
        UNSHARE(draft->arena, copy->list);
        EACH (item, copy->list)
            *item = spelled(draft, *item);
    } else if (copy->kind == VALUE_OBJECT) {
        UNSHARE(draft->arena, copy->object);
        EACH (member, copy->object)
            member->value = spelled(draft, member->value);
    }
    return copy;
}

static const Value *fields_or_none(Draft *draft, const Value *fields)
{
    return fields && fields->object.count ? spelled(draft, fields) : NULL;
}

static void finish_act(Draft *draft)
{
    Arena *arena = draft->arena;
    ActDraft *act = &draft->act;
    if (!act->send)
        return;
    /* Naming an external outcome is the only way to force one, and always does. */
    const Command *command = spec_command(draft->model->spec, act->send->subject);
    const Outcome *outcome =
        command && act->outcome ? command_outcome(command, act->outcome) : NULL;
    bool forces = outcome && outcome->selector == SELECTOR_EXTERNAL;
    require(draft, forces ? act->forced && act->forced->subject == command->name &&
                                act->forced->qualifier == outcome->name && act->forced->number <= 1
                          : !act->forced);
    require(draft, !act->needs_outcome || (outcome && !outcome->is_refusal));
    members_add(arena, &act->members, "events", list_or_none(arena, act->events));
    if (act->absent.count)
        members_add(arena, &act->members, "no_events", value_strings(arena, act->absent));
    PUSH(arena, draft->acts, value_object(arena, act->members));
    *act = (ActDraft){0};
}

static const Value *sent_input(Draft *draft, const Step *step)
{
    if (step->kind == STEP_EXECUTE_COMMAND)
        return step->values;
    Members input = step->values ? step->values->object : (Members){0};
    UNSHARE(draft->arena, input);
    members_add(draft->arena, &input, step->qualifier, step->extra);
    return value_object(draft->arena, input);
}

static void start_act(Draft *draft, const Step *step)
{
    Arena *arena = draft->arena;
    finish_act(draft);
    const Command *command = spec_command(draft->model->spec, step->subject);
    bool is_awaited = step->kind == STEP_AWAIT_OUTCOME;
    require(draft, !draft->assertions.count && (is_awaited || step->values));
    require(draft, command && (is_awaited == model_is_system_issued(draft->model, command) ||
                               (!is_awaited && step->qualifier)));
    draft->at = draft->earliest > draft->at ? draft->earliest : draft->at + 1;
    draft->act = (ActDraft){.send = step, .forced = draft->forced};
    Members *members = &draft->act.members;
    Text at = {.arena = arena};
    instant_print(&at, number_of(draft->at));
    members_add_text(arena, members, "at", text_string(&at));
    members_add(arena, members, "elapsed", list_or_none(arena, draft->windows));
    members_add_text(arena, members, "command", step->subject);
    if (!is_awaited) {
        members_add_text(arena, members, "actor", step->qualifier);
        members_add(arena, members, "caller", fields_or_none(draft, step->extra));
    }
    members_add(arena, members, "input", fields_or_none(draft, sent_input(draft, step)));
    draft->forced = draft->read = NULL;
    draft->windows = (Values){0};
}

/* Each key of an act is said at most once. */
static void say(Draft *draft, const char *key, const Value *value)
{
    require(draft, draft->act.send != NULL);
    EACH (member, draft->act.members)
        require(draft, !string_equal(member->name, key));
    members_add(draft->arena, &draft->act.members, key, value);
}

static void say_absent(Draft *draft, Names names, bool is_complement)
{
    require(draft, draft->act.send != NULL);
    if (!is_complement)
        EACH (name, names)
            PUSH(draft->arena, draft->act.absent, *name);
    else
        EACH (event, draft->model->spec->events)
            if (!strings_contain(names, (*event)->name))
                PUSH(draft->arena, draft->act.absent, (*event)->name);
}

/* An act captures last, so its events cannot name that instance. Of the captured field itself
 * there is nothing to claim. */
static void say_event(Draft *draft, const Step *step)
{
    Arena *arena = draft->arena;
    const Step *capture = draft->act.capture;
    require(draft, draft->act.send != NULL);
    Members payload = {0};
    for (uint32_t i = 0; step->values && i < step->values->object.count; i++) {
        Member member = step->values->object.items[i];
        if (!capture || capture->subject != step->subject || capture->qualifier != member.name ||
            member.value->kind != VALUE_REFERENCE ||
            !string_equal(member.value->reference->name, capture->instance))
            PUSH(arena, payload, member);
    }
    PUSH(arena, draft->act.events,
         pair(arena, "event", value_text(arena, step->subject), "payload",
              fields_or_none(draft, value_object(arena, payload))));
}

static void arrange(Draft *draft, const Step *step, Name entity, const Value *setup)
{
    Members members = {0};
    members_add_text(draft->arena, &members, "instance", step->instance);
    members_add_text(draft->arena, &members, "entity", entity);
    members_add(draft->arena, &members, "setup", setup);
    PUSH(draft->arena, draft->arranged, value_object(draft->arena, members));
}

static void say_capture(Draft *draft, const Step *step)
{
    Members members = {0};
    members_add_text(draft->arena, &members, "instance", step->instance);
    members_add_text(draft->arena, &members, "event", step->subject);
    members_add_text(draft->arena, &members, "field", step->qualifier);
    say(draft, "capture", value_object(draft->arena, members));
    arrange(draft, step, step->entity, NULL);
    draft->act.capture = step;
}

static void say_setup(Draft *draft, const Step *step)
{
    require(draft, !draft->act.send && !draft->assertions.count);
    Members members = {0};
    members_add(draft->arena, &members, "identity", spelled(draft, step->extra));
    members_add(draft->arena, &members, "fields", fields_or_none(draft, step->values));
    members_add_text(draft->arena, &members, "state", step->qualifier);
    arrange(draft, step, step->subject, value_object(draft->arena, members));
}

static void say_fixtures(Draft *draft, const Step *step)
{
    Members types = {0};
    Values fields = list_at(value_get(step->detail, "fixtures"), "fields");
    EACH (field, fields) {
        require(draft, text_at(*field, "name") && (*field)->object.count == 2);
        if (!draft->is_unsayable)
            members_add(draft->arena, &types, text_at(*field, "name"), value_get(*field, "type"));
    }
    draft->fixtures = value_object(draft->arena, types);
}

static void say_window(Draft *draft, const Step *step)
{
    Arena *arena = draft->arena;
    const Value *window =
        value_text(arena, arena_format(arena, "PT%lldS", (long long)step->number));
    const char *key = step->kind == STEP_EXPECT_WITHIN ? "within" : "not_before";
    if (step->kind == STEP_EXPECT_QUIET) {
        Names events = {0};
        PUSH(arena, events, step->subject);
        key = "quiet";
        window = pair(arena, "for", window, "events", value_strings(arena, events));
    }
    PUSH(arena, draft->windows,
         pair(arena, "since", value_text(arena, step->qualifier), key, window));
    EACH (mark, draft->marks)
        if (mark->name == step->qualifier && step->kind != STEP_EXPECT_WITHIN &&
            mark->at + step->number > draft->earliest)
            draft->earliest = mark->at + step->number;
}

/* A claim about order takes the view's own, so the step must state that one. */
static void require_order(Draft *draft, const View *view, SortKeys order)
{
    SortKeys declared = model_ranking(draft->model, view);
    require(draft, order.count == declared.count);
    for (uint32_t i = 0; i < order.count && i < declared.count; i++)
        require(draft, order.items[i].name == declared.items[i].name &&
                           order.items[i].descends == declared.items[i].descends);
}

static const Value *bound(Arena *arena, int64_t count)
{
    return count == NO_BOUND ? NULL : value_integer(arena, count);
}

static const Value *claim_document(Draft *draft, const View *view, const Expectation *expectation)
{
    Arena *arena = draft->arena;
    const Value *fields = fields_or_none(draft, expectation->fields);
    int64_t row = expectation->position;
    switch (expectation->kind) {
    case EXPECT_CONTAINS:
    case EXPECT_EXCLUDES:
        return fields ? fields : value_object(arena, (Members){0});
    case EXPECT_SATISFIES:
        return expectation->document;
    case EXPECT_COUNTS:
        return pair(arena, "at_least", bound(arena, expectation->at_least), "at_most",
                    bound(arena, expectation->at_most));
    case EXPECT_RANKED:
        require_order(draft, view, expectation->order);
        return value_bool(true);
    case EXPECT_AT:
        require_order(draft, view, expectation->order);
        return pair(arena, "row",
                    row > 0 ? value_integer(arena, row) : value_text(arena, row ? "last" : "first"),
                    "fields", fields);
    case EXPECT_CHANGED_BY:
    case EXPECT_PAGE:
    case EXPECT_VALUE_INVARIANTS:
        require(draft, false);
        return NULL;
    }
    abort();
}

/* An eventual view is always polled, which a stale answer can satisfy: that is no exact read. */
static void say_assertion(Draft *draft, const Step *step)
{
    Arena *arena = draft->arena;
    const View *view = spec_view(draft->model->spec, step->subject);
    const Step *read = step->kind == STEP_EXPECT_VIEW ? draft->read : step;
    bool polls = step->kind == STEP_EVENTUALLY_VIEW || step->kind == STEP_EVENTUALLY_HALT;
    require(draft, view && read && read->subject == step->subject && (polls || !view->is_eventual));
    if (draft->is_unsayable)
        return;
    Members members = {0};
    members_add_text(arena, &members, "view", step->subject);
    members_add(arena, &members, "params", fields_or_none(draft, read->values));
    if (step->expectation)
        members_add(arena, &members, expectation_word(step->expectation->kind),
                    claim_document(draft, view, step->expectation));
    else
        members_add(arena, &members, "halts_after", value_integer(arena, step->number));
    PUSH(arena, draft->assertions, value_object(arena, members));
    draft->read = read;
}

static void say_forced(Draft *draft, const Step *step)
{
    require(draft, !draft->forced);
    draft->forced = step;
}

static void say_outcome(Draft *draft, const Step *step)
{
    say(draft, "outcome", value_text(draft->arena, step->qualifier));
    draft->act.outcome = step->qualifier;
}

static void say_error(Draft *draft, const Step *step)
{
    say(draft, "error",
        pair(draft->arena, "name", value_text(draft->arena, step->subject), "fields",
             fields_or_none(draft, step->values)));
}

/* There is no key for it, but an accepting outcome implies it. */
static void say_no_error(Draft *draft, const Step *step)
{
    (void)step;
    draft->act.needs_outcome = true;
}

static void say_no_event(Draft *draft, const Step *step)
{
    Name event = step->subject;
    say_absent(draft, event ? (Names){&event, 1, 1} : step->names, !event);
}

static void say_denied(Draft *draft, const Step *step)
{
    require(draft, !draft->read);
    say(draft, "refused", value_text(draft->arena, "not_granted"));
    say_absent(draft, step->names, step->flag);
}

static void say_response(Draft *draft, const Step *step)
{
    const Value *expected = value_get(value_get(step->detail, "response"), "expected");
    say(draft, "response", expected ? expected : value_object(draft->arena, (Members){0}));
}

static void say_mark(Draft *draft, const Step *step)
{
    say(draft, "mark", value_text(draft->arena, step->qualifier));
    PUSH(draft->arena, draft->marks, (Mark){step->qualifier, draft->at});
}

static void note_read(Draft *draft, const Step *step)
{
    draft->read = step;
}

static void (*const sayers[STEP_UNKNOWN + 1])(Draft *draft, const Step *step) = {
    [STEP_RESOLVE_FIXTURES] = say_fixtures, [STEP_ESTABLISH_ENTITY] = say_setup,
    [STEP_EXPECT_NOT_BEFORE] = say_window,  [STEP_EXPECT_WITHIN] = say_window,
    [STEP_EXPECT_QUIET] = say_window,       [STEP_CONFIGURE_EXTERNAL_OUTCOME] = say_forced,
    [STEP_EXECUTE_COMMAND] = start_act,     [STEP_AWAIT_OUTCOME] = start_act,
    [STEP_EXPECT_OUTCOME] = say_outcome,    [STEP_EXPECT_ERROR] = say_error,
    [STEP_EXPECT_NO_ERROR] = say_no_error,  [STEP_EXPECT_DIRECT_RESPONSE] = say_response,
    [STEP_EXPECT_EVENT] = say_event,        [STEP_EXPECT_NO_EVENT] = say_no_event,
    [STEP_EXPECT_NO_EVENTS] = say_no_event, [STEP_EXPECT_NO_OTHER_EVENT] = say_no_event,
    [STEP_EXPECT_NOT_GRANTED] = say_denied, [STEP_CAPTURE_INSTANCE] = say_capture,
    [STEP_MARK_INSTANT] = say_mark,         [STEP_QUERY_VIEW] = note_read,
    [STEP_EXPECT_VIEW] = say_assertion,     [STEP_EVENTUALLY_VIEW] = say_assertion,
    [STEP_EXPECT_HALT] = say_assertion,     [STEP_EVENTUALLY_HALT] = say_assertion,
};

static void write_entry(Text *out, const char *lead, const char *key, const Value *value)
{
    if (!value)
        return;
    text_format(out, "%s%s: ", lead, key);
    yaml_write_flow(out, value);
    text_add_char(out, '\n');
}

/* One line for each key, in the order a person would read them. */
static void write_section(Text *out, const char *key, Values items)
{
    if (items.count)
        text_format(out, "\n%s:\n", key);
    EACH (item, items)
        EACH (member, (*item)->object)
            write_entry(out, member == (*item)->object.items ? "  - " : "    ", member->name,
                        member->value);
}

static void write_document(Text *out, const Draft *draft, const Scenario *scenario,
                           unsigned version)
{
    Arena *arena = draft->arena;
    const char *id = scenario->id;
    text_format(out, "type: " AUTHORED_FORMAT "%u\n", version);
    write_entry(out, "", "domain", value_text_span(arena, id, strcspn(id, "/")));
    write_entry(out, "", "scenario", value_text(arena, strrchr(id, '/') + 1));
    write_entry(out, "", "summary", value_text(arena, scenario->purpose ? scenario->purpose : id));
    write_entry(out, "", "fixtures", draft->fixtures);
    write_section(out, "arrange", draft->arranged);
    write_section(out, "timeline", draft->acts);
    write_section(out, "assert", draft->assertions);
}

static bool write_lowest(Text *out, const Draft *draft, const Scenario *scenario)
{
    for (unsigned version = 1; version <= AUTHORED_NEWEST; version++) {
        Text text = {.arena = draft->arena};
        write_document(&text, draft, scenario, version);
        Diags diags = {.arena = draft->arena};
        const char *bytes = text_string(&text);
        const Yaml *root = yaml_read_bytes(draft->arena, "", "", bytes, text.length, &diags);
        if (root && author_scenario(draft->arena, draft->model, root, &diags)) {
            text_add_bytes(out, bytes, text.length);
            return true;
        }
    }
    return false;
}

bool authored_write(Text *out, const Model *model, const Scenario *scenario)
{
    Arena scratch = {0};
    Draft draft = {.arena = &scratch, .model = model, .at = FIRST_ACT_AT - 1};
    require(&draft, strstr(scenario->id, "/authored/") && !scenario->one_time_response);
    EACH (step, scenario->steps) {
        require(&draft, sayers[step->kind]);
        if (!draft.is_unsayable)
            sayers[step->kind](&draft, step);
    }
    finish_act(&draft);
    bool is_written = !draft.is_unsayable && !draft.forced && !draft.windows.count &&
                      write_lowest(out, &draft, scenario);
    arena_free(&scratch);
    return is_written;
}
