/* Commands: their input, and the outcomes that they declare or gain from groups. */
#include "load/outcome.h"
#include "load/shape.h"
#include "load/types.h"

static void read_fixtures(Loader *loader, Command *command, const Yaml *map)
{
    Entries entries = shape_entries(loader, map);
    EACH (entry, entries) {
        const Field *input = load_field_named(loader, command->input, entry->name, entry->key->span,
                                              FAULT_UNDECLARED, "an input", command->name);
        Name fixture = shape_name(loader, entry->value, NAME_KEBAB);
        if (!input || !fixture || load_is_unknown(loader, input->type))
            continue;
        command->input.items[input->index].fixture = fixture;
        const Type *earlier = map_get(&loader->fixtures, fixture);
        if (!earlier)
            map_put(loader->scratch, &loader->fixtures, fixture, input->type);
        else if (earlier != input->type)
            load_error(loader, entry->value->span, FAULT_MISMATCH,
                       "the fixture `%s` is %s here, and %s elsewhere", fixture, input->type->name,
                       earlier->name);
    }
}

static void read_one_time_response(Loader *loader, Outcome *outcome, const Yaml *list)
{
    const Command *command = outcome->command;
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes) {
        const Field *field =
            load_field_named(loader, command->response, shape_name(loader, *node, NAME_ANY),
                             (*node)->span, FAULT_UNDECLARED, "a response field", command->name);
        if (field)
            PUSH(loader->arena, outcome->one_time_response, field->name);
    }
}

/* Reads what siblings need to know of it. NULL if it is unreadable. */
static Outcome *start_outcome(Loader *loader, const Command *command, const Yaml *node)
{
    if (!shape_map(loader, node,
                   KEYS("name", "when", "error", "emits", "payload", "instance", "sets", "moves",
                        "summary", "creates", "updates", "deletes", "preserves", "wrong_state",
                        "external", "when_subject", "when_subject_state", "when_state_changes",
                        "when_related", "unknown_instance", "existing_instance", "input_absent",
                        "refuses", "before_row", "into", "instances", "affects", "compensates",
                        "accepts", "returns", "one_time_response", "replays", "refs")))
        return NULL;
    Outcome *outcome = NEW(loader->arena, Outcome);
    *outcome = (Outcome){.command = command, .span = node->span, .node = node};
    outcome->name = shape_name(loader, shape_need(loader, node, "name"), NAME_KEBAB);
    if (!outcome->name)
        return NULL;
    shape_prose(loader, node);
    outcome->is_refusal = shape_get(node, "error") != NULL;
    outcome->before_row = shape_flag(loader, shape_get(node, "before_row"));
    outcome->compensates = shape_flag(loader, shape_get(node, "compensates"));
    outcome->returns = shape_flag(loader, shape_get(node, "returns"));
    outcome->accepts_nothing =
        shape_choice(loader, shape_get(node, "accepts"), KEYS("nothing")) == 0;
    read_one_time_response(loader, outcome, shape_get(node, "one_time_response"));
    load_action(loader, outcome, node);
    return outcome;
}

Strings outcome_names(Arena *arena, Outcomes outcomes)
{
    Strings names = {0};
    EACH (outcome, outcomes)
        PUSH(arena, names, (*outcome)->name);
    return names;
}

static void read_replays(const Branch *branch)
{
    Loader *loader = branch->loader;
    const Yaml *node = shape_get(branch->node, "replays");
    const char *name = shape_text(loader, node);
    if (!name)
        return;
    const Command *command = branch->outcome->command;
    const Outcome *origin = command_outcome(command, name);
    branch->outcome->replays = origin;
    if (origin && !origin->is_refusal &&
        (origin->action == ACTION_CREATES || origin->action == ACTION_MOVES))
        return;
    load_error(loader, node->span, FAULT_UNDECLARED,
               "`%s` is not an outcome of %s that creates or moves a row", name, command->name);
    if (!origin)
        load_suggest(loader, name, outcome_names(loader->scratch, command->outcomes));
}

static void finish_outcome(Loader *loader, Outcome *outcome, Outcomes declared,
                           bool subject_is_unreadable)
{
    const Command *command = outcome->command;
    Branch branch = {.loader = loader,
                     .outcome = outcome,
                     .node = outcome->node,
                     .siblings = declared,
                     .subject_is_unreadable = subject_is_unreadable,
                     .scope = {.bare_root = ROOT_VALUE, .command = command, .has_now = true}};
    if (outcome->instance_input)
        branch.subject = outcome->entity;
    else if (outcome->action == ACTION_NONE || outcome->action == ACTION_CREATES)
        branch.subject = command->subject_entity;
    branch.scope.fields[ROOT_INPUT] = &command->input;
    branch.scope.fields[ROOT_SUBJECT] = branch.subject ? &branch.subject->slots : NULL;
    branch.scope.lacks_subject = !branch.subject && subject_is_unreadable;
    read_replays(&branch);
    outcome->guard.unedited = load_guard(&branch);
    if (outcome->action == ACTION_CREATES)
        branch.subject = NULL;
    if (outcome->action == ACTION_CREATES && outcome->selector == SELECTOR_UNKNOWN_INSTANCE)
        branch.scope.fields[ROOT_SUBJECT] = NULL;
    outcome->result.unedited = load_result(&branch);
    outcome->effect.unedited = load_effect(&branch, outcome->result.unedited);
}

