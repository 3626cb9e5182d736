/* Opens variables: gives each part that is read its cells, and asserts its type's constraints. */
#include <stdlib.h>
#include <string.h>

#include "model/conform.h"
#include "model/scalar.h"
#include "solve/lower.h"

/* Invariants below this depth are left to the evaluator, since a recursive type has no bottom. */
#define DEEPEST_INVARIANT 8
#define MOST_PREFERRED_ROOM 64
#define FEW_VARIANTS 8
#define DAY 86400

#define RELUCTANCE 1.0
#define RELUCTANCE_TO_CLOCK 2.0
#define RELUCTANCE_TO_VANISH 8.0

static Hash identity_key(const Value *value)
{
    return (Hash){.low = value->serial};
}

uint32_t identity_number(const Lowering *lowering, const Value *value)
{
    if (!value || value->origin != ORIGIN_MINTED)
        return 0;
    const uint32_t *number = map_get_hash(&lowering->identity_numbers, identity_key(value));
    return number ? *number : 0;
}

static Pool *pool_of(Lowering *lowering, const Type *type)
{
    EACH (pool, lowering->pools)
        if (pool->type == type)
            return pool;
    PUSH(lowering->arena, lowering->pools, (Pool){.type = type});
    return &lowering->pools.items[lowering->pools.count - 1];
}

void lowering_number_identities(Lowering *lowering)
{
    Map pooled = {0};
    EACH (minted, lowering->solver->minted) {
        uint32_t number = identity_number(lowering, minted->value);
        if (!number) {
            PUSH(lowering->arena, lowering->identities, minted->value);
            number = lowering->identities.count;
            map_put_hash(lowering->arena, &lowering->identity_numbers, identity_key(minted->value),
                         CLONE(lowering->arena, uint32_t, &number));
        }
        if (!minted->type)
            continue;
        Pool *pool = pool_of(lowering, type_required(minted->type));
        Hash key = {number, (uint64_t)(pool - lowering->pools.items)};
        if (!map_get_hash(&pooled, key))
            PUSH(lowering->arena, pool->numbers, number);
        map_put_hash(lowering->arena, &pooled, key, minted);
    }
}

static const Type *inner_layer(const Type *type)
{
    return type->kind == TYPE_OPTIONAL || type->kind == TYPE_NEWTYPE ? type->of : NULL;
}

/* Whether every value of `held` is one of `type`: it adds no constraint to a layer of `held`. */
static bool can_hold(const Type *type, const Type *held)
{
    for (; type; type = inner_layer(type)) {
        for (const Type *layer = held; layer; layer = inner_layer(layer))
            if (layer == type)
                return true;
        if (type->invariants.count || type->alphabet || type->prefix)
            return false;
    }
    return false;
}

static void add_runs(Lowering *lowering, Literals *choices, Cell *alias, Indexes numbers)
{
    Engine *engine = lowering->engine;
    for (uint32_t first = 0, last = 0; first < numbers.count; first = ++last) {
        while (last + 1 < numbers.count && numbers.items[last + 1] == numbers.items[last] + 1)
            last++;
        Literal from = index_atom(engine, alias, CMP_GE, numbers.items[first]);
        PUSH(lowering->arena, *choices,
             gate_and(engine, from, index_atom(engine, alias, CMP_LE, numbers.items[last])));
    }
}

static void open_alias(Lowering *lowering, Symbol *symbol)
{
    Engine *engine = lowering->engine;
    Literals choices = {0};
    EACH (pool, lowering->pools) {
        if (symbol->spelling != SPELL_INPUT || !can_hold(symbol->type, pool->type))
            continue;
        if (!symbol->alias)
            symbol->alias = index_cell(engine, identity_number(lowering, symbol->preferred),
                                       lowering->identities.count);
        add_runs(lowering, &choices, symbol->alias, pool->numbers);
    }
    if (!symbol->alias)
        return;
    Literal is_own = index_atom(engine, symbol->alias, CMP_LE, 0);
    PUSH(lowering->arena, choices, is_own);
    engine_require(engine, gate_any(engine, choices));
    symbol->minted = gate_and(engine, symbol->plain, negation(is_own));
    symbol->plain = gate_and(engine, symbol->plain, is_own);
    if (!identity_number(lowering, symbol->preferred))
        PUSH(lowering->arena, lowering->habits, is_own);
}

int64_t variant_index(Lowering *lowering, const Type *type, const Value *value)
{
    type = type_base(type);
    if (!value || value->kind != VALUE_TEXT || strlen(value->text) != value->length)
        return -1;
    Map *by_name = type->variants.count > FEW_VARIANTS ? map_get(&lowering->variants, type) : NULL;
    if (!by_name && type->variants.count > FEW_VARIANTS) {
        by_name = NEW(lowering->arena, Map);
        EACH (variant, type->variants)
            map_put_string(lowering->arena, by_name, variant->name, variant);
        map_put(lowering->arena, &lowering->variants, type, by_name);
    }
    const Variant *variant =
        by_name ? map_get_string(by_name, value->text) : type_variant(type, value->text);
    return variant ? variant - type->variants.items : -1;
}

