#include "mutate/sources.h"

#include "model/conform.h"
#include "model/eval.h"
#include "model/print.h"

#include <stdlib.h>

enum { PROBE = 7919 };

static void add_places(SiteSearch *search, SourcePlaces *places, SourcePlace base,
                       Assignments assignments, bool opens_structs, char separator)
{
    EACH (assignment, assignments) {
        SourcePlace place = base;
        place.assignment = assignment;
        place.site.id = arena_format(search->arena, "%s%c%s", base.site.id, separator,
                                     assignment->target->name);
        place.site.span = assignment->span;
        if (separator == '/')
            place.site.field = assignment->target;
        if (!opens_structs || assignment->source->kind != SOURCE_STRUCT) {
            PUSH(search->arena, *places, place);
            continue;
        }
        place.written = NULL;
        place.is_own_write = false;
        add_places(search, places, place, assignment->source->members, true, '.');
    }
}

void source_places_add(SiteSearch *search, SourcePlaces *places, SourcePlace base,
                       Assignments assignments, bool opens_structs)
{
    add_places(search, places, base, assignments, opens_structs, '/');
}

const char *source_place_display(SiteSearch *search, const SourcePlace *place)
{
    return arena_format(search->arena, "%s: %s", place->assignment->target->name,
                        source_display(search->arena, place->assignment->source));
}

bool source_reads(const Source *source, Root root)
{
    return source->kind == SOURCE_PATH && source->path->root == root;
}

static const char *root_prefix(Root root)
{
    switch (root) {
    case ROOT_INPUT:
        return "input.";
    case ROOT_EVENT:
        return "event.";
    case ROOT_CONTEXT:
        return "context.";
    case ROOT_HOST_CONTEXT:
        return "host_context.";
    case ROOT_HOST_READ:
        return "host_read.";
    case ROOT_CALLER:
    case ROOT_PARAM:
    case ROOT_ROW:
    case ROOT_SUBJECT:
    case ROOT_VALUE:
    case ROOT_BINDER:
    case ROOT_RESPONSE:
    case ROOT_PAYLOAD:
        return ""; /* a key names the root, as in `{subject: f}` */
    }
    abort();
}

const Source *source_of_field(Arena *arena, Root root, const Field *field)
{
    Path path = {.root = root,
                 .head = field->name,
                 .index = field->index,
                 .head_type = field->type,
                 .type = field->type,
                 .text = arena_format(arena, "%s%s", root_prefix(root), field->name)};
    Source source = {.kind = SOURCE_PATH, .type = field->type, .path = CLONE(arena, Path, &path)};
    return CLONE(arena, Source, &source);
}

static bool compiles(SiteSearch *search, const SourcePlace *place, const Source *source)
{
    ArenaMark mark = arena_mark(search->arena);
    bool is_valid =
        search_compiles(search, patch_assignment(search, place->rule, place->assignment, source));
    arena_rewind(search->arena, mark);
    return is_valid;
}

/* Such a write could only make the mutant's own model inconsistent. */
static bool breaks_invariant(SiteSearch *search, const SourcePlace *place, const Value *literal)
{
    if (!place->written || !place->written->invariants.count)
        return false;
    arena_reset(&search->scratch);
    Row *row = row_new(&search->scratch, place->written, 0);
    row->slots[place->assignment->target->index] = literal;
    Env env = {.arena = &search->scratch, .row = row};
    EACH (invariant, place->written->invariants)
        if (eval_pred(&env, *invariant) == TRUTH_FALSE)
            return true;
    return false;
}

/* In a payload or a mapping such text is refused, as a source that lacks its prefix. */
static bool looks_like_a_field(const SourcePlace *place, const Value *literal)
{
    if (literal->kind != VALUE_TEXT || place->rule->kind == RULE_EFFECT)
        return false;
    const Binding *binding = place->site.binding;
    Fields fields = !binding         ? place->site.command->input
                    : binding->event ? binding->event->fields
                                     : (Fields){0};
    EACH (field, fields)
        if (string_equal(field->name, literal->text))
            return true;
    return false;
}

static const Source *first_fitting(SiteSearch *search, const SourcePlace *place, Values literals)
{
    const Source *old = place->assignment->source;
    EACH (literal, literals) {
        if ((old->kind == SOURCE_LITERAL && value_equal(old->literal, *literal)) ||
            looks_like_a_field(place, *literal) || breaks_invariant(search, place, *literal))
            continue;
        Source *source = NEW(search->arena, Source);
        *source = (Source){.kind = SOURCE_LITERAL, .literal = *literal};
        if (compiles(search, place, source))
            return source;
    }
    return NULL;
}

