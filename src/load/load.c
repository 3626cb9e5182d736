/* The stages of loading, in order. */
#include "load/load.h"

#include "base/file.h"
#include "base/threads.h"
#include "check/check.h"
#include "load/files.h"
#include "load/scope.h"
#include "load/shape.h"
#include "load/types.h"

#include <string.h>

static Loader start(Arena *arena, Arena *scratch, Diags *diags)
{
    Loader loader = {.arena = arena, .scratch = scratch, .diags = diags, .spec = NEW(arena, Spec)};
    load_enter_anonymous(&loader, "SPEC");
    load_primitives(&loader);
    return loader;
}

/* Runs a stage on each declaration of a kind that is still readable. */
#define RUN_STAGE(loader, kind, stage)                                                             \
    EACH (declaration, (loader)->declared[kind]) {                                                 \
        (loader)->current = *declaration;                                                          \
        if (!(*declaration)->is_broken)                                                            \
            stage((loader), (*declaration)->object, (*declaration)->node);                         \
    }

static void read_data(Loader *loader)
{
    RUN_STAGE(loader, DECLARATION_TYPE, load_type_shape)
    RUN_STAGE(loader, DECLARATION_ENTITY, load_entity_shape)
    load_break_type_cycles(loader);
    RUN_STAGE(loader, DECLARATION_TYPE, load_type_rules)
    RUN_STAGE(loader, DECLARATION_ENTITY, load_entity_rules)
    RUN_STAGE(loader, DECLARATION_EVENT, load_event)
    RUN_STAGE(loader, DECLARATION_ERROR, load_declared_error)
    RUN_STAGE(loader, DECLARATION_ACTOR, load_actor)
    EACH (root, loader->roots)
        load_conversions(loader, shape_get(*root, "conversions"));
}

static void read_behaviour(Loader *loader)
{
    load_grants(loader);
    load_outcome_groups(loader);
    RUN_STAGE(loader, DECLARATION_COMMAND, load_command)
    RUN_STAGE(loader, DECLARATION_VIEW, load_view)
    RUN_STAGE(loader, DECLARATION_COMPONENT, load_component)
    RUN_STAGE(loader, DECLARATION_BINDING, load_binding)
    load_preconditions(loader, shape_get(loader->header, "preconditions"));
    load_topology(loader);
}

static void withhold_users(Loader *loader)
{
    Declarations pending = {0};
    for (DeclarationKind kind = 0; kind < DECLARATION_KIND_COUNT; kind++)
        EACH (declaration, loader->declared[kind])
            if ((*declaration)->is_withheld)
                PUSH(loader->scratch, pending, *declaration);
    while (pending.count) {
        Declarations users = pending.items[--pending.count]->users;
        EACH (user, users)
            if (!(*user)->is_withheld) {
                (*user)->is_withheld = true;
                PUSH(loader->scratch, pending, *user);
            }
    }
}

/* Whether the rule only misses something that the specification has, and that was withheld. */
static bool follows_from_withholding(const Loader *loader, const Diag *diag)
{
    if (string_equal(diag->code, "ESS-ENTITY-005"))
        return loader->lacks_moves || map_get_hash(&loader->performed, span_key(diag->span));
    return string_equal(diag->code, "ESS-COMPONENT-007");
}

static void check_what_stands(Loader *loader, bool is_whole)
{
    Model model = {.spec = loader->spec};
    if (is_whole) {
        check_model(&model, loader->diags);
        return;
    }
    Diags found = {.arena = loader->diags->arena};
    loader->spec->preconditions.count = 0;
    check_model(&model, &found);
    EACH (command, loader->declared[DECLARATION_COMMAND])
        loader->lacks_moves |= (*command)->is_broken;
    EACH (diag, found.list) {
        if (diag->severity != SEVERITY_ERROR || follows_from_withholding(loader, diag))
            continue;
        PUSH(found.arena, loader->diags->list, *diag);
        loader->diags->error_count++;
    }
}

static int compare_places(const void *left, const void *right, void *context)
{
    (void)context;
    return span_compare(((const Diag *)left)->span, ((const Diag *)right)->span);
}

/* `roots` holds NULL for each file that could not be read. `before` is `diags` before reading. */
static const Spec *load_roots(Arena *arena, Nodes roots, Diags before, Diags *diags)
{
    Arena scratch = {0};
    Loader loader = start(arena, &scratch, diags);
    EACH (root, roots) {
        if (!*root)
            loader.lacks_declarations = true;
        else
            PUSH(&scratch, loader.roots, *root);
    }
    load_header(&loader);
    load_declare(&loader);
    read_data(&loader);
    read_behaviour(&loader);
    if (loader.spec->system && !loader.lacks_declarations && !loader.lacks_conversions) {
        withhold_users(&loader);
        load_link(&loader);
        check_what_stands(&loader, diags->error_count == before.error_count);
    }
    arena_free(&scratch);
    if (diags->list.count > before.list.count)
        list_sort(diags->list.items + before.list.count, diags->list.count - before.list.count,
                  sizeof(Diag), compare_places, NULL);
    return diags->error_count == before.error_count ? loader.spec : NULL;
}