Values *token_table(Lowering *lowering, const Type *type)
{
    Values *table = map_get(&lowering->tokens, type_base(type));
    if (!table) {
        table = NEW(lowering->arena, Values);
        map_put(lowering->arena, &lowering->tokens, type_base(type), table);
    }
    return table;
}

static uint32_t token_of(Lowering *lowering, const Type *type, const Value *value)
{
    Values *table = token_table(lowering, type);
    for (uint32_t i = 0; i < table->count; i++)
        if (value_equal(table->items[i], value))
            return i;
    PUSH(lowering->arena, *table, value);
    return table->count - 1;
}

/* A spelling implies its instant, and a whole map its count. */
static Literal token_atom(Lowering *lowering, Symbol *symbol, const Value *value)
{
    Engine *engine = lowering->engine;
    Literal is = index_atom(engine, symbol->token, CMP_EQ, token_of(lowering, symbol->type, value));
    Number implied = number_of(value->kind == VALUE_OBJECT ? value->object.count : 0);
    if (symbol->family == FAMILY_MAP ||
        (symbol->family == FAMILY_INSTANT && timestamp_seconds(value, &implied)))
        engine_require(
            engine,
            gate_implies(engine, is, number_atom(engine, symbol->cell, NULL, CMP_EQ, implied)));
    return is;
}

Cell *token_cell(Lowering *lowering, Symbol *symbol)
{
    if (symbol->token)
        return symbol->token;
    uint32_t preferred = symbol->value ? token_of(lowering, symbol->type, symbol->value) : 0;
    symbol->token = index_cell(lowering->engine, preferred, INT32_MAX);
    if (symbol->value)
        token_atom(lowering, symbol, symbol->value);
    return symbol->token;
}

Literal token_is(Lowering *lowering, Symbol *symbol, const Value *value)
{
    token_cell(lowering, symbol);
    return token_atom(lowering, symbol, value);
}

static void open_boolean(Lowering *lowering, Symbol *symbol)
{
    Engine *engine = lowering->engine;
    symbol->family = FAMILY_BOOLEAN;
    symbol->flag = flag_new(engine, value_equal(symbol->value, value_bool(true)), RELUCTANCE);
    Cases cases = {0};
    cases_add(lowering, &cases, gate_and(engine, symbol->present, symbol->flag),
              symbol_constant(lowering, symbol->type, value_bool(true)));
    cases_add(lowering, &cases, gate_and(engine, symbol->present, negation(symbol->flag)),
              symbol_constant(lowering, symbol->type, value_bool(false)));
    if (!is_always(symbol->present))
        cases_add(lowering, &cases, negation(symbol->present),
                  symbol_constant(lowering, symbol->type, NULL));
    symbol->view = symbol_cases(lowering, symbol->type, cases);
}

static void open_number(Lowering *lowering, Symbol *symbol, bool is_integer)
{
    static const Limit lowest = {.value = {.units = -(Wide)INT64_MIN}};
    static const Limit highest = {.value = {.units = INT64_MAX}};
    const Value *basis = symbol->value;
    Number start = basis && basis->kind == VALUE_NUMBER ? basis->number : number_of(1);
    symbol->family = FAMILY_NUMBER;
    symbol->cell = is_integer ? number_cell(lowering->engine, CELL_INTEGER,
                                            number_round(start, 0, ROUND_DOWN), &lowest, &highest)
                              : number_cell(lowering->engine, CELL_DENSE, start, NULL, NULL);
}

/* An offset in the spelling can take an instant a day beyond the years that UTC can write. */
static Cell *instant_cell(Lowering *lowering, const Value *start)
{
    static const Limit earliest = {.value = {.units = DAY - FIRST_INSTANT}};
    static const Limit latest = {.value = {.units = END_OF_INSTANTS + DAY}};
    Number seconds;
    if (!timestamp_seconds(start, &seconds))
        seconds = number_of(0);
    return number_cell(lowering->engine, CELL_DENSE, seconds, &earliest, &latest);
}

/* A suite can write an offset of whole seconds, up to two centuries. */
static Cell *clock_cell(Lowering *lowering, const Value *start)
{
    enum { DAYS_IN_REACH = 200 * 365 };
    static const Limit earliest = {.value = {.units = (Wide)DAYS_IN_REACH * DAY - SYNTHESIS_NOW}};
    static const Limit latest = {.value = {.units = (Wide)DAYS_IN_REACH * DAY + SYNTHESIS_NOW}};
    Number seconds;
    if (!timestamp_seconds(start, &seconds))
        seconds = number_of(SYNTHESIS_NOW);
    return number_cell(lowering->engine, CELL_INTEGER, seconds, &earliest, &latest);
}

