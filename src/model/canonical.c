/* The canonical model: every declaration's meaning, in the specification's own words. A member
 * that says nothing is left out, and a list whose order means nothing is sorted. */
#include <stdlib.h>

#include "base/json.h"
#include "base/sha256.h"
#include "model/canonical.h"
#include "model/print.h"
#include "model/spelling.h"

void canon_add(Canon *canon, const char *key, const Value *value)
{
    bool is_empty = value && ((value->kind == VALUE_LIST && !value->list.count) ||
                              (value->kind == VALUE_OBJECT && !value->object.count));
    if (!is_empty)
        members_add(canon->arena, &canon->members, key, value);
}

void canon_text(Canon *canon, const char *key, const char *text)
{
    canon_add(canon, key, text ? value_text(canon->arena, text) : NULL);
}

void canon_flag(Canon *canon, const char *key, bool is_set)
{
    canon_add(canon, key, is_set ? value_bool(true) : NULL);
}

void canon_count(Canon *canon, const char *key, int64_t count)
{
    canon_add(canon, key, count ? value_integer(canon->arena, count) : NULL);
}

void canon_pred(Canon *canon, const char *key, const Pred *pred)
{
    canon_add(canon, key, pred ? pred_document(canon->arena, pred) : NULL);
}

void canon_list(Canon *canon, const char *key, Values items)
{
    canon_add(canon, key, value_list(canon->arena, items));
}

void canon_set(Canon *canon, const char *key, Strings names)
{
    strings_sort_unique(&names);
    canon_add(canon, key, value_strings(canon->arena, names));
}

Canon canon_child(const Canon *parent)
{
    return (Canon){.arena = parent->arena, .model = parent->model};
}

const Value *canon_value(const Canon *canon)
{
    return value_object(canon->arena, canon->members);
}

void canon_push(Values *items, const Canon *item)
{
    PUSH(item->arena, *items, canon_value(item));
}

static void add_field(Canon *canon, const Field *field)
{
    static const char *const presences[] = {
        [PRESENCE_UNSTATED] = NULL,
        [PRESENCE_NULL_WHEN_ABSENT] = "null_when_absent",
        [PRESENCE_OMITTED_WHEN_ABSENT] = "omitted_when_absent",
        [PRESENCE_OMITTED_OR_NULL] = "omitted_or_null",
    };
    canon_text(canon, "name", field->name);
    canon_text(canon, "type", field->type->name);
    canon_text(canon, "presence", presences[field->presence]);
    canon_text(canon, "fixture", field->fixture);
    members_add(canon->arena, &canon->members, "example", field->example);
}

void canon_fields(Canon *canon, const char *key, Fields fields)
{
    Values items = {0};
    EACH (field, fields) {
        Canon item = canon_child(canon);
        add_field(&item, field);
        canon_push(&items, &item);
    }
    canon_list(canon, key, items);
}

static void add_invariants(Canon *canon, Preds invariants)
{
    Values items = {0};
    EACH (invariant, invariants)
        PUSH(canon->arena, items, pred_document(canon->arena, *invariant));
    canon_list(canon, "invariants", items);
}

static int compare_variants(const void *left, const void *right, void *context)
{
    (void)context;
    return value_compare(value_get(*(const Value *const *)left, "name"),
                         value_get(*(const Value *const *)right, "name"));
}

static void add_type(Canon *canon, const void *declaration)
{
    static const char *const kinds[TYPE_UNION + 1] = {[TYPE_NEWTYPE] = "newtype",
                                                      [TYPE_STRUCT] = "struct",
                                                      [TYPE_ENUM] = "enum",
                                                      [TYPE_UNION] = "union"};
    const Type *type = declaration;
    canon_text(canon, "name", type->name);
    canon_text(canon, "kind", kinds[type->kind]);
    canon_text(canon, "of", type->of ? type->of->name : NULL);
    canon_fields(canon, type->kind == TYPE_ENUM ? "attributes" : "fields", type->fields);
    Values variants = {0};
    EACH (variant, type->variants) {
        Canon item = canon_child(canon);
        canon_text(&item, "name", variant->name);
        canon_add(&item, "attributes", variant->attributes);
        canon_text(&item, "type", variant->payload ? variant->payload->name : NULL);
        canon_push(&variants, &item);
    }
    if (type->kind == TYPE_UNION)
        SORT(variants, compare_variants, NULL);
    canon_list(canon, "variants", variants);
    add_invariants(canon, type->invariants);
    canon_text(canon, "alphabet", type->alphabet);
    canon_text(canon, "prefix", type->prefix);
    canon_text(canon, "tag", type->tag);
    canon_text(canon, "shorthand", type->shorthand);
    canon_flag(canon, "ordered", type->is_ordered);
    canon_text(canon, "undeclared_fields", type->ignores_undeclared ? "ignored" : NULL);
}

