/* Runs a plan on the interpreter, and learns from the first act that goes astray. */
#include "synth/arrange.h"

/* The serials of inputs that the system picks for itself. */
enum { FIRST_PICKED_SERIAL = 0x10000000 };

/* Beyond the samples that any plan uses. */
enum { FIRST_TWIN_SAMPLE = 0x200000 };

typedef struct Stage {
    Plan *plan;
    Terms *terms;
    Script script;
    const Row **rows; /* per slot: the row as it was created or adopted */
    Reached *reached;
    Act *stirrer;       /* the latest act whose bindings changed a row */
    const Row ***twins; /* per slot: those of its twins */
    uint32_t twin;      /* from 1, while an act is repeated for one */
} Stage;

/* Moves a solved value out of the solver's memory, with real identities for placeholders. NULL if
 * it names a row that does not exist yet. */
static const Value *settle(const Stage *stage, const Value *value)
{
    Arena *arena = stage->script.work->arena;
    uint32_t slot = placeholder_slot(value);
    if (slot != NO_SLOT)
        return stage->rows[slot] ? stage->rows[slot]->slots[SLOT_IDENTITY] : NULL;
    if (value->is_plain || value->origin != ORIGIN_KNOWN)
        return value_deep_copy(arena, value);
    if (value->kind == VALUE_LIST) {
        Values items = value->list;
        UNSHARE(arena, items);
        EACH (item, items)
            if (!(*item = settle(stage, *item)))
                return NULL;
        return value_list(arena, items);
    }
    Members members = value->object;
    UNSHARE(arena, members);
    EACH (member, members)
        if (!(member->value = settle(stage, member->value)))
            return NULL;
    return value_object(arena, members);
}

static const Value *solved(const Stage *stage, const Term *term, const Value *sample)
{
    const Value *value = term ? solver_value(stage->terms->solver, term) : sample;
    return value == sample ? sample : settle(stage, value);
}

static bool gives_identity(const Stage *stage, const Act *act, const Field *input)
{
    if (act->kind == ACT_ESTABLISH)
        return input->index == SLOT_IDENTITY;
    const Source *source = act->outcome->action == ACTION_CREATES
                               ? work_identity_source(stage->script.work, act->outcome)
                               : NULL;
    return source && source->kind == SOURCE_PATH &&
           command_input_at(act->command, source->path) == input;
}

static const Value *input_value(Stage *stage, uint32_t index, const Field *input)
{
    const Act *act = &stage->plan->acts.items[index];
    const Bound *bound = act_bound(act, input);
    if (bound)
        return stage->rows[bound->slot] ? stage->rows[bound->slot]->slots[SLOT_IDENTITY] : NULL;
    if (input->fixture)
        return script_fixture(&stage->script, input);
    if (stage->twin && gives_identity(stage, act, input))
        return value_sample(stage->script.work->arena, input->type, input->name,
                            FIRST_TWIN_SAMPLE + stage->script.world.births);
    const Value *sample = plan_sample(stage->plan, act, input);
    if (sample && act->sender.is_system)
        return value_with_origin(stage->script.work->arena, sample, ORIGIN_OPEN,
                                 FIRST_PICKED_SERIAL + act->first_sample + input->index);
    const Term *const *terms = stage->terms ? stage->terms->acts[index].inputs : NULL;
    return solved(stage, terms ? terms[input->index] : NULL, sample);
}

static const Value *input_record(Stage *stage, uint32_t index, uint32_t first)
{
    Arena *arena = stage->script.work->arena;
    Fields inputs = stage->plan->acts.items[index].inputs;
    Members members = {NEW_ARRAY(arena, Member, inputs.count), 0, inputs.count};
    for (uint32_t i = first; i < inputs.count; i++) {
        const Value *value = input_value(stage, index, &inputs.items[i]);
        if (!value)
            return NULL;
        if (!value_is_absent(value))
            PUSH(arena, members, (Member){inputs.items[i].name, value});
    }
    return value_object(arena, members);
}

static const Value *caller_record(const Stage *stage, uint32_t index)
{
    const Act *act = &stage->plan->acts.items[index];
    const Term *const *terms = stage->terms ? stage->terms->acts[index].caller : NULL;
    if (!terms)
        return act->caller;
    Arena *arena = stage->script.work->arena;
    Members members = {0};
    EACH (attribute, act->sender.actor->attributes) {
        const Value *value =
            solved(stage, terms[attribute->index], value_member(act->caller, attribute->name));
        if (!value_is_absent(value))
            PUSH(arena, members, (Member){attribute->name, value});
    }
    return value_object(arena, members);
}

static bool learn(Act *act, Lesson lesson)
{
    bool is_new = !(act->lessons & lesson);
    act->lessons |= lesson;
    return is_new;
}

