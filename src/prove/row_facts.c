/* What every row of an entity satisfies, because of how its fields can be written. */
#include "prove/situation.h"

#include "synth/goal.h"

enum { WRITER_LIMIT = 16 };

/* Every row comes from a `creates`, and every write from an outcome's own `sets`. */
static bool has_known_history(const Prover *prover, const Entity *entity, const Field *slot)
{
    EACH (creator, entity->creators)
        if ((*creator)->action != ACTION_CREATES || (*creator)->entity != entity)
            return false;
    return entity->creators.count > 0 && !entity->is_provided &&
           entity->creators.count + entity->writers[slot->index].count <= WRITER_LIMIT &&
           !prover_use(prover, entity, slot->index)->is_written_in_set;
}

static bool always_gives_a_value(const Source *source)
{
    return source->kind == SOURCE_LITERAL || source->kind == SOURCE_GENERATED ||
           source->kind == SOURCE_INCREMENT ||
           (source->kind == SOURCE_PATH && source->path->root == ROOT_INPUT);
}

bool slot_is_always_written(const Prover *prover, const Entity *entity, const Field *slot)
{
    if (slot->index < SLOT_FIRST_FIELD)
        return true;
    if (!has_known_history(prover, entity, slot))
        return false;
    EACH (creator, entity->creators) {
        const Assignment *write = prover_write(prover, *creator, slot);
        if (!write || !always_gives_a_value(write->source))
            return false;
    }
    EACH (writer, entity->writers[slot->index]) {
        const Assignment *write = prover_write(prover, *writer, slot);
        if (write && !always_gives_a_value(write->source))
            return false;
    }
    return true;
}

static Outcomes last_writers(Arena *arena, const Entity *entity, const Field *slot)
{
    Outcomes writers = entity->creators;
    UNSHARE(arena, writers);
    EACH (writer, entity->writers[slot->index])
        PUSH(arena, writers, *writer);
    return writers;
}

/* A counter that only rises stays at or above a literal that started it, and likewise below. */
static const Formula *counter_bound(FreeRow *row, const Field *slot, Outcomes writers)
{
    Situation *situation = row->situation;
    Solver *solver = situation->solver;
    int direction = 0;
    Values starts = {0};
    EACH (writer, writers) {
        const Assignment *write = prover_write(situation->prover, *writer, slot);
        Number step;
        if (write && source_step(write->source, slot, &step) &&
            direction != (step.units < 0 ? 1 : -1))
            direction = step.units < 0 ? -1 : 1;
        else if (write && write->source->kind == SOURCE_LITERAL)
            PUSH(situation->arena, starts, write->source->literal);
        else
            return formula_constant(true);
    }
    Formulas cases = {0};
    EACH (start, starts)
        PUSH(situation->arena, cases,
             formula_compare(solver, free_slot(row, slot), direction < 0 ? CMP_LE : CMP_GE,
                             term_constant(solver, slot->type, *start)));
    return direction ? formula_any(solver, cases) : formula_constant(true);
}

static Wide common_divisor(Wide left, Wide right)
{
    while (right) {
        Wide rest = left % right;
        left = right;
        right = rest;
    }
    return left < 0 ? -left : left;
}

/* The stride that every value of an Integer counter keeps from *start; 0 if it has none. */
static Wide counter_stride(const Prover *prover, const Field *slot, Outcomes writers, Wide *start)
{
    Wide stride = 0;
    bool has_start = false;
    EACH (writer, writers) {
        const Assignment *write = prover_write(prover, *writer, slot);
        Number step;
        if (write && source_step(write->source, slot, &step) && step.scale == 0) {
            stride = common_divisor(stride, step.units);
        } else if (write && write->source->kind == SOURCE_LITERAL &&
                   write->source->literal->kind == VALUE_NUMBER) {
            *start = has_start ? *start : write->source->literal->number.units;
            stride = common_divisor(stride, write->source->literal->number.units - *start);
            has_start = true;
        } else {
            return 0;
        }
    }
    return has_start ? stride : 0;
}

/* The solver has no remainders, so the values that a counter steps over are ruled out one by one,
 * around each bound that a guard compares it with. */
