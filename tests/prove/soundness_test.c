/* No false proof: over small domains, every request to every reachable store is answered alike by
 * the original and by each mutant that is proved equivalent. This shares nothing with the prover.
 */
#include "support/unit.h"

#include "interp/interp.h"
#include "model/conform.h"
#include "prove/prove.h"
#include "support/generated.h"
#include "support/spec.h"

/* The guards of the small specifications compare with 0, 1 and 2. */
enum { LEAST_INTEGER = -1, GREATEST_INTEGER = 3, PAIR_STORE_LIMIT = 60, COUNTER_LIMIT = 5 };

typedef LIST(World) Worlds;

typedef struct Universe {
    Arena *arena;
    Arena *scratch;
    Model original;
    Worlds worlds;
    Map seen;
    uint32_t pair_count;
} Universe;

static Values domain_of(Arena *arena, const Field *field, World world)
{
    const Type *base = type_base(field->type);
    Values values = {0};
    if (type_is_optional(field->type))
        PUSH(arena, values, value_null());
    if (field->type->kind == TYPE_NEWTYPE && field->type->identity_of.count) {
        EACH (row, world.store.rows)
            PUSH(arena, values, (*row)->slots[SLOT_IDENTITY]);
        PUSH(arena, values, value_sample(arena, field->type, "fresh", 500 + world.births));
    } else if (base->kind == TYPE_INTEGER) {
        for (int integer = LEAST_INTEGER; integer <= GREATEST_INTEGER; integer++)
            PUSH(arena, values, value_integer(arena, integer));
    } else if (base->kind == TYPE_BOOLEAN) {
        PUSH(arena, values, value_bool(false));
        PUSH(arena, values, value_bool(true));
    } else {
        assert_int_equal(base->kind, TYPE_ENUM);
        EACH (variant, base->variants)
            PUSH(arena, values, variant->value);
    }
    return values;
}

static Values every_record(Arena *arena, Fields fields, World world)
{
    Values records = {0};
    PUSH(arena, records, value_object(arena, (Members){0}));
    EACH (field, fields) {
        Values longer = {0};
        Values domain = domain_of(arena, field, world);
        EACH (record, records)
            EACH (value, domain) {
                Members members = (*record)->object;
                UNSHARE(arena, members);
                PUSH(arena, members, (Member){field->name, *value});
                PUSH(arena, longer, value_object(arena, members));
            }
        records = longer;
    }
    return records;
}

typedef LIST(Request) Requests;

static Requests every_request(Arena *arena, const Command *command, World world)
{
    Requests requests = {0};
    Values inputs = every_record(arena, command->input, world);
    EACH (input, inputs) {
        PUSH(arena, requests, (Request){.command = command, .input = *input});
        EACH (outcome, command->outcomes)
            if ((*outcome)->selector == SELECTOR_EXTERNAL)
                PUSH(arena, requests,
                     (Request){.command = command, .input = *input, .forced = *outcome});
    }
    return requests;
}

/* Every store of one row is kept, and the first few of two. */
static void add_world(Universe *universe, World world)
{
    Hash key = {0};
    EACH (row, world.store.rows)
        for (uint32_t slot = SLOT_STATE; slot < (*row)->entity->slots.count; slot++) {
            const Value *value = (*row)->slots[slot];
            if (value && value->kind == VALUE_NUMBER && value->number.units > COUNTER_LIMIT)
                return;
            hash_word(&key, value != NULL);
            value_hash(&key, value ? value : value_null());
        }
    uint32_t rows = world.store.rows.count;
    if (rows > 2 || map_get_hash(&universe->seen, key) ||
        (rows == 2 && universe->pair_count++ >= PAIR_STORE_LIMIT))
        return;
    UNSHARE(universe->arena, world.store.rows);
    EACH (row, world.store.rows) {
        Row *copy = row_copy(universe->arena, *row);
        for (uint32_t slot = 0; slot < copy->entity->slots.count; slot++)
            copy->slots[slot] =
                copy->slots[slot] ? value_deep_copy(universe->arena, copy->slots[slot]) : NULL;
        *row = copy;
    }
    map_put_hash(universe->arena, &universe->seen, key, universe);
    PUSH(universe->arena, universe->worlds, world);
}

static void explore(Universe *universe)
{
    Interp interp = {universe->scratch, &universe->original, CHOICES_USUAL};
    add_world(universe, (World){0});
    for (uint32_t next = 0; next < universe->worlds.count; next++)
        EACH (command, universe->original.spec->commands) {
            World world = universe->worlds.items[next];
            arena_reset(universe->scratch);
            Requests requests = every_request(universe->scratch, *command, world);
            EACH (request, requests) {
                Answer answer;
                interp_execute(&interp, world, request, &answer);
                add_world(universe, answer.world);
            }
        }
}

