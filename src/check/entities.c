/* Lifecycles, causation and relations. */
#include "check/checker.h"

const bool *lifecycle_reachable(Arena *arena, const Model *model, const Entity *entity)
{
    States *successors = NEW_ARRAY(arena, States, entity->states.count);
    EACH (transition, entity->transitions) {
        const Move *move = model_move(model, *transition);
        EACH (state, move->from)
            PUSH(arena, successors[(*state)->index], move->to);
    }
    bool *reachable = NEW_ARRAY(arena, bool, entity->states.count);
    States found = {0};
    reachable[entity->initial->index] = true;
    PUSH(arena, found, entity->initial);
    for (uint32_t i = 0; i < found.count; i++) {
        States next = successors[found.items[i]->index];
        EACH (state, next) {
            if (!reachable[(*state)->index])
                PUSH(arena, found, *state);
            reachable[(*state)->index] = true;
        }
    }
    return reachable;
}

static void check_dead_ends(Checker *checker, const Entity *entity)
{
    bool *is_left = NEW_ARRAY(checker->scratch, bool, entity->states.count);
    EACH (transition, entity->transitions) {
        const Move *move = model_move(checker->model, *transition);
        EACH (state, move->from)
            is_left[(*state)->index] |= *state != move->to;
    }
    EACH (state, entity->states) {
        if (is_left[(*state)->index] || (*state)->is_terminal)
            continue;
        diag_error(checker->diags, (*state)->span, "ESS-ENTITY-011",
                   "state `%s` of `%s` is not terminal, and no transition leaves it",
                   (*state)->name, entity->name);
        diag_hint(checker->diags, "list it under `terminal`, or add a transition from it");
    }
}

void check_lifecycle(Checker *checker, const Entity *entity)
{
    check_dead_ends(checker, entity);
    const bool *reachable = lifecycle_reachable(checker->scratch, checker->model, entity);
    EACH (state, entity->states)
        if (!reachable[(*state)->index])
            diag_error(checker->diags, (*state)->span, "ESS-ENTITY-011",
                       "state `%s` of `%s` cannot be reached from `%s`", (*state)->name,
                       entity->name, entity->initial->name);
}

void check_causation(Checker *checker, const Entity *entity)
{
    EACH (transition, entity->transitions) {
        if ((*transition)->performers.count)
            continue;
        diag_error(checker->diags, (*transition)->span, "ESS-ENTITY-005",
                   "no outcome performs the transition `%s.%s`", entity->name, (*transition)->name);
        diag_hint(checker->diags, "give an outcome `moves: %s.%s`", entity->name,
                  (*transition)->name);
    }
}

static const Type *identity_type(const Entity *entity)
{
    return entity->slots.items[SLOT_IDENTITY].type;
}

static void check_via_type(Checker *checker, const Relation *relation)
{
    const Entity *named = relation->owns ? relation->source : relation->target;
    const Type *held = type_required(relation->via->type);
    bool needs_list = !relation->owns && relation->is_many;
    if (needs_list ? held->kind == TYPE_LIST && held->of == identity_type(named)
                   : held == identity_type(named))
        return;
    diag_error(checker->diags, relation->span, "ESS-ENTITY-002",
               "relation `%s` goes via `%s`, which is `%s` and not %s`%s`, the identity of `%s`",
               relation->name, relation->via->name, relation->via->type->name,
               needs_list ? "a list of " : "", identity_type(named)->name, named->name);
}

static void warn_of_implied_relation(Checker *checker, const Entity *entity, const Field *field)
{
    const Type *type = type_required(field->type);
    if (type->kind != TYPE_NEWTYPE || type->identity_of.count != 1)
        return;
    diag_warning(checker->diags, field->span, "ESS-ENTITY-019",
                 "`%s` of `%s` holds the identity of `%s`, and no relation says so", field->name,
                 entity->name, type->identity_of.items[0]->name);
}

void check_relations(Checker *checker, const Entity *entity)
{
    bool *is_claimed = NEW_ARRAY(checker->scratch, bool, entity->slots.count);
    EACH (relation, entity->relations) {
        check_via_type(checker, relation);
        const Relation *owner = relation->target->owned_by;
        if (relation->owns && owner && owner->source != entity)
            diag_error(checker->diags, relation->span, "ESS-ENTITY-004",
                       "`%s` is owned by both `%s` and `%s`", relation->target->name,
                       owner->source->name, entity->name);
        if (relation->owns)
            continue;
        if (is_claimed[relation->via->index] && relation->via->index != SLOT_IDENTITY)
            diag_error(checker->diags, relation->span, "ESS-ENTITY-004",
                       "two relations of `%s` go via `%s`", entity->name, relation->via->name);
        is_claimed[relation->via->index] = true;
    }
    if (entity->owned_by)
        is_claimed[entity->owned_by->via->index] = true;
    for (uint32_t slot = SLOT_FIRST_FIELD; slot < entity->slots.count; slot++)
        if (!is_claimed[slot])
            warn_of_implied_relation(checker, entity, &entity->slots.items[slot]);
}
