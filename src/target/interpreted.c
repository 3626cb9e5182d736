#include "target/interpreted.h"

#include "model/conform.h"
#include "model/print.h"
#include "model/scalar.h"
#include "target/interpreted_state.h"

static const TargetReply done = {.status = TARGET_OK};

TargetReply interpreted_undeclared(Arena *arena, const char *kind, const char *name)
{
    return interpreted_reply(
        TARGET_UNAVAILABLE,
        arena_format(arena, "the specification declares no %s `%s`", kind, name ? name : ""));
}

static TargetReply explained(Arena *arena, TargetStatus status, const char *subject,
                             const char *reason, const char *detail)
{
    return interpreted_reply(status, arena_format(arena, "%s: %s%s%s", subject, reason,
                                                  detail ? ": " : "", detail ? detail : ""));
}

static TargetReply broken(const Interpreted *self)
{
    return interpreted_reply(TARGET_UNAVAILABLE, self->play.broken);
}

/* Rounded up to a second, as the runner rounds the instant that offsets start from. */
static const Value *instant_at(Interpreted *self, int64_t now_ms)
{
    Playthrough *play = &self->play;
    if (!play->now || play->now_ms != now_ms) {
        play->now = timestamp_value(self->interp.arena, number_of((now_ms + 999) / 1000));
        play->now_ms = now_ms;
    }
    return play->now;
}

static TargetReply begin_scenario(Target *target, Arena *arena, const char *scenario)
{
    Interpreted *self = (Interpreted *)target;
    self->interp.arena = arena;
    self->play = (Playthrough){0};
    return self->provided_count ? interpreted_provide_rows(self, scenario) : done;
}

static TargetReply end_scenario(Target *target, const char *scenario)
{
    (void)target;
    (void)scenario;
    return done;
}

static void record(Interpreted *self, Delivered delivered)
{
    Arena *arena = self->interp.arena;
    Published published = delivered.published;
    PUSH(arena, self->play.log, (Occurrence){published.event->name, published.payload});
    if (published.event->bindings.count)
        PUSH(arena, self->play.delivered, delivered);
    self->play.sequence++;
}

static void dispatch_events(Interpreted *self, Publications events, Name authority,
                            const Value *context)
{
    Dispatch *dispatch = &self->play.dispatch;
    dispatch->authority = authority;
    dispatch->context = context;
    dispatch->events.count = 0;
    self->play.world = interp_dispatch(&self->interp, self->play.world, events, dispatch);
    EACH (published, dispatch->events)
        record(self, (Delivered){.published = *published});
}

static Forcing *forcing_of(const Interpreted *self, const Command *command)
{
    EACH (forcing, self->play.dispatch.forcings)
        if (forcing->outcome->command == command)
            return forcing;
    return NULL;
}

void interpreted_try(Interpreted *self, Request *request, int64_t now_ms, Answer *answer)
{
    const Forcing *forcing = forcing_of(self, request->command);
    request->forced = forcing && forcing->times ? forcing->outcome : NULL;
    request->now = self->play.held_now ? self->play.held_now : instant_at(self, now_ms);
    interp_execute(&self->interp, self->play.world, request, answer);
}

static const char *next_token(Interpreted *self)
{
    Text token = {.arena = self->interp.arena};
    text_add(&token, "seq:");
    text_add_unsigned(&token, ++self->play.sequence);
    return text_string(&token);
}

static void report(Interpreted *self, const Answer *answer, CommandResult *result)
{
    uint32_t first = self->play.log.count;
    uint32_t count = answer->events.count;
    EACH (published, answer->events)
        record(self, (Delivered){.published = *published});
    *result = (CommandResult){
        .command = answer->outcome ? answer->outcome->command->name : NULL,
        .outcome = answer->outcome ? answer->outcome->name : NULL,
        .error = answer->error ? answer->error->name : NULL,
        .error_fields = answer->error_fields,
        .consistency = next_token(self),
        .events = {count ? self->play.log.items + first : NULL, count, count},
        .response = answer->response,
    };
}

TargetReply interpreted_commit(Interpreted *self, const Request *request, const Answer *answer,
                               CommandResult *result)
{
    Arena *arena = self->interp.arena;
    Playthrough *play = &self->play;
    Name command = request->command->name;
    play->held_now = NULL;
    if (answer->kind == ANSWER_NOT_GRANTED)
        return interpreted_reply(TARGET_NOT_GRANTED, request->actor->name);
    forcings_take(play->dispatch.forcings, request->command);
    if (answer->kind == ANSWER_UNDETERMINED)
        return explained(arena, TARGET_UNSUPPORTED, command, answer->reason, answer->detail);
    if (answer->kind == ANSWER_BAD_REQUEST)
        return explained(arena, TARGET_UNAVAILABLE, command, answer->reason, answer->detail);
    report(self, answer, result);
    if (answer->broken_invariant) {
        play->broken = arena_format(arena, "%s broke the invariant `%s`", command,
                                    pred_display(arena, answer->broken_invariant));
        return done;
    }
    play->world = answer->world;
    play->dispatch.now = request->now;
    dispatch_events(self, answer->events, NULL, NULL);
    return done;
}