static void open_instant(Lowering *lowering, Symbol *symbol)
{
    const Solver *solver = lowering->solver;
    symbol->family = FAMILY_INSTANT;
    symbol->cell = instant_cell(lowering, symbol->value);
    bool is_clock = symbol->preferred && symbol->preferred->origin == ORIGIN_CLOCK;
    if (symbol->depth || symbol->spelling != SPELL_INPUT ||
        !(is_clock || (solver->has_clock && solver->clock != CLOCK_ANY)))
        return;
    symbol->flag = flag_new(lowering->engine, is_clock, RELUCTANCE_TO_CLOCK);
    Symbol *clock = CLONE(lowering->arena, Symbol, symbol);
    clock->is_clock = true;
    clock->cell = clock_cell(lowering, is_clock ? symbol->preferred : NULL);
    symbol->clock = clock;
    Cases cases = {0};
    cases_add(lowering, &cases, negation(symbol->flag), symbol);
    cases_add(lowering, &cases, symbol->flag, clock);
    symbol->view = symbol_cases(lowering, symbol->type, cases);
}

static void open_text(Lowering *lowering, Symbol *symbol, TypeKind form)
{
    Engine *engine = lowering->engine;
    const char *alphabet = NULL;
    for (const Type *layer = symbol->type; layer; layer = inner_layer(layer))
        alphabet = alphabet_common(lowering->arena, alphabet, layer->alphabet);
    const Value *basis = symbol->value;
    Slice start = {"", 0};
    if (basis && basis->kind == VALUE_TEXT)
        start = (Slice){basis->text, basis->length};
    symbol->family = FAMILY_TEXT;
    symbol->cell = text_cell(engine, start, form, alphabet);
    for (const Type *layer = symbol->type; layer; layer = inner_layer(layer)) {
        if (!layer->prefix)
            continue;
        Literal starts = text_atom(engine, (TextCheck){.relation = TEXTS_START},
                                   (TextSide){.cell = symbol->cell},
                                   (TextSide){.text = {layer->prefix, strlen(layer->prefix)}});
        engine_require(engine, gate_implies(engine, symbol->present, starts));
    }
}

static uint32_t size_of(const Value *collection)
{
    if (collection && collection->kind == VALUE_LIST)
        return collection->list.count;
    return collection && collection->kind == VALUE_OBJECT ? collection->object.count : 0;
}

static void open_collection(Lowering *lowering, Symbol *symbol, const Type *base)
{
    uint32_t size = size_of(symbol->value);
    bool has_two_keys = base->kind == TYPE_MAP && type_base(base->key)->kind == TYPE_BOOLEAN;
    symbol->family = base->kind == TYPE_MAP ? FAMILY_MAP : FAMILY_LIST;
    symbol->cell = index_cell(lowering->engine, size, has_two_keys ? 2 : INT64_MAX);
    size = size < MOST_PREFERRED_ROOM ? size : MOST_PREFERRED_ROOM;
    symbol->occupancy.room = size > lowering->room ? size : lowering->room;
    PUSH(lowering->arena, lowering->lists, symbol);
}

static void open_cells(Lowering *lowering, Symbol *symbol)
{
    const Type *base = type_base(symbol->type);
    switch (base->kind) {
    case TYPE_BOOLEAN:
        open_boolean(lowering, symbol);
        return;
    case TYPE_INTEGER:
    case TYPE_DECIMAL:
    case TYPE_BINARY64:
        open_number(lowering, symbol, base->kind == TYPE_INTEGER);
        return;
    case TYPE_TIMESTAMP:
        open_instant(lowering, symbol);
        return;
    case TYPE_STRING:
    case TYPE_DURATION:
    case TYPE_UUID:
    case TYPE_BYTES:
        open_text(lowering, symbol, base->kind);
        return;
    case TYPE_ENUM:
        symbol->family = FAMILY_ENUM;
        symbol->cell = index_cell(lowering->engine, variant_index(lowering, base, symbol->value),
                                  (Wide)base->variants.count - 1);
        return;
    case TYPE_LIST:
    case TYPE_MAP:
        open_collection(lowering, symbol, base);
        return;
    case TYPE_STRUCT:
        symbol->family = FAMILY_STRUCT;
        return;
    case TYPE_JSON:
    case TYPE_UNION:
        symbol->family = FAMILY_TOKEN;
        return;
    case TYPE_OPTIONAL:
    case TYPE_NEWTYPE:
        break;
    }
    abort();
}

