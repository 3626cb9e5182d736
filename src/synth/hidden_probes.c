/* What no view shows can still show in how the next command is answered. */
#include "synth/probes.h"

enum { HIDDEN_PROBE_LIMIT = 8 };

Goal goal_of_illegal_move(const Outcome *outcome, const State *state)
{
    Goal goal = {.command = outcome->command, .guide = outcome, .state = state};
    EACH (sibling, outcome->command->outcomes)
        if ((*sibling)->selector == SELECTOR_WRONG_STATE)
            goal.outcome = *sibling;
    return goal;
}

static const Outcome *plain_performer(const Transition *transition)
{
    EACH (outcome, transition->performers)
        if ((*outcome)->transition == transition && (*outcome)->instance_input)
            return *outcome;
    return NULL;
}

static bool send_to_row(Script *script, Goal goal, const Row *row)
{
    Reached reached;
    goal.row = store_find_birth(script->world.store, row->entity, row->birth);
    goal.state = row->state;
    if (!goal.row || goal.row->state != row->state || !goal_reach(script, &goal, &reached))
        return false;
    observe_reached(script, &reached, DEPTH_ANSWER);
    return true;
}

/* The refused moves come first, as they leave the row where it is. */
void probe_hidden_state(Script *script, const Row *row)
{
    Work *work = script->work;
    if (work->catalog->entities[row->entity->index].is_shown[SLOT_STATE])
        return;
    const Outcome *legal = NULL;
    unsigned sent = 0;
    EACH (transition, row->entity->transitions) {
        const Outcome *outcome = plain_performer(*transition);
        if (!outcome)
            continue;
        if (states_contain(model_move(&work->model, *transition)->from, row->state))
            legal = legal ? legal : outcome;
        else if (sent < HIDDEN_PROBE_LIMIT)
            sent += send_to_row(script, goal_of_illegal_move(outcome, row->state), row);
    }
    if (legal)
        send_to_row(script, goal_of_outcome(legal), row);
}

typedef struct Supposition {
    const Model *model;
    const Field *slot;
    const Path *instead; /* read before the prelude: the old value, or an input */
} Supposition;

/* The reader's guard would come out otherwise, had the slot been left with the other value. */
static const Formula *guard_tells(Terms *terms, const Goal *goal)
{
    const Supposition *supposition = goal->data;
    const Guard *guard = model_guard(supposition->model, goal->guide);
    const Term *instead = terms_path(terms_prelude_scope(terms), supposition->instead);
    const TermScope *scopes[] = {terms_scope(terms),
                                 terms_scope_supposing(terms, supposition->slot->index, instead)};
    Truths truths[COUNT_OF(scopes)];
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        truths[i].is[TRUTH_FALSE] = terms_guard(scopes[i], goal->guide, guard, TRUTH_FALSE);
        truths[i].is[TRUTH_TRUE] = terms_guard(scopes[i], goal->guide, guard, TRUTH_TRUE);
    }
    return truths_differ(terms_solver(terms), truths[0], truths[1], SIDE_EITHER);
}

static void reveal(Script *script, const Outcome *outcome, const Field *slot, const Path *instead)
{
    Supposition supposition = {&script->work->model, slot, instead};
    Outcomes readers = script->work->catalog->entities[outcome->entity->index].readers[slot->index];
    EACH (reader, readers) {
        Goal goal = {.command = (*reader)->command,
                     .guide = *reader,
                     .only_reaches = true,
                     .prelude = outcome,
                     .condition = guard_tells,
                     .data = &supposition,
                     .wants_fresh_rows = true};
        Reached reached;
        if (goal_reach(script, &goal, &reached)) {
            observe_reached(script, &reached, DEPTH_ANSWER);
            return;
        }
    }
}

static bool stores_input(const Effect *effect, const Field *input, const Field *slot)
{
    EACH (write, effect->sets) {
        const Path *path = write->source->kind == SOURCE_PATH ? write->source->path : NULL;
        if (path && path->root == ROOT_INPUT && path->head == input->name &&
            (!slot || write->target->name == slot->name))
            return true;
    }
    return false;
}

void probe_hidden_fields(Script *script, const Outcome *outcome)
{
    if (!outcome->instance_input ||
        (outcome->action != ACTION_UPDATES && outcome->action != ACTION_MOVES))
        return;
    Work *work = script->work;
    const EntityEntry *entry = &work->catalog->entities[outcome->entity->index];
    const Effect *effect = model_effect(&work->model, outcome);
    unsigned tried = 0;
    for (uint32_t i = SLOT_FIRST_FIELD; i < outcome->entity->slots.count; i++) {
        const Field *slot = &outcome->entity->slots.items[i];
        if (entry->is_shown[i] || entry->readers[i].count == 0)
            continue;
        bool is_written = assignments_find(effect->sets, slot->name) != NULL;
        if (is_written)
            reveal(script, outcome, slot, path_of_field(work->scratch, ROOT_SUBJECT, slot));
        EACH (input, outcome->command->input)
            if (input != outcome->instance_input && type_assignable(input->type, slot->type) &&
                !stores_input(effect, input, is_written ? slot : NULL) &&
                tried++ < HIDDEN_PROBE_LIMIT)
                reveal(script, outcome, slot, path_of_field(work->scratch, ROOT_INPUT, input));
    }
}
