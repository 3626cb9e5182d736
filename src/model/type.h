/* Types. The loader makes one object per spelling, so identical types are the same pointer. */
#pragma once

#include "base/diag.h"
#include "base/value.h"

typedef struct Type Type;
typedef struct Pred Pred;
typedef struct Entity Entity;

typedef LIST(const Pred *) Preds;

typedef enum TypeKind {
    TYPE_STRING,
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_DECIMAL,
    TYPE_BINARY64,
    TYPE_TIMESTAMP,
    TYPE_DURATION,
    TYPE_UUID,
    TYPE_BYTES,
    TYPE_JSON,
    TYPE_OPTIONAL,
    TYPE_LIST,
    TYPE_MAP,
    TYPE_NEWTYPE,
    TYPE_STRUCT,
    TYPE_ENUM,
    TYPE_UNION,
} TypeKind;

typedef enum Presence {
    PRESENCE_UNSTATED,
    PRESENCE_NULL_WHEN_ABSENT,
    PRESENCE_OMITTED_WHEN_ABSENT,
    PRESENCE_OMITTED_OR_NULL,
} Presence;

typedef struct Field {
    Name name;
    const Type *type;
    uint32_t index; /* in its own list */
    Presence presence;
    const Value *example; /* inputs only */
    Name fixture;         /* inputs only */
    Span span;
} Field;

typedef LIST(Field) Fields;

typedef struct Variant {
    Name name;
    const Value *value;      /* enum: the name as text */
    const Value *attributes; /* enum: an object, or NULL */
    const Type *payload;     /* union: NULL for a unit variant */
    Span span;
} Variant;

struct Type {
    TypeKind kind;
    Name name;       /* the full spelling, such as `Optional<shop.Sku>` */
    const Type *of;  /* Optional, List, newtype; a Map's values */
    const Type *key; /* Map */
    Fields fields;   /* a struct's members; an enum's attributes */
    LIST(Variant) variants;
    Preds invariants; /* a newtype's read ROOT_VALUE itself, a struct's read its members */
    const char *alphabet;
    const char *prefix;
    Name tag;
    Name shorthand;
    bool is_ordered;
    bool ignores_undeclared;
    const Entity *state_of; /* `<Entity>.State` */
    LIST(const Entity *)
    identity_of; /* whose identity has exactly this type; none for a primitive */
    Span span;
};

const Type *type_primitive(TypeKind kind);
/* A Json of its own, for a place whose type is not known. */
const Type *type_unknown(void);

/* Without Optional; without Optional and newtypes at any depth. */
static inline const Type *type_required(const Type *type)
{
    while (type->kind == TYPE_OPTIONAL)
        type = type->of;
    return type;
}

static inline const Type *type_base(const Type *type)
{
    while (type->kind == TYPE_OPTIONAL || type->kind == TYPE_NEWTYPE)
        type = type->of;
    return type;
}

static inline bool type_is_optional(const Type *type)
{
    while (type->kind == TYPE_NEWTYPE)
        type = type->of;
    return type->kind == TYPE_OPTIONAL;
}

bool type_is_number(const Type *type);
bool type_assignable(const Type *source, const Type *destination);
const Field *fields_find(Fields fields, Name name);
const Variant *type_variant(const Type *type, const char *name);
/* `value`, or `content` when the tag is `value`. */
Name type_union_content_key(const Type *type);