/* False if one of them is too faulty to tell which row it addresses. */
static bool start_outcomes(Loader *loader, Command *command, Nodes nodes, bool from_group,
                           Outcomes *declared, Map *seen)
{
    bool is_readable = true;
    EACH (node, nodes) {
        Outcome *outcome = start_outcome(loader, command, *node);
        if (!outcome) {
            is_readable = false;
            continue;
        }
        if (!load_name_is_new(loader, seen, outcome->name, yaml_get(*node, "name")->span,
                              "outcome")) {
            is_readable = false;
            continue;
        }
        outcome->from_group = from_group;
        PUSH(loader->arena, *declared, outcome);
        bool addresses_row = outcome->entity && outcome->instance_input;
        if (addresses_row && !command->subject_entity) {
            command->subject_entity = outcome->entity;
            command->subject_input = outcome->instance_input;
        }
        is_readable &= addresses_row || outcome->action == ACTION_NONE ||
                       outcome->action == ACTION_CREATES || shape_get(*node, "instances");
    }
    return is_readable;
}

static int compare_outcomes(const void *left, const void *right, void *context)
{
    (void)context;
    return outcome_compare(*(const Outcome *const *)left, *(const Outcome *const *)right);
}

static void read_outcomes(Loader *loader, Command *command, const Yaml *list)
{
    Outcomes *declared = NEW(loader->arena, Outcomes);
    Map seen = {0};
    bool is_readable =
        start_outcomes(loader, command, shape_list(loader, list), false, declared, &seen);
    const Nodes *gained = map_get(&loader->group_outcomes, command);
    if (gained)
        start_outcomes(loader, command, *gained, true, declared, &seen);
    command->branches.unedited = declared;
    command->outcomes = *declared;
    UNSHARE(loader->arena, command->outcomes);
    SORT(command->outcomes, compare_outcomes, NULL);
    EACH (outcome, *declared)
        finish_outcome(loader, (Outcome *)*outcome, *declared, !is_readable);
}

void load_command(Loader *loader, Command *command, const Yaml *node)
{
    *command = (Command){.name = loader->current->name,
                         .domain = loader->current->domain,
                         .span = node->span,
                         .node = node};
    if (!shape_map(loader, node,
                   KEYS("name", "input", "outcomes", "response", "undeclared_fields",
                        "fixture_inputs", "await_within", "naming", "refs")))
        return;
    shape_prose(loader, node);
    load_fields_into(loader, &command->input, shape_get(node, "input"),
                     KEYS(FIELD_KEYS, "example"));
    command->response = load_fields(loader, shape_get(node, "response"));
    if (loader->current->is_broken)
        return;
    command->response_ignores_undeclared = load_ignores_undeclared(loader, node);
    command->await_seconds = shape_seconds(loader, shape_get(node, "await_within"));
    read_fixtures(loader, command, shape_get(node, "fixture_inputs"));
    read_outcomes(loader, command, shape_get(node, "outcomes"));
}

static void read_precondition(Loader *loader, const Yaml *node)
{
    if (!shape_map(loader, node, KEYS("command", "as", "input")))
        return;
    Precondition precondition = {.span = node->span};
    precondition.actor = load_reference(loader, DECLARATION_ACTOR, shape_get(node, "as"));
    const Command *command =
        load_reference(loader, DECLARATION_COMMAND, shape_need(loader, node, "command"));
    if (!command)
        return;
    const Yaml *input = shape_get(node, "input");
    precondition.command = command;
    precondition.input = load_record(loader, input, command->input, command->name, true);
    EACH (field, command->input)
        if (!type_is_optional(field->type) && !shape_get(input, field->name) && !field->fixture)
            load_error(loader, node->span, FAULT_MISSING, "this gives no `%s`, which %s requires",
                       field->name, command->name);
    PUSH(loader->arena, loader->spec->preconditions, precondition);
}

void load_preconditions(Loader *loader, const Yaml *list)
{
    load_enter_anonymous(loader, "SPEC");
    Nodes nodes = shape_list(loader, list);
    EACH (node, nodes)
        read_precondition(loader, *node);
}
