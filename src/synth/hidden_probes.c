/* What no view shows can still show in how the next command is answered. */
#include "synth/probes.h"

enum { HIDDEN_PROBE_LIMIT = 8, LIKELY_PAIR_LIMIT = 32, TELLER_SEARCH_LIMIT = 64 };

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

static const Formula *value_differs(Terms *terms, const Goal *goal)
{
    const Supposition *supposition = goal->data;
    const Term *instead = terms_path(terms_prelude_scope(terms), supposition->instead);
    return formula_differ(terms_solver(terms), instead,
                          terms_slot(terms_scope(terms), supposition->slot));
}

static bool starts_at(Paths paths, Root root, const Field *slot)
{
    EACH (path, paths)
        if ((*path)->root == root && (*path)->index == slot->index)
            return true;
    return false;
}

/* The outcomes whose error or events carry the slot of their subject. */
static Outcomes tellers_of(Work *work, const Entity *entity, const Field *slot)
{
    Outcomes addressers = work->catalog->entities[entity->index].addressers;
    Outcomes tellers = {0};
    for (uint32_t i = 0; i < addressers.count && i < TELLER_SEARCH_LIMIT; i++) {
        const Result *result = model_result(&work->model, addressers.items[i]);
        Paths paths = {0};
        assignments_collect_paths(work->scratch, result->error_payload, &paths);
        EACH (emission, result->emits)
            assignments_collect_paths(work->scratch, emission->payload, &paths);
        if (starts_at(paths, ROOT_SUBJECT, slot))
            PUSH(work->scratch, tellers, addressers.items[i]);
    }
    return tellers;
}

static bool send_after(Script *script, Goal goal, const Outcome *prelude,
                       const Supposition *supposition)
{
    goal.prelude = prelude;
    goal.data = supposition;
    goal.wants_fresh_rows = true;
    Reached reached;
    if (!goal_reach(script, &goal, &reached))
        return false;
    observe_reached(script, &reached, DEPTH_ANSWER);
    return true;
}

static bool guard_reads(Work *work, const Outcome *reader, const Field *slot)
{
    const Guard *guard = model_guard(&work->model, reader);
    const Pred *pred = guard->row_set ? guard->row_set->where : guard->subject;
    Paths paths = {0};
    if (pred)
        pred_collect_paths(work->scratch, pred, &paths);
    return starts_at(paths, ROOT_ROW, slot);
}

static void reveal(Script *script, const Outcome *outcome, const Field *slot, const Path *instead)
{
    Work *work = script->work;
    Supposition supposition = {&work->model, slot, instead};
    Outcomes tellers = tellers_of(work, outcome->entity, slot);
    EACH (teller, tellers) {
        Goal goal = goal_of_outcome(*teller);
        goal.condition = value_differs;
        if (send_after(script, goal, outcome, &supposition))
            return;
    }
    EACH (reader, work->catalog->entities[outcome->entity->index].readers[slot->index]) {
        bool reads_set = (*reader)->selector == SELECTOR_ROW_SET;
        Goal goal = {.command = (*reader)->command,
                     .guide = *reader,
                     .only_reaches = true,
                     .others = outcome->entity,
                     .other_count = reads_set,
                     .condition = guard_tells};
        if (guard_reads(work, *reader, slot) && send_after(script, goal, outcome, &supposition))
            return;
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

/* Whatever a row was created with, later commands write at most one value. */
static bool never_varies(Work *work, const Entity *entity, const Field *slot)
{
    const Value *only = NULL;
    EACH (writer, entity->writers[slot->index]) {
        const Assignment *write =
            assignments_find(model_effect(&work->model, *writer)->sets, slot->name);
        if (!write)
            continue;
        const Value *fixed = source_fixed_value(write->source);
        if (!fixed || (only && !value_equal(only, fixed)))
            return false;
        only = fixed;
    }
    return true;
}

/* Pairs of an input and a hidden slot that one branch has been probed with, by their reason. */
typedef struct Tried {
    unsigned any;
    unsigned guarded;
    unsigned constant;
} Tried;

/* The input is stored nowhere, and the slot has its name, or the command's own guards read the
 * slot, or others' guards do although it never varies. */
static bool is_likely_meant(Work *work, const Outcome *outcome, const Field *input,
                            const Field *slot, Tried *tried)
{
    if (stores_input(model_effect(&work->model, outcome), input, NULL))
        return false;
    if (input->name == slot->name)
        return true;
    Outcomes readers = work->catalog->entities[outcome->entity->index].readers[slot->index];
    EACH (reader, readers)
        if ((*reader)->command == outcome->command)
            return tried->guarded++ < LIKELY_PAIR_LIMIT;
    return readers.count && never_varies(work, outcome->entity, slot) &&
           tried->constant++ < LIKELY_PAIR_LIMIT;
}

void probe_hidden_fields(Script *script, const Outcome *outcome)
{
    bool creates = outcome->action == ACTION_CREATES;
    bool changes = outcome->action == ACTION_UPDATES || outcome->action == ACTION_MOVES;
    if (!creates && !(changes && outcome->instance_input))
        return;
    Work *work = script->work;
    const EntityEntry *entry = &work->catalog->entities[outcome->entity->index];
    const Effect *effect = model_effect(&work->model, outcome);
    Tried tried = {0};
    for (uint32_t i = SLOT_FIRST_FIELD; i < outcome->entity->slots.count; i++) {
        const Field *slot = &outcome->entity->slots.items[i];
        if (entry->is_shown[i])
            continue;
        bool is_written = assignments_find(effect->sets, slot->name) != NULL;
        if (is_written && !creates)
            reveal(script, outcome, slot, path_of_field(work->scratch, ROOT_SUBJECT, slot));
        EACH (input, outcome->command->input)
            if (input != outcome->instance_input && type_assignable(input->type, slot->type) &&
                !stores_input(effect, input, is_written ? slot : NULL) &&
                (tried.any++ < HIDDEN_PROBE_LIMIT ||
                 is_likely_meant(work, outcome, input, slot, &tried)))
                reveal(script, outcome, slot, path_of_field(work->scratch, ROOT_INPUT, input));
    }
}

static bool shows_a_write(const View *view, const Effect *effect)
{
    EACH (column, view->columns)
        if (column->slot && !column->related.path &&
            assignments_find(effect->sets, column->slot->name))
            return true;
    return false;
}

void probe_row_later(Script *script, const Sent *sent)
{
    Work *work = script->work;
    const Row *row = sent->answer.subject_after;
    if (!row || !sent->answer.outcome->entity || row->entity->states.count < 2)
        return;
    const Effect *effect = model_effect(&work->model, sent->answer.outcome);
    const View *later = NULL;
    EACH (view, work->catalog->entities[row->entity->index].views) {
        if (!shows_a_write(*view, effect))
            continue;
        if (view_may_show(work, *view, row->state))
            return;
        later = later ? later : *view;
    }
    Goal goal = {.others = row->entity,
                 .other_count = 1,
                 .other_row = store_find_birth(script->world.store, row->entity, row->birth)};
    Reached reached;
    if (!later || !goal.other_row)
        return;
    goal.other_states = view_shown_states(work, later);
    if (goal_reach(script, &goal, &reached) &&
        observe_view(&reached.after, later,
                     observe_params(&reached.after, later, reached.others.items[0], NULL),
                     reached.others))
        *script = reached.after;
}
