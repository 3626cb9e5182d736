/* Adds to a plan the acts that could supply what a diagnosis finds missing. */
#include "synth/diagnosis.h"
#include "synth/search.h"

enum {
    DIAGNOSIS_LIMIT = 5, /* alternatives tried for one stuck plan */
    MENDS_PER_FIELD = 2,
    CLOCKWORK_MEND_LIMIT = 1,
    FEW_ROWS = 8,            /* more are first planned as twins, at the cost of one */
    DISTINCT_ROW_LIMIT = 64, /* more are planned only so */
    STATE_REPAIR_LIMIT = 4,
};

static bool reroute(Plan *plan, uint32_t slot)
{
    Plan kept = plan_copy(plan);
    if (plan_reroute(&kept, slot, true)) {
        *plan = kept;
        return true;
    }
    return !plan->slots.items[slot].adopted && plan_reroute(plan, slot, false);
}

/* What a repair is made for must not be swept away with the old route. */
static Plan copy_keeping(const Plan *plan, uint32_t time)
{
    Plan copy = plan_copy(plan);
    Act *act = &copy.acts.items[time];
    if (act->route_of != NO_SLOT && !act_touch(act, act->route_of)->creates)
        act->route_of = NO_SLOT;
    return copy;
}

typedef struct Addition {
    uint32_t count;
    uint32_t time;
    bool shares_parents;
    bool *has_shared;             /* set if some new row took a parent that the plan already had */
    const Entity *renewed_parent; /* of which the new rows share a new one */
    bool are_twins;
} Addition;

static bool add_rows(Search *search, const Plan *plan, Shortage shortage, Addition addition)
{
    bool are_twins = addition.are_twins;
    Plan repaired = copy_keeping(plan, shortage.time);
    PUSH(plan->arena, repaired.added, shortage.entity->index);
    repaired.shares_parents = addition.shares_parents;
    repaired.has_shared_parent = false;
    repaired.renewed_parent = addition.renewed_parent;
    repaired.adopts = false;
    uint32_t slot = NO_SLOT;
    for (uint32_t i = 0; i < (are_twins ? 1 : addition.count); i++)
        if (!plan_add_row(&repaired, shortage.entity,
                          addition.time + repaired.acts.count - plan->acts.count, &slot)) {
            search->is_too_long |= repaired.acts.count > ARRANGEMENT_LIMIT;
            return false;
        }
    repaired.slots.items[slot].twins = are_twins ? addition.count - 1 : 0;
    *addition.has_shared |= repaired.has_shared_parent;
    repaired.shares_parents = true;
    return !search_is_spent(search) && search_pursue(search, &repaired);
}

/* The new rows may have to share one parent with the plan's, and not another. */
static bool add_half_related_rows(Search *search, const Plan *plan, Shortage shortage,
                                  Addition addition)
{
    EACH (creator, shortage.entity->creators) {
        Vias references = search->work->catalog->commands[(*creator)->command->index].references;
        for (uint32_t i = 0; references.count > 1 && i < references.count; i++) {
            addition.renewed_parent = references.items[i].entity;
            if (add_rows(search, plan, shortage, addition))
                return true;
        }
    }
    return false;
}

static bool delete_row(Search *search, const Plan *plan, Shortage shortage)
{
    EACH (deleter, search->work->catalog->entities[shortage.entity->index].deleters) {
        Plan repaired = copy_keeping(plan, shortage.time);
        if (!search_is_spent(search) &&
            plan_add_writer(&repaired, *deleter, shortage.surplus, shortage.time,
                            (Repetition){1, NULL}, NULL) &&
            search_pursue(search, &repaired))
            return true;
    }
    return false;
}