static const Value *lifecycle_document(const Canon *parent, const Entity *entity)
{
    Canon canon = canon_child(parent);
    Strings states = {0};
    Strings terminal = {0};
    EACH (state, entity->states) {
        PUSH(canon.arena, states, (*state)->name);
        if ((*state)->is_terminal)
            PUSH(canon.arena, terminal, (*state)->name);
    }
    Values transitions = {0};
    EACH (transition, entity->transitions) {
        const Move *move = model_move(canon.model, *transition);
        Canon item = canon_child(parent);
        canon_text(&item, "name", (*transition)->name);
        CANON_NAMES(&item, "from", move->from);
        canon_text(&item, "to", move->to->name);
        canon_push(&transitions, &item);
    }
    canon_text(&canon, "initial", entity->initial->name);
    canon_add(&canon, "states", value_strings(canon.arena, states));
    canon_set(&canon, "terminal", terminal);
    canon_list(&canon, "transitions", transitions);
    return canon_value(&canon);
}

static void add_entity(Canon *canon, const void *declaration)
{
    const Entity *entity = declaration;
    Canon identity = canon_child(canon);
    add_field(&identity, &entity->slots.items[SLOT_IDENTITY]);
    Values relations = {0};
    EACH (relation, entity->relations) {
        Canon item = canon_child(canon);
        canon_text(&item, "name", relation->name);
        canon_text(&item, "kind", relation->owns ? "owns" : "references");
        canon_text(&item, "cardinality", relation->is_many ? "many" : "one");
        canon_text(&item, "target", relation->target->name);
        canon_text(&item, "via", relation->via->name);
        canon_push(&relations, &item);
    }
    canon_text(canon, "name", entity->name);
    canon_text(canon, "domain", entity->domain->name);
    canon_add(canon, "identity", canon_value(&identity));
    canon_fields(canon, "fields",
                 (Fields){.items = entity->slots.items + SLOT_FIRST_FIELD,
                          .count = entity->slots.count - SLOT_FIRST_FIELD});
    canon_add(canon, "lifecycle", lifecycle_document(canon, entity));
    add_invariants(canon, entity->invariants);
    canon_list(canon, "relations", relations);
    canon_flag(canon, "provided", entity->is_provided);
}

static void add_event(Canon *canon, const void *declaration)
{
    const Event *event = declaration;
    canon_text(canon, "name", event->name);
    canon_text(canon, "domain", event->domain->name);
    canon_fields(canon, "fields", event->fields);
}

static void add_error(Canon *canon, const void *declaration)
{
    const Error *error = declaration;
    canon_text(canon, "name", error->name);
    canon_text(canon, "domain", error->domain->name);
    canon_fields(canon, "fields", error->fields);
}

/* Its grants stand with the commands and views that they are for. */
static void add_actor(Canon *canon, const void *declaration)
{
    const Actor *actor = declaration;
    canon_text(canon, "name", actor->name);
    canon_text(canon, "domain", actor->domain->name);
    canon_fields(canon, "attributes", actor->attributes);
    canon_flag(canon, "system", actor->is_system);
}

static void add_domain(Canon *canon, const void *declaration)
{
    const Domain *domain = declaration;
    canon_text(canon, "name", domain->name);
}

static void add_component(Canon *canon, const void *declaration)
{
    const Component *component = declaration;
    canon_text(canon, "name", component->name);
    canon_flag(canon, "served", component->is_served);
    CANON_NAMES(canon, "owns", component->domains);
    CANON_NAMES(canon, "accepts", component->accepts);
    CANON_NAMES(canon, "publishes", component->publishes);
}

static const Value *column_document(const Canon *parent, const Column *column)
{
    static const char *const functions[] = {
        [AGGREGATE_NONE] = NULL,
        [AGGREGATE_COUNT] = "count",
        [AGGREGATE_COUNT_DISTINCT] = "count_distinct",
        [AGGREGATE_SUM] = "sum",
        [AGGREGATE_MIN] = "min",
        [AGGREGATE_MAX] = "max",
        [AGGREGATE_AVG] = "avg",
    };
    Canon canon = canon_child(parent);
    add_field(&canon, &column->field);
    canon_text(&canon, "field", column->slot ? column->slot->name : NULL);
    if (column->expr)
        canon_add(&canon, "value", expr_document(canon.arena, column->expr));
    if (column->related.path)
        canon_via(&canon, column->related);
    canon_text(&canon, "aggregate", functions[column->aggregate]);
    canon_pred(&canon, "where", column->where);
    canon_flag(&canon, "skip_absent", column->skips_absent);
    return canon_value(&canon);
}

static void add_view(Canon *canon, const void *declaration)
{
    const View *view = declaration;
    Values columns = {0};
    EACH (column, view->columns)
        PUSH(canon->arena, columns, column_document(canon, column));
    Strings group_by = {0};
    EACH (index, view->group_by)
        PUSH(canon->arena, group_by, view->columns.items[*index].field.name);
    canon_text(canon, "name", view->name);
    canon_text(canon, "domain", view->domain->name);
    canon_text(canon, "source", view->source->name);
    canon_text(canon, "consistency", view->is_eventual ? "eventual" : "read_your_writes");
    canon_list(canon, "fields", columns);
    canon_fields(canon, "params", view->params);
    canon_pred(canon, "filter", model_filter(canon->model, view));
    canon_add(canon, "order_by", ranking_document(canon->arena, model_ranking(canon->model, view)));
    canon_add(canon, "group_by", value_strings(canon->arena, group_by));
    members_add(canon->arena, &canon->members, "absent", view->absent_row);
    CANON_NAMES(canon, "readers", view->readers);
    if (view->paging) {
        Canon paging = canon_child(canon);
        canon_text(&paging, "page", view->paging->page->name);
        canon_text(&paging, "size", view->paging->size->name);
        canon_count(&paging, "first_page", view->paging->first_page);
        canon_flag(&paging, "total", view->paging->has_total);
        canon_add(canon, "paging", canon_value(&paging));
    }
}

