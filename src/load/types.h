/* Type references, lists of fields, and literals read at a type. */
#pragma once

#include "load/loader.h"

void load_primitives(Loader *loader);
/* Never NULL: the unknown type stands in after an error. */
const Type *load_type(Loader *loader, const Yaml *node);
const Type *load_optional_of(Loader *loader, const Type *type);
bool load_is_unknown(const Loader *loader, const Type *type);
/* A primitive other than Json, or an enum. The unknown type passes too. */
bool load_is_scalar(const Loader *loader, const Type *type);
/* `<Entity>.State`, which exists before the entity is read. */
Type *load_state_type(Loader *loader, const Declaration *entity);
Variant load_enum_variant(Loader *loader, Name name, Span span);
/* An unnamed struct, for a path that reads a row or an event through a name. */
const Type *load_record_type(Loader *loader, Name name, Fields fields);

#define FIELD_KEYS "name", "type", "wire", "display", "summary", "code", "naming", "presence"

/* False if there is no such field to add. */
bool load_field(Loader *loader, const Yaml *node, const char *const *keys, Field *field);
/* Appends to `fields`, refusing a name that is already there. `keys` defaults to FIELD_KEYS. */
void load_fields_into(Loader *loader, Fields *fields, const Yaml *list, const char *const *keys);
Fields load_fields(Loader *loader, const Yaml *list);
/* `undeclared_fields: ignored`. */
bool load_ignores_undeclared(Loader *loader, const Yaml *map);

/* A value of the type that meets its constraints. NULL after an error. */
const Value *load_literal(Loader *loader, const Yaml *node, const Type *type);
/* An object with a literal for some of the fields. With `takes_fixtures`, `{fixture: name}` is a
 * reference. */
const Value *load_record(Loader *loader, const Yaml *map, Fields fields, Name owner,
                         bool takes_fixtures);
Strings variant_names(Arena *arena, const Type *type);
