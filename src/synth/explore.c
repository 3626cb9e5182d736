#include "synth/explore.h"

#include "synth/probes.h"

enum { NEIGHBOUR_LIMIT = 12, PERFORMER_LIMIT = 3 };

static void keep(const Script *script)
{
    if (script->step_count)
        script_finish(script, "exploration", "exploration", (Subject){SUBJECT_DOMAIN, NULL, NULL});
}

/* A request on which the two guards disagree, and what it leaves. */
static void explore_guard(Work *work, const Outcome *outcome, const Guard *edited)
{
    for (int holds_clock = 0; holds_clock <= work->catalog->reads_clock; holds_clock++)
        for (Side side = SIDE_TRUE; side <= SIDE_FALSE; side++) {
            Script script = script_begin(work);
            script.holds_clock = holds_clock;
            probe_guard(&script,
                        &(GuardProbe){.outcome = outcome, .near_miss = edited, .side = side}, true);
            keep(&script);
        }
}

static bool send(Script *script, const Outcome *outcome)
{
    Goal goal = goal_of_outcome(outcome);
    Reached reached;
    if (!goal_reach(script, &goal, &reached))
        return false;
    observe_reached(script, &reached, DEPTH_ALL_VIEWS);
    return true;
}

/* The outcomes that write, move or test the entity's rows. */
static Outcomes neighbours_of(Work *work, const Entity *entity)
{
    Outcomes all = {0};
    EACH (slot, entity->slots) {
        EACH (reader, work->catalog->entities[entity->index].readers[slot->index])
            PUSH(work->scratch, all, *reader);
        EACH (writer, entity->writers[slot->index])
            PUSH(work->scratch, all, *writer);
    }
    EACH (transition, entity->transitions)
        EACH (performer, (*transition)->performers)
            PUSH(work->scratch, all, *performer);
    Outcomes neighbours = {0};
    Map seen = {0};
    EACH (outcome, all)
        if (neighbours.count < NEIGHBOUR_LIMIT && !map_get(&seen, *outcome)) {
            map_put(work->scratch, &seen, *outcome, *outcome);
            PUSH(work->scratch, neighbours, *outcome);
        }
    return neighbours;
}

/* The outcome after each of its neighbours, and before each. */
static void explore_around(Work *work, const Outcome *outcome)
{
    Script alone = script_begin(work);
    if (!send(&alone, outcome) || !outcome->entity)
        return;
    Outcomes neighbours = neighbours_of(work, outcome->entity);
    EACH (neighbour, neighbours) {
        Script after = alone;
        if (send(&after, *neighbour))
            keep(&after);
        Script before = script_begin(work);
        if (send(&before, *neighbour) && send(&before, outcome))
            keep(&before);
    }
}

Scenarios synth_explore(Arena *arena, const Catalog *catalog, const Model *original, Patch patch)
{
    Bench bench = {0};
    Work work = work_begin(&bench, arena, original, catalog);
    Edit edit = patch.items[0];
    RuleKind kind = edit.rule->kind;
    if (kind == RULE_GUARD)
        explore_guard(&work, edit.rule->owner, edit.replacement);
    if (kind == RULE_EFFECT || kind == RULE_RESULT)
        explore_around(&work, edit.rule->owner);
    if (kind == RULE_MOVE) {
        Outcomes performers = ((const Transition *)edit.rule->owner)->performers;
        for (uint32_t i = 0; i < performers.count && i < PERFORMER_LIMIT; i++)
            explore_around(&work, performers.items[i]);
    }
    bench_close(&bench, arena);
    return work.output.scenarios;
}
