/* Finds where a patch's rule is written, and what else must change so that only it does. */
#include "mutate/respell.h"
#include "mutate/splice.h"

#include <stdlib.h>

/* The tree of each file that has been edited so far. */
typedef struct Drafts {
    Arena *arena;
    const Model *unedited;
    Map roots;
} Drafts;

/* An item of one of a file's top-level lists. */
typedef struct Slot {
    const SourceFile *file;
    const char *section;
    uint32_t index;
} Slot;

static const Yaml *root_of(const Drafts *drafts, const SourceFile *file)
{
    const Yaml *root = map_get(&drafts->roots, file);
    return root ? root : file->root;
}

static const Yaml *slot_get(const Drafts *drafts, Slot slot)
{
    return draft_item(yaml_get(root_of(drafts, slot.file), slot.section), slot.index);
}

static void slot_set(Drafts *drafts, Slot slot, const Yaml *node)
{
    const Yaml *root = root_of(drafts, slot.file);
    const Yaml *list =
        draft_set_item(drafts->arena, yaml_get(root, slot.section), slot.index, node);
    map_put(drafts->arena, &drafts->roots, slot.file,
            draft_set(drafts->arena, root, slot.section, list));
}

static Slot slot_of(const char *section, const Yaml *declaration)
{
    Slot slot = {declaration->span.file, section, 0};
    const Yaml *list = yaml_get(slot.file->root, section);
    while (slot.index < draft_count(list) && draft_item(list, slot.index) != declaration)
        slot.index++;
    return slot;
}

static bool lists(const Yaml *map, const char *key, Name name)
{
    return draft_find(yaml_get(map, key), name) < draft_count(yaml_get(map, key));
}

static bool is_in_group(const Drafts *drafts, const Yaml *group, const Command *command)
{
    const Yaml *actor = yaml_get(group, "actor");
    const Model *model = drafts->unedited;
    bool is_selected =
        lists(group, "commands", command->name) || lists(group, "domain", command->domain->name) ||
        (actor && model_grants(model, spec_actor(model->spec, name_intern(actor->text)), command));
    return is_selected && !lists(group, "except", command->name);
}

static const Yaml *listing(Arena *arena, const Yaml *map, const char *key, Name name)
{
    return draft_set(arena, map, key,
                     draft_append(arena, yaml_get(map, key), draft_text(arena, name)));
}

static const Yaml *not_listing(Arena *arena, const Yaml *map, const char *key, Name name)
{
    return draft_set_unless_empty(arena, map, key,
                                  draft_remove_text(arena, yaml_get(map, key), name));
}

/* Gives the command a group of its own. Groups expand in name order, and no valid name sorts
 * between `g` and `g-0`. */
static void add_own_group(Drafts *drafts, Slot beside, const Command *command, const Yaml *outcomes)
{
    Arena *arena = drafts->arena;
    const Yaml *groups = yaml_get(root_of(drafts, beside.file), beside.section);
    const char *name = yaml_get(slot_get(drafts, beside), "name")->text;
    while (draft_find(groups, name) < draft_count(groups))
        name = arena_format(arena, "%s-0", name);
    const Yaml *group = draft_set(arena, NULL, "name", draft_text(arena, name));
    group =
        draft_set(arena, listing(arena, group, "commands", command->name), "outcomes", outcomes);
    slot_set(drafts, (Slot){beside.file, beside.section, draft_count(groups)}, group);
}

static const Yaml *respell_outcome(Arena *arena, const Yaml *outcomes, const Edit *edit,
                                   const void *old)
{
    uint32_t index = draft_find(outcomes, ((const Outcome *)edit->rule->owner)->name);
    const Yaml *node = draft_item(outcomes, index);
    if (edit->rule->kind == RULE_GUARD)
        node = respell_guard(arena, node, old, edit->replacement);
    else if (edit->rule->kind == RULE_EFFECT)
        node = respell_effect(arena, node, old, edit->replacement);
    else
        node = respell_result(arena, node, old, edit->replacement);
    return draft_set_item(arena, outcomes, index, node);
}

