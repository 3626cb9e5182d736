#include "mutate/classes.h"

static const MutationClass CLASSES[] = {
    {"from-drop", "a transition no longer starts from one state", true, false, find_from_drops},
    {"transition-to", "a transition arrives in another state", true, false,
     find_transition_targets},
    {"guard-boundary", "a guard's comparison moves by one value", true, false,
     find_guard_boundaries},
    {"sets-retarget", "a field is written from another input", true, false, find_write_retargets},
    {"guard-negate", "a guard is negated", true, false, find_guard_negations},
    {"guard-connective", "`all` and `any` change places in a guard", true, false,
     find_guard_connectives},
    {"error-swap", "a refusal reports another error", true, false, find_error_swaps},
    {"emit-drop", "an event is no longer emitted", true, false, find_emit_drops},
    {"order-flip", "a view's sort key is reversed", true, false, find_order_flips},
    {"sets-drop", "a field of an existing row is no longer written", true, false, find_write_drops},
    {"precedence-swap", "two adjacent input guards change places", true, false,
     find_precedence_swaps},
    {"emit-swap", "an event with the same fields is emitted instead", true, false, find_emit_swaps},
    {"grant-drop", "an actor loses a command", true, true, find_grant_drops},
    {"grant-add", "an actor gains a command", true, true, find_grant_additions},
    {"event-payload", "an event's field has another source", false, false, find_event_payloads},
    {"error-payload", "an error's field has another source", false, false, find_error_payloads},
    {"response-payload", "an event carries something else than its field of the response", false,
     false, find_response_payloads},
    {"sets-literal", "another literal is written", false, false, find_literal_writes},
    {"sets-cleared", "a field is no longer cleared", false, false, find_cleared_writes},
    {"sets-increment", "a counter moves one further", false, false, find_incremented_writes},
    {"sets-source", "any other write has another source", false, false, find_derived_writes},
    {"conjunct-drop", "a guard loses one part of an `all` or `any`", false, false,
     find_conjunct_drops},
    {"text-test", "a guard tests text in another way", false, false, find_text_tests},
    {"refusal-swap", "a stored-field or related-row refusal changes places", false, false,
     find_refusal_swaps},
    {"row-set-where", "a guard or an effect selects other rows", false, false, find_row_selectors},
    {"view-filter", "a view shows other rows", false, false, find_view_filters},
    {"create-state", "a row is created in another state", false, false, find_creation_states},
    {"binding-mapping", "a binding fills an input from another source", false, false,
     find_binding_mappings},
    {"binding-condition", "a binding reacts to other occurrences of its event", false, false,
     find_binding_conditions},
    {"binding-policy", "a binding answers a refusal in another way", false, false,
     find_binding_policies},
    {"emit-add", "a surplus event is emitted", false, false, find_emit_additions},
    {"emit-substitute", "an event with other fields is emitted instead", false, false,
     find_emit_substitutions},
};

size_t mutation_class_count(void)
{
    return COUNT_OF(CLASSES);
}

const MutationClass *mutation_class_at(size_t index)
{
    return &CLASSES[index];
}

const MutationClass *mutation_class_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (string_equal(CLASSES[i].name, name))
            return &CLASSES[i];
    return NULL;
}
