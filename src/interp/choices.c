#include "interp/choices.h"

#include "model/conform.h"
#include "model/scalar.h"

/* Where each kind of choice draws its samples: far from those of a suite, and from each other. The
 * contrary ones count down, with the opposite parity. */
enum {
    UNWRITTEN_SAMPLES = 3000000,
    GENERATED_SAMPLES = 5000000,
    IDENTITY_SAMPLES = 7000000,
    CONTRARY_DISTANCE = 1999999,
    IDENTITY_TRIES = 1024,
};

#define FIRST_MINTED_UUID 0x700000000000ULL

static uint32_t sample_number(const Interp *interp, uint32_t first, uint32_t serial)
{
    return interp->choices == CHOICES_CONTRARY ? first + CONTRARY_DISTANCE - serial
                                               : first + serial;
}

static const Value *identity_sample(const Interp *interp, const Type *type, uint32_t serial)
{
    if (interp->choices != CHOICES_CONTRARY && type_base(type)->kind == TYPE_UUID) {
        const Value *uuid = uuid_value(interp->arena, 0, FIRST_MINTED_UUID + serial);
        if (!value_misfit(interp->arena, type, uuid))
            return uuid;
    }
    return value_sample(interp->arena, type, "minted",
                        sample_number(interp, IDENTITY_SAMPLES, serial));
}

const Value *choose_identity(const Interp *interp, World *world, const Type *type)
{
    const Value *identity = identity_sample(interp, type, ++world->minted);
    if (!identity || interp->choices != CHOICES_TRACKED)
        return identity;
    return value_with_origin(interp->arena, identity, ORIGIN_MINTED, world->minted);
}

const Value *choose_fresh_identity(const Interp *interp, World *world, const Entity *entity)
{
    for (unsigned tries = 0; tries < IDENTITY_TRIES; tries++) {
        const Value *identity =
            choose_identity(interp, world, entity->slots.items[SLOT_IDENTITY].type);
        if (!identity || interp->choices == CHOICES_TRACKED ||
            !store_find(world->store, entity, identity))
            return identity;
    }
    return NULL;
}

const Value *choose_value(const Interp *interp, World *world, const Field *field, bool is_present)
{
    uint32_t serial = ++world->minted;
    bool may_be_absent = !is_present && type_is_optional(field->type);
    if (may_be_absent && interp->choices == CHOICES_USUAL)
        return value_null();
    const Value *value = value_sample(interp->arena, field->type, field->name,
                                      sample_number(interp, GENERATED_SAMPLES, serial));
    if (!value || interp->choices != CHOICES_TRACKED)
        return value;
    return value_with_origin(interp->arena, value, ORIGIN_OPEN,
                             may_be_absent ? serial | SERIAL_MAY_BE_ABSENT : serial);
}

static bool keeps_invariants(Arena *arena, const Row *row, const Field *slot, const Value *value)
{
    if (!row->entity->invariants.count)
        return true;
    Row *trial = row_copy(arena, row);
    trial->slots[slot->index] = value;
    return !row_broken_invariant(arena, trial);
}

static const Value *slot_sample(const Interp *interp, const Row *row, const Field *slot, uint32_t n,
                                bool may_be_absent)
{
    Arena *arena = interp->arena;
    may_be_absent = may_be_absent && keeps_invariants(arena, row, slot, value_null());
    if (may_be_absent && interp->choices == CHOICES_USUAL)
        return value_null();
    const Value *value = value_sample_slot(arena, row, slot, n);
    if (may_be_absent && (!value || !keeps_invariants(arena, row, slot, value)))
        return value_null();
    return value;
}

const Value *choose_slot(const Interp *interp, World *world, const Row *row, const Field *slot,
                         bool is_present)
{
    if (interp->choices == CHOICES_TRACKED)
        return choose_value(interp, world, slot, is_present);
    return slot_sample(interp, row, slot, sample_number(interp, GENERATED_SAMPLES, ++world->minted),
                       !is_present && type_is_optional(slot->type));
}

static const Value *unwritten_value(const Interp *interp, const Row *row, const Field *slot)
{
    uint32_t n = sample_number(interp, UNWRITTEN_SAMPLES, row->birth);
    bool is_optional = type_is_optional(slot->type);
    if (interp->choices != CHOICES_TRACKED)
        return slot_sample(interp, row, slot, n, is_optional);
    Hash recipe = {0};
    hash_word(&recipe, row->birth);
    hash_word(&recipe, name_hash(slot->name));
    return value_open(interp->arena, value_sample(interp->arena, slot->type, slot->name, n), recipe,
                      is_optional);
}

const Row *choose_unwritten(const Interp *interp, const Row *row, Unwritten which)
{
    /* What unwritten_value would give an Optional, of which a row can have very many. */
    bool stays_absent = interp->choices == CHOICES_USUAL && !row->entity->invariants.count;
    const Value *absent = value_null();
    Row *shown = NULL;
    EACH (slot, row->entity->slots) {
        if (row->slots[slot->index] ||
            (which == UNWRITTEN_REQUIRED && type_is_optional(slot->type)))
            continue;
        if (!shown)
            shown = row_copy(interp->arena, row);
        shown->slots[slot->index] = stays_absent && type_is_optional(slot->type)
                                        ? absent
                                        : unwritten_value(interp, shown, slot);
    }
    return shown ? shown : row;
}

static int compare_identities(const void *left, const void *right, void *context)
{
    (void)context;
    const Row *one = *(const Row *const *)left;
    const Row *other = *(const Row *const *)right;
    int order;
    bool is_known = eval_rank(one->entity->slots.items[SLOT_IDENTITY].type,
                              one->slots[SLOT_IDENTITY], other->slots[SLOT_IDENTITY], &order);
    return is_known ? order : 0;
}

Rows rows_by_identity(Arena *arena, Rows rows)
{
    for (uint32_t i = 1; i < rows.count; i++) {
        if (compare_identities((const void *)&rows.items[i - 1], (const void *)&rows.items[i],
                               NULL) > 0) {
            UNSHARE(arena, rows);
            SORT(rows, compare_identities, NULL);
            break;
        }
    }
    return rows;
}