static const Formula *counter_skips(FreeRow *row, const Field *slot, Outcomes writers)
{
    Situation *situation = row->situation;
    const Prover *prover = situation->prover;
    Wide start = 0;
    Wide stride = prover->catalog && type_base(slot->type)->kind == TYPE_INTEGER
                      ? counter_stride(prover, slot, writers, &start)
                      : 0;
    if (stride < 2)
        return formula_constant(true);
    Preds nodes = {0};
    EACH (reader, prover->catalog->entities[row->entity->index].readers[slot->index])
        if (model_guard(&prover->model, *reader)->subject)
            pred_collect(situation->arena, model_guard(&prover->model, *reader)->subject, &nodes);
    Formulas parts = {0};
    EACH (node, nodes) {
        const Value *bound = (*node)->right.literal;
        for (int near = -1; bound && bound->kind == VALUE_NUMBER && near <= 1; near++) {
            Wide value = bound->number.units + near;
            if ((value - start) % stride != 0)
                PUSH(situation->arena, parts,
                     formula_not(
                         situation->solver,
                         formula_same(situation->solver, free_slot(row, slot),
                                      term_constant(situation->solver, slot->type,
                                                    value_integer(situation->arena, value)))));
        }
    }
    return formula_all(situation->solver, parts);
}

/* The slots that `where` equates with what the creation stores in them; none if it asks more. */
static Indexes slots_kept_unique(Arena *arena, const Prover *prover, const Outcome *creator,
                                 const Pred *where)
{
    Indexes slots = {0};
    Preds parts = where->kind == PRED_ALL ? where->children : (Preds){&where, 1, 1};
    EACH (part, parts) {
        const Pred *test = *part;
        if (test->kind != PRED_COMPARE || test->comparison != CMP_EQ ||
            test->left.kind != OPERAND_PATH || test->right.kind != OPERAND_PATH)
            return (Indexes){0};
        bool is_left = test->left.path->root == ROOT_ROW;
        const Path *stored = is_left ? test->left.path : test->right.path;
        const Path *sent = is_left ? test->right.path : test->left.path;
        if (stored->root != ROOT_ROW || stored->segments.count ||
            stored->index < SLOT_FIRST_FIELD || sent->root != ROOT_INPUT)
            return (Indexes){0};
        const Field *slot = &creator->entity->slots.items[stored->index];
        const Assignment *write = prover_write(prover, creator, slot);
        if (!write || write->source->kind != SOURCE_PATH ||
            !path_equal(write->source->path, sent) || type_is_optional(slot->type) ||
            creator->entity->writers[slot->index].count ||
            !has_known_history(prover, creator->entity, slot))
            return (Indexes){0};
        PUSH(arena, slots, slot->index);
    }
    return slots;
}

/* Whichever of two rows came second was let in by a guard that found no row like it. */
const Formula *facts_of_two_rows(FreeRow *first, FreeRow *second)
{
    Situation *situation = first->situation;
    const Model *model = &situation->prover->model;
    Solver *solver = situation->solver;
    const Entity *entity = first->entity;
    Formulas creations = {0};
    EACH (creator, entity->creators) {
        Formulas keys = {0};
        bool waits_for_row_sets = (*creator)->entity == entity &&
                                  (*creator)->selector != SELECTOR_HELD &&
                                  (*creator)->selector < SELECTOR_EXTERNAL;
        EACH (refusal, (*creator)->command->outcomes) {
            const Guard *guard = model_guard(model, *refusal);
            if (!waits_for_row_sets || !(*refusal)->is_refusal ||
                (*refusal)->selector != SELECTOR_ROW_SET || guard->when ||
                guard->row_set->entity != entity || guard->row_set->test != ROW_SET_EXISTS ||
                guard->row_set->comparison != CMP_GT)
                continue;
            Indexes slots = slots_kept_unique(situation->arena, situation->prover, *creator,
                                              guard->row_set->where);
            Formulas ties = {0};
            EACH (slot, slots) {
                const Term *held = free_slot(first, &entity->slots.items[*slot]);
                PUSH(situation->arena, ties,
                     formula_same(solver, held, free_slot(second, &entity->slots.items[*slot])));
            }
            if (slots.count)
                PUSH(situation->arena, keys, formula_not(solver, formula_all(solver, ties)));
        }
        PUSH(situation->arena, creations, formula_all(solver, keys));
    }
    return creations.count ? formula_any(solver, creations) : formula_constant(true);
}

