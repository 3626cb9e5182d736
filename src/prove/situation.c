#include "prove/situation.h"

#include "interp/interp.h"
#include "model/conform.h"

Situation *situation_new(Arena *arena, const Prover *prover, const Command *command)
{
    Situation situation = {.arena = arena,
                           .prover = prover,
                           .solver = solver_new(arena, CLOCK_ANY),
                           .command = command};
    /* Past the calendar's ends a guard has no answer, so no target can be wrong there. */
    solver_extend_calendar(situation.solver);
    return CLONE(arena, Situation, &situation);
}

Situation *situation_before(const Situation *situation, const Command *command)
{
    Situation before = {.arena = situation->arena,
                        .prover = situation->prover,
                        .solver = situation->solver,
                        .command = command,
                        .depth = situation->depth + 1};
    return CLONE(situation->arena, Situation, &before);
}

static const Type *optional_of(Arena *arena, const Type *type)
{
    Type optional = {.kind = TYPE_OPTIONAL, .name = type->name, .of = type};
    return type_is_optional(type) ? type : CLONE(arena, Type, &optional);
}

static const Term *new_variable(Situation *situation, const Type *type, Name name)
{
    return term_variable(situation->solver, type, value_sample(situation->arena, type, name, 0),
                         SPELL_LITERAL);
}

static void require_of(FreeRow *row, const Formula *fact)
{
    Solver *solver = row->situation->solver;
    solver_require(solver, formula_or(solver, formula_not(solver, row->exists), fact));
}

const Term *free_slot(FreeRow *row, const Field *slot)
{
    Situation *situation = row->situation;
    if (row->slots[slot->index])
        return row->slots[slot->index];
    bool is_written = slot_is_always_written(situation->prover, row->entity, slot);
    row->slots[slot->index] = new_variable(
        situation, is_written ? slot->type : optional_of(situation->arena, slot->type), slot->name);
    require_of(row, facts_of_slot(row, slot));
    return row->slots[slot->index];
}

const Formula *free_state_among(FreeRow *row, States states)
{
    Situation *situation = row->situation;
    const Field *slot = &row->entity->slots.items[SLOT_STATE];
    Formulas cases = {0};
    EACH (state, states)
        PUSH(situation->arena, cases,
             formula_same(situation->solver, free_slot(row, slot),
                          term_constant(situation->solver, slot->type, (*state)->value)));
    return formula_any(situation->solver, cases);
}

FreeRow *situation_row(Situation *situation, const Entity *entity)
{
    FreeRow *row = NEW(situation->arena, FreeRow);
    *row = (FreeRow){situation,
                     entity,
                     formula_flag(situation->solver),
                     NEW_ARRAY(situation->arena, const Term *, entity->slots.count),
                     {0}};
    EACH (invariant, entity->invariants)
        require_of(row, formula_not(situation->solver,
                                    formula_pred(situation->solver, *invariant,
                                                 situation_scope(situation, row), TRUTH_FALSE)));
    return row;
}

static Hash head_key(Root root, Name name)
{
    Hash key = {0};
    hash_word(&key, root);
    hash_word(&key, name_hash(name));
    return key;
}

const Term *situation_known_input(const Situation *situation, const Field *input)
{
    return map_get_hash(&situation->heads, head_key(ROOT_INPUT, input->name));
}

static const Term *named_variable(Situation *situation, Root root, Name name, const Type *type)
{
    Hash key = head_key(root, name);
    const Term *term = map_get_hash(&situation->heads, key);
    if (!term) {
        term = new_variable(situation, type, name);
        map_put_hash(situation->arena, &situation->heads, key, term);
    }
    return term;
}

const Term *situation_input(Situation *situation, const Field *input)
{
    return named_variable(situation, ROOT_INPUT, input->name, input->type);
}

void situation_fix_event_field(Situation *situation, const Field *field, const Term *term)
{
    map_put_hash(situation->arena, &situation->heads, head_key(ROOT_EVENT, field->name), term);
}

/* A command whose branches address different rows has no one subject to reason about. */
static bool has_one_subject(const Command *command)
{
    EACH (outcome, command->outcomes)
        if ((*outcome)->instance_input && ((*outcome)->instance_input != command->subject_input ||
                                           (*outcome)->entity != command->subject_entity))
            return false;
    return command->subject_entity != NULL;
}

