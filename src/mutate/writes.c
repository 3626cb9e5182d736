/* sets-retarget, sets-drop, sets-literal, sets-cleared, sets-increment and sets-source. */
#include "mutate/classes.h"
#include "mutate/sources.h"

/* The entries of every outcome's own `sets`; if `all`, struct members and `affects` too. */
static SourcePlaces write_places(SiteSearch *search, bool all)
{
    SourcePlaces places = {0};
    EACH (item, search->spec->outcomes) {
        const Outcome *outcome = *item;
        const Effect *effect = model_effect(search->model, outcome);
        if (!effect->sets.count && !effect->affects.count)
            continue;
        SourcePlace base = {.site = site_at_outcome(search, outcome),
                            .rule = &outcome->effect,
                            .written = outcome->entity,
                            .row = outcome->entity,
                            .is_own_write = true};
        source_places_add(search, &places, base, effect->sets, all);
        for (uint32_t i = 0; all && i < effect->affects.count; i++) {
            SourcePlace entry = {.site = site_below(search, base.site, "affects-%u", i),
                                 .rule = base.rule,
                                 .written = effect->affects.items[i].entity};
            source_places_add(search, &places, entry, effect->affects.items[i].sets, true);
        }
    }
    return places;
}

static bool creates_row(const SourcePlace *place)
{
    return place->site.outcome->action == ACTION_CREATES;
}

static const Field *sibling_input(SiteSearch *search, const Command *command, const Path *path)
{
    if (!path->segments.count)
        return search_sibling(search, command->input, path->type, path->head);
    const Field *namesake =
        fields_find(command->input, path->segments.items[path->segments.count - 1].name);
    return namesake && namesake->type == path->type ? namesake : NULL;
}

static void retarget(SiteSearch *search, const Map *read_slots, const SourcePlace *place)
{
    const Field *target = place->assignment->target;
    const Field *input =
        sibling_input(search, place->site.command, place->assignment->source->path);
    if (input) {
        mutate_source_to(search, place, source_of_field(search->arena, ROOT_INPUT, input));
        return;
    }
    if (!creates_row(place) && !type_is_optional(target->type))
        return;
    const Source *literal = source_probe_literal(search, place);
    if (literal && !map_get(read_slots, &place->written->slots.items[target->index]))
        search_add_unmutated(search, place->site, "unobserved_field",
                             "no view, guard or value reads `%s`, so a literal for `%s` could not "
                             "be seen",
                             target->name, source_place_display(search, place));
    else
        mutate_source_to(search, place, literal);
}

void find_write_retargets(SiteSearch *search)
{
    Arena index_arena = {0};
    Map read_slots = index_read_slots(&index_arena, search->model);
    SourcePlaces places = write_places(search, false);
    EACH (place, places)
        if (source_reads(place->assignment->source, ROOT_INPUT))
            retarget(search, &read_slots, place);
    arena_free(&index_arena);
}

static void drop_write(SiteSearch *search, const SourcePlace *place)
{
    search_add_mutant(search, place->site,
                      patch_assignment(search, place->rule, place->assignment, NULL),
                      "`%s` is no longer set", source_place_display(search, place));
}

static void list_kept_write(SiteSearch *search, const SourcePlace *place, const char *reason,
                            const char *why)
{
    search_add_unmutated(search, place->site, reason, "`%s` %s",
                         source_place_display(search, place), why);
}

void find_write_drops(SiteSearch *search)
{
    SourcePlaces places = write_places(search, false);
    EACH (place, places) {
        if (creates_row(place))
            list_kept_write(search, place, "creates_row", "is on a creating branch");
        else if (!source_reads(place->assignment->source, ROOT_INPUT))
            list_kept_write(search, place, "source_not_input", "does not write an input");
        else if (type_is_optional(place->assignment->target->type))
            list_kept_write(search, place, "optional_field", "writes an Optional field");
        else
            drop_write(search, place);
    }
}

void find_literal_writes(SiteSearch *search)
{
    SourcePlaces places = write_places(search, true);
    EACH (place, places)
        if (place->assignment->source->kind == SOURCE_LITERAL)
            mutate_source(search, place);
}

/* Where no old value can show through, something else has to be written. */
static const Source *any_value(SiteSearch *search, const SourcePlace *place)
{
    const Source *literal = source_other_literal(search, place);
    const Field *input = search_sibling(search, place->site.command->input,
                                        type_required(place->assignment->target->type), NULL);
    return literal || !input ? literal : source_of_field(search->arena, ROOT_INPUT, input);
}

void find_cleared_writes(SiteSearch *search)
{
    SourcePlaces places = write_places(search, true);
    EACH (place, places) {
        if (place->assignment->source->kind != SOURCE_CLEARED)
            continue;
        if (place->is_own_write && !creates_row(place))
            drop_write(search, place);
        else
            mutate_source_to(search, place, any_value(search, place));
    }
}

static const Source *one_further(Arena *arena, const Source *increment)
{
    Number step = increment->literal->number;
    int64_t unused;
    if (!number_add(step, number_of(step.units < 0 ? -1 : 1), &step) ||
        (!step.scale && !number_to_int64(step, &unused)))
        return NULL;
    Source *source = CLONE(arena, Source, increment);
    source->literal = value_number(arena, step);
    return source;
}

void find_incremented_writes(SiteSearch *search)
{
    SourcePlaces places = write_places(search, true);
    EACH (place, places)
        if (place->assignment->source->kind == SOURCE_INCREMENT)
            mutate_source_to(search, place, one_further(search->arena, place->assignment->source));
}

void find_derived_writes(SiteSearch *search)
{
    SourcePlaces places = write_places(search, true);
    EACH (place, places) {
        const Source *source = place->assignment->source;
        bool has_own_class = source->kind == SOURCE_LITERAL || source->kind == SOURCE_CLEARED ||
                             source->kind == SOURCE_INCREMENT ||
                             (place->is_own_write && source_reads(source, ROOT_INPUT));
        if (!has_own_class)
            mutate_source(search, place);
    }
}