static bool supply_rows(Search *search, const Plan *plan, Shortage shortage, bool are_twins)
{
    uint32_t planned = 0;
    for (uint32_t slot = 0; slot < plan->slots.count; slot++)
        if (plan->slots.items[slot].entity == shortage.entity && !plan->slots.items[slot].adopted &&
            plan_state(plan, slot, shortage.time))
            planned += 1 + plan->slots.items[slot].twins;
    uint32_t held = store_rows(plan->script->world.store, shortage.entity).count;
    uint32_t most = shortage.count > planned ? shortage.count - planned : 1;
    uint32_t fewest = most > held ? most - held : most;
    /* A stored reference was sent to an earlier act, so its row has to come first of all. */
    bool is_stored = shortage.reference && shortage.reference->root != ROOT_INPUT;
    bool may_come_first = !shortage.reference && shortage.time > 0;
    uint32_t time = is_stored ? 0 : shortage.time;
    bool has_shared = false;
    return add_rows(search, plan, shortage,
                    (Addition){fewest, time, true, &has_shared, NULL, are_twins}) ||
           (fewest != most &&
            add_rows(search, plan, shortage,
                     (Addition){most, time, true, &has_shared, NULL, are_twins})) ||
           (may_come_first && add_rows(search, plan, shortage,
                                       (Addition){most, 0, true, &has_shared, NULL, are_twins})) ||
           (has_shared && add_rows(search, plan, shortage,
                                   (Addition){most, time, false, &has_shared, NULL, are_twins})) ||
           (has_shared &&
            add_half_related_rows(search, plan, shortage,
                                  (Addition){most, time, true, &has_shared, NULL, are_twins}));
}

static bool mend_shortage(Search *search, const Plan *plan, Shortage shortage)
{
    if (shortage.surplus != NO_SLOT)
        return delete_row(search, plan, shortage);
    if (shortage.count <= FEW_ROWS)
        return supply_rows(search, plan, shortage, false);
    return supply_rows(search, plan, shortage, true) ||
           (search->reached->refuses_twins && shortage.count <= DISTINCT_ROW_LIMIT &&
            supply_rows(search, plan, shortage, false));
}

static bool mend_state(Search *search, const Plan *plan, const Slack *slack, const Value *wanted)
{
    Plan repaired = copy_keeping(plan, slack->time);
    Slot *slot = &repaired.slots.items[slack->slot];
    if (slot->state_repairs++ >= STATE_REPAIR_LIMIT)
        return false;
    Pin pin = {.slot = slack->slot};
    PUSH(plan->arena, pin.wanted, entity_state(slot->entity, wanted->text));
    act_pin(&repaired, &repaired.acts.items[slack->time], pin);
    return reroute(&repaired, slack->slot) && search_pursue(search, &repaired);
}

/* How many steps take a counter from what it holds to what is wanted; 0 if they lead away. */
static uint32_t steps_to(Search *search, const Value *held, const Value *wanted, Number step)
{
    Number distance;
    Number steps;
    Number covered;
    if (held->kind != VALUE_NUMBER || wanted->kind != VALUE_NUMBER || !held->is_plain ||
        !number_subtract(wanted->number, held->number, &distance) ||
        (distance.units < 0) != (step.units < 0) ||
        !number_divide(distance, step, 0, ROUND_DOWN, &steps) ||
        !number_multiply(steps, step, &covered))
        return 0;
    Wide count = steps.units + (number_compare(covered, distance) != 0);
    search->is_too_long |= count > ARRANGEMENT_LIMIT;
    return count > ARRANGEMENT_LIMIT ? 0 : (uint32_t)count;
}

static Plan copy_mending(Search *search, const Plan *plan, const Slack *slack)
{
    Plan copy = copy_keeping(plan, slack->time);
    PUSH(plan->arena, copy.mended, (Mended){slack->slot, slack->field->index});
    search->mends++;
    return copy;
}

static bool add_writer(Search *search, const Plan *plan, const Slack *slack, const Outcome *writer,
                       Repetition repetition, const State *state)
{
    Plan repaired = copy_mending(search, plan, slack);
    return !search_is_spent(search) &&
           plan_add_writer(&repaired, writer, slack->slot, slack->time, repetition, state) &&
           reroute(&repaired, slack->slot) && search_pursue(search, &repaired);
}

static uint32_t length_of(const Value *list)
{
    return list->kind == VALUE_LIST ? list->list.count : 0;
}

typedef struct Mismatch {
    const Slack *slack;
    const Value *held;
    const Value *wanted;
} Mismatch;

/* 0 if the outcome's write cannot help, or belongs to the other pass. A literal that is not the
 * wanted one comes second: other values than the diagnosis's may do as well. */
