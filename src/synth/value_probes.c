/* A value taken from the wrong place, or a write that is lost, shows only when the two differ. */
#include "synth/probes.h"

enum { ROUND_LIMIT = 8, PAIR_LIMIT = 64 };

/* Something that holds a value when the request comes: a path, or else a literal. */
typedef struct Holder {
    const Path *path;
    const Value *literal;
    const Type *type;
} Holder;

typedef struct Pair {
    Holder left;
    Holder right;
} Pair;

typedef LIST(Pair) Pairs;
typedef LIST(Holder) Holders;

typedef struct Pairing {
    Work *work;
    const Outcome *outcome;
    Env env; /* of the latest send */
    Holders inputs;
    Fields attributes; /* of the caller */
    Pairs apart;       /* that no send has shown apart yet */
    bool knows_all;    /* the values of those pairs */
} Pairing;

static Holder holder_of(Arena *arena, Root root, const Field *field)
{
    return (Holder){.path = path_of_field(arena, root, field), .type = field->type};
}

/* NULL for a value that the scenario does not know. */
static const Value *held_value(const Env *env, Holder holder)
{
    if (!holder.path)
        return holder.literal;
    if (holder.path->root == ROOT_SUBJECT &&
        (!env->subject || !env->subject->slots[holder.path->index]))
        return NULL;
    const Value *value = eval_path(env, holder.path);
    if (!value)
        return value_null();
    return value->origin == ORIGIN_OPEN ? NULL : value;
}

static bool is_apart(const Env *env, Pair pair)
{
    const Value *left = held_value(env, pair.left);
    const Value *right = held_value(env, pair.right);
    return left && right && !value_equal(left, right);
}

static bool names_subject(const Pairing *pairing, Holder holder)
{
    const Field *input = pairing->outcome->command->subject_input;
    if (!holder.path || holder.path->segments.count || !pairing->env.subject)
        return false;
    return holder.path->root == ROOT_SUBJECT
               ? holder.path->index == SLOT_IDENTITY
               : holder.path->root == ROOT_INPUT && holder.path->head == input->name;
}

static void want_apart(Pairing *pairing, Holder left, Holder right)
{
    Pair pair = {left, right};
    bool is_one_value = (left.path && right.path && path_equal(left.path, right.path)) ||
                        (names_subject(pairing, left) && names_subject(pairing, right));
    if (!is_one_value && pairing->apart.count < PAIR_LIMIT && !is_apart(&pairing->env, pair))
        PUSH(pairing->work->scratch, pairing->apart, pair);
}

static bool look_alike(Holder holder, const Type *type)
{
    return type_required(holder.type) == type_required(type);
}

static bool source_holder(const Source *source, const Field *target, Holder *holder)
{
    const Value *fixed = source_fixed_value(source);
    if (fixed) {
        *holder = (Holder){NULL, fixed, target->type};
        return true;
    }
    if (source->kind != SOURCE_PATH && source->kind != SOURCE_ELSE)
        return false;
    Root root = source->path->root;
    *holder = (Holder){source->path, NULL, source->path->type};
    return root == ROOT_INPUT || root == ROOT_SUBJECT || root == ROOT_CALLER;
}

/* Any one value of so small a type may be what an implementation has there unasked. */
static bool may_be_a_default(Holder source)
{
    TypeKind kind = type_base(source.type)->kind;
    return source.path && source.path->root == ROOT_INPUT &&
           (kind == TYPE_BOOLEAN || kind == TYPE_ENUM);
}

/* The subject's slots, and the caller's attributes. */
static void pair_with_held_values(Pairing *pairing, Holder source, const Value *sent)
{
    Arena *scratch = pairing->work->scratch;
    const Row *subject = pairing->env.subject;
    for (uint32_t i = 0; subject && i < subject->entity->slots.count; i++) {
        const Field *slot = &subject->entity->slots.items[i];
        const Value *held = subject->slots[i];
        if (held && held->origin != ORIGIN_OPEN && look_alike(source, slot->type) &&
            (!sent || value_equal(sent, held)))
            want_apart(pairing, source, holder_of(scratch, ROOT_SUBJECT, slot));
    }
    EACH (attribute, pairing->attributes) {
        Holder other = holder_of(scratch, ROOT_CALLER, attribute);
        if (look_alike(source, other.type) && held_value(&pairing->env, other))
            want_apart(pairing, source, other);
    }
}

