/* Types as a suite states them: flat shapes for events, and contracts for the typed steps. */
#include "suite/suite.h"

#include <string.h>

/* Nested structs can flatten to exponentially many leaves. A shape that stops short claims less. */
enum { SHAPE_FIELD_LIMIT = 4096, SHAPE_DEPTH_LIMIT = 32 };

static int compare_leaves(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp(((const ShapeLeaf *)left)->path, ((const ShapeLeaf *)right)->path);
}

void shape_seal(Arena *arena, Shape *shape)
{
    SORT(shape->leaves, compare_leaves, NULL);
    shape->hash = (Hash){0};
    EACH (leaf, shape->leaves) {
        leaf->path = name_intern(leaf->path);
        leaf->segments = (Names){0};
        for (const char *rest = leaf->path;; rest++) {
            size_t length = strcspn(rest, ".");
            PUSH(arena, leaf->segments, name_intern_span(rest, length));
            rest += length;
            if (!*rest)
                break;
        }
        hash_string(&shape->hash, leaf->path);
        hash_word(&shape->hash, (uint64_t)leaf->variants.count << 24 | leaf->holds << 16 |
                                    leaf->presence << 8 | leaf->is_optional);
        EACH (variant, leaf->variants)
            hash_string(&shape->hash, *variant);
    }
}

typedef struct Enclosure {
    const Type *type;
    const char *path;
    bool is_optional;
    unsigned depth;
    const struct Enclosure *outer;
} Enclosure;

typedef struct Flattening {
    Arena *arena;
    Shape *shape;
    unsigned fields_seen;
} Flattening;

static bool encloses(const Enclosure *enclosure, const Type *type)
{
    for (; enclosure; enclosure = enclosure->outer)
        if (enclosure->type == type)
            return true;
    return false;
}

static void add_leaf(Flattening *flat, const Field *field, const Enclosure *place)
{
    TypeKind kind = place->type->kind;
    ShapeLeaf leaf = {.path = place->path,
                      .holds = kind == TYPE_BINARY64 ? TYPE_DECIMAL : kind,
                      .is_optional = place->is_optional};
    /* Below an absent parent a leaf is missing, whatever its own presence says. */
    if (!place->outer->is_optional && field->presence != PRESENCE_OMITTED_OR_NULL)
        leaf.presence = field->presence;
    if (kind == TYPE_ENUM)
        EACH (variant, place->type->variants)
            PUSH(flat->arena, leaf.variants, variant->name);
    PUSH(flat->arena, flat->shape->leaves, leaf);
}

static void flatten(Flattening *flat, Fields fields, const Enclosure *outer)
{
    EACH (field, fields) {
        if (outer->path && ++flat->fields_seen > SHAPE_FIELD_LIMIT)
            return;
        Enclosure place = {
            .type = type_base(field->type),
            .path = outer->path ? arena_format(flat->arena, "%s.%s", outer->path, field->name)
                                : field->name,
            .is_optional = outer->is_optional || type_is_optional(field->type),
            .depth = outer->depth + 1,
            .outer = outer,
        };
        if (place.type->kind == TYPE_STRUCT) {
            if (place.depth < SHAPE_DEPTH_LIMIT && !encloses(outer, place.type))
                flatten(flat, place.type->fields, &place);
        } else if (place.type->kind != TYPE_JSON) {
            add_leaf(flat, field, &place);
        }
    }
}

const Shape *shape_of_fields(Arena *arena, Fields fields)
{
    Flattening flat = {.arena = arena, .shape = NEW(arena, Shape)};
    flatten(&flat, fields, &(Enclosure){0});
    shape_seal(arena, flat.shape);
    return flat.shape;
}

/* Named types wait in a queue, so that a long chain of them needs no recursion. */
typedef struct Reach {
    Arena *arena;
    Map seen;
    LIST(const Type *) named;
} Reach;

static const Value *mention(Reach *reach, const Type *type)
{
    if (type->kind == TYPE_OPTIONAL || type->kind == TYPE_LIST || type->kind == TYPE_MAP) {
        if (type->key)
            mention(reach, type->key);
        mention(reach, type->of);
    } else if (type->kind >= TYPE_NEWTYPE && !map_get(&reach->seen, type)) {
        map_put(reach->arena, &reach->seen, type, type);
        PUSH(reach->arena, reach->named, type);
    }
    return value_text(reach->arena, type->name);
}

static const Value *typed_fields(Reach *reach, Fields fields)
{
    Arena *arena = reach->arena;
    Values items = {0};
    EACH (field, fields) {
        Members item = {0};
        members_add(arena, &item, "name", value_text(arena, field->name));
        members_add(arena, &item, "type", mention(reach, field->type));
        PUSH(arena, items, value_object(arena, item));
    }
    return value_list(arena, items);
}

static const Value *declaration(Reach *reach, const Type *type)
{
    Arena *arena = reach->arena;
    Members members = {0};
    if (type->kind == TYPE_NEWTYPE) {
        members_add(arena, &members, "kind", value_text(arena, "newtype"));
        members_add(arena, &members, "of", mention(reach, type->of));
    } else if (type->kind == TYPE_STRUCT) {
        members_add(arena, &members, "kind", value_text(arena, "struct"));
        members_add(arena, &members, "fields", typed_fields(reach, type->fields));
        if (type->ignores_undeclared)
            members_add(arena, &members, "undeclared_fields", value_text(arena, "ignored"));
    } else if (type->kind == TYPE_ENUM) {
        Strings variants = {0};
        EACH (variant, type->variants)
            PUSH(arena, variants, variant->name);
        members_add(arena, &members, "kind", value_text(arena, "enum"));
        members_add(arena, &members, "variants", value_strings(arena, variants));
    } else {
        Members variants = {0};
        EACH (variant, type->variants)
            members_add(arena, &variants, variant->name,
                        variant->payload ? mention(reach, variant->payload) : value_null());
        members_add(arena, &members, "kind", value_text(arena, "union"));
        members_add(arena, &members, "tag", value_text(arena, type->tag));
        members_add(arena, &members, "variants", value_object(arena, variants));
    }
    return value_object(arena, members);
}

Members contract_of_fields(Arena *arena, Fields fields)
{
    Reach reach = {.arena = arena};
    Members contract = {0};
    members_add(arena, &contract, "fields", typed_fields(&reach, fields));
    Members declarations = {0};
    for (uint32_t i = 0; i < reach.named.count; i++) {
        const Type *type = reach.named.items[i];
        members_add(arena, &declarations, type->name, declaration(&reach, type));
    }
    members_add(arena, &contract, "declarations", value_object(arena, declarations));
    return contract;
}
