/* The top level of each file: the header, the domains, and the name of every declaration. */
#include "load/shape.h"

#include <stdlib.h>
#include <string.h>

typedef struct Section {
    const char *key;
    const char *family;
    const char *name_alias;
    size_t size;
    DeclarationKind kind;
    NameKind name_kind;
} Section;

/* The kinds up to actors share one namespace, and all of those but types belong to a domain. */
static const Section sections[] = {
    {"types", "TYPE", NULL, sizeof(Type), DECLARATION_TYPE, NAME_QUALIFIED},
    {"entities", "ENTITY", NULL, sizeof(Entity), DECLARATION_ENTITY, NAME_QUALIFIED},
    {"commands", "COMMAND", NULL, sizeof(Command), DECLARATION_COMMAND, NAME_QUALIFIED},
    {"events", "EVENT", NULL, sizeof(Event), DECLARATION_EVENT, NAME_QUALIFIED},
    {"errors", "ERROR", NULL, sizeof(Error), DECLARATION_ERROR, NAME_QUALIFIED},
    {"views", "VIEW", NULL, sizeof(View), DECLARATION_VIEW, NAME_QUALIFIED},
    {"actors", "ACTOR", NULL, sizeof(Actor), DECLARATION_ACTOR, NAME_QUALIFIED},
    {"components", "COMPONENT", "component", sizeof(Component), DECLARATION_COMPONENT, NAME_KEBAB},
    {"bindings", "BINDING", "id", sizeof(Binding), DECLARATION_BINDING, NAME_KEBAB},
};

/* The positive number that follows `prefix`, written with no leading zero; else 0. */
static unsigned number_after(const char *text, const char *prefix)
{
    if (!string_starts_with(text, prefix))
        return 0;
    const char *digits = text + strlen(prefix);
    size_t length = strspn(digits, "0123456789");
    if (length == 0 || length > 9 || digits[length] || digits[0] == '0')
        return 0;
    return (unsigned)strtoul(digits, NULL, 10);
}

static void read_format(Loader *loader, const Yaml *node)
{
    const char *text = shape_text(loader, node);
    unsigned format = text ? number_after(text, "ess/") : 1;
    if (!format)
        load_error(loader, node->span, FAULT_UNSUPPORTED,
                   "`%s` is not a specification format: write ess/1 to ess/%d", text,
                   NEWEST_FORMAT);
    if (format > NEWEST_FORMAT)
        diag_note(loader->diags, node->span,
                  "%s is newer than this specmut knows, so it is read as ess/%d", text,
                  NEWEST_FORMAT);
    loader->spec->format = format ? format : NEWEST_FORMAT;
}

static void read_version(Loader *loader, const Yaml *node)
{
    const char *text = shape_text(loader, node);
    unsigned version = text ? number_after(text, text[0] == 'v' ? "v" : "") : 1;
    if (!version)
        load_error(loader, node->span, FAULT_MISMATCH,
                   "`%s` is not a version: write v1, v2 and so on", text);
    loader->spec->version = arena_format(loader->arena, "v%u", version);
}

/* What a failed write or merge leaves, whose rules would go unaudited. A comment shows intent. */
static bool is_blank(const SourceFile *file)
{
    size_t start = utf8_bom_length(file->text, file->length);
    return start + strspn(file->text + start, " \t\r\n") == file->length;
}

static void read_top_level(Loader *loader, const Yaml *root)
{
    PUSH(loader->arena, loader->spec->files, root->span.file);
    if (is_blank(root->span.file)) {
        load_error(loader, root->span, FAULT_EMPTY, "the file is empty");
        load_hint(loader, "restore it, or remove it");
        loader->lacks_declarations = true;
    }
    if (root->kind != YAML_NULL &&
        !shape_map(loader, root,
                   KEYS("system", "format", "version", "domains", "preconditions", "domain",
                        "naming", "summary", "types", "entities", "commands", "events", "errors",
                        "views", "actors", "components", "bindings", "conversions",
                        "outcome_groups", "topology")))
        loader->lacks_declarations = true;
    shape_prose(loader, root);
    const Yaml *system = shape_get(root, "system");
    if (system && loader->header)
        load_error(loader, system->span, FAULT_DUPLICATE, "%s already declares the system",
                   loader->header->span.file->path);
    else if (system)
        loader->header = root;
}