static bool learn_of(Plan *plan, Outcomes *branches, const Outcome *branch)
{
    EACH (known, *branches)
        if (*known == branch)
            return false;
    PUSH(plan->arena, *branches, branch);
    return true;
}

static bool comes_before(const Stage *stage, const Outcome *branch, const Outcome *guide)
{
    if (branch->selector == SELECTOR_DEFAULT)
        return false;
    if (!guide || guide->selector == SELECTOR_DEFAULT)
        return true;
    return branch_comes_before(stage->script.work, branch, guide);
}

/* An act that only has to reach a guard says nothing of its effect until that effect is wrong. */
static void expect_effect(Plan *plan, Act *act, const Outcome *outcome)
{
    if (!act->only_reaches || act->touches.count)
        return;
    act->outcome = outcome;
    Touch touch = {.slot = act->subject, .affect = OWN_EFFECT};
    if (outcome->action == ACTION_CREATES) {
        PUSH(plan->arena, plan->slots, (Slot){.entity = outcome->entity});
        touch = (Touch){plan->slots.count - 1,
                        OWN_EFFECT,
                        false,
                        true,
                        model_effect(&plan->script->work->model, outcome)->into,
                        false};
    } else if (outcome->transition) {
        touch.arrives = model_move(&plan->script->work->model, outcome->transition)->to;
    }
    if (touch.slot != NO_SLOT)
        PUSH(plan->arena, act->touches, touch);
}

static bool met_a_row(const Act *act, const Answer *answer)
{
    if (answer->kind == ANSWER_BAD_REQUEST)
        return true;
    if (answer->outcome && answer->outcome->selector == SELECTOR_EXISTING_INSTANCE)
        return true;
    return act->subject == NO_SLOT && answer->subject_before;
}

static bool teach(const Stage *stage, Act *act, const Answer *answer)
{
    Plan *plan = stage->plan;
    const Outcome *selected = answer->selected;
    if (answer->broken_invariant &&
        (act->only_reaches ? answer->watched_was_reached : answer->outcome == act->outcome)) {
        expect_effect(plan, act, answer->outcome);
        return learn(act, LESSON_INVARIANTS);
    }
    if (met_a_row(act, answer)) {
        if (selected)
            expect_effect(plan, act, selected);
        if (learn(act, LESSON_FRESH_IDENTITY))
            return true;
    }
    bool got_there = act->only_reaches ? answer->watched_was_reached : selected == act->guide;
    if (got_there && selected && answer->kind == ANSWER_UNDETERMINED &&
        !answer->guard_was_unknown) {
        expect_effect(plan, act, selected);
        return act->outcome && learn(act, LESSON_SOURCES);
    }
    if (got_there && act->only_reaches)
        return selected && learn_of(plan, &act->decided, selected);
    bool has_learned = !act->only_reaches && learn(act, LESSON_GUIDE);
    if (selected && comes_before(stage, selected, act->guide))
        has_learned |= learn_of(plan, &act->refuted, selected);
    /* Learning of one branch at a time would cost a run per branch of a long command. */
    enum { SINGLE_LESSON_LIMIT = 2 };
    if (!has_learned || act->refuted.count > SINGLE_LESSON_LIMIT)
        has_learned |= learn(act, LESSON_ALL_EARLIER);
    return has_learned;
}

static bool went_as_planned(const Plan *plan, const Act *act, const Answer *answer)
{
    if (act->is_last && plan->goal->takes_any_answer)
        return true;
    if (answer->broken_invariant && !(act->is_last && plan->goal->may_break_invariant))
        return false;
    if (answer->kind != ANSWER_OUTCOME && answer->kind != ANSWER_UNDECLARED)
        return false;
    if (act->only_reaches)
        return answer->watched_was_reached;
    return answer->outcome == act->outcome && (act->outcome || answer->selected == act->guide);
}

/* An implementation may store an input in the field of its name, whatever the model says. If that
 * broke an invariant, the scenario would end in an error where it should fail. */
static bool namesake_breaks_invariant(Arena *arena, const Sent *sent)
{
    const Row *row = sent->answer.subject_after;
    if (!row || row == sent->answer.subject_before || !row->entity->invariants.count ||
        !sent->request.input)
        return false;
    for (uint32_t i = SLOT_FIRST_FIELD; i < row->entity->slots.count; i++) {
        const Field *input = input_named_like(sent->request.command, &row->entity->slots.items[i]);
        const Value *value = input ? value_member(sent->request.input, input->name) : NULL;
        if (!value || value == row->slots[i])
            continue;
        Row *supposed = row_copy(arena, row);
        supposed->slots[i] = value;
        EACH (invariant, row->entity->invariants)
            if (eval_pred(&(Env){.arena = arena, .row = supposed}, *invariant) == TRUTH_FALSE)
                return true;
    }
    return false;
}

