/* Dotted text to a resolved and typed path. */
#include "load/entities.h"
#include "load/scope.h"
#include "load/shape.h"
#include "load/types.h"

#include <stdlib.h>
#include <string.h>

#define PATH_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { SEGMENT_LIMIT = 64 };

static const char *const prefixes[ROOT_PAYLOAD + 1] = {
    [ROOT_INPUT] = "input",         [ROOT_CALLER] = "caller",
    [ROOT_PARAM] = "param",         [ROOT_SUBJECT] = "subject",
    [ROOT_EVENT] = "event",         [ROOT_CONTEXT] = "context",
    [ROOT_HOST_READ] = "host_read", [ROOT_HOST_CONTEXT] = "host_context",
    [ROOT_RESPONSE] = "response",   [ROOT_PAYLOAD] = "payload",
};

typedef struct Walk {
    Loader *loader;
    const Scope *scope;
    Path path;
    const char *rest;  /* NULL at the end */
    const Field *slot; /* the row's, while the path has no segment */
    const char *problem;
    const char *wrong;
    Fields near; /* what `wrong` may misspell */
} Walk;

Scope scope_over_rows(Scope scope, const Entity *entity)
{
    scope.bare_root = ROOT_ROW;
    scope.fields[ROOT_ROW] = &entity->slots;
    return scope;
}

const Bound *scope_binder(const Scope *scope, const char *name)
{
    const Bound *bound = scope->binders;
    while (bound && !string_equal(bound->name, name))
        bound = bound->outer;
    return bound;
}

bool scope_has_bare(const Scope *scope, const char *word)
{
    if (scope->value)
        return string_equal(word, "value");
    const Fields *fields = scope->fields[scope->bare_root];
    return fields && fields_find(*fields, name_intern(word));
}

bool is_path_spelling(const char *text)
{
    if (strchr("0123456789-", text[0]))
        return false;
    for (unsigned count = 0; count < SEGMENT_LIMIT; count++) {
        size_t length = strspn(text, PATH_CHARACTERS);
        if (!length || text[length] != '.')
            return length && !text[length];
        text += length + 1;
    }
    return false;
}

static Name next_part(Walk *walk)
{
    size_t length = strcspn(walk->rest, ".");
    Name part = name_intern_span(walk->rest, length);
    walk->rest = walk->rest[length] ? walk->rest + length + 1 : NULL;
    return part;
}

static bool stop(Walk *walk, Name wrong, const char *complaint, const char *owner, Fields near)
{
    walk->problem = arena_format(walk->loader->scratch, "`%s` %s%s", wrong, complaint, owner);
    walk->wrong = wrong;
    walk->near = near;
    return false;
}

static bool start_at(Walk *walk, Root root, Name head, uint32_t index, const Type *type)
{
    walk->path.root = root;
    walk->path.head = head;
    walk->path.index = index;
    walk->path.head_type = walk->path.type = type;
    return true;
}

static bool start_in(Walk *walk, Root root, Name head)
{
    Fields fields = *walk->scope->fields[root];
    const Field *field = fields_find(fields, head);
    if (field) {
        walk->slot = root == ROOT_ROW ? field : NULL;
        return start_at(walk, root, head, field->index, field->type);
    }
    if (root == ROOT_INPUT)
        return stop(walk, head, "is not an input of ", walk->scope->command->name, fields);
    if (prefixes[root])
        return stop(walk, head, "is not a declared field of the ", prefixes[root], fields);
    return stop(walk, head, "is not a field that can be read here", "", fields);
}

static bool start_at_attribute(Walk *walk, const Actor *actor, Name head)
{
    const Field *field = fields_find(actor->attributes, head);
    return field && start_at(walk, ROOT_CALLER, head, field->index, field->type);
}

/* Whether every holder has the attribute is judged later, for mutants too. */
static bool start_at_caller(Walk *walk, Name head)
{
    Loader *loader = walk->loader;
    const Actors *holders = map_get(&loader->holders, walk->scope->command);
    Fields near = {0};
    if (holders)
        EACH (holder, *holders) {
            near = (*holder)->attributes;
            if (start_at_attribute(walk, *holder, head))
                return true;
        }
    EACH (declaration, loader->declared[DECLARATION_ACTOR]) {
        if ((*declaration)->is_broken)
            return !load_use(loader, *declaration) &&
                   start_at(walk, ROOT_CALLER, head, 0, loader->unknown);
        if (start_at_attribute(walk, (*declaration)->object, head))
            return load_use(loader, *declaration) != NULL;
    }
    walk->path.root = ROOT_CALLER;
    return stop(walk, head, "is not an attribute of an actor that may send ",
                walk->scope->command->name, near);
}

