/* Keeps a diagnosis small where any one of many stored values would satisfy the goal.
 *
 * A diagnosis changes the value that it is least reluctant to. So of the values that only the
 * alternatives read, it takes the last that is not yet ruled out. Those before can stand as
 * constants, and it finds the same. */
#include "synth/plan.h"

enum { FEW_PATHS = 4 }; /* cost less to solve for than to sort out */

/* NO_SLOT unless the path is a whole field of a planned row. */
static uint32_t row_of(const Scope *scope, const Path *path, const Field **field)
{
    RowRef row = path->root == ROOT_ROW ? scope->row : scope->subject;
    bool is_stored = (path->root == ROOT_ROW || path->root == ROOT_SUBJECT) &&
                     path->segments.count == 0 && !row.row;
    *field = is_stored ? scope_slot_at(scope, row, path) : NULL;
    return *field ? row.slot : NO_SLOT;
}

const Value *terms_certain_value(const TermScope *base, const Path *path)
{
    const Scope *scope = base->context;
    const Field *field;
    const Value *value;
    uint32_t slot = row_of(scope, path, &field);
    if (slot == NO_SLOT || scope_has_slack(scope, slot, field) ||
        !scope_is_settled(scope, slot, field, &value))
        return NULL;
    return value ? value : value_null();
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

/* The fields that only the alternatives read, in the order of a diagnosis's reluctance. */
static Indexes idle_fields(const Scope *scope, uint32_t slot, Paths paths)
{
    Arena *arena = scope->terms->arena;
    bool *is_taken = fields_in_use(scope, slot);
    Indexes idle = {0};
    Indexes written = {0};
    EACH (path, paths) {
        const Field *field;
        const Value *value;
        if (row_of(scope, *path, &field) != slot || is_taken[field->index])
            continue;
        is_taken[field->index] = true;
        if (!is_unconstrained(field->type) || !scope_has_slack(scope, slot, field) ||
            !scope_is_settled(scope, slot, field, &value) ||
            (value_is_absent(value) && !type_is_optional(field->type)))
            continue;
        Indexes *rank = value ? &written : &idle;
        PUSH(arena, *rank, field->index);
    }
    EACH (index, written)
        PUSH(arena, idle, *index);
    return idle;
}

bool terms_omit_alternatives(const Terms *terms)
{
    return terms->omits_alternatives;
}

void terms_offer(const TermScope *base, Paths paths)
{
    const Scope *scope = base->context;
    Terms *terms = scope->terms;
    if (paths.count <= FEW_PATHS)
        return;
    const Field *field;
    uint32_t slot = NO_SLOT;
    for (uint32_t i = 0; i < paths.count && slot == NO_SLOT; i++)
        slot = row_of(scope, paths.items[i], &field);
    if (slot == NO_SLOT)
        return;
    Indexes idle = idle_fields(scope, slot, paths);
    if (idle.count <= terms->spares)
        return;
    uint32_t width = terms->plan->slots.items[slot].entity->slots.count;
    terms->frozen = (Frozen){slot, scope->time, NEW_ARRAY(terms->arena, bool, width)};
    for (uint32_t i = 0; i + terms->spares < idle.count; i++)
        terms->frozen.fields[idle.items[i]] = true;
}
