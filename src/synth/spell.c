/* Tracked values, as a suite may write them. */
#include "synth/script.h"

#include "base/instant.h"

/* Fixtures take serials that no run mints. */
enum { FIRST_FIXTURE_SERIAL = 0x20000000 };

typedef struct Spelled {
    uint32_t serial;
    const char *stem; /* of an instance's name */
    uint32_t ordinal;
    const Value *reference;
} Spelled;

static void add_name(Script *script, Spelled spelled)
{
    Arena *scratch = script->work->scratch;
    script->names = chain_add(scratch, script->names, CLONE(scratch, Spelled, &spelled));
}

const char *script_name_instance(Script *script, const Entity *entity, uint32_t serial)
{
    Work *work = script->work;
    Spelled spelled = {serial, work->catalog->entities[entity->index].instance_name, 1, NULL};
    for (const Chain *link = script->names; link && spelled.ordinal == 1; link = link->earlier) {
        const Spelled *other = link->item;
        if (string_equal(other->stem, spelled.stem))
            spelled.ordinal = other->ordinal + 1;
    }
    const char *name = spelled.stem;
    if (spelled.ordinal > 1) {
        Text numbered = {.arena = work->scratch};
        text_add_unsigned(&numbered, spelled.ordinal);
        name = work_join(work, name, "-", text_string(&numbered), NULL);
    }
    spelled.reference =
        value_reference(work->arena, (Reference){.kind = REFERENCE_INSTANCE, .name = name});
    add_name(script, spelled);
    return name;
}

const Value *script_fixture(Script *script, const Field *input)
{
    Work *work = script->work;
    uint32_t serial = FIRST_FIXTURE_SERIAL + (uint32_t)(name_hash(input->fixture) & 0xFFFFFFF);
    bool is_known = false;
    for (const Chain *link = script->fixtures; link; link = link->earlier)
        is_known |= ((const Field *)link->item)->fixture == input->fixture;
    if (!is_known) {
        Reference reference = {.kind = REFERENCE_FIXTURE, .name = input->fixture};
        script->fixtures = chain_add(work->scratch, script->fixtures, input);
        add_name(script,
                 (Spelled){.serial = serial, .reference = value_reference(work->arena, reference)});
    }
    const Value *stand_in = value_sample(work->arena, input->type, input->fixture, 0);
    return value_with_origin(work->arena, stand_in ? stand_in : value_null(), ORIGIN_MINTED,
                             serial);
}

static const Value *spell_clock(Arena *arena, const Value *value)
{
    Number seconds;
    int64_t whole;
    if (value->kind != VALUE_TEXT || !instant_parse(value->text, value->length, &seconds) ||
        !number_to_int64(seconds, &whole) || whole < SYNTHESIS_NOW - LONGEST_OFFSET ||
        whole > SYNTHESIS_NOW + LONGEST_OFFSET)
        return NULL;
    return value_reference(
        arena, (Reference){.kind = REFERENCE_NOW_OFFSET, .seconds = whole - SYNTHESIS_NOW});
}

static const Value *spell(const Script *script, const Value *value, bool is_nested);

static const Value *spell_members(const Script *script, const Value *object, bool are_nested)
{
    Members members = object->object;
    UNSHARE(script->work->arena, members);
    EACH (member, members)
        if (!(member->value = spell(script, member->value, are_nested)))
            return NULL;
    return value_object(script->work->arena, members);
}

/* Inside a list or an object, the format has room for instances alone. */
static const Value *spell(const Script *script, const Value *value, bool is_nested)
{
    Arena *arena = script->work->arena;
    if (value->is_plain)
        return value;
    switch ((Origin)value->origin) {
    case ORIGIN_OPEN:
        return NULL;
    case ORIGIN_CLOCK:
        return is_nested ? NULL : spell_clock(arena, value);
    case ORIGIN_MINTED:
        for (const Chain *link = script->names; link; link = link->earlier) {
            const Spelled *spelled = link->item;
            if (spelled->serial == value->serial)
                return is_nested && !spelled->stem ? NULL : spelled->reference;
        }
        return NULL;
    case ORIGIN_KNOWN:
        break;
    }
    if (value->kind == VALUE_OBJECT)
        return spell_members(script, value, true);
    Values items = value->list;
    UNSHARE(arena, items);
    EACH (item, items)
        if (!(*item = spell(script, *item, true)))
            return NULL;
    return value_list(arena, items);
}

const Value *script_spell(const Script *script, const Value *value)
{
    return spell(script, value, false);
}

const Value *script_spell_record(const Script *script, const Value *record)
{
    return record->is_plain ? record : spell_members(script, record, false);
}

/* Runners differ on whether a null member equals a missing one, so neither is claimed whole. */
static bool lacks_a_member(const Type *type, const Value *value)
{
    type = type_base(type);
    if (type->kind != TYPE_STRUCT || value->kind != VALUE_OBJECT)
        return false;
    EACH (field, type->fields) {
        const Value *member = value_member(value, field->name);
        if (value_is_absent(member) || lacks_a_member(field->type, member))
            return true;
    }
    return false;
}

void script_claim(const Script *script, Members *claims, const Field *field, const Value *value,
                  bool claims_absence)
{
    Work *work = script->work;
    if (!value)
        value = value_null();
    if (value->origin == ORIGIN_OPEN || (value->kind == VALUE_NULL && !claims_absence))
        return;
    const Value *whole = value->kind == VALUE_OBJECT && lacks_a_member(field->type, value)
                             ? NULL
                             : script_spell(script, value);
    if (whole) {
        PUSH(work->arena, *claims, (Member){field->name, whole});
        return;
    }
    const Type *type = type_base(field->type);
    if (type->kind != TYPE_STRUCT || value->kind != VALUE_OBJECT || value->origin != ORIGIN_KNOWN)
        return;
    EACH (member, type->fields) {
        Field part = {.name = name_intern(work_join(work, field->name, ".", member->name, NULL)),
                      .type = member->type};
        script_claim(script, claims, &part, value_member(value, member->name), claims_absence);
    }
}
