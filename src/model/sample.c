/* Builds sample values from the outside in, each part under the invariants that surround it. */
#include <stdlib.h>
#include <string.h>

#include "model/conform.h"
#include "model/demands.h"
#include "model/scalar.h"

enum {
    DEPTH_LIMIT = 64,
    FULL_DEPTH = 8, /* below it, a value is as small as its type allows */
    NODE_BUDGET = 1 << 20,
    SIZE_LIMIT = 1 << 20,
    ATTEMPTS = 24,
    ATTEMPT_STRIDE = 1009,
    ROOMY_RANGE = 100,
    FINEST_PLACES = 12,
    DAY = 86400,
    DAYS_IN_2020 = 366,
    START_OF_2020 = 1577836800,
};

typedef struct Nesting {
    const Type *type;
    const struct Nesting *outer;
} Nesting;

typedef struct Sampler {
    Arena *arena;
    const char *label;
    uint32_t attempt;
    uint32_t budget;
    bool met_invariant;
    Name trail[DEPTH_LIMIT + 1];
} Sampler;

/* Where a part stands, and what its newtypes ask of it. */
typedef struct Site {
    const Frame *frames;
    const Nesting *nesting;
    uint32_t depth;
    uint32_t n;
    bool is_minimal;
    const char *alphabet;
    const char *prefix;
} Site;

static const Value *build(Sampler *sampler, const Type *type, Site site);

static Site step_into(Sampler *sampler, Site site, Name member)
{
    sampler->trail[site.depth++] = member;
    site.alphabet = site.prefix = NULL;
    site.is_minimal = site.is_minimal || site.depth > FULL_DEPTH;
    return site;
}

static const char *label_at(const Sampler *sampler, Site site)
{
    if (!site.depth)
        return sampler->label;
    Text label = {.arena = sampler->arena};
    text_add(&label, sampler->label);
    for (uint32_t i = 0; i < site.depth; i++) {
        if (sampler->trail[i]) {
            text_add(&label, label.length ? "." : "");
            text_add(&label, sampler->trail[i]);
        }
    }
    return text_string(&label);
}

/* The innermost multiple of 10^-places that the bound admits, in those units. */
static bool bound_units(Bound bound, unsigned places, int inward, Wide *units)
{
    Wide factor = 1;
    for (unsigned i = 0; i < places; i++)
        factor *= 10;
    Number scaled;
    if (!bound.is_set || !number_multiply(bound.at, number_of(factor), &scaled))
        return false;
    Number whole = number_round(scaled, 0, ROUND_DOWN);
    int order = number_compare(whole, scaled) * inward;
    Wide far = (Wide)1 << 100;
    if (whole.units > far || whole.units < -far)
        return false;
    *units = whole.units + (order < 0 || (order == 0 && bound.is_strict) ? inward : 0);
    return true;
}

/* The n-th of the steps from `first` upwards; past the range's top it goes on from its foot. */
static Number pick_number(Range range, unsigned finest, Wide first, uint32_t n)
{
    Wide low = 0;
    Wide high = 0;
    unsigned places = 0;
    bool has_low = bound_units(range.low, 0, 1, &low);
    bool has_high = bound_units(range.high, 0, -1, &high);
    while (has_low && has_high && high - low < ROOMY_RANGE && places < finest) {
        places++;
        bound_units(range.low, places, 1, &low);
        bound_units(range.high, places, -1, &high);
    }
    if (has_low && (first < low || (has_high && first > high)))
        first = low;
    Wide units = first + n;
    if (has_low && has_high && low <= high) {
        Wide capacity = high - low + 1;
        units = low + (first - low + sample_place(n, capacity)) % capacity;
    } else if (has_high && units > high) {
        units = high - n;
    }
    return number_scaled(units, places);
}

static bool range_admits(Range range, Wide whole)
{
    Wide limit;
    return !(bound_units(range.low, 0, 1, &limit) && whole < limit) &&
           !(bound_units(range.high, 0, -1, &limit) && whole > limit);
}

