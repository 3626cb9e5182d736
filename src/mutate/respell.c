#include "mutate/respell.h"

#include "model/print.h"
#include "mutate/search.h"

static const Yaml *set_predicate(Arena *arena, const Yaml *map, const char *key, const Pred *old,
                                 const Pred *new)
{
    return draft_set(arena, map, key, respell_predicate(arena, yaml_get(map, key), old, new));
}

static const Yaml *set_inner_predicate(Arena *arena, const Yaml *map, const char *outer,
                                       const char *key, const Pred *old, const Pred *new)
{
    return draft_set(arena, map, outer, set_predicate(arena, yaml_get(map, outer), key, old, new));
}

static const Yaml *draft_integer(Arena *arena, int64_t integer)
{
    return draft_value(arena, value_integer(arena, integer));
}

static const Yaml *set_assignments(Arena *arena, const Yaml *map, const char *key, Assignments old,
                                   Assignments new);

static const Yaml *set_source(Arena *arena, const Yaml *map, const char *key, const Source *old,
                              const Source *new)
{
    if (old == new)
        return map;
    if (old && old->kind == SOURCE_STRUCT && new->kind == SOURCE_STRUCT)
        return set_assignments(arena, map, key, old->members, new->members);
    const Yaml *written = yaml_get(map, key);
    const Yaml *spelled = draft_value(arena, source_document(arena, new));
    const YamlEntry *form = spelled->kind == YAML_MAP ? &spelled->entries.items[0] : NULL;
    if (form && yaml_get(written, form->name) && written->entries.count == 1)
        spelled = draft_set(arena, written, form->name, form->value);
    return draft_set(arena, map, key, spelled);
}

static const Yaml *set_assignments(Arena *arena, const Yaml *map, const char *key, Assignments old,
                                   Assignments new)
{
    if (old.items == new.items)
        return map;
    const Yaml *node = yaml_get(map, key);
    EACH (assignment, old)
        if (!assignments_find(new, assignment->target->name))
            node = draft_set(arena, node, assignment->target->name, NULL);
    EACH (assignment, new) {
        Name name = assignment->target->name;
        const Assignment *before = assignments_find(old, name);
        node = set_source(arena, node, name, before ? before->source : NULL, assignment->source);
    }
    return draft_set_unless_empty(arena, map, key, node);
}

static const Yaml *respell_row_set(Arena *arena, const Yaml *node, const RowSet *old,
                                   const RowSet *new)
{
    node = set_predicate(arena, node, "where", old->where, new->where);
    node = set_predicate(arena, node, "forall", old->forall, new->forall);
    if (old->comparison == new->comparison && old->bound == new->bound)
        return node;
    const Yaml *count = yaml_get(node, "count");
    const char *key = count->entries.items[0].name;
    count = old->bound != new->bound
                ? draft_set(arena, count, key, draft_integer(arena, new->bound))
                : draft_rename(arena, count, key, comparison_keyword(new->comparison));
    return draft_set(arena, node, "count", count);
}

const Yaml *respell_guard(Arena *arena, const Yaml *node, const Guard *old, const Guard *new)
{
    node = set_predicate(arena, node, "when", old->when, new->when);
    node =
        set_inner_predicate(arena, node, "when_subject", "predicate", old->subject, new->subject);
    if (old->related.count)
        node =
            set_inner_predicate(arena, node, "when_related", "predicate",
                                old->related.items[0].predicate, new->related.items[0].predicate);
    if (old->row_set)
        node = draft_set(
            arena, node, "when_related",
            respell_row_set(arena, yaml_get(node, "when_related"), old->row_set, new->row_set));
    return node;
}

static const Yaml *respell_affect(Arena *arena, const Yaml *node, const Affect *old,
                                  const Affect *new)
{
    node = set_assignments(arena, node, "sets", old->sets, new->sets);
    if (yaml_get(node, "where"))
        return set_predicate(arena, node, "where", old->where, new->where);
    return set_inner_predicate(arena, node, "each", "where", old->where, new->where);
}

const Yaml *respell_effect(Arena *arena, const Yaml *node, const Effect *old, const Effect *new)
{
    node = set_assignments(arena, node, "sets", old->sets, new->sets);
    node = set_inner_predicate(arena, node, "instances", "where", old->instances, new->instances);
    if (old->into != new->into)
        node = draft_set(arena, node, "into", draft_text(arena, new->into->name));
    const Yaml *affects = yaml_get(node, "affects");
    for (uint32_t i = 0; i < old->affects.count; i++)
        affects = draft_set_item(arena, affects, i,
                                 respell_affect(arena, draft_item(affects, i),
                                                &old->affects.items[i], &new->affects.items[i]));
    return draft_set(arena, node, "affects", affects);
}

/* An outcome's `emits` and `payload` as they are being edited. */
typedef struct Emitted {
    const Yaml *list;
    const Yaml *payload;
} Emitted;

static void remove_emission(Arena *arena, Emitted *emitted, const Result *old, const Result *new)
{
    uint32_t index = 0;
    while (index < new->emits.count &&
           old->emits.items[index].span.start == new->emits.items[index].span.start)
        index++;
    emitted->list = draft_set_item(arena, emitted->list, index, NULL);
    const Event *event = old->emits.items[index].event;
    if (!result_emits(new, event))
        emitted->payload = draft_set(arena, emitted->payload, event->name, NULL);
}