static uint32_t helpful_runs(Search *search, const Outcome *writer, Mismatch mismatch,
                             bool is_second_pass)
{
    const Field *field = mismatch.slack->field;
    const Assignment *write =
        assignments_find(model_effect(&search->work->model, writer)->sets, field->name);
    Number step;
    if (!write || write->source->kind == SOURCE_GENERATED)
        return write && is_second_pass && value_is_absent(mismatch.held);
    if (source_step(write->source, field, &step))
        return is_second_pass ? 0 : steps_to(search, mismatch.held, mismatch.wanted, step);
    if (write->source->kind == SOURCE_APPEND && !is_second_pass &&
        length_of(mismatch.wanted) > length_of(mismatch.held))
        return steps_to(search, value_integer(search->work->solving, length_of(mismatch.held)),
                        value_integer(search->work->solving, length_of(mismatch.wanted)),
                        number_of(1));
    const Value *fixed = source_fixed_value(write->source);
    if (!fixed || value_equal(fixed, mismatch.wanted))
        return !is_second_pass;
    return is_second_pass && !value_equal(fixed, mismatch.held);
}

static const Source *written_source(const Search *search, const Outcome *writer, const Field *field)
{
    const Assignment *write =
        assignments_find(model_effect(&search->work->model, writer)->sets, field->name);
    return write ? write->source : NULL;
}

static bool divides(Number step, Number distance)
{
    Number steps;
    Number covered;
    return (distance.units < 0) == (step.units < 0) &&
           number_divide(distance, step, 0, ROUND_DOWN, &steps) &&
           number_multiply(steps, step, &covered) && number_compare(covered, distance) == 0;
}

/* Where this writer's steps miss the wanted value: the most of them that leave a distance which
 * another writer's steps cover exactly. 0 if there is no such mix. */
static uint32_t runs_before_another(const Search *search, const Outcome *writer, Mismatch mismatch,
                                    uint32_t runs)
{
    enum { MIX_LIMIT = 32 };
    const Field *field = mismatch.slack->field;
    const Entity *entity = writer->entity;
    Number step;
    Number rest;
    if (!source_step(written_source(search, writer, field), field, &step) ||
        !number_subtract(mismatch.wanted->number, mismatch.held->number, &rest) ||
        divides(step, rest))
        return 0;
    for (uint32_t fewer = runs; fewer > 0 && runs - fewer < MIX_LIMIT; fewer--)
        EACH (other, entity->writers[field->index]) {
            const Source *source = written_source(search, *other, field);
            Number other_step;
            Number left;
            if (source && source_step(source, field, &other_step) &&
                number_multiply(step, number_of(fewer), &left) &&
                number_subtract(rest, left, &left) && divides(other_step, left))
                return fewer;
        }
    return 0;
}

/* The ways to repeat a writer, the likeliest first. One that adds an input is tried once with any
 * amount, and then as often as it takes by ones. */
static size_t list_repetitions(Search *search, const Outcome *writer, Mismatch mismatch,
                               bool is_second_pass, Repetition ways[2])
{
    const Field *field = mismatch.slack->field;
    const Source *source = written_source(search, writer, field);
    uint32_t runs = helpful_runs(search, writer, mismatch, is_second_pass);
    if (!runs)
        return 0;
    uint32_t mixed = runs_before_another(search, writer, mismatch, runs);
    Number step;
    const Field *amount = source_amount(source, writer->command, field, &step);
    uint32_t ones = amount ? steps_to(search, mismatch.held, mismatch.wanted, step) : 0;
    size_t count = 0;
    if (mixed)
        ways[count++] = (Repetition){mixed, NULL};
    ways[count++] = (Repetition){runs, NULL};
    if (ones > 1 && !mixed)
        ways[count++] = (Repetition){ones, amount};
    return count;
}

static bool try_writers(Search *search, const Plan *plan, Mismatch mismatch, bool is_second_pass)
{
    const Slack *slack = mismatch.slack;
    const Entity *entity = plan->slots.items[slack->slot].entity;
    const State *state = plan_state(plan, slack->slot, slack->time);
    EACH (writer, entity->writers[slack->field->index]) {
        bool founders =
            (*writer)->command == search->work->catalog->entities[entity->index].clockwork &&
            plan->mended.count >= CLOCKWORK_MEND_LIMIT;
        if (!(*writer)->instance_input || (*writer)->entity != entity || founders)
            continue;
        Repetition ways[2];
        size_t count = list_repetitions(search, *writer, mismatch, is_second_pass, ways);
        bool may_wait = !(*writer)->transition && state != entity->initial;
        for (size_t i = 0; i < count; i++)
            if (add_writer(search, plan, slack, *writer, ways[i], NULL) ||
                (may_wait && add_writer(search, plan, slack, *writer, ways[i], state)))
                return true;
    }
    return false;
}

