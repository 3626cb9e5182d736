/* The order of the passes, and which of them each kind of rule can break. */
#include "check/checker.h"

#include <stdlib.h>

#define BY(kind) (1U << (kind))

typedef struct CommandPass {
    void (*check)(Checker *checker, const Command *command);
    unsigned broken_by; /* the kinds of rule that it reads */
} CommandPass;

/* The first SHAPE_PASSES judge a command alone; one that fails them is checked no further. */
enum { SHAPE_PASSES = 2, PASSES_BEFORE_VIEWS = 10 };

static const CommandPass COMMAND_PASSES[] = {
    {check_outcome_shapes, BY(RULE_GUARD) | BY(RULE_EFFECT) | BY(RULE_RESULT)},
    {check_branch_counts, BY(RULE_GUARD)},
    {check_guard_reads, BY(RULE_GUARD)},
    {check_row_set_shadows, BY(RULE_GUARD) | BY(RULE_BRANCHES)},
    {check_precedence, BY(RULE_GUARD) | BY(RULE_BRANCHES)},
    {check_subject_guards, BY(RULE_GUARD) | BY(RULE_MOVE)},
    {check_coverage, BY(RULE_GUARD) | BY(RULE_MOVE)},
    {check_instances, BY(RULE_RESULT)},
    {check_required_refusals, BY(RULE_GUARD) | BY(RULE_EFFECT)},
    {check_wrong_state, BY(RULE_MOVE)},
    {check_callers, BY(RULE_GUARD) | BY(RULE_EFFECT) | BY(RULE_RESULT) | BY(RULE_HOLDERS)},
    {check_payloads, BY(RULE_GUARD) | BY(RULE_RESULT)},
    {check_writes, BY(RULE_GUARD) | BY(RULE_EFFECT) | BY(RULE_RESULT)},
};

static void run_passes(Checker *checker, Commands commands, size_t first, size_t end)
{
    for (size_t pass = first; pass < end; pass++) {
        EACH (command, commands) {
            ArenaMark mark = arena_mark(checker->scratch);
            COMMAND_PASSES[pass].check(checker, *command);
            arena_rewind(checker->scratch, mark);
        }
    }
}

static Commands well_shaped_commands(Checker *checker)
{
    Commands sound = {0};
    EACH (command, checker->model->spec->commands) {
        uint32_t errors = checker->diags->error_count;
        run_passes(checker, (Commands){.items = command, .count = 1}, 0, SHAPE_PASSES);
        if (checker->diags->error_count == errors)
            PUSH(checker->scratch, sound, *command);
    }
    return sound;
}

static void check_across_declarations(Checker *checker, Commands commands)
{
    const Spec *spec = checker->model->spec;
    run_passes(checker, commands, SHAPE_PASSES, PASSES_BEFORE_VIEWS);
    EACH (entity, spec->entities)
        check_causation(checker, *entity);
    EACH (entity, spec->entities)
        check_relations(checker, *entity);
    EACH (view, spec->views)
        check_view(checker, *view);
    EACH (actor, spec->actors)
        check_actor(checker, *actor);
    EACH (component, spec->components)
        check_component(checker, *component);
    run_passes(checker, commands, PASSES_BEFORE_VIEWS, COUNT_OF(COMMAND_PASSES));
    EACH (binding, spec->bindings)
        check_binding(checker, *binding);
    EACH (precondition, spec->preconditions)
        check_precondition(checker, precondition);
}

void check_model(const Model *model, Diags *diags)
{
    Arena scratch = {0};
    Checker checker = {.scratch = &scratch, .model = model, .diags = diags};
    EACH (type, model->spec->types)
        check_type_shape(&checker, *type);
    EACH (entity, model->spec->entities)
        check_lifecycle(&checker, *entity);
    Commands commands = well_shaped_commands(&checker);
    if (check_inhabitation(&checker))
        check_across_declarations(&checker, commands);
    arena_free(&scratch);
}

static void recheck_commands(Checker *checker, Commands commands, RuleKind kind)
{
    uint32_t errors = checker->diags->error_count;
    for (size_t pass = 0; pass < COUNT_OF(COMMAND_PASSES); pass++) {
        if (!(COMMAND_PASSES[pass].broken_by & BY(kind)))
            continue;
        EACH (command, commands)
            COMMAND_PASSES[pass].check(checker, *command);
        if (checker->diags->error_count > errors)
            return;
    }
}

static void recheck_command(Checker *checker, const Command *command, RuleKind kind)
{
    recheck_commands(checker, (Commands){.items = &command, .count = 1}, kind);
    if (kind == RULE_HOLDERS)
        EACH (binding, command->invoked_by)
            check_binding(checker, *binding);
    EACH (precondition, checker->model->spec->preconditions)
        if (precondition->command == command)
            check_precondition(checker, precondition);
}

static void recheck_outcome(Checker *checker, const Outcome *outcome, RuleKind kind)
{
    /* A refusal of an absent input narrows that input for its siblings. */
    Model unedited = {.spec = checker->model->spec};
    if (kind != RULE_GUARD || !branch_refused_absence(&unedited, outcome))
        checker->focus = outcome;
    recheck_command(checker, outcome->command, kind);
}

static void recheck_branch_order(Checker *checker, const Command *command)
{
    Outcomes moved = model_moved_branches(checker->model, command);
    if (moved.count == 2)
        checker->focus = moved.items[0];
    recheck_command(checker, command, RULE_BRANCHES);
}

static void recheck_move(Checker *checker, const Transition *transition)
{
    uint32_t errors = checker->diags->error_count;
    check_lifecycle(checker, transition->entity);
    if (checker->diags->error_count > errors)
        return;
    Commands commands = {0};
    EACH (performer, transition->performers)
        if (!commands.count || commands.items[commands.count - 1] != (*performer)->command)
            PUSH(checker->scratch, commands, (*performer)->command);
    recheck_commands(checker, commands, RULE_MOVE);
}

void check_patch(const Model *model, Diags *diags)
{
    if (!model->patch.count)
        return;
    Checker checker = {.scratch = diags->arena, .model = model, .diags = diags};
    const Rule *rule = model->patch.items[0].rule;
    switch (rule->kind) {
    case RULE_GUARD:
    case RULE_EFFECT:
    case RULE_RESULT:
        recheck_outcome(&checker, rule->owner, rule->kind);
        return;
    case RULE_BRANCHES:
        recheck_branch_order(&checker, rule->owner);
        return;
    case RULE_HOLDERS:
        recheck_command(&checker, rule->owner, rule->kind);
        return;
    case RULE_MOVE:
        recheck_move(&checker, rule->owner);
        return;
    case RULE_FILTER:
    case RULE_RANKING:
        check_view(&checker, rule->owner);
        return;
    case RULE_REACTION:
        check_binding(&checker, rule->owner);
        return;
    case RULE_ARRIVALS:
    case RULE_EMITTERS:
        break; /* derived, so never first in a patch */
    }
    abort();
}