static const Value *build_timestamp(Arena *arena, Range range, uint32_t n)
{
    uint32_t days = n < DAYS_IN_2020 ? n : DAYS_IN_2020 - 1;
    Wide seconds = START_OF_2020 + (Wide)days * DAY + (n - days);
    if (range_admits(range, seconds))
        return timestamp_value(arena, number_of(seconds));
    return timestamp_value(arena, pick_number(range, 0, START_OF_2020, n));
}

static const Value *build_uuid(Arena *arena, const char *label, uint32_t n)
{
    /* The head is never zero, which is what the interpreter mints. */
    Hash hash = {0};
    hash_string(&hash, label);
    return uuid_value(arena, (uint32_t)hash.low | 0x10000000U, (uint64_t)n + 1);
}

static const Value *build_bytes(Arena *arena, uint32_t n)
{
    unsigned char bytes[] = {(unsigned char)(n >> 24), (unsigned char)(n >> 16),
                             (unsigned char)(n >> 8), (unsigned char)n};
    size_t skipped = n <= UINT8_MAX ? 3 : 0;
    return base64_value(arena, bytes + skipped, sizeof bytes - skipped, BASE64_PADDED);
}

static size_t size_bound(Bound bound, int inward, size_t otherwise)
{
    Wide size;
    if (!bound_units(bound, 0, inward, &size))
        return otherwise;
    if (size < 0)
        return 0;
    return size > SIZE_LIMIT ? SIZE_LIMIT : (size_t)size;
}

static const Value *build_string(const Sampler *sampler, Site site, Demands *demands)
{
    demands_extend(&demands->prefix, site.prefix);
    return sample_text(sampler->arena, demands, site.alphabet, size_bound(demands->count.low, 1, 0),
                       size_bound(demands->count.high, -1, SIZE_LIMIT), label_at(sampler, site),
                       site.n);
}

static bool is_excluded(const Demands *demands, const Value *value)
{
    EACH (excluded, demands->excluded)
        if (value_equal(*excluded, value))
            return true;
    return false;
}

static const Value *pick_listed(Arena *arena, const Demands *demands, Values listed, uint32_t n)
{
    Values allowed = {0};
    EACH (value, listed)
        if (!is_excluded(demands, *value))
            PUSH(arena, allowed, *value);
    return allowed.count ? allowed.items[n % allowed.count] : NULL;
}

static const Value *build_enum(Arena *arena, const Type *type, const Demands *demands, uint32_t n)
{
    if (!demands->excluded.count && type->variants.count)
        return type->variants.items[n % type->variants.count].value;
    Values variants = {0};
    EACH (variant, type->variants)
        PUSH(arena, variants, variant->value);
    return pick_listed(arena, demands, variants, n);
}

static Values build_elements(Sampler *sampler, const Type *type, Site site, const Demands *demands)
{
    size_t count = size_bound(demands->count.low, 1, 0);
    if (!count && (!site.is_minimal || demands->quantifiers.count))
        count = size_bound(demands->count.high, -1, 1) > 0;
    Site inner = step_into(sampler, site, NULL);
    EACH (quantifier, demands->quantifiers) {
        Frame frame = {.invariants = (*quantifier)->children,
                       .root = ROOT_BINDER,
                       .binder = (*quantifier)->binder,
                       .depth = inner.depth,
                       .outer = inner.frames};
        inner.frames = CLONE(sampler->arena, Frame, &frame);
    }
    Values elements = {0};
    for (uint32_t i = 0; i < count; i++, inner.n++) {
        const Value *element = build(sampler, type->of, inner);
        if (!element)
            break;
        PUSH(sampler->arena, elements, element);
    }
    return elements;
}