static void pair_sources(Pairing *pairing, Assignments assignments)
{
    EACH (assignment, assignments) {
        if (pairing->apart.count == PAIR_LIMIT)
            return;
        pair_sources(pairing, assignment->source->members);
        Holder source;
        if (!source_holder(assignment->source, assignment->target, &source))
            continue;
        if (source.path && source.path->root == ROOT_SUBJECT && pairing->env.subject)
            want_apart(pairing, source, (Holder){NULL, value_null(), source.type});
        const Value *sent = held_value(&pairing->env, source);
        if (sent && may_be_a_default(source))
            want_apart(pairing, source, (Holder){NULL, sent, source.type});
        EACH (input, pairing->inputs)
            if (look_alike(source, input->type))
                want_apart(pairing, source, *input);
        if (source.path)
            pair_with_held_values(pairing, source, sent);
    }
}

static bool is_shown(const Pairing *pairing, const Field *slot)
{
    return pairing->work->catalog->entities[pairing->outcome->entity->index].is_shown[slot->index];
}

/* An input that nothing stores must differ from each field that it could have been meant for. */
static void pair_unstored_inputs(Pairing *pairing, const Effect *effect, bool by_name)
{
    Arena *scratch = pairing->work->scratch;
    const Entity *entity = pairing->outcome->entity;
    bool *is_stored = NEW_ARRAY(scratch, bool, pairing->inputs.count);
    EACH (write, effect->sets) {
        const Path *path = write->source->kind == SOURCE_PATH ? write->source->path : NULL;
        if (path && path->root == ROOT_INPUT && path->segments.count == 0)
            is_stored[path->index] = true;
    }
    EACH (input, pairing->inputs) {
        if (is_stored[input->path->index] || names_subject(pairing, *input))
            continue;
        for (uint32_t i = SLOT_FIRST_FIELD; i < entity->slots.count; i++) {
            const Field *slot = &entity->slots.items[i];
            if ((slot->name == input->path->head) == by_name && is_shown(pairing, slot) &&
                spec_permits(pairing->work->model.spec, type_required(input->type), slot->type) &&
                !assignments_find(effect->sets, slot->name))
                want_apart(pairing, *input, holder_of(scratch, ROOT_SUBJECT, slot));
        }
    }
}

static void pair_writes(Pairing *pairing, const Effect *effect)
{
    Action action = pairing->outcome->action;
    if (!pairing->env.subject || (action != ACTION_UPDATES && action != ACTION_MOVES))
        return;
    EACH (write, effect->sets) {
        Holder source;
        Holder old = holder_of(pairing->work->scratch, ROOT_SUBJECT, write->target);
        /* A first write differs from what nothing wrote, unless it is a clearing. */
        if (is_shown(pairing, write->target) &&
            source_holder(write->source, write->target, &source) &&
            (held_value(&pairing->env, old) || write->source->kind == SOURCE_CLEARED))
            want_apart(pairing, source, old);
    }
    pair_unstored_inputs(pairing, effect, true);
    pair_unstored_inputs(pairing, effect, false);
}

static Env env_of(const Script *script, const Sent *sent)
{
    Interp interp = {script->work->scratch, &script->work->model, CHOICES_TRACKED};
    return interp_env(&interp, sent->before, &sent->request, sent->answer.outcome);
}

