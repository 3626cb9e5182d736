/* `<entity>/transition/...` and `<entity>/state/...`: every move from every state. */
#include "synth/probes.h"
#include "synth/units.h"

static bool moves_subject(const Outcome *outcome)
{
    return outcome->transition && outcome->instance_input;
}

static bool some_move_starts_in(Work *work, const Command *command, const State *state)
{
    EACH (outcome, command->outcomes)
        if (moves_subject(*outcome) &&
            states_contain(model_move(&work->model, (*outcome)->transition)->from, state))
            return true;
    return false;
}

static bool has_other_move(const Outcome *outcome)
{
    EACH (sibling, outcome->command->outcomes)
        if (moves_subject(*sibling) && (*sibling)->transition != outcome->transition)
            return true;
    return false;
}

static bool send_moves(Script *script, const Outcome *outcome, Reached *reached)
{
    Work *work = script->work;
    States from = model_move(&work->model, outcome->transition)->from;
    const Row *moved = NULL;
    EACH (state, from) {
        Goal goal = goal_of_outcome(outcome);
        goal.state = *state;
        goal.wants_fresh_rows = true;
        goal.may_hold_clock = true;
        if (!goal_reach(script, &goal, reached))
            continue;
        observe_reached(script, reached, DEPTH_WRITES);
        moved = script->sent->answer.subject_after;
    }
    if (moved)
        probe_hidden_state(script, moved);
    /* States that the command's other moves start in have no scenario of their own. */
    for (uint32_t i = 0; has_other_move(outcome) && i < outcome->entity->states.count; i++) {
        Goal goal = goal_of_illegal_move(outcome, outcome->entity->states.items[i]);
        Reached refused;
        if (!states_contain(from, goal.state) &&
            some_move_starts_in(work, goal.command, goal.state) &&
            goal_reach(script, &goal, &refused))
            observe_reached(script, &refused, DEPTH_ROWS);
    }
    return moved != NULL;
}

/* A move of a set takes the rows in its `from`, and passes over the others. */
static bool send_set_moves(Script *script, const Outcome *outcome, const Transition *transition)
{
    int affect = route_affect_performing(&script->work->model, outcome, transition);
    bool is_sent = false;
    EACH (state, transition->entity->states)
        is_sent |= probe_taken_row(script, outcome, affect, (States){state, 1, 1});
    return is_sent;
}

static void write_transition(Work *work, const Unit *unit)
{
    const Outcome *outcome = unit->subject;
    const Transition *transition = unit->detail;
    Name entity = transition->entity->name;
    const char *id = work_join(work, entity, "/transition/", transition->name, "/by/",
                               outcome->command->name, "/", outcome->name, NULL);
    Script script = script_begin(work);
    Sent *blank = script.sent;
    Reached reached = {.code = "ESS-SYNTH-004",
                       .reason = "no row that it would move can be arranged"};
    bool is_moved = moves_subject(outcome) && outcome->transition == transition
                        ? send_moves(&script, outcome, &reached)
                        : send_set_moves(&script, outcome, transition);
    if (!is_moved)
        work_refuse(work, reached.code, id,
                    work_join(work, "transition ", entity, ".", transition->name, NULL),
                    reached.reason);
    if (script.sent != blank)
        script_finish(&script, id,
                      work_join(work, "`", outcome->command->name, "` takes `", transition->name,
                                "` from each state that it starts in", NULL),
                      (Subject){SUBJECT_TRANSITION, entity, transition->name});
}

static void write_illegal_move(Work *work, const Unit *unit)
{
    const Command *command = unit->subject;
    const State *state = unit->detail;
    if (some_move_starts_in(work, command, state) || route_sender(work, command).is_system)
        return;
    Script script = script_begin(work);
    Reached reached = {0};
    Goal goal = {0};
    bool is_reached = false;
    EACH (outcome, command->outcomes) {
        if (is_reached || !moves_subject(*outcome) || (*outcome)->entity != command->subject_entity)
            continue;
        goal = goal_of_illegal_move(*outcome, state);
        goal.may_hold_clock = true;
        is_reached = goal_reach(&script, &goal, &reached);
    }
    /* Other branches answer for this state, and their own scenarios say how. */
    if (!is_reached && reached.was_arranged)
        return;
    bool accepts = goal.outcome && !goal.outcome->is_refusal;
    Name entity = command->subject_entity->name;
    const char *id = work_join(work, entity, "/state/", state->name,
                               accepts ? "/accepts/" : "/refuses/", command->name, NULL);
    if (!is_reached || !goal.outcome)
        work_refuse(work, is_reached ? "ESS-SYNTH-012" : reached.code, id,
                    work_join(work, "command ", command->name, NULL),
                    is_reached ? "no outcome is declared for the wrong state" : reached.reason);
    if (!is_reached)
        return;
    observe_reached(&script, &reached, DEPTH_ROWS);
    script_finish(
        &script, id,
        work_join(work, "`", command->name, "` leaves a row in `", state->name, "` as it is", NULL),
        (Subject){SUBJECT_ENTITY, entity, NULL});
}

static bool moves_its_subject(const Command *command)
{
    EACH (outcome, command->outcomes)
        if (moves_subject(*outcome) && (*outcome)->entity == command->subject_entity)
            return true;
    return false;
}

void list_lifecycle_units(UnitList *list)
{
    EACH (entity, list->spec->entities)
        EACH (transition, (*entity)->transitions)
            EACH (outcome, (*transition)->performers)
                if (units_cover(list, (*outcome)->command))
                    PUSH(list->arena, list->units, (Unit){write_transition, *outcome, *transition});
    EACH (command, list->spec->commands)
        if (units_cover(list, *command) && moves_its_subject(*command))
            EACH (state, (*command)->subject_entity->states)
                PUSH(list->arena, list->units, (Unit){write_illegal_move, *command, *state});
}