static void refuse_header_keys(Loader *loader, const Yaml *root)
{
    for (const char *const *key = KEYS("format", "version", "domains", "preconditions"); *key;
         key++)
        if (shape_get(root, *key))
            load_error(loader, shape_key_span(root, *key), FAULT_MISSING,
                       "`%s` belongs in the file that declares `system`", *key);
}

void load_header(Loader *loader)
{
    EACH (root, loader->roots)
        read_top_level(loader, *root);
    loader->spec->format = NEWEST_FORMAT;
    if (!loader->header) {
        Span start = {.file = loader->roots.count ? loader->roots.items[0]->span.file : NULL};
        if (!loader->lacks_declarations) {
            load_error(loader, start, FAULT_MISSING, "no file declares `system`");
            load_hint(loader, "if this is one file of several, give --path their folder");
        }
        loader->lacks_declarations = true;
        return;
    }
    EACH (root, loader->roots)
        if (!shape_get(*root, "system"))
            refuse_header_keys(loader, *root);
    loader->spec->system = shape_name(loader, shape_get(loader->header, "system"), NAME_QUALIFIED);
    read_format(loader, shape_get(loader->header, "format"));
    read_version(loader, shape_get(loader->header, "version"));
}

static bool lies_under(Name name, Name parent)
{
    return string_starts_with(name, parent) && name[strlen(parent)] == '.';
}

static Declaration *add_declaration(Loader *loader, Declaration declaration, size_t size)
{
    Declaration *added = CLONE(loader->scratch, Declaration, &declaration);
    added->object = arena_alloc(loader->arena, size);
    PUSH(loader->scratch, loader->declared[added->kind], added);
    map_put(loader->scratch, &loader->by_name[added->kind], added->name, added);
    return added;
}

static void check_wire_name(Loader *loader, const Yaml *node)
{
    const Yaml *wire = shape_get(shape_get(node, "naming"), "wire");
    if (wire && wire->kind == YAML_TEXT &&
        (strchr(wire->text, '/') || word_index(wire->text, KEYS(".", "..")) >= 0))
        load_error(loader, wire->span, FAULT_UNREADABLE,
                   "the wire name `%s` cannot be one segment of a path", wire->text);
}

/* The declaration keeps the first file that names the domain. */
static void merge_naming(Loader *loader, Declaration *domain, const Yaml *root)
{
    const Yaml *earlier = shape_get(domain->node, "naming");
    const Yaml *naming = shape_get(root, "naming");
    if (!earlier)
        domain->node = root;
    if (!earlier || !naming || naming->kind != YAML_MAP)
        return;
    EACH (entry, naming->entries) {
        const Yaml *other = shape_get(earlier, entry->name);
        if (other && shape_is_scalar(other) && shape_is_scalar(entry->value) &&
            !string_equal(other->text, entry->value->text))
            load_error(loader, entry->value->span, FAULT_CONFLICT, "%s gives %s another `%s`",
                       earlier->span.file->path, domain->name, entry->name);
    }
}

static const Domain *declare_domain(Loader *loader, const Yaml *root)
{
    load_enter_anonymous(loader, "DOMAIN");
    const Yaml *node = shape_get(root, "domain");
    Name name = shape_name(loader, node, NAME_QUALIFIED);
    if (!name)
        return NULL;
    check_wire_name(loader, root);
    Declaration *declaration = load_find(loader, DECLARATION_DOMAIN, name);
    if (declaration) {
        merge_naming(loader, declaration, root);
        return declaration->object;
    }
    Name system = loader->spec->system;
    if (name == system)
        load_error(loader, node->span, FAULT_SELF_REFERENCE,
                   "a domain cannot have the system's own name, `%s`", name);
    else if (system && !lies_under(name, system))
        load_error(loader, node->span, FAULT_CONFLICT, "the domain `%s` must start with `%s.`",
                   name, system);
    Declaration domain = {
        .kind = DECLARATION_DOMAIN, .name = name, .name_span = node->span, .node = root};
    Domain *object = add_declaration(loader, domain, sizeof(Domain))->object;
    *object = (Domain){.name = name, .span = node->span};
    return object;
}

static const Declaration *find_clash(const Loader *loader, DeclarationKind kind, Name name)
{
    if (kind > DECLARATION_ACTOR)
        return load_find(loader, kind, name);
    const Declaration *clash = NULL;
    for (DeclarationKind other = 0; other <= DECLARATION_ACTOR && !clash; other++)
        clash = load_find(loader, other, name);
    return clash;
}

