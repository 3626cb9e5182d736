/* Keeps a diagnosis small where any one of many stored values would satisfy the goal.
 *
 * A diagnosis prefers to keep each stored value, the earlier ones first. So of the values that only
 * the alternatives read, it changes the last that is not yet ruled out, and those before can stand
 * as constants. */
#include "synth/plan.h"

enum { FEW_PATHS = 4 }; /* cost less to solve for than to sort out */

/* NO_SLOT unless the path is a whole field of a planned row. */
static uint32_t row_of(const Scope *scope, const Path *path)
{
    if (!path || (path->root != ROOT_ROW && path->root != ROOT_SUBJECT) || path->segments.count ||
        path->index < SLOT_FIRST_FIELD)
        return NO_SLOT;
    RowRef row = path->root == ROOT_ROW ? scope->row : scope->subject;
    return row.row ? NO_SLOT : row.slot;
}

/* Nothing keeps it from a value that a request could ask for, or from being another. */
static bool is_unconstrained(const Type *type)
{
    for (; type->kind == TYPE_OPTIONAL || type->kind == TYPE_NEWTYPE; type = type->of)
        if (type->invariants.count || type->alphabet || type->prefix)
            return false;
    return type->kind == TYPE_ENUM ? type->variants.count > 1 : type->kind < TYPE_JSON;
}

/* By field: something other than the alternatives reads it. */
static bool *fields_in_use(const Scope *scope, uint32_t slot)
{
    Terms *rest = terms_new(scope->terms->plan, true);
    const Entity *entity = rest->plan->slots.items[slot].entity;
    bool *is_used = NEW_ARRAY(rest->arena, bool, entity->slots.count);
    rest->omits_alternatives = true;
    terms_constrain(rest);
    EACH (slack, rest->slacks)
        if (slack->slot == slot && slack->time == scope->time)
            is_used[slack->field->index] = true;
    Paths paths = {0};
    EACH (invariant, entity->invariants)
        pred_collect_paths(rest->arena, *invariant, &paths);
    EACH (path, paths)
        if ((*path)->root == ROOT_ROW)
            is_used[(*path)->index] = true;
    return is_used;
}

typedef struct Offer {
    const Scope *scope;
    Paths paths;
    uint32_t slot;
    Fields fields;
    Settled settled;
} Offer;

/* The path's field, if it holds a plain value whatever the inputs are. */
static const Field *settled_field(const Offer *offer, const Path *path)
{
    if (row_of(offer->scope, path) != offer->slot || path->index >= offer->fields.count ||
        offer->fields.items[path->index].name != path->head || offer->settled.is_open[path->index])
        return NULL;
    const Value *value = offer->settled.values[path->index];
    return !value || value->is_plain ? &offer->fields.items[path->index] : NULL;
}

/* The fields that only the alternatives read, in the order that prefer_the_plan gives them. */
static Indexes idle_fields(const Offer *offer)
{
    Arena *arena = offer->scope->terms->arena;
    bool *is_taken = fields_in_use(offer->scope, offer->slot);
    Indexes idle = {0};
    Indexes written = {0};
    EACH (path, offer->paths) {
        const Field *field = settled_field(offer, *path);
        if (!field || is_taken[field->index])
            continue;
        is_taken[field->index] = true;
        const Value *value = offer->settled.values[field->index];
        Indexes *rank = value ? &written : &idle;
        if (is_unconstrained(field->type) && scope_has_slack(offer->scope, offer->slot, field) &&
            (!value_is_absent(value) || type_is_optional(field->type)))
            PUSH(arena, *rank, field->index);
    }
    EACH (index, written)
        PUSH(arena, idle, *index);
    return idle;
}

static void freeze(const Offer *offer)
{
    Terms *terms = offer->scope->terms;
    Indexes idle = idle_fields(offer);
    if (idle.count <= terms->spares)
        return;
    terms->frozen = (Frozen){offer->slot, offer->scope->time,
                             NEW_ARRAY(terms->arena, bool, offer->fields.count)};
    for (uint32_t i = 0; i + terms->spares < idle.count; i++)
        terms->frozen.fields[idle.items[i]] = true;
}

bool terms_omit_alternatives(const Terms *terms)
{
    return terms->omits_alternatives;
}

const Value **terms_offer(const TermScope *base, Paths paths)
{
    const Scope *scope = base->context;
    Terms *terms = scope->terms;
    const Value **certain = NEW_ARRAY(terms->arena, const Value *, paths.count);
    Offer offer = {.scope = scope, .paths = paths, .slot = NO_SLOT};
    for (uint32_t i = 0; paths.count > FEW_PATHS && i < paths.count && offer.slot == NO_SLOT; i++)
        offer.slot = row_of(scope, paths.items[i]);
    if (offer.slot == NO_SLOT)
        return certain;
    offer.fields = terms->plan->slots.items[offer.slot].entity->slots;
    offer.settled = scope_settled(scope, offer.slot);
    if (terms->diagnoses)
        freeze(&offer);
    for (uint32_t i = 0; i < paths.count; i++) {
        const Field *field = settled_field(&offer, paths.items[i]);
        if (!field || (terms->diagnoses && scope_has_slack(scope, offer.slot, field)))
            continue;
        const Value *value = offer.settled.values[field->index];
        certain[i] = value ? value : value_null();
    }
    return certain;
}
