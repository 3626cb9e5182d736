/* The site finder of each class. The table is in classes.c. */
#pragma once

#include "mutate/search.h"

void find_from_drops(SiteSearch *search);
void find_transition_targets(SiteSearch *search);
void find_creation_states(SiteSearch *search);

void find_guard_boundaries(SiteSearch *search);
void find_guard_negations(SiteSearch *search);
void find_guard_connectives(SiteSearch *search);
void find_conjunct_drops(SiteSearch *search);
void find_text_tests(SiteSearch *search);

void find_row_selectors(SiteSearch *search);
void find_view_filters(SiteSearch *search);
void find_order_flips(SiteSearch *search);

void find_write_retargets(SiteSearch *search);
void find_write_drops(SiteSearch *search);
void find_literal_writes(SiteSearch *search);
void find_cleared_writes(SiteSearch *search);
void find_incremented_writes(SiteSearch *search);
void find_derived_writes(SiteSearch *search);

void find_event_payloads(SiteSearch *search);
void find_error_payloads(SiteSearch *search);
void find_response_payloads(SiteSearch *search);

void find_error_swaps(SiteSearch *search);

void find_emit_drops(SiteSearch *search);
void find_emit_swaps(SiteSearch *search);
void find_emit_substitutions(SiteSearch *search);
void find_emit_additions(SiteSearch *search);

void find_precedence_swaps(SiteSearch *search);
void find_refusal_swaps(SiteSearch *search);

void find_grant_drops(SiteSearch *search);
void find_grant_additions(SiteSearch *search);

void find_binding_mappings(SiteSearch *search);
void find_binding_conditions(SiteSearch *search);
void find_binding_policies(SiteSearch *search);