static void add_probes(Arena *arena, Values *literals, const Type *type)
{
    if (type->kind == TYPE_STRING)
        PUSH(arena, *literals, value_text(arena, "mutant-literal"));
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_DECIMAL)
        return;
    Number probe = type->kind == TYPE_INTEGER ? number_of(PROBE) : number_scaled(PROBE * 10 + 5, 1);
    PUSH(arena, *literals, value_number(arena, number_negate(probe)));
    PUSH(arena, *literals, value_number(arena, probe));
}

const Source *source_probe_literal(SiteSearch *search, const SourcePlace *place)
{
    Values literals = {0};
    add_probes(search->arena, &literals, type_base(place->assignment->target->type));
    return first_fitting(search, place, literals);
}

static void add_neighbours(Arena *arena, Values *literals, Number number)
{
    Number neighbour;
    if (number_add(number, number_of(1), &neighbour))
        PUSH(arena, *literals, value_number(arena, neighbour));
    if (number_subtract(number, number_of(1), &neighbour))
        PUSH(arena, *literals, value_number(arena, neighbour));
}

const Source *source_other_literal(SiteSearch *search, const SourcePlace *place)
{
    enum { VARIANTS_TRIED = 4, UNUSUAL_SAMPLE = 37 };
    Arena *arena = search->arena;
    const Source *old = place->assignment->source;
    const Type *declared = place->assignment->target->type;
    const Type *type = type_base(declared);
    bool is_number = type->kind == TYPE_INTEGER || type->kind == TYPE_DECIMAL;
    Values literals = {0};
    if (is_number && old->kind == SOURCE_LITERAL)
        add_neighbours(arena, &literals, old->literal->number);
    add_probes(arena, &literals, type);
    const Value *sample = is_number || type->kind == TYPE_STRING
                              ? value_sample(arena, declared, "mutant", UNUSUAL_SAMPLE)
                              : NULL;
    if (sample)
        PUSH(arena, literals, sample);
    if (type->kind == TYPE_BOOLEAN) {
        PUSH(arena, literals, value_bool(false));
        PUSH(arena, literals, value_bool(true));
    }
    if (type->kind == TYPE_ENUM)
        for (uint32_t i = 0; i < type->variants.count && i < VARIANTS_TRIED; i++)
            PUSH(arena, literals, type->variants.items[i].value);
    return first_fitting(search, place, literals);
}

static Fields fields_of_root(SiteSearch *search, const SourcePlace *place, Root root)
{
    const Command *command = place->site.command;
    const Binding *binding = place->site.binding;
    switch (root) {
    case ROOT_INPUT:
        return command->input;
    case ROOT_RESPONSE:
        return command->response;
    case ROOT_CALLER:
        return model_holders(search->model, command).items[0]->attributes;
    case ROOT_ROW:
    case ROOT_SUBJECT:
        return place->row ? place->row->slots : (Fields){0};
    case ROOT_EVENT:
        return binding->event->fields;
    case ROOT_CONTEXT:
    case ROOT_HOST_CONTEXT:
        return binding->context_fields;
    case ROOT_HOST_READ:
        return binding->read_fields;
    case ROOT_PARAM:
    case ROOT_VALUE:
    case ROOT_BINDER:
    case ROOT_PAYLOAD:
        return (Fields){0};
    }
    abort();
}

const Source *source_sibling(SiteSearch *search, const SourcePlace *place)
{
    const Source *old = place->assignment->source;
    if (old->kind != SOURCE_PATH)
        return NULL;
    const Path *path = old->path;
    const Field *sibling = search_sibling(search, fields_of_root(search, place, path->root),
                                          path->type, path->segments.count ? NULL : path->head);
    const Source *source = sibling ? source_of_field(search->arena, path->root, sibling) : NULL;
    return source && compiles(search, place, source) ? source : NULL;
}

void mutate_source_to(SiteSearch *search, const SourcePlace *place, const Source *source)
{
    const char *old = source_place_display(search, place);
    if (!source) {
        search_add_unmutated(search, place->site, "no_retarget_source",
                             "no other source or literal of its type can stand for `%s`", old);
        return;
    }
    search_add_mutant(search, place->site,
                      patch_assignment(search, place->rule, place->assignment, source),
                      "`%s` becomes `%s: %s`", old, place->assignment->target->name,
                      source_display(search->arena, source));
}

void mutate_source(SiteSearch *search, const SourcePlace *place)
{
    if (place->assignment->source->kind == SOURCE_GENERATED)
        return;
    const Source *source = source_sibling(search, place);
    mutate_source_to(search, place, source ? source : source_other_literal(search, place));
}
