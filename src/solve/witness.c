/* Reads values off the engine's solution. A part that has not moved keeps its preferred pointer. */
#include <stdlib.h>
#include <string.h>

#include "model/conform.h"
#include "model/scalar.h"
#include "solve/lower.h"
#include "solve/wording.h"

#define LONGEST_LIST (1 << 20)
#define SPARE_SAMPLES 8

static bool flag_value(Literal flag)
{
    return !flag.node || flag.node->left->kept.truth;
}

static Wide index_value(const Cell *cell)
{
    return cell->kept.number.units;
}

static bool is_in(Values values, const Value *value)
{
    EACH (known, values)
        if (value_equal(*known, value))
            return true;
    return false;
}

/* A token past the table stands for a value that is not in it, and adds that value to it. */
static const Value *token_value(Lowering *lowering, const Symbol *symbol)
{
    Values *table = token_table(lowering, symbol->type);
    for (uint32_t n = 0; table->count <= index_value(symbol->token); n++) {
        const Value *sample =
            solver_sample(lowering->solver, type_required(symbol->type), "other", n);
        if (!sample || n > 2 * table->count + SPARE_SAMPLES)
            return NULL;
        if (!is_in(*table, sample))
            PUSH(lowering->arena, *table, sample);
    }
    return table->items[index_value(symbol->token)];
}

static const Value *instant_value(Arena *arena, const Cell *cell, const Value *start)
{
    Number seconds;
    if (timestamp_seconds(start, &seconds) && number_compare(seconds, cell->kept.number) == 0)
        return start;
    return timestamp_value(arena, cell->kept.number);
}

/* The same instant as a spelling in UTC, in a form that the table does not list. */
static const Value *respelt(Arena *arena, Values taken, const Value *instant)
{
    if (!instant || !is_in(taken, instant) || instant->text[instant->length - 1] != 'Z')
        return instant;
    return value_text(arena,
                      arena_format(arena, "%.*s+00:00", (int)instant->length - 1, instant->text));
}

static const Value *timestamp_witness(Lowering *lowering, const Symbol *symbol)
{
    Arena *arena = lowering->solver->arena;
    if (symbol->clock && flag_value(symbol->flag)) {
        const Value *instant = instant_value(arena, symbol->clock->cell, symbol->preferred);
        if (!instant || instant->origin == ORIGIN_CLOCK)
            return instant;
        return value_with_origin(arena, instant, ORIGIN_CLOCK, 0);
    }
    const Value *instant = instant_value(arena, symbol->cell, symbol->value);
    if (!symbol->token)
        return instant;
    Values spellings = *token_table(lowering, symbol->type);
    Number seconds;
    if (index_value(symbol->token) < spellings.count &&
        timestamp_seconds(spellings.items[index_value(symbol->token)], &seconds) &&
        number_compare(seconds, symbol->cell->kept.number) == 0)
        return spellings.items[index_value(symbol->token)];
    return respelt(arena, spellings, instant);
}

static const Value *scalar_witness(Lowering *lowering, const Symbol *symbol)
{
    Arena *arena = lowering->solver->arena;
    const Value *start = symbol->value;
    Content kept = symbol->cell->kept;
    if (symbol->family == FAMILY_NUMBER)
        return start && start->kind == VALUE_NUMBER &&
                       number_compare(start->number, kept.number) == 0
                   ? start
                   : value_number(arena, kept.number);
    if (symbol->family == FAMILY_ENUM)
        return variant_index(lowering, symbol->type, start) == kept.number.units
                   ? start
                   : type_base(symbol->type)->variants.items[kept.number.units].value;
    if (start && start->kind == VALUE_TEXT &&
        slice_equal(kept.text, (Slice){start->text, start->length}))
        return start;
    return value_text_span(arena, arena_substring(arena, kept.text.bytes, kept.text.length),
                           kept.text.length);
}

static Symbol *opened_part(const Symbol *whole, uint32_t index)
{
    return index < whole->parts.count ? whole->parts.items[index] : NULL;
}

static const Value *struct_witness(Lowering *lowering, const Symbol *symbol)
{
    Arena *arena = lowering->solver->arena;
    Fields fields = type_base(symbol->type)->fields;
    Members members = {0};
    bool has_moved = !symbol->value;
    for (uint32_t i = 0; i < fields.count; i++) {
        const Value *preferred = preferred_part(symbol, i);
        Symbol *part = opened_part(symbol, i);
        const Value *value = part ? witness_value(lowering, part) : preferred;
        has_moved |= value != preferred;
        if (!value_is_absent(value))
            PUSH(arena, members, (Member){fields.items[i].name, value});
    }
    return has_moved ? value_object(arena, members) : symbol->value;
}

