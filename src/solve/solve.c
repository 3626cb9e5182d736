/* Answers a problem: by its preferred values if they will do, else by a search for a witness, and
 * where that search avoided something, by a second one for a proof. */
#include <stdlib.h>

#include "model/conform.h"
#include "solve/answers.h"
#include "solve/lower.h"
#include "solve/wording.h"

#define FIRST_ROOM 2
#define MOST_ROOM_FOR_WITNESSES 16
#define MOST_ROOM_FOR_LENGTH 64
#define ROOM_GROWTH 3
#define MOST_ATTEMPTS 5

/* Steps of the engine, which take some nanoseconds each. */
#define BASE_WORK 400000
#define WORK_PER_NODE 2000
#define PREFERENCE_SHARE 8
#define TIDYING_SHARE 100

Solver *solver_new(Arena *arena, SolveClock clock)
{
    Solver *solver = NEW(arena, Solver);
    solver->arena = arena;
    solver->clock = clock;
    solver->stamp = 1;
    return solver;
}

void solver_share(Solver *solver, Samples *samples, Answers *answers)
{
    solver->samples = samples;
    solver->answers = answers;
}

void solver_extend_calendar(Solver *solver)
{
    solver->has_endless_calendar = true;
}

void solver_require(Solver *solver, const Formula *formula)
{
    PUSH(solver->arena, solver->goals, (Goal){formula, true});
}

void solver_prefer(Solver *solver, const Formula *formula)
{
    if (formula->kind != FORMULA_CONSTANT)
        PUSH(solver->arena, solver->goals, (Goal){formula, false});
}

size_t solver_mark(const Solver *solver)
{
    return solver->goals.count;
}

void solver_rewind(Solver *solver, size_t mark)
{
    solver->goals.count = (uint32_t)mark;
}

const Value *solver_value(Solver *solver, const Term *term)
{
    const Value *value = term_value(solver, term);
    return value ? value : value_null();
}

bool solver_holds(Solver *solver, const Formula *formula)
{
    return formula_judge(solver, formula) == TRUTH_TRUE;
}

static void set_witness(Solver *solver, Changes changes)
{
    EACH (change, solver->witness)
        change->variable->value = change->variable->preferred;
    EACH (change, changes)
        change->variable->value = change->value;
    solver->stamp += solver->witness.count || changes.count;
    solver->witness = changes;
}

static bool goals_hold(Solver *solver, bool with_preferences)
{
    EACH (goal, solver->goals)
        if ((goal->is_required || with_preferences) && !solver_holds(solver, goal->formula))
            return false;
    return true;
}

/* One lowering and one search. */
typedef struct Attempt {
    Engine engine;
    Lowering lowering;
    Literals preferences;
} Attempt;

typedef struct Workshop {
    Solver *solver;
    Arena arena;
    Arena spare;
    Attempt attempt;
    bool was_misled; /* the evaluator has rejected a solution */
    SolveAnswer answer;
    Changes witness; /* the latest that it accepted */
} Workshop;

static int64_t allowance(const Engine *engine)
{
    return BASE_WORK + (int64_t)WORK_PER_NODE * engine->node_count;
}

static Search search(Workshop *workshop, Aim aim, uint32_t room, bool has_tails)
{
    Solver *solver = workshop->solver;
    Attempt *attempt = &workshop->attempt;
    Engine *engine = &attempt->engine;
    Lowering *lowering = &attempt->lowering;
    arena_reset(&workshop->arena);
    *attempt = (Attempt){
        .engine = {.arena = &workshop->arena, .spare = &workshop->spare, .aim = aim, .stamp = 1},
        .lowering = {solver, engine, &workshop->arena, .room = room, .has_tails = has_tails}};
    solver->epoch++;
    lowering_number_identities(lowering);
    EACH (variable, solver->unfit)
        symbol_of_term(lowering, *variable);
    EACH (goal, solver->goals) {
        if (goal->is_required)
            engine_require(engine, lower_formula(lowering, goal->formula, false));
        else if (aim == AIM_WITNESS)
            PUSH(lowering->arena, attempt->preferences,
                 lower_formula(lowering, goal->formula, false));
    }
    engine->work = allowance(engine);
    return engine_search(engine);
}