static bool answers_alike(const Answer *left, const Answer *right)
{
    if (left->kind != right->kind || left->error != right->error ||
        !value_equal(left->error_fields, right->error_fields) ||
        !left->broken_invariant != !right->broken_invariant ||
        left->events.count != right->events.count ||
        !store_equal(left->world.store, right->world.store))
        return false;
    for (uint32_t i = 0; i < left->events.count; i++)
        if (left->events.items[i].event != right->events.items[i].event ||
            !value_equal(left->events.items[i].payload, right->events.items[i].payload))
            return false;
    return true;
}

static bool command_agrees(const Interp *original, const Interp *mutant, World world,
                           const Command *command)
{
    Requests requests = every_request(original->arena, command, world);
    EACH (request, requests) {
        Answer left;
        Answer right;
        interp_execute(original, world, request, &left);
        interp_execute(mutant, world, request, &right);
        if (!answers_alike(&left, &right))
            return false;
    }
    return true;
}

static bool view_agrees(const Interp *original, const Interp *mutant, World world, const View *view)
{
    Values records = every_record(original->arena, view->params, world);
    EACH (params, records) {
        ViewAnswer left;
        ViewAnswer right;
        interp_query(original, world, view, *params, NULL, NULL, &left);
        interp_query(mutant, world, view, *params, NULL, NULL, &right);
        if (left.is_determined != right.is_determined || left.rows.count != right.rows.count)
            return false;
        for (uint32_t i = 0; i < left.rows.count; i++)
            if (!value_equal(left.rows.items[i].value, right.rows.items[i].value))
                return false;
    }
    return true;
}

static bool agrees_everywhere(const Universe *universe, const Site *site)
{
    const Spec *spec = universe->original.spec;
    Model model = {spec, site->patch, NULL};
    Interp original = {universe->scratch, &universe->original, CHOICES_USUAL};
    Interp mutant = {universe->scratch, &model, CHOICES_USUAL};
    EACH (world, universe->worlds) {
        arena_reset(universe->scratch);
        if (site->view && !view_agrees(&original, &mutant, *world, site->view))
            return false;
        EACH (command, spec->commands)
            if ((site->transition || *command == site->command) &&
                !command_agrees(&original, &mutant, *world, *command))
                return false;
    }
    return true;
}

/* A dead guard's proof claims only that nothing satisfies the guard. */
static bool guard_is_dead(const Universe *universe, const Site *site)
{
    Model model = {universe->original.spec, site->patch, NULL};
    Interp mutant = {universe->scratch, &model, CHOICES_USUAL};
    EACH (world, universe->worlds) {
        arena_reset(universe->scratch);
        Requests requests = every_request(universe->scratch, site->command, *world);
        EACH (request, requests)
            if (interp_guard(&mutant, *world, request, site->outcome) == TRUTH_TRUE)
                return false;
    }
    return true;
}

static unsigned count_false_proofs(Universe *universe, const char *path, unsigned *proofs)
{
    Arena *arena = universe->arena;
    const Spec *spec = universe->original.spec;
    const Prover *prover = prover_new(arena, spec);
    MutationClasses classes = {0};
    for (size_t i = 0; i < mutation_class_count(); i++)
        PUSH(arena, classes, mutation_class_at(i));
    Sites sites = mutate_sites(arena, spec, classes, 1);
    unsigned wrong = 0;
    EACH (site, sites) {
        if ((*site)->kind != SITE_MUTANT || mutant_refusal(arena, spec, *site))
            continue;
        Proof proof = prove_equivalent(arena, prover, *site);
        if (!proof.kind)
            continue;
        if (universe->worlds.count == 0)
            explore(universe);
        ++*proofs;
        if (string_equal(proof.kind, "dead-guard") ? guard_is_dead(universe, *site)
                                                   : agrees_everywhere(universe, *site))
            continue;
        print_error("%s: %s has the false proof %s\n", path, (*site)->id, proof.kind);
        wrong++;
    }
    return wrong;
}

static void no_proof_is_false(void **state)
{
    Strings paths = generated_specs(*state, "small");
    unsigned wrong = 0;
    unsigned proofs = 0;
    EACH (path, paths) {
        Arena arena = {0};
        Arena scratch = {0};
        Universe universe = {
            &arena, &scratch, {.spec = spec_from_path(&arena, *path)}, .pair_count = 0};
        wrong += count_false_proofs(&universe, *path, &proofs);
        arena_free(&scratch);
        arena_free(&arena);
    }
    print_message("%u proofs in %u specifications\n", proofs, paths.count);
    assert_true(proofs > paths.count / 2);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(no_proof_is_false)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
