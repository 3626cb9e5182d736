#include "synth/obstacles.h"

Obstacle command_obstacle(const Model *model, const Command *command)
{
    if (command->subject_input || !model_is_system_issued(model, command))
        return (Obstacle){0};
    return (Obstacle){"a system-issued command that addresses no row, so nothing can wait for it",
                      command->span};
}

static Obstacle window_on_now(Arena *arena, const Pred *pred)
{
    Preds nodes = {0};
    pred_collect(arena, pred, &nodes);
    EACH (node, nodes)
        if ((*node)->kind == PRED_WINDOW && (*node)->left.kind == OPERAND_NOW)
            return (Obstacle){"a window on `now`, and a suite cannot set the time of day",
                              (*node)->span};
    return (Obstacle){0};
}

static Obstacle picked_input(Arena *arena, const Command *command, const Pred *pred)
{
    Paths paths = {0};
    pred_collect_paths(arena, pred, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_INPUT &&
            &command->input.items[(*path)->index] != command->subject_input)
            return (Obstacle){"a guard on an input that the system picks for itself", pred->span};
    return (Obstacle){0};
}

Obstacle guard_obstacle(Arena *arena, const Model *model, const Outcome *outcome)
{
    const Guard *guard = model_guard(model, outcome);
    Preds parts = {0};
    PUSH(arena, parts, guard->when);
    PUSH(arena, parts, guard->subject);
    PUSH(arena, parts, guard->row_set ? guard->row_set->where : NULL);
    PUSH(arena, parts, guard->row_set ? guard->row_set->forall : NULL);
    EACH (test, guard->related)
        PUSH(arena, parts, test->predicate);
    bool is_system_issued = model_is_system_issued(model, outcome->command);
    Obstacle obstacle = {0};
    EACH (part, parts) {
        if (*part && !obstacle.what)
            obstacle = window_on_now(arena, *part);
        if (*part && !obstacle.what && is_system_issued)
            obstacle = picked_input(arena, outcome->command, *part);
    }
    return obstacle;
}

Obstacle binding_obstacle(const Binding *binding)
{
    return (Obstacle){binding->event ? NULL : "a periodic binding, and no timer runs in an audit",
                      binding->span};
}
