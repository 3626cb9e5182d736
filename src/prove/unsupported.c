/* Constructs that no scenario can drive: where they are, and which mutants rest on them. */
#include "prove/prover.h"
#include "synth/obstacles.h"

#include <inttypes.h>

/* A suite can hold the clock for a command, but never for a read. */
static Obstacle edited_instant(Arena *arena, const Pred *before, const Pred *after)
{
    Preds original = {0};
    Preds edited = {0};
    if (before && after) {
        pred_collect(arena, before, &original);
        pred_collect(arena, after, &edited);
    }
    for (uint32_t i = 0; original.count == edited.count && i < original.count; i++) {
        const Pred *node = original.items[i];
        if (node->kind == PRED_COMPARE && node->right.kind == OPERAND_NOW &&
            !pred_equal(node, edited.items[i]))
            return (Obstacle){"the exact instant of a read, which a suite cannot hold", node->span};
    }
    return (Obstacle){0};
}

static Obstacle site_obstacle(Arena *arena, const Model *model, const Site *site)
{
    Edit edit = site->patch.items[0];
    if (site->binding)
        return binding_obstacle(site->binding);
    if (edit.rule->kind == RULE_FILTER)
        return edited_instant(arena, model_filter(model, edit.rule->owner), edit.replacement);
    Obstacle obstacle = site->command ? command_obstacle(model, site->command) : (Obstacle){0};
    const Outcome *outcomes[] = {site->outcome, site->second};
    for (size_t i = 0; i < COUNT_OF(outcomes) && !obstacle.what; i++)
        if (outcomes[i])
            obstacle = guard_obstacle(arena, model, outcomes[i]);
    return obstacle;
}

static const char *describe(Arena *arena, Obstacle obstacle)
{
    if (!obstacle.what)
        return NULL;
    Position position = source_position(obstacle.span.file, obstacle.span.start);
    return arena_format(arena, "it depends on %s (%s:%" PRIu32 ":%" PRIu32 "); test it another way",
                        obstacle.what, obstacle.span.file->relative, position.line,
                        position.column);
}

const char *prove_unsupported(Arena *arena, const Prover *prover, const Site *site)
{
    return describe(arena, site_obstacle(arena, &prover->model, site));
}

/* NULL unless the edit is to a set effect. */
static const Entity *entity_of_edited_set(const Model *model, Edit edit)
{
    if (edit.rule->kind != RULE_EFFECT)
        return NULL;
    const Outcome *outcome = edit.rule->owner;
    const Effect *before = model_effect(model, outcome);
    const Effect *after = edit.replacement;
    for (uint32_t i = 0; i < before->affects.count; i++) {
        const Affect *old = &before->affects.items[i];
        if (i == after->affects.count || old->where != after->affects.items[i].where ||
            old->sets.items != after->affects.items[i].sets.items)
            return old->entity;
    }
    bool is_own = before->instances != after->instances || before->sets.items != after->sets.items;
    return before->instances && is_own ? outcome->entity : NULL;
}

const char *prove_unsupported_rows(Arena *arena, const Prover *prover, const Site *site)
{
    const Entity *entity = entity_of_edited_set(&prover->model, site->patch.items[0]);
    Obstacle obstacle = {0};
    for (uint32_t i = 0; entity && i < entity->creators.count; i++) {
        obstacle = command_obstacle(&prover->model, entity->creators.items[i]->command);
        if (!obstacle.what)
            return NULL;
    }
    return describe(arena, obstacle);
}

static void note(Diags *diags, Obstacle obstacle)
{
    if (obstacle.what)
        diag_note(diags, obstacle.span, "not executed: this is %s", obstacle.what);
}

void prove_note_unsupported(const Spec *spec, Diags *diags)
{
    Model model = {.spec = spec};
    Arena arena = {0};
    EACH (command, spec->commands)
        note(diags, command_obstacle(&model, *command));
    EACH (outcome, spec->outcomes) {
        arena_reset(&arena);
        note(diags, guard_obstacle(&arena, &model, *outcome));
        if ((*outcome)->one_time_response.count)
            note(diags, (Obstacle){"a one-time response, and no scenario checks that it stays "
                                   "undisclosed afterwards",
                                   (*outcome)->span});
    }
    EACH (binding, spec->bindings)
        note(diags, binding_obstacle(*binding));
    arena_free(&arena);
}