static bool has_moved(const Cell *cell)
{
    switch (cell->kind) {
    case CELL_FLAG:
        return cell->kept.truth != cell->preferred.truth;
    case CELL_INTEGER:
    case CELL_DENSE:
        return !cell->measured && number_compare(cell->kept.number, cell->preferred.number) != 0;
    case CELL_TEXT:
        return !slice_equal(cell->kept.text, cell->preferred.text);
    }
    abort();
}

static Literal stays(Engine *engine, Cell *cell)
{
    if (cell->kind == CELL_FLAG)
        return (Literal){cell->decider, !cell->preferred.truth};
    if (cell->kind == CELL_TEXT)
        return text_is(engine, cell, cell->preferred.text);
    return cell->measured ? ALWAYS
                          : number_atom(engine, cell, NULL, CMP_EQ, cell->preferred.number);
}

/* A decision may have moved a cell that a later one made it needless to move. */
static void undo_needless_moves(Engine *engine)
{
    Cells moved = {0};
    EACH (cell, engine->cells)
        if (has_moved(*cell))
            PUSH(engine->arena, moved, *cell);
    if (!engine->has_branched || moved.count < 2)
        return;
    EACH (cell, engine->cells)
        if (!has_moved(*cell))
            engine_require(engine, stays(engine, *cell));
    EACH (cell, moved)
        engine_prefer(engine, stays(engine, *cell));
}

static void apply_preferences(Attempt *attempt)
{
    Engine *engine = &attempt->engine;
    int64_t share = allowance(engine) / PREFERENCE_SHARE;
    engine->work = share;
    EACH (manner, attempt->lowering.manners)
        engine_prefer(engine, *manner);
    EACH (preference, attempt->preferences) {
        engine->work = share;
        engine->guesses = 0;
        engine_prefer(engine, *preference);
    }
    engine->work = share;
    EACH (habit, attempt->lowering.habits)
        engine_prefer(engine, *habit);
    engine->work = allowance(engine) / TIDYING_SHARE;
    undo_needless_moves(engine);
}

static bool confirm(Lowering *lowering)
{
    Solver *solver = lowering->solver;
    Changes changes = {0};
    EACH (slot, lowering->variables) {
        Term *variable = *slot;
        const Value *value = witness_value(lowering, variable->symbol);
        if (value && value == variable->preferred && !variable->is_unfit)
            continue;
        if (!value || value_misfit(lowering->arena, variable->type, value))
            return false;
        PUSH(solver->arena, changes, (Change){variable, value});
    }
    set_witness(solver, changes);
    return goals_hold(solver, false);
}

/* The room that would lose no model, or 0 if there was enough. */
static uint32_t room_for_witnesses(const Lowering *lowering)
{
    uint32_t needed = 0;
    EACH (list, lowering->lists) {
        Occupancy occupancy = (*list)->occupancy;
        uint32_t demand = occupancy.witnesses ? occupancy.named + occupancy.witnesses : 0;
        needed = demand > occupancy.room && demand > needed ? demand : needed;
    }
    return needed;
}

/* The room that would let quantifiers see every element of the solution, or 0 if they did. */
static uint32_t room_for_lengths(const Lowering *lowering)
{
    Wide needed = 0;
    EACH (list, lowering->lists) {
        Wide count = (*list)->cell->kept.number.units;
        if ((*list)->occupancy.is_quantified && count > (*list)->occupancy.room && count > needed)
            needed = count;
    }
    return needed > MOST_ROOM_FOR_LENGTH ? MOST_ROOM_FOR_LENGTH : (uint32_t)needed;
}

