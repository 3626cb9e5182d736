/* Finds the files of authored scenarios, and compiles each: setups, then acts, then assertions. */
#include "base/file.h"
#include "load/load.h"
#include "model/conform.h"
#include "model/print.h"
#include "suite/author.h"

#include <string.h>

static unsigned read_version(Author *author, const Yaml *root)
{
    const Yaml *node = yaml_get(root, "type");
    for (unsigned version = 1; node && version <= AUTHORED_NEWEST; version++)
        if (string_equal(node->text, arena_format(author->arena, AUTHORED_FORMAT "%u", version)))
            return version;
    author_error(author, node ? node : root, node ? AUTHOR_UNKNOWN_FORMAT : AUTHOR_UNREADABLE,
                 "a scenario starts with a `type` from " AUTHORED_FORMAT "1 to /%d",
                 AUTHORED_NEWEST);
    return 0;
}

static const Type *fixture_type(Author *author, const Yaml *node)
{
    for (TypeKind kind = TYPE_STRING; kind <= TYPE_JSON; kind++)
        if (string_equal(node->text, type_primitive(kind)->name))
            return type_primitive(kind);
    return author_declaration(author, node, DECLARATION_TYPE);
}

static void add_fixtures(Author *author, const Yaml *node)
{
    Arena *arena = author->arena;
    if (node->kind != YAML_MAP) {
        author_error(author, node, AUTHOR_UNREADABLE, "`fixtures` maps each name to its type");
        return;
    }
    EACH (entry, node->entries) {
        const Type *type = fixture_type(author, entry->value);
        if (author_local_name(author, entry->key) && type)
            PUSH(arena, author->fixtures, (Field){.name = entry->name, .type = type});
    }
    if (!author->fixtures.count)
        return;
    Members detail = {0};
    members_add(arena, &detail, "fixtures",
                value_object(arena, contract_of_fields(arena, author->fixtures)));
    PUSH(arena, author->steps,
         (Step){.kind = STEP_RESOLVE_FIXTURES, .detail = value_object(arena, detail)});
}

static void check_row(Author *author, const Yaml *setup, const Entity *entity, const Step *step)
{
    Row *row = row_new(author->arena, entity, 0);
    row_set_state(row, entity_state(entity, step->qualifier));
    row->slots[SLOT_IDENTITY] = step->extra;
    for (uint32_t slot = SLOT_FIRST_FIELD; slot < entity->slots.count; slot++)
        row->slots[slot] = value_member(step->values, entity->slots.items[slot].name);
    const Pred *broken = row_broken_invariant(author->arena, row);
    if (broken)
        author_error(author, setup, AUTHOR_WRONG_TYPE, "this row breaks the invariant `%s` of %s",
                     pred_display(author->arena, broken), entity->name);
    Hash key = {0};
    hash_string(&key, entity->name);
    value_hash(&key, step->extra);
    if (map_get_hash(&author->identities, key))
        author_error(author, yaml_get(setup, "identity"), AUTHOR_DUPLICATE,
                     "another %s has this identity", entity->name);
    map_put_hash(author->arena, &author->identities, key, entity);
}

static void add_setup(Author *author, const Yaml *node, Instance *instance)
{
    instance->is_bound = true;
    if (!instance->entity || !AUTHOR_MAP(author, node, 2, "identity", "state", "fields"))
        return;
    uint32_t errors = author->diags->error_count;
    const Entity *entity = instance->entity;
    const Field *slots = entity->slots.items;
    Fields fields = {entity->slots.items + SLOT_FIRST_FIELD, entity->slots.count - SLOT_FIRST_FIELD,
                     0};
    instance->identity =
        author_value(author, yaml_get(node, "identity"), slots[SLOT_IDENTITY].type, USAGE_SETUP);
    const Value *state =
        author_value(author, yaml_get(node, "state"), slots[SLOT_STATE].type, USAGE_SETUP);
    const Value *values = author_record(author, author_get(author, node, "fields", 1), node, fields,
                                        entity->name, USAGE_SETUP);
    if (errors != author->diags->error_count)
        return;
    Step step = {.kind = STEP_ESTABLISH_ENTITY,
                 .subject = entity->name,
                 .qualifier = name_intern(state->text),
                 .instance = instance->name,
                 .values = values,
                 .extra = instance->identity};
    check_row(author, node, entity, &step);
    author_replay_setup(author, entity, &step);
    PUSH(author->arena, author->steps, step);
}

static void add_arranged(Author *author, const Yaml *node)
{
    if (!AUTHOR_MAP(author, node, 2, "instance", "entity", "setup"))
        return;
    Instance *instance = NEW(author->arena, Instance);
    instance->name = author_local_name(author, yaml_get(node, "instance"));
    instance->entity = author_declaration(author, yaml_get(node, "entity"), DECLARATION_ENTITY);
    if (!instance->name)
        return;
    if (map_get(&author->instances, instance->name))
        author_error(author, yaml_get(node, "instance"), AUTHOR_DUPLICATE, "`%s` is arranged twice",
                     instance->name);
    map_put(author->arena, &author->instances, instance->name, instance);
    PUSH(author->arena, author->instance_names, instance->name);
    const Yaml *setup = author_get(author, node, "setup", AUTHORED_SETUP);
    if (setup)
        add_setup(author, setup, instance);
}

static void add_steps(Author *author, const Yaml *root)
{
    const Yaml *fixtures = author_get(author, root, "fixtures", AUTHORED_FIXTURES);
    if (fixtures)
        add_fixtures(author, fixtures);
    Nodes arranged = author_list(author, root, "arrange");
    EACH (node, arranged)
        add_arranged(author, *node);
    Nodes acts = author_list(author, root, "timeline");
    EACH (node, acts)
        author_act(author, *node);
    Nodes assertions = author_list(author, root, "assert");
    EACH (node, assertions)
        author_assertion(author, *node);
    if (!acts.count && !assertions.count)
        author_error(author, yaml_get(root, "scenario"), AUTHOR_DOES_NOTHING,
                     "a scenario needs a `timeline` or an `assert`");
}