/* A row is created once, so all that its creation wrote came from one request. */
static Situation *request_of(FreeRow *row, const Outcome *writer)
{
    Situation *request = map_get(&row->creations, writer);
    if (!request)
        request = situation_before(row->situation, writer->command);
    if (writer->action == ACTION_CREATES)
        map_put(row->situation->arena, &row->creations, writer, request);
    return request;
}

static const Formula *holds_what_was_written(FreeRow *row, const Field *slot, const Outcome *writer)
{
    Situation *situation = row->situation;
    Solver *solver = situation->solver;
    const Assignment *write = prover_write(situation->prover, writer, slot);
    const Term *held = free_slot(row, slot);
    /* A required field that nothing wrote holds whatever the implementation chose. */
    if (!write)
        return type_is_optional(slot->type) ? formula_not(solver, formula_present(solver, held))
                                            : formula_constant(true);
    Situation *before = request_of(row, writer);
    FreeRow *subject = writer->instance_input ? situation_subject(before, writer) : NULL;
    Number step;
    const Term *written = subject && type_base(slot->type)->kind == TYPE_INTEGER &&
                                  source_step(write->source, slot, &step)
                              ? term_offset(solver, free_slot(subject, slot), step)
                              : situation_source(before, write->source, slot);
    if (!written)
        return formula_constant(true);
    const Formula *was_written =
        formula_and(solver, formula_same(solver, held, written), situation_selects(before, writer));
    return subject ? formula_and(solver, was_written, subject->exists) : was_written;
}

static const Formula *was_last_written_by(FreeRow *row, const Field *slot, const Outcome *writer)
{
    Situation *situation = row->situation;
    const bool *is_possible =
        prover_states_after(situation->arena, situation->prover, writer, slot);
    States states = {0};
    EACH (state, row->entity->states)
        if (is_possible[(*state)->index])
            PUSH(situation->arena, states, *state);
    const Formula *holds = holds_what_was_written(row, slot, writer);
    return states.count == row->entity->states.count
               ? holds
               : formula_and(situation->solver, holds, free_state_among(row, states));
}

static const Formula *can_answer(Situation *situation, const Outcome *outcome)
{
    return situation_selects(situation_before(situation, outcome->command), outcome);
}

/* Some creation made the row, and some move or creation left it in its state. */
static const Formula *has_an_origin(FreeRow *row, bool reads_state)
{
    Situation *situation = row->situation;
    const Model *model = &situation->prover->model;
    Formulas cases = {0};
    EACH (creator, row->entity->creators) {
        const Formula *created = can_answer(situation, *creator);
        const State *into = model_effect(model, *creator)->into;
        PUSH(situation->arena, cases,
             reads_state ? formula_and(situation->solver, created,
                                       free_state_among(row, (States){&into, 1, 1}))
                         : created);
    }
    for (uint32_t i = 0; reads_state && i < row->entity->transitions.count; i++) {
        const Transition *transition = row->entity->transitions.items[i];
        const State *to = model_move(model, transition)->to;
        const Formula *is_there = free_state_among(row, (States){&to, 1, 1});
        EACH (performer, transition->performers)
            PUSH(situation->arena, cases,
                 formula_and(situation->solver, is_there, can_answer(situation, *performer)));
    }
    return formula_any(situation->solver, cases);
}

const Formula *facts_of_slot(FreeRow *row, const Field *slot)
{
    Situation *situation = row->situation;
    if (slot->index < SLOT_FIRST_FIELD && situation->depth == 0 && situation->knows_origins &&
        has_known_history(situation->prover, row->entity, slot) &&
        row->entity->transitions.count <= WRITER_LIMIT)
        return has_an_origin(row, slot->index == SLOT_STATE);
    if (slot->index < SLOT_FIRST_FIELD || !has_known_history(situation->prover, row->entity, slot))
        return formula_constant(true);
    Outcomes writers = last_writers(situation->arena, row->entity, slot);
    const Formula *bound = counter_bound(row, slot, writers);
    if (situation->depth > 0)
        return bound;
    bound = formula_and(situation->solver, bound, counter_skips(row, slot, writers));
    Formulas cases = {0};
    EACH (writer, writers)
        PUSH(situation->arena, cases, was_last_written_by(row, slot, *writer));
    return formula_and(situation->solver, bound, formula_any(situation->solver, cases));
}