static bool start_at_payload(Walk *walk)
{
    const Event *event = NULL;
    EACH (emission, walk->scope->payloads->emits) {
        size_t length = strlen(emission->event->name);
        if (string_starts_with(walk->rest, emission->event->name) && walk->rest[length] == '.' &&
            (!event || length > strlen(event->name)))
            event = emission->event;
    }
    if (!event)
        return stop(walk, walk->rest, "is not a field of an event that this outcome emits", "",
                    (Fields){0});
    walk->rest += strlen(event->name) + 1;
    return start_at(walk, ROOT_PAYLOAD, event->name, event->index,
                    load_record_type(walk->loader, event->name, event->fields));
}

/* A binder wins over a field, and a field over a prefix of the same name. */
static bool start(Walk *walk)
{
    const Scope *scope = walk->scope;
    Name first = next_part(walk);
    const Bound *bound = scope_binder(scope, first);
    if (bound)
        return start_at(walk, ROOT_BINDER, first, 0, bound->type);
    if (scope->is_untyped)
        return start_at(walk, scope->bare_root, first, 0, walk->loader->unknown);
    if (scope_has_bare(scope, first))
        return scope->value ? start_at(walk, ROOT_VALUE, NULL, 0, scope->value)
                            : start_in(walk, scope->bare_root, first);
    for (Root root = 0; root <= ROOT_PAYLOAD && walk->rest; root++) {
        if (!string_equal(first, prefixes[root]))
            continue;
        if (root == ROOT_CALLER && scope->command)
            return start_at_caller(walk, next_part(walk));
        if (root == ROOT_PAYLOAD && scope->payloads)
            return start_at_payload(walk);
        if (root == ROOT_SUBJECT && scope->lacks_subject)
            return start_at(walk, root, next_part(walk), 0, walk->loader->unknown);
        if (scope->fields[root])
            return start_in(walk, root, next_part(walk));
        return stop(walk, first, "cannot be read here", "", (Fields){0});
    }
    if (scope->fields[scope->bare_root])
        return start_in(walk, scope->bare_root, first);
    return stop(walk, first, "cannot be read here",
                scope->value ? ": a newtype's invariant reads `value`" : "", (Fields){0});
}

static bool step(Walk *walk, SegmentKind kind, Name name, uint32_t index, const Type *type)
{
    Segment segment = {.kind = kind, .name = name, .index = index, .type = type};
    PUSH(walk->loader->arena, walk->path.segments, segment);
    walk->path.type = type;
    walk->slot = NULL;
    return true;
}

/* Variants may carry different types; the first that has the next member decides. */
static const Type *union_content(const Type *type, Name next)
{
    const Type *content = NULL;
    EACH (variant, type->variants) {
        if (variant->payload && next && fields_find(type_base(variant->payload)->fields, next))
            return variant->payload;
        if (!content)
            content = variant->payload;
    }
    return content;
}

static bool step_through_reference(Walk *walk, Name name)
{
    Loader *loader = walk->loader;
    const Entity *entity = load_related_entity(loader, walk->slot);
    Entities candidates = load_identified_by(loader, walk->slot->type);
    if (!entity && candidates.count == 1)
        entity = candidates.items[0];
    const Field *slot = entity ? fields_find(entity->slots, name) : NULL;
    if (!slot || type_base(walk->slot->type)->kind == TYPE_LIST)
        return false;
    load_use(loader, load_find(loader, DECLARATION_ENTITY, entity->name));
    step(walk, SEGMENT_REFERENCE, name, slot->index, slot->type);
    walk->path.segments.items[0].entity = entity;
    return true;
}

static bool step_into(Walk *walk, Name name);