static void set_emission(Arena *arena, Emitted *emitted, uint32_t index, const Emission *old,
                         const Emission *new)
{
    Name name = new->event->name;
    if (old->event != new->event) {
        const Yaml *item = draft_item(emitted->list, index);
        const Yaml *text = draft_text(arena, name);
        item = yaml_get(item, "event") ? draft_set(arena, item, "event", text) : text;
        emitted->list = draft_set_item(arena, emitted->list, index, item);
        if (old->event)
            emitted->payload = draft_rename(arena, emitted->payload, old->event->name, name);
    }
    emitted->payload = set_assignments(arena, emitted->payload, name, old->payload, new->payload);
}

static const Yaml *respell_error_payload(Arena *arena, const Yaml *payload, const Result *old,
                                         const Result *new)
{
    if (!new->has_error_payload)
        return draft_set(arena, payload, old->error->name, NULL);
    payload = draft_rename(arena, payload, old->error->name, new->error->name);
    return set_assignments(arena, payload, new->error->name, old->error_payload,
                           new->error_payload);
}

const Yaml *respell_result(Arena *arena, const Yaml *node, const Result *old, const Result *new)
{
    Emitted emitted = {yaml_get(node, "emits"), yaml_get(node, "payload")};
    if (old->error != new->error)
        node = draft_set(arena, node, "error", draft_text(arena, new->error->name));
    if (old->error)
        emitted.payload = respell_error_payload(arena, emitted.payload, old, new);
    if (new->emits.count < old->emits.count) {
        remove_emission(arena, &emitted, old, new);
    } else {
        for (uint32_t i = 0; i < new->emits.count; i++)
            set_emission(arena, &emitted, i,
                         i < old->emits.count ? &old->emits.items[i] : &(Emission){0},
                         &new->emits.items[i]);
    }
    node = draft_set_unless_empty(arena, node, "emits", emitted.list);
    return draft_set_unless_empty(arena, node, "payload", emitted.payload);
}

const Yaml *respell_move(Arena *arena, const Yaml *node, const Move *old, const Move *new)
{
    if (old->to != new->to)
        return draft_set(arena, node, "to", draft_text(arena, new->to->name));
    const Yaml *from = yaml_get(node, "from");
    EACH (state, old->from)
        if (!states_contain(new->from, *state))
            from = draft_remove_text(arena, from, (*state)->name);
    return draft_set(arena, node, "from", from);
}

const Yaml *respell_ranking(Arena *arena, const Yaml *node, SortKeys old, SortKeys new)
{
    const Yaml *keys = yaml_get(node, "order_by");
    for (uint32_t i = 0; i < new.count; i++) {
        const SortKey *key = &new.items[i];
        if (key->descends != old.items[i].descends)
            keys = draft_set_item(arena, keys, i,
                                  draft_text(arena, arena_format(arena, "%s %s", key->name,
                                                                 key->descends ? "desc" : "asc")));
    }
    return draft_set(arena, node, "order_by", keys);
}

const Yaml *respell_branches(Arena *arena, const Yaml *node, Outcomes old, Outcomes new)
{
    const Yaml *written = yaml_get(node, "outcomes");
    const Yaml *outcomes = written;
    for (uint32_t i = 0; i < new.count; i++)
        if (old.items[i] != new.items[i])
            outcomes = draft_set_item(arena, outcomes, i,
                                      draft_item(written, draft_find(written, new.items[i]->name)));
    return draft_set(arena, node, "outcomes", outcomes);
}

/* `new` is a retry. */
static const Yaml *respell_policy(Arena *arena, const Yaml *node, const Policy *old,
                                  const Policy *new)
{
    const char *key = policy_key(old->kind);
    const Yaml *body = draft_set(arena, yaml_get(node, key), "emits", NULL);
    if (new->attempts) {
        if (body && body->kind == YAML_LIST)
            body = draft_set(arena, NULL, "outcomes", body);
        body = draft_set(arena, body, "attempts", draft_integer(arena, new->attempts));
    }
    if (!body || body->kind == YAML_NULL || (body->kind == YAML_MAP && !body->entries.count))
        return draft_text(arena, policy_key(new->kind));
    return draft_rename(arena, draft_set(arena, node, key, body), key, policy_key(new->kind));
}

const Yaml *respell_reaction(Arena *arena, const Yaml *node, const Reaction *old,
                             const Reaction *new)
{
    node = set_inner_predicate(arena, node, "when", "where", old->where, new->where);
    node = set_assignments(arena, node, "mapping", old->mapping, new->mapping);
    for (uint32_t i = 0; i < old->policies.count; i++) {
        const Policy *before = &old->policies.items[i];
        const Policy *after = &new->policies.items[i];
        if (before->kind != after->kind || before->attempts != after->attempts)
            node = draft_set(arena, node, "on_failure",
                             respell_policy(arena, yaml_get(node, "on_failure"), before, after));
    }
    return node;
}