FreeRow *situation_subject(Situation *situation, const Outcome *outcome)
{
    const Command *command = situation->command;
    if (situation->subject || !command || !has_one_subject(command) ||
        (outcome && outcome->action == ACTION_CREATES))
        return outcome && outcome->action == ACTION_CREATES ? NULL : situation->subject;
    FreeRow *subject = situation_row(situation, command->subject_entity);
    situation->subject = subject;
    require_of(subject,
               formula_same(situation->solver, free_slot(subject, subject->entity->slots.items),
                            situation_input(situation, command->subject_input)));
    return subject;
}

typedef struct Standpoint {
    Situation *situation;
    FreeRow *row;
} Standpoint;

static const Term *head_term(const TermScope *scope, const Path *path)
{
    const Standpoint *standpoint = scope->context;
    Situation *situation = standpoint->situation;
    if (path->root == ROOT_ROW || path->root == ROOT_SUBJECT) {
        FreeRow *row =
            path->root == ROOT_ROW ? standpoint->row : situation_subject(situation, NULL);
        if (row)
            return free_slot(row, &row->entity->slots.items[path->index]);
        return new_variable(situation, optional_of(situation->arena, path->head_type), path->head);
    }
    /* A binding sends its command as nobody. */
    bool may_be_absent = path->root == ROOT_CALLER && situation->command->invoked_by.count;
    return named_variable(situation, path->root, path->head,
                          may_be_absent ? optional_of(situation->arena, path->head_type)
                                        : path->head_type);
}

const TermScope *situation_scope(Situation *situation, FreeRow *row)
{
    Standpoint *standpoint = CLONE(situation->arena, Standpoint, (&(Standpoint){situation, row}));
    return CLONE(situation->arena, TermScope,
                 (&(TermScope){.head = head_term, .context = standpoint}));
}

static const Term *path_term(Situation *situation, const Path *path)
{
    const TermScope *scope = situation_scope(situation, NULL);
    return term_follow(situation->solver, head_term(scope, path), path);
}

const Term *situation_source(Situation *situation, const Source *source, const Field *target)
{
    const Value *fixed = source_fixed_value(source);
    if (fixed)
        return term_constant(situation->solver, target->type, fixed);
    Root root = source->kind == SOURCE_PATH ? source->path->root : ROOT_RESPONSE;
    if (root != ROOT_INPUT && root != ROOT_SUBJECT && root != ROOT_CALLER && root != ROOT_EVENT)
        return NULL;
    return path_term(situation, source->path);
}

/* Something that may be true, false or unknown, whatever else is so. */
static Truths any_truth(Situation *situation)
{
    Solver *solver = situation->solver;
    const Formula *is_decided = formula_flag(solver);
    const Formula *is_true = formula_flag(solver);
    const Formula *is_false = formula_and(solver, is_decided, formula_not(solver, is_true));
    return (Truths){{is_false, formula_and(solver, is_decided, is_true)}};
}

static Truths any_truth_of(Situation *situation, const void *key)
{
    const Truths *known = map_get(&situation->row_sets, key);
    if (known)
        return *known;
    Truths truths = any_truth(situation);
    map_put(situation->arena, &situation->row_sets, key, CLONE(situation->arena, Truths, &truths));
    return truths;
}

/* Other rows are beyond a predicate's scope here, and an earlier request had another `now`. */
static bool is_beyond_scope(const Situation *situation, const Pred *pred)
{
    return pred_reads_other_rows(situation->arena, pred) ||
           (situation->depth > 0 && pred_reads_now(pred));
}

Truths situation_pred(Situation *situation, const Pred *pred, FreeRow *row)
{
    if (is_beyond_scope(situation, pred))
        return any_truth(situation);
    return truths_of(situation->solver, pred, situation_scope(situation, row));
}

static Truths two_valued(Solver *solver, const Formula *formula)
{
    return (Truths){{formula_not(solver, formula), formula}};
}

static Truths both(Solver *solver, Truths left, Truths right)
{
    const Formula *is_false = formula_or(solver, left.is[TRUTH_FALSE], right.is[TRUTH_FALSE]);
    return (Truths){{is_false, formula_and(solver, left.is[TRUTH_TRUE], right.is[TRUTH_TRUE])}};
}

static FreeRow *referent(Situation *situation, Via via)
{
    EACH (known, situation->referents)
        if (known->via.entity == via.entity && path_equal(known->via.path, via.path))
            return known->row;
    FreeRow *row = situation_row(situation, via.entity);
    PUSH(situation->arena, situation->referents, (Referent){via, row});
    return row;
}

