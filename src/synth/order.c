#include "synth/order.h"

#include "interp/interp.h"

typedef struct OrderFact OrderFact;

struct OrderFact {
    Fact fact;
    Hash (*ask)(const OrderFact *question, Outcomes order);
    const Command *command;
    const Outcome *outcome;
    const Outcome *other;
    int direction;
    const Outcome *neighbour; /* in that direction */
    Hash answer;
};

static Outcomes order_in(Arena *arena, const Model *model, const Command *command)
{
    return interp_selection_order(&(Interp){arena, model, CHOICES_TRACKED}, command);
}

static bool is_constant(const Guard *guard)
{
    return guard->when && guard->when->kind == PRED_ALWAYS;
}

/* A branch's place depends on its guard only if that is constant or reads other rows. */
bool edits_one_guard_in_place(const Model *mutant)
{
    const Rule *rule = mutant->patch.count == 1 ? mutant->patch.items[0].rule : NULL;
    if (!rule || rule->kind != RULE_GUARD)
        return false;
    const Outcome *outcome = rule->owner;
    return (outcome->selector == SELECTOR_WHEN || outcome->selector == SELECTOR_HELD) &&
           !is_constant(model_guard(&(Model){.spec = mutant->spec}, outcome)) &&
           !is_constant(model_guard(mutant, outcome));
}

/* Branches that change places among themselves keep their order with every branch outside their
 * stretch of the list. */
static bool moves_only_others(const OrderFact *kept, const Model *mutant)
{
    if (mutant->patch.count != 1 || mutant->patch.items[0].rule != &kept->command->branches)
        return false;
    Outcomes stretch = model_moved_branches(mutant, kept->command);
    return !outcomes_contain(stretch, kept->outcome) && !outcomes_contain(stretch, kept->other) &&
           !outcomes_contain(stretch, kept->neighbour);
}

static bool order_holds(const Fact *fact, const Model *model, Arena *arena)
{
    const OrderFact *kept = (const OrderFact *)fact;
    return edits_one_guard_in_place(model) || moves_only_others(kept, model) ||
           hash_equal(kept->ask(kept, order_in(arena, model, kept->command)), kept->answer);
}

static uint32_t place_of(Outcomes order, const Outcome *outcome)
{
    uint32_t place = 0;
    while (place < order.count && order.items[place] != outcome)
        place++;
    return place;
}

static bool is_guarded(const Outcome *outcome)
{
    return outcome->selector != SELECTOR_DEFAULT && outcome->selector < SELECTOR_EXTERNAL;
}

static const Outcome *neighbour_in(Outcomes order, const Outcome *outcome, int direction)
{
    for (uint32_t place = place_of(order, outcome) + (uint32_t)direction; place < order.count;
         place += (uint32_t)direction)
        if (is_guarded(order.items[place]))
            return order.items[place];
    return NULL;
}

/* The order, worked out once in a unit, and the rules that this read. */
typedef struct KnownOrder {
    Outcomes order;
    Indexes rules;
    Map asked;
} KnownOrder;

static Outcomes consult(Work *work, OrderFact question)
{
    KnownOrder *known = map_get(&work->orders, question.command);
    if (!known) {
        Reads reads = {.arena = work->scratch};
        Model model = {work->model.spec, work->model.patch, work_records(work) ? &reads : NULL};
        known = NEW(work->scratch, KnownOrder);
        known->order = order_in(work->scratch, &model, question.command);
        known->rules = reads.rules;
        map_put(work->scratch, &work->orders, question.command, known);
    }
    Hash key = {0};
    hash_pair(&key, (uintptr_t)question.outcome, (uintptr_t)question.other);
    hash_word(&key, (uint64_t)question.direction);
    if (!work_records(work) || map_get_hash(&known->asked, key))
        return known->order;
    question.fact.holds = order_holds;
    if (question.direction)
        question.neighbour = neighbour_in(known->order, question.outcome, question.direction);
    question.answer = question.ask(&question, known->order);
    const OrderFact *fact = CLONE(work->arena, OrderFact, &question);
    map_put_hash(work->scratch, &known->asked, key, fact);
    EACH (rule, known->rules)
        PUSH(work->scratch, work->facts, (Dependency){*rule, &fact->fact});
    return known->order;
}

static Hash ask_neighbour(const OrderFact *question, Outcomes order)
{
    return (Hash){(uintptr_t)neighbour_in(order, question->outcome, question->direction), 0};
}

const Outcome *neighbour_branch(Work *work, const Outcome *outcome, int direction)
{
    if (!is_guarded(outcome))
        return NULL;
    OrderFact question = {.ask = ask_neighbour,
                          .command = outcome->command,
                          .outcome = outcome,
                          .direction = direction};
    return neighbour_in(consult(work, question), outcome, direction);
}

static Hash ask_precedence(const OrderFact *question, Outcomes order)
{
    return (Hash){place_of(order, question->outcome) < place_of(order, question->other), 0};
}

bool branch_comes_before(Work *work, const Outcome *first, const Outcome *second)
{
    OrderFact question = {
        .ask = ask_precedence, .command = first->command, .outcome = first, .other = second};
    return ask_precedence(&question, consult(work, question)).low;
}

/* A sum, so that the order among the earlier branches does not count. */
static Hash ask_earlier(const OrderFact *question, Outcomes order)
{
    Hash sum = {0};
    for (uint32_t i = place_of(order, question->outcome); i-- > 0;) {
        Hash one = {0};
        hash_word(&one, order.items[i]->index);
        sum = (Hash){sum.low + one.low, sum.high + one.high};
    }
    return sum;
}

Outcomes earlier_branches(Work *work, const Command *command, const Outcome *outcome)
{
    Outcomes order =
        consult(work, (OrderFact){.ask = ask_earlier, .command = command, .outcome = outcome});
    uint32_t first = command->outcomes.items[0]->index;
    bool *is_earlier = NEW_ARRAY(work->solving, bool, command->outcomes.count);
    for (uint32_t i = place_of(order, outcome); i-- > 0;)
        is_earlier[order.items[i]->index - first] = true;
    Outcomes earlier = {0};
    EACH (branch, command->outcomes)
        if (is_earlier[(*branch)->index - first])
            PUSH(work->solving, earlier, *branch);
    return earlier;
}
