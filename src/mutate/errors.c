/* error-swap. */
#include "mutate/classes.h"

static void swap_error(SiteSearch *search, const Outcome *outcome)
{
    const Result *original = model_result(search->model, outcome);
    const Error *old = original->error;
    Site site = site_at_outcome(search, outcome);
    EACH (candidate, outcome->command->domain->errors) {
        const Error *new = *candidate;
        if (new == old)
            continue;
        Result *result = NEW(search->arena, Result);
        result->error = new;
        result->has_error_payload =
            original->has_error_payload &&
            hash_equal(fields_signature(old->fields), fields_signature(new->fields));
        const char *payload = "";
        if (result->has_error_payload) {
            result->error_payload =
                assignments_rekeyed(search->arena, original->error_payload, new->fields);
            payload = ", which takes over its `payload` entry";
        } else if (original->has_error_payload) {
            payload = ", and its `payload` entry is removed";
        }
        /* Whichever is done with the entry leaves nothing that could fail to compile. */
        search_add_mutant(search, site, search_patch(search, &outcome->result, result),
                          "`error: %s` becomes `error: %s`%s", old->name, new->name, payload);
        return;
    }
    if (original->has_error_payload)
        search_add_unmutated(search, site, "no_compatible_error_alternative",
                             "`%s` declares no error that could stand for `%s`",
                             outcome->command->domain->name, old->name);
}

void find_error_swaps(SiteSearch *search)
{
    EACH (outcome, search->spec->outcomes)
        if ((*outcome)->is_refusal)
            swap_error(search, *outcome);
}