static bool note_created_rows(Stage *stage, const Act *act, const Sent *sent)
{
    EACH (touch, act->touches) {
        if (!touch->creates)
            continue;
        const Entity *entity = stage->plan->slots.items[touch->slot].entity;
        Rows rows = store_rows(sent->answer.world.store, entity);
        const Row *newest = rows.count ? rows.items[rows.count - 1] : NULL;
        if (!newest || store_find_birth(sent->before.store, entity, newest->birth))
            return false;
        stage->rows[touch->slot] = newest;
    }
    return true;
}

/* Nothing can be claimed of a request that no branch answers, but a forced branch that answers
 * shows just as well that the guards before it let the request through. */
static const Outcome *later_external(const Stage *stage, const Act *act)
{
    EACH (outcome, act->command->outcomes)
        if ((*outcome)->selector == SELECTOR_EXTERNAL && (*outcome)->action == ACTION_NONE &&
            !(*outcome)->before_row &&
            branch_comes_before(stage->script.work, act->guide, *outcome))
            return *outcome;
    return NULL;
}

static Rehearsal taught(bool has_learned)
{
    return has_learned ? REHEARSAL_TAUGHT : REHEARSAL_FAILED;
}

static Rehearsal rehearse_send(Stage *stage, uint32_t index)
{
    Plan *plan = stage->plan;
    Act *act = &plan->acts.items[index];
    bool has_no_body = act->outcome && act->outcome->selector == SELECTOR_INPUT_ABSENT;
    Request request = {.command = act->command,
                       .actor = act->sender.actor,
                       .caller = caller_record(stage, index),
                       .input = has_no_body ? NULL : input_record(stage, index, 0),
                       .is_well_typed = true,
                       .forced = act->guide && act->guide->selector == SELECTOR_EXTERNAL
                                     ? act->guide
                                     : act->forces,
                       .watched = act->only_reaches ? act->guide : NULL};
    if (!request.input && !has_no_body)
        return taught(learn(act, LESSON_INPUTS));
    for (uint32_t run = 0; run < act->repeat; run++) {
        const Sent *sent =
            script_send(&stage->script, &request, act->is_last ? plan->goal->forcing : (Forcing){0},
                        act->sender.is_system);
        if (!sent)
            return REHEARSAL_FAILED;
        if (sent->answer.kind == ANSWER_UNDECLARED && act->only_reaches && !request.forced &&
            (act->forces = later_external(stage, act)))
            return REHEARSAL_TAUGHT;
        if (sent->answer.guard_was_unknown)
            stage->reached->undecided = sent->answer.selected;
        if (!went_as_planned(plan, act, &sent->answer))
            return taught(teach(stage, act, &sent->answer));
        if (act->sender.is_system && !answer_is_issued(&sent->answer))
            return REHEARSAL_FAILED;
        if (!sent->answer.broken_invariant &&
            namesake_breaks_invariant(stage->script.work->solving, sent) &&
            learn(act, LESSON_NAMESAKES))
            return REHEARSAL_TAUGHT;
        if (act->is_last)
            break;
        if (!note_created_rows(stage, act, sent))
            return taught(learn(act, LESSON_FRESH_IDENTITY));
        if (sent->dispatch && !store_equal(sent->answer.world.store, sent->after.store))
            stage->stirrer = act;
        script_confirm(&stage->script);
    }
    return REHEARSAL_PASSED;
}

static Rehearsal rehearse_establish(Stage *stage, uint32_t index)
{
    Act *act = &stage->plan->acts.items[index];
    const Touch *touch = act->touches.items;
    const Entity *entity = stage->plan->slots.items[touch->slot].entity;
    const Value *identity = input_value(stage, index, &entity->slots.items[SLOT_IDENTITY]);
    const Value *fields = input_record(stage, index, SLOT_FIRST_FIELD);
    if (!identity || !fields)
        return taught(learn(act, LESSON_INPUTS));
    const Row *row = script_establish(&stage->script, entity, identity, fields, touch->arrives);
    stage->rows[touch->slot] = row;
    if (row)
        return REHEARSAL_PASSED;
    return taught(learn(act, LESSON_INVARIANTS) || learn(act, LESSON_FRESH_IDENTITY));
}

static bool describe_goal(const Stage *stage, Reached *reached)
{
    const Plan *plan = stage->plan;
    Work *work = stage->script.work;
    reached->before = stage->script;
    reached->others = (Rows){0};
    EACH (slot, plan->others) {
        const Row *row = stage->rows[*slot];
        row = row ? store_find_birth(stage->script.world.store, row->entity, row->birth) : NULL;
        if (!row)
            return false;
        PUSH(work->scratch, reached->others, row);
    }
    Members params = {0};
    EACH (param, plan->goal->params) {
        const Term *term = stage->terms ? stage->terms->params[param->index] : NULL;
        const Value *value = solved(stage, term, NULL);
        if (term && !value)
            return false;
        if (!value_is_absent(value))
            PUSH(work->arena, params, (Member){param->name, value});
    }
    reached->params = plan->goal->params.count ? value_object(work->arena, params) : NULL;
    return true;
}

