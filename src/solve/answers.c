/* Knows a problem again by a hash of all that the search reads, so that it is searched only once.
 */
#include "solve/answers.h"

/* Past this the answers are forgotten. */
enum { ANSWER_BYTE_LIMIT = 8 << 20 };

/* The first word of a part that was met before; no kind has this number. */
enum { MET_BEFORE = 0xff };

typedef struct Setting {
    uint32_t variable; /* its place in the fingerprint */
    const Value *value;
} Setting;

typedef struct KnownAnswer {
    SolveAnswer answer;
    uint32_t count;
    Setting witness[];
} KnownAnswer;

typedef struct Walk {
    Solver *solver;
    Fingerprint print;
    uint32_t formulas;
} Walk;

static void add_formula(Walk *walk, const Formula *formula);

static void add_word(Walk *walk, uint64_t word)
{
    hash_word(&walk->print.hash, word);
}

/* value_hash leaves it out, but the search takes a map's entries by position. */
static void add_member_order(Walk *walk, const Value *value)
{
    if (value && value->kind == VALUE_LIST)
        EACH (item, value->list)
            add_member_order(walk, *item);
    if (value && value->kind == VALUE_OBJECT)
        EACH (member, value->object) {
            add_word(walk, (uintptr_t)member->name);
            add_member_order(walk, member->value);
        }
}

static void add_value(Walk *walk, const Value *value)
{
    if (value)
        value_hash(&walk->print.hash, value);
    else
        add_word(walk, UINT64_MAX);
    add_member_order(walk, value);
}

static void add_term(Walk *walk, const Term *term)
{
    if (!term || term->walk == walk->solver->walks) {
        add_word(walk, MET_BEFORE | (term ? term->place + 1ULL : 0) << 8);
        return;
    }
    Term *marked = (Term *)term;
    marked->walk = walk->solver->walks;
    marked->place = walk->print.terms.count;
    PUSH(walk->solver->arena, walk->print.terms, marked);
    add_word(walk, term->kind | term->spelling << 4 | (uint64_t)(uintptr_t)term->type << 8);
    switch (term->kind) {
    case TERM_CONSTANT:
        add_value(walk, term->value);
        break;
    case TERM_VARIABLE:
        add_value(walk, term->preferred);
        break;
    case TERM_STEP:
        segment_hash(&walk->print.hash, term->segment);
        add_term(walk, term->base);
        break;
    case TERM_OFFSET:
        add_value(walk, value_number(walk->solver->arena, *term->offset));
        add_term(walk, term->base);
        break;
    case TERM_STRUCT:
        for (uint32_t i = 0; i < type_base(term->type)->fields.count; i++)
            add_term(walk, term->members[i]);
        break;
    case TERM_CHOICE:
        add_formula(walk, term->condition);
        add_term(walk, term->base);
        add_term(walk, term->other);
        break;
    case TERM_BLIND:
        break;
    }
}

/* The predicate decides which heads and tables there are, and in what order. */
static void add_scene(Walk *walk, const Scene *scene)
{
    EACH (head, scene->heads)
        add_term(walk, head->term);
    add_word(walk, scene->is_blind | (uint64_t)scene->tables.count << 1);
    EACH (table, scene->tables) {
        add_word(walk, table->rows.count);
        EACH (row, table->rows)
            for (uint32_t slot = 0; slot < table->entity->slots.count; slot++)
                add_term(walk, (*row)[slot]);
    }
}

static void add_formula(Walk *walk, const Formula *formula)
{
    if (formula->kind != FORMULA_CONSTANT) {
        if (formula->walk == walk->solver->walks) {
            add_word(walk, MET_BEFORE | (uint64_t)formula->place << 8);
            return;
        }
        ((Formula *)formula)->walk = walk->solver->walks;
        ((Formula *)formula)->place = walk->formulas++;
    }
    add_word(walk, formula->kind | formula->truth << 8);
    switch (formula->kind) {
    case FORMULA_CONSTANT:
    case FORMULA_BLIND:
        break;
    case FORMULA_NOT:
        add_formula(walk, formula->operand);
        break;
    case FORMULA_AT_LEAST:
        add_word(walk, (uint64_t)formula->inputs.count << 32 | formula->need);
        EACH (input, formula->inputs)
            add_formula(walk, *input);
        break;
    case FORMULA_PRED:
        pred_hash(&walk->print.hash, &formula->scene, formula->pred);
        add_scene(walk, &formula->scene);
        break;
    case FORMULA_PRESENT:
    case FORMULA_COMPARE:
    case FORMULA_SAME:
        add_word(walk, formula->comparison);
        add_term(walk, formula->left);
        add_term(walk, formula->right);
        break;
    }
}

Fingerprint problem_fingerprint(Solver *solver)
{
    Walk walk = {.solver = solver};
    solver->walks++;
    add_word(&walk, solver->clock | solver->has_endless_calendar << 2 | solver->has_clock << 3 |
                        solver->has_band << 4 | (uint64_t)solver->goals.count << 32);
    add_term(&walk, solver->now);
    EACH (goal, solver->goals) {
        add_word(&walk, goal->is_required);
        add_formula(&walk, goal->formula);
    }
    add_word(&walk, (uint64_t)solver->unfit.count << 32 | solver->minted.count);
    EACH (variable, solver->unfit)
        add_term(&walk, *variable);
    EACH (minted, solver->minted) {
        add_word(&walk, (uintptr_t)minted->type);
        add_value(&walk, minted->value);
    }
    EACH (preimage, solver->preimages)
        add_value(&walk, *preimage);
    return walk.print;
}

bool answers_recall(Solver *solver, const Fingerprint *print, SolveAnswer *answer, Changes *witness)
{
    const KnownAnswer *known = map_get_hash(&solver->answers->known, print->hash);
    if (!known)
        return false;
    *answer = known->answer;
    if (known->answer != SOLVE_WITNESS)
        return true;
    *witness = (Changes){0};
    /* Copied, as the answers may be forgotten while the solver is still in use. */
    for (const Setting *each = known->witness; each < known->witness + known->count; each++)
        PUSH(solver->arena, *witness,
             (Change){print->terms.items[each->variable],
                      value_deep_copy(solver->arena, each->value)});
    return true;
}

void answers_record(Solver *solver, const Fingerprint *print, SolveAnswer answer, Changes witness)
{
    Answers *answers = solver->answers;
    if (arena_size(&answers->arena) > ANSWER_BYTE_LIMIT) {
        arena_reset(&answers->arena);
        answers->known = (Map){0};
    }
    uint32_t count = answer == SOLVE_WITNESS ? witness.count : 0;
    KnownAnswer *known = arena_alloc(&answers->arena, sizeof *known + count * sizeof(Setting));
    known->answer = answer;
    known->count = count;
    for (uint32_t i = 0; i < count; i++)
        known->witness[i] = (Setting){witness.items[i].variable->place,
                                      value_deep_copy(&answers->arena, witness.items[i].value)};
    map_put_hash(&answers->arena, &answers->known, print->hash, known);
}