static TargetReply execute_command(Target *target, const CommandCall *call, CommandResult *result)
{
    Interpreted *self = (Interpreted *)target;
    const Spec *spec = self->interp.model->spec;
    *result = (CommandResult){0};
    if (self->play.broken)
        return broken(self);
    Request request = {.command = spec_command(spec, call->command),
                       .actor = spec_actor(spec, call->actor),
                       .caller = call->caller,
                       .input = call->input};
    if (!request.command)
        return interpreted_undeclared(self->interp.arena, "command", call->command);
    if (call->actor && !request.actor)
        return interpreted_reply(TARGET_NOT_GRANTED, call->actor);
    Answer answer;
    interpreted_try(self, &request, call->now_ms, &answer);
    /* A shorthand is rare, so only an input that does not fit as it stands is searched for one. */
    if (answer.kind == ANSWER_BAD_REQUEST && request.input) {
        request.input = record_spell_out(self->interp.arena, request.command->input, request.input);
        interpreted_try(self, &request, call->now_ms, &answer);
    }
    return interpreted_commit(self, &request, &answer, result);
}

static bool may_read(const View *view, const ViewCall *call)
{
    if (call->reader == READER_DEFAULT || !view->readers.count)
        return true;
    EACH (reader, view->readers)
        if (call->reader == READER_ACTOR && (*reader)->name == call->actor)
            return true;
    return false;
}

static World world_seen(Interpreted *self, const View *view, const ViewCall *call)
{
    Playthrough *play = &self->play;
    if (!view->is_eventual || call->token || self->interp.choices == CHOICES_CONTRARY)
        return play->world;
    World seen = play->last_read;
    play->last_read = play->world;
    return seen;
}

static TargetReply query_view(Target *target, const ViewCall *call, ViewResult *result)
{
    Interpreted *self = (Interpreted *)target;
    Arena *arena = self->interp.arena;
    *result = (ViewResult){0};
    if (self->play.broken)
        return broken(self);
    const View *view = spec_view(self->interp.model->spec, call->view);
    if (!view)
        return interpreted_undeclared(arena, "view", call->view);
    if (!may_read(view, call))
        return interpreted_reply(TARGET_NOT_GRANTED,
                                 call->reader == READER_ACTOR ? call->actor : NULL);
    ViewAnswer answer;
    interp_query_again(&self->interp, world_seen(self, view, call), view, call->params,
                       instant_at(self, call->now_ms), &self->play.projections, &answer);
    if (!answer.is_determined)
        return explained(arena, TARGET_UNSUPPORTED, view->name, answer.reason, NULL);
    EACH (row, answer.rows)
        PUSH(arena, result->rows, row->value);
    result->has_total = view->paging && view->paging->has_total;
    result->total = answer.total;
    return done;
}

static TargetReply observe_events(Target *target, Name event, int64_t deadline_ms, Values *payloads)
{
    (void)deadline_ms;
    Interpreted *self = (Interpreted *)target;
    *payloads = (Values){0};
    if (self->play.broken)
        return broken(self);
    EACH (occurrence, self->play.log)
        if (occurrence->event == event)
            PUSH(self->interp.arena, *payloads, occurrence->payload);
    return done;
}

static bool start_watch(Target *target)
{
    Playthrough *play = &((Interpreted *)target)->play;
    play->watched_from = play->log.count;
    return true;
}

static Names end_watch(Target *target)
{
    Interpreted *self = (Interpreted *)target;
    Names published = {0};
    for (uint32_t i = self->play.watched_from; i < self->play.log.count; i++)
        PUSH(self->interp.arena, published, self->play.log.items[i].event);
    return published;
}

static TargetReply observe_invocations(Target *target, Name name, Name command, int64_t deadline_ms,
                                       Values *inputs)
{
    (void)deadline_ms;
    Interpreted *self = (Interpreted *)target;
    const Dispatch *dispatch = &self->play.dispatch;
    *inputs = (Values){0};
    if (self->play.broken)
        return broken(self);
    const Binding *binding = spec_binding(self->interp.model->spec, name);
    if (!binding)
        return interpreted_undeclared(self->interp.arena, "binding", name);
    if (bindings_contain(dispatch->stalled, binding))
        return explained(self->interp.arena, TARGET_UNSUPPORTED, name,
                         "the specification does not say how this delivery ends", NULL);
    EACH (invocation, dispatch->invocations)
        if (invocation->binding == binding && binding->command->name == command)
            PUSH(self->interp.arena, *inputs, invocation->input);
    return done;
}