static Name key_name(Arena *arena, const Value *key)
{
    if (key->kind == VALUE_TEXT)
        return name_intern(key->text);
    if (key->kind == VALUE_BOOL)
        return name_intern(key->truth ? "true" : "false");
    Text text = {.arena = arena};
    number_print(&text, key->number);
    return name_intern(text_string(&text));
}

static const Value *build_map(Sampler *sampler, const Type *type, Site site, const Demands *demands)
{
    Values values = build_elements(sampler, type, site, demands);
    Members entries = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        const Value *key = value_sample(sampler->arena, type->key, "key", site.n + i);
        if (!key)
            return NULL;
        Name name = key_name(sampler->arena, key);
        /* A key type with few values comes round to the first again. */
        if (i > 0 && name == entries.items[0].name)
            break;
        PUSH(sampler->arena, entries, (Member){name, values.items[i]});
    }
    return value_object(sampler->arena, entries);
}

static const Value *build_struct(Sampler *sampler, const Type *type, Site site)
{
    Members members = {0};
    Frame frame = {.invariants = type->invariants,
                   .root = ROOT_VALUE,
                   .depth = site.depth,
                   .built = &members,
                   .outer = site.frames};
    if (type->invariants.count)
        site.frames = &frame;
    EACH (field, type->fields) {
        Site inner = step_into(sampler, site, field->name);
        /* Late attempts also vary the members against each other. */
        if (sampler->attempt >= ATTEMPTS / 2)
            inner.n += (sampler->attempt >> (field->index % 4)) & 3;
        const Value *member = build(sampler, field->type, inner);
        if (!member)
            return NULL;
        if (member->kind != VALUE_NULL)
            PUSH(sampler->arena, members, (Member){field->name, member});
    }
    return value_object(sampler->arena, members);
}

static const Value *build_union(Sampler *sampler, const Type *type, Site site)
{
    Name key = type_union_content_key(type);
    for (uint32_t i = 0; i < type->variants.count; i++) {
        const Variant *variant = &type->variants.items[(site.n + i) % type->variants.count];
        Members members = {0};
        PUSH(sampler->arena, members,
             (Member){type->tag, value_text(sampler->arena, variant->name)});
        if (variant->payload) {
            const Value *content = build(sampler, variant->payload, step_into(sampler, site, key));
            if (!content)
                continue;
            PUSH(sampler->arena, members, (Member){key, content});
        }
        return value_object(sampler->arena, members);
    }
    return NULL;
}

static const Value *build_newtype(Sampler *sampler, const Type *type, Site site)
{
    Frame frame = {.invariants = type->invariants,
                   .root = ROOT_VALUE,
                   .depth = site.depth,
                   .outer = site.frames};
    if (type->invariants.count)
        site.frames = &frame;
    site.alphabet = alphabet_common(sampler->arena, site.alphabet, type->alphabet);
    demands_extend(&site.prefix, type->prefix);
    return build(sampler, type->of, site);
}

static const Value *build_optional(Sampler *sampler, const Type *type, Site site,
                                   const Demands *demands)
{
    if (demands->is_absent || (site.is_minimal && !demands->is_present))
        return value_null();
    const Value *value = build(sampler, type->of, site);
    return value ? value : value_null();
}

