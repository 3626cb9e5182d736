/* One act of the timeline: a command, and the claims about its answer. */
#include "suite/author.h"

static const Outcome *find_outcome(Author *author, const Yaml *node, const Command *command)
{
    Name name = author_name(author, node);
    const Outcome *found = name ? command_outcome(command, name) : NULL;
    if (found || !name)
        return found;
    Names names = {0};
    EACH (outcome, command->outcomes)
        PUSH(author->arena, names, (*outcome)->name);
    author_undeclared(author, node, AUTHOR_NO_OUTCOME, "outcome", command->name, names);
    return NULL;
}

static Names absent_events(Author *author, const Act *act)
{
    Names names = {0};
    Nodes nodes = author_list(author, act->node, "no_events");
    EACH (node, nodes) {
        const Event *event = author_declaration(author, *node, DECLARATION_EVENT);
        if (event)
            PUSH(author->arena, names, event->name);
    }
    return names;
}

static void add_send(Author *author, const Act *act)
{
    const Yaml *node = author_get(author, act->node, "caller", AUTHORED_CALLERS);
    const Value *caller =
        author_record(author, node, NULL, act->actor ? act->actor->attributes : (Fields){0},
                      act->actor ? act->actor->name : "an act without `actor`", USAGE_CALLER);
    author_check_caller(author, act, caller);
    PUSH(author->arena, author->steps,
         (Step){.kind = STEP_EXECUTE_COMMAND,
                .subject = act->command->name,
                .qualifier = act->actor ? act->actor->name : NULL,
                .values = act->input,
                .extra = caller->object.count ? caller : NULL});
}

static void add_error(Author *author, const Act *act, const Yaml *node)
{
    const Error *error = AUTHOR_MAP(author, node, 1, "name", "fields")
                             ? author_declaration(author, yaml_get(node, "name"), DECLARATION_ERROR)
                             : NULL;
    if (!error)
        return;
    author_check_error(author, act, node, error);
    const Value *fields = author_record(author, author_get(author, node, "fields", 1), NULL,
                                        error->fields, error->name, USAGE_LITERAL);
    PUSH(author->arena, author->steps,
         (Step){.kind = STEP_EXPECT_ERROR, .subject = error->name, .values = fields});
}

static void add_response(Author *author, const Act *act, const Yaml *node)
{
    Arena *arena = author->arena;
    const Command *command = act->command;
    Members claim = contract_of_fields(arena, command->response);
    members_add_text(arena, &claim, "command", command->name);
    if (command->response_ignores_undeclared)
        members_add_text(arena, &claim, "undeclared_fields", "ignored");
    members_add(arena, &claim, "expected",
                author_record(author, node, NULL, command->response,
                              arena_format(arena, "the response of %s", command->name),
                              USAGE_LITERAL));
    Members detail = {0};
    members_add(arena, &detail, "response", value_object(arena, claim));
    PUSH(arena, author->steps,
         (Step){.kind = STEP_EXPECT_DIRECT_RESPONSE, .detail = value_object(arena, detail)});
}

static void add_event(Author *author, const Act *act, const Yaml *node)
{
    const Event *event =
        AUTHOR_MAP(author, node, 1, "event", "payload")
            ? author_declaration(author, yaml_get(node, "event"), DECLARATION_EVENT)
            : NULL;
    if (!event)
        return;
    author_check_event(author, act, node, event);
    const Value *payload = author_record(author, author_get(author, node, "payload", 1), NULL,
                                         event->fields, event->name, USAGE_PAYLOAD);
    PUSH(author->arena, author->steps,
         (Step){.kind = STEP_EXPECT_EVENT,
                .subject = event->name,
                .values = payload,
                .shape = shape_of_fields(author->arena, event->fields)});
    map_put(author->arena, &author->required_events, event, event);
}

static void add_capture(Author *author, const Yaml *node)
{
    if (!AUTHOR_MAP(author, node, 3, "instance", "event", "field"))
        return;
    Instance *instance = author_instance(author, yaml_get(node, "instance"));
    const Event *event = author_declaration(author, yaml_get(node, "event"), DECLARATION_EVENT);
    const Field *field =
        event ? author_field(author, yaml_get(node, "field"), event->fields, event->name) : NULL;
    if (instance)
        instance->is_bound = true;
    if (!instance || !field)
        return;
    const Type *identity = instance->entity->slots.items[SLOT_IDENTITY].type;
    if (type_base(field->type) != type_base(identity))
        author_error(author, yaml_get(node, "field"), AUTHOR_NOT_AN_IDENTITY,
                     "`%s` has the type %s, and the identity of `%s` has %s", field->name,
                     field->type->name, instance->name, identity->name);
    instance->identity = NULL;
    map_put(author->arena, &author->required_events, event, event);
    PUSH(author->arena, author->steps,
         (Step){.kind = STEP_CAPTURE_INSTANCE,
                .subject = event->name,
                .qualifier = field->name,
                .entity = instance->entity->name,
                .instance = instance->name});
}