static bool has_one_member(const Drafts *drafts, const Yaml *group)
{
    if (yaml_get(group, "commands"))
        return draft_count(yaml_get(group, "commands")) == 1;
    uint32_t members = 0;
    EACH (command, drafts->unedited->spec->commands)
        if (is_in_group(drafts, group, *command) && ++members > 1)
            return false;
    return true;
}

static void edit_group_outcome(Drafts *drafts, const Edit *edit, const void *old)
{
    Arena *arena = drafts->arena;
    const Outcome *outcome = edit->rule->owner;
    const Command *command = outcome->command;
    Slot slot = {outcome->node->span.file, "outcome_groups", 0};
    const Yaml *group;
    while ((group = slot_get(drafts, slot)) &&
           !(lists(group, "outcomes", outcome->name) && is_in_group(drafts, group, command)))
        slot.index++;
    const Yaml *outcomes = respell_outcome(arena, yaml_get(group, "outcomes"), edit, old);
    if (has_one_member(drafts, group)) {
        slot_set(drafts, slot, draft_set(arena, group, "outcomes", outcomes));
        return;
    }
    slot_set(drafts, slot,
             yaml_get(group, "commands") ? not_listing(arena, group, "commands", command->name)
                                         : listing(arena, group, "except", command->name));
    add_own_group(drafts, slot, command, outcomes);
}

/* A list of refusals in which `error` is spelled as the outcomes that report it now. */
static const Yaml *by_outcome_names(const Drafts *drafts, const Yaml *list, const Command *command,
                                    const Error *error)
{
    Arena *arena = drafts->arena;
    uint32_t index = draft_find(list, error->name);
    if (index == draft_count(list))
        return list;
    EACH (outcome, command->outcomes) {
        if (model_result(drafts->unedited, *outcome)->error != error)
            continue;
        list = draft_set_item(arena, list, index, draft_text(arena, (*outcome)->name));
        index = draft_count(list);
    }
    return list;
}

static const Yaml *policies_by_outcome_names(const Drafts *drafts, const Yaml *node,
                                             const Command *command, const Error *error)
{
    if (node->kind == YAML_LIST)
        return by_outcome_names(drafts, node, command, error);
    const Yaml *edited = node;
    if (node->kind == YAML_MAP)
        EACH (entry, node->entries)
            edited = draft_set(drafts->arena, edited, entry->name,
                               policies_by_outcome_names(drafts, entry->value, command, error));
    return edited;
}

/* A failure policy may name refusals by their error, and must go on meaning the same ones. */
static void keep_policies(Drafts *drafts, const Command *command, const Error *error)
{
    EACH (binding, command->invoked_by) {
        Slot slot = slot_of("bindings", (*binding)->node);
        const Yaml *node = slot_get(drafts, slot);
        const Yaml *policies =
            policies_by_outcome_names(drafts, yaml_get(node, "on_failure"), command, error);
        slot_set(drafts, slot, draft_set(drafts->arena, node, "on_failure", policies));
    }
}

static void edit_outcome(Drafts *drafts, const Edit *edit, const void *old)
{
    const Outcome *outcome = edit->rule->owner;
    if (outcome->from_group) {
        edit_group_outcome(drafts, edit, old);
    } else {
        const Yaml *command = outcome->command->node;
        const Yaml *outcomes =
            respell_outcome(drafts->arena, yaml_get(command, "outcomes"), edit, old);
        slot_set(drafts, slot_of("commands", command),
                 draft_set(drafts->arena, command, "outcomes", outcomes));
    }
    if (edit->rule->kind != RULE_RESULT)
        return;
    const Error *before = ((const Result *)old)->error;
    const Error *after = ((const Result *)edit->replacement)->error;
    if (before != after) {
        keep_policies(drafts, outcome->command, before);
        keep_policies(drafts, outcome->command, after);
    }
}

/* A group that selects by actor must go on selecting the same commands. */
static void keep_group(Drafts *drafts, Slot slot, const Command *command, bool gains)
{
    Arena *arena = drafts->arena;
    const Yaml *group = slot_get(drafts, slot);
    if (gains) {
        slot_set(drafts, slot, listing(arena, group, "except", command->name));
    } else if (lists(group, "except", command->name)) {
        slot_set(drafts, slot, not_listing(arena, group, "except", command->name));
    } else if (has_one_member(drafts, group)) {
        group = draft_set(arena, draft_set(arena, group, "actor", NULL), "except", NULL);
        slot_set(drafts, slot, listing(arena, group, "commands", command->name));
    } else {
        add_own_group(drafts, slot, command, yaml_get(group, "outcomes"));
    }
}

