#include "check/checker.h"

void check_type_shape(Checker *checker, const Type *type)
{
    if ((type->kind == TYPE_ENUM || type->kind == TYPE_UNION) && !type->variants.count &&
        !type->state_of)
        diag_error(checker->diags, type->span, "ESS-TYPE-007", "`%s` has no variants", type->name);
}

/* A few lines of structs that each hold the next twice would need more memory than there is. */
enum { PART_LIMIT = 100000 };

/* A type that waits for `pending` more of its parts to be shown inhabited. */
typedef struct Waiter {
    const Type *type;
    uint32_t pending;
    uint64_t parts; /* the members, at any depth, that every value has */
    LIST(struct Waiter *) dependents;
} Waiter;

typedef LIST(Waiter *) Waiters;

static bool wait_for(Arena *arena, const Map *waiters, Waiter *waiter, const Type *part)
{
    Waiter *awaited = part ? map_get(waiters, part) : NULL;
    if (awaited)
        PUSH(arena, awaited->dependents, waiter);
    return awaited != NULL;
}

static void link_parts(Arena *arena, const Map *waiters, const Type *type)
{
    Waiter *waiter = map_get(waiters, type);
    if (type->kind == TYPE_NEWTYPE)
        waiter->pending = wait_for(arena, waiters, waiter, type->of);
    if (type->kind == TYPE_STRUCT)
        EACH (field, type->fields)
            waiter->pending += wait_for(arena, waiters, waiter, field->type);
    if (type->kind == TYPE_UNION) {
        waiter->pending = type->variants.count > 0;
        EACH (variant, type->variants)
            if (!wait_for(arena, waiters, waiter, variant->payload))
                waiter->pending = 0;
    }
}

/* The types that hold one past the limit are not blamed for it again. */
static void check_size(Checker *checker, Waiter *waiter)
{
    if (waiter->parts <= PART_LIMIT)
        return;
    diag_error(checker->diags, waiter->type->span, "ESS-TYPE-009",
               "every value of `%s` is past the limit of 100,000 members", waiter->type->name);
    waiter->parts = 0;
}

bool check_inhabitation(Checker *checker)
{
    Arena *arena = checker->scratch;
    const Spec *spec = checker->model->spec;
    Map waiters = {0};
    EACH (type, spec->types)
        map_put(arena, &waiters, *type,
                CLONE(arena, Waiter, (&(Waiter){*type, .parts = (*type)->fields.count})));
    Waiters inhabited = {0};
    EACH (type, spec->types) {
        link_parts(arena, &waiters, *type);
        Waiter *waiter = map_get(&waiters, *type);
        if (!waiter->pending)
            PUSH(arena, inhabited, waiter);
    }
    for (uint32_t i = 0; i < inhabited.count; i++) {
        Waiter *known = inhabited.items[i];
        check_size(checker, known);
        EACH (dependent, known->dependents) {
            if (!(*dependent)->pending)
                continue;
            (*dependent)->parts += known->parts;
            if (!--(*dependent)->pending)
                PUSH(arena, inhabited, *dependent);
        }
    }
    EACH (type, spec->types) {
        if (!((const Waiter *)map_get(&waiters, *type))->pending)
            continue;
        diag_error(checker->diags, (*type)->span, "ESS-TYPE-008",
                   "`%s` has no finite value: it needs a type that contains itself", (*type)->name);
        diag_hint(checker->diags, "break the cycle with `Optional`, `List` or `Map`");
    }
    return inhabited.count == spec->types.count;
}
