/* Value sources: what `sets`, `payload` and a binding's `mapping` give each target. */
#include "load/outcome.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

typedef bool FormReader(const SourceSite *site, const Yaml *map, const Type *target,
                        Source *source);

typedef struct Form {
    const char *key;
    const char *companion; /* the one other key that the form may have */
    FormReader *read;
    unsigned since; /* under an older format, a struct's member of this name wins */
} Form;

static const Path *prefixed_path(const SourceSite *site, const char *prefix, const Yaml *node)
{
    const char *text = shape_text(site->loader, node);
    if (!text)
        return NULL;
    if (!string_starts_with(text, prefix))
        text = arena_format(site->loader->scratch, "%s%s", prefix, text);
    return load_path(site->loader, site->scope, text, node->span,
                     site->branch ? FAULT_UNDECLARED : FAULT_UNOBSERVABLE);
}

static bool take_path(const SourceSite *site, const Path *path, Source *source)
{
    source->kind = SOURCE_PATH;
    source->path = path;
    source->type = path ? load_reached_type(site->loader, path) : NULL;
    return path != NULL;
}

static bool is_true(const SourceSite *site, const Yaml *map, const char *key)
{
    const Yaml *flag = yaml_get(map, key);
    if (flag->kind == YAML_BOOL && flag->truth)
        return true;
    load_error(site->loader, flag->span, FAULT_MISMATCH, "`%s` can only be true", key);
    return false;
}

static bool read_generated(const SourceSite *site, const Yaml *map, const Type *target,
                           Source *source)
{
    (void)target;
    source->kind = SOURCE_GENERATED;
    source->is_present = shape_flag(site->loader, shape_get(map, "present"));
    return is_true(site, map, "generated");
}

static bool read_cleared(const SourceSite *site, const Yaml *map, const Type *target,
                         Source *source)
{
    (void)target;
    source->kind = SOURCE_CLEARED;
    return is_true(site, map, "cleared");
}

/* `{subject: f}`, `{caller: a}`, `{response: f}` and `{payload: <Event>.<f>}`. */
static bool read_keyed_path(const SourceSite *site, const Yaml *map, const Type *target,
                            Source *source)
{
    (void)target;
    const YamlEntry *entry = map->entries.items;
    if (string_equal(entry->name, "subject") &&
        !load_needs_subject(site->branch, map->span, FAULT_UNOBSERVABLE, "subject"))
        return false;
    const char *prefix = arena_format(site->loader->scratch, "%s.", entry->name);
    return take_path(site, prefixed_path(site, prefix, entry->value), source);
}

static bool read_changed(const SourceSite *site, const Yaml *map, const Type *target,
                         Source *source)
{
    (void)target;
    const Yaml *node = yaml_get(map, "changed");
    const char *text = shape_text(site->loader, node);
    if (!site->is_per_row) {
        load_error(site->loader, map->span, FAULT_UNOBSERVABLE,
                   "`changed` needs an event that is emitted with `each: changed`");
        return false;
    }
    if (!site->branch->outcome->entity)
        return false;
    Scope row = scope_over_rows((Scope){0}, site->branch->outcome->entity);
    return text &&
           take_path(site, load_path(site->loader, &row, text, node->span, FAULT_UNDECLARED),
                     source);
}

static bool read_count(const SourceSite *site, const Yaml *map, const Type *target, Source *source)
{
    (void)target;
    source->kind = SOURCE_COUNT;
    source->type = type_primitive(TYPE_INTEGER);
    if (shape_choice(site->loader, yaml_get(map, "count"), KEYS("changed")) < 0)
        return false;
    if (shape_get(site->branch->node, "instances"))
        return true;
    load_error(site->loader, map->span, FAULT_UNOBSERVABLE, "`count: changed` needs `instances`");
    return false;
}

static bool read_increment(const SourceSite *site, const Yaml *map, const Type *target,
                           Source *source)
{
    if (!site->is_write || !site->branch->outcome->instance_input) {
        load_error(site->loader, map->span, FAULT_UNOBSERVABLE,
                   "`increment` belongs in the `sets` of one existing row");
        return false;
    }
    bool is_whole = type_base(target)->kind == TYPE_INTEGER;
    source->kind = SOURCE_INCREMENT;
    source->literal = load_literal(site->loader, yaml_get(map, "increment"),
                                   type_primitive(is_whole ? TYPE_INTEGER : TYPE_DECIMAL));
    return source->literal != NULL;
}