static void prefer_lists_in_sight(Lowering *lowering)
{
    EACH (list, lowering->lists)
        if ((*list)->occupancy.is_quantified)
            engine_prefer(lowering->engine, index_atom(lowering->engine, (*list)->cell, CMP_LE,
                                                       (*list)->occupancy.room));
}

/* After a search for a witness has failed. */
static bool is_refuted(Workshop *workshop, uint32_t room, bool is_crowded)
{
    if (!is_crowded && !workshop->attempt.engine.is_inexact)
        return true;
    return search(workshop, AIM_PROOF, room, is_crowded) == SEARCH_REFUTED &&
           (is_crowded || !room_for_witnesses(&workshop->attempt.lowering));
}

static uint32_t grown_for_witnesses(const Lowering *lowering)
{
    uint32_t wanted = room_for_witnesses(lowering), most = ROOM_GROWTH * lowering->room;
    most = most < MOST_ROOM_FOR_WITNESSES ? most : MOST_ROOM_FOR_WITNESSES;
    return wanted < most ? wanted : most;
}

/* After a satisfied search. Returns the room to try next: for a witness if the evaluator rejects
 * this one, and else for the preferences that it lacks. */
static uint32_t take_witness(Workshop *workshop)
{
    Lowering *lowering = &workshop->attempt.lowering;
    if (workshop->was_misled)
        prefer_lists_in_sight(lowering);
    apply_preferences(&workshop->attempt);
    uint32_t for_lengths = room_for_lengths(lowering);
    if (!confirm(lowering)) {
        workshop->was_misled = true;
        return for_lengths;
    }
    workshop->answer = SOLVE_WITNESS;
    workshop->witness = workshop->solver->witness;
    uint32_t wanted = grown_for_witnesses(lowering);
    wanted = for_lengths > wanted ? for_lengths : wanted;
    return wanted && !goals_hold(workshop->solver, true) ? wanted : 0;
}

/* Each further attempt gives lists more room. */
static void seek_answer(Workshop *workshop)
{
    uint32_t room = 0, wanted = FIRST_ROOM;
    for (unsigned round = 0; round < MOST_ATTEMPTS && wanted > room; round++) {
        room = wanted;
        Search result = search(workshop, AIM_WITNESS, room, false);
        if (result == SEARCH_SATISFIED) {
            wanted = take_witness(workshop);
        } else if (result == SEARCH_REFUTED && workshop->answer == SOLVE_UNKNOWN) {
            wanted = grown_for_witnesses(&workshop->attempt.lowering);
            if (is_refuted(workshop, room, wanted > 0)) {
                workshop->answer = SOLVE_NONE;
                return;
            }
        }
    }
}

/* *witness is set only with SOLVE_WITNESS. */
static SolveAnswer work_out(Solver *solver, Changes *witness)
{
    Workshop workshop = {.solver = solver, .answer = SOLVE_UNKNOWN, .witness = *witness};
    seek_answer(&workshop);
    arena_free(&workshop.arena);
    arena_free(&workshop.spare);
    *witness = workshop.witness;
    return workshop.answer;
}

static SolveAnswer recall_or_work_out(Solver *solver, Changes *witness)
{
    Fingerprint print = problem_fingerprint(solver);
    SolveAnswer answer;
    if (!answers_recall(solver, &print, &answer, witness)) {
        answer = work_out(solver, witness);
        answers_record(solver, &print, answer, *witness);
    }
    return answer;
}

SolveAnswer solver_solve(Solver *solver)
{
    EACH (goal, solver->goals)
        if (goal->formula == formula_constant(false))
            return SOLVE_NONE;
    Changes latest = solver->witness;
    set_witness(solver, (Changes){0});
    if (!solver->unfit.count && !solver->has_band && goals_hold(solver, true))
        return SOLVE_WITNESS;
    SolveAnswer answer = (solver->answers ? recall_or_work_out : work_out)(solver, &latest);
    if (latest.items != solver->witness.items)
        set_witness(solver, latest);
    return answer;
}
