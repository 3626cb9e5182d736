/* Immutable JSON-like values: what requests, rows, suites and documents are made of. */
#pragma once

#include "base/hash.h"
#include "base/name.h"
#include "base/number.h"

typedef enum ValueKind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,
    VALUE_REFERENCE, /* only in suites; the runner resolves it before a target sees it */
} ValueKind;

/* What synthesis may claim about a value. A target only ever handles ORIGIN_KNOWN. Any other value
 * still holds a well-typed stand-in. */
typedef enum Origin {
    ORIGIN_KNOWN,
    ORIGIN_MINTED, /* an identity that the implementation picks: unequal to every other value */
    ORIGIN_OPEN,   /* anything else that it picks: known only to equal itself */
    ORIGIN_CLOCK,  /* a timestamp at a fixed distance from the scenario's `now` */
} Origin;

typedef enum ReferenceKind {
    REFERENCE_INSTANCE,   /* name */
    REFERENCE_OBSERVED,   /* name is the event; field, or `detail` for an accessor or selection */
    REFERENCE_FIXTURE,    /* name */
    REFERENCE_NOW_OFFSET, /* seconds */
    REFERENCE_AWAITED,    /* field */
} ReferenceKind;

typedef struct Value Value;

typedef struct Reference {
    ReferenceKind kind;
    const char *name;
    Name field;
    int64_t seconds;
    const Value *detail; /* the whole value form, as a suite spells it */
} Reference;

typedef struct Member {
    Name name;
    const Value *value;
} Member;

typedef LIST(Member) Members;
typedef LIST(const Value *) Values;

struct Value {
    uint8_t kind;    /* ValueKind */
    uint8_t origin;  /* Origin */
    bool is_plain;   /* ORIGIN_KNOWN and free of references, at every depth */
    uint32_t serial; /* tells minted and open values apart; equal serials are the same value */
    union {
        bool truth;
        Number number;
        struct {
            const char *text; /* NUL-terminated, and may hold NUL */
            size_t length;
        };
        Values list;
        Members object; /* in no particular order; names are distinct */
        const Reference *reference;
    };
};

/* Constructors keep the storage that they are given. */
const Value *value_null(void);
const Value *value_bool(bool truth);
const Value *value_number(Arena *arena, Number number);
const Value *value_integer(Arena *arena, Wide integer);
const Value *value_text(Arena *arena, const char *text);
/* Copies the text unless `text[length]`, which must be readable, is NUL. */
const Value *value_text_span(Arena *arena, const char *text, size_t length);
const Value *value_list(Arena *arena, Values items);
const Value *value_strings(Arena *arena, Strings strings);
const Value *value_object(Arena *arena, Members members);
const Value *value_reference(Arena *arena, Reference reference);
const Value *value_with_origin(Arena *arena, const Value *value, Origin origin, uint32_t serial);
const Value *value_deep_copy(Arena *arena, const Value *value);

/* A missing value (NULL) and null are both absent. */
static inline bool value_is_absent(const Value *value)
{
    return !value || value->kind == VALUE_NULL;
}

/* NULL if `object` is NULL, is no object, or lacks the member. */
static inline const Value *value_member(const Value *object, Name name)
{
    if (object && object->kind == VALUE_OBJECT)
        EACH (member, object->object)
            if (member->name == name)
                return member->value;
    return NULL;
}

/* The same, in constant time for a record in the order of its fields: `place` is the field's, and
 * each absent member before it brings it one nearer. */
static inline const Value *value_member_near(const Value *object, Name name, uint32_t place)
{
    if (!object || object->kind != VALUE_OBJECT)
        return NULL;
    Members members = object->object;
    place = place < members.count ? place + 1 : members.count;
    for (uint32_t i = place; i-- > 0;)
        if (members.items[i].name == name)
            return members.items[i].value;
    for (uint32_t i = place; i < members.count; i++)
        if (members.items[i].name == name)
            return members.items[i].value;
    return NULL;
}

/* value_member for a key that is not interned. */
const Value *value_get(const Value *object, const char *key);
/* Adds a member to a document under construction; a NULL value adds nothing. */
void members_add(Arena *arena, Members *members, const char *key, const Value *value);

/* Deep and exact. Members are compared in any order, and a null member equals a missing one.
 * Minted and open values are equal when their serials are. */
bool value_equal(const Value *left, const Value *right);
/* A total order on plain values: absent first, numbers by value, text by bytes, lists by element,
 * objects by member in the left one's order. */
int value_compare(const Value *left, const Value *right);
/* The members in byte order of their names. The result may share the given storage. */
Members members_sorted(Arena *arena, Members members);
/* Equal for values that are written alike; member order does not count, and a null member does.
 * So do the origin and serial of a value that is not ORIGIN_KNOWN. */
void value_hash(Hash *hash, const Value *value);