static bool read_else(const SourceSite *site, const Yaml *map, const Type *target, Source *source)
{
    const Yaml *otherwise = shape_get(map, "else");
    if (!take_path(site, prefixed_path(site, "input.", yaml_get(map, "input")), source))
        return false;
    if (!otherwise)
        return true;
    source->kind = SOURCE_ELSE;
    source->type = type_required(source->type);
    source->otherwise = load_source(site, otherwise, target);
    return source->otherwise != NULL;
}

static bool read_related(const SourceSite *site, const Yaml *map, const Type *target,
                         Source *source)
{
    (void)target;
    return load_related_source(site->branch, site->scope, yaml_get(map, "related"), source);
}

static bool read_missing(const SourceSite *site, const Yaml *map, const Type *target,
                         Source *source)
{
    (void)target;
    Via via;
    if (!load_via(site->branch, yaml_get(map, "missing"), &via))
        return false;
    const Type *list = type_base(via.path->type);
    if (list->kind != TYPE_LIST) {
        load_error(site->loader, map->span, FAULT_MISMATCH,
                   "`missing` needs a List, and `%s` is %s", via.path->text, via.path->type->name);
        return false;
    }
    source->kind = SOURCE_MISSING;
    source->type = list->of;
    PUSH(site->loader->arena, source->hops, via);
    return true;
}

static bool read_append(const SourceSite *site, const Yaml *map, const Type *target, Source *source)
{
    Loader *loader = site->loader;
    source->kind = SOURCE_APPEND;
    source->path = prefixed_path(site, "input.", yaml_get(map, "append"));
    if (!source->path)
        return false;
    const Type *list = type_base(target);
    const Type *element = type_required(source->path->type);
    if (!site->is_write)
        load_error(loader, map->span, FAULT_UNOBSERVABLE, "`append` belongs in `sets`");
    else if (list->kind == TYPE_LIST && !load_is_unknown(loader, element) &&
             !spec_permits(loader->spec, element, list->of))
        load_error(loader, map->span, FAULT_MISMATCH, "`%s` is %s, and the list is %s",
                   source->path->text, source->path->type->name, target->name);
    return true;
}

static bool read_expr(const SourceSite *site, const Yaml *map, const Type *target, Source *source)
{
    source->kind = SOURCE_EXPR;
    source->expr = load_expression_for(site->loader, site->scope, yaml_get(map, "expr"), target);
    return source->expr != NULL;
}

static const Form forms[] = {
    {"generated", "present", read_generated, 4},
    {"cleared", NULL, read_cleared, 1},
    {"response", NULL, read_keyed_path, 4},
    {"subject", NULL, read_keyed_path, 14},
    {"increment", NULL, read_increment, 14},
    {"input", "else", read_else, 14},
    {"related", NULL, read_related, 16},
    {"caller", NULL, read_keyed_path, 16},
    {"count", NULL, read_count, 16},
    {"changed", NULL, read_changed, 25},
    {"payload", NULL, read_keyed_path, 27},
    {"expr", NULL, read_expr, 27},
    {"missing", NULL, read_missing, 28},
    {"append", NULL, read_append, 31},
};

/* A struct may have a member that is called like a form; then what it is given decides. */
static bool is_member_instead(const SourceSite *site, const Form *form, const Yaml *value,
                              const Type *target)
{
    const Type *base = type_base(target);
    if (base->kind != TYPE_STRUCT || !fields_find(base->fields, name_intern(form->key)))
        return false;
    if (site->loader->spec->format < form->since)
        return true;
    if (form->read == read_related)
        return !shape_get(value, "via") && !shape_get(value, "entity");
    if (form->read == read_count)
        return !shape_is_word(value, "changed");
    return !shape_is_scalar(value) || string_starts_with(value->text, "input.");
}

static const Form *find_form(const SourceSite *site, const Yaml *map, const Type *target)
{
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        const Yaml *value = yaml_get(map, form->key);
        if (value && value->kind != YAML_NULL &&
            map->entries.count == (form->companion && yaml_get(map, form->companion) ? 2 : 1))
            return is_member_instead(site, form, value, target) ? NULL : form;
    }
    return NULL;
}

