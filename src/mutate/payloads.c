/* event-payload, error-payload and response-payload. */
#include "mutate/classes.h"
#include "mutate/sources.h"

static SourcePlace payload_base(SiteSearch *search, const Outcome *outcome)
{
    return (SourcePlace){.site = site_at_outcome(search, outcome),
                         .rule = &outcome->result,
                         .row =
                             outcome->entity ? outcome->entity : outcome->command->subject_entity};
}

static SourcePlaces event_places(SiteSearch *search)
{
    SourcePlaces places = {0};
    EACH (outcome, search->spec->outcomes) {
        EACH (emission, model_result(search->model, *outcome)->emits) {
            SourcePlace base = payload_base(search, *outcome);
            base.site = site_below(search, base.site, "%s", emission->event->name);
            base.site.event = emission->event;
            source_places_add(search, &places, base, emission->payload, true);
        }
    }
    return places;
}

static void mutate_event_field(SiteSearch *search, const SourcePlace *place)
{
    const Outcome *outcome = place->site.outcome;
    bool names_new_row = outcome->action == ACTION_CREATES &&
                         model_creation(search->model, outcome).field == place->site.field;
    if (!names_new_row)
        mutate_source(search, place);
    else if (place->assignment->source->kind != SOURCE_GENERATED)
        /* Under a literal identity the mutant could never hold a second row. */
        mutate_source_to(search, place, source_sibling(search, place));
}

void find_event_payloads(SiteSearch *search)
{
    SourcePlaces places = event_places(search);
    EACH (place, places)
        if (!source_reads(place->assignment->source, ROOT_RESPONSE))
            mutate_event_field(search, place);
}

void find_response_payloads(SiteSearch *search)
{
    SourcePlaces places = event_places(search);
    EACH (place, places)
        if (source_reads(place->assignment->source, ROOT_RESPONSE))
            mutate_event_field(search, place);
}

void find_error_payloads(SiteSearch *search)
{
    SourcePlaces places = {0};
    EACH (outcome, search->spec->outcomes) {
        Assignments payload = model_result(search->model, *outcome)->error_payload;
        if (payload.count)
            source_places_add(search, &places, payload_base(search, *outcome), payload, true);
    }
    EACH (place, places)
        mutate_source(search, place);
}