static const Value *build_kind(Sampler *sampler, const Type *type, Site site, Demands *demands)
{
    Arena *arena = sampler->arena;
    switch (type->kind) {
    case TYPE_STRING:
    case TYPE_JSON:
        return build_string(sampler, site, demands);
    case TYPE_BOOLEAN:
        return value_bool((site.n % 2 == 0) != is_excluded(demands, value_bool(site.n % 2 == 0)));
    case TYPE_INTEGER:
        return value_number(arena, pick_number(demands->range, 0, 1, site.n));
    case TYPE_DECIMAL:
    case TYPE_BINARY64:
        return value_number(arena, pick_number(demands->range, FINEST_PLACES, 1, site.n));
    case TYPE_TIMESTAMP:
        return build_timestamp(arena, demands->range, site.n);
    case TYPE_DURATION:
        return duration_value(arena, number_of((Wide)site.n + 1));
    case TYPE_UUID:
        return build_uuid(arena, label_at(sampler, site), site.n);
    case TYPE_BYTES:
        return build_bytes(arena, site.n);
    case TYPE_OPTIONAL:
        return build_optional(sampler, type, site, demands);
    case TYPE_LIST:
        return value_list(arena, build_elements(sampler, type, site, demands));
    case TYPE_MAP:
        return build_map(sampler, type, site, demands);
    case TYPE_NEWTYPE:
        return build_newtype(sampler, type, site);
    case TYPE_STRUCT:
        return build_struct(sampler, type, site);
    case TYPE_ENUM:
        return build_enum(arena, type, demands, site.n);
    case TYPE_UNION:
        return build_union(sampler, type, site);
    }
    abort();
}

static unsigned times_entered(const Nesting *nesting, const Type *type)
{
    unsigned times = 0;
    for (; nesting; nesting = nesting->outer)
        times += nesting->type == type;
    return times;
}

static const Value *build(Sampler *sampler, const Type *type, Site site)
{
    if (!sampler->budget || site.depth >= DEPTH_LIMIT)
        return NULL;
    sampler->budget--;
    sampler->met_invariant = sampler->met_invariant || type->invariants.count;
    Nesting nesting = {type, site.nesting};
    if (type->kind >= TYPE_NEWTYPE) {
        /* A recursive type is unfolded once, and ended as soon as it can be the second time. */
        unsigned times = times_entered(site.nesting, type);
        if (times > 1)
            return NULL;
        site.is_minimal = site.is_minimal || times;
        site.nesting = &nesting;
    }
    Demands demands = {0};
    if (site.frames && type->kind != TYPE_NEWTYPE) {
        Place place = {site.frames, sampler->trail, site.depth, sampler->attempt};
        demands_gather(sampler->arena, &place, &demands);
        if (demands.is_listed && type->kind != TYPE_OPTIONAL)
            return pick_listed(sampler->arena, &demands, demands.listed, site.n);
    }
    return build_kind(sampler, type, site, &demands);
}

/* With `row`, the value is for its slot `field` and is left there. */
static const Value *search(Arena *arena, const Type *type, const char *label, uint32_t n, Row *row,
                           const Field *field)
{
    Sampler sampler;
    sampler.arena = arena;
    sampler.label = label;
    sampler.budget = NODE_BUDGET;
    sampler.met_invariant = false;
    Frame frame = {.root = ROOT_ROW, .row = row};
    Site site = {0};
    if (row) {
        frame.invariants = row->entity->invariants;
        site = step_into(&sampler, (Site){.frames = &frame}, field->name);
    }
    for (sampler.attempt = 0; sampler.attempt < ATTEMPTS; sampler.attempt++) {
        /* Far from `n`, so that a later attempt does not land on a neighbour's sample. */
        site.n = n + sampler.attempt / 2 * ATTEMPT_STRIDE;
        if (row)
            row->slots[field->index] = NULL;
        const Value *value = build(&sampler, type, site);
        if (!value || (sampler.met_invariant && value_misfit(arena, type, value)))
            continue;
        if (!row)
            return value;
        row->slots[field->index] = value;
        if (!row_broken_invariant(arena, row))
            return value;
    }
    return NULL;
}

const Value *value_sample(Arena *arena, const Type *type, const char *label, uint32_t n)
{
    return search(arena, type, label ? label : "", n, NULL, NULL);
}

const Value *value_sample_slot(Arena *arena, const Row *row, const Field *slot, uint32_t n)
{
    const Value *value = NULL;
    if (row->entity->invariants.count)
        value = search(arena, slot->type, "", n, row_copy(arena, row), slot);
    return value ? value : value_sample(arena, slot->type, slot->name, n);
}