/* A member of a variant's payload may be named with or without the content key before it. */
static bool step_into_union(Walk *walk, const Type *type, Name name)
{
    if (name == type->tag)
        return step(walk, SEGMENT_MEMBER, name, 0, type_primitive(TYPE_STRING));
    Name key = type_union_content_key(type);
    EACH (variant, type->variants)
        if (variant->payload && load_is_unknown(walk->loader, variant->payload))
            return step(walk, SEGMENT_MEMBER, name, 1, walk->loader->unknown);
    const Type *content = union_content(type, name);
    if (content && fields_find(type_base(content)->fields, name) && name != key)
        return step(walk, SEGMENT_MEMBER, key, 1, content) && step_into(walk, name);
    if (!content || name != key)
        return stop(walk, name, "is not a member of any variant of ", type->name, (Fields){0});
    Name next = walk->rest ? name_intern_span(walk->rest, strcspn(walk->rest, ".")) : NULL;
    return step(walk, SEGMENT_MEMBER, key, 1, union_content(type, next));
}

static bool step_into(Walk *walk, Name name)
{
    const Type *type = type_base(walk->path.type);
    const Type *integer = type_primitive(TYPE_INTEGER);
    bool is_open = type == walk->loader->unknown;
    const Field *field = fields_find(type->fields, name);
    if (field)
        return step(walk, type->kind == TYPE_ENUM ? SEGMENT_ATTRIBUTE : SEGMENT_MEMBER, name,
                    field->index, field->type);
    if (walk->slot && walk->scope->follows_references && step_through_reference(walk, name))
        return true;
    bool is_text = type->kind == TYPE_STRING;
    bool is_list = type->kind == TYPE_LIST;
    if (string_equal(name, "count") && (is_text || is_list || type->kind == TYPE_MAP || is_open))
        return step(walk, SEGMENT_COUNT, name, 0, is_open ? type : integer);
    if (string_equal(name, "utf8_bytes") && (is_text || is_open))
        return step(walk, SEGMENT_UTF8_BYTES, name, 0, is_open ? type : integer);
    if ((is_list || is_open) && !name[strspn(name, "0123456789")] && strlen(name) < 10)
        return step(walk, SEGMENT_ELEMENT, name, (uint32_t)strtoul(name, NULL, 10),
                    is_open ? type : type->of);
    if (is_open)
        return step(walk, SEGMENT_MEMBER, name, 0, type);
    if (type->kind == TYPE_UNION)
        return step_into_union(walk, type, name);
    return stop(walk, name, "is not a member of ", walk->path.type->name, type->fields);
}

static const Path *follow(Walk *walk, const char *text)
{
    walk->rest = text;
    if (!is_path_spelling(text)) {
        stop(walk, text, "is not a path", "", (Fields){0});
        return NULL;
    }
    if (!start(walk))
        return NULL;
    while (walk->rest)
        if (!step_into(walk, next_part(walk)))
            return NULL;
    walk->path.text = arena_string(walk->loader->arena, text);
    return CLONE(walk->loader->arena, Path, &walk->path);
}

const Path *load_path_if_any(Loader *loader, const Scope *scope, const char *text)
{
    Walk walk = {.loader = loader, .scope = scope};
    return follow(&walk, text);
}

/* Callers and bindings have codes of their own for a path that leads nowhere. */
static Fault fault_of(const Path *partial, Fault usual)
{
    if (partial->root == ROOT_CALLER && !partial->type)
        return FAULT_UNDECLARED;
    TypeKind reached = partial->type ? type_base(partial->type)->kind : TYPE_STRING;
    if (partial->root == ROOT_EVENT && (reached == TYPE_LIST || reached == TYPE_MAP))
        return FAULT_ACCESSOR_TRAVERSAL;
    return usual;
}

const Path *load_path(Loader *loader, const Scope *scope, const char *text, Span span, Fault fault)
{
    Walk walk = {.loader = loader, .scope = scope};
    const Path *path = follow(&walk, text);
    if (path)
        return path;
    load_error(loader, span, fault_of(&walk.path, fault), "%s", walk.problem);
    const Fields *input = scope->fields[ROOT_INPUT];
    if (input && walk.wrong == name_intern(text) && fields_find(*input, walk.wrong))
        load_hint(loader, arena_format(loader->scratch, "the input is `input.%s` here", text));
    else
        load_suggest(loader, walk.wrong, fields_names(loader->scratch, walk.near));
    return NULL;
}

const Type *load_reached_type(Loader *loader, const Path *path)
{
    const Type *holder = path->head_type;
    EACH (segment, path->segments) {
        const Type *base = type_base(holder);
        if (type_is_optional(holder) || segment->kind == SEGMENT_ELEMENT ||
            (base->kind == TYPE_UNION && segment->name != base->tag))
            return load_optional_of(loader, path->type);
        holder = segment->type;
    }
    return path->type;
}