static bool read_mapping(const SourceSite *site, const Yaml *map, const Type *target,
                         Source *source)
{
    Loader *loader = site->loader;
    const Form *form = site->branch ? find_form(site, map, target) : NULL;
    if (form)
        return form->read(site, map, target, source);
    const Type *base = type_base(target);
    if (base == loader->unknown)
        return false;
    if (base->kind != TYPE_STRUCT) {
        load_error(loader, map->span, FAULT_MISMATCH,
                   "this mapping is no value source, and %s is not a struct", target->name);
        Strings keys = {0};
        for (const Form *other = forms; other < forms + COUNT_OF(forms); other++)
            PUSH(loader->scratch, keys, other->key);
        if (map->entries.count == 1 && site->branch)
            load_suggest(loader, map->entries.items[0].name, keys);
        return false;
    }
    source->kind = SOURCE_STRUCT;
    source->members = load_assignments(site, map, base->fields, base->name);
    EACH (member, base->fields)
        if (!type_is_optional(member->type) && !yaml_get(map, member->name) &&
            source->members.count == map->entries.count)
            load_error(loader, map->span, FAULT_MISSING, "nothing gives the member `%s` of %s",
                       member->name, base->name);
    return true;
}

static bool has_source_prefix(const SourceSite *site, const char *text)
{
    const char *dot = strchr(text, '.');
    if (!dot)
        return false;
    const char *first = arena_substring(site->loader->scratch, text, (size_t)(dot - text));
    if (site->branch)
        return string_equal(first, "input") || scope_binder(site->scope, first);
    return word_index(first, KEYS("event", "context", "host_context", "host_read")) >= 0;
}

/* What a text that looks like a reference gone wrong should have been; NULL for any other. */
static const char *meant_reference(const SourceSite *site, const char *text, const Type *target)
{
    Arena *scratch = site->loader->scratch;
    const char *prefix = site->branch ? "input" : "event";
    const Fields *fields = site->scope->fields[site->branch ? ROOT_INPUT : ROOT_EVENT];
    const char *dot = strchr(text, '.');
    if (!is_path_spelling(text) || type_variant(type_base(target), text) || !fields)
        return NULL;
    if (site->branch && string_starts_with(text, "subject."))
        return arena_format(scratch, "{subject: %s}", dot + 1);
    const char *name = dot ? dot + 1 : text;
    if (site->is_write || !fields_find(*fields, name_intern(name)))
        return NULL;
    const char *first = dot ? arena_substring(scratch, text, (size_t)(dot - text)) : prefix;
    bool is_near = word_index(first, KEYS("input", "event")) >= 0 ||
                   name_nearest(first, word_list(scratch, KEYS(prefix)));
    return is_near ? arena_format(scratch, "%s.%s", prefix, name) : NULL;
}

static bool read_scalar(const SourceSite *site, const Yaml *node, const Type *target,
                        Source *source)
{
    Loader *loader = site->loader;
    if (node->kind == YAML_TEXT && has_source_prefix(site, node->text))
        return take_path(site, prefixed_path(site, "", node), source);
    const char *meant = node->kind == YAML_TEXT ? meant_reference(site, node->text, target) : NULL;
    if (meant) {
        load_error(loader, node->span, FAULT_MISSPELLED, "`%s` would be read as literal text",
                   node->text);
        load_hint(loader, arena_format(loader->scratch, "did you mean `%s`?", meant));
        return false;
    }
    if (node->kind == YAML_NULL) {
        load_error(loader, node->span, FAULT_MISMATCH, "null is not a value source");
        load_hint(loader, "`sets` makes an Optional field absent with {cleared: true}");
        return false;
    }
    source->kind = SOURCE_LITERAL;
    source->literal = load_literal(loader, node, target);
    return source->literal != NULL;
}

const Source *load_source(const SourceSite *site, const Yaml *node, const Type *target)
{
    Source source = {.span = node->span};
    if (node->kind == YAML_MAP ? read_mapping(site, node, target, &source)
                               : read_scalar(site, node, target, &source))
        return CLONE(site->loader->arena, Source, &source);
    load_withhold(site->loader);
    return NULL;
}

Assignment load_assignment(const YamlEntry *entry, const Field *target, const Source *source)
{
    return (Assignment){.target = target,
                        .source = source,
                        .span = span_of_entry(entry),
                        .key = entry->key,
                        .node = entry->value};
}

Assignments load_assignments(const SourceSite *site, const Yaml *map, Fields targets, Name owner)
{
    Loader *loader = site->loader;
    Assignments assignments = {0};
    Entries entries = shape_entries(loader, map);
    EACH (entry, entries) {
        const Field *target = load_field_named(loader, targets, entry->name, entry->key->span,
                                               FAULT_UNDECLARED, "a field", owner);
        const Source *source = target ? load_source(site, entry->value, target->type) : NULL;
        if (source)
            PUSH(loader->arena, assignments, load_assignment(entry, target, source));
    }
    return assignments;
}
