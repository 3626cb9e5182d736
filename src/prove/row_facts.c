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
    Situation *before = situation_before(situation, writer->command);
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
    Formulas cases = {0};
    EACH (writer, writers)
        PUSH(situation->arena, cases, was_last_written_by(row, slot, *writer));
    return formula_and(situation->solver, bound, formula_any(situation->solver, cases));
}