/* Elements that no quantifier saw repeat the last that one did. */
static const Value *element_witness(Lowering *lowering, const Symbol *list, Values earlier)
{
    Symbol *part = opened_part(list, earlier.count);
    if (part)
        return witness_value(lowering, part);
    if (list->occupancy.is_quantified && earlier.count)
        return earlier.items[list->occupancy.room - 1];
    const Value *preferred = preferred_part(list, earlier.count);
    return preferred
               ? preferred
               : solver_sample(lowering->solver, type_base(list->type)->of, "item", earlier.count);
}

static Name key_name(Arena *arena, const Value *key)
{
    Text text = {.arena = arena};
    if (key->kind == VALUE_NUMBER)
        number_print(&text, key->number);
    else if (key->kind == VALUE_BOOL)
        text_add(&text, key->truth ? "true" : "false");
    else
        text_add(&text, key->text);
    return name_intern(text_string(&text));
}

static const Value *map_of(Lowering *lowering, const Symbol *symbol, Values values)
{
    Arena *arena = lowering->solver->arena;
    const Value *start = symbol->value;
    Members entries = {0};
    Map taken = {0};
    for (uint32_t n = 0; entries.count < values.count; n++) {
        bool is_kept = start && start->kind == VALUE_OBJECT && n < start->object.count;
        const Value *sample =
            is_kept ? NULL : value_sample(lowering->arena, type_base(symbol->type)->key, "key", n);
        if (!is_kept && (!sample || n > 2 * values.count + SPARE_SAMPLES))
            return NULL;
        Name key = is_kept ? start->object.items[n].name : key_name(lowering->arena, sample);
        if (!map_get(&taken, key))
            PUSH(arena, entries, (Member){key, values.items[entries.count]});
        map_put(lowering->arena, &taken, key, key);
    }
    return value_object(arena, entries);
}

static const Value *collection_witness(Lowering *lowering, const Symbol *symbol)
{
    Arena *arena = lowering->solver->arena;
    Wide count = index_value(symbol->cell);
    if (count > LONGEST_LIST)
        return NULL;
    Values values = {0};
    bool has_moved = !symbol->value || count != symbol->cell->preferred.number.units;
    while (values.count < count) {
        const Value *value = element_witness(lowering, symbol, values);
        if (!value)
            return NULL;
        has_moved |= value != preferred_part(symbol, values.count);
        PUSH(arena, values, value);
    }
    if (!has_moved)
        return symbol->value;
    return symbol->family == FAMILY_LIST ? value_list(arena, values)
                                         : map_of(lowering, symbol, values);
}

/* A map's token and its entries are chosen apart. A listed token names the whole value; a fresh one
 * only asks for a value that is not listed. */
static const Value *map_witness(Lowering *lowering, const Symbol *symbol)
{
    const Value *value = collection_witness(lowering, symbol);
    if (!symbol->token)
        return value;
    Values listed = *token_table(lowering, symbol->type);
    if (index_value(symbol->token) >= listed.count && value && !is_in(listed, value))
        return value;
    return token_value(lowering, symbol);
}

const Value *witness_value(Lowering *lowering, Symbol *symbol)
{
    const Value *preferred = symbol->preferred;
    if (!flag_value(symbol->given))
        return preferred && preferred->kind == VALUE_NULL ? preferred : value_null();
    Wide alias = symbol->alias ? index_value(symbol->alias) : 0;
    if (alias)
        return alias == identity_number(lowering, preferred)
                   ? preferred
                   : lowering->identities.items[alias - 1];
    switch (symbol->family) {
    case FAMILY_BOOLEAN: {
        const Value *truth = value_bool(flag_value(symbol->flag));
        return value_equal(truth, symbol->value) ? symbol->value : truth;
    }
    case FAMILY_NUMBER:
    case FAMILY_ENUM:
    case FAMILY_TEXT:
        return scalar_witness(lowering, symbol);
    case FAMILY_INSTANT:
        return timestamp_witness(lowering, symbol);
    case FAMILY_STRUCT:
        return struct_witness(lowering, symbol);
    case FAMILY_LIST:
        return collection_witness(lowering, symbol);
    case FAMILY_MAP:
        return map_witness(lowering, symbol);
    case FAMILY_TOKEN:
        return symbol->token ? token_value(lowering, symbol) : symbol->value;
    }
    abort();
}