static Name read_declared_name(Loader *loader, const Section *section, const Yaml *node, Span *span)
{
    if (node->kind != YAML_MAP) {
        shape_mismatch(loader, node, "a mapping");
        return NULL;
    }
    const Yaml *alias = section->name_alias ? shape_get(node, section->name_alias) : NULL;
    if (alias && shape_get(node, "name"))
        load_error_in(loader, "SPEC", alias->span, FAULT_CONFLICT, "write `name` or `%s`, not both",
                      section->name_alias);
    const Yaml *name = alias ? alias : shape_need(loader, node, "name");
    if (name)
        *span = name->span;
    return shape_name(loader, name, section->name_kind);
}

static void check_placement(Loader *loader, const Declaration *declaration)
{
    Name system = loader->spec->system;
    DeclarationKind kind = declaration->kind;
    if (kind == DECLARATION_TYPE && system && !lies_under(declaration->name, system))
        load_error(loader, declaration->name_span, FAULT_CONFLICT,
                   "the type `%s` must start with `%s.`", declaration->name, system);
    if (kind == DECLARATION_COMMAND || kind == DECLARATION_VIEW)
        check_wire_name(loader, declaration->node);
}

static void declare(Loader *loader, const Section *section, const Yaml *node, const Domain *domain)
{
    Declaration read = {
        .kind = section->kind, .family = section->family, .node = node, .domain = domain};
    load_enter_anonymous(loader, section->family);
    read.name = read_declared_name(loader, section, node, &read.name_span);
    if (!read.name) {
        loader->lacks_declarations = true;
        return;
    }
    const Declaration *clash = find_clash(loader, read.kind, read.name);
    if (clash) {
        Span first = clash->name_span;
        load_error(loader, read.name_span, FAULT_DUPLICATE, "`%s` is already declared at %s:%u",
                   read.name, first.file->path, source_position(first.file, first.start).line);
        if (load_find(loader, read.kind, read.name))
            return;
    }
    check_placement(loader, &read);
    bool needs_domain = read.kind != DECLARATION_TYPE && read.kind <= DECLARATION_ACTOR;
    read.is_withheld = needs_domain && !domain;
    add_declaration(loader, read, section->size);
}

static void declare_file(Loader *loader, const Yaml *root)
{
    const Domain *domain = declare_domain(loader, root);
    for (const Section *section = sections; section < sections + COUNT_OF(sections); section++) {
        const Declaration *list = load_enter_anonymous(loader, section->family);
        Nodes nodes = shape_list(loader, shape_get(root, section->key));
        loader->lacks_declarations |= list->is_broken;
        bool needs_domain = section->kind != DECLARATION_TYPE && section->kind <= DECLARATION_ACTOR;
        if (nodes.count && needs_domain && !domain && !loader->lacks_declarations)
            load_error(loader, shape_key_span(root, section->key), FAULT_UNDECLARED,
                       "a file that declares %s needs a `domain`", section->key);
        EACH (node, nodes)
            declare(loader, section, *node, domain);
    }
}

static void check_roster(Loader *loader)
{
    load_enter_anonymous(loader, "SPEC");
    Nodes roster = shape_list(loader, shape_get(loader->header, "domains"));
    Map listed = {0};
    EACH (node, roster) {
        const Domain *domain = load_reference(loader, DECLARATION_DOMAIN, *node);
        if (domain)
            map_put(loader->scratch, &listed, domain->name, domain);
    }
    if (!roster.count)
        return;
    EACH (domain, loader->declared[DECLARATION_DOMAIN])
        if (!map_get(&listed, (*domain)->name))
            load_error_in(loader, "DOMAIN", (*domain)->name_span, FAULT_CONFLICT,
                          "the system's `domains` does not list `%s`", (*domain)->name);
}

void load_declare(Loader *loader)
{
    EACH (root, loader->roots)
        declare_file(loader, *root);
    for (DeclarationKind kind = 0; kind < DECLARATION_KIND_COUNT; kind++)
        declarations_sort(loader->declared[kind]);
    /* A type may be mentioned before it is read, and a wrapper's spelling needs its name. */
    EACH (declaration, loader->declared[DECLARATION_TYPE]) {
        Type *type = (*declaration)->object;
        type->name = (*declaration)->name;
    }
    check_roster(loader);
}
