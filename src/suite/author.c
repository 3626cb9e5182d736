/* Reads the shapes and names of an authored scenario. */
#include "suite/author.h"

#include <string.h>

const char *author_code(Arena *arena, AuthorCode code)
{
    return arena_format(arena, "ESS-AUTHOR-%03d", (int)code);
}

void author_error(Author *author, const Yaml *node, AuthorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(author->arena, format, arguments);
    va_end(arguments);
    diag_error(author->diags, node->span, author_code(author->diags->arena, code), "%s", message);
}

static bool has_kind(Author *author, const Yaml *node, YamlKind kind)
{
    if (node && node->kind != kind)
        author_error(author, node, AUTHOR_UNREADABLE, "expected %s, found %s", yaml_kind_name(kind),
                     yaml_kind_name(node->kind));
    return node && node->kind == kind;
}

bool author_map(Author *author, const Yaml *node, size_t required, const char *const *keys)
{
    if (!has_kind(author, node, YAML_MAP))
        return false;
    yaml_check_keys(node, keys, author_code(author->diags->arena, AUTHOR_UNREADABLE),
                    author->diags);
    bool is_whole = true;
    for (size_t i = 0; i < required; i++) {
        if (yaml_get(node, keys[i]))
            continue;
        author_error(author, node, AUTHOR_UNREADABLE, "`%s` is missing", keys[i]);
        is_whole = false;
    }
    return is_whole;
}

const Yaml *author_get(Author *author, const Yaml *map, const char *key, unsigned version)
{
    const Yaml *node = yaml_get(map, key);
    if (!node || node->kind == YAML_NULL)
        return NULL;
    if (author->version < version)
        author_error(author, node, AUTHOR_UNREADABLE, "`%s` needs `type: " AUTHORED_FORMAT "%u`",
                     key, version);
    return node;
}

Nodes author_list(Author *author, const Yaml *map, const char *key)
{
    const Yaml *node = author_get(author, map, key, 1);
    if (!has_kind(author, node, YAML_LIST))
        return (Nodes){0};
    return (Nodes){node->items.items, node->items.count, node->items.count};
}

Name author_name(Author *author, const Yaml *node)
{
    return has_kind(author, node, YAML_TEXT) ? name_intern(node->text) : NULL;
}

Name author_local_name(Author *author, const Yaml *node)
{
    Name name = author_name(author, node);
    if (name && !scenario_name_is_valid(name))
        author_error(author, node, AUTHOR_UNREADABLE,
                     "`%s` must be lower-case words joined by hyphens", name);
    return name;
}

bool author_count(Author *author, const Yaml *node, int64_t *count)
{
    if (!has_kind(author, node, YAML_NUMBER))
        return false;
    const Value *value = yaml_to_value(author->arena, node);
    if (value && number_to_int64(value->number, count) && *count >= 0 && *count <= UINT32_MAX)
        return true;
    author_error(author, node, AUTHOR_UNREADABLE, "`%s` must be a whole number from 0 to %u",
                 node->text, UINT32_MAX);
    return false;
}

void author_undeclared(Author *author, const Yaml *node, AuthorCode code, const char *what,
                       const char *owner, Names candidates)
{
    author_error(author, node, code, "%s has no %s `%s`", owner, what, node->text);
    EACH (candidate, candidates) {
        if (strcmp(name_last_segment(*candidate), node->text) == 0) {
            diag_hint(author->diags, "did you mean `%s`? Names are written in full", *candidate);
            return;
        }
    }
    diag_suggest(author->diags, node->text, candidates);
}

#define ADD_NAMES(names, declarations)                                                             \
    EACH (declaration, declarations)                                                               \
    PUSH(arena, names, (*declaration)->name)

static Names declared_names(Arena *arena, const Spec *spec, DeclarationKind kind)
{
    Names names[DECLARATION_KIND_COUNT] = {0};
    ADD_NAMES(names[DECLARATION_TYPE], spec->types);
    ADD_NAMES(names[DECLARATION_ENTITY], spec->entities);
    ADD_NAMES(names[DECLARATION_COMMAND], spec->commands);
    ADD_NAMES(names[DECLARATION_EVENT], spec->events);
    ADD_NAMES(names[DECLARATION_ERROR], spec->errors);
    ADD_NAMES(names[DECLARATION_VIEW], spec->views);
    ADD_NAMES(names[DECLARATION_ACTOR], spec->actors);
    ADD_NAMES(names[DECLARATION_DOMAIN], spec->domains);
    return names[kind];
}

const void *author_declaration(Author *author, const Yaml *node, DeclarationKind kind)
{
    static const struct {
        const char *word;
        AuthorCode code;
    } kinds[DECLARATION_KIND_COUNT] = {
        [DECLARATION_TYPE] = {"type", AUTHOR_WRONG_TYPE},
        [DECLARATION_ENTITY] = {"entity", AUTHOR_NO_ENTITY},
        [DECLARATION_COMMAND] = {"command", AUTHOR_NO_COMMAND},
        [DECLARATION_EVENT] = {"event", AUTHOR_NO_EVENT},
        [DECLARATION_ERROR] = {"error", AUTHOR_NO_ERROR},
        [DECLARATION_VIEW] = {"view", AUTHOR_NO_VIEW},
        [DECLARATION_ACTOR] = {"actor", AUTHOR_NO_ACTOR},
        [DECLARATION_DOMAIN] = {"domain", AUTHOR_NO_DOMAIN},
    };
    const Spec *spec = author->model->spec;
    Name name = author_name(author, node);
    const void *declaration = name ? map_get(&spec->by_name[kind], name) : NULL;
    if (name && !declaration)
        author_undeclared(author, node, kinds[kind].code, kinds[kind].word, spec->system,
                          declared_names(author->arena, spec, kind));
    return declaration;
}

const Field *author_field(Author *author, const Yaml *node, Fields fields, const char *owner)
{
    Name name = author_name(author, node);
    const Field *found = name ? fields_find(fields, name) : NULL;
    if (found || !name)
        return found;
    Names names = {0};
    EACH (field, fields)
        PUSH(author->arena, names, field->name);
    author_undeclared(author, node, AUTHOR_NO_FIELD, "field", owner, names);
    return NULL;
}

Instance *author_instance(Author *author, const Yaml *node)
{
    Name name = author_name(author, node);
    Instance *instance = name ? map_get(&author->instances, name) : NULL;
    if (name && !instance)
        author_undeclared(author, node, AUTHOR_NO_INSTANCE, "instance", "`arrange`",
                          author->instance_names);
    return instance && instance->entity ? instance : NULL;
}
