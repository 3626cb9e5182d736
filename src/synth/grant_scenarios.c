/* `<command>/grant/denied` and `<command>/grant/admitted/<actor>`, for served commands. */
#include "synth/probes.h"
#include "synth/units.h"

enum { RANK_COUNT = 3, ATTEMPT_LIMIT = 4 };

static int rank_of(const Outcome *outcome)
{
    if (outcome->is_refusal)
        return 2;
    return outcome->selector >= SELECTOR_EXTERNAL || outcome->action == ACTION_PRESERVES;
}

/* The request that the command would do most for. */
static bool reach_best_answer(const Script *script, const Command *command, const Actor *actor,
                              Reached *reached)
{
    unsigned attempts = 0;
    for (int rank = 0; rank < RANK_COUNT; rank++)
        EACH (outcome, command->outcomes) {
            if (rank_of(*outcome) != rank || (*outcome)->selector == SELECTOR_INPUT_ABSENT ||
                attempts++ >= ATTEMPT_LIMIT)
                continue;
            Goal goal = goal_of_outcome(*outcome);
            goal.overrides_actor = true;
            goal.actor = actor;
            if (goal_reach(script, &goal, reached))
                return true;
        }
    /* A grant is checked before anything else, so any well-typed request shows it. */
    Goal bare = {.command = command,
                 .subject = SUBJECT_NOTHING,
                 .takes_any_answer = true,
                 .overrides_actor = true,
                 .actor = actor};
    return goal_reach(script, &bare, reached);
}

/* The holder's attributes where the actor has the same ones, so that only the grant is amiss. */
static const Value *caller_like(const Script *script, const Actor *actor, const Request *request)
{
    const Value *own = script_caller(script, actor);
    if (!own || !request->actor)
        return own;
    Members members = own->object;
    EACH (member, members) {
        const Field *theirs = fields_find(request->actor->attributes, member->name);
        const Value *value = value_member(request->caller, member->name);
        if (value && theirs->type == fields_find(actor->attributes, member->name)->type)
            member->value = value;
    }
    return value_object(script->work->arena, members);
}

static void write_denied(Work *work, const Unit *unit)
{
    const Command *command = unit->subject;
    Actors holders = model_holders(&work->model, command);
    Actors denied = {0};
    uint32_t next = 0;
    EACH (actor, work->model.spec->actors) {
        if (next < holders.count && holders.items[next] == *actor)
            next++;
        else if (!(*actor)->is_system)
            PUSH(work->scratch, denied, *actor);
    }
    Sender sender = route_sender(work, command);
    Script script = script_begin(work);
    Reached reached;
    if (denied.count == 0 || !reach_best_answer(&script, command, sender.actor, &reached))
        return;
    const Request *request = &reached.after.sent->request;
    script = reached.before;
    script.names = reached.after.names;
    script.fixtures = reached.after.fixtures;
    script_drain(&script);
    Snapshots snapshots = observe_snapshots(&script, request);
    const Value *input = script_spell_record(&script, request->input);
    EACH (actor, denied) {
        *script_add(&script) = (Step){.kind = STEP_EXECUTE_COMMAND,
                                      .subject = command->name,
                                      .qualifier = (*actor)->name,
                                      .values = input,
                                      .extra = caller_like(&script, *actor, request)};
        *script_add(&script) =
            (Step){.kind = STEP_EXPECT_NOT_GRANTED, .qualifier = (*actor)->name, .flag = true};
    }
    observe_unchanged(&script, snapshots);
    script_finish(
        &script, work_join(work, command->name, "/grant/denied", NULL),
        work_join(work, "`", command->name, "` is refused to each actor without its grant", NULL),
        (Subject){SUBJECT_COMMAND, command->name, NULL});
}

static void write_admitted(Work *work, const Unit *unit)
{
    const Command *command = unit->subject;
    const Actor *actor = unit->detail;
    if (!route_grants(work, actor, command))
        return;
    const char *id = work_join(work, command->name, "/grant/admitted/", actor->name, NULL);
    Script script = script_begin(work);
    Reached reached;
    if (!reach_best_answer(&script, command, actor, &reached) ||
        !reached.after.sent->answer.outcome) {
        work_refuse(work, "ESS-SYNTH-003", id, work_join(work, "actor ", actor->name, NULL),
                    "no request of this actor has a declared answer");
        return;
    }
    script = reached.after;
    script_confirm(&script);
    script_finish(&script, id,
                  work_join(work, "`", actor->name, "` may send `", command->name, "`", NULL),
                  (Subject){SUBJECT_COMMAND, command->name, NULL});
}

void list_grant_units(UnitList *list)
{
    EACH (command, list->spec->commands) {
        if (!(*command)->is_served || !units_cover(list, *command))
            continue;
        if (!list->options.omits_denials)
            PUSH(list->arena, list->units, (Unit){write_denied, *command, NULL});
        EACH (actor, list->spec->actors)
            if (!(*actor)->is_system)
                PUSH(list->arena, list->units, (Unit){write_admitted, *command, *actor});
    }
}