static Truths related_truths(Situation *situation, const RelatedTest *test)
{
    Solver *solver = situation->solver;
    if (type_base(test->via.path->type)->kind == TYPE_LIST)
        return any_truth(situation);
    FreeRow *row = referent(situation, test->via);
    const Formula *is_given = formula_present(solver, path_term(situation, test->via.path));
    const Formula *is_as_asked = test->predicate ? row->exists : formula_not(solver, row->exists);
    Truths truths = two_valued(solver, formula_and(solver, is_given, is_as_asked));
    return test->predicate ? both(solver, truths, situation_pred(situation, test->predicate, row))
                           : truths;
}

Truths situation_guard(Situation *situation, const Outcome *outcome, const Guard *guard)
{
    Solver *solver = situation->solver;
    Truths truths = two_valued(solver, formula_constant(true));
    if (guard->when)
        truths = situation_pred(situation, guard->when, NULL);
    States held = guard->held;
    bool reads_state = held.count || model_held_states(situation->arena, &situation->prover->model,
                                                       outcome, &held);
    FreeRow *subject = guard->subject || reads_state ? situation_subject(situation, NULL) : NULL;
    if (guard->subject)
        truths = both(solver, truths,
                      subject ? situation_pred(situation, guard->subject, subject)
                              : any_truth(situation));
    if (reads_state)
        truths = both(solver, truths,
                      subject ? two_valued(solver, free_state_among(subject, held))
                              : any_truth(situation));
    EACH (test, guard->related)
        truths = both(solver, truths, related_truths(situation, test));
    return guard->row_set ? both(solver, truths, any_truth_of(situation, guard->row_set)) : truths;
}

Outcomes situation_order(const Situation *situation, const Model *model)
{
    return interp_selection_order(&(Interp){situation->arena, model, CHOICES_USUAL},
                                  situation->command);
}

static bool reads_other_rows(const Outcome *outcome)
{
    return outcome->selector == SELECTOR_RELATED || outcome->selector == SELECTOR_ROW_SET;
}

static const Formula *after_earlier(Situation *situation, const Outcome *outcome, Outcomes order,
                                    bool counts_related)
{
    const Model *model = &situation->prover->model;
    Formulas parts = {0};
    for (uint32_t i = 0; i < order.count && order.items[i] != outcome; i++) {
        const Outcome *earlier = order.items[i];
        if (earlier->selector != SELECTOR_EXTERNAL &&
            (counts_related || !reads_other_rows(earlier)))
            PUSH(situation->arena, parts,
                 situation_guard(situation, earlier, model_guard(model, earlier)).is[TRUTH_FALSE]);
    }
    FreeRow *subject =
        outcome->selector == SELECTOR_HELD ? situation_subject(situation, NULL) : NULL;
    if (subject)
        PUSH(situation->arena, parts, subject->exists);
    return formula_all(situation->solver, parts);
}

/* The look-ahead consults the last branches before those that read other rows, so only a refusal
 * that reads other rows itself can count on the earlier ones of its kind. */
const Formula *situation_consults_after(Situation *situation, const Outcome *outcome,
                                        Outcomes order)
{
    enum { ONE_ORDER_FORMAT = 27 };
    return after_earlier(situation, outcome, order,
                         reads_other_rows(outcome) && outcome->is_refusal &&
                             situation->prover->model.spec->format >= ONE_ORDER_FORMAT);
}

const Formula *situation_consults(Situation *situation, const Outcome *outcome)
{
    return situation_consults_after(situation, outcome,
                                    situation_order(situation, &situation->prover->model));
}

const Formula *situation_selects(Situation *situation, const Outcome *outcome)
{
    if (outcome->selector > SELECTOR_EXTERNAL)
        return formula_constant(true);
    Solver *solver = situation->solver;
    const Guard *guard = model_guard(&situation->prover->model, outcome);
    const Formula *is_selected = situation_consults(situation, outcome);
    return formula_and(solver, is_selected,
                       situation_guard(situation, outcome, guard).is[TRUTH_TRUE]);
}

SolveAnswer situation_solve(Situation *situation, const Formula *formula)
{
    solver_require(situation->solver, formula);
    return solver_solve(situation->solver);
}

bool situation_excludes(Situation *situation, const Formula *formula)
{
    return situation_solve(situation, formula) == SOLVE_NONE;
}
