/* The loader's diagnostics, and the lookup of declared names. */
#include "load/loader.h"

#include "load/shape.h"

#include <string.h>

/* Looking for the nearest name costs as much as there are names. */
enum { SUGGESTION_LIMIT = 200 };

void load_withhold(Loader *loader)
{
    loader->current->is_withheld = true;
}

/* An alias or an outcome group makes us read one node many times; its errors are reported once. */
static void report(Loader *loader, const char *family, Span span, Fault fault, const char *message)
{
    load_withhold(loader);
    Hash key = span_key(span);
    hash_string(&key, message);
    loader->last_was_repeat = map_get_hash(&loader->reported, key) != NULL;
    if (loader->last_was_repeat)
        return;
    map_put_hash(loader->scratch, &loader->reported, key, message);
    const char *code = arena_format(loader->diags->arena, "ESS-%s-%03d", family, (int)fault);
    diag_error(loader->diags, span, code, "%s", message);
}

void load_error(Loader *loader, Span span, Fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(loader->scratch, format, arguments);
    va_end(arguments);
    report(loader, loader->current->family, span, fault, message);
}

void load_error_in(Loader *loader, const char *family, Span span, Fault fault, const char *format,
                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(loader->scratch, format, arguments);
    va_end(arguments);
    report(loader, family, span, fault, message);
}

void load_hint(Loader *loader, const char *hint)
{
    if (!loader->last_was_repeat)
        diag_hint(loader->diags, "%s", hint);
}

static bool may_suggest(const Loader *loader)
{
    return !loader->last_was_repeat && loader->diags->error_count <= SUGGESTION_LIMIT;
}

void load_suggest(Loader *loader, const char *wrong, Strings candidates)
{
    if (may_suggest(loader))
        diag_suggest(loader->diags, wrong, candidates);
}

Declaration *load_enter_anonymous(Loader *loader, const char *family)
{
    loader->current = NEW(loader->scratch, Declaration);
    loader->current->family = family;
    return loader->current;
}

const char *declaration_noun(DeclarationKind kind)
{
    static const char *const nouns[DECLARATION_KIND_COUNT] = {
        [DECLARATION_TYPE] = "type",           [DECLARATION_ENTITY] = "entity",
        [DECLARATION_COMMAND] = "command",     [DECLARATION_EVENT] = "event",
        [DECLARATION_ERROR] = "error",         [DECLARATION_VIEW] = "view",
        [DECLARATION_ACTOR] = "actor",         [DECLARATION_DOMAIN] = "domain",
        [DECLARATION_COMPONENT] = "component", [DECLARATION_BINDING] = "binding",
    };
    return nouns[kind];
}

Hash span_key(Span span)
{
    Hash key = {0};
    hash_string(&key, span.file ? span.file->path : NULL);
    hash_word(&key, span.start);
    return key;
}

Span span_of_entry(const YamlEntry *entry)
{
    Span span = entry->key->span;
    if (entry->value->span.end > span.end)
        span.end = entry->value->span.end;
    return span;
}

Declaration *load_find(const Loader *loader, DeclarationKind kind, Name name)
{
    return map_get(&loader->by_name[kind], name);
}

void *load_use(Loader *loader, Declaration *declaration)
{
    Declarations *users = &declaration->users;
    if (!users->count || users->items[users->count - 1] != loader->current)
        PUSH(loader->scratch, *users, loader->current);
    if (!declaration->is_broken)
        return declaration->object;
    load_withhold(loader);
    return NULL;
}

static void suggest_declaration(Loader *loader, DeclarationKind kind, Name name)
{
    for (DeclarationKind other = 0; other < DECLARATION_KIND_COUNT; other++)
        if (load_find(loader, other, name)) {
            load_hint(loader, arena_format(loader->scratch, "that is the name of the %s",
                                           declaration_noun(other)));
            return;
        }
    Strings names = {0};
    EACH (declaration, loader->declared[kind]) {
        Name candidate = (*declaration)->name;
        if (string_equal(name_last_segment(candidate), name)) {
            load_hint(loader,
                      arena_format(loader->scratch, "names are written in full: `%s`", candidate));
            return;
        }
        PUSH(loader->scratch, names, candidate);
    }
    if (kind == DECLARATION_TYPE)
        for (TypeKind primitive = TYPE_STRING; primitive <= TYPE_JSON; primitive++)
            PUSH(loader->scratch, names, type_primitive(primitive)->name);
    load_suggest(loader, name, names);
}

void *load_named(Loader *loader, DeclarationKind kind, Name name, Span span)
{
    Declaration *declaration = load_find(loader, kind, name);
    if (declaration)
        return load_use(loader, declaration);
    load_withhold(loader);
    if (loader->lacks_declarations)
        return NULL;
    load_error(loader, span, FAULT_UNDECLARED, "`%s` is not a declared %s", name,
               declaration_noun(kind));
    if (may_suggest(loader))
        suggest_declaration(loader, kind, name);
    return NULL;
}

void *load_reference(Loader *loader, DeclarationKind kind, const Yaml *node)
{
    Name name = shape_name(loader, node, NAME_ANY);
    return name ? load_named(loader, kind, name, node->span) : NULL;
}

Strings fields_names(Arena *arena, Fields fields)
{
    Strings names = {0};
    EACH (field, fields)
        PUSH(arena, names, field->name);
    return names;
}

const Field *load_field_named(Loader *loader, Fields fields, Name name, Span span, Fault fault,
                              const char *noun, const char *owner)
{
    const Field *field = name ? fields_find(fields, name) : NULL;
    if (field || !name)
        return field;
    load_error(loader, span, fault, "`%s` is not %s of %s", name, noun, owner);
    load_suggest(loader, name, fields_names(loader->scratch, fields));
    return NULL;
}

bool load_name_is_new(Loader *loader, Map *seen, Name name, Span span, const char *noun)
{
    if (map_get(seen, name)) {
        load_error(loader, span, FAULT_DUPLICATE, "the %s `%s` appears twice", noun, name);
        return false;
    }
    map_put(loader->scratch, seen, name, name);
    return true;
}

void *load_list_for(Arena *arena, Map *lists, const void *key)
{
    void *list = map_get(lists, key);
    if (!list) {
        list = NEW(arena, Nodes);
        map_put(arena, lists, key, list);
    }
    return list;
}

static int compare_declarations(const void *left, const void *right, void *context)
{
    (void)context;
    return strcmp((*(Declaration *const *)left)->name, (*(Declaration *const *)right)->name);
}

void declarations_sort(Declarations declarations)
{
    SORT(declarations, compare_declarations, NULL);
}
