#include "check/checker.h"

void check_type_shape(Checker *checker, const Type *type)
{
    if ((type->kind == TYPE_ENUM || type->kind == TYPE_UNION) && !type->variants.count &&
        !type->state_of)
        diag_error(checker->diags, type->span, "ESS-TYPE-007", "`%s` has no variants", type->name);
}

/* A type that waits for `pending` more of its parts to be shown inhabited. */
typedef struct Waiter {
    uint32_t pending;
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

bool check_inhabitation(Checker *checker)
{
    Arena *arena = checker->scratch;
    const Spec *spec = checker->model->spec;
    Map waiters = {0};
    EACH (type, spec->types)
        map_put(arena, &waiters, *type, NEW(arena, Waiter));
    Waiters inhabited = {0};
    EACH (type, spec->types) {
        link_parts(arena, &waiters, *type);
        Waiter *waiter = map_get(&waiters, *type);
        if (!waiter->pending)
            PUSH(arena, inhabited, waiter);
    }
    for (uint32_t i = 0; i < inhabited.count; i++) {
        const Waiter *known = inhabited.items[i];
        EACH (dependent, known->dependents)
            if ((*dependent)->pending && !--(*dependent)->pending)
                PUSH(arena, inhabited, *dependent);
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
