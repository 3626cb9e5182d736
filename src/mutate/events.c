/* emit-drop, emit-swap, emit-substitute and emit-add. */
#include "check/check.h"
#include "mutate/classes.h"

enum { MANY_EMITTERS = 32 };

typedef LIST(const Event *) Events;

static Site emission_site(SiteSearch *search, const Outcome *outcome, const Emission *emission)
{
    Site site = site_below(search, site_at_outcome(search, outcome), "%s", emission->event->name);
    site.event = emission->event;
    site.span = emission->span;
    return site;
}

void find_emit_drops(SiteSearch *search)
{
    EACH (outcome, search->spec->outcomes) {
        const Result *original = model_result(search->model, *outcome);
        EACH (dropped, original->emits) {
            Result *result = NEW(search->arena, Result);
            EACH (emission, original->emits)
                if (emission != dropped)
                    PUSH(search->arena, result->emits, *emission);
            search_add_mutant(search, emission_site(search, *outcome, dropped),
                              search_patch(search, &(*outcome)->result, result),
                              "`%s` is no longer emitted", dropped->event->name);
        }
    }
}

/* An index of events lists them under what they share and where they are seen. */
static Hash index_key(Hash shared, const void *scope)
{
    hash_word(&shared, (uintptr_t)scope);
    return shared;
}

static void index_add(Arena *arena, Map *index, Hash key, const Event *event)
{
    Events *events = map_get_hash(index, key);
    if (!events) {
        events = NEW(arena, Events);
        map_put_hash(arena, index, key, events);
    }
    PUSH(arena, *events, event);
}

static Events index_get(const Map *index, Hash key)
{
    const Events *events = map_get_hash(index, key);
    return events ? *events : (Events){0};
}

static Map index_by_signature(SiteSearch *search)
{
    Map index = {0};
    EACH (event, search->spec->events) {
        Hash signature = fields_signature((*event)->fields);
        EACH (publisher, (*event)->publishers)
            index_add(search->arena, &index, index_key(signature, *publisher), *event);
    }
    return index;
}

static bool is_published_by_all(const Event *event, Components components)
{
    uint32_t count = 0;
    EACH (component, components)
        EACH (publisher, event->publishers)
            count += *publisher == *component;
    return count >= components.count;
}

/* The emission as one of `event`: the fields that both have keep their sources, and the rest are
 * left to the implementation. */
static Emission emission_as(SiteSearch *search, Emission emission, const Event *event)
{
    static const Source GENERATED = {.kind = SOURCE_GENERATED};
    emission.event = event;
    emission.payload = assignments_rekeyed(search->arena, emission.payload, event->fields);
    if (search->spec->format < FORMAT_SOURCED_EVENTS)
        return emission;
    EACH (field, event->fields)
        if (!assignments_find(emission.payload, field->name))
            PUSH(search->arena, emission.payload,
                 (Assignment){.target = field, .source = &GENERATED});
    return emission;
}

/* Puts the emission at `position`, which may be one past the last. */
static Patch patch_emission(SiteSearch *search, const Outcome *outcome, uint32_t position,
                            Emission emission)
{
    Result *result = CLONE(search->arena, Result, model_result(search->model, outcome));
    UNSHARE(search->arena, result->emits);
    if (position == result->emits.count)
        PUSH(search->arena, result->emits, emission);
    result->emits.items[position] = emission;
    return search_patch(search, &outcome->result, result);
}

/* A16's event, and the patch that emits it instead; or NULL. */
static const Event *twin_event(SiteSearch *search, const Map *index, const Outcome *outcome,
                               Patch *patch)
{
    const Emission *emission = &model_result(search->model, outcome)->emits.items[0];
    Components acceptors = outcome->command->acceptors;
    if (!acceptors.count)
        return NULL;
    Events twins =
        index_get(index, index_key(fields_signature(emission->event->fields), acceptors.items[0]));
    EACH (twin, twins) {
        if (*twin == emission->event || !is_published_by_all(*twin, acceptors))
            continue;
        /* Twins have the same fields, so if one does not compile then none does. */
        *patch = patch_emission(search, outcome, 0, emission_as(search, *emission, *twin));
        return search_compiles(search, *patch) ? *twin : NULL;
    }
    return NULL;
}

static const Emission *sole_emission(SiteSearch *search, const Outcome *outcome)
{
    const Result *result = model_result(search->model, outcome);
    return result->emits.count == 1 && !result->error ? &result->emits.items[0] : NULL;
}

static void add_replacement(SiteSearch *search, Site site, const Event *new, Patch patch)
{
    search_add_mutant(search, site_below(search, site, "%s", new->name), patch,
                      "`emits: [%s]` becomes `emits: [%s]`", site.event->name, new->name);
}