static void edit_grant(Drafts *drafts, const Actor *actor, const Command *command)
{
    Arena *arena = drafts->arena;
    bool gains = !model_grants(drafts->unedited, actor, command);
    slot_set(drafts, slot_of("actors", actor->node),
             (gains ? listing : not_listing)(arena, actor->node, "may", command->name));
    EACH (file, drafts->unedited->spec->files) {
        const Yaml *groups = yaml_get((*file)->root, "outcome_groups");
        for (uint32_t i = 0; i < draft_count(groups); i++)
            if (lists(draft_item(groups, i), "actor", actor->name))
                keep_group(drafts, (Slot){*file, "outcome_groups", i}, command, gains);
    }
}

static void edit_transition(Drafts *drafts, const Transition *transition, const Move *old,
                            const Move *new)
{
    Arena *arena = drafts->arena;
    const SourceFile *file = transition->span.file;
    Slot slot = {file, "entities",
                 draft_find(yaml_get(file->root, "entities"), transition->entity->name)};
    const Yaml *entity = slot_get(drafts, slot);
    const Yaml *lifecycle = yaml_get(entity, "lifecycle");
    const Yaml *list = yaml_get(lifecycle, "transitions");
    uint32_t index = draft_find(list, transition->name);
    list =
        draft_set_item(arena, list, index, respell_move(arena, draft_item(list, index), old, new));
    lifecycle = draft_set(arena, lifecycle, "transitions", list);
    slot_set(drafts, slot, draft_set(arena, entity, "lifecycle", lifecycle));
}

static void edit_view(Drafts *drafts, const Edit *edit, const void *old)
{
    Arena *arena = drafts->arena;
    const Yaml *node = ((const View *)edit->rule->owner)->node;
    const void *new = edit->replacement;
    slot_set(drafts, slot_of("views", node),
             edit->rule->kind == RULE_RANKING
                 ? respell_ranking(arena, node, *(const SortKeys *)old, *(const SortKeys *)new)
                 : draft_set(arena, node, "filter",
                             respell_predicate(arena, yaml_get(node, "filter"), old, new)));
}

static void draft_mutant(Drafts *drafts, const Site *site)
{
    const Edit *edit = &site->patch.items[0];
    const void *old = model_read(drafts->unedited, edit->rule);
    const void *new = edit->replacement;
    switch (edit->rule->kind) {
    case RULE_GUARD:
    case RULE_EFFECT:
    case RULE_RESULT:
        edit_outcome(drafts, edit, old);
        return;
    case RULE_BRANCHES:
        slot_set(drafts, slot_of("commands", site->command->node),
                 respell_branches(drafts->arena, site->command->node, *(const Outcomes *)old,
                                  *(const Outcomes *)new));
        return;
    case RULE_HOLDERS:
        edit_grant(drafts, site->actor, site->command);
        return;
    case RULE_MOVE:
        edit_transition(drafts, site->transition, old, new);
        return;
    case RULE_FILTER:
    case RULE_RANKING:
        edit_view(drafts, edit, old);
        return;
    case RULE_REACTION:
        slot_set(drafts, slot_of("bindings", site->binding->node),
                 respell_reaction(drafts->arena, site->binding->node, old, new));
        return;
    case RULE_ARRIVALS:
    case RULE_EMITTERS:
        break; /* derived, so never first in a patch */
    }
    abort();
}

SourceEdits mutant_source_edits(Arena *arena, const Spec *spec, const Site *site)
{
    SourceEdits edits = {0};
    if (site->kind != SITE_MUTANT)
        return edits;
    Drafts drafts = {.arena = arena, .unedited = &(Model){.spec = spec}};
    draft_mutant(&drafts, site);
    EACH (file, spec->files)
        splice_file(arena, *file, root_of(&drafts, *file), &edits);
    return edits;
}