static void list_pairs(Pairing *pairing, const Sent *witness)
{
    Arena *scratch = pairing->work->scratch;
    const Outcome *outcome = pairing->outcome;
    const Effect *effect = model_effect(&pairing->work->model, outcome);
    const Result *result = model_result(&pairing->work->model, outcome);
    if (outcome->action == ACTION_NONE && result->emits.count == 0 &&
        result->error_payload.count == 0)
        return;
    EACH (input, outcome->command->input)
        PUSH(scratch, pairing->inputs, holder_of(scratch, ROOT_INPUT, input));
    if (witness->request.actor)
        pairing->attributes = witness->request.actor->attributes;
    pair_writes(pairing, effect);
    pair_sources(pairing, effect->sets);
    pair_sources(pairing, result->error_payload);
    EACH (emission, result->emits)
        pair_sources(pairing, emission->payload);
    EACH (affect, effect->affects)
        pair_sources(pairing, affect->sets);
}

static const Term *holder_term(Terms *terms, const TermScope *scope, Holder holder)
{
    return holder.path ? terms_path(scope, holder.path)
                       : term_constant(terms_solver(terms), holder.type, holder.literal);
}

/* Two for each pair. All are NULL if the scenario does not know some value, as nothing is sure to
 * differ from that. */
static Paths paired_paths(Arena *arena, const Pairing *pairing)
{
    uint32_t count = 2 * pairing->apart.count;
    Paths paths = {NEW_ARRAY(arena, const Path *, count), 0, count};
    EACH (pair, pairing->apart) {
        PUSH(arena, paths, pairing->knows_all ? pair->left.path : NULL);
        PUSH(arena, paths, pairing->knows_all ? pair->right.path : NULL);
    }
    return paths;
}

/* Fields that are sure to hold one value differ from a path together, or not at all. */
static bool asks_the_same(Pair pair, const Value *right, Pair other, const Value *other_right)
{
    return pair.left.path && pair.left.path == other.left.path &&
           pair.right.type == other.right.type && right && other_right &&
           value_equal(right, other_right);
}

static const Formula *some_pair_is_apart(Terms *terms, const Goal *goal)
{
    const Pairing *pairing = goal->data;
    if (terms_omit_alternatives(terms))
        return formula_constant(true);
    const TermScope *scope = terms_scope(terms);
    const Pair *pairs = pairing->apart.items;
    const Value **certain = terms_offer(scope, paired_paths(terms_arena(terms), pairing));
    Formulas cases = {0};
    for (size_t i = 0; i < pairing->apart.count; i++) {
        if (i && asks_the_same(pairs[i], certain[2 * i + 1], pairs[i - 1], certain[2 * i - 1]))
            continue;
        const Term *left = holder_term(terms, scope, pairs[i].left);
        const Formula *differ =
            formula_differ(terms_solver(terms), left, holder_term(terms, scope, pairs[i].right));
        terms_prefer(terms, differ);
        PUSH(terms_arena(terms), cases, differ);
    }
    return formula_any(terms_solver(terms), cases);
}

static void send_pairs_apart(Script *script, Pairing *pairing)
{
    Goal goal = goal_of_outcome(pairing->outcome);
    goal.condition = some_pair_is_apart;
    goal.data = pairing;
    for (unsigned round = 0; round < ROUND_LIMIT && pairing->apart.count; round++) {
        Reached reached;
        if (!goal_reach(script, &goal, &reached))
            return;
        Env env = env_of(script, reached.after.sent);
        uint32_t left = 0;
        EACH (pair, pairing->apart)
            if (!is_apart(&env, *pair))
                pairing->apart.items[left++] = *pair;
        if (left == pairing->apart.count)
            return;
        pairing->apart.count = left;
        observe_reached(script, &reached, pairing->outcome->is_refusal ? DEPTH_ANSWER : DEPTH_ROWS);
        probe_row_later(script, reached.after.sent);
    }
}

void probe_values(Script *script, const Outcome *outcome, const Sent *witness)
{
    if (!witness->request.input)
        return;
    Pairing pairing = {.work = script->work, .outcome = outcome, .env = env_of(script, witness)};
    list_pairs(&pairing, witness);
    pairing.knows_all = true;
    EACH (pair, pairing.apart)
        pairing.knows_all &=
            held_value(&pairing.env, pair->left) && held_value(&pairing.env, pair->right);
    probe_row_later(script, witness);
    send_pairs_apart(script, &pairing);
}