void find_emit_swaps(SiteSearch *search)
{
    Map index = index_by_signature(search);
    EACH (outcome, search->spec->outcomes) {
        const Emission *emission = sole_emission(search, *outcome);
        if (!emission)
            continue;
        Site site = emission_site(search, *outcome, emission);
        Patch patch;
        const Event *twin = twin_event(search, &index, *outcome, &patch);
        if (twin)
            add_replacement(search, site, twin, patch);
        else
            search_add_unavailable(search, site, "no_compatible_event_alternative",
                                   unavailable_sentence(search->arena, emission->event->name,
                                                        (*outcome)->command->name));
    }
}

static Hash field_key(const Field *field)
{
    return field ? fields_signature((Fields){.items = (Field *)field, .count = 1}) : (Hash){0};
}

/* By each of its fields and by none; within its domain and within the system. */
static void index_stranger(Arena *arena, Map *index, const Event *event)
{
    for (uint32_t i = 0; i <= event->fields.count; i++) {
        Hash key = field_key(i < event->fields.count ? &event->fields.items[i] : NULL);
        index_add(arena, index, index_key(key, event->domain), event);
        index_add(arena, index, index_key(key, NULL), event);
    }
}

/* An event that starts a binding is left out, since emitting it elsewhere could close an endless
 * loop. One with many emitters comes last, since each patch that adds one copies their list. */
static Map index_strangers(SiteSearch *search)
{
    Map index = {0};
    Events common = {0};
    EACH (event, search->spec->events) {
        if ((*event)->bindings.count)
            continue;
        if (model_emitters(search->model, *event).count > MANY_EMITTERS)
            PUSH(search->arena, common, *event);
        else
            index_stranger(search->arena, &index, *event);
    }
    EACH (event, common)
        index_stranger(search->arena, &index, *event);
    return index;
}

/* The first event that the outcome does not emit and that has `needed`, best from its own domain.
 */
static const Event *stranger(SiteSearch *search, const Map *index, const Outcome *outcome,
                             const Field *needed)
{
    const void *scopes[] = {outcome->command->domain, NULL};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        Events events = index_get(index, index_key(field_key(needed), scopes[i]));
        EACH (event, events)
            if (!result_emits(model_result(search->model, outcome), *event))
                return *event;
    }
    return NULL;
}

static void substitute(SiteSearch *search, const Map *strangers, const Outcome *outcome,
                       const Emission *emission)
{
    const Field *identity =
        outcome->action == ACTION_CREATES ? model_creation(search->model, outcome).field : NULL;
    const Event *event = stranger(search, strangers, outcome, identity);
    Site site = emission_site(search, outcome, emission);
    if (event) {
        Patch patch = patch_emission(search, outcome, 0, emission_as(search, *emission, event));
        if (search_compiles(search, patch)) {
            add_replacement(search, site, event, patch);
            return;
        }
    }
    search_add_unmutated(search, site, "no_other_event", "no other event can stand for `%s` here",
                         emission->event->name);
}

void find_emit_substitutions(SiteSearch *search)
{
    Map twins = index_by_signature(search);
    Map strangers = index_strangers(search);
    EACH (outcome, search->spec->outcomes) {
        const Emission *emission = sole_emission(search, *outcome);
        Patch unused;
        if (emission && !twin_event(search, &twins, *outcome, &unused))
            substitute(search, &strangers, *outcome, emission);
    }
}

void find_emit_additions(SiteSearch *search)
{
    Map strangers = index_strangers(search);
    EACH (item, search->spec->outcomes) {
        const Outcome *outcome = *item;
        uint32_t count = model_result(search->model, outcome)->emits.count;
        if (!count && outcome->action != ACTION_DELETES && !outcome->returns)
            continue;
        if (outcome->is_refusal || outcome->action == ACTION_PRESERVES)
            continue;
        Site site = site_at_outcome(search, outcome);
        site.event = stranger(search, &strangers, outcome, NULL);
        if (!site.event) {
            search_add_unmutated(search, site, "no_other_event",
                                 "every event that it does not emit starts a binding, or there is "
                                 "none");
            continue;
        }
        Emission surplus = emission_as(search, (Emission){.span = outcome->span}, site.event);
        search_add_mutant(search, site, patch_emission(search, outcome, count, surplus),
                          "`%s` is emitted as well", site.event->name);
    }
}

const char *unavailable_sentence(Arena *arena, const char *event, const char *command)
{
    return arena_format(arena,
                        "single-event substitution was not audited here: no declared event other "
                        "than `%s` has exactly its fields, is published by every component that "
                        "accepts `%s`, and compiles in its place",
                        event, command);
}
