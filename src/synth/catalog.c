#include "synth/catalog.h"

#include "base/instant.h"
#include "model/eval.h"

#include <ctype.h>

bool view_is_in_scope(const View *view, const Component *scope)
{
    return !scope || view->domain->owner == scope;
}

bool view_is_granted(const View *view, const Actor *actor)
{
    EACH (reader, view->readers)
        if (*reader == actor)
            return true;
    return false;
}

static const char *instance_name(Arena *arena, const Entity *entity)
{
    Text name = {.arena = arena};
    bool starts_word = false;
    const char *segment = name_last_segment(entity->name);
    for (const char *cursor = segment; *cursor; cursor++) {
        unsigned char character = (unsigned char)*cursor;
        /* Digits are left out, so that no name looks like another's numbered instance. */
        if (!isalpha(character)) {
            starts_word = true;
            continue;
        }
        if (cursor > segment && isupper(character) && islower((unsigned char)cursor[-1]))
            starts_word = true;
        if (starts_word)
            text_add_char(&name, '-');
        text_add_char(&name, (char)tolower(character));
        starts_word = false;
    }
    return text_string(&name);
}

static int compare_by_telling(const void *left, const void *right, void *context)
{
    (void)context;
    const View *first = *(const View *const *)left;
    const View *second = *(const View *const *)right;
    if (first->is_aggregate != second->is_aggregate)
        return first->is_aggregate ? 1 : -1;
    if (first->is_eventual != second->is_eventual)
        return first->is_eventual ? 1 : -1;
    if (first->columns.count != second->columns.count)
        return first->columns.count > second->columns.count ? -1 : 1;
    return (int)first->params.count - (int)second->params.count;
}

static EntityEntry entity_entry(Arena *arena, const Entity *entity, const Component *scope)
{
    EntityEntry entry = {.instance_name = instance_name(arena, entity),
                         .is_shown = NEW_ARRAY(arena, bool, entity->slots.count),
                         .set_writers = NEW_ARRAY(arena, Outcomes, entity->slots.count),
                         .readers = NEW_ARRAY(arena, Outcomes, entity->slots.count)};
    EACH (view, entity->views) {
        if (!view_is_in_scope(*view, scope))
            continue;
        PUSH(arena, entry.views, *view);
        EACH (column, (*view)->columns)
            if (column->slot && !column->related.path)
                entry.is_shown[column->slot->index] = true;
    }
    SORT(entry.views, compare_by_telling, NULL);
    return entry;
}

static void add_references(Arena *arena, const Guard *guard, CommandEntry *entry)
{
    EACH (test, guard->related) {
        const Path *path = test->via.path;
        if (!test->predicate && path->root == ROOT_INPUT && path->segments.count == 0 &&
            path->type == test->via.entity->slots.items[SLOT_IDENTITY].type)
            PUSH(arena, entry->references, test->via);
    }
}

static void add_readers(Arena *arena, Catalog *catalog, const Outcome *outcome,
                        const Entity *entity, const Pred *pred)
{
    Paths paths = {0};
    if (entity && pred)
        pred_collect_paths(arena, pred, &paths);
    EACH (path, paths) {
        if ((*path)->root != ROOT_ROW)
            continue;
        Outcomes *readers = &catalog->entities[entity->index].readers[(*path)->index];
        if (readers->count == 0 || readers->items[readers->count - 1] != outcome)
            PUSH(arena, *readers, outcome);
    }
}

/* A patch may drop a guard's read and never adds one, so whoever uses the readers looks at the
 * guard too. */
static void add_uses_of_rows(Arena *arena, const Outcome *outcome, const Guard *guard,
                             Catalog *catalog)
{
    const Entity *subject =
        outcome->instance_input ? outcome->entity : outcome->command->subject_entity;
    add_readers(arena, catalog, outcome, subject, guard->subject);
    if (guard->row_set)
        add_readers(arena, catalog, outcome, guard->row_set->entity, guard->row_set->where);
    if (subject && (outcome->instance_input || outcome->selector == SELECTOR_HELD))
        PUSH(arena, catalog->entities[subject->index].addressers, outcome);
}

static bool reads_now(const Pred *pred)
{
    return pred && pred_reads_now(pred);
}