static void require_invariants(Lowering *lowering, Symbol *symbol)
{
    Engine *engine = lowering->engine;
    for (const Type *layer = symbol->type; layer; layer = inner_layer(layer)) {
        EACH (invariant, layer->invariants) {
            Literal applies = gate_and(engine, symbol->present, symbol->plain);
            Literal holds = lower_invariant(lowering, *invariant, symbol->view);
            engine_require(engine, gate_implies(engine, applies, holds));
        }
    }
}

/* The caller has set the type, the spelling, the depth, the preferred value, and `present` and
 * `plain` as the enclosing value leaves them. */
static void open_symbol(Lowering *lowering, Symbol *symbol, const char *label, uint32_t n)
{
    const Value *preferred = symbol->preferred;
    symbol->view = symbol;
    symbol->value = preferred;
    if (value_is_absent(preferred) || preferred->origin != ORIGIN_KNOWN)
        symbol->value = solver_sample(lowering->solver, type_required(symbol->type), label, n);
    if (type_is_optional(symbol->type)) {
        bool is_given = preferred ? preferred->kind != VALUE_NULL : symbol->value != NULL;
        symbol->given =
            flag_new(lowering->engine, is_given, is_given ? RELUCTANCE_TO_VANISH : RELUCTANCE);
        symbol->present = gate_and(lowering->engine, symbol->present, symbol->given);
        if (is_given)
            PUSH(lowering->arena, lowering->habits, symbol->given);
    }
    open_alias(lowering, symbol);
    open_cells(lowering, symbol);
    if (symbol->depth < DEEPEST_INVARIANT)
        require_invariants(lowering, symbol);
    if (!symbol->value)
        variable_open_unfit(lowering, symbol);
}

Symbol *variable_open(Lowering *lowering, const Type *type, const Value *preferred,
                      Spelling spelling)
{
    Symbol *symbol = symbol_new(lowering, SYMBOL_FREE, type);
    symbol->preferred = preferred;
    symbol->spelling = spelling;
    open_symbol(lowering, symbol, "text", 0);
    return symbol;
}

const Value *preferred_part(const Symbol *whole, uint32_t index)
{
    const Value *basis = whole->value;
    if (whole->family == FAMILY_STRUCT) {
        const Field *field = &type_base(whole->type)->fields.items[index];
        const Value *member = value_member(basis, field->name);
        return member || !basis || !type_is_optional(field->type) ? member : value_null();
    }
    if (index >= size_of(basis))
        return NULL;
    return basis->kind == VALUE_LIST ? basis->list.items[index] : basis->object.items[index].value;
}

static Symbol *part_new(Lowering *lowering, const Symbol *whole, const Type *type, Literal exists)
{
    Symbol *part = symbol_new(lowering, SYMBOL_FREE, type);
    part->spelling = whole->spelling;
    part->depth = whole->depth + 1;
    part->plain = whole->plain;
    part->present = gate_and(lowering->engine, whole->present, exists);
    return part;
}

Symbol *variable_part(Lowering *lowering, Symbol *whole, uint32_t index)
{
    while (whole->parts.count <= index)
        PUSH(lowering->arena, whole->parts, NULL);
    if (whole->parts.items[index])
        return whole->parts.items[index];
    const Type *base = type_base(whole->type);
    const Field *field = whole->family == FAMILY_STRUCT ? &base->fields.items[index] : NULL;
    Literal exists = field ? ALWAYS : index_atom(lowering->engine, whole->cell, CMP_GT, index);
    Symbol *part = part_new(lowering, whole, field ? field->type : base->of, exists);
    whole->parts.items[index] = part;
    part->preferred = preferred_part(whole, index);
    part->whole = field && !type_is_optional(field->type) ? whole : NULL;
    part->step = step_of(SEGMENT_MEMBER, index);
    open_symbol(lowering, part, field ? field->name : "item", field ? 0 : index);
    return part;
}

Case variable_tail(Lowering *lowering, const Symbol *list)
{
    Literal exists = index_atom(lowering->engine, list->cell, CMP_GT, list->occupancy.room);
    Symbol *element = part_new(lowering, list, type_base(list->type)->of, exists);
    open_symbol(lowering, element, "item", 0);
    return (Case){exists, element->view};
}

void variable_open_unfit(Lowering *lowering, Symbol *symbol)
{
    const Type *base = type_base(symbol->type);
    uint32_t count = symbol->family == FAMILY_STRUCT ? base->fields.count : symbol->occupancy.room;
    for (uint32_t i = 0; i < count && symbol->depth < DEEPEST_INVARIANT; i++) {
        const Value *preferred = preferred_part(symbol, i);
        const Type *type = symbol->family == FAMILY_STRUCT ? base->fields.items[i].type : base->of;
        if (preferred ? value_misfit(lowering->arena, type, preferred) != NULL
                      : !type_is_optional(type) && symbol->family == FAMILY_STRUCT)
            variable_open_unfit(lowering, variable_part(lowering, symbol, i));
    }
}