static TargetReply force_outcome(Target *target, Name name, Name outcome_name, uint32_t times)
{
    Interpreted *self = (Interpreted *)target;
    Arena *arena = self->interp.arena;
    if (self->play.broken)
        return broken(self);
    const Command *command = spec_command(self->interp.model->spec, name);
    if (!command)
        return interpreted_undeclared(arena, "command", name);
    Forcing forcing = {command_outcome(command, outcome_name), times ? times : 1};
    if (!forcing.outcome || forcing.outcome->selector != SELECTOR_EXTERNAL)
        return interpreted_undeclared(arena, "external outcome", outcome_name);
    Forcing *earlier = forcing_of(self, command);
    if (earlier)
        *earlier = forcing;
    else
        PUSH(arena, self->play.dispatch.forcings, forcing);
    return done;
}

static void deliver(Interpreted *self, Delivered delivered)
{
    dispatch_events(self, (Publications){&delivered.published, 1, 1}, delivered.authority,
                    delivered.context);
}

static TargetReply redeliver_event(Target *target, Name event)
{
    Interpreted *self = (Interpreted *)target;
    if (self->play.broken)
        return broken(self);
    for (uint32_t i = self->play.delivered.count; i-- > 0;) {
        if (self->play.delivered.items[i].published.event->name == event) {
            deliver(self, self->play.delivered.items[i]);
            return done;
        }
    }
    return explained(self->interp.arena, TARGET_UNAVAILABLE, event,
                     "it has not been delivered to any binding yet", NULL);
}

static TargetReply deliver_event(Target *target, Name name, Name authority, const Value *payload,
                                 const Value *context)
{
    Interpreted *self = (Interpreted *)target;
    Arena *arena = self->interp.arena;
    if (self->play.broken)
        return broken(self);
    const Event *event = spec_event(self->interp.model->spec, name);
    if (!event)
        return interpreted_undeclared(arena, "event", name);
    if (!payload)
        payload = value_object(arena, (Members){0});
    const char *misfit = record_misfit(arena, event->fields, payload);
    if (misfit)
        return explained(arena, TARGET_UNAVAILABLE, name, "the payload does not fit", misfit);
    Delivered delivered = {{event, payload}, authority, context};
    PUSH(arena, self->play.delivered, delivered);
    deliver(self, delivered);
    return done;
}

static TargetReply establish_entity(Target *target, Name name, const Value *identity,
                                    const Value *fields, Name state_name)
{
    Interpreted *self = (Interpreted *)target;
    Arena *arena = self->interp.arena;
    if (self->play.broken)
        return broken(self);
    const Entity *entity = spec_entity(self->interp.model->spec, name);
    if (!entity)
        return interpreted_undeclared(arena, "entity", name);
    const State *state = entity_state(entity, state_name);
    if (!state)
        return interpreted_undeclared(arena, "state", state_name);
    const char *reason =
        interp_establish(&self->interp, &self->play.world, entity, identity, fields, state);
    return reason ? explained(arena, TARGET_UNAVAILABLE, name, "the row cannot be added", reason)
                  : done;
}

static TargetReply hold_now(Target *target, int64_t epoch_seconds)
{
    Interpreted *self = (Interpreted *)target;
    self->play.held_now = timestamp_value(self->interp.arena, number_of(epoch_seconds));
    if (!self->play.held_now)
        return interpreted_reply(TARGET_UNAVAILABLE, "that instant lies outside RFC 3339's years");
    return done;
}

static void close_target(Target *target)
{
    (void)target;
}

Target *interpreted_open(Arena *arena, const Model *model, Choices choices)
{
    static const TargetOps ops = {
        .begin_scenario = begin_scenario,
        .end_scenario = end_scenario,
        .execute_command = execute_command,
        .query_view = query_view,
        .observe_events = observe_events,
        .start_watch = start_watch,
        .end_watch = end_watch,
        .observe_invocations = observe_invocations,
        .force_outcome = force_outcome,
        .redeliver_event = redeliver_event,
        .deliver_event = deliver_event,
        .establish_entity = establish_entity,
        .hold_now = hold_now,
        .other = interpreted_other,
        .close = close_target,
    };
    Interpreted *self = NEW(arena, Interpreted);
    self->target = (Target){.ops = &ops,
                            .name = "interpreted",
                            .version = model->spec->version,
                            .settles_after = choices == CHOICES_CONTRARY ? 1 : 2};
    self->interp = (Interp){arena, model, choices};
    return &self->target;
}