bool guard_reads_now(const Guard *guard)
{
    EACH (test, guard->related)
        if (reads_now(test->predicate))
            return true;
    return reads_now(guard->when) || reads_now(guard->subject) ||
           (guard->row_set &&
            (reads_now(guard->row_set->where) || reads_now(guard->row_set->forall)));
}

static const Value *response_contract(Arena *arena, const Command *command)
{
    if (command->response.count == 0)
        return NULL;
    return value_object(arena, contract_of_fields(arena, command->response));
}

const Value *clock_value(Arena *arena, int64_t seconds)
{
    Text instant = {.arena = arena};
    instant_print(&instant, number_of(SYNTHESIS_NOW + seconds));
    return value_with_origin(arena, value_text(arena, text_string(&instant)), ORIGIN_CLOCK, 0);
}

static void add_set_writer(Arena *arena, const Outcome *outcome, Assignments sets,
                           EntityEntry *entry)
{
    EACH (write, sets) {
        Outcomes *writers = &entry->set_writers[write->target->index];
        if (!writers->count || writers->items[writers->count - 1] != outcome)
            PUSH(arena, *writers, outcome);
    }
}

static void add_set_writes(Arena *arena, const Outcome *outcome, const Effect *effect,
                           Catalog *catalog)
{
    if (outcome->entity && !outcome->instance_input && outcome->action != ACTION_CREATES)
        add_set_writer(arena, outcome, effect->sets, &catalog->entities[outcome->entity->index]);
    EACH (affect, effect->affects)
        if (!affect->each)
            add_set_writer(arena, outcome, affect->sets, &catalog->entities[affect->entity->index]);
}

static bool is_clockwork(const Model *model, const Command *command)
{
    enum { LEAST_WRITING_BRANCHES = 3 };
    unsigned writing = 0;
    EACH (outcome, command->outcomes)
        writing +=
            (*outcome)->selector == SELECTOR_HELD && model_effect(model, *outcome)->sets.count;
    return command->subject_input && command->input.count == 1 && writing >= LEAST_WRITING_BRANCHES;
}

const Catalog *catalog_build(Arena *arena, const Model *model, const Component *scope)
{
    const Spec *spec = model->spec;
    Catalog *catalog = NEW(arena, Catalog);
    catalog->event_shapes = NEW_ARRAY(arena, const Shape *, spec->events.count);
    Map events_by_domain = {0};
    EACH (event, spec->events) {
        catalog->event_shapes[(*event)->index] = shape_of_fields(arena, (*event)->fields);
        Events *events = map_get(&events_by_domain, (*event)->domain);
        if (!events) {
            events = NEW(arena, Events);
            map_put(arena, &events_by_domain, (*event)->domain, events);
        }
        PUSH(arena, *events, *event);
    }
    catalog->entities = NEW_ARRAY(arena, EntityEntry, spec->entities.count);
    EACH (entity, spec->entities)
        catalog->entities[(*entity)->index] = entity_entry(arena, *entity, scope);
    catalog->commands = NEW_ARRAY(arena, CommandEntry, spec->commands.count);
    EACH (command, spec->commands) {
        CommandEntry *entry = &catalog->commands[(*command)->index];
        entry->response_contract = response_contract(arena, *command);
        const Events *events = map_get(&events_by_domain, (*command)->domain);
        if (events)
            entry->domain_events = *events;
        if (is_clockwork(model, *command))
            catalog->entities[(*command)->subject_entity->index].clockwork = *command;
    }
    EACH (outcome, spec->outcomes) {
        const Guard *guard = model_guard(model, *outcome);
        add_references(arena, guard, &catalog->commands[(*outcome)->command->index]);
        add_uses_of_rows(arena, *outcome, guard, catalog);
        add_set_writes(arena, *outcome, model_effect(model, *outcome), catalog);
        if ((*outcome)->action == ACTION_DELETES && (*outcome)->instance_input)
            PUSH(arena, catalog->entities[(*outcome)->entity->index].deleters, *outcome);
        catalog->reads_clock |= guard_reads_now(guard);
    }
    catalog->escalators = NEW_ARRAY(arena, Bindings, spec->events.count);
    EACH (binding, spec->bindings)
        EACH (policy, model_reaction(model, *binding)->policies)
            if (policy->escalation)
                PUSH(arena, catalog->escalators[policy->escalation->index], *binding);
    catalog->now = clock_value(arena, 0);
    catalog_add_claims(arena, spec, catalog);
    return catalog;
}