static bool may_write_wanted(Assignments sets, Mismatch mismatch)
{
    const Assignment *write = assignments_find(sets, mismatch.slack->field->name);
    if (!write || write->source->kind == SOURCE_GENERATED)
        return false;
    const Value *fixed = source_fixed_value(write->source);
    return !fixed || value_equal(fixed, mismatch.wanted);
}

static bool add_set_writer(Search *search, const Plan *plan, const Slack *slack, Leg leg,
                           const Transition *transition)
{
    leg.from = plan_state(plan, slack->slot, slack->time);
    if (!leg.from)
        return false;
    if (transition) {
        const Move *move = model_move(&search->work->model, transition);
        leg.from = states_contain(move->from, leg.from) || !move->from.count ? leg.from
                                                                             : move->from.items[0];
        leg.to = move->to;
    }
    Plan repaired = copy_mending(search, plan, slack);
    return !search_is_spent(search) &&
           plan_add_set_writer(&repaired, leg, slack->slot, slack->time) &&
           reroute(&repaired, slack->slot) && search_pursue(search, &repaired);
}

/* The row is written as one of a set, by a command that is sent to another row or to none. */
static bool try_set_writers(Search *search, const Plan *plan, Mismatch mismatch)
{
    const Slack *slack = mismatch.slack;
    const Entity *entity = plan->slots.items[slack->slot].entity;
    EACH (each, search->work->catalog->entities[entity->index].set_writers[slack->field->index]) {
        const Outcome *writer = *each;
        const Effect *effect = model_effect(&search->work->model, writer);
        if (writer->entity == entity && !writer->instance_input &&
            writer->action != ACTION_CREATES && may_write_wanted(effect->sets, mismatch) &&
            add_set_writer(search, plan, slack, (Leg){writer, OWN_EFFECT, NULL, NULL},
                           writer->transition))
            return true;
        EACH (affect, effect->affects)
            if (affect->entity == entity && !affect->each &&
                may_write_wanted(affect->sets, mismatch) &&
                add_set_writer(search, plan, slack,
                               (Leg){writer, (int)(affect - effect->affects.items), NULL, NULL},
                               affect->transition))
                return true;
    }
    return false;
}

static bool try_creators(Search *search, const Plan *plan, Mismatch mismatch, bool is_second_pass)
{
    uint32_t index = mismatch.slack->slot;
    Slot slot = plan->slots.items[index];
    const Outcome *current = NULL;
    EACH (act, plan->acts)
        if (act->route_of == index && act_touch(act, index)->creates)
            current = act->outcome;
    if (!current || slot.creator)
        return false;
    EACH (creator, slot.entity->creators) {
        bool is_own = (*creator)->action == ACTION_CREATES && (*creator)->entity == slot.entity;
        if (*creator == current || search_is_spent(search) ||
            !(is_own ? helpful_runs(search, *creator, mismatch, is_second_pass) : is_second_pass))
            continue;
        Plan repaired = copy_keeping(plan, mismatch.slack->time);
        repaired.slots.items[index].creator = *creator;
        if (plan_reroute(&repaired, index, false) && search_pursue(search, &repaired))
            return true;
    }
    return false;
}

static bool mend_field(Search *search, const Plan *plan, Mismatch mismatch)
{
    unsigned earlier = 0;
    EACH (mended, plan->mended)
        earlier +=
            mended->slot == mismatch.slack->slot && mended->field == mismatch.slack->field->index;
    for (int pass = 0; pass < 2; pass++)
        if (try_creators(search, plan, mismatch, pass) ||
            (earlier < MENDS_PER_FIELD && (try_writers(search, plan, mismatch, pass) ||
                                           (pass == 0 && try_set_writers(search, plan, mismatch)))))
            return true;
    return false;
}

static bool mend(Search *search, const Plan *plan, const Finding *finding)
{
    if (finding->is_shortage)
        return mend_shortage(search, plan, finding->shortage);
    if (finding->slack.field->index == SLOT_STATE)
        return mend_state(search, plan, &finding->slack, finding->wanted);
    return mend_field(search, plan, (Mismatch){&finding->slack, finding->held, finding->wanted});
}

bool search_repair(Search *search, const Plan *plan)
{
    Diagnosis diagnosis = {.plan = plan};
    while (diagnosis.findings.count < DIAGNOSIS_LIMIT && !search_is_spent(search)) {
        const Finding *finding = diagnosis_next(&diagnosis);
        search->undecided += diagnosis.is_undecided;
        if (!finding)
            return false;
        if (mend(search, plan, finding))
            return true;
    }
    return false;
}