const Scenario *author_scenario(Arena *arena, const Model *model, const Yaml *root, Diags *diags)
{
    uint32_t errors = diags->error_count;
    Author author = {.arena = arena, .model = model, .diags = diags, .at = INT64_MIN};
    author.knows_world = model->spec->bindings.count == 0;
    author.version = read_version(&author, root);
    if (!author.version || !AUTHOR_MAP(&author, root, 4, "type", "domain", "scenario", "summary",
                                       "fixtures", "arrange", "timeline", "assert"))
        return NULL;
    const Domain *domain =
        author_declaration(&author, yaml_get(root, "domain"), DECLARATION_DOMAIN);
    Name name = author_local_name(&author, yaml_get(root, "scenario"));
    Name summary = author_name(&author, yaml_get(root, "summary"));
    add_steps(&author, root);
    if (errors != diags->error_count)
        return NULL;

    Scenario *scenario = NEW(arena, Scenario);
    *scenario = (Scenario){.id = arena_format(arena, "%s/authored/%s", domain->name, name),
                           .purpose = summary,
                           .steps = author.steps,
                           .is_authored = true};
    PUSH(arena, scenario->source, (Subject){SUBJECT_DOMAIN, domain->name, NULL});
    scenario_seal(scenario);
    return scenario;
}

/* The YAML reader speaks in the codes of a specification. */
static const Yaml *read_document(Arena *arena, const char *path, Diags *diags)
{
    uint32_t first = diags->list.count;
    const Yaml *root = yaml_read_file(arena, path, path, diags);
    for (uint32_t i = first; i < diags->list.count; i++) {
        Diag *diag = &diags->list.items[i];
        diag->code =
            author_code(diags->arena, string_equal(diag->code, "ESS-SPEC-006") ? AUTHOR_REPEATED_KEY
                                                                               : AUTHOR_UNREADABLE);
    }
    return root;
}

static Strings find_files(Arena *arena, const char *path, Diags *diags)
{
    Strings paths = {0};
    if (file_kind(path) != FILE_FOLDER) {
        PUSH(arena, paths, path);
        return paths;
    }
    uint32_t errors = diags->error_count;
    const char *code = author_code(diags->arena, AUTHOR_UNREADABLE);
    Strings names = {0};
    Failure failure = {.arena = arena};
    if (!load_manifest_scenarios(arena, path, &paths, diags) &&
        !folder_list(arena, path, &names, &failure))
        diag_error(diags, (Span){0}, code, "%s", failure.message);
    EACH (name, names) {
        const char *file = path_join(arena, path, *name);
        if ((string_ends_with(file, ".yaml") || string_ends_with(file, ".yml") ||
             string_ends_with(file, AUTHORED_SUITE_EXTENSION)) &&
            file_kind(file) != FILE_FOLDER)
            PUSH(arena, paths, file);
    }
    if (!paths.count && errors == diags->error_count)
        diag_error(diags, (Span){0}, code,
                   "%s holds no scenario: no .yaml file of its own, or none listed under "
                   "`scenarios` in its ess-inputs.yaml",
                   path);
    return paths;
}

static Scenarios read_as_suite(Arena *arena, const char *path, Diags *diags)
{
    Failure failure = {.arena = arena};
    const Suite *suite = suite_read_file(arena, path, &failure);
    Scenarios scenarios = {0};
    if (suite)
        EACH (scenario, suite->scenarios)
            if ((*scenario)->is_authored)
                PUSH(arena, scenarios, *scenario);
    if (suite && scenarios.count < suite->scenarios.count)
        fail_with(&failure, "%s holds a scenario whose id is not `<domain>/authored/<name>`", path);
    if (failure.message)
        diag_error(diags, (Span){0}, author_code(diags->arena, AUTHOR_UNREADABLE), "%s",
                   failure.message);
    return scenarios;
}

/* `name` is where the file names its scenario. */
static Scenarios read_scenarios(Arena *arena, const Model *model, const char *path, Span *name,
                                Diags *diags)
{
    if (string_ends_with(path, AUTHORED_SUITE_EXTENSION))
        return read_as_suite(arena, path, diags);
    const Yaml *root = read_document(arena, path, diags);
    const Scenario *scenario = root ? author_scenario(arena, model, root, diags) : NULL;
    Scenarios scenarios = {0};
    if (scenario) {
        *name = yaml_get(root, "scenario")->span;
        PUSH(arena, scenarios, scenario);
    }
    return scenarios;
}

bool authored_load(Arena *arena, const Model *model, const char *path, Scenarios *scenarios,
                   Diags *diags)
{
    uint32_t errors = diags->error_count;
    Map files_by_id = {0};
    Strings files = find_files(arena, path, diags);
    EACH (file, files) {
        Span name = {0};
        Scenarios read = read_scenarios(arena, model, *file, &name, diags);
        EACH (scenario, read) {
            const char *other = map_get_string(&files_by_id, (*scenario)->id);
            if (other) {
                diag_error(diags, name, author_code(diags->arena, AUTHOR_DUPLICATE),
                           "%s also declares %s", other, (*scenario)->id);
                continue;
            }
            map_put_string(arena, &files_by_id, (*scenario)->id, *file);
            PUSH(arena, *scenarios, *scenario);
        }
    }
    scenarios_sort(scenarios);
    return errors == diags->error_count;
}
