#include "check/checker.h"

void outcome_error(Checker *checker, const Outcome *outcome, unsigned number, const char *format,
                   ...)
{
    Arena *arena = checker->diags->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(arena, format, arguments);
    va_end(arguments);
    diag_error(checker->diags, outcome->span, arena_format(arena, "ESS-COMMAND-%03u", number),
               "`%s/%s` %s", outcome->command->name, outcome->name, message);
}

bool branch_is_default(const Model *model, const Outcome *outcome)
{
    return outcome->selector == SELECTOR_DEFAULT ||
           (outcome->selector == SELECTOR_WHEN &&
            model_guard(model, outcome)->when->kind == PRED_ALWAYS);
}

bool branch_is_marker(const Outcome *outcome)
{
    return outcome->selector == SELECTOR_WRONG_STATE ||
           outcome->selector == SELECTOR_UNKNOWN_INSTANCE ||
           outcome->selector == SELECTOR_EXISTING_INSTANCE ||
           outcome->selector == SELECTOR_INPUT_ABSENT;
}

bool branch_is_input_refusal(const Model *model, const Outcome *outcome)
{
    return outcome->selector == SELECTOR_WHEN && outcome->is_refusal &&
           !branch_is_default(model, outcome);
}

bool branch_tests_missing_row(const Model *model, const Outcome *outcome)
{
    const Guard *guard = model_guard(model, outcome);
    return guard->related.count == 1 && !guard->related.items[0].predicate;
}

const Outcome *command_default(const Model *model, const Command *command)
{
    EACH (outcome, command->outcomes)
        if (branch_is_default(model, *outcome))
            return *outcome;
    return NULL;
}

const Outcome *command_branch_with(const Command *command, Selector selector)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->selector == selector)
            return *outcome;
    return NULL;
}

const Path *source_whole_input(const Source *source)
{
    if (!source || source->kind != SOURCE_PATH)
        return NULL;
    return source->path->root == ROOT_INPUT && !source->path->segments.count ? source->path : NULL;
}

bool *states_as_flags(Arena *arena, const Entity *entity, States states)
{
    bool *flags = NEW_ARRAY(arena, bool, entity->states.count);
    EACH (state, states)
        flags[(*state)->index] = true;
    return flags;
}

bool *command_starting_states(Arena *arena, const Model *model, const Command *command,
                              const Entity *entity)
{
    bool *starts = NEW_ARRAY(arena, bool, entity->states.count);
    EACH (outcome, command->outcomes) {
        const Transition *transition = (*outcome)->transition;
        if (!transition || transition->entity != entity || !(*outcome)->instance_input)
            continue;
        States from = model_move(model, transition)->from;
        EACH (state, from)
            starts[(*state)->index] = true;
    }
    return starts;
}

bool type_may_be_absent(const Type *type)
{
    while (type && type->kind == TYPE_NEWTYPE)
        type = type->of;
    return !type || type->kind == TYPE_OPTIONAL || type->kind == TYPE_JSON;
}

bool path_may_be_absent(const Path *path, uint32_t depth)
{
    const Type *type = path->head_type;
    for (uint32_t i = 0; i < depth; i++) {
        const Segment *segment = &path->segments.items[i];
        if (type_may_be_absent(type) || type_base(type)->kind == TYPE_UNION ||
            segment->kind == SEGMENT_ELEMENT || segment->kind == SEGMENT_REFERENCE)
            return true;
        type = segment->type;
    }
    return type_may_be_absent(type);
}

bool path_is_state(const Path *path)
{
    return path && path->root == ROOT_ROW && path->index == SLOT_STATE && !path->segments.count;
}

Truth pred_given(const Pred *pred, Truth (*leaf)(const Pred *leaf, const void *known),
                 const void *known)
{
    if (pred->kind == PRED_ALWAYS || pred->kind == PRED_NEVER)
        return pred->kind == PRED_ALWAYS ? TRUTH_TRUE : TRUTH_FALSE;
    if (pred->kind == PRED_NOT)
        return truth_not(pred_given(pred->children.items[0], leaf, known));
    if (pred->kind != PRED_ALL && pred->kind != PRED_ANY)
        return leaf(pred, known);
    Truth truth = pred->kind == PRED_ALL ? TRUTH_TRUE : TRUTH_FALSE;
    EACH (child, pred->children) {
        Truth next = pred_given(*child, leaf, known);
        truth = pred->kind == PRED_ALL ? truth_and(truth, next) : truth_or(truth, next);
    }
    return truth;
}
