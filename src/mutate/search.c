#include "mutate/search.h"

Site site_at_outcome(SiteSearch *search, const Outcome *outcome)
{
    const Command *command = outcome->command;
    return (Site){.id = arena_format(search->arena, "%s/%s", command->name, outcome->name),
                  .span = outcome->span,
                  .domain = command->domain,
                  .command = command,
                  .outcome = outcome};
}

Site site_at_transition(SiteSearch *search, const Transition *transition)
{
    const Entity *entity = transition->entity;
    return (Site){.id = arena_format(search->arena, "%s.%s", entity->name, transition->name),
                  .span = transition->span,
                  .domain = entity->domain,
                  .transition = transition};
}

Site site_at_view(const View *view)
{
    return (Site){.id = view->name, .span = view->span, .domain = view->domain, .view = view};
}

Site site_at_binding(const Binding *binding)
{
    return (Site){.id = binding->name, .span = binding->span, .binding = binding};
}

Site site_below(SiteSearch *search, Site site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *part = arena_vformat(search->arena, format, arguments);
    va_end(arguments);
    site.id = arena_format(search->arena, "%s/%s", site.id, part);
    return site;
}

static void add_site(SiteSearch *search, Site site, SiteKind kind)
{
    site.kind = kind;
    site.class = search->class;
    site.id = arena_format(search->arena, "%s/%s", search->class->name, site.id);
    PUSH(search->arena, search->sites, CLONE(search->arena, Site, &site));
}

void search_add_mutant(SiteSearch *search, Site site, Patch patch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    site.change = arena_vformat(search->arena, format, arguments);
    va_end(arguments);
    site.patch = patch;
    add_site(search, site, SITE_MUTANT);
}

void search_add_unmutated(SiteSearch *search, Site site, const char *reason, const char *format,
                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    site.unaudited = arena_vformat(search->arena, format, arguments);
    va_end(arguments);
    site.reason = reason;
    add_site(search, site, SITE_UNMUTATED);
}

void search_add_unavailable(SiteSearch *search, Site site, const char *reason,
                            const char *unaudited)
{
    site.reason = reason;
    site.unaudited = unaudited;
    add_site(search, site, SITE_UNAVAILABLE);
}

Patch search_patch(SiteSearch *search, const Rule *rule, const void *replacement)
{
    Patch patch = {0};
    patch_add(search->arena, &patch, rule, replacement);
    return patch;
}

bool search_compiles(SiteSearch *search, Patch patch)
{
    arena_reset(&search->scratch);
    return !mutant_refusal(&search->scratch, search->spec, &(Site){.patch = patch});
}

typedef struct FirstTwo {
    const Field *first;
    const Field *second;
} FirstTwo;

static Hash sibling_key(Fields fields, const Type *type)
{
    Hash key = {0};
    hash_word(&key, (uintptr_t)fields.items);
    hash_word(&key, (uintptr_t)type);
    return key;
}

static void index_fields(SiteSearch *search, Fields fields)
{
    EACH (field, fields) {
        Hash key = sibling_key(fields, field->type);
        FirstTwo *found = map_get_hash(&search->fields_by_type, key);
        if (!found)
            map_put_hash(search->arena, &search->fields_by_type, key,
                         CLONE(search->arena, FirstTwo, &(FirstTwo){.first = field}));
        else if (!found->second)
            found->second = field;
    }
}

const Field *search_sibling(SiteSearch *search, Fields fields, const Type *type, Name except)
{
    if (!fields.count)
        return NULL;
    if (!map_get_hash(&search->fields_by_type, sibling_key(fields, fields.items[0].type)))
        index_fields(search, fields);
    const FirstTwo *found = map_get_hash(&search->fields_by_type, sibling_key(fields, type));
    if (!found)
        return NULL;
    return found->first->name == except ? found->second : found->first;
}

Hash fields_signature(Fields fields)
{
    Hash sum = {0};
    EACH (field, fields) {
        Hash hash = {0};
        hash_string(&hash, field->name);
        hash_string(&hash, field->type->name);
        sum.low += hash.low;
        sum.high += hash.high;
    }
    return sum;
}

Assignments assignments_rekeyed(Arena *arena, Assignments assignments, Fields fields)
{
    Assignments rekeyed = {0};
    EACH (assignment, assignments) {
        Assignment moved = *assignment;
        moved.target = fields_find(fields, assignment->target->name);
        if (moved.target && moved.target->type == assignment->target->type)
            PUSH(arena, rekeyed, moved);
    }
    return rekeyed;
}