static const Value *declaration_document(Arena *arena, const Model *model, DeclarationKind kind,
                                         const void *declaration)
{
    static void (*const adders[DECLARATION_KIND_COUNT])(Canon *, const void *) = {
        [DECLARATION_TYPE] = add_type,           [DECLARATION_ENTITY] = add_entity,
        [DECLARATION_COMMAND] = canon_command,   [DECLARATION_EVENT] = add_event,
        [DECLARATION_ERROR] = add_error,         [DECLARATION_VIEW] = add_view,
        [DECLARATION_ACTOR] = add_actor,         [DECLARATION_DOMAIN] = add_domain,
        [DECLARATION_COMPONENT] = add_component, [DECLARATION_BINDING] = canon_binding,
    };
    Canon canon = {.arena = arena, .model = model};
    adders[kind](&canon, declaration);
    return canon_value(&canon);
}

const Value *model_declaration(Arena *arena, const Model *model, DeclarationKind kind, Name name)
{
    const void *declaration = map_get(&model->spec->by_name[kind], name);
    return declaration ? declaration_document(arena, model, kind, declaration) : NULL;
}

/* One at a time, so that memory stays at the size of the text. */
static void write_declarations(Text *out, const Model *model, const char *key, DeclarationKind kind,
                               Strings names)
{
    Arena scratch = {0};
    text_format(out, ",\"%s\":[", key);
    for (uint32_t i = 0; i < names.count; i++) {
        text_add(out, i ? "," : "");
        json_write(out, model_declaration(&scratch, model, kind, names.items[i]), JSON_COMPACT);
        arena_reset(&scratch);
    }
    text_add_char(out, ']');
    arena_free(&scratch);
}

static const Value *system_document(Arena *arena, const Model *model)
{
    const Spec *spec = model->spec;
    Canon canon = {.arena = arena, .model = model};
    Strings conversions = {0};
    EACH (conversion, spec->conversions)
        PUSH(arena, conversions,
             arena_format(arena, "%s to %s", conversion->from->name, conversion->to->name));
    Values preconditions = {0};
    EACH (precondition, spec->preconditions)
        PUSH(arena, preconditions, canon_precondition(&canon, precondition));
    canon_text(&canon, "name", spec->system);
    canon_text(&canon, "version", spec->version);
    canon_text(&canon, "language", arena_format(arena, "ess/%u", spec->format));
    canon_set(&canon, "conversions", conversions);
    canon_list(&canon, "preconditions", preconditions);
    return canon_value(&canon);
}

#define WRITE_DECLARATIONS(out, model, key, kind, list)                                            \
    do {                                                                                           \
        Strings names = {0};                                                                       \
        EACH (declaration, list)                                                                   \
            PUSH((out)->arena, names, (*declaration)->name);                                       \
        write_declarations(out, model, key, kind, names);                                          \
    } while (0)

void model_write(Text *out, const Model *model)
{
    const Spec *spec = model->spec;
    text_add(out, "{\"format\":\"specmut-model/1\",\"system\":");
    json_write(out, system_document(out->arena, model), JSON_COMPACT);
    WRITE_DECLARATIONS(out, model, "domains", DECLARATION_DOMAIN, spec->domains);
    WRITE_DECLARATIONS(out, model, "types", DECLARATION_TYPE, spec->types);
    WRITE_DECLARATIONS(out, model, "entities", DECLARATION_ENTITY, spec->entities);
    WRITE_DECLARATIONS(out, model, "commands", DECLARATION_COMMAND, spec->commands);
    WRITE_DECLARATIONS(out, model, "events", DECLARATION_EVENT, spec->events);
    WRITE_DECLARATIONS(out, model, "errors", DECLARATION_ERROR, spec->errors);
    WRITE_DECLARATIONS(out, model, "views", DECLARATION_VIEW, spec->views);
    WRITE_DECLARATIONS(out, model, "actors", DECLARATION_ACTOR, spec->actors);
    WRITE_DECLARATIONS(out, model, "components", DECLARATION_COMPONENT, spec->components);
    WRITE_DECLARATIONS(out, model, "bindings", DECLARATION_BINDING, spec->bindings);
    text_add_char(out, '}');
}

const char *model_digest(Arena *arena, const Model *model)
{
    Arena scratch = {0};
    Text text = {.arena = &scratch};
    model_write(&text, model);
    Sha256 digest = sha256_of(text.bytes, text.length);
    arena_free(&scratch);
    return arena_string(arena, digest.hex);
}