static void add_claims(Author *author, const Act *act)
{
    if (act->outcome)
        PUSH(author->arena, author->steps,
             (Step){.kind = STEP_EXPECT_OUTCOME,
                    .subject = act->command->name,
                    .qualifier = act->outcome->name});
    add_error(author, act, author_get(author, act->node, "error", 1));
    const Yaml *response = author_get(author, act->node, "response", AUTHORED_RESPONSES);
    if (response)
        add_response(author, act, response);
    Nodes events = author_list(author, act->node, "events");
    EACH (event, events)
        add_event(author, act, *event);
    Names absent = absent_events(author, act);
    EACH (event, absent)
        PUSH(author->arena, author->steps, (Step){.kind = STEP_EXPECT_NO_EVENT, .subject = *event});
    add_capture(author, author_get(author, act->node, "capture", 1));
}

static void refuse_result_claims(Author *author, const Act *act, AuthorCode code, const char *why)
{
    static const char *const claims[] = {"error", "response", "events", "capture"};
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        if (author_get(author, act->node, claims[i], 1))
            author_error(author, yaml_get(act->node, claims[i]), code,
                         "%s, so there is no `%s` to claim", why, claims[i]);
}

static void add_denied(Author *author, const Act *act, const Yaml *refused)
{
    static const char why[] = "a command that is not granted does not run";
    Name reason = author_name(author, refused);
    if (reason && !string_equal(reason, "not_granted"))
        author_error(author, refused, AUTHOR_UNREADABLE, "`refused` can only be `not_granted`");
    if (!yaml_get(act->node, "actor"))
        author_error(author, refused, AUTHOR_BAD_REFUSAL, "`refused` needs the `actor` refused");
    if (act->outcome)
        author_error(author, yaml_get(act->node, "outcome"), AUTHOR_BAD_REFUSAL,
                     "%s, so there is no `outcome` to claim", why);
    refuse_result_claims(author, act, AUTHOR_BAD_REFUSAL, why);
    add_send(author, act);
    PUSH(author->arena, author->steps,
         (Step){.kind = STEP_EXPECT_NOT_GRANTED,
                .qualifier = act->actor ? act->actor->name : NULL,
                .names = absent_events(author, act)});
}

/* Nobody can send what the system issues itself, so the act waits for it. */
static void add_awaited(Author *author, const Act *act)
{
    const Command *command = act->command;
    Name identity = command->subject_input ? command->subject_input->name : NULL;
    Step step = {.kind = STEP_AWAIT_OUTCOME,
                 .subject = command->name,
                 .extra = identity ? value_member(act->input, identity) : NULL,
                 .number = command->await_seconds};
    if (!step.extra) {
        author_error(author, yaml_get(act->node, "command"), AUTHOR_AWAITS_NO_ROW,
                     "the system issues %s itself, so `input` must name the row to watch",
                     command->name);
    } else if (act->outcome && act->outcome->is_refusal) {
        refuse_result_claims(author, act, AUTHOR_CLAIMS_UNISSUED,
                             "the system does not issue a command that it would refuse");
        step.kind = STEP_EXPECT_NOT_ISSUED;
        step.names = absent_events(author, act);
        PUSH(author->arena, author->steps, step);
    } else {
        Members stated = {0};
        EACH (member, act->input->object)
            if (member->name != identity)
                PUSH(author->arena, stated, *member);
        step.qualifier = identity;
        step.values = value_object(author->arena, stated);
        step.shape = shape_of_fields(author->arena, command->input);
        PUSH(author->arena, author->steps, step);
        add_claims(author, act);
    }
}

static void add_command(Author *author, Act *act)
{
    const Yaml *node = act->node;
    const Command *command = act->command;
    const Yaml *refused = author_get(author, node, "refused", AUTHORED_RESPONSES);
    bool is_awaited = !refused && model_is_system_issued(author->model, command);
    uint32_t errors = author->diags->error_count;
    act->input = author_record(author, author_get(author, node, "input", 1),
                               is_awaited ? NULL : yaml_get(node, "command"), command->input,
                               command->name, USAGE_INPUT);
    bool is_input_sound = errors == author->diags->error_count;
    act->outcome = find_outcome(author, author_get(author, node, "outcome", 1), command);
    author_check_sender(author, act, refused);
    if (act->outcome && act->outcome->selector == SELECTOR_EXTERNAL)
        PUSH(author->arena, author->steps,
             (Step){.kind = STEP_CONFIGURE_EXTERNAL_OUTCOME,
                    .subject = command->name,
                    .qualifier = act->outcome->name});
    if (refused) {
        add_denied(author, act, refused);
    } else if (is_awaited) {
        add_awaited(author, act);
    } else {
        act->decides_by_input = is_input_sound;
        author_check_outcome(author, act);
        add_send(author, act);
        add_claims(author, act);
    }
    author_replay_act(author, act);
}

void author_act(Author *author, const Yaml *node)
{
    if (!AUTHOR_MAP(author, node, 2, "at", "command", "actor", "caller", "input", "outcome",
                    "error", "response", "events", "no_events", "refused", "capture", "mark",
                    "elapsed"))
        return;
    author_time(author, node);
    Act act = {.node = node};
    act.command = author_declaration(author, yaml_get(node, "command"), DECLARATION_COMMAND);
    act.actor = author_declaration(author, author_get(author, node, "actor", 1), DECLARATION_ACTOR);
    if (act.command)
        add_command(author, &act);
    else
        add_capture(author, author_get(author, node, "capture", 1));
    author_mark(author, node);
}