/* Scenarios and our own files may lie beside a specification, and say what they are. */
static bool is_another_document(const Yaml *root)
{
    const Yaml *type = shape_get(root, "type");
    const Yaml *format = shape_get(root, "format");
    return (type && type->kind == YAML_TEXT && string_starts_with(type->text, "ess-scenario/")) ||
           (format && format->kind == YAML_TEXT && string_starts_with(format->text, "specmut-"));
}

enum { FILES_PER_THREAD = 8 };

typedef struct FileReading {
    const char *path;
    const char *relative;
    Diags diags;
    const Yaml *root;
} FileReading;

typedef struct FolderReading {
    LIST(FileReading) files;
    Arena *arenas; /* by worker */
} FolderReading;

static void read_file(void *context, unsigned worker, size_t index)
{
    FolderReading *folder = context;
    FileReading *file = &folder->files.items[index];
    /* A copy, since neighbours in the array share a cache line. */
    Arena arena = folder->arenas[worker];
    Diags diags = {.arena = &arena};
    file->root = yaml_read_file(&arena, file->path, file->relative, &diags);
    file->diags = (Diags){.list = diags.list, .error_count = diags.error_count};
    folder->arenas[worker] = arena;
}

/* Their faults are reported in the order of the files. */
static Nodes read_files(Arena *arena, const char *path, Strings relatives, unsigned jobs,
                        Diags *diags)
{
    jobs = threads_worthwhile(jobs, relatives.count, FILES_PER_THREAD);
    FolderReading folder = {.arenas = NEW_ARRAY(arena, Arena, jobs)};
    EACH (relative, relatives)
        PUSH(arena, folder.files,
             (FileReading){.path = path_join(arena, path, *relative), .relative = *relative});
    threads_for_each(jobs, folder.files.count, read_file, &folder);
    for (unsigned worker = 0; worker < jobs; worker++)
        arena_adopt(arena, &folder.arenas[worker]);
    Nodes roots = {0};
    EACH (file, folder.files) {
        EACH (diag, file->diags.list)
            PUSH(diags->arena, diags->list, *diag);
        diags->error_count += file->diags.error_count;
        PUSH(arena, roots, file->root);
    }
    return roots;
}

const Spec *load_spec(Arena *arena, const char *path, unsigned jobs, Diags *diags)
{
    Diags before = *diags;
    Nodes roots = {0};
    if (file_kind(path) != FILE_FOLDER) {
        const char *slash = strrchr(path, '/');
        PUSH(arena, roots, yaml_read_file(arena, path, slash ? slash + 1 : path, diags));
        return load_roots(arena, roots, before, diags);
    }
    Strings relatives = {0};
    bool was_scanned = false;
    if (!files_of_folder(arena, path, &relatives, &was_scanned, diags))
        return NULL;
    Nodes read = read_files(arena, path, relatives, jobs, diags);
    EACH (root, read)
        if (!was_scanned || !is_another_document(*root))
            PUSH(arena, roots, *root);
    return load_roots(arena, roots, before, diags);
}

const Spec *load_spec_texts(Arena *arena, const SourceText *texts, size_t count, Diags *diags)
{
    Diags before = *diags;
    Nodes roots = {0};
    for (const SourceText *text = texts; text < texts + count; text++)
        PUSH(arena, roots,
             yaml_read_bytes(arena, text->relative, text->relative, text->bytes, text->length,
                             diags));
    return load_roots(arena, roots, before, diags);
}

const Pred *load_row_predicate(Arena *arena, const Value *document, const Fields *fields,
                               Diags *diags)
{
    Text text = {.arena = arena};
    yaml_write_flow(&text, document);
    const Yaml *node =
        yaml_read_bytes(arena, "predicate", "predicate", text_string(&text), text.length, diags);
    if (!node)
        return NULL;
    Loader loader = start(arena, arena, diags);
    loader.spec->format = NEWEST_FORMAT;
    Scope scope = {.bare_root = ROOT_VALUE, .is_untyped = !fields, .is_canonical = true};
    scope.fields[ROOT_VALUE] = fields;
    const Pred *pred = load_predicate(&loader, &scope, node);
    return loader.current->is_withheld ? NULL : pred;
}
