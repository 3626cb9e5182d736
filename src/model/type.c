#include "model/type.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

/* Constant after the first use; names cannot be interned at compile time. */
typedef struct Builtins {
    Type primitives[TYPE_JSON + 1];
    Type unknown;
    Name value;
    Name content;
} Builtins;

static Builtins builtins;

static void intern_builtins(void)
{
    static const char *const spellings[] = {
        [TYPE_STRING] = "String",     [TYPE_BOOLEAN] = "Boolean",   [TYPE_INTEGER] = "Integer",
        [TYPE_DECIMAL] = "Decimal",   [TYPE_BINARY64] = "Binary64", [TYPE_TIMESTAMP] = "Timestamp",
        [TYPE_DURATION] = "Duration", [TYPE_UUID] = "Uuid",         [TYPE_BYTES] = "Bytes",
        [TYPE_JSON] = "Json",
    };
    for (TypeKind kind = TYPE_STRING; kind <= TYPE_JSON; kind++)
        builtins.primitives[kind] = (Type){.kind = kind, .name = name_intern(spellings[kind])};
    builtins.unknown = builtins.primitives[TYPE_JSON];
    builtins.value = name_intern("value");
    builtins.content = name_intern("content");
}

static const Builtins *get_builtins(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, intern_builtins);
    return &builtins;
}

const Type *type_primitive(TypeKind kind)
{
    assert(kind <= TYPE_JSON);
    return &get_builtins()->primitives[kind];
}

const Type *type_unknown(void)
{
    return &get_builtins()->unknown;
}

bool type_is_number(const Type *type)
{
    TypeKind kind = type_base(type)->kind;
    return kind == TYPE_INTEGER || kind == TYPE_DECIMAL || kind == TYPE_BINARY64;
}

bool type_assignable(const Type *source, const Type *destination)
{
    while (source != destination && destination->kind == TYPE_OPTIONAL)
        destination = destination->of;
    return source == destination;
}

const Field *fields_find(Fields fields, Name name)
{
    EACH (field, fields)
        if (field->name == name)
            return field;
    return NULL;
}

const Variant *type_variant(const Type *type, const char *name)
{
    EACH (variant, type_base(type)->variants)
        if (variant->name == name || strcmp(variant->name, name) == 0)
            return variant;
    return NULL;
}

Name type_union_content_key(const Type *type)
{
    const Builtins *names = get_builtins();
    return type_base(type)->tag == names->value ? names->content : names->value;
}