static const State *actual_state(const Stage *stage, uint32_t slot)
{
    const Row *row = stage->rows[slot];
    row = row ? store_find_birth(stage->script.world.store, row->entity, row->birth) : NULL;
    return row ? row->state : NULL;
}

/* A binding has already taken the row where this leg, or a later one of its route, leads. */
static bool is_done_by_binding(const Stage *stage, uint32_t index)
{
    const Plan *plan = stage->plan;
    uint32_t slot = plan->acts.items[index].route_of;
    const State *state = stage->stirrer && slot != NO_SLOT ? actual_state(stage, slot) : NULL;
    if (!state || state == plan_state(plan, slot, index))
        return false;
    for (; index < plan->acts.count; index++)
        if (plan->acts.items[index].route_of == slot &&
            act_touch(&plan->acts.items[index], slot)->arrives == state)
            return true;
    return false;
}

static bool is_spoilt_by_binding(const Stage *stage, const Act *act)
{
    EACH (pin, act->pins)
        if (stage->stirrer && pin->wanted.count && stage->rows[pin->slot] &&
            !states_contain(pin->wanted, actual_state(stage, pin->slot)))
            return true;
    return false;
}

static Rehearsal rehearse_act(Stage *stage, uint32_t index)
{
    ActKind kind = stage->plan->acts.items[index].kind;
    return kind == ACT_SEND        ? rehearse_send(stage, index)
           : kind == ACT_ESTABLISH ? rehearse_establish(stage, index)
                                   : REHEARSAL_PASSED;
}

/* Twins are all alike, so there is nothing to learn from one that goes astray. */
static Rehearsal rehearse_twins(Stage *stage, uint32_t index)
{
    const Touch *touch = stage->plan->acts.items[index].touches.items;
    uint32_t count = stage->plan->acts.items[index].touches.count
                         ? stage->plan->slots.items[touch->slot].twins
                         : 0;
    if (count == 0 || (touch->is_of_set && !touch->creates))
        return REHEARSAL_PASSED;
    if (touch->creates)
        stage->twins[touch->slot] = NEW_ARRAY(stage->script.work->solving, const Row *, count);
    const Row *first = stage->rows[touch->slot];
    const Row **twins = stage->twins[touch->slot];
    for (stage->twin = 1; stage->twin <= count; stage->twin++) {
        stage->rows[touch->slot] = twins[stage->twin - 1];
        if (rehearse_act(stage, index) != REHEARSAL_PASSED) {
            stage->reached->refuses_twins = true;
            return REHEARSAL_FAILED;
        }
        twins[stage->twin - 1] = stage->rows[touch->slot];
    }
    stage->twin = 0;
    stage->rows[touch->slot] = first;
    return REHEARSAL_PASSED;
}

Rehearsal plan_rehearse(Plan *plan, Terms *terms, Reached *reached, uint32_t *astray)
{
    Arena *arena = plan->script->work->solving;
    Stage stage = {.plan = plan,
                   .terms = terms,
                   .script = *plan->script,
                   .rows = NEW_ARRAY(arena, const Row *, plan->slots.count),
                   .reached = reached,
                   .twins = NEW_ARRAY(arena, const Row **, plan->slots.count)};
    stage.script.samples = plan->samples;
    for (uint32_t slot = 0; slot < plan->slots.count; slot++)
        stage.rows[slot] = plan->slots.items[slot].adopted;
    for (uint32_t index = 0; index < plan->acts.count; index++) {
        const Act *act = &plan->acts.items[index];
        *astray = index;
        stage.script.clock = plan_clock(plan, index);
        if (is_done_by_binding(&stage, index))
            continue;
        if (stage.stirrer && is_spoilt_by_binding(&stage, act)) {
            *astray = (uint32_t)(stage.stirrer - plan->acts.items);
            return taught(learn(stage.stirrer, LESSON_UNHEARD));
        }
        if (act->is_last && !describe_goal(&stage, reached))
            return REHEARSAL_FAILED;
        Rehearsal rehearsal = rehearse_act(&stage, index);
        if (rehearsal == REHEARSAL_PASSED && !act->is_last)
            rehearsal = rehearse_twins(&stage, index);
        if (rehearsal != REHEARSAL_PASSED)
            return rehearsal;
    }
    reached->after = stage.script;
    return REHEARSAL_PASSED;
}
